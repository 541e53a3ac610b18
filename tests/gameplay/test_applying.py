"""Applying a roll to the sheets, saves, and hero tokens."""

import pytest
from msgspec.structs import replace

from companion.dice.faces import RandomFaces, TypedFaces
from companion.engine.adjusting import Adjustment
from companion.engine.odds import odds_of
from companion.engine.situation import Extra
from companion.errors import InputError
from companion.gameplay.audience import Audience
from companion.gameplay.choosing.restoring import with_stored_roll_set_up
from companion.gameplay.fight import monsters
from companion.gameplay.history.hit_view import hits_of
from companion.gameplay.odds.planned_view import planned_view
from companion.gameplay.rolls.rerolling import reroll_offers
from tests.gameplay.table import POWER

TEXTS = {
    "tier_1": "3 + M damage",
    "tier_2": "6 + M damage; M < 4, dazed and slowed (save ends)",
    "tier_3": "1d6 + 9 damage; frightened",
}


@pytest.fixture(autouse=True)
def fight(laptop):
    """Korva's Hammer is aimed at the Ogre, who has 20 Stamina and Might 4."""
    laptop.set_move("Korva", "Hammer", outcome_texts=TEXTS, keywords=("melee", "strike"))
    for name in ("Ogre", "Korva"):
        laptop.set_stat(name, POWER, "max_stamina", 20)
    laptop.pick("Korva", "Hammer")
    laptop.target("Ogre")


def test_rolling_changes_nothing_until_it_is_applied(laptop):
    entry = laptop.roll(9, 8, 4)
    assert laptop.state() == "20 of 20"
    laptop.apply(entry)
    assert laptop.state() == "7 of 20 · frightened"
    assert laptop.character("Ogre").stats_in(POWER)["conditions"] == [{"name": "frightened", "source": 2}]


def test_it_happens_once_even_from_two_windows(laptop, other):
    entry = laptop.roll(1, 1)
    laptop.apply(entry)
    with pytest.raises(InputError, match="already been applied"):
        other.apply(entry)
    assert laptop.state() == "15 of 20"


def test_undo_and_redo_follow_on_the_sheet_and_on_the_roll(laptop):
    entry = laptop.apply(laptop.roll(9, 8, 4))
    laptop.undo()
    assert (laptop.state(), laptop.stored(entry).apply_record) == ("20 of 20", None)
    laptop.redo()
    assert (laptop.state(), laptop.stored(entry).apply_record) == ("7 of 20 · frightened", entry.apply_record)


def test_taking_back_an_earlier_roll_keeps_what_has_happened_since(laptop):
    first = laptop.apply(laptop.roll(9, 8, 1))
    laptop.inflict("Ogre", "prone", ends="")
    laptop.apply(laptop.roll(1, 1))
    laptop.session.actions.applier.take_back(first.id)
    assert laptop.state() == "12 of 20 · prone"


def test_taking_one_roll_back_keeps_a_condition_that_a_later_one_gave_too(laptop):
    laptop.set_stat("Ogre", POWER, "max_stamina", 40)
    first, _ = (laptop.apply(laptop.roll(9, 8, 1)) for _ in range(2))
    laptop.session.actions.applier.take_back(first.id)
    assert laptop.state() == "30 of 40 · frightened"


def test_escaping_a_grab_ends_it(laptop):
    laptop.set_move("Korva", "Axe", name="Wriggle", escaped_condition="grabbed", outcome_texts={"tier_3": "free"})
    laptop.inflict("Korva", "grabbed", "", "Ogre")
    laptop.pick("Korva", "Wriggle")
    laptop.apply(laptop.roll(9, 8))
    assert laptop.state("Korva") == "20 of 20"


def test_an_amendment_finds_a_target_that_it_adds_and_drops_the_reasons_that_it_undoes(laptop):
    laptop.inflict("Korva", "weakened")
    laptop.target("Imp", "Tam")
    entry = laptop.roll(1, 1)
    changes = {"banes": 0, "targets": [{"name": "Imp"}, {"name": "Ogre"}]}
    entry = laptop.apply(laptop.amend(entry, **changes))
    assert (laptop.state(), "weakened" in laptop.view(entry).line + str(entry.roll.arithmetic_lines)) == (
        "15 of 20",
        False,
    )


