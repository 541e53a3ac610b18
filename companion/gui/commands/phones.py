"""Commands on the players' phones, and the sign that sharing is on."""

import sys
from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from companion.errors import InputError, StorageError
from companion.gameplay.players.calling import Call
from companion.gameplay.players.seats import Lobby, Seat
from companion.gui.context import Context
from companion.gui.keys import add_command, one_use_menu, point_below
from companion.gui.models.sharing import is_phone_awake
from companion.gui.widgets.basic import button, escape_ampersands, label, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import STRETCH, as_widget, row
from companion.gui.widgets.switch import SwitchList
from companion.words import counted, listed

_RESUME = "Resume sharing"
_MOST_LETTERS_IN_NAME = 28  # On the button that gives a character to another phone.


class PhoneCommands:
    """The commands, and the ``strip`` of buttons for them. A *call* is the GM asking a player's phone for a roll."""

    def __init__(self, window: QWidget, context: Context) -> None:
        self._window = window
        self._context = context
        # A button that is made with no text gets its text in ``_refresh``.
        # Buttons appear and vanish under the pointer, so each has ``once``: it ignores a double click's second half.
        self._phones_on_sign = named(
            button("", self.invite, role="live", once=True), "Phones are on", "See who is connected, or stop sharing."
        )
        self._call_button = button(
            "Call for this roll", self.call, tip="Send this roll to the chosen character’s phone (C).", once=True
        )
        self._call_several_button = button(
            "Call several…", self.call_several, tip="Send this roll to several phones (Shift+C).", once=True
        )
        self._withdraw_button = named(button("", self._offer_withdrawal, once=True), "Withdraw a call")
        self._resume_button = button(
            _RESUME,
            self._resume_sharing,
            tip="The players keep their seats, and do not need to scan the code again.",
            once=True,
        )
        self._give_button = button(
            "", self._give_character, role="live", tip="Another phone has this character, and will lose it.", once=True
        )
        # A phone that asks for a character whom another phone has, and that character's id.
        self._character_request: tuple[Seat, int] | None = None
        self.strip = as_widget(
            row(
                STRETCH,
                self._resume_button,
                self._give_button,
                self._call_button,
                self._call_several_button,
                self._withdraw_button,
                self._phones_on_sign,
            )
        )
        context.sharing.changed.connect(self._refresh)
        context.selection.changed.connect(self._refresh)
        self.strip.setParent(window)  # Or showing it would make it a window of its own.
        self._refresh()

    def invite(self) -> None:
        """Open the dialog that shares the table with phones, and shows the code to scan."""
        from companion.gui.dialogs.invite import InviteDialog  # Imported late, for a quicker start.

        InviteDialog(self._window, self._context).open()

    def share(self, host: str, port: int) -> None:
        """Start sharing for --share, and print the join address in the terminal."""
        try:
            self._context.sharing.start(host, port)
        except (InputError, StorageError) as error:
            print(f"table-companion: {error}", file=sys.stderr, flush=True)
            self._context.notice.warn(f"Phones are off. {error}", "Invite players", self.invite)
        else:
            print(self._context.sharing.join_url, flush=True)

    def call(self) -> None:
        """Ask the chosen character's phone for the selected roll."""
        with self._context.notice.showing_errors():
            self._refuse_unless_sharing()
            self._call_on([self._context.selection.now.character.id])

    def call_several(self) -> None:
        """Ask which players should make the chosen roll, with those who have a phone ticked, and call on them."""
        context = self._context
        with context.notice.showing_errors():
            lobby = self._refuse_unless_sharing()
            ids_with_a_phone = {seat.character_id for seat in lobby.seats if seat.character_id}
            dialog = Dialog(self._window, f"Call for {context.selection.roll.heading}")
            names = {player.id: player.name for player in context.campaign.table.characters_open_to_phones.values()}
            players = SwitchList(names, on=ids_with_a_phone, theme=context.theme)
            words = label(
                "Each player rolls their own version of this roll, or else types in their numbers.", "muted", wrap=True
            )
            dialog.fill(
                words, players, accept="Call", submit=lambda: self._call_on(players.ids_switched_on), grow=players
            )
            dialog.open()

    def _refuse_unless_sharing(self) -> Lobby:
        """Raise InputError if sharing is off. Otherwise return the lobby."""
        if self._context.sharing.lobby is None:
            raise InputError("Invite the players first, from the Table menu.")
        return self._context.sharing.lobby

    def _call_on(self, character_ids: Sequence[int]) -> None:
        """Send the selected roll to these characters' phones, and tell the GM that it has gone."""
        context = self._context
        context.campaign.session.call_for_roll(character_ids)
        context.selection.signal_if_changed()  # The views must redraw, as the call has cleared the one-roll modifiers.
        context.sharing.refresh()
        names = [self._name(character_id) for character_id in character_ids]
        context.notice.tell(f"The roll is ready for {listed(names)}.")

    def _offer_withdrawal(self) -> None:
        """Withdraw the one open call. If there are several, offer a menu of them."""
        calls = self._context.sharing.calls
        if len(calls) < 2:
            self._end_calls(calls)
            return
        menu = one_use_menu(self._window)
        add_command(menu, "&All of them", partial(self._end_calls, calls))
        for call in calls:
            name = self._name(call.request.character_id)
            add_command(menu, escape_ampersands(name), partial(self._end_calls, [call]))
        menu.popup(point_below(self._withdraw_button))

    def _end_calls(self, calls: Sequence[Call]) -> None:
        """Withdraw these calls, so that the phones no longer ask their players for the rolls."""
        with self._context.notice.showing_errors():
            for call in calls:
                self._context.campaign.stored.phones.end_call(call.id)
        self._context.sharing.refresh()

    def _resume_sharing(self) -> None:
        """Share the table again at the address last used, so that the phones keep their seats."""
        try:
            self._context.sharing.start(self._context.sharing.host, self._context.sharing.port)
        except (InputError, StorageError) as error:
            self._context.notice.warn(f"Phones are off. {error}", "Invite players", self.invite)

    def _give_character(self) -> None:
        """Give a character to the phone that is asking for them."""
        if self._character_request:
            seat, character_id = self._character_request
            self._context.sharing.give_or_refuse_character(seat, character_id, agreed=True)

    def _name(self, character_id: int) -> str:
        return self._context.campaign.table.characters[character_id].name

    def _refresh(self) -> None:
        """Show the buttons that apply now: to resume sharing, answer a phone, make a call or withdraw one."""
        sharing = self._context.sharing
        is_sharing = sharing.lobby is not None
        seats = []
        if sharing.lobby:
            seats = sharing.lobby.seats
        self.strip.setVisible(bool(is_sharing or sharing.sharing_to_resume))
        self._resume_button.setVisible(sharing.sharing_to_resume is not None)
        self._show_character_request(seats)
        # While a phone waits for an answer, the button for that takes the place of the buttons for calling.
        self._show_call_buttons(can_call=is_sharing and self._character_request is None)
        self._phones_on_sign.setVisible(is_sharing)
        awake_seats = [seat for seat in seats if is_phone_awake(seat)]
        self._phones_on_sign.setText(f"● Phones on: {len(awake_seats)}")

    def _show_character_request(self, seats: Sequence[Seat]) -> None:
        """Show a button that agrees to the first phone's request to take over a character. Hide it if none asks."""
        self._character_request = None
        for seat in seats:
            if wanted_character_id := seat.wanted_character_id:
                self._character_request = (seat, wanted_character_id)
                break
        self._give_button.setVisible(self._character_request is not None)
        if self._character_request is None:
            return
        seat, character_id = self._character_request
        name = self._name(character_id)
        short_name = name
        if len(name) > _MOST_LETTERS_IN_NAME:
            short_name = name[: _MOST_LETTERS_IN_NAME - 1].rstrip() + "…"
        self._give_button.setAccessibleName(f"Give {name}")
        self._give_button.setText(escape_ampersands(f"{seat.address} asks for {short_name}: agree"))

    def _show_call_buttons(self, can_call: bool) -> None:
        """Show the buttons that call for the selected roll or withdraw open calls. Unless ``can_call``, hide them."""
        selection = self._context.selection.now
        players = selection.table.characters_open_to_phones
        a_player_is_chosen = selection.character.id in players
        players_could_make_roll = bool(players) and not selection.character.foe
        self._call_button.setVisible(can_call and a_player_is_chosen)
        self._call_several_button.setVisible(can_call and players_could_make_roll)

        calls = self._context.sharing.calls
        self._withdraw_button.setVisible(can_call and bool(calls))
        self._withdraw_button.setText(f"Withdraw {counted(len(calls), 'call')}")
        awaited = listed([self._name(call.request.character_id) for call in calls])
        named(self._withdraw_button, "Withdraw a call", f"Waiting for {awaited}.")
