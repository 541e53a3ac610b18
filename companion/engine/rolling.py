"""Rolls a check, and writes down everything that happened."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.faces import FaceSource
from companion.dice.named_pools import NamedPools
from companion.dice.pool import Dice
from companion.dice.rethrowing import SecondFaces
from companion.dice.throwing import Thrown, throw
from companion.engine.check import Check, Contest, Crowd, Reroll, Series, Side, Solo
from companion.engine.controls import Setup
from companion.engine.game import Game
from companion.engine.names import NO_NAMES, Names
from companion.engine.outcomes import Outcome
from companion.engine.roll import ACTOR, OPPONENT, Hand, Part, Roll, Shape, outcome_by_member
from companion.engine.second_throws import after_first_throw, second_throw_of, why_no_second_throw
from companion.engine.situation import Situation
from companion.errors import InputError
from companion.words import counted, joined, listed, plus

_MOST_SUMMARY = 80
Picked = tuple[str, ...] | None  # The dice that a player has picked to throw again. None takes the rule's usual ones.


class _Played(Struct, frozen=True):
    """A check that has been thrown and judged. ``steps`` pairs each line of arithmetic with its owner."""

    outcome: Outcome
    label: str
    total: int
    hands: list[Hand]
    summary: str
    steps: list[tuple[str, str]]
    detail: str = ""
    margin: int | None = None
    flag: str = ""  # The name of a special throw, such as a critical hit.
    parts: tuple[Part, ...] = ()
    tags: tuple[str, ...] = ()
    tallies: dict[str, int] = {}
    second_throw_barred: str = ""  # Why a homebrew's dice allow no second throw.
    thrown_again: tuple[str, ...] = ()


class Again(Struct, frozen=True):
    """Says that a roll is a re-roll. The dice that stand are those that its source of faces keeps."""

    picked: Picked = None


def roll_game(
    game: Game,
    values: Setup,
    source: FaceSource,
    names: Names = NO_NAMES,
    situation: Situation | None = None,
    again: Again | None = None,
) -> Roll:
    """Throw a setup's dice with faces from ``source``, judge them, and return the roll as it is stored.

    ``names`` label the modifiers and the opponent. Given a ``situation``, which holds the roller's and targets' sheets,
    the roll also records its impact: the damage and conditions that it would deal.
    """
    setup = game.validate(values)
    check = game.check(values, names)
    if again and isinstance(check, Solo):
        played = _play_again(check, source, again.picked)
    elif isinstance(check, Series):
        played = _play_series(check, source)
    elif isinstance(check, Crowd):
        played = _play_crowd(check, source)
    else:
        played = _play(check, throw(check.actor.dice, source), source)
    shape = _shape_of(check)
    impact = None
    if situation:
        impact = game.stakes(situation).impact(played.outcome.id, outcome_by_member(shape, played.parts), source)
    source.finish()  # This refuses typed faces that are left over, so it comes after the impact's damage dice.
    if impact and not impact.hits:
        impact = None  # It does nothing to anyone, so there is nothing to store.
    # A step is a line of the roll's explanation, after its owner. The reasons for modifiers follow the arithmetic.
    steps = played.steps + [(ACTOR, reason) for reason in check.reasons]
    reroll_label = why_barred = why_opponent_barred = ""  # They stay empty for a roll that has no re-roll.
    if check.reroll:
        reroll_label = check.reroll.label
        why_barred, why_opponent_barred = _reroll_refusals(check.reroll, played.hands)
    return Roll(
        shape=shape,
        setup=game.flags.recorded(setup),
        draws=tuple(source.draws),
        hands=tuple(played.hands),
        total=played.total,
        outcome=played.outcome.id,
        label=joined(", ", played.label, played.flag),
        tone=played.outcome.tone,
        summary=played.summary,
        steps=tuple(text for _, text in steps),
        owners=tuple(owner for owner, _ in steps),
        detail=played.detail,
        margin=played.margin,
        critical=bool(played.flag),
        parts=played.parts,
        reroll=reroll_label,
        reroll_barred=why_barred or played.second_throw_barred,
        opponent_reroll_barred=why_opponent_barred,
        impact=impact,
        tags=played.tags,
        tallies=played.tallies,
        thrown_again=played.thrown_again,
    )


def _reroll_refusals(reroll: Reroll, hands: list[Hand]) -> tuple[str, str]:
    """Return why the actor may not re-roll their dice, and why the opponent may not. Each is "" if nothing bars it."""
    actors_hand, *opponents_hands = hands
    actors_refusal = reroll.refusal(actors_hand.dice)
    if not opponents_hands:
        return actors_refusal, ""
    return actors_refusal, reroll.refusal(opponents_hands[0].dice)


def _shape_of(check: Check) -> Shape:
    """Return which kind of roll a check makes, which decides how its result is laid out."""
    if isinstance(check, Solo):
        return Shape.SOLO
    if isinstance(check, Contest):
        return Shape.CONTEST
    if isinstance(check, Series):
        return Shape.SERIES
    if check.squad:
        return Shape.SQUAD
    roller_throws = check.actor is not None
    has_one_outcome = check.judge is not None
    if roller_throws and has_one_outcome:
        return Shape.TEAM
    if roller_throws:
        return Shape.TARGETS
    if has_one_outcome:
        return Shape.GROUP
    return Shape.EACH


def _play(check: Solo | Contest, thrown: Thrown, source: FaceSource, member_name: str = "") -> _Played:
    """Judge a check whose actor's dice are already ``thrown``. In a contest, this throws the opponent's too.

    If the check is one member's of a crowd, ``member_name`` is used as the opponent's name.
    """
    if isinstance(check, Contest):
        return _play_contest(check, thrown, source, member_name or check.opponent_name)
    played = _play_solo(check, thrown)
    if second_throw_of(check):
        return replace(played, second_throw_barred=why_no_second_throw(check, thrown))
    return played


def _play_again(check: Solo, source: FaceSource, picked: Picked) -> _Played:
    """Re-roll a roll that nobody opposes. A homebrew's second throw follows the first, which ``source`` has kept."""
    if check.reroll is None:
        raise InputError("This game no longer has a second throw.")
    first = throw(check.actor.dice, source)
    if check.reroll.second_throw is None:  # No die stands, so these faces are all new.
        return _play_solo(check, first)
    second = after_first_throw(check, first, picked)
    if not second.taken:
        raise InputError("No die would be thrown again.")
    thrown = throw(second.check.actor.dice, SecondFaces(source, second.thrown_again))
    played = _play_solo(second.check, thrown)
    first_step = ACTOR, f"{counted(len(second.thrown_again), 'die')} thrown again, after {first.full}"
    return replace(played, steps=[*played.steps, first_step], thrown_again=second.thrown_again)


