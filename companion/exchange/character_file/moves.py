"""Checks the moves in a character file, and turns them into the form in which they are stored."""

from collections.abc import Collection
from typing import Any

from msgspec.structs import replace

from companion.dice.notation.advice import RuleInWordsError
from companion.engine.controls import Layer, Setup
from companion.engine.effects import MOST_EFFECT
from companion.engine.game import Game
from companion.engine.layering import setup_without_sheet_values
from companion.engine.moves import Move
from companion.errors import InputError, quoted
from companion.exchange.character_file.layout import ListedRoll
from companion.exchange.character_file.stats import checked_homebrew_values, tidied_texts
from companion.games.homebrew import PREFIX
from companion.games.registry import GAMES
from companion.storage.characters import BySystem, Character
from companion.words import tidy, tidy_name


def checked_move(roll: ListedRoll, house_rules: Setup) -> Move:
    """Check a move from a file, which calls it a ``roll``, and build it.

    A homebrew's setup is checked only for the types of its values.
    """
    setup = roll.setup or {}
    game = GAMES.get(roll.system)
    if game:
        setup = _checked_setup(game, setup, house_rules)
    elif roll.system.startswith(PREFIX):
        setup = checked_homebrew_values(setup)
    else:
        raise InputError(f"Its system must be one of {', '.join(GAMES)}, or start with {PREFIX}")
    stats_to_add = _checked_uses(roll, game)
    _check_escape(roll, game)
    return Move(
        name=roll.name,
        system=roll.system,
        setup=setup,
        stats_to_add=stats_to_add,
        keywords=tuple(map(tidied_texts, roll.keywords)),
        outcome_texts=roll.effects,
        most_targets=roll.most_targets,
        aimed_at=roll.aimed_at,
        escaped_condition=roll.escapes,
        action=roll.action,
        spends=tidied_texts(roll.spends),
        effect_choices=_tidied_choices(roll.effect_choices),
        cost=roll.cost,
        text=roll.text,
        imported=roll.imported,
    )


def stored_move(move: Move, character: Character, house_rules: BySystem) -> Move:
    """Return a move from a file as it is to be stored.

    Values that come from the sheet or the house rules are left out, so that the move follows when those change.
    A homebrew's move and a monster's are stored as they came.
    """
    game = GAMES.get(move.system)
    is_monster = bool(character.statblock_name_and_level)
    if game is None or is_monster:  # ``GAMES`` has no homebrews.
        return move
    defaults = {control.key: control.default for control in game.controls if control.layer is Layer.HOUSE}
    house = defaults | house_rules.get(game.id, {})
    not_from_sheet = setup_without_sheet_values(game, character.stats_in(game.id), move.stats_to_add, move.setup)
    setup = {}
    for key, value in not_from_sheet.items():
        repeats_house_rule = key in house and house[key] == value
        if not repeats_house_rule:
            setup[key] = value
    return replace(move, setup=setup)


def _tidied_choices(choices: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    """Return a move's effect choices, with each name and each text tidied onto one line.

    A choice is another version of the outcomes' texts. ``choices`` is keyed by the choice's name, and then by outcome.
    """
    tidied = {}
    for name, effects in choices.items():
        texts = {outcome: tidy(text, "An outcome’s text", MOST_EFFECT) for outcome, text in effects.items()}
        tidied[tidy_name(name, "A choice’s name")] = texts
    return tidied


def _checked_uses(roll: ListedRoll, game: Game | None) -> tuple[str, ...]:
    """Return the keys of the stats that a move may add to its roll, which the file lists under "uses".

    Raises InputError for one that the move's game does not offer.
    """
    addable_stat_labels: Collection[str] = ()
    if game:
        addable_stat_labels = game.character_rules.addable_stat_labels
    uses = tuple(key.strip().casefold() for key in roll.uses)
    for key in uses:
        if key not in addable_stat_labels:
            raise InputError(f"It cannot use {quoted(key)}. It can use: {', '.join(addable_stat_labels) or 'nothing'}.")
    return uses


def _check_escape(roll: ListedRoll, game: Game | None) -> None:
    """Raise InputError if a move escapes a condition that cannot be escaped in its game."""
    escapable_conditions: tuple[str, ...] = ()
    if game and game.fight:
        escapable_conditions = game.fight.escapable_conditions
    if roll.escapes and roll.escapes not in escapable_conditions:
        raise InputError(
            f"It cannot escape {quoted(roll.escapes)}. It can escape: {', '.join(escapable_conditions) or 'nothing'}."
        )


def _checked_setup(game: Game, flags: Setup, house_rules: Setup) -> dict[str, Any]:
    """Check the flags of a move in a file, and return the setup to store.

    Flags at their defaults are dropped. But a house rule that the file spells out is kept even then: without it, the
    move would follow the campaign's.
    """
    try:
        every_flag = _checked_flags(game, {**house_rules, **flags})
    except InputError:
        if not house_rules:
            raise
        # Accept a move that is valid under the game's default rules, too. A flag that the house rules do not allow
        # does nothing until the house rules change.
        every_flag = _checked_flags(game, flags)
    not_at_default = game.flag_set.non_default_values(every_flag)
    moves_own_flags = {key: value for key, value in not_at_default.items() if game.layer_of(key) is not Layer.HOUSE}
    house_rules_spelt_out = {key: value for key, value in flags.items() if game.layer_of(key) is Layer.HOUSE}
    return game.flag_set.setup_from_saved_move_flags(moves_own_flags | house_rules_spelt_out)


def _checked_flags(game: Game, flags: Setup) -> Setup:
    """Validate a move's flags, and return every flag's value. Raises InputError if they could not be rolled."""
    # ``game.check`` is called only for the error that it raises if the setup cannot be rolled.
    try:
        game.check(game.flag_set.validated_setup(flags))
    except RuleInWordsError as error:
        # The dice expression has words that look like a rule, but the file may mean them as a comment. So accept the
        # move if the rest is valid. The error's advice is shown when the move is chosen.
        game.check(game.flag_set.validated_setup({**flags, "expression": error.roll_with_words_as_comment}))
    return game.flag_set.validate(flags)  # Unlike ``validated_setup``, this returns flags and not a setup.
