"""What a roll does to each creature, in words. For an applied roll they follow the ledger as it now stands."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.adjusting import NO_ADJUSTMENT
from companion.engine.changes import TakeDamage
from companion.engine.controls import Stats
from companion.engine.fight import FightRules
from companion.engine.replaying import trackers_after
from companion.engine.roll import Roll
from companion.engine.situation import NO_TARGET, Hit, Participant, Wording
from companion.gameplay.history.change_words import change_words, temporary_words
from companion.gameplay.table import Table
from companion.storage.entry import Entry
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

    A roll that has since been voided, re-rolled, or amended to do something else counts as not applied.
    """
    roll = entry.roll
    if roll is None:
        return []
    if entry.applying_event and not entry.changed_since_applied:
        return applied_hits(entry, table)
    if roll.impact is None:  # It does nothing; or it is from the first campaign format, which stored only texts.
        return _hits_of_format_1(roll, entry.versions[-1].format_1_outcome_texts)
    participant_by_id = {}
    if entry.situation:
        participants = (entry.situation.roller, *entry.situation.targets)
        participant_by_id = {participant.character_id: participant for participant in participants}
    fight = table.fight_rules_in(entry.system)
    views = []
    for hit in roll.impact.hits:
        creature = participant_by_id.get(hit.character_id, Participant())  # A blank one has no sheet.
        views.append(foreseen_hit(fight, hit, creature))
    return views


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
        adjustment = entry.apply_record.adjustments.get(hit.name, NO_ADJUSTMENT)
        if adjustment.halved:  # The hit's stored words already name every other adjustment.
            words_besides_damage = joined("; ", view.as_dealt.rest, "halved")
            view = replace(view, as_dealt=Wording(view.as_dealt.damage, words_besides_damage))
        views.append(view)
    return views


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
