"""What a roll's outcomes would do. This much suits any game; one that has wounds or conditions builds on it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.die import Die
from companion.dice.faces import FaceSource, WantedFace
from companion.dice.throwing import ThrownDie
from companion.engine.chances import Odds
from companion.engine.effects.clauses import DamageDice, Effect, Numbers, SumByDamageDice, Vocabulary
from companion.engine.situation import NO_TARGET, Extra, Hit, Impact, Participant, Situation, Wording
from companion.words import joined

UNREADABLE = "Its damage could not be read. Write it as in “5 + M fire damage”."
DAMAGE_DIE = "damage"


class Prospect(Struct, frozen=True):
    """What a target can expect from a roll. None stands for unknown.

    ``expected_drops`` is the mean number of creatures that are dropped, which for a squad can be more than one.
    ``potency_chances`` pairs the name of each effect that depends on a potency, such as "prone", with its chance to
    land.
    """

    expected_damage: Fraction | None = None
    expected_drops: Fraction | None = None
    potency_chances: tuple[tuple[str, Fraction | None], ...] = ()
    is_squad: bool = False
    # The mean number of heroes who die, in a game where they fight on at 0 health.
    expected_kills: Fraction | None = Fraction()


class Forecast(Struct, frozen=True, kw_only=True):
    """What a roll is likely to do: ``overall``, and to each target by name. ``wordings`` are by outcome.

    It ``can_drop_targets`` if any has health. ``chance_by_number_dropped`` is the chance of dropping none, one, two and
    so on, and is empty if that is unknown.
    """

    wordings: Mapping[str, Wording] = {}
    deals_damage: bool = False
    overall: Prospect = Prospect()
    by_target: Mapping[str, Prospect] = {}
    can_drop_targets: bool = False
    chance_by_number_dropped: tuple[Fraction, ...] = ()
    why_unknown: str = ""
    before_defences: bool = False  # A target's sheet is hidden, so the damage takes no account of it.

    def without_potencies(self) -> "Forecast":
        """Return a copy for players, with no potencies or ``why_unknown``: both would give the targets' sheets away."""
        by_target = {name: replace(prospect, potency_chances=()) for name, prospect in self.by_target.items()}
        return replace(self, overall=replace(self.overall, potency_chances=()), by_target=by_target, why_unknown="")

    @property
    def has_one_creature(self) -> bool:
        """Whether the only target is a single creature. The mean number dropped is then the chance of dropping it."""
        if len(self.by_target) != 1:
            return False
        [only_target] = self.by_target.values()
        return not only_target.is_squad


NO_FORECAST = Forecast()
_PLAIN_WORDS = Vocabulary()


class Stakes:
    """What a move's outcomes would do in one situation: before the roll as a forecast, and after it as an impact."""

    extras_name = ""  # The name of what can be spent on a roll after it has been seen, such as surges.
    extras_counter = ""  # The roller's counter that pays for those.

    def __init__(self, situation: Situation, vocabulary: Vocabulary = _PLAIN_WORDS) -> None:
        self.vocabulary = vocabulary
        self.situation = situation

    @cached_property
    def effects(self) -> dict[str, Effect]:
        """What each outcome does, read from the move's texts, by the outcome's id."""
        if not self.situation.outcome_texts:
            return {}
        # Imported here so that a table with no characters starts without loading the parser.
        from companion.engine.effects.grammar import read_effect

        return {outcome: read_effect(text, self.vocabulary) for outcome, text in self.situation.outcome_texts.items()}

    @property
    def numbers(self) -> Numbers:
        """The roller's numbers that an outcome's text can name, such as Might in "5 + M damage". By default, none."""
        return {}

    @property
    def has_effects(self) -> bool:
        """Whether the roll's outcomes do anything."""
        return bool(self.situation.outcome_texts)

    @property
    def deals_damage(self) -> bool:
        """Whether any of the roll's outcomes deals damage."""
        return any(effect.deals_damage for effect in self.effects.values())

    @property
    def creatures_hit(self) -> int:
        """How many creatures the roll is aimed at. A game with squads counts each minion that is hit."""
        return len(self.situation.targets)

    def mean_damage(self) -> dict[str, Fraction] | None:
        """Return each outcome's mean damage, before any target is known.

        Returns None if the move deals none, or if it cannot be worked out.
        """
        means = {outcome: effect.mean_damage(self.numbers) for outcome, effect in self.effects.items()}
        known = {outcome: mean for outcome, mean in means.items() if mean is not None}
        all_are_known = len(known) == len(means)
        if self.deals_damage and all_are_known:
            return known
        return None

    def forecast(self, odds: Odds, brief: bool = False) -> Forecast:
        """Return what the roll is likely to do.

        ``brief`` is for comparing moves: it lets a subclass save time by leaving out what a list of moves omits.
        It makes no difference here.
        """
        if not self.effects:
            return NO_FORECAST
        wordings = {outcome: wording(effect, self.numbers, faces=None) for outcome, effect in self.effects.items()}
        means: dict[str, Fraction] | None = {}  # Each outcome's mean damage.
        if self.deals_damage:
            means = self.mean_damage()
        if means is None:  # A text deals damage in a way that cannot be read.
            return Forecast(wordings=wordings, deals_damage=True, why_unknown=UNREADABLE)
        damage_by_target = {}
        if odds.has_overall_outcome:
            total_damage = _expected_damage(odds, means) * odds.repeats
        else:
            damage_by_target = {name: _expected_damage(part, means) * odds.repeats for name, part in odds.members_odds}
            total_damage = sum(damage_by_target.values(), Fraction())
        return Forecast(
            wordings=wordings,
            deals_damage=self.deals_damage,
            overall=Prospect(expected_damage=total_damage),
            by_target={name: Prospect(expected_damage=amount) for name, amount in damage_by_target.items()},
        )

    def impact(
        self, outcome: str, outcome_by_target: Mapping[str, str], source: FaceSource, extras: Sequence[Extra] = ()
    ) -> Impact:
        """Throw any damage dice with faces from ``source``, and return what the roll does to each target.

        Outcomes go by their ids. A target who is not in ``outcome_by_target`` has the roll's own ``outcome``.
        ``extras`` are what was spent on targets after the roll was seen, such as surges.
        """
        if not self.effects:
            return Impact()
        targets = self.affected_creatures(outcome_by_target)
        outcomes = [outcome_by_target.get(target.name, outcome) for target in targets]
        damage_dice: list[DamageDice] = []
        for targets_outcome in outcomes:
            damage_dice += self.effects.get(targets_outcome, Effect()).dice
        sum_by_dice, thrown_dice = _throw_damage(damage_dice, source)
        hits = []
        for target, targets_outcome in zip(targets, outcomes, strict=True):
            targets_extras = [extra for extra in extras if extra.target_name == target.name]
            hits.append(self.hit(target, targets_outcome, sum_by_dice, targets_extras))
        return Impact(tuple(hits), thrown_dice)

    def affected_creatures(self, member_names: Collection[str]) -> Sequence[Participant]:
        """Return the creatures that the roll's effects apply to: the named members, or else a nameless stand-in."""
        if member_names:
            return [Participant(name=name) for name in member_names]
        return [NO_TARGET]

    def hit(self, target: Participant, outcome: str, faces: SumByDamageDice, extras: Sequence[Extra]) -> Hit:
        """Return what one outcome does to one target. Here that is only words; a subclass adds damage and conditions.

        ``faces`` holds what the damage dice rolled. ``extras``, such as surges, are for subclasses.
        """
        words = wording(self.effects.get(outcome, Effect()), self.numbers, faces)
        # No target's sheet matters here, so the text is dealt just as it is written.
        return Hit(name=target.name, outcome_id=outcome, as_written=words, as_dealt=words)

    def extras_offered(self, impact: Impact, chosen: Sequence[Extra]) -> list[Extra]:
        """Return what could be spent on the roll now that it has been seen, such as surges. By default, nothing.

        Taking an offer replaces any ``chosen`` extra with the same target and kind.
        """
        return []


