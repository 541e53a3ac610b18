"""The one chance that stands for a roll, so that moves, and the options of a choice, can be set side by side."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.percent import decimal_text, percent
from companion.dice.work_budget import charge_work, product_steps
from companion.engine.chances import Odds
from companion.engine.game import Game
from companion.engine.layering import values_before_scene
from companion.engine.moves import Move, place_in_list
from companion.engine.outcomes import SUCCESS
from companion.engine.report import UNKNOWN, damage_text, drops_text, kills_text
from companion.engine.stakes import Forecast, Stakes
from companion.gameplay.choosing.costs import FREE, Price, price_of
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.selection import Selection
from companion.gameplay.choosing.targets import ResolvedTarget
from companion.words import joined

CUSTOM_ROLL_NAME = "Custom roll"
_DROPS = "drops"  # As a heading: taking targets out of the fight.
_KILLS = "kills"
DOWN_THIS_ROUND = "down this round"
_LEFT_THIS_ROUND = "left this round"
_ANY_MINION = "at least one succeeds"
_BITS_OF_A_TOTAL = 30  # For the work budget.


class Candidate(Struct, frozen=True):
    """One row in the list of moves."""

    move: Move | None  # None for the custom roll, whose numbers are typed in.
    short_text: str  # The short text beside its name: its cost, or else its numbers, such as "+2".
    roll: ResolvedRoll  # What choosing it would roll.
    price: Price = FREE
    twin: Move | None = None  # The same move used in another way, such as at range, which shares its row.

    @property
    def is_unavailable(self) -> bool:
        """Whether it cannot be paid for, or its action has been used. It can be chosen all the same."""
        return bool(self.price.shortage_words or self.price.used_up_words)

    @property
    def name(self) -> str:
        if self.move is None:
            return CUSTOM_ROLL_NAME
        return self.move.name


class Worth(Struct, frozen=True):
    """The figures that stand beside a move in the list, as text."""

    figure_label: str  # What ``figure`` measures, such as "success" or "mean". Empty if the figure is not a number.
    figure: str  # Such as "64%".
    damage: str = ""  # The mean damage. Empty for a move that deals none.
    why_unknown: str = ""  # Why a figure could not be worked out, if one could not.
    drops: str = ""  # The chance to drop the target, or the mean number dropped. Empty if none can be.
    kills: str = ""  # The same for killing heroes. It is given only where none can be dropped, as they are dying.
    # These two are only for an attack on one enemy in a fight, and count on those who have yet to act.
    down_this_round: str = ""  # The chance that the target is down when the round ends. Empty if there is none.
    left_this_round: str = ""  # The mean health that they have left then.


def candidates(selection: Selection) -> list[Candidate]:
    """Return the rows of the list of moves: the character's moves of the selected kind, then the custom roll.

    If they have no such move, there are no rows at all.
    """
    moves = list(selection.moves)
    if selection.kinds:
        moves = [move for move in moves if selection.kind_of(move) == selection.kind]
        moves.sort(key=place_in_list)
    if not moves:
        return []
    found = []
    for move in moves:
        roll = selection.resolved_with(move)
        price = price_of(selection.table, selection.game, selection.character, move)
        # Beside the name goes the first that applies, as in "used this round", else "3 Fury", else "+2".
        short_text = (
            price.used_up_words
            or _cost_or_action_words(move, roll.game)
            or roll.game.character_rules.numbers_in_short(roll.values_before_changes)
        )
        found.append(Candidate(move, short_text=short_text, roll=roll, price=price))
    return [*found, Candidate(move=None, short_text="", roll=selection.resolved_with(None))]


def _cost_or_action_words(move: Move, game: Game) -> str:
    """Return a move's cost, such as "3 Fury"; or else its action, if a fight limits that, such as "triggered".

    A move that is not rolled also says so, as in "triggered, no roll". Returns "" if there is nothing to say.
    """
    words = move.cost_words
    if not words and game.fight and move.has_limited_action:
        words = move.action
    if move.no_roll:
        return joined(", ", words, "no roll")
    return words


def with_twins_merged(listed: Sequence[Candidate], selected: Move | None) -> list[Candidate]:
    """Return the list with one row for each pair of twins, such as "Dart (melee)" and "Dart (ranged)".

    The row is that of the ``selected`` one, or else of the first.
    """
    merged: list[Candidate] = []
    for candidate in listed:
        is_twin_of_last_row = merged and merged[-1].twin is None and _are_twins(merged[-1].move, candidate.move)
        if not is_twin_of_last_row:
            merged.append(candidate)
        elif candidate.move == selected:
            merged[-1] = replace(candidate, twin=merged[-1].move)
        else:
            merged[-1] = replace(merged[-1], twin=candidate.move)
    return merged


def name_and_way(move: Move) -> tuple[str, str]:
    """Split a name such as "Dart (melee)" into the ability, "Dart", and the way in which it is used, "melee".

    The way is empty if the name does not end in brackets.
    """
    name, bracket, way = move.name.removesuffix(")").rpartition(" (")
    if bracket and move.name.endswith(")"):
        return name, way
    return move.name, ""


def _are_twins(first: Move | None, second: Move | None) -> bool:
    """Return whether two moves are one ability used in two ways, such as "Dart (melee)" and "Dart (ranged)".

    The word in brackets must be one of that move's keywords.
    """
    if first is None or second is None:
        return False
    first_name, first_way = name_and_way(first)
    second_name, second_way = name_and_way(second)
    both_end_in_a_keyword = _has_keyword(first, first_way) and _has_keyword(second, second_way)
    if first_name != second_name or not both_end_in_a_keyword:
        return False
    fields_that_must_match = ("setup", "stats_to_add", "outcome_texts", "spends", "action")
    return all(getattr(first, field) == getattr(second, field) for field in fields_that_must_match)


def _has_keyword(move: Move, word: str) -> bool:
    return any(keyword.casefold() == word.casefold() for keyword in move.keywords)


def answer_options(roll: ResolvedRoll, target: ResolvedTarget) -> dict[int, str]:
    """Return a label such as "Club +4" for each move that a target can roll in a contest, by the move's id.

    A target who has no such move gets a single option under the id 0, labelled with the numbers that they roll.
    """
    rules = roll.game.character_rules
    moves = list(target.possible_answers)
    if target.move and target.move not in moves:  # They answer with a copy of the roller's move.
        moves.append(target.move)
    if not moves:
        return {0: rules.numbers_in_short(target.values_before_changes)}
    options = {}
    standard_moves_first = sorted(moves, key=lambda move: not move.is_standard)
    for move in standard_moves_first:
        # House rules are left out, as the label shows only the move's and the sheet's own numbers.
        values = values_before_scene(
            roll.game, house_rules={}, stats=target.participant.stats, move=move, typed={}
        ).values
        options[move.id] = f"{move.name} {rules.numbers_in_short(values)}".strip()
    return options


def option_text(worth: Worth, named: bool = False) -> str:
    """Return the figure that stands beside an option, such as "64%" or "tier 3: 21%".

    The chance to succeed or win is left unlabelled, as that is what anyone expects, unless ``named`` asks for a label.
    """
    if worth.drops:
        return f"{_DROPS}: {worth.drops}"
    if worth.kills:
        return f"{_KILLS}: {worth.kills}"
    if worth.figure_label in ("success", "wins") and not named:
        return worth.figure
    return joined(": ", worth.figure_label, worth.figure)


def column_headings(worths: Sequence[Worth], target_count: int) -> tuple[str, str]:
    """Return the two headings over the list of moves, such as "damage" and "drops". Either may be empty.

    The second names the most telling figure that any move has: one for the whole round, then drops, then kills, and
    otherwise whatever the first move measures.
    """
    if not any(worth.damage for worth in worths):
        damage_heading = ""
    elif target_count > 1:
        damage_heading = "total damage"
    else:
        damage_heading = "damage"
    if any(worth.down_this_round for worth in worths):  # It is what matters most in a fight.
        return damage_heading, DOWN_THIS_ROUND
    if any(worth.left_this_round for worth in worths):
        return damage_heading, _LEFT_THIS_ROUND
    if any(worth.drops for worth in worths):
        return damage_heading, _DROPS
    if any(worth.kills for worth in worths):
        return damage_heading, _KILLS
    measures = [worth.figure_label for worth in worths if worth.figure_label]
    return damage_heading, next(iter(measures), "")


def figure_text(worth: Worth, heading: str) -> str:
    """Return what a move shows in the list's last column, whose title is ``heading``.

    If the move's figure measures something other than the heading, it says what, as in "success: 64%".
    """
    # ``figure_label`` names what the figure measures, such as "success". It is empty if the figure is not a number.
    has_known_odds = bool(worth.figure_label)
    has_figures_for_round = has_known_odds and (worth.down_this_round or worth.left_this_round)
    if heading == DOWN_THIS_ROUND and has_figures_for_round:
        return worth.down_this_round or "–"  # The dash says that there is no chance.
    if heading == _LEFT_THIS_ROUND and has_figures_for_round:
        return worth.left_this_round
    deals_damage_with_known_odds = worth.damage and has_known_odds
    if heading == _DROPS and deals_damage_with_known_odds:
        return worth.drops or "–"  # The dash says that it can drop nobody.
    if heading == _KILLS and deals_damage_with_known_odds:
        return worth.kills or "–"
    if not has_known_odds or worth.figure_label == heading:
        return worth.figure
    return f"{worth.figure_label}: {worth.figure}"


def unknown_worth(stakes: Stakes, why: str) -> Worth:
    """Return the worth of a move whose odds cannot be had. Its damage is marked unknown too, if it deals any."""
    if stakes.deals_damage:
        return Worth(figure_label="", figure=UNKNOWN, damage=UNKNOWN, why_unknown=why)
    return Worth(figure_label="", figure=UNKNOWN, why_unknown=why)


def worth_of(odds: Odds, stakes: Stakes) -> Worth:
    """Return the figures beside a move in the list: its mean total damage, the targets it may drop, and one chance.

    The chance is that of success, or of the best outcome if no outcome is a success. Where the best outcome's chance
    differs between targets, it is given as a range. Plain dice, such as 3d6, get only their mean total.
    """
    if odds.outcomes_are_totals:
        return Worth("mean", decimal_text(_mean_total(odds), places=1))
    if any(SUCCESS in outcome.tags for outcome in odds.weights):
        worth = Worth(_name_of_success(odds), percent(odds.chance_of_outcomes_tagged(SUCCESS), places=1))
    else:
        worth = Worth(*_chance_of_best_outcome(odds))
    return _with_damage(worth, stakes.forecast(odds, brief=True))


def _mean_total(odds: Odds) -> Fraction:
    """Return a roll's mean total.

    That takes a multiplication for each total, which is slow for a huge pool. So it is charged to the work budget,
    which raises an error if it is too much.
    """
    assert odds.spread
    bits_of_a_weight = odds.total_weight.bit_length()  # No one weight is larger.
    steps_per_multiplication = product_steps(bits_of_a_weight, _BITS_OF_A_TOTAL)
    charge_work(len(odds.weights) * steps_per_multiplication)
    return odds.spread.distribution.mean


def _name_of_success(odds: Odds) -> str:
    """Return the heading for this kind of roll's chance of success."""
    if odds.contested:
        return "wins"
    if odds.of_squad:
        return _ANY_MINION
    return "success"


