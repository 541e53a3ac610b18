"""The edges and banes that conditions and circumstances give, each with its reason."""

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

_AMOUNTS = {2: "double edge", 1: "edge", -1: "bane", -2: "double bane"}


class Source(Struct, frozen=True):
    """An ``amount`` above 0 is edges, and below it banes. It holds against one ``target``, or with no name, all.

    ``control`` is the toggle that switches it on, or that sets it aside. ``whose`` has the ``condition``, if any.
    """

    amount: int
    control: Toggle
    condition: str
    whose: str = ""
    target: str = ""


class _Circumstance(Struct, frozen=True):
    control: Toggle
    amount: int
    keywords: tuple[str, ...]


def _circumstance(label: str, amount: int, keywords: tuple[str, ...], on: str, further: bool = True) -> _Circumstance:
    key, gives = label.lower().replace(" ", "_"), "An edge" if amount > 0 else "A bane"
    tone = "bad"
    if amount > 0:
        tone = "good"
    toggle = Toggle(key=key, label=label, help=f"{gives} on {on}.", tone=tone, layer=Layer.ROLL, further=further)
    return _Circumstance(toggle, amount, keywords)


def _setting_aside(key: str, label: str) -> Toggle:
    words = "For this roll, the condition gives no edge or bane."
    return Toggle(key=key, label=label, help=words, layer=Layer.ROLL, further=True, gms=True)


_CIRCUMSTANCES = (
    _circumstance("Flanking", 1, ("melee", "strike"), "a melee strike", further=False),
    _circumstance("High ground", 1, (), "an ability roll", further=False),
    _circumstance("Cover", -1, (), "an ability that deals damage", further=False),
    _circumstance("Hidden", 1, (), "an ability roll"),
    _circumstance("Aided", 1, (), "an ability roll"),
    _circumstance("Concealment", -1, ("strike",), "a strike"),
    _circumstance("Enemy adjacent", -1, ("ranged", "strike"), "a ranged strike"),
)
_ON_TARGET = {"prone": 1, "restrained": 1, "frightened": 1, "surprised": 1, "defending": -2, "unconscious": 2}
_IGNORE_OWN = {
    name: _setting_aside(f"ignore_{name}", f"Ignore {name}")
    for name in ("prone", "restrained", "weakened", *WITH_SOURCE)
}
_IGNORE_THEIRS = {name: _setting_aside(f"ignore_target_{name}", f"Ignore target {name}") for name in _ON_TARGET}
_AT_RANGE = replace(
    _IGNORE_THEIRS["prone"],
    label="At range",
    help="Used at range, it has no edge on the prone.",
    further=False,
    gms=False,
)
CIRCUMSTANCES = tuple(circumstance.control for circumstance in _CIRCUMSTANCES)
SETTING_ASIDE = (*_IGNORE_OWN.values(), *_IGNORE_THEIRS.values())


def circumstances_for(situation: Situation) -> tuple[Source, ...]:
    """Those that bear on an ability. A move with no keywords takes any."""
    return _bearing(situation.keywords, tuple(situation.effects.values()))


@lru_cache(maxsize=256)
def _bearing(given: tuple[str, ...], texts: tuple[str, ...]) -> tuple[Source, ...]:
    keywords = {word.casefold() for word in given}
    harmless = bool(keywords) and not DrawSteelStakes(Situation(effects={text: text for text in texts})).deals_damage
    return tuple(
        Source(circumstance.amount, circumstance.control, circumstance.control.label.lower())
        for circumstance in _CIRCUMSTANCES
        if (not keywords or keywords.issuperset(circumstance.keywords))
        and not (harmless and circumstance.control.key == "cover")
    )


