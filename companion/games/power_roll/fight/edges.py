"""The edges and banes that conditions and circumstances give, each with its reason."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.conditions import Condition
from companion.engine.controls import Layer, Toggle
from companion.engine.situation import ConditionSource, Participant, Situation
from companion.games.power_roll.fight.creature import MIGHT_AND_AGILITY, Creature, creature_of
from companion.games.power_roll.fight.stakes import DrawSteelStakes
from companion.games.power_roll.fight.vocabulary import BANE, BANE_AGAINST, CONDITIONS_WITH_SOURCE, EDGE, EDGE_AGAINST
from companion.words import listed

EVERY_TARGET = ""
_EDGE = 1
_BANE = -1
_DOUBLE_EDGE = 2
_DOUBLE_BANE = -2
_AMOUNT_WORDS = {_DOUBLE_EDGE: "double edge", _EDGE: "edge", _BANE: "bane", _DOUBLE_BANE: "double bane"}


class EdgeSource(Struct, frozen=True):
    """A condition or a circumstance that gives edges or banes."""

    amount: int  # Edges if above 0, and banes if below.
    control: Toggle  # It switches a circumstance on, or sets a condition aside.
    cause_words: str  # In words, such as "prone" or "flanking".
    bearer_name: str = ""  # Who has the condition.
    target_name: str = EVERY_TARGET  # Or the name of the one target against whom it holds.


class _Circumstance(Struct, frozen=True):
    control: Toggle
    amount: int
    keywords: tuple[str, ...]  # A move must have all of these, unless it has no keywords at all.


def _circumstance(
    label: str, amount: int, keywords: tuple[str, ...], applies_to: str, seldom_used: bool = True
) -> _Circumstance:
    """Declare a switch, such as Flanking, that gives an edge if ``amount`` is above zero and otherwise a bane.

    It is for moves that have all the ``keywords``. ``applies_to`` describes those moves in its help text.
    """
    gives = "A bane"
    tone = "bad"
    if amount > 0:
        gives = "An edge"
        tone = "good"
    toggle = Toggle(
        key=label.lower().replace(" ", "_"),
        label=label,
        help=f"{gives} on {applies_to}.",
        tone=tone,
        layer=Layer.ROLL,
        seldom_used=seldom_used,
    )
    return _Circumstance(toggle, amount, keywords)


def _ignore_switch(key: str, label: str) -> Toggle:
    """Return the GM's switch for ignoring a condition's edge or bane on one roll."""
    words = "For this roll, the condition gives no edge or bane."
    return Toggle(key=key, label=label, help=words, layer=Layer.ROLL, seldom_used=True, gm_only=True)


_CIRCUMSTANCES = (
    _circumstance("Flanking", _EDGE, keywords=("melee", "strike"), applies_to="a melee strike", seldom_used=False),
    _circumstance("High ground", _EDGE, keywords=(), applies_to="an ability roll", seldom_used=False),
    _circumstance("Cover", _BANE, keywords=(), applies_to="an ability that deals damage", seldom_used=False),
    _circumstance("Hidden", _EDGE, keywords=(), applies_to="an ability roll"),
    _circumstance("Aided", _EDGE, keywords=(), applies_to="an ability roll"),
    _circumstance("Concealment", _BANE, keywords=("strike",), applies_to="a strike"),
    _circumstance("Enemy adjacent", _BANE, keywords=("ranged", "strike"), applies_to="a ranged strike"),
)
# What each condition on a target gives the ability that is rolled against them.
_EDGES_BY_TARGETS_CONDITION = {
    "prone": _EDGE,
    "restrained": _EDGE,
    "frightened": _EDGE,
    "surprised": _EDGE,
    "defending": _DOUBLE_BANE,
    "unconscious": _DOUBLE_EDGE,
}
# A target who is weakened has a bane on the test with which they resist an ability.
CONDITIONS_AFFECTING_ATTACKS = frozenset([*_EDGES_BY_TARGETS_CONDITION, "weakened"])
_IGNORE_SWITCH_BY_ROLLERS_CONDITION = {
    name: _ignore_switch(f"ignore_{name}", f"Ignore {name}")
    for name in ("prone", "restrained", "weakened", *CONDITIONS_WITH_SOURCE)
}
_IGNORE_SWITCH_BY_TARGETS_CONDITION = {
    name: _ignore_switch(f"ignore_target_{name}", f"Ignore target {name}") for name in _EDGES_BY_TARGETS_CONDITION
}
_AT_RANGE = replace(
    _IGNORE_SWITCH_BY_TARGETS_CONDITION["prone"],
    label="At range",
    help="The ability is used at range, so a prone target gives no edge.",
    seldom_used=False,
    gm_only=False,
)
_IGNORE_CAPTAIN = _ignore_switch("ignore_captain", "Ignore captain’s edge")
# These two set aside all the conditions of the GM's own naming: those on whoever rolls, and those on a target.
_IGNORE_OWN_CUSTOM_CONDITIONS = _ignore_switch("ignore_marks", "Ignore own marks")
_IGNORE_TARGETS_CUSTOM_CONDITIONS = _ignore_switch("ignore_target_marks", "Ignore target’s marks")
_FOR_THE_BEARER = {EDGE: _EDGE, BANE: _BANE}
_AGAINST_THE_BEARER = {EDGE_AGAINST: _EDGE, BANE_AGAINST: _BANE}
CIRCUMSTANCE_SWITCHES = tuple(circumstance.control for circumstance in _CIRCUMSTANCES)
IGNORE_SWITCHES = (
    *_IGNORE_SWITCH_BY_ROLLERS_CONDITION.values(),
    *_IGNORE_SWITCH_BY_TARGETS_CONDITION.values(),
    _IGNORE_CAPTAIN,
    _IGNORE_OWN_CUSTOM_CONDITIONS,
    _IGNORE_TARGETS_CUSTOM_CONDITIONS,
)


def circumstances_for(situation: Situation) -> tuple[EdgeSource, ...]:
    """Return the circumstances, such as flanking, that can apply to an ability. With no keywords, all of them can."""
    tier_texts = tuple(situation.outcome_texts.values())
    keywords = situation.keywords
    if situation.escaped_condition:
        # A move that escapes a condition is no strike. Give it a keyword, or it might be offered every circumstance.
        keywords += ("escape",)
    return _applicable_circumstances(keywords, tier_texts)


@lru_cache(maxsize=256)
def _applicable_circumstances(move_keywords: tuple[str, ...], texts: tuple[str, ...]) -> tuple[EdgeSource, ...]:
    """Return the circumstances, such as flanking, that can matter to an ability with these keywords and tier texts.

    With no keywords to go by, all can. Cover matters only to an ability that deals damage.
    """
    keywords = {word.casefold() for word in move_keywords}
    circumstances = list(_CIRCUMSTANCES)
    if keywords:
        circumstances = [circumstance for circumstance in circumstances if keywords.issuperset(circumstance.keywords)]
        if not _any_deals_damage(texts):
            circumstances = [circumstance for circumstance in circumstances if circumstance.control.key != "cover"]
    return tuple(
        EdgeSource(circumstance.amount, circumstance.control, cause_words=circumstance.control.label.lower())
        for circumstance in circumstances
    )


def _any_deals_damage(tier_texts: tuple[str, ...]) -> bool:
    """Return whether any of these texts, such as "5 fire damage; push 1", deals damage."""
    # A situation keeps each text under its outcome's id. The ids do not matter here, so each text is its own key.
    situation = Situation(outcome_texts={text: text for text in tier_texts})
    return DrawSteelStakes(situation).deals_damage


def sources_for_ability(situation: Situation) -> Iterator[EdgeSource]:
    """Yield an ability roll's edges and banes from the roller's conditions and captain, and the targets' conditions."""
    roller = situation.roller
    keywords = {word.casefold() for word in situation.keywords}
    is_strike = "strike" in keywords
    # Each ``_IGNORE_…`` is a switch with which the user can set aside that source of edges or banes.
    if "conditions" in roller.stats:
        yield from _banes_from_rollers_conditions(situation, creature_of(roller.stats), is_strike)
        yield from _sources_from_custom_conditions(
            roller, _FOR_THE_BEARER, _IGNORE_OWN_CUSTOM_CONDITIONS, goes_to=EVERY_TARGET
        )
    if is_strike:
        captains_edges = creature_of(roller.stats).captain_bonus("edges")
        if captains_edges:
            yield EdgeSource(
                amount=min(captains_edges, _DOUBLE_EDGE), control=_IGNORE_CAPTAIN, cause_words="led by a captain"
            )
    for target in situation.targets:
        if "conditions" in target.stats:
            yield from _sources_from_custom_conditions(
                target, _AGAINST_THE_BEARER, _IGNORE_TARGETS_CUSTOM_CONDITIONS, goes_to=target.name
            )
            yield from _sources_from_targets_conditions(roller, target, keywords)


