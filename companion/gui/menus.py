"""The menu bar, and what each key does."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec import Struct
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QMenu

from companion.gameplay.fight.counting import counters_of_sides
from companion.gui.commands.characters import CharacterCommands
from companion.gui.commands.files import FileCommands
from companion.gui.commands.phones import PhoneCommands
from companion.gui.commands.rolls import RollCommands
from companion.gui.context import Context
from companion.gui.dialogs.help import show_about, show_keys
from companion.gui.keys import DIGIT_SHORTCUTS, KEYS, add_command, tick
from companion.gui.widgets.basic import escape_ampersands
from companion.storage.settings import TEXT_PERCENTS


class MenuParts(Struct, frozen=True):
    """What the menus and keys act on.

    ``card_commands`` are the commands that belong to the window's cards, by their names in ``KEYS``.
    ``digit_commands`` go by their names in ``DIGIT_SHORTCUTS``, and are given a place in a list: 0 for the digit 1.
    """

    window: QMainWindow
    context: Context
    files: FileCommands
    rolls: RollCommands
    characters: CharacterCommands
    phones: PhoneCommands
    card_commands: dict[str, Callable[[], object]]
    digit_commands: dict[str, Callable[[int], object]]


def add_menus(parts: MenuParts) -> None:
    """Add the menu bar and bind the keys. A menu is filled each time that it opens, for what is chosen then."""
    commands = _keyed_commands(parts) | parts.card_commands
    _bind_keys(parts, commands)
    menus = {
        "&File": _fill_file,
        "&Table": _fill_table,
        "&Characters": _fill_characters,
        "&View": _fill_view,
        "&Help": _fill_help,
    }
    for title, fill in menus.items():
        menu = parts.window.menuBar().addMenu(title)
        # macOS hides a menu that is empty.
        menu.addAction("…")
        menu.aboutToShow.connect(partial(_refill, _Menu(menu, parts, commands), fill))


def _bind_keys(parts: MenuParts, commands: Mapping[str, Callable[[], object]]) -> None:
    """Give each command its key, and let the digits choose from each numbered list, such as the characters."""
    for name, command in commands.items():
        keys, _help_text = KEYS[name]
        QShortcut(QKeySequence(keys), parts.window, command, autoRepeat=False)
    for name, choose in parts.digit_commands.items():
        for place, digit in enumerate("123456789"):
            keys = DIGIT_SHORTCUTS[name].format(digit)
            QShortcut(QKeySequence(keys), parts.window, partial(choose, place))


def _resize_text(context: Context, steps: int) -> None:
    """Make the text one step larger, or with -1 one step smaller, unless it is at its limit."""
    percent = context.settings.preferences.text_percent + steps * TEXT_PERCENTS.step
    if percent in TEXT_PERCENTS:
        context.restyle(text_percent=percent)


def _switch_theme(context: Context) -> None:
    if context.settings.preferences.theme == "light":
        context.restyle(theme="dark")
    else:
        context.restyle(theme="light")


def _keyed_commands(parts: MenuParts) -> dict[str, Callable[[], object]]:
    """Return what each key does, by the name of its command."""
    context = parts.context
    rolls = parts.rolls
    characters = parts.characters
    return {
        "roll": rolls.roll,
        "repeat": rolls.repeat,
        "real_dice": rolls.enter_dice,
        "secret": lambda: context.selection.set_secret(not context.selection.now.secret),
        "reveal": rolls.for_shown_roll(rolls.reveal),
        "reroll": rolls.for_shown_roll(rolls.reroll),
        "amend": rolls.for_shown_roll(rolls.amend),
        "void": rolls.for_shown_roll(rolls.toggle_void),
        "note": rolls.for_shown_roll(rolls.ask_for_note),
        "restore": rolls.for_shown_roll(rolls.set_up_again),
        "copy_roll": rolls.copy,
        "add_character": characters.add,
        "sheet": characters.edit_chosen,
        "save_roll": characters.moves.save_new,
        "monsters": characters.fight.find_monsters,
        "wounds": lambda: characters.fight.edit_wounds(context.selection.now.character.id),
        "turn": characters.turns.advance,
        "undo": characters.undo.undo,
        "redo": characters.undo.redo,
        "invite": parts.phones.invite,
        "call": parts.phones.call,
        "call_several": parts.phones.call_several,
        "open": parts.files.choose_campaign,
        "larger": partial(_resize_text, context, steps=1),
        "smaller": partial(_resize_text, context, steps=-1),
        "theme": partial(_switch_theme, context),
        "keys": lambda: show_keys(
            parts.window, context.campaign.table.played_games.values(), context.selection.now.game.move_word
        ),
        "guide": partial(_show_guide, parts),
        "quit": parts.window.close,
    }


def _show_guide(parts: MenuParts) -> None:
    from companion.gui.dialogs.manual import show_guide  # Imported late, for a quicker start.

    show_guide(parts.window, parts.context.theme)


class _Menu:
    """A menu that is being filled, with the commands that its items can run."""

    def __init__(self, menu: QMenu, parts: MenuParts, commands: dict[str, Callable[[], object]]) -> None:
        self.menu = menu
        self.parts = parts
        self._commands = commands

    def add_keyed_command(self, text: str, key: str) -> QAction:
        """Add an item that runs the command which ``key`` names in ``KEYS``, and shows its shortcut."""
        return add_command(self.menu, text, self._commands[key], key)

    def add_setting_toggle(self, text: str, name: str) -> None:
        """Add an item that switches the setting of that name on and off."""
        context = self.parts.context
        is_on = getattr(context.settings.preferences, name)
        switched = {name: not is_on}
        item = add_command(self.menu, text, lambda: context.save_settings(**switched))
        tick(item, is_on)


def _refill(items: _Menu, fill: Callable[[_Menu], None]) -> None:
    """Empty a menu that is about to open, and have ``fill`` add the items that apply now."""
    for submenu in items.menu.findChildren(QMenu):  # Clearing a menu leaves its submenus alive.
        submenu.deleteLater()
    items.menu.clear()
    fill(items)


def _fill_file(items: _Menu) -> None:
    items.parts.files.fill_menu(items.menu)
    items.menu.addSeparator()
    items.add_keyed_command("&Quit", "quit")


def _fill_table(items: _Menu) -> None:
    """Fill the Table menu: rolling, the fight, the game's shared counters, phones, and the history."""
    menu = items.menu
    parts = items.parts
    items.add_keyed_command("R&oll", "roll")
    items.add_keyed_command("Re&peat the last roll", "repeat")
    items.add_keyed_command("Enter my &dice…", "real_dice")
    items.add_keyed_command("&Secret on or off", "secret")
    items.add_setting_toggle("&Keep modifiers after a roll", "keep_modifiers")
    menu.addSeparator()
    game = parts.context.selection.now.game
    fight = parts.characters.fight
    parts.characters.turns.fill_menu(menu)
    for counter in counters_of_sides(parts.context.campaign.table, game):
        ask_count = partial(parts.characters.counters.ask_count, counter)
        add_command(menu, f"{escape_ampersands(counter.name)}…", ask_count)
    if game.montage_rules:
        add_command(menu, "Start a &montage…", fight.start_montage)
    menu.addSeparator()
    items.add_keyed_command("&Invite players…", "invite")
    items.add_keyed_command("Ca&ll for this roll", "call")
    items.add_keyed_command("Call se&veral players…", "call_several")
    menu.addSeparator()
    if entry := parts.context.results.shown:
        parts.rolls.fill_menu(menu.addMenu("This &roll"), entry)
    items.add_keyed_command("&Copy the odds", "copy_odds")
    items.add_keyed_command("Search the &history", "search")
    add_command(menu, "&Are my dice cursed?", parts.rolls.judge_luck)


