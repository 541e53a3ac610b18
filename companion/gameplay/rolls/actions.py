"""Everything that adds to or changes the record of rolls. Each front calls these, with the id that it was shown."""

from collections.abc import Callable
from functools import partial

from msgspec import to_builtins
from msgspec.structs import replace

from companion.dice.faces import FaceSource, KeptFaces
from companion.engine.check import Crowd
from companion.engine.controls import Layer, Members, Setup, SmallCount
from companion.engine.game import Game
from companion.engine.names import Names
from companion.engine.roll import Roll
from companion.engine.rolling import roll_game
from companion.engine.situation import Participant, Situation
from companion.errors import InputError
from companion.gameplay.choosing.resolving import ResolvedRoll, resolve
from companion.gameplay.odds.stored_odds import chances_at_once
from companion.gameplay.rolls.applying import Applier
from companion.gameplay.rolls.rerolling import reroll_refusal, standing_dice, supply_of
from companion.gameplay.table import TableReader
from companion.storage.characters import GM
from companion.storage.entry import Entry, Origin, Version
from companion.storage.late_odds import Owed
from companion.storage.recorder import Heading

CHANGED = "It was changed elsewhere while you were looking at it."


class Actions:
    """Each action is one transaction, and returns the entry once that is on the disk. A refusal stores nothing."""

    def __init__(self, tables: TableReader) -> None:
        self._tables, self._campaign = tables, tables.campaign
        self.applier = Applier(tables)

    def roll(self, shown: ResolvedRoll, source: FaceSource, ticket: str = "") -> Entry:
        """Rolls what was shown. Refuses if a sheet, a move or a house rule has since made that a different roll."""
        request = shown.request
        origin = Origin(
            request=to_builtins(replace(request, secret=False)),
            against=shown.against,
            names=shown.names,
            members=shown.members,
            situation=shown.lasting_situation,
            ticket=ticket,
        )
        version = Version(shown.throw(source), origin=origin)
        who, game = shown.character, shown.game
        with self._campaign.database.writing():
            if not resolve(request, self._tables.read()).same_as(shown):
                raise InputError(f"{CHANGED} Check it, and roll again.")
            heading = Heading(who.id, who.name, shown.what, game.id, game.title, request.secret)
            return self.applier.apply_if_automatic(self._add(heading, game, version))

    def record(self, game: Game, roll: Roll, who: str) -> Entry:
        """Stores a roll of a whole setup, which reads no sheet or house rule. ``who`` is any name; empty for the GM."""
        with self._campaign.database.writing():
            character = self._campaign.roster.identify(who) if who else GM
            heading = Heading(character.id, character.name, "", game.id, game.title, secret=False)
            return self._add(heading, game, Version(roll))

    def throw_again(self, entry: Entry, side: str, source: FaceSource) -> Roll:
        """What a re-roll would give, with the other side's dice standing. Nothing is stored."""
        roll, rules = entry.versions[-1].roll, self._tables.last_read.game(entry.system).table
        changed = rules.without_rethrow(roll)
        if changed is None:
            return self._rethrown(entry, roll.setup, KeptFaces(standing_dice(entry, side), source))
        impact = rules.stakes(entry.situation).impact(changed.outcome, {}, source) if entry.situation else None
        return replace(changed, impact=impact)

    def throws_again(self, entry: Entry) -> bool:
        """Whether a re-roll of this needs any dice."""
        return self._tables.last_read.game(entry.system).table.without_rethrow(entry.versions[-1].roll) is None

    def reroll(self, roll_id: int, side: str, source: FaceSource, secret: bool = False, ticket: str = "") -> Entry:
        """Throws one side's dice again, as a new entry, and spends a re-roll if those are counted."""
        with self._campaign.database.writing():
            entry, table = self._campaign.history.entry(roll_id), self._tables.read()
            _refuse(reroll_refusal(entry, table, side))
            roll = self.throw_again(entry, side, source)
            kept = tuple(draw.slot for draw in (standing_dice(entry, side) if self.throws_again(entry) else roll.draws))
            origin = replace(
                entry.origin,
                rerolled=(*entry.origin.rerolled, side),
                kept=kept,
                situation=entry.situation,
                ticket=ticket,
            )
            self._spend_reroll(entry, side, 1)
            # The new result takes the old one's place, so what that did must not stay as well.
            if entry.applied:
                self.applier.take_back(entry.id)
            heading = Heading(entry.character_id, entry.who, entry.what, entry.system, entry.game, secret, entry.id)
            return self.applier.apply_if_automatic(
                self._add(heading, table.game(entry.system), Version(roll, origin=origin))
            )

    def throw_amended(self, entry: Entry, setup: Setup, more: FaceSource) -> Roll:
        """Uses every die that any version has thrown, so amending back and forth never buys a fresh throw."""
        kept = [draw for version in entry.versions for draw in version.roll.draws]
        return self._rethrown(entry, setup, KeptFaces(kept, more))

    def amend(self, opened: Entry, setup: Setup, more: FaceSource) -> Entry:
        """Judges the same dice under another setup, and keeps the earlier version."""
        game, last = self._tables.read().game(opened.system), opened.versions[-1]
        roll = self.throw_amended(opened, setup, more)
        change = ", ".join(game.differences(game.salvage(last.roll.setup), roll.setup))
        _refuse("" if change else "Nothing has been changed.")
        with self._campaign.database.writing():
            entry = self._campaign.history.entry(opened.id)
            _refuse(entry.edit_refusal or ("" if entry.versions == opened.versions else CHANGED))
            origin = replace(
                last.origin,
                amended=True,
                names=_names(opened, game, setup),
                against=_amended_against(game, opened, roll),
                situation=self._situation(opened, setup),
            )
            version, amend = Version(roll, change=change, origin=origin), partial(self._campaign.recorder.amend, entry)
            return self._store(amend, game, version, number=len(entry.versions) + 1)

    def void(self, roll_id: int, voided: bool) -> Entry:
        """Voids a roll, or takes that back. Voiding a re-roll gives back the one that was spent on it."""
        history = self._campaign.history
        with self._campaign.database.writing():
            entry = history.entry(roll_id, secrets=True)
            if not voided and entry.voided and entry.reroll_of and history.entry(entry.reroll_of).rerolled:
                raise InputError("Another re-roll has taken its place.")
            if voided and entry.reroll_of and entry.rerolled:
                raise InputError("A later re-roll kept these dice. Void that one first.")
            if entry.voided != voided and entry.origin.rerolled:
                self._spend_reroll(entry, entry.origin.rerolled[-1], -1 if voided else 1)
            return self._campaign.recorder.void(roll_id, voided)

    def reveal(self, roll_id: int) -> Entry:
        with self._campaign.database.writing():
            return self.applier.apply_if_automatic(self._campaign.recorder.reveal(roll_id))

    def annotate(self, opened: Entry, note: str) -> Entry:
        with self._campaign.database.writing():
            _refuse("" if self._campaign.history.entry(opened.id).note == opened.note else CHANGED)
            return self._campaign.recorder.annotate(opened.id, note)

    def _add(self, heading: Heading, game: Game, version: Version) -> Entry:
        return self._store(partial(self._campaign.recorder.add, heading), game, version, number=1)

    def _store(self, write: Callable[[Version], Entry], game: Game, version: Version, number: int) -> Entry:
        """Writes an entry's version of this ``number`` with its odds, or with a note that they are owed."""
        # With some dice known, the setup's odds are not this roll's, so it is left out of the outcomes' luck.
        chances = () if version.origin.kept else chances_at_once(game, version.roll.setup)
        entry = write(replace(version, chances=chances or ()))
        if chances is None:
            self._campaign.late_odds.owe(Owed(entry.id, number, game.source))
        return entry

    def _rethrown(self, entry: Entry, setup: Setup, source: FaceSource) -> Roll:
        game = self._tables.last_read.game(entry.system)
        return roll_game(game, setup, source, _names(entry, game, setup), self._situation(entry, setup))

    def _situation(self, entry: Entry, setup: Setup) -> Situation | None:
        """The entry's, with the targets that a setup lists. One whom an amendment adds is found by name."""
        situation, table = entry.situation, self._tables.last_read
        check = table.game(entry.system).check(setup)
        if situation is None or not (isinstance(check, Crowd) or entry.versions[-1].roll.parts):
            return situation
        known, targets = {each.name: each for each in situation.targets}, []
        for name, _ in check.members if isinstance(check, Crowd) else ():
            if name in known:
                targets.append(known[name])
            elif situation.targets and (new := table.named(name)):
                targets.append(Participant(name=name, character=new.id, foe=new.foe, stats=new.stats_in(entry.system)))
        return replace(situation, targets=tuple(targets))

    def _spend_reroll(self, entry: Entry, side: str, number: int) -> None:
        table = self._tables.read()
        if supply := supply_of(entry, table, side):
            left, key = min(max(supply.left - number, 0), 99), table.game(entry.system).table.reroll_tracker
            if supply.character:
                self._campaign.roster.put([supply.character.with_trackers(entry.system, {key: left})])
            else:
                self._campaign.put_options(table.options.with_pool(entry.system, left))


def _names(entry: Entry, game: Game, setup: Setup) -> Names:
    """Once an amendment has taken away an edge or the like, the reasons for those may no longer hold."""
    was = game.salvage(entry.versions[-1].roll.setup)
    fewer = any(setup.get(each.key, 0) < was[each.key] for each in game.controls if isinstance(each, SmallCount))
    return replace(entry.origin.names, reasons=()) if fewer else entry.origin.names


def _amended_against(game: Game, entry: Entry, roll: Roll) -> str:
    """The words after the move's name, unless the amendment has changed the scene that they describe."""
    before = entry.versions[-1].roll
    scene = [each.key for each in game.controls if each.layer is Layer.SCENE and not each.opponents]
    lists = [key for key in scene if isinstance(game.by_key[key], Members)]
    same = all(before.setup.get(key) == roll.setup.get(key) for key in scene if key not in lists)
    return entry.origin.against if same and [p.name for p in before.parts] == [p.name for p in roll.parts] else ""


def _refuse(reason: str) -> None:
    if reason:
        raise InputError(reason)
