from collections import Counter
from fractions import Fraction

import icepool
import pytest

from companion.dice.faces import FaceNeededError, KeptFaces, TypedFaces
from companion.engine.odds import odds_of
from companion.engine.rolling import roll_game
from companion.errors import InputError
from companion.games import tiers
from companion.games.homebrew.reading import parse_homebrew
from companion.games.registry import GAMES
from companion.lab.answering import answer
from companion.lab.question import BEFORE_AND_AFTER, SUCCESS_IN_BRIEF, TIERS_ON_OTHER_DICE, Question, Varied
from companion.lab.same_throw import outcome_pair_chances
from companion.lab.setups import LabSetup
from tests.exhaustive import every_roll


def lab(system, member="", **values):
    game = (GAMES | {"tiers": tiers.GAME})[system]
    return LabSetup(game, game.validate(game.flag_set.validated_setup(values)), member)


def study(*setups, vary=(), **asked):
    varied = tuple(Varied(*each) if isinstance(each, tuple) else Varied(each) for each in vary)
    *_, done = answer(Question(setups, varied, **asked))
    assert done.complete
    return done


def column(done, at=0):
    return [done.cells[row, at] for row in range(len(done.rows))]


def test_a_sweep_of_the_target_is_the_chance_of_at_least_as_in_icepool():
    done = study(lab("dice", expression="3d6"), vary=["target"], wanted_measure="success")
    assert column(done) == [(3 @ icepool.d6).probability(">=", target) for target in range(3, 19)]


def test_a_grid_is_icepool_cell_by_cell():
    done = study(lab("kung-fu"), vary=[("bonus_dice", (0, 2)), "vs_die"])
    for row, sides in enumerate((4, 6, 8, 10, 12)):
        for bonus in range(3):
            margin = icepool.d8.highest(2 + bonus, 2) - 2 @ icepool.d(sides)
            assert done.cells[row, bonus] == margin.probability(">", 0)


def test_a_grid_reads_the_same_whichever_variable_is_chosen_first():
    one, other = (study(lab("kung-fu"), vary=order) for order in (["bonus_dice", "boosted"], ["boosted", "bonus_dice"]))
    assert one == other


def test_at_least_an_outcome_takes_in_all_the_better_ones():
    done = study(lab("power-roll"), vary=[("bonus", (2, 0))], wanted_measure="at least tier_2")
    assert column(done) == [Fraction(64, 100), Fraction(55, 100), Fraction(45, 100)]


def test_a_study_fills_in_a_roll_at_a_time():
    steps = answer(Question((lab("runepunk"),), (Varied("modifier", (0, 2)),), wanted_measure="success"))
    assert [(len(each.cells), each.complete) for each in steps] == [*((n, False) for n in range(4)), (3, True)]


def test_odds_out_of_reach_are_unknown_and_the_other_setups_go_on():
    setups = lab("dice", expression="1000d1000", target=7), lab("dice", target=7)
    done = study(*setups, vary=[("modifier", (0, 0))], solve_for="50")
    assert done.spreadsheet()[1] == [0, "unknown", 7 / 12]
    assert done.finding.startswith(
        "B (2d6): the closest to 50% is Modifier 0, at 58.33%. Nothing in this range is as low."
    )


def test_a_value_that_cannot_be_rolled_leaves_a_gap_that_says_why():
    done = study(lab("tiers"), vary=[("tier_2", (13, 14))])
    assert [done.cell_text((row, 0)) for row in (0, 1)] == ["84.38%", "–"]
    assert "tier 3 does not" in done.finding


def test_unlike_games_are_compared_by_success_and_what_one_is_worth():
    done = study(lab("power-roll"), lab("kung-fu", target=9), lab("dice"), wanted_measure=SUCCESS_IN_BRIEF)
    texts = [[done.cell_text((row, at)) for at in range(2)] for row in range(3)]
    assert texts == [["45%", "+10"], ["56.25%", "+10.9"], ["–", "–"]]
    assert "Tier 2 or Tier 3 counts as one" in done.finding


def test_unlike_games_are_swept_by_a_modifier_on_top_of_their_own():
    done = study(lab("power-roll", bonus=2), lab("runepunk", modifier=4), vary=[("extra modifier", (-3, -3))])
    assert [done.cell_text((0, at)) for at in range(2)] == ["36%", "65.53%"]


