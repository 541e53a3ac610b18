"""Late corrections. The table must become what it would have been if the right thing had been done at the time."""

import pytest
from msgspec.structs import replace

from companion.dice.faces import TypedFaces
from companion.errors import InputError
from companion.gameplay.fight import by_hand
from companion.gameplay.history.event_view import event_view
from companion.games.registry import GAMES
from companion.storage.characters import Character
from companion.storage.entry import Entry
from companion.storage.events import StoredEvent
from companion.storage.history import END, START, Filter
from tests.gameplay.table import POWER, RUNEPUNK

TEXTS = {"tier_1": "10 damage", "tier_2": "15 damage", "tier_3": "frightened"}


@pytest.fixture(autouse=True)
def fight(laptop):
    """Korva has 30 Stamina and the Ogre 40. Their moves deal 10, deal 15, or frighten."""
    laptop.set_move("Korva", "Hammer", outcome_texts=TEXTS)
    laptop.set_move("Ogre", "Club", outcome_texts=TEXTS)
    laptop.set_stat("Korva", POWER, "max_stamina", 30)
    laptop.set_stat("Ogre", POWER, "max_stamina", 40)


def strike(laptop, tier, by="Korva", at="Ogre"):
    laptop.pick(by, laptop.character(by).moves[0].name)
    laptop.target(at)
    laptop.set(tier=tier)
    return laptop.roll(5, 5)


def failed_test(laptop):
    laptop.pick("Korva", "Might")
    return laptop.roll(1, 1)


def events(laptop):
    _, records = zip(*laptop.session.campaign.history.batches_with_events(), strict=True)
    views = [
        event_view(each, laptop.session.table) for batch in records for each in batch if isinstance(each, StoredEvent)
    ]
    return [view for view in views if view]


def test_healing_since_is_kept_when_a_hit_is_corrected(laptop):
    hit = laptop.apply(strike(laptop, 2, "Ogre", "Korva"))
    laptop.heal("Korva", 10)
    laptop.correct(laptop.amend(hit, tier=1))
    assert laptop.state("Korva") == "30 of 30"


def test_a_condition_that_was_saved_against_does_not_come_back(laptop):
    laptop.set_move("Ogre", "Club", outcome_texts={"tier_1": "slowed (save ends)"})
    hit = laptop.apply(strike(laptop, 1, "Ogre", "Korva"))
    laptop.pick("Korva", "Save against slowed")
    laptop.roll(9)
    laptop.correct(laptop.amend(hit, bonus=1))
    assert laptop.state("Korva") == "30 of 30"


def test_undoing_a_roll_of_the_last_fight_does_not_heal_the_monster_in_this_one(laptop):
    first = laptop.apply(strike(laptop, 1))
    laptop.clear_foes()
    laptop.bring("Ogre")
    laptop.apply(strike(laptop, 2))
    laptop.take_back(first)
    assert laptop.state() == "25 of 40"


def test_a_condition_is_taken_back_after_its_source_is_renamed(laptop):
    hit = laptop.apply(strike(laptop, 3))
    laptop.rename("Korva", "Korva the Bold")
    laptop.take_back(hit)
    assert laptop.state() == "40 of 40"


def test_a_condition_stays_while_any_roll_that_gave_it_stands(laptop):
    roll_a, roll_b = strike(laptop, 3), strike(laptop, 3)
    laptop.apply(roll_b)
    assert laptop.offer(roll_a)
    laptop.apply(roll_a)
    laptop.take_back(roll_b)
    assert laptop.state() == "40 of 40 · frightened"


def test_stamina_above_the_maximum_comes_back(laptop):
    laptop.set_move("Korva", "Hammer", outcome_texts={"tier_1": "5 damage"})
    ogre = laptop.character("Ogre")
    swollen = ogre.with_stat(POWER, "max_stamina", 20).with_trackers(POWER, {"stamina": 25})
    laptop.edit(lambda editor: editor.edit_character("edit", ogre, swollen))
    laptop.take_back(laptop.apply(strike(laptop, 1)))
    assert laptop.state() == "25 of 20"


def reuse_dice(laptop, old):
    laptop.set(tier=1)
    return laptop.act(lambda _: laptop.session.roll_instead(old, laptop.shown, TypedFaces([])))


def test_undo_takes_back_the_whole_of_reusing_a_rolls_dice(laptop):
    old = laptop.apply(strike(laptop, 1))
    new = reuse_dice(laptop, old)
    laptop.undo()
    with pytest.raises(InputError, match="voided"):
        laptop.apply(new)
    assert (laptop.state(), laptop.view(old).badges) == ("30 of 40", ("real dice", "applied"))


