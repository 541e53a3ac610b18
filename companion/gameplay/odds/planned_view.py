"""What each audience sees of a roll before it is made."""

from msgspec import Struct
from msgspec.structs import replace

from companion.dice.percent import percent
from companion.engine.chances import Odds
from companion.engine.check import Check, Contest, Crowd
from companion.engine.game import Game
from companion.engine.moves import in_lines
from companion.engine.outcomes import SUCCESS
from companion.engine.report import DROPS_IT, EXPECTED_DAMAGE, screen_figures
from companion.engine.second_throws import WITH_A_SECOND_THROW, second_throw_of
from companion.engine.stakes import NO_FORECAST, Forecast, Stakes
from companion.errors import InputError
from companion.gameplay.audience import Audience
from companion.gameplay.choosing.costs import price_notes, price_of
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.targets import targets_in_words
from companion.gameplay.odds.round_words import RoundFigure
from companion.gameplay.table import Table
from companion.storage.characters import GM_ID
from companion.storage.entry import Entry
from companion.words import joined, listed


class PlannedView(Struct, frozen=True, kw_only=True):
    """A roll before it is made. One with no formula is not shown.

    While there are no ``odds``, ``placeholder`` says why.
    """

    roller_name: str = ""
    heading: str = ""
    formulas: tuple[str, str] = ("", "")  # What the roller throws, and what that is up against.
    own_formula: str = ""  # What the roller throws, without anything that a target does.
    targets_text: str = ""  # The targets, as in "on 3 foes".
    modifier_reasons_text: str = ""  # Where the modifiers come from, in words.
    notes: tuple[str, ...] = ()
    effect: str = ""  # What the move does whatever the outcome.
    hint: str = ""  # What the GM may wonder about, although nothing is wrong.
    odds: Odds | None = None
    forecast: Forecast = NO_FORECAST
    round_figure: RoundFigure | None = None  # For an attack on one enemy in a fight.
    second_throw_chance_text: str = ""  # A homebrew's chance of success with its second throw, as text.
    placeholder: str = ""

    @property
    def figures(self) -> list[tuple[str, str]]:
        """The name and value of each figure that stands under the bars, apart from the round's.

        When there is a figure for the round, the expected damage is left out: the list of moves still shows it. If no
        ally follows up, the roll's own chance to drop the target is left out too, as the round's figure repeats it.
        """
        assert self.odds
        figures = screen_figures(self.odds, self.forecast)
        if self.second_throw_chance_text:
            figures.insert(0, (WITH_A_SECOND_THROW, self.second_throw_chance_text))
            has_several_successes = sum(SUCCESS in outcome.tags for outcome in self.odds.weights) > 1
            if has_several_successes:  # No single bar shows the first throw's chance of success, to compare with.
                figures.insert(0, ("Any success", percent(self.odds.chance_of_outcomes_tagged(SUCCESS), places=1)))
        if self.round_figure is None:
            return figures
        replaced = [EXPECTED_DAMAGE]
        if self.round_figure.is_roll_alone:
            replaced.append(DROPS_IT)
        return [(name, value) for name, value in figures if name not in replaced]

    @property
    def why_unknown(self) -> str:
        """Why a figure is unknown, or "" if none is."""
        if self.round_figure:
            return self.forecast.why_unknown or self.round_figure.why_unknown
        return self.forecast.why_unknown

    @property
    def formula(self) -> str:
        """The whole roll on one line, such as "2d10 + 3 vs 12"."""
        return joined(" vs ", *self.formulas)


def planned_view(
    roll: ResolvedRoll, odds: Odds | str, audience: Audience, concealed: bool, forecast: Forecast | None = None
) -> PlannedView:
    """Return what an audience may see of a roll. A ``concealed`` roll is shown to the GM alone.

    ``odds`` may be the reason why there are none. ``forecast`` is the GM's, if that has already been worked out.
    """
    if placeholder := _why_withheld(roll, audience, concealed):
        return PlannedView(placeholder=placeholder)
    stakes = audience.visible_stakes(roll)
    view = _view_of_who_and_what(roll, stakes, audience)
    if roll.move and roll.needs_no_roll:
        return replace(view, placeholder=in_lines(roll.move.text) or f"{roll.name} has no roll.")
    try:
        check = roll.check
    except InputError as error:
        return replace(view, placeholder=str(error))

    sees_target_by_name = {target.name: audience.sees_target(target) for target in roll.targets}
    if roll.targets:
        opponent_known = all(sees_target_by_name.values())
    else:
        # Any opponent's numbers have been typed in, and count as the GM's.
        opponent_known = audience.sees_numbers_of(GM_ID)
    view = _with_formulas(view, roll, audience, opponent_known)
    if not audience.sees_odds(roll):  # The targets roll in the roller's place, with numbers that are hidden.
        return replace(view, placeholder="Each target rolls a test.")
    if isinstance(odds, str):  # There are no odds to show, and this says why.
        return replace(view, placeholder=odds)

    # Keep only the parts of the odds that are worth showing, and that this audience may know.
    odds = replace(odds, tallies=odds.informative_tallies)  # Drop any tally that is always 0, or repeats the total.
    odds_to_show = _without_spent_rerolls(odds, roll, audience)
    visible_odds = _visible_odds(check, odds_to_show, sees_target_by_name, opponent_known)
    return replace(view, odds=visible_odds, forecast=_visible_forecast(roll, stakes, odds, forecast))


