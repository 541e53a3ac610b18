"""Heroes from Forge Steel."""

from contextlib import closing

import pytest

from companion.exchange.forge_steel.tiers import Bonuses, tier_text
from companion.gameplay.fight import by_hand
from companion.launch import main
from tests.gameplay.table import POWER, Laptop, move
from tests.heroes import ability, feature, hero, kit
from tests.statblocks import write


@pytest.fixture
def bring(tmp_path, cli):
    """Imports a hero, and returns their sheet and their moves by name."""

    def imported(document, name="hero.ds-hero"):
        imported.printed = cli("import", write(tmp_path / name, document))
        sheet = cli("characters", "--json")[-1]
        return sheet["stats"][POWER], {roll["name"]: roll for roll in sheet["rolls"]}

    return imported


def damage(roll):
    return list(roll["damage"].values())


def test_a_hero_arrives_ready(bring):
    stats, moves = bring(hero())
    scores = {"might": 1, "agility": 2, "reason": 0, "intuition": 0, "presence": 0}
    assert stats == scores | {
        "max_stamina": 21,
        "stamina": 19,
        "skills": ["Wade", "Whistle"],
        "immunities": {"cold": 2},
        "level": 1,
        "counters": {"Surges": 0, "Victories": 0},
    }
    standard = ["Free Strike (melee)", "Free Strike (ranged)", "Grab", "Knockback", "Escape Grab"]
    assert list(moves) == ["Dart (melee)", "Dart (ranged)", *standard]
    assert moves["Dart (ranged)"]["text"] == "Main Action. Melee 1 or Ranged 1. One creature. Effect: You grin."


def test_each_way_to_use_an_ability_has_its_own_keywords_and_bonuses(bring):
    _, moves = bring(hero(extra=[feature("Ability Damage", keywords=["Ranged", "Weapon"], value=1)]))
    assert (damage(moves["Dart (melee)"]), damage(moves["Dart (ranged)"])) == (["5", "7", "10"], ["5", "7", "13"])
    assert moves["Dart (ranged)"]["keywords"] == ["ranged", "strike", "weapon"]
    assert moves["Dart (melee)"]["effects"]["tier_3"] == "8 + A damage; M < strong, prone"


def test_agility_raised_from_2_to_4_by_levels_rolls_plus_4(bring, cli):
    bring(hero(level=7))
    assert cli("odds", POWER, "--who", "Odile", "--move", "Dart (melee)").startswith("2d10 + 4 ")


def test_of_two_kits_that_clash_the_first_is_used_and_that_is_said(bring):
    kits = [kit("Reed", 3, melee=(0, 0, 4)), kit("Oak", 9, melee=(2, 2, 2)), kit("Moss", 0, melee=(1, 1, 1))]
    stats, moves = bring(hero(kits=kits))
    assert (stats["max_stamina"], damage(moves["Dart (melee)"])) == (27, ["4", "6", "12"])
    assert "the Reed and Oak kits differ in melee damage; Reed’s is used" in bring.printed


def test_items_titles_toggles_and_customizations_count(bring):
    stamina = feature("Bonus", "Hale", field="Stamina", value=100)
    document = hero(
        extra=[feature("Toggle", checked=False, featureChecked=stamina), feature("Save Threshold", value=5)]
    )
    document["state"] |= {
        "inventory": [
            {"type": kind, "imbuements": [{"level": 1}, {"level": 9}]} for kind in ("Imbued Armor", "Imbued Weapon")
        ],
        "titles": [{"selectedFeatureID": "hale", "features": [stamina, feature("Bonus", field="Stamina", value=1)]}],
    }
    document["abilityCustomizations"] = [
        {"abilityID": "dart", "name": "Wasp", "characteristic": "Might", "damageBonus": 1}
    ]
    stats, moves = bring(document)
    assert (stats["max_stamina"], stats["save_on"]) == (136, 5)
    assert (moves["Wasp (melee)"]["uses"], damage(moves["Wasp (melee)"])) == (["might"], ["8", "10", "13"])


def test_the_oldest_layout_and_a_blank_hero_import(bring):
    old = ability("Thump", "Magic", ["Sonic damage equal to 2 + your level"] * 3)
    old["powerRoll"] = old.pop("sections")[0]["roll"]
    assert damage(bring(hero(extra=[feature("Ability", ability=old)]), "a.drawsteel-hero")[1]["Thump"]) == ["3"] * 3
    blank = dict.fromkeys(["class", "ancestry", "culture", "career"]) | {"name": "", "state": {}}
    assert len(bring(blank, "Nobody.ds-hero")[1]) == 5


def test_what_could_not_be_read_is_named(bring):
    odd = feature("Ability", ability=ability("Muddle", "", ["damage for each frog"] * 3))
    bring(hero(extra=[odd, feature("Class Ability", "Borrowed", selectedIDs=["elsewhere"])]))
    assert "the damage of Muddle could not be read" in bring.printed
    assert "the ability chosen for Borrowed is not in the file" in bring.printed


def test_a_value_of_the_wrong_kind_is_an_error_that_says_where(tmp_path, capsys, cli):
    assert main(["import", str(write(tmp_path / "a.ds-hero", hero(level="two")))]) == 2
    assert "class.level should be a whole number" in capsys.readouterr().err
    assert cli("characters", "--json") == []


