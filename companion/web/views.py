"""What a phone is sent. Everything is listed here by name, so nothing reaches a phone by accident."""

from collections.abc import Collection
from typing import Any

from companion.dice.percent import percent, points
from companion.storage.entry import Entry
from companion.systems.bins import bins_of
from companion.systems.controls import Choice, Control, Counter, Group, Members, Number
from companion.systems.effects import Effects
from companion.systems.odds import Odds
from companion.systems.report import chances_line, figure_lines, totals_giving

View = dict[str, Any]
_MOST_DICE_SENT = 30
_MOST_STEP = 400


def control_view(control: Control, value: Any) -> View:
    view = {
        "kind": type(control).__name__.lower(),
        "key": control.key,
        "label": control.title,
        "help": control.help,
        "value": value,
        "fleeting": control.group is Group.FLEETING,
        "tone": getattr(control, "tone", ""),
    }
    if isinstance(control, Number):
        view |= {"low": control.low, "high": control.high, "text": control.text(value)}
    if isinstance(control, Counter):
        view["steps"] = control.steps
    if isinstance(control, Choice):
        view["options"] = list(control.options.items())
    if isinstance(control, Members):
        view["member"] = control.member
        view["members"] = [
            {"name": name, "controls": [control_view(field, own[field.key]) for field in control.fields]}
            for name, own in control.listed(value)
        ]
    return view


def odds_view(odds: Odds, before: Odds | None, effects: Effects) -> View:
    earlier = before.chances() if before and odds.comparable_with(before) else {}
    return {
        "outcomes": [
            {
                "label": outcome.label,
                "tone": outcome.tone,
                "share": float(chance),
                "percent": percent(chance, 1),
                "change": points(chance - earlier.get(outcome, chance)),
                "detail": effects.get(outcome.id) or totals_giving(odds, outcome),
            }
            for outcome, chance in (odds.chances().items() if odds.by_outcome else ())
        ],
        "totals": [
            {"share": each.weight / each.total, "low": each.low, "text": each.text}
            for each in (bins_of(odds.spread) if odds.of_totals and odds.spread else ())
        ],
        "lines": [f"{name}: {chances_line(part)}" for name, part in odds.parts] + figure_lines(odds, effects),
    }


def entry_view(entry: Entry, players: Collection[int]) -> View:
    """Only the players' own rolls come with their arithmetic: anyone else's would give away a sheet."""
    view = {"id": entry.id, "time": f"{entry.at:%H:%M}", "character": entry.character_id, "voided": entry.voided}
    roll = entry.roll
    if roll is None:
        return view | {"title": entry.who, "label": "Secret", "tone": "muted", "summary": "rolled in secret"}
    view |= {"title": entry.title, "label": roll.label, "tone": roll.tone}
    if entry.character_id not in players:
        return view | {"summary": ", ".join([f"total {roll.total}", *entry.marks])}
    # An opponent may be a monster, so only their total is told.
    steps = entry.lines if len(roll.hands) == 1 else [roll.steps[0], roll.summary, *entry.lines[len(roll.steps) :]]
    return view | {
        "summary": ", ".join([roll.summary, *entry.marks]),
        "steps": [step[:_MOST_STEP] for step in steps],
        "dice": [
            {"die": die.die, "value": die.value, "kept": die.kept, "special": bool(die.name or die.exploded)}
            for die in roll.hands[0].dice[:_MOST_DICE_SENT]
        ],
        "reroll": roll.reroll,
        "reroll_refusal": entry.reroll_refusal,
    }
