"""The form that a phone draws: its player's selected roll, and all that they can choose."""

from typing import NamedTuple

from companion.dice.work_budget import BRIEF_BUDGET, INSTANT_BUDGET, Allowance
from companion.engine.chances import Odds
from companion.engine.controls import Choice, Layer
from companion.engine.counters import HEROES_SIDE
from companion.engine.moves import id_of
from companion.errors import InputError
from companion.gameplay.audience import Audience
from companion.gameplay.choosing.panel import Offered
from companion.gameplay.choosing.resolving import ResolvedRoll
from companion.gameplay.odds.calculations import odds_calculation, worth_calculation
from companion.gameplay.odds.comparing import (
    Worth,
    candidates,
    column_headings,
    figure_text,
    option_text,
    unknown_worth,
)
from companion.gameplay.odds.planned_view import planned_view
from companion.gameplay.players.player import PlayerSession
from companion.web.views import View, control_view, odds_view
from companion.words import joined

_BUDGET_PER_ROW = 4 * INSTANT_BUDGET  # For the odds beside each move and option. A form waits for them all.
_NO_MOVE = 0  # The id by which a phone chooses a roll that is none of the player's moves.
_NO_FIGURES = Worth(measure="", figure="")  # For a row that shows neither damage nor a chance.


def form_of(player: PlayerSession) -> View:
    """Return what a phone shows of the roll that its player is setting up: the choices, and the odds or a problem."""
    roll = player.selection.resolved
    allowance = Allowance(INSTANT_BUDGET)  # The work that is done on this thread. Any more goes to a worker process.
    move_text = ""
    if player.secret:  # The GM has called for a secret roll, which shows neither its odds nor its move's text.
        chances = _Chances(odds_or_problem="")
    else:
        chances = _chances(player, allowance)
        if roll.move:
            move_text = roll.move.text
    view = planned_view(roll, chances.odds_or_problem, player.audience, concealed=player.secret)
    heading = view.heading
    if player.in_call:  # The player is looking at a roll that the GM has called for.
        heading = _call_title(player)
    form: View = _choices(player, allowance) | {
        "controls": [control_view(offer, _odds_by_option(player, offer, allowance)) for offer in player.controls],
        "serial": player.serial,
        "sheet": _status_line(player),
        "notice": player.notice,
        "just_rolled": player.just_rolled,
        "heading": heading,
        "text": move_text,
        "rollable": chances.rollable,
        "real_dice": not player.secret,  # Whether they may type in real dice, which would show them a secret result.
        "formula": view.formula,
        "why": view.why,  # The reasons for the modifiers.
        "notes": view.notes,
    }
    if view.odds:
        return form | odds_view(view.odds, chances.before_last_change, view.forecast)
    if chances.rollable:  # It can be rolled, but its odds are hidden from this player or could not be worked out.
        return form | {"problem": view.placeholder}
    return form | {"problem": chances.odds_or_problem}


class _Chances(NamedTuple):
    """A roll's odds, or a text that says why it has none. It is ``rollable`` unless a phone may not make it."""

    odds_or_problem: Odds | str
    before_last_change: Odds | None = None
    rollable: bool = True


def _chances(player: PlayerSession, allowance: Allowance) -> _Chances:
    """Work out the odds of the player's roll, as it is now and as it was before their last change."""
    try:
        roll = player.checked(player.selection.resolved)
    except InputError as error:
        return _Chances(str(error), rollable=False)
    odds = odds_calculation(roll, BRIEF_BUDGET).awaited(allowance)
    # A text in place of odds says why they are unknown. ``player.before`` is the roll before the last change, if any.
    if isinstance(odds, str) or player.before is None:
        return _Chances(odds)
    before = odds_calculation(player.before, BRIEF_BUDGET).awaited(allowance)
    if isinstance(before, str):
        return _Chances(odds)
    return _Chances(odds, before)


def _status_line(player: PlayerSession) -> str:
    """Return a line with the state of the player's character, such as their health, and the heroes' shared counters.

    It is for the game of the roll in front of them. But a secret call must not give away its game, so the line is then
    for the game that the player chose themselves.
    """
    if player.secret:
        selection = player.own
    else:
        selection = player.selection
    game = selection.game
    character = selection.character
    parts = [game.state_line(character.stats_in(game.id), character.foe)]
    for counter in selection.table.shared_counters(game, HEROES_SIDE):
        if (left := selection.table.count_of(HEROES_SIDE, game.id, counter.name)) is not None:
            parts.append(f"{counter.name}: {left}")
    return joined(" · ", *parts)


def _call_title(player: PlayerSession) -> str:
    return f"The GM calls for {player.call_title}"


