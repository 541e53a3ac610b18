"""Each value lasts as long as its layer does."""

from fractions import Fraction

import pytest
from msgspec.structs import replace

from companion.dice.faces import RandomFaces
from companion.engine.controls import Layer
from companion.engine.odds import odds_of
from companion.errors import InputError
from companion.gameplay.choosing.restoring import with_setup, with_stored_roll_set_up
from companion.gameplay.editing.saving import new_move, updated_move
from companion.gameplay.history.roll_view import title_of
from companion.gameplay.odds.comparing import answer_options, candidates
from companion.storage.characters import Character
from tests.gameplay.table import KUNG_FU, POWER, RUNEPUNK, move


def add_move(laptop, who, new):
    laptop.edit(lambda editor: editor.update_characters("save", [laptop.character(who).id], lambda c: c.with_move(new)))


def test_an_edge_outlasts_a_change_of_move_and_is_spent_by_rolling(laptop):
    laptop.pick("Korva", "Hammer")
    laptop.set(edges=1)
    laptop.pick("Korva", "Axe")
    assert laptop.roll(5, 5).roll.arithmetic_lines[0] == "5 + 5, Agility +1, bonus +1, edge +2 = 14"
    assert laptop.formula == "2d10 + 2"


def test_a_change_to_a_moves_number_is_added_to_the_next_moves(laptop):
    laptop.pick("Korva", "Sneak")
    laptop.set(modifier=2)
    laptop.pick("Korva", "Pistols")
    assert laptop.shown.check.modifier_words == "Pistols +1, modifier +2"


def test_rolling_never_alters_a_move(laptop):
    before = laptop.character("Korva").moves
    laptop.pick("Korva", "Hammer")
    laptop.set(bonus=3, banes=1)
    laptop.roll()
    assert laptop.character("Korva").moves == before


def test_a_difficulty_outlasts_a_change_of_move_and_of_roller(laptop):
    laptop.pick("Korva", "Sneak")
    laptop.set(difficulty="hard")
    laptop.roll()
    laptop.pick("Ogre", "Notice")
    assert laptop.shown.setup["difficulty"] == "hard"


def test_an_opponent_outlasts_a_change_of_move_and_of_hero(laptop):
    laptop.pick("Korva", "Fist")
    laptop.target("Ogre")
    laptop.pick("Korva", "Whip")
    assert laptop.formula == "2d6 vs 3d10"
    laptop.pick("Tam", "Crane")
    assert laptop.formula == "2d12 vs 4d10"


def test_a_typed_opponent_outlasts_a_change_of_move(laptop):
    laptop.pick("Korva", "Fist")
    laptop.set(vs_die=12, vs_power_level=2)
    laptop.pick("Korva", "Whip")
    assert laptop.formula == "2d6 vs 2d12"


def test_heroes_and_foes_each_have_their_own_targets(laptop):
    laptop.pick("Korva", "Fist")
    laptop.target("Imp")
    laptop.pick("Ogre", "Smash")
    laptop.target("Korva", "Tam")
    laptop.pick("Ogre", "Bellow")
    assert laptop.shown.heading == "Bellow against Korva and Tam"
    laptop.pick("Tam", "Crane")
    assert laptop.shown.heading == "Crane against Imp"


def test_a_group_is_chosen_apart_from_the_fight(laptop):
    laptop.pick("Korva", "Hammer")
    laptop.target("Ogre")
    laptop.pick("Korva", "Might")
    laptop.set(test_by="group")
    laptop.target("Korva", "Tam")
    assert laptop.shown.setup["group"] == [
        {"name": "Korva", "characteristic": 2},
        {"name": "Tam", "characteristic": -1},
    ]
    laptop.pick("Korva", "Hammer")
    assert laptop.shown.heading == "Hammer on Ogre"


def test_a_move_that_names_a_difficulty_sets_the_scene(laptop):
    add_move(laptop, "Korva", move("Vault", RUNEPUNK, difficulty="heroic"))
    laptop.pick("Korva", "Vault")
    laptop.pick("Korva", "Sneak")
    assert laptop.shown.setup["difficulty"] == "heroic"


