"""Reads the command line. A game's flags come from its controls."""

import argparse
import glob
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from companion.engine.controls import Setup, Toggle
from companion.engine.game import Game
from companion.errors import InputError, quoted
from companion.gameplay.players.seats import DEFAULT_PORT
from companion.games.homebrew import PREFIX
from companion.games.homebrew.shipped import SHIPPED_IDS, shipped_path
from companion.games.registry import GAMES, SYSTEM_HELP, find_game
from companion.storage.files import data_folder
from companion.storage.homebrew_folder import HomebrewFolder

_HIGHEST_PORT = 65535
_CONTROL_PREFIX = "control:"  # Keeps a control's key from clashing with the command's own options, once parsed.
_FLAGS_WITHOUT_VALUE = ("--json", "--apply")  # Of the flags that `odds` and `roll` have in every game.
_COMMANDS = {
    "odds": "print the exact odds of each outcome",
    "roll": "roll, and record it in the open campaign",
    "history": "print the open campaign's rolls, oldest first",
    "characters": "print the open campaign's characters and their moves",
    "import": "add the characters or monsters in files or folders to the open campaign",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Raise InputError with the message and the usage, where argparse would print them and exit."""
        raise InputError(f"{message}.\n{self.format_usage().strip()}")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """Parse the command line. For `odds` and `roll`, the result also holds the `game` and its `flags`."""
    parser, commands = _make_parser()
    command_name = arguments[0]
    if command_name in ("odds", "roll"):
        return _parse_with_system(arguments, parser, commands[command_name])
    options = parser.parse_args(arguments)
    has_sharing_flags = options.share or options.host or options.port is not None
    mixes_both = options.command and has_sharing_flags
    has_neither = not options.command and not options.share
    if mixes_both or has_neither:
        parser.error("give either a command, or --share with its --host and --port")
    if options.port is None:  # argparse has no default for it, so that the check above can tell if it was given.
        options.port = DEFAULT_PORT
    if not 0 <= options.port <= _HIGHEST_PORT:
        parser.error(f"--port must be from 0 to {_HIGHEST_PORT}")
    return options


def _make_parser() -> tuple[_Parser, dict[str, _Parser]]:
    """Return the parser, and the parser of each command. No game's flags have been added yet."""
    parser = _Parser(
        prog="table-companion",
        description="Exact odds before you roll. With no command, opens the window.",
        allow_abbrev=False,
    )
    parser.add_argument("--share", action="store_true", help="open the window with phones on; print the join address")
    parser.add_argument("--host", metavar="H", help="with --share: which of this laptop's addresses to use")
    parser.add_argument("--port", metavar="P", type=int, help=f"with --share: {DEFAULT_PORT} unless given; 0 for any")
    subparsers = parser.add_subparsers(dest="command")
    commands = {
        name: subparsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for name, summary in _COMMANDS.items()
    }
    for name in ("odds", "roll", "characters"):
        commands[name].add_argument("--json", action="store_true", help="print JSON")
    _add_history_flags(commands["history"])
    commands["import"].add_argument("--details", action="store_true", help="list all that was left out")
    commands["import"].add_argument("paths", nargs="+", type=_paths_matching, metavar="FILE_OR_FOLDER")
    for name in ("odds", "roll"):
        commands[name].add_argument("system", metavar="SYSTEM", help=f"{SYSTEM_HELP}; add --help for its controls")
        commands[name].add_argument("--who", default="", metavar="NAME", help="who is rolling")
    commands["roll"].add_argument("--faces", help="the faces of real dice, such as 7,4")
    commands["roll"].add_argument("--seed", type=int, help="a whole number that makes the dice repeat")

    return parser, commands


def _add_history_flags(command: _Parser) -> None:
    """Add the flags of `history`: at most one format, and what to include."""
    forms = command.add_mutually_exclusive_group()
    for form in ("json", "csv", "markdown"):
        forms.add_argument(f"--{form}", dest="form", action="store_const", const=form, help=f"print {form}")
    command.add_argument("--secrets", action="store_true", help="include secret rolls")
    events_help = "with --json or --csv: include the changes to health, conditions and counters"
    command.add_argument("--events", action="store_true", help=events_help)


def _parse_with_system(arguments: Sequence[str], parser: _Parser, command: _Parser) -> argparse.Namespace:
    """Parse `odds` or `roll`, whose SYSTEM decides which flags there are.

    ``command`` is the subparser of ``parser`` for that command. The game's flags are added to it here.
    """
    command_name = arguments[0]
    words = _with_values_attached(arguments[1:])
    if (place := _system_place(words)) is None:
        command.parse_known_args(words)  # If --help was given, this prints the help and exits.
        command.error(f"put SYSTEM first: {SYSTEM_HELP}")
    system = words.pop(place)
    # Dice given as SYSTEM, such as 2d6, imply a flag: the expression of the Dice game.
    game, implied_flags = find_game(_homebrew_path_or_name(system), values={})
    _add_move_flags(command, game, command_name)
    _add_after_flag(command, game, command_name)
    _add_control_flags(command, game, implied_flags)
    options, unknown = parser.parse_known_args([command_name, game.id, *words])
    if unknown:
        command.error(f"{game.title} takes no {quoted(unknown[0])}")
    if _needs_saved_move(options) and not (options.who and options.move):
        command.error("give both --who and --move, to roll one of a character’s moves")
    options.game = game
    options.flags = {**implied_flags, **_given_flags(options, game)}
    return options


def _needs_saved_move(options: argparse.Namespace) -> bool:
    """Return whether any flag was given that makes sense only for one of a character's moves."""
    if options.move or options.at or options.circumstances or options.apply or options.round:
        return True
    # `roll` can take --who alone, to name the roller in the history. `odds` has no such use for it.
    return bool(options.who) and options.command == "odds"


def _paths_matching(text: str) -> list[Path]:
    """Return the paths that a name or a pattern such as *.json stands for. Windows' shells do not expand patterns.

    If nothing matches, the text is returned as a path, so that the import reports it as missing.
    """
    if os.path.lexists(text):
        return [Path(text)]
    # Brackets are common in names, so they are escaped, and only * and ? are patterns.
    pattern = text.replace("[", "[[]")
    matches = sorted(glob.glob(pattern))  # noqa: PTH207
    if not matches:
        return [Path(text)]
    return [Path(match) for match in matches]


def _with_values_attached(words: Sequence[str]) -> list[str]:
    """Join some flags to their values with "=", and drop any bare "--".

    So "--faces -1,0" becomes "--faces=-1,0". Otherwise argparse would take those Fudge faces for a flag.
    """
    attached: list[str] = []
    for word in words:
        follows_flag = attached and attached[-1] in ("--faces", "--after", "--who", "--move", "--at")
        if follows_flag and not word.startswith("--"):
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    # A "--" marks what follows as no flag. Only the SYSTEM argument could need that, and the caller finds it itself.
    return [word for word in attached if word != "--"]


def _system_place(words: Sequence[str]) -> int | None:
    """Return the index of the word that is SYSTEM, or None if none can be.

    A word after a flag may be that flag's value, as in "--seed 3". It counts only if it plainly names a game.
    """
    previous = ""
    for place, word in enumerate(words):
        is_flag = word.startswith(("--", "-h"))
        follows_bare_flag = previous.startswith("--") and "=" not in previous
        may_be_a_value = follows_bare_flag and previous not in _FLAGS_WITHOUT_VALUE
        surely_a_system = word in GAMES or word.lower().endswith(".toml")
        if not is_flag and (surely_a_system or not may_be_a_value):
            return place
        previous = word
    return None


def _homebrew_path_or_name(system: str) -> str | Path:
    """Return the path of a "homebrew:NAME" system. Any other system is returned as it is.

    The user's own homebrew is preferred to one of the same name that ships with the app.
    """
    if not system.startswith(PREFIX):
        return system
    own = HomebrewFolder(data_folder()).path_of(system)
    if system in SHIPPED_IDS and not own.exists():
        return shipped_path(system)
    return own


def _add_move_flags(command: argparse.ArgumentParser, game: Game, command_name: str) -> None:
    """Add the flags for rolling a character's move: --move, --at, --with, --apply and --round.

    Each is left out if the game has a control with that key, as a homebrew may, because the control needs the flag.
    """
    command.set_defaults(move="", at=[], circumstances=[], apply=False, round=False)
    if "move" not in game.by_key:
        command.add_argument("--move", metavar="NAME", help="with --who: one of their moves, read from their sheet")
    if "at" not in game.by_key:
        help_text = "a target or opponent; NAME:MOVE picks what they answer with. Give it once for each"
        command.add_argument("--at", action="append", metavar="NAME", help=help_text)
    if "with" not in game.by_key:
        help_text = argparse.SUPPRESS  # The flag is left out of the help if the game has no circumstances.
        if game.fight and game.fight.circumstances:
            help_text = ", ".join(circumstance.key.replace("_", "-") for circumstance in game.fight.circumstances)
        command.add_argument("--with", action="append", dest="circumstances", metavar="CIRCUMSTANCE", help=help_text)
    if "apply" not in game.by_key and command_name == "roll":
        command.add_argument("--apply", action="store_true", help="put the damage and conditions on the targets")
    if "round" not in game.by_key and command_name == "odds":
        command.add_argument("--round", action="store_true", help="add the chance that the target is down this round")


def _add_after_flag(command: argparse.ArgumentParser, game: Game, command_name: str) -> None:
    """Give `odds` its --after flag, for a second throw, unless one of the game's controls needs that name."""
    command.set_defaults(after=None)
    if "after" not in game.by_key and command_name == "odds":
        command.add_argument(
            "--after", metavar="FACES", help="the odds of a second throw, after a first with these faces"
        )


def _add_control_flags(command: argparse.ArgumentParser, game: Game, implied: Setup) -> None:
    """Give a command a flag for each of the game's controls, except those that ``implied`` already sets."""
    group = command.add_argument_group(f"controls of {_escaped(game.title)}")
    for control in game.flag_set.controls:
        if control.key in implied:
            continue
        flag = f"--{control.key.replace('_', '-')}"
        destination = _CONTROL_PREFIX + control.key
        if control.belongs_to_opponent:  # It is the opponent's copy of one of the roller's controls.
            help_text = f"the opponent's {control.label}"
        else:
            help_text = control.help
        if isinstance(control, Toggle):
            action: str | type[argparse.Action] = "store_true"
            if control.default:
                action = argparse.BooleanOptionalAction  # This adds --no-FLAG, to turn it off.
            # The default of None tells a flag that was not given from one that was turned off.
            group.add_argument(flag, dest=destination, action=action, default=None, help=_escaped(help_text))
        else:
            help_text = _escaped(f"{help_text} ({control.allowed_in_words})")
            group.add_argument(flag, dest=destination, type=control.parse, metavar="VALUE", help=help_text)


def _escaped(help_text: str) -> str:
    """Return help text with each % doubled, because argparse reads a lone one as the start of a placeholder."""
    return help_text.replace("%", "%%")


def _given_flags(options: argparse.Namespace, game: Game) -> Setup:
    """Return the values of the game's flags that were on the command line."""
    given = {key: getattr(options, _CONTROL_PREFIX + key, None) for key in game.flag_set.by_key}
    return {key: value for key, value in given.items() if value is not None}
