"""Everything that adds to or changes the record of rolls. The window, the command line and phones all call these.

An ``opened`` entry is the roll as the user last saw it, which may be out of date. A ``side`` says whose dice in a roll
are meant: ACTOR, OPPONENT or a member's name. ``more`` gives any dice that are needed beyond those that are reused.
``picked`` names the dice of a second throw in which the player picks them.
"""

from collections.abc import Callable
from functools import partial

from msgspec import to_builtins
from msgspec.structs import replace

from companion.dice.faces import FaceSource, KeptFaces
from companion.engine.changes import Spend
from companion.engine.check import Crowd
from companion.engine.controls import Layer, Members, Setup, SmallCount
from companion.engine.game import Game
from companion.engine.moves import Move, move_with_id
from companion.engine.names import Names
from companion.engine.roll import ACTOR, Roll
from companion.engine.rolling import Again, Picked, roll_game
from companion.engine.situation import Situation
from companion.errors import InputError
from companion.gameplay.choosing.costs import price_of
from companion.gameplay.choosing.request import RollRequest
from companion.gameplay.choosing.resolving import ResolvedRoll, resolve
from companion.gameplay.editing.journal import Journal
from companion.gameplay.history.roll_view import name_of_side, title_of
from companion.gameplay.odds.stored_odds import chances_at_once
from companion.gameplay.rolls.applying import Applier
from companion.gameplay.rolls.refusals import CHANGED_ELSEWHERE, edit_refusal, refuse
from companion.gameplay.rolls.rerolling import reroll_refusal, standing_dice, supply_of
from companion.gameplay.table import Table, TableReader
from companion.storage.characters import GM
from companion.storage.entry import Chance, Entry, Origin, Version
from companion.storage.events import Cause, Event
from companion.storage.late_odds import Owed
from companion.storage.recorder import Heading


