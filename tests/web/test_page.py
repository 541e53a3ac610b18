"""The player's page, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.heroes import hero
from tests.statblocks import full_statblock, write
from tests.web.conftest import ODD_NAME, choose_game, roll, tap, text


def odds(page):
    return expect(page.locator(".outcome b"))


@pytest.fixture
def odile(page, host, cli, tmp_path):
    """The phone of an imported hero, with two chiefs at the table."""
    cli("import", write(tmp_path / "a.ds-hero", hero(4)), write(tmp_path / "chief.json", full_statblock(stamina="12")))
    host.wait(lambda: bool(host.all("Odile")))
    host.click("Monsters…")
    host.type("Search the monsters", "chief")
    host.click("How many: more", "Bring to the table", "Close", "Phones are on", "Odile", "Close")
    tap(page, "Table", "Play someone else", "Give up", "Odile")
    text(page, "formula").to_have_text("2d10 + 3")
    return page


def test_a_player_reads_the_windows_odds_and_rolls(page, host, load_dice):
    host.press("Ctrl+P")
    host.click("Korva", "Edge")
    tap(page, "Edge")
    odds(page).to_have_text(host.odds)
    host.click("GM", "Bane")
    load_dice(8, 6)
    tap(page, "Roll")
    text(page, "result strong").to_have_text("Tier 3")
    text(page, "formula").to_have_text("2d10 + 2")
    host.wait(lambda: host.result == "Tier 3")
    assert host.log[0].startswith("Korva · Hammer")
    assert "Tier 3" in host.reads(host.window.display)
    assert host.formula == "2d10 - 2"


def test_a_hero_fights_and_only_the_gm_applies_it(odile, host, load_dice):
    text(odile, "brief").to_have_text("40 · Surges 0")
    expect(odile.get_by_label("Dart (ranged)")).to_have_text("Dart (ranged) +38.128%")
    tap(odile, "Targets", "Reed Chief 1", "Flanking")
    text(odile, "odds").to_contain_text("edge +2 (flanking)")
    load_dice(5, 5)
    tap(odile, "Roll")
    text(odile, "result").to_contain_text("Tier 2 8 damage")
    host.wait(lambda: bool(host.all("Apply")))
    assert host.result_rows == {"Reed Chief 1": "7 damage | 12 → 5 | prone"}


def test_a_player_sees_a_condition_and_saves_against_it_with_a_token(odile, host, load_dice):
    host.click("Hero tokens")
    host.answer("Hero tokens", 1)
    host.click("Stamina and conditions of Odile")
    host.choose("It lasts", "Save ends")
    host.click("Weakened", "Close")
    text(odile, "state").to_have_text("weakened")
    load_dice(2)
    tap(odile, "Save")
    text(odile, "odds h2").to_have_text("Save against weakened")
    roll(odile)
    roll(odile, "Hero token (1 left)")
    text(odile, "state").to_have_text("")
    text(odile, "party h2").to_have_text("Hero tokens: 0")


@pytest.mark.parametrize("size", [(360, 640), (640, 360)], ids=str)
def test_roll_and_its_modifiers_stay_in_view_however_far_the_list_is_scrolled(odile, size):
    odile.set_viewport_size({"width": size[0], "height": size[1]})
    tap(odile, "Escape Grab")
    text(odile, "odds h2").to_have_text("Escape Grab")
    for name in ("roll", "target", "quick", "tabs", "odds h2"):
        text(odile, name).to_be_in_viewport(ratio=1)


def test_plain_dice_have_percentages_and_a_difficulty_its_odds(page):
    choose_game(page, "Dice")
    page.locator("#quick").get_by_label("Dice", exact=True).fill("")
    page.keyboard.type("2d2")
    expect(page.locator(".outcome")).to_have_text(["225%100%", "350%75%", "425%25%"])
    choose_game(page, "Runepunk")
    tap(page, "More")
    page.get_by_label("Modifier", exact=True).fill("4")
    expect(page.locator("#quick").get_by_label("Difficulty")).to_contain_text("Hard -3 · 65.5%")


def test_real_dice_and_a_reroll(page, cli):
    choose_game(page, "Runepunk")
    tap(page, "My dice")
    page.get_by_label("Faces").fill("1 1 1 8")
    tap(page, "Record")
    text(page, "error").to_contain_text("exploding Chaos die")
    page.get_by_label("Faces").fill("1 1 1 8 2")
    text(page, "error").to_be_hidden()
    roll(page, "Record")
    text(page, "result strong").to_have_text("Failure")
    tap(page, "My dice")
    roll(page, "Re-roll")
    text(page, "log li").to_have_count(2)
    assert [(each["real_dice"], each["reroll_of"]) for each in cli("history", "--json")] == [(True, None), (False, 1)]


def test_a_call_says_what_it_is_and_the_gms_part_is_fixed(odile, host):
    host.click("Odile", "Test", "Difficulty: Hard", "Call for this roll")
    text(odile, "odds h2").to_have_text("The GM calls for Might, hard test")
    odds(odile).to_have_text(host.odds)
    tap(odile, "More")
    expect(odile.get_by_label("Difficulty")).to_have_count(0)
    roll(odile)
    text(odile, "result").to_contain_text("hard test")
    text(odile, "odds h2").to_have_text("Dart (melee)")


def test_a_call_goes_to_several_and_can_be_withdrawn(page, new_page, host):
    other = new_page()
    tap(other, ODD_NAME)
    text(other, "formula").to_have_text("2d10 + 2")
    host.click("Korva", "Bane", "Call several…", "Call")
    for phone in (page, other):
        text(phone, "formula").to_have_text("2d10")
    host.click("Withdraw a call")
    host.pick("Korva")
    text(page, "error").to_have_text("The GM is no longer calling for that roll.")
    text(page, "formula").to_have_text("2d10 + 2")
    text(other, "odds h2").to_have_text("The GM calls for Hammer")


def test_a_secret_call_shows_no_odds_and_takes_no_real_dice(page, host):
    tap(page, "My dice")
    host.press("Ctrl+2")
    host.click("Korva", "Secret", "Call for this roll")
    text(page, "odds").to_have_text("The GM calls for a secret rollThe GM is keeping this roll secret.")
    text(page, "own").to_be_disabled()
    roll(page)
    text(page, "result strong").to_have_text("Secret")


def test_a_new_homebrew_arrives_by_itself(page, host):
    host.menu("File", "New homebrew")
    host.answer("Name", "Mine")
    choose_game(page, "Mine")
    odds(page).to_have_text(host.odds)


def test_a_player_rolls_symbol_dice(page, host, load_dice):
    host.menu("File", "Campaign settings")
    host.click("We play Genesys", "Save")
    choose_game(page, "Genesys")
    text(page, "odds").to_contain_text("Advantage less threat")
    load_dice(7, 1, 12, 7, 8)
    tap(page, "Roll")
    text(page, "result").to_contain_text("Threat 2, Triumph")
    expect(page.locator("#result .die")).to_have_text(["sa", "-", "T", "tt", "ft"])


def test_a_hidden_foe_leaves_the_phone_until_the_gm_brings_them_out(odile, host):
    tap(odile, "Targets", "Reed Chief 1")
    host.right_click("Reed Chief 1")
    host.pick("Hidden from the players")
    text(odile, "targets").not_to_contain_text("Reed Chief 1")
    host.click("Reed Chief 1", "Target Odile", "Roll", "Odile", "Target Reed Chief 1", "Call for this roll")
    assert "Reed Chief 1 is hidden" in host.reads()
    text(odile, "log").to_contain_text("Secret")
    text(odile, "log").not_to_contain_text("Reed Chief 1")
    host.right_click("Reed Chief 1")
    host.pick("Hidden from the players")
    text(odile, "targets").to_contain_text("Reed Chief 1")


def test_a_right_to_left_name_does_not_turn_a_line_around(page):
    order = page.evaluate(
        """async () => {
            const { make } = await import("/dom.js");
            const text = document.body.appendChild(make("p", {}, "שרה: 30 → 20")).firstChild;
            const leftOf = (part) => {
                const range = new Range();
                range.setStart(text, text.data.indexOf(part));
                range.setEnd(text, text.data.indexOf(part) + 1);
                return range.getBoundingClientRect().left;
            };
            return ["20", "30", "שרה"].sort((one, other) => leftOf(one) - leftOf(other));
        }"""
    )
    assert order == ["שרה", "30", "20"]