def conditions_on_ability(situation: Situation) -> Iterator[Source]:
    """Yield what the roller's conditions and the targets' give an ability roll."""
    roller, keywords = situation.roller, {word.casefold() for word in situation.keywords}
    if "conditions" in roller.stats:
        yield from _own_conditions(situation, creature_of(roller.stats), "strike" in keywords)
    for target in (target for target in situation.targets if "conditions" in target.stats):
        creature = creature_of(target.stats)
        for name, amount in _ON_TARGET.items():
            theirs = creature.with_condition(name)
            if name == "frightened":
                theirs = [their for their in theirs if _is_from(their, roller)]
            if theirs and (name != "prone" or "melee" in keywords):
                if name == "frightened":
                    words = f"frightened of {roller.name}"
                else:
                    words = name
                if name == "prone" and "ranged" in keywords:
                    aside = _AT_RANGE
                else:
                    aside = _IGNORE_THEIRS[name]
                yield Source(amount, aside, words, target.name, target.name)


def conditions_on_test(tester: Participant, target: str = "") -> Iterator[Source]:
    """Yield what someone's own conditions give their test. ``target`` is their name, unless they are the roller."""
    creature = creature_of(tester.stats)
    scores = dict(creature.scores)
    # Of equal characteristics, one that takes no bane is the better.
    best = max(tester.uses, key=lambda key: (scores.get(key, -99), key not in ("might", "agility")), default="")
    for name in ("weakened", "restrained") if best in ("might", "agility") else ("weakened",):
        if creature.with_condition(name):
            yield Source(-1, _IGNORE_OWN[name], name, tester.name, target)


def idle_conditions(situation: Situation) -> Iterator[str]:
    """Describe the roller's conditions that should have a source, and yet do nothing."""
    name = situation.roller.name
    for condition in creature_of(situation.roller.stats).conditions:
        if condition.key not in WITH_SOURCE or condition.key == situation.escapes:
            continue
        source = _source_of(condition, situation)
        if source is None:
            yield f"{name} is {condition.key}, but it is not said by whom, so it does nothing"
        elif source.down:
            yield f"{source.name} is down, so being {condition.key} by them does nothing"
        elif not situation.targets:
            yield f"{name} is {condition.key}, which does nothing until a target is chosen"


def reasons(sources: Sequence[Source]) -> tuple[str, ...]:
    """Such as "edge: Orc and Imp are prone"."""
    alike: dict[tuple[int, str], list[str]] = {}
    for source in sources:
        alike.setdefault((source.amount, source.condition), []).extend(filter(None, [source.whose]))
    words = []
    for (amount, condition), names in alike.items():
        names = list(dict.fromkeys(names))
        subject = ""
        if names:
            subject = f"{listed(names)} {'are' if len(names) > 1 else 'is'} "
        words.append(f"{_AMOUNTS[amount]}: {subject}{condition}")
    return tuple(words)


def _own_conditions(situation: Situation, creature: Creature, strike: bool) -> Iterator[Source]:
    name, targets = situation.roller.name, situation.targets
    for key in ("prone", "restrained", "weakened"):
        if creature.with_condition(key) and (key != "prone" or strike):
            yield Source(-1, _IGNORE_OWN[key], key, name)
    for target in targets:
        if any(_is_from(fear, target) for fear in creature.with_condition("frightened")):
            yield Source(-1, _IGNORE_OWN["frightened"], f"frightened of {target.name}", name, target.name)
    for key, amount in (("taunted", -2), ("grabbed", -1)):
        if targets and key != situation.escapes and (spared := _source_left_out(creature, key, situation)):
            yield Source(amount, _IGNORE_OWN[key], f"{key} by {spared.name}", name)


def _source_left_out(roller: Creature, key: str, situation: Situation) -> ConditionSource | None:
    """Return someone who gave the roller that condition, is still up, and is not among the targets."""
    for condition in roller.with_condition(key):
        source = _source_of(condition, situation)
        if source and not source.down and not any(_is_from(condition, target) for target in situation.targets):
            return source
    return None


def _source_of(condition: Condition, situation: Situation) -> ConditionSource | None:
    for source in situation.sources:
        if condition.is_from(source.character, source.name):
            return source
    if isinstance(condition.source, str):
        return ConditionSource(0, condition.source, down=False)
    return None


def _is_from(condition: Condition, creature: Participant) -> bool:
    return condition.is_from(creature.character, creature.name)