def _play_solo(check: Solo, thrown: Thrown) -> _Played:
    """Judge the dice of a roll that nobody opposes, and put the arithmetic into words."""
    actor = check.actor
    total = thrown.value + actor.bonus
    verdict = check.verdict(thrown.readings)
    remarks = [remark for remark in (verdict.remark, actor.comment) if remark]
    tags = [tag for tag in check.tags if tag.number.of(thrown.readings)]
    tallies = {tally.id: tally.number.of(thrown.readings) for tally in check.tallies}
    tally_words = [tally.words(tallies[tally.id]) for tally in check.tallies]
    return _Played(
        outcome=verdict.outcome,
        label=verdict.outcome.label,
        total=total,
        hands=[Hand(ACTOR, thrown.dice)],
        summary=", ".join([_brief_arithmetic(actor, thrown, total), *remarks]),
        steps=[(ACTOR, text) for text in (_arithmetic(actor, thrown, total), *remarks)],
        detail=joined(", ", *tally_words, *(tag.label for tag in tags)),
        flag=verdict.flag,
        tags=tuple(tag.id for tag in tags),
        tallies=tallies,
    )


def _brief_arithmetic(side: Side, thrown: Thrown, total: int) -> str:
    """Return how a total came about in a few characters, such as "7 + 4 + 2 = 13"."""
    addition = thrown.brief + plus(side.bonus)
    if len(addition) > _MOST_SUMMARY:  # There are too many dice to list.
        addition = side.formula
    if addition == str(total):  # One die with nothing added would read "7 = 7".
        return f"rolled {total}"
    return addition + _comes_to(side, total)


def _play_series(series: Series, source: FaceSource) -> _Played:
    """Throw and judge each roll of a series in turn. The first one's outcome and total stand for the whole."""
    plays = {}
    for number, (name, member) in enumerate(series.members, 1):
        plays[name] = _play(member, throw(member.actor.dice, source, throw_number=number), source)
    steps = []  # One line of arithmetic for each roll.
    for play in plays.values():
        steps.append((ACTOR, ", ".join(text for _, text in play.steps)))
    parts = tuple(_part(name, play, two_throws=False) for name, play in plays.items())
    # A roll against a target has outcomes. Plain dice have only a total.
    has_outcomes = [bool(member.outcomes) for _, member in series.members]
    first_has_outcomes = has_outcomes[0]
    if first_has_outcomes:
        summary = _totals_summary(parts, shared=[])
    else:
        summary = counted(len(parts), "roll")  # The label already lists the totals.
    label = _series_label([play.label for play in plays.values()], has_outcomes)
    first = next(iter(plays.values()))
    hands = [play.hands[0] for play in plays.values()]  # The first hand of each roll is the actor's.
    return _Played(
        outcome=first.outcome, label=label, total=first.total, hands=hands, summary=summary, steps=steps, parts=parts
    )


