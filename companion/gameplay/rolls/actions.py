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
from companion.engine.controls import Setup
from companion.engine.game import Game
from companion.engine.moves import move_with_id
from companion.engine.roll import Roll
from companion.engine.rolling import Picked, RerollChoice
from companion.errors import InputError
from companion.gameplay.choosing.request import RollRequest
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.resolving import resolve
from companion.gameplay.editing.journal import Journal
from companion.gameplay.history.roll_view import title_of
from companion.gameplay.odds.stored_odds import chances_at_once
from companion.gameplay.rolls.applying import Applier
from companion.gameplay.rolls.payments import Payments
from companion.gameplay.rolls.refusals import CHANGED_ELSEWHERE, edit_refusal, refuse
from companion.gameplay.rolls.remaking import amended_heading_suffix, names_for_setup, remake_roll, situation_for_setup
from companion.gameplay.rolls.rerolling import reroll_refusal, standing_dice
from companion.gameplay.table import Table, TableReader
from companion.storage.characters import GM
from companion.storage.entry import Chance, Entry, Origin, Version
from companion.storage.late_odds import OwedOdds
from companion.storage.recorder import RollDetails


class Actions:
    """Makes and changes rolls. Each action is one transaction, and returns the entry once that is on the disk."""

    def __init__(self, tables: TableReader, for_phones: bool = False) -> None:
        self._tables = tables
        self._campaign = tables.campaign
        self.journal = Journal(tables, for_phones)
        self.applier = Applier(tables, self.journal)
        self._payments = Payments(tables, self.journal)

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
        origin = _origin_of(shown, self._tables.read(), ticket, instead_of)
        version = Version(shown.throw(source), origin=origin)
        character = shown.character
        game = shown.game
        with self._campaign.database.writing():
            as_now = resolve(request, self._tables.read())
            if as_now.fingerprint != shown.fingerprint:
                raise InputError(f"{CHANGED_ELSEWHERE} Check it, and roll again.")
            details = RollDetails(
                character_id=character.id,
                roller_name=character.name,
                move_name=shown.name,
                system=game.id,
                game_title=game.title,
                secret=request.secret,
            )
            entry = self._add(details, game, version)
            # Everyone sees a hero's counters, so their secret roll is paid for only when it is revealed.
            pays_when_revealed = request.secret and not character.foe
            if pays and not pays_when_revealed:
                self._payments.pay_for_move(entry, shown.move)
            return self.applier.apply_if_automatic(entry)

    def record(self, game: Game, roll: Roll, who: str) -> Entry:
        """Store a roll that has already been thrown from a complete setup, with no sheet or house rule involved.

        ``who`` is the roller's name, which need not be that of anyone at the table. If it is empty, the GM rolled.
        """
        with self._campaign.database.writing():
            if who:
                character = self._campaign.roster.find_or_add_by_name(who)
            else:
                character = GM
            details = RollDetails(
                character_id=character.id,
                roller_name=character.name,
                move_name="",
                system=game.id,
                game_title=game.title,
                secret=False,
            )
            return self._add(details, game, Version(roll))

    def roll_instead(self, roll_id: int, request: RollRequest, more: FaceSource) -> Entry:
        """Void a roll, take back what it applied, and reuse its dice for another request.

        ``more`` gives the faces of any further dice that the new roll needs.
        """
        with self._campaign.database.writing():
            old = self._campaign.history.entry(roll_id)
            refuse(edit_refusal(old))
            if old.was_rerolled or old.reroll_of or old.system != request.system:
                raise InputError("Only a first roll of the same game can give its dice.")
            with self.journal.undo_step(f"reuse the dice of {title_of(old)}"):
                self._withdraw(old)
                # Resolved only now, because taking the old roll back may have ended a condition that gave an edge.
                new_roll = resolve(request, self._tables.read())
                entry = self.roll(new_roll, KeptFaces(old.draws, more), instead_of=old.id)
                self.journal.void_roll_on_undo(entry.id)
            return entry

    def unstored_reroll(self, entry: Entry, side: str, source: FaceSource, picked: Picked = None) -> Roll:
        """Return the roll that results if one ``side`` re-rolls and everyone else's dice stand. Nothing is stored.

        ``side`` is ACTOR, OPPONENT or a thrower's name. ``picked`` holds the dice that a player has picked to throw
        again, or is None for the rule's usual ones.
        """
        roll = entry.versions[-1].roll
        game = self._tables.last_read.game(entry.system)
        # Some re-rolls change the result with no new dice, as when a hero token passes a failed save.
        without_new_dice = game.reroll_rules.result_without_new_dice(roll)
        if without_new_dice is None:  # The usual case: the side's dice are thrown again.
            faces = KeptFaces(standing_dice(entry, game, side), source)
            setup = game.flag_set.setup_from_flags(roll.flags)
            return remake_roll(entry, self._tables.last_read, setup, faces, RerollChoice(picked))
        if entry.situation is None:  # The roll does nothing to anyone, so there is no impact to work out.
            return without_new_dice
        impact = game.stakes(entry.situation).impact(without_new_dice.outcome_id, outcome_by_target={}, source=source)
        return replace(without_new_dice, impact=impact)

    def reroll_needs_dice(self, entry: Entry) -> bool:
        """Return whether re-rolling a roll takes new dice. It does not when a hero token simply passes a save."""
        game = self._tables.last_read.game(entry.system)
        without_new_dice = game.reroll_rules.result_without_new_dice(entry.versions[-1].roll)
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
            roll = self.unstored_reroll(entry, side, source, picked)
            origin = self._origin_of_reroll(entry, table, side, roll, ticket)
            details = _details_of_reroll(entry, secret)
            from_phone = bool(ticket)
            if from_phone:
                # The GM's Undo or Redo must not bring back another roll of this attempt beside the player's re-roll.
                # So forget the undo steps that voided or brought back any of those rolls.
                linked_rolls = self._campaign.history.of_same_attempt(entry)
                self._campaign.edits.forget_voids_of([other.id for other in linked_rolls])
            with self.journal.undo_step(f"re-roll {title_of(entry)}", undoable=not from_phone):
                # The new result replaces the old one, so take back whatever the old one did to the sheets.
                if entry.applying_event:
                    self.journal.strike(entry.applying_event)
                new = self._add(details, table.game(entry.system), Version(roll, origin=origin))
                self.journal.void_roll_on_undo(new.id)
                self._payments.pay_for_reroll(entry, table, side, reroll_id=new.id)
                return self.applier.apply_if_automatic(new)

    def unstored_amendment(self, entry: Entry, setup: Setup, more: FaceSource) -> Roll:
        """Return what a roll would be under another setup. Nothing is stored.

        It uses every die that any version has thrown, so amending back and forth never buys a fresh throw. ``more``
        gives the faces of any dice that are needed beyond those.
        """
        rethrown_dice = entry.versions[0].roll.thrown_again
        faces = KeptFaces(entry.draws, more)
        if rethrown_dice:  # The roll is a homebrew's second throw, so the amended roll must pick the same dice.
            return remake_roll(entry, self._tables.last_read, setup, faces, RerollChoice(picked=rethrown_dice))
        return remake_roll(entry, self._tables.last_read, setup, faces)

    def amend(self, opened: Entry, setup: Setup, more: FaceSource) -> Entry:
        """Judge a stored roll's dice under another setup, and store the result as the roll's next version.

        ``opened`` is the roll as the user saw it. If it has been amended since, this amendment is refused. ``more``
        gives the faces of any extra dice that the new setup needs.
        """
        game = self._tables.read().game(opened.system)
        last = opened.versions[-1]
        roll = self.unstored_amendment(opened, setup, more)
        differences = game.differences(game.setup_of(last.roll), game.setup_of(roll))
        amendment_text = ", ".join(differences)
        if not amendment_text:
            raise InputError("Nothing has been changed.")
        with self._campaign.database.writing():
            entry = self._campaign.history.entry(opened.id)
            refuse(edit_refusal(entry))
            if entry.versions != opened.versions:
                raise InputError(CHANGED_ELSEWHERE)
            origin = replace(
                last.origin,
                amended=True,
                names=names_for_setup(opened, game, setup),
                heading_suffix=amended_heading_suffix(game, opened, roll),
                situation=situation_for_setup(opened, self._tables.last_read, setup),
            )
            version = Version(roll, amendment_text=amendment_text, origin=origin)
            # ``_store`` adds the odds to the version, and then calls this to write it.
            append_version = partial(self.journal.recorder.amend, entry)
            return self._store(append_version, game, version, number=len(entry.versions) + 1)

    def void(self, roll_id: int, voided: bool) -> Entry:
        """Void a roll; or if ``voided`` is False, bring it back. Voiding gives back what was spent on it."""
        history = self._campaign.history
        with self._campaign.database.writing():
            entry = history.entry(roll_id)
            if entry.voided == voided:
                return entry
            if entry.reroll_of:  # This roll is a re-roll, of the roll that has that id.
                if voided and entry.was_rerolled:
                    raise InputError("A later re-roll kept these dice. Void that one first.")
                if not voided and history.entry(entry.reroll_of).was_rerolled:
                    raise InputError("Another re-roll has taken its place.")
            verb = "bring back"
            if voided:
                verb = "void"
            with self.journal.undo_step(f"{verb} {title_of(entry)}"):
                if not voided:
                    self._withdraw_others_with_same_dice(entry)
                self._set_voided(entry, voided)
            return history.entry(roll_id)

    def reveal(self, roll_id: int) -> Entry:
        """Make a secret roll public, and apply it if it is an automatic one, such as a save.

        The cost of a hero's secret move is spent only now, because everyone can see a hero's counters.
        """
        with self._campaign.database.writing():
            was_secret = self._campaign.history.entry(roll_id).secret
            entry = self.journal.recorder.reveal(roll_id)
            table = self._tables.read()
            roller = table.characters[entry.character_id]
            payment_was_put_off = was_secret and not roller.foe  # A foe pays when the roll is made.
            owes_nothing = entry.voided or entry.reroll_of
            if payment_was_put_off and not owes_nothing and entry.system in table.games:
                stored_request = entry.origin.request or {}
                move = move_with_id(roller.moves, stored_request.get("move"))
                self._payments.pay_for_move(entry, move)
            return self.applier.apply_if_automatic(entry)

    def annotate(self, opened: Entry, note: str) -> Entry:
        """Set a roll's note. Refuses if someone else has changed the note since the roll was opened."""
        with self._campaign.database.writing():
            if self._campaign.history.entry(opened.id).note != opened.note:
                raise InputError(CHANGED_ELSEWHERE)
            return self.journal.recorder.annotate(opened.id, note)

    def _origin_of_reroll(self, entry: Entry, table: Table, side: str, new_roll: Roll, ticket: str) -> Origin:
        """Return how a re-roll came to be made: as ``entry`` did, but noting who re-rolled and which dice stood."""
        if self.reroll_needs_dice(entry):
            kept_draws = standing_dice(entry, table.game(entry.system), side)
        else:  # Nothing was thrown, as for a hero token on a save, so all the dice stand.
            kept_draws = list(new_roll.draws)
        return replace(
            entry.origin,
            rerolled_sides=(*entry.origin.rerolled_sides, side),
            kept_slots=tuple(draw.slot for draw in kept_draws),
            situation=entry.situation,  # Not always the origin's: campaign format 1 stored only the outcomes' texts.
            reused_roll_id=None,
            ticket=ticket,
        )

    def _set_voided(self, entry: Entry, voided: bool) -> None:
        """Void a roll and give back what was paid for it; or bring it back, and pay again."""
        self.journal.void(entry.id, voided)
        self._payments.refund_or_recharge(entry, voided)

    def _add(self, details: RollDetails, game: Game, version: Version) -> Entry:
        """Store a new entry, with this as its first version."""
        return self._store(partial(self.journal.recorder.add, details), game, version, number=1)

    def _store(self, write: Callable[[Version], Entry], game: Game, version: Version, number: int) -> Entry:
        """Store a version of a roll through ``write``, with its odds. Slow odds are noted as owed, and added later.

        ``number`` says which version of its entry this is, counting from 1.
        """
        chances: tuple[Chance, ...] | None  # None if they would take too long to work out now.
        if version.origin.kept_slots:
            # This re-roll kept some dice, so the setup's odds are not its odds. With none stored, its outcome does not
            # count towards anyone's luck.
            chances = ()
        else:
            chances = chances_at_once(game, game.setup_of(version.roll))
        entry = write(replace(version, chances=chances or ()))
        if chances is None:
            self._campaign.late_odds.owe(OwedOdds(entry.id, number, game.homebrew_text))
        return entry

    def _withdraw(self, entry: Entry) -> None:
        """Void a roll, and take back what it cost and what it applied."""
        if not entry.voided:
            self._set_voided(entry, voided=True)
        if entry.applying_event:
            self.journal.strike(entry.applying_event)

    def _withdraw_others_with_same_dice(self, entry: Entry) -> None:
        """Void and take back any other roll that uses this roll's dice, so that one throw counts only once.

        Raises InputError if one of those has been re-rolled.
        """
        for other in self._campaign.history.with_same_dice(entry):
            if other.id == entry.id:
                continue
            if other.was_rerolled:
                raise InputError("These dice were reused for a roll that has been re-rolled. Void the re-roll first.")
            self._withdraw(other)


