"""How a character stands in a game, as one audience may see it. The roster and the player display draw this."""

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.conditions import conditions_in
from companion.engine.controls import Stats
from companion.engine.counters import counter_words, counters_in
from companion.engine.fight import LED, FightRules
from companion.engine.game import Game
from companion.engine.turns import ACTED, TURNS_TAKEN
from companion.gameplay.audience import Audience
from companion.storage.characters import GM_ID, Character
from companion.words import joined


class HealthBar(Struct, frozen=True):
    """A creature's health. A squad's bar has a segment for each minion that it began with."""

    now: int
    full: int
    segments: int = 1
    temporary: int = 0

    @property
    def health_spanned(self) -> int:
        """The health that the whole bar stands for. Temporary health can make it more than full."""
        return max(self.full, max(0, self.now) + self.temporary)

    @property
    def is_low(self) -> bool:
        """Whether a single creature is at half its health or less."""
        return self.segments == 1 and 2 * self.now <= self.full


class CreatureView(Struct, frozen=True, kw_only=True):
    id: int
    name: str
    foe: bool
    colour: int | None = None  # Only a hero has one.
    beside_name: str = ""  # What stands beside the name, such as "24", "5 of 8" or "Level 2".
    bar: HealthBar | None = None
    status_words: tuple[str, ...] = ()  # What anyone could see, such as "dying" and conditions.
    remarks: tuple[str, ...] = ()  # The rest of what is worth knowing, such as "2 re-rolls".
    down: bool = False
    in_fight: bool = False
    acted: bool = False
    has_turn: bool = False
    spoken_text: str = ""  # All of it on one line, for a screen reader. It is empty if their sheet is hidden.

    @property
    def turn_symbol(self) -> str:
        """An arrow if it is their turn, or a tick if they have acted and are not down; otherwise nothing."""
        if self.has_turn:
            return "→"
        if self.acted and not self.down:
            return "✓"
        return ""

    @property
    def name_with_turn_symbol(self) -> str:
        """The name with any ``turn_symbol`` before it, as in "→ Korva"."""
        return joined("\N{NO-BREAK SPACE}", self.turn_symbol, self.name)


def creatures_in_view(game: Game, audience: Audience) -> list[CreatureView]:
    """Return everyone at the table whom an audience knows of, without the GM."""
    views = []
    for character in audience.table.characters_at_table.values():
        if character.id != GM_ID and not audience.is_unaware_of([character.id]):
            views.append(_creature_view(character, game, audience))
    return views


def _creature_view(character: Character, game: Game, audience: Audience) -> CreatureView:
    """Return how one character stands. If their sheet is hidden, that is only what anyone could see.

    The view's ``beside_name`` is the short text beside the name: their health, or else a remark such as "Level 2".
    """
    stats = character.stats_in(game.id)
    view = CreatureView(
        id=character.id,
        name=character.name,
        foe=character.foe,
        colour=audience.table.hero_colours.get(character.id),
        down=game.is_down(stats, character.foe),
        in_fight=bool(audience.table.fight_state(game.id).round),
        acted=bool(stats.get(ACTED)),
        has_turn=audience.table.fight_state(game.id).acting_character_id == character.id,
    )
    fight = game.fight
    if fight:
        view = replace(view, status_words=_status_words(fight, stats, character.foe, for_gm=audience.is_gm))
    view = replace(view, status_words=(*view.status_words, *_captain_and_turns(character, game, audience)))
    sheet_is_hidden = not audience.sees_numbers_of(character.id)
    if sheet_is_hidden:
        return _with_what_anyone_sees(view, fight, stats)

    if fight:
        view = _with_health(view, fight, stats)
    return _with_remarks_and_words(view, character, game, audience)


def _with_what_anyone_sees(view: CreatureView, fight: FightRules | None, stats: Stats) -> CreatureView:
    """Add what shows beside the name of someone whose sheet is hidden: that they are down, or their minions left."""
    if view.down:
        return replace(view, beside_name="down")
    if fight and fight.squad_size(stats):
        return replace(view, beside_name=f"{fight.count_standing(stats)} left")
    return view