class Actions:
    """Makes and changes rolls. Each action is one transaction, and returns the entry once that is on the disk."""

    def __init__(self, tables: TableReader, for_phones: bool = False) -> None:
        self._tables = tables
        self._campaign = tables.campaign
        self.journal = Journal(tables, for_phones)
        self.applier = Applier(tables, self.journal)

    def roll(
        self,
        shown: ResolvedRoll,
        source: FaceSource,
        ticket: str = "",
        instead_of: int | None = None,
        pays: bool = True,
    ) -> Entry:
        """Roll what was shown. Refuses if a sheet, a move or a house rule has since made that a different roll.

        ``ticket`` is the id of a phone's request. ``instead_of`` is the id of a voided roll whose dice are reused.
        The move is paid for, as far as that can be done, unless ``pays`` is False.
        """
        request = shown.request
        hidden_foes = self._tables.read().hidden_foes
        participant_ids = [shown.character.id, *shown.members.values()]
        # A hidden foe may also have caused one of the roller's conditions, such as a taunt.
        hidden_foe_caused_condition = any(cause.character in hidden_foes for cause in shown.situation.sources)
        origin = Origin(
            request=to_builtins(replace(request, secret=False)),  # Secrecy is kept in the heading, below.
            against=shown.against,
            names=shown.names,
            members=shown.members,
            answers=shown.answers,
            unseen=tuple(character_id for character_id in participant_ids if character_id in hidden_foes),
            has_unseen_cause=hidden_foe_caused_condition,
            situation=shown.lasting_situation,
            instead_of=instead_of,
            ticket=ticket,
        )
        version = Version(shown.throw(source), origin=origin)
        who = shown.character
        game = shown.game
        with self._campaign.database.writing():
            if resolve(request, self._tables.read()).fingerprint != shown.fingerprint:
                raise InputError(f"{CHANGED_ELSEWHERE} Check it, and roll again.")
            heading = Heading(
                character_id=who.id,
                who=who.name,
                what=shown.what,
                system=game.id,
                game=game.title,
                secret=request.secret,
            )
            entry = self._add(heading, game, version)
            # Everyone sees a hero's counters, so their secret roll is paid for only when it is revealed.
            if pays and (who.foe or not request.secret):
                self._pay_for_move(entry, shown.move)
            return self.applier.apply_if_automatic(entry)

    def record(self, game: Game, roll: Roll, who: str) -> Entry:
        """Store a roll that has already been thrown from a complete setup, with no sheet or house rule involved.

        ``who`` is the roller's name, which need not be that of anyone at the table. If it is empty, the GM rolled.
        """
        with self._campaign.database.writing():
            if who:
                character = self._campaign.roster.identify(who)
            else:
                character = GM
            heading = Heading(
                character_id=character.id, who=character.name, what="", system=game.id, game=game.title, secret=False
            )
            return self._add(heading, game, Version(roll))

    def roll_instead(self, roll_id: int, request: RollRequest, more: FaceSource) -> Entry:
        """Void a roll, take back what it applied, and reuse its dice for another request. ``more`` gives any others."""
        with self._campaign.database.writing():
            old = self._campaign.history.entry(roll_id)
            refuse(edit_refusal(old))
            if old.rerolled or old.reroll_of or old.system != request.system:
                raise InputError("Only a first roll of the same game can give its dice.")
            with self.journal.step(f"reuse the dice of {title_of(old)}"):
                self._withdraw(old)
                # Resolved only now, because taking the old roll back may have ended a condition that gave an edge.
                shown = resolve(request, self._tables.read())
                entry = self.roll(shown, KeptFaces(old.draws, more), instead_of=old.id)
                self.journal.include_roll(entry.id)
            return entry

    def throw_again(self, entry: Entry, side: str, source: FaceSource, picked: Picked = None) -> Roll:
        """Return what a re-roll would give, with the other dice standing. Nothing is stored."""
        roll = entry.versions[-1].roll
        game = self._tables.last_read.game(entry.system)
        # Some re-rolls change the result with no new dice, as when a hero token passes a failed save.
        without_new_dice = game.rerolls.without_rethrow(roll)
        if without_new_dice is None:
            faces = KeptFaces(standing_dice(entry, game, side), source)
            return self._rethrown(entry, game.flags.read(roll.setup), faces, Again(picked))
        if entry.situation is None:  # The roll does nothing to anyone, so there is no impact to work out.
            return without_new_dice
        impact = game.stakes(entry.situation).impact(without_new_dice.outcome, outcome_by_target={}, source=source)
        return replace(without_new_dice, impact=impact)

    def reroll_needs_dice(self, entry: Entry) -> bool:
        """Return whether re-rolling a roll takes new dice. It does not when a hero token simply passes a save."""
        game = self._tables.last_read.game(entry.system)
        without_new_dice = game.rerolls.without_rethrow(entry.versions[-1].roll)
        return without_new_dice is None

    def reroll(
        self, roll_id: int, side: str, source: FaceSource, secret: bool = False, ticket: str = "", picked: Picked = None
    ) -> Entry:
        """Throw one side's dice again, as a new entry, and spend a re-roll if those are counted.

        ``ticket`` is the id of a phone's request, and is empty for the GM. A phone's re-roll is not an undo step.
        """
        with self._campaign.database.writing():
            entry = self._campaign.history.entry(roll_id)
            table = self._tables.read()
            refuse(reroll_refusal(entry, table, side))
            roll = self.throw_again(entry, side, source, picked)
            kept_draws = list(roll.draws)  # All the dice stand if nothing is thrown, as for a hero token on a save.
            if self.reroll_needs_dice(entry):
                kept_draws = standing_dice(entry, table.game(entry.system), side)
            origin = replace(
                entry.origin,
                rerolled=(*entry.origin.rerolled, side),
                kept=tuple(draw.slot for draw in kept_draws),
                situation=entry.situation,
                instead_of=None,
                ticket=ticket,
            )
            heading = Heading(
                character_id=entry.character_id,
                who=entry.who,
                what=entry.what,
                system=entry.system,
                game=entry.game,
                secret=secret,
                reroll_of=entry.id,
            )
            if ticket:
                # The GM's Undo or Redo must not bring back another roll of this attempt beside the player's re-roll.
                # So forget the undo steps that voided or brought back any of those rolls.
                linked_rolls = self._campaign.history.of_same_attempt(entry)
                self._campaign.edits.forget_voids_of([other.id for other in linked_rolls])
            with self.journal.step(f"re-roll {title_of(entry)}", undoable=not ticket):
                # The new result replaces the old one, so take back whatever the old one did to the sheets.
                if entry.application:
                    self.journal.strike(entry.application)
                new = self._add(heading, table.game(entry.system), Version(roll, origin=origin))
                self.journal.include_roll(new.id)
                self._pay_for_reroll(entry, table, side, reroll_id=new.id)
                return self.applier.apply_if_automatic(new)

    def throw_amended(self, entry: Entry, setup: Setup, more: FaceSource) -> Roll:
        """Return what a roll would be under another setup. Nothing is stored.

        It uses every die that any version has thrown, so amending back and forth never buys a fresh throw.
        """
        thrown_again = entry.versions[0].roll.thrown_again
        if thrown_again:
            return self._rethrown(entry, setup, KeptFaces(entry.draws, more), Again(thrown_again))
        return self._rethrown(entry, setup, KeptFaces(entry.draws, more))

    def amend(self, opened: Entry, setup: Setup, more: FaceSource) -> Entry:
        """Judge the same dice under another setup, and keep the earlier version."""
        game = self._tables.read().game(opened.system)
        last = opened.versions[-1]
        roll = self.throw_amended(opened, setup, more)
        change = ", ".join(game.differences(game.setup_of(last.roll), game.setup_of(roll)))
        if not change:
            raise InputError("Nothing has been changed.")
        with self._campaign.database.writing():
            entry = self._campaign.history.entry(opened.id)
            refuse(edit_refusal(entry))
            if entry.versions != opened.versions:
                raise InputError(CHANGED_ELSEWHERE)
            origin = replace(
                last.origin,
                amended=True,
                names=_names(opened, game, setup),
                against=_amended_against(game, opened, roll),
                situation=self._situation(opened, setup),
            )
            version = Version(roll, change=change, origin=origin)
            append_version = partial(self.journal.recorder.amend, entry)
            return self._store(append_version, game, version, number=len(entry.versions) + 1)

    def void(self, roll_id: int, voided: bool) -> Entry:
        """Void a roll; or if ``voided`` is False, bring it back. Voiding gives back what was spent on it."""
        history = self._campaign.history
        with self._campaign.database.writing():
            entry = history.entry(roll_id)
            if entry.voided == voided:
                return entry
            # ``reroll_of`` is the roll that this one re-rolled. ``rerolled`` means that a re-roll has replaced a roll.
            if not voided and entry.reroll_of and history.entry(entry.reroll_of).rerolled:
                raise InputError("Another re-roll has taken its place.")
            if voided and entry.reroll_of and entry.rerolled:
                raise InputError("A later re-roll kept these dice. Void that one first.")
            verb = "bring back"
            if voided:
                verb = "void"
            with self.journal.step(f"{verb} {title_of(entry)}"):
                if not voided:
                    self._withdraw_others_with_same_dice(entry)
                self._set_voided(entry, voided)
            return history.entry(roll_id)

    def reveal(self, roll_id: int) -> Entry:
        """Make a secret roll public, and pay for it if that is still to do. One such as a save is applied too."""
        with self._campaign.database.writing():
            was_secret = self._campaign.history.entry(roll_id).secret
            entry = self.journal.recorder.reveal(roll_id)
            table = self._tables.read()
            roller = table.characters[entry.character_id]
            # A foe's roll was paid for when it was made. A voided roll or a re-roll owes nothing for its move.
            is_unpaid = was_secret and not (roller.foe or entry.voided or entry.reroll_of)
            if is_unpaid and entry.system in table.games:
                stored_request = entry.origin.request or {}
                self._pay_for_move(entry, move_with_id(roller.moves, stored_request.get("move")))
            return self.applier.apply_if_automatic(entry)

    def annotate(self, opened: Entry, note: str) -> Entry:
        """Set a roll's note. Refuses if someone else has changed the note since the roll was opened."""
        with self._campaign.database.writing():
            if self._campaign.history.entry(opened.id).note != opened.note:
                raise InputError(CHANGED_ELSEWHERE)
            return self.journal.recorder.annotate(opened.id, note)

    def _pay_for_move(self, entry: Entry, move: Move | None) -> None:
        """Spend what a roll's move costs, and use up its action. Like the roll itself, this is no undo step."""
        table = self._tables.read()
        price = price_of(table, table.game(entry.system), table.characters[entry.character_id], move)
        if price.steps:
            words = f"Cost of {title_of(entry)}"
            with self.journal.step(words, undoable=False):
                self.journal.record(Event(cause=Cause.COST, words=words, steps=price.steps, roll_id=entry.id))

    def _set_voided(self, entry: Entry, voided: bool) -> None:
        """Void a roll and give back what was paid for it; or bring it back, and pay again.

        A move's cost and toll are shared by a roll and its re-rolls, and come back only once all of those are voided.
        A toll is not taken again but offered afresh, as the GM may have taken it back for another reason.
        """
        self.journal.void(entry.id, voided)
        self._set_refunded(entry.id, Cause.REROLL, voided)
        roll_and_rerolls = self._campaign.history.with_rerolls(self._campaign.history.entry(entry.id))
        all_are_voided = all(roll.voided for roll in roll_and_rerolls)
        for roll in roll_and_rerolls:
            self._set_refunded(roll.id, Cause.COST, refunded=all_are_voided)
            if all_are_voided:
                self._set_refunded(roll.id, Cause.TOLL, refunded=True)

    def _set_refunded(self, roll_id: int, cause: Cause, refunded: bool) -> None:
        """Take back or bring back the event of this cause that belongs to a roll, if it has one."""
        paid = self._campaign.events.of_roll(roll_id, cause)
        if paid and paid.event.struck != refunded:
            self.journal.strike(paid, struck=refunded)

    def _pay_for_reroll(self, entry: Entry, table: Table, side: str, reroll_id: int) -> None:
        """Spend one from the counter that pays for this side's re-roll of ``entry``, if there is such a counter."""
        supply = supply_of(entry, table, side)
        if supply is None:
            return
        step = table.step_for(supply.holder, entry.system, Spend(supply.counter, 1))
        words = f"Re-roll of {title_of(entry)}"
        if side != ACTOR:
            words = f"{name_of_side(entry, side)} re-rolls in {title_of(entry)}"
        self.journal.record(Event(cause=Cause.REROLL, words=words, steps=(step,), roll_id=reroll_id))

    def _add(self, heading: Heading, game: Game, version: Version) -> Entry:
        """Store a new entry, with this as its first version."""
        return self._store(partial(self.journal.recorder.add, heading), game, version, number=1)

    def _store(self, write: Callable[[Version], Entry], game: Game, version: Version, number: int) -> Entry:
        """Store a version of a roll through ``write``, with its odds. Slow odds are noted as owed, and added later.

        ``number`` says which version of its entry this is, counting from 1.
        """
        chances: tuple[Chance, ...] | None  # None if they would take too long to work out now.
        if version.origin.kept:
            # This re-roll kept some dice, so the setup's odds are not its odds. With none stored, its outcome does not
            # count towards anyone's luck.
            chances = ()
        else:
            chances = chances_at_once(game, game.setup_of(version.roll))
        entry = write(replace(version, chances=chances or ()))
        if chances is None:
            self._campaign.late_odds.owe(Owed(entry.id, number, game.source))
        return entry

    def _rethrown(self, entry: Entry, setup: Setup, source: FaceSource, again: Again | None = None) -> Roll:
        """Roll a stored roll's game again with this setup and these faces, for the same people. Nothing is stored."""
        game = self._tables.last_read.game(entry.system)
        return roll_game(game, setup, source, _names(entry, game, setup), self._situation(entry, setup), again)

    def _situation(self, entry: Entry, setup: Setup) -> Situation | None:
        """Return a stored roll's situation, with its targets changed to the members that ``setup`` lists.

        Those who were already targets keep their sheets as they were. A new member is looked up at the table by name,
        and is left out if nobody has that name or if the roll had no targets. None if the roll has no situation.
        """
        situation = entry.situation
        table = self._tables.last_read
        check = table.game(entry.system).check(setup)
        if situation is None:
            return None
        if not isinstance(check, Crowd):  # The setup lists no members.
            amendment_removed_all_members = bool(entry.versions[-1].roll.parts)
            if amendment_removed_all_members:
                return replace(situation, targets=())
            return situation
        known = {target.name: target for target in situation.targets}
        targets = []
        for name, _ in check.members:
            if name in known:
                targets.append(known[name])
            elif situation.targets and (new := table.named(name)):
                targets.append(replace(table.participant(new, table.game(entry.system)), name=name))
        return replace(situation, targets=tuple(targets))

    def _withdraw(self, entry: Entry) -> None:
        """Void a roll, and take back what it cost and what it applied."""
        if not entry.voided:
            self._set_voided(entry, voided=True)
        if entry.application:
            self.journal.strike(entry.application)

    def _withdraw_others_with_same_dice(self, entry: Entry) -> None:
        """Void any other roll that uses this roll's dice, so that one throw counts only once."""
        for other in self._campaign.history.with_same_dice(entry):
            if other.id == entry.id:
                continue
            if other.rerolled:
                raise InputError("These dice were reused for a roll that has been re-rolled. Void the re-roll first.")
            self._withdraw(other)


