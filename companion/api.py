"""The public Python functions. They store nothing and import no Qt."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from os import PathLike

from companion.dice.faces import face_source
from companion.engine.check import Series
from companion.engine.odds import odds_of
from companion.engine.rolling import roll_game
from companion.errors import InputError
from companion.games.registry import find_game


@dataclass(frozen=True)
class Result:
    """One roll. ``total`` is the actor's; ``reroll_allowed`` is None where the rules have no re-roll.

    ``parts`` pairs the name of each target, hero or opponent with their outcome, in a roll that has several.
    ``tags`` and ``tallies`` are a homebrew's, by id.
    """

    total: int
    outcome: str
    faces: tuple[int | str, ...]
    steps: tuple[str, ...]
    reroll_allowed: bool | None
    critical: bool
    parts: tuple[tuple[str, str], ...]
    tags: tuple[str, ...] = ()
    tallies: tuple[tuple[str, int], ...] = ()


def odds(system: str | PathLike[str], **controls: object) -> dict[str, Fraction]:
    """Return the exact chance of each outcome, from worst to best, impossible ones included."""
    game, flags = find_game(system, controls)
    check = game.check(game.flag_set.validated_setup(flags))
    # A series is several rolls at once. "3x d20" has the odds of one d20, but "d20; 2d6" has no one set of odds.
    if isinstance(check, Series):
        repeats_one_roll = all(member is check.first_check for _, member in check.members)
        if not repeats_one_roll:
            raise InputError("An entry of several rolls has no single set of odds. Ask for each by itself.")
    # The figures are further chances, such as that of a critical hit. They take time, and are not returned.
    return odds_of(check, with_figures=False).chance_by_outcome_id()


def roll(
    system: str | PathLike[str],
    *,
    faces: Iterable[int | str] | None = None,
    seed: int | None = None,
    **controls: object,
) -> Result:
    """Roll with the given faces, with dice that repeat for a seed, or with the operating system's randomness."""
    game, flags = find_game(system, controls)
    thrown = roll_game(game, game.flag_set.validated_setup(flags), face_source(faces, seed))
    parts = tuple((part.name, part.outcome_id) for part in thrown.parts)
    return Result(
        total=thrown.total,
        outcome=thrown.outcome_id,
        faces=thrown.faces,
        steps=thrown.arithmetic_lines,
        reroll_allowed=thrown.reroll_allowed,
        critical=thrown.critical,
        parts=parts,
        tags=thrown.tags,
        tallies=tuple(thrown.tallies.items()),
    )
