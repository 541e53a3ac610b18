def test_real_dice_typed_or_clicked(gm):
    gm.press("D")
    gm.answer("Faces", "11 4")
    assert "shows 1 to 10" in gm.reads()
    gm.answer("Faces", "0 4")
    assert gm.log == ["GM · Power Roll: Tier 2 (10 + 4 = 14, real dice)"]
    gm.press("Ctrl+2")
    gm.click("Enter my dice…")
    gm.answer("Faces", "3 4 5 8")
    assert "exploding Chaos die" in gm.reads()
    assert gm.window.context.results.on_player_display.id == 1
    gm.click("8", "2")
    assert gm.result == "Success 3"
    gm.click("Re-roll", "1", "1", "1", "2")
    assert gm.result == "Critical failure"


def test_the_app_rolls_the_rest_only_when_asked(gm, load_dice):
    gm.press("Ctrl+3", "D")
    load_dice(1, 2)
    gm.click("8", "8", "Roll the rest")
    assert gm.result == "Win by 13"
