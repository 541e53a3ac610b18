"""Throws a term's dice: every die once, then one follow-up for each that needs it, round after round."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.die import number_in
from companion.dice.faces import FaceSource, WantedFace
from companion.dice.named_pool import NamedPool
from companion.dice.named_pools import NamedPools
from companion.dice.pool import Dice, Pool, Term
from companion.dice.readings import NATURAL, Readings


class ThrownDie(Struct, frozen=True, omit_defaults=True, rename={"singled_out": "chosen"}):
    """One die as it fell. This is a stored format.

    ``faces`` holds more than one face where explosions were added to the die itself. ``raised_to`` is what a floor has
    made of a lower value. ``mark`` is what a marked die shows, and ``tone`` is a colour. ``slot`` is that of the draw
    that gave its first face; rolls of older campaigns have none.
    """

    die: str
    faces: tuple[int, ...]
    kept: bool = True
    exploded: bool = False
    rerolled: bool = False
    name: str = ""
    raised_to: int | None = None
    mark: str = ""
    tone: str = ""
    slot: str = ""
    singled_out: bool = False  # A homebrew's formula singles it out: it is one of the best dice, say, or of a set.

    @property
    def value(self) -> int:
        """What the die counts as: its face with any explosions added, or else the floor that it was raised to."""
        if self.raised_to is None:
            return sum(self.faces)
        return self.raised_to


class Thrown(Struct, frozen=True):
    """Dice that have been thrown, and what they come to.

    ``brief_text`` is the arithmetic of the kept dice. ``full_text`` also tells what exploded and what was dropped.
    """

    readings: Readings
    dice: tuple[ThrownDie, ...]
    brief_text: str
    full_text: str
    values_by_pool: Mapping[str, Sequence[int]] = {}  # For a homebrew: the values that each pool gave, by its key.

    @property
    def value(self) -> int:
        """What the dice come to, before any modifier."""
        return self.readings[NATURAL]


class _Face(NamedTuple):
    face: int
    slot: str


class _Chain(Struct):
    """One die and its follow-ups, which are its re-rolls and explosions."""

    pool: Pool
    slot: str
    faces: list[_Face] = []
    discarded: list[_Face] = []  # The faces that were re-rolled.
    rerolling: bool = False  # Whether the next throw is a re-roll.
    needs_throw: bool = True

    def add(self, face: int) -> None:
        """Record a face, and decide whether the die must be thrown again."""
        came_from_reroll = self.rerolling
        has_had_its_reroll = came_from_reroll and self.pool.reroll_once
        is_first_face = not (self.faces or self.discarded)
        self.rerolling = face in self.pool.reroll_on and not has_had_its_reroll
        if is_first_face and face in self.pool.reroll_first_on:
            self.rerolling = True
        if self.rerolling:
            self.discarded.append(_Face(face, self._next_slot))
        else:
            self.faces.append(_Face(face, self._next_slot))
        explosions_so_far = len(self.faces) - 1  # Each face after the first came from one.
        explodes = face in self.pool.explode_on and explosions_so_far < self.pool.most_explosions
        self.needs_throw = self.rerolling or explodes

    def wanted(self, owner: str) -> WantedFace:
        """Describe the next face that this die needs. ``owner`` is "the", or a name such as "Tam’s"."""
        name = self.pool.name or f"{self.pool.group} {self.pool.die.name}".strip()  # As in "Hope d12", or "d6".
        if self.rerolling:
            description = f"the next face of {owner} re-rolled {name}"
        elif self.faces:
            description = f"the next face of {owner} exploding {name}"
        else:
            description = f"{owner} {name}"
        return WantedFace(self._next_slot, self.pool.die, description)

    def dice(self) -> list[ThrownDie]:
        """Return the dice to show: any that were re-rolled, and then each throw, or one die if the throws compound."""
        die = self.pool.die
        name = self.pool.name
        dice = []
        for face, slot in self.discarded:
            dice.append(ThrownDie(die.name, (face,), kept=False, rerolled=True, slot=slot))
        if self.pool.compound:
            faces = tuple(face for face, _ in self.faces)
            first_slot = self.faces[0].slot
            dice.append(ThrownDie(die.name, faces, exploded=len(faces) > 1, name=name, slot=first_slot))
            return dice
        for number, (face, slot) in enumerate(self.faces, 1):
            exploded = number < len(self.faces)  # Every face but the last led to another.
            dice.append(ThrownDie(die.name, (face,), exploded=exploded, name=name, mark=die.mark(face), slot=slot))
        return dice

    @property
    def _next_slot(self) -> str:
        """The name of this die's next throw: its own slot, and then how often it has been thrown, as in "/d6/0/1"."""
        times_thrown = len(self.faces) + len(self.discarded)
        return f"{self.slot}/{times_thrown}"


