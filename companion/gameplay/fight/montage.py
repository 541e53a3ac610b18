"""A montage as it stands: the heroes take turns to make tests, until they have enough successes or too many failures.

Its tally is read from the history, so a void, an amendment or a re-roll corrects it.
"""

from collections.abc import Sequence
from fractions import Fraction
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.game import Game
from companion.engine.montage import MontageLimits, MontageRules
from companion.engine.outcomes import SUCCESS, Outcome
from companion.errors import InputError
from companion.gameplay.choosing.request import RollRequest
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.resolving import resolve
from companion.gameplay.choosing.scene import Montage
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.odds.calculations import plain_odds
from companion.storage.entry import Entry
from companion.storage.history import History

# The results that a turn can have. A pass uses up the turn, and counts as neither a success nor a failure.
WON = "success"
LOST = "failure"
PASSED = "pass"
_MOST_ROLLS = 500


class MontageView(Struct, frozen=True, kw_only=True):
    """A montage's tally and odds.

    ``names_yet_to_act`` are the heroes who have yet to act this round. ``ending`` is None while the montage goes on.
    ``odds`` gives the chance of each ending. It is empty once the montage has ended, if no odds were asked for, or if
    they could not be worked out, in which case ``why_unknown`` gives the reason.
    """

    title: str
    limits: MontageLimits
    successes: int
    failures: int
    round: int
    names_yet_to_act: tuple[str, ...]
    warning: str
    ending: Outcome | None
    odds: dict[Outcome, Fraction] = {}
    why_unknown: str = ""


class _Turn(Struct, frozen=True):
    round: int
    hero_id: int


class _TakenTurn(Struct, frozen=True):
    """A turn that has been taken: by the roll with ``roll_id``, or entered by hand just after that roll.

    ``result`` is WON, LOST or PASSED.
    """

    roll_id: int
    by_hand: bool
    hero_id: int
    result: str


class _Progress(Struct, frozen=True):
    successes: int
    failures: int
    turns_to_come: list[_Turn]
    ending: Outcome | None


def rules_of(game: Game) -> MontageRules:
    """Return a game's rules for montages. Raises InputError if it has none."""
    if game.montage_rules is None:
        raise InputError(f"{game.title} has no montages.")
    return game.montage_rules


def with_montage(selection: Selection, montage: Montage | None) -> Selection:
    """Return the selection with this montage in the chosen game's scene. With None, the montage is ended."""
    return selection.with_scene(replace(selection.scene, montage=montage))


def with_new_montage(selection: Selection, difficulty: str, heroes: Sequence[int], history: History) -> Selection:
    """Return the selection with a new montage for these heroes. Only rolls made from now on count towards it."""
    if not heroes:
        raise InputError("Choose at least one hero.")
    game = selection.game
    rules = rules_of(game)
    house_rules = game.whole_setup_from(selection.table.house_rules(game.id))
    if refusal := rules.refusal(house_rules):  # The house rules may be ones that have no montages.
        raise InputError(refusal)
    return with_montage(selection, Montage(difficulty, tuple(heroes), last_roll_before=history.newest_id()))


def with_turn_by_hand(selection: Selection, result: str, history: History) -> Selection:
    """Return the selection with a turn counted without a roll. ``result`` is WON, LOST or PASSED.

    The turn is the chosen hero's if they have yet to act this round, and otherwise the next hero's.
    """
    montage = selection.scene.montage
    turns = []
    if montage:
        turns = _progress(selection, montage, rolls_since_start(selection, history)).turns_to_come
    if not (montage and turns):
        raise InputError("That montage has ended.")
    # The latest roll's id says where this turn falls among those that were rolled.
    latest_roll_id = history.newest_id()
    next_hero = turns[0].hero_id  # Within a round, the turns to come have the chosen hero's first.
    new_turn = (latest_roll_id, next_hero, result)
    return with_montage(selection, replace(montage, by_hand=(*montage.by_hand, new_turn)))


def without_last_by_hand(selection: Selection) -> Selection:
    """Return the selection with the last turn that was counted by hand taken back."""
    montage = selection.scene.montage
    if montage is None:
        return selection
    return with_montage(selection, replace(montage, by_hand=montage.by_hand[:-1]))


def rolls_since_start(selection: Selection, history: History) -> list[Entry]:
    """Return the rolls that have been made in the chosen game since its montage began."""
    montage = selection.scene.montage
    if montage is None:
        return []
    return history.rolls_after(selection.game.id, montage.last_roll_before, _MOST_ROLLS)


def montage_view(selection: Selection, montage: Montage, rolls: Sequence[Entry], with_odds: bool) -> MontageView:
    """Describe a montage, and if ``with_odds``, the chance of each ending."""
    rules = rules_of(selection.game)
    progress = _progress(selection, montage, rolls)
    limits = rules.limits(montage.difficulty, len(montage.hero_ids))
    this_round = rules.rounds  # A montage that has ended is shown as in its last round.
    if progress.turns_to_come:
        this_round = progress.turns_to_come[0].round
    waiting = [turn.hero_id for turn in progress.turns_to_come if turn.round == this_round]
    chosen = selection.character
    warning = ""
    chosen_has_acted = chosen.id in montage.hero_ids and chosen.id not in waiting
    if chosen_has_acted and not progress.ending:
        warning = f"{chosen.name} has already acted this round."
    view = MontageView(
        title=f"{montage.difficulty.capitalize()} montage",
        limits=limits,
        successes=progress.successes,
        failures=progress.failures,
        round=this_round,
        names_yet_to_act=tuple(selection.table.characters[hero].name for hero in waiting),
        warning=warning,
        ending=progress.ending,
    )
    if with_odds and not progress.ending:
        return _with_odds_of_endings(view, selection, progress)
    return view


