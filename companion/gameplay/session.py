"""The GM's session: what is chosen at the laptop, kept in step with the campaign. The window is drawn from this."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from companion.dice.faces import FaceSource
from companion.engine.rolling import Picked
from companion.errors import InputError, StorageError
from companion.gameplay.choosing import secrecy
from companion.gameplay.choosing.pick import Pick
from companion.gameplay.choosing.request import RollRequest
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.resolving import resolve
from companion.gameplay.choosing.restoring import request_of, with_setup
from companion.gameplay.choosing.scene_store import SceneStore
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.editing.editor import Editor
from companion.gameplay.fight.turns import Turns
from companion.gameplay.players.calling import calls_for, open_calls
from companion.gameplay.rolls.actions import Actions
from companion.gameplay.table import Games, Table, TableReader
from companion.storage.campaign import Campaign
from companion.storage.database import json_text
from companion.storage.entry import Entry
from companion.storage.settings import Preferences


class Session:
    """What the GM has chosen, and the actions that also change that choice.

    If the campaign cannot be read or written, choices still hold in memory, so the odds go on working.

    ``roll_before_change`` is the roll as it was before the last change of a modifier, so that the odds can show what
    that change did. ``keep_modifiers`` says whether one-roll modifiers, such as an edge, stay selected after the roll
    is made.
    """

    def __init__(self, campaign: Campaign, games: Callable[[], Games], keep_modifiers: Callable[[], bool]) -> None:
        self.campaign = campaign
        self._games = games
        self._keep_modifiers = keep_modifiers
        self._tables = TableReader(campaign, games)
        self.actions = Actions(self._tables)
        self.editor = Editor(self._tables)
        self.turns = Turns(self._tables, self.actions)
        self.selection = Selection(self._tables.last_read)
        self.roll_before_change: ResolvedRoll | None = None
        self._scenes = SceneStore(campaign)
        # What was selected just after the GM last called for a roll on players' phones.
        self._request_after_last_call: RollRequest | None = None
        self._called_for_that_roll: set[int] = set()  # The ids of the characters who have been called for it.
        self._last_roll_id: int | None = None  # The last roll that was made in this session.

    @property
    def table(self) -> Table:
        return self.selection.table

    @property
    def concealed(self) -> bool:
        """Whether players must not see what is chosen: Secret is on, or the scene is hidden for a secret roll."""
        scene_is_hidden = self.selection.scene.secret_roll_ids is not None
        return self.selection.secret or scene_is_hidden

    def refresh(self) -> None:
        """Follow whatever has changed in the campaign, whoever changed it."""
        try:
            table = self._tables.read()
            changed_scenes = self._scenes.read_changed_scenes()
        except StorageError:
            # The campaign cannot be read, but an edited homebrew should still reach the odds.
            if self.table.installed is not self._games():
                self.selection = replace(self.selection, table=replace(self.table, installed=self._games()))
            raise
        table_has_changed = table is not self.table  # The reader gives the same object until something changes.
        if table_has_changed or changed_scenes:
            with_new_scenes = replace(self.selection, scenes={**self.selection.scenes, **changed_scenes})
            self.selection = with_new_scenes.with_table(table)
            # Stop comparing the odds with those from before the last change of a modifier.
            self.roll_before_change = None
            self._scenes.store(self.selection.scenes)  # ``with_table`` drops fallen targets from the scenes.

    def resume(self, preferences: Preferences, same_campaign: bool) -> None:
        """Restore what was selected when the window last closed. A stored pick that cannot be read is skipped.

        If the campaign is not the same one, only the game's tab is restored, as the rest refers to its characters.
        """
        chosen = replace(self.selection, system=preferences.tab)
        if same_campaign:
            picks = {}
            for stored in preferences.picks:
                with suppress(msgspec.ValidationError):
                    pick = msgspec.convert(stored, Pick)
                    picks[pick.character_id, pick.system] = pick
            chosen = self._with_old_drafts(replace(chosen, picks=picks), preferences)
            # Restoring a draft selects its game and its character, so these two are set afterwards.
            chosen = replace(chosen, system=preferences.tab, character_id=preferences.character_id)
            chosen = chosen.with_secret(preferences.secret)
        self.select(chosen)

    def _with_old_drafts(self, chosen: Selection, preferences: Preferences) -> Selection:
        """Return the selection with the drafts from a version 1 settings file restored.

        That version stored no picks. It stored a draft, which is a whole setup, for each character in each game.
        """
        # Each draft sets the scene. The selected character's drafts sort last, so that their scenes stay.
        drafts = sorted(preferences.drafts, key=lambda draft: draft.character_id == preferences.character_id)
        for draft in drafts:
            if draft.character_id not in self.table.characters_at_table or draft.system not in self.table.played_games:
                continue
            chosen = chosen.with_character(draft.character_id).with_game(draft.system)
            setup = chosen.game.flag_set.setup_from_flags(draft.setup)  # A draft's setup is stored as flags.
            chosen = with_setup(chosen, move_name=draft.saved, setup=setup)
            # The draft may still hold what was set up for a secret roll.
            last_roll = self.campaign.history.newest(draft.system)
            if last_roll and last_roll.secret:
                chosen = chosen.with_scene_concealed(draft.system, last_roll.id)
        return chosen

    def preferences_to_save(self) -> dict[str, Any]:
        """Return the settings that ``resume`` reads."""
        chosen = self.selection
        picks = [pick for pick in chosen.picks.values() if pick.character_id in self.table.characters_at_table]
        return {
            "tab": chosen.game.id,
            "character_id": chosen.character.id,
            "secret": chosen.secret,
            "picks": msgspec.to_builtins(picks),
            "drafts": [],  # This clears any that version 1 left, as they have become picks.
        }

    def select(self, chosen: Selection, before: ResolvedRoll | None = None) -> None:
        """Make a selection the current one, and store its scene.

        A change that is made while the Secret switch is on hides the game's scene from the players.
        ``before`` is the roll to compare the new odds with, if there is one.
        """
        secret_stays_on = self.selection.secret and chosen.secret
        self.selection = chosen
        self.roll_before_change = before
        if secret_stays_on:  # Merely switching Secret on or off changes nothing that needs hiding.
            self._conceal_next_roll()
        self._scenes.store(self.selection.scenes)

    def set_value(self, key: str, value: object) -> None:
        """Set one of the offered controls. A house rule or a stat is an edit to the campaign, and can be undone."""
        old = self.selection
        new = old.with_value(key, value)
        self.select(new, before=old.resolved)
        is_house_rule_or_stat = new.table is not old.table  # Only those are kept in the table.
        if not is_house_rule_or_stat:
            return
        undo_label = f"change {old.offered_control(key).control.label}"
        is_house_rule = new.table.options != old.table.options
        try:
            if is_house_rule:
                self.editor.edit_options(undo_label, old.table.options, new.table.options)
            else:
                self.editor.edit_character(undo_label, old.character, new.character)
        finally:
            # Reading the campaign again drops an edit that failed. If even that fails, the value stays for the odds.
            self.refresh()
        self.roll_before_change = old.resolved  # ``refresh`` has cleared it.

    def show_to_players(self) -> None:
        """Let the player display show this game's scene again."""
        public_scene = secrecy.unconcealed_scene(self.selection.scene)
        self.select(self.selection.with_scene(public_scene), before=self.roll_before_change)

    def roll(self, shown: ResolvedRoll, source: FaceSource) -> Entry:
        """Roll what was shown, and clear what lasts one roll."""
        return self._make_selected_roll(shown, lambda: self.actions.roll(shown, source))

    def roll_instead(self, old: Entry, shown: ResolvedRoll, more: FaceSource) -> Entry:
        """Void the ``old`` roll, take back what it applied, and make the ``shown`` roll with the same dice.

        ``more`` gives any dice that the new roll needs and the old one did not throw.
        """
        return self._make_selected_roll(shown, lambda: self.actions.roll_instead(old.id, shown.request, more))

    def repeat(self, source: FaceSource) -> Entry | None:
        """Make the last roll again, with all its modifiers. Returns None if there has been no roll.

        It repeats the last roll of this session; or if there is none yet, the newest in the campaign.
        """
        roll_id = self._last_roll_id or self.campaign.history.newest_id()
        if not roll_id:
            return None
        last = self.campaign.history.entry(roll_id, secrets=True)
        request = replace(request_of(last, self.table), secret=last.secret or self.selection.secret)
        again = resolve(request, self.table)
        if again.stale_value_notes:  # The roll has values that the game no longer takes, as after a homebrew is edited.
            raise InputError(f"{again.game.title} has changed since: {again.stale_value_notes[0]}.")
        return self._make_other_roll(lambda: self.actions.roll(again, source))

    def throws_real_dice(self, character_id: int) -> bool:
        """Return whether a character's last roll used real dice. If they have made none, anyone's last roll decides."""
        history = self.campaign.history
        last_rolls = history.newest_rolls_by(character_id, limit=1) or history.newest_rolls(limit=1)
        return any(entry.real_dice for entry in last_rolls)

    def reroll(self, roll_id: int, side: str, source: FaceSource, picked: Picked = None) -> Entry:
        """Re-roll one side's dice in a stored roll. ``side`` is ACTOR, OPPONENT or a member's name."""
        secret = self.selection.secret
        return self._make_other_roll(lambda: self.actions.reroll(roll_id, side, source, secret, picked=picked))

    def reveal(self, roll_id: int) -> Entry:
        """Reveal a secret roll. Players also see its scene again, once no other roll in that scene is secret."""
        with self._in_one_transaction():
            entry = self.actions.reveal(roll_id)
            if scene := self.selection.scenes.get(entry.system):
                scene = secrecy.after_revealing(scene, entry, self.campaign.history)
                self.selection = replace(self.selection, scenes={**self.selection.scenes, entry.system: scene})
        return entry

    def call_for_roll(self, character_ids: Sequence[int]) -> None:
        """Ask these characters' phones for the selected roll, each with their own numbers.

        The GM's one-roll modifiers are then cleared, as after a roll. If Secret is on it stays on, so that no later
        call is made public by accident.
        """
        # If the roll is just as the last call left it, skip anyone whose call for it is still open. That call cleared
        # the modifiers, so calling them again would replace their call with a plainer one.
        called_before = set()
        if self.selection.resolved.request == self._request_after_last_call:
            called_before = self._called_for_that_roll.intersection(open_calls(self.campaign))
        still_to_call = [character_id for character_id in character_ids if character_id not in called_before]
        if character_ids and not still_to_call:
            raise InputError("That has already been called for. To change it, withdraw the call first.")
        requests = calls_for(self.selection, still_to_call)
        with self._in_one_transaction():
            was_secret = self.selection.secret
            self._clear_one_roll_modifiers()  # This can switch Secret off.
            if was_secret:
                self.selection = self.selection.with_secret(True)
                self._conceal_next_roll()
            for request in requests:
                self.campaign.phones.put_call(request.character_id, json_text(request))
        self._request_after_last_call = self.selection.resolved.request
        self._called_for_that_roll = called_before.union(still_to_call)

    @contextmanager
    def _in_one_transaction(self) -> Iterator[None]:
        """Store the block's writes and its change of scene as one, or store neither."""
        was = self.selection
        try:
            with self._scenes.transaction():
                yield
                self._scenes.store(self.selection.scenes)
        except BaseException:
            self.selection = was
            raise

    def _clear_one_roll_modifiers(self) -> None:
        """Clear what lasts one roll, such as an edge, unless the GM has chosen to keep modifiers."""
        self.roll_before_change = None  # Either way, the odds stop showing what the last change of a modifier did.
        if not self._keep_modifiers():
            self.selection = self.selection.after_rolling()

    def _make_selected_roll(self, shown: ResolvedRoll, make: Callable[[], Entry]) -> Entry:
        """Call ``make`` to make and store the ``shown`` roll. If that is still selected, clear its modifiers."""
        with self._in_one_transaction():
            entry = make()
            if self.selection.resolved.request == shown.request:
                self._clear_one_roll_modifiers()
            self._conceal_if_secret(entry)
        self._last_roll_id = entry.id
        return entry

    def _make_other_roll(self, make: Callable[[], Entry]) -> Entry:
        """Call ``make`` to make and store a roll other than the selected one: a repeat or a re-roll.

        The selection's modifiers are left alone. Secret lasts for one roll of any kind, so it is turned off, unless the
        GM has chosen to keep modifiers after rolling.
        """
        with self._in_one_transaction():
            entry = make()
            self._conceal_if_secret(entry)
            if self.selection.secret and not self._keep_modifiers():
                self.selection = self.selection.with_secret(False)
        self._last_roll_id = entry.id
        return entry

    def _conceal_if_secret(self, entry: Entry) -> None:
        """Hide the scene of a roll's game from players, if the roll is secret."""
        if entry.secret:
            self.selection = self.selection.with_scene_concealed(entry.system, entry.id)

    def _conceal_next_roll(self) -> None:
        """Hide the selected game's scene from players, on account of a secret roll that has yet to be made."""
        next_roll_id = self.campaign.history.newest_id() + 1
        self.selection = self.selection.with_scene_concealed(self.selection.game.id, next_roll_id)
