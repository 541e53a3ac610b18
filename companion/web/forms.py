"""The form that a phone draws: its player's selected roll, and all that they can choose."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from companion.dice.work_budget import BRIEF_BUDGET, INSTANT_BUDGET, Allowance
from companion.engine.chances import Odds
from companion.engine.controls import Choice, Layer, Notation, SmallCount, Toggle
from companion.engine.moves import id_of, in_lines
from companion.engine.roll import ACTOR
from companion.engine.situation import cost_of
from companion.errors import InputError
from companion.gameplay.audience import Audience
from companion.gameplay.choosing.panel import Offered
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.odds.calculations import odds_calculation, second_throw_calculation, worth_calculation
from companion.gameplay.odds.comparing import (
    Candidate,
    Worth,
    candidates,
    column_headings,
    figure_text,
    option_text,
    unknown_worth,
)
from companion.gameplay.odds.follow_ups import Matchup, matchup_in_fight
from companion.gameplay.odds.planned_view import PlannedView, planned_view, shows_second_throw
from companion.gameplay.odds.round_odds import RoundOdds, round_calculation
from companion.gameplay.odds.round_words import may_see_round, round_figure, worth_with_round
from companion.gameplay.players.acting import PlayerActs
from companion.gameplay.players.limits import faces_are_digits, refuse_unfit_for_phone
from companion.gameplay.players.player import PlayerSession
from companion.gameplay.rolls.extras import extra_label, extras_offer
from companion.gameplay.rolls.reroll_advice import dice_pick, reroll_advice
from companion.gameplay.rolls.rerolling import players_reroll
from companion.storage.campaign import Campaign
from companion.storage.entry import Entry
from companion.web.sheet_view import table_as_seen
from companion.web.views import JsonObject, control_view, entry_view, odds_view

_BUDGET_PER_ROW = 4 * INSTANT_BUDGET  # For the odds beside each move and option. A form waits for them all.
_MOST_QUICK = 3
_NO_MOVE = 0  # The id by which a phone chooses a roll that is none of the player's moves.
_NO_FIGURES = Worth(figure_label="", figure="")  # For a row that shows neither damage nor a chance.


def form_of(player: PlayerSession) -> JsonObject:
    """Return what a phone shows of the roll that its player is setting up: the choices, and the odds or a problem."""
    roll = player.selection.resolved
    allowance = Allowance(INSTANT_BUDGET)  # The work that is done on this thread. Any more goes to a worker process.
    status = _RollStatus(odds_or_problem="")  # A secret roll shows no odds, and needs no reason for that.
    if not player.secret:
        status = _roll_status(player, allowance)
    view = planned_view(roll, status.odds_or_problem, player.audience, concealed=player.secret)
    heading = view.heading
    if player.called_roll and player.is_showing_call:
        heading = player.called_roll.title
    form: JsonObject = _choices(player, allowance) | table_as_seen(player) | _texts_of_move(player)
    form |= {
        "controls": [control_view(offer, _odds_by_option(player, offer, allowance)) for offer in player.controls],
        "quick": _quick_keys(player.controls),
        "serial": player.serial,
        "no_roll": roll.needs_no_roll,
        "against": view.targets_text,
        "faces_are_digits": status.faces_are_digits,
        "notice": player.notice,
        "just_rolled": player.just_rolled,
        "heading": heading,
        "rollable": status.rollable,
        "real_dice": not player.secret,  # Whether they may type in real dice, which would show them a secret result.
        "formula": view.formula,
        "why": view.modifier_reasons_text,  # The reasons for the modifiers.
        "notes": view.notes,
    }
    if roll.needs_no_roll:  # ``rollable`` enables the phone's Roll button, which reads "Use" for such a move.
        return form | {"problem": "This has no roll.", "rollable": True}
    if view.odds:
        return form | odds_view(_with_later_chances(view, player, allowance), status.odds_before_last_change)
    if status.rollable:  # It can be rolled, but its odds are hidden from this player or could not be worked out.
        return form | {"problem": view.placeholder}
    return form | {"problem": status.odds_or_problem}


def _texts_of_move(player: PlayerSession) -> JsonObject:
    """Return the selected move's text in two parts, which are both empty for a secret roll or with no move.

    "effect" runs from a heading such as "Effect:" to the end, and "text" is all that comes before it.
    """
    move = player.selection.resolved.move
    if move is None or player.secret:
        return {"effect": "", "text": ""}
    return {"effect": in_lines(move.effect_text), "text": in_lines(move.text.removesuffix(move.effect_text))}


def _with_later_chances(view: PlannedView, player: PlayerSession, allowance: Allowance) -> PlannedView:
    """Add the odds of what may follow the player's roll, where they apply: the rest of the round, or a second throw."""
    roll = player.selection.resolved
    if matchup := _visible_matchup(roll, player.audience):
        round_odds = _round_odds(roll, matchup, allowance)
        view = replace(view, round_figure=round_figure(round_odds, matchup))
    if shows_second_throw(roll, player.audience.table):
        chance_text = second_throw_calculation(roll, BRIEF_BUDGET).wait_for_result(allowance)
        view = replace(view, second_throw_chance_text=chance_text)
    return view