def _origin_of(shown: ResolvedRoll, table: Table, ticket: str, instead_of: int | None) -> Origin:
    """Return the record of how a roll came to be made: what was asked for, who took part, and which were hidden."""
    hidden_foes = table.hidden_foes
    participant_ids = [shown.character.id, *shown.target_ids_by_name.values()]
    # A hidden foe may also have caused one of the roller's conditions, such as a taunt.
    hidden_foe_caused_condition = any(cause.character_id in hidden_foes for cause in shown.situation.condition_sources)
    return Origin(
        request=to_builtins(replace(shown.request, secret=False)),  # Secrecy is kept in the RollDetails.
        heading_suffix=shown.heading_suffix,
        names=shown.names,
        member_ids=shown.target_ids_by_name,
        answering_moves_by_name=shown.answer_names,
        hidden_foe_ids=tuple(character_id for character_id in participant_ids if character_id in hidden_foes),
        has_unseen_cause=hidden_foe_caused_condition,
        situation=shown.situation_to_store,
        reused_roll_id=instead_of,
        ticket=ticket,
    )


def _details_of_reroll(entry: Entry, secret: bool) -> RollDetails:
    """Return the details to store with a re-roll of ``entry``: the same roller, move and game, and a link to it."""
    return RollDetails(
        character_id=entry.character_id,
        roller_name=entry.roller_name,
        move_name=entry.move_name,
        system=entry.system,
        game_title=entry.game_title,
        secret=secret,
        reroll_of=entry.id,
    )
