"""What heroes' and monsters' files bring for a whole fight."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.gameplay.table import POWER
from tests.heroes import ability, feature, hero
from tests.statblocks import full_statblock, write

GAINS = [
    {"tag": "start", "trigger": "Start of your turn", "value": "1d3"},
    {"tag": "wet", "trigger": "You get wet", "value": "1", "frequency": "Per Round"},
]
SPLASH = {
    "type": "featureblock",
    "kind": "malice",
    "name": "Reedfolk Malice",
    "features": [{"name": "Splash", "cost": "3 Malice", "effects": [{"effect": "Everyone is wet."}]}],
}


def fighter():
    duck = ability("Duck", "", [], cost=1) | {"type": {"usage": "Triggered Action", "trigger": "You are hit."}}
    duck["sections"] = duck["sections"][1:]
    extra = [
        feature("Heroic Resource", "Tide", type="heroic", value=4, gains=GAINS),
        feature("Bonus", field="Recoveries", value=8),
        feature("Condition Immunity", conditions=["Slowed"]),
        feature("Ability", ability=duck),
        feature("Summon", "Eels", summons=[]),
    ]
    document = hero(4, extra=extra)
    document["state"] |= {"surges": 2, "victories": 3, "recoveriesUsed": 1}
    return document


def test_temporary_stamina_comes_with_a_hero(cli):
    cli("import", Path(__file__).parents[1] / "cases" / "temp-stamina.ds-hero")
    assert cli("characters", "--json")[0]["stats"][POWER]["temporary_stamina"] == 9


def test_a_hero_brings_counters_costs_and_abilities_with_no_roll(cli, tmp_path):
    report = cli("import", write(tmp_path / "odile.ds-hero", fighter()))
    (odile,) = cli("characters", "--json")
    stats = odile["stats"][POWER]
    assert stats["counters"] == {"Tide": 4, "Surges": 2, "Recoveries": 7, "Victories": 3}
    assert (stats["resource_per_turn"], stats["condition_immunities"]) == ("1d3", ["slowed"])
    assert {roll["name"]: roll["spends"] for roll in odile["rolls"] if "spends" in roll} == {"Flood": {"Tide": 5}}
    duck = odile["abilities"][0]
    assert (duck["name"], duck["action"], duck["spends"]) == ("Duck", "triggered", {"Tide": 1})
    assert odile["traits"] == ["Tide: You get wet (once per round): +1."]
    assert "“Eels” is left out" in report


def test_all_of_it_survives_a_handover(cli, tmp_path, monkeypatch):
    cli("import", write(tmp_path / "odile.ds-hero", fighter()), write(tmp_path / "m.json", [full_statblock(), SPLASH]))
    listed = cli("characters", "--json")
    monkeypatch.setenv("COMPANION_DATA_DIR", str(tmp_path / "other"))
    cli(
        "import",
        write(tmp_path / "all.json", {"format": "table-companion-characters", "version": 3, "characters": listed}),
    )
    assert cli("characters", "--json") == listed


@pytest.mark.parametrize("order", [1, -1], ids=["monster first", "Malice first"])
def test_malice_features_are_moves_of_the_monsters_of_their_kind(cli, tmp_path, order):
    toad = full_statblock("Toad") | {"ancestry": ["Beast"]}
    for number, document in enumerate([[full_statblock(), toad], SPLASH][::order]):
        cli("import", write(tmp_path / f"{number}.json", document))
    abilities = {each["name"]: each.get("abilities", []) for each in cli("characters", "--json")}
    assert {name: [each["spends"] for each in listed] for name, listed in abilities.items()} == {
        "Reed Chief": [{"Malice": 3}],
        "Toad": [],
    }


def test_a_monster_brings_its_captains_benefit_its_free_strikes_type_and_its_turns(cli, tmp_path):
    minion = full_statblock("Reedling", "Minion Harrier", "4") | {"with_captain": "+2 damage bonus to strikes"}
    minion["features"][0] |= {"ability_type": "Signature Ability"}
    minion["features"][0]["effects"][0] |= {f"tier{tier}": "3 fire damage" for tier in (1, 2, 3)}
    cli("import", write(tmp_path / "m.json", [minion, full_statblock("Wyrm", "Solo") | {"ev": "36"}]))
    reedling, wyrm = (each["stats"][POWER] for each in cli("characters", "--json"))
    assert (reedling["with_captain"], reedling["free_strike_type"]) == ({"damage": 2}, "fire")
    assert (wyrm["turns"], wyrm["ev"]) == (2, 36)


def test_characters_that_the_second_release_imported_gain_all_this_when_imported_again(empty, tmp_path):
    files = [write(tmp_path / "odile.ds-hero", fighter()), write(tmp_path / "m.json", [full_statblock(), SPLASH])]
    empty.import_files(*files)
    whole = [empty.character(name) for name in ("Odile", "Reed Chief")]
    for opened in whole:
        stats = {key: value for key, value in opened.stats[POWER].items() if key in ("might", "agility", "max_stamina")}
        moves = tuple(replace(move, spends={}, action="main") for move in opened.moves if not move.no_roll)
        as_then = replace(opened, stats={POWER: stats}, trackers={}, moves=moves)
        empty.edit(lambda editor, as_then=as_then: editor.update_from_table("strip", lambda _: [as_then]))
    empty.import_files(*files)
    for before in whole:
        after = empty.character(before.name)
        assert after.stats == before.stats
        assert [replace(move, id=0) for move in after.moves] == [replace(move, id=0) for move in before.moves]
    assert empty.count("Odile", "Tide") == 4
