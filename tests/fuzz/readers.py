"""Each reader as a function of bytes, with samples to start from. Only InputError may come out of one."""

import json
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

import companion
from companion.dice.faces import RandomFaces
from companion.dice.work_budget import INSTANT_BUDGET, work_budget
from companion.engine.odds import odds_of
from companion.engine.report import outcome_lines
from companion.engine.rolling import RerollChoice, roll_game
from companion.engine.second_throws import odds_with_second_throw, second_throw_of
from companion.engine.standing import check_of_reroll
from companion.exchange.character_file import character_file_text, is_character_file, read_character_file
from companion.exchange.forge_steel import is_hero, read_hero
from companion.exchange.other_files import kind_of_document
from companion.exchange.steel_compendium import read_monster, statblocks_in
from companion.games import tiers
from companion.games.homebrew.reading import parse_homebrew
from companion.games.registry import GAMES
from companion.lab.answering import answer
from companion.lab.examples import EXAMPLES
from companion.lab.question_file import question_text, read_question
from companion.resources import resource
from companion.textfiles import decode, parse_json
from tests.heroes import hero
from tests.statblocks import full_statblock, statblock


def notation(data):
    text = data.decode(errors="replace")
    with suppress(companion.InputError), work_budget(INSTANT_BUDGET):
        outcome = companion.roll(text, seed=1).outcome
        odds = companion.odds(text)
        assert odds[outcome] > 0
        assert sum(odds.values()) == 1


def homebrew(data):
    with suppress(companion.InputError), work_budget(INSTANT_BUDGET):
        game = parse_homebrew("fuzzed", decode(data).text)
        roll_game(game, {}, RandomFaces(1))
        check = game.check({})
        outcome_lines(odds_of(check))
        if second_throw_of(check):
            odds = odds_with_second_throw(check, INSTANT_BUDGET)
            assert odds is None or sum(odds.chances().values()) == 1
            again = roll_game(game, {}, RandomFaces(1), again=RerollChoice())
            assert odds_of(check_of_reroll(check, again.draws, "")).chance_by_outcome_id()[again.outcome_id] > 0


def question(data):
    with suppress(companion.InputError), work_budget(INSTANT_BUDGET):
        asked = read_question(decode(data).text, GAMES | {tiers.GAME.id: tiers.GAME}, is_users_own=False)
        question_text(asked)
        assert asked.measure_labels
        for study in islice(answer(asked), 20):
            study.with_names(asked.renamed)


def formula(data):
    """The text as each kind of formula in a file that has every kind of name."""
    text = json.dumps(data.decode(errors="replace"), ensure_ascii=False)
    with suppress(companion.InputError), work_budget(INSTANT_BUDGET):
        game = parse_homebrew("fuzzed", _FORMULAS.replace("FORMULA", text))
        roll, odds = roll_game(game, {}, RandomFaces(1)), odds_of(game.check({}))
        assert odds.chance_by_outcome_id()[roll.outcome_id] > 0
        assert odds.spread.distribution.weights[roll.total]
        if "N" not in odds.unknown_figures:  # The tally alone may be out of reach.
            assert odds.tallies[0].distribution.weights[roll.tallies["n"]]
        assert sum(odds.chance_by_outcome_id().values()) == 1


def imports(data):
    """Whatever is imported must export, which checks that it would import again."""
    characters = []
    with suppress(companion.InputError):
        document = parse_json(decode(data).text)
        kind_of_document(document)
        if is_character_file(document):
            characters = read_character_file(document, house_rules={})
        elif is_hero(document):
            characters = [read_hero(document, "Hero", [])]
        else:
            characters = [read_monster(block, []) for block in statblocks_in(document) or ()]
    creatures = [character for character in characters if character and not character.lends_to_kind]
    if creatures:
        character_file_text(creatures, {})


_FORMULAS = """
version = 2
name = "Fuzzed"
total = FORMULA
controls = { n = { default = 2 }, z = {}, on = { kind = "toggle" }, way = { options = [{ id = "a" }, { id = "b" }] } }
symbols = { s = "star" }
pools = { a = "{n}d4", b = "2d3kh1", c = "{z}d6", e = "d3!o", m = { count = 2, faces = "- s ss -7" } }
values = { v = "a - b * n" }
outcomes = { low = "otherwise", high = FORMULA }
tallies = { n = FORMULA }
"""
_ROLL = {"name": "Hit", "system": "kung-fu", "setup": {"team": [{"name": "A", "die": 4}]}, "effects": {"beats_1": "2"}}
_SHEET = {
    "name": "K",
    "stats": {"power-roll": {"might": 2, "skills": ["Climb"], "conditions": [{"name": "prone"}]}},
    "rolls": [{"name": "Hit", "system": "power-roll", "uses": ["might"], "keywords": ["melee"]}],
}
SAMPLES = {
    notation: [
        b"4d6ro1!!kh3[a]/2",
        b"/r (d%-2dF)*3 # x",
        b"5d10rr<2!>8dl1cs>=7 hits",
        b"2x max(d20,3d6min2dh1dl1) adv; {d4!o,d6}kh1+6d10cs>7cf1 half e6",
        b"6d10<3",
        b"3d6kh2dl1 reroll ones with advantage",
        b"floor(4dF.2max3!psd/2)",
    ],
    formula: [
        b"if way == 'a' and not on then count(a >= 3) - star else max(v, abs(-e)) / n",
        b"any(dice = 1) or highest(m * 2) + lowest(c) <= sum(min(a, n)) != true",
        b"best(a > 1, n) % 3 + nth(m, 2) - largest_set(a) * highest_set(b, 1) + star - star",
    ],
    question: [
        *(question_text(example.question).encode() for example in EXAMPLES),
        (Path(__file__).parents[1] / "cases" / "version-1.question").read_bytes(),
    ],
    homebrew: [
        *(path.read_bytes() for path in resource("homebrew").glob("*.toml")),
        *re.findall(rb"```toml\n(version.*?)```", (Path(__file__).parents[2] / "docs/homebrew.md").read_bytes(), re.S),
    ],
    imports: [
        json.dumps(document).encode()
        for document in (
            statblock(),
            full_statblock(),
            hero(4),
            {"monsters": [statblock()]},
            {"version": 2, "characters": [_SHEET]},
            {"version": 1, "characters": [{"name": "K", "rolls": [_ROLL]}]},
        )
    ],
}
