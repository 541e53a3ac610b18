"""The Power Roll with characters: abilities, tests and saving throws."""

import zlib
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from companion.engine.character_rules import CharacterRules, Description, Opponents, Targeting
from companion.engine.conditions import SAVE_AGAINST, conditions_in
from companion.engine.controls import MOST_MODIFIER, Choice, Controls, Layer, Setup, Stats, as_opponent
from companion.engine.moves import Move
from companion.games.power_roll.controls import (
    A_TEST,
    ABILITY,
    BONUS,
    CHARACTERISTIC,
    GROUP,
    NO_CRITICAL,
    OUTSIDE_GROUP_ROLL,
    RESISTED,
    ROLLERS_MODIFIERS,
    SAVING_THROW,
    SKILL_BONUS,
    SYSTEM,
    TARGETS,
    TEST,
    is_draw_steel,
    is_resisted,
    is_test_by,
    kind_of,
)
from companion.games.power_roll.maneuvers import MANEUVERS
from companion.games.power_roll.sheet import CHARACTERISTICS, STATS, values_for_score


class _AnyName(Choice, frozen=True):
    """A choice that takes any name, because its options depend on who rolls."""

    def accepts(self, value: object) -> bool:
        return isinstance(value, str)


_TEST_SKILL = _AnyName(
    key="test_skill",
    label="Skill (+2)",
    help="A skill that applies adds 2 to this test.",
    default="",
    options={"": "No skill", "skill": "Any skill"},
    has_off_option=True,
    layer=Layer.ROLL,
    needs=(A_TEST, OUTSIDE_GROUP_ROLL),
)
_SAVE_AGAINST = _AnyName(key=SAVE_AGAINST, label="Against", help="What a success ends.", default="", options={})
# Built-in moves have ids from -1 down, because stored moves count up from 1.
_HIGHEST_SAVE_ID = -100  # Saves against effects go from here down, clear of the plain save and the tests.
_PLAIN_SAVE = Move(id=-1, name="Saving throw", system=SYSTEM, setup={"kind": SAVING_THROW})
_TESTS = tuple(
    Move(id=-place, name=label, system=SYSTEM, setup={"kind": TEST}, stats_to_add=(key,))
    for place, (key, label) in enumerate(CHARACTERISTICS.items(), 2)
)
# What can be set for an ally or an opponent in a test: all but the characteristic, which comes from their own move.
_, _BONUS, _SKILL, *_EDGES_AND_BANES = GROUP.fields
_OTHER_ROLLERS_CONTROLS = (_BONUS, replace(_SKILL, label="Skill"), *_EDGES_AND_BANES)


def _can_answer_a_test(move: Move) -> bool:
    """Return whether a move can be rolled in a group test or an opposed one. A save cannot, and nor can a maneuver."""
    return move.setup.get("kind") != SAVING_THROW and move not in MANEUVERS


_NAMED_ONLY = Targeting(role="target", joined_by="on")  # Targets who are named, but have no controls of their own.
_TARGETS = Targeting(role="target", joined_by="on", controls=TARGETS.fields)
_RESISTING_TARGETS = Targeting(role="tester", joined_by="on", controls=TARGETS.fields, targets_roll_instead=True)
# With ``targets_answer``, each of those who are chosen rolls a move of their own.
_TARGETING_BY_TEST = {
    "group": Targeting(
        role="ally",
        joined_by="by",
        controls=_OTHER_ROLLERS_CONTROLS,
        targets_answer=True,
        move_can_answer=_can_answer_a_test,
        is_group=True,
        odds_heading="succeeds",
    ),
    "opposed": Targeting(
        role="opponent",
        joined_by="against",
        controls=_OTHER_ROLLERS_CONTROLS,
        targets_answer=True,
        move_can_answer=_can_answer_a_test,
        most_targets=1,
        odds_heading="chance to beat",
    ),
}


_FIXED_SCORE = replace(
    CHARACTERISTIC, label="Fixed score", help="The characteristic, for a move that uses none of the sheet’s."
)