def test_an_amendment_drops_the_reason_for_one_targets_edge_that_it_takes_off(laptop):
    laptop.inflict("Imp", "restrained")
    laptop.target("Imp", "Ogre")
    entry = laptop.roll(1, 1)
    assert "restrained" in str(entry.roll.arithmetic_lines)
    amended = laptop.amend(entry, targets=[{"name": "Imp"}, {"name": "Ogre"}])
    assert "restrained" not in str(amended.roll.arithmetic_lines)


def test_a_roll_is_refused_if_its_cost_has_changed_since_it_was_shown(laptop):
    shown = laptop.shown
    laptop.set_move("Korva", "Hammer", spends={"Surges": 2})
    with pytest.raises(InputError, match="Check it, and roll again"):
        laptop.session.actions.roll(shown, TypedFaces([5, 5]))


def test_it_meets_the_target_as_they_are_when_it_is_applied(laptop):
    entry = laptop.roll(1, 1)
    laptop.hurt("Ogre", 16)
    laptop.set_stat("Korva", POWER, "might", 5)
    assert laptop.view(laptop.apply(entry)).changes == ("Ogre: 4 → -1, down",)
    assert laptop.shown.targets == ()


def test_surges_add_damage_or_raise_a_potency(laptop):
    laptop.apply(laptop.roll(6, 6), Extra("Ogre", "damage", 3), Extra("Ogre", "potency", 2))
    assert laptop.state() == "6 of 20 · dazed · slowed"
    assert laptop.view(laptop.session.campaign.history.newest()).line.endswith("with 5 surges")


def test_no_more_than_three_surges_add_damage_among_the_targets(laptop):
    laptop.target("Ogre", "Imp")
    offered = laptop.offer(laptop.roll(1, 1), Extra("Imp", "damage", 2)).extras
    assert [each.amount for each in offered if each.target_name == "Ogre"] == [1]


def test_an_amended_roll_is_put_right_with_the_same_surges(laptop):
    entry = laptop.apply(laptop.roll(5, 4), Extra("Ogre", "damage", 1))
    entry = laptop.amend(entry, edges=1)
    assert (entry.changed_since_applied, laptop.state()) == (True, "13 of 20")
    assert not laptop.session.actions.applier.correct(entry.id).changed_since_applied
    assert laptop.state() == "10 of 20"


@pytest.mark.parametrize(
    ("extras", "adjustment", "promised"),
    [
        ([Extra("Ogre", "damage", 1)], Adjustment(), ("10 damage", "16 → 6")),
        ([], Adjustment(halved=True), ("4 damage", "16 → 12")),
        ([Extra("Ogre", "potency", 2)], Adjustment(damage_change=3), ("11 damage", "16 → 5")),
    ],
)
def test_an_amended_roll_shows_what_correcting_it_will_do(laptop, extras, adjustment, promised):
    entry = laptop.roll(5, 4)
    laptop.hurt("Ogre", 4)
    entry = laptop.apply(entry, *extras, Ogre=adjustment)
    laptop.hurt("Ogre", 1)
    amended = laptop.amend(entry, edges=1)
    (foreseen,) = hits_of(amended, laptop.session.table)
    assert (foreseen.damage_text, foreseen.health_change_text) == promised
    assert hits_of(laptop.correct(amended), laptop.session.table) == [foreseen]


def test_an_amendment_promises_no_change_of_health_for_a_target_whom_apply_did_not_touch(laptop):
    laptop.set_stat("Imp", POWER, "max_stamina", 20)
    laptop.target("Ogre", "Tam")
    entry = laptop.apply(laptop.roll(6, 6))
    laptop.hurt("Imp", 15)
    amended = laptop.amend(entry, targets=[{"name": "Tam"}, {"name": "Imp"}])
    foreseen = hits_of(amended, laptop.session.table)[1]
    assert (foreseen.name, foreseen.damage_text, foreseen.change_text) == ("Imp", "8 damage", "")
    assert hits_of(laptop.correct(amended), laptop.session.table)[1].health_change_text == "20 → 12"


