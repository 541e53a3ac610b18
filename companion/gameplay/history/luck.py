"""Are my dice cursed? Counts what was rolled, and compares it with what each roll's own odds promised."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from msgspec import Struct, field

from companion.dice.die import Die
from companion.storage.campaign import Campaign
from companion.storage.entry import Chance, Entry
from companion.words import counted

_UNUSUAL = 0.01  # Luck is called unusual if fair dice would stray so far less often than this.
_FEWEST_ROLLS = 20
_FEWEST_PER_FACE = 5


class OutcomeCount(Struct):
    """How often one outcome came up, and how often its odds promised. ``tone`` names its colour."""

    tone: str
    seen: int = 0
    expected: float = 0


class _Finding(NamedTuple):
    """The result of one statistical test. The most surprising finding sorts first."""

    chance: float  # How often fair dice would stray this far: the p-value.
    words: str  # What has strayed.


class Luck(Struct):
    """What one roller's dice have done, beside what their odds promised.

    ``outcomes`` is by game and then by the outcome's label. ``faces`` is by the die's name, such as "d6".
    ``without_odds`` counts the rolls that are left out of ``rolls`` because their odds are not known.

    ``lead`` sums how far each outcome ranked above the middle of its own odds. Fair dice keep it near 0, and
    ``variance`` is the variance that it would have with fair dice.
    """

    rolls: int = 0
    without_odds: int = 0
    outcomes: defaultdict[str, dict[str, OutcomeCount]] = field(default_factory=partial(defaultdict, dict))
    faces: defaultdict[str, Counter[int]] = field(default_factory=partial(defaultdict, Counter))
    lead: float = 0
    variance: float = 0

    def count_outcome(self, game: str, chances: tuple[Chance, ...], outcome: str) -> None:
        """Count one roll's ``outcome``, beside the ``chances`` of all its possible outcomes, listed worst first.

        It also adds to ``lead``, which says how lucky the rolls have been, and to the ``variance`` of that.
        """
        self.rolls += 1
        chance_of_worse = 0.0
        for possible in chances:
            # How lucky this outcome is: from -0.5 for the worst imaginable to 0.5 for the best. Fair dice average 0.
            rank = chance_of_worse + possible.chance / 2 - 0.5
            chance_of_worse += possible.chance
            self.variance += possible.chance * rank**2
            counts = self.outcomes[game].setdefault(possible.label, OutcomeCount(possible.tone))
            counts.expected += possible.chance
            if possible.outcome_id == outcome:
                counts.seen += 1
                self.lead += rank

    def findings(self) -> list[_Finding]:
        """Run the statistical tests that have enough data: one on the outcomes, and one on each die's faces."""
        found = [self._test_of_outcomes()]
        for die_name, seen in self.faces.items():
            found.append(_test_of_faces(die_name, seen))
        return [finding for finding in found if finding is not None]

    def _test_of_outcomes(self) -> _Finding | None:
        """Test whether the outcomes have been better or worse than their odds. None if there is too little data."""
        # With little variance, as when most rolls were all but certain, the normal curve is a poor guide.
        if self.rolls < _FEWEST_ROLLS or self.variance < 1:
            return None
        # A two-sided test against the normal curve. The 0.25 is a continuity correction: the lead moves in jumps,
        # and without it the curve would overstate the surprise.
        corrected_lead = max(0, abs(self.lead) - 0.25)
        chance = math.erfc(corrected_lead / math.sqrt(2 * self.variance))  # Both tails of the curve.
        direction = "worse"
        if self.lead > 0:
            direction = "better"
        return _Finding(chance, f"the outcomes are {direction} than their odds")

    @property
    def verdict(self) -> str:
        """Return a sentence that says whether the most surprising thing in these rolls is more than chance."""
        found = self.findings()
        if not found:
            throw_count = sum(seen.total() for seen in self.faces.values())
            throws = counted(throw_count, "throw")
            return f"Too few rolls to tell: {throws} of a die cannot separate a curse from chance."
        chance, what = min(found)
        # The more tests, the likelier that one looks odd by chance, so multiply by their number (Bonferroni). The 2 is
        # a margin, because on few rolls the tests' approximations give chances that are a little too small.
        chance *= 2 * len(found)
        if chance >= _UNUSUAL:
            return "Not cursed. Fair dice often roll like this."
        # Give it as "one time in N", with N rounded down to a power of ten, and at most a million.
        chance = max(chance, 1e-9)  # It may have come out as 0, which has no logarithm.
        zeros = math.floor(-math.log10(chance))
        times = 10 ** min(6, zeros)
        return f"Really unusual: {what}, by more than fair dice manage one time in {times:,}."