def test_two_rolls_with_the_same_dice_never_both_hit(laptop):
    old = laptop.apply(strike(laptop, 1))
    new = reuse_dice(laptop, old)
    laptop.undo()
    laptop.apply(laptop.void(new, False))
    assert (laptop.state(), laptop.stored(old).voided) == ("30 of 40", True)


def test_a_roll_and_its_reroll_never_both_hit(laptop):
    laptop.set_move("Ogre", "Club", setup={"resisted": True})
    laptop.pick("Ogre", "Club")
    laptop.target("Korva")
    first = laptop.roll(1, 1)
    laptop.void(laptop.apply(laptop.reroll(first, 6, 6, side="Korva")))
    laptop.apply(first)
    assert laptop.state("Korva") == "20 of 30"


def test_one_token_never_becomes_two(laptop):
    laptop.set_tokens(1)
    first = laptop.void(laptop.reroll(failed_test(laptop), 2, 2))
    second = laptop.reroll(failed_test(laptop), 2, 2)
    with pytest.raises(InputError, match="not have enough Hero tokens for “Re-roll of Korva · Might, medium test”"):
        laptop.void(first, False)
    assert (laptop.tokens, laptop.stored(first).voided) == (0, True)
    laptop.void(second)
    laptop.void(first, False)
    with pytest.raises(InputError, match="Take back something else that spent them"):
        laptop.void(second, False)
    laptop.void(first)
    laptop.void(second)
    assert laptop.tokens == 1


@pytest.mark.parametrize("steps", [1, 2])
def test_a_spent_token_is_still_spent_after_undo_and_redo(laptop, steps):
    laptop.set_tokens(3)
    laptop.reroll(failed_test(laptop), 2, 2)
    for replay in [laptop.undo] * steps + [laptop.redo] * steps:
        replay()
    assert laptop.tokens == 2


def test_a_moves_name_changes_no_rule(laptop):
    laptop.set_move("Korva", "Hammer", name="Escape Grab and Strike")
    laptop.inflict("Korva", "grabbed", "", "Ogre")
    laptop.apply(strike(laptop, 2))
    assert (laptop.state(), laptop.state("Korva")) == ("25 of 40", "30 of 30 · grabbed")


def test_a_move_that_escapes_and_strikes_does_both(laptop):
    laptop.set_move("Korva", "Hammer", escaped_condition="grabbed")
    laptop.inflict("Korva", "grabbed", "", "Ogre")
    laptop.apply(strike(laptop, 2))
    assert (laptop.state(), laptop.state("Korva")) == ("25 of 40", "30 of 30")


def test_a_correction_gives_no_condition_whose_source_has_left_since(laptop):
    hit = laptop.apply(strike(laptop, 1, "Ogre", "Korva"))
    laptop.clear_foes()
    laptop.correct(laptop.amend(hit, tier=3))
    assert laptop.state("Korva") == "30 of 30"


def test_a_correction_meets_the_sheet_as_it_was(laptop):
    hit = laptop.apply(strike(laptop, 1))
    laptop.set_stat("Ogre", POWER, "immunities", {"all": 9})
    laptop.correct(laptop.amend(hit, tier=2))
    assert laptop.state() == "25 of 40"


def test_a_later_hit_loses_a_weakness_that_is_taken_back_and_says_so(laptop):
    laptop.set_move("Korva", "Hammer", outcome_texts={"tier_1": "35 fire damage", "tier_3": "fire weakness 5"})
    weakening, burning = laptop.apply(strike(laptop, 3)), laptop.apply(strike(laptop, 1))
    assert laptop.view(burning).damage == "40 damage, down"
    laptop.take_back(weakening)
    assert (laptop.view(burning).damage, laptop.view(burning).changes) == ("35 damage", ("Ogre: 40 → 5",))


def test_stamina_that_is_typed_stays_when_an_earlier_hit_is_taken_back(laptop):
    hit = laptop.apply(strike(laptop, 1, "Ogre", "Korva"))
    korva = laptop.character("Korva")
    grown = korva.with_stat(POWER, "max_stamina", 36).with_trackers(POWER, {"stamina": 26})
    laptop.edit(lambda editor: editor.edit_character("edit Korva", korva, grown))
    assert events(laptop)[-1].line == "Edit Korva (Korva: Stamina set to 26)"
    laptop.take_back(hit)
    assert laptop.state("Korva") == "26 of 36"


def test_reused_dice_hit_where_the_old_roll_did(laptop):
    old = laptop.apply(strike(laptop, 2, "Ogre", "Korva"))
    laptop.heal("Korva", 10)
    new = reuse_dice(laptop, old)
    assert [hit.change_text for hit in laptop.offer(new).hits] == ["30 → 20"]
    laptop.apply(new)
    assert (laptop.state("Korva"), laptop.stored(old).apply_record) == ("30 of 30", None)
    laptop.undo()
    laptop.undo()
    assert (laptop.state("Korva"), laptop.view(old).badges) == ("25 of 30", ("real dice", "applied"))


