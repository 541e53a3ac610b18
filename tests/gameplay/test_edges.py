"""The edges and banes that conditions and circumstances give, and changes of tier."""

import pytest

import companion
from companion.dice.faces import TypedFaces
from companion.gameplay.choosing.panel import offered_controls
from tests.gameplay.fight import HERO, STRIKE, attack, having

RANGED, AREA = ("ranged", "strike"), ("area",)


def edges(roll):
    """The edges and banes against each target."""
    own = roll.setup["targets"] or [{}]
    return [(roll.setup["edges"] + each.get("edges", 0), roll.setup["banes"] + each.get("banes", 0)) for each in own]


@pytest.mark.parametrize(
    ("own", "theirs", "keywords", "expected"),
    [
        (["prone"], [], STRIKE, (0, 1)),
        (["prone"], [], AREA, (0, 0)),
        (["prone"], ["prone"], (), (0, 0)),
        ([], ["Prone"], ("melee",), (1, 0)),
        ([], ["prone"], RANGED, (0, 0)),
        (["restrained", "weakened", "weakened"], ["restrained", "surprised"], (), (2, 2)),
        (["frightened by B"], [], AREA, (0, 1)),
        (["frightened by Z"], ["frightened by Z"], AREA, (0, 0)),
        ([], ["frightened by a"], AREA, (1, 0)),
        (["taunted by Z"], [], AREA, (0, 2)),
        (["grabbed by Z"], [], AREA, (0, 1)),
        (["grabbed by B", "taunted by B"], [], AREA, (0, 0)),
        ([], ["defending"], AREA, (0, 2)),
        ([], ["unconscious"], AREA, (2, 0)),
        (["bleeding", "dazed", "slowed"], ["bleeding", "weakened"], STRIKE, (0, 0)),
    ],
)
def test_conditions_on_an_ability(own, theirs, keywords, expected):
    assert edges(attack(targets=[having(*theirs)], own=HERO | having(*own), keywords=keywords)) == [expected]


def test_a_hero_taunted_by_b_who_targets_b_and_c_has_no_bane_against_either():
    assert edges(attack(targets=[{}, {}], own=HERO | having("taunted by B"))) == [(0, 0), (0, 0)]


def test_each_target_adds_up_their_own():
    roll = attack(
        targets=[having("prone"), {"chosen": {"banes": 1}}], own=HERO | having("frightened by C"), flanking=True
    )
    assert edges(roll) == [(2, 0), (1, 2)]


def test_edges_are_capped_before_they_cancel():
    roll = attack(targets=[having("prone", "restrained")], flanking=True, edges=1, cover=True)
    assert roll.check.formula == "2d10 + 4"


def test_the_reasons_are_shown_and_logged():
    roll = attack(targets=[having("prone")], own=HERO | having("weakened"), high_ground=True)
    reasons = ["B is prone and high ground, less A being weakened"]
    assert roll.check.modifier_words.endswith(f" ({'; '.join(reasons)})")
    assert list(roll.throw(TypedFaces([5, 5])).arithmetic_lines[1:]) == reasons


def test_beside_an_edge_added_by_hand_each_reason_says_what_it_gives():
    roll = attack(targets=[having("prone")], own=HERO | having("weakened"), edges=1)
    assert roll.check.modifier_words.endswith("net edge +2 (bane: A is weakened; edge: B is prone)")


def test_with_no_target_a_taunt_does_nothing_and_says_so():
    roll = attack(own=HERO | having("taunted by Z"))
    assert (edges(roll), roll.notes) == ([(0, 0)], ["A is taunted, which does nothing until a target is chosen"])


def test_escape_grab_takes_no_bane_for_being_grabbed():
    assert edges(attack(targets=[{}], own=HERO | having("grabbed by Z"), escapes="grabbed", keywords=())) == [(0, 0)]


def test_a_taunt_does_nothing_once_its_source_is_down():
    assert edges(attack(targets=[{}], own=HERO | having("taunted by C"), others=[{"stamina": 0}])) == [(0, 0)]


