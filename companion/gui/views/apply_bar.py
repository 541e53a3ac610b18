"""What the roll on show would do to the sheets, and the buttons that do it or take it back."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from companion.engine.situation import Extra
from companion.errors import StorageError
from companion.gameplay.history.hit_view import HitView
from companion.gameplay.rolls.applying import Application, with_extra
from companion.gui.commands.rolls import RollCommands
from companion.gui.context import Context
from companion.gui.keys import add_command, below, passing_menu, tick
from companion.gui.widgets.basic import button, html_text, literal, named
from companion.gui.widgets.layouts import row
from companion.gui.widgets.names import NameLabel
from companion.storage.entry import Entry
from companion.words import counted

_MOST_TOLD = 2


class ApplyBar(QWidget):
    """It holds the extras that have been chosen, until the roll is applied or another is shown."""

    extras_changed = Signal()

    def __init__(self, context: Context, commands: RollCommands) -> None:
        super().__init__()
        self._context, self._commands = context, commands
        self._entry: Entry | None = None
        self._chosen: Sequence[Extra] = ()
        self._offer: Application | None = None
        self.words = NameLabel(context.theme)
        self._extras = button("", self._offer_extras, "compact")
        self._apply = button(
            "Apply", self.apply, "apply", "Deal the damage, and add the conditions that landed (P).", once=True
        )
        self._undo = button(
            "Undo", commands.on_shown(commands.take_back), "compact", "Take back what this roll did.", once=True
        )
        self._correct = button("Put it right", commands.on_shown(commands.correct), "apply", once=True)
        self.setLayout(row(self.words, self._extras, self._undo, self._correct, self._apply, grow=self.words))

    def show_entry(self, entry: Entry | None) -> Sequence[HitView] | None:
        """Return what applying it would do now; None if that is not on offer."""
        if entry is None or self._entry is None or entry.id != self._entry.id:
            self._chosen = ()
        self._entry = entry
        campaign, offer = self._context.campaign, None
        if entry:
            # Nothing could be applied to a campaign that cannot be read.
            with suppress(StorageError):
                offer = campaign.session.actions.applier.offer(entry, campaign.table, self._chosen)
        self._offer = offer
        self.setVisible(offer is not None)
        if offer is None:
            return None
        changes = [hit for hit in offer.hits if hit.change]
        if offer.misapplied:
            state = "Applied before it was changed. "
        elif offer.done:
            state = "Applied. "
        else:
            state = ""
        self.words.setText(state + _told(changes))
        self.words.setToolTip("".join(html_text(f"{hit.name}: {hit.change}") for hit in changes))
        spent = sum(extra.amount for extra in self._chosen)
        named(self._extras, offer.extras_name, "Choose them before you apply.").setText(f"{offer.extras_name}: {spent}")
        self._extras.setVisible(bool(offer.extras))
        self._apply.setVisible(not offer.done)
        self._undo.setVisible(offer.done and not offer.misapplied)
        self._correct.setVisible(offer.misapplied)
        if offer.done:
            return None
        return offer.hits

    def apply(self) -> None:
        if self._entry and self._offer and not self._offer.done:
            self._commands.apply(self._entry, self._chosen)

    def _offer_extras(self) -> None:
        menu, offered = passing_menu(self), self._offer.extras if self._offer else ()
        targets = list(dict.fromkeys(extra.target for extra in offered))
        for target in targets:
            if len(targets) == 1:
                own = menu
            else:
                own = menu.addMenu(literal(target))
            for extra in (extra for extra in offered if extra.target == target):
                self._add_extra(own, extra)
        menu.addSeparator()
        add_command(menu, "&None", partial(self._choose, ()))
        menu.popup(below(self._extras))

    def _add_extra(self, menu: QMenu, extra: Extra) -> None:
        tick(
            add_command(menu, extra.label, partial(self._choose, with_extra(self._chosen, extra))),
            extra in self._chosen,
        )

    def _choose(self, extras: Sequence[Extra]) -> None:
        self._chosen = extras
        self.extras_changed.emit()


def _told(changes: Sequence[HitView]) -> str:
    """Of many, only how many: each is in the result above, and under the pointer."""
    if len(changes) > _MOST_TOLD:
        return f"Changes {counted(len(changes), 'target')}"
    return "; ".join(f"{hit.name}: {hit.change}" for hit in changes) or "No change"
