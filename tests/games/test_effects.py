"""Reading an outcome's text."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.engine.effects.grammar import read_effect
from companion.engine.odds import odds_of
from companion.engine.situation import Participant, Situation
from companion.engine.stakes import Stakes, wording
from companion.games.power_roll.fight.stakes import DrawSteelStakes
from companion.games.power_roll.fight.vocabulary import VOCABULARY
from companion.games.registry import GAMES

SCORES = {"might": 2, "agility": 1, "reason": 0, "intuition": -1, "presence": 0}


def stakes(*texts):
    effects = {f"tier_{tier}": text for tier, text in enumerate(texts, 1)}
    return DrawSteelStakes(Situation(roller=Participant(stats=SCORES), outcome_texts=effects))


def read(text):
    return read_effect(text, VOCABULARY)


@pytest.mark.parametrize(
    ("text", "mean", "shown"),
    [
        ("6 + M damage", 8, "8 damage"),
        ("3+Might dmg.", 5, "5 damage"),
        ("5 + M or A fire damage", 7, "7 fire damage"),
        ("4 + A, R, or I damage", 5, "5 damage"),
        ("2 + 2M damage", 6, "6 damage"),
        ("2d6 + 7 + A damage", 15, "2d6 + 8 damage"),
        ("1d4 + I + I damage", Fraction(3, 4), "1d4 - 2 damage"),
        ("8 damage, 4 corruption damage", 12, "8 damage, 4 corruption damage"),
        ("8 corruption or fire damage", 8, "8 corruption or fire damage"),
        ("Push 2; 9 damage", 9, "9 damage; Push 2"),
        ("5 damage, push 2 and prone", 5, "5 damage; push 2 and prone"),
        ("**20 cold damage**", 20, "20 cold damage"),
        ("30; push 1", 30, "30 damage; push 1"),
        ("The creature takes 3 damage.", 3, "3 damage"),
        ("2 damage; A < 4 7 damage", 2, "2 damage; A < 4, 7 damage"),
        ("I < average, frightened", 0, "I < 1, frightened"),
        ("7 psychic; 2 + M fire", 11, "7 psychic damage, 4 fire damage"),
        ("İ<2 prone", 0, "İ<2 prone"),
        ("No damage", 0, "No damage"),
        ("2 squares of push", 0, "2 squares of push"),
    ],
)
def test_damage_is_a_number(text, mean, shown):
    numbers = stakes().numbers
    assert (read(text).mean_damage(numbers), wording(read(text), numbers, None).text) == (mean, shown)


@pytest.mark.parametrize(
    "text",
    [
        "2 damage for each ally",
        "3-5 damage",
        "1,000 damage",
        "1.5 damage",
        "half damage",
        "5 less damage",
        "6 damage or push 3",
        "6 damage, if they are prone",
        "4 damage; double damage to objects",
        "999d6",
        "Push 2; 9",
        "9 + M - 1",
        "on a crit, 3 damage",
        "an enemy takes 2 damage",
        "5 + \u0131 damage",
    ],
)
def test_damage_that_cannot_be_read_is_unknown_and_shown_as_it_is(text):
    assert stakes(text).mean_damage() is None
    assert stakes(text).deals_damage
    assert wording(read(text), {}, None).text == text


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("M < 2 bleeding (save ends)", [("bleeding", "save")]),
        ("Dazed and slowed (EoT)", [("dazed", "turn"), ("slowed", "turn")]),
        ("prone and can't stand (save ends)", [("prone", ""), ("can't stand", "save")]),
        ("3 damage and the target is soggy (save ends)", [("soggy", "save")]),
        ("push 2, frightened of you", [("frightened", "")]),
        ("slowed, save ends", [("slowed", "save")]),
        ("target is wet and slowed (save ends)", [("slowed", "save")]),
        ("The trap is sprung but the creature is prone.", [("prone", "")]),
        ("one target is pushed and knocked prone", []),
        ("no longer slowed, weakened, and dazed", []),
        ("each enemy near them is frightened of you (save ends)", []),
        ("grabbed or prone", []),
        ("if they are flying, prone", []),
        ("you are no longer grabbed", []),
    ],
)
def test_only_a_condition_that_surely_lands_is_read_as_one(text, conditions):
    assert [(each.name, each.ends) for clause in read(text).clauses for each in clause.conditions] == conditions


def test_expected_damage_counts_damage_in_any_clause():
    odds = odds_of(GAMES["power-roll"].check({"characteristic": 2}))
    assert stakes("3", "6", "Push 2; 9 damage").forecast(odds).overall.expected_damage == Fraction(555, 100)


def test_a_score_that_is_not_on_the_sheet_is_unknown():
    assert DrawSteelStakes(Situation(outcome_texts={"tier_1": "3 + M damage"})).mean_damage() is None


def test_another_games_texts_have_expected_damage_too():
    odds = odds_of(GAMES["kung-fu"].check({}))
    assert Stakes(Situation(outcome_texts={"win": "1d6 + 1 damage"})).forecast(
        odds
    ).overall.expected_damage == odds.chance_by_outcome_id()["win"] * Fraction(9, 2)


_WORDS = [
    "3",
    "2d6",
    "M",
    "or",
    "A",
    "+",
    "fire",
    "damage",
    "<",
    "weak",
    ",",
    ";",
    "and",
    "prone",
    "(save ends)",
    "٣",
    ".",
]


@given(st.lists(st.sampled_from(_WORDS), max_size=9), st.sampled_from([" ", ""]))
def test_any_text_is_read_and_a_mention_of_damage_is_never_passed_over(words, gap):
    text = gap.join(words)
    assert read(text).deals_damage or "damage" not in words or not gap
    wording(read(text), stakes().numbers, None)
