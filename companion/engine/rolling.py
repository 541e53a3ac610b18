"""Rolls a check, and writes down everything that happened."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.faces import Draw, FaceSource
from companion.dice.rethrowing import SecondFaces
from companion.dice.throwing import throw
from companion.engine.check import Check, Contest, Crowd, Reroll, Series, Solo
from companion.engine.controls import Setup
from companion.engine.game import Game
from companion.engine.names import NO_NAMES, Names
from companion.engine.playing import Played, play_check, play_solo
from companion.engine.playing_crowds import play_crowd, play_series
from companion.engine.roll import ACTOR, Hand, Roll, Shape, outcome_by_member
from companion.engine.second_throws import after_first_throw
from companion.engine.situation import Impact, Situation
from companion.errors import InputError
from companion.words import counted, joined

Picked = tuple[str, ...] | None  # The dice that a player has picked to throw again. None takes the rule's usual ones.


class RerollChoice(Struct, frozen=True):
    """Says that a roll is a re-roll. The dice that stand are those that its source of faces keeps."""

    picked: Picked = None


def roll_game(
    game: Game,
    values: Setup,
    source: FaceSource,
    names: Names = NO_NAMES,
    situation: Situation | None = None,
    again: RerollChoice | None = None,
) -> Roll:
    """Throw a setup's dice with faces from ``source``, judge them, and return the roll as it is stored.

    ``names`` label the modifiers and the opponent. Given a ``situation``, which holds the roller's and targets' sheets,
    the roll also records its impact: the damage and conditions that it would deal. ``again`` marks a re-roll.
    """
    setup = game.validate(values)
    check = game.check(values, names)
    played = _throw_and_judge(check, source, again)
    impact = None
    if situation:
        members_outcomes = outcome_by_member(_shape_of(check), played.parts)
        impact = game.stakes(situation).impact(played.outcome.id, members_outcomes, source)
    source.finish()  # This refuses typed faces that are left over, so it comes after the impact's damage dice.
    if impact and not impact.hits:
        impact = None  # It does nothing to anyone, so there is nothing to store.
    return _as_stored(check, played, game.flag_set.flags_to_store(setup), tuple(source.draws), impact)


def _throw_and_judge(check: Check, source: FaceSource, again: RerollChoice | None) -> Played:
    """Throw and judge a check in the way that suits its kind. ``again`` is given only for a re-roll."""
    if again and isinstance(check, Solo):
        return _play_again(check, source, again.picked)
    if isinstance(check, Series):
        return play_series(check, source)
    if isinstance(check, Crowd):
        return play_crowd(check, source)
    return play_check(check, throw(check.actor_throw.dice, source), source)


def _as_stored(
    check: Check, played: Played, flags: dict[str, Any], draws: tuple[Draw, ...], impact: Impact | None
) -> Roll:
    """Write down a check that has been ``played``, with its setup as ``flags``, every face drawn, and what it does."""
    # Each step is (owner, text), and is one line of the explanation. The reasons for modifiers follow the arithmetic.
    steps = played.arithmetic + [(ACTOR, reason) for reason in check.reasons]
    reroll_label = why_barred = why_opponent_barred = ""  # They stay empty for a roll that has no re-roll.
    if check.reroll:
        reroll_label = check.reroll.label
        why_barred, why_opponent_barred = _reroll_refusals(check.reroll, played.hands)
    return Roll(
        shape=_shape_of(check),
        flags=flags,
        draws=draws,
        hands=tuple(played.hands),
        total=played.total,
        outcome_id=played.outcome.id,
        label=joined(", ", played.label, played.special_throw),
        tone=played.outcome.tone,
        summary=played.summary,
        arithmetic_lines=tuple(text for _, text in steps),
        line_owners=tuple(owner for owner, _ in steps),
        detail=played.detail,
        margin=played.margin,
        critical=bool(played.special_throw),
        parts=played.parts,
        reroll_label=reroll_label,
        why_reroll_barred=why_barred or played.why_second_throw_barred,
        why_opponent_reroll_barred=why_opponent_barred,
        impact=impact,
        tags=played.tags,
        tallies=played.tallies,
        thrown_again=played.thrown_again,
    )


def _reroll_refusals(reroll: Reroll, hands: list[Hand]) -> tuple[str, str]:
    """Return why the actor may not re-roll their dice, and why the opponent may not. Each is "" if nothing bars it."""
    actors_hand, *opponents_hands = hands
    actors_refusal = reroll.refusal_for_dice(actors_hand.dice)
    if not opponents_hands:
        return actors_refusal, ""
    opponents_refusal = reroll.refusal_for_dice(opponents_hands[0].dice)
    return actors_refusal, opponents_refusal


def _shape_of(check: Check) -> Shape:
    """Return which kind of roll a check makes, which decides how its result is laid out."""
    if isinstance(check, Solo):
        return Shape.SOLO
    if isinstance(check, Contest):
        return Shape.CONTEST
    if isinstance(check, Series):
        return Shape.SERIES
    if check.is_squad:
        return Shape.SQUAD
    # What is left is a crowd, whose members may share one throw by the roller.
    has_shared_throw = check.actor_throw is not None
    has_overall_outcome = check.judge is not None
    if has_shared_throw and has_overall_outcome:
        return Shape.TEAM
    if has_shared_throw:
        return Shape.TARGETS
    if has_overall_outcome:
        return Shape.GROUP
    return Shape.EACH


def _play_again(check: Solo, source: FaceSource, picked: Picked) -> Played:
    """Re-roll a roll that nobody opposes.

    For a homebrew's second throw, ``source`` gives the first throw's faces again, and then the new ones. ``picked``
    names the dice that the player chose to throw again, or is None for the rule's usual ones.
    """
    if check.reroll is None:
        raise InputError("This game no longer has a second throw.")
    if check.reroll.second_throw is None:  # An ordinary re-roll, in which every face is new.
        return play_solo(check, throw(check.actor_throw.dice, source))
    return _play_second_throw(check, source, picked)


def _play_second_throw(check: Solo, source: FaceSource, picked: Picked) -> Played:
    """Replay a homebrew's first throw, throw some of its dice again, and judge the result."""
    first_throw = throw(check.actor_throw.dice, source)
    plan = after_first_throw(check, first_throw, picked)
    die_ids = plan.rethrown_die_ids
    if not die_ids:
        raise InputError("No die would be thrown again.")
    second_throw = throw(plan.check.actor_throw.dice, SecondFaces(source, die_ids))
    played = play_solo(plan.check, second_throw)
    line_on_first_throw = (ACTOR, f"{counted(len(die_ids), 'die')} thrown again, after {first_throw.full_text}")
    return replace(played, arithmetic=[*played.arithmetic, line_on_first_throw], thrown_again=die_ids)
