"""What a roll does to each creature, in words. For an applied roll they follow the ledger as it now stands."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.faces import FaceNeededError
from companion.engine.adjusting import NO_ADJUSTMENT
from companion.engine.changes import TakeDamage
from companion.engine.controls import Stats
from companion.engine.fight import FightRules
from companion.engine.replaying import trackers_after
from companion.engine.roll import Roll
from companion.engine.situation import NO_TARGET, Hit, Participant, Wording
from companion.gameplay.history.change_words import change_words, temporary_words
from companion.gameplay.history.reworking import Adjustments, reworked_impact, reworked_stakes
from companion.gameplay.table import Table
from companion.storage.entry import Entry
from companion.storage.events import StoredEvent
from companion.words import joined


class HitView(Struct, frozen=True, kw_only=True):
    """What a roll does to one creature.

    ``as_written`` tells nothing of their sheet, and ``as_dealt`` takes it into account. ``change_text`` is what
    applying the roll does to the sheet, as in "15 → 8, slowed".
    """

    name: str = ""
    character_id: int | None = None
    as_written: Wording
    as_dealt: Wording
    change_text: str = ""
    damage_text: str = ""  # That of ``as_dealt``, without any word of their falling.
    damage_taken: int = 0  # The health that they lose.
    health_change_text: str = ""  # That part of ``change_text``, in short: "15 → 8", "8 → down" or "3 down".
    damage_unknown: bool = False  # The damage could not be worked out, so applying the roll takes none off.
    has_unread_text: bool = False  # Part of the text is left to the GM.
    condition_names: tuple[str, ...] = ()  # The names of those that the move gives, even if the GM has skipped them.


def hits_of(entry: Entry, table: Table) -> list[HitView]:
    """Return what a roll did, if it has been applied; or else what it would have done when it was rolled.

    For a roll that was applied and then amended, return what it will do once the damage is corrected.
    A roll that has since been voided or re-rolled counts as not applied.
    """
    roll = entry.roll
    if roll is None:
        return []
    if entry.applying_event and not entry.changed_since_applied:
        return applied_hits(entry, table)
    if roll.impact is None:  # It does nothing; or it is from the first campaign format, which stored only texts.
        return _hits_of_format_1(roll, entry.versions[-1].format_1_outcome_texts)
    fight = table.fight_rules_in(entry.system)
    if fight and entry.applying_event and entry.stands:
        # An older release may have read the move's text as having no damage dice, and so have thrown none.
        with suppress(FaceNeededError):
            return _hits_once_corrected(entry, table, fight)
    return [foreseen_hit(fight, hit, _creature_as_rolled(entry, hit)) for hit in roll.impact.hits]


def _hits_once_corrected(entry: Entry, table: Table, fight: FightRules) -> list[HitView]:
    """Return what an applied roll will do once it has been corrected for an amendment.

    A correction keeps the surges and the GM's changes that Apply had, and uses each creature's stats from just before
    Apply. Those are not known here for a creature whom Apply did not touch, so their hit tells no change of health.
    """
    event = entry.applying_event
    record = entry.apply_record
    assert event
    assert record
    stakes = reworked_stakes(entry, table, partial(_as_before_event, event), record.adjustments)
    views = []
    for hit in reworked_impact(entry, stakes, record.extras).hits:
        creature = _as_before_event(event, _creature_as_rolled(entry, hit))
        if event.played_step_of(hit.character_id):
            view = foreseen_hit(fight, hit, creature)
        else:
            view = _view(fight, hit, before=creature.stats, after=creature.stats, foe=creature.foe)
        views.append(_with_halving_named(view, record.adjustments))
    return views


def _creature_as_rolled(entry: Entry, hit: Hit) -> Participant:
    """Return the creature who takes a hit, as they were when the roll was made; or a blank one if they had no sheet."""
    if entry.situation and hit.character_id is not None:
        for participant in (*entry.situation.targets, entry.situation.roller):
            if participant.character_id == hit.character_id:
                return participant
    return Participant()


def _as_before_event(event: StoredEvent, creature: Participant) -> Participant:
    """Return a creature with their stats from just before an event. One whom it did not touch is returned as given."""
    if played := event.played_step_of(creature.character_id):
        return replace(creature, stats=played.stats_before, foe=played.step.foe)
    return creature


def applied_hits(entry: Entry, table: Table) -> list[HitView]:
    """Return what Apply did to each creature, even if the roll has been amended or voided since."""
    assert entry.applying_event
    assert entry.apply_record
    fight = table.fight_rules_in(entry.system)
    views = []
    for hit in entry.apply_record.impact.hits:
        played = entry.applying_event.played_step_of(hit.character_id)
        if played:
            view = _view(fight, hit, played.stats_before, played.stats_after, played.step.foe)
        else:  # The target has no sheet to change.
            view = _view(fight, hit, before={}, after={}, foe=False)
        views.append(_with_halving_named(view, entry.apply_record.adjustments))
    return views


def _with_halving_named(view: HitView, adjustments: Adjustments) -> HitView:
    """Add "halved" to a hit's words if the GM halved it. Its words already name any other change of the GM's."""
    if not adjustments.get(view.name, NO_ADJUSTMENT).halved:
        return view
    words_besides_damage = joined("; ", view.as_dealt.rest, "halved")
    return replace(view, as_dealt=Wording(view.as_dealt.damage, words_besides_damage))


def foreseen_hit(fight: FightRules | None, hit: Hit, creature: Participant) -> HitView:
    """Return what a hit would do to a creature. ``fight`` is None if the game has no rules for wounds."""
    after = creature.stats
    if fight:
        # A participant's stats hold the sheet and the trackers together, so no separate sheet is needed.
        after = trackers_after(fight, sheet={}, trackers=creature.stats, changes=hit.changes)
    return _view(fight, hit, creature.stats, after, creature.foe)


def _view(fight: FightRules | None, hit: Hit, before: Stats, after: Stats, foe: bool) -> HitView:
    """Put into words what a hit did to one creature, whose stats it took from ``before`` to ``after``."""
    damage_words = hit.as_dealt.damage
    fall_words = ""  # Such as "down".
    taken = 0
    health_change_text = ""
    if fight:
        health_change_text = _health_in_short(fight, before, after, foe)
        taken = sum(fight.damage_taken(before, dealt) for dealt in hit.changes if isinstance(dealt, TakeDamage))
        # ``hit.damage_taken``, if set, is the amount in the hit's stored words. It can differ from ``taken`` if a
        # correction of an earlier roll has since given or taken away a weakness.
        stored_words_are_outdated = hit.damage_taken is not None and hit.damage_taken != taken
        if stored_words_are_outdated:
            damage_words = f"{taken} damage"
        fall_words = fight.fall_words(before, after, foe)
    warning = ""
    if hit.damage_unknown:
        warning = "damage unknown, so take it off by hand"
    return HitView(
        name=hit.name,
        character_id=hit.character_id,
        as_written=hit.as_written,
        as_dealt=Wording(joined(", ", damage_words, fall_words), hit.as_dealt.rest),
        change_text=joined(", ", warning, change_words(fight, before, after, foe)),
        damage_text=damage_words,
        damage_taken=taken,
        health_change_text=health_change_text,
        damage_unknown=hit.damage_unknown,
        has_unread_text=hit.has_unread_text,
        condition_names=hit.conditions,
    )


def _health_in_short(fight: FightRules, before: Stats, after: Stats, foe: bool) -> str:
    """Describe a change of health, as in "15 → 8", "8 → down", "8 → -2, dying", or "3 down" for a squad.

    If health is unchanged, describe any change of temporary health instead. Returns "" if neither has changed.
    """
    was = fight.health_of(before)
    now = fight.health_of(after)
    if was == now:
        return temporary_words(fight, before, after)
    fall_words = fight.fall_words(before, after, foe)  # Such as "down" or "dying"; or "" if nobody was felled.
    if fall_words and fight.squad_size(before):
        return fall_words
    if fall_words and fight.is_down(after, foe):
        return f"{was} → {fall_words}"
    return joined(", ", f"{was} → {now}", fall_words)


def _hits_of_format_1(roll: Roll, texts: Mapping[str, str]) -> list[HitView]:
    """Return the hits of a roll from campaign format 1, which stored only the ``texts`` of the move's outcomes.

    Each member gets the text of their own outcome. A roll with one outcome gives one hit, with no name.
    """
    if not texts:
        return []
    views = []
    outcome_by_name = roll.outcome_by_member or {NO_TARGET.name: roll.outcome_id}
    for name, outcome in outcome_by_name.items():
        words = Wording(rest=texts.get(outcome, ""))
        views.append(HitView(name=name, as_written=words, as_dealt=words))
    return views
