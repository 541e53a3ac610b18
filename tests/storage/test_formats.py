"""Each folder in campaigns/ was made by the version that first wrote its format, with what that version printed."""

import json
import shutil
import sqlite3
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest

import companion
from companion.engine.roll import ACTOR
from companion.errors import UnusableCampaignError
from companion.gameplay.odds.stored_odds import store_all_owed
from companion.gameplay.rolls.rerolling import reroll_offers
from companion.launch import main
from companion.storage import migrations
from companion.storage.backups import backups_of
from companion.storage.campaign import Campaign
from tests.gameplay.table import Laptop

FIXTURES = Path(__file__).parent / "campaigns"


@pytest.fixture
def path(folder):
    return folder / "campaigns" / "My campaign.sqlite"


def install(name, path):
    """Returns what is expected of it."""
    path.parent.mkdir(parents=True)
    shutil.copy(FIXTURES / name / "campaign.sqlite", path)
    for settings in (FIXTURES / name).glob("settings.json"):
        shutil.copy(settings, path.parent.parent)
    return json.loads((FIXTURES / name / "expected.json").read_text("utf-8"))


def query(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


def old_keys(printed, expected):
    """Later releases may add keys, but may not drop or change one."""
    return [
        {key: old_keys(new[key], old[key]) if key == "rolls" else new[key] for key in old}
        for new, old in zip(printed, expected, strict=True)
    ]


@pytest.fixture
def upgraded(path, folder):
    install("format-1-party", path)
    laptop = Laptop(folder)
    yield laptop
    laptop.close()


def test_every_format_has_a_fixture():
    assert all((FIXTURES / f"format-{version}").is_dir() for version in range(1, len(migrations.MIGRATIONS) + 1))


@pytest.mark.parametrize("name", sorted(each.name for each in FIXTURES.iterdir()))
def test_a_campaign_of_each_format_opens_whole(cli, path, name):
    expected = install(name, path)
    assert old_keys(cli("history", "--json", "--secrets"), expected["history"]) == expected["history"]
    assert old_keys(cli("characters", "--json"), expected["characters"]) == expected["characters"]
    assert cli("roll", "kung-fu", "--json")["id"] == len(expected["history"]) + 1


def test_every_saved_roll_of_format_1_has_the_odds_that_it_had(cli, path):
    rolls = [(each["name"], roll) for each in install("format-1-party", path)["characters"] for roll in each["rolls"]]
    for who, roll in rolls:
        if not roll["system"].startswith("homebrew:"):
            printed = cli("odds", roll["system"], "--who", who, "--move", roll["name"], "--json")["outcomes"]
            odds = {each["id"]: Fraction(each["probability"]) for each in printed}
            assert odds == companion.odds(roll["system"], **roll["setup"]), roll["name"]


def test_the_remembered_edition_becomes_the_house_rule(upgraded):
    assert upgraded.session.table.house_rules("power-roll") == {"edition": "released"}


def test_who_is_at_the_table_and_open_to_phones_comes_through(upgraded):
    table = upgraded.session.table
    assert [each.name for each in table.at_table.values()] == ["GM", "Korva", "Mei", "Bo", "Mud Imp"]
    assert [each.name for each in table.players.values()] == ["Korva"]
    assert [each.name for each in table.present if each.foe] == ["Mud Imp", "Bog Hag"]


def test_a_power_level_that_every_trait_shares_moves_to_the_sheet(upgraded):
    assert upgraded.character("Mei").stats == {"kung-fu": {"power_level": 2, "champion": True}}
    assert upgraded.character("Bo").stats == {}


def test_the_unsaved_setups_of_settings_version_1_come_through(upgraded):
    assert (upgraded.shown.character.name, upgraded.shown.heading) == ("Korva", "Sneak, heroic")
    upgraded.choose(lambda now: now.with_game("power-roll"))
    assert (upgraded.shown.heading, upgraded.formula) == ("Hammer", "2d10 + 5")
    upgraded.choose(lambda now: now.with_character(1).with_game("dice"))
    assert upgraded.shown.setup["expression"] == "4d6kh3"


def test_only_the_actor_may_reroll_a_contest_of_format_1(upgraded):
    duel = next(
        entry for _, batch in upgraded.session.campaign.history.batches() for entry in batch if entry.what == "Duel"
    )
    assert [offer.side for offer in reroll_offers(duel, upgraded.session.table)] == [ACTOR]


def test_migrating_leaves_every_stored_roll_as_it_is(cli, path):
    install("format-1-party", path)
    before = query(path, "SELECT * FROM rolls"), query(path, "SELECT sql FROM sqlite_master WHERE tbl_name = 'rolls'")
    cli("history")
    assert (
        query(path, "SELECT * FROM rolls"),
        query(path, "SELECT sql FROM sqlite_master WHERE tbl_name = 'rolls'"),
    ) == before


def test_a_backup_of_the_old_format_is_made_first(cli, path):
    install("format-1-party", path)
    sheets = query(path, "SELECT * FROM characters")
    cli("history")
    (backup,) = [each for each in backups_of(path) if "format 1" in each.name]
    assert (query(backup, "PRAGMA user_version"), query(backup, "SELECT * FROM characters")) == ([(1,)], sheets)


def test_a_migration_that_fails_changes_nothing(path, capsys):
    install("format-1-party", path)
    query(path, "UPDATE characters SET sheet = '{\"rolls\": 3' WHERE id = 4")
    before = query(path, "SELECT * FROM sqlite_master"), query(path, "SELECT * FROM characters")
    assert main(["history"]) == 1
    assert "damaged" in capsys.readouterr().err
    assert (query(path, "SELECT * FROM sqlite_master"), query(path, "SELECT * FROM characters")) == before


def test_an_open_connection_stops_writing_once_a_newer_version_has_migrated_the_file(path):
    with closing(Campaign(path, create=True)) as campaign:
        campaign.rename("Fridays")
        query(path, "PRAGMA user_version = 99")
        with pytest.raises(UnusableCampaignError, match="newer version"):
            campaign.rename("Mondays")
    assert query(path, "SELECT name FROM campaign") == [("Fridays",)]


def test_what_changes_every_turn_is_stored_apart_from_the_sheet(upgraded, path):
    sheets, korva = query(path, "SELECT * FROM characters"), upgraded.character("Korva")
    upgraded.edit(lambda editor: editor.edit("wound", korva, korva.with_stat("power-roll", "stamina", 5, tracker=True)))
    assert query(path, "SELECT * FROM characters") == sheets
    assert upgraded.character("Korva").stats_in("power-roll") == {"stamina": 5}


def test_odds_that_format_1_left_out_are_made_good(path):
    install("format-1", path)
    ((roll_id, chances),) = query(
        path, "SELECT id, json_extract(versions, '$[#-1].chances') FROM rolls WHERE system = 'kung-fu' LIMIT 1"
    )
    query(path, f"UPDATE rolls SET versions = json_remove(versions, '$[#-1].chances') WHERE id = {roll_id}")
    with closing(Campaign(path)) as campaign:
        assert len(list(store_all_owed(campaign))) == 1
        made_good = campaign.late_odds.chances_of(campaign.history.entry(roll_id, secrets=True))
    assert [each.chance for each in made_good] == [each[-1] for each in json.loads(chances)]


def test_a_character_file_of_version_2_is_read_whole(cli):
    file = Path(__file__).with_name("files") / "characters-2.json"
    cli("import", file)
    expected = json.loads(file.read_text("utf-8"))["characters"]
    assert old_keys(cli("characters", "--json"), expected) == expected


def test_a_homebrew_of_version_2_keeps_its_odds(cli):
    file = Path(__file__).with_name("files") / "homebrew-2.toml"
    expected = json.loads(file.with_suffix(".json").read_text("utf-8"))
    assert old_keys([cli("odds", file, "--json")], [expected]) == [expected]