def _with_formulas(view: PlannedView, roll: ResolvedRoll, audience: Audience, opponent_known: bool) -> PlannedView:
    """Add what is thrown and where its modifiers come from, without any number that the audience may not know."""
    check = roll.check
    if _has_unseen_cause(roll, audience):
        check = replace(check, reasons=())  # The reasons could name a hidden foe.
    modifier_reasons_text = check.modifier_words

    # The formulas are a pair: what the roller throws, and what that is up against.
    if isinstance(check, Contest) and not opponent_known:  # The opponent is named, and their numbers are left out.
        formulas = (check.actor_throw.formula, roll.names.opponent or "an opponent")
        modifier_reasons_text = check.actor_throw.modifier_words
    elif not audience.sees_odds(roll):  # The targets roll in the roller's place, with numbers that are hidden.
        formulas = ("The targets’ test", "")
    else:
        formulas = check.formulas

    own_formula, _up_against = formulas
    if isinstance(check, Crowd) and check.actor_throw:  # The roller's dice serve for all the targets or opponents.
        own_formula = " and ".join(side.formula for side in check.throws_to_share)
    return replace(view, formulas=formulas, own_formula=own_formula, modifier_reasons_text=modifier_reasons_text)


def _without_spent_rerolls(odds: Odds, roll: ResolvedRoll, audience: Audience) -> Odds:
    """Return the odds without the chance that a re-roll would give, for a roller or an opponent who has none left."""
    rules = roll.game.reroll_rules
    labels_to_drop = set()
    if not _has_reroll_left(roll.character.id, roll.game, audience.table):
        labels_to_drop.add(rules.chance_label)
    for target in roll.targets:
        opponent_id = target.requested.character_id
        # A hidden opponent's figure stays, or its going would tell how many re-rolls they have.
        if opponent_id is None or not audience.sees_target(target):
            continue
        if not _has_reroll_left(opponent_id, roll.game, audience.table):
            labels_to_drop.add(rules.opponents_chance_label)
    figures = tuple((label, chance) for label, chance in odds.figures if label not in labels_to_drop)
    return replace(odds, figures=figures)


def shows_second_throw(roll: ResolvedRoll, table: Table) -> bool:
    """Return whether a roll's odds should include its chance with a second throw. The roll must be rollable."""
    if not (second_throw_of(roll.check) and _has_reroll_left(roll.character.id, roll.game, table)):
        return False
    # The figure is a chance of success, so some outcome must count as a success.
    return any(SUCCESS in outcome.tags for outcome in roll.check.outcomes)


def _has_reroll_left(character_id: int, game: Game, table: Table) -> bool:
    """Return whether a character could pay for a re-roll: some are left, or nobody is counting them."""
    counter = game.reroll_rules.counter
    if counter is None:
        return True
    holder = counter.side or character_id  # A whole side may share the counter, as with hero tokens.
    rerolls_left = table.counter_value(holder, game.id, counter.name)
    nobody_is_counting = rerolls_left is None
    return nobody_is_counting or rerolls_left != 0


def _why_withheld(roll: ResolvedRoll, audience: Audience, concealed: bool) -> str:
    """Return what an audience is told in place of a roll that it may not see at all; or "" if it may."""
    if concealed and not audience.is_gm:
        return "The GM is keeping this roll secret."
    if audience.is_unaware_of([roll.character.id, *roll.target_ids_by_name.values()]):
        return "Waiting for the next roll"  # Any talk of foes or secrets would spoil an ambush.
    if audience.sees_numbers_of(roll.character.id):
        return ""
    # From here on, the roller's numbers are hidden from this audience, as a foe's usually are.
    fight = audience.table.fight_state(roll.game.id)
    fight_has_started = fight.round != 0
    is_out_of_turn = fight_has_started and fight.acting_character_id != roll.character.id
    if is_out_of_turn:
        return "Waiting for the next roll"
    return "The foes’ turn"