def test_plain_dice_are_compared_by_total():
    done = study(lab("dice"), lab("dice", expression="2d10"))
    assert done.spreadsheet()[6] == [7, 1 / 6, 0.06]
    assert "up to 16.7 points" in done.finding


def test_a_sweep_of_difficulty_leaves_out_what_is_not_a_test():
    done = study(lab("power-roll", edition="released"), vary=["difficulty"])
    assert [row.name for row in done.rows] == ["Easy", "Medium", "Hard"]
    assert len(done.columns) == 5


def test_values_with_unlike_outcomes_offer_only_what_they_share():
    question = Question((lab("kung-fu", team=[{}, {"die": 4}]),), (Varied("team size"),))
    assert list(question.measure_labels) == [
        "success",
        "plus one",
        "best",
        "worst",
        "re-roll",
        "rolls needed",
        "damage",
    ]


def test_one_of_several_targets_is_named_and_can_be_chosen():
    values = {"edition": "released", "targets": [{"name": "Orc"}, {"name": "Imp", "edges": 1}]}
    first, second = (study(lab("power-roll", member, **values)) for member in ("", "Imp"))
    assert (first.cell_text((0, 0)), second.cell_text((0, 0))) == ("55%", "36%")
    assert first.caption.endswith("odds for Orc")


def test_setups_are_named_by_what_differs_and_is_not_varied():
    setups = lab("kung-fu", die=4, modifier=1), lab("kung-fu", die=6, modifier=1, champion=True)
    question = Question(setups, (Varied("die"),))
    assert question.setup_names == ["A: Champion off", "B: Champion on"]
    assert question.caption == "Kung Fu Demigods: modifier +1, opponent’s trait die d8"


def judged_twice(system, before, after):
    """Rolls every throw under one setup, then amends it to the other, throwing every further face that needs."""
    changes = Counter()
    for roll, chance in every_roll(system, **before):
        pending = [((), chance)]
        while pending:
            faces, share = pending.pop()
            try:
                again = roll_game(GAMES[system], after, KeptFaces(roll.draws, TypedFaces(faces)))
                changes[roll.outcome_id, again.outcome_id] += share
            except FaceNeededError as needed:
                pending += [((*faces, face), share / needed.wanted.die.sides) for face in needed.wanted.die.faces]
    return dict(changes)


@pytest.mark.parametrize(
    ("system", "before", "after"),
    [
        ("power-roll", {"edition": "released", "banes": 2}, {"edition": "released", "edges": 1, "bonus": 3}),
        ("runepunk", {"modifier": 30}, {"modifier": 18}),
        ("kung-fu", {"die": 4, "vs_die": 4}, {"die": 4, "vs_die": 4, "modifier": 2}),
    ],
)
def test_before_and_after_is_every_throw_amended(system, before, after):
    changes = outcome_pair_chances(GAMES[system].check(before), GAMES[system].check(after))
    assert {(old.id, new.id): chance for (old, new), chance in changes.items()} == judged_twice(system, before, after)


def test_before_and_after_in_a_contest_adds_up_to_the_odds_of_each():
    checks = [GAMES["runepunk"].check({"opposed": True, "modifier": each}) for each in (0, 9)]
    changes = outcome_pair_chances(*checks)
    for side, check in enumerate(checks):
        sums = {each: sum(chance for pair, chance in changes.items() if pair[side] == each) for each in check.outcomes}
        assert sums == odds_of(check).chances()


def test_before_and_after_takes_two_setups_when_nothing_is_varied():
    done = study(lab("power-roll"), lab("power-roll", edges=2), wanted_measure=BEFORE_AND_AFTER)
    assert done.finding == "Of all throws, 90% do better and 0% worse. 55% go from Tier 1 to Tier 2."


def test_before_and_after_is_not_offered_for_different_dice():
    assert BEFORE_AND_AFTER not in Question((lab("kung-fu"),), (Varied("boosted"),)).measure_labels


@pytest.mark.parametrize(
    ("setup", "key"),
    [
        (lab("kung-fu", team=[{}]), "target"),
        (lab("kung-fu", vs_die=12), "target"),
        (lab("power-roll", edition="released", difficulty="hard"), "edition"),
        (lab("power-roll", edition="released", difficulty="hard", group=[{}]), "resisted"),
    ],
)
def test_nothing_is_varied_that_would_drop_a_part_of_the_setup(setup, key):
    assert key not in Question((setup,)).variables_still_free([])