@pytest.mark.parametrize(("stamina", "banes"), [(5, 1), (0, 0)])
def test_fear_of_a_target_does_nothing_once_they_are_down(stamina, banes):
    assert edges(attack(targets=[{"stamina": stamina}], own=HERO | having("frightened by B"))) == [(0, banes)]


def test_a_move_that_is_melee_or_ranged_can_be_used_at_range_on_the_prone():
    first = offered_controls(attack(targets=[having("prone")], keywords=("melee", "ranged")))
    assert "At range" in [each.control.label for each in first if not each.seldom_used]


def test_a_condition_can_be_set_aside():
    assert edges(attack(targets=[having("prone")], own=HERO | having("prone"), ignore_prone=True)) == [(1, 0)]


@pytest.mark.parametrize(("uses", "banes"), [("might", 2), ("reason", 1)])
def test_conditions_on_a_test(uses, banes):
    own = HERO | having("restrained", "weakened", "prone", "taunted by Z")
    assert attack(own=own, uses=(uses,), setup={"kind": "test"}).setup["banes"] == banes


def test_those_who_roll_too_bring_their_own_conditions():
    weak, test = HERO | having("weakened"), {"kind": "test"}
    group = attack(targets=[HERO, weak], own=weak, setup=test, scene={"test_by": "group"}).setup["group"]
    opposed = attack(targets=[weak], setup=test, scene={"test_by": "opposed"}).setup
    assert ([each.get("banes", 0) for each in group], opposed["banes"], opposed["vs_banes"]) == ([0, 1], 0, 1)


def test_no_condition_touches_a_saving_throw():
    assert attack(own=HERO | having("weakened"), setup={"kind": "save"}).check.formula == "1d10 vs 6"


@pytest.mark.parametrize(
    ("texts", "keywords", "offered"),
    [
        (["3"], STRIKE, "flanking high_ground cover hidden aided concealment"),
        (["3"], RANGED, "high_ground cover hidden aided concealment enemy_adjacent"),
        (["3"], AREA, "high_ground cover hidden aided"),
        (["push 1"], ("melee",), "high_ground hidden aided"),
        (["push 1"], (), "flanking high_ground cover hidden aided concealment enemy_adjacent"),
    ],
)
def test_only_the_circumstances_that_bear_on_a_move_are_offered(texts, keywords, offered):
    keys = [each.control.key for each in offered_controls(attack(texts, keywords=keywords))]
    assert [key for key in keys if key not in ("edges", "banes", "bonus", "tier")] == offered.split()


def test_a_circumstance_that_does_not_apply_changes_nothing_and_says_so():
    roll = attack(keywords=AREA, flanking=True)
    assert (edges(roll), roll.notes) == ([(0, 0)], ["Flanking does not apply to this roll"])


def test_the_better_of_minus_1_and_minus_2_is_minus_1():
    assert attack(own={"might": -2, "agility": -1}, uses=("might", "agility")).check.formula == "2d10 - 1"


@pytest.mark.parametrize(
    ("faces", "setup", "outcome", "critical"),
    [
        ([6, 7], {"tier": "raised"}, "tier_3", False),
        ([6, 7], {"tier": "lowered"}, "tier_1", False),
        ([6, 7], {"tier": "raised", "banes": 2}, "tier_2", False),
        ([1, 1], {"tier": 2, "banes": 2}, "tier_2", False),
        ([10, 9], {"tier": "lowered"}, "tier_3", True),
        ([10, 9], {"tier": 1}, "tier_1", True),
        ([10, 9], {"tier": 1, "difficulty": "medium"}, "failure", False),
    ],
)
def test_a_tier_can_be_raised_lowered_or_fixed(faces, setup, outcome, critical):
    result = companion.roll("power-roll", edition="released", faces=faces, **setup)
    assert (result.outcome, result.critical) == (outcome, critical)


def test_a_critical_hit_says_that_it_gives_another_main_action():
    assert "gives another main action" in attack().throw(TypedFaces([10, 10])).arithmetic_lines[1]