def _notes_on_hidden_foes(roll: ResolvedRoll, audience: Audience) -> list[str]:
    """Return a warning for the GM if the roll of someone in the open is against a foe who is hidden."""
    hidden = [
        name for name, character_id in roll.target_ids_by_name.items() if character_id in audience.table.hidden_foes
    ]
    if hidden and not roll.character.is_hidden_foe:
        return [f"The players will not see this roll, as they do not know of {listed(hidden)}"]
    return []


def _has_unseen_cause(roll: ResolvedRoll, audience: Audience) -> bool:
    """Return whether a foe who is hidden from an audience caused one of the roller's conditions, such as a taunt."""
    return audience.is_unaware_of(source.character_id for source in roll.situation.condition_sources)


def _view_of_who_and_what(roll: ResolvedRoll, stakes: Stakes, audience: Audience) -> PlannedView:
    """Return who rolls what against whom, with any notes on that. Even a roll that cannot be made has these."""
    price = price_of(audience.table, roll.game, roll.character, roll.move)
    price_warnings = price_notes(price, move_name=roll.name)
    if audience.is_gm:
        notes = (*roll.notes, *price_warnings, *_notes_on_hidden_foes(roll, audience))
    elif audience.player_id:
        answers = [f"{name} answers with {move}" for name, move in roll.answer_names.items()]
        notes = (*roll.notes_for_players(stakes), *price_warnings, *answers)
    else:  # The player display.
        notes = tuple(roll.notes_for_players(stakes))
    if _has_unseen_cause(roll, audience):
        notes = ()  # The notes could name a hidden foe.
    view = PlannedView(roller_name=roll.character.name, heading=roll.heading, notes=notes)
    if roll.move:
        view = replace(view, effect=roll.move.text)
    if roll.targeting and roll.targets:
        return replace(view, targets_text=f"{roll.targeting.joined_by} {targets_in_words(roll.targets)}")
    if audience.is_gm and roll.character.id != GM_ID:
        return replace(view, hint=roll.game.character_rules.hint_without_targets(roll.values))
    return view


def total_or_margin_to_mark(entry: Entry | None, planned: ResolvedRoll) -> int | None:
    """Return a stored roll's total, or in a contest its margin, to mark on the histogram of the ``planned`` roll.

    Returns None unless the two have the same character, move and setup.
    """
    if not (entry and entry.roll):
        return None
    same_move = (entry.character_id, entry.system, entry.move_name) == (
        planned.character.id,
        planned.game.id,
        planned.name,
    )
    if not same_move or planned.game.setup_of(entry.roll) != planned.setup:
        return None
    if entry.roll.margin is None:
        return entry.roll.total
    return entry.roll.margin


def _visible_odds(check: Check, odds: Odds, known_by_name: dict[str, bool], opponent_known: bool) -> Odds:
    """Return the odds without what would tell a hidden creature's numbers.

    Against a hidden opponent, the chance to win stays, but the histogram of margins goes. Where several members each
    throw their own dice, a hidden member's own odds go.

    ``known_by_name`` says whether the audience may know each target's numbers. ``opponent_known`` says so for the other
    side as a whole, and also decides for members who are not among the targets.
    """
    if isinstance(check, Contest) and not opponent_known:
        return replace(odds, spread=None)
    members_throw_own_dice = isinstance(check, Crowd) and not check.actor_throw
    if members_throw_own_dice:
        visible_parts = tuple(
            (name, part) for name, part in odds.members_odds if known_by_name.get(name, opponent_known)
        )
        return replace(odds, members_odds=visible_parts)
    return odds


def _visible_forecast(roll: ResolvedRoll, stakes: Stakes, odds: Odds, gms_forecast: Forecast | None) -> Forecast:
    """Return the forecast that an audience may see, which must give away no hidden sheet.

    ``stakes`` are the audience's: ``roll.stakes`` itself if nothing is hidden, or else a copy with no hidden sheet.
    If any is hidden, the potencies are left out, as whether an effect takes hold on a target would tell of their sheet.
    ``gms_forecast`` is None unless the GM's forecast has already been worked out.
    """
    nothing_is_hidden = stakes is roll.stakes
    if nothing_is_hidden:
        return gms_forecast or stakes.forecast(odds)
    # It is "before defences" whether or not the target has any: saying so only when it mattered would give them away.
    game_has_defences = roll.game.fight is not None
    return replace(stakes.forecast(odds).without_potencies(), before_defences=game_has_defences)
