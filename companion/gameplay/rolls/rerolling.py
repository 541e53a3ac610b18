"""Who may re-roll a stored roll, what it costs them, and which of its dice stand.

A ``side`` here says whose dice in the roll are meant: ACTOR, OPPONENT or a member's name.
"""

from msgspec import Struct

from companion.dice.faces import Draw
from companion.engine.counters import FOES_SIDE, HEROES_SIDE, SIDE_NAMES
from companion.engine.game import Game
from companion.engine.roll import ACTOR, OPPONENT, Roll, Shape
from companion.engine.second_throws import second_throw_of
from companion.gameplay.audience import Audience
from companion.gameplay.history.roll_view import is_kept_from, name_of_side
from companion.gameplay.rolls.refusals import edit_refusal
from companion.gameplay.table import Table
from companion.storage.characters import NOBODY, Character
from companion.storage.entry import Entry

_LONGEST_NAME_ON_A_BUTTON = 14  # With more letters, a contest's two re-rolls would not fit side by side.


class RerollOffer(Struct, frozen=True):
    """A re-roll that the rules give.

    ``refusal`` is why it cannot be taken, and is empty if it can.
    """

    side: str
    label: str
    refusal: str


class RerollCounter(Struct, frozen=True):
    """The counter that a re-roll spends.

    ``holder`` is a character's id, or a side of the table. ``left`` is None if the counter is not being counted.
    """

    holder: int
    counter: str
    left: int | None


class _Candidate(Struct, frozen=True):
    """A re-roll that a roll's rules name. ``why_barred`` says why the dice that fell forbid it, and is empty if not."""

    side: str
    label: str
    why_barred: str = ""


def reroll_offers(entry: Entry, table: Table) -> list[RerollOffer]:
    """Return an offer for each thrower whom the rules give a re-roll, even one that cannot be taken now.

    If re-rolls are paid from a shared counter, such as hero tokens, only those who share it are offered one.
    """
    roll = entry.roll
    game = table.games.get(entry.system)
    if roll is None:  # It is secret.
        return []
    counter_shared_by = None  # The heroes or the foes, if one of them shares a counter for re-rolls.
    if game and game.reroll_rules.counter:
        counter_shared_by = game.reroll_rules.counter.side
    offers = []
    for candidate in _candidates(roll, game):
        thrower = candidate.side  # ACTOR, OPPONENT or a member's name.
        if not counter_shared_by or _heroes_or_foes(entry, table, thrower) == counter_shared_by:
            offers.append(_offer(entry, table, candidate))
    return offers


def _candidates(roll: Roll, game: Game | None) -> list[_Candidate]:
    """Return the re-rolls that a roll's rules name: for the roller, the opponent, or members of a group."""
    label = roll.reroll_label  # What the game calls a re-roll. Empty if this kind of roll has none.
    candidates = []
    if label:
        candidates.append(_Candidate(ACTOR, label, roll.why_reroll_barred))
    if not roll.line_owners:  # Campaign format 1 did not record who threw each die, so only the roller can throw again.
        return candidates
    if label and roll.shape is Shape.CONTEST:
        candidates.append(_Candidate(OPPONENT, label, roll.why_opponent_reroll_barred))
    if game:  # It may offer more, such as a hero token for a failed save or for one member of a group.
        for side, further_label in game.reroll_rules.further_offers(roll):
            candidates.append(_Candidate(side, further_label))
    return candidates


def players_reroll(entry: Entry, table: Table, character_id: int) -> RerollOffer | None:
    """Return the one re-roll that a player's phone is offered: that of their own dice, in a roll that they made.

    It is None if the roll has no such offer, or is kept from them because it is secret or involves a hidden foe.
    """
    if entry.character_id != character_id or is_kept_from(entry, Audience(table, player_id=character_id)):
        return None
    return next((offer for offer in reroll_offers(entry, table) if offer.side == ACTOR), None)


def reroll_refusal(entry: Entry, table: Table, side: str) -> str:
    """Return why that side cannot re-roll; empty if it can."""
    if refusal := edit_refusal(entry):
        return refusal
    for offer in reroll_offers(entry, table):
        if offer.side == side:
            return offer.refusal
    return "These rules have no re-roll."


