"""Applying a roll to the sheets, saves, and hero tokens."""

import pytest
from msgspec.structs import replace

from companion.dice.faces import RandomFaces, TypedFaces
from companion.engine.odds import odds_of
from companion.engine.situation import Extra
from companion.errors import InputError
from companion.gameplay.choosing.restoring import with_entry
from companion.gameplay.fight import by_hand, monsters
from companion.gameplay.rolls.applying import application
from companion.gameplay.rolls.rerolling import reroll_offers
from companion.gameplay.views import Audience, planned_view
from tests.gameplay.table import POWER

TEXTS = {
    "tier_1": "3 + M damage",
    "tier_2": "6 + M damage; M < 4, dazed and slowed (save ends)",
    "tier_3": "1d6 + 9 damage; frightened",
}


@pytest.fixture(autouse=True)
def fight(laptop):
    """Korva's Hammer is aimed at the Ogre, who has 20 Stamina and Might 4."""
    laptop.set_move("Korva", "Hammer", effects=TEXTS, keywords=("melee", "strike"))
    for name in ("Ogre", "Korva"):
        laptop.set_stat(name, POWER, "max_stamina", 20)
    laptop.pick("Korva", "Hammer")
    laptop.target("Ogre")


def state(laptop, name="Ogre"):
    laptop.session.refresh()
    character = laptop.character(name)
    return laptop.now.table.game(POWER).table.sheet_line(character.stats_in(POWER), character.foe)


def stored(laptop, entry):
    return laptop.session.campaign.history.entry(entry.id)


def apply(laptop, entry, *extras):
    applied = laptop.session.apply(entry, extras)
    laptop.session.refresh()
    return applied


def inflict(laptop, name, condition, ends="save", source=None):
    laptop.edit(lambda editor: by_hand.inflict(editor, laptop.character(name), condition, source, ends))


def set_tokens(laptop, left):
    options = laptop.session.table.options
    laptop.edit(lambda editor: editor.edit_options("count", options, options.with_pool(POWER, left)))


def test_rolling_changes_nothing_until_it_is_applied(laptop):
    entry = laptop.roll(9, 8, 4)
    assert state(laptop) == "20 of 20"
    apply(laptop, entry)
    assert state(laptop) == "7 of 20 · frightened"
    assert laptop.character("Ogre").stats_in(POWER)["conditions"] == [{"name": "frightened", "source": "Korva"}]


def test_it_happens_once_even_from_two_windows(laptop, other):
    entry = laptop.roll(1, 1)
    apply(laptop, entry)
    with pytest.raises(InputError, match="already been applied"):
        apply(other, entry)
    assert state(laptop) == "15 of 20"


def test_undo_and_redo_follow_on_the_sheet_and_on_the_roll(laptop):
    entry = apply(laptop, laptop.roll(9, 8, 4))
    laptop.edit(lambda editor: editor.replay(undoing=True))
    assert (state(laptop), stored(laptop, entry).applied) == ("20 of 20", None)
    laptop.edit(lambda editor: editor.replay(undoing=False))
    assert (state(laptop), stored(laptop, entry).applied) == ("7 of 20 · frightened", entry.applied)


def test_taking_back_an_earlier_roll_keeps_what_has_happened_since(laptop):
    first = apply(laptop, laptop.roll(9, 8, 1))
    inflict(laptop, "Ogre", "prone", ends="")
    apply(laptop, laptop.roll(1, 1))
    laptop.session.actions.applier.take_back(first.id)
    assert state(laptop) == "12 of 20 · prone"


def test_taking_one_roll_back_keeps_a_condition_that_a_later_one_gave_too(laptop):
    laptop.set_stat("Ogre", POWER, "max_stamina", 40)
    first, _ = (apply(laptop, laptop.roll(9, 8, 1)) for _ in range(2))
    laptop.session.actions.applier.take_back(first.id)
    assert state(laptop) == "30 of 40 · frightened"


def test_escaping_a_grab_ends_it(laptop):
    laptop.set_move("Korva", "Axe", name="Escape Grab", effects={"tier_3": "free"})
    inflict(laptop, "Korva", "grabbed", "", "Ogre")
    laptop.pick("Korva", "Escape Grab")
    apply(laptop, laptop.roll(9, 8))
    assert state(laptop, "Korva") == "20 of 20"


