"""Invites the players' phones: the code to scan, who may be played, and who is connected."""

from functools import partial

import segno
from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QBoxLayout, QSpinBox, QWidget

from companion.gameplay.players.seats import Seat
from companion.gui.context import Context
from companion.gui.models.sharing import addresses, is_phone_awake
from companion.gui.widgets.basic import ComboBox, button, label, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import STRETCH, as_widget, clear, column, row, scroll_area_for
from companion.gui.widgets.number_box import NumberBox
from companion.gui.widgets.switch import Switch
from companion.storage.characters import NOBODY, Character

_CODE_PIXELS = 300
_WHITE = 255
_BLACK = 0
_WARNING = (
    "Use a network that you trust: nothing is encrypted. If a phone cannot connect, allow this port in the firewall."
)
_MAY_SLEEP = " This system would not let the app keep the laptop awake, so check its power settings."


class InviteDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        """Open the dialog, and start sharing if that is off."""
        super().__init__(parent, "Invite players")
        self._context = context
        self._sharing = context.sharing
        self._switches: dict[int, Switch] = {}  # Each character's "open to players" switch, by their id.
        connection = self._make_code_and_address()
        lists = self._make_character_and_phone_lists()
        body = row(connection, lists, gap=24, grow=lists)
        self.sharing_button = button("Stop sharing", self._start_or_stop, once=True)
        self.renew = button(
            "Renew the code", self._renew_join_code, tip="Disconnects every phone. Each has to scan the new code."
        )
        self._warning = label(role="muted", wrap=True)
        self.fill(body, self._warning, extra=(self.sharing_button, self.renew), grow=body)

        self.hosts.activated.connect(self._start_sharing)
        self._sharing.changed.connect(self._refresh)
        self._sharing.changed.connect(self.grow_to_fit)
        context.campaign.table_changed.connect(self._list_characters)
        if self._sharing.lobby is None:
            self._start_at_last_address()
        self._list_characters()
        self._refresh()
        self.accept_button.setFocus()

    def _make_code_and_address(self) -> QBoxLayout:
        """Make the left side: the QR code, the link that it holds, and the boxes for the address and port."""
        self.code = named(label(), "QR code")
        self.code.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.code.setMinimumSize(_CODE_PIXELS, _CODE_PIXELS)
        self.address = label(role="muted")
        self.address.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hosts = named(ComboBox(), "Address")
        self.port = named(NumberBox(), "Port")
        self.port.setRange(0, 65535)
        self.port.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.port.setProperty("role", "boxed")
        self.port.setValue(self._sharing.port)
        network = row(self.hosts, label("Port"), self.port, grow=self.hosts)
        return column(self.code, self.address, network)

    def _make_character_and_phone_lists(self) -> QWidget:
        """Make the right side: lists, empty so far, of the characters who may be played and of the joined phones."""
        self._characters = column()
        self._seats = column()
        everyone = button("Open all", self._open_heroes, "quiet", "Open every hero to players, and no foe.")
        people = column(row(label("Open to players", "heading"), STRETCH, everyone), self._characters, gap=4)
        lists = scroll_area_for(as_widget(column(people, label("Phones", "heading"), self._seats, STRETCH, gap=10)))
        lists.setMinimumWidth(self._context.theme.px(400))
        return lists

    def _start_at_last_address(self) -> None:
        """Start sharing where it was last done. If the laptop no longer has that address, another is picked."""
        sharing = self._sharing
        host = ""  # This leaves the choice to ``start``.
        if sharing.host in addresses():
            host = sharing.host
        self.attempt(lambda: sharing.start(host, sharing.port))

    @property
    def _playable(self) -> list[Character]:
        """The characters that the GM could open to phones."""
        return [character for character in self._context.campaign.table.not_deleted if character.playable]

    def _start_sharing(self) -> None:
        """Share at the address and port in the boxes. With no address there, ``Sharing.start`` picks one."""
        self.attempt(lambda: self._sharing.start(self.hosts.currentData() or "", self.port.value()))
        self._refresh()

    def _start_or_stop(self) -> None:
        """Stop sharing if it is on, which is when there is a lobby, and otherwise start it."""
        if self._sharing.lobby:
            self._sharing.stop_for_good()
        else:
            self._start_sharing()

    def _renew_join_code(self) -> None:
        """Change the code that phones join with, which disconnects them all."""
        if self._sharing.lobby:
            self._sharing.lobby.reset_code_and_seats()
            self._sharing.refresh()

    def _remove(self, seat: Seat) -> None:
        """Disconnect one phone. That also changes the code that new phones join with."""
        if self._sharing.lobby:
            self._sharing.lobby.remove(seat)
            self._sharing.refresh()

    def _set_open(self, characters: list[Character], opened: bool) -> None:
        """Let phones play these characters; or with ``opened`` False, no longer let them."""
        ids = [character.id for character in characters]
        change = partial(replace, open_to_phones=opened)
        words = "close a character to players"
        if opened:
            words = "open characters to players"

        def store() -> None:
            self._context.campaign.edit(lambda editor: editor.update_characters(words, ids, change))

        self.attempt(store)

    def _open_heroes(self) -> None:
        """Let phones play every hero. The foes stay as they are."""
        self._set_open([character for character in self._playable if not character.foe], opened=True)

    def _set_character_open(self, character_id: int, opened: bool) -> None:
        self._set_open([character for character in self._playable if character.id == character_id], opened)

    def _list_characters(self) -> None:
        """Show a switch for each character that a phone could play. They are rebuilt only if the list has changed."""
        playable = self._playable
        list_has_changed = list(self._switches) != [character.id for character in playable]
        # An empty list is always built, because at first it matches the switches but still needs its hint.
        if list_has_changed or not playable:
            clear(self._characters)
            self._switches = {character.id: Switch(character.name, self._context.theme) for character in playable}
            for character_id, switch in self._switches.items():
                switch.clicked.connect(lambda on, character_id=character_id: self._set_character_open(character_id, on))
                self._characters.addWidget(switch)
            if not playable:
                self._characters.addWidget(label("Add the players’ characters first.", "muted"))
        for character in playable:
            self._switches[character.id].setChecked(character.open_to_phones)

    def _refresh(self) -> None:
        """Show the address, its QR code and the phones that have joined, or else that sharing is off."""
        sharing = self._sharing
        lobby = self._sharing.lobby
        self._offer_addresses()
        self.port.setEnabled(lobby is None)
        self.port.setValue(sharing.port)
        self.renew.setEnabled(lobby is not None)
        self._warning.setText(_WARNING)
        if lobby and not self._context.staying_awake.is_granted:
            self._warning.setText(_WARNING + _MAY_SLEEP)
        clear(self._seats)
        if lobby:
            named(self.sharing_button, "Stop sharing").setText("Stop sharing")
            self.address.setText(sharing.join_url)
            self.code.setPixmap(_qr_code(sharing.join_url))
            for seat in lobby.seats:
                self._seats.addWidget(self._seat_row(seat))
        else:
            named(self.sharing_button, "Start sharing").setText("Start sharing")
            self.address.clear()
            self.code.setText("Phones are off.")
        if not self._seats.count():
            self._seats.addWidget(label("None yet. Players scan the code with their camera.", "muted", wrap=True))

    def _offer_addresses(self) -> None:
        """List the laptop's network addresses in the dropdown, with the one in use first and chosen."""
        labels = {host: f"{host} ({name})" for host, name in addresses().items()}
        if host_in_use := self._sharing.host:
            labels = {host_in_use: host_in_use} | labels  # It comes first, and keeps its fuller label if it has one.
        self.hosts.set_options(labels)
        self.hosts.setCurrentIndex(0)

    def _seat_row(self, seat: Seat) -> QWidget:
        """Return one phone's row: its request for a character with Give and Refuse, or else its name and Remove."""
        characters = self._context.campaign.table.characters
        # A phone can want a character whom another phone has. No character has the id NOBODY.
        wanted = characters.get(seat.wanted_character_id or NOBODY)
        if wanted:
            return self._request_row(seat, wanted)
        character = characters.get(seat.character_id or NOBODY)
        who = "Choosing"  # The phone has joined, but has no character yet.
        if character:
            who = character.name
        words = f"{who} · {seat.address}"
        if not is_phone_awake(seat):
            words += " · asleep"
        name = label(words, wrap=True)
        remove = named(
            button("Remove", partial(self._remove, seat), once=True),
            f"Remove {who}",
            "Also changes the code for new phones.",
        )
        return as_widget(row(name, remove, grow=name))

    def _request_row(self, seat: Seat, wanted: Character) -> QWidget:
        """Return the row of a phone that asks for a character whom another phone has."""
        asks = label(f"{seat.address} asks for {wanted.name}", wrap=True)
        answer = partial(self._sharing.give_or_refuse_character, seat, wanted.id)
        agree = named(button("Give", partial(answer, agreed=True), once=True), f"Give {wanted.name}")
        refuse = named(button("Refuse", partial(answer, agreed=False), once=True), f"Refuse {wanted.name}")
        return as_widget(row(asks, agree, refuse, grow=asks))


def _qr_code(text: str) -> QPixmap:
    """Return the picture of a QR code, enlarged by a whole number so that its squares stay sharp."""
    code = segno.make_qr(text, error="m")  # Medium error correction.
    rows = list(code.matrix_iter(border=4))  # Scanners need a blank border of four squares.
    pixels = bytearray()
    for squares in rows:
        for is_dark in squares:
            if is_dark:
                pixels.append(_BLACK)
            else:
                pixels.append(_WHITE)
    squares_across = len(rows)
    bytes_per_row = squares_across
    small = QImage(pixels, squares_across, squares_across, bytes_per_row, QImage.Format.Format_Grayscale8)
    pixels_per_square = _CODE_PIXELS // squares_across
    side = pixels_per_square * squares_across
    return QPixmap.fromImage(small.scaled(side, side).copy())  # A copy, as ``small`` only borrows ``pixels``.