def test_an_amended_roll_whose_text_now_asks_for_dice_that_it_never_threw_can_still_be_listed(laptop):
    entry = laptop.amend(laptop.apply(laptop.roll(5, 4)), edges=1)
    first, last = entry.versions
    situation = replace(last.origin.situation, outcome_texts={"tier_2": "1d6 + 6 damage"})
    entry = replace(entry, versions=(first, replace(last, origin=replace(last.origin, situation=situation))))
    assert [hit.damage_text for hit in hits_of(entry, laptop.session.table)] == ["8 damage"]


def test_an_amendment_that_changes_no_damage_leaves_nothing_to_correct(laptop):
    entry = laptop.apply(laptop.roll(2, 2))
    entry = laptop.amend(entry, edges=1)
    assert (entry.roll.total, entry.changed_since_applied) == (8, False)
    entry = laptop.amend(entry, edges=2)
    assert entry.changed_since_applied
    assert not laptop.amend(entry, edges=0).changed_since_applied


def test_amending_back_and_forth_keeps_the_damage_dice(laptop):
    entry = first = laptop.roll(9, 8, 4)
    for tier in (1, 3):
        entry = laptop.amend(entry, tier=tier)
    assert entry.roll.impact == first.roll.impact


def test_a_voided_roll_is_put_right_and_cannot_be_applied(laptop):
    entry = laptop.apply(laptop.roll(9, 8, 4))
    assert laptop.session.actions.void(entry.id, True).changed_since_applied
    entry = laptop.session.actions.applier.correct(entry.id)
    assert (laptop.state(), laptop.offer(entry)) == ("20 of 20", None)


def test_unknown_damage_is_never_applied_as_zero_in_silence(laptop):
    laptop.set_move("Korva", "Hammer", outcome_texts={"tier_1": "much damage; prone"})
    assert laptop.view(laptop.apply(laptop.roll(1, 1))).changes == (
        "Ogre: damage unknown, so take it off by hand, prone",
    )


def test_restoring_an_amended_roll_does_not_count_a_condition_twice(laptop):
    laptop.inflict("Ogre", "prone")
    entry = laptop.roll(1, 1)
    entry = laptop.amend(entry, bonus=1)
    laptop.choose(lambda now: with_stored_roll_set_up(now, entry))
    assert laptop.formula == "2d10 + 5"
    assert laptop.session.repeat(TypedFaces([1, 1])).roll.total == 7


def test_players_learn_nothing_of_a_foes_sheet(laptop):
    def seen():
        display = planned_view(laptop.shown, odds_of(laptop.shown.check), Audience(laptop.session.table), False)
        entry = laptop.apply(laptop.roll(6, 6))
        return display.forecast, [replace(laptop.seen_by(who, entry), id=0, at=None) for who in (None, "Korva")]

    before = seen()
    for key, value in (("immunities", {"all": 3}), ("might", 0), ("max_stamina", 2)):
        laptop.set_stat("Ogre", POWER, key, value)
    assert seen() == before
    assert before[1][0].damage == "8 damage"


def test_a_secret_roll_cannot_be_applied_until_it_is_revealed(laptop):
    laptop.secret()
    entry = laptop.roll(1, 1)
    assert laptop.offer(entry) is None
    assert laptop.offer(laptop.session.reveal(entry.id))


def test_a_condition_follows_its_source_through_a_rename_and_ends_when_they_leave(laptop):
    laptop.inflict("Korva", "taunted", source="Imp")
    imp = laptop.character("Imp")
    laptop.edit(lambda editor: editor.edit_character("rename", imp, replace(imp, name="Sprite")))
    assert "taunted by Sprite" in laptop.shown.check.modifier_words
    laptop.edit(lambda editor: editor.update_from_table("clear", monsters.foes_sent_away))
    assert laptop.state("Korva") == "20 of 20"


def save(laptop, face):
    laptop.choose(lambda now: now.with_kind("save"))
    return laptop.roll(face)


