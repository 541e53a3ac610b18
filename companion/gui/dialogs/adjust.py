"""Changes what a roll will do to one target, before it is applied."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtWidgets import QLineEdit, QWidget

from companion.dice.faces import RandomFaces
from companion.engine.adjusting import UNTYPED, Adjustment
from companion.engine.amounts import thrown_amount
from companion.engine.conditions import ENDINGS, Condition
from companion.gameplay.history.hit_view import HitView
from companion.gui.context import Context
from companion.gui.widgets.basic import dropdown, label, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import Item, column, row
from companion.gui.widgets.switch import Switch
from companion.storage.entry import Entry


class AdjustDialog(Dialog):
    """Asks for an adjustment to one of a roll's hits, starting from the ``present`` one, and hands it to ``use``."""

    def __init__(
        self,
        parent: QWidget,
        context: Context,
        entry: Entry,
        hit: HitView,
        present: Adjustment,
        use: Callable[[Adjustment], object],
    ) -> None:
        super().__init__(parent, f"Change the hit on {hit.name}")
        fight = context.campaign.table.fight_rules_in(entry.system)
        assert fight
        self._fight_rules = fight
        self._roller_id = entry.character_id
        self._make_damage_fields(present, context)
        self._make_condition_fields(hit, present, context)
        self.fill(*self._sections(hit), accept="Done", submit=lambda: use(self._adjustment()))
        self._type.setVisible(bool(fight.vocabulary.damage_types))
        self._extra.setFocus()

    def _make_damage_fields(self, present: Adjustment, context: Context) -> None:
        """Make the fields that add to the damage, change its type and halve it, filled in from ``present``."""
        self._extra = named(QLineEdit(placeholderText="Such as 3, -2 or 1d6"), "More or less damage")
        if present.damage_change:
            self._extra.setText(f"{present.damage_change:+}")
        types = {name: name.capitalize() for name in (UNTYPED, *self._fight_rules.vocabulary.damage_types)}
        self._type = dropdown("Type of damage", {"": "Its own type", **types}, present.damage_type)
        self._halved = _switch("Half damage", present.halved, context)

    def _make_condition_fields(self, hit: HitView, present: Adjustment, context: Context) -> None:
        """Make a switch for each condition that the hit gives or the GM has added, and the dropdowns to add another."""
        self._hit_condition_switches = {
            name: _switch(name.capitalize(), on=name not in present.skipped_condition_names, context=context)
            for name in hit.condition_names
        }
        self._added_condition_switches = {
            condition: _switch(condition.name.capitalize(), on=True, context=context)
            for condition in present.added_conditions
        }
        games_conditions = {name: Condition(name) for name in self._fight_rules.conditions}
        gms_own_conditions = {own.name: own for own in context.campaign.table.options.own_conditions}
        self._addable_conditions = games_conditions | gms_own_conditions
        names = {name: name.capitalize() for name in self._addable_conditions}
        self._new_condition = dropdown("Add a condition", {"": "Add a condition…", **names})
        self._ends = dropdown("It lasts", {key: words.capitalize() for key, words in ENDINGS.items()})

    def _sections(self, hit: HitView) -> list[Item]:
        """Lay out the dialog: what the hit does, then the fields for damage, then those for conditions."""
        extra_title = "More or less damage"
        if hit.damage_unknown:
            extra_title = "The damage, which could not be worked out"
        return [
            label(hit.as_written.text, "muted", wrap=True),
            column(label(extra_title, "heading"), row(self._extra, self._type, grow=self._extra), self._halved),
            column(
                label("Conditions", "heading"),
                *self._hit_condition_switches.values(),
                *self._added_condition_switches.values(),
                row(self._new_condition, self._ends),
            ),
        ]

    def _adjustment(self) -> Adjustment:
        """Return the adjustment that the fields describe. Any dice in the extra damage are thrown now."""
        added = [condition for condition, switch in self._added_condition_switches.items() if switch.isChecked()]
        if name := self._new_condition.currentData():
            condition = self._addable_conditions[name]
            condition = replace(condition, ends=self._ends.currentData() or condition.ends)
            if name in self._fight_rules.conditions_with_source:
                condition = replace(condition, source=self._roller_id)
            added.append(condition)
        return Adjustment(
            halved=self._halved.isChecked(),
            damage_change=self._typed_extra(),
            damage_type=self._type.currentData(),
            skipped_condition_names=tuple(
                name for name, switch in self._hit_condition_switches.items() if not switch.isChecked()
            ),
            added_conditions=tuple(added),
        )

    def _typed_extra(self) -> int:
        """Return the damage to add, with any dice thrown. A minus at the start takes the whole amount off instead."""
        typed = self._extra.text().strip()
        if not typed:
            return 0
        if typed.startswith(("-", "−")):  # A hyphen, or a true minus sign.
            return -thrown_amount(typed[1:], RandomFaces(), "less damage")
        return thrown_amount(typed, RandomFaces(), "more damage")


def _switch(text: str, on: bool, context: Context) -> Switch:
    switch = Switch(text, context.theme)
    switch.setChecked(on)
    return switch
