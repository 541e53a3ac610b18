def test_amending_keeps_the_dice_and_the_original(gm, load_dice, cli):
    load_dice(7, 4)
    gm.click("Roll", "Amend", "Edge")
    assert "Tier 2 (7 + 4 + 2 = 13)" in gm.reads()
    gm.click("Amend")
    assert gm.result == "Tier 2"
    assert "Was Tier 1 (7 + 4 = 11); amended to 1 edge" in gm.log[0]
    (roll,) = cli("history", "--json")
    assert (roll["total"], roll["earlier"][0]["total"]) == (13, 11)


def test_amending_rolls_only_new_dice_and_never_twice(gm, load_dice, cli):
    gm.press("Ctrl+3")
    load_dice(2, 3, 7, 8, 5)
    gm.click("Roll", "Amend", "Boosted", "Amend")
    gm.click("Amend", "Boosted", "Amend", "Amend", "Boosted", "Amend")
    (roll,) = cli("history", "--json")
    assert [each["faces"] for each in [*roll["earlier"], roll]] == [[2, 3, 7, 8], [2, 3, 5, 7, 8]] * 2


def test_amending_real_dice_asks_for_the_new_ones(gm, cli):
    gm.press("Ctrl+2")
    gm.type("Modifier", 40)
    gm.click("Enter my dice…")
    gm.answer("Faces", "1 1 1 8")
    gm.click("Amend")
    gm.type("Modifier", 0)
    gm.click("Amend", "6")
    assert cli("history", "--json")[0]["faces"] == [1, 1, 1, 8, 6]
    assert gm.result == "Success 1"


def test_a_misclick_is_voided_and_that_is_taken_back(gm):
    gm.press("Ctrl+R", "V")
    assert gm.result.startswith("Voided")
    assert "voided" in gm.log[0]
    assert not gm.all("Amend")
    gm.click("More")
    gm.pick("Undo the void")
    assert "voided" not in gm.log[0]


def test_amending_one_targets_edges(table, load_dice, cli):
    load_dice(5, 4)
    table.click(
        "Korva", "Target Warden", "Target Jade Ogre", "Roll", "Amend", "Warden: Edge", "Remove Jade Ogre", "Amend"
    )
    assert cli("history", "--json")[0]["parts"] == [{"name": "Warden", "total": 13, "outcome": "tier_2"}]


def test_an_opponent_keeps_their_own_dice_when_another_is_amended_away(table, load_dice):
    table.press("Ctrl+3", "2")
    load_dice(3, 4, 1, 1, 4, 4)
    table.click("Target Giant Leech", "Target Warden", "Roll", "Amend", "Remove Giant Leech", "Amend")
    assert "Beats none (7 against 8" in table.log[0]