def test_a_move_that_names_an_opponent_replaces_the_targets(laptop):
    add_move(laptop, "Korva", move("Spar", KUNG_FU, vs_die=4))
    laptop.pick("Korva", "Fist")
    laptop.target("Ogre")
    laptop.pick("Korva", "Spar")
    assert laptop.formula == "3d8 vs 2d4"


def test_a_member_whom_a_move_lists_follows_their_own_move(laptop):
    team = [{"name": "Tam", "roll": "Crane", "die": 12}, {"name": "Porter", "die": 4}]
    add_move(laptop, "Ogre", move("Stomp", KUNG_FU, team=team))
    laptop.set_move("Tam", "Crane", setup={"die": 6})
    laptop.pick("Ogre", "Stomp")
    assert laptop.shown.setup["team"] == [{"name": "Tam", "die": 6}, {"name": "Porter", "die": 4}]


def test_numbers_typed_with_no_move_stay(laptop):
    laptop.set(characteristic=2, edges=1)
    laptop.roll()
    assert laptop.formula == "2d10 + 2"


def test_after_a_saving_throw_the_ability_is_an_ability(laptop):
    laptop.pick("Korva", "Hammer")
    laptop.choose(lambda now: now.with_kind("save"))
    assert title_of(laptop.roll(4)) == "Korva · Saving throw"
    laptop.pick("Korva", "Hammer")
    assert laptop.roll(9, 9).roll.outcome_id == "tier_3"


def test_a_test_has_its_own_name_and_leaves_no_skill_on_the_ability(laptop):
    laptop.pick("Korva", "Hammer")
    laptop.choose(lambda now: now.with_kind("test"))
    laptop.set(test_skill="Climb")
    assert (laptop.shown.heading, laptop.shown.check.modifier_words) == ("Might, medium test", "Might +2, Climb +2")
    laptop.choose(lambda now: now.with_kind("ability"))
    assert (laptop.shown.heading, laptop.formula) == ("Hammer", "2d10 + 2")


def test_raising_a_stat_is_one_edit_that_every_move_follows(laptop):
    laptop.pick("Korva", "Hammer")
    laptop.set_stat("Korva", POWER, "agility", 4)
    assert [each.roll.check.formula for each in candidates(laptop.now)[:2]] == ["2d10 + 4", "2d10 + 5"]


def test_the_better_of_two_negative_characteristics_is_used(laptop):
    laptop.set_stat("Korva", POWER, "might", -2)
    laptop.set_stat("Korva", POWER, "agility", -1)
    laptop.pick("Korva", "Hammer")
    assert laptop.shown.check.modifier_words == "Agility -1"


def test_a_sheet_wins_over_a_moves_own_power_level(laptop):
    laptop.set_move("Korva", "Fist", setup={"die": 10, "power_level": 7})
    laptop.pick("Korva", "Fist")
    assert laptop.shown.setup["power_level"] == 2


def test_a_stat_that_is_missing_is_told_of(laptop):
    add_move(laptop, "Korva", move("Hex", POWER, ("reason",)))
    laptop.pick("Korva", "Hex")
    assert laptop.shown.notes == ["Korva’s sheet has no Reason"]


def test_each_value_names_its_source(laptop):
    laptop.pick("Korva", "Axe")
    laptop.set(edges=1)
    sources = {"edition": Layer.HOUSE, "characteristic": Layer.SHEET, "bonus": Layer.MOVE, "edges": Layer.ROLL}
    assert laptop.shown.layer_by_key == sources


def test_the_scene_and_the_house_rules_survive_a_kill(laptop):
    laptop.pick("Korva", "Sneak")
    laptop.set(difficulty="epic")
    laptop.target("Ogre")
    laptop.restart(killed=True)
    assert laptop.shown.setup["edition"] == "released"
    laptop.pick("Korva", "Sneak")
    assert laptop.shown.heading == "Sneak, epic, against Ogre"


