"""Damage, drops and potencies against targets."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.dice.faces import FaceNeededError, TypedFaces
from companion.engine.replaying import trackers_after
from companion.gameplay.history.hit_view import foreseen_hit
from companion.games.registry import GAMES
from tests.gameplay.fight import HERO, attack, forecast

TYPES = ["", "fire", "cold", "fire or cold"]
# A flat amount, whether Might is added, how many d3 are added, its types, and the Agility that it needs to be below.
instances = st.tuples(
    st.integers(0, 7), st.booleans(), st.integers(0, 1), st.sampled_from(TYPES), st.none() | st.integers(0, 2)
)
amounts = st.dictionaries(st.sampled_from(["all", "fire", "cold"]), st.integers(1, 4), max_size=2)
creatures = st.fixed_dictionaries(
    {
        "agility": st.integers(-1, 2),
        "max_stamina": st.integers(1, 9),
        "stamina": st.integers(1, 20),
        "immunities": amounts,
        "weaknesses": amounts,
        "chosen": st.fixed_dictionaries(
            {"edges": st.integers(0, 2), "banes": st.integers(0, 2), "minions_hit": st.integers(1, 3)}
        ),
    },
    optional={"minions": st.just(8)},
)


def written(tier):
    texts = []
    for flat, might, dice, types, below in tier:
        amount = f"{'1d3 + ' * dice}{flat}{' + M' * might} {types} damage"
        texts.append(amount if below is None else f"A < {below} {amount}")
    return "; ".join(texts)


def standing(target, stamina):
    return max(0, -(-stamina // target["max_stamina"])) if "minions" in target else stamina > 0


def by_the_book(tiers, target, area, natural, d3s):
    """The damage to a target and the number dropped, worked out apart from the product."""
    net = target["chosen"]["edges"] - target["chosen"]["banes"]
    total = natural + 2 + (2 * net if abs(net) == 1 else 0)
    tier = min(2, max(0, (total > 11) + (total > 16) + (net // 2 if abs(net) == 2 else 0))) if natural < 19 else 2
    squad = "minions" in target
    hit = min(target["chosen"]["minions_hit"], standing(target, target["stamina"]))
    room, damage, d3s = target["max_stamina"] if squad and area else 999, 0, list(d3s)
    for flat, might, dice, types, below in tiers[tier]:
        amount = flat + 2 * might + (d3s.pop(0) if dice else 0)
        if below is None or target["agility"] < below:
            amount = min(amount, room)
            room -= amount

            def highest(kind, key):
                return max(target[key].get(kind, 0), target[key].get("all", 0))

            worst = max(highest(each, "weaknesses") - highest(each, "immunities") for each in types.split(" or "))
            damage += max(0, amount * hit + worst) if amount else 0
    return damage, standing(target, target["stamina"]) - standing(target, target["stamina"] - damage)


def every_throw(roll, power_rolls):
    """Yields each throw with its chance. Of two orders of a power roll's dice, one stands for both."""
    pairs = Counter(tuple(sorted(pair)) for pair in product(range(1, 11), repeat=2))
    pending = []
    for thrown in product(pairs, repeat=power_rolls):
        pending.append((sum(thrown, ()), prod(Fraction(pairs[pair], 100) for pair in thrown)))
    while pending:
        faces, chance = pending.pop()
        try:
            yield roll.throw(TypedFaces(faces)), chance
        except FaceNeededError as needed:
            die = needed.wanted.die
            pending += [((*faces, face), chance / die.sides) for face in die.faces]


