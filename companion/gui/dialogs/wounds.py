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
from companion.gui.widgets.basic import ComboBox, button, label, named, set_tip
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import as_widget, clear, column, row
from companion.storage.characters import GM_ID, Character
from companion.words import listed

_CONDITIONS_ACROSS = 4


class WoundsDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, character: Character) -> None:
        self._game = context.selection.now.game
        self._fight = fight = by_hand.fight_of(self._game)
        super().__init__(parent, character.name)
        self._context = context
        self._id = character.id
        self.state = label(role="name", wrap=True)
        self._last_change = label(role="muted", wrap=True)
        self._amount = named(QLineEdit(placeholderText="Amount"), "Amount")
        self._amount.setValidator(QIntValidator(0, 9999, self))
        self._kind = _dropdown("Type of damage", _damage_types(fight))
        hurt = button("Damage", self._hurt, tip="Deal this much damage, after weakness and immunity (Enter).")
        health = row(self._amount, self._kind, hurt, button("Heal", self._heal), grow=self._amount)
        self._ends = _dropdown("It lasts", {key: words.capitalize() for key, words in ENDINGS.items()})
        self._source = _dropdown("Caused by", {other.id: f"By {other.name}" for other in self._possible_causers()})
        set_tip(self._source, f"Who causes the condition, if it is {listed(fight.with_source, 'or')}.")
        adding = QGridLayout()
        for place, name in enumerate(fight.conditions):
            add = button(name.capitalize(), partial(self._inflict, name), "toggle")
            adding.addWidget(add, place // _CONDITIONS_ACROSS, place % _CONDITIONS_ACROSS)
        self._condition_rows = column(gap=2)
        self.fill(
            self.state,
            health,
            self._condition_rows,
            column(label("Add a condition", "heading"), row(self._ends, self._source), adding),
            self._last_change,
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

    def _possible_causers(self) -> list[Character]:
        """Return the characters who could have caused a condition on this one, likeliest first.

        Enemies come before allies. Within each, the one who is chosen to roll is first, and those with no sheet last.
        """
        selection = self._context.selection.now
        victim = self._character
        at_table = selection.table.at_table.values()
        others = (character for character in at_table if character.id not in (GM_ID, victim.id))

        def unlikeliness(character: Character) -> tuple[bool, bool, bool]:
            is_an_ally = character.foe == victim.foe
            is_not_rolling = character.id != selection.character.id
            has_no_sheet = not character.stats
            return is_an_ally, is_not_rolling, has_no_sheet  # False sorts before True.

        return sorted(others, key=unlikeliness)

    def _refresh(self) -> None:
        """Show the character's health and conditions as they are now."""
        character = self._character
        fight = self._fight
        stats = character.stats_in(self._game.id)
        line = fight.state_words(stats, character.foe)
        health = fight.health_of(stats)
        full = fight.full_health_of(stats)
        # A squad's full health is that of all its minions together, while its sheet gives that of one.
        is_squad = full and full != stats[fight.full_health.key]
        # The line counts a squad in minions, and says only "down" for someone who is down. So add their health to it.
        if is_squad or (full and fight.is_down(stats, character.foe)):
            line += f" ({fight.health.label} {health} of {full})"
        self.state.setText(line or f"The sheet has no {fight.health.label}.")
        clear(self._condition_rows)
        for condition in conditions_in(stats):
            self._condition_rows.addWidget(self._condition_row(condition))

    def _condition_row(self, condition: Condition) -> QWidget:
        """Return a condition's row: who caused it and when it ends, with buttons to save against it and end it."""
        source = ""
        if character := self._context.campaign.table.source_of(condition):
            source = f", by {character.name}"
        elif condition.source:  # Someone who is not in the campaign is stored by name.
            source = f", by {condition.source}"
        words = label(f"{condition.name.capitalize()}{source} ({ENDINGS[condition.ends]})", wrap=True)
        line = row(words, grow=words)
        if condition.save:  # A saving throw can end it.
            save = button("Save…", partial(self._select_saving_throw, condition), "compact")
            line.addWidget(named(save, f"Save against {condition.name}"))
        end = button("End", partial(self._change, partial(by_hand.relieve, condition=condition)), "compact")
        line.addWidget(named(end, f"End {condition.name}"))
        return as_widget(line)

    def _select_saving_throw(self, condition: Condition) -> None:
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
        """Return the typed amount, and empty its field for the next."""
        if not self._amount.text().isdecimal():
            raise InputError("Type the amount first.")
        amount = int(self._amount.text())
        self._amount.clear()
        return amount

    def _inflict(self, name: str) -> None:
        """Give the character the named condition. Who caused it is recorded only for conditions where that matters."""
        source_id = None
        if name in self._fight.with_source:
            source_id = self._source.currentData()
        self._change(partial(by_hand.inflict, name=name, source_id=source_id, ends=self._ends.currentData()))

    def _change(self, change: Callable[[Editor, Character, Game], str]) -> None:
        """Make a change to the character, and show the words that it returns; or if it is refused, show why."""

        def change_and_tell() -> None:
            what_changed = self._context.campaign.edit(lambda editor: change(editor, self._character, self._game))
            self._last_change.setText(what_changed)

        self.attempt(change_and_tell)


def _damage_types(fight: FightRules) -> dict[str, str]:
    """Return the options for "Type of damage": each label, by the value that ``by_hand.hurt`` takes."""
    typed = {name: name.capitalize() for name in fight.vocabulary.types}
    return {by_hand.UNTYPED_DAMAGE: "Untyped", **typed, by_hand.IGNORING_DEFENCES: "Ignoring immunity"}


def _dropdown(name: str, options: Mapping[Any, str]) -> ComboBox:
    box = named(ComboBox(), name)
    box.offer(options)
    return box
