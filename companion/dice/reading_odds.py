"""The exact odds of several readings of the same dice, such as their highest and their number of sixes."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from companion.dice.distribution import Distribution
from companion.dice.named_pool import NamedPool, explodes_into_new_dice
from companion.dice.pool import Pool
from companion.dice.ranking import Handful, Ranking, ranked_together
from companion.dice.readings import MOST_POSSIBLE_THROWS, Reading
from companion.dice.states import StateCode, steps_to_unpack
from companion.dice.work_budget import OutOfReachError, charge_work

_WIDEST_SMALL_SUM = 256  # From its lowest value to its highest.


def read_together(
    pools: Sequence[NamedPool], readings: Sequence[Reading | Ranking], standing: Mapping[str, Sequence[int]]
) -> Iterator[tuple[list[int], int]]:
    """Yield each list of values that one throw can give the ``readings``, with its weight.

    For the highest die and the sum of 2d6, one item is ([4, 7], 2). ``standing`` has the values of any dice that are
    not thrown, by their pool's key.
    """
    if len(readings) == 1 and (sums := _small_sum(pools, readings[0], standing)):
        for value, weight in sums.weights.items():
            yield [value], weight
    else:
        yield from _read_by_states(pools, readings, standing)


def _read_by_states(
    pools: Sequence[NamedPool], readings: Sequence[Reading | Ranking], standing: Mapping[str, Sequence[int]]
) -> Iterator[tuple[list[int], int]]:
    """Do the job of ``read_together``, in the way that works for any readings.

    An ordinary reading, such as a sum, is built up die by die. The values of them all are packed into one integer, a
    *state*. A ranking, such as the largest set of equal dice, needs all its dice in order.
    """
    ordinary = [reading for reading in readings if isinstance(reading, Reading)]
    rankings = [reading for reading in readings if isinstance(reading, Ranking)]
    ranked_pools = []
    unranked_pools = []
    for pool in pools:
        if any(pool.key in ranking.number_of_by_pool for ranking in rankings):
            ranked_pools.append(pool)
        elif any(pool.key in reading.scores for reading in ordinary):
            unranked_pools.append(pool)
    code = state_code_for([*ranked_pools, *unranked_pools], ordinary)

    # Ranked and unranked pools share no dice, so their states are worked out separately and then combined.
    unranked_states = _states_of(unranked_pools, code, standing)
    # A key has the result of each ranking. Its value is the odds of the states that come with those results.
    states_by_results: dict[tuple[int, ...], Distribution] = {}
    if rankings:
        ranked_states_by_results = ranked_together(_handfuls(ranked_pools, standing), rankings, code)
        for results, ranked_states in ranked_states_by_results.items():
            states_by_results[results] = code.combined_states(Distribution(ranked_states), unranked_states)
    else:
        states_by_results[()] = unranked_states
    yield from _unpacked(states_by_results, readings, code)


def _small_sum(
    pools: Sequence[NamedPool], reading: Reading | Ranking, standing: Mapping[str, Sequence[int]]
) -> Distribution | None:
    """Return the odds of a reading that just adds up a score for each die, such as a count of successes.

    That is the commonest reading, and is quicker to work out without states. Returns None for any other kind of
    reading, if explosions add dice, or if the sum has too wide a range.
    """
    if not (isinstance(reading, Reading) and reading.fold is sum):
        return None
    dice = []  # The scores that one die can give, paired with how many such dice there are.
    for pool in pools:
        if pool.key not in reading.scores:
            continue
        if explodes_into_new_dice(pool.plain_dice):
            return None
        score_of = reading.scores[pool.key]
        standing_values = standing.get(pool.key, ())
        for value in standing_values:  # A die that stands is not thrown again, so its score is certain.
            dice.append((Distribution({score_of(value): 1}), 1))
        if number_thrown := pool.starting_dice_count - len(standing_values):
            dice.append((pool.value_distribution.map(score_of), number_thrown))
    width = sum(count * (scores.highest - scores.lowest) for scores, count in dice)
    if width > _WIDEST_SMALL_SUM:
        return None
    return Distribution.sum_with_small_range(dice)


def _unpacked(
    states_by_results: Mapping[tuple[int, ...], Distribution], readings: Sequence[Reading | Ranking], code: StateCode
) -> Iterator[tuple[list[int], int]]:
    """Yield the values of all the ``readings``, in their order, with a weight for each such list.

    A key of ``states_by_results`` has one value for each ranking. A state is an integer into which ``code`` has packed
    the values of the other readings.
    """
    state_count = sum(len(states.weights) for states in states_by_results.values())
    if state_count > MOST_POSSIBLE_THROWS:
        raise OutOfReachError
    charge_work(state_count * steps_to_unpack(len(readings)))
    places_of_rankings = [place for place, reading in enumerate(readings) if isinstance(reading, Ranking)]
    for results, states in states_by_results.items():
        for state, weight in states.weights.items():
            values = code.unpack(state)
            for place, result in zip(places_of_rankings, results, strict=True):
                values.insert(place, result)
            yield values, weight


def _states_of(pools: Sequence[NamedPool], code: StateCode, standing: Mapping[str, Sequence[int]]) -> Distribution:
    """Return the odds of each state, or packed set of readings, that some pools give together.

    ``standing`` has the values of any dice that are not thrown again, by their pool's key.
    """
    dice = []  # The states that one die can give, paired with how many such dice there are.
    for pool in pools:
        standing_values = standing.get(pool.key, ())
        for value in standing_values:
            certain_state = Distribution({code.state_of_die[pool.key][value]: 1})
            dice.append((certain_state, 1))
        number_thrown = pool.starting_dice_count - len(standing_values)
        dice.append((states_of_one_die(pool, code), number_thrown))
    return code.all_together(dice)


def _handfuls(pools: Sequence[NamedPool], standing: Mapping[str, Sequence[int]]) -> list[Handful]:
    """Group the pools' dice into those that are alike. Dice that stand can show only the value that they have."""
    handfuls = []
    for pool in pools:
        standing_values = standing.get(pool.key, ())
        number_thrown = pool.starting_dice_count - len(standing_values)
        handfuls.append(Handful(pool.key, number_thrown, pool.value_distribution))
        for value, count in Counter(standing_values).items():
            certain_value = Distribution({value: 1})
            handfuls.append(Handful(pool.key, size=count, die_distribution=certain_value))
    return handfuls