def _sources_from_custom_conditions(
    bearer: Participant, amounts: Mapping[str, int], ignoring_switch: Toggle, goes_to: str
) -> Iterator[EdgeSource]:
    """Yield the edges and banes from a creature's conditions of the GM's own naming, such as "marked".

    The GM says what such a condition gives: an edge or a bane, on the bearer's rolls or on rolls against
    them. ``amounts`` has the pair that counts here, with 1 for the edge and -1 for the bane.

    ``ignoring_switch`` is the toggle that sets all these conditions aside. ``goes_to`` is the name of the one target
    against whom the edges and banes apply, or EVERY_TARGET.
    """
    for condition in creature_of(bearer.stats).conditions:
        if condition.gives and condition.gives in amounts:
            yield EdgeSource(
                amount=amounts[condition.gives],
                control=ignoring_switch,
                cause_words=condition.name,
                bearer_name=bearer.name,
                target_name=goes_to,
            )


def _is_defending(participant: Participant) -> bool:
    """Return whether a creature has the benefit of defending, which it lacks while it has taunted anyone."""
    if not creature_of(participant.stats).conditions_named("defending"):
        return False
    return "taunted" not in participant.conditions_caused


def defending_against_ability(resister: Participant) -> Iterator[EdgeSource]:
    """Yield the double edge that a defending creature has on its test to resist an ability."""
    if _is_defending(resister):
        ignoring_switch = _IGNORE_SWITCH_BY_TARGETS_CONDITION["defending"]  # The toggle that sets this condition aside.
        yield EdgeSource(
            amount=_DOUBLE_EDGE,
            control=ignoring_switch,
            cause_words="defending",
            bearer_name=resister.name,
            target_name=resister.name,
        )


