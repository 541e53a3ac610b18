"""Badass Kung Fu Demigods, from part 2 of its author's design journal."""

from dataclasses import replace

from companion.dice.die import Die
from companion.dice.pool import NEVER, Keep, Pool
from companion.systems.check import SUCCESS, Check, Contest, Crowd, Outcome, Side, against_target
from companion.systems.controls import Choice, Group, Members, Need, Number, Setup, Toggle, modifier, opponent_of
from companion.systems.game import Game, Modes


def rule(setup: Setup) -> Check:
    exploding = setup["exploding"]
    if setup["target"] is not None:
        return against_target(_side(setup, exploding, outranks=False), setup["target"])
    rivals = [("", opponent_of(setup))] if setup["team"] is None else TEAM.named(setup)
    level = setup["power_level"]
    actor = _side(setup, exploding, outranks=all(level > rival["power_level"] for _, rival in rivals))
    contests = tuple(
        (name, Contest(actor=actor, opponent=_side(rival, exploding, outranks=rival["power_level"] > level)))
        for name, rival in rivals
    )
    if setup["team"] is None:
        return contests[0][1]
    outcomes = tuple(_beating(beaten, len(rivals)) for beaten in range(len(rivals) + 1))
    return Crowd(
        members=contests,
        actor=actor,
        formula=f"{actor.formula} vs a team of {len(rivals)}",
        outcomes=outcomes,
        counted=(SUCCESS,),
        judge=lambda beaten: outcomes[beaten],
    )


def _beating(beaten: int, size: int) -> Outcome:
    words, tone = {size: ("all", "good"), 0: ("none", "bad")}.get(beaten, (str(beaten), "mixed"))
    return Outcome(f"beats_{beaten}", f"Beats {words}", tone)


def _side(fighter: Setup, exploding: bool, outranks: bool) -> Side:
    boosted, busted, bonus_dice = fighter["boosted"] or outranks, fighter["busted"], fighter["bonus_dice"]
    kept = 2 + boosted - busted + fighter["champion"]
    die = Die(fighter["die"])
    pool = Pool(
        kept + bonus_dice,
        die,
        keep=Keep(kept) if bonus_dice else None,
        explode_on=die.top if exploding else NEVER,
        compound=True,
    )
    boost = "Boosted by Power Level" if outranks else "Boosted"
    reasons = (
        f"{boost} and Busted cancel" if boosted and busted else boost if boosted else "Busted" if busted else "",
        "Champion" if fighter["champion"] else "",
        f"{bonus_dice} bonus {'die' if bonus_dice == 1 else 'dice'}" if bonus_dice else "",
    )
    return Side(pool, (("modifier", fighter["modifier"]),), tuple(filter(None, reasons)))


CONTESTED = Need("to a contest, not to a roll against a target", lambda setup: setup["target"] is None)
DUEL = Need("to a single opponent, not to a team", lambda setup: setup["team"] is None)
FIGHTER = (
    Choice(
        key="die",
        label="Trait die",
        help="The Trait's die. Two are rolled and added.",
        default=8,
        options={sides: f"d{sides}" for sides in (4, 6, 8, 10, 12)},
        inline=True,
    ),
    Number(
        key="power_level",
        label="Power Level",
        help="The higher Power Level is Boosted, by any gap; the lower is not Busted. Our ruling: for either side.",
        default=1,
        low=1,
        high=10,
        needs=(CONTESTED,),
    ),
    modifier("modifier", "Modifier", "Added to the total. It is ours, for house rules: the game has none."),
    Toggle(key="champion", label="Champion", help="A Champion rolls and keeps one more die, whatever else applies."),
    Toggle(
        key="boosted",
        label="Boosted",
        help="Keeps three dice, however many causes it has. Boosted and Busted cancel.",
        tone="good",
        group=Group.FLEETING,
    ),
    Toggle(
        key="busted",
        label="Busted",
        help="Keeps one die, however many causes it has. Boosted and Busted cancel.",
        tone="bad",
        group=Group.FLEETING,
    ),
    Number(
        key="bonus_dice",
        label="Bonus dice",
        help="Rolled on top; the highest dice are kept. Our ruling: a Busted roll still gets them.",
        low=0,
        high=20,
        group=Group.FLEETING,
    ),
)
TEAM = Members(
    key="team",
    label="Team",
    help="One roll is opposed by each of them. Our ruling: Power Level Boosts it only if it outranks them all.",
    member="Opponent",
    fields=tuple(replace(control, needs=()) for control in FIGHTER),
    from_saved=True,
    needs=(CONTESTED,),
)
CONTROLS = (
    *FIGHTER,
    *(control.twin(CONTESTED, DUEL) for control in FIGHTER),
    TEAM,
    Number(
        key="target",
        label="Target",
        help="Meeting it is a success. There is no opponent, and Power Level does nothing.",
        default=None,
        low=-999,
        high=999,
        group=Group.RULES,
    ),
    Toggle(
        key="exploding",
        label="Exploding",
        help="From the author's other drafts; for both sides. "
        "Our ruling: a die on its highest face is rolled again and added to itself, before dice are kept.",
        group=Group.RULES,
    ),
)
MODES = Modes(
    "Against",
    "Every roll is opposed, by a character or by a die that the GM picks. A fixed target is for house rules.",
    plain="An opponent",
    options={"A target": {"target": 10}, "A team": {"team": []}},
)

GAME = Game("kung-fu", "Kung Fu Demigods", CONTROLS, rule, MODES)