def state_code_for(pools: Sequence[NamedPool], readings: Sequence[Reading]) -> StateCode:
    """Return the code that packs these readings of these pools into one state."""
    values_by_pool = {pool.key: pool.value_distribution for pool in pools}
    return StateCode(readings, values_by_pool, most_dice=sum(pool.most_dice for pool in pools))


def states_of_one_die(named: NamedPool, code: StateCode) -> Distribution:
    """Return the states that one die gives, together with any dice that its explosions add.

    A state is the value of every reading, packed into one integer by ``code``.
    """
    state_by_value = code.state_of_die[named.key]
    pool = named.plain_dice
    # A *chain* is a die and the dice that it explodes into. So far, it is one die with none after it.
    chain = named.value_distribution.map(state_by_value.__getitem__)
    if not (pool and explodes_into_new_dice(pool)):
        return chain
    exploding, ending = _exploding_and_ending_states(pool, state_by_value)
    # Each pass lets the chain run one die longer: its first die either explodes into the chain so far, or ends it.
    for _ in range(pool.most_explosions):
        longer_chain = code.combined_states(exploding, chain)
        parts = [(exploding.total_weight, longer_chain), (ending.total_weight, ending)]
        possible_parts = [(share, states) for share, states in parts if share]
        chain = Distribution.mixture(possible_parts)
    return chain


def _exploding_and_ending_states(pool: Pool, state_by_value: Mapping[int, int]) -> tuple[Distribution, Distribution]:
    """Return the states that a die gives on the faces that explode, and those that it gives on the other faces."""
    exploding = Counter[int]()
    ending = Counter[int]()
    for face, weight in pool.face_weights.items():
        state = state_by_value[pool.floored(face)]
        if face in pool.explode_on:
            exploding[state] += weight
        else:
            ending[state] += weight
    return Distribution(exploding), Distribution(ending)
