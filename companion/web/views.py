"""What a phone is sent. Everything is listed here by name, so nothing reaches a phone by accident."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from companion.dice.faces import die_id_in_slot
from companion.dice.percent import percent, percentage_points_text
from companion.dice.throwing import ThrownDie
from companion.engine.bins import bins_of
from companion.engine.chances import Odds
from companion.engine.controls import Choice, Layer, Notation, Number, SmallCount, Toggle
from companion.engine.report import chances_line, dropped_line, grouped_parts, tally_line
from companion.engine.situation import Wording
from companion.engine.stakes import Forecast
from companion.gameplay.audience import Audience
from companion.gameplay.choosing.panel import Offered
from companion.gameplay.history.roll_view import is_kept_from, roll_view
from companion.gameplay.odds.planned_view import PlannedView
from companion.gameplay.players.seats import Lobby, Seat
from companion.gameplay.table import Table
from companion.storage.characters import NOBODY
from companion.storage.entry import Entry
from companion.words import joined, listed

JsonObject = dict[str, Any]
_KINDS = {SmallCount: "counter", Number: "number", Toggle: "toggle", Choice: "choice", Notation: "notation"}
_MOST_DICE_SENT = 30
_LONGEST_LINE = 400


def control_view(offered: Offered, odds_by_option: Mapping[object, str] | None = None) -> JsonObject:
    """Return a control as a phone draws it. A choice's options show their ``odds_by_option``, if any are given.

    The page counts the controls that are ``added``, which means set for this one roll.
    """
    control = offered.control
    value = offered.value
    is_set = offered.is_set
    if offered.is_amount_to_add:  # It is added to the sheet's number, so zero changes nothing.
        is_set = bool(value)
    # Not ``control.layer``: a move's own number is saved with the move, but a phone changes it for one roll only.
    change_lasts_one_roll = offered.layer is Layer.ROLL
    kind_name = next(name for control_class, name in _KINDS.items() if isinstance(control, control_class))
    view = {
        "kind": kind_name,
        "key": control.key,
        "label": control.title,
        "help": control.help,
        "value": value,
        "added": is_set and change_lasts_one_roll,
        "tone": getattr(control, "tone", ""),  # The name of its colour. Only some kinds of control have one.
    }
    if isinstance(control, Number):
        view |= {"low": control.low, "high": control.high, "text": control.text(value)}
    if isinstance(control, SmallCount):
        view |= {"steps": control.step_labels, "least": offered.least}
    if isinstance(control, Choice):
        odds_texts = odds_by_option or {}
        view["options"] = [(key, joined(" · ", text, odds_texts.get(key))) for key, text in control.options.items()]
    return view


def odds_view(planned: PlannedView, before: Odds | None) -> JsonObject:
    """Return the odds as a phone draws them: bars, a few figures, and lines of text about the targets or members.

    If the targets' odds differ and the roll has no overall outcome, the bars are those of the first target, whom
    ``whose`` names. ``before`` has the odds before the player's last change.
    """
    odds = planned.odds
    forecast = planned.forecast
    assert odds
    # Those with the same odds share a group: their names, those odds, and in words the damage that they can expect.
    groups = grouped_parts(odds, forecast)
    distinct_chances = {tuple(group_odds.chances().values()) for _, group_odds, _ in groups}
    odds_differ = len(distinct_chances) > 1
    bars_are_for_everyone_together = odds.has_overall_outcome and bool(odds.members_odds)
    lines = _group_lines(groups, with_chances=odds_differ or bars_are_for_everyone_together)
    # Then come a homebrew's counts, the chance of dropping targets, and why any damage could not be worked out.
    lines += [*map(tally_line, odds.tallies), dropped_line(forecast), planned.why_unknown]
    figures = [(name.lower(), value) for name, value in planned.figures]
    if planned.round_figure:
        figures.insert(0, (planned.round_figure.name, planned.round_figure.value))
    whose = ""
    if odds_differ and not odds.has_overall_outcome:
        first_name, _ = odds.members_odds[0]
        whose = f"Against {first_name}"
    if odds.outcomes_are_totals:
        bars = _total_bars(odds)
    else:
        bars = _outcome_bars(odds, before, forecast)
    return {
        "outcomes_are_totals": odds.outcomes_are_totals,
        "whose": whose,
        "outcomes": bars,
        "figures": figures,
        "lines": [line for line in lines if line],
    }


def _group_lines(groups: list[tuple[list[str], Odds, str]], with_chances: bool) -> list[str]:
    """Return a line for each group of targets: the damage that they can expect, after their chances if asked for."""
    lines = []
    for names, group_odds, expected_damage in groups:
        chances = ""
        if with_chances:
            chances = chances_line(group_odds)
        if chances or expected_damage:
            lines.append(f"{listed(names)}: {joined('; ', chances, expected_damage)}")
    return lines


def entry_view(entry: Entry, audience: Audience) -> JsonObject:
    """Return a roll as one phone may see it, with long lines and large handfuls of dice cut short."""
    roll = roll_view(entry, audience)
    answers = [f"{name} answers with {move}" for name, move in roll.answering_move_by_name.items()]
    hands = roll.hands  # Each hand is one person's dice.
    steps = list(roll.arithmetic_lines)
    if roll.has_others_dice:  # Others threw dice too, as in a contest.
        hands = hands[:1]  # A phone has room only for the first person's dice.
    if roll.has_others_dice or not steps:
        steps.append(roll.arithmetic_summary)  # Where someone's arithmetic is withheld, this still gives their total.
    dice = [die for hand in hands for die in hand.dice][:_MOST_DICE_SENT]
    return {
        "id": roll.id,
        "time": f"{roll.at:%H:%M}",
        "voided": roll.voided,
        "title": roll.title,
        "heading": roll.heading,
        "label": roll.outcome_label,
        "tone": roll.tone,
        "summary": ", ".join([roll.arithmetic_summary, *roll.badges]),
        "damage": roll.damage,
        "results": [line[:_LONGEST_LINE] for line in (roll.detail, *roll.results, *answers) if line],
        "steps": [line[:_LONGEST_LINE] for line in steps],
        "dice": [_die_view(die) for die in dice],
        "is_own": entry.character_id == audience.player_id and not is_kept_from(entry, audience),
    }


def _die_view(die: ThrownDie) -> JsonObject:
    """Return one thrown die as a phone draws it. Its ``id`` is how the phone picks it for a second throw."""
    return {
        "id": die_id_in_slot(die.slot),  # It is the same for every throw of this die.
        "die": die.die,  # Its kind, such as "d6".
        "value": die.mark or die.value,  # A mark is what a face shows in place of its number.
        "kept": die.kept,
        "chosen": die.singled_out,
        "special": bool(die.name or die.exploded),  # The page highlights these.
        "tone": die.tone,
    }


def seating_view(table: Table, lobby: Lobby, seat: Seat) -> JsonObject:
    """Return who can be played, whom this phone plays, and if it has lost them, why.

    A character is "taken" if another phone has them, and "asked" if this phone has asked to have them instead.
    """
    taken = {other.character_id for other in lobby.seats if other is not seat}
    played = table.characters_open_to_phones.get(seat.character_id or NOBODY)
    # The seat keeps its character's id after the GM has taken them back.
    last_played = table.characters.get(seat.character_id or NOBODY)
    me = None
    if played:
        me = {"id": played.id, "name": played.name}
    why_no_character = seat.why_no_character
    if last_played and not played:
        why_no_character = f"The GM has taken back {last_played.name}."
        if last_played.removed:
            why_no_character = f"The GM has deleted {last_played.name}."
    return {
        "characters": [
            {
                "id": player.id,
                "name": player.name,
                "taken": player.id in taken,
                "asked": player.id == seat.wanted_character_id,
            }
            for player in table.characters_open_to_phones.values()
        ],
        "me": me,
        "reason": why_no_character,
    }


def _outcome_bars(odds: Odds, before: Odds | None, forecast: Forecast) -> list[JsonObject]:
    """Return each outcome's bar, with its change since ``before`` if those odds have the same outcomes."""
    if before and odds.comparable_with(before):
        earlier = before.chances()
    else:
        earlier = {}
    bars = []
    for outcome, chance in odds.chances().items():
        earlier_chance = earlier.get(outcome, chance)  # With nothing to compare, no change is shown.
        wording = forecast.wordings.get(outcome.id, Wording())
        bars.append(
            {
                "label": outcome.label,
                "tone": outcome.tone,
                "share": float(chance),
                "percent": percent(chance, places=1),
                "change": percentage_points_text(chance - earlier_chance),
                "effect": wording.text,
            }
        )
    return bars


def _total_bars(odds: Odds) -> list[JsonObject]:
    """Return a bar for each total or range of totals, with its own chance and the chance of at least as much."""
    assert odds.spread  # The distribution of the totals, which odds have whenever their outcomes are totals.
    return [
        {
            "label": bar.range_text,
            "tone": bar.tone,
            "share": bar.weight / bar.total_weight,
            "percent": percent(Fraction(bar.weight, bar.total_weight), places=1),
            "at_least": percent(Fraction(bar.weight_at_or_above, bar.total_weight), places=1),
        }
        for bar in bins_of(odds.spread)
    ]
