"""Dialogs on saved rolls: what each outcome does, and which roll is the better bet."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from companion.dice.percent import percent
from companion.dice.work_budget import BRIEF_BUDGET, work_budget
from companion.errors import InputError
from companion.gui.charts.rows import Row, RowsChart
from companion.gui.context import Context
from companion.gui.dialogs.frame import Dialog
from companion.gui.widgets.basic import ComboBox, label, named, set_tone
from companion.gui.widgets.layouts import STRETCH, row, scrolling
from companion.storage.characters import Character, SavedRoll
from companion.systems.check import SUCCESS, Outcome, outcomes_of
from companion.systems.effects import Effects, expected_damage
from companion.systems.odds import odds_of
from companion.systems.report import damage_words


def ask_effects(parent: QWidget, roll: SavedRoll, outcomes: list[Outcome], submit: Callable[[Effects], object]) -> None:
    dialog, grid, fields = Dialog(parent, f"What {roll.name} does"), QGridLayout(), {}
    for index, outcome in enumerate(outcomes):
        name = label(outcome.label, "heading")
        set_tone(name, outcome.tone)
        fields[outcome.id] = named(QLineEdit(roll.effects.get(outcome.id, "")), outcome.label)
        grid.addWidget(name, index, 0)
        grid.addWidget(fields[outcome.id], index, 1)
    hint = label("Start with a number, as in “8 damage; push 2”, to see the expected damage.", "muted")
    dialog.fill(
        grid, hint, accept="Save", submit=lambda: submit(roll.effects | {k: f.text() for k, f in fields.items()})
    )
    dialog.open()


class Comparison(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        super().__init__(parent, "Which is the better bet?")
        self._context = context
        self.who = named(ComboBox(), "Whose saved rolls")
        self.who.offer({each.id: each.name for each in context.live.seated} | {None: "Everyone at the table"})
        self.who.setCurrentIndex(self.who.findData(context.desk.character.id))
        self.who.activated.connect(self._refresh)
        self.verdict = label(role="name", wrap=True)
        self.chart = RowsChart(context.theme, "Saved rolls compared")
        area = scrolling(self.chart)
        self.fill(row(self.who, STRETCH), self.verdict, area, grow=area)
        self.resize(820, 440)
        self._refresh()
        self.open()

    def _refresh(self) -> None:
        chosen = [each for each in self._context.live.seated if self.who.currentData() in (each.id, None)]
        rows, damage, success = [], dict[str, Fraction](), dict[str, Fraction]()
        for line, effects in self._rows(chosen):
            if (expected := expected_damage(line.odds, effects)) is not None:
                damage[line.name] = expected
            if any(SUCCESS in outcome.tags for outcome in line.odds.weights):
                success[line.name] = line.odds.tagged(SUCCESS)
            note = damage_words(line.odds, effects) or (
                f"succeeds {percent(success[line.name])}" if line.name in success else ""
            )
            rows.append(Row(line.name, line.odds, note))
        self.chart.show_rows(rows)
        self.chart.setMaximumHeight(self._context.theme.px(70 * len(rows) + 50))
        self.chart.setMinimumHeight(self._context.theme.px(36 * len(rows) + 50))
        findings = [_best("Most expected damage", damage), _best("Most likely to succeed", success)]
        self.verdict.setText(" ".join(findings).strip() if len(rows) > 1 else "Save two rolls or more to compare them.")

    def _rows(self, characters: list[Character]) -> Iterator[tuple[Row, Effects]]:
        """A roll whose game is gone, or that has no outcomes of its own, has nothing to compare."""
        for character in characters:
            for roll in character.rolls:
                with suppress(InputError), work_budget(BRIEF_BUDGET):
                    game = self._context.desk.installed(roll.system)
                    check = game.check_draft(game.salvage(roll.setup))
                    name = f"{character.name} · {roll.name}" if len(characters) > 1 else roll.name
                    if outcomes_of(check):
                        yield Row(name, odds_of(check)), roll.effects


def _best(title: str, scores: dict[str, Fraction]) -> str:
    if len(scores) < 2:
        return ""
    return f"{title}: {' and '.join(name for name in scores if scores[name] == max(scores.values()))}."