def throw(dice: Dice, source: FaceSource, thrower: str = "", throw_number: int = 1) -> Thrown:
    """Throw the dice with faces from ``source``, and return how they fell and what they come to.

    One roll can hold several throws. ``thrower`` names whoever makes this one, if it is not the actor, and
    ``throw_number`` counts the actor's own. They keep each throw's slots apart, so that an amended roll finds the same
    faces again, and they say whose dice are meant when someone is asked to type real ones.
    """
    owner, slot_prefix = _owner_and_slot_prefix(thrower, throw_number)
    # A *chain* is one die with its re-rolls and explosions.
    chains_by_pool = _new_chains(dice, slot_prefix)
    chains: list[_Chain] = []
    for pool_chains in chains_by_pool:
        chains += pool_chains

    first_faces = [source.draw(chain.wanted(owner)) for chain in chains]
    # The first faces can change a pool's rules, such as how often its dice may explode.
    pools = dice.pools_after_first_faces(first_faces)
    for pool, pool_chains in zip(pools, chains_by_pool, strict=True):
        for chain in pool_chains:
            chain.pool = pool
    _throw_rerolls_and_explosions(chains, first_faces, source, owner)

    thrown = [_read_pool(pool, pool_chains) for pool, pool_chains in zip(pools, chains_by_pool, strict=True)]
    if isinstance(dice, NamedPools):
        return _read_by_name(dice, thrown)
    assert isinstance(dice, Term)
    return _added_up(dice, thrown)


def _owner_and_slot_prefix(thrower: str, throw_number: int) -> tuple[str, str]:
    """Return the words that say whose dice these are, and the text that starts each of their slots.

    The words are for asking someone to type a real die: "Tam’s" in "Tam’s d6", or "the" in "the d6".
    """
    if throw_number > 1:  # Only the actor's throws are numbered, so there is no ``thrower`` to name.
        slot_prefix = "/again" * (throw_number - 1)  # Once for the second throw, twice for the third, and so on.
        return f"throw {throw_number}’s", slot_prefix
    if thrower:
        return f"{thrower}’s", thrower
    return "the", ""


def _new_chains(dice: Dice, slot_prefix: str) -> list[list[_Chain]]:
    """Return an empty chain for each die, pool by pool.

    Like dice are numbered across the pools, so the slots of 2d6+d6 are "/d6/0", "/d6/1" and "/d6/2".
    """
    dice_so_far: Counter[str] = Counter()
    chains_by_pool = []
    for pool in dice.pools():
        name = f"{pool.group} {pool.die.name}".strip()
        numbers = range(dice_so_far[name], dice_so_far[name] + pool.count)
        chains_by_pool.append([_Chain(pool, f"{slot_prefix}/{name}/{number}") for number in numbers])
        dice_so_far[name] += pool.count
    return chains_by_pool