def wording(effect: Effect, numbers: Numbers, faces: SumByDamageDice | None) -> Wording:
    """Return an effect in words, with its numbers filled in. Without ``faces``, dice are left as a formula."""
    # The cache needs tuples in place of dicts.
    faces = faces or {}
    return _wording(effect, tuple(numbers.items()), tuple(faces.items()))


@lru_cache(maxsize=1024)
def _wording(
    effect: Effect, number_items: tuple[tuple[str, int], ...], face_items: tuple[tuple[DamageDice, int], ...]
) -> Wording:
    """Do the work of ``wording``, whose ``numbers`` and ``faces`` arrive as tuples of their items.

    Damage that is certain goes in the wording's ``damage``. Damage that depends on a potency stays with that potency,
    in the ``rest``, as in "M < 2, 3 fire damage".
    """
    numbers = dict(number_items)
    faces = dict(face_items)
    rest = []
    replaces_the_clause_before = False
    for clause in effect.clauses:
        if clause.potency:
            potency_words = f"{clause.potency.words(numbers)}, {clause.words(numbers, faces)}"
            if replaces_the_clause_before:  # Its potency is an alternative to the previous clause's.
                potency_words = f"or if {potency_words}"
            rest.append(potency_words)
        else:
            rest.append(clause.words_besides_damage())
        replaces_the_clause_before = clause.replaced_by is not None  # For the next clause.
    damage_words = ", ".join(damage.words(numbers, faces) for damage in effect.sure_damage)
    return Wording(damage_words, joined("; ", *rest))


def _expected_damage(odds: Odds, means: Mapping[str, Fraction]) -> Fraction:
    """Return the damage to expect, given each outcome's mean damage by its id. Any other outcome deals none."""
    chances = odds.chance_by_outcome_id()
    expected = Fraction()
    for outcome_id, mean_damage in means.items():
        if outcome_id in chances:
            expected += mean_damage * chances[outcome_id]
    return expected


def _throw_damage(
    damage_dice: Iterable[DamageDice], source: FaceSource
) -> tuple[SumByDamageDice, tuple[ThrownDie, ...]]:
    """Throw damage dice. Each set, such as 2d6, is thrown once, however many targets it falls on.

    Returns the sum of each set, and every die as it fell.
    """
    sum_by_dice = {}
    thrown = []
    for dice in dict.fromkeys(damage_dice):
        die = Die(dice.sides)
        # A slot names a die, so that amending the roll keeps its face. A text can have two equal sets of dice.
        slot = f"/damage/{dice.count}d{dice.sides}/{dice.occurrence}"
        sum_by_dice[dice] = 0
        for number in range(dice.count):
            wanted_face = WantedFace(slot=f"{slot}/{number}", die=die, description=f"a damage {die.name}")
            face = source.draw(wanted_face)
            sum_by_dice[dice] += face
            thrown.append(ThrownDie(die=die.name, faces=(face,), name=DAMAGE_DIE, slot=wanted_face.slot))
    return sum_by_dice, tuple(thrown)
