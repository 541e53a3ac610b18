"""Montages: the limits, the tally and the chance of each ending."""

from fractions import Fraction
from itertools import product
from math import prod

import pytest

from companion.dice.faces import TypedFaces
from companion.engine.montage import MontageLimits
from companion.gameplay.fight import montage
from companion.games.power_roll.montage import DrawSteelMontage
from companion.storage.characters import Character
from tests.gameplay.table import POWER


def start(laptop, difficulty, *names):
    heroes, history = [laptop.character(name).id for name in names], laptop.session.campaign.history
    laptop.choose(lambda now: montage.with_new_montage(now, difficulty, heroes, history))


def view(laptop):
    running = laptop.now.scene.montage
    return montage.montage_view(
        laptop.now, running, montage.rolls_since_start(laptop.now, laptop.session.campaign.history), True
    )


def tally(laptop):
    return view(laptop).successes, view(laptop).failures, view(laptop).names_yet_to_act


@pytest.mark.parametrize(
    ("difficulty", "heroes", "limits"),
    [("easy", 5, (5, 5)), ("moderate", 6, (7, 5)), ("hard", 3, (5, 2)), ("easy", 1, (2, 2))],
)
def test_the_limits(difficulty, heroes, limits):
    assert DrawSteelMontage().limits(difficulty, heroes) == MontageLimits(*limits)


def test_five_heroes_at_plus_2_in_a_hard_montage(laptop):
    for name in "VWXYZ":
        laptop.edit(
            lambda editor, name=name: editor.add(Character(name=name, stats={POWER: {"might": 0, "reason": 2}}))
        )
    start(laptop, "hard", *"VWXYZ")
    assert [round(float(each) * 100, 4) for each in view(laptop).odds.values()] == [49.0617, 19.4976, 31.4408]


def test_the_odds_equal_brute_force_over_every_run_of_results():
    chances, expected = [Fraction(n, 10) for n in (3, 9, 5, 6, 7, 2)], [0, 0, 0]
    for run in product((True, False), repeat=6):
        won, lost = 1, 0
        for success in run:
            if won < 5 and lost < 2:
                won, lost = won + success, lost + (not success)
        expected[2 if won == 5 else won - lost >= 2] += prod(
            c if s else 1 - c for c, s in zip(chances, run, strict=True)
        )
    assert list(DrawSteelMontage().ending_odds(MontageLimits(5, 2), 1, 0, chances).values()) == expected


def test_the_tally_follows_tests_tokens_and_voids_and_survives_a_kill(laptop):
    laptop.pick("Korva", "Might")
    laptop.roll(9, 9)
    start(laptop, "hard", "Korva", "Tam")
    failed = laptop.roll(1, 1)
    assert view(laptop).warning == "Korva has already acted this round."
    laptop.pick("Tam", "Knives")
    laptop.roll(9, 9)
    assert tally(laptop) == (0, 1, ("Tam",))
    again = laptop.session.reroll(failed.id, "", TypedFaces([9, 9]))
    assert tally(laptop) == (1, 0, ("Tam",))
    laptop.session.actions.void(again.id, True)
    laptop.restart(killed=True)
    assert tally(laptop) == (0, 1, ("Tam",))


def test_the_selected_test_counts_as_it_is_set(laptop):
    start(laptop, "easy", "Korva", "Tam")
    laptop.pick("Korva", "Might")
    before = list(view(laptop).odds.values())[-1]
    laptop.set(edges=1)
    assert list(view(laptop).odds.values())[-1] > before


def test_it_ends_with_its_rounds_and_later_tests_do_not_count(laptop):
    start(laptop, "hard", "Korva", "Tam")
    for result in (montage.WON, montage.WON, montage.PASSED, montage.PASSED):
        laptop.choose(lambda now, r=result: montage.with_turn_by_hand(now, r, laptop.session.campaign.history))
    laptop.pick("Korva", "Might")
    laptop.roll(1, 1)
    assert (view(laptop).ending.label, tally(laptop)) == ("Partial success", (2, 0, ()))


def test_a_hero_with_no_characteristics_makes_the_odds_unknown(laptop):
    laptop.edit(lambda editor: editor.add(Character(name="Pip")))
    start(laptop, "easy", "Korva", "Pip")
    assert (view(laptop).odds, view(laptop).why_unknown) == ({}, "Pip’s sheet has no characteristics.")
