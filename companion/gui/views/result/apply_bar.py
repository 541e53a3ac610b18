"""What the result would do to the sheets, and the buttons that do it or take it back."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache
from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from companion.engine.adjusting import NO_ADJUSTMENT, Adjustment
from companion.engine.situation import Extra
from companion.errors import StorageError
from companion.gameplay.history.hit_view import HitView
from companion.gameplay.history.reworking import Adjustments
from companion.gameplay.rolls.applying import ApplyPreview, with_extra_toggled
from companion.gameplay.rolls.extras import players_extras
from companion.gui.commands.rolls import RollCommands
from companion.gui.context import Context
from companion.gui.keys import add_command, one_use_menu, point_below, tick
from companion.gui.widgets.basic import button, escape_ampersands, named, set_tip
from companion.gui.widgets.layouts import row
from companion.gui.widgets.names import NameLabel
from companion.storage.entry import Entry

_MOST_ROLLS_REMEMBERED = 20


class _Choices(NamedTuple):
    """What the GM has chosen for one roll, before applying it."""

    extras: Sequence[Extra]
    adjustments: Adjustments


_NOTHING_CHOSEN = _Choices(extras=(), adjustments={})


class ApplyBar(QWidget):
    """The bar under a result that applies it, takes it back or corrects it.

    It holds what the GM has chosen for each roll that has been shown: extras such as surges, and adjustments to hits.
    """

    choices_changed = Signal()

    def __init__(self, context: Context, commands: RollCommands) -> None:
        super().__init__()
        self._context = context
        self._commands = commands
        self._entry: Entry | None = None
        self._chosen_extras: Sequence[Extra] = ()
        self._adjustments: Adjustments = {}
        # The choices for each roll, by its id, so that a look at the history does not lose them.
        self._choices_by_roll = LRUCache[int, _Choices](_MOST_ROLLS_REMEMBERED)
        # The extras that each roll's player had chosen by phone when last checked, so that a change can be noticed.
        self._players_extras_by_roll = LRUCache[int, Sequence[Extra]](_MOST_ROLLS_REMEMBERED)
        context.campaign.opened.connect(self._choices_by_roll.clear)
        context.campaign.opened.connect(self._players_extras_by_roll.clear)
        self._preview: ApplyPreview | None = None
        self.words = NameLabel(context.theme)
        self._extras = button("", self._open_extras_menu, "compact")
        self._apply_button = button(
            "Apply", self.apply, role="apply", tip="Deal the damage, and add the conditions that landed (P).", once=True
        )
        self._undo = button(
            "Undo", commands.for_shown_roll(commands.take_back), tip="Take back what this roll did.", once=True
        )
        self._correct = button(
            "Correct the damage", commands.for_shown_roll(commands.correct_applied), role="apply", once=True
        )
        self._half = button("Half…", context.results.expand, tip="Show each target, to halve or change the hit.")
        self.setLayout(
            row(self._extras, self.words, self._half, self._undo, self._correct, self._apply_button, grow=self.words)
        )

    def show_entry(self, entry: Entry | None, brief: bool) -> Sequence[HitView] | None:
        """Show the bar for a roll. Returns the hits that Apply would make now, or None if it cannot be applied now.

        A ``brief`` bar has no words or extras: only its main button, and "Half…", which expands the result.
        """
        self._load(entry)
        self.setVisible(self._preview is not None)
        if self._preview is None:
            return None
        self._show_changes(self._preview)
        self._show_buttons(self._preview)
        self.words.setVisible(not brief)
        self._half.setVisible(brief and bool(self._preview.adjustable))
        self._extras.setVisible(bool(self._preview.extras) and not brief)
        if self._preview.is_applied:
            return None
        return self._preview.hits

    def _load(self, entry: Entry | None) -> None:
        """Take up a roll, with what has been chosen for it, and work out what Apply would do."""
        self._entry = entry
        self._chosen_extras = ()
        self._adjustments = {}
        self._preview = None
        if entry is None:
            return
        campaign = self._context.campaign
        with suppress(StorageError):  # Nothing could be applied to a campaign that cannot be read.
            self._take_extras_from_phone(entry)
            self._chosen_extras, self._adjustments = self._choices_by_roll.get(entry.id, _NOTHING_CHOSEN)
            applier = campaign.session.actions.applier
            self._preview = applier.preview(entry, campaign.table, self._chosen_extras, self._adjustments)

    def apply(self) -> None:
        """Apply the shown roll with the chosen extras and adjustments, unless it has been applied already."""
        if self._entry and self._preview and not self._preview.is_applied:
            self._commands.apply(self._entry, self._chosen_extras, self._adjustments)

    @property
    def halving_by_target_name(self) -> dict[str, bool]:
        """Whether each hit that can still be changed is to be halved, by its target's name."""
        if self._preview is None:
            return {}
        return {hit.name: self._adjustment_of(hit.name).halved for hit in self._preview.adjustable}

    def toggle_halving(self, name: str) -> None:
        """Halve the hit on the target of this name, or stop halving it."""
        adjustment = self._adjustment_of(name)
        assert self._entry
        self._keep_adjustment(self._entry.id, name, replace(adjustment, halved=not adjustment.halved))

    def ask_adjustment(self, name: str) -> None:
        """Open the dialog that changes the hit on the target of this name."""
        from companion.gui.dialogs.adjust import AdjustDialog  # Imported late, for a quicker start.

        assert self._entry
        assert self._preview
        hit = next(hit for hit in self._preview.adjustable if hit.name == name)
        keep_adjustment = partial(self._keep_adjustment, self._entry.id, name)
        AdjustDialog(self, self._context, self._entry, hit, self._adjustment_of(name), keep_adjustment).open()

    def _take_extras_from_phone(self, entry: Entry) -> None:
        """Replace a roll's chosen extras, such as surges, whenever its player changes theirs by phone."""
        extras = players_extras(entry, self._context.campaign.stored)
        extras_last_seen = self._players_extras_by_roll.get(entry.id, ())
        if extras != extras_last_seen:
            self._players_extras_by_roll[entry.id] = extras
            chosen = self._choices_by_roll.get(entry.id, _NOTHING_CHOSEN)
            self._choices_by_roll[entry.id] = _Choices(extras, chosen.adjustments)

    def _adjustment_of(self, name: str) -> Adjustment:
        """Return the GM's changes to the shown roll's hit on the target of this name."""
        return self._adjustments.get(name, NO_ADJUSTMENT)

    def _keep_adjustment(self, roll_id: int, name: str, adjustment: Adjustment) -> None:
        """Keep an adjustment to a roll's hit on the target called ``name``.

        The roll may not be the one that is shown: a phone's roll can arrive while the dialog is open.
        """
        chosen = self._choices_by_roll.get(roll_id, _NOTHING_CHOSEN)
        self._choices_by_roll[roll_id] = _Choices(chosen.extras, {**chosen.adjustments, name: adjustment})
        self.choices_changed.emit()

    def _show_changes(self, preview: ApplyPreview) -> None:
        """Say that the roll has been applied, or that its extras cannot be paid for. List its changes in the tooltip.

        If the roll has changed since Apply, its rows no longer show those changes, so a lone one is written out.
        """
        changes = [f"{hit.name}: {hit.change_text}" for hit in preview.hits if hit.change_text]
        if preview.changed_since_applied:
            words = "The roll has changed since it was applied."
            if len(changes) == 1:
                words += f" What it did then: {changes[0]}"
            self.words.setText(words)
        elif preview.is_applied:
            self.words.setText("Applied.")
        elif preview.is_overspent:
            assert self._entry
            self.words.setText(f"{self._entry.roller_name} has too few {preview.extras_name.lower()}.")
        else:
            self.words.clear()
        set_tip(self.words, "\n".join(changes))

    def _show_buttons(self, preview: ApplyPreview) -> None:
        """Show Apply, Undo or Correct, whichever fits the roll's state, and how many extras have been chosen."""
        extras_name = preview.extras_name.lower()
        named(self._extras, f"Spend {extras_name}", f"Choose any {extras_name} before you press Apply.")
        text = f"{preview.extras_name}: {preview.extras_spent}"
        if preview.extras_held is not None:
            text += f" of {preview.extras_held}"
        self._extras.setText(text)
        self._apply_button.setVisible(not preview.is_applied)
        has_changed_since_applied = preview.changed_since_applied
        self._undo.setVisible(preview.is_applied and not has_changed_since_applied)
        self._correct.setVisible(has_changed_since_applied)

    def _open_extras_menu(self) -> None:
        """Open the menu of extras. With several targets, each has a submenu."""
        assert self._preview
        extras_by_target: dict[str, list[Extra]] = {}
        for extra in self._preview.extras:
            extras_by_target.setdefault(extra.target_name, []).append(extra)
        menu = one_use_menu(self)
        for target, extras in extras_by_target.items():
            target_menu = menu
            if len(extras_by_target) > 1:
                target_menu = menu.addMenu(escape_ampersands(target))
            for extra in extras:
                self._add_extra(target_menu, extra)
        menu.addSeparator()
        add_command(menu, "&None", partial(self._choose_extras, ()))
        menu.popup(point_below(self._extras))

    def _add_extra(self, menu: QMenu, extra: Extra) -> None:
        """Add a menu item for one extra, such as "2 surges: potency +1". It is ticked if it is already chosen."""
        extras_if_clicked = with_extra_toggled(self._chosen_extras, extra)
        command = add_command(menu, extra.label, partial(self._choose_extras, extras_if_clicked))
        tick(command, extra in self._chosen_extras)

    def _choose_extras(self, extras: Sequence[Extra]) -> None:
        """Keep these as the extras to spend on the shown roll when it is applied."""
        assert self._entry
        self._choices_by_roll[self._entry.id] = _Choices(extras, self._adjustments)
        self.choices_changed.emit()