def _series_label(labels: list[str], has_outcomes: list[bool]) -> str:
    """Join the labels of a series' rolls, as in "Success ×2, Failure" or "Success, then 7".

    ``has_outcomes`` says, for each label, whether it names an outcome. If not, it is a bare total.
    """
    if all(has_outcomes):
        return _counted_labels(labels)
    words = []
    for label, is_outcome in zip(labels, has_outcomes, strict=True):
        if has_outcomes[0] and not is_outcome:
            words.append(f"then {label}")  # A bare total after an outcome would read as that roll's own.
        else:
            words.append(label)
    return ", ".join(words)


def _counted_labels(labels: Iterable[str]) -> str:
    """Join labels, counting those that repeat, as in "Tier 2 ×3, Tier 1"."""
    words = []
    for label, times in Counter(labels).items():
        if times == 1:
            words.append(label)
        else:
            words.append(f"{label} ×{times}")
    return ", ".join(words)


def _play_contest(check: Contest, thrown: Thrown, source: FaceSource, opponent_name: str) -> _Played:
    """Throw the opponent's dice against the actor's, which are already ``thrown``, and judge the margin.

    ``opponent_name`` is empty if the opponent has no name.
    """
    total = thrown.value + check.actor.bonus
    opponent = check.opponent_for(total)
    opponents_throw = throw(opponent.dice, source, thrower=opponent_name or "the opponent")
    opponents_total = opponents_throw.value + opponent.bonus
    margin = total - opponents_total
    shown_name = opponent_name or OPPONENT
    outcome = check.judge(margin)
    if margin:
        label = f"{outcome.label} by {abs(margin)}"
    else:
        label = outcome.label
    steps = [
        (ACTOR, _arithmetic(check.actor, thrown, total)),
        (shown_name, f"{shown_name}: {_arithmetic(opponent, opponents_throw, opponents_total)}"),
    ]
    detail = ""
    hands = [Hand(ACTOR, thrown.dice, check.actor.why), Hand(shown_name, opponents_throw.dice, opponent.why)]
    if check.grade_of:  # In this game each total also has a grade of its own, such as a level of success.
        grades = [check.grade_of(total), check.grade_of(opponents_total)]
        steps = [(owner, f"{text}, {grade}") for (owner, text), grade in zip(steps, grades, strict=True)]
        detail = " against ".join(grades)
        hands = [replace(hand, grade=grade) for hand, grade in zip(hands, grades, strict=True)]
    return _Played(
        outcome=outcome,
        label=label,
        total=total,
        hands=hands,
        summary=f"{total} against {opponents_total}",
        steps=steps,
        detail=detail,
        margin=margin,
    )


def _play_crowd(crowd: Crowd, source: FaceSource) -> _Played:
    """Throw any dice that the actor rolls for the whole crowd, throw and judge each member's roll, and sum them up."""
    shared: dict[Dice, Thrown] = {}  # The actor's throws that the members share. Empty if each has their own.
    for number, side in enumerate(crowd.shared_throws, 1):
        shared[side.dice] = throw(side.dice, source, throw_number=number)
    hands = [Hand(ACTOR, shared[side.dice].dice, side.why) for side in crowd.shared_throws]
    steps: list[tuple[str, str]] = []  # Each line of arithmetic, after the name of its owner.
    # In contests the actor's throws get lines of their own. Otherwise each member's line includes the arithmetic.
    if isinstance(crowd.first_check, Contest):
        for side in crowd.shared_throws:
            thrown = shared[side.dice]
            steps.append((ACTOR, _arithmetic(side, thrown, thrown.value + side.bonus)))

    plays: dict[str, _Played] = {}
    for name, member in crowd.members:
        thrown = shared.get(member.actor.dice) or throw(member.actor.dice, source, thrower=name)
        play = _play(member, thrown, source, member_name=name)
        plays[name] = play
        if isinstance(member, Contest):
            # A contest lists the actor first and the opponent second. The actor's throw is already listed above.
            _, opponents_step = play.steps[1]
            _, opponents_hand = play.hands
            hands.append(opponents_hand)
            steps.append((name, f"{opponents_step}, {play.outcome.label.lower()}"))
            continue
        # A member owns their dice, unless the actor threw them, or the member is one of the actor's own minions.
        owner = name
        if shared or crowd.squad:
            owner = ACTOR
        if not shared:
            hands.append(Hand(owner, thrown.dice, member.actor.why))
        steps.append((owner, f"{name}: {play.label} ({play.summary})"))
    return _crowds_result(crowd, plays, shared, hands, steps)


