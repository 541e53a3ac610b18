"""Commands on characters. Each is bound to the character that it was opened for, and can be undone."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QWidget

from companion.gui.commands.counters import CounterCommands
from companion.gui.commands.fight import FightCommands
from companion.gui.commands.moves import MoveCommands
from companion.gui.commands.turns import TurnCommands
from companion.gui.commands.undo import UndoCommands
from companion.gui.context import Context
from companion.gui.keys import add_command, one_use_menu, tick
from companion.gui.widgets.basic import escape_ampersands
from companion.gui.widgets.dialog import ask_text
from companion.storage.characters import GM_ID, Character


class CharacterCommands:
    """The commands on characters. It also holds those for undo, moves, fights, turns and counters."""

    def __init__(self, window: QWidget, context: Context) -> None:
        self._window = window
        self._context = context
        self.undo = UndoCommands(window, context)
        self.moves = MoveCommands(window, context, self.undo)
        self.fight = FightCommands(window, context, self.undo)
        self.turns = TurnCommands(window, context, self.undo)
        self.counters = CounterCommands(window, context)

    def add(self, foe: bool = False) -> None:
        """Open a blank sheet for a new hero or foe, who is added when it is saved."""
        self._open_sheet(Character(name="", foe=foe))

    def edit_chosen(self) -> None:
        """Open the sheet of the character who is chosen to roll."""
        self._open_sheet(self._context.selection.now.character)

    def offer_menu(self, character_id: int, at: QPoint) -> None:
        """Open a character's right-click menu at a point on the screen."""
        menu = one_use_menu(self._window)
        self.fill_menu(menu, character_id)
        menu.popup(at)

    def fill_menu(self, menu: QMenu, character_id: int) -> None:
        """Add the commands for one character to a menu. The GM has only a sheet."""
        character = self._context.campaign.table.characters[character_id]
        add_command(menu, "Edit the &sheet…", partial(self._open_sheet, character), "sheet")
        if character_id == GM_ID:
            return
        self._add_fight_commands(menu, character)
        self._add_effect_choices(menu, character)
        add_command(menu, "&Rename…", partial(self._rename, character))
        add_command(menu, "Move u&p", partial(self._shift, character_id, by=-1))
        add_command(menu, "Move dow&n", partial(self._shift, character_id, by=1))
        self._add_side_commands(menu, character)
        add_command(
            menu, "&Delete", partial(self._set_bool_fields, character, f"delete {character.name}", removed=True)
        )

    def _add_fight_commands(self, menu: QMenu, character: Character) -> None:
        """Add the items for a character's wounds and counters, and during a fight, for starting their turn."""
        game = self._context.selection.now.game
        if game.fight:
            words = f"{escape_ampersands(game.fight.health_control.label)} and cond&itions…"
            add_command(menu, words, partial(self.fight.edit_wounds, character.id), "wounds")
        add_command(menu, "Counters…", partial(self.counters.show_all, character.id))
        is_in_a_fight = self._context.campaign.table.fight_state(game.id).round > 0
        if is_in_a_fight:
            add_command(menu, "Start their turn", partial(self.turns.start_turn_of, character))

    def _add_side_commands(self, menu: QMenu, character: Character) -> None:
        """Add the item that makes a hero a foe or the reverse; and for a foe, those that hide or remove them."""
        other_side = "foe"
        if character.foe:
            other_side = "hero"
        change_side = partial(
            self._set_bool_fields, character, f"make {character.name} a {other_side}", foe=not character.foe
        )
        add_command(menu, f"Ma&ke a {other_side}", change_side)
        if not character.foe:
            return
        name_for_undo = f"hide {character.name}"
        if character.hidden:
            name_for_undo = f"bring {character.name} out"
        toggle_hidden = partial(self._set_bool_fields, character, name_for_undo, hidden=not character.hidden)
        hidden_item = add_command(menu, "Hidden from the pla&yers", toggle_hidden)
        tick(hidden_item, character.hidden)
        add_command(menu, "Remove from the &table", partial(self.fight.send_away, character))

    def _add_effect_choices(self, menu: QMenu, character: Character) -> None:
        """Add an item for each choice between versions of a character's moves, such as which kit's bonus counts."""
        choices_in_force = {move.effect_choice_name for move in character.moves}
        choices = [choice for move in character.moves for choice in move.effect_choices]
        for choice in dict.fromkeys(choices):  # Each once, in order.
            choose = partial(self._choose_outcome_texts, character.id, choice)
            item = add_command(menu, escape_ampersands(choice), choose)
            tick(item, choice in choices_in_force)

    def _choose_outcome_texts(self, character_id: int, choice: str) -> None:
        """Switch all of a character's moves to one version of their texts, such as that with another kit's bonus."""

        def with_choice(character: Character) -> Character:
            return replace(character, moves=tuple(move.with_effects_chosen(choice) for move in character.moves))

        with self._context.notice.showing_errors():
            self._context.campaign.edit(
                lambda editor: editor.update_characters(f"choose “{choice}”", [character_id], with_choice)
            )

    def _open_sheet(self, character: Character) -> None:
        from companion.gui.dialogs.sheet import SheetDialog  # Imported late, for a quicker start.

        SheetDialog(self._window, self._context, character).open()

    def _rename(self, character: Character) -> None:
        """Ask for a new name for a character, and store it."""

        def rename(name: str) -> None:
            words = f"rename {character.name}"
            self._context.campaign.edit(
                lambda editor: editor.edit_character(words, character, replace(character, name=name))
            )

        ask_text(self._window, "Rename", "Name", character.name, rename)

    def _shift(self, character_id: int, by: int) -> None:
        """Change a character's place in the list: ``by`` is -1 for up, and 1 for down."""
        with self._context.notice.showing_errors():
            self._context.campaign.edit(lambda editor: editor.reorder(character_id, by))

    def _set_bool_fields(self, character: Character, words: str, **changes: bool) -> None:
        """Set true-or-false fields of a character. ``words`` name the edit for Undo.

        ``removed=True`` deletes the character, and a notice then says so and offers Undo.
        """
        with self._context.notice.showing_errors():
            edited = replace(character, **changes)
            self._context.campaign.edit(lambda editor: editor.edit_character(words, character, edited))
            if edited.removed:
                self.undo.tell_with_undo_button(f"{character.name} is deleted. Their rolls stay in the history.")