def _fill_characters(items: _Menu) -> None:
    """Fill the Characters menu: undo, the roster, the chosen character, and their moves."""
    menu = items.menu
    characters = items.parts.characters
    selection = items.parts.context.selection.now
    move_word = selection.game.move_word
    characters.undo.fill_menu(menu)
    menu.addSeparator()
    items.add_keyed_command("&Add a character…", "add_character")
    items.add_keyed_command("&Monsters…", "monsters")
    add_command(menu, "&Clear the foes", characters.fight.clear_foes)
    items.add_keyed_command(f"&Go to the {move_word}s", "compare")
    items.add_keyed_command("Go to the targ&ets", "targets")
    menu.addSeparator()
    characters.fill_menu(menu, selection.character.id)
    menu.addSeparator()
    items.add_keyed_command(f"Sa&ve this roll as a {move_word}…", "save_roll")
    if selection.move and not selection.move.is_standard:  # A standard move is the game's, and cannot be edited.
        characters.moves.fill_menu(menu.addMenu(f"T&his {move_word}"), selection.character.id, selection.move.id)


def _fill_view(items: _Menu) -> None:
    items.add_keyed_command("&Player display", "display")
    items.menu.addSeparator()
    items.add_keyed_command("L&arger text", "larger")
    items.add_keyed_command("&Smaller text", "smaller")
    light_theme = items.add_keyed_command("&Light theme", "theme")
    tick(light_theme, on=items.parts.context.settings.preferences.theme == "light")
    items.add_setting_toggle("&Rolls with motion", "tumble")


def _fill_help(items: _Menu) -> None:
    items.add_keyed_command("&Guide", "guide")
    items.add_keyed_command("&Keys", "keys")
    add_command(items.menu, "Try a &sample table", items.parts.files.open_sample)
    add_command(items.menu, "&About", partial(show_about, items.parts.window))
