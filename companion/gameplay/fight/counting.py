"""The counters that a character or a side has, and changing them by hand."""

from msgspec import Struct

from companion.engine.changes import AddToCounter, Heal, SetCounter, Spend
from companion.engine.counters import FOES_SIDE, HEROES_SIDE, counter_called, counters_in
from companion.engine.game import Game
from companion.engine.records import MOST_LISTED
from companion.engine.replaying import least_count
from companion.errors import InputError
from companion.gameplay.editing.editor import Editor
from companion.gameplay.fight.by_hand import fight_rules_of, record_by_hand
from companion.gameplay.table import Table
from companion.storage.characters import Character
from companion.words import joined, tidy_name


class CounterView(Struct, frozen=True, kw_only=True):
    """One counter as the window shows it. Its ``count`` is None while nobody is counting it."""

    holder: int
    name: str
    label: str  # Its name, or a shorter one.
    count: int | None
    help: str = ""
    least: int = 0  # The lowest that the count may go.
    seldom_used: bool = False


def counters_of(game: Game, who: Character) -> list[CounterView]:
    """Return a character's counters. Those that the game does not declare come first, and the seldom used last."""
    stats = who.stats_in(game.id)
    rule_by_name = {rule.name: rule for rule in game.counter_rules}
    views = []
    for name, count in counters_in(stats).items():
        rule = rule_by_name.get(name)
        help_text = ""
        if rule:
            help_text = rule.help
        elif game.fight:
            help_text = game.fight.counter_help(stats, name)
        # A trait that starts with the counter's name is a reminder about it, such as of when it rises.
        reminders = [trait for trait in who.traits if trait.startswith(f"{name}:")]
        views.append(
            CounterView(
                holder=who.id,
                name=name,
                label=name,
                count=count,
                help=joined("\n", help_text, *reminders),
                least=least_count(game.fight, stats, name),
                seldom_used=bool(rule and rule.seldom_used),
            )
        )
    return sorted(views, key=lambda view: (view.seldom_used, view.name in rule_by_name))


def counters_of_sides(table: Table, game: Game) -> list[CounterView]:
    """Return the counters that the foes or the heroes share, such as Malice and hero tokens."""
    views = []
    for side in (FOES_SIDE, HEROES_SIDE):
        for rule in table.shared_counters(game, side):
            count = table.counter_value(side, game.id, rule.name)
            if rule.always_offered or count is not None:
                label = rule.short_name or rule.name
                views.append(CounterView(holder=side, name=rule.name, label=label, count=count, help=rule.help))
    return views


def set_counter(editor: Editor, holder: int, game: Game, name: str, count: int | None) -> str:
    """Set a character's or a side's counter, and return that in words. With None, it is no longer counted."""
    step = editor.table.step_for(holder, game.id, SetCounter(name, count))
    return record_by_hand(editor, words=f"{name} set by hand", undo_words=f"change the {name.lower()}", steps=[step])


def nudge_counter(editor: Editor, holder: int, game: Game, name: str, by: int) -> str:
    """Add to a counter, or take from it, and return that in words. One that was not being counted starts from 0."""
    table = editor.table
    if table.counter_value(holder, game.id, name) is None:
        return set_counter(editor, holder, game, name, max(0, by))
    step = table.step_for(holder, game.id, AddToCounter(name, by))
    return record_by_hand(editor, words=f"{name} {by:+}", undo_words=f"change the {name.lower()}", steps=[step])


def add_counter(editor: Editor, who: Character, game: Game, typed_name: str) -> str:
    """Give a character a new counter at 0, and return that change in words.

    A name that the game knows gets the game's spelling.
    """
    name = tidy_name(typed_name, "A counter’s name")
    trackers = editor.table.trackers_of(who.id, game.id)
    if counter_called(trackers, name):
        raise InputError(f"{who.name} already has a counter called {name}.")
    if len(counters_in(trackers)) >= MOST_LISTED:
        raise InputError(f"A character can have at most {MOST_LISTED} counters.")
    for rule in game.counter_rules:
        if rule.name.casefold() == name.casefold():
            name = rule.name
    return set_counter(editor, who.id, game, name, 0)


def spend_recovery(editor: Editor, who: Character, game: Game) -> str:
    """Spend one from the counter with which a creature heals itself, and heal it. Returns that in words."""
    fight = fight_rules_of(game)
    stats = who.stats_in(game.id)
    recovery = fight.recovery(stats)
    if recovery is None:
        raise InputError(f"{who.name} has nothing to recover with.")
    if game.is_down(stats, who.foe):
        raise InputError(f"{who.name} is {fight.down_word(stats, who.foe)}.")
    if fight.health_of(stats) == fight.full_health_of(stats):
        raise InputError(f"{who.name} is unhurt.")
    if not editor.table.counter_value(who.id, game.id, recovery.counter):
        raise InputError(f"{who.name} has no {recovery.counter} left.")
    step = editor.table.step_for(who.id, game.id, Spend(recovery.counter, 1), Heal(recovery.healing))
    words = f"{who.name} spends {recovery.name}"
    return record_by_hand(editor, words=words, undo_words=words, steps=[step])
