"""Several terms, of which only the highest or the lowest count."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.dice.distribution import Distribution
from companion.dice.pool import Pool, Term
from companion.dice.work_budget import charge_work, product_steps, stop_if_abandoned

_STEPS_TO_SORT = 10  # The work of placing one more value among the best so far.


@dataclass(frozen=True)
class BestOf(Term):
    """The sum of the ``count`` highest of the terms, or of the lowest."""

    terms: tuple[Term, ...]
    count: int
    highest: bool

    def pools(self) -> tuple[Pool, ...]:
        """Return the pools of all the terms, in order. Those of a term that ends up dropped are thrown too."""
        pools: list[Pool] = []
        for term in self.terms:
            pools += term.pools()
        return tuple(pools)

    def value(self, pool_values: Iterator[int]) -> int:
        """Return the sum of the terms that are kept. ``pool_values`` yields what each pool rolled, in order."""
        return sum(self._best([term.value(pool_values) for term in self.terms]))

    def which_pools_count(self, pool_values: Iterator[int]) -> list[bool]:
        """Return, for each pool in order, whether it counts. A pool in a term that is dropped does not.

        ``pool_values`` yields what each pool rolled, in the same order. This takes only the values of its own pools.
        """
        pool_values_by_term = []
        term_values = []
        for term in self.terms:
            own_pool_values = [next(pool_values) for _ in term.pools()]
            pool_values_by_term.append(own_pool_values)
            term_values.append(term.value(iter(own_pool_values)))
        places_best_first = sorted(range(len(self.terms)), key=lambda place: term_values[place], reverse=self.highest)
        kept_places = places_best_first[: self.count]
        is_kept_by_pool = []
        for place, term in enumerate(self.terms):
            for is_kept_in_term in term.which_pools_count(iter(pool_values_by_term[place])):
                is_kept_by_pool.append(is_kept_in_term and place in kept_places)
        return is_kept_by_pool

    def written(self, pool_texts: Iterator[str]) -> str:
        """Return the term as ``max(a, b)`` or ``min(a, b)``; or, if several are kept, as ``{a, b, c}kh2``.

        ``pool_texts`` yields the text to write for each pool, in order.
        """
        terms = ", ".join(term.written(pool_texts) for term in self.terms)
        function = "min"
        keep_rule = "kl"
        if self.highest:
            function = "max"
            keep_rule = "kh"
        if self.count == 1:
            return f"{function}({terms})"
        in_braces = "{" + terms + "}"
        return f"{in_braces}{keep_rule}{self.count}"

    def bounds(self) -> tuple[int, int]:
        """Return the sum when every term is at its lowest, and the sum when every term is at its highest."""
        bounds = [term.bounds() for term in self.terms]
        lows = [low for low, _ in bounds]
        highs = [high for _, high in bounds]
        return sum(self._best(lows)), sum(self._best(highs))

    def distribution(self) -> Distribution:
        """Work out the sum by adding one term at a time, and remembering only the best values so far."""
        # The number of ways to reach each set of best values, among the terms so far.
        ways_by_best: dict[tuple[int, ...], int] = {(): 1}
        for term in self.terms:
            ways_by_best = self._with_one_more_term(ways_by_best, term.distribution())
        sums: defaultdict[int, int] = defaultdict(int)
        for best, ways in ways_by_best.items():
            sums[sum(best)] += ways
        return Distribution(sums)

    def _with_one_more_term(
        self, ways_by_best: dict[tuple[int, ...], int], values: Distribution
    ) -> dict[tuple[int, ...], int]:
        """Return the ways to reach each set of best values, once a term with these ``values`` has joined the others."""
        ways_so_far = sum(ways_by_best.values())
        steps_per_pair = _STEPS_TO_SORT + product_steps(ways_so_far.bit_length(), values.total_weight.bit_length())
        charge_work(len(ways_by_best) * len(values.weights) * steps_per_pair)
        with_this_term: defaultdict[tuple[int, ...], int] = defaultdict(int)
        for best, ways in ways_by_best.items():
            stop_if_abandoned()
            for value, weight in values.weights.items():
                with_this_term[self._best((*best, value))] += ways * weight
        return with_this_term

    def _best(self, values: Sequence[int]) -> tuple[int, ...]:
        """Return the ``count`` values that are kept, best first: the highest, or else the lowest."""
        return tuple(sorted(values, reverse=self.highest)[: self.count])
