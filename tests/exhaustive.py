"""Drives the roller through every sequence of faces."""

from collections import Counter
from fractions import Fraction

from msgspec.structs import replace

from companion.dice.faces import FaceNeededError, TypedFaces
from companion.engine.rolling import roll_game
from companion.games.registry import find_game


def every_roll(system, **controls):
    """Yields each possible roll with its chance."""
    game, flags = find_game(system, controls)
    setup = game.flag_set.validated_setup(flags)
    check = game.check(setup)
    game = replace(game, rule=lambda _: check)  # Every throw is of the same check, so it is made only once.
    pending = [((), 1)]
    while pending:
        faces, ways = pending.pop()
        try:
            yield roll_game(game, setup, TypedFaces(faces)), Fraction(1, ways)
        except FaceNeededError as needed:
            die = needed.wanted.die
            pending += [((*faces, die.mark(face) or face), ways * die.sides) for face in die.faces]


def check_of(system, flags):
    game, flags = find_game(system, flags)
    return game.check(game.flag_set.validated_setup(flags))


def rolled_odds(system, read=lambda roll: roll.outcome_id, **controls):
    odds = Counter()
    for roll, chance in every_roll(system, **controls):
        odds[read(roll)] += chance
    return dict(odds)


def possible(odds):
    return {outcome: chance for outcome, chance in odds.items() if chance}