def _choices(player: PlayerSession, allowance: Allowance) -> View:
    """Return the GM's call, and the player's own games, kinds of roll, moves and targets."""
    own = player.own  # The player's own selection, which is kept while they are looking at a call (``in_call``).
    kinds = []
    for kind, label in own.kinds.items():
        kinds.append({"id": kind, "label": label, "chosen": not player.in_call and kind == own.kind})
    call = None
    if player.call:
        call = {"title": _call_title(player), "chosen": player.in_call}
    no_targets = "There is nobody to target."
    if player.in_call:
        no_targets = "The GM has set this roll’s targets."
    return _moves(player, allowance) | {
        "call": call,
        "game": own.game.id,
        "moves_title": own.game.moves_title,
        # The page compares this with its last value, to tell when another game or move has been chosen.
        "selected": f"{own.game.id} {id_of(own.move) or _NO_MOVE}",
        "games": [{"id": game.id, "title": game.title} for game in own.table.played_games.values()],
        "kinds": kinds,
        "targets": _targets(player),
        "no_targets": no_targets,
    }


def _moves(player: PlayerSession, allowance: Allowance) -> View:
    """Return the player's moves with their odds, and the headings of the columns."""
    own = player.own  # The player's own selection, and never the GM's call.
    # ``player_set_the_scene``: the player set the difficulty of these rolls themselves, so it is no secret from them.
    audience = Audience(own.table, player=player.character_id, player_set_the_scene=True)
    listed = candidates(own)  # Each of their moves, with the roll that choosing it would give.
    worths = []  # The mean damage and the chance that are shown beside each.
    for candidate in listed:
        if candidate.move:
            worths.append(_worth(player, candidate.roll, audience, allowance))
        else:  # The last row, for a roll with no move, shows no odds.
            worths.append(_NO_FIGURES)
    damage_heading, chance_heading = column_headings(worths, len(own.resolved.targets))
    moves = []
    for candidate, worth in zip(listed, worths, strict=True):
        why_unknown = ""
        if audience.sees_all_targets(candidate.roll):  # Otherwise the reason might name a foe's numbers.
            why_unknown = worth.why_unknown
        moves.append(
            {
                "id": id_of(candidate.move) or _NO_MOVE,
                "name": candidate.name,
                "line": candidate.line,  # Its cost, or its numbers in brief.
                "damage": worth.damage,
                "figure": figure_text(worth, chance_heading),  # What goes in the column of chances.
                "why_unknown": why_unknown,
                "chosen": not player.in_call and candidate.move == own.move,
            }
        )
    if not moves:  # A player with no moves still gets a row for a roll that they set by hand.
        moves.append({"id": _NO_MOVE, "name": "Type in the numbers", "figure": "", "chosen": not player.in_call})
    return {"columns": [heading for heading in (damage_heading, chance_heading) if heading], "moves": moves}


def _targets(player: PlayerSession) -> list[View]:
    """Return the foes that a phone can target, each with as much of their state as that player may see."""
    game = player.own.game
    targeted_ids = player.own.resolved.members.values()
    targets = []
    for foe in player.possible_targets:
        line = ""
        if player.audience.sees(foe.id):
            line = game.state_line(foe.stats_in(game.id), foe.foe)
        controls = [control_view(offered) for offered in player.target_controls(foe.id)]
        targets.append(
            {"id": foe.id, "name": foe.name, "line": line, "chosen": foe.id in targeted_ids, "controls": controls}
        )
    return targets


def _odds_by_option(player: PlayerSession, offered: Offered, allowance: Allowance) -> dict[object, str]:
    """Return the chance that the roll would have with each option of a choice, as text, by the option's value.

    Only a choice that belongs to the scene, such as the difficulty, shows these. For any other control, and for a row
    of buttons that does not declare ``shows_odds``, the result is empty.
    """
    control = offered.control
    if not isinstance(control, Choice) or offered.layer is not Layer.SCENE:
        return {}
    is_dropdown = not control.inline
    if not (control.shows_odds or is_dropdown):
        return {}
    text_by_option: dict[object, str] = {}
    for value in control.options:
        roll_with_option = player.selection.with_value(control.key, value).resolved
        worth = _worth(player, roll_with_option, player.audience, allowance)
        text_by_option[value] = option_text(worth)
    return text_by_option


def _worth(player: PlayerSession, roll: ResolvedRoll, audience: Audience, allowance: Allowance) -> Worth:
    """Return the mean damage and the chance that are shown beside a move or an option.

    Both are blank if the odds are hidden from the ``audience``, and unknown if a phone may not make the roll.
    """
    if not audience.sees_odds(roll):
        return _NO_FIGURES
    stakes = audience.stakes(roll)  # What each outcome would do to the targets, as far as this audience may know.
    try:
        player.checked(roll)  # This raises if the player may not make it.
    except InputError as refusal:
        return unknown_worth(stakes, str(refusal))
    return worth_calculation(roll, stakes, _BUDGET_PER_ROW).awaited(allowance)
