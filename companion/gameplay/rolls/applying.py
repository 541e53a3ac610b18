"""Puts what a roll did in the ledger, takes that back, and corrects it after the roll has been changed."""

from collections.abc import Callable, Sequence
from functools import partial
from types import MappingProxyType

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.changes import AddToCounter, Change, GainCondition
from companion.engine.controls import Stats
from companion.engine.fight import FightRules
from companion.engine.situation import Extra, Hit, Participant, cost_of
from companion.engine.stakes import Stakes
from companion.errors import InputError
from companion.gameplay.editing.journal import Journal
from companion.gameplay.history.hit_view import HitView, applied_hits, foreseen_hit
from companion.gameplay.history.reworking import (
    Adjustments,
    extras_on_present_targets,
    reworked_impact,
    reworked_stakes,
)
from companion.gameplay.history.roll_view import title_of
from companion.gameplay.rolls.refusals import edit_refusal, refuse
from companion.gameplay.table import Table, TableReader
from companion.storage.entry import Entry
from companion.storage.events import ApplyRecord, Cause, Event, Step, StoredEvent

# A function that looks a character up by id, at one point in the ledger. It returns a pair: a step that holds their
# sheet but no changes yet, and their trackers. For a character who has been deleted, it returns None.
_SheetAndTrackersOf = Callable[[int], tuple[Step, Stats] | None]


class ApplyPreview(Struct, frozen=True):
    """What Apply would do now; or if it ``is_applied``, what it did.

    ``changed_since_applied`` means that the roll no longer does what was applied, as after an amendment. ``extras`` are
    what could still be spent on its targets, such as surges, and ``extras_name`` is the game's word for them.
    ``extras_held`` is how many the roller has, if that is counted.
    """

    hits: Sequence[HitView]
    is_applied: bool = False
    changed_since_applied: bool = False
    extras_name: str = ""
    extras: Sequence[Extra] = ()
    extras_held: int | None = None
    extras_spent: int = 0  # What the chosen ones cost. The GM may apply them even if the roller has fewer.
    adjustable: Sequence[HitView] = ()  # The hits that the GM can change first, which are those on its targets.

    @property
    def is_overspent(self) -> bool:
        """Whether the chosen extras cost more than the roller has."""
        return not can_pay(self.extras_spent, self.extras_held)


_UNADJUSTED: Adjustments = MappingProxyType({})


def can_pay(cost: int, held: int | None) -> bool:
    """Return whether a counter that holds so many covers a cost. It does if nobody is counting (None)."""
    return held is None or cost <= held


def with_extra_toggled(chosen: Sequence[Extra], extra: Extra) -> list[Extra]:
    """Return the ``chosen`` extras with one toggled. Switched on, it replaces any with the same target and kind."""
    others = [other for other in chosen if (other.target_name, other.kind) != (extra.target_name, extra.kind)]
    if extra in chosen:
        return others
    return [*others, extra]


