"""Commands on the players' phones, and the sign that sharing is on."""

import sys

from PySide6.QtWidgets import QWidget

from companion.errors import InputError, StorageError
from companion.gui.context import Context
from companion.gui.models.sharing import awake
from companion.gui.widgets.basic import button, named
from companion.gui.widgets.layouts import holder, row


class PhoneCommands:
    def __init__(self, window: QWidget, context: Context) -> None:
        self._window, self._context = window, context
        self._sign = named(button("", self.invite, "live"), "Phones are on", "See who is connected, or stop sharing.")
        self._call = button("Call for this roll", self.call, tip="Send this roll to the chosen character’s phone (C).")
        self.strip = holder(row(self._call, self._sign))
        self.strip.hide()
        context.sharing.changed.connect(self._refresh)
        context.selection.changed.connect(self._refresh)

    def invite(self) -> None:
        from companion.gui.dialogs.invite import Invite

        Invite(self._window, self._context)

    def share(self, host: str, port: int) -> None:
        """For --share, which also tells the terminal."""
        try:
            self._context.sharing.start(host, port)
        except (InputError, StorageError) as error:
            print(f"table-companion: {error}", file=sys.stderr, flush=True)
            self._context.notice.warn(f"Phones are off. {error}", "Invite players", self.invite)
        else:
            print(self._context.sharing.address, flush=True)

    def call(self) -> None:
        context = self._context
        with context.notice.explaining():
            called = context.campaign.session.call(context.sharing.lobby)
            context.selection.announce()
            context.notice.tell(f"{called.character.name}’s phone has the roll ready.")

    def _refresh(self) -> None:
        lobby, selection = self._context.sharing.lobby, self._context.selection.now
        self.strip.setVisible(lobby is not None)
        if lobby:
            self._sign.setText(f"● Phones on: {sum(map(awake, lobby.seats))}")
            self._call.setVisible(selection.character.id in selection.table.players)