def _with_damage(worth: Worth, forecast: Forecast) -> Worth:
    """Add a move's mean damage, and the targets that it may drop; or if it can drop none, those that it may kill."""
    worth = replace(worth, why_unknown=forecast.why_unknown)
    if not forecast.deals_damage:
        return worth
    worth = replace(worth, damage=damage_text(forecast.overall.expected_damage, places=1))
    if forecast.can_drop_targets and forecast.overall.expected_drops != 0:  # None means unknown, and is shown as "?".
        return replace(worth, drops=drops_text(forecast, places=1))
    if forecast.overall.expected_kills:
        return replace(worth, kills=kills_text(forecast, places=1))
    return worth


def _chance_of_best_outcome(odds: Odds) -> tuple[str, str]:
    """Return the best outcome's name and chance, such as "tier 3" and "21%".

    If the chance differs from one target to another, it is given as a range, such as "21%–36%".
    """
    if odds.has_overall_outcome:
        odds_by_target = [odds]
    else:
        odds_by_target = [part for _, part in odds.members_odds]
    *_, best = odds.weights  # Outcomes run from worst to best.
    chances = [part.chances()[best] for part in odds_by_target]
    lowest = percent(min(chances), places=1)
    highest = percent(max(chances), places=1)
    figure = lowest
    if highest != lowest:
        figure = f"{lowest}–{highest}"
    return best.label.lower(), figure
