"""Homebrews of version 2, and the games that ship as such."""

import json
import re
from fractions import Fraction
from pathlib import Path

import icepool
import pytest

import companion
from companion.dice.work_budget import OutOfReachError
from companion.games.homebrew.shipped import SHIPPED_IDS, shipped_game, shipped_path
from companion.lab.measures import tag_and_tally_measures
from companion.lab.setups import LabSetup
from companion.resources import resource
from tests import oracle
from tests.exhaustive import every_roll, possible, rolled_odds

ROOT = Path(__file__).parents[2]
CASES = json.loads((ROOT / "tests" / "cases" / "games.json").read_text("utf-8"))
MANUAL = (ROOT / "docs" / "homebrew.md").read_text("utf-8")
NIGHT_RUN = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
NO_DICE = dict.fromkeys(oracle.GENESYS, 0)


def path_of(name):
    return shipped_path(f"homebrew:{name}")


@pytest.fixture
def game(tmp_path):
    """A file with this total, pools and controls."""

    def written(total, pools='red = "3d6", blue = "d6"', controls="bonus = { default = 3 }"):
        path = tmp_path / "game.toml"
        path.write_text(
            f'version = 2\nname = "Game"\ntotal = "{total}"\npools = {{ {pools} }}\ncontrols = {{ {controls} }}\n'
            'outcomes = { low = "otherwise", high = "total > 3" }',
            "utf-8",
        )
        return path

    return written


@pytest.mark.parametrize("system", SHIPPED_IDS)
def test_each_shipped_game_is_short_credited_and_exact(system):
    path = shipped_path(system)
    cases = [each for each in CASES if each["game"] == path.stem]
    assert cases
    assert len(path.read_text("utf-8").splitlines()) < 60
    assert shipped_game(system).credit
    assert f"| `{path.stem}` |" in MANUAL
    for case in cases:
        assert possible(companion.odds(path, **case["setup"])) == {k: Fraction(v) for k, v in case["odds"].items()}


def test_every_credited_file_is_offered():
    credited = {path for path in resource("homebrew").glob("*.toml") if "\ncredit" in path.read_text("utf-8")}
    assert credited == set(map(shipped_path, SHIPPED_IDS))


@pytest.mark.parametrize(
    ("name", "setup"),
    [
        ("2d20", {"pool": 2, "focus": 3, "difficulty": 2}),
        ("blades", {"pool": 0}),
        ("blades", {"pool": 3}),
        ("cthulhu", {"skill": 45, "extra": 1}),
        ("cthulhu", {"skill": 60, "extra": -1}),
        ("d20-attack", {"bonus": 4, "advantage": True}),
        ("daggerheart", {"bonus": 1}),
        ("genesys", NO_DICE | {"proficiency": 1, "boost": 1, "challenge": 1}),
        ("genesys", NO_DICE),
        ("gurps", {"skill": 15}),
        ("ironsworn", {"bonus": 6}),
        ("pathfinder", {"bonus": 2}),
        ("savage-worlds", {"die": 4}),
        ("shadowrun", {"pool": 4, "limit": 2}),
        ("vampire", {"pool": 3, "hunger": 1, "difficulty": 2}),
    ],
)
def test_every_sequence_of_faces_gives_the_odds_of_each_outcome_tag_and_tally(cli, name, setup):
    rolls = list(every_roll(path_of(name), **setup))

    def chance(test):
        return sum(share for roll, share in rolls if test(roll))

    flags = [f"--{key}" if value is True else f"--{key}={value}" for key, value in setup.items()]
    odds = cli("odds", f"homebrew:{name}", *flags, "--json")
    for each in odds["outcomes"]:
        assert Fraction(each["probability"]) == chance(lambda roll, each=each: roll.outcome_id == each["id"])
    for tag, share in odds.get("tags", {}).items():
        assert Fraction(share) == chance(lambda roll, tag=tag: tag in roll.tags)
    lab = LabSetup(shipped_game(f"homebrew:{name}"), setup)
    for measure in tag_and_tally_measures([lab.check]):
        kind, key = measure.key.split()
        counts = ((key in roll.tags if kind == "tag" else roll.tallies[key]) * share for roll, share in rolls)
        assert measure.read(lab) == sum(counts)


def test_large_pools_match_icepool(cli):
    for name, theirs, setup in [
        ("shadowrun", oracle.shadowrun, {"pool": 30, "limit": 9, "threshold": 7}),
        ("vampire", oracle.vampire, {"pool": 15, "hunger": 5, "difficulty": 8}),
        ("genesys", oracle.genesys, dict.fromkeys(oracle.GENESYS, 5)),
        ("savage-worlds", oracle.savage_worlds, {"die": 12, "bonus": -2, "target": 9}),
    ]:
        assert possible(companion.odds(path_of(name), **setup)) == oracle.chances(theirs(**setup))
    odds = cli("odds", "homebrew:genesys", *(f"--{key}=5" for key in oracle.GENESYS), "--json")
    advantage = oracle.genesys_net("a", "t", **dict.fromkeys(oracle.GENESYS, 5))
    assert {int(n): Fraction(share) for n, share in odds["tallies"]["advantage"].items()} == oracle.chances(advantage)
    assert list(map(Fraction, odds["tags"].values())) == [1 - Fraction(11, 12) ** 5] * 2


