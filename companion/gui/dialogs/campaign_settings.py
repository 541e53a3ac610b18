"""Campaign settings: the games that the table plays, their house rules, and what players see."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from companion.engine.controls import Layer
from companion.engine.game import Game
from companion.errors import InputError
from companion.games.homebrew.shipped import SHIPPED_IDS, shipped_game
from companion.gui.context import Context
from companion.gui.panel.fields import Field, field_for
from companion.gui.widgets.basic import label
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import STRETCH, Card, as_widget, column, scroll_area_for
from companion.gui.widgets.switch import Switch

_SHOW_FOES_HELP = (
    "Otherwise the player display and phones get a foe’s name, outcome and total, but no dice, modifiers or texts."
)
_INDEPENDENT = "These have the dice of other games. Table Companion is independent of their makers."


class CampaignSettingsDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        super().__init__(parent, "Campaign settings")
        self._context = context
        table = context.campaign.table
        self._original_options = table.options  # The options as they were when the dialog opened.
        self._edited_options = table.options  # The same, with the house rules that have been changed here.
        self._we_play_switches: dict[str, Switch] = {}  # Each "We play…" switch, by its game's id.
        self._show_foes = Switch("Players see the foes’ numbers", context.theme)
        self._show_foes.setChecked(table.options.show_foe_numbers)
        show_foes_card = Card("settings")
        show_foes_card.fill(column(self._show_foes, label(_SHOW_FOES_HELP, "muted", wrap=True), gap=2))
        # The ids of the games that come with the app, but have to be added to a campaign before they can be played.
        self._addable_ids = [game_id for game_id in SHIPPED_IDS if game_id not in table.installed]
        cards = [*map(self._game_card, table.installed.values()), show_foes_card, self._more_games_card()]
        area = scroll_area_for(as_widget(column(*cards, STRETCH)))
        self.fill(area, accept="Save", submit=self._save, grow=area)
        most_height = parent.window().height() - 20  # A little shorter than the window.
        self.resize(context.theme.px(640), min(context.theme.px(700), most_height))
        self.accept_button.setFocus()

    def _game_card(self, game: Game) -> Card:
        """Return a game's card: the switch for playing it, and its house rules."""
        played = self._we_play_switch(game, in_campaign=True)
        played.setProperty("role", "strong")
        layout = column(played, gap=2)
        house_rules = self._original_options.house_rules.get(game.id, {})
        values = game.whole_setup_from(house_rules)  # A rule that has not been set gets its default.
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

    def _more_games_card(self) -> Card:
        """Return the card of the games that come with the app but must be added, each with its switch and credit."""
        layout = column(label("More games", "heading"), label(_INDEPENDENT, "muted", wrap=True), gap=2)
        for game in sorted(map(shipped_game, self._addable_ids), key=lambda game: game.title.casefold()):
            layout.addSpacing(self._context.theme.px(8))
            layout.addWidget(self._we_play_switch(game, in_campaign=game.id in self._original_options.added_games))
            layout.addWidget(label(game.credit, "muted", wrap=True))
        card = Card("settings")
        card.fill(layout)
        return card

    def _we_play_switch(self, game: Game, in_campaign: bool) -> Switch:
        """Make the switch that says whether the table plays a game, and keep it in ``_we_play_switches``.

        ``in_campaign`` says that the game is installed or has been added. It then starts on, unless it is hidden.
        """
        played = Switch(f"We play {game.title}", self._context.theme)
        self._we_play_switches[game.id] = played
        played.setChecked(in_campaign and game.id not in self._original_options.hidden_games)
        return played

    def _set_rule(self, game_id: str, field: Field, key: str, value: object) -> None:
        """Note a changed house rule of one game. It is stored only by Save."""
        self._edited_options = self._edited_options.with_rule(game_id, key, value)
        field.show_value(value)

    def _save(self) -> None:
        """Store the games that are played, their house rules and what players see, as one edit that can be undone."""
        if not any(switch.isChecked() for switch in self._we_play_switches.values()):
            raise InputError("Leave at least one game switched on.")
        old_options = self._original_options
        added = list(old_options.added_games)
        # A game without a switch, such as a homebrew whose file is missing, stays as it was.
        hidden = [game_id for game_id in old_options.hidden_games if game_id not in self._we_play_switches]
        for game_id, switch in self._we_play_switches.items():
            is_installed = game_id not in self._addable_ids
            in_campaign = is_installed or game_id in added
            if switch.isChecked() and not in_campaign:
                added.append(game_id)
            elif in_campaign and not switch.isChecked():
                hidden.append(game_id)  # A game once added is only hidden, so that its rolls can still be amended.
        edited = replace(
            self._edited_options,
            hidden_games=tuple(hidden),
            added_games=tuple(added),
            show_foe_numbers=self._show_foes.isChecked(),
        )
        self._context.campaign.edit(lambda editor: editor.edit_options("change the settings", old_options, edited))