def test_one_save_ends_all_of_one_effect(laptop):
    laptop.apply(laptop.roll(6, 6), Extra("Ogre", "potency", 2))
    laptop.inflict("Ogre", "bleeding")
    laptop.pick("Ogre", "Club")
    assert (save(laptop, 5).move_name, laptop.state()) == (
        "Save against dazed and slowed",
        "12 of 20 · dazed · slowed · bleeding",
    )
    laptop.roll(6)
    assert laptop.state() == "12 of 20 · bleeding"


def test_a_conditions_save_is_offered_before_the_plain_one_that_was_last_rolled(laptop):
    save(laptop, 1)
    laptop.choose(lambda now: now.with_kind("ability"))
    laptop.inflict("Korva", "weakened")
    assert save(laptop, 1).move_name == "Save against weakened"


def test_a_sheet_can_lower_the_number_to_save(laptop):
    laptop.set_stat("Korva", POWER, "save_on", 5)
    assert save(laptop, 5).roll.outcome_id == "success"


def test_a_token_passes_a_failed_save_and_voiding_that_gives_it_back(laptop):
    laptop.set_tokens(2)
    laptop.inflict("Korva", "weakened")
    passed = laptop.session.reroll(save(laptop, 2).id, "", RandomFaces())
    assert (passed.roll.label, laptop.state("Korva"), laptop.tokens) == (
        "Success",
        "20 of 20",
        1,
    )
    laptop.session.actions.void(passed.id, True)
    laptop.session.actions.applier.correct(passed.id)
    assert (laptop.state("Korva"), laptop.tokens) == ("20 of 20 · weakened", 2)


def test_a_token_rerolls_one_member_of_a_group_until_there_are_none(laptop):
    laptop.set_tokens(1)
    laptop.pick("Korva", "Might")
    laptop.set(test_by="group")
    laptop.target("Korva", "Tam")
    again = laptop.session.reroll(laptop.roll(1, 2, 3, 4).id, "Tam", TypedFaces([9, 9]))
    laptop.session.refresh()
    assert (again.roll.faces, again.roll.outcome_id) == ((1, 2, 9, 9), "success")
    assert [each.refusal for each in reroll_offers(again, laptop.session.table)] == [
        "There are none left.",
        "A re-roll is final.",
    ]


def test_a_token_on_a_test_that_was_applied_takes_the_old_result_back(laptop):
    laptop.set_move(
        "Ogre", "Club", setup={"resisted": True}, outcome_texts={"tier_1": "9 damage", "tier_3": "3 damage"}
    )
    laptop.pick("Ogre", "Club")
    laptop.target("Korva")
    first = laptop.apply(laptop.roll(1, 1))
    laptop.apply(laptop.session.reroll(first.id, "Korva", TypedFaces([9, 9])))
    assert laptop.state("Korva") == "17 of 20"


def test_a_foes_test_against_a_heros_move_is_not_shown_to_players(laptop):
    laptop.set_move("Korva", "Hammer", setup={"resisted": True})
    assert (laptop.formula, laptop.display().formula, laptop.display().odds) == (
        "Ogre: 2d10 + 4",
        "The targets’ test",
        None,
    )


def test_a_foe_comes_back_to_the_table_healed(laptop):
    entry = laptop.roll(1, 1)
    laptop.edit(lambda editor: editor.update_from_table("clear", monsters.foes_sent_away))
    laptop.apply(entry)
    laptop.edit(
        lambda editor: editor.update_from_table(
            "bring", lambda table: monsters.characters_to_bring(table, table.character_named("Ogre").id, 1)
        )
    )
    assert laptop.state() == "20 of 20"


def test_amending_away_the_targets_leaves_nothing_to_apply(laptop):
    laptop.target("Ogre", "Imp")
    entry = laptop.roll(1, 1)
    entry = laptop.amend(entry, targets=None)
    assert laptop.offer(entry) is None


def test_tokens_are_not_for_abilities_or_for_foes(laptop):
    ability = laptop.roll(1, 1)
    laptop.pick("Ogre", "Might")
    assert [reroll_offers(each, laptop.session.table) for each in (ability, laptop.roll(1, 1))] == [[], []]
