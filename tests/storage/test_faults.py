import json
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from companion.dice.die import FUDGE, Die
from companion.dice.faces import RandomFaces, WantedFace
from companion.gameplay.history.luck import chi_square_tail
from companion.launch import main
from companion.storage.backups import backups_folder, backups_of
from companion.storage.campaign import Campaign
from companion.storage.settings import Preferences, Settings
from tests.spoilers import SPOILERS

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX processes and limits")
ROLLER = """
import os, sys
from companion.launch import main
main(["odds", "runepunk"]); print(flush=True)
for _ in sys.stdin:
    if (child := os.fork()) == 0:
        print("pid", os.getpid(), flush=True)
        for _ in range(10_000):
            main(["roll", "runepunk", "--json"])
    os.waitpid(child, 0)
    print("\\ndead", flush=True)
"""


@pytest.fixture
def path(folder):
    return folder / "campaigns" / "My campaign.sqlite"


@posix
@pytest.mark.slow
def test_killed_at_a_hundred_moments_every_roll_shown_is_there(cli, path):
    moments, shown = random.Random(1), []
    with subprocess.Popen(
        [sys.executable, "-c", ROLLER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as roller:
        for attempt in range(100):
            print(file=roller.stdin, flush=True)
            pid = next(int(line.split()[1]) for line in roller.stdout if line.startswith("pid"))
            if attempt % 2:  # Or on a busy machine every kill would come before the first roll.
                shown.append(json.loads(roller.stdout.readline()))
            time.sleep(moments.uniform(0, 0.06))
            os.kill(pid, 9)
            shown += [json.loads(line) for line in iter(roller.stdout.readline, "dead\n") if line.endswith("}\n")]
    stored = {roll["id"]: roll for roll in cli("history", "--json")}
    assert all(stored[roll["id"]] == roll for roll in shown)
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@posix
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))", "disk is full"),
        ("os.chmod(campaigns, 0o555); os.geteuid() or os.setuid(65534)", "read-only"),
    ],
    ids=["full disk", "read-only folder"],
)
def test_when_nothing_can_be_written_nothing_is_lost_and_odds_work(cli, monkeypatch, fault, words):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        monkeypatch.setenv("COMPANION_DATA_DIR", folder)
        first = cli("roll", "runepunk", "--json")
        program = (
            "import os, resource, sys; from companion.launch import main; main(['history']);"
            f"campaigns = {folder!r} + '/campaigns'; {fault};"
            "assert main(['odds', 'runepunk']) == 0; sys.exit(main(['roll', 'runepunk', '--json']))"
        )
        ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
        assert ran.returncode == 1
        assert words in ran.stderr
        assert "Traceback" not in ran.stderr
        assert "{" not in ran.stdout
        Path(folder, "campaigns").chmod(0o755)
        assert cli("history", "--json") == [first]


@pytest.mark.parametrize("kind", SPOILERS)
def test_an_unusable_campaign_is_named_for_what_it_is_and_left_alone(cli, capsys, path, kind):
    cli("roll", "runepunk")
    spoil, words = SPOILERS[kind]
    spoil(path)
    spoiled = path.read_bytes()
    assert main(["roll", "runepunk"]) == 1
    error = capsys.readouterr().err
    assert words in error
    assert str(backups_folder(path)) in error
    assert path.read_bytes() == spoiled


def test_backups_are_rotated_and_made_only_for_something_new(cli, path):
    cli("roll", "runepunk")
    old = [f"2020-01-0{day} {hour}0000.0 auto 0-0.sqlite" for day in range(1, 9) for hour in (20, 21)]
    for name in [*old, "2019-01-01 000000.0 format 1.sqlite"]:
        (backups_folder(path) / name).touch()
    with closing(Campaign(path)) as campaign:
        for _ in range(5):
            cli("roll", "runepunk")
            campaign.back_up(min_age_seconds=0)
            campaign.back_up(min_age_seconds=0)
    names = [each.stem for each in backups_of(path)]
    assert [name[-3:] for name in names[:3]] == ["6-0", "5-0", "4-0"]
    assert names[-1].endswith("format 1")
    assert [name[:13] for name in names if name.startswith("2020")][:3] == [
        "2020-01-08 21",
        "2020-01-07 21",
        "2020-01-06 21",
    ]
    assert len(names) <= 9


@pytest.mark.parametrize(
    "text", [b"", b"\xff\xfe\0", b"[]", b"[" * 100_000, b'{"theme": "plaid", "text_percent": 1e9}'], ids=len
)
def test_damaged_settings_fall_back_to_defaults(folder, text):
    folder.mkdir()
    (folder / "settings.json").write_bytes(text)
    assert Settings(folder).preferences == Preferences()


def test_one_damaged_setting_spares_the_others(folder):
    folder.mkdir()
    (folder / "settings.json").write_text('{"theme": "light", "drafts": [3]}')
    assert Settings(folder).preferences == Preferences(theme="light")


def chance_if_fair(source, die):
    seen = Counter(source.next(WantedFace("", die, "")).face for _ in range(2000 * die.sides))
    assert sorted(seen) == list(die.faces)
    return chi_square_tail(sum((count - 2000) ** 2 / 2000 for count in seen.values()), die.sides - 1)


class Loaded(RandomFaces):
    """Throws a lowest face again, one time in three."""

    def next(self, wanted):
        draw = super().next(wanted)
        return super().next(wanted) if draw.face == wanted.die.lowest and self._random.random() < 1 / 3 else draw


@pytest.mark.parametrize("die", [FUDGE, *map(Die, (4, 6, 8, 10, 12, 20, 100))], ids=lambda die: die.name)
def test_every_face_is_equally_likely_and_a_loaded_die_is_caught(die):
    assert chance_if_fair(RandomFaces(seed=1), die) > 0.001 > chance_if_fair(Loaded(seed=1), die)


@pytest.mark.slow
def test_twenty_rolls_at_once_on_a_new_folder_lose_nothing(cli):
    command = [sys.executable, "-m", "companion", "roll", "runepunk", "--json", "--who"]
    running = [subprocess.Popen([*command, f"P{number % 3}"], stdout=subprocess.PIPE) for number in range(20)]
    printed = [json.loads(each.communicate()[0]) for each in running]
    assert sorted(printed, key=lambda roll: roll["id"]) == cli("history", "--json")
    assert cli("characters", "--json") == []