def test_reused_dice_of_the_last_fight_do_not_hit_the_monster_in_this_one(laptop):
    old = laptop.apply(strike(laptop, 2))
    laptop.clear_foes()
    laptop.bring("Ogre")
    laptop.target("Ogre")
    laptop.apply(reuse_dice(laptop, old))
    assert laptop.state() == "40 of 40"


def test_applying_straight_after_taking_back_changes_nothing(laptop):
    hit = laptop.apply(strike(laptop, 1, "Ogre", "Korva"))
    laptop.heal("Korva", 10)
    laptop.apply(laptop.take_back(hit))
    assert laptop.state("Korva") == "30 of 30"


def test_a_roll_that_was_taken_back_meets_a_weakness_that_was_added_since(laptop):
    laptop.set_move("Korva", "Hammer", outcome_texts={"tier_1": "10 fire damage"})
    hit = laptop.take_back(laptop.apply(strike(laptop, 1)))
    laptop.inflict("Ogre", "fire weakness 5")
    laptop.apply(hit)
    assert laptop.state() == "25 of 40 · fire weakness 5"


def test_a_failed_save_that_is_amended_does_not_end_a_later_condition(laptop):
    laptop.inflict("Korva", "slowed")
    laptop.pick("Korva", "Save against slowed")
    save = laptop.roll(5)
    laptop.inflict("Korva", "slowed")
    laptop.apply(laptop.amend(save, save_on=5))
    assert laptop.state("Korva") == "30 of 30 · slowed"


@pytest.mark.parametrize("brought_back", [0, 1])
def test_bringing_back_a_roll_withdraws_any_that_reused_its_dice(laptop, brought_back):
    first = laptop.apply(strike(laptop, 1))
    second = laptop.apply(reuse_dice(laptop, first))
    third = laptop.apply(reuse_dice(laptop, second))
    laptop.apply(laptop.void([first, second][brought_back], False))
    assert (laptop.state(), laptop.stored(third).voided) == ("30 of 40", True)


def test_the_gms_undo_passes_over_a_phones_reroll(laptop):
    laptop.set_tokens(2)
    failure = failed_test(laptop)
    laptop.hurt("Korva", 30)
    reroll = laptop.session.actions.reroll(failure.id, "", TypedFaces([9, 9]), ticket="a phone's")
    laptop.undo()
    assert (laptop.state("Korva"), laptop.tokens, laptop.stored(reroll).voided) == ("30 of 30", 1, False)


@pytest.mark.parametrize("voided_by", ["void", "undo"])
def test_undo_and_redo_bring_back_no_rival_to_a_phones_reroll(laptop, voided_by):
    laptop.set_tokens(3)
    failure = failed_test(laptop)
    gms_reroll = laptop.reroll(failure, 2, 2)
    if voided_by == "void":
        laptop.void(gms_reroll)
    else:
        laptop.undo()
    laptop.session.actions.reroll(failure.id, "", TypedFaces([9, 9]), ticket="a phone's")
    for replay in (laptop.redo, laptop.undo, laptop.redo):
        replay()
        assert laptop.stored(gms_reroll).voided
    assert laptop.tokens == 2


def test_reused_dice_hit_a_monster_that_was_brought_since(laptop):
    laptop.clear_foes()
    laptop.bring("Imp")
    laptop.set_stat("Imp", POWER, "max_stamina", 20)
    old = laptop.apply(strike(laptop, 1, at="Imp"))
    laptop.bring("Ogre")
    laptop.target("Ogre")
    laptop.apply(reuse_dice(laptop, old))
    assert (laptop.state(), laptop.state("Imp")) == ("30 of 40", "20 of 20")


def test_going_back_to_a_roll_whose_dice_were_reused_keeps_its_place(laptop):
    first = laptop.apply(strike(laptop, 2, "Ogre", "Korva"))
    laptop.heal("Korva", 15)
    laptop.apply(reuse_dice(laptop, first))
    laptop.apply(laptop.void(first, False))
    assert laptop.state("Korva") == "30 of 30"


def test_a_second_token_on_an_old_save_does_not_end_a_later_condition(laptop):
    laptop.inflict("Korva", "slowed")
    laptop.pick("Korva", "Save against slowed")
    save = laptop.roll(2)
    first_token = laptop.reroll(save)
    laptop.inflict("Korva", "slowed")
    laptop.void(first_token)
    laptop.reroll(save)
    assert laptop.state("Korva") == "30 of 30 · slowed"