def _throw_rerolls_and_explosions(chains: list[_Chain], first_faces: list[int], source: FaceSource, owner: str) -> None:
    """Give each chain its first face, then throw re-rolls and explosions in rounds until no die needs another."""
    faces = first_faces
    while chains:
        for chain, face in zip(chains, faces, strict=True):
            chain.add(face)
        chains = [chain for chain in chains if chain.needs_throw]
        faces = [source.draw(chain.wanted(owner)) for chain in chains]


def _result_of_each(pools: NamedPools, thrown: Sequence[Thrown]) -> Iterator[tuple[NamedPool, Thrown]]:
    """Yield each of a homebrew's named pools with how it fell.

    ``thrown`` is how each ``Pool`` fell, in order. One named pool, such as d8+d6, can be made of several.
    """
    remaining_throws = iter(thrown)
    for named in pools.named_pools:
        own_throws = [next(remaining_throws) for _ in named.term.pools()]
        yield named, _added_up(named.term, own_throws)


def _read_by_name(pools: NamedPools, thrown: Sequence[Thrown]) -> Thrown:
    """Return the readings, dice and arithmetic of a homebrew's named pools, given how each ``Pool`` in them fell."""
    values_by_pool: dict[str, list[int]] = {}
    dice: list[ThrownDie] = []
    slots: dict[tuple[str, int], str] = {}  # Of each die that is read by itself, by its pool's key and its place.
    brief_texts = []
    full_texts = []
    for named, result in _result_of_each(pools, thrown):
        dice += [replace(die, name=named.label, tone=named.tone) for die in result.dice]
        kept = [die for die in result.dice if die.kept]
        if named.plain_dice:  # These are read one by one.
            values_by_pool[named.key] = [die.value for die in kept]
            for place, die in enumerate(kept):
                slots[named.key, place] = die.slot
        else:
            values_by_pool[named.key] = [result.value]
        brief, full = _brief_and_full_text(named, result)
        brief_texts.append(brief)
        full_texts.append(full)

    # A formula may single out some dice, such as the best two. Those are shown underlined.
    singled_out_slots = {slots.get(key_and_place) for key_and_place in pools.dice_to_underline(values_by_pool)}
    return Thrown(
        readings=pools.read(values_by_pool),
        dice=tuple(replace(die, singled_out=die.slot in singled_out_slots) for die in dice),
        brief_text="; ".join(brief_texts) or "no dice",
        full_text="; ".join(full_texts) or "no dice",
        values_by_pool=values_by_pool,
    )


def _brief_and_full_text(named: NamedPool, thrown: Thrown) -> tuple[str, str]:
    """Return how one named pool fell, in brief and in full, as in "Stress 6, 2" and "Stress 6, 2 [re-rolled 1]"."""
    kept = [die for die in thrown.dice if die.kept]
    # A mark is what a custom face shows. One that is not a number is a symbol.
    has_symbols = any(die.mark and number_in(die.mark) is None for die in kept)
    if named.plain_dice:  # These are read one by one, so they are listed instead of added up.
        separator = ", "
        if has_symbols:
            separator = " "
        brief_text = separator.join(die.mark or str(die.value) for die in kept)
        full_text = separator.join(map(_spelled, kept)) + _discarded_text(thrown.dice)
    else:
        brief_text = thrown.brief_text
        full_text = thrown.full_text
    if not has_symbols:  # Symbols mean the same whichever die shows them, so their brief text needs no label.
        brief_text = f"{named.label} {brief_text}".strip()
    return brief_text, f"{named.label} {full_text}".strip()


def _added_up(term: Term, thrown: Sequence[Thrown]) -> Thrown:
    """Return a term's total, dice and arithmetic. ``thrown`` is how each of its pools fell, in order."""
    dice: list[ThrownDie] = []
    whether_each_is_kept = term.which_pools_count(pool.value for pool in thrown)
    for pool, is_kept in zip(thrown, whether_each_is_kept, strict=True):
        if is_kept:
            dice += pool.dice
        else:  # The whole pool is dropped, as the lower one is in max(d8, d6).
            dice += [replace(die, kept=False) for die in pool.dice]
    return Thrown(
        readings={NATURAL: term.value(pool.value for pool in thrown)},
        dice=tuple(dice),
        brief_text=term.written(pool.brief_text for pool in thrown),
        full_text=term.written(pool.full_text for pool in thrown),
    )


