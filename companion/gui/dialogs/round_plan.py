"""The dialog behind “down this round”: who follows up and with what, and the health that would be left."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QGridLayout, QWidget

from companion.dice.distribution import Distribution
from companion.engine.chances import Spread
from companion.engine.outcomes import Outcome
from companion.engine.report import damage_text
from companion.gameplay.odds.follow_ups import FollowUp, FollowUpMove, Matchup
from companion.gameplay.odds.round_words import round_sentence
from companion.gui.charts.spread import SpreadChart
from companion.gui.context import Context
from companion.gui.widgets.basic import ComboBox, label, named
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import SnugArea, as_widget
from companion.gui.widgets.switch import Switch
from companion.storage.options import RoundPlan
from companion.words import joined

_DOWN = Outcome(id="down", label="Down", tone="good")
_STANDING = Outcome(id="standing", label="Still standing", tone="muted")
_LEAST_WIDTH = 720
_ROOM_FOR_SCROLL_BAR = 30
_CHART_HEIGHT = 150


class RoundPlanDialog(Dialog):
    """Shows the round that starts with the selected roll. Each change is stored at once, and the odds follow it."""

    def __init__(self, parent: QWidget, context: Context, matchup: Matchup) -> None:
        super().__init__(parent, f"Dropping {matchup.target.name} this round")
        self._context = context
        self._fields: dict[int, tuple[Switch, ComboBox]] = {}  # By the id of whoever follows up.
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setColumnStretch(1, 1)
        self._introduction = label(wrap=True)
        self.sentence = label(role="name", wrap=True)
        self.chart = SpreadChart(context.theme)
        self.chart.setFixedHeight(context.theme.px(_CHART_HEIGHT))
        # Keep room for two lines, so that the switches do not move when the sentence wraps.
        self.sentence.setMinimumHeight(2 * self.sentence.fontMetrics().height())
        self._caption = label(f"The {matchup.fight_rules.health_control.label} that would be left. 0 is down.", "small")
        followers = SnugArea(as_widget(self._grid))
        self.fill(self._introduction, followers, self.sentence, self.chart, self._caption, grow=followers)
        context.odds.changed.connect(self._refresh)
        self._refresh()
        width = max(context.theme.px(_LEAST_WIDTH), self.sizeHint().width())
        self.resize(width, self.heightForWidth(width))

    def _refresh(self) -> None:
        """Show the round as it is now. Close if there no longer is one, as when a phone's roll ends the fight."""
        matchup = self._context.odds.matchup
        if matchup is None:
            self.close()
            return
        odds = self._context.odds.round_odds
        introduction = f"{matchup.roller.name} starts with {self._context.selection.roll.name}."
        if odds.follow_ups:
            introduction += (
                " Those who have yet to act follow, each with their hardest main action unless you choose another."
            )
        self._show_follow_ups(odds.follow_ups)
        self._introduction.setText(introduction)
        self.sentence.setText(round_sentence(odds, matchup))
        self.chart.setVisible(odds.health_left is not None)
        self._caption.setVisible(odds.health_left is not None)
        if odds.health_left:
            spread = _as_spread(odds.health_left, f"{matchup.fight_rules.health_control.label} left")
            self.chart.show_spread(spread, marked=None, with_figures=True)

    def _show_follow_ups(self, follow_ups: tuple[FollowUp, ...]) -> None:
        """Show a switch and a list of moves for each ally who could follow up, and hide everyone else's."""
        for follow_up in follow_ups:
            if follow_up.character.id not in self._fields:
                self._add_fields(follow_up)
            switch, moves = self._fields[follow_up.character.id]
            takes_part = follow_up.move is not None
            switch.setChecked(takes_part)
            moves.setEnabled(takes_part)
            if follow_up.move_if_included:  # Their list shows a move even while they are left out.
                moves.setCurrentIndex(moves.findData(follow_up.move_if_included.id))
        shown_ids = [follow_up.character.id for follow_up in follow_ups]
        for who_id, fields in self._fields.items():
            for field in fields:
                field.setVisible(who_id in shown_ids)

    def _add_fields(self, follow_up: FollowUp) -> None:
        """Add a row for one ally: a switch for whether they are counted, and a list of their moves."""
        character = follow_up.character
        switch = Switch(character.name, self._context.theme)
        moves = named(ComboBox(), f"{character.name}’s move")
        moves.set_options({option.move.id: _option_text(option) for option in follow_up.options})
        open_list = moves.view()
        widest_option = open_list.sizeHintForColumn(0)
        open_list.setMinimumWidth(widest_option + _ROOM_FOR_SCROLL_BAR)
        switch.clicked.connect(partial(self._count_or_leave_out, follow_up))
        moves.activated.connect(lambda: self._store(self._plan.with_move(character.id, moves.currentData())))
        next_row = len(self._fields)
        self._grid.addWidget(switch, next_row, 0)
        self._grid.addWidget(moves, next_row, 1)
        self._fields[character.id] = switch, moves

    def _count_or_leave_out(self, follow_up: FollowUp) -> None:
        """Count an ally in the round or leave them out, as their switch now says.

        A move is chosen for an ally automatically only if it is "usual": a main action that they can pay for. An ally
        who has none is counted with the move that their dropdown shows.
        """
        who_id = follow_up.character.id
        switch, moves = self._fields[who_id]
        is_counted = switch.isChecked()
        has_usual_move = any(option.is_affordable_main_action for option in follow_up.options)
        plan = self._plan.with_left_out(who_id, left_out=not is_counted)
        if is_counted and not has_usual_move:
            plan = plan.with_move(who_id, moves.currentData())
        self._store(plan)

    @property
    def _plan(self) -> RoundPlan:
        """The GM's choices so far, of who follows up and with what."""
        assert self._context.odds.matchup  # ``_refresh`` closes the dialog as soon as there is none.
        return self._context.odds.matchup.plan

    def _store(self, plan: RoundPlan) -> None:
        """Save a changed plan in the campaign's options, as one undo step. The odds then follow it."""
        campaign = self._context.campaign
        before = campaign.table.options
        after = replace(before, round_plan=plan)

        def save() -> None:
            campaign.edit(lambda editor: editor.edit_options("change who follows up", before, after))

        self.attempt(save)


def _option_text(option: FollowUpMove) -> str:
    """Return a move as its list shows it, such as "Skull crack · 12.6 damage · 3 Fury"."""
    return joined(" · ", option.move.name, f"{damage_text(option.damage, places=1)} damage", option.move.cost_words)


def _as_spread(health_left: Distribution, name: str) -> Spread:
    """Return the health that is left as a chart takes it, with the bar for 0 in a colour of its own."""
    outcomes = dict.fromkeys(health_left.weights, _STANDING)
    if 0 in outcomes:
        outcomes[0] = _DOWN
    return Spread(health_left, outcomes, name=name)
