"""Who has yet to act this round, and the move that each of them is expected to use on one target."""

from fractions import Fraction
from functools import cached_property, lru_cache, partial

from msgspec import Struct, json
from msgspec.structs import replace

from companion.dice.work_budget import charge_work, remembered
from companion.engine.conditions import CONDITIONS, Condition, conditions_as_stored
from companion.engine.counters import side_holder_id
from companion.engine.fight import FightRules
from companion.engine.game import Game
from companion.engine.moves import MAIN_ACTION, Move
from companion.engine.turns import ACTED
from companion.gameplay.choosing.costs import price_of
from companion.gameplay.choosing.request import RollRequest, Target
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.resolving import resolve
from companion.gameplay.fighters import fighters_still_up
from companion.gameplay.odds.calculations import plain_odds
from companion.gameplay.table import Table
from companion.storage.characters import GM_ID, Character
from companion.storage.options import RoundPlan

STEPS_PER_ROLL = 2000  # The work of looking one roll up, and of finding what it does.


class Matchup(Struct, frozen=True, eq=False, dict=True):
    """A roller and their one target, with the table as it stands."""

    table: Table
    game: Game
    roller: Character
    target: Character

    @property
    def fight_rules(self) -> FightRules:
        """The game's rules for wounds and conditions. A matchup is made only for a game that has them."""
        assert self.game.fight
        return self.game.fight

    @cached_property
    def key(self) -> bytes:
        """A digest of all that the rest of the round depends on, under which results are remembered."""
        import hashlib  # Imported late, for a quicker start.

        table = self.table
        facts = self.game.id, self.roller.id, self.target.id, self.plan, table.options.house_rules, table.characters
        return hashlib.sha256(json.encode(facts)).digest()

    @cached_property
    def plan(self) -> RoundPlan:
        """The GM's choices for this round and this target. Those made for any other do not count."""
        round_number = self.table.fight_state(self.game.id).round
        stored = self.table.options.round_plan
        if stored and (stored.round, stored.target_id) == (round_number, self.target.id):
            return stored
        return RoundPlan(round_number, self.target.id)

    @cached_property
    def yet_to_act(self) -> list[Character]:
        """The others on the roller's side who have not acted this round and still can, in the roster's order."""
        waiting = []
        for creature in fighters_still_up(self.table, self.game):
            stats = creature.stats_in(self.game.id)
            is_ally = creature.foe == self.roller.foe and creature.id not in (self.roller.id, self.target.id)
            if is_ally and not stats.get(ACTED) and self.fight_rules.can_act(stats):
                waiting.append(creature)
        return waiting


class FollowUpMove(Struct, frozen=True):
    """A move that someone could follow up with. Its mean ``damage`` against the target is None if that is unknown."""

    move: Move
    damage: Fraction | None
    is_affordable_main_action: bool  # If so, it may be chosen without the GM's say.


class FollowUp(Struct, frozen=True):
    """Someone who has yet to act. ``move_if_included`` is None if no move suits, and the GM chose none."""

    character: Character
    options: tuple[FollowUpMove, ...]
    move_if_included: Move | None
    left_out: bool

    @property
    def move(self) -> Move | None:
        """The move that the round's odds count on. None if this character is left out, or has no move to use."""
        if self.left_out:
            return None
        return self.move_if_included


def why_no_matchup(roll: ResolvedRoll) -> str:
    """Return why the chance to drop a target this round is not given for a roll; or "" if it is."""
    fight = roll.game.fight
    if not (fight and fight.has_round_odds):
        return f"{roll.game.title} has no odds for a whole round"
    if roll.character.id == GM_ID or not _is_attack(roll):
        return "The odds for the round need a move whose outcomes say what they do to a target"
    if len(roll.targets) != 1 or roll.targets[0].character is None:
        return "The odds for the round need exactly one target"
    if fight.squad_size(roll.targets[0].participant.stats):
        return "There are no odds for the round against a squad"
    return ""


def matchup_of(roll: ResolvedRoll, table: Table) -> Matchup:
    """Return the roller and the one target of a roll that ``why_no_matchup`` has no objection to."""
    (target_id,) = roll.target_ids_by_name.values()
    return _matchup(table, roll.game, roll.character.id, target_id)


def matchup_in_fight(roll: ResolvedRoll, table: Table) -> Matchup | None:
    """Return the matchup for an attack during a fight on one enemy who is still standing. Otherwise return None."""
    if not table.fight_state(roll.game.id).round or why_no_matchup(roll):
        return None
    matchup = matchup_of(roll, table)
    health = matchup.fight_rules.health_of(matchup.target.stats_in(roll.game.id))
    is_enemy = matchup.target.foe != matchup.roller.foe
    is_standing = health is not None and health > 0
    if is_enemy and is_standing:
        return matchup
    return None


