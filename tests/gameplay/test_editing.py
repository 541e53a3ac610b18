"""Edits, undo and redo, and what happens when two sessions meet."""

import pytest
from msgspec.structs import replace

from companion.dice.faces import RandomFaces, TypedFaces
from companion.engine.roll import ACTOR
from companion.errors import InputError, StorageError
from companion.exchange.report import Report
from companion.gameplay.editing.sheets import SheetForm
from companion.games.registry import GAMES
from companion.storage.edits import MOST_EDITS
from tests.gameplay.table import POWER, RUNEPUNK, move
from tests.statblocks import write


def delete(laptop, name):
    laptop.edit(
        lambda editor: editor.update_characters(
            "delete", [laptop.character(name).id], lambda c: replace(c, removed=True)
        )
    )


def test_undo_and_redo_change_what_is_rolled(laptop):
    laptop.pick("Korva", "Sneak")
    laptop.set_move("Korva", "Sneak", setup={"modifier": 6})
    laptop.undo()
    assert laptop.roll().roll.flags["modifier"] == 4
    laptop.redo()
    assert laptop.roll().roll.flags["modifier"] == 6


def test_a_new_edit_ends_what_could_be_redone(laptop):
    laptop.undo()
    laptop.set_stat("Korva", POWER, "might", 3)
    assert laptop.redo() is None


def test_a_house_rule_is_undone_like_any_edit(laptop):
    assert laptop.undo().words == "change Rules"
    assert laptop.shown.setup["edition"] == "playtest"


def test_a_house_rule_that_cannot_be_stored_is_taken_back(laptop):
    laptop.session.campaign.database.run("PRAGMA query_only = ON")
    with pytest.raises(StorageError):
        laptop.set(edition="2d6")
    laptop.session.campaign.database.run("PRAGMA query_only = OFF")
    assert laptop.roll().roll.flags["edition"] == "released"


def test_every_session_shares_one_history_of_edits(laptop, other):
    laptop.set_stat("Korva", POWER, "might", 3)
    other.undo()
    assert other.character("Korva").stats[POWER]["might"] == 2


def test_an_offer_to_undo_is_bound_to_its_edit(laptop, other):
    delete(laptop, "Tam")
    offered = laptop.session.campaign.edits.next_to_undo_or_redo(undoing=True)
    other.set_stat("Korva", POWER, "might", 3)
    with pytest.raises(InputError, match="Something else"):
        laptop.edit(lambda editor: editor.journal.undo_or_redo(True, offered))


def test_only_the_latest_edits_are_kept(laptop):
    for number in range(MOST_EDITS + 5):
        laptop.set_stat("Imp", POWER, "max_stamina", number + 1)
    while laptop.undo():
        pass
    assert laptop.character("Imp").stats[POWER]["max_stamina"] == 5


def test_a_reroll_is_one_step_which_undo_voids_and_pays_back(laptop):
    laptop.set_stat("Korva", POWER, "might", 3)
    laptop.pick("Korva", "Sneak")
    again = laptop.session.reroll(laptop.roll(1, 1, 1, 2).id, ACTOR, RandomFaces())
    laptop.undo()
    assert (laptop.stored(again).voided, laptop.state("Korva", RUNEPUNK)) == (True, "1 re-roll")
    assert laptop.character("Korva").stats[POWER]["might"] == 3
    laptop.redo()
    assert (laptop.stored(again).voided, laptop.state("Korva", RUNEPUNK)) == (False, "no re-rolls")


def test_a_moves_id_is_never_used_again(laptop):
    tam = laptop.character("Tam")
    laptop.edit(lambda editor: editor.edit_character("add", tam, tam.with_move(move("Dart", POWER))))
    first = laptop.character("Tam").move_named("Dart").id
    laptop.undo()
    laptop.edit(lambda editor: editor.edit_character("add", tam, tam.with_move(move("Sling", POWER))))
    assert laptop.character("Tam").move_named("Sling").id != first


def test_a_group_member_follows_a_change_made_in_another_session(laptop, other):
    laptop.pick("Korva", "Might")
    laptop.set(test_by="group")
    laptop.target("Korva", "Tam")
    other.set_stat("Tam", POWER, "might", 4)
    laptop.session.refresh()
    assert laptop.roll().roll.flags["group"][1]["characteristic"] == 4