@given(
    st.lists(st.lists(instances, min_size=1, max_size=2), min_size=3, max_size=3),
    st.lists(creatures, min_size=1, max_size=3),
    st.booleans(),
)
@settings(max_examples=80)
def test_the_odds_equal_brute_force_over_every_throw(tiers, targets, area):
    damage, dropped = Fraction(), Counter()
    for one, two, *d3s in product(range(1, 11), range(1, 11), (1, 2, 3), (1, 2, 3)):
        results = [by_the_book(tiers, each, area, one + two, d3s) for each in targets]
        damage += Fraction(sum(each for each, _ in results), 900)
        dropped[sum(each for _, each in results)] += Fraction(1, 900)
    told = forecast(attack(map(written, tiers), targets, keywords=("area",) if area else ("strike",)))
    assert told.overall.expected_damage == damage
    assert {number: chance for number, chance in enumerate(told.chance_by_number_dropped) if chance} == dropped
    assert told.overall.expected_drops == sum(number * chance for number, chance in dropped.items())


@pytest.mark.parametrize(
    ("setup", "chosen", "power_rolls"),
    [({}, {"edges": 2}, 1), ({"resisted": True}, {"banes": 1}, 2)],
    ids=["one throw", "a test each"],
)
@pytest.mark.slow
def test_the_odds_are_those_of_what_is_rolled(setup, chosen, power_rolls):
    targets = [
        {"might": 0, "max_stamina": 7, "chosen": chosen},
        {"might": 3, "max_stamina": 5, "immunities": {"fire": 2}},
    ]
    texts = ["1d2 + 6 fire damage", "5 damage; M < 2 2 damage", "2 damage"]
    roll = attack(texts, targets, setup=setup)
    damage, dropped = Fraction(), Counter()
    for thrown, chance in every_throw(roll, power_rolls):
        hits = thrown.impact.hits
        left = [
            trackers_after(FIGHT, sheet, {}, hit.changes).get("stamina", sheet["max_stamina"])
            for sheet, hit in zip(targets, hits, strict=True)
        ]
        damage += chance * (sum(sheet["max_stamina"] for sheet in targets) - sum(left))
        dropped[sum(stamina <= 0 for stamina in left)] += chance
    assert (forecast(roll).overall.expected_damage, dict(enumerate(forecast(roll).chance_by_number_dropped))) == (
        damage,
        dropped,
    )


def test_no_more_minions_are_hit_than_are_standing():
    two_left = {"minions": 8, "max_stamina": 5, "stamina": 10, "chosen": {"minions_hit": 3}}
    assert forecast(attack(["2 damage"] * 3, [two_left])).overall.expected_damage == 4


FIGHT = GAMES["power-roll"].fight
SQUAD = {"minions": 6, "max_stamina": 5}


@pytest.mark.parametrize(
    ("text", "keywords", "target", "change"),
    [
        ("12 damage", ("strike",), SQUAD, "30 → 18, 2 down"),
        ("6 damage", ("area",), SQUAD | {"chosen": {"minions_hit": 3}}, "30 → 15, 3 down"),
        (
            "6 fire damage",
            ("area",),
            SQUAD | {"weaknesses": {"fire": 2}, "chosen": {"minions_hit": 3}},
            "30 → 13, 3 down",
        ),
        ("5 damage; grabbed", ("strike",), SQUAD, "30 → 25, 1 down"),
        ("99 damage", ("strike",), SQUAD, "30 → 0, 6 down"),
        ("8 damage, 4 cold damage", (), {"max_stamina": 20, "immunities": {"all": 5}}, "20 → 17"),
        ("8 cold or fire damage", (), {"max_stamina": 20, "immunities": {"Cold": 5}}, "20 → 12"),
        ("8 fire damage", (), {"max_stamina": 20, "weaknesses": {"fire": 3, "all": 2}}, "20 → 9"),
        ("8 fire damage", (), {"max_stamina": 20, "conditions": [{"name": "fire weakness 3"}]}, "20 → 9"),
        ("M < strong, prone", (), {"might": 1}, "prone"),
        ("M < average, prone", (), {"might": 1}, ""),
    ],
)
def test_what_a_tier_does(text, keywords, target, change):
    roll = attack([text] * 3, [target], keywords=keywords)
    (hit,) = roll.throw(TypedFaces([5, 5])).impact.hits
    assert foreseen_hit(FIGHT, hit, roll.situation.targets[0]).change_text == change