def _names(entry: Entry, game: Game, setup: Setup) -> Names:
    """Return the names and reasons with which to word a stored roll when it is thrown again under ``setup``.

    If an edge or a bane has been taken off, reasons such as "Orc is prone" may no longer be true, and are dropped.
    """
    old_setup = game.setup_of(entry.versions[-1].roll)
    count_keys = [control.key for control in game.controls if isinstance(control, SmallCount)]  # Such as edges.
    if any(setup.get(key, 0) < old_setup[key] for key in count_keys):
        return replace(entry.origin.names, reasons=())
    return entry.origin.names


def _amended_against(game: Game, entry: Entry, roll: Roll) -> str:
    """Return the end of an amended roll's title, such as " on Orc" or ", hard".

    It is empty if the amendment may have made it untrue, by changing who is in the roll, its kind, or the scene.
    """
    before = entry.versions[-1].roll
    if [part.name for part in before.parts] != [part.name for part in roll.parts]:
        return ""
    old_setup = game.setup_of(before)
    new_setup = game.setup_of(roll)
    for control in game.controls:
        # A title names the opponents but not their numbers, so it stays true when those change.
        holds_others_numbers = control.belongs_to_opponent or isinstance(control, Members)
        is_told_in_title = control is game.kind or (control.layer is Layer.SCENE and not holds_others_numbers)
        if is_told_in_title and old_setup[control.key] != new_setup[control.key]:
            return ""
    return entry.origin.against