def _sources_from_targets_conditions(
    roller: Participant, target: Participant, keywords: set[str]
) -> Iterator[EdgeSource]:
    """Yield the edges and banes that the target's conditions give a move with these keywords."""
    creature = creature_of(target.stats)
    for name, amount in _EDGES_BY_TARGETS_CONDITION.items():
        conditions = creature.conditions_named(name)
        words = name
        ignoring_switch = _IGNORE_SWITCH_BY_TARGETS_CONDITION[name]
        if name == "frightened":  # Only the one whom they fear gains the edge.
            conditions = [fear for fear in conditions if _is_from(fear, roller)]
            words = f"frightened of {roller.name}"
        elif name == "defending" and not _is_defending(target):  # A defender who has taunted anyone gets no benefit.
            continue
        elif name == "prone":
            if "melee" not in keywords:  # A prone target gives an edge only in melee.
                continue
            if "ranged" in keywords:  # The move can be used either way, so the player says which.
                ignoring_switch = _AT_RANGE
        if conditions:
            yield EdgeSource(
                amount, control=ignoring_switch, cause_words=words, bearer_name=target.name, target_name=target.name
            )


def sources_for_test(tester: Participant, goes_to: str = EVERY_TARGET) -> Iterator[EdgeSource]:
    """Yield the edges and banes that someone's own conditions give their test.

    Being weakened hinders every test, and being restrained hinders those of Might and Agility. For the roller, leave
    ``goes_to`` out. For anyone else who tests, such as an opponent, pass their name.
    """
    creature = creature_of(tester.stats)
    hindering = ["weakened"]
    characteristic_tested = creature.best_characteristic(tester.stats_to_add)
    if characteristic_tested in MIGHT_AND_AGILITY:  # Might or Agility.
        hindering.append("restrained")
    for name in hindering:
        if creature.conditions_named(name):
            yield EdgeSource(
                amount=_BANE,
                control=_IGNORE_SWITCH_BY_ROLLERS_CONDITION[name],
                cause_words=name,
                bearer_name=tester.name,
                target_name=goes_to,
            )
    # A condition that the GM has named, such as "marked", can also give its bearer an edge or a bane.
    yield from _sources_from_custom_conditions(tester, _FOR_THE_BEARER, _IGNORE_OWN_CUSTOM_CONDITIONS, goes_to)