def _read_pool(pool: Pool, chains: list[_Chain]) -> Thrown:
    """Return a pool's value, dice and arithmetic, once its floor, keeping and scoring have been applied.

    ``chains`` has one item for each of the pool's dice, with that die's re-rolls and explosions.
    """
    dice = _raised_and_dropped(pool, chains)
    kept = [die for die in dice if die.kept]
    value = sum(pool.score(die.value) for die in kept)
    if pool.success_on is None:
        brief = " + ".join(str(die.value) for die in kept)
        full = " + ".join(map(_spelled, kept))
    else:  # The value is a count of successes.
        brief = f"{value} of {len(kept)}"
        successes = _successes(value, is_net=bool(pool.failure_on))
        faces = ", ".join(map(_spelled, kept))
        full = f"{successes} [{faces}]"
    if pool.name:
        full = f"{pool.name} {full}"
    return Thrown(readings={NATURAL: value}, dice=tuple(dice), brief_text=brief, full_text=full + _discarded_text(dice))


def _raised_and_dropped(pool: Pool, chains: list[_Chain]) -> list[ThrownDie]:
    """Return all the dice of the chains, with low ones raised to the pool's floor, and dropped ones marked."""
    dice: list[ThrownDie] = []
    for chain in chains:
        dice += chain.dice()
    if pool.floor is not None:
        for index, die in enumerate(dice):
            if die.kept and die.value < pool.floor:
                dice[index] = replace(die, raised_to=pool.floor)
    for index in _dropped_indexes(pool, dice):
        dice[index] = replace(dice[index], kept=False)
    return dice


def _dropped_indexes(pool: Pool, dice: Sequence[ThrownDie]) -> list[int]:
    """Return the indexes of the dice that the pool does not keep. Of dice that tie, the earlier is kept."""
    remaining = [index for index, die in enumerate(dice) if die.kept]  # The others were re-rolled.
    dropped = []
    for keep in pool.keeps:
        # Sorting leaves dice that tie in the order in which they were thrown, even in reverse.
        best_first = sorted(remaining, key=lambda index: dice[index].value, reverse=keep.highest)
        number_kept = keep.number_kept(len(remaining))
        dropped += best_first[number_kept:]
        remaining = sorted(best_first[:number_kept])  # Back in the order thrown, for the next rule's ties.
    return dropped


def _successes(count: int, is_net: bool) -> str:
    """Return a count in words, such as "3 successes". It is "net" if failures have been taken off it."""
    noun = "successes"
    if count == 1:
        noun = "success"
    if is_net:
        return f"{count} net {noun}"
    return f"{count} {noun}"


def _discarded_text(dice: Sequence[ThrownDie]) -> str:
    """Return the words for the dice that were re-rolled or dropped, such as " [dropped 2]"."""
    rerolled = [_spelled(die) for die in dice if not die.kept and die.rerolled]
    dropped = [_spelled(die) for die in dice if not die.kept and not die.rerolled]
    text = ""
    if rerolled:
        text += f" [re-rolled {', '.join(rerolled)}]"
    if dropped:
        text += f" [dropped {', '.join(dropped)}]"
    return text


def _spelled(die: ThrownDie) -> str:
    """Return a die as the arithmetic shows it, such as "6!" for one that exploded."""
    if die.raised_to is not None:
        return f"{die.raised_to} [was {_spelled(replace(die, raised_to=None))}]"
    if len(die.faces) > 1:  # Its explosions were added to it, as in "(6! + 6! + 2)".
        added_faces = "! + ".join(map(str, die.faces))
        return f"({added_faces})"
    if die.exploded:
        return f"{die.value}!"
    return die.mark or str(die.value)
