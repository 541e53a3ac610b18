"""The odds of the counts by which a crowd is judged as a whole, such as how many of its members succeed.

A *weight* is a whole number of equally likely ways. A *natural* is what the dice come to before any modifier.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from companion.dice.work_budget import charge_work, product_steps
from companion.engine.chances import Odds
from companion.engine.check import Contest, Crowd, Side, Solo
from companion.engine.contest_odds import lose_tie_win
from companion.engine.outcomes import Outcome

# The odds of a crowd's counts, such as how many members succeed, as (code, weight) pairs. A *code* is all the counts
# packed into one number by ``_packed_counts``.
CountCodeWeights = Sequence[tuple[int, int]]
_STEPS_PER_MEMBER = 50


def odds_of_counts(crowd: Crowd, members_odds: Sequence[Odds]) -> Iterator[tuple[list[int], int]]:
    """Yield each list of counts that a crowd can get, such as [3 successes, 1 critical], with its weight."""
    # Only independent counts can be summed. Members who share a throw are not independent, so they are taken together.
    if crowd.throws_to_share:
        independent_counts = [_counts_sharing(crowd, side) for side in crowd.throws_to_share]
    else:
        independent_counts = [_counts_of_member(crowd, odds) for odds in members_odds]
    for code, weight in _summed_counts(independent_counts):
        yield _unpacked_counts(crowd, code), weight


def _counts_of_member(crowd: Crowd, odds: Odds) -> CountCodeWeights:
    """Return the odds of what one member, who throws their own dice, adds to the crowd's counts."""
    return [(_packed_counts(crowd, outcome), weight) for outcome, weight in odds.weights.items()]


def _packed_counts(crowd: Crowd, outcome: Outcome) -> int:
    """Return what one member's outcome adds to the crowd's counts, packed into one number: its *code*.

    The code has a digit for each counted tag. Its base is above the number of members, so adding codes never carries.
    With nine members the base is 10, and a sum of 23 means that 3 got the first tag and 2 got the second.
    """
    base = len(crowd.members) + 1
    return sum(count * base**digit for digit, count in enumerate(crowd.tag_counts_of(outcome)))


def _unpacked_counts(crowd: Crowd, code: int) -> list[int]:
    """Turn a sum of codes from ``_packed_counts`` into how many members got each counted tag, such as success."""
    base = len(crowd.members) + 1
    counts = []
    for _ in crowd.counted_outcome_tags:
        code, count = divmod(code, base)
        counts.append(count)
    return counts


def _counts_sharing(crowd: Crowd, shared_side: Side) -> CountCodeWeights:
    """Return the odds of how many members get each counted tag, among those who share one throw of the actor's dice.

    The result has (code, weight) pairs, with codes as in ``_packed_counts``. The members' outcomes are independent only
    once the throw is known, so each of its naturals is a separate case.
    """
    weight_by_natural = shared_side.dice.distribution().weights
    counts_by_member = []  # For each member, their own counts given each natural in turn.
    for _name, member_check in crowd.members:
        shares_this_throw = member_check.actor_throw.dice == shared_side.dice
        if shares_this_throw:
            counts_by_member.append(_counts_given_each_natural(crowd, member_check, naturals=weight_by_natural))

    # For each natural, sum the members' counts, and weight the result by how likely that natural is.
    weight_by_code: defaultdict[int, int] = defaultdict(int)
    for place, naturals_weight in enumerate(weight_by_natural.values()):
        members_counts = [counts_by_natural[place] for counts_by_natural in counts_by_member]
        for code, weight in _summed_counts(members_counts):
            weight_by_code[code] += naturals_weight * weight
    return list(weight_by_code.items())


def _counts_given_each_natural(
    crowd: Crowd, member: Solo | Contest, naturals: Collection[int]
) -> list[CountCodeWeights]:
    """Return the odds of what one member of a team adds to its counts, against each of the actor's ``naturals``."""
    # Only a team is judged as a whole on a shared throw, and its members answer with fixed dice.
    assert isinstance(member, Contest)
    assert member.opponent_given_total is None
    codes = [_packed_counts(crowd, outcome) for outcome in member.outcomes]  # For a loss, a tie and a win.
    rows = lose_tie_win(member.actor_throw, member.opponent_throw, naturals)
    return [list(zip(codes, weights, strict=True)) for weights in rows]


def _summed_counts(counts: Sequence[CountCodeWeights]) -> CountCodeWeights:
    """Add up the counts of independent members, as one adds up dice. Returns the weight of each sum of codes.

    Each item of ``counts`` lists one member's (code, weight) pairs. A *code* packs what an outcome adds to the crowd's
    counts into one number, so adding codes adds the counts.
    """
    summed = {0: 1}  # Before any member, the sum is certainly 0.
    bits = 0  # How large the weights have grown, which decides what multiplying them costs.
    for members_codes in counts:
        weight_by_code = _merged(members_codes)  # So that there is less to multiply.
        own_bits = sum(weight_by_code.values()).bit_length()
        multiplications = len(summed) * len(weight_by_code)
        charge_work(_STEPS_PER_MEMBER + multiplications * product_steps(bits, own_bits))
        with_this_member: defaultdict[int, int] = defaultdict(int)
        for added_code, weight in weight_by_code.items():
            for code, ways in summed.items():
                with_this_member[code + added_code] += ways * weight
        summed = with_this_member
        bits += own_bits
    return list(summed.items())


def _merged(counts: CountCodeWeights) -> dict[int, int]:
    """Return the total weight of each code. Impossible codes are left out."""
    weight_by_code: defaultdict[int, int] = defaultdict(int)
    for code, weight in counts:
        if weight:
            weight_by_code[code] += weight
    return weight_by_code
