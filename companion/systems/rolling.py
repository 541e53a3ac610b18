"""Rolls a check, and writes down everything that happened."""

from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from companion.dice.faces import Draw, FaceSource
from companion.dice.throwing import ThrownDie, throw
from companion.systems.check import TIE, Check, Contest, Outcome, Side, plus
from companion.systems.controls import Setup
from companion.systems.game import Game


class Hand(Struct, frozen=True):
    """The dice that one side threw. ``owner`` is empty for the actor."""

    owner: str
    dice: tuple[ThrownDie, ...]


class Roll(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """Complete in itself, so that it reads the same after its game's rules have changed. This is a stored format."""

    setup: dict[str, Any]
    draws: tuple[Draw, ...]
    hands: tuple[Hand, ...]
    total: int
    outcome: str
    label: str
    tone: str
    summary: str
    steps: tuple[str, ...]
    margin: int | None = None
    reroll: str = ""
    reroll_barred: str = ""

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(draw.face for draw in self.draws)

    @property
    def reroll_allowed(self) -> bool | None:
        return not self.reroll_barred if self.reroll else None


@dataclass(frozen=True)
class _Played:
    outcome: Outcome
    label: str
    total: int
    hands: tuple[Hand, ...]
    summary: str
    steps: tuple[str, ...]
    margin: int | None = None


def roll_game(game: Game, values: Setup, source: FaceSource) -> Roll:
    setup = game.validate(values)
    check = game.rule(setup)
    played = _play(check, source)
    source.finish()
    return Roll(
        setup={control.key: setup[control.key] for control in game.controls if not control.unmet(setup)},
        draws=tuple(source.draws),
        hands=played.hands,
        total=played.total,
        outcome=played.outcome.id,
        label=played.label,
        tone=played.outcome.tone,
        summary=played.summary,
        steps=played.steps,
        margin=played.margin,
        reroll=check.reroll.label if check.reroll else "",
        reroll_barred=check.reroll.barred if check.reroll and _lowest_wild(played.hands[0]) else "",
    )


def _play(check: Check, source: FaceSource) -> _Played:
    thrown = throw(check.actor.dice, source)
    total = thrown.value + check.actor.bonus
    hand, step = Hand("", thrown.dice), _arithmetic(check.actor, thrown.full, total)
    if not isinstance(check, Contest):
        verdict = check.judge(thrown.value, total)
        summary = f"{thrown.brief}{plus(check.actor.bonus)} = {total}"
        remarks = (verdict.remark,) if verdict.remark else ()
        return _Played(
            verdict.outcome, verdict.outcome.label, total, (hand,), ", ".join([summary, *remarks]), (step, *remarks)
        )

    opponent = check.opponent_for(total)
    answer = throw(opponent.dice, source, "the opponent")
    theirs = answer.value + opponent.bonus
    outcome = check.judge(total - theirs)
    label = outcome.label if outcome is TIE else f"{outcome.label} by {abs(total - theirs)}"
    steps = (step, f"Opponent: {_arithmetic(opponent, answer.full, theirs)}")
    hands = (hand, Hand("Opponent", answer.dice))
    return _Played(outcome, label, total, hands, f"{total} against {theirs}", steps, total - theirs)


def _arithmetic(side: Side, dice: str, total: int) -> str:
    return f"{', '.join([dice, *side.named_modifiers])} = {total}"


def _lowest_wild(hand: Hand) -> bool:
    return next((die.value == 1 for die in hand.dice if die.name), False)