def test_a_target_is_not_varied_with_or_captioned_by_an_opponent():
    question = Question((lab("kung-fu"),), (Varied("target"), Varied("vs_die")))
    assert (len(question.axes), question.caption) == (1, "Kung Fu Demigods: trait die d8")


def test_a_larger_team_is_harder_to_beat():
    chances = column(study(lab("kung-fu", team=[{}, {}, {}]), vary=["team size"]))
    assert chances[0] > chances[1] > chances[2]


def test_a_caption_leaves_out_what_is_varied_for_every_member():
    question = Question((lab("kung-fu", team=[{"name": "Mei", "die": 4, "champion": True}]),), (Varied("team die"),))
    assert question.caption == "Kung Fu Demigods: trait die d8, against a team, Mei (Champion on)"


def test_a_grid_weighs_a_toggle_at_the_setups_own_value():
    assert study(lab("kung-fu"), vary=["modifier", "boosted"]).finding.startswith(
        "Boosted is worth between +4 and +5 modifier."
    )


def test_a_sweep_starts_on_the_values_that_can_be_rolled():
    assert [row.number for row in study(lab("tiers", tiers=4), vary=["tier_3"]).rows] == [11, 12, 13, 14, 15]


def test_a_target_starts_where_the_totals_are():
    chances = column(study(lab("dice", expression="12d20kh6"), vary=["target"], wanted_measure="success"))
    assert (chances[0] > 0.99, chances[-1] < 0.01) == (True, True)


def test_totals_are_evenly_spaced_and_one_setup_out_of_reach_leaves_the_others():
    done = study(lab("dice", expression="d2*3"), lab("dice", expression="d2"), lab("dice", expression="1000d1000"))
    assert [line[:2] for line in done.spreadsheet()[1:]] == [[1, 0], [2, 0], [3, 0.5], [4, 0], [5, 0], [6, 0.5]]
    assert done.cell_text((0, 2)) == "?"


def test_one_more_for_a_group_is_one_more_for_each():
    group = {"edition": "released", "difficulty": "hard"}
    done = study(
        lab("power-roll", **group, group=[{}, {"bonus": 2}]),
        vary=[("extra modifier", (1, 1))],
        wanted_measure="success",
    )
    assert column(done) == [
        odds_of(lab("power-roll", **group, group=[{"bonus": 1}, {"bonus": 3}]).check).chance_of_outcomes_tagged(
            "success"
        )
    ]


@pytest.mark.parametrize(("dice", "found"), [("2d10", "12 and 17"), ("2d8", "10 and 14"), ("1d3", "2 and 3")])
def test_matching_thresholds(dice, found):
    assert (
        f"{dice} at {found}."
        in study(lab("power-roll", edition="2d6"), wanted_measure=TIERS_ON_OTHER_DICE, new_dice=dice).finding
    )


def test_a_match_as_a_homebrew_has_the_chances_that_were_shown():
    done = study(lab("runepunk"), wanted_measure=TIERS_ON_OTHER_DICE, new_dice="d100")
    game = parse_homebrew("matched", done.homebrew_text)
    assert list(odds_of(game.check({})).chances().values()) == column(done, 1)


@pytest.mark.parametrize(("typed", "aim"), [("65", "13/20"), (" 12,5 % ", "1/8"), (".5", "1/200"), ("100", "1")])
def test_a_chance_is_read_as_people_type_it(typed, aim):
    assert Question((lab("runepunk"),), (Varied("modifier"),), "success", typed).chance_to_solve_for == Fraction(aim)


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"vary": [("modifier", (0, 1))], "wanted_measure": "success", "solve_for": "101"}, "from 0 to 100"),
        ({"vary": [("modifier", (0, 1))], "wanted_measure": "success", "solve_for": "1/0"}, "from 0 to 100"),
        ({"vary": [("target", (0, 200))]}, "at most 200 values"),
        ({"vary": [("modifier", (-99, 99)), ("bonus_dice", (0, 6))]}, "1,393 rolls"),
    ],
)
def test_a_question_past_the_limits_is_refused(asked, words):
    with pytest.raises(InputError, match=words):
        study(lab("kung-fu"), **asked)