def notes_on_idle_conditions(situation: Situation) -> Iterator[str]:
    """Yield notes that say why being frightened, grabbed or taunted does nothing to the roller's ability.

    There is one if whoever caused the condition is unknown or down, or if no target has been chosen. The condition
    that the move tries to escape gets no note.
    """
    name = situation.roller.name
    for condition in creature_of(situation.roller.stats).conditions:
        depends_on_causer = condition.key in CONDITIONS_WITH_SOURCE  # Frightened, grabbed or taunted.
        is_escaping_it = condition.key == situation.escaped_condition
        if not depends_on_causer or is_escaping_it:
            continue
        causer = _causer_of(condition, situation)
        if causer is None:
            yield f"{name} is {condition.key}, but that does nothing until you say by whom"
        elif causer.down:
            yield f"{causer.name} is down, so being {condition.key} by them does nothing"
        elif not situation.targets:
            yield f"{name} is {condition.key}, which does nothing until a target is chosen"


def reasons(sources: Sequence[EdgeSource]) -> tuple[str, ...]:
    """Return why there are edges and banes, such as "edge: Orc and Imp are prone"."""
    names_by_reason: dict[tuple[int, str], list[str]] = {}
    for source in sources:
        names = names_by_reason.setdefault((source.amount, source.cause_words), [])
        if source.bearer_name and source.bearer_name not in names:
            names.append(source.bearer_name)
    words = []
    for (amount, cause), names in names_by_reason.items():
        if len(names) > 1:
            words.append(f"{_AMOUNT_WORDS[amount]}: {listed(names)} are {cause}")
        elif names:
            words.append(f"{_AMOUNT_WORDS[amount]}: {names[0]} is {cause}")
        else:  # Nobody bears a circumstance, such as flanking.
            words.append(f"{_AMOUNT_WORDS[amount]}: {cause}")
    return tuple(words)


def reasons_for_one_modifier(sources: Sequence[EdgeSource]) -> tuple[str, ...]:
    """Return a single reason for the modifier that these sources add up to, or no reason if there are no sources.

    Whichever of the edges and the banes are stronger come first. The others come after the word "less", as in "Orc is
    prone, less cover" or "flanking, less Vex being weakened". If they are level, the edges come first.
    """
    if not sources:
        return ()
    for_edges = [source for source in sources if source.amount > 0]
    for_banes = [source for source in sources if source.amount < 0]
    stronger, weaker = sorted((for_edges, for_banes), key=_strength, reverse=True)
    words = listed([_cause(source) for source in stronger])
    if weaker:
        weaker_causes = [_cause(source, verb="being") for source in weaker]
        words += f", less {listed(weaker_causes)}"
    return (words,)


