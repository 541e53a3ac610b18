"""The rolls and events of the history as an export has them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from companion.engine.roll import ACTOR, Roll
from companion.exchange.exports import Cells, Exported
from companion.gameplay.history.event_view import EventView, event_view
from companion.gameplay.history.roll_view import RollView, expression_of, gm_view
from companion.gameplay.table import Table
from companion.games.registry import system_name
from companion.storage.entry import Entry
from companion.storage.history import History, HistoryRecord


def exported_batches(
    history: History, table: Table, secrets: bool, events: bool
) -> Iterator[tuple[float, list[Exported]]]:
    """Yield the history in batches, each with the progress so far from 0 to 1.

    ``secrets`` says whether to include secret rolls, and ``events`` whether to include the ledger's events.
    """
    batches: Iterator[tuple[float, Sequence[HistoryRecord]]] = history.batches(secrets)
    if events:
        batches = history.batches_with_events(secrets)
    for progress, records in batches:
        exported: list[Exported] = []
        for record in records:
            if isinstance(record, Entry):
                exported.append(ExportedRoll(record, gm_view(record, table)))
            elif view := event_view(record, table):  # An event that is only bookkeeping has no view.
                exported.append(_ExportedEvent(view))
        yield progress, exported


@dataclass(frozen=True)
class ExportedRoll:
    """A stored roll in each form that an export can take: a line of text, a row of cells, or JSON."""

    entry: Entry
    view: RollView

    def as_line(self) -> str:
        return f"{self.view.at:%Y-%m-%d %H:%M}  {self.view.line}"

    def as_cells(self) -> Cells:
        """Return the roll as a row of a spreadsheet, by column heading."""
        entry = self.entry
        view = self.view
        roll = self._roll
        outcome: str | int = roll.label
        if roll.label == str(roll.total):  # Plain dice: a spreadsheet should get a number.
            outcome = roll.total
        return {
            "Id": entry.id,
            "Time": entry.at.isoformat(" "),
            "Who": entry.roller_name,
            "Roll": entry.move_name,
            "Game": entry.game_title,
            "Outcome": outcome,
            "Total": roll.total,
            "Faces": " ".join(map(str, roll.faces)),
            "Steps": "; ".join([*self._steps, *roll.tag_lines]),
            "Marks": ", ".join(view.badges),
            "Amendments": "; ".join(view.amendments),
            "Note": entry.note,
            "Dice": expression_of(entry),
        }

    def as_json(self) -> dict[str, Any]:
        """Return the roll in the form that ``history --json`` promises."""
        entry = self.entry
        roll = self._roll
        described = {
            "id": entry.id,
            "at": entry.at.isoformat(),
            "who": entry.roller_name,
            "name": entry.move_name,
            "system": system_name(entry.system, roll.flags),
        }
        described |= _version_json(roll) | {"steps": self._steps}
        if roll.reroll_label:
            is_rollers_own_reroll = entry.has_rerolled(ACTOR)
            was_replaced_by_reroll = entry.was_rerolled
            described["reroll_allowed"] = not (
                roll.why_reroll_barred or is_rollers_own_reroll or was_replaced_by_reroll
            )
        return described | {
            "reroll_of": entry.reroll_of,
            "real_dice": entry.real_dice,
            "secret": entry.secret,
            "voided": entry.voided,
            "note": entry.note,
            "earlier": [_version_json(version.roll) for version in entry.versions[:-1]],
        }

    @property
    def _roll(self) -> Roll:
        """The roll as it was last amended."""
        return self.entry.versions[-1].roll

    @property
    def _steps(self) -> list[str]:
        """The roll's arithmetic, and then what it does to its targets."""
        # A roll with no impact either has no effects, or is from campaign format 1, whose exports leave effects out.
        if self._roll.impact is None:
            return list(self.view.arithmetic_lines)
        return [*self.view.arithmetic_lines, *self.view.effects]


@dataclass(frozen=True)
class _ExportedEvent:
    """An event of the ledger in the same three forms as ``ExportedRoll``."""

    view: EventView

    def as_line(self) -> str:
        return f"{self.view.at:%Y-%m-%d %H:%M}  {self.view.line}"

    def as_cells(self) -> Cells:
        """Return the event as a row of a spreadsheet, by column heading. It shares the columns of the rolls."""
        view = self.view
        marks = "event"
        if view.struck:
            marks = "event, taken back"
        return {"Time": view.at.isoformat(" "), "Roll": view.title, "Steps": "; ".join(view.changes), "Marks": marks}

    def as_json(self) -> dict[str, Any]:
        view = self.view
        return {
            "event": view.id,
            "at": view.at.isoformat(),
            "name": view.title,
            "changes": view.changes,
            "roll": view.roll_id,
            "taken_back": view.struck,
        }


def _version_json(roll: Roll) -> dict[str, Any]:
    """Return one version of a roll as it is exported. The margin, parts, tags and tallies are left out if absent."""
    described = {
        "setup": roll.flags,
        "faces": roll.faces,
        "total": roll.total,
        "outcome": roll.outcome_id,
        "steps": roll.arithmetic_lines,
        "critical": roll.critical,
    }
    if roll.margin is not None:
        described["margin"] = roll.margin
    if roll.parts:
        described["parts"] = [
            {"name": part.name, "total": part.total, "outcome": part.outcome_id} for part in roll.parts
        ]
    if roll.tags:
        described["tags"] = roll.tags
    if roll.tallies:
        described["tallies"] = roll.tallies
    return described
