"""Throws a term's dice: every die once, then one follow-up for each that needs it, round after round."""

from collections import Counter
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.faces import FaceSource, Wanted
from companion.dice.pool import Pool
from companion.dice.terms import Term


class ThrownDie(Struct, frozen=True, omit_defaults=True):
    """``faces`` holds more than one face where explosions were added to the die itself."""

    die: str
    faces: tuple[int, ...]
    kept: bool = True
    exploded: bool = False
    rerolled: bool = False
    name: str = ""

    @property
    def value(self) -> int:
        return sum(self.faces)


class Thrown(Struct, frozen=True):
    """``brief`` is the arithmetic of the kept dice; ``full`` also tells what exploded and what was dropped."""

    value: int
    dice: tuple[ThrownDie, ...]
    brief: str
    full: str


@dataclass
class _Chain:
    """One die and its follow-ups."""

    pool: Pool
    slot: str
    faces: list[int] = field(default_factory=list)
    discarded: list[int] = field(default_factory=list)
    rerolling: bool = False
    open: bool = True

    def add(self, face: int) -> None:
        self.rerolling = face in self.pool.reroll_on and not (self.rerolling and self.pool.reroll_once)
        (self.discarded if self.rerolling else self.faces).append(face)
        self.open = self.rerolling or (face in self.pool.explode_on and len(self.faces) <= self.pool.explosions)

    def wanted(self, owner: str) -> Wanted:
        name, throws = self.pool.name or self.pool.die.name, len(self.faces) + len(self.discarded)
        description = f"{owner} {name}"
        if throws:
            description = f"the next face of {owner} {'re-rolled' if self.rerolling else 'exploding'} {name}"
        return Wanted(f"{self.slot}/{throws}", self.pool.die, description)

    def dice(self) -> list[ThrownDie]:
        die, name, last = self.pool.die.name, self.pool.name, len(self.faces) - 1
        gone = [ThrownDie(die, (face,), kept=False, rerolled=True) for face in self.discarded]
        if self.pool.compound:
            return [*gone, ThrownDie(die, tuple(self.faces), exploded=last > 0, name=name)]
        return gone + [
            ThrownDie(die, (face,), exploded=index < last, name=name) for index, face in enumerate(self.faces)
        ]


def throw(term: Term, source: FaceSource, thrower: str = "", again: bool = False) -> Thrown:
    """Throws a term's dice with faces from ``source``.

    ``thrower`` tells apart the dice of several people in one roll; it is empty for the actor. ``again`` is for the
    actor's second throw in one roll.
    """
    owner = f"{thrower}’s" if thrower else "the"
    if again:
        owner, thrower = "the second throw’s", "/again"
    seen: Counter[str] = Counter()
    by_pool: list[list[_Chain]] = []
    for pool in term.pools():
        name = pool.die.name
        by_pool.append([_Chain(pool, f"{thrower}/{name}/{seen[name] + index}") for index in range(pool.count)])
        seen[name] += pool.count
    chains = [chain for pool_chains in by_pool for chain in pool_chains]

    faces = [source.draw(chain.wanted(owner)) for chain in chains]
    pools = term.settled(faces)
    for pool, pool_chains in zip(pools, by_pool, strict=True):
        for chain in pool_chains:
            chain.pool = pool
    while chains:
        for chain, face in zip(chains, faces, strict=True):
            chain.add(face)
        chains = [chain for chain in chains if chain.open]
        faces = [source.draw(chain.wanted(owner)) for chain in chains]

    thrown = [_read(pool, pool_chains) for pool, pool_chains in zip(pools, by_pool, strict=True)]
    return Thrown(
        term.value(pool.value for pool in thrown),
        tuple(die for pool in thrown for die in pool.dice),
        term.written(pool.brief for pool in thrown),
        term.written(pool.full for pool in thrown),
    )


def _read(pool: Pool, chains: list[_Chain]) -> Thrown:
    dice = [die for chain in chains for die in chain.dice()]
    if pool.keep:
        standing = [index for index, die in enumerate(dice) if die.kept]
        ranked = sorted(standing, key=lambda index: dice[index].value, reverse=pool.keep.highest)
        for index in ranked[pool.keep.of(len(ranked)) :]:
            dice[index] = replace(dice[index], kept=False)
    kept = [die for die in dice if die.kept]
    value = sum(pool.score(die.value) for die in kept)
    brief, full = " + ".join(str(die.value) for die in kept), " + ".join(map(_spelled, kept))
    if pool.success_on is not None:
        brief = f"{value} of {len(kept)}"
        full = f"{value} {'success' if value == 1 else 'successes'} [{', '.join(map(_spelled, kept))}]"
    if pool.name:
        full = f"{pool.name} {full}"
    for words, rerolled in (("re-rolled", True), ("dropped", False)):
        if gone := [_spelled(die) for die in dice if not die.kept and die.rerolled == rerolled]:
            full += f" [{words} {', '.join(gone)}]"
    return Thrown(value, tuple(dice), brief, full)


def _spelled(die: ThrownDie) -> str:
    if len(die.faces) > 1:
        return f"({'! + '.join(map(str, die.faces))})"
    return f"{die.value}!" if die.exploded else str(die.value)
