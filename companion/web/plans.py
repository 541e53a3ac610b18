"""What a phone asks to roll, checked and turned into a move. The phone holds the draft; the rules stay here."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any

import msgspec

from companion.dice.faces import RandomFaces, TypedFaces
from companion.dice.work_budget import BRIEF_BUDGET, work_budget
from companion.errors import InputError
from companion.gameplay.seats import Call, Lobby
from companion.storage.characters import Character
from companion.storage.recorder import Move
from companion.systems.check import Check, Crowd
from companion.systems.controls import Control, Group, Notation, Setup
from companion.systems.game import Game
from companion.systems.odds import Odds, odds_of
from companion.systems.rolling import Roll, roll_game
from companion.web.views import View, control_view, odds_view
from companion.words import whole_numbers

MOST_DICE = 200


class Asked(msgspec.Struct, forbid_unknown_fields=True):
    """``setup`` is what differs from the call, the saved roll or the game. There is no field for who rolls."""

    system: str = ""
    saved: str = ""
    call: int | None = None
    setup: dict[str, Any] | None = None
    change: tuple[str, Any] | None = None


class AskedRoll(Asked):
    request: Annotated[str, msgspec.Meta(max_length=64)] = ""
    faces: str | None = None
    reroll: Annotated[int, msgspec.Meta(ge=1, le=2**53)] | None = None


@dataclass(frozen=True)
class Plan:
    """``move.setup`` is the draft. What the GM fixed in a ``call`` is not sent to the phone, or taken from it."""

    move: Move
    usual: Setup
    call: Call | None = None
    before: Setup | None = None
    misfits: Sequence[str] = ()

    @staticmethod
    def made(asked: Asked, character: Character, lobby: Lobby) -> "Plan":
        call = lobby.call_for(character.id) if asked.call else None
        if asked.call and not (call and call.id == asked.call):
            raise InputError("The GM is no longer calling for that roll.")
        start = call.move if call else _own_move(asked, character, lobby)
        game = start.game
        plan = Plan(start, game.salvage(start.setup), call, misfits=game.misfits(start.setup))
        given = {key: value for key, value in (asked.setup or {}).items() if plan.open(key) and key in game.by_key}
        draft = {**plan.usual, **{key: game.by_key[key].validate(value) for key, value in given.items()}}
        if asked.change is None:
            return replace(plan, move=replace(start, setup=draft))
        if not plan.open(asked.change[0]):
            raise InputError("That cannot be changed from here.")
        return replace(plan, move=replace(start, setup=game.changed(draft, *asked.change)), before=draft)

    def open(self, key: str) -> bool:
        controls = (*self.move.game.controls, *self.move.game.panel)
        return any(control.key == key and not (self.call and _the_gms(control)) for control in controls)

    def changes(self, draft: Setup) -> dict[str, Any]:
        """All that the phone holds, so that it follows when the GM changes a saved roll."""
        return {key: value for key, value in draft.items() if self.open(key) and value != self.usual[key]}

    def form(self) -> View:
        game, draft = self.move.game, self.move.setup
        shown = {key: value for key, value in game.shown(draft).items() if self.open(key)}
        controls = sorted(
            (c for c in game.panel if c.key in shown), key=lambda c: (c.opponents, c.group is Group.RULES)
        )
        view = {"setup": self.changes(draft), "controls": [control_view(c, shown[c.key]) for c in controls]}
        try:
            check = _checked(game, draft)
            why = check.actor.why if self.call and check.actor else check.why
            view |= {
                "formula": check.actor.formula if self.call and check.actor else check.formula,
                "why": "; ".join(filter(None, [why, *self.misfits])),
            }
            with work_budget(BRIEF_BUDGET):
                odds, before = odds_of(check), self._odds_before()
            return view | odds_view(odds, before, self.move.effects)
        except InputError as error:
            return view | {"problem": str(error)}

    def thrown(self, faces: str | None) -> tuple[Move, Roll]:
        game = self.move.game
        _checked(game, self.move.setup)
        move = replace(self.move, setup=game.effective(self.move.setup))
        return move, roll_game(
            game, move.setup, RandomFaces() if faces is None else TypedFaces(whole_numbers(faces, "a face"))
        )

    def _odds_before(self) -> Odds | None:
        with suppress(InputError):
            return odds_of(_checked(self.move.game, self.before)) if self.before else None
        return None


def installed(lobby: Lobby, system: str) -> Game:
    if game := lobby.games.get(system):
        return game
    raise InputError("That game is not on the laptop.")


def _own_move(asked: Asked, character: Character, lobby: Lobby) -> Move:
    saved = character.saved(asked.saved)
    if saved is None:
        return Move(
            installed(lobby, asked.system), lobby.remembered.get(asked.system, {}), character.id, character.name
        )
    game = installed(lobby, saved.system)
    return Move(game, saved.setup, character.id, character.name, saved.name, effects=saved.effects)


def _the_gms(control: Control) -> bool:
    return control.opponents or control.group is Group.RULES or control.challenge or isinstance(control, Notation)


def _checked(game: Game, draft: Setup) -> Check:
    check = game.check_draft(draft)
    if not isinstance(check, Crowd) and sum(pool.count for pool in check.actor.dice.pools()) > MOST_DICE:
        raise InputError(f"A phone can roll at most {MOST_DICE} dice.")
    return check
