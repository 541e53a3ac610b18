"""Runepunk, from "RPG Building: Runepunk #4" on the blog Domains of the Chosen."""

from bisect import bisect_right

from companion.dice.capped_explosion import CappedExplosion
from companion.dice.die import Die
from companion.dice.pool import Pool
from companion.systems.check import FAILED, SUCCESS, Check, Contest, Outcome, Reroll, Side, Solo, Verdict
from companion.systems.controls import Choice, Group, Need, Number, Setup, Toggle, modifier
from companion.systems.game import Game

DIFFICULTIES = {
    "easy": 5,
    "routine": 3,
    "standard": 0,
    "hard": -3,
    "harder": -5,
    "extremely-hard": -10,
    "heroic": -15,
    "epic": -20,
    "legendary": -25,
    "mythical": -30,
}
LEVELS = (15, 20, 30, 50)
OUTCOMES = (
    Outcome("critical_failure", "Critical failure", "dire"),
    FAILED,
    Outcome("success_1", "Success 1", "mixed", (SUCCESS,)),
    Outcome("success_2", "Success 2", "good", (SUCCESS,)),
    Outcome("success_3", "Success 3", "great", (SUCCESS,)),
    Outcome("success_4", "Success 4", "best", (SUCCESS,)),
)
REROLL = Reroll("Re-roll", "one re-roll in hand", barred="A 1 on the Chaos die forbids re-rolls.")


def rule(setup: Setup) -> Check:
    difficulty = setup["difficulty"]
    action = _side((difficulty.replace("-", " "), DIFFICULTIES[difficulty]), ("modifier", setup["modifier"]))
    if not setup["opposed"]:
        return Solo(
            actor=action,
            outcomes=OUTCOMES,
            judge=lambda _, total: Verdict(OUTCOMES[bisect_right((6, *LEVELS), total)]),
            reroll=REROLL,
        )

    own, per_level = ("modifier", setup["vs_modifier"]), setup["per_level"]
    reactions = [_side(own, (f"action’s level {level}:", level * per_level)) for level in range(len(LEVELS) + 1)]
    return Contest(
        actor=action,
        opponent=_side(own, reason=f"{per_level:+} for each level of the action" if per_level else ""),
        answer=lambda total: reactions[bisect_right(LEVELS, total)],
        reroll=REROLL,
    )


def _side(*modifiers: tuple[str, int], reason: str = "") -> Side:
    """The Chaos die stops exploding once the total, modifiers included, has reached the highest level."""
    ceiling = LEVELS[-1] - sum(amount for _, amount in modifiers)
    return Side(CappedExplosion(Pool(3, Die(6)), Die(8), "Chaos die", ceiling), modifiers, (reason,) if reason else ())


OPPOSED = Need("to opposed rolls", lambda setup: setup["opposed"])
CONTROLS = (
    Choice(
        key="difficulty",
        label="Difficulty",
        help="Added to the total. Our ruling: every outcome, critical failure too, reads the modified total.",
        default="standard",
        challenge=True,
        options={
            name: f"{name.replace('-', ' ').capitalize()} ({f'{amount:+}' if amount else 0})"
            for name, amount in DIFFICULTIES.items()
        },
    ),
    modifier("modifier", "Modifier", "Everything else that is added to the total."),
    Toggle(
        key="opposed",
        label="Opposed",
        help="The action is rolled, then a reaction with no difficulty. The higher total wins.",
        group=Group.RULES,
    ),
    modifier("vs_modifier", "Modifier", "Added to the reaction's total.", OPPOSED),
    Number(
        key="per_level",
        label="Per level",
        help="The action's level of success (0 to 4) times this is added to the reaction. "
        "Our ruling: a better action is harder to answer, so it is -1. The post's literal reading is +1.",
        default=-1,
        low=-10,
        high=10,
        signed=True,
        group=Group.RULES,
        needs=(OPPOSED,),
    ),
)

REMINDER = (
    "An 8 on the Chaos die adds another, until the total reaches 50.\n\n"
    "A 1 on the first Chaos die forbids a re-roll. The table keeps track of who has one."
)

GAME = Game("runepunk", "Runepunk", CONTROLS, rule, sides=("Action", "Reaction"), reminder=REMINDER)
