"""Stamina and conditions, changed by hand. Each change takes effect at once, and can be undone."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QIntValidator
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from companion.errors import InputError
from companion.gameplay.editing.editor import Editor
from companion.gameplay.fight import SYSTEM, by_hand
from companion.games.power_roll.fight.conditions import CONDITIONS, ENDINGS, WITH_SOURCE, Condition
from companion.games.power_roll.fight.creature import DAMAGE_TYPES, UNTYPED
from companion.gui.context import Context
from companion.gui.widgets.basic import ComboBox, button, label, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import clear, column, holder, row
from companion.storage.characters import GM_ID, Character

_ACROSS = 4
_KINDS: dict[str, str] = {UNTYPED: "Untyped", **{each: each.capitalize() for each in DAMAGE_TYPES}}


class WoundsDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, character: Character) -> None:
        super().__init__(parent, character.name)
        self._context, self._id = context, character.id
        self.state, self._said = label(role="name", wrap=True), label(role="muted", wrap=True)
        self._amount = named(QLineEdit(placeholderText="Amount"), "Amount")
        self._amount.setValidator(QIntValidator(0, 9999, self))
        self._kind = _dropdown("Type of damage", _KINDS | {"": "Ignoring immunity"})
        hurt = button("Damage", self._hurt, tip="Take it off, after weakness and immunity (Enter).")
        stamina = row(self._amount, self._kind, hurt, button("Heal", self._heal), grow=self._amount)
        self._ends = _dropdown("It lasts", {key: words.capitalize() for key, words in ENDINGS.items()})
        self._source = _dropdown("Caused by", {each.name: f"By {each.name}" for each in self._others()})
        self._source.setToolTip("Who frightens, grabs or taunts them.")
        adding = QGridLayout()
        for place, name in enumerate(CONDITIONS):
            add = button(name.capitalize(), partial(self._inflict, name), "toggle")
            adding.addWidget(add, place // _ACROSS, place % _ACROSS)
        self._had = column(gap=2)
        self.fill(
            self.state,
            stamina,
            self._had,
            column(label("Add a condition", "heading"), row(self._ends, self._source), adding),
            self._said,
        )
        self.confirm.setDefault(False)
        hurt.setDefault(True)
        context.campaign.table_changed.connect(self._refresh)
        self._refresh()
        self._amount.setFocus()
        self.open()

    @property
    def _character(self) -> Character:
        return self._context.campaign.table.characters[self._id]

    def _others(self) -> list[Character]:
        """Whoever is rolling comes first, as the likeliest source, and then the other side."""
        selection, own = self._context.selection.now, self._character
        others = (each for each in selection.table.at_table.values() if each.id not in (GM_ID, own.id))
        return sorted(others, key=lambda each: (each.foe == own.foe, each.id != selection.character.id, not each.stats))

    def _refresh(self) -> None:
        character, rules = self._character, self._context.campaign.table.game(SYSTEM).table
        stats, creature = character.stats_in(SYSTEM), by_hand.creature(character)
        line = rules.sheet_line(stats, character.foe)
        if creature.minion or rules.is_down(stats, character.foe):
            line += f" (Stamina {creature.stamina} of {creature.full})"
        self.state.setText(line or "No Stamina is on the sheet.")
        clear(self._had)
        for condition in creature.conditions:
            self._had.addWidget(self._condition_row(condition))

    def _condition_row(self, condition: Condition) -> QWidget:
        source = f", by {condition.source}" if condition.source else ""
        words = label(f"{condition.name.capitalize()}{source} ({ENDINGS[condition.ends]})", wrap=True)
        end = button("End it", partial(self._tend, partial(by_hand.relieve, condition=condition)), "compact")
        saves = [named(button("Save…", partial(self._save, condition), "compact"), f"Save against {condition.name}")]
        return holder(row(words, *saves * bool(condition.save), named(end, f"End {condition.name}"), grow=words))

    def _save(self, condition: Condition) -> None:
        """Puts the saving throw in hand, so that its odds are seen before it is rolled."""
        self._context.selection.choose(partial(by_hand.with_save, who=self._character, condition=condition))
        self.accept()

    def _hurt(self) -> None:
        self._tend(lambda editor, who: by_hand.hurt(editor, who, self._typed(), self._kind.currentData()))

    def _heal(self) -> None:
        self._tend(lambda editor, who: by_hand.heal(editor, who, self._typed()))

    def _typed(self) -> int:
        if not self._amount.text().isdecimal():
            raise InputError("Type the amount first.")
        amount = int(self._amount.text())
        self._amount.clear()
        return amount

    def _inflict(self, name: str) -> None:
        source = self._source.currentData() if name in WITH_SOURCE else None
        self._tend(partial(by_hand.inflict, name=name, source=source, ends=self._ends.currentData()))

    def _tend(self, change: Callable[[Editor, Character], str]) -> None:
        edit = self._context.campaign.edit
        self.attempt(lambda: self._said.setText(edit(lambda editor: change(editor, self._character))))


def _dropdown(name: str, options: dict[str, str]) -> ComboBox:
    box = named(ComboBox(), name)
    box.offer(options)
    return box