class PowerRollCharacters(CharacterRules):
    stat_controls = STATS
    addable_stat_labels = CHARACTERISTICS
    move_controls = ()
    optional_move_controls = (_FIXED_SCORE, BONUS)
    extra_controls = (_TEST_SKILL, _SAVE_AGAINST)

    def controls_to_offer(self, controls: Controls, stats: Stats, base: Setup) -> Controls:
        """Return the controls to offer a character. In Draw Steel, a list of their skills replaces the Skill switch.

        ``base`` holds the values of their move, before any change for this roll.
        """
        # Whether the targets make the roll is a part of the move, so it is set on the sheet and not for one roll.
        # So is whether it can be a critical hit, which only a main action can.
        offered = [control for control in controls if control not in (RESISTED, NO_CRITICAL)]
        # In Draw Steel a skill is chosen for each test, unless the move already brings one.
        if is_draw_steel(base) and not base["skill"]:
            skill_choice = _skill_choice(tuple(stats.get("skills", ())))
            without_skill_switch = [control for control in offered if control.key != "skill"]
            return (skill_choice, *without_skill_switch)
        return tuple(offered)

    def standard_moves(self, stats: Stats, foe: bool, values: Setup) -> tuple[Move, ...]:
        """Return the moves that a character has without saving them.

        They have a test for each characteristic on their sheet. Draw Steel adds a save against each effect on them
        that a save ends, and a plain saving throw; and for a foe with Might, the three maneuvers.
        ``values`` are the controls as they are now set.
        """
        tests = tuple(test for test in _TESTS if test.stats_to_add[0] in stats)  # Each uses one characteristic.
        if not is_draw_steel(values):
            return tests
        # Whoever calls for a group test needs no characteristics of their own.
        if values["test_by"] == "group":
            tests = _TESTS
        saves = _saves(stats)
        if foe and "might" in stats:
            return *tests, *saves, _PLAIN_SAVE, *MANEUVERS
        if tests or saves:
            return *tests, *saves, _PLAIN_SAVE
        return ()  # An empty sheet gets no list of moves, not even the plain save.

    def values_from_sheet(self, stats: Stats, stats_to_add: Sequence[str], values_before_sheet: Setup) -> Setup:
        """Return the values that a character's sheet gives a move.

        A save gets the lower, and so easier, of the sheet's and the move's numbers to save on. Any other move gets the
        highest of the characteristics that it can add.
        """
        if values_before_sheet["kind"] == SAVING_THROW:
            if "save_on" in stats:
                return {"save_on": min(values_before_sheet["save_on"], stats["save_on"])}
            return {}
        best = _best_characteristic(stats, stats_to_add)
        if best is None or values_before_sheet["resisted"]:  # Its targets roll a resisted move, with their own sheets.
            return {}
        values = values_for_score(stats[best])  # A score of 7 gives {"characteristic": 5, "bonus": 2}.
        excess = values.pop("bonus")
        if excess:  # The part of a score beyond -5 or 5 joins the move's own bonus.
            bonus = values_before_sheet["bonus"] + excess
            values["bonus"] = max(-MOST_MODIFIER, min(MOST_MODIFIER, bonus))
        return values

    def targeting(self, values: Setup) -> Targeting | None:
        """Return whom this kind of roll can be aimed at, and what they do; or None if it has no targets."""
        if not is_draw_steel(values):  # In an earlier edition, targets have names but no controls of their own.
            return _NAMED_ONLY
        if values["kind"] == SAVING_THROW:
            return None
        if values["kind"] == TEST:
            return _TARGETING_BY_TEST.get(values["test_by"])  # A test that is made alone has none.
        if values["resisted"]:
            return _RESISTING_TARGETS
        return _TARGETS

    def setup_with_targets(self, values: Setup, opponents: Opponents) -> Setup:
        """Return the roller's values with their chosen skill switched on, and with the others in the roll put in.

        ``opponents`` has the name and values of each creature who was chosen, even an ally. They become the opponent
        of an opposed test, the ``group`` of a group test or of a resisted ability, or an ability's ``targets``.
        """
        setup = dict(values)
        if kind_of(values) == TEST and values["test_skill"]:
            setup["skill"] = True
        if not opponents:
            return setup
        if is_test_by(values, "opposed"):
            _, opponents_values = opponents[0]
            setup |= as_opponent(opponents_values, controls=ROLLERS_MODIFIERS)
        elif is_test_by(values, "group") or is_resisted(values):
            setup["group"] = GROUP.value_for(opponents)
        elif len(opponents) > 1:  # A lone target needs no list: their edges and banes are simply the roll's.
            setup["targets"] = TARGETS.value_for(opponents)
        return setup

    def describe(self, stats: Stats, move: Move | None, base: Setup, values: Setup) -> Description:
        """Name the kind of roll, and the characteristic and the skill that its bonuses come from.

        ``base`` is ``values`` before this roll's changes.
        """
        terms = {}  # For a modifier, the name to show it by and its amount, as in "characteristic": ("Might", 2).
        if move and not values["resisted"]:  # A resisted move is rolled by its targets, with their own sheets.
            best = _best_characteristic(stats, move.stats_to_add)
            if best:
                terms["characteristic"] = CHARACTERISTICS[best], base["characteristic"]
        if kind_of(values) == ABILITY:
            return Description(modifier_names=terms)
        if kind_of(values) == SAVING_THROW:
            return Description(title="Saving throw", modifier_names=terms)
        # The only kind left is a test.
        uses_a_skill = values["skill"]
        skill_name = values["test_skill"]
        if uses_a_skill and skill_name:
            terms["skill"] = skill_name, SKILL_BONUS
        difficulty = values["difficulty"]
        test_names = {"alone": f"{difficulty} test", "group": f"{difficulty} group test", "opposed": "opposed test"}
        test_name = test_names[values["test_by"]]
        # A roll with no name is called "Hard test". One with a name is called "Climb, hard test".
        return Description(title=test_name.capitalize(), words_after_name=test_name, modifier_names=terms)

    def numbers_in_short(self, values: Setup) -> str:
        """Return the text beside a move's name: what it adds, such as "+2".

        It is "test" for a move that its targets roll, and empty for a save, which adds nothing.
        """
        if values["resisted"]:
            return "test"
        if kind_of(values) == SAVING_THROW:
            return ""
        return f"{values['characteristic'] + values['bonus']:+}"


