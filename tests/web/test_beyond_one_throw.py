"""The round's odds, and a second throw, on a phone."""

from playwright.sync_api import expect

from tests.gameplay.test_round_odds import trio
from tests.statblocks import write
from tests.web.conftest import choose_game, roll, tap, text


def test_a_phone_has_the_rounds_odds_only_where_foes_numbers_are_shown(page, host, cli, tmp_path):
    host.choose("Rules", "Draw Steel")
    cli("import", write(tmp_path / "fight.json", trio()))
    host.wait(lambda: bool(host.all("Wren")))
    host.click("Phones are on", "Open all", "Close", "Start a fight")
    tap(page, "Table", "Play someone else", "Give up", "Wren", "Targets", "Warden")
    text(page, "odds h2").to_have_text("Cut on Warden")
    assert "this round" not in page.content()
    host.menu("File", "Campaign settings")
    host.click("Players see the foes’ numbers", "Save")
    text(page, "odds").to_contain_text("82.4% down this round, with Korva and Ilse")
    text(page, "moves").to_contain_text("82.4%")


def test_the_odds_follow_each_tap_on_a_die_and_those_dice_are_thrown(page, host, cli, load_dice):
    host.menu("File", "Campaign settings")
    host.click("We play Vampire", "Save")
    choose_game(page, "Vampire")
    load_dice(5, 2, 7, 1, 3)
    roll(page)
    offer = page.get_by_role("button", name="Re-roll", exact=True)
    expect(offer).to_contain_text("success 50%")
    tap(page, "Die 1: 5")
    expect(offer).to_contain_text("success 25%")
    load_dice(6, 9)
    roll(page, "Re-roll")
    text(page, "result strong").to_have_text("Success")
    expect(page.locator("#result .die")).to_have_text(["5", "6", "7", "9", "3"])