def test_a_second_and_third_minion_each_add_the_free_strike():
    roll = attack(["2"] * 3, [{"max_stamina": 20, "chosen": {"attackers": 3}}], own=SQUAD | {"free_strike": 4})
    assert forecast(roll).overall.expected_damage == 10


@pytest.mark.parametrize(("damage", "faces"), [("5 damage", []), ("1d6 + 3 damage", [2])])
def test_a_potencys_damage_is_told_once_after_the_roll(damage, faces):
    roll = attack([f"{damage}; M < 2 4 damage"] * 3, [{"might": 0, "max_stamina": 20}])
    [hit] = roll.throw(TypedFaces([5, 5, *faces])).impact.hits
    assert (hit.as_dealt.damage, hit.as_dealt.rest) == ("9 damage", "")


def test_the_chance_that_a_potency_lands():
    texts = [f"M < {strength}, prone" for strength in ("weak", "average", "strong")]
    assert forecast(attack(texts, [{"might": 0}])).overall.potency_chances == (("prone", Fraction(64, 100)),)


def test_a_conditions_chance_counts_every_tier_that_gives_it():
    texts = ["prone", "M < 1 prone and can’t stand (EoT)", "M < 0 prone and dazed"]
    assert forecast(attack(texts, [{"might": 0}])).overall.potency_chances == (
        ("prone", Fraction(79, 100)),
        ("dazed", 0),
    )


def test_a_squad_is_told_when_it_has_too_few_minions():
    roll = attack(targets=[{"chosen": {"attackers": 2}}, {}], own=HERO | SQUAD | {"stamina": 6})
    assert roll.notes == ["That takes 3 minions, and the squad has 2"]


@pytest.mark.parametrize("unread", ["M < 2 prone while it rains", "the biggest target with M < 2 falls"])
def test_a_potency_that_is_unread_in_one_tier_has_an_unknown_chance(unread):
    texts = ["nothing", "M < 2 prone", unread]
    assert dict(forecast(attack(texts, [{"might": 0}])).overall.potency_chances)["prone"] is None


def test_each_tier_can_have_dice_of_its_own():
    told = forecast(attack(["2d8", "3d8", "4d8"], [{"max_stamina": 30}] * 4))
    assert (told.overall.expected_damage, told.chance_by_number_dropped[4]) == (
        4 * Fraction(12825, 1000),
        Fraction(21, 100) * Fraction(15, 8**4),
    )


def test_someone_who_is_already_at_0_is_not_dropped_again():
    assert forecast(attack(targets=[{"max_stamina": 9, "stamina": 0}])).overall.expected_drops == 0


@pytest.mark.parametrize(
    ("texts", "targets", "own", "why"),
    [
        (["3", "6", "lots of damage"], [{"max_stamina": 5}], HERO, "could not be read"),
        (["3 + P damage"] * 3, [{"max_stamina": 5}], {"might": 2}, "A’s Presence"),
        (["A < 2 3 damage"] * 3, [{"max_stamina": 5}], HERO, "B’s Agility"),
        (["A < 2 3 damage"] * 3, [], HERO, "depends on the target"),
        (["20d100 + 19d100 + 18d100 damage"] * 3, [{"max_stamina": 5}], HERO, "too many ways"),
    ],
)
def test_what_cannot_be_worked_out_is_unknown(texts, targets, own, why):
    told = forecast(attack(texts, targets, own=own))
    assert (told.overall.expected_damage, told.overall.expected_drops) == (None, None)
    assert why in told.why_unknown


def test_one_target_with_no_stamina_makes_the_drops_unknown_but_not_the_damage():
    told = forecast(attack(["4"] * 3, [{"max_stamina": 3}, {}]))
    assert (told.overall.expected_damage, told.overall.expected_drops, told.by_target["B"].expected_drops) == (
        8,
        None,
        1,
    )
