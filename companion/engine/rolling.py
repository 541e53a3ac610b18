"""Rolls a check, and writes down everything that happened."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from companion.dice.faces import FaceSource
from companion.dice.named_pools import NamedPools
from companion.dice.throwing import Thrown, throw
from companion.engine.check import Check, Contest, Crowd, Series, Side, Solo, plus
from companion.engine.controls import Setup
from companion.engine.game import Game
from companion.engine.names import NO_NAMES, Names
from companion.engine.outcomes import Outcome
from companion.engine.roll import ACTOR, OPPONENT, Hand, Part, Roll, Shape, outcome_by_member
from companion.engine.situation import Situation
from companion.words import counted, listed

_MOST_SUMMARY = 80


class _Played(Struct, frozen=True):
    """``steps`` pairs each line of arithmetic with its owner."""

    outcome: Outcome
    label: str
    total: int
    hands: list[Hand]
    summary: str
    steps: list[tuple[str, str]]
    detail: str = ""
    margin: int | None = None
    flag: str = ""
    parts: tuple[Part, ...] = ()
    tags: tuple[str, ...] = ()
    tallies: dict[str, int] = {}


def roll_game(
    game: Game, values: Setup, source: FaceSource, names: Names = NO_NAMES, situation: Situation | None = None
) -> Roll:
    """Throw a setup's dice with faces from ``source``, and judge them. In a ``situation``, it has an impact too."""
    setup, check = game.validate(values), game.check(values, names)
    if isinstance(check, Series):
        played = _play_series(check, source)
    elif isinstance(check, Crowd):
        played = _play_crowd(check, source)
    else:
        played = _play(check, throw(check.actor.dice, source), source)
    shape = _shape_of(check)
    impact = None
    if situation:
        impact = game.stakes(situation).impact(played.outcome.id, outcome_by_member(shape, played.parts), source)
    source.finish()
    steps = [*played.steps, *((ACTOR, reason) for reason in check.reasons)]
    if check.reroll:
        refusals = [check.reroll.refusal(hand.dice) for hand in played.hands]
    else:
        refusals = []
    barred, opponent_barred, *_ = [*refusals, "", ""]
    return Roll(
        shape=shape,
        setup=game.flags.recorded(setup),
        draws=tuple(source.draws),
        hands=tuple(played.hands),
        total=played.total,
        outcome=played.outcome.id,
        label=", ".join(filter(None, [played.label, played.flag])),
        tone=played.outcome.tone,
        summary=played.summary,
        steps=tuple(text for _, text in steps),
        owners=tuple(owner for owner, _ in steps),
        detail=played.detail,
        margin=played.margin,
        critical=bool(played.flag),
        parts=played.parts,
        reroll=check.reroll.label if check.reroll else "",
        reroll_barred=barred,
        opponent_reroll_barred=opponent_barred,
        impact=impact if impact and impact.hits else None,
        tags=played.tags,
        tallies=played.tallies,
    )


def _shape_of(check: Check) -> Shape:
    if isinstance(check, Solo):
        return Shape.SOLO
    if isinstance(check, Contest):
        return Shape.CONTEST
    if isinstance(check, Series):
        return Shape.SERIES
    if check.squad:
        return Shape.SQUAD
    shapes = {
        # Whether the roller throws, and whether there is one outcome for the whole.
        (True, True): Shape.TEAM,
        (True, False): Shape.TARGETS,
        (False, True): Shape.GROUP,
        (False, False): Shape.EACH,
    }
    return shapes[check.actor is not None, check.judge is not None]


def _play(check: Solo | Contest, thrown: Thrown, source: FaceSource, member: str = "") -> _Played:
    if isinstance(check, Contest):
        return _play_contest(check, thrown, source, member or check.opponent_name)
    total = thrown.value + check.actor.bonus
    verdict = check.verdict(thrown.readings)
    sums = thrown.brief + plus(check.actor.bonus)
    if len(sums) > _MOST_SUMMARY:
        sums = check.actor.formula
    remarks = list(filter(None, [verdict.remark, check.actor.comment]))
    steps = [(ACTOR, text) for text in (_arithmetic(check.actor, thrown, total), *remarks)]
    if sums == str(total):
        sums = f"rolled {total}"
    else:
        sums = sums + _comes_to(check.actor, total)
    tags = [tag for tag in check.tags if tag.number.of(thrown.readings)]
    tallies = {tally.id: tally.number.of(thrown.readings) for tally in check.tallies}
    besides = [*(tally.words(tallies[tally.id]) for tally in check.tallies), *(tag.label for tag in tags)]
    return _Played(
        verdict.outcome,
        verdict.outcome.label,
        total,
        [Hand(ACTOR, thrown.dice)],
        ", ".join([sums, *remarks]),
        steps,
        ", ".join(filter(None, besides)),
        flag=verdict.flag,
        tags=tuple(tag.id for tag in tags),
        tallies=tallies,
    )


