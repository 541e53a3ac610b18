"""The Power Roll's controls."""

from dataclasses import replace

from companion.engine.controls import Choice, Layer, Members, Need, Number, SmallCount, Toggle, modifier
from companion.engine.game import Modes

RELEASED = Need("to the released edition", lambda setup: setup["edition"] == "released")
NOT_SAVING = Need("outside a saving throw", lambda setup: not setup["saving_throw"])
UNOPPOSED = Need("to a roll that is not opposed", lambda setup: not setup["opposed"])
ALONE = Need("outside a group test, whose members have their own", lambda setup: setup["group"] is None)
ONE_TARGET = Need("to a roll without targets", lambda setup: setup["targets"] is None)
OPPOSED = Need("to opposed rolls", lambda setup: setup["opposed"])
UNRESISTED = Need("to a roll that the targets do not make", lambda setup: not setup["resisted"])
TWO_D10 = Need("to the 2d10 editions", lambda setup: setup["edition"] != "2d6")

HERO = (
    Number(
        key="characteristic",
        label="Characteristic",
        help="The characteristic that the roll uses. It is added to the total.",
        low=-5,
        high=5,
        signed=True,
        defining=True,
    ),
    modifier("bonus", "Bonus", "All bonuses and penalties, stacked. It is added to the total."),
    Toggle(
        key="skill",
        label="Skill (+2)",
        help="A skill adds 2, once. Our ruling for the playtest: its post gives no value, so this is the released one.",
        needs=(TWO_D10,),
        defining=True,
    ),
    SmallCount(
        key="edges",
        label="Edges",
        help="One edge adds 2; two raise the tier instead (opposed: +4; 2d6: 1 each). Two count at most.",
        high=9,
        steps=("Edge", "Second edge"),
        tone="good",
        hotkey="E",
        layer=Layer.ROLL,
    ),
    SmallCount(
        key="banes",
        label="Banes",
        help="One bane takes 2; two lower the tier instead (opposed: -4; 2d6: 1 each). Two count at most.",
        high=9,
        steps=("Bane", "Second bane"),
        tone="bad",
        hotkey="B",
        layer=Layer.ROLL,
    ),
)
TARGETS = Members(
    key="targets",
    label="Targets",
    help="One roll for them all. A target's own edges and banes join those of the roll.",
    member="Target",
    fields=HERO[-2:],
    needs=(RELEASED, NOT_SAVING, UNOPPOSED, ALONE, UNRESISTED),
)
GROUP = Members(
    key="group",
    label="Group",
    help="Each member makes the test. The group succeeds if at least half of them do.",
    member="Hero",
    fields=tuple(replace(control, needs=()) for control in HERO),
    from_saved=True,
    needs=(RELEASED, NOT_SAVING, UNOPPOSED),
)
CONTROLS = (
    Choice(
        key="edition",
        label="Rules",
        help="The 2d10 playtest has tiers at 12 and 17, and the 2d6 draft at 8 and 11. Draw Steel, as released, adds "
        "tests and makes a natural 19 or 20 tier 3. Our ruling: even with a double bane.",
        default="playtest",
        options={"playtest": "2d10 playtest", "released": "Draw Steel", "2d6": "2d6 draft"},
        layer=Layer.HOUSE,
    ),
    *(replace(control, needs=(*control.needs, NOT_SAVING, ALONE)) for control in HERO),
    Toggle(
        key="saving_throw",
        label="Saving throw",
        help="One d10, with no edge, bane or bonus.",
        needs=(RELEASED,),
        defining=True,
    ),
    Number(
        key="save_on",
        label="Saves on",
        help="The lowest face that saves. Some features lower it.",
        default=6,
        low=1,
        high=10,
        needs=(Need("to saving throws", lambda setup: setup["saving_throw"]),),
    ),
    Toggle(
        key="opposed",
        label="Opposed",
        help="The higher total wins. Our ruling: a natural 19 or 20 has no special effect.",
        layer=Layer.SCENE,
        opposing=True,
        needs=(RELEASED, NOT_SAVING),
    ),
    *(control.twin(OPPOSED) for control in HERO),
    Choice(
        key="difficulty",
        label="Difficulty",
        help="Makes the roll a test. A natural 19 or 20 is always a success with a reward.",
        default="none",
        options={"none": "Not a test", "easy": "Easy test", "medium": "Medium test", "hard": "Hard test"},
        layer=Layer.SCENE,
        needs=(RELEASED, NOT_SAVING, UNOPPOSED, ONE_TARGET, UNRESISTED),
    ),
    Choice(
        key="tier",
        label="Tier",
        help="For a feature that changes the tier. Our ruling: it acts last, and only a fixed one beats a natural 19.",
        default="rolled",
        options={"rolled": "As rolled", "raised": "One higher", "lowered": "One lower"}
        | {tier: f"Always {tier}" for tier in (1, 2, 3)},
        layer=Layer.ROLL,
        challenge=True,
        further=True,
        needs=(RELEASED, NOT_SAVING, UNOPPOSED, ALONE),
    ),
    Toggle(
        key="resisted",
        label="Targets test",
        help="The ability makes each target roll a test, whose tier says what happens to them.",
        defining=True,
        further=True,
        needs=(RELEASED, NOT_SAVING, UNOPPOSED),
    ),
    TARGETS,
    GROUP,
)
MODES = Modes(
    "Kind",
    "In an opposed roll the higher total wins; our ruling is that naturals do nothing. A saving throw is one d10.",
    plain="Ability or test",
    options={
        "Several targets": {"targets": [{}, {}]},
        "Group test": {"group": [], "difficulty": "medium"},
        "Opposed": {"opposed": True},
        "Saving throw": {"saving_throw": True},
    },
    needs=(RELEASED,),
)
