"""Puts what a roll did on the sheets, takes that back, and puts it right after a correction."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.faces import KeptFaces, TypedFaces
from companion.engine.situation import Extra, Impact, Participant
from companion.engine.stakes import Stakes
from companion.errors import InputError
from companion.gameplay.table import Table, TableReader
from companion.storage.edits import Edit
from companion.storage.entry import Applied, Entry


class Application(Struct, frozen=True):
    """What Apply would do now; or if it is ``done``, what it did. ``extras`` are those that could still be spent."""

    impact: Impact
    done: bool = False
    misapplied: bool = False
    extras_name: str = ""
    extras: Sequence[Extra] = ()


def application(entry: Entry, table: Table, chosen: Sequence[Extra] = ()) -> Application | None:
    """None if there is nothing to apply, and nothing to take back."""
    if entry.applied:
        return Application(entry.applied.impact, done=True, misapplied=entry.misapplied)
    if _refusal(entry, table):
        return None
    stakes = _stakes(entry, table)
    impact = _impact(entry, stakes, chosen)
    extras = stakes.extras_offered(impact, chosen)
    if not any(hit.change or hit.inflicted for hit in impact.hits if hit.character) and not extras:
        return None
    return Application(impact, extras_name=stakes.extras_name, extras=extras)


def with_extra(chosen: Sequence[Extra], extra: Extra) -> list[Extra]:
    """With it in the place of any of its target and kind; or without it, if it was chosen."""
    others = [each for each in chosen if (each.target, each.kind) != (extra.target, extra.kind)]
    return others if extra in chosen else [*others, extra]


class Applier:
    """Each change is one transaction and one step of the undo history. It is made to the sheets as they are then."""

    def __init__(self, tables: TableReader) -> None:
        self._tables, self._campaign = tables, tables.campaign

    def apply(self, opened: Entry, extras: Sequence[Extra] = ()) -> Entry:
        with self._campaign.database.writing():
            entry, table = self._campaign.history.entry(opened.id), self._tables.read()
            if entry.applied:
                raise InputError("That roll has already been applied.")
            if refusal := _refusal(entry, table):
                raise InputError(refusal)
            if entry.versions != opened.versions:
                raise InputError("That roll has been amended since. Check it, and apply it again.")
            return self._settle(f"apply {entry.title}", entry, table, extras)

    def apply_if_automatic(self, entry: Entry) -> Entry:
        """For a roll that has just been made or revealed."""
        impact = entry.roll.impact if entry.roll else None
        offered = application(entry, self._tables.read()) if impact and impact.automatic else None
        return self.apply(entry) if offered and not offered.done else entry

    def take_back(self, roll_id: int) -> Entry:
        with self._campaign.database.writing():
            entry = self._applied(roll_id)
            return self._settle(f"take back {entry.title}", entry, self._reverted(entry), None)

    def put_right(self, roll_id: int) -> Entry:
        """Takes it back; and unless it no longer counts, applies it as it now stands, with the same extras."""
        with self._campaign.database.writing():
            entry = self._applied(roll_id)
            table, extras = self._reverted(entry), entry.applied.extras if entry.applied else ()
            return self._settle(f"put right {entry.title}", entry, table, None if _refusal(entry, table) else extras)

    def _applied(self, roll_id: int) -> Entry:
        entry = self._campaign.history.entry(roll_id)
        if entry.applied is None:
            raise InputError("That roll is not applied.")
        return entry

    def _reverted(self, entry: Entry) -> Table:
        table = self._tables.read()
        rules = table.game(entry.system).table
        later = [hit for each in self._campaign.history.applied_after(entry.id) for hit in each.impact.hits]
        for hit in entry.applied.impact.changes if entry.applied else ():
            if not (character := table.characters[hit.character or 0]).removed:
                theirs = [each for each in later if each.character == character.id]
                trackers = rules.taken_back(character.stats_in(entry.system), hit, theirs)
                table = table.with_character(character.with_trackers(entry.system, trackers))
        return table

    def _settle(self, words: str, entry: Entry, table: Table, extras: Sequence[Extra] | None) -> Entry:
        """Stores ``table``'s sheets: with the roll applied to them, unless ``extras`` is None."""
        characters, applied = dict(table.characters), None
        if extras is not None:
            impact = _impact(entry, _stakes(entry, table), extras)
            applied = Applied(len(entry.versions), impact, tuple(extras))
            for hit in impact.changes:
                assert hit.character
                characters[hit.character] = characters[hit.character].with_trackers(entry.system, hit.after)
        stored = self._tables.read().characters
        changes = self._campaign.roster.put(each for each in characters.values() if each is not stored[each.id])
        self._campaign.edits.add(words, Edit(changes, applied=(entry.id, entry.applied, applied)))
        return self._campaign.recorder.set_applied(entry.id, applied)


def _refusal(entry: Entry, table: Table) -> str:
    if entry.edit_refusal or entry.rerolled:
        return entry.edit_refusal or "A re-roll has taken its place."
    has_effects = entry.roll and entry.roll.impact and entry.system in table.games
    return "" if has_effects else "That roll has nothing to apply."


def _stakes(entry: Entry, table: Table) -> Stakes:
    """The roller's stats stay as they were for the roll. Everyone's wounds, and the targets' stats, are today's."""
    situation, rules = entry.situation, table.game(entry.system).table
    assert situation

    def today(participant: Participant) -> Participant:
        character = table.characters.get(participant.character or 0)
        if character is None or character.removed:
            return replace(participant, character=None)
        return replace(participant, stats=character.stats_in(entry.system), foe=character.foe)

    roller, trackers = today(situation.roller), {each.key for each in rules.trackers}
    stats = {key: value for key, value in situation.roller.stats.items() if key not in trackers}
    stats |= {key: value for key, value in roller.stats.items() if key in trackers}
    roller = replace(roller, name=table.characters[entry.character_id].name, stats=stats)
    return rules.stakes(replace(situation, roller=roller, targets=tuple(map(today, situation.targets))))


def _impact(entry: Entry, stakes: Stakes, extras: Sequence[Extra]) -> Impact:
    roll = entry.roll
    assert roll
    return stakes.impact(roll.outcome, roll.outcomes_apart, KeptFaces(roll.draws, TypedFaces([])), extras)
