"""Changes health, conditions and counters by hand. Each is one event, and one step of the undo history.

The functions that change something return what came of it, in words.
"""

from companion.engine.changes import Change, GainCondition, Heal, LoseCondition, SetCounter, TakeDamage
from companion.engine.conditions import SAVE_AGAINST, Condition
from companion.engine.fight import FightRules
from companion.engine.game import Game
from companion.errors import InputError
from companion.gameplay.choosing.resolving import ResolvedRoll
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.editing.editor import Editor
from companion.gameplay.history.change_words import change_words
from companion.storage.characters import Character
from companion.storage.events import Cause, Event
from companion.words import tidy_name

# The two values that ``hurt`` takes in place of a real damage type.
UNTYPED_DAMAGE = "untyped"
IGNORING_DEFENCES = ""


def fight_of(game: Game) -> FightRules:
    """Return a game's rules for wounds. Raises InputError if it has none."""
    if game.fight is None:
        raise InputError(f"{game.title} has no wounds or conditions to keep.")
    return game.fight


def hurt(editor: Editor, who: Character, game: Game, amount: int, damage_type: str) -> str:
    """Deal damage to someone without a roll, and return the words that tell of it.

    ``damage_type`` is a type such as "fire", or UNTYPED_DAMAGE, or IGNORING_DEFENCES.
    """
    _refuse_without_health(who, game)
    if damage_type == IGNORING_DEFENCES:
        damage = TakeDamage(amount, ignores_defences=True)
    elif damage_type == UNTYPED_DAMAGE:
        damage = TakeDamage(amount)
    else:
        damage = TakeDamage(amount, (damage_type,))
    words = " ".join([who.name, "takes", str(amount), *damage.types, "damage"])
    return _record(editor, words=words, undo_words=f"damage {who.name}", holder=who.id, game=game, change=damage)


def heal(editor: Editor, who: Character, game: Game, amount: int) -> str:
    """Heal someone without a roll, and return the words that tell of it."""
    _refuse_without_health(who, game)
    return _record(
        editor,
        words=f"{who.name} heals {amount}",
        undo_words=f"heal {who.name}",
        holder=who.id,
        game=game,
        change=Heal(amount),
    )


def inflict(editor: Editor, who: Character, game: Game, name: str, source_id: int | None, ends: str) -> str:
    """Give someone a condition without a roll, and return the words that tell of it.

    ``source_id`` is the character who caused it, if any. ``ends`` is "save", "turn", or empty for until it is removed.
    """
    condition = Condition(tidy_name(name, "A condition").casefold(), source_id, ends)
    words = f"{who.name} is {condition.name}"
    undo_words = f"make {who.name} {condition.name}"
    return _record(
        editor, words=words, undo_words=undo_words, holder=who.id, game=game, change=GainCondition(condition)
    )


def relieve(editor: Editor, who: Character, game: Game, condition: Condition) -> str:
    """End one of someone's conditions without a roll, and return the words that tell of it."""
    words = f"{who.name} is no longer {condition.name}"
    undo_words = f"end {who.name}’s {condition.name}"
    return _record(
        editor,
        words=words,
        undo_words=undo_words,
        holder=who.id,
        game=game,
        change=LoseCondition(condition.name, condition.source),
    )


def set_counter(editor: Editor, holder: int, game: Game, name: str, count: int | None) -> str:
    """Set a character's or a side's counter. With None, it is no longer counted."""
    change = SetCounter(name, count)
    return _record(
        editor,
        words=f"{name} set by hand",
        undo_words=f"change the {name.lower()}",
        holder=holder,
        game=game,
        change=change,
    )


def free_strike_of(roll: ResolvedRoll) -> int | None:
    """Return the damage of the roller's free strike, or None if they have no fixed one."""
    if roll.game.fight is None:
        return None
    return roll.game.fight.free_strike(roll.situation.roller.stats, target_values={})


def free_strike(editor: Editor, roll: ResolvedRoll) -> str:
    """Deal the roller's free strike to the roll's one target. It takes no dice."""
    if len(roll.targets) != 1 or roll.targets[0].character is None:
        raise InputError("Choose one target for the free strike.")
    target = roll.targets[0].character
    target_values = roll.targets[0].values  # These say how many of a squad's minions attack this target.
    _refuse_without_health(target, roll.game)
    amount = fight_of(roll.game).free_strike(roll.situation.roller.stats, target_values) or 0
    words = f"{roll.character.name}’s free strike on {target.name}"
    return _record(
        editor,
        words=f"{words}: {amount} damage",
        undo_words=words,
        holder=target.id,
        game=roll.game,
        change=TakeDamage(amount),
    )


def set_struck(editor: Editor, event_id: int, struck: bool) -> None:
    """Take back an event that was made by hand, however long ago. If ``struck`` is False, bring it back instead."""
    stored = editor.campaign.events.event(event_id)
    if stored.event.cause is not Cause.HAND:
        raise InputError("Only what was done by hand can be taken back here.")
    verb = "bring back"
    if struck:
        verb = "take back"
    with editor.journal.step(f"{verb} “{stored.event.words}”"):
        # It is read again inside the transaction, in case another window has changed it.
        editor.journal.strike(editor.campaign.events.event(event_id), struck)


def with_save(selection: Selection, who: Character, condition: Condition) -> Selection:
    """Return the selection with ``who`` chosen, and set to roll their saving throw against a condition."""
    chosen = selection.with_character(who.id)
    for move in chosen.moves:
        is_save_against_condition = move.standard and move.setup.get(SAVE_AGAINST) == condition.save
        if is_save_against_condition:
            if chosen.kinds:  # Moves are grouped by kind of roll, so switch to the save's group first.
                chosen = chosen.with_kind(chosen.kind_of(move))
            return chosen.with_move(move)
    raise InputError("These rules have no saving throw. The rules are chosen under File > Campaign settings.")


def _refuse_without_health(who: Character, game: Game) -> None:
    fight = fight_of(game)
    if fight.health_of(who.stats_in(game.id)) is None:
        raise InputError(f"{who.name} has no {fight.health.label}. Give it on their sheet.")


def _record(editor: Editor, words: str, undo_words: str, holder: int, game: Game, change: Change) -> str:
    """Put one change made by hand into the ledger as a step that can be undone. Return what it did, in words.

    ``words`` are for the history, and ``undo_words`` for the Undo command. ``holder`` is a character's id, or a side.
    """
    with editor.journal.step(undo_words):
        table = editor.table
        step = table.step_for(holder, game.id, change)
        if holder in table.characters and table.characters[holder].removed:
            raise InputError(f"{step.name} has been deleted.")
        event_id = editor.journal.record(Event(cause=Cause.HAND, words=words, steps=(step,)))
        # Read the event's one step back, as the ledger has now worked out the stats before and after it.
        (played,) = editor.campaign.events.event(event_id).played
    what_changed = change_words(game.fight, played.stats_before, played.stats_after, step.foe)
    return f"{step.name}: {what_changed or 'no change'}"