def test_a_secret_reroll_has_no_event_in_an_export(laptop):
    laptop.set_tokens(2)
    failure = failed_test(laptop)
    laptop.secret()
    reroll = laptop.reroll(failure, 2, 2)
    assert "Re-roll" not in events(laptop)[-1].line
    laptop.session.reveal(reroll.id)
    assert events(laptop)[-1].line == "Re-roll of Korva · Might, medium test (Hero tokens 2 → 1)"


def test_an_amendment_that_drops_a_target_heals_them(laptop):
    laptop.pick("Korva", "Hammer")
    laptop.set_stat("Imp", POWER, "max_stamina", 20)
    laptop.target("Ogre", "Imp")
    laptop.set(tier=1)
    hit = laptop.apply(laptop.roll(5, 5))
    laptop.correct(laptop.amend(hit, targets=[{"name": "Ogre"}]))
    assert (laptop.state(), laptop.state("Imp")) == ("30 of 40", "20 of 20")


def test_a_correction_is_replayed_through_more_steps_than_are_read_at_once(laptop):
    laptop.set_stat("Ogre", POWER, "max_stamina", 200)
    hit = laptop.apply(strike(laptop, 1))
    with laptop.session.campaign.database.writing():
        for _ in range(105):
            laptop.hurt("Ogre", 1)
    laptop.take_back(hit)
    assert laptop.state() == "95 of 200"


def test_a_wound_that_is_brought_back_stays_in_the_fight_where_it_was_dealt(laptop):
    laptop.hurt("Ogre", 5)
    wound = events(laptop)[-1]
    laptop.edit(lambda editor: by_hand.set_struck(editor, wound.id, True))
    laptop.clear_foes()
    laptop.bring("Ogre")
    laptop.edit(lambda editor: by_hand.set_struck(editor, wound.id, False))
    assert laptop.state() == "40 of 40"


def test_clearing_the_foes_is_told_only_by_the_conditions_that_it_ends(laptop):
    laptop.hurt("Ogre", 5)
    laptop.inflict("Korva", "grabbed", "", "Ogre")
    laptop.clear_foes()
    clearing = events(laptop)[-1]
    assert clearing.changes == ("Korva: no longer grabbed",)
    stored = laptop.session.campaign.events.event(clearing.id)
    assert event_view(stored, laptop.session.table, only_holder=laptop.character("Ogre").id) is None


def test_a_new_character_has_none_of_a_deleted_namesakes_wounds(laptop):
    laptop.hurt("Korva", 5)
    korva = laptop.character("Korva")
    laptop.edit(lambda editor: editor.edit_character("delete", korva, replace(korva, removed=True)))
    laptop.edit(lambda editor: editor.add(Character(name="Korva", stats={POWER: {"max_stamina": 12}})))
    assert (laptop.state("Korva"), laptop.state("Korva", RUNEPUNK)) == ("12 of 12", "")


def test_a_wound_by_hand_is_taken_back_from_among_later_ones(laptop):
    laptop.hurt("Korva", 12)
    laptop.heal("Korva", 5)
    laptop.hurt("Korva", 3, "fire")
    mistake = events(laptop)[-3]
    laptop.edit(lambda editor: by_hand.set_struck(editor, mistake.id, True))
    assert [view.line for view in events(laptop)[-3:]] == [
        "Korva takes 12 damage (taken back)",
        "Korva heals 5 (no change)",
        "Korva takes 3 fire damage (Korva: 30 → 27)",
    ]


def test_a_refused_step_leaves_no_trace_in_the_table(laptop):
    def half_done(editor):
        with editor.journal.undo_step("fail"):
            by_hand.hurt(editor, laptop.character("Korva"), GAMES[POWER], 9, "")
            assert editor.table.character_named("Korva").trackers[POWER] == {"stamina": 21}
            raise InputError("No.")

    with pytest.raises(InputError):
        half_done(laptop.session.editor)
    laptop.session.campaign.rename("The revision is used again")
    assert laptop.state("Korva") == "30 of 30"


@pytest.mark.parametrize("limit", [1, 2, 3, 50])
@pytest.mark.parametrize("wanted", [Filter(), Filter("ogre"), Filter(character_id=2)])
def test_pages_of_any_size_list_the_same_rolls_and_events_in_order(laptop, limit, wanted):
    for amount in (1, 2):
        laptop.hurt("Korva", amount)
        strike(laptop, 1)
        laptop.apply(strike(laptop, 1))
        laptop.hurt("Ogre", amount)
    history, paged, before = laptop.session.campaign.history, [], END
    while before != START:
        page = history.page(wanted, before, limit)
        paged, before = paged + page.records, page.next_page_before
    assert paged == history.page(wanted, END, 1000).records
    assert [record.position for record in paged] == sorted({record.position for record in paged}, reverse=True)
    assert {type(record) for record in paged} == {Entry, StoredEvent}
