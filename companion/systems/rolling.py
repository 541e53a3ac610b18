"""Rolls a check, and writes down everything that happened."""

from collections import Counter
from typing import Any

from msgspec import Struct

from companion.dice.faces import Draw, FaceSource
from companion.dice.throwing import Thrown, ThrownDie, throw
from companion.systems.check import LOSE, TIE, WIN, Contest, Crowd, Outcome, Side, Solo, plus
from companion.systems.controls import Setup
from companion.systems.game import Game

_MOST_SUMMARY = 80
_FROM_THEIR_SIDE = {WIN: "beaten", TIE: "tied", LOSE: "comes out ahead"}


class Hand(Struct, frozen=True):
    """The dice that one side threw. ``owner`` is empty for the actor."""

    owner: str
    dice: tuple[ThrownDie, ...]


class Part(Struct, frozen=True):
    """How one member of a crowd fared."""

    name: str
    total: int
    outcome: str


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
    critical: bool = False
    parts: tuple[Part, ...] = ()
    reroll: str = ""
    reroll_barred: str = ""

    @property
    def faces(self) -> tuple[int, ...]:
        return tuple(draw.face for draw in self.draws)

    @property
    def reroll_allowed(self) -> bool | None:
        return not self.reroll_barred if self.reroll else None


class _Played(Struct, frozen=True):
    outcome: Outcome
    label: str
    total: int
    hands: tuple[Hand, ...]
    summary: str
    steps: tuple[str, ...]
    margin: int | None = None
    critical: bool = False
    parts: tuple[Part, ...] = ()


def roll_game(game: Game, values: Setup, source: FaceSource) -> Roll:
    setup = game.validate(values)
    check = game.rule(setup)
    played = (
        _play_crowd(check, source)
        if isinstance(check, Crowd)
        else _play(check, throw(check.actor.dice, source), source)
    )
    source.finish()
    return Roll(
        setup={
            control.key: control.recorded(setup[control.key]) for control in game.controls if not control.unmet(setup)
        },
        draws=tuple(source.draws),
        hands=played.hands,
        total=played.total,
        outcome=played.outcome.id,
        label=f"{played.label}, critical" if played.critical else played.label,
        tone=played.outcome.tone,
        summary=played.summary,
        steps=played.steps,
        margin=played.margin,
        critical=played.critical,
        parts=played.parts,
        reroll=check.reroll.label if check.reroll else "",
        reroll_barred=check.reroll.barred if check.reroll and _lowest_wild(played.hands[0]) else "",
    )


def _play(check: Solo | Contest, thrown: Thrown, source: FaceSource, rival: str = "") -> _Played:
    total = thrown.value + check.actor.bonus
    hand, step = Hand("", thrown.dice), _arithmetic(check.actor, thrown.full, total)
    if not isinstance(check, Contest):
        verdict = check.judge(thrown.value, total)
        sums = thrown.brief + plus(check.actor.bonus)
        summary = f"{sums if len(sums) <= _MOST_SUMMARY else check.actor.formula} = {total}"
        remarks = tuple(filter(None, [verdict.remark, check.actor.comment]))
        return _Played(
            verdict.outcome,
            verdict.outcome.label,
            total,
            (hand,),
            ", ".join([summary, *remarks]),
            (step, *remarks),
            critical=verdict.critical,
        )

    opponent = check.opponent_for(total)
    answer = throw(opponent.dice, source, rival or "the opponent")
    theirs = answer.value + opponent.bonus
    outcome = check.judge(total - theirs)
    label = outcome.label if outcome is TIE else f"{outcome.label} by {abs(total - theirs)}"
    steps = (step, f"{rival or 'Opponent'}: {_arithmetic(opponent, answer.full, theirs)}")
    hands = (hand, Hand(rival or "Opponent", answer.dice))
    return _Played(outcome, label, total, hands, f"{total} against {theirs}", steps, total - theirs)


def _play_crowd(crowd: Crowd, source: FaceSource) -> _Played:
    shared = throw(crowd.actor.dice, source) if crowd.actor else None
    hands = [Hand("", shared.dice)] if shared else []
    plays: dict[str, _Played] = {}
    steps: list[str] = []
    for name, member in crowd.members:
        play = plays[name] = _play(member, shared or throw(member.actor.dice, source, name), source, name)
        hands += play.hands[1:] if shared else [Hand(name, play.hands[0].dice)]
        if isinstance(member, Contest):
            steps += [play.steps[0]] * (not steps) + [f"{play.steps[1]}, {_FROM_THEIR_SIDE[play.outcome]}"]
        else:
            steps.append(f"{name}: {play.label} ({play.summary})")

    first = next(iter(plays.values()))
    parts = tuple(Part(name, play.total - (play.margin or 0), play.outcome.id) for name, play in plays.items())
    counts = [sum(column) for column in zip(*(crowd.counts(play.outcome) for play in plays.values()), strict=True)]
    if crowd.judge is None:
        labels = Counter(play.label for play in plays.values())
        label = ", ".join(name if times == 1 else f"{name} ×{times}" for name, times in labels.items())
        outcome, summary = first.outcome, first.summary
    else:
        outcome = crowd.judge(*counts)
        label, against = outcome.label, ", ".join(str(part.total) for part in parts)
        summary = f"{first.total} against {against}" if shared else f"{counts[0]} of {len(parts)} succeed"
    total = first.total if shared else counts[0]
    return _Played(outcome, label, total, tuple(hands), summary, tuple(steps), critical=first.critical, parts=parts)


def _arithmetic(side: Side, dice: str, total: int) -> str:
    return f"{', '.join([dice, *side.named_modifiers])} = {total}"


def _lowest_wild(hand: Hand) -> bool:
    return next((die.value == 1 for die in hand.dice if die.name), False)
