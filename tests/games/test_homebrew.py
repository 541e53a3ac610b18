import re
from itertools import product
from pathlib import Path

import icepool
import pytest

import companion
from companion.games.homebrew.reading import read_homebrew
from companion.games.registry import GAMES
from companion.resources import resource
from tests import oracle

MOVES, D20, POWER = (resource("homebrew") / f"{name}.toml" for name in ("2d6-moves", "d20-check", "power-roll"))
MANUAL = (Path(__file__).parents[2] / "docs" / "homebrew.md").read_text("utf-8")


def test_the_example_power_roll_equals_the_built_in_one_on_every_setup():
    ours, theirs = GAMES["power-roll"], read_homebrew(POWER)
    assert all((c.low, c.high) == (ours.by_key[c.key].low, ours.by_key[c.key].high) for c in theirs.controls[:2])
    # Both judge by the total alone, and the three modifiers only move it. So each is checked across its range...
    for characteristic, bonus, skill in product(range(-5, 6), range(-99, 100), (False, True)):
        setup = {"characteristic": characteristic, "bonus": bonus, "skill": skill}
        assert theirs.check(setup).actor_throw.bonus == ours.check(setup).actor_throw.bonus
    # ...and every total that they can make is judged under every number of edges and banes.
    throws = [{"natural": 2, "total": total} for total in range(-110, 130)]
    for edges, banes in product(range(10), repeat=2):
        one, other = (game.check({"edges": edges, "banes": banes}) for game in (ours, theirs))
        assert one.actor_throw.bonus == other.actor_throw.bonus
        assert one.actor_throw.dice == other.actor_throw.dice
        assert all(one.judge(each).outcome == other.judge(each).outcome for each in throws)


def test_the_other_examples_match_icepool():
    moves = (2 @ icepool.d6 + 2).map(lambda total: "miss" if total < 7 else "weak_hit" if total < 10 else "strong_hit")
    assert companion.odds(MOVES, stat=1, helped=True) == oracle.chances(moves)
    dice = {(0, 0): icepool.d20, (1, 1): icepool.d20, (1, 0): icepool.d20.highest(2), (0, 1): icepool.d20.lowest(2)}
    for (better, worse), die in dice.items():
        odds = companion.odds(str(D20), modifier=3, difficulty=12, advantage=bool(better), disadvantage=bool(worse))
        assert odds["success"] == (die + 3).probability(">=", 12)


@pytest.mark.parametrize("version", [2, 1])
def test_the_manuals_examples(tmp_path, cli, version):
    path, page = tmp_path / "example.toml", MANUAL.split("## Version 1")[2 - version]
    path.write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1], "utf-8")
    rows = re.findall(r"^\| `(--.*)` \| (.*) \|$", page, re.MULTILINE)
    assert len(rows) == 3
    for flags, chances in rows:
        printed = cli("odds", path, *flags.split(), "--json")["outcomes"]
        assert [each["probability"] for each in printed] == chances.split(" | ")


def test_words_after_the_dice_stay_a_comment_in_version_1_with_a_warning(tmp_path):
    path = tmp_path / "game.toml"
    path.write_text(D20.read_text("utf-8").replace('"1d20"', '"1d20 half"'), "utf-8")
    assert companion.odds(path) == companion.odds(D20)
    assert "(1d20)/2" in read_homebrew(path).check({}).modifier_words
    path.write_text(D20.read_text("utf-8").replace('"1d20"', '"1d20 e20"'), "utf-8")
    with pytest.raises(companion.InputError, match="1d20!o"):
        companion.odds(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_files_from_notepad(tmp_path, encoding):
    path = tmp_path / "game.toml"
    path.write_bytes(MOVES.read_text("utf-8").replace("2d6 moves", "Épée").replace("\n", "\r\n").encode(encoding))
    assert read_homebrew(path).title == "Épée"
    assert companion.odds(path) == companion.odds(MOVES)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("version = 1", "", "version: put version = 1"),
        ("version = 1", "version = 3", "version: it is for a newer"),
        ("dice = ", "dise = ", "dise: .*Did you mean dice"),
        ('"1d20"', '"1d20r1"', "dice: Column 5.*ro1"),
        ('"1d20"', '"{__import__}d20"', "dice: .*no number or counter"),
        ('"1d20"', '"{modifier}d20"', "dice: .*min = 0"),
        ("from = 0", '["line 99"]\n["line 99"]', "twice"),
        ('"1d20"', "“1d20”", "line 3.*straight quotes"),
        ("add = 1", 'add = "1"', r"controls\[1\].add: write a whole number"),
        ('key = "modifier"', 'key = "seed"', r"controls\[1\].key: seed is taken"),
        ('kind = "toggle"', 'kind = "switch"', r"controls\[3\].kind: .*number, counter, toggle, choice"),
        ("default = 15", "default = 50", r"controls\[2\].default: choose a number from 1 to 40"),
        ("advantage = true,", "advantage = 1,", r"rules\[1\].when.advantage: write true or false"),
        ("from = 0", "", r"outcomes\[2\].from: it is missing"),
        ("from = 0", "from = " + "[\n" * 5000, "nested"),
        ("from = 0", "a." * 600 + "a = 1", "longer than 1,000"),
        ("from = 0", "#\n" * 20_000, "32 kB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_names_the_file_the_key_and_the_cure(tmp_path, old, new, words):
    path = tmp_path / "game.toml"
    path.write_text(D20.read_text("utf-8").replace(old, new, 1), "utf-8")
    with pytest.raises(companion.InputError, match=f"^game.toml: .*{words}"):
        companion.odds(path)
