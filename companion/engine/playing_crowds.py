"""Throws and judges the checks that are made as one roll: a series, several targets, a group or a team."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

from companion.dice.faces import FaceSource
from companion.dice.pool import Dice
from companion.dice.throwing import Thrown, throw
from companion.engine.check import Contest, Crowd, Series
from companion.engine.playing import Played, full_arithmetic, play_check
from companion.engine.roll import ACTOR, Hand, Part
from companion.words import counted, listed


def play_series(series: Series, source: FaceSource) -> Played:
    """Throw and judge each roll of a series in turn. The first one's outcome and total stand for the whole."""
    plays = {}
    for number, (name, member) in enumerate(series.members, 1):
        thrown = throw(member.actor_throw.dice, source, throw_number=number)
        plays[name] = play_check(member, thrown, source)
    return _series_result(series, plays)


def _series_result(series: Series, plays: dict[str, Played]) -> Played:
    """Combine the ``plays`` of a series' rolls, which go by name, into the result of the whole."""
    arithmetic = []  # One line of arithmetic for each roll.
    hands = []
    for play in plays.values():
        arithmetic.append((ACTOR, ", ".join(text for _, text in play.arithmetic)))
        hands.append(play.hands[0])  # The first hand of each roll is the actor's.
    parts = tuple(_part(name, play, two_throws=False) for name, play in plays.items())
    # A roll against a target has outcomes. Plain dice have only a total.
    has_outcomes = [bool(member.outcomes) for _, member in series.members]
    label = _series_label([play.label for play in plays.values()], has_outcomes)
    if series.first_check.outcomes:
        summary = _totals_summary(parts, shared=[])
    else:
        summary = counted(len(parts), "roll")  # The label already lists the totals.
    first = next(iter(plays.values()))
    return Played(
        outcome=first.outcome,
        label=label,
        total=first.total,
        hands=hands,
        summary=summary,
        arithmetic=arithmetic,
        parts=parts,
    )


def _series_label(labels: list[str], has_outcomes: list[bool]) -> str:
    """Join the labels of a series' rolls, as in "Success ×2, Failure" or "Success, then 7".

    ``has_outcomes`` says, for each label, whether it names an outcome. If not, it is a bare total.
    """
    if all(has_outcomes):
        return _counted_labels(labels)
    starts_with_an_outcome = has_outcomes[0]
    words = []
    for label, is_outcome in zip(labels, has_outcomes, strict=True):
        if starts_with_an_outcome and not is_outcome:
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


def play_crowd(crowd: Crowd, source: FaceSource) -> Played:
    """Throw any dice that the actor rolls for the whole crowd, throw and judge each member's roll, and sum them up."""
    shared: dict[Dice, Thrown] = {}  # The actor's throws that the members share. Empty if each has their own.
    for number, side in enumerate(crowd.throws_to_share, 1):
        shared[side.dice] = throw(side.dice, source, throw_number=number)
    plays: dict[str, Played] = {}
    for name, member in crowd.members:
        thrown = shared.get(member.actor_throw.dice) or throw(member.actor_throw.dice, source, thrower=name)
        plays[name] = play_check(member, thrown, source, member_name=name)
    return _crowds_result(crowd, plays, shared)


def _hands_of_crowd(crowd: Crowd, plays: dict[str, Played], shared: dict[Dice, Thrown]) -> list[Hand]:
    """Return each throw of a crowd's roll once: first any that the members share, and then each member's own."""
    hands = [Hand(ACTOR, shared[side.dice].dice, side.modifier_words) for side in crowd.throws_to_share]
    for name, member in crowd.members:
        if isinstance(member, Contest):  # In contests the actor's throw is always shared, so it is listed already.
            _actors_hand, opponents_hand = plays[name].hands
            hands.append(opponents_hand)
        elif not shared:
            [own_hand] = plays[name].hands
            hands.append(Hand(_owner_of_dice(crowd, name), own_hand.dice, member.actor_throw.modifier_words))
    return hands


