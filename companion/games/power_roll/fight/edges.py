"""The edges and banes that conditions and circumstances give, each with its reason."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from msgspec import Struct

from companion.engine.conditions import Condition
from companion.engine.controls import Layer, Toggle
from companion.engine.situation import ConditionSource, Participant, Situation
from companion.games.power_roll.fight.creature import Creature, creature_of
from companion.games.power_roll.fight.stakes import DrawSteelStakes
from companion.games.power_roll.fight.vocabulary import WITH_SOURCE
from companion.words import listed

EVERY_TARGET = ""
_EDGE = 1
_BANE = -1
_DOUBLE_EDGE = 2
_DOUBLE_BANE = -2
_AMOUNT_WORDS = {_DOUBLE_EDGE: "double edge", _EDGE: "edge", _BANE: "bane", _DOUBLE_BANE: "double bane"}


class Source(Struct, frozen=True):
    """A condition or a circumstance that gives edges or banes."""

    amount: int  # Edges if above 0, and banes if below.
    control: Toggle  # It switches a circumstance on, or sets a condition aside.
    condition: str  # In words, such as "prone" or "flanking".
    whose: str = ""  # Who has the condition.
    target: str = EVERY_TARGET  # Or the name of the one target against whom it holds.


class _Circumstance(Struct, frozen=True):
    control: Toggle
    amount: int
    keywords: tuple[str, ...]


def _circumstance(
    label: str, amount: int, keywords: tuple[str, ...], applies_to: str, seldom_used: bool = True
) -> _Circumstance:
    """Declare a switch, such as Flanking, that gives an edge if ``amount`` is above zero and otherwise a bane."""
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


def _setting_aside(key: str, label: str) -> Toggle:
    """Return the GM's switch for ignoring a condition's edge or bane on one roll."""
    words = "For this roll, the condition gives no edge or bane."
    return Toggle(key=key, label=label, help=words, layer=Layer.ROLL, seldom_used=True, gm_only=True)


_CIRCUMSTANCES = (
    _circumstance("Flanking", amount=1, keywords=("melee", "strike"), applies_to="a melee strike", seldom_used=False),
    _circumstance("High ground", amount=1, keywords=(), applies_to="an ability roll", seldom_used=False),
    _circumstance("Cover", amount=-1, keywords=(), applies_to="an ability that deals damage", seldom_used=False),
    _circumstance("Hidden", amount=1, keywords=(), applies_to="an ability roll"),
    _circumstance("Aided", amount=1, keywords=(), applies_to="an ability roll"),
    _circumstance("Concealment", amount=-1, keywords=("strike",), applies_to="a strike"),
    _circumstance("Enemy adjacent", amount=-1, keywords=("ranged", "strike"), applies_to="a ranged strike"),
)
_PHYSICAL = ("might", "agility")
_ON_TARGET = {"prone": 1, "restrained": 1, "frightened": 1, "surprised": 1, "defending": -2, "unconscious": 2}
_IGNORE_OWN = {
    name: _setting_aside(f"ignore_{name}", f"Ignore {name}")
    for name in ("prone", "restrained", "weakened", *WITH_SOURCE)
}
_IGNORE_THEIRS = {name: _setting_aside(f"ignore_target_{name}", f"Ignore target {name}") for name in _ON_TARGET}
_AT_RANGE = replace(
    _IGNORE_THEIRS["prone"],
    label="At range",
    help="The ability is used at range, so a prone target gives no edge.",
    seldom_used=False,
    gm_only=False,
)
CIRCUMSTANCES = tuple(circumstance.control for circumstance in _CIRCUMSTANCES)
SETTING_ASIDE = (*_IGNORE_OWN.values(), *_IGNORE_THEIRS.values())


def circumstances_for(situation: Situation) -> tuple[Source, ...]:
    """Return the circumstances that can apply to an ability. A move with no keywords takes any."""
    return _applicable(situation.keywords, tuple(situation.effects.values()))


@lru_cache(maxsize=256)
def _applicable(move_keywords: tuple[str, ...], texts: tuple[str, ...]) -> tuple[Source, ...]:
    """Return the circumstances, such as flanking, that can matter to an ability with these keywords and tier texts.

    With no keywords to go by, all can. Cover matters only to an ability that deals damage.
    """
    keywords = {word.casefold() for word in move_keywords}
    circumstances = list(_CIRCUMSTANCES)
    if keywords:
        circumstances = [circumstance for circumstance in circumstances if keywords.issuperset(circumstance.keywords)]
        stakes = DrawSteelStakes(Situation(effects={text: text for text in texts}))
        if not stakes.deals_damage:
            circumstances = [circumstance for circumstance in circumstances if circumstance.control.key != "cover"]
    return tuple(
        Source(circumstance.amount, circumstance.control, circumstance.control.label.lower())
        for circumstance in circumstances
    )


def conditions_on_ability(situation: Situation) -> Iterator[Source]:
    """Yield what the roller's conditions and the targets' give an ability roll."""
    roller = situation.roller
    keywords = {word.casefold() for word in situation.keywords}
    if "conditions" in roller.stats:
        yield from _own_conditions(situation, creature_of(roller.stats), "strike" in keywords)
    for target in situation.targets:
        if "conditions" in target.stats:
            yield from _targets_conditions(roller, target, keywords)


def _targets_conditions(roller: Participant, target: Participant, keywords: set[str]) -> Iterator[Source]:
    """Yield the edges and banes that the target's conditions give a move with these keywords."""
    creature = creature_of(target.stats)
    for name, amount in _ON_TARGET.items():
        conditions = creature.conditions_named(name)
        words = name
        control = _IGNORE_THEIRS[name]
        if name == "frightened":  # Only the one whom they fear gains the edge.
            conditions = [fear for fear in conditions if _is_from(fear, roller)]
            words = f"frightened of {roller.name}"
        if name == "prone" and "melee" not in keywords:  # A prone target gives an edge only in melee.
            continue
        if name == "prone" and "ranged" in keywords:  # The move can be used either way, so the player says which.
            control = _AT_RANGE
        if conditions:
            yield Source(amount, control, words, whose=target.name, target=target.name)