def _play_series(series: Series, source: FaceSource) -> _Played:
    plays, steps = {}, []
    for turn, (name, member) in enumerate(series.members, 1):
        play = plays[name] = _play(member, throw(member.actor.dice, source, turn=turn), source)
        steps.append((ACTOR, ", ".join(text for _, text in play.steps)))
    parts = tuple(_part(name, play, two_throws=False) for name, play in plays.items())
    first, hands = next(iter(plays.values())), [play.hands[0] for play in plays.values()]
    labels = [play.label for play in plays.values()]
    if all(each.outcomes for _, each in series.members):
        labels = _counted_labels(labels)
    elif series.members[0][1].outcomes:
        # A bare total after an outcome would read as that roll's own.
        rolls = zip(labels, (each for _, each in series.members), strict=True)
        labels = [label if each.outcomes else f"then {label}" for label, each in rolls]
    if series.members[0][1].outcomes:
        summary = _totals_summary(parts, [])
    else:
        summary = counted(len(parts), "roll")
    return _Played(first.outcome, ", ".join(labels), first.total, hands, summary, steps, parts=parts)


def _counted_labels(labels: Iterable[str]) -> list[str]:
    return [label if times == 1 else f"{label} ×{times}" for label, times in Counter(labels).items()]


def _play_contest(check: Contest, thrown: Thrown, source: FaceSource, rival: str) -> _Played:
    total = thrown.value + check.actor.bonus
    opponent = check.opponent_for(total)
    answer = throw(opponent.dice, source, rival or "the opponent")
    theirs = answer.value + opponent.bonus
    margin, rival = total - theirs, rival or OPPONENT
    outcome = check.judge(margin)
    if margin:
        label = f"{outcome.label} by {abs(margin)}"
    else:
        label = outcome.label
    steps = [
        (ACTOR, _arithmetic(check.actor, thrown, total)),
        (rival, f"{rival}: {_arithmetic(opponent, answer, theirs)}"),
    ]
    detail = ""
    if check.standing:
        standings = [check.standing(total), check.standing(theirs)]
        steps = [(owner, f"{text}, {standing}") for (owner, text), standing in zip(steps, standings, strict=True)]
        detail = " against ".join(standings)
    hands = [Hand(ACTOR, thrown.dice), Hand(rival, answer.dice)]
    return _Played(outcome, label, total, hands, f"{total} against {theirs}", steps, detail, margin)


def _play_crowd(crowd: Crowd, source: FaceSource) -> _Played:
    shared = {side.dice: throw(side.dice, source, turn=turn) for turn, side in enumerate(crowd.shared, 1)}
    hands = [Hand(ACTOR, thrown.dice) for thrown in shared.values()]
    totals = [shared[side.dice].value + side.bonus for side in crowd.shared]
    steps: list[tuple[str, str]] = []
    if isinstance(crowd.members[0][1], Contest):
        steps = [(ACTOR, _arithmetic(s, shared[s.dice], total)) for s, total in zip(crowd.shared, totals, strict=True)]
    plays: dict[str, _Played] = {}
    for name, member in crowd.members:
        thrown = shared.get(member.actor.dice) or throw(member.actor.dice, source, name)
        play = plays[name] = _play(member, thrown, source, name)
        if isinstance(member, Contest):
            hands.append(play.hands[1])
            steps.append((name, f"{play.steps[1][1]}, {play.outcome.label.lower()}"))
        else:
            if shared:
                hands += []
            else:
                hands += [Hand(ACTOR if crowd.squad else name, thrown.dice)]
            steps.append((ACTOR if shared or crowd.squad else name, f"{name}: {play.label} ({play.summary})"))

    first = next(iter(plays.values()))
    parts = tuple(_part(name, play, two_throws=len(shared) > 1) for name, play in plays.items())
    if crowd.judge is None:
        label = ", ".join(_counted_labels(play.label for play in plays.values()))
        alike = all(play.summary == first.summary for play in plays.values())
        if alike and shared:
            summary = first.summary
        else:
            summary = _totals_summary(parts, list(shared.values()))
        return _Played(first.outcome, label, first.total, hands, summary, steps, flag=first.flag, parts=parts)
    counts = [sum(column) for column in zip(*(crowd.counts(play.outcome) for play in plays.values()), strict=True)]
    outcome = crowd.judge(*counts)
    if crowd.summary:
        return _Played(outcome, outcome.label, counts[0], hands, crowd.summary(*counts), steps, parts=parts)
    own = " and ".join(map(str, totals))
    summary = f"{own} against {', '.join(str(part.total) for part in parts)}"
    return _Played(outcome, outcome.label, totals[0], hands, summary, steps, f"with {own}", parts=parts)


def _totals_summary(parts: tuple[Part, ...], shared: list[Thrown]) -> str:
    totals = [str(part.total) for part in parts]
    if shared:
        return f"rolled {shared[0].brief}, for {listed(list(dict.fromkeys(totals)))}"
    return f"rolled {listed(totals)}"


def _part(name: str, play: _Played, two_throws: bool) -> Part:
    own_total = play.total - (play.margin or 0)
    return Part(name, own_total, play.outcome.id, play.outcome.label, play.total if two_throws else None)


def _arithmetic(side: Side, thrown: Thrown, total: int) -> str:
    return f"{', '.join([thrown.full, *side.named_modifiers])}{_comes_to(side, total)}"


def _comes_to(side: Side, total: int) -> str:
    """Named pools need not be added up, so theirs is no equation."""
    if isinstance(side.dice, NamedPools):
        return f": {side.dice.total_name.lower()} {total}"
    return f" = {total}"