def test_an_amendment_finds_a_target_that_it_adds_and_drops_the_reasons_that_it_undoes(laptop):
    inflict(laptop, "Korva", "weakened")
    laptop.target("Imp", "Tam")
    entry = laptop.roll(1, 1)
    changes = {"banes": 0, "targets": [{"name": "Imp"}, {"name": "Ogre"}]}
    entry = apply(laptop, laptop.session.actions.amend(entry, entry.roll.setup | changes, TypedFaces([])))
    assert (state(laptop), "weakened" in str(entry.steps)) == ("15 of 20", False)


def test_it_meets_the_target_as_they_are_when_it_is_applied(laptop):
    entry = laptop.roll(1, 1)
    laptop.edit(lambda editor: by_hand.hurt(editor, laptop.character("Ogre"), 16, ""))
    laptop.set_stat("Korva", POWER, "might", 5)
    assert apply(laptop, entry).hits[0].change == "4 → -1, down"
    assert laptop.shown.targets == ()


def test_surges_add_damage_or_raise_a_potency(laptop):
    apply(laptop, laptop.roll(6, 6), Extra("Ogre", "damage", 3), Extra("Ogre", "potency", 2))
    assert state(laptop) == "6 of 20 · dazed · slowed"
    assert laptop.session.campaign.history.newest().line.endswith("with 5 surges")


def test_no_more_than_three_surges_add_damage_among_the_targets(laptop):
    laptop.target("Ogre", "Imp")
    offered = application(laptop.roll(1, 1), laptop.session.table, [Extra("Imp", "damage", 2)]).extras
    assert [each.amount for each in offered if each.target == "Ogre"] == [1]


def test_an_amended_roll_is_put_right_with_the_same_surges(laptop):
    entry = apply(laptop, laptop.roll(5, 4), Extra("Ogre", "damage", 1))
    entry = laptop.session.actions.amend(entry, entry.roll.setup | {"edges": 1}, TypedFaces([]))
    assert (entry.misapplied, state(laptop)) == (True, "13 of 20")
    assert not laptop.session.actions.applier.put_right(entry.id).misapplied
    assert state(laptop) == "10 of 20"


def test_amending_back_and_forth_keeps_the_damage_dice(laptop):
    entry = first = laptop.roll(9, 8, 4)
    for tier in (1, 3):
        entry = laptop.session.actions.amend(entry, entry.roll.setup | {"tier": tier}, TypedFaces([]))
    assert entry.hits == first.hits


def test_a_voided_roll_is_put_right_and_cannot_be_applied(laptop):
    entry = apply(laptop, laptop.roll(9, 8, 4))
    assert laptop.session.actions.void(entry.id, True).misapplied
    entry = laptop.session.actions.applier.put_right(entry.id)
    assert (state(laptop), application(entry, laptop.session.table)) == ("20 of 20", None)


def test_unknown_damage_is_never_applied_as_zero_in_silence(laptop):
    laptop.set_move("Korva", "Hammer", effects={"tier_1": "much damage; prone"})
    assert apply(laptop, laptop.roll(1, 1)).hits[0].change == "damage unknown, so take it off by hand, prone"


def test_restoring_an_amended_roll_does_not_count_a_condition_twice(laptop):
    inflict(laptop, "Ogre", "prone")
    entry = laptop.roll(1, 1)
    entry = laptop.session.actions.amend(entry, entry.roll.setup | {"bonus": 1}, TypedFaces([]))
    laptop.choose(lambda now: with_entry(now, entry))
    assert laptop.formula == "2d10 + 5"
    assert laptop.session.repeat(TypedFaces([1, 1])).roll.total == 7


def test_players_learn_nothing_of_a_foes_sheet(laptop):
    def seen():
        display = planned_view(laptop.shown, odds_of(laptop.shown.check), Audience(laptop.session.table), False)
        entry = apply(laptop, laptop.roll(6, 6))
        return display.forecast, [replace(laptop.seen_by(who, entry), id=0, at=None) for who in (None, "Korva")]

    before = seen()
    for key, value in (("immunities", {"all": 3}), ("might", 0), ("max_stamina", 2)):
        laptop.set_stat("Ogre", POWER, key, value)
    assert seen() == before
    assert before[1][0].damage == "8 damage"


def test_a_secret_roll_cannot_be_applied_until_it_is_revealed(laptop):
    laptop.secret()
    entry = laptop.roll(1, 1)
    assert application(entry, laptop.session.table) is None
    assert application(laptop.session.reveal(entry.id), laptop.session.table)


def test_a_condition_follows_its_source_through_a_rename_and_ends_when_they_leave(laptop):
    inflict(laptop, "Korva", "taunted", source="Imp")
    imp = laptop.character("Imp")
    laptop.edit(lambda editor: editor.edit("rename", imp, replace(imp, name="Sprite")))
    assert "taunted by Sprite" in laptop.shown.check.why
    laptop.edit(lambda editor: editor.rearrange("clear", monsters.cleared))
    assert state(laptop, "Korva") == "20 of 20"


