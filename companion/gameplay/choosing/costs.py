"""What using a move takes: counters that it spends, and actions that can be used only once a round or a fight."""

from collections import defaultdict

from msgspec import Struct

from companion.engine.changes import Change, Spend, UseUp
from companion.engine.counters import counter_called, counters_in, side_holder_id
from companion.engine.game import Game
from companion.engine.moves import Move
from companion.engine.replaying import least_count
from companion.engine.turns import Limit
from companion.gameplay.table import Table
from companion.storage.characters import Character
from companion.storage.events import Step


class Price(Struct, frozen=True, kw_only=True):
    """What a move would take from its user now. It can be used whatever this says: the GM may always go ahead."""

    steps: tuple[Step, ...] = ()  # The steps that pay it. If any counter falls short, none is spent.
    shortage_words: str = ""  # As in "Not enough Fury left for Skull crack: 1 of 3".
    uncounted_counter_names: tuple[str, ...] = ()  # The counters that it would spend, but that nobody is counting.
    used_up_words: str = ""  # As in "used this round".


FREE = Price()


class _CounterCosts(Struct, frozen=True):
    """What a move asks of counters. ``shortage`` and ``uncounted`` are as in ``Price``."""

    spends: list[tuple[int, Spend]]  # Each with the holder of its counter.
    shortage: str
    uncounted: tuple[str, ...]


def price_of(table: Table, game: Game, user: Character, move: Move | None) -> Price:
    """Return what a move would take from its user. Actions are used up only during a fight."""
    if move is None:
        return FREE
    limits = []
    is_in_fight = bool(table.fight_state(game.id).round)
    if is_in_fight:
        limits = table.turn_rules(game).limits(move)
    if not (move.spends or limits):
        return FREE

    # Spend from the counters, but only if they all hold enough.
    costs = _counter_costs(table, game, user, move)
    changes_by_holder: defaultdict[int, list[Change]] = defaultdict(list)
    if not costs.shortage:
        for holder, spend in costs.spends:
            changes_by_holder[holder].append(spend)

    # Use up each limited action, and warn of the first that has been used already.
    used_words = ""
    for limit in limits:
        holder = _holder_of(limit, user)
        already_used = table.trackers_of(holder, game.id).get(limit.tracker, ())
        if limit.name in already_used and not used_words:
            used_words = limit.used_up_words
        changes_by_holder[holder].append(UseUp(limit.tracker, limit.name))
    steps = tuple(table.step_for(holder, game.id, *changes) for holder, changes in changes_by_holder.items())
    return Price(
        steps=steps, shortage_words=costs.shortage, uncounted_counter_names=costs.uncounted, used_up_words=used_words
    )


def _holder_of(limit: Limit, user: Character) -> int:
    """Return the id of whoever keeps track of a limited action: its user, or their side if they all share it."""
    if limit.shared_by_side:  # As with a villain action.
        return side_holder_id(user.foe)
    return user.id


def price_notes(price: Price, move_name: str) -> list[str]:
    """Return a warning if a move cannot be paid for, and one if its action has been used."""
    notes = []
    if price.shortage_words:
        notes.append(price.shortage_words)
    if price.used_up_words:
        notes.append(f"{move_name}: {price.used_up_words}")
    return notes


def _counter_costs(table: Table, game: Game, user: Character, move: Move) -> _CounterCosts:
    """Look up each counter that a move spends, and see whether it holds enough."""
    spends = []
    shortage = ""
    uncounted = []
    for wanted, amount in move.spends.items():
        found = _counter_to_pay_from(table, game, user, wanted)
        if found is None:
            uncounted.append(wanted)
            continue
        holder, name, count = found
        lowest_allowed = least_count(game.fight, user.stats_in(game.id), name)  # Some counters may go below 0.
        if count - amount < lowest_allowed:
            shortage = f"Not enough {name} left for {move.name}: {count} of {amount}"
        spends.append((holder, Spend(name, amount, if_able=True)))
    return _CounterCosts(spends, shortage, tuple(uncounted))


def _counter_to_pay_from(table: Table, game: Game, user: Character, wanted: str) -> tuple[int, str, int] | None:
    """Find a counter in any letter case: the user's own, or else their side's. Returns its holder, name and count."""
    for holder in (user.id, side_holder_id(user.foe)):
        trackers = table.trackers_of(holder, game.id)
        if name := counter_called(trackers, wanted):
            return holder, name, counters_in(trackers)[name]
    return None
