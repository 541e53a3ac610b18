"""What each audience sees of a roll, before and after it is made. What they may not know is absent from their view."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from msgspec import Struct, structs

from companion.engine.chances import Odds
from companion.engine.check import Check, Contest, Crowd
from companion.engine.roll import ACTOR, Hand, Roll
from companion.engine.situation import Hit, Participant, Wording
from companion.engine.stakes import NO_FORECAST, Forecast, Stakes
from companion.errors import InputError
from companion.gameplay.choosing.resolving import ResolvedRoll
from companion.gameplay.choosing.targets import ResolvedTarget
from companion.gameplay.rolls.rerolling import RerollOffer, reroll_offers
from companion.gameplay.table import Table
from companion.storage.characters import GM, GM_ID
from companion.storage.entry import Entry

NOBODY = 0  # As a player: a phone that has no character.


@dataclass(frozen=True)
class Audience:
    """The GM; or a ``player``, by their character's id; or, with neither, everyone who can see the player display.

    ``own_scene`` is for a player's view of a roll whose difficulty and opponent they have typed in themselves.
    """

    table: Table
    gm: bool = False
    player: int | None = None
    own_scene: bool = False

    def sees(self, character_id: int) -> bool:
        """Whether they may know a character's numbers. An opponent who has no sheet counts as the GM."""
        if self.gm or character_id == self.player:
            return True
        character = self.table.characters.get(character_id)
        if character is None or character.foe:
            return self.table.options.show_foes
        return self.player is None or (character_id == GM_ID and self.own_scene)

    def knows(self, target: ResolvedTarget) -> bool:
        return self.sees(target.character.id if target.character else GM_ID)

    def knows_all(self, roll: ResolvedRoll) -> bool:
        return all(map(self.knows, roll.targets))

    def sees_odds(self, roll: ResolvedRoll) -> bool:
        """Where the targets roll, the odds are theirs, and their numbers could be read from them."""
        return not (roll.targeting and roll.targeting.resist) or self.knows_all(roll)

    def stakes(self, roll: ResolvedRoll) -> Stakes:
        """The roll's, with each target whose numbers are hidden taken to have no sheet."""
        if self.knows_all(roll):
            return roll.stakes
        targets = (
            each.participant if self.knows(each) else Participant(name=each.name, chosen=each.target.overrides)
            for each in roll.targets
        )
        return roll.game.table.stakes(structs.replace(roll.situation, targets=tuple(targets)))


class PlannedView(Struct, frozen=True, kw_only=True):
    """A roll before it is made. While there are no ``odds``, ``instead`` says why. With no formula, it is not shown."""

    who: str = ""
    heading: str = ""
    formula: str = ""
    why: str = ""
    notes: tuple[str, ...] = ()
    odds: Odds | None = None
    forecast: Forecast = NO_FORECAST
    instead: str = ""


class RollView(Struct, frozen=True, kw_only=True):
    """A stored roll. ``damage`` and ``results`` say what it did, ``steps`` are the arithmetic.

    ``remarks`` are the GM's own. It is ``with_others`` if anyone but the roller threw dice, and ``grouped`` if
    its results list several members.
    """

    id: int
    at: datetime
    who: str
    label: str
    summary: str
    voided: bool
    secret: bool = False
    with_others: bool = False
    grouped: bool = False
    heading: str = ""
    detail: str = ""
    tone: str = "muted"
    marks: tuple[str, ...] = ()
    damage: str = ""
    reasons: tuple[str, ...] = ()
    results: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()
    hands: tuple[Hand, ...] = ()
    remarks: tuple[str, ...] = ()
    rerolls: tuple[RerollOffer, ...] = ()

    @property
    def title(self) -> str:
        return " · ".join(filter(None, [self.who, self.heading]))


def planned_view(
    roll: ResolvedRoll, odds: Odds | str, audience: Audience, concealed: bool, forecast: Forecast | None = None
) -> PlannedView:
    """``odds`` may be the reason why there are none. A ``concealed`` roll is shown to the GM alone.

    ``forecast`` is the GM's, if that has already been worked out.
    """
    if concealed and not audience.gm:
        return PlannedView(instead="The GM is keeping this roll secret.")
    if not audience.sees(roll.character.id):
        return PlannedView(instead="The foes’ turn")
    stakes = audience.stakes(roll)
    notes = tuple(roll.notes if audience.gm else roll.plain_notes(stakes))
    try:
        check = roll.check
    except InputError as error:
        return PlannedView(who=roll.character.name, heading=roll.heading, notes=notes, instead=str(error))
    known = {each.name: audience.knows(each) for each in roll.targets}
    opponent_known = all(known.values()) if known else audience.sees(GM_ID)
    formula, why = check.formula, check.why
    if not audience.sees_odds(roll):
        formula, odds = "The targets’ test", "Each target rolls a test."
    if isinstance(check, Contest) and not opponent_known:
        formula, why = f"{check.actor.formula} vs {roll.names.opponent or 'an opponent'}", check.actor.why
    return PlannedView(
        who=roll.character.name,
        heading=roll.heading,
        formula=formula,
        why=why,
        notes=notes,
        odds=None if isinstance(odds, str) else _visible_odds(check, odds, known, opponent_known),
        forecast=NO_FORECAST if isinstance(odds, str) else _visible_forecast(roll, stakes, odds, forecast),
        instead=odds if isinstance(odds, str) else "",
    )