def last_result_and_saves_due(player: PlayerSession, campaign: Campaign, acts: PlayerActs) -> JsonObject:
    """Return the parts of a form that need the history: the player's last roll, and the saves that are due."""
    selection = player.non_secret_selection
    table = selection.table
    saves = []
    is_their_turn = table.fight_state(selection.game.id).acting_character_id == player.character_id
    if is_their_turn:
        saves = acts.turns.saves_due(table, selection.game, selection.character)
    result = None
    if player.last_roll_id is not None:
        entry = _latest_attempt(campaign, player.last_roll_id)
        result = _result_view(entry, player, campaign, acts)
    return {"saves_due": [save.name for save in saves], "result": result}


def _latest_attempt(campaign: Campaign, roll_id: int) -> Entry:
    """Return the newest of a roll and its re-rolls that is not voided. If all are voided, return the roll itself."""
    entry = campaign.history.entry(roll_id)
    not_voided = [attempt for attempt in campaign.history.with_rerolls(entry) if not attempt.voided]
    return max(not_voided, key=lambda attempt: attempt.id, default=entry)


def _result_view(entry: Entry, player: PlayerSession, campaign: Campaign, acts: PlayerActs) -> JsonObject:
    """Return a player's roll, with what they may still spend on it: a re-roll, and extras such as surges."""
    table = player.non_secret_selection.table
    audience = Audience(table, player_id=player.character_id)
    result = entry_view(entry, audience) | {"reroll": None, "extras": None}
    if reroll := players_reroll(entry, table, player.character_id):
        reroll_view: JsonObject = {"label": reroll.label, "refusal": reroll.refusal}
        if not reroll.refusal:
            reroll_view |= _available_reroll_view(entry, player, acts)
        result["reroll"] = reroll_view
    if offer := extras_offer(entry, audience, campaign):
        options = [{"label": extra_label(extra), "chosen": extra in offer.chosen} for extra in offer.offered]
        result["extras"] = {
            "name": offer.name,
            "spent": cost_of(offer.chosen),
            "options": options,
        }
    return result


def _available_reroll_view(entry: Entry, player: PlayerSession, acts: PlayerActs) -> JsonObject:
    """Describe a re-roll that the player may still take: advice on its odds, and any dice that they can pick for it."""
    table = player.non_secret_selection.table
    already_picked = player.picked_dice_by_roll_id.get(entry.id)
    pick_view = None
    if pick := dice_pick(entry, table, already_picked):
        pick_view = {"pickable": pick.pickable, "picked": pick.picked, "most": pick.most}
    return {
        "needs_dice": acts.actions.reroll_needs_dice(entry),
        "advice": reroll_advice(entry, table, ACTOR, already_picked).brief,
        "pick": pick_view,
    }


