"""The latest roll, or the one picked from the history, and what can be done with it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from companion.engine.roll import ACTOR, OPPONENT
from companion.gameplay.audience import Audience
from companion.gameplay.history.roll_view import roll_view
from companion.gameplay.rolls.refusals import edit_refusal
from companion.gameplay.rolls.rerolling import reroll_offers
from companion.gui.commands.rolls import RollCommands
from companion.gui.context import Context
from companion.gui.keys import PEEK, below, key_for, native, passing_menu
from companion.gui.views.apply_bar import ApplyBar
from companion.gui.views.result_view import ResultView
from companion.gui.widgets.basic import Line, button, named
from companion.gui.widgets.layouts import Card, column, row
from companion.gui.widgets.names import NameLabel
from companion.storage.entry import Entry

_REROLL_HELP = "The new result replaces this one, and is final."


class ResultCard(Card):
    def __init__(self, context: Context, commands: RollCommands) -> None:
        super().__init__("result")
        self._context = context
        self._commands = commands
        results = context.results
        self.title = NameLabel(context.theme, size=13, colour="muted")
        self.refusal = Line(role="muted", shrinks_to=0.85)
        self.refusal.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.view = ResultView(context.theme, f"Set your modifiers, then press Roll or {key_for('roll')}.")
        self.rerolls: dict[str, QPushButton] = {
            side: button("", commands.on_shown(partial(commands.reroll, side=side)), "compact", once=True)
            for side in (ACTOR, OPPONENT)
        }
        self.amend = button(
            "Amend", commands.on_shown(commands.amend), "compact", "Keep the dice and change the modifiers (A)."
        )
        self.peek = button("Peek", role="compact", tip=f"Hold this, or {native(PEEK)}, to see the result.")
        self.peek.pressed.connect(lambda: results.peek(True))
        self.peek.released.connect(lambda: results.peek(False))
        self.reveal = button(
            "Reveal", commands.on_shown(commands.reveal), "compact", "Show this result to everyone, for good."
        )
        self.more = button(
            "More", self._offer_menu, "compact", "Void this roll, write a note, copy it, or set it up again."
        )
        header = row(self.title, self.peek, self.reveal, self.amend, self.more, grow=self.title)
        self._reroll_member = button(
            "Re-roll one hero…",
            self._offer_members,
            "compact",
            "One of the group rolls again, and the others’ dice stand.",
        )
        self.applying = ApplyBar(context, commands)
        self.applying.extras_changed.connect(self.refresh)
        footer = row(self.refusal, self.applying, *self.rerolls.values(), self._reroll_member, grow=self.applying)
        footer.setStretchFactor(self.refusal, 1)
        self.fill(column(header, self.view, footer, gap=0, grow=self.view))
        results.shown_changed.connect(self.refresh)
        context.campaign.table_changed.connect(self.refresh)

    def refresh(self, fresh: bool = False) -> None:
        """Show the result. The dice tumble if it is ``fresh``, which means that it has just been rolled."""
        entry = self._context.results.shown
        visible_entry = self._context.results.peeked or entry
        hits = self.applying.show_entry(entry)
        view = None
        title = "Result"
        if visible_entry:
            view = roll_view(visible_entry, Audience(self._context.campaign.table, gm=True), hits)
            title = ", ".join([view.title, *view.marks])
        self.title.setText(title)
        for secret_only in (self.peek, self.reveal):
            secret_only.setVisible(bool(entry and entry.secret))
        self.amend.setVisible(bool(entry and not edit_refusal(entry)))
        self.more.setVisible(entry is not None)
        self._show_rerolls(entry)
        self.view.show_roll(view, fresh and self._context.settings.now.tumble)

    def _show_rerolls(self, entry: Entry | None) -> None:
        offers = {}
        if entry:
            offers = {offer.side: offer for offer in reroll_offers(entry, self._context.campaign.table)}
        refusal = ""
        if ACTOR in offers:
            refusal = offers[ACTOR].refusal
        self.refusal.setText(refusal)
        self.refusal.setVisible(bool(offers) and self.applying.isHidden())
        members_may_reroll = any(side not in (ACTOR, OPPONENT) for side in offers)
        self._reroll_member.setVisible(members_may_reroll)
        for side, reroll_button in self.rerolls.items():
            reroll_button.setVisible(side in offers)
            if offer := offers.get(side):
                reroll_button.setEnabled(not offer.refusal)
                reroll_button.setText(offer.label)
                named(reroll_button, offer.label, offer.refusal or _REROLL_HELP)

    def _offer_members(self) -> None:
        if entry := self._context.results.shown:
            menu = passing_menu(self)
            self._commands.add_rerolls(menu, entry)
            menu.popup(below(self._reroll_member))

    def _offer_menu(self) -> None:
        if entry := self._context.results.shown:
            self._commands.offer_menu(entry, below(self.more))
