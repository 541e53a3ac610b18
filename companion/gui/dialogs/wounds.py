"""Health and conditions, changed by hand. Each change takes effect at once, and can be undone."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QLineEdit, QPushButton, QWidget

from companion.dice.faces import RandomFaces
from companion.engine.adjusting import UNTYPED
from companion.engine.amounts import has_dice, thrown_amount
from companion.engine.conditions import ENDINGS, Condition, conditions_in
from companion.engine.fight import FightRules
from companion.engine.game import Game
from companion.errors import InputError
from companion.gameplay.editing.editor import Editor
from companion.gameplay.fight import by_hand, captains, counting
from companion.gui.context import Context
from companion.gui.widgets.basic import button, dropdown, label, named, set_tip
from companion.gui.widgets.dialog import Dialog
from companion.gui.widgets.layouts import Item, as_widget, clear, column, row
from companion.storage.characters import GM_ID, NOBODY, Character
from companion.words import joined, listed

_CONDITIONS_ACROSS = 4
_MOST_LETTERS_ON_A_BUTTON = 14
_Change = Callable[[Editor, Character, Game], str]  # It returns what came of it, in words.


class WoundsDialog(Dialog):
    """A change of health closes the dialog, and is handed to ``tell``. A change of conditions leaves it open."""

    def __init__(self, parent: QWidget, context: Context, character: Character, tell: Callable[[str], object]) -> None:
        self._game = context.selection.now.game
        self._fight_rules = fight = by_hand.fight_rules_of(self._game)
        super().__init__(parent, character.name)
        self._context = context
        self._id = character.id
        self._tell = tell
        self.health_label = label(role="name", wrap=True)
        self._last_change = label(role="muted", wrap=True)
        self._amount = named(QLineEdit(placeholderText="8, 4+2 or 1d6+1"), "Amount")
        self._amount.setMinimumWidth(context.theme.px(140))
        self._damage_type = dropdown("Type of damage", _damage_types(fight))
        damage_button = button("Damage", self._hurt, tip="Deal this much damage, after weakness and immunity (Enter).")
        condition_adder = self._make_condition_adder()
        self._condition_rows = column(gap=2)
        # The character's present conditions go below the buttons, so that no button moves when a condition is added.
        self.fill(
            self.health_label,
            row(self._amount, self._damage_type, damage_button, *self._other_health_buttons(), grow=self._amount),
            *self._recovery_or_captain(),
            condition_adder,
            self._condition_rows,
            self._last_change,
        )
        self._damage_type.setVisible(bool(fight.vocabulary.damage_types))
        self._source.setVisible(bool(fight.conditions_with_source))
        self._custom_effect.setVisible(bool(fight.custom_condition_effects))
        # Enter presses the default button: Damage, or Add if a condition's name was typed more recently than an amount.
        self.accept_button.setDefault(False)
        damage_button.setDefault(True)
        self._amount.textEdited.connect(lambda: damage_button.setDefault(True))
        self._custom_name.textEdited.connect(lambda: self._add_custom.setDefault(True))
        self._offer_conditions()
        context.campaign.table_changed.connect(self._refresh)
        self._refresh()
        self._amount.setFocus()

    def _make_condition_adder(self) -> QBoxLayout:
        """Make the "Add a condition" section: how long it lasts and who caused it, and then which condition it is.

        The GM picks the condition from a grid of buttons, which ``_offer_conditions`` fills, or types a custom one.
        """
        fight = self._fight_rules
        self._ends = dropdown("It lasts", {key: words.capitalize() for key, words in ENDINGS.items()})
        self._source = dropdown("Caused by", {other.id: f"By {other.name}" for other in self._possible_causers()})
        set_tip(self._source, f"Who causes the condition, if it is {listed(fight.conditions_with_source, 'or')}.")
        self._custom_name = named(QLineEdit(placeholderText="Another, such as marked"), "Another condition")
        self._custom_effect = dropdown("It gives", {"": "No edge or bane", **fight.custom_condition_effects})
        self._add_custom = button("Add", self._inflict_custom)
        self._condition_buttons = QGridLayout()
        return column(
            label("Add a condition", "heading"),
            row(self._ends, self._source),
            self._condition_buttons,
            row(self._custom_name, self._custom_effect, self._add_custom, grow=self._custom_name),
        )

    @property
    def _character(self) -> Character:
        """The character as they are now, with any changes since the dialog opened."""
        return self._context.campaign.table.characters[self._id]

    def _other_health_buttons(self) -> list[QPushButton]:
        """Return the buttons besides Damage that take the amount. A squad cannot heal, but its pool can be set."""
        fight = self._fight_rules
        is_squad = bool(fight.squad_size(self._character.stats_in(self._game.id)))
        if is_squad:
            return [button("Set the pool", partial(self._change_by_amount, by_hand.set_health))]
        buttons = [button("Heal", partial(self._change_by_amount, by_hand.heal))]
        if fight.temporary_health_control:
            tip = f"Give this much {fight.temporary_health_control.label}, unless they have more."
            buttons.append(button("Temporary", partial(self._change_by_amount, by_hand.grant_temporary), tip=tip))
        return buttons

    def _recovery_or_captain(self) -> list[Item]:
        """Return the button that spends a Recovery, or the choice of a squad's captain, for those who can have one."""
        character = self._character
        stats = character.stats_in(self._game.id)
        if recovery := self._fight_rules.recovery(stats):
            left = self._context.campaign.table.counter_value(self._id, self._game.id, recovery.counter)
            spend = button(
                f"Spend {recovery.name} to heal {recovery.healing} ({left} left)",
                partial(self._change_and_close, counting.spend_recovery),
            )
            return [named(spend, f"Spend {recovery.name}")]
        if captains.can_have_captain(character, self._game):
            return [self._captain_row()]
        return []

    def _captain_row(self) -> QBoxLayout:
        """Return the dropdown that sets this squad's captain, beside what the squad gains from having one."""
        table = self._context.campaign.table
        squad = self._character
        options = {NOBODY: "No captain"}
        chosen_id = NOBODY
        if captain := table.captain_of(squad, self._game):  # They are listed even if they are down.
            chosen_id = captain.id
            options[captain.id] = captain.name
        options |= {other.id: other.name for other in captains.possible_captains(table, self._game, squad)}
        box = dropdown("Captain", options, chosen_id)

        def set_chosen_captain() -> None:
            chosen = table.characters.get(box.currentData())  # None for "No captain".
            self._change(partial(captains.set_captain, captain=chosen))

        box.activated.connect(set_chosen_captain)
        benefit = self._fight_rules.captains_benefit(squad.stats_in(self._game.id))
        if not benefit:
            benefit = "Any benefit is under Sheet, and changes no roll."
        words = label(benefit, "muted", wrap=True)
        return row(label("Captain", "heading"), box, words, gap=10, grow=words)

    def _offer_conditions(self) -> None:
        """Make a button for each of the game's conditions, and for each that the GM has named before."""
        conditions = [Condition(name) for name in self._fight_rules.conditions]
        conditions += self._context.campaign.table.options.own_conditions
        for place, condition in enumerate(conditions):
            name = condition.name.capitalize()
            text = name
            if len(text) > _MOST_LETTERS_ON_A_BUTTON:
                text = f"{text[:_MOST_LETTERS_ON_A_BUTTON]}…"
            add = button(text, partial(self._inflict, condition), role="toggle")
            named(add, name, tip=self._effect_words(condition))
            grid_row, grid_column = divmod(place, _CONDITIONS_ACROSS)
            self._condition_buttons.addWidget(add, grid_row, grid_column)

    def _effect_words(self, condition: Condition) -> str:
        """Return the label, in lower case, of the effect that the GM chose for a custom condition; or "" if none."""
        effect_key = condition.gives or ""
        return self._fight_rules.custom_condition_effects.get(effect_key, "").lower()

    def _possible_causers(self) -> list[Character]:
        """Return the characters who could have caused a condition on this one, likeliest first.

        Those in play come before those who are down. Ties are broken by these, in turn: enemies before allies, the one
        who is chosen to roll before the rest, and those with a sheet before those with none.
        """
        selection = self._context.selection.now
        victim = self._character
        at_table = selection.table.characters_at_table.values()
        others = (character for character in at_table if character.id not in (GM_ID, victim.id))

        def unlikeliness(character: Character) -> tuple[bool, bool, bool, bool]:
            """Return a sort key that puts the likeliest cause of a condition first."""
            is_down = not selection.table.is_in_play(character, self._game)
            is_an_ally = character.foe == victim.foe
            is_not_rolling = character.id != selection.character.id
            has_no_sheet = not character.stats
            return is_down, is_an_ally, is_not_rolling, has_no_sheet  # False sorts before True.

        return sorted(others, key=unlikeliness)

    def _refresh(self) -> None:
        """Show the character's health and conditions as they are now."""
        stats = self._character.stats_in(self._game.id)
        self.health_label.setText(self._health_line() or f"The sheet has no {self._fight_rules.health_control.label}.")
        clear(self._condition_rows)
        for condition in conditions_in(stats):
            self._condition_rows.addWidget(self._condition_row(condition))

    def _health_line(self) -> str:
        """Return the character's health in words, or "" if their sheet has none."""
        character = self._character
        fight = self._fight_rules
        stats = character.stats_in(self._game.id)
        is_down = fight.is_down(stats, character.foe)
        if is_down:
            words = [fight.down_word(stats, character.foe)]
        else:
            words = fight.health_words(stats, character.foe)
            # A state such as "dying" is already among the words, and would make "winded" needless.
            if not fight.visible_states(stats):
                words.append(fight.badly_hurt_words(stats))
        line = joined(" · ", *words)
        # The line counts a squad in minions, and has no number for someone who is down. So add their health to it.
        is_squad = bool(fight.squad_size(stats))
        full_health = fight.full_health_of(stats)
        if full_health and (is_down or is_squad):
            line += f" ({fight.health_control.label} {fight.health_of(stats)} of {full_health})"
        return line

    def _condition_row(self, condition: Condition) -> QWidget:
        """Return a condition's row: who caused it and when it ends, with buttons to save against it and end it."""
        source = ""
        if character := self._context.campaign.table.source_of(condition):
            source = f", by {character.name}"
        elif condition.source:  # Someone who is not in the campaign is stored by name.
            source = f", by {condition.source}"
        in_brackets = joined("; ", ENDINGS[condition.ends], self._effect_words(condition))
        words = label(f"{condition.name.capitalize()}{source} ({in_brackets})", wrap=True)
        line = row(words, grow=words)
        if condition.save_name:  # A saving throw can end it.
            save = button("Save…", partial(self._select_saving_throw, condition), "compact")
            line.addWidget(named(save, f"Save against {condition.name}"))
        end_condition = partial(by_hand.end_condition, condition=condition)
        end = button("End", partial(self._change, end_condition), "compact")
        line.addWidget(named(end, f"End {condition.name}"))
        return as_widget(line)

    def _select_saving_throw(self, condition: Condition) -> None:
        """Select the saving throw, so that its odds are seen before it is rolled."""
        self._context.selection.choose(
            partial(by_hand.with_saving_throw_chosen, who=self._character, condition=condition)
        )
        self.accept()

    def _hurt(self) -> None:
        """Deal the typed amount as damage of the chosen type."""
        self._change_by_amount(partial(by_hand.hurt, damage_type=self._damage_type.currentData()))

    def _change_by_amount(self, change: Callable[[Editor, Character, Game, int], str]) -> None:
        """Make a change of health by the typed amount, throwing any dice in it."""
        typed = self._amount.text().strip()

        def with_amount(editor: Editor, who: Character, game: Game) -> str:
            """Make the change and return it in words. If dice were typed, the words start with their total."""
            if not typed:
                raise InputError("Type the amount first.")
            amount = thrown_amount(typed, RandomFaces(), "the amount")
            what_changed = change(editor, who, game, amount)
            if has_dice(typed):
                return f"{typed} came to {amount}. {what_changed}"
            return what_changed

        self._change_and_close(with_amount)

    def _inflict(self, condition: Condition) -> None:
        """Give the character a condition, with the ending and the causer that the dropdowns show."""
        if chosen_ending := self._ends.currentData():  # Otherwise it keeps the ending that it came with.
            condition = replace(condition, ends=chosen_ending)
        if condition.name in self._fight_rules.conditions_with_source:
            condition = replace(condition, source=self._source.currentData())
        was_inflicted = self._change(partial(by_hand.inflict, condition=condition))
        if was_inflicted:
            self._custom_name.clear()

    def _inflict_custom(self) -> None:
        """Give the character a condition that the GM has named in the text field, such as "marked"."""
        name = self._custom_name.text().strip().casefold()
        edge_or_bane = self._custom_effect.currentData() or None
        self._inflict(Condition(name, gives=edge_or_bane))

    def _change(self, change: _Change) -> bool:
        """Change the character, and return whether that worked. The dialog shows what changed, or else the refusal."""

        def change_and_show() -> None:
            what_changed = self._context.campaign.edit(lambda editor: change(editor, self._character, self._game))
            self._last_change.setText(what_changed)

        return self.attempt(change_and_show)

    def _change_and_close(self, change: _Change) -> None:
        """Make a change, pass what came of it to ``tell``, and close. If it is refused, the dialog stays open."""
        if self._change(change):
            what_changed = self._last_change.text()  # ``_change`` has just written it in this label.
            self._tell(f"{what_changed}.")
            self.accept()


def _damage_types(fight: FightRules) -> dict[str, str]:
    """Return the options for "Type of damage": each label, by the value that ``by_hand.hurt`` takes."""
    label_by_type = {name: name.capitalize() for name in (UNTYPED, *fight.vocabulary.damage_types)}
    return {**label_by_type, by_hand.IGNORING_DEFENCES: "No immunity or weakness"}
