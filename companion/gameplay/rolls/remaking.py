"""Makes a stored roll again, for a re-roll or an amendment, with its targets and its words brought up to date."""

from collections import Counter
from itertools import product

from msgspec.structs import replace

from companion.dice.faces import FaceSource
from companion.engine.check import Crowd
from companion.engine.controls import Layer, Members, Setup, SmallCount
from companion.engine.game import Game
from companion.engine.names import Names
from companion.engine.roll import Roll
from companion.engine.rolling import RerollChoice, roll_game
from companion.engine.situation import Situation
from companion.gameplay.table import Table
from companion.storage.entry import Entry


def remake_roll(
    entry: Entry, table: Table, setup: Setup, source: FaceSource, again: RerollChoice | None = None
) -> Roll:
    """Make a stored roll afresh with this setup and these faces, for the same people. Nothing is stored.

    ``again`` is given if the roll is to be judged as a re-roll. It holds any dice that were picked for a second throw.
    """
    game = table.game(entry.system)
    names = names_for_setup(entry, game, setup)
    situation = situation_for_setup(entry, table, setup)
    return roll_game(game, setup, source, names, situation, again)


def situation_for_setup(entry: Entry, table: Table, setup: Setup) -> Situation | None:
    """Return a stored roll's situation, with its targets changed to the members that ``setup`` lists.

    Those who were already targets keep their sheets as they were. A new member is looked up at the table by name,
    and is left out if nobody has that name or if the roll had no targets. None if the roll has no situation.
    """
    situation = entry.situation
    game = table.game(entry.system)
    check = game.check(setup)
    if situation is None:
        return None
    if not isinstance(check, Crowd):  # The setup lists no members.
        had_members = bool(entry.versions[-1].roll.parts)  # A roll has a part for each member.
        if had_members:  # An amendment has removed them all.
            return replace(situation, targets=())
        return situation
    known = {target.name: target for target in situation.targets}
    targets = []
    for name, _ in check.members:
        if name in known:
            targets.append(known[name])
        elif situation.targets and (newcomer := table.character_named(name)):
            participant = table.participant(newcomer, game)
            targets.append(replace(participant, name=name))  # The roll's spelling of the name is kept.
    return replace(situation, targets=tuple(targets))


def names_for_setup(entry: Entry, game: Game, setup: Setup) -> Names:
    """Return the names and reasons with which to word a stored roll when it is thrown again under ``setup``.

    If an edge or a bane has been taken off, reasons such as "Orc is prone" may no longer be true, and are dropped.
    """
    old_counts = _small_counts(game, game.setup_of(entry.versions[-1].roll))
    new_counts = _small_counts(game, setup)
    if any(new_counts[key] < count for key, count in old_counts.items()):
        return replace(entry.origin.names, reasons=())
    return entry.origin.names


def _small_counts(game: Game, setup: Setup) -> Counter[tuple[str, str]]:
    """Return a setup's counts, such as its edges, by (member's name, control's key). The roller's name is ""."""
    counts = Counter[tuple[str, str]]()
    for control in game.controls:
        if isinstance(control, SmallCount):
            counts["", control.key] = setup.get(control.key, 0)
        elif isinstance(control, Members):
            count_keys = [field.key for field in control.fields if isinstance(field, SmallCount)]
            for (name, values), key in product(control.named_setups(setup.get(control.key) or []), count_keys):
                counts[name, key] = values[key]
    return counts


def amended_heading_suffix(game: Game, entry: Entry, roll: Roll) -> str:
    """Return the heading suffix, such as " on Orc" or ", hard", for an entry that is being amended to ``roll``.

    The entry keeps the suffix that it has, unless the amendment may have made that untrue by changing who is in the
    roll, its kind, or the scene. The suffix is then empty.
    """
    before = entry.versions[-1].roll
    old_members = [part.name for part in before.parts]
    new_members = [part.name for part in roll.parts]
    if old_members != new_members:
        return ""
    old_setup = game.setup_of(before)
    new_setup = game.setup_of(roll)
    for control in game.controls:
        # A suffix names the opponents but not their numbers, so it stays true when those change.
        holds_others_numbers = control.belongs_to_opponent or isinstance(control, Members)
        affects_suffix = control is game.kind_control or (control.layer is Layer.SCENE and not holds_others_numbers)
        if affects_suffix and old_setup[control.key] != new_setup[control.key]:
            return ""
    return entry.origin.heading_suffix
