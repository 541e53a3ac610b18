"""Homebrews' second throws, against a brute force that shares no code with the app."""

import random
import re
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from companion.errors import InputError
from companion.games.homebrew.reading import parse_homebrew
from companion.launch import main
from tests.games.test_homebrew import MANUAL

D6 = range(1, 7)
D10 = range(1, 11)


class YearZero:
    system = "homebrew:year-zero"
    successes = ("success",)

    def __init__(self, base, skill, gear):
        self.flags = ["--base", base, "--skill", skill, "--gear", gear]
        self.kinds = ["base"] * base + ["skill"] * skill + ["gear"] * gear
        self.dice = [D6] * len(self.kinds)

    def judge(self, faces):
        return "success" if 6 in faces else "failure"

    def again(self, faces):
        return [at for at, face in enumerate(faces) if face != 6 and (face != 1 or self.kinds[at] == "skill")]


class Shadowrun:
    system = "homebrew:shadowrun"
    successes = ("success",)

    def __init__(self, pool, limit, threshold):
        self.flags = ["--pool", pool, "--limit", limit, "--threshold", threshold]
        self.dice, self.limit, self.threshold = [D6] * pool, limit, threshold

    def judge(self, faces):
        hits = min(sum(face >= 5 for face in faces), self.limit)
        if hits == 0 and faces.count(1) * 2 > len(faces):
            return "critical_glitch"
        return "success" if hits >= self.threshold else "failure"

    def again(self, faces):
        return None if self.judge(faces) == "critical_glitch" else [at for at, face in enumerate(faces) if face < 5]


class Vampire:
    system = "homebrew:vampire"
    successes = ("success", "messy_critical", "critical")

    def __init__(self, pool, hunger, difficulty):
        self.flags = ["--pool", pool, "--hunger", hunger, "--difficulty", difficulty]
        self.dice, self.regular, self.difficulty = [D10] * pool, pool - hunger, difficulty

    def judge(self, faces):
        pairs, hungry = faces.count(10) // 2, faces[self.regular :]
        if sum(face >= 6 for face in faces) + 2 * pairs < self.difficulty:
            return "bestial_failure" if 1 in hungry else "failure"
        return "success" if not pairs else "messy_critical" if 10 in hungry else "critical"

    def again(self, faces):
        return sorted((at for at in range(self.regular) if faces[at] < 6), key=faces.__getitem__)[:3]