def _with_odds_of_endings(view: MontageView, selection: Selection, progress: _Progress) -> MontageView:
    """Add the chance of each way in which a montage can end, or else why that is unknown."""
    try:
        turn_chances = _chances_of_success(selection, [turn.hero_id for turn in progress.turns_to_come])
    except InputError as error:
        return replace(view, why_unknown=str(error))
    odds = rules_of(selection.game).ending_odds(view.limits, progress.successes, progress.failures, turn_chances)
    return replace(view, odds=odds)


def _progress(selection: Selection, montage: Montage, rolls: Sequence[Entry]) -> _Progress:
    """Play through the turns taken so far. Whatever is rolled after the end does not count."""
    rules = rules_of(selection.game)
    limits = rules.limits(montage.difficulty, len(montage.hero_ids))
    to_come = []
    for round_number in range(1, rules.rounds + 1):
        to_come += [_Turn(round_number, hero) for hero in montage.hero_ids]
    results: list[str] = []
    ending = None
    for taken in _taken_turns(selection.game, montage, rolls):
        # This uses up the hero's next turn. If they have none left, it uses up the last turn that anyone has left.
        turns_of_hero = (turn for turn in to_come if turn.hero_id == taken.hero_id)
        used_turn = next(turns_of_hero, to_come[-1])
        to_come.remove(used_turn)
        results.append(taken.result)
        if ending := rules.ending(limits, results.count(WON), results.count(LOST), len(to_come)):
            to_come = []
            break
    # Within a round, the chosen hero goes first.
    to_come.sort(key=lambda turn: (turn.round, turn.hero_id != selection.character.id))
    return _Progress(results.count(WON), results.count(LOST), to_come, ending)


def _taken_turns(game: Game, montage: Montage, rolls: Sequence[Entry]) -> list[_TakenTurn]:
    """Return the montage's turns so far, in order: those entered by hand, and the heroes' rolls that count."""
    taken = []
    for previous_roll_id, hero_id, entered_result in montage.by_hand:
        taken.append(_TakenTurn(previous_roll_id, by_hand=True, hero_id=hero_id, result=entered_result))
    for entry in rolls:
        first_roll_id = entry.reroll_of or entry.id  # A re-roll counts in the place of the roll that it replaces.
        # A re-roll of a test from before the montage is no turn.
        began_earlier = first_roll_id <= montage.last_roll_before
        if began_earlier or entry.character_id not in montage.hero_ids:
            continue
        if result := _result_of_turn(game, entry):
            taken.append(_TakenTurn(first_roll_id, by_hand=False, hero_id=entry.character_id, result=result))
    # A turn by hand has the id of the roll before it, so it sorts after that roll's own turn.
    return sorted(taken, key=attrgetter("roll_id", "by_hand"))


def _result_of_turn(game: Game, entry: Entry) -> str | None:
    """Return WON or LOST for a hero's roll, or None if it does not count as a turn in a montage."""
    if entry.roll is None or not entry.stands:  # An entry has no roll while it is secret.
        return None
    setup = game.setup_of(entry.roll)
    if not rules_of(game).counts_as_turn(setup):
        return None
    successful_outcomes = [outcome.id for outcome in game.check(setup).outcomes if SUCCESS in outcome.tags]
    if entry.roll.outcome_id in successful_outcomes:
        return WON
    return LOST


def _chances_of_success(selection: Selection, heroes: Sequence[int]) -> list[Fraction]:
    """Return the chance of success of each turn to come. ``heroes`` has the id of the hero who takes each turn.

    If the first turn is the selected hero's, and the selected roll would count towards the montage, that roll is used.
    For every other turn, the hero is assumed to make their best test.
    """
    tests = []
    if heroes[0] == selection.character.id and rules_of(selection.game).counts_as_turn(selection.resolved.setup):
        tests.append(selection.resolved)
    remaining_heroes = heroes[len(tests) :]
    best_tests = {hero: _best_test(selection, hero) for hero in dict.fromkeys(remaining_heroes)}
    tests += [best_tests[hero] for hero in remaining_heroes]
    return [plain_odds(test.game, test.setup).chance_of_outcomes_tagged(SUCCESS) for test in tests]


def _best_test(selection: Selection, hero_id: int) -> ResolvedRoll:
    """Return the plain test that a hero would make with their highest characteristic."""
    table = selection.table
    game = selection.game
    hero = table.characters[hero_id]
    scene_values = {**selection.scene.values, **rules_of(game).plain_test_values}
    # The game gives a hero a standard test for each characteristic.
    tests = [move for move in table.moves_of(hero, game, scene_values) if move.is_standard and move.stats_to_add]
    if not tests:
        raise InputError(f"{hero.name}’s sheet has no characteristics.")
    stats = hero.stats_in(game.id)
    best = max(tests, key=lambda move: stats[move.stats_to_add[0]])
    return resolve(RollRequest(system=game.id, character_id=hero_id, move_id=best.id, scene_values=scene_values), table)
