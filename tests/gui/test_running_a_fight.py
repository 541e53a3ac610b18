"""Turns, counters and changed hits in the window, and how few clicks the commonest jobs take."""

from contextlib import contextmanager

import pytest

from tests.gameplay.fight import POWER, listed_roll, sheet
from tests.heroes import hero, kit
from tests.statblocks import write


@pytest.fixture
def fight(gm, cli, tmp_path):
    """Korva and Tam against an ogre and a squad, in round 1. Korva's Crack is aimed at the ogre."""
    crack = listed_roll("Crack", "9 damage; push 2; prone", spends={"Fury": 3}, cost="3 Fury", text="Effect: It rings.")
    brace = {"name": "Brace", "system": POWER, "action": "triggered", "text": "Take half."}
    counters = {"Fury": 4, "Surges": 2, "Recoveries": 8}
    stats = {"stamina": 12, "level": 1, "resource": "Fury", "resource_per_turn": "1d3", "counters": counters}
    characters = [
        sheet("Korva", crack, abilities=[brace], **stats),
        sheet("Tam"),
        sheet("Ogre", listed_roll("Club", "40 damage"), foe=True, stability=1),
        sheet("Rats", foe=True, minions=4, max_stamina=4, with_captain={"stamina": 2}),
    ]
    gm.choose("Rules", "Draw Steel")
    cli("import", write(tmp_path / "fight.json", characters))
    gm.wait(lambda: bool(gm.all("Korva")))
    gm.click("Start a fight", "Korva", "Crack", "Target Ogre")
    return gm


def state(user, name):
    return user.find(name).accessibleDescription().split(". ")[1]


@contextmanager
def in_clicks(user, count):
    before = user.clicks
    yield
    assert user.clicks - before == count


def test_someone_with_no_characters_meets_no_fight(gm):
    assert gm.all("Start a fight") == []
    gm.press("F")
    assert gm.events == []


def test_a_turn_with_a_condition_and_a_save_ends_in_one_click(fight, load_dice):
    fight.click("Tam", "Start Tam’s turn", "Stamina and conditions of Tam")
    fight.choose("It lasts", "Save ends")
    fight.click("Dazed")
    fight.choose("It lasts", "End of turn")
    fight.click("Slowed", "Close")
    load_dice(6)
    with in_clicks(fight, 1):
        fight.click("End Tam’s turn")
    assert state(fight, "Tam") == "30 of 30 · has acted"
    fight.press("Ctrl+Z")
    assert state(fight, "Tam") == "30 of 30 · dazed · slowed · taking their turn"


def test_one_key_goes_through_a_round(fight, load_dice):
    load_dice(3)
    for name in ("Korva", "Ogre", "Tam", "Rats"):
        fight.click(name)
        fight.press("F")
    fight.press("F", "F")
    assert (fight.find("Malice").text(), len(fight.all("Round 2"))) == ("Malice 7", 1)
    fight.click("Korva")
    assert fight.find("Fury").text() == "Fury 7"


def test_a_hit_is_halved_and_applied_in_two_clicks(fight):
    fight.click("Roll")
    assert "stability 1" in fight.result_rows["Ogre"]
    assert "It rings." in fight.reads(fight.window.result)
    with in_clicks(fight, 2):
        fight.click("Half damage to Ogre", "Apply")
    assert state(fight, "Ogre") == "26 of 30 · prone"


def test_a_hit_gets_more_damage_and_another_condition(fight):
    fight.click("Roll", "Change the hit on Ogre", "Prone")
    fight.choose("Add a condition", "Dazed")
    fight.answer("More or less damage", "three")
    assert "is not an amount" in fight.reads()
    fight.answer("More or less damage", "+3")
    fight.click("Apply")
    assert state(fight, "Ogre") == "18 of 30 · dazed"


def test_a_recovery_takes_two_clicks_and_healing_two_and_the_number(fight):
    with in_clicks(fight, 2):
        fight.click("Stamina and conditions of Korva", "Spend a Recovery")
    with in_clicks(fight, 2):
        fight.click("Stamina and conditions of Korva")
        fight.press("8")
        fight.click("Heal")
    assert state(fight, "Korva") == "30 of 30 · Fury 4 · 2 surges · 7 recoveries"


def test_a_foe_is_marked_again_in_three_clicks_and_the_mark_gives_its_edge(fight):
    fight.click("Stamina and conditions of Rats")
    fight.type("Another condition", "Marked")
    fight.choose("It gives", "An edge against them")
    fight.click("Add", "Close")
    with in_clicks(fight, 3):
        fight.click("Stamina and conditions of Ogre", "Marked", "Close")
    assert "edge +2 (Ogre is marked)" in fight.reads()


def test_dice_typed_as_an_amount_are_thrown(fight, load_dice):
    load_dice(6)
    fight.click("Stamina and conditions of Ogre")
    fight.answer("Amount", "1d6+1")
    assert state(fight, "Ogre") == "23 of 30"