def test_a_roll_that_has_changed_since_it_was_shown_is_refused(laptop, other):
    laptop.pick("Korva", "Hammer")
    other.set_stat("Korva", POWER, "might", 4)
    with pytest.raises(InputError, match="changed elsewhere"):
        laptop.roll()
    assert laptop.session.campaign.history.newest_id() == 0


def test_edits_to_different_parts_of_a_sheet_are_both_kept(laptop, other):
    opened = laptop.character("Korva")
    other.set_stat("Korva", POWER, "might", 4)
    other.edit(lambda editor: editor.update_characters("add", [opened.id], lambda c: c.with_move(move("Dart", POWER))))
    edited = opened.with_stat(POWER, "agility", 3).with_move(replace(opened.moves[0], name="Maul"))
    laptop.edit(lambda editor: editor.edit_character("edit", opened, edited))
    korva = laptop.character("Korva")
    assert korva.stats[POWER] == {"might": 4, "agility": 3, "skills": ["Climb"]}
    assert [each.name for each in korva.moves] == ["Maul", *(each.name for each in opened.moves[1:]), "Dart"]


def test_an_edit_to_the_same_part_is_refused(laptop, other):
    other.set_stat("Korva", POWER, "might", 4)
    with pytest.raises(InputError, match="changed elsewhere"):
        laptop.set_stat("Korva", POWER, "might", 3)
    assert laptop.character("Korva").stats[POWER]["might"] == 4


def test_an_edit_to_a_move_that_was_deleted_is_refused(laptop, other):
    other.edit(
        lambda editor: editor.update_characters("delete", [other.character("Korva").id], lambda c: replace(c, moves=()))
    )
    with pytest.raises(InputError, match="changed elsewhere"):
        laptop.set_move("Korva", "Hammer", name="Maul")


def test_an_edit_to_a_deleted_character_is_refused(laptop, other):
    delete(other, "Korva")
    with pytest.raises(InputError, match="Korva has been deleted"):
        laptop.set_stat("Korva", POWER, "might", 3)


def test_a_note_or_an_amendment_does_not_save_over_another(laptop, other):
    opened = laptop.roll(5, 5)
    other.session.actions.annotate(opened, "theirs")
    other.amend(opened, edges=1)
    with pytest.raises(InputError, match="changed elsewhere"):
        laptop.session.actions.annotate(opened, "ours")
    with pytest.raises(InputError, match="changed elsewhere"):
        laptop.session.actions.amend(opened, GAMES[POWER].setup_of(opened.roll) | {"banes": 1}, TypedFaces([]))


@pytest.mark.parametrize("text", ["M, A", "might or Agility", " m/ag ", "Might; agility; M"])
def test_the_stats_that_a_move_uses_are_read_as_people_type_them(laptop, text):
    form = SheetForm(laptop.character("Tam"), GAMES[POWER], {})
    assert form.edited_move(form.blank_move, "Jab", text, "", {}, {}).stats_to_add == ("might", "agility")


def test_the_sheet_form_keeps_another_games_moves_in_their_places(laptop):
    form = SheetForm(laptop.character("Korva"), GAMES[RUNEPUNK], {})
    edited = form.edited_character({}, {}, [form.moves[1]])
    assert [each.name for each in edited.moves] == ["Hammer", "Axe", "Pistols", "Fist", "Whip"]


def import_a_hard_test(laptop, tmp_path):
    cliff = {"name": "Cliff", "system": POWER, "setup": {"difficulty": "hard"}}
    file, report = write(tmp_path / "cliff.json", [{"name": "Tam", "rolls": [cliff]}]), Report()
    laptop.edit(lambda editor: list(editor.import_paths([file], report)))
    return report


def test_an_imported_move_follows_the_campaigns_edition(laptop, tmp_path):
    assert import_a_hard_test(laptop, tmp_path).error_messages == []
    laptop.pick("Tam", "Cliff")
    assert (laptop.shown.heading, "edition" in laptop.now.move.setup) == ("Cliff, hard test", False)


def test_an_imported_move_that_the_campaigns_edition_lacks_is_refused(laptop, tmp_path):
    laptop.undo()
    assert "applies only to the released edition" in import_a_hard_test(laptop, tmp_path).error_messages[0]
