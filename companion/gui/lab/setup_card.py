"""The setups to study, shown one at a time. They are the Lab's own, and never move the table's controls."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QSizePolicy

from companion.dice.percent import decimal_text
from companion.engine.check import outcomes_of
from companion.engine.game import Game
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gui.context import Context
from companion.gui.lab.keeping import games_of_lab
from companion.gui.panel.setup_form import SetupForm
from companion.gui.widgets.basic import ComboBox, button, label, make_exclusive, named
from companion.gui.widgets.layouts import STRETCH, Card, as_widget, clear, column, row, scroll_area_for
from companion.lab.question_file import CARRIED_HOMEBREW_PREFIX, MOST_TEXT
from companion.lab.setups import ALL_TOGETHER, LETTERS, MOST_SETUPS, LabSetup


class LabSetupCard(Card):
    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__("setup")
        self._context = context
        self.setups: list[LabSetup] = []
        self._shown_place = 0
        self._letters = self._make_letter_buttons()
        self._letter_row = as_widget(row(*self._letters.buttons(), gap=3))
        take_tip = "Study the roll that was last set up on a game’s tab."
        take = button("From the table", self._take_from_table, "quiet", take_tip)
        self._add = button(
            "Compare with another setup", self._add_copy, tip="Adds a copy of this one, for you to change."
        )
        self._remove = named(button("Remove", self._remove_shown, "quiet"), "Remove this setup")
        self._game_dropdown = named(ComboBox(), "Game")
        self._game_dropdown.activated.connect(self._choose_game)
        self._source = label(role="muted", wrap=True)
        self._member = named(ComboBox(), "Odds for", "Everyone’s result together, or one member’s.")
        self._member.setMinimumContentsLength(4)
        self._member.activated.connect(lambda: self._edit(member_name=self._member.currentData()))
        self._member_row = as_widget(row(label("Odds for", "name"), self._member, gap=12, grow=self._member))
        self._damage = named(QLineEdit(placeholderText="0, 5, 2d6 + 3", maxLength=MOST_TEXT), "Damage")
        self._damage.textEdited.connect(lambda text: self._edit(damage_by_outcome_text=text))
        damage_heading = label("Damage of each outcome, worst first", "name", wrap=True)
        self._damage_row = as_widget(column(damage_heading, self._damage, gap=3))
        self._damage_row.hide()
        self._form_slot = column()  # It holds the form, which is replaced whenever another setup is shown.
        form = scroll_area_for(
            as_widget(column(self._source, self._member_row, self._damage_row, self._form_slot, STRETCH))
        )
        heading = row(label("Setup", "heading"), STRETCH, self._remove, take)
        self.fill(column(heading, self._letter_row, self._game_dropdown, form, self._add, grow=form))
        context.campaign.table_changed.connect(self._follow_games)
        game = context.selection.now.game
        self.show_setups([LabSetup(game, game.defaults)])

    def _make_letter_buttons(self) -> QButtonGroup:
        """Make the buttons A to F, each of which shows the setup with that letter."""
        letter_buttons = []
        for letter in LETTERS:
            letter_button = named(button(letter, role="segment"), f"Setup {letter}", f"Show setup {letter}.")
            letter_button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            letter_buttons.append(letter_button)
        return make_exclusive(self, letter_buttons, self._turn_to)

    def show_setups(self, setups: Sequence[LabSetup]) -> None:
        """Replace all the setups, and show the first. This does not emit ``changed``."""
        self.setups = list(setups)
        self._show(0)

    def mark_varied(self, keys: Collection[str]) -> None:
        """Grey out the controls whose values the study sets."""
        self._form.grey_out(keys)

    def set_damage_field_visible(self, visible: bool) -> None:
        """Show or hide the field for each outcome's damage, which only one measure needs."""
        self._damage_row.setVisible(visible)

    @property
    def _known_games(self) -> Mapping[str, Game]:
        """The games that a setup can have, by id: the Lab's, and any homebrew that only the question has."""
        games = dict(games_of_lab(self._context))
        for setup in self.setups:
            games.setdefault(setup.game.id, setup.game)
        return games

    def _turn_to(self, place: int) -> None:
        """Show the setup whose letter has been pressed."""
        # ``_show`` checks the setup's button, which calls this again.
        if place != self._shown_place:
            self._show(place)

    def _show(self, place: int) -> None:
        """Show one of the setups that are being compared, with its game and its controls."""
        self._shown_place = place
        setup = self.setups[place]
        games = self._known_games
        self._games_in_dropdown = games  # So that ``_follow_games`` can tell when they change.
        for place_of_letter, letter_button in enumerate(self._letters.buttons()):
            letter_button.setVisible(place_of_letter < len(self.setups))
        self._letters.button(place).setChecked(True)
        self._letter_row.setVisible(len(self.setups) > 1)
        self._remove.setVisible(len(self.setups) > 1)
        self._add.setEnabled(len(self.setups) < MOST_SETUPS)
        self._game_dropdown.set_options({game.id: _title_in_list(game) for game in games.values()})
        place_of_game = list(games).index(setup.game.id)
        self._game_dropdown.setCurrentIndex(place_of_game)
        self._replace_form(setup)
        self._damage.setText(setup.damage_by_outcome_text)
        self._show_source_and_member()

    def _replace_form(self, setup: LabSetup) -> None:
        """Show the form for a setup. The controls that were marked as varied stay marked."""
        has_form = self._form_slot.count() > 0
        if has_form:
            varied = self._form.greyed_keys
        else:
            varied = ()
        clear(self._form_slot)
        self._form: SetupForm = SetupForm(setup.game, self._context.theme, setup.draft)
        self._form.grey_out(varied)
        # Once it is edited, the setup is no longer the table's roll, so it loses that title.
        self._form.changed.connect(lambda: self._edit(draft=self._form.draft, copied_from=""))
        self._form_slot.addWidget(self._form)

    def _show_source_and_member(self) -> None:
        """Show which of the table's rolls the setup came from, and which member's odds are studied."""
        setup = self.setups[self._shown_place]
        self._source.setText(f"From the table: {setup.copied_from}")
        self._source.setVisible(bool(setup.copied_from))
        self._member.set_options(setup.member_options)
        # findData gives -1 for a member that is not listed. The first entry is then the one that is studied.
        self._member.setCurrentIndex(max(0, self._member.findData(setup.member_name)))
        self._member_row.setVisible(len(setup.member_options) > 1)

    def _edit(self, **changes: object) -> None:
        """Change some fields of the visible setup. If its chosen member has left the roll, that choice is cleared."""
        setup = replace(self.setups[self._shown_place], **changes)
        if setup.member_name not in setup.member_options:
            setup = replace(setup, member_name=ALL_TOGETHER)
        self.setups[self._shown_place] = setup
        self._show_source_and_member()
        self.changed.emit()

    def _replace_shown(self, setup: LabSetup) -> None:
        self.setups[self._shown_place] = setup
        self._show(self._shown_place)
        self.changed.emit()

    def _choose_game(self) -> None:
        """Start the visible setup afresh in the game that has been picked in the dropdown, if that is another game."""
        game = self._known_games[self._game_dropdown.currentData()]
        if game is not self.setups[self._shown_place].game:
            self._replace_shown(LabSetup(game, game.defaults))

    def _take_from_table(self) -> None:
        """Replace the visible setup with the roll that was last set up on a game's tab."""
        roll = self._context.selection.roll
        title = ""  # A roll with no move and no target has nothing to be named after.
        if roll.move or roll.targets:
            roll_name = roll.name or roll.game.title
            title = f"{roll.character.name} · {roll_name}"
        if len(roll.targets) == 1:
            title += f" against {roll.targets[0].name}"
        values = roll.game.whole_setup_from(roll.setup)
        self._replace_shown(LabSetup(roll.game, values, copied_from=title, damage_by_outcome_text=_damage_of(roll)))

    def _add_copy(self) -> None:
        """Add a copy of the visible setup, and show it, so that it can be changed and compared."""
        self.setups.append(replace(self.setups[self._shown_place], name=""))
        self._show(len(self.setups) - 1)
        self.changed.emit()

    def _remove_shown(self) -> None:
        """Remove the visible setup, and show the one before it, or else the first."""
        del self.setups[self._shown_place]
        self._show(max(0, self._shown_place - 1))
        self.changed.emit()

    def _follow_games(self) -> None:
        """Update the setups when the installed homebrews change.

        A setup of an edited homebrew moves to its new rules. One whose homebrew has gone keeps a copy of the rules.
        """
        games = self._known_games
        if games == self._games_in_dropdown:  # No game has changed since the dropdown was filled.
            return
        before = self.setups
        self.setups = [_with_reloaded_game(games[setup.game.id], setup) for setup in before]
        self._show(self._shown_place)
        if self.setups != before:
            self.changed.emit()


def _with_reloaded_game(game: Game, setup: LabSetup) -> LabSetup:
    """Return the setup under ``game``, which is the present version of the setup's own game."""
    if game is setup.game:
        return setup
    return LabSetup(
        game, game.whole_setup_from(setup.draft), damage_by_outcome_text=setup.damage_by_outcome_text, name=setup.name
    )


def _title_in_list(game: Game) -> str:
    if game.id.startswith(CARRIED_HOMEBREW_PREFIX):  # It is a homebrew that came inside a question's file.
        return f"{game.title} (from the file)"
    return game.title


def _damage_of(roll: ResolvedRoll) -> str:
    """Return the mean damage of each of a move's outcomes, before defences, as it would be typed; or "" if unknown."""
    means = roll.stakes.mean_damage()
    if means is None or roll.why_not_rollable:
        return ""
    damages = [means.get(outcome.id, Fraction()) for outcome in outcomes_of(roll.check)]
    return ", ".join(decimal_text(damage, places=6) for damage in damages)
