"""The one chance that stands for a roll, so that moves, and the options of a choice, can be set side by side."""

from collections.abc import Sequence

from msgspec import Struct

from companion.dice.percent import decimal, percent
from companion.dice.work_budget import product_steps, spend
from companion.engine.chances import Odds
from companion.engine.layering import own_values
from companion.engine.moves import Move
from companion.engine.outcomes import SUCCESS
from companion.engine.report import UNKNOWN, drops_text
from companion.engine.stakes import Stakes
from companion.gameplay.choosing.resolving import ResolvedRoll
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.choosing.targets import ResolvedTarget
from companion.words import joined

NO_MOVE = "Another roll"
_DROPS = "drops"


class Candidate(Struct, frozen=True):
    """A move in the list, a few characters about it, and what choosing it would roll. No move means typed numbers."""

    move: Move | None
    line: str
    roll: ResolvedRoll


class Worth(Struct, frozen=True):
    """``measure`` names what ``figure`` is the chance of. ``damage`` is empty for a move that promises none."""

    measure: str
    figure: str
    damage: str = ""
    why_unknown: str = ""


def candidates(selection: Selection) -> list[Candidate]:
    """Return the chosen character's moves of the kind in hand. Where they have any, a roll with no move comes last."""
    kind = selection.kind
    moves = [move for move in selection.moves if not selection.kinds or selection.kind_of(move) == kind]
    if selection.kinds:
        moves.sort(key=lambda move: not move.standard)
    found = []
    for move in (*moves, None) if moves else ():
        roll = selection.resolved_with(move)
        found.append(
            Candidate(move, move.cost or selection.game.character_rules.move_line(roll.base) if move else "", roll)
        )
    return found


def answer_options(roll: ResolvedRoll, target: ResolvedTarget) -> dict[int, str]:
    """Return what a target can answer with, by the move's id.

    Someone who has no move has their bare numbers, under 0.
    """
    game, stats = roll.game, target.character.stats_in(roll.game.id) if target.character else {}
    moves = [*target.answers, *([target.move] if target.move and target.move not in target.answers else [])]
    moves.sort(key=lambda move: not move.standard)
    lines = (game.character_rules.move_line(own_values(game, {}, stats, move, {}).values) for move in moves)
    options = {move.id: f"{move.name} {line}".strip() for move, line in zip(moves, lines, strict=True)}
    return options or {0: game.character_rules.move_line(target.base)}


def option_text(worth: Worth, named: bool = False) -> str:
    """Return a worth beside an option.

    What it measures is said if that is not plain success, or if it is to be ``named``.
    """
    if worth.measure in ("success", "wins") and not named:
        return worth.figure
    return joined(": ", worth.measure, worth.figure)


def columns(worths: Sequence[Worth], targets: int) -> tuple[str, str]:
    """Return the headings over a list of worths: that of their damage, if any has some, and what the figures measure."""
    measures = [worth.measure for worth in worths if worth.measure]
    damage = "damage"
    if targets > 1:
        damage = "total damage"
    return damage * any(worth.damage for worth in worths), _DROPS if _DROPS in measures else next(iter(measures), "")


def figure_text(worth: Worth, heading: str) -> str:
    """Return a figure that is not of the measure that heads its list says what it is of."""
    if worth.measure in ("", heading):
        return worth.figure
    return f"{worth.measure}: {worth.figure}"


def unknown_worth(stakes: Stakes, why: str) -> Worth:
    return Worth("", UNKNOWN, UNKNOWN if stakes.deals_damage else "", why)


def worth_of(odds: Odds, stakes: Stakes) -> Worth:
    """Return what it drops; or else success, its best outcome or its mean. Damage is summed over the targets."""
    if odds.outcomes_are_totals:
        assert odds.spread
        spend(len(odds.weights) * product_steps(odds.total.bit_length(), 30))
        return Worth("mean", decimal(odds.spread.values.mean, 1))
    forecast = stakes.forecast(odds, brief=True)
    damage, why = "", forecast.why_unknown
    if forecast.deals_damage:
        if forecast.overall.damage is None:
            damage = UNKNOWN
        else:
            damage = decimal(forecast.overall.damage, 1)
        if forecast.tracked:
            return Worth(_DROPS, drops_text(forecast, 1), damage, why)
    best = list(odds.weights)[-1]
    if any(SUCCESS in outcome.tags for outcome in odds.weights):
        return Worth("wins" if odds.contested else "success", percent(odds.tagged(SUCCESS), 1), damage, why)
    if odds.has_overall_outcome:
        each_target = [odds]
    else:
        each_target = [part for _, part in odds.parts]
    chances = sorted(part.chances()[best] for part in each_target)
    figure = "–".join(dict.fromkeys(percent(chance, 1) for chance in (chances[0], chances[-1])))
    return Worth(best.label.lower(), figure, damage, why)