class Applier:
    """Applies rolls and corrects them. Each change is one undo step, and returns the entry as it then is."""

    def __init__(self, tables: TableReader, journal: Journal) -> None:
        self._tables = tables
        self._campaign = tables.campaign
        self._journal = journal

    def preview(
        self, entry: Entry, table: Table, chosen: Sequence[Extra] = (), adjustments: Adjustments = _UNADJUSTED
    ) -> ApplyPreview | None:
        """Return what Apply would do with a roll, or what it has done.

        Returns None if the roll cannot be applied, or if it would change nothing and has no extras to offer.
        ``chosen`` are the extras, such as surges, that the GM has ticked.
        ``adjustments`` are the GM's changes to hits.
        """
        if entry.apply_record:
            return ApplyPreview(
                applied_hits(entry, table), is_applied=True, changed_since_applied=entry.changed_since_applied
            )
        if _refusal(entry, table):
            return None
        # A re-roll is applied in the place of the roll that it replaces, so it meets its targets as they were then.
        sheet_and_trackers_of = self._sheets_and_trackers_at(self._event_to_replace(entry), table, entry.system)
        stakes = _stakes(entry, table, sheet_and_trackers_of, adjustments)
        chosen = extras_on_present_targets(entry, chosen)
        impact = reworked_impact(entry, stakes, chosen)
        extras = stakes.extras_offered(impact, chosen)
        fight = table.fight_rules_in(entry.system)
        assert fight
        views, does_something = _preview_hits(fight, impact.hits, sheet_and_trackers_of, adjustments)
        if not (does_something or extras):
            return None
        target_ids = {target.character_id for target in stakes.situation.targets if target.character_id is not None}
        return ApplyPreview(
            views,
            extras_name=stakes.extras_name,
            extras=extras,
            extras_held=table.counter_value(entry.character_id, entry.system, stakes.extras_counter),
            extras_spent=cost_of(chosen),
            adjustable=[view for view in views if view.character_id in target_ids],
        )

    def apply(self, opened: Entry, extras: Sequence[Extra] = (), adjustments: Adjustments = _UNADJUSTED) -> Entry:
        """Put what a roll does in the ledger: at the end, or in the place of the roll that it replaces.

        ``opened`` is the roll as the user last saw it, which may be out of date. ``extras`` are what the GM has chosen
        to spend on its targets, such as surges, and ``adjustments`` are the GM's changes to hits, such as halving one.
        """
        history = self._campaign.history
        with self._journal.undo_step(f"apply {title_of(opened)}"):
            entry = history.entry(opened.id)
            if entry.apply_record:
                raise InputError("That roll has already been applied.")
            refuse(_refusal(entry, self._tables.read()))
            if entry.versions != opened.versions:
                raise InputError("That roll has been amended since. Check it, and apply it again.")
            # A roll and its re-rolls are one attempt, so only one of them can ever be on the sheets.
            for other in history.with_rerolls(entry):
                if other.applying_event:  # That one has been applied, so take it back.
                    self._journal.strike(other.applying_event)
            table = self._tables.read()  # Read it again, as taking a roll back changes trackers.
            replaced = self._event_to_replace(entry)
            # The hits are worked out against the sheets as they are at the event's place in the ledger.
            sheet_and_trackers_of = self._sheets_and_trackers_at(replaced, table, entry.system)
            event = _event(entry, table, sheet_and_trackers_of, extras, adjustments)
            if replaced:
                self._journal.correct(replaced, event)
            else:
                self._journal.record(event)
            return history.entry(entry.id)

    def apply_if_automatic(self, entry: Entry) -> Entry:
        """Apply a roll that has just been made or revealed, if it is one that needs no asking, such as a save."""
        if entry.apply_record or not _is_automatic(entry):
            return entry
        would_change_something = self.preview(entry, self._tables.read()) is not None
        if would_change_something:
            return self.apply(entry)
        # The roll changes nothing, as with a failed save. Its place in the ledger is kept all the same, so that a
        # later re-roll can take effect there.
        has_place_in_ledger = self._event_to_replace(entry) is not None
        if not has_place_in_ledger:
            self._journal.reserve_ledger_place(entry.id)
        return entry

    def take_back(self, roll_id: int) -> Entry:
        """Undo what applying a roll did to the sheets. The roll itself stands, and can be applied again."""
        history = self._campaign.history
        with self._campaign.database.writing():
            entry = history.entry(roll_id)
            with self._journal.undo_step(f"take back {title_of(entry)}"):
                self._journal.strike(_application_of(entry))
            return history.entry(roll_id)

    def correct(self, roll_id: int) -> Entry:
        """Make the ledger say what the roll, as it now stands, would have done when it was applied."""
        history = self._campaign.history
        with self._campaign.database.writing():
            entry = history.entry(roll_id)
            table = self._tables.read()
            stored = _application_of(entry)
            with self._journal.undo_step(f"correct {title_of(entry)}"):
                if _refusal(entry, table):  # It can no longer be applied at all, as when it has been voided.
                    self._journal.strike(stored)
                else:
                    assert entry.apply_record
                    state_then = self._sheets_and_trackers_at(stored, table, entry.system)
                    event = _event(entry, table, state_then, entry.apply_record.extras, entry.apply_record.adjustments)
                    self._journal.correct(stored, event)
            return history.entry(roll_id)

    def _event_to_replace(self, entry: Entry) -> StoredEvent | None:
        """Return the event in whose place a roll belongs, or None if it belongs at the end of the ledger.

        A roll that was applied and then taken back returns to its old place if nothing has changed since. Otherwise it
        does not, because it may have been taken back so that those changes could come first. An automatic roll, such as
        a save, always returns to its old place.

        A re-roll, or a roll with reused dice, takes the place of the roll that it replaces, unless it has a target who
        was not yet at the table then.
        """
        history = self._campaign.history
        events = self._campaign.events
        if own_event := events.of_roll(entry.id, Cause.APPLY):
            keeps_place = _is_automatic(entry) or events.is_latest_change(own_event.id)
            if keeps_place:
                return own_event
        for other in reversed(history.of_same_attempt(entry)):
            if other.id == entry.id:
                continue
            if replaced := events.of_roll(other.id, Cause.APPLY):
                if self._has_target_who_came_later(entry, replaced):
                    return None
                return replaced
        return None

    def _has_target_who_came_later(self, entry: Entry, replaced: StoredEvent) -> bool:
        """Return whether a roll has a new target who came to the table, or left it, after the ``replaced`` event.

        Coming or leaving resets a creature's trackers, so a hit that was put in that event's place would be lost.
        """
        assert entry.situation
        for target in entry.situation.targets:
            if target.character_id is None:
                continue
            was_already_a_target = replaced.played_step_of(target.character_id) is not None
            if was_already_a_target:
                continue
            if self._campaign.events.came_or_left_after(replaced.id, target.character_id, entry.system):
                return True
        return False

    def _sheets_and_trackers_at(self, replaced: StoredEvent | None, table: Table, system: str) -> _SheetAndTrackersOf:
        """Return a function that looks up a creature's sheet and trackers by their id.

        They are as they were just before the ``replaced`` event, or as they are now if that is None. The sheet comes
        inside a ``Step`` that has no changes, and is today's if the event did not touch the creature.
        """
        if replaced is None:
            return partial(_sheet_and_trackers_now, table, system)
        return partial(self._sheet_and_trackers_then, replaced, table, system)

    def _sheet_and_trackers_then(
        self, stored: StoredEvent, table: Table, system: str, character_id: int
    ) -> tuple[Step, Stats]:
        """Return an empty step for a character, and their trackers, as they were just before a ``stored`` event.

        The step holds their sheet. If the event did not touch them it kept no sheet of theirs, so today's is used.
        """
        if played := stored.played_step_of(character_id):
            trackers_before = played.before
            return replace(played.step, changes=()), trackers_before
        step = table.step_for(character_id, system)
        return step, self._campaign.events.trackers_before(stored.id, character_id, system)