def test_symbols_are_typed_as_they_read_and_the_result_has_its_tags_and_tallies():
    result = companion.roll(path_of("genesys"), faces=["as", "-", "T", "tt", "ft"])
    assert (result.outcome, result.total, result.tags, dict(result.tallies)) == (
        "success",
        1,
        ("triumph",),
        {"advantage": -2},
    )
    with pytest.raises(companion.InputError, match="one of - s ss a sa aa"):
        companion.roll(path_of("genesys"), faces=["f"])


def test_the_manuals_formulas(game):
    rows = re.findall(
        r"^\| `(.+?)` \| .* \| (-?\d+) \|$", MANUAL.partition("## Formulas")[2].partition("\n## ")[0], re.M
    )
    assert len(rows) == 14
    for formula, value in rows:
        path = game(formula)
        assert companion.roll(path, faces=[6, 2, 2, 5]).total == int(value), formula
        path = game(formula, 'red = "2d6", blue = "d6"')
        assert rolled_odds(path) == possible(companion.odds(path)), formula


def test_a_choice_a_guarded_division_and_typographic_signs(game):
    path = game(
        "IF way = ‘far’ and bonus ≠ 0 then red / bonus else −red",
        'red = "d6"',
        'bonus = {}, way = { options = [{ id = "near" }, { id = "far" }] }',
    )
    setups = [{}, {"way": "far"}, {"way": "far", "bonus": 2}]
    assert [companion.roll(path, faces=[5], **setup).total for setup in setups] == [-5, -5, 2]


def test_dice_that_an_explosion_adds_are_read_like_any_other(game):
    expected = icepool.d6.explode_to_pool(2, depth=12).keep_outcomes(lambda face: face >= 5).size() > 3
    assert companion.odds(game("count(red >= 5)", 'red = "2d6!"'))["high"] == expected.probability(True)


def test_past_the_budget_the_odds_are_out_of_reach_and_the_roll_works(game):
    path = game("red * blue", 'red = "20d100", blue = "20d100"')
    with pytest.raises(OutOfReachError):
        companion.odds(path)
    assert companion.roll(path, faces=[2] * 40).total == 1600


DOUBLING = "\n".join(f'v{n + 1} = "v{n} + v{n}"' for n in range(20))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"hits >= need"', '"hit >= need"', "outcomes.away.when: 'hit' is not known.*Did you mean hits"),
        ('"hits >= need"', '"hits => need"', "outcomes.away.when: this cannot be read from '> need'"),
        ('"hits >= need"', "\"__import__('os')\"", "outcomes.away.when: this cannot be read"),
        ('"hits >= need"', '"otherwise"', "outcomes: give exactly one"),
        ("dice == 6)", "dice == 6", "values.hits: .*unfinished"),
        ("count(dice == 6)", "size(dice)", "values.hits: size.*The functions are"),
        ("count(dice == 6)", "highest(skill, 2)", "values.hits: .*use max or min"),
        ("count(dice == 6)", "count(skill_dice > stress_dice)", "values.hits: .*takes one pool"),
        ("count(dice == 6)", "count(dice == highest(dice))", "values.hits: .*one die at a time"),
        ("count(dice == 6)", "6 / dice", "values.hits: .*divide by zero"),
        ("count(dice == 6)", "dice / stress", "total: this divides by zero"),
        ("count(dice == 6)", "dice" + " * 999999" * 3, "total: a number can be at most"),
        ("count(dice == 6)", "1234567", "values.hits: .*at most 999,999"),
        ("count(dice == 6)", "-" * 60 + "1", "values.hits: .*50 deep"),
        ("count(dice == 6)", "1" + "+1" * 200, "values.hits: .*400 characters"),
        ("[values]", f'[values]\nv0 = "dice"\n{DOUBLING}', "values.v8: .*400 parts"),
        ("{skill}d6", "{skill}d6r1", "pools.skill_dice: 2d6r1: Column 4"),
        ("{skill}d6", "{skill - 3}d6", "pools.skill_dice: .*fewer than no dice"),
        ("{skill}d6", "{hits}d6", "pools.skill_dice: 'hits' is not known"),
        ("dice == 6)", "dice == 5 or 6)", "values.hits: each side of or needs a whole test"),
        ("{skill}d6", "4d6kh{skill - 3}", r"pools.skill_dice: 4d6kh\(-1\): Column"),
        ("{skill}d6", "2d6{skill}", "pools.skill_dice: .*run into the number"),
        ("{stress}d6", "{stress}d6zzz", "pools.stress_dice: .*Column"),
        ("{skill}d6", "201d6", "pools: .*a roll can have 200"),
        ("{skill}d6", "4d6kh3", "total: 4d6kh3 is one number"),
        ('"{skill}d6"', '{ count = 1, faces = "1 x" }', "pools.skill_dice.faces: 'x' is not a face"),
        ("skill_dice =", "skill =", "pools.skill: skill is taken"),
        ("need = {", "count = {", "controls.count: count is taken"),
        ('"sheet"', '"hero"', "controls.stress.part_of: write one of sheet, move, scene, roll"),
        ("tone =", "colour =", "pools.stress_dice.colour: there is no such key"),
        ('total = "hits"', 'total = "hits"\ncaption = "{hits}"', "caption: .*until the dice are thrown"),
        ('total = "hits"', "", "total: it is missing"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_names_the_file_the_key_and_the_cure(tmp_path, old, new, words):
    path = tmp_path / "game.toml"
    path.write_text(NIGHT_RUN.replace(old, new, 1), "utf-8")
    with pytest.raises(companion.InputError, match=f"^game.toml: {words}"):
        companion.odds(path)
