"""The public flags are translated at the boundary, and a stored roll records its shape."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from companion.dice.faces import RandomFaces
from companion.engine.roll import Shape
from companion.engine.rolling import roll_game
from companion.errors import InputError
from companion.games.registry import GAMES
from companion.storage.entry import Version
from companion.storage.old_rolls import brought_up_to_date

RELEASED = {"edition": "released"}
SHAPES = [
    ("power-roll", RELEASED | {"saving_throw": True, "save_on": 5}, Shape.SOLO),
    ("power-roll", RELEASED | {"difficulty": "medium"}, Shape.SOLO),
    ("power-roll", RELEASED | {"opposed": True, "vs_bonus": 1}, Shape.CONTEST),
    ("power-roll", RELEASED | {"targets": [{"name": "Orc"}]}, Shape.TARGETS),
    ("power-roll", RELEASED | {"group": [{"name": "Tam"}], "difficulty": "easy"}, Shape.GROUP),
    ("power-roll", RELEASED | {"group": [{"name": "Tam"}], "resisted": True}, Shape.EACH),
    ("runepunk", {"minions": 3}, Shape.SQUAD),
    ("kung-fu", {"team": [{"name": "Mei/Bo"}], "exploding": True}, Shape.TEAM),
    ("kung-fu", {"target": 10}, Shape.SOLO),
    ("dice", {"expression": "2x 3d4!ro1", "target": 7}, Shape.SERIES),
]


@pytest.mark.parametrize(("system", "flags", "shape"), SHAPES)
def test_flags_come_back_as_they_were_given(system, flags, shape):
    game = GAMES[system]
    assert (
        game.flag_set.non_default_values(
            game.flag_set.flags_from_setup(game.validate(game.flag_set.validated_setup(flags)))
        )
        == flags
    )


@pytest.mark.parametrize(("system", "flags", "shape"), SHAPES)
def test_a_roll_records_its_shape_and_an_older_one_is_given_the_same(system, flags, shape):
    roll = roll_game(GAMES[system], GAMES[system].flag_set.validated_setup(flags), RandomFaces(1))
    older = Version(replace(roll, shape=Shape.UNRECORDED))
    assert (roll.shape, brought_up_to_date(older, system, "").roll.shape) == (shape, shape)


@given(st.sampled_from(SHAPES), st.integers(0, 999))
def test_each_die_names_the_draw_that_gave_its_face(case, seed):
    system, flags, _ = case
    roll = roll_game(GAMES[system], GAMES[system].flag_set.validated_setup(flags), RandomFaces(seed))
    faces = {draw.slot: draw.face for draw in roll.draws}
    dice = [die for hand in roll.hands for die in hand.dice]
    assert [faces[die.slot] for die in dice] == [die.faces[0] for die in dice]
    assert len({die.slot for die in dice}) == len(dice)


@pytest.mark.parametrize("key", ["kind", "test_by"])
def test_the_kind_of_roll_is_not_a_flag(key):
    with pytest.raises(InputError, match="has no control"):
        GAMES["power-roll"].flag_set.validated_setup(RELEASED | {key: "test"})


@pytest.mark.parametrize(
    ("saved", "given", "kind"),
    [
        ({"difficulty": "hard"}, {"difficulty": "none"}, {"kind": "ability"}),
        ({"opposed": True}, {"difficulty": "none"}, {"kind": "test", "test_by": "opposed"}),
        ({"resisted": True}, {"group": [{}]}, {"kind": "ability"}),
        ({"saving_throw": True}, {"difficulty": "easy"}, {"kind": "test", "test_by": "alone"}),
        ({"difficulty": "easy", "group": [{}]}, {"difficulty": "hard"}, {"kind": "test", "test_by": "group"}),
    ],
)
def test_a_flag_is_laid_over_a_moves_own(saved, given, kind):
    game = GAMES["power-roll"]
    setup = game.whole_setup_from(game.flag_set.setup_from_saved_move_flags(RELEASED | saved))
    values = game.applicable_values(setup | game.flag_set.changes_to_setup(setup, given))
    assert {key: values[key] for key in ("kind", "test_by") if key in values} == kind