def _is_worth_applying(hit: Hit, view: HitView, creature: Participant, fight: FightRules, is_adjusted: bool) -> bool:
    """Return whether a hit changes a creature, or could once it is adjusted. ``view`` is the hit's preview."""
    # A condition that the target already has is still worth recording: whatever gave it before may yet be taken back.
    gives_condition = any(isinstance(change, GainCondition) for change in hit.changes)
    has_a_sheet = bool(creature.character_id)
    preview_shows_a_difference = bool(view.change_text)
    if has_a_sheet and (preview_shows_a_difference or gives_condition):
        return True
    # The GM can still change the type of damage that an immunity stops, or enter by hand what we could not read.
    may_be_adjusted = bool(hit.has_unread_text or hit.as_written.damage or is_adjusted)
    return may_be_adjusted and fight.health_of(creature.stats) is not None  # The creature must have health to lose.


def _sheet_and_trackers_now(table: Table, system: str, character_id: int) -> tuple[Step, Stats] | None:
    """Return a character's present sheet and trackers, or None if they have been deleted.

    The sheet comes inside a step that has no changes yet, so that a hit's changes can be put in it.
    """
    character = table.characters[character_id]
    if character.removed:
        return None
    return table.step_for(character_id, system), character.trackers.get(system, {})


def _with_sheet_and_trackers(participant: Participant, sheet_and_trackers_of: _SheetAndTrackersOf) -> Participant:
    """Return a participant with their sheet and trackers looked up. One who has been deleted loses their id."""
    if participant.character_id is None:
        return participant
    state = sheet_and_trackers_of(participant.character_id)
    if state is None:
        return replace(participant, character_id=None)
    step, trackers = state
    return replace(participant, stats={**step.sheet, **trackers}, foe=step.foe)


