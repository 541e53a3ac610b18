"""Several terms, of which only the highest or the lowest count."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.dice.distribution import Distribution
from companion.dice.pool import Pool, Term
from companion.dice.work_budget import product_steps, spend


@dataclass(frozen=True)
class BestOf(Term):
    """The sum of the ``count`` highest of the terms, or of the lowest."""

    terms: tuple[Term, ...]
    count: int
    highest: bool

    def pools(self) -> tuple[Pool, ...]:
        return tuple(pool for term in self.terms for pool in term.pools())

    def value(self, pools: Iterator[int]) -> int:
        return sum(self._best([term.value(pools) for term in self.terms]))

    def counting(self, pools: Iterator[int]) -> list[bool]:
        own = [[next(pools) for _ in term.pools()] for term in self.terms]
        values = [term.value(iter(each)) for term, each in zip(self.terms, own, strict=True)]
        kept = sorted(range(len(values)), key=values.__getitem__, reverse=self.highest)[: self.count]
        return [at in kept and counts for at, term in enumerate(self.terms) for counts in term.counting(iter(own[at]))]

    def written(self, pools: Iterator[str]) -> str:
        terms = ", ".join(term.written(pools) for term in self.terms)
        if self.count == 1:
            return f"{'max' if self.highest else 'min'}({terms})"
        return f"{{{terms}}}{'kh' if self.highest else 'kl'}{self.count}"

    def bounds(self) -> tuple[int, int]:
        lows, highs = zip(*(term.bounds() for term in self.terms), strict=True)
        return sum(self._best(lows)), sum(self._best(highs))

    def distribution(self) -> Distribution:
        kept: dict[tuple[int, ...], int] = {(): 1}
        for values in (term.distribution() for term in self.terms):
            cost = 10 + product_steps(sum(kept.values()).bit_length(), values.total.bit_length())
            spend(len(kept) * len(values.weights) * cost)
            longer: defaultdict[tuple[int, ...], int] = defaultdict(int)
            for best, ways in kept.items():
                spend(0)
                for value, weight in values.weights.items():
                    longer[self._best((*best, value))] += ways * weight
            kept = longer
        sums: defaultdict[int, int] = defaultdict(int)
        for best, ways in kept.items():
            sums[sum(best)] += ways
        return Distribution(sums)

    def _best(self, values: Sequence[int]) -> tuple[int, ...]:
        return tuple(sorted(values, reverse=self.highest)[: self.count])
