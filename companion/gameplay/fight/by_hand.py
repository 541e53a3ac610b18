"""Changes to health and conditions that take no roll. Each is one event, and one step of the undo history.

The functions that change something return what came of it, in words.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.engine.adjusting import UNTYPED
from companion.engine.changes import Change, GainTemporary, Heal, LoseCondition, SetTracker, TakeDamage
from companion.engine.conditions import SAVE_AGAINST, Condition
from companion.engine.counters import SIDE_NAMES
from companion.engine.fight import FightRules
from companion.engine.game import Game
from companion.engine.wounding import changes_giving
from companion.errors import InputError
from companion.gameplay.choosing.costs import price_of
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.editing.editor import Editor
from companion.gameplay.history.change_words import change_words
from companion.gameplay.table import Table
from companion.storage.characters import Character
from companion.storage.events import Cause, Event, PlayedStep, Step
from companion.words import joined, tidy_name

IGNORING_DEFENCES = ""  # What ``hurt`` takes in place of a type of damage, if no immunity or weakness is to count.
MOST_OWN_CONDITIONS = 8


def fight_rules_of(game: Game) -> FightRules:
    """Return a game's rules for wounds. Raises InputError if it has none."""
    if game.fight is None:
        raise InputError(f"{game.title} has no wounds or conditions to keep.")
    return game.fight


def hurt(editor: Editor, who: Character, game: Game, amount: int, damage_type: str) -> str:
    """Deal damage to someone, and return what it did, in words.

    ``damage_type`` is a type such as "fire", or UNTYPED, or IGNORING_DEFENCES.
    """
    _refuse_without_health(who, game)
    if damage_type == IGNORING_DEFENCES:
        damage = TakeDamage(amount, ignores_defences=True)
    elif damage_type == UNTYPED:
        damage = TakeDamage(amount)
    else:
        damage = TakeDamage(amount, (damage_type,))
    words = f"{who.name} takes {damage_words(damage)}"
    return _change(editor, who, game, [damage], words, undo_words=f"damage {who.name}")


def heal(editor: Editor, who: Character, game: Game, amount: int) -> str:
    """Give someone back some health, and return what happened in words.

    Raises InputError for a squad, or if their sheet has no health.
    """
    _refuse_without_health(who, game)
    _refuse_squad(who, game, "heal")
    return _change(editor, who, game, [Heal(amount)], f"{who.name} heals {amount}", f"heal {who.name}")


def grant_temporary(editor: Editor, who: Character, game: Game, amount: int) -> str:
    """Give someone temporary health, which replaces what they have only if it is more."""
    _refuse_without_health(who, game)
    temporary_health = f"temporary {fight_rules_of(game).health_control.label}"
    _refuse_squad(who, game, f"gain {temporary_health}")
    words = f"{who.name} gains {amount} {temporary_health}"
    return _change(editor, who, game, [GainTemporary(amount)], words, undo_words=f"give {who.name} {temporary_health}")


def set_health(editor: Editor, who: Character, game: Game, amount: int) -> str:
    """Set someone's health outright, as to correct a squad's pool. It cannot be set above full."""
    _refuse_without_health(who, game)
    health_control = fight_rules_of(game).health_control
    full = fight_rules_of(game).full_health_of(who.stats_in(game.id))
    if full and amount > full:
        raise InputError(f"{who.name} can have at most {full} {health_control.label}.")
    words = f"{who.name}’s {health_control.label} set by hand"
    undo_words = f"set {who.name}’s {health_control.label}"
    return _change(editor, who, game, [SetTracker(health_control.key, amount)], words, undo_words)


def inflict(editor: Editor, who: Character, game: Game, condition: Condition) -> str:
    """Give someone a condition, and return what changed, in words.

    A condition that the GM has made up is remembered in the campaign's options, so that it can be given again.
    """
    fight = fight_rules_of(game)
    condition = replace(condition, name=tidy_name(condition.name, "A condition’s name").casefold())
    undo_words = f"make {who.name} {condition.name}"
    with editor.journal.undo_step(undo_words):
        creature = editor.table.participant(who, game)
        if why_not := fight.why_not_gained(creature, condition):
            raise InputError(f"{who.name} is {why_not}.")
        is_made_up = condition.name not in fight.conditions
        if is_made_up:
            _remember_condition(editor, condition)
        changes = changes_giving(creature, condition)
        return _change(editor, who, game, changes, f"{who.name} is {condition.name}", undo_words)


def _remember_condition(editor: Editor, condition: Condition) -> None:
    """Put a condition that the GM has made up at the head of the campaign's list of them."""
    options = editor.table.options
    others = [own for own in options.own_conditions if own.name != condition.name]
    newest_first = (replace(condition, source=None), *others)
    editor.journal.put_options(replace(options, own_conditions=newest_first[:MOST_OWN_CONDITIONS]))


def end_condition(editor: Editor, who: Character, game: Game, condition: Condition) -> str:
    """End one of someone's conditions."""
    loss = LoseCondition(condition.name, condition.source)
    words = f"{who.name} is no longer {condition.name}"
    return _change(editor, who, game, [loss], words, undo_words=f"end {who.name}’s {condition.name}")


def damage_words(damage: TakeDamage) -> str:
    """Describe some damage, as in "3 fire damage"."""
    return " ".join([str(damage.amount), *damage.damage_types, "damage"])


def free_strike_of(roll: ResolvedRoll) -> TakeDamage | None:
    """Return the damage of the roller's free strike, or None if they have no fixed one."""
    if roll.game.fight is None:
        return None
    return roll.game.fight.free_strike(roll.situation.roller.stats, target_values={})