def _crowds_result(
    crowd: Crowd, plays: dict[str, _Played], shared: dict[Dice, Thrown], hands: list[Hand], steps: list[tuple[str, str]]
) -> _Played:
    """Combine the members' ``plays``, which go by name, into the result of the whole crowd.

    ``shared`` holds any throws that the actor made for them all. ``hands`` and ``steps`` are passed on unchanged.
    """
    parts = tuple(_part(name, play, two_throws=len(shared) > 1) for name, play in plays.items())
    if crowd.judge is None:
        # There is no overall outcome, as with several targets. The first member's stands for the roll.
        first = next(iter(plays.values()))
        summary = _totals_summary(parts, list(shared.values()))
        if shared and all(play.summary == first.summary for play in plays.values()):
            summary = first.summary  # The arithmetic is the same for every member, so it can be shown in full.
        label = _counted_labels(play.label for play in plays.values())
        return _Played(
            outcome=first.outcome,
            label=label,
            total=first.total,
            hands=hands,
            summary=summary,
            steps=steps,
            flag=first.flag,
            parts=parts,
        )

    counts = _tag_counts(crowd, plays.values())
    outcome = crowd.judge(*counts)
    if crowd.summary:
        # Only a group test or a squad has a summary. It has no one total, so its first count stands in: the successes.
        return _Played(
            outcome=outcome,
            label=outcome.label,
            total=counts[0],
            hands=hands,
            summary=crowd.summary(*counts),
            steps=steps,
            parts=parts,
        )
    # What is left is a contest of one actor against a whole team.
    actors_totals = [shared[side.dice].value + side.bonus for side in crowd.shared_throws]
    totals_text = " and ".join(map(str, actors_totals))
    summary = f"{totals_text} against {', '.join(str(part.total) for part in parts)}"
    return _Played(
        outcome=outcome,
        label=outcome.label,
        total=actors_totals[0],
        hands=hands,
        summary=summary,
        steps=steps,
        detail=f"with {totals_text}",
        parts=parts,
    )


def _tag_counts(crowd: Crowd, plays: Iterable[_Played]) -> list[int]:
    """Count the members whose outcome has each of the crowd's counted tags."""
    counts_by_member = [crowd.counts(play.outcome) for play in plays]
    return [sum(column) for column in zip(*counts_by_member, strict=True)]


def _totals_summary(parts: tuple[Part, ...], shared: list[Thrown]) -> str:
    """List the members' totals, as in "rolled 12 and 15".

    If they ``shared`` a throw, its dice come first and equal totals are said once: "rolled 7 + 4, for 13 and 15".
    """
    totals = [str(part.total) for part in parts]
    if shared:
        distinct_totals = list(dict.fromkeys(totals))
        return f"rolled {shared[0].brief}, for {listed(distinct_totals)}"
    return f"rolled {listed(totals)}"


def _part(name: str, play: _Played, two_throws: bool) -> Part:
    """Return one member's result. If the actor made ``two_throws``, it also records which total the member faced."""
    # In a contest the play's total is the actor's, and the member's is that less the margin. A solo has no margin.
    own_total = play.total - (play.margin or 0)
    faced_total = None
    if two_throws:
        faced_total = play.total
    outcome = play.outcome
    return Part(name, own_total, outcome=outcome.id, label=outcome.label, faced_total=faced_total, tone=outcome.tone)


def _arithmetic(side: Side, thrown: Thrown, total: int) -> str:
    """Return how a total came about, with every die and every modifier by name."""
    dice_and_modifiers = ", ".join([thrown.full, *side.named_modifiers])
    return dice_and_modifiers + _comes_to(side, total)


def _comes_to(side: Side, total: int) -> str:
    """Return the end of a line of arithmetic, such as " = 13".

    A homebrew's pools may be counted instead of added, so their line ends as in ": hits 3".
    """
    if isinstance(side.dice, NamedPools):
        return f": {side.dice.total_name.lower()} {total}"
    return f" = {total}"