def _quick_keys(offers: Sequence[Offered]) -> list[str]:
    """Return the keys of the few controls that stand beside Roll. The others are a tap further away."""
    usual = [offer for offer in offers if not offer.seldom_used]
    notations = [offer for offer in usual if isinstance(offer.control, Notation)]
    counts = [offer for offer in usual if isinstance(offer.control, SmallCount)]
    difficulties = [offer for offer in usual if isinstance(offer.control, Choice) and _shows_odds(offer)]
    switches = [offer for offer in usual if isinstance(offer.control, Toggle) and offer.control.layer is Layer.ROLL]
    if notations:  # A field for typing dice takes the whole row.
        quick = notations
    else:
        quick = [*counts, *difficulties, *switches][:_MOST_QUICK]
    return [offer.control.key for offer in quick]


class _RollStatus(NamedTuple):
    """A roll's odds, or a text that says why it has none. It is ``rollable`` unless a phone may not make it."""

    odds_or_problem: Odds | str
    odds_before_last_change: Odds | None = None
    rollable: bool = True
    faces_are_digits: bool = True


def _roll_status(player: PlayerSession, allowance: Allowance) -> _RollStatus:
    """Work out the odds of the player's roll, as it is now and as it was before their last change.

    ``allowance`` is how much work may be done on this thread before the rest goes to a worker process.
    """
    roll = player.selection.resolved
    try:
        refuse_unfit_for_phone(roll, player.is_showing_call)
    except InputError as error:
        return _RollStatus(str(error), rollable=False)
    odds = odds_calculation(roll, BRIEF_BUDGET).wait_for_result(allowance)
    status = _RollStatus(odds, faces_are_digits=faces_are_digits(roll.check))
    if isinstance(odds, str):  # A text in place of odds says why they are unknown.
        return status
    roll_before_change = player.roll_before_change
    if roll_before_change is None or roll_before_change.why_not_rollable:
        return status
    odds_before_change = odds_calculation(roll_before_change, BRIEF_BUDGET).wait_for_result(allowance)
    if isinstance(odds_before_change, str):
        return status
    return status._replace(odds_before_last_change=odds_before_change)


def _choices(player: PlayerSession, allowance: Allowance) -> JsonObject:
    """Return the GM's call, and the player's own games, kinds of roll, moves and targets."""
    own = player.own_selection
    kinds = []
    for kind, label in own.kinds.items():
        kinds.append({"id": kind, "label": label, "chosen": not player.is_showing_call and kind == own.kind})
    call = None
    if called := player.called_roll:
        lacks_the_move = bool(called.call.request.missing_move_name)
        call = {
            "id": called.call.id,
            "title": called.title,
            "chosen": player.is_showing_call,
            "asks_for_numbers": lacks_the_move,
        }
    return _moves(player, allowance) | {
        "call": call,
        "game": own.game.id,
        "moves_title": own.game.moves_title,
        # The page compares this with its last value, to tell when another game or move has been chosen.
        "selected": f"{own.game.id} {id_of(own.move) or _NO_MOVE}",
        "games": [{"id": game.id, "title": game.title} for game in own.table.played_games.values()],
        "kinds": kinds,
        "targets": _targets(player),
        "takes_several_targets": bool(own.targeting and own.targeting.most_targets > 1 and not own.is_for_one_target),
    }


def _moves(player: PlayerSession, allowance: Allowance) -> JsonObject:
    """Return the player's moves with their odds, and the headings of the columns."""
    own_selection = player.own_selection
    # ``player_set_the_scene``: the player set the difficulty of these rolls themselves, so it is no secret from them.
    audience = Audience(own_selection.table, player_id=player.character_id, player_set_the_scene=True)
    listed = candidates(own_selection)  # Each of their moves, with the roll that choosing it would give.
    worths = []  # The mean damage and the chance that are shown beside each.
    for candidate in listed:
        if candidate.move:
            worths.append(_worth(player, candidate.roll, audience, allowance))
        else:  # The last row, for a roll with no move, shows no odds.
            worths.append(_NO_FIGURES)
    damage_heading, chance_heading = column_headings(worths, len(own_selection.resolved.targets))
    moves = []
    for candidate, worth in zip(listed, worths, strict=True):
        is_chosen = not player.is_showing_call and candidate.move == own_selection.move
        moves.append(_move_row(candidate, worth, chance_heading, audience) | {"chosen": is_chosen})
    if not moves:  # A player with no moves still gets a row for a roll that they set by hand.
        moves.append(
            {"id": _NO_MOVE, "name": "Type in the numbers", "figure": "", "chosen": not player.is_showing_call}
        )
    headings = [heading for heading in (damage_heading, chance_heading) if heading]
    return {"columns": headings, "moves": moves}