def _application_of(entry: Entry) -> StoredEvent:
    """Return the ledger's event that applied a roll. Raises InputError if there is none."""
    if entry.applying_event is None:
        raise InputError("That roll is not applied.")
    return entry.applying_event


def _is_automatic(entry: Entry) -> bool:
    """Return whether a roll is applied without asking, as a saving throw is."""
    return bool(entry.roll and entry.roll.impact and entry.roll.impact.automatic)


def _refusal(entry: Entry, table: Table) -> str:
    """Say why a roll cannot be applied. Empty if it can."""
    if refusal := edit_refusal(entry):
        return refusal
    if entry.was_rerolled:
        return "A re-roll has taken its place."
    if not (entry.roll and entry.roll.impact and table.fight_rules_in(entry.system)):
        return "That roll has nothing to apply."
    return ""


def _preview_hits(
    fight: FightRules, hits: Sequence[Hit], sheet_and_trackers_of: _SheetAndTrackersOf, adjustments: Adjustments
) -> tuple[list[HitView], bool]:
    """Return a view of what each hit would do, and whether any of them is worth applying."""
    views = []
    does_something = False
    for hit in hits:
        # As they stand before the hit.
        creature = _with_sheet_and_trackers(Participant(character_id=hit.character_id), sheet_and_trackers_of)
        view = foreseen_hit(fight, hit, creature)
        views.append(view)
        if _is_worth_applying(hit, view, creature, fight, is_adjusted=hit.name in adjustments):
            does_something = True
    return views, does_something


def _event(
    entry: Entry,
    table: Table,
    sheet_and_trackers_of: _SheetAndTrackersOf,
    extras: Sequence[Extra],
    adjustments: Adjustments,
) -> Event:
    """Return the event that applies a roll. Each creature has a step, which keeps their sheet for a correction."""
    stakes = _stakes(entry, table, sheet_and_trackers_of, adjustments)
    extras = extras_on_present_targets(entry, extras)
    impact = reworked_impact(entry, stakes, extras)
    changes_by_creature = [(hit.character_id, hit.changes) for hit in impact.hits]
    if extras:
        # Unlike Spend, AddToCounter stops at 0. So a roller with too few surges just pays what they have.
        payment = AddToCounter(stakes.extras_counter, -cost_of(extras))
        changes_by_creature.append((entry.character_id, (payment,)))
    steps = _one_step_each(changes_by_creature, sheet_and_trackers_of)
    # The number of versions says which one was applied, so that a later amendment is noticed.
    apply_record = ApplyRecord(
        version_count=len(entry.versions), impact=impact, extras=extras, adjustments=dict(adjustments)
    )
    return Event(cause=Cause.APPLY, words=title_of(entry), steps=steps, roll_id=entry.id, apply_record=apply_record)


def _one_step_each(
    changes_by_creature: Sequence[tuple[int | None, tuple[Change, ...]]], sheet_and_trackers_of: _SheetAndTrackersOf
) -> tuple[Step, ...]:
    """Gather (character's id, changes) pairs into a step for each creature. One with no id or no sheet gets none."""
    steps: dict[int, Step] = {}
    for character_id, changes in changes_by_creature:
        if not character_id:
            continue
        step_and_trackers = sheet_and_trackers_of(character_id)
        if step_and_trackers is None:  # They have been deleted.
            continue
        step_with_sheet_only, _trackers = step_and_trackers
        step = steps.get(character_id, step_with_sheet_only)  # Several hits on one creature share a step.
        steps[character_id] = replace(step, changes=step.changes + changes)
    return tuple(steps.values())


def _stakes(entry: Entry, table: Table, sheet_and_trackers_of: _SheetAndTrackersOf, adjustments: Adjustments) -> Stakes:
    """Return the rules for what a roll's outcomes do, with its targets as ``sheet_and_trackers_of`` finds them."""
    with_stats = partial(_with_sheet_and_trackers, sheet_and_trackers_of=sheet_and_trackers_of)
    return reworked_stakes(entry, table, with_stats, adjustments)
