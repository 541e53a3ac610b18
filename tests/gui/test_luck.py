def test_cursed_dice_are_told_apart_from_the_apps(party, cli):
    for seed in range(25):
        cli("roll", "power-roll", "--faces", "1,2", "--who", "Korva")
        cli("roll", "power-roll", "--seed", seed, "--who", "Zoë")
    party.menu("Table", "Are my dice cursed")
    party.finish_job()
    assert "Not cursed" in party.reads()
    party.choose("Which dice", "Real dice")
    assert "Really unusual" in party.reads()
    assert party.find("Outcomes seen").accessibleDescription().startswith("Tier 1: 25 seen, 13.8 expected")
    assert party.find("Faces seen").accessibleDescription().startswith("1: 25 seen, 5.0 expected")
    party.choose("Whose rolls", "Zoë")
    assert "Too few rolls" in party.reads()


def test_a_costly_roll_is_shown_at_once_and_its_odds_are_stored_later(gm):
    gm.press("Ctrl+4")
    gm.type("Expression", "173d17")
    gm.click("Against: A number", "Roll")
    campaign = gm.window.context.campaign.stored
    assert gm.result == "Success"
    gm.wait(lambda: campaign.late_odds.newest_owed() is None)
    assert [each.chance for each in campaign.late_odds.chances_of(campaign.history.entry(1))] == [0, 1]


def test_a_roll_whose_odds_are_out_of_reach_is_owned_up_to(gm, cli):
    cli("roll", "1000d1000", "--target", 5)
    gm.menu("Table", "Are my dice cursed")
    gm.finish_job()
    assert "1 roll with unknown odds" in gm.reads()
