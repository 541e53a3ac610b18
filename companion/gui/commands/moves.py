"""Commands on a character's moves. Each is bound to the character and the move that it was opened for."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from companion.engine.moves import Move, move_with_id
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.editing.saving import new_move, roll_modifiers_to_save, scene_to_save, updated_move
from companion.gameplay.odds.comparing import candidates, with_twins_merged
from companion.gui.commands.undo import UndoCommands
from companion.gui.context import Context
from companion.gui.keys import add_command, one_use_menu, tick
from companion.gui.widgets.basic import escape_ampersands, named
from companion.gui.widgets.dialog import Dialog, ask_text
from companion.gui.widgets.switch import Switch
from companion.storage.characters import Character


class MoveCommands:
    def __init__(self, window: QWidget, context: Context, undo: UndoCommands) -> None:
        self._window = window
        self._context = context
        self._undo = undo

    def choose(self, index: int) -> None:
        """Select the move at ``index`` in the list that is shown, for Alt and a digit.

        If that list is too short, ``index`` picks from the character's moves in all games instead. So Alt+1 finds a
        hero's first move even on the tab of a game in which they have none.
        """
        selection = self._context.selection.now
        rows_shown = with_twins_merged(candidates(selection), selection.move)
        moves = [row.move for row in rows_shown if row.move]
        if index >= len(moves):
            moves = list(selection.character.moves)
        if index < len(moves):
            self._context.selection.choose(lambda now: now.with_move(moves[index]))

    def save_new(self) -> None:
        """Ask for a name, and save the roll that is set up as one of the character's moves."""
        context = self._context
        roll = context.selection.roll
        dialog = Dialog(self._window, f"Save this roll for {roll.character.name}")
        name = named(QLineEdit(placeholderText="Name"), "Name")
        modifiers = []  # In words, those that would otherwise last for this roll only.
        for key, value in roll_modifiers_to_save(roll).items():
            control = roll.game.by_key[key]
            modifiers.append(control.describe(value))
        keep_modifiers = Switch(f"Always roll with: {', '.join(modifiers)}", context.theme)
        keep_scene = Switch("Save the difficulty or the opponent too", context.theme)
        switches = []  # Each is shown only if the roll has something for it to save.
        if modifiers:
            switches.append(keep_modifiers)
        if scene_to_save(roll):
            switches.append(keep_scene)

        def save() -> None:
            move = new_move(roll, name.text(), keep_scene.isChecked(), keep_modifiers.isChecked())
            self._store_new(move, roll, undo_words=f"save {name.text()}")

        dialog.fill(name, *switches, accept="Save", submit=save)
        dialog.open()

    def _store_new(self, move: Move, roll: ResolvedRoll, undo_words: str) -> None:
        """Give the roller a move that was made from their ``roll``, and select it if they are still chosen."""
        context = self._context
        owner_id = roll.character.id

        def add_move(owner: Character) -> Character:
            return owner.with_move(move)

        context.campaign.edit(lambda editor: editor.update_characters(undo_words, [owner_id], add_move))
        saved = context.campaign.table.characters[owner_id].moves[-1]  # Now it has an id, which selecting it needs.
        if context.selection.now.character.id == owner_id:
            context.selection.choose(lambda now: now.with_saved_move(saved, roll.values))

    def offer_menu(self, character_id: int, move_id: int, at: QPoint) -> None:
        """Open a saved move's right-click menu at a point on the screen."""
        menu = one_use_menu(self._window)
        self.fill_menu(menu, character_id, move_id)
        menu.popup(at)

    def fill_menu(self, menu: QMenu, character_id: int, move_id: int) -> None:
        """Add the commands for one saved move to a menu."""
        character = self._context.campaign.table.characters[character_id]
        roll = self._context.selection.roll
        move = move_with_id(character.moves, move_id)
        assert move
        # Only the selected move has modifiers to keep. Any other is unchanged, which greys the first item.
        if roll.move == move:
            updated = updated_move(roll)
        else:
            updated = move
        update = partial(self._update, character, updated)
        keep_item = add_command(menu, f"&Keep these modifiers in {escape_ampersands(move.name)}", update)
        keep_item.setEnabled(updated != move)
        self._add_escapes(menu, character, move)
        add_command(menu, "&Rename…", partial(self._rename, character, move))
        add_command(menu, "Move &up", partial(self._shift, character, move, by=-1))
        add_command(menu, "Move dow&n", partial(self._shift, character, move, by=1))
        add_command(menu, "&Delete", partial(self._delete, character, move))

    def _add_escapes(self, menu: QMenu, character: Character, move: Move) -> None:
        """For each condition that can be escaped, such as a grab, add an item that marks this move as the way out."""
        if fight_rules := self._context.campaign.table.fight_rules_in(move.system):
            for condition in fight_rules.escapable_conditions:
                toggle = partial(self._toggle_escape, character, move, condition)
                escape_item = add_command(menu, f"&Escapes from being {escape_ampersands(condition)}", toggle)
                tick(escape_item, move.escaped_condition == condition)

    def _edit(self, words: str, opened: Character, edited: Character) -> None:
        """Store what differs between a character as ``opened`` and as ``edited``. ``words`` name that for Undo."""
        self._context.campaign.edit(lambda editor: editor.edit_character(words, opened, edited))

    def _update(self, character: Character, move: Move) -> None:
        """Store the updated ``move``, which already holds the selected roll's modifiers, and select it again."""
        values_before = self._context.selection.roll.values
        with self._context.notice.showing_errors():
            self._edit(f"change {move.name}", character, character.with_move(move))
            self._context.selection.choose(lambda now: now.with_saved_move(move, values_before))

    def _toggle_escape(self, character: Character, move: Move, condition: str) -> None:
        """Mark a move as an escape from a condition, or take that mark off if it has it."""
        escaped_condition = condition
        if move.escaped_condition == condition:
            escaped_condition = ""  # It escapes from nothing.
        with self._context.notice.showing_errors():
            toggled = replace(move, escaped_condition=escaped_condition)
            self._edit(f"change {move.name}", character, character.with_move(toggled))

    def _rename(self, character: Character, move: Move) -> None:
        """Ask for a new name for a move, and store it."""

        def rename(name: str) -> None:
            self._edit(f"rename {move.name}", character, character.with_move(replace(move, name=name)))

        ask_text(self._window, "Rename", "Name", move.name, rename)

    def _shift(self, character: Character, move: Move, by: int) -> None:
        """Change a move's place in the character's list: ``by`` is -1 for up, and 1 for down."""
        with self._context.notice.showing_errors():
            self._edit(f"move {move.name}", character, character.with_move_shifted(move, by))

    def _delete(self, character: Character, move: Move) -> None:
        """Delete one of a character's moves, and offer to undo that."""
        with self._context.notice.showing_errors():
            others = tuple(other for other in character.moves if other is not move)
            self._edit(f"delete {move.name}", character, replace(character, moves=others))
            self._undo.tell_with_undo_button(f"{move.name} is deleted.")
