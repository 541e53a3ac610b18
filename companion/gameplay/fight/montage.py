"""A montage as it stands. Its tally is read from the history, so a void, an amendment or a hero token corrects it."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.outcomes import SUCCESS, Outcome
from companion.errors import InputError
from companion.gameplay.choosing.request import RollRequest
from companion.gameplay.choosing.resolving import ResolvedRoll, resolve
from companion.gameplay.choosing.scene import Montage, Scene
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.fight import SYSTEM
from companion.gameplay.odds.calculations import plain_odds
from companion.games.power_roll.montage import ROUNDS, Limits, ending, ending_odds, limits_of
from companion.games.power_roll.rule import TEST_OUTCOMES
from companion.storage.entry import Entry
from companion.storage.history import History

WON, LOST, PASSED = "success", "failure", "pass"
_MOST_ROLLS = 500
_SUCCESSES = {each.id: SUCCESS in each.tags for each in TEST_OUTCOMES}


class MontageView(Struct, frozen=True, kw_only=True):
    """``waiting`` are the heroes who have yet to act this round. ``odds`` is empty once it has ended, or if unknown."""

    title: str
    limits: Limits
    successes: int
    failures: int
    round: int
    waiting: tuple[str, ...]
    warning: str
    ending: Outcome | None
    odds: dict[Outcome, Fraction] = {}
    why_unknown: str = ""


class _Progress(Struct, frozen=True):
    """``turns`` are those to come, each as its round and its hero."""

    successes: int
    failures: int
    turns: list[tuple[int, int]]
    ending: Outcome | None


def montage_of(selection: Selection) -> Montage | None:
    return selection.scenes[SYSTEM].montage if SYSTEM in selection.scenes else None


def with_montage(selection: Selection, montage: Montage | None) -> Selection:
    chosen = selection.with_game(SYSTEM)
    return chosen.with_scene(replace(chosen.scene, montage=montage))


def started(selection: Selection, difficulty: str, heroes: Sequence[int], history: History) -> Selection:
    if not heroes:
        raise InputError("Choose at least one hero.")
    if not selection.with_game(SYSTEM).with_move(None).kinds:
        raise InputError("A montage needs Draw Steel rules. Choose them under File > Campaign settings.")
    return with_montage(selection, Montage(difficulty, tuple(heroes), history.newest_id()))


def with_turn_by_hand(selection: Selection, result: str, history: History) -> Selection:
    """The turn is the chosen hero's, if they have yet to act this round; or else the next one's."""
    montage = montage_of(selection)
    turns = _progress(montage, rolls_of(montage, history), selection.character.id).turns if montage else []
    if not (montage and turns):
        raise InputError("That montage has ended.")
    by_hand = (*montage.by_hand, (history.newest_id(), turns[0][1], result))
    return with_montage(selection, replace(montage, by_hand=by_hand))


def without_last_by_hand(selection: Selection) -> Selection:
    montage = montage_of(selection)
    return with_montage(selection, replace(montage, by_hand=montage.by_hand[:-1])) if montage else selection


def rolls_of(montage: Montage, history: History) -> list[Entry]:
    return history.after(SYSTEM, montage.after, _MOST_ROLLS)


def montage_view(selection: Selection, montage: Montage, rolls: Sequence[Entry], with_odds: bool) -> MontageView:
    """The odds take the test in hand as it is set. Every other turn is its hero's best characteristic alone."""
    progress, limits = _progress(montage, rolls, selection.character.id), _limits(montage)
    now = progress.turns[0][0] if progress.turns else ROUNDS
    names = (selection.table.characters[hero].name for number, hero in progress.turns if number == now)
    chosen = selection.character.id
    out_of_turn = chosen in montage.heroes and (now, chosen) not in progress.turns and not progress.ending
    view = MontageView(
        title=f"{montage.difficulty.capitalize()} montage",
        limits=limits,
        successes=progress.successes,
        failures=progress.failures,
        round=now,
        waiting=tuple(names),
        warning=f"{selection.character.name} has already acted this round." if out_of_turn else "",
        ending=progress.ending,
    )
    if progress.ending or not with_odds:
        return view
    heroes = [hero for _, hero in progress.turns]
    try:
        in_hand = [selection.resolved] if heroes[0] == selection.character.id and _is_test(selection.resolved) else []
        best = {hero: _best_test(selection, hero) for hero in dict.fromkeys(heroes[len(in_hand) :])}
        tests = [*in_hand, *(best[hero] for hero in heroes[len(in_hand) :])]
        to_come = [plain_odds(each.game, each.setup).tagged(SUCCESS) for each in tests]
    except InputError as error:
        return replace(view, why_unknown=str(error))
    return replace(view, odds=ending_odds(limits, progress.successes, progress.failures, to_come))


def _limits(montage: Montage) -> Limits:
    return limits_of(montage.difficulty, len(montage.heroes))


def _progress(montage: Montage, rolls: Sequence[Entry], chosen: int) -> _Progress:
    """Within a round, the ``chosen`` hero goes first. Whatever is rolled after the end does not count."""
    taken = [
        (entry.reroll_of or entry.id, 0, entry.character_id, _result(entry))
        for entry in rolls
        if _counts(entry, montage)
    ]
    taken += [(after, 1, hero, result) for after, hero, result in montage.by_hand]
    turns = [(number, hero) for number in range(1, ROUNDS + 1) for hero in montage.heroes]
    results: list[str] = []
    ended = None
    for _, _, hero, result in sorted(taken, key=lambda each: each[:2]):
        # A hero who acts out of turn takes the last one that is left.
        turns.remove(next((turn for turn in turns if turn[1] == hero), turns[-1]))
        results.append(result)
        if ended := ending(_limits(montage), results.count(WON), results.count(LOST), len(turns)):
            turns = []
            break
    turns.sort(key=lambda turn: (turn[0], turn[1] != chosen))
    return _Progress(results.count(WON), results.count(LOST), turns, ended)


def _counts(entry: Entry, montage: Montage) -> bool:
    roll = entry.roll
    if roll is None or entry.voided or entry.rerolled or entry.character_id not in montage.heroes:
        return False
    earlier = (entry.reroll_of or entry.id) <= montage.after
    return roll.setup.get("difficulty", "none") != "none" and not (roll.parts or earlier)


def _result(entry: Entry) -> str:
    return WON if entry.roll and _SUCCESSES[entry.roll.outcome] else LOST


def _is_test(roll: ResolvedRoll) -> bool:
    return roll.game.id == SYSTEM and roll.setup["difficulty"] != "none" and roll.setup["group"] is None


def _best_test(selection: Selection, hero: int) -> ResolvedRoll:
    table, game = selection.table, selection.table.game(SYSTEM)
    character, scene = table.characters[hero], selection.scenes.get(SYSTEM, Scene()).values | {"test_by": "alone"}
    stats = character.stats_in(SYSTEM)
    tests = [move for move in table.moves_of(character, game, scene) if move.standard and move.uses]
    if not tests:
        raise InputError(f"{character.name}’s sheet has no characteristics.")
    best = max(tests, key=lambda move: stats[move.uses[0]])
    return resolve(
        RollRequest(system=SYSTEM, character=hero, move=best.id, scene=scene, fixed={"edition": "released"}), table
    )
