"""Changes Stamina and conditions by hand. Each is one step of the undo history."""

from collections.abc import Callable

from companion.errors import InputError
from companion.gameplay.choosing.resolving import ResolvedRoll
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.editing.editor import Editor
from companion.gameplay.fight import SYSTEM
from companion.games.power_roll.fight import wounds
from companion.games.power_roll.fight.conditions import Condition
from companion.games.power_roll.fight.creature import Creature, creature_of
from companion.storage.characters import Character
from companion.words import tidy_name


def creature(character: Character) -> Creature:
    return creature_of(character.stats_in(SYSTEM))


def hurt(editor: Editor, who: Character, amount: int, kind: str) -> str:
    """Damage of a ``kind`` meets weakness and immunity; with none, it does not. Returns the change in words."""

    def change(now: Creature) -> wounds.Trackers:
        return wounds.wounded(_with_stamina(now, who), now.taken(amount, [kind]) if kind else amount)

    return _tend(editor, who, f"damage {who.name}", change)


def heal(editor: Editor, who: Character, amount: int) -> str:
    return _tend(editor, who, f"heal {who.name}", lambda now: wounds.healed(_with_stamina(now, who), amount))


def inflict(editor: Editor, who: Character, name: str, source: str | None, ends: str) -> str:
    condition = Condition(tidy_name(name, "A condition").casefold(), source, ends)
    return _tend(editor, who, f"make {who.name} {condition.name}", lambda now: wounds.wounded(now, 0, [condition]))


def relieve(editor: Editor, who: Character, condition: Condition) -> str:
    return _tend(editor, who, f"end {who.name}’s {condition.name}", lambda now: wounds.without(now, [condition]))


def with_save(selection: Selection, who: Character, condition: Condition) -> Selection:
    """With the saving throw against that condition in hand."""
    chosen = selection.with_game(SYSTEM).with_character(who.id)
    saves = [move for move in chosen.moves if move.setup.get("save_against") == condition.save]
    if not saves:
        raise InputError("Saving throws need Draw Steel rules. Choose them under File > Campaign settings.")
    return chosen.with_kind("save").with_move(saves[0])


def free_strike_of(roll: ResolvedRoll) -> int | None:
    """The damage of the roller's free strike, if they have a fixed one."""
    return roll.character.stats_in(SYSTEM).get("free_strike") if roll.game.id == SYSTEM else None


def free_strike(editor: Editor, roll: ResolvedRoll) -> str:
    """Deals it to the roll's one target, for each minion that attacks them. It takes no roll."""
    if len(roll.targets) != 1 or not (who := roll.targets[0].character):
        raise InputError("Ring the one target of the free strike.")
    return hurt(editor, who, (free_strike_of(roll) or 0) * roll.targets[0].values["attackers"], "untyped")


def _with_stamina(now: Creature, who: Character) -> Creature:
    if now.stamina is None:
        raise InputError(f"{who.name} has no Stamina. Give it on their sheet.")
    return now


def _tend(editor: Editor, who: Character, words: str, change: Callable[[Creature], wounds.Trackers]) -> str:
    said = ""

    def changed(character: Character) -> Character:
        nonlocal said
        after = change(creature(character))
        said = wounds.change_words(creature(character), after, character.foe)
        return character.with_trackers(SYSTEM, after)

    editor.update(words, [who.id], changed)
    return f"{who.name}: {said or 'no change'}"