def reroll_counter_of(entry: Entry, table: Table, side: str) -> RerollCounter | None:
    """Return the counter that would pay for re-rolling one ``side`` of a stored roll, or None if there is none.

    ``side`` is whose dice they are: ``ACTOR``, ``OPPONENT`` or a member's name. It is unrelated to ``counter.side``.
    """
    game = table.games.get(entry.system)
    if game is None or game.reroll_rules.counter is None:
        return None
    counter = game.reroll_rules.counter
    if counter.side is not None:  # The heroes or the foes share the counter.
        holder = counter.side
    elif owner := _owner(entry, table, side):  # Each character has their own.
        holder = owner.id
    else:
        return None
    return RerollCounter(holder, counter=counter.name, left=table.counter_value(holder, game.id, counter.name))


def standing_dice(entry: Entry, game: Game, side: str) -> list[Draw]:
    """Return the faces that the new roll keeps when ``side`` re-rolls: everyone else's.

    A homebrew's second throw keeps them all, as its record has the first throw too.
    """
    draws = entry.draws
    setup = game.setup_of(entry.versions[-1].roll)
    if second_throw_of(game.check(setup)):
        return draws
    if side == ACTOR:
        return [draw for draw in draws if not draw.thrown_by_actor]
    if side == OPPONENT:
        return [draw for draw in draws if draw.thrown_by_actor]
    return [draw for draw in draws if draw.thrower != side]


def _owner(entry: Entry, table: Table, side: str) -> Character | None:
    """Return the character who threw one side's dice, or None if they have no sheet.

    ``side`` is ACTOR, OPPONENT or a member's name.
    """
    id_by_name = entry.origin.member_ids  # It has the roll's targets, and so includes a contest's opponent.
    if side == ACTOR:
        return table.characters.get(entry.character_id)
    if side == OPPONENT:
        opponent_id = next(iter(id_by_name.values()), NOBODY)  # A contest has at most one target.
        return table.characters.get(opponent_id)
    return table.characters.get(id_by_name.get(side, NOBODY))


def _heroes_or_foes(entry: Entry, table: Table, thrower: str) -> int:
    """Return HEROES_SIDE or FOES_SIDE for a roll's ``thrower``, which is ACTOR, OPPONENT or a member's name.

    With no sheet, a contest's opponent counts as a foe, and anyone else as a hero.
    """
    is_foe = thrower == OPPONENT
    if character := _owner(entry, table, thrower):
        is_foe = character.foe
    if is_foe:
        return FOES_SIDE
    return HEROES_SIDE


def _offer(entry: Entry, table: Table, candidate: _Candidate) -> RerollOffer:
    """Make an offer of a re-roll, with a label such as "Re-roll (2 left)" and the first reason, if any, to refuse."""
    side = candidate.side
    label = candidate.label
    if side == OPPONENT:
        opponent = name_of_side(entry, side)
        if len(opponent) > _LONGEST_NAME_ON_A_BUTTON:
            opponent = "them"
        label = f"{label} for {opponent}"
    supply = reroll_counter_of(entry, table, side)
    if supply and supply.left is not None:
        # The counter is named unless the label names it already: "Re-roll (2 left)", but "Push (2 Luck left)".
        names_the_counter = supply.counter.removesuffix("s") in label
        if names_the_counter:
            label += f" ({supply.left} left)"
        else:
            label += f" ({supply.left} {supply.counter} left)"
    refusal = _refusal(entry, side) or candidate.why_barred or _none_left(supply, table)
    return RerollOffer(side, label, refusal)


def _refusal(entry: Entry, side: str) -> str:
    """Say why what has already happened to a roll keeps this side from re-rolling it. Empty if nothing does."""
    if refusal := edit_refusal(entry):
        return refusal
    if entry.has_rerolled(side):  # This entry is itself that side's re-roll, or follows one.
        return "A re-roll is final."
    if entry.was_rerolled:
        return "Already re-rolled."
    return ""


def _none_left(supply: RerollCounter | None, table: Table) -> str:
    """Say that the re-rolls have run out. Empty if some are left, or if nobody is counting them."""
    if supply is None or supply.left != 0:
        return ""
    if supply.holder in SIDE_NAMES:
        return "There are none left."
    return f"{table.characters[supply.holder].name} has no {supply.counter.lower()} left."