def free_strike(editor: Editor, roll: ResolvedRoll) -> str:
    """Deal the roller's free strike, which takes no dice, to the roll's one target. Return what changed, in words."""
    if len(roll.targets) != 1 or roll.targets[0].character is None:
        raise InputError("Choose one target for the free strike.")
    target = roll.targets[0].character
    target_values = roll.targets[0].values  # These say how many of a squad's minions attack this target.
    _refuse_without_health(target, roll.game)
    damage = fight_rules_of(roll.game).free_strike(roll.situation.roller.stats, target_values)
    assert damage  # The Free strike button is shown only for a roller who has one.
    words = f"{roll.character.name}’s free strike on {target.name}"
    return _change(editor, target, roll.game, [damage], f"{words}: {damage_words(damage)}", undo_words=words)


def use_without_roll(editor: Editor, chosen: ResolvedRoll) -> str:
    """Use a move that has no roll: pay what it costs, and use up its action. The rest is for the table to do.

    Returns a message that says who used the move, followed by what was paid or by which counter fell short.
    """
    words = f"{chosen.character.name} uses {chosen.name}"
    # Name the targets, except for a limited action such as a reaction, which is not aimed at whoever is targeted.
    if chosen.move and not chosen.move.has_limited_action:
        words += chosen.heading_suffix
    with editor.campaign.database.writing():
        price = price_of(editor.table, chosen.game, chosen.character, chosen.move)
        what_changed = record_by_hand(editor, words=words, undo_words=words, steps=price.steps)
    if price.shortage_words:
        return f"{words}. {price.shortage_words}, so nothing was paid"
    paid_from_counters = chosen.move and chosen.move.spends and not price.uncounted_counter_names
    if paid_from_counters:
        return f"{words}. {what_changed}"
    return words


def set_struck(editor: Editor, event_id: int, struck: bool) -> None:
    """Take back an event that was made by hand, however long ago. If ``struck`` is False, bring it back instead."""
    stored = editor.campaign.events.event(event_id)
    if not stored.event.is_by_hand:
        raise InputError("Only what was done by hand can be taken back here.")
    verb = "bring back"
    if struck:
        verb = "take back"
    with editor.journal.undo_step(f"{verb} “{stored.event.words}”"):
        # It is read again inside the transaction, in case another window has changed it.
        editor.journal.strike(editor.campaign.events.event(event_id), struck)


def with_saving_throw_chosen(selection: Selection, who: Character, condition: Condition) -> Selection:
    """Return the selection with ``who`` chosen, and set to roll their saving throw against a condition."""
    chosen = selection.with_character(who.id)
    for move in chosen.moves:
        is_save_against_condition = move.is_standard and move.setup.get(SAVE_AGAINST) == condition.save_name
        if is_save_against_condition:
            if chosen.kinds:  # Moves are grouped by kind of roll, so switch to the save's group first.
                chosen = chosen.with_kind(chosen.kind_of(move))
            return chosen.with_move(move)
    raise InputError("These rules have no saving throw. The rules are chosen under File > Campaign settings.")


def record_by_hand(
    editor: Editor, *, words: str, undo_words: str, steps: Sequence[Step], toll_of_roll: int | None = None
) -> str:
    """Record a change made by hand as one event that can be undone, and return what it did, in words.

    ``words`` are for the history, and ``undo_words`` for the Undo command. Each of ``steps`` changes one holder.
    If the event is health lost for making a roll, as by bleeding, ``toll_of_roll`` is that roll's id.
    """
    cause = Cause.BY_HAND
    if toll_of_roll:
        cause = Cause.TOLL
    with editor.journal.undo_step(undo_words):
        table = editor.table
        for step in steps:
            if step.holder in table.characters and table.characters[step.holder].removed:
                raise InputError(f"{step.name} has been deleted.")
        event_id = editor.journal.record(Event(cause=cause, words=words, steps=tuple(steps), roll_id=toll_of_roll))
        # Read the steps back, as the ledger has now worked out the stats before and after each.
        played_steps = editor.campaign.events.event(event_id).played_steps
    return _what_steps_changed(played_steps, table)


def _what_steps_changed(played_steps: Sequence[PlayedStep], table: Table) -> str:
    """Say what each step did to its holder, as in "Orc: 15 → 8". A side that did not change is left out."""
    lines = []
    for played in played_steps:
        step = played.step
        what_changed = change_words(
            table.fight_rules_in(step.system), played.stats_before, played.stats_after, step.foe
        )
        is_a_side = step.holder in SIDE_NAMES
        if what_changed or not is_a_side:
            lines.append(f"{step.name}: {what_changed or 'no change'}")
    return joined("; ", *lines)


def _change(editor: Editor, who: Character, game: Game, changes: Sequence[Change], words: str, undo_words: str) -> str:
    """Record changes to one character, as ``record_by_hand`` does."""
    step = editor.table.step_for(who.id, game.id, *changes)
    return record_by_hand(editor, words=words, undo_words=undo_words, steps=[step])


def _refuse_without_health(who: Character, game: Game) -> None:
    fight = fight_rules_of(game)
    if fight.health_of(who.stats_in(game.id)) is None:
        raise InputError(f"{who.name} has no {fight.health_control.label}. Give it on their sheet.")


def _refuse_squad(who: Character, game: Game, what_it_cannot_do: str) -> None:
    """Raise InputError if ``who`` is a squad, with a message such as "A squad cannot heal"."""
    if fight_rules_of(game).squad_size(who.stats_in(game.id)):
        raise InputError(f"A squad cannot {what_it_cannot_do}. To correct its pool, set that instead.")