def _with_remarks_and_words(view: CreatureView, character: Character, game: Game, audience: Audience) -> CreatureView:
    """Add the remarks, and the line for a screen reader. If nothing stands beside the name, a remark moves there."""
    stats = character.stats_in(game.id)
    remarks = game.character_rules.sheet_words(stats)
    if remarks and not view.beside_name:
        view = replace(view, beside_name=remarks.pop(0))
    remarks += counter_words(game.counter_rules, _counters_worth_showing(game, stats, audience))

    spoken_line = game.state_line(stats, character.foe)
    if view.has_turn:
        spoken_line = joined(" · ", spoken_line, "taking their turn")
    elif view.acted:
        spoken_line = joined(" · ", spoken_line, "has acted")
    if character.is_hidden_foe:
        remarks.insert(0, "hidden")
        spoken_line = joined(" · ", "hidden", spoken_line)
    return replace(view, remarks=tuple(remarks), spoken_text=spoken_line)


def _captain_and_turns(character: Character, game: Game, audience: Audience) -> list[str]:
    """Return who leads a squad, and how many turns a creature has had if it has more to come this round."""
    stats = character.stats_in(game.id)
    words: list[str] = []
    if game.is_down(stats, character.foe):
        return words
    captain = audience.table.captain_of(character, game)
    if captain and stats.get(LED) and not audience.is_unaware_of([captain.id]):
        words.append(f"captain: {captain.name}")
    if TURNS_TAKEN in stats:  # It is kept only between a creature's first turn of a round and its last.
        words.append(f"{stats[TURNS_TAKEN]} of {game.turns.turns_per_round(stats)} turns")
    return words


def _counters_worth_showing(game: Game, stats: Stats, audience: Audience) -> dict[str, int]:
    """Return the counters to show beside a creature.

    Everyone sees the counters that a game offers to every character, such as re-rolls. Any other counter is shown only
    to players, and only if it is neither 0 nor seldom used. The GM has it above the chosen character's moves instead.
    """
    rule_by_name = {rule.name: rule for rule in game.counter_rules}
    shown = {}
    for name, count in counters_in(stats).items():
        rule = rule_by_name.get(name)
        is_offered_to_all = rule and rule.always_offered
        is_seldom_used = rule and rule.seldom_used
        is_notable = count != 0 and not is_seldom_used
        if is_offered_to_all or (is_notable and not audience.is_gm):
            shown[name] = count
    return shown


def _status_words(fight: FightRules, stats: Stats, foe: bool, for_gm: bool) -> tuple[str, ...]:
    """Return a creature's states and conditions. Someone who is down has none that matter.

    The GM is told which conditions a save ends. The players are told who is badly hurt, which the GM sees from the bar.
    """
    if fight.is_down(stats, foe):
        return ()
    states = fight.visible_states(stats)
    # A state such as "dying" already says that they are badly hurt.
    if not states and not for_gm and (badly_hurt := fight.badly_hurt_words(stats)):
        states.append(badly_hurt)
    for condition in conditions_in(stats):
        if for_gm and condition.save_name:
            states.append(f"{condition.name} · save")
        else:
            states.append(condition.name)
    return tuple(dict.fromkeys(states))


def _with_health(view: CreatureView, fight: FightRules, stats: Stats) -> CreatureView:
    """Return the view with a health bar, and the text beside the name: such as "24", "down", or a squad's "5 of 8"."""
    health = fight.health_of(stats)
    full = fight.full_health_of(stats)
    if health is None:
        return view
    if not full:  # There is nothing to measure a bar against.
        return replace(view, beside_name=str(health))
    minions = fight.squad_size(stats)  # 0 for a single creature.
    bar = HealthBar(health, full, segments=minions or 1, temporary=fight.temporary_health_of(stats))
    if view.down:
        return replace(view, beside_name=fight.down_word(stats, view.foe), bar=bar)
    if bar.temporary:
        return replace(view, beside_name=f"{health} +{bar.temporary}", bar=bar)
    if minions:
        return replace(view, beside_name=f"{fight.count_standing(stats)} of {minions}", bar=bar)
    return replace(view, beside_name=str(health), bar=bar)