@lru_cache(maxsize=4)
def _matchup(table: Table, game: Game, roller_id: int, target_id: int) -> Matchup:
    """Return the matchup of one roller and their target.

    It is cached, so that all the moves in the roller's list share one. Its table leaves out the bestiary, to keep the
    matchup small when it is sent to a worker.
    """
    characters = {character.id: character for character in table.characters.values() if character.at_table}
    for character_id in (roller_id, target_id):  # These two are needed even if they are in the bestiary.
        characters[character_id] = table.characters[character_id]
    return Matchup(
        table=replace(table, characters=characters),
        game=game,
        roller=characters[roller_id],
        target=characters[target_id],
    )


def follow_ups(matchup: Matchup) -> tuple[FollowUp, ...]:
    """Return everyone who has yet to act and has any move for the target, with the move that they are to use."""
    return remembered((matchup.key, "follow-ups"), partial(_follow_ups, matchup))


def _follow_ups(matchup: Matchup) -> tuple[FollowUp, ...]:
    """Do the work of ``follow_ups``, which caches it: find each waiting ally's moves, and the one to use."""
    found = []
    for who in matchup.yet_to_act:
        if options := _options(matchup, who):
            move = _move_to_use(options, who, matchup.plan)
            found.append(FollowUp(who, options, move, left_out=who.id in matchup.plan.left_out_ids))
    return tuple(found)


def _options(matchup: Matchup, who: Character) -> tuple[FollowUpMove, ...]:
    """Return each of someone's moves that could be rolled against the target, in the order listed."""
    options = []
    roll = None  # Each roll lends the next its target, already looked up, which saves time.
    for move in matchup.table.moves_of(who, matchup.game, scene={}):
        is_not_for_enemies = bool(move.aimed_at)  # It is set only on a move for allies, or for oneself.
        if move.no_roll or is_not_for_enemies or not move.outcome_texts:
            continue
        charge_work(STEPS_PER_ROLL)
        roll = resolve(_request(matchup, who, move), matchup.table, reuse_targets_of=roll)
        if _is_attack(roll):
            forecast = roll.stakes.forecast(plain_odds(roll.game, roll.setup), brief=True)
            is_affordable_main_action = move.action == MAIN_ACTION and _can_pay_alone(matchup, who, move)
            options.append(FollowUpMove(move, forecast.overall.expected_damage, is_affordable_main_action))
    return tuple(options)


def _move_to_use(options: tuple[FollowUpMove, ...], who: Character, plan: RoundPlan) -> Move | None:
    """Return the GM's choice for someone, or else the most damaging main action that they can afford, or else None."""
    for option in options:
        if option.move.id == plan.move_ids.get(who.id):
            return option.move
    best = None
    most_damage = Fraction(-1)  # So that even a move that deals none is better than no move.
    for option in options:
        if not option.is_affordable_main_action:
            continue
        if option.damage is None:
            return option.move  # It might be the best. Choosing it makes the round's odds unknown, and says why.
        if option.damage > most_damage:
            best = option.move
            most_damage = option.damage
    return best


def _can_pay_alone(matchup: Matchup, who: Character, move: Move) -> bool:
    """Return whether someone can pay for a move from their own counters, with nothing from their side's."""
    # A cost such as "3 Fury" that is only text spends from no counter, so there is no telling whether it can be paid.
    has_cost_only_in_words = not move.spends and any(letter.isdigit() for letter in move.cost)
    price = price_of(matchup.table, matchup.game, who, move)
    draws_on_side = any(step.holder == side_holder_id(who.foe) for step in price.steps)
    return not (has_cost_only_in_words or price.shortage_words or price.uncounted_counter_names or draws_on_side)


def follow_up_roll(matchup: Matchup, who: Character, move: Move, conditions: tuple[Condition, ...]) -> ResolvedRoll:
    """Return someone's roll against the target, at a time when the target has these ``conditions``."""
    system = matchup.game.id
    target = matchup.target
    trackers = dict(target.trackers.get(system, {}))
    trackers[CONDITIONS] = conditions_as_stored(conditions) or []
    target_by_then = replace(target, trackers={**target.trackers, system: trackers})
    table = matchup.table.with_character(target_by_then)
    charge_work(STEPS_PER_ROLL)
    return resolve(_request(matchup, who, move), table)


def _request(matchup: Matchup, who: Character, move: Move) -> RollRequest:
    """Return the request for a move on the matchup's target. A squad attacks with as many minions as it may."""
    squad_overrides = matchup.fight_rules.values_for_most_attackers(who.stats_in(matchup.game.id))
    target = Target(character_id=matchup.target.id, overrides=dict(squad_overrides))
    return RollRequest(system=matchup.game.id, character_id=who.id, move_id=move.id, targets=(target,))


def _is_attack(roll: ResolvedRoll) -> bool:
    """Return whether a move is rolled and has effects on its targets. A contest or a group test is no attack."""
    targeting = roll.targeting
    if targeting is None or targeting.targets_answer or targeting.is_group:
        return False
    return bool(roll.situation.outcome_texts) and not roll.needs_no_roll
