"""What each audience is shown, and what is absent from their view."""

import pytest
from msgspec.structs import replace

from companion.dice.faces import RandomFaces, TypedFaces
from companion.errors import InputError
from companion.gameplay.choosing.restoring import with_stored_roll_set_up
from companion.gameplay.editing.saving import new_move


@pytest.fixture
def secret(laptop):
    """A secret roll of Korva's, at a difficulty that players must not learn."""
    laptop.pick("Korva", "Sneak")
    laptop.secret()
    laptop.set(difficulty="epic")
    return laptop.roll(3, 3, 3, 3)


def show_foes(laptop):
    options = laptop.session.table.options
    laptop.edit(lambda editor: editor.edit_options("show", options, replace(options, show_foe_numbers=True)))


def called(laptop):
    """Korva's phone, once the GM has called for the roll in hand."""
    laptop.session.call_for_roll([laptop.character("Korva").id])
    return laptop.phone("Korva")


def save(laptop):
    saved = new_move(laptop.shown, "Creep", with_scene=True, with_this_roll=False)
    laptop.edit(
        lambda editor: editor.update_characters("save", [laptop.now.character.id], lambda c: c.with_move(saved))
    )
    laptop.pick("Korva", "Creep")


@pytest.mark.parametrize(
    "then",
    [
        save,
        lambda laptop: (laptop.secret(), laptop.secret(False)),
        lambda laptop: laptop.restart(),
        lambda laptop: laptop.restart(killed=True) or laptop.pick("Korva", "Sneak"),
        lambda laptop: laptop.pick("Korva", "Pistols"),
        lambda laptop: laptop.roll(),
    ],
    ids=["saving", "secret on and off", "a restart", "a kill", "another move", "an open roll"],
)
def test_a_secret_rolls_odds_stay_off_the_display(laptop, secret, then):
    then(laptop)
    assert laptop.shown.setup["difficulty"] == "epic"
    assert (laptop.display().odds, laptop.display().heading, laptop.display().formula) == (None, "", "")


def test_secret_outlasts_a_restart_with_the_rest_of_the_roll(laptop):
    laptop.pick("Korva", "Sneak")
    laptop.secret()
    laptop.restart()
    assert laptop.roll().secret


@pytest.mark.parametrize(
    "again",
    [
        lambda session, _: session.repeat(RandomFaces(1)),
        lambda session, first: session.reroll(first.id, "", RandomFaces(1)),
    ],
    ids=["a repeat", "a re-roll"],
)
def test_a_secret_made_from_an_open_roll_hides_that_games_odds(laptop, again):
    laptop.pick("Korva", "Sneak")
    first = laptop.roll(3, 3, 3, 3)
    laptop.pick("Korva", "Fist")
    laptop.secret()
    again(laptop.session, first)
    laptop.restart(killed=True)
    laptop.pick("Korva", "Sneak")
    assert laptop.display().odds is None


def test_what_was_set_up_in_secret_stays_off_the_display_even_unrolled(laptop):
    laptop.pick("Korva", "Sneak")
    laptop.secret()
    laptop.set(difficulty="epic")
    laptop.secret(False)
    assert laptop.display().odds is None


@pytest.mark.parametrize(
    "then",
    [
        lambda laptop, secret: laptop.session.reveal(secret.id),
        lambda laptop, _: laptop.session.show_to_players(),
    ],
    ids=["revealing", "the GM's word"],
)
def test_the_display_shows_the_odds_again(laptop, secret, then):
    then(laptop, secret)
    assert laptop.display().heading == "Sneak, epic"


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_revealing_one_of_two_secrets_does_not_give_away_the_other(laptop, secret, order):
    laptop.secret()
    laptop.set(difficulty="easy")
    laptop.roll()
    laptop.session.reveal(order[0])
    assert laptop.display().odds is None
    laptop.session.reveal(order[1])
    assert laptop.display().odds


def test_revealing_a_secret_does_not_give_away_one_that_is_being_set_up(laptop, secret):
    laptop.secret()
    laptop.set(difficulty="easy")
    laptop.secret(False)
    laptop.pick("Ogre", "Notice")
    laptop.roll()
    laptop.session.reveal(secret.id)
    assert laptop.display().odds is None


def test_repeating_or_restoring_an_amended_contest_keeps_the_foes_numbers_hidden(laptop):
    laptop.pick("Korva", "Fist")
    laptop.target("Ogre")
    entry = laptop.roll()
    entry = laptop.amend(entry, modifier=1)
    again = laptop.session.repeat(TypedFaces([1, 2, 3, 4, 5]))
    assert laptop.seen_by(None, again).arithmetic_lines == ("1 + 2, modifier +1 = 4",)
    laptop.target()
    laptop.choose(lambda now: with_stored_roll_set_up(now, entry))
    assert laptop.display().formula == "2d10 + 1 vs Ogre"