def _move_row(candidate: Candidate, worth: Worth, chance_heading: str, audience: Audience) -> JsonObject:
    """Return one row of a phone's list of moves. ``chance_heading`` is the word over the list's column of chances."""
    why_unknown = ""
    if audience.sees_all_targets(candidate.roll):  # Otherwise the reason might name a foe's numbers.
        why_unknown = worth.why_unknown
    return {
        "id": id_of(candidate.move) or _NO_MOVE,
        "name": candidate.name,
        "line": candidate.short_text,  # Its cost, or its numbers in brief.
        "damage": worth.damage,
        "figure": figure_text(worth, chance_heading),
        "why_unknown": why_unknown,
        "faded": candidate.is_unavailable,
    }


def _targets(player: PlayerSession) -> list[JsonObject]:
    """Return the characters that a phone can target. Their health and conditions are in the form's ``party``."""
    targeted_ids = player.own_selection.resolved.target_ids_by_name.values()
    targets = []
    for target in player.possible_targets:
        controls = [control_view(offered) for offered in player.target_controls(target.id)]
        targets.append(
            {"id": target.id, "name": target.name, "chosen": target.id in targeted_ids, "controls": controls}
        )
    return targets


def _shows_odds(offered: Offered) -> bool:
    """Return whether the phone shows a chance beside each of a control's options.

    Only a choice that belongs to the scene, such as the difficulty, can show them. A dropdown always does, and a row of
    buttons does only if it declares ``shows_odds_inline``.
    """
    control = offered.control
    if not isinstance(control, Choice) or offered.layer is not Layer.SCENE:
        return False
    is_row_of_buttons = control.inline
    if is_row_of_buttons:
        return control.shows_odds_inline
    return True


def _odds_by_option(player: PlayerSession, offered: Offered, allowance: Allowance) -> dict[object, str]:
    """Return the chance that the roll would have with each option of a choice, as text, by the option's value."""
    control = offered.control
    if not (isinstance(control, Choice) and _shows_odds(offered)):
        return {}
    text_by_option: dict[object, str] = {}
    for value in control.options:
        roll_with_option = player.selection.with_value(control.key, value).resolved
        worth = _worth(player, roll_with_option, player.audience, allowance)
        text_by_option[value] = option_text(worth)
    return text_by_option


def _worth(player: PlayerSession, roll: ResolvedRoll, audience: Audience, allowance: Allowance) -> Worth:
    """Return the mean damage and the chance that are shown beside a move or an option.

    Both are blank if the odds are hidden from the ``audience``, and unknown if a phone may not make the roll.
    """
    if roll.needs_no_roll or not audience.sees_odds(roll):
        return _NO_FIGURES
    # What each outcome would do to the targets, as far as this audience may know.
    stakes = audience.visible_stakes(roll)
    try:
        refuse_unfit_for_phone(roll, player.is_showing_call)
    except InputError as refusal:
        return unknown_worth(stakes, str(refusal))
    worth = worth_calculation(roll, stakes, _BUDGET_PER_ROW).wait_for_result(allowance)
    if matchup := _visible_matchup(roll, audience):
        return worth_with_round(worth, _round_odds(roll, matchup, allowance))
    return worth


def _visible_matchup(roll: ResolvedRoll, audience: Audience) -> Matchup | None:
    """Return the roller and target of an attack in a fight, if the player may see its round's odds; or else None."""
    matchup = matchup_in_fight(roll, audience.table)
    if matchup and may_see_round(matchup, audience):
        return matchup
    return None


def _round_odds(roll: ResolvedRoll, matchup: Matchup, allowance: Allowance) -> RoundOdds:
    """Return the odds of the round that a roll would start, waiting for a worker if they exceed the ``allowance``."""
    return round_calculation(roll, matchup, BRIEF_BUDGET).wait_for_result(allowance)
