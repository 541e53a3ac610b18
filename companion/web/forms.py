"""The form that a phone draws: its player's roll in hand, and all that they can choose."""

from companion.dice.work_budget import BRIEF_BUDGET, INSTANT_BUDGET, Allowance
from companion.engine.chances import Odds
from companion.engine.controls import Choice, Layer
from companion.engine.counters import HEROES_SIDE
from companion.errors import InputError
from companion.gameplay.audience import Audience
from companion.gameplay.choosing.panel import Offered
from companion.gameplay.choosing.resolving import ResolvedRoll
from companion.gameplay.odds.calculations import odds_calculation, worth_calculation
from companion.gameplay.odds.comparing import (
    NO_MOVE,
    Worth,
    candidates,
    columns,
    figure_text,
    option_text,
    unknown_worth,
)
from companion.gameplay.odds.planned_view import planned_view
from companion.gameplay.players.player import PlayerSession
from companion.web.views import View, control_view, odds_view
from companion.words import joined

_FOR_COMPARING = 4 * INSTANT_BUDGET  # The budget of each move and option. A form waits for them all.


def form_of(player: PlayerSession) -> View:
    roll, allowance = player.selection.resolved, Allowance(INSTANT_BUDGET)
    if player.secret:
        odds, before, rollable = ("", None, True)
    else:
        odds, before, rollable = _odds(player, allowance)
    view = planned_view(roll, odds, player.audience, concealed=player.secret)
    form: View = _choices(player, allowance) | {
        "controls": [control_view(control, _priced(player, control, allowance)) for control in player.controls],
        "serial": player.serial,
        "sheet": _sheet(player),
        "notice": player.notice,
        "just_rolled": player.just_rolled,
        "heading": _call_title(player) if player.in_call else view.heading,
        "text": roll.move.text if roll.move and not player.secret else "",
        "rollable": rollable,
        "real_dice": not player.secret,
        "formula": view.formula,
        "why": view.why,
        "notes": view.notes,
    }
    if view.odds is None:
        return form | {"problem": view.instead if rollable else odds}
    return form | odds_view(view.odds, before, view.forecast)


def _odds(player: PlayerSession, allowance: Allowance) -> tuple[Odds | str, Odds | None, bool]:
    """Return the odds, or why there are none; those before the last change; and whether the roll can be made."""
    try:
        roll = player.checked(player.selection.resolved)
    except InputError as error:
        return str(error), None, False
    odds = odds_calculation(roll, BRIEF_BUDGET).awaited(allowance)
    if isinstance(odds, str) or player.before is None:
        return odds, None, True
    before = odds_calculation(player.before, BRIEF_BUDGET).awaited(allowance)
    return odds, before if isinstance(before, Odds) else None, True


def _sheet(player: PlayerSession) -> str:
    """In a secret call it is of their own game, as which game the call is in is secret too."""
    if player.secret:
        selection = player.own
    else:
        selection = player.selection
    game, character = selection.game, selection.character
    parts = [game.state_line(character.stats_in(game.id), character.foe)]
    for counter in selection.table.shared_counters(game, HEROES_SIDE):
        if (left := selection.table.count_of(HEROES_SIDE, game.id, counter.name)) is not None:
            parts.append(f"{counter.name}: {left}")
    return joined(" · ", *parts)


def _call_title(player: PlayerSession) -> str:
    return f"The GM calls for {player.call_title}"


def _choices(player: PlayerSession, allowance: Allowance) -> View:
    """Return the GM's call, and the player's own games, kinds of roll, moves and targets."""
    own, in_hand = player.own, not player.in_call
    audience = Audience(own.table, player=player.character_id, own_scene=True)
    listed = candidates(own)
    worths = [
        _worth(player, candidate.roll, audience, allowance) if candidate.move else Worth("", "") for candidate in listed
    ]
    damage, measure = columns(worths, len(own.resolved.targets))
    moves = [
        {
            "id": candidate.move.id if candidate.move else 0,
            "name": candidate.move.name if candidate.move else NO_MOVE,
            "line": candidate.line,
            "damage": worth.damage,
            "figure": figure_text(worth, measure),
            "why_unknown": worth.why_unknown if audience.knows_all(candidate.roll) else "",
            "chosen": in_hand and candidate.move == own.move,
        }
        for candidate, worth in zip(listed, worths, strict=True)
    ]
    return {
        "call": player.call and {"title": _call_title(player), "chosen": player.in_call},
        "game": own.game.id,
        "in_hand": f"{own.game.id} {own.move.id if own.move else 0}",
        "games": [{"id": game.id, "title": game.title} for game in own.table.played_games.values()],
        "kinds": [{"id": key, "label": text, "chosen": in_hand and key == own.kind} for key, text in own.kinds.items()],
        "columns": list(filter(None, [damage, measure])),
        "moves": moves or [{"id": 0, "name": "Type in the numbers", "figure": "", "chosen": in_hand}],
        "targets": _targets(player),
        "no_targets": "The GM has set this roll’s targets." if player.in_call else "There is nobody to target.",
    }


def _targets(player: PlayerSession) -> list[View]:
    own, game = player.own, player.own.game
    return [
        {
            "id": foe.id,
            "name": foe.name,
            "line": game.state_line(foe.stats_in(game.id), foe.foe) if player.audience.sees(foe.id) else "",
            "chosen": foe.id in own.resolved.members.values(),
            "controls": [control_view(offered) for offered in player.target_controls(foe.id)],
        }
        for foe in player.foes
    ]


def _priced(player: PlayerSession, offered: Offered, allowance: Allowance) -> dict[object, str]:
    """Return the odds with each option of a difficulty, or the like."""
    control = offered.control
    if not (
        isinstance(control, Choice) and offered.layer is Layer.SCENE and (control.shows_odds or not control.inline)
    ):
        return {}
    tried = {value: player.selection.with_value(control.key, value).resolved for value in control.options}
    return {value: option_text(_worth(player, roll, player.audience, allowance)) for value, roll in tried.items()}


def _worth(player: PlayerSession, roll: ResolvedRoll, audience: Audience, allowance: Allowance) -> Worth:
    if not audience.sees_odds(roll):
        return Worth("", "")
    stakes = audience.stakes(roll)
    try:
        player.checked(roll)
    except InputError as refusal:
        return unknown_worth(stakes, str(refusal))
    return worth_calculation(roll, stakes, _FOR_COMPARING).awaited(allowance)