def test_a_saved_move_leaves_out_the_sheet_the_house_rules_and_the_scene(laptop):
    laptop.pick("Korva", "Fist")
    laptop.set(vs_die=12, boosted=True)
    assert new_move(laptop.shown, "Leap", False, False).setup == {"die": 10}
    assert new_move(laptop.shown, "Leap", True, True).setup == {"die": 10, "boosted": True, "vs_die": 12}


def test_a_new_move_keeps_the_texts_and_leaves_an_edge_to_this_roll(laptop):
    laptop.pick("Korva", "Hammer")
    laptop.set(edges=1, bonus=1)
    rolled = laptop.shown
    add_move(laptop, "Korva", new_move(rolled, "Maul", with_scene=False, with_this_roll=False))
    laptop.choose(lambda now: now.with_saved_move(now.character.move_named("Maul"), rolled.values))
    assert laptop.shown.move.outcome_texts == rolled.move.outcome_texts
    assert laptop.roll(5, 5).roll.total == 15
    assert laptop.formula == "2d10 + 3"


def test_a_targets_edge_holds_when_they_become_the_only_target(laptop):
    laptop.pick("Korva", "Hammer")
    laptop.target("Ogre", "Imp")
    laptop.choose(lambda now: now.with_target_value("Ogre", "edges", 1))
    laptop.choose(lambda now: now.with_characters_targeted([laptop.character("Imp").id], False))
    assert odds_of(laptop.shown.check).chance_by_outcome_id()["tier_3"] == Fraction(36, 100)
    laptop.choose(lambda now: now.with_target_value("Ogre", "edges", 0))
    assert odds_of(laptop.shown.check).chance_by_outcome_id()["tier_3"] == Fraction(21, 100)


def test_a_saved_test_is_made_alone_after_a_saved_group_test(laptop):
    add_move(laptop, "Korva", move("Ford", POWER, edition="released", difficulty="easy", group=[{}, {}]))
    add_move(laptop, "Korva", move("Leap", POWER, edition="released", difficulty="hard", characteristic=2))
    laptop.pick("Korva", "Ford")
    laptop.pick("Korva", "Leap")
    assert (laptop.formula, laptop.shown.heading) == ("2d10 + 2", "Leap, hard test")


def test_an_opponent_answers_a_test_with_a_characteristic_first_and_never_with_a_save(laptop):
    laptop.pick("Korva", "Might")
    laptop.set(test_by="opposed")
    laptop.target("Ogre")
    assert list(answer_options(laptop.shown, laptop.shown.target("Ogre")).values()) == ["Might +4", "Club +4"]


def test_no_more_targets_can_be_chosen_than_a_roll_takes(laptop):
    rats = [laptop.edit(lambda editor, n=n: editor.add(Character(name=f"Rat {n}", foe=True))).id for n in range(13)]
    laptop.pick("Korva", "Hammer")
    laptop.choose(lambda now: now.with_characters_targeted(rats, True))
    assert len(laptop.roll().roll.parts) == 12
    with pytest.raises(InputError, match="at most 12 targets"):
        laptop.now.with_characters_targeted(rats[-1:], True)


def test_keeping_a_rolls_changes_keeps_the_move_on_its_sheet(laptop):
    laptop.pick("Korva", "Axe")
    laptop.set(bonus=2)
    updated = updated_move(laptop.shown)
    assert (updated.stats_to_add, updated.setup) == (("agility",), {"bonus": 3})


def test_a_repeat_has_the_modifiers_of_then_and_the_sheet_of_now(laptop):
    laptop.pick("Korva", "Hammer")
    laptop.set(edges=1)
    laptop.roll()
    laptop.set_stat("Korva", POWER, "might", 3)
    setup = laptop.session.repeat(RandomFaces()).roll.flags
    assert (setup["edges"], setup["characteristic"]) == (1, 3)


def test_restoring_a_roll_brings_back_its_move_targets_and_modifiers(laptop):
    laptop.pick("Korva", "Hammer")
    laptop.target("Ogre", "Imp")
    laptop.choose(lambda now: now.with_target_value("Imp", "banes", 1))
    shown, entry = laptop.shown, laptop.roll()
    laptop.target()
    laptop.pick("Ogre", "Smash")
    laptop.choose(lambda now: with_stored_roll_set_up(now, entry))
    assert laptop.shown.fingerprint == shown.fingerprint