def conditions_on_test(tester: Participant, target: str = EVERY_TARGET) -> Iterator[Source]:
    """Yield the banes that someone's own conditions give their test. If the tester is a target, ``target`` names them.

    Being weakened hinders every test, and being restrained hinders those of Might and Agility.
    """
    creature = creature_of(tester.stats)
    hindering = ["weakened"]
    if _characteristic_tested(tester) in _PHYSICAL:
        hindering.append("restrained")
    for name in hindering:
        if creature.conditions_named(name):
            yield Source(_BANE, _IGNORE_OWN[name], name, whose=tester.name, target=target)


def _characteristic_tested(tester: Participant) -> str | None:
    """Return the highest characteristic that a test can use. A tie goes to one that restraint cannot hinder."""
    scores = dict(creature_of(tester.stats).scores)
    physical_last = sorted(tester.uses, key=lambda key: key in _PHYSICAL)
    return max(physical_last, key=lambda key: scores.get(key, -math.inf), default=None)


def idle_conditions(situation: Situation) -> Iterator[str]:
    """Yield a note for each of the roller's conditions, such as taunted, that cannot give its bane, saying why."""
    name = situation.roller.name
    for condition in creature_of(situation.roller.stats).conditions:
        if condition.key not in WITH_SOURCE or condition.key == situation.escapes:
            continue
        source = _source_of(condition, situation)
        if source is None:
            yield f"{name} is {condition.key}, but that does nothing until you say by whom"
        elif source.down:
            yield f"{source.name} is down, so being {condition.key} by them does nothing"
        elif not situation.targets:
            yield f"{name} is {condition.key}, which does nothing until a target is chosen"


def reasons(sources: Sequence[Source]) -> tuple[str, ...]:
    """Return why there are edges and banes, such as "edge: Orc and Imp are prone"."""
    names_by_reason: dict[tuple[int, str], list[str]] = {}
    for source in sources:
        names = names_by_reason.setdefault((source.amount, source.condition), [])
        if source.whose and source.whose not in names:
            names.append(source.whose)
    words = []
    for (amount, condition), names in names_by_reason.items():
        if len(names) > 1:
            words.append(f"{_AMOUNT_WORDS[amount]}: {listed(names)} are {condition}")
        elif names:
            words.append(f"{_AMOUNT_WORDS[amount]}: {names[0]} is {condition}")
        else:
            words.append(f"{_AMOUNT_WORDS[amount]}: {condition}")
    return tuple(words)


def reasons_for_one_modifier(sources: Sequence[Source]) -> tuple[str, ...]:
    """Return the causes of a modifier that comes from these sources alone, as in "Orc is prone, less cover"."""
    if not sources:
        return ()
    for_edges = [source for source in sources if source.amount > 0]
    for_banes = [source for source in sources if source.amount < 0]
    stronger, weaker = sorted((for_edges, for_banes), key=_strength, reverse=True)
    words = listed([_cause(source) for source in stronger])
    if weaker:
        words += f", less {listed([_cause(source, joined_by=' being ') for source in weaker])}"
    return (words,)


def _strength(sources: Sequence[Source]) -> int:
    return abs(sum(source.amount for source in sources))


def _cause(source: Source, joined_by: str = " is ") -> str:
    """Return the cause of an edge or a bane in words: "Orc is prone", or for a circumstance, "flanking"."""
    if source.whose:
        return source.whose + joined_by + source.condition
    return source.condition


def _own_conditions(situation: Situation, creature: Creature, strike: bool) -> Iterator[Source]:
    """Yield the banes that the roller's own conditions give. ``creature`` is the roller."""
    name = situation.roller.name
    targets = situation.targets
    for key in ("prone", "restrained", "weakened"):
        hinders_this_roll = strike or key != "prone"  # Being prone hinders only strikes.
        if creature.conditions_named(key) and hinders_this_roll:
            yield Source(_BANE, _IGNORE_OWN[key], key, whose=name)
    for target in targets:
        if any(_is_from(fear, target) for fear in creature.conditions_named("frightened")):
            words = f"frightened of {target.name}"
            yield Source(_BANE, _IGNORE_OWN["frightened"], words, whose=name, target=target.name)
    # These two hinder an ability unless it targets whoever gave them. An attempt to escape one is not hindered by it.
    for key, amount in (("taunted", _DOUBLE_BANE), ("grabbed", _BANE)):
        if targets and key != situation.escapes and (spared := _source_left_out(creature, key, situation)):
            yield Source(amount, _IGNORE_OWN[key], f"{key} by {spared.name}", name)


def _source_left_out(roller: Creature, key: str, situation: Situation) -> ConditionSource | None:
    """Return someone who gave the roller that condition, is still up, and is not among the targets."""
    for condition in roller.conditions_named(key):
        source = _source_of(condition, situation)
        if source and not source.down and not any(_is_from(condition, target) for target in situation.targets):
            return source
    return None


def _source_of(condition: Condition, situation: Situation) -> ConditionSource | None:
    """Return who caused a condition, or None if that was never said."""
    for source in situation.sources:
        if condition.is_from(source.character, source.name):
            return source
    if isinstance(condition.source, str):  # They are not in the campaign, so they have a name but no id.
        return ConditionSource(character=0, name=condition.source, down=False)
    return None


def _is_from(condition: Condition, creature: Participant) -> bool:
    return condition.is_from(creature.character, creature.name)
