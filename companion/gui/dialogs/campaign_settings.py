"""Campaign settings: the games that the table plays, their house rules, and what players see."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from companion.errors import InputError
from companion.gui.context import Context
from companion.gui.dialogs.frame import Dialog
from companion.gui.panel.fields import Field, field_for
from companion.gui.widgets.basic import label
from companion.gui.widgets.layouts import STRETCH, Card, column, holder, scrolling
from companion.gui.widgets.switch import Switch
from companion.systems.controls import Layer
from companion.systems.game import Game

_FOES = "Otherwise the player display and phones get a foe’s name, outcome and total, but no dice, modifiers or texts."


class CampaignSettings(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        super().__init__(parent, "Campaign settings")
        self._context, table = context, context.campaign.table
        self._opened = self._edited = table.options
        self._played: dict[str, Switch] = {}
        self._show_foes = Switch("Players see the foes’ numbers", context.theme)
        self._show_foes.setChecked(table.options.show_foes)
        players = Card("settings")
        players.fill(column(self._show_foes, label(_FOES, "muted", wrap=True), gap=2))
        area = scrolling(holder(column(*map(self._game_card, table.games.values()), players, STRETCH)))
        self.fill(area, accept="Save", submit=self._save, grow=area)
        self.resize(context.theme.px(640), min(context.theme.px(700), parent.window().height() - 20))
        self.confirm.setFocus()
        self.open()

    def _game_card(self, game: Game) -> Card:
        played = self._played[game.id] = Switch(f"We play {game.title}", self._context.theme)
        played.setProperty("role", "strong")
        played.setChecked(game.id not in self._opened.hidden_games)
        layout, values = column(played, gap=2), game.salvage(self._opened.house_rules.get(game.id, {}))
        for control in game.controls:
            if control.layer is Layer.HOUSE:
                field = field_for(control, self._context.theme)
                field.show_value(values[control.key])
                field.edited.connect(partial(self._set_rule, game.id, field))
                layout.addWidget(field)
                layout.addWidget(label(control.help, "muted", wrap=True))
        card = Card("settings")
        card.fill(layout)
        return card

    def _set_rule(self, system: str, field: Field, key: str, value: object) -> None:
        self._edited = self._edited.with_rule(system, key, value)
        field.show_value(value)

    def _save(self) -> None:
        if not any(switch.isChecked() for switch in self._played.values()):
            raise InputError("Leave at least one game switched on.")
        not_installed = (system for system in self._opened.hidden_games if system not in self._played)
        hidden = (*not_installed, *(system for system, switch in self._played.items() if not switch.isChecked()))
        edited = replace(self._edited, hidden_games=hidden, show_foes=self._show_foes.isChecked())
        self._context.campaign.edit(lambda editor: editor.edit_options("change the settings", self._opened, edited))