def roll_view(entry: Entry, audience: Audience, hits: Sequence[Hit] | None = None) -> RollView:
    """To anyone but the GM, a secret roll is the GM's, whoever made it. ``hits`` take the place of the entry's."""
    roll = entry.roll
    if roll is None or (entry.secret and not audience.gm):
        who = entry.who if audience.gm else GM.name
        return RollView(
            id=entry.id,
            at=entry.at,
            who=who,
            label="Secret",
            summary="rolled in secret",
            voided=entry.voided,
            secret=True,
        )

    def sees(owner: str) -> bool:
        return audience.sees(entry.character_id if owner == ACTOR else entry.origin.members.get(owner, GM_ID))

    # A roll of format 1 does not say whose its steps are, so where several people threw, only the GM has them.
    owners = roll.owners or (ACTOR if len(roll.hands) == 1 else None,) * len(roll.steps)
    steps = [
        text
        for owner, text in zip(owners, roll.steps, strict=True)
        if audience.gm or (owner is not None and sees(owner))
    ]
    offers = reroll_offers(entry, audience.table)
    if not audience.gm:
        offers = [each for each in offers if each.side == ACTOR and entry.character_id == audience.player]
    hits = entry.hits if hits is None else hits
    words = {
        hit.name: hit.actual if audience.sees(hit.character or GM_ID) else hit.plain for hit in hits if sees(ACTOR)
    }
    damage, results = _results(roll, words)
    if entry.applied and not (audience.gm or entry.misapplied or entry.applied.impact.automatic):
        results += [
            f"{hit.name}: {hit.change}" for hit in entry.applied.impact.changes if audience.sees(hit.character or GM_ID)
        ]
    hands = [hand for hand in roll.hands if sees(hand.owner)]
    if roll.impact and roll.impact.dice and hands and sees(ACTOR):
        hands[0] = Hand(hands[0].owner, hands[0].dice + roll.impact.dice)
    return RollView(
        id=entry.id,
        at=entry.at,
        who=entry.who,
        heading=entry.heading,
        label=roll.label,
        detail=roll.detail,
        tone=roll.tone,
        summary=roll.summary if sees(ACTOR) or len(roll.hands) > 1 else f"total {roll.total}",
        voided=entry.voided,
        with_others=len(roll.hands) > 1 and not roll.in_series,
        grouped=bool(roll.parts) and not roll.in_series,
        marks=tuple(entry.marks),
        damage=damage,
        reasons=entry.origin.names.reasons if sees(ACTOR) else (),
        results=tuple(results),
        steps=tuple(steps),
        hands=tuple(hands),
        remarks=tuple(filter(None, [*entry.amendments, entry.note])) if audience.gm else (),
        rerolls=tuple(offers),
    )


def marked_value(entry: Entry | None, roll: ResolvedRoll) -> int | None:
    """Where an entry fell in a roll's spread, if it is that very roll: the same character, move and setup."""
    if not (entry and entry.roll):
        return None
    same_roll = (entry.character_id, entry.system, entry.what) == (roll.character.id, roll.game.id, roll.what)
    if not same_roll or roll.game.salvage(entry.roll.setup) != roll.setup:
        return None
    return entry.roll.total if entry.roll.margin is None else entry.roll.margin


def _visible_odds(check: Check, odds: Odds, known: dict[str, bool], opponent_known: bool) -> Odds:
    """The chance against someone is the roller's to know. A spread of margins, or an ally's own odds, is not."""
    if isinstance(check, Contest) and not opponent_known:
        return replace(odds, spread=None)
    if isinstance(check, Crowd) and not check.actor:
        return replace(odds, parts=tuple((name, part) for name, part in odds.parts if known.get(name, opponent_known)))
    return odds


def _visible_forecast(roll: ResolvedRoll, stakes: Stakes, odds: Odds, the_gms: Forecast | None) -> Forecast:
    if stakes is roll.stakes:
        return the_gms or stakes.forecast(odds)
    return stakes.forecast(odds).without_potencies()


def _results(roll: Roll, words: dict[str, Wording]) -> tuple[str, list[str]]:
    """The damage, if that is the same for all; and what else the roll does, with who got each outcome."""
    apart, alike = roll.outcomes_apart, set(words.values())
    if roll.in_series:
        return "", [f"{name}: {each.text}" for name, each in words.items() if each.text]
    if len(roll.hands) > 1 and roll.parts and all(hand.owner == ACTOR for hand in roll.hands):
        squad = Counter(part.label for part in sorted(roll.parts, key=lambda part: -part.total))
        return "", [", ".join(f"{label} ×{times}" for label, times in squad.items())]
    damage, lines = "", []
    if not apart and len(alike) == 1:
        only = alike.pop()
        damage, lines = only.damage, list(filter(None, [only.rest]))
    names: dict[str, list[str]] = {}
    for part in roll.parts:
        label = part.label or part.outcome.replace("_", " ").capitalize()
        effect = words.get(part.name, Wording()).text if apart else ""
        met = "" if part.met is None else f" against {part.met}"
        # Where they did not share one throw, each member's total matters.
        whom = part.name if apart and len(roll.hands) == 1 else f"{part.name} ({part.total}{met})"
        names.setdefault(", ".join(filter(None, [label, effect])), []).append(whom)
    for name, own in words.items() if not apart and len(alike) > 1 else ():
        names.setdefault(own.text, []).append(name)
    return damage, lines + [f"{what}: {', '.join(whom)}" for what, whom in names.items()]