def test_a_setup_that_is_not_its_move_is_restored_without_the_move(laptop):
    laptop.pick("Korva", "Hammer")
    laptop.choose(lambda now: with_setup(now, "Hammer", {"edition": "released", "kind": "save"}))
    assert (laptop.shown.move, laptop.formula) == (None, "1d10 vs 6")


def test_a_control_that_is_not_on_offer_cannot_be_set(laptop):
    laptop.pick("Korva", "Hammer")
    with pytest.raises(InputError, match="cannot be changed"):
        laptop.set(characteristic=5)


def test_too_many_targets_are_refused_rather_than_dropped(laptop):
    laptop.pick("Korva", "Hammer")
    laptop.target("Ogre", "Imp")
    laptop.pick("Korva", "Might")
    laptop.set(test_by="opposed")
    with pytest.raises(InputError, match="at most 1 target"):
        laptop.roll()


def test_the_move_first_selected_is_never_one_that_would_set_the_scene(laptop):
    laptop.set_move("Korva", "Sneak", setup={"modifier": 4, "difficulty": "heroic"})
    laptop.choose(lambda now: now.with_character(laptop.character("Korva").id).with_game(RUNEPUNK))
    assert laptop.shown.heading == "Pistols"


def test_a_saved_test_that_names_a_difficulty_is_not_opposed(laptop):
    add_move(laptop, "Korva", move("Cliff", POWER, difficulty="hard"))
    laptop.pick("Korva", "Might")
    laptop.set(test_by="opposed")
    laptop.pick("Korva", "Cliff")
    assert laptop.shown.heading == "Cliff, hard test"


def test_an_edge_against_one_target_is_the_rollers_alone(laptop):
    laptop.pick("Korva", "Hammer")
    laptop.target("Ogre", "Imp")
    laptop.choose(lambda now: now.with_target_value("Imp", "edges", 1))
    laptop.pick("Tam", "Knives")
    assert laptop.shown.setup["targets"] == [{"name": "Ogre"}, {"name": "Imp"}]
    laptop.pick("Korva", "Axe")
    assert laptop.shown.setup["targets"][1] == {"name": "Imp", "edges": 1}


def test_an_opponents_edge_does_not_become_an_edge_against_them(laptop):
    laptop.pick("Korva", "Might")
    laptop.set(test_by="opposed")
    laptop.target("Ogre")
    laptop.choose(lambda now: now.with_target_value("Ogre", "edges", 1))
    laptop.pick("Korva", "Hammer")
    laptop.choose(lambda now: now.with_characters_targeted([laptop.character("Imp").id], True))
    assert laptop.shown.setup["targets"] == [{"name": "Ogre"}, {"name": "Imp"}]


def test_lowering_a_number_for_one_roll_is_no_misfit(laptop):
    laptop.pick("Korva", "Saving throw")
    laptop.set(save_on=5)
    assert laptop.shown.notes == []
    laptop.roll()
    assert laptop.session.repeat(RandomFaces()).roll.flags["save_on"] == 5


def test_a_repeat_against_someone_who_has_been_deleted_is_refused(laptop):
    laptop.pick("Korva", "Fist")
    laptop.target("Ogre")
    laptop.roll()
    laptop.edit(
        lambda editor: editor.update_characters(
            "delete", [laptop.character("Ogre").id], lambda c: replace(c, removed=True)
        )
    )
    with pytest.raises(InputError, match="Ogre has been deleted"):
        laptop.session.repeat(RandomFaces())


def test_keeping_changes_in_a_group_test_keeps_the_moves_own_numbers(laptop):
    add_move(laptop, "Korva", move("Cliff", POWER, kind="test", characteristic=3))
    laptop.pick("Korva", "Cliff")
    laptop.set(edges=1, test_by="group")
    assert updated_move(laptop.shown).setup == {"kind": "test", "characteristic": 3, "edges": 1}