def _test_of_faces(die_name: str, seen: Counter[int]) -> _Finding | None:
    """Test by chi-square whether a die's faces have come up evenly. None if it has been thrown too few times."""
    die = Die.named(die_name)
    expected_per_face = seen.total() / die.sides
    if expected_per_face < _FEWEST_PER_FACE or die.sides <= 1:
        return None
    statistic = sum((seen[face] - expected_per_face) ** 2 for face in die.faces) / expected_per_face
    chance = chi_square_tail(statistic, freedom=die.sides - 1)
    return _Finding(chance, f"the faces of the {die_name} are uneven")


class TableLuck:
    """The luck of each character and of the whole table, for real dice and for ours.

    Secret and voided rolls are left out, and an amended roll counts once, as it now stands. The faces of marked dice
    are not counted, as one mark can be on several.
    """

    def __init__(self) -> None:
        # By a character's id (None for the whole table), and by whether the dice were real.
        self._luck: defaultdict[tuple[int | None, bool], Luck] = defaultdict(Luck)

    def luck_of(self, character_id: int | None, real: bool) -> Luck:
        """Return a character's luck: with physical dice if ``real``, and otherwise with the app's.

        An id of None stands for the whole table, which also counts the dice of opponents.
        """
        return self._luck[character_id, real]

    def has_rolls_by(self, character_id: int) -> bool:
        """Return whether there is a record of luck for this character, with either kind of dice."""
        return any(owner == character_id for owner, _ in self._luck)

    def read(self, campaign: Campaign) -> Iterator[float]:
        """Count every roll that has not been voided, and yield the share done so far."""
        for done, entries in campaign.history.batches():
            for entry in entries:
                if not entry.voided:
                    self._count(entry, campaign.late_odds.chances_of(entry))
            yield done

    def _count(self, entry: Entry, chances: tuple[Chance, ...]) -> None:
        """Add a roll's outcome and faces to the whole table's luck, and to the roller's."""
        version = entry.versions[-1]
        is_bare_total = version.roll.outcome_id == str(version.roll.total)  # Plain dice, with no outcomes to have odds.
        # A re-roll that kept some dice has no odds of its own, so they are not counted as missing.
        should_have_odds = not is_bare_total and not version.origin.kept_slots
        for owner in (None, entry.character_id):  # None stands for the whole table.
            if chances:
                self.luck_of(owner, entry.real_dice).count_outcome(entry.game_title, chances, version.roll.outcome_id)
            elif should_have_odds:
                self.luck_of(owner, entry.real_dice).without_odds += 1
            for draw in version.roll.draws:
                counts_for_owner = owner is None or draw.thrown_by_actor  # Opponents' dice count only for the table.
                is_new = draw.slot not in version.origin.kept_slots  # A die kept through a re-roll was counted before.
                has_symbols = bool(draw.mark)
                if counts_for_owner and is_new and not has_symbols:
                    self.luck_of(owner, draw.real).faces[draw.die][draw.face] += 1


def chi_square_tail(statistic: float, freedom: int) -> float:
    """Return the p-value of a chi-square test: the chance that fair dice give a statistic at least this large.

    It is the standard closed form: a sum of e^-half × half^power / Γ(power + 1), with one term for every two degrees of
    ``freedom``. If ``freedom`` is even, the powers are 0, 1, 2 and so on. If it is odd, they are ½, 1½ and so on, and
    erfc(√half) is added.
    """
    half = statistic / 2
    if half == 0:
        return 1
    tail = 0.0
    first_power = 0.0
    if freedom % 2 == 1:
        tail = math.erfc(math.sqrt(half))
        first_power = 0.5
    for step in range(freedom // 2):
        power = first_power + step
        log_of_term = power * math.log(half) - half - math.lgamma(power + 1)  # In logarithms, so as not to overflow.
        tail += math.exp(log_of_term)
    return min(1, tail)