@lru_cache(maxsize=64)
def _skill_choice(skills: tuple[str, ...]) -> Choice:
    """Return the control for a test's skill, with one character's own ``skills`` added to its options."""
    options = dict(_TEST_SKILL.options)
    for skill in skills:
        options[skill] = skill  # A skill's name is both its id and its label.
    return replace(_TEST_SKILL, options=options)


def _saves(stats: Stats) -> list[Move]:
    """Return a saving throw for each effect on a creature that a save ends, such as "Save against dazed".

    A move's id is made from the effect's name, so it stays the same while other effects come and go. It is negative,
    like that of every built-in move, so it cannot clash with a stored move's.
    """
    # A condition that no save ends has no ``save_name``.
    effects = dict.fromkeys(condition.save_name for condition in conditions_in(stats) if condition.save_name)
    return [
        Move(
            id=_HIGHEST_SAVE_ID - zlib.crc32(effect.encode()),
            name=f"Save against {effect}",
            system=SYSTEM,
            setup={"kind": SAVING_THROW, SAVE_AGAINST: effect},
        )
        for effect in effects
    ]


def _best_characteristic(stats: Stats, uses: Sequence[str]) -> str | None:
    """Return the highest of the characteristics that a move ``uses``, or None if the sheet has none of them."""
    on_sheet = [characteristic for characteristic in uses if characteristic in stats]
    return max(on_sheet, key=lambda characteristic: stats[characteristic], default=None)
