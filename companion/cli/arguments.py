"""Reads the command line. A game's flags come from its controls."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from companion.errors import InputError, quoted
from companion.systems.controls import Setup, Toggle
from companion.systems.game import Game
from companion.systems.registry import GAMES, resolve

_COMMANDS = {
    "odds": "print the exact odds of each outcome",
    "roll": "roll, and record it in the open campaign",
    "history": "print the open campaign's rolls, oldest first",
    "characters": "print the open campaign's characters and their saved rolls",
    "import": "add the characters or monsters in files or folders to the open campaign",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}.\n{self.format_usage().strip()}")


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """For `odds` and `roll`, the result also holds `game` and `setup`."""
    parser = _Parser(
        prog="table-companion",
        description="Exact odds before you roll. With no command, opens the window.",
        allow_abbrev=False,
    )
    subparsers = parser.add_subparsers(dest="command", required=True)
    commands = {
        name: subparsers.add_parser(name, help=words, description=words, allow_abbrev=False)
        for name, words in _COMMANDS.items()
    }
    for name in ("odds", "roll", "characters"):
        commands[name].add_argument("--json", action="store_true", help="print JSON")
    forms = commands["history"].add_mutually_exclusive_group()
    for form in ("json", "csv", "markdown"):
        forms.add_argument(f"--{form}", dest="form", action="store_const", const=form, help=f"print {form}")
    commands["history"].add_argument("--secrets", action="store_true", help="include secret rolls")
    commands["import"].add_argument("paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER")
    for name in ("odds", "roll"):
        commands[name].add_argument("system", metavar="SYSTEM", help=f"{', '.join(GAMES)}; add --help for its controls")
    commands["roll"].add_argument("--faces", help="the faces of real dice, such as 7,4")
    commands["roll"].add_argument("--seed", type=int, help="a whole number that makes the dice repeat")
    commands["roll"].add_argument("--who", default="", metavar="NAME", help="who is rolling")

    if arguments[0] not in ("odds", "roll") or (system := _system(arguments[1:])) is None:
        return parser.parse_args(arguments)
    game, implied = resolve(system, {})
    command = commands[arguments[0]]
    _add_flags(command, game)
    options, unknown = parser.parse_known_args(arguments)
    if unknown:
        command.error(f"{game.title} takes no {quoted(unknown[0])}")
    options.game, options.setup = game, {**implied, **_setup(options, game)}
    return options


def _system(arguments: Sequence[str]) -> str | None:
    """SYSTEM decides which flags there are, so it is found before the rest is parsed."""
    for index, word in enumerate(arguments):
        previous = arguments[index - 1] if index else ""
        if word in GAMES and previous != "--who":
            return word
        if not word.startswith("-") and (previous in ("--json", "--") or not previous.startswith("--")):
            return word
    return None


def _add_flags(command: argparse.ArgumentParser, game: Game) -> None:
    group = command.add_argument_group(f"controls of {game.title.replace('%', '%%')}")
    for control in game.controls:
        flag, destination = f"--{control.key.replace('_', '-')}", f"control:{control.key}"
        words = f"the opponent's {control.label}" if control.opponents else control.help
        if isinstance(control, Toggle):
            action = argparse.BooleanOptionalAction if control.default else "store_true"
            group.add_argument(flag, dest=destination, action=action, default=None, help=words.replace("%", "%%"))
        else:
            words = f"{words} ({control.allowed})".replace("%", "%%")
            group.add_argument(flag, dest=destination, type=control.parse, metavar="VALUE", help=words)


def _setup(options: argparse.Namespace, game: Game) -> Setup:
    given = {key: getattr(options, f"control:{key}") for key in game.by_key}
    return {key: value for key, value in given.items() if value is not None}