def _strength(sources: Sequence[EdgeSource]) -> int:
    """Count the edges, or the banes, in sources that are all of one sort. A double counts as two."""
    return abs(sum(source.amount for source in sources))


def _cause(source: EdgeSource, verb: str = "is") -> str:
    """Return the cause of an edge or a bane in words: "Orc is prone", or for a circumstance, "flanking"."""
    if source.bearer_name:
        return f"{source.bearer_name} {verb} {source.cause_words}"
    return source.cause_words


def _banes_from_rollers_conditions(situation: Situation, roller: Creature, is_strike: bool) -> Iterator[EdgeSource]:
    """Yield the banes that the roller's own conditions give their ability."""
    name = situation.roller.name
    for key in ("prone", "restrained", "weakened"):
        hinders_this_roll = is_strike or key != "prone"  # Being prone hinders only strikes.
        if roller.conditions_named(key) and hinders_this_roll:
            yield EdgeSource(
                amount=_BANE, control=_IGNORE_SWITCH_BY_ROLLERS_CONDITION[key], cause_words=key, bearer_name=name
            )
    for target in situation.targets:
        if _is_frightened_of(roller, target, situation):
            words = f"frightened of {target.name}"
            yield EdgeSource(
                amount=_BANE,
                control=_IGNORE_SWITCH_BY_ROLLERS_CONDITION["frightened"],
                cause_words=words,
                bearer_name=name,
                target_name=target.name,
            )
    if situation.targets:
        yield from _taunts_and_grabs(situation, roller)


def _taunts_and_grabs(situation: Situation, roller: Creature) -> Iterator[EdgeSource]:
    """Yield the banes for being taunted or grabbed by someone who is not among the ability's targets."""
    for key, amount in (("taunted", _DOUBLE_BANE), ("grabbed", _BANE)):
        if key == situation.escaped_condition:  # A condition does not hinder the attempt to escape it.
            continue
        if causer := _untargeted_causer(roller, key, situation):
            words = f"{key} by {causer.name}"
            yield EdgeSource(
                amount,
                control=_IGNORE_SWITCH_BY_ROLLERS_CONDITION[key],
                cause_words=words,
                bearer_name=situation.roller.name,
            )


def _is_frightened_of(roller: Creature, target: Participant, situation: Situation) -> bool:
    """Return whether the target has frightened the roller. Fear of someone who is down does not count."""
    for causer in situation.condition_sources:
        if causer.down and causer.character_id == target.character_id:
            return False
    return any(_is_from(fear, target) for fear in roller.conditions_named("frightened"))


def _untargeted_causer(roller: Creature, condition_name: str, situation: Situation) -> ConditionSource | None:
    """Return someone who gave the roller the named condition, is still up, and is not among the targets; or None."""
    for condition in roller.conditions_named(condition_name):
        causer = _causer_of(condition, situation)
        if causer is None or causer.down:
            continue
        causer_is_targeted = any(_is_from(condition, target) for target in situation.targets)
        if not causer_is_targeted:
            return causer
    return None


def _causer_of(condition: Condition, situation: Situation) -> ConditionSource | None:
    """Return who caused one of the roller's conditions, or None if that was never said."""
    for causer in situation.condition_sources:
        if condition.is_from(causer.character_id, causer.name):
            return causer
    if isinstance(condition.source, str):  # They are not in the campaign, so they have a name but no id.
        return ConditionSource(character_id=0, name=condition.source, down=False)
    return None


def _is_from(condition: Condition, creature: Participant) -> bool:
    """Return whether this creature caused the condition."""
    return condition.is_from(creature.character_id, creature.name)
