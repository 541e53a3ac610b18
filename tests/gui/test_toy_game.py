"""A game that the window has never heard of gets wounds and counters by declaring them."""

import pytest
from msgspec.structs import replace

from companion.dice.die import Die
from companion.dice.pool import Pool
from companion.engine.character_rules import CharacterRules, Targeting
from companion.engine.check import Reroll, Side, against_target
from companion.engine.controls import optional_number
from companion.engine.counters import FOES_SIDE, CounterRule
from companion.engine.effects.clauses import Vocabulary
from companion.engine.fight import FightRules
from companion.engine.game import Game
from companion.engine.rerolls import RerollRules
from companion.games.registry import GAMES
from tests.statblocks import write

HIT_POINTS = optional_number("hit_points", "Hit points", "Full if left empty.", -99, 99)
MOST_HIT_POINTS = optional_number("most_hit_points", "Most hit points", "When unhurt.", 1, 99)
GRIT = CounterRule(name="Grit", singular="grit", help="One buys a re-roll.")
DOOM = CounterRule(name="Doom", singular="doom", help="The foes share it.", side=FOES_SIDE)


class Brawlers(CharacterRules):
    stat_controls = (MOST_HIT_POINTS,)

    def targeting(self, values):
        return Targeting(role="target", joined_by="at")


class Bruises(FightRules):
    health_control = HIT_POINTS
    full_health_control = MOST_HIT_POINTS
    conditions = ("dizzy",)
    vocabulary = Vocabulary(conditions=conditions)


def rule(setup):
    return replace(against_target(Side(Pool(1, Die(6))), 4), reroll=Reroll("Try again"))


BRAWL = Game(
    id="brawl",
    title="Brawl",
    controls=(),
    rule=rule,
    character_rules=Brawlers(),
    counter_rules=(GRIT, DOOM),
    reroll_rules=RerollRules(GRIT),
    fight=Bruises(),
)


@pytest.fixture
def brawl(monkeypatch, gm, cli, tmp_path):
    """Ada's Punch is aimed at the Bouncer."""
    monkeypatch.setitem(GAMES, BRAWL.id, BRAWL)
    punch = {"name": "Punch", "system": "brawl", "effects": {"success": "3 damage; dizzy"}}
    characters = [
        {"name": "Ada", "rolls": [punch], "stats": {"brawl": {"most_hit_points": 9, "counters": {"Grit": 2}}}},
        {"name": "Bouncer", "foe": True, "rolls": [], "stats": {"brawl": {"most_hit_points": 8}}},
    ]
    cli("import", write(tmp_path / "brawl.json", characters))
    gm.restart()
    gm.window.tabs.choose(list(GAMES).index("brawl"))
    gm.click("Ada", "Target Bouncer")
    return gm


def state(user, name):
    return user.find(name).accessibleDescription().split(". ")[1]


def test_a_roll_is_applied_and_taken_back_among_wounds_by_hand(brawl, load_dice):
    load_dice(5)
    brawl.click("Roll", "Apply", "Hit points and conditions of Bouncer")
    brawl.answer("Amount", 5)
    assert state(brawl, "Bouncer") == "down"
    brawl.click("Dismiss", "Undo")
    assert state(brawl, "Bouncer") == "3 of 8"
    brawl.press("Ctrl+Z", "Ctrl+Z")
    assert state(brawl, "Bouncer") == "5 of 8 · dizzy"


def test_a_reroll_spends_a_creatures_counter_and_the_sheet_sets_it(brawl, load_dice):
    load_dice(1, 2)
    brawl.click("Roll", "Try again (2 Grit left)")
    assert state(brawl, "Ada") == "9 of 9 · 1 grit"
    brawl.click("Edit the sheet")
    brawl.type("Grit", 4)
    brawl.click("Save")
    assert brawl.events[0] == "Edit Ada’s sheet (Ada: Grit 1 → 4)"


def test_a_side_has_a_button_for_its_counter(brawl):
    brawl.click("Doom")
    brawl.answer("Doom", 7)
    assert (brawl.find("Doom").text(), brawl.all("Hero tokens")) == ("Doom 7", [])


def test_a_game_with_no_wounds_opens_no_dialog_for_them(brawl):
    brawl.press("Ctrl+2", "W")
    assert brawl.front() is brawl.window
    assert "Runepunk has no wounds or conditions to keep." in brawl.reads()