def save(laptop, face):
    laptop.choose(lambda now: now.with_kind("save"))
    return laptop.roll(face)


def test_one_save_ends_all_of_one_effect(laptop):
    apply(laptop, laptop.roll(6, 6), Extra("Ogre", "potency", 2))
    inflict(laptop, "Ogre", "bleeding")
    laptop.pick("Ogre", "Club")
    assert (save(laptop, 5).what, state(laptop)) == (
        "Save against dazed and slowed",
        "12 of 20 · dazed · slowed · bleeding",
    )
    laptop.roll(6)
    assert state(laptop) == "12 of 20 · bleeding"


def test_a_conditions_save_is_offered_before_the_plain_one_that_was_last_rolled(laptop):
    save(laptop, 1)
    laptop.choose(lambda now: now.with_kind("ability"))
    inflict(laptop, "Korva", "weakened")
    assert save(laptop, 1).what == "Save against weakened"


def test_a_sheet_can_lower_the_number_to_save(laptop):
    laptop.set_stat("Korva", POWER, "save_on", 5)
    assert save(laptop, 5).roll.outcome == "success"


def test_a_token_passes_a_failed_save_and_voiding_that_gives_it_back(laptop):
    set_tokens(laptop, 2)
    inflict(laptop, "Korva", "weakened")
    passed = laptop.session.reroll(save(laptop, 2).id, "", RandomFaces())
    assert (passed.roll.label, state(laptop, "Korva"), laptop.session.table.options.pools) == (
        "Success",
        "20 of 20",
        {POWER: 1},
    )
    laptop.session.actions.void(passed.id, True)
    laptop.session.actions.applier.put_right(passed.id)
    assert (state(laptop, "Korva"), laptop.session.table.options.pools) == ("20 of 20 · weakened", {POWER: 2})


def test_a_token_rerolls_one_member_of_a_group_until_there_are_none(laptop):
    set_tokens(laptop, 1)
    laptop.pick("Korva", "Might")
    laptop.set(test_by="group")
    laptop.target("Korva", "Tam")
    again = laptop.session.reroll(laptop.roll(1, 2, 3, 4).id, "Tam", TypedFaces([9, 9]))
    laptop.session.refresh()
    assert (again.roll.faces, again.roll.outcome) == ((1, 2, 9, 9), "success")
    assert [each.refusal for each in reroll_offers(again, laptop.session.table)] == [
        "There are none left.",
        "A re-roll is final.",
    ]


def test_a_token_on_a_test_that_was_applied_takes_the_old_result_back(laptop):
    laptop.set_move("Ogre", "Club", setup={"resisted": True}, effects={"tier_1": "9 damage", "tier_3": "3 damage"})
    laptop.pick("Ogre", "Club")
    laptop.target("Korva")
    first = apply(laptop, laptop.roll(1, 1))
    apply(laptop, laptop.session.reroll(first.id, "Korva", TypedFaces([9, 9])))
    assert state(laptop, "Korva") == "17 of 20"


def test_a_foes_test_against_a_heros_move_is_not_shown_to_players(laptop):
    laptop.set_move("Korva", "Hammer", setup={"resisted": True})
    assert (laptop.formula, laptop.display().formula, laptop.display().odds) == (
        "Ogre: 2d10 + 4",
        "The targets’ test",
        None,
    )


def test_a_foe_comes_back_to_the_table_healed(laptop):
    entry = laptop.roll(1, 1)
    laptop.edit(lambda editor: editor.rearrange("clear", monsters.cleared))
    apply(laptop, entry)
    laptop.edit(
        lambda editor: editor.rearrange("bring", lambda table: monsters.brought(table, table.named("Ogre").id, 1))
    )
    assert state(laptop) == "20 of 20"


def test_amending_away_the_targets_leaves_nothing_to_apply(laptop):
    laptop.target("Ogre", "Imp")
    entry = laptop.roll(1, 1)
    entry = laptop.session.actions.amend(entry, entry.roll.setup | {"targets": None}, TypedFaces([]))
    assert application(entry, laptop.session.table) is None


def test_tokens_are_not_for_abilities_or_for_foes(laptop):
    ability = laptop.roll(1, 1)
    laptop.pick("Ogre", "Might")
    assert [reroll_offers(each, laptop.session.table) for each in (ability, laptop.roll(1, 1))] == [[], []]
