"""The edges and banes that conditions and circumstances give, each with its reason."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from msgspec import Struct

from companion.engine.controls import Layer, Toggle
from companion.engine.situation import Participant, Situation
from companion.games.power_roll.fight.conditions import WITH_SOURCE
from companion.games.power_roll.fight.creature import Creature, creature_of
from companion.games.power_roll.fight.stakes import FightStakes, escapes_grab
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
    tone = "good" if amount > 0 else "bad"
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
CIRCUMSTANCES = tuple(each.control for each in _CIRCUMSTANCES)
SETTING_ASIDE = (*_IGNORE_OWN.values(), *_IGNORE_THEIRS.values())


def circumstances_for(situation: Situation) -> tuple[Source, ...]:
    """Those that bear on an ability. A move with no keywords takes any."""
    return _bearing(situation.keywords, tuple(situation.effects.values()))


@lru_cache(maxsize=256)
def _bearing(given: tuple[str, ...], texts: tuple[str, ...]) -> tuple[Source, ...]:
    keywords = {word.casefold() for word in given}
    harmless = bool(keywords) and not FightStakes(Situation(effects={text: text for text in texts})).deals_damage
    return tuple(
        Source(each.amount, each.control, each.control.label.lower())
        for each in _CIRCUMSTANCES
        if (not keywords or keywords.issuperset(each.keywords)) and not (harmless and each.control.key == "cover")
    )


def conditions_on_ability(situation: Situation) -> Iterator[Source]:
    """What the roller's conditions and the targets' give an ability roll."""
    roller, keywords = situation.roller, {word.casefold() for word in situation.keywords}
    if "conditions" in roller.stats:
        yield from _own_conditions(situation, creature_of(roller.stats), "strike" in keywords)
    for target in (each for each in situation.targets if "conditions" in each.stats):
        creature = creature_of(target.stats)
        for name, amount in _ON_TARGET.items():
            theirs = creature.with_condition(name)
            if name == "frightened":
                theirs = [each for each in theirs if _is(each.source, roller)]
            if theirs and (name != "prone" or "melee" in keywords):
                words = f"frightened of {roller.name}" if name == "frightened" else name
                aside = _AT_RANGE if name == "prone" and "ranged" in keywords else _IGNORE_THEIRS[name]
                yield Source(amount, aside, words, target.name, target.name)


def conditions_on_test(tester: Participant, target: str = "") -> Iterator[Source]:
    """What someone's own conditions give their test. ``target`` is their name, unless they are the roller."""
    creature = creature_of(tester.stats)
    scores = dict(creature.scores)
    # Of equal characteristics, one that takes no bane is the better.
    best = max(tester.uses, key=lambda key: (scores.get(key, -99), key not in ("might", "agility")), default="")
    for name in ("weakened", "restrained") if best in ("might", "agility") else ("weakened",):
        if creature.with_condition(name):
            yield Source(-1, _IGNORE_OWN[name], name, tester.name, target)


def idle_conditions(situation: Situation) -> Iterator[str]:
    """The roller's conditions that have a source and yet do nothing, in words."""
    name = situation.roller.name
    for each in creature_of(situation.roller.stats).conditions:
        if each.key in WITH_SOURCE and not (each.key == "grabbed" and escapes_grab(situation)):
            if each.source is None:
                yield f"{name} is {each.key}, but it is not said by whom, so it does nothing"
            elif _has_fallen(each.source, situation):
                yield f"{each.source} is down, so being {each.key} by them does nothing"
            elif not situation.targets:
                yield f"{name} is {each.key}, which does nothing until a target is chosen"


def reasons(sources: Sequence[Source]) -> tuple[str, ...]:
    """Such as "edge: Orc and Imp are prone"."""
    alike: dict[tuple[int, str], list[str]] = {}
    for each in sources:
        alike.setdefault((each.amount, each.condition), []).extend(filter(None, [each.whose]))
    words = []
    for (amount, condition), names in alike.items():
        names = list(dict.fromkeys(names))
        subject = f"{listed(names)} {'are' if len(names) > 1 else 'is'} " if names else ""
        words.append(f"{_AMOUNTS[amount]}: {subject}{condition}")
    return tuple(words)


def _own_conditions(situation: Situation, creature: Creature, strike: bool) -> Iterator[Source]:
    name, targets = situation.roller.name, situation.targets
    for key in ("prone", "restrained", "weakened"):
        if creature.with_condition(key) and (key != "prone" or strike):
            yield Source(-1, _IGNORE_OWN[key], key, name)
    for target in targets:
        if any(_is(each.source, target) for each in creature.with_condition("frightened")):
            yield Source(-1, _IGNORE_OWN["frightened"], f"frightened of {target.name}", name, target.name)
    for key, amount in (("taunted", -2), ("grabbed", -1)):
        sources = [
            each.source
            for each in creature.with_condition(key)
            if each.source and not _has_fallen(each.source, situation)
        ]
        spared = [source for source in sources if not any(_is(source, target) for target in targets)]
        if targets and spared and not (key == "grabbed" and escapes_grab(situation)):
            yield Source(amount, _IGNORE_OWN[key], f"{key} by {spared[0]}", name)


def _has_fallen(source: str, situation: Situation) -> bool:
    return any(source.casefold() == name.casefold() for name in situation.fallen)


def _is(source: str | None, who: Participant) -> bool:
    return source is not None and source.casefold() == who.name.casefold()