def _arithmetic_of_crowd(crowd: Crowd, plays: dict[str, Played], shared: dict[Dice, Thrown]) -> list[tuple[str, str]]:
    """Return each line of a crowd's arithmetic, after the name of its owner."""
    steps = []
    # In contests the actor's throws get lines of their own. Otherwise each member's line includes the arithmetic.
    if isinstance(crowd.first_check, Contest):
        for side in crowd.throws_to_share:
            thrown = shared[side.dice]
            steps.append((ACTOR, full_arithmetic(side, thrown, thrown.value + side.bonus)))
    for name, member in crowd.members:
        play = plays[name]
        if isinstance(member, Contest):
            # A contest lists the actor first and the opponent second.
            _owner, opponents_arithmetic = play.arithmetic[1]
            steps.append((name, f"{opponents_arithmetic}, {play.outcome.label.lower()}"))
        else:
            steps.append((_owner_of_dice(crowd, name), f"{name}: {play.label} ({play.summary})"))
    return steps


def _owner_of_dice(crowd: Crowd, member_name: str) -> str:
    """Return who owns a member's dice: the member, unless the actor threw them or the member is the actor's minion."""
    if crowd.throws_to_share or crowd.is_squad:
        return ACTOR
    return member_name


def _crowds_result(crowd: Crowd, plays: dict[str, Played], shared: dict[Dice, Thrown]) -> Played:
    """Combine the members' ``plays``, which go by name, into the result of the whole crowd.

    ``shared`` holds any throws that the actor made for them all.
    """
    hands = _hands_of_crowd(crowd, plays, shared)
    arithmetic = _arithmetic_of_crowd(crowd, plays, shared)
    parts = tuple(_part(name, play, two_throws=len(shared) > 1) for name, play in plays.items())
    result = partial(Played, hands=hands, arithmetic=arithmetic, parts=parts)  # What every kind of crowd has.

    if crowd.judge is None:
        # There is no overall outcome, as with several targets. The first member's stands for the roll.
        first = next(iter(plays.values()))
        summary = _totals_summary(parts, list(shared.values()))
        if shared and all(play.summary == first.summary for play in plays.values()):
            summary = first.summary  # The arithmetic is the same for every member, so it can be shown in full.
        label = _counted_labels(play.label for play in plays.values())
        return result(
            outcome=first.outcome, label=label, total=first.total, summary=summary, special_throw=first.special_throw
        )

    counts = _tag_counts(crowd, plays.values())
    outcome = crowd.judge(*counts)
    if crowd.summarise_counts:
        # Only a group test or a squad has a summary. It has no one total, so its first count stands in: the successes.
        return result(outcome=outcome, label=outcome.label, total=counts[0], summary=crowd.summarise_counts(*counts))

    # What is left is a contest of one actor against a whole team.
    actors_totals = [shared[side.dice].value + side.bonus for side in crowd.throws_to_share]
    summary, detail = _words_against_team(actors_totals, teams_totals=[part.total for part in parts])
    return result(outcome=outcome, label=outcome.label, total=actors_totals[0], summary=summary, detail=detail)


def _words_against_team(actors_totals: list[int], teams_totals: list[int]) -> tuple[str, str]:
    """Return the summary and the detail of a contest against a team: "9 against 4, 11" and "with 9"."""
    actors_text = " and ".join(map(str, actors_totals))
    teams_text = ", ".join(map(str, teams_totals))
    return f"{actors_text} against {teams_text}", f"with {actors_text}"


def _tag_counts(crowd: Crowd, plays: Iterable[Played]) -> list[int]:
    """Count the members whose outcome has each of the crowd's counted tags."""
    counts_by_member = [crowd.tag_counts_of(play.outcome) for play in plays]
    counts_by_tag = zip(*counts_by_member, strict=True)
    return [sum(counts) for counts in counts_by_tag]


def _totals_summary(parts: tuple[Part, ...], shared: list[Thrown]) -> str:
    """List the members' totals, as in "rolled 12 and 15".

    If they ``shared`` a throw, its dice come first and equal totals are said once: "rolled 7 + 4, for 13 and 15".
    """
    totals = [str(part.total) for part in parts]
    if shared:
        distinct_totals = list(dict.fromkeys(totals))
        return f"rolled {shared[0].brief_text}, for {listed(distinct_totals)}"
    return f"rolled {listed(totals)}"


def _part(name: str, play: Played, two_throws: bool) -> Part:
    """Return one member's result. If the actor made ``two_throws``, it also records which total the member faced."""
    members_total = play.total
    if play.margin is not None:  # In a contest, ``play.total`` is the actor's, who is ahead by the margin.
        members_total = play.total - play.margin
    faced_total = None
    if two_throws:
        faced_total = play.total
    outcome = play.outcome
    return Part(
        name, members_total, outcome_id=outcome.id, label=outcome.label, faced_total=faced_total, tone=outcome.tone
    )