def test_a_number_field_keeps_what_is_typed_and_refuses_it_whole(fight):
    fight.click("Fury")
    fight.answer("Fury", "1d6")
    assert "1d6" in fight.reads()
    fight.answer("Fury", "6")
    assert fight.find("Fury").text() == "Fury 6"


def test_typing_in_a_counters_box_replaces_its_number(fight):
    fight.click("Fury")
    fight.press("2", "Return")
    assert fight.find("Fury").text() == "Fury 2"


def test_ending_a_turn_warns_of_a_hit_and_of_bleeding_that_were_forgotten(fight):
    fight.click(
        "Start Korva’s turn", "Stamina and conditions of Korva", "Bleeding", "Close", "Roll", "End Korva’s turn"
    )
    assert "Korva · Crack on Ogre: to apply, bleeding due." in fight.reads()
    fight.click("Show it", "Apply")
    assert state(fight, "Ogre") == "21 of 30 · prone"


def test_a_hit_can_still_be_halved_after_a_triggered_action(fight):
    fight.click("Roll", "Brace", "Use", "Half…", "Half damage to Ogre", "Apply")
    assert state(fight, "Ogre") == "26 of 30 · prone"


def test_a_turn_moves_no_row_of_the_roster(table):
    table.click("Start a fight", "Brother Anselm of the Marsh")
    place = table.find("Wren").geometry()
    for _ in ("start", "end"):
        table.press("F")
        assert table.find("Wren").geometry() == place


def test_a_move_pays_and_then_says_that_it_cannot_be_paid_for(fight):
    fight.click("Roll")
    assert fight.find("Fury").text() == "Fury 1"
    assert "cannot be paid for" in fight.worth("Crack")
    fight.press("V")
    assert fight.find("Fury").text() == "Fury 4"


def test_a_triggered_action_with_no_roll_is_read_and_used(fight):
    fight.click("Brace")
    assert "Take half." in fight.reads()
    fight.click("Use")
    assert "used this round" in fight.worth("Brace")


def test_bleeding_is_offered_after_a_main_action(fight, load_dice):
    fight.click("Stamina and conditions of Korva", "Bleeding", "Close")
    load_dice(5, 5, 4)
    fight.click("Roll", "Bleeding: 1d6 + 1")
    assert state(fight, "Korva").startswith("7 of 30 · bleeding")


def test_a_hit_that_would_kill_says_so(fight):
    fight.click("Stamina and conditions of Korva")
    fight.answer("Amount", 14)
    fight.click("Ogre", "Club", "Target Korva")
    assert fight.figures["kills them"] == "100%"
    fight.click("Roll", "Apply")
    assert state(fight, "Korva").startswith("dead")


def test_a_squad_gets_a_captain(fight):
    fight.click("Stamina and conditions of Rats")
    fight.choose("Captain", "Ogre")
    assert "24" in fight.reads()
    fight.click("Close", "Target Rats")
    assert fight.figures["expected drops"] == "1"


def test_the_gm_adds_a_counter_in_another_game(fight):
    fight.press("Ctrl+3")
    fight.menu("Characters", "Counters")
    fight.answer("A new counter", "Chi")
    fight.click("Close", "Chi: more", "Chi: more")
    assert fight.find("Chi").text() == "Chi 2"


def test_the_kit_that_the_table_chose_is_kept_when_the_hero_is_imported_again(gm, cli, tmp_path):
    kits = [kit("Reed", 3, melee=(1, 1, 1)), kit("Oak", 3, melee=(0, 0, 4))]
    file = write(tmp_path / "odile.ds-hero", hero(kits=kits))
    cli("import", file)
    gm.wait(lambda: bool(gm.all("Odile")))
    gm.right_click("Odile")
    gm.pick("Melee damage of the Oak kit")
    cli("import", file)
    assert cli("characters", "--json")[0]["rolls"][0]["damage"] == {"tier_1": "4", "tier_2": "6", "tier_3": "12"}


def test_twins_share_a_row_whatever_the_case_of_their_keywords(gm, cli, tmp_path):
    darts = [listed_roll(f"Dart ({way.lower()})", "2 damage", keywords=[way]) for way in ("Melee", "Ranged")]
    cli("import", write(tmp_path / "wren.json", [sheet("Wren", *darts)]))
    gm.wait(lambda: bool(gm.all("Wren")))
    gm.click("Wren")
    assert gm.find("Dart (melee)").isAncestorOf(gm.find("Dart (ranged)"))


def test_melee_and_ranged_twins_with_equal_numbers_share_a_row(gm, cli, tmp_path):
    cli("import", write(tmp_path / "odile.ds-hero", hero(kits=[kit("Reed", 3)])))
    gm.wait(lambda: bool(gm.all("Odile")))
    gm.click("Odile", "Dart (melee)")
    assert gm.find("Dart (melee)").isAncestorOf(gm.find("Dart (ranged)"))
    gm.click("Dart (ranged)")
    assert gm.find("Dart (ranged)").isChecked()
