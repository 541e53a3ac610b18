"""Health and conditions, changed by hand. Each change takes effect at once, and can be undone."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtGui import QIntValidator
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from companion.engine.conditions import ENDINGS, Condition, conditions_in
from companion.engine.fight import FightRules
from companion.engine.game import Game
from companion.errors import InputError
from companion.gameplay.editing.editor import Editor
from companion.gameplay.fight import by_hand
from companion.gui.context import Context
from companion.gui.widgets.basic import ComboBox, button, label, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import as_widget, clear, column, row
from companion.storage.characters import GM_ID, Character
from companion.words import listed

_ACROSS = 4


class WoundsDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, character: Character) -> None:
        self._game = context.selection.now.game
        self._fight = fight = by_hand.fight_of(self._game)
        super().__init__(parent, character.name)
        self._context = context
        self._id = character.id
        self.state = label(role="name", wrap=True)
        self._said = label(role="muted", wrap=True)
        self._amount = named(QLineEdit(placeholderText="Amount"), "Amount")
        self._amount.setValidator(QIntValidator(0, 9999, self))
        self._kind = _dropdown("Type of damage", _damage_types(fight))
        hurt = button("Damage", self._hurt, tip="Deal this much damage, after weakness and immunity (Enter).")
        health = row(self._amount, self._kind, hurt, button("Heal", self._heal), grow=self._amount)
        self._ends = _dropdown("It lasts", {key: words.capitalize() for key, words in ENDINGS.items()})
        self._source = _dropdown("Caused by", {other.id: f"By {other.name}" for other in self._others()})
        self._source.setToolTip(f"Who causes the condition, if it is {listed(fight.with_source, 'or')}.")
        adding = QGridLayout()
        for place, name in enumerate(fight.conditions):
            add = button(name.capitalize(), partial(self._inflict, name), "toggle")
            adding.addWidget(add, place // _ACROSS, place % _ACROSS)
        self._had = column(gap=2)
        self.fill(
            self.state,
            health,
            self._had,
            column(label("Add a condition", "heading"), row(self._ends, self._source), adding),
            self._said,
        )
        self._kind.setVisible(bool(fight.vocabulary.types))
        self._source.setVisible(bool(fight.with_source))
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
        """Return those who could cause a condition, likeliest first: the other side, and on it whoever is rolling."""
        selection = self._context.selection.now
        own = self._character
        others = (character for character in selection.table.at_table.values() if character.id not in (GM_ID, own.id))

        def unlikeliness(character: Character) -> tuple[bool, bool, bool]:
            is_an_ally = character.foe == own.foe
            is_waiting = character.id != selection.character.id
            has_no_sheet = not character.stats
            return is_an_ally, is_waiting, has_no_sheet

        return sorted(others, key=unlikeliness)

    def _refresh(self) -> None:
        """Show the character's health and conditions as they are now."""
        character = self._character
        fight = self._fight
        stats = character.stats_in(self._game.id)
        line = fight.state_words(stats, character.foe)
        health = fight.health_of(stats)
        full = fight.full_health_of(stats)
        # The line has no figure for the health of someone who is down, or of a squad, whose minions it counts.
        is_squad = full and full != stats[fight.full_health.key]
        if is_squad or (full and fight.is_down(stats, character.foe)):
            line += f" ({fight.health.label} {health} of {full})"
        self.state.setText(line or f"The sheet has no {fight.health.label}.")
        clear(self._had)
        for condition in conditions_in(stats):
            self._had.addWidget(self._condition_row(condition))

    def _condition_row(self, condition: Condition) -> QWidget:
        """Return a condition's row: who caused it and when it ends, with buttons to save against it and end it."""
        source = ""
        if character := self._context.campaign.table.source_of(condition):
            source = f", by {character.name}"
        elif condition.source:
            source = f", by {condition.source}"
        words = label(f"{condition.name.capitalize()}{source} ({ENDINGS[condition.ends]})", wrap=True)
        line = row(words, grow=words)
        if condition.save:
            save = button("Save…", partial(self._save, condition), "compact")
            line.addWidget(named(save, f"Save against {condition.name}"))
        end = button("End", partial(self._change, partial(by_hand.relieve, condition=condition)), "compact")
        line.addWidget(named(end, f"End {condition.name}"))
        return as_widget(line)

    def _save(self, condition: Condition) -> None:
        """Select the saving throw, so that its odds are seen before it is rolled."""
        self._context.selection.choose(partial(by_hand.with_save, who=self._character, condition=condition))
        self.accept()

    def _hurt(self) -> None:
        self._change(
            lambda editor, who, game: by_hand.hurt(editor, who, game, self._take_amount(), self._kind.currentData())
        )

    def _heal(self) -> None:
        self._change(lambda editor, who, game: by_hand.heal(editor, who, game, self._take_amount()))

    def _take_amount(self) -> int:
        if not self._amount.text().isdecimal():
            raise InputError("Type the amount first.")
        amount = int(self._amount.text())
        self._amount.clear()
        return amount

    def _inflict(self, name: str) -> None:
        source_id = None
        if name in self._fight.with_source:
            source_id = self._source.currentData()
        self._change(partial(by_hand.inflict, name=name, source_id=source_id, ends=self._ends.currentData()))

    def _change(self, change: Callable[[Editor, Character, Game], str]) -> None:
        edit = self._context.campaign.edit
        self.attempt(lambda: self._said.setText(edit(lambda editor: change(editor, self._character, self._game))))


def _damage_types(fight: FightRules) -> dict[str, str]:
    typed = {name: name.capitalize() for name in fight.vocabulary.types}
    return {by_hand.UNTYPED_DAMAGE: "Untyped", **typed, by_hand.IGNORING_DEFENCES: "Ignoring immunity"}


def _dropdown(name: str, options: Mapping[Any, str]) -> ComboBox:
    box = named(ComboBox(), name)
    box.offer(options)
    return box