class Cthulhu:
    system = "homebrew:cthulhu"
    successes = ("regular", "hard", "extreme", "critical")

    def __init__(self, skill):
        self.flags, self.skill, self.dice = ["--skill", skill], skill, [range(0, 100, 10), range(10)]

    def judge(self, faces):
        roll = sum(faces) or 100
        if roll == 100 or (roll >= 96 and self.skill < 50):
            return "fumble"
        steps = {"critical": 1, "extreme": self.skill // 5, "hard": self.skill // 2, "regular": self.skill}
        return next((name for name, most in steps.items() if roll <= most), "failure")

    def again(self, faces):
        return [0, 1] if self.judge(faces) == "failure" else None


def after(game, faces):
    again = game.again(faces)
    options = [game.dice[at] if at in again else [face] for at, face in enumerate(faces)]
    counts = Counter(map(game.judge, product(*options)))
    return {outcome: Fraction(count, counts.total()) for outcome, count in counts.items()}


def chances(listed):
    return {each["id"]: Fraction(each["probability"]) for each in listed if each["probability"] != "0"}


GAMES = [YearZero(2, 1, 1), YearZero(0, 2, 1), Shadowrun(4, 2, 2), Shadowrun(3, 6, 1), Vampire(3, 1, 3), Cthulhu(40)]


@pytest.mark.parametrize("game", [*GAMES, Vampire(4, 0, 3)], ids=lambda game: f"{game.system} {game.flags}")
def test_the_odds_with_a_second_throw_equal_a_brute_force(cli, game):
    expected, known = Counter(), {}
    firsts = list(product(*game.dice))
    for faces in firsts:
        outcome, again = game.judge(faces), game.again(faces)
        if outcome in game.successes or again is None:
            expected[outcome] += Fraction(1, len(firsts))
            continue
        standing = tuple(None if at in again else face for at, face in enumerate(faces))
        if standing not in known:
            known[standing] = after(game, faces)
        expected.update({outcome: chance / len(firsts) for outcome, chance in known[standing].items()})
    assert chances(cli("odds", game.system, *game.flags, "--json")["second_throw"]["outcomes"]) == expected


@pytest.mark.parametrize("game", [*GAMES, Vampire(7, 2, 4)], ids=lambda game: f"{game.system} {game.flags}")
def test_the_odds_after_some_faces_equal_a_brute_force(cli, game):
    chance = random.Random(1)
    for _ in range(12):
        faces = tuple(chance.choice(die) for die in game.dice)
        asked = ["odds", game.system, *map(str, game.flags), "--after", ",".join(map(str, faces)), "--json"]
        if game.again(faces) is None:
            assert main(asked) == 2
        else:
            assert chances(cli(*asked)["outcomes"]) == after(game, faces)


def test_year_zeros_worked_figures(cli):
    asked = ["odds", "homebrew:year-zero", *YearZero(3, 2, 1).flags]
    assert "Success (1 or more): 66.51%" in cli(*asked)
    assert "Success with a second throw: 86.88%" in cli(*asked)
    assert "Success (1 or more): 51.77%" in cli(*asked, "--after", "1,3,4,1,5,1")


def test_year_zeros_ones_count_only_after_a_push(cli):
    asked = ["odds", "homebrew:year-zero", *YearZero(2, 0, 1).flags, "--json"]
    assert cli(*asked)["tallies"]["base_ones"] == {"0": "1"}
    tallies = cli(*asked, "--after", "1,3,6")["tallies"]
    assert (tallies["base_ones"], tallies["gear_ones"]) == ({"1": "5/6", "2": "1/6"}, {"0": "1"})


def test_a_glitch_on_the_first_throw_stands(cli):
    asked = ["odds", "homebrew:shadowrun", "--pool", 3, "--json", "--after"]
    assert cli(*asked, "1,1,5")["tags"] == {"glitch": "1"}
    assert cli(*asked, "1,2,5")["tags"] == {"glitch": "1/36"}


@pytest.mark.parametrize(
    "asked",
    ["homebrew:blades --after 3,4", "2d6 --after 3,4", "homebrew:year-zero --after 1,2", "runepunk --after 3,3,3,1"],
)
def test_after_exits_with_2_where_there_is_no_second_throw_or_the_faces_do_not_fit(asked):
    assert main(["odds", *asked.split()]) == 2


def homebrew(second_throw, pools='red = "2d6"\nblue = "1d8"', won="total >= 14"):
    text = f'version = 2\nname = "T"\ntotal = "dice"\n[pools]\n{pools}\n'
    return f'{text}[outcomes]\nlost = "otherwise"\nwon = {{ when = "{won}", success = true }}\n{second_throw}'


def test_picking_the_lowest_across_pools_and_asking_about_the_first_throw(cli, tmp_path):
    won = "total >= 14 + second_throw and first(lowest(red)) > 1"
    (tmp_path / "t.toml").write_text(homebrew('[second_throw]\npick = 2\nusually = "dice < 5"', won=won))
    dice, expected = [D6, D6, range(1, 9)], Fraction()
    for faces in product(*dice):
        again = sorted((at for at in range(3) if faces[at] < 5), key=faces.__getitem__)[:2]
        seconds = list(product(*(dice[at] if at in again else [faces[at]] for at in range(3))))
        if min(faces[:2]) > 1:
            expected += 1 if sum(faces) >= 14 else Fraction(sum(sum(each) >= 15 for each in seconds), len(seconds))
    assert chances(cli("odds", tmp_path / "t.toml", "--json")["second_throw"]["outcomes"])["won"] == expected / 288


def test_a_pool_that_is_one_number_is_thrown_again_whole(cli, tmp_path):
    (tmp_path / "t.toml").write_text(homebrew("[second_throw]", pools='best = "2d20kh1"', won="total == 20"))
    assert chances(cli("odds", tmp_path / "t.toml", "--after", "3,4", "--json")["outcomes"])["won"] == Fraction(39, 400)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (homebrew('[second_throw]\ndice = "red < blue"'), "second_throw.dice: write a test of one pool’s dice"),
        (homebrew("[second_throw]\ndice = 3"), "second_throw.dice: write a test"),
        (homebrew('[second_throw]\nusually = "red < 3"'), "Add pick"),
        (homebrew("[second_throw]\npick = 0"), "from 1 to 30"),
        (homebrew("[second_throw]\nwen = 1"), "Did you mean when"),
        (homebrew("[second_throw]", pools='red = "2d6!"'), "Write !!"),
        (homebrew("[second_throw]\npick = 1", pools='red = "4d6kh3"'), "no dice to pick"),
        (homebrew("", won="second_throw"), "is not known here"),
    ],
)
def test_a_mistake_is_named(text, advice):
    with pytest.raises(InputError, match=advice):
        parse_homebrew("homebrew:t", text)


def test_a_control_called_after_or_round_keeps_its_flag(cli, tmp_path):
    text = homebrew(
        "[controls]\nafter = {}\nround = {}\nsecond_throw = {}", won="total >= after + round + second_throw"
    )
    (tmp_path / "t.toml").write_text(text)
    odds = cli("odds", "--round", 10, tmp_path / "t.toml", "--after", 10, "--json")
    assert chances(odds["outcomes"])["won"] == Fraction(1, 288)


def test_the_manuals_second_throw_fits_its_first_example(cli, tmp_path):
    first, *others = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
    (tmp_path / "t.toml").write_text(first + next(text for text in others if text.startswith("[second_throw]")))
    assert (
        chances(cli("odds", tmp_path / "t.toml", "--json")["second_throw"]["outcomes"])["caught"] == Fraction(5, 6) ** 4
    )
