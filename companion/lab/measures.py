"""The single figures that can be read from a setup's odds."""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from functools import partial

from msgspec import Struct

from companion.engine.check import Check, Crowd, Solo
from companion.engine.odds import chance_of_tag, tally_odds
from companion.engine.outcomes import SUCCESS, Outcome, net_label
from companion.errors import InputError
from companion.lab.setups import LabSetup
from companion.lab.study import Unit


class Measure(Struct, frozen=True):
    """One figure of a setup. ``read`` raises InputError, saying why, where a setup has no such figure."""

    key: str
    label: str
    read: Callable[[LabSetup], Fraction]
    unit: Unit = Unit.CHANCE
    tone: str = "mixed"


def successes_of(check: Check) -> Sequence[Outcome]:
    """Return the outcomes that count as a success.

    If the game tags no outcome as a success, every outcome but the worst counts. For a crowd, only the best then does.
    """
    if tagged_as_success := [outcome for outcome in check.outcomes if SUCCESS in outcome.tags]:
        return tagged_as_success
    # Outcomes are listed from the worst to the best.
    if isinstance(check, Crowd):
        return check.outcomes[-1:]
    return check.outcomes[1:]


def chance_of(wanted: Collection[Outcome], setup: LabSetup) -> Fraction:
    """Return the chance of any of the ``wanted`` outcomes. Raises InputError if the roll lacks one of them."""
    odds = setup.odds
    if any(outcome not in odds.weights for outcome in wanted):
        raise InputError("This roll has other outcomes.")
    return Fraction(sum(odds.weights[outcome] for outcome in wanted), odds.total_weight)


def _require_outcomes(setup: LabSetup) -> Check:
    """Return a setup's check. Raise InputError if it has no outcomes to measure."""
    if not setup.check.outcomes:
        raise InputError("Plain dice have only totals, until they are rolled against a number.")
    return setup.check


def _success_chance(setup: LabSetup) -> Fraction:
    return chance_of(successes_of(_require_outcomes(setup)), setup)


def _worth_of_plus_one(setup: LabSetup) -> Fraction:
    """Return how much a modifier of +1 adds to the chance of success."""
    return _success_chance(setup.with_modifier_added(1)) - _success_chance(setup)


def _best_outcome_chance(setup: LabSetup) -> Fraction:
    best = _require_outcomes(setup).outcomes[-1]  # They run from the worst to the best.
    return chance_of([best], setup)


def _worst_outcome_chance(setup: LabSetup) -> Fraction:
    worst = _require_outcomes(setup).outcomes[0]
    return chance_of([worst], setup)


def _tag_chance(tag_id: str, setup: LabSetup) -> Fraction:
    """Return the chance that one of a homebrew's tags, such as a glitch, comes up."""
    check = setup.check
    assert isinstance(check, Solo)
    tag = next(tag for tag in check.tags if tag.id == tag_id)
    return chance_of_tag(check, tag)


def _tally_mean(tally_id: str, setup: LabSetup) -> Fraction:
    """Return the mean of one of a homebrew's tallies, such as Advantage."""
    check = setup.check
    assert isinstance(check, Solo)
    tally = next(tally for tally in check.tallies if tally.id == tally_id)
    return tally_odds(check, tally).distribution.mean


ANY_SUCCESS = Measure(key="success", label="Any success", read=_success_chance, tone="good")
PLUS_ONE = Measure(key="plus one", label="What +1 is worth, in points", read=_worth_of_plus_one, unit=Unit.POINTS)
BEST = Measure(key="best", label="The best outcome", read=_best_outcome_chance, tone="great")
WORST = Measure(key="worst", label="The worst outcome", read=_worst_outcome_chance, tone="bad")
FOR_ANY_OUTCOMES = (ANY_SUCCESS, PLUS_ONE, BEST, WORST)  # These can compare rolls whose outcomes differ.


def measures_of(outcomes: Sequence[Outcome]) -> list[Measure]:
    """Return the chances that can be measured for a roll with these outcomes, which run from the worst to the best.

    First come the groups of outcomes, such as "Any success". Then, from the best outcome down, come pairs such as
    "At least Tier 2" and "Tier 2".
    """
    measures = _measures_of_outcome_tags(outcomes)
    for place, outcome in reversed(list(enumerate(outcomes))):
        # Neither end needs an "At least": for the worst it is certain, and for the best it is that outcome alone.
        if 0 < place < len(outcomes) - 1:
            read = partial(chance_of, outcomes[place:])
            measures.append(
                Measure(key=f"at least {outcome.id}", label=f"At least {outcome.label}", read=read, tone=outcome.tone)
            )
        already_offered = any(outcome.label == measure.label for measure in measures)
        if not already_offered:
            read = partial(chance_of, [outcome])
            measures.append(Measure(f"exactly {outcome.id}", outcome.label, read, tone=outcome.tone))
    return measures


def _measures_of_outcome_tags(outcomes: Sequence[Outcome]) -> list[Measure]:
    """Return a measure, such as "Any success", for each tag that groups some of the outcomes. Success comes first."""
    tags: set[str] = set()
    for outcome in outcomes:
        tags.update(outcome.tags)
    success_first = sorted(tags, key=lambda tag: (tag != SUCCESS, tag))
    measures = []
    for tag in success_first:
        tagged = [outcome for outcome in outcomes if tag in outcome.tags]
        groups_several = len(tagged) > 1
        if not groups_several and tag != SUCCESS:
            continue  # Its measure would only repeat that of its one outcome.
        label = tagged[0].label
        tone = tagged[0].tone
        if groups_several:
            label = f"Any {tag}"
        if tag == SUCCESS:
            tone = ANY_SUCCESS.tone
        measures.append(Measure(key=tag, label=label, read=partial(chance_of, tagged), tone=tone))
    return measures


def tag_and_tally_measures(checks: Sequence[Check]) -> list[Measure]:
    """Return the measures that homebrew rolls have beside their outcomes: each tag's chance and each tally's mean.

    Only those that all of the checks have are returned.
    """
    if not checks:
        return []
    measures_of_first, *measures_of_others = map(_tags_and_tallies, checks)
    shared = []
    for key, measure in measures_of_first.items():
        if all(key in measures for measures in measures_of_others):
            shared.append(measure)
    return shared


def _tags_and_tallies(check: Check) -> dict[str, Measure]:
    """Return a measure for each of a check's tags and tallies, by key. Only an unopposed roll can have any."""
    if not isinstance(check, Solo):
        return {}
    measures = [Measure(key=f"tag {tag.id}", label=tag.label, read=partial(_tag_chance, tag.id)) for tag in check.tags]
    for tally in check.tallies:
        label = f"{net_label(tally.label, tally.opposite)}, mean"
        measures.append(
            Measure(key=f"tally {tally.id}", label=label, read=partial(_tally_mean, tally.id), unit=Unit.NUMBER)
        )
    return {measure.key: measure for measure in measures}
