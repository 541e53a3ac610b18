import pytest


@pytest.fixture
def roller(gm):
    gm.press("Ctrl+4")
    return gm


def test_an_expression_is_echoed_charted_and_rolled(roller, load_dice):
    roller.type("Expression", "4d6kh3 strength")
    assert "four 6-sided dice: keep the highest 3" in roller.reads()
    assert roller.figures["mean"] == "12.2"
    assert roller.find("Chance of at least each total").bins[-2].text == "17: 4.17%, at least 5.79%"
    load_dice(1, 6, 5, 4)
    roller.press("Return")
    assert roller.result == "15"
    assert "strength" in roller.log[0]
    assert roller.find("Expression").hasFocus()
    assert roller.find("Expression").selectedText() == "4d6kh3 strength"
    roller.click("Against: A number")
    roller.type("Target", 18)
    assert roller.odds == ["98.4%", "1.6%"]


def test_die_buttons_saved_rolls_real_dice_and_amending(roller):
    roller.click("d8", "d8", "d4")
    assert roller.formula == "2d8 + 1d4"
    roller.save_roll("Smite")
    roller.click("Enter my dice…", "8", "1", "4", "Amend")
    roller.type("Expression", "d4+2d8kh1")
    roller.click("Amend", "Custom roll", "Clear")
    assert roller.log[0].startswith("GM · Smite: 12")
    assert not roller.find("Roll").isEnabled()


def test_a_die_button_after_a_comma_adds_no_plus(roller):
    roller.type("Expression", "max(d8,")
    roller.click("d6")
    assert roller.find("Expression").text() == "max(d8,1d6"


def test_a_die_button_adds_its_die_after_a_label_and_before_a_comment(roller):
    roller.type("Expression", "1d8[arrow #2] # at night")
    roller.click("d6")
    assert roller.find("Expression").text() == "1d8[arrow #2] + 1d6 # at night"


def test_a_mistake_points_at_its_column(roller):
    roller.type("Expression", "4d6r1")
    assert "Column 4" in roller.reads()
    assert "4d6▸r1" in roller.reads()
    assert not roller.find("Roll").isEnabled()
    roller.press("Ctrl+R")
    assert roller.log == []


def test_odds_out_of_reach_still_roll_and_work_in_hand_does_not_hold_up_quitting(roller):
    roller.type("Expression", "1000d1000")
    roller.wait(lambda: "out of reach" in roller.reads())
    roller.click("Roll")
    assert 1000 <= int(roller.result) <= 10**6
    roller.type("Expression", "1500d20")
    roller.restart()
    assert roller.formula == "1500d20"


def test_a_homebrew_becomes_a_tab_reloads_and_leaves_its_rolls(gm, load_dice, folder):
    gm.menu("File", "New homebrew")
    gm.choose("Start from", "d20 check")
    gm.answer("Name", 'My "d20"')
    path = folder / "homebrew" / "My d20.toml"
    assert gm.homebrew_tabs == ['My "d20"']
    assert gm.odds == ["70%", "30%"]
    load_dice(3, 15)
    gm.click("Modifier: more", "Advantage", "Roll")
    log, text = gm.log, path.read_text("utf-8")
    assert "Success" in log[0]

    path.write_text(text.replace("from = 0", "from = oops"), "utf-8")
    gm.wait(lambda: "My d20.toml" in gm.reads() and "oops" in gm.reads())
    assert gm.odds == ["65%", "35%"]
    path.write_text(text.replace("from = 0", "from = 1").replace("modifier", "skill"), "utf-16")
    gm.wait(lambda: gm.odds == ["75%", "25%"])
    assert "oops" not in gm.reads()
    assert gm.all("Skill")
    assert "modifier 1 no longer fits" in gm.reads()
    gm.press("R")
    assert "has changed since" in gm.reads()

    path.unlink()
    gm.wait(lambda: gm.homebrew_tabs == [])
    assert gm.log == log
    assert gm.formula == "2d10"
    gm.click("Amend")
    assert "not installed" in gm.reads()
