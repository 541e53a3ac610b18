"""What a player chooses to spend on their own roll before the GM applies it, such as surges."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.situation import Extra, Participant, Situation, cost_of
from companion.errors import InputError
from companion.gameplay.audience import Audience
from companion.gameplay.editing.journal import Journal
from companion.gameplay.history.reworking import extras_on_present_targets
from companion.gameplay.history.roll_view import is_kept_from
from companion.gameplay.rolls.applying import can_pay, with_extra_toggled
from companion.storage.campaign import Campaign
from companion.storage.entry import Entry
from companion.storage.events import Cause, Event


class ExtrasOffer(Struct, frozen=True):
    """What can be spent on a roll, and what has been chosen. ``name`` is what they are called, such as "Surges"."""

    name: str
    offered: Sequence[Extra]
    chosen: Sequence[Extra]


def players_extras(entry: Entry, campaign: Campaign) -> tuple[Extra, ...]:
    """Return the extras that a roll's player has chosen. Apply starts from these."""
    stored = campaign.events.of_roll(entry.id, Cause.EXTRAS)
    if stored is None or stored.event.struck:
        return ()
    return extras_on_present_targets(entry, stored.event.extras)


def extras_offer(entry: Entry, audience: Audience, campaign: Campaign) -> ExtrasOffer | None:
    """Return what a player can afford to spend on their own roll, or None if there is nothing.

    It is worked out without any target's hidden sheet, so it does not tell whether a potency would land.
    """
    table = audience.table
    is_own_roll = entry.character_id == audience.player_id
    if not is_own_roll or is_kept_from(entry, audience):
        return None
    if entry.apply_record or not entry.stands:
        return None
    if not (entry.roll and entry.roll.impact and entry.situation and table.fight_rules_in(entry.system)):
        return None  # There is nothing to apply.
    visible_situation = _without_hidden_sheets(entry.situation, audience)
    stakes = table.game(entry.system).stakes(visible_situation)
    chosen = players_extras(entry, campaign)
    held = table.counter_value(entry.character_id, entry.system, stakes.extras_counter)
    affordable = []
    for extra in stakes.extras_offered(entry.roll.impact, chosen):
        cost_if_tapped = cost_of(with_extra_toggled(chosen, extra))
        # One that is chosen stays on offer, so that it can be taken back.
        if extra in chosen or can_pay(cost_if_tapped, held):
            affordable.append(extra)
    if not affordable:
        return None
    return ExtrasOffer(stakes.extras_name, affordable, chosen)


def _without_hidden_sheets(situation: Situation, audience: Audience) -> Situation:
    """Return the situation with only a name for each target whose sheet the audience may not see."""
    targets = []
    for target in situation.targets:
        if target.character_id and audience.sees_numbers_of(target.character_id):
            targets.append(target)
        else:
            targets.append(Participant(name=target.name))
    return replace(situation, targets=tuple(targets))


def toggle_extra(entry: Entry, audience: Audience, campaign: Campaign, journal: Journal, label: str) -> None:
    """Follow a player's tap on an extra, such as surges: choose it, or take it back if it is already chosen.

    ``label`` is the extra in the words of ``extra_label``. A roll has one event for its extras, which is corrected at
    each later tap.
    """
    offer = extras_offer(entry, audience, campaign)
    extra = None
    if offer:
        extra = next((offered for offered in offer.offered if extra_label(offered) == label), None)
    if not (offer and extra):
        raise InputError("That can no longer be chosen.")
    chosen = tuple(with_extra_toggled(offer.chosen, extra))
    extras_to_name = chosen or (extra,)  # With none left, the event is struck, and names the one that was taken back.
    words = f"{entry.roller_name} chooses {'; '.join(map(extra_label, extras_to_name))}"
    with journal.undo_step(f"{entry.roller_name}’s {offer.name.lower()}"):
        if earlier := campaign.events.of_roll(entry.id, Cause.EXTRAS):
            journal.correct(earlier, replace(earlier.event, words=words, extras=chosen, struck=not chosen))
        else:
            journal.record(Event(cause=Cause.EXTRAS, words=words, steps=(), roll_id=entry.id, extras=chosen))


def extra_label(extra: Extra) -> str:
    """Return an extra in words, as in "2 surges: 4 more damage on Warden"."""
    return f"{extra.label} on {extra.target_name}"