def test_importing_again_after_a_level_keeps_history_wounds_and_the_tables_moves(bring, cli, folder):
    bring(hero())
    cli("roll", POWER, "--who", "Odile", "--move", "Grab")
    laptop = Laptop(folder)
    odile = laptop.character("Odile")
    edited = odile.with_trackers(POWER, {"stamina": 11, "conditions": [{"name": "prone"}]}).with_move(
        move("Jig", POWER)
    )
    laptop.edit(lambda editor: editor.edit_character("edit", odile, edited))
    before = laptop.character("Odile")

    stats, moves = bring(hero(level=4))
    assert "1 updated; 1 new move" in bring.printed
    assert (stats["agility"], stats["max_stamina"], stats["stamina"], len(stats["conditions"])) == (3, 42, 32, 1)
    assert list(moves)[-2:] == ["Jig", "Flood"]
    laptop.session.refresh()
    assert laptop.character("Odile").moves[0].id == before.moves[0].id
    assert laptop.session.campaign.history.rollers_among([laptop.character("Odile").id])
    laptop.edit(lambda editor: editor.journal.undo_or_redo(undoing=True))
    assert laptop.character("Odile") == before
    laptop.close()


def test_a_wound_from_before_a_level_can_still_be_taken_back(bring, folder):
    bring(hero())
    with closing(Laptop(folder)) as laptop:
        laptop.hurt("Odile", 10)
        wound_id = laptop.session.campaign.database.value("SELECT max(id) FROM events")
        bring(hero(level=4))
        laptop.edit(lambda editor: by_hand.set_struck(editor, wound_id, True))
        # The file itself has two points of damage.
        assert laptop.state("Odile") == "40 of 42"


@pytest.mark.parametrize(
    ("changes", "own_class", "names"),
    [
        ({"id": "new"}, "", ["Odile"]),
        ({"name": "Odd"}, "", ["Odile"]),
        ({"id": "new"}, "Piper", ["Odile", "Odile (2)"]),
    ],
)
def test_a_hero_is_known_by_class_with_id_or_name(bring, cli, changes, own_class, names):
    bring(hero())
    again = hero() | changes
    again["class"]["name"] = own_class
    bring(again)
    assert [each["name"] for each in cli("characters", "--json")] == names


def test_two_copies_of_one_file_under_two_names_are_two_heroes(tmp_path, cli):
    cli("import", *(write(tmp_path / f"{name}.ds-hero", hero() | {"name": name}) for name in ("Ann", "Bo")))
    assert [each["name"] for each in cli("characters", "--json")] == ["Ann", "Bo"]


def test_an_imported_move_that_the_table_has_edited_is_kept(bring, folder):
    bring(hero())
    laptop = Laptop(folder)
    laptop.set_move("Odile", "Grab", name="Hug")
    laptop.close()
    assert {"Hug", "Grab"} <= bring(hero())[1].keys()


def test_a_bonus_goes_to_the_damage_and_later_damage_of_its_type_joins_it(bring):
    odd = ability("Shove", "Magic", ["Push 1, 3 damage", "3 fire damage; 2 fire damage", "3 damage; 2 cold damage"])
    _, moves = bring(
        hero(extra=[feature("Ability", ability=odd), feature("Ability Damage", keywords=["Magic"], value=2)])
    )
    assert list(moves["Shove"]["effects"].values()) == ["Push 1, 5 damage", "7 fire damage", "5 damage; 2 cold damage"]


def test_two_heroes_of_one_name_in_a_folder_are_two_characters(tmp_path, cli):
    for number in (1, 2):
        write(tmp_path / "party" / f"{number}.ds-hero", hero() | {"id": str(number)})
    for _ in range(2):
        cli("import", tmp_path / "party")
    assert [each["name"] for each in cli("characters", "--json")] == ["Odile", "Odile (2)"]


def test_a_hero_survives_a_handover_and_is_still_renewed(bring, tmp_path, cli, monkeypatch):
    bring(hero())
    sheets = cli("characters", "--json")
    monkeypatch.setenv("COMPANION_DATA_DIR", str(tmp_path / "another GM"))
    cli("import", write(tmp_path / "all.json", sheets))
    assert cli("characters", "--json") == sheets
    assert len(bring(hero(level=4))[1]) == 8


def test_a_campaign_with_no_edition_becomes_draw_steel_in_the_same_step(bring, folder):
    bring(hero())
    assert "now uses Draw Steel rules" in bring.printed
    laptop = Laptop(folder)
    assert laptop.session.table.house_rules(POWER) == {"edition": "released"}
    laptop.edit(lambda editor: editor.journal.undo_or_redo(undoing=True))
    assert laptop.session.table.house_rules(POWER) == {}
    laptop.set(edition="2d6")
    _, moves = bring(hero())
    assert ("Draw Steel" in bring.printed, moves["Grab"]["setup"]["edition"]) == (False, "released")
    laptop.close()


@pytest.mark.parametrize("amount", ["1d6 - 1", "M-1"])
def test_a_bonus_is_not_added_to_a_number_that_is_taken_off(amount):
    bonuses = Bonuses(damage=2, level=1, scores={}, forced_movement={})
    assert tier_text(f"{amount} damage", bonuses) == f"2 + {amount} damage"