@pytest.mark.parametrize("audience", [None, "Korva"])
def test_a_secret_roll_does_not_name_the_monster_who_made_it(laptop, audience):
    laptop.pick("Ogre", "Club")
    laptop.secret()
    view = laptop.seen_by(audience, laptop.roll())
    assert (view.title, view.outcome_label, view.hands, view.arithmetic_lines) == ("GM", "Secret", (), ())


def test_a_chosen_foe_is_not_on_the_display_unless_the_campaign_says_so(laptop):
    laptop.pick("Ogre", "Club")
    assert "Ogre" not in repr(laptop.display())
    show_foes(laptop)
    assert laptop.display().formula == "2d10 + 4"


def test_a_foes_roll_gives_its_outcome_and_total_only(laptop):
    laptop.pick("Ogre", "Club")
    entry = laptop.roll(9, 8)
    view = laptop.seen_by(None, entry)
    assert (view.outcome_label, view.arithmetic_summary, view.arithmetic_lines, view.hands, view.damage) == (
        "Tier 3",
        "total 21",
        (),
        (),
        "",
    )
    show_foes(laptop)
    assert laptop.seen_by("Korva", entry).damage == "12 damage"


def test_a_hero_against_a_foe_has_odds_but_not_the_foes_dice(laptop):
    laptop.pick("Korva", "Fist")
    laptop.target("Ogre")
    view = laptop.display()
    assert (view.formula, view.modifier_reasons_text, view.odds.spread) == ("2d10 vs Ogre", "", None)
    assert laptop.seen_by(None, laptop.roll(5, 5, 1, 2, 3)).arithmetic_lines == ("5 + 5 = 10",)


def test_a_group_test_gives_each_player_their_own_arithmetic_only(laptop):
    laptop.pick("Korva", "Might")
    laptop.set(test_by="group")
    laptop.target("Korva", "Tam")
    entry = laptop.roll(5, 6, 7, 8)
    for name, step in (
        ("Korva", "Korva: Success, consequence (5 + 6 + 2"),
        ("Tam", "Tam: Success, consequence (7 + 8"),
    ):
        view = laptop.seen_by(name, entry)
        assert [text[: len(step)] for text in view.arithmetic_lines] == [step]
        assert [hand.owner for hand in view.hands] == [name]


def test_only_the_gm_sees_a_note(laptop):
    entry = laptop.roll()
    laptop.session.actions.annotate(entry, "a traitor")
    assert "traitor" not in repr(laptop.seen_by(None, entry))


def test_a_player_cannot_change_the_gms_side_of_a_call(laptop):
    laptop.pick("Korva", "Sneak")
    with pytest.raises(InputError, match="cannot be changed"):
        called(laptop).set_value("difficulty", "easy")


def test_in_a_secret_call_a_players_edge_joins_the_gms_unseen(laptop):
    laptop.pick("Korva", "Might")
    laptop.secret()
    laptop.set(edges=1)
    player = called(laptop)
    assert [each.value for each in player.controls] == [0, 0]
    player.set_value("edges", 1)
    assert player.checked_roll(player.serial, real_dice=False).setup["edges"] == 2


def test_a_secret_call_takes_no_real_dice(laptop):
    laptop.pick("Korva", "Sneak")
    laptop.secret()
    with pytest.raises(InputError, match="no real dice"):
        called(laptop).checked_roll(None, real_dice=True)


def test_revealing_a_called_secret_shows_its_scene(laptop):
    laptop.pick("Korva", "Sneak")
    laptop.secret()
    entry = laptop.session.actions.roll(called(laptop).selection.resolved, TypedFaces([3, 3, 3, 3]))
    laptop.secret(False)
    assert laptop.display().odds is None
    laptop.session.reveal(entry.id)
    assert laptop.display().odds


def test_a_call_that_has_lost_its_move_is_dropped(laptop):
    laptop.pick("Korva", "Sneak")
    player = called(laptop)
    laptop.edit(
        lambda editor: editor.update_characters("delete", [player.character_id], lambda c: replace(c, moves=()))
    )
    player.catch_up(laptop.session.table, player.called_roll.call, answers={})
    assert player.called_roll is None


def test_an_export_calls_a_roll_hidden_only_until_its_foe_is_shown(laptop, cli):
    def set_hidden(hidden):
        ogre = laptop.character("Ogre")
        laptop.edit(lambda editor: editor.edit_character("hide", ogre, replace(ogre, hidden=hidden)))

    set_hidden(True)
    laptop.pick("Ogre", "Club")
    laptop.roll(5, 5)
    assert "hidden from the players" in cli("history", "--csv")
    set_hidden(False)
    assert "hidden from the players" not in cli("history", "--csv")
