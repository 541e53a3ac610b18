"""The Power Roll with characters: abilities, tests and saving throws."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from companion.engine.controls import Control, Setup, as_opponent
from companion.engine.moves import Move
from companion.engine.roll import Roll
from companion.engine.situation import Hit, Situation
from companion.engine.table_rules import Controls, Opponents, Situated, Stats, TableRules, Targeting, Terms
from companion.games.power_roll import choices, tokens
from companion.games.power_roll.choices import kind_of
from companion.games.power_roll.controls import GROUP, HERO, TARGETS
from companion.games.power_roll.fight import edges, wounds
from companion.games.power_roll.fight.conditions import TRACKERS
from companion.games.power_roll.fight.creature import creature_of
from companion.games.power_roll.fight.situating import situated
from companion.games.power_roll.fight.stakes import FightStakes
from companion.games.power_roll.sheet import CHARACTERISTICS, STATS, adding

_SAVING_THROW = Move(id=-1, name="Saving throw", system="power-roll", setup={"saving_throw": True})
_TESTS = tuple(
    Move(id=-place, name=label, system="power-roll", setup={"kind": "test"}, uses=(key,))
    for place, (key, label) in enumerate(CHARACTERISTICS.items(), 2)
)
_ONE_ROLL = tuple(replace(each, label="Skill") if each.key == "skill" else each for each in GROUP.fields[1:])
_CHOICES = (
    *(choices.KIND, choices.TEST_BY, choices.TEST_SKILL, choices.SAVE_AGAINST),
    *(choices.minions_hit(choices.MOST_MINIONS), choices.attackers(choices.MOST_ATTACKERS)),
    *(*edges.CIRCUMSTANCES, *edges.SETTING_ASIDE),
)
_TARGETING = {
    "resisted": Targeting(role="tester", joined_by="on", controls=TARGETS.fields, resist=True),
    "named": Targeting(role="target", joined_by="on"),
    "ability": Targeting(role="target", joined_by="on", controls=TARGETS.fields),
    "group": Targeting(role="ally", joined_by="by", controls=_ONE_ROLL, answer=True, allies=True, chance="succeeds"),
    "opposed": Targeting(
        role="opponent", joined_by="against", controls=_ONE_ROLL, answer=True, most=1, chance="is beaten"
    ),
}


class PowerRollTable(TableRules):
    stats, trackers, usable = STATS, TRACKERS, CHARACTERISTICS
    kind, circumstances, reroll_pool, stakes = choices.KIND, edges.CIRCUMSTANCES, tokens.POOL, FightStakes
    choices, keywords = _CHOICES, ("melee", "ranged", "strike", "area")

    def implied(self, setup: Setup) -> Setup:
        if setup.get("saving_throw"):
            return {"kind": "save"}
        if setup.get("opposed"):
            return {"kind": "test", "test_by": "opposed"}
        if setup.get("group") is not None and not setup.get("resisted"):
            return {"kind": "test", "test_by": "group"}
        return {} if setup.get("difficulty", "none") == "none" else {"kind": "test"}

    def scene_with(self, values: Setup, named: Setup) -> dict[str, Any]:
        """A move that names a difficulty is a test made alone, unless it also names a group."""
        if named.get("difficulty", "none") != "none":
            values = {**values, "test_by": "alone"}
        return {**values, **named}

    def panel(self, controls: Controls, stats: Stats, base: Setup) -> Controls:
        hidden = {"saving_throw", "opposed", "difficulty", "targets", "group", "resisted"}
        offered: list[Control] = [choices.TEST_BY, choices.DIFFICULTY]
        # In Draw Steel a skill is chosen for each test, unless the move already brings one.
        if base["edition"] == "released" and not base["skill"]:
            hidden.add("skill")
            offered.append(choices.skill_choice(tuple(stats.get("skills", ()))))
        return *offered, *(each for each in controls if each.key not in hidden)

    def move_controls(self, controls: Controls) -> Controls:
        return replace(
            HERO[0], label="or fixed", help="The characteristic, for a move that uses none of the sheet’s."
        ), HERO[1]

    def standard_moves(self, stats: Stats, values: Setup) -> tuple[Move, ...]:
        released = values["edition"] == "released"
        tests = tuple(each for each in _TESTS if each.uses[0] in stats or (released and values["test_by"] == "group"))
        saves = _saves(stats) if "conditions" in stats else []
        return (*tests, *saves, _SAVING_THROW) if released and (tests or saves) else tests

    def from_sheet(self, stats: Stats, uses: Sequence[str], own: Setup) -> Setup:
        if own["saving_throw"]:
            return {"save_on": min(own["save_on"], stats["save_on"])} if "save_on" in stats else {}
        best = _best(stats, uses)
        if best is None or own["resisted"]:
            return {}
        given = adding(stats[best])
        if beyond := given.pop("bonus"):
            given["bonus"] = max(-99, min(99, own["bonus"] + beyond))
        return given

    def targeting(self, values: Setup) -> Targeting | None:
        if values["edition"] != "released":
            return _TARGETING["named"]
        if kind_of(values) == "ability" and values["resisted"]:
            return _TARGETING["resisted"]
        return _TARGETING.get(values["test_by"] if kind_of(values) == "test" else kind_of(values))

    def target_controls(self, targeting: Targeting, roller: Stats, target: Stats) -> Controls:
        counts = []
        if "minions" in target and not targeting.answer and (standing := creature_of(target).standing_now) > 1:
            counts.append(choices.minions_hit(standing))
        if "minions" in roller and targeting.role == "target" and (standing := creature_of(roller).standing_now) > 1:
            counts.append(choices.attackers(standing))
        return *counts, *targeting.controls

    def outward(self, stats: Stats) -> Stats:
        return {"minions": choices.MOST_MINIONS, "max_stamina": 1} if "minions" in stats else {}

    def can_answer(self, move: Move) -> bool:
        return self.with_implied(move.setup).get("kind") != "save"

    def setup(self, values: Setup, opponents: Opponents) -> Setup:
        kind = kind_of(values)
        setup = {**values, "saving_throw": kind == "save", "opposed": False, "difficulty": "none"}
        if kind == "test":
            return setup | _test_setup(values, opponents)
        if values["resisted"]:
            return setup | {"group": GROUP.of(opponents) or values["group"] or None}
        return setup | {"targets": TARGETS.of(opponents)} if len(opponents) > 1 else setup

    def situated(self, setup: Setup, values: Setup, situation: Situation) -> Situated:
        return situated(setup, values, situation)

    def further_rerolls(self, roll: Roll) -> list[tuple[str, str]]:
        return tokens.further_uses(roll)

    def without_rethrow(self, roll: Roll) -> Roll | None:
        return tokens.passed(roll)

    def taken_back(self, stats: Stats, hit: Hit, later: Sequence[Hit]) -> Stats:
        return wounds.taken_back(stats, hit.before, hit.after, {name for each in later for name in each.inflicted})

    def renamed(self, stats: Stats, old: str, new: str | None) -> Stats:
        return wounds.with_source_renamed(stats, old, new)

    def terms(self, stats: Stats, move: Move | None, base: Setup, values: Setup) -> Terms:
        terms: Terms = {}
        if best := _best(stats, move.uses if move and not values["resisted"] else ()):
            terms["characteristic"] = CHARACTERISTICS[best], base["characteristic"]
        if values["skill"] and values["test_skill"] and kind_of(values) == "test":
            terms["skill"] = values["test_skill"], 2
        return terms

    def title(self, values: Setup) -> tuple[str, str]:
        kind = kind_of(values)
        if kind != "test":
            return "Saving throw" if kind == "save" else "", ""
        if values["opposed"]:
            return "Opposed test", "opposed test"
        test = "group test" if values["test_by"] == "group" else "test"
        return f"{values['difficulty']} {test}".capitalize(), f"{values['difficulty']} {test}"

    def move_line(self, values: Setup) -> str:
        if values["resisted"]:
            return "test"
        return "" if kind_of(values) == "save" else f"{values['characteristic'] + values['bonus']:+}"

    def sheet_line(self, stats: Stats, foe: bool) -> str:
        return wounds.state_words(creature_of(stats), foe)

    def is_down(self, stats: Stats, foe: bool) -> bool:
        """A hero at 0 Stamina is dying, and goes on acting."""
        return (foe or "minions" in stats) and stats.get("stamina", 1) <= 0


def _saves(stats: Stats) -> list[Move]:
    """One for each effect on the sheet that a save ends. Its id follows from its name, so it outlasts the others."""
    against = dict.fromkeys(each.save for each in creature_of(stats).conditions if each.save)
    return [
        Move(
            id=-100 - zlib.crc32(name.encode()),
            name=f"Save against {name}",
            system="power-roll",
            setup={"saving_throw": True, "save_against": name},
        )
        for name in against
    ]


def _best(stats: Stats, uses: Sequence[str]) -> str | None:
    return max((key for key in uses if key in stats), key=lambda key: stats[key], default=None)


def _test_setup(values: Setup, opponents: Opponents) -> dict[str, object]:
    setup: dict[str, object] = {"skill": values["skill"] or bool(values["test_skill"])}
    if values["test_by"] == "opposed":
        return setup | {"opposed": True, **(as_opponent(opponents[0][1], HERO) if opponents else {})}
    if values["test_by"] == "group":
        setup["group"] = GROUP.of(opponents) or values["group"] or []
    return setup | {"difficulty": "medium" if values["difficulty"] == "none" else values["difficulty"]}
