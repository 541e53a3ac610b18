"""How a character stands in a game, as one audience may see it. The roster and the player display draw this."""

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.conditions import conditions_in
from companion.engine.controls import Stats
from companion.engine.counters import counter_words
from companion.engine.fight import FightRules
from companion.engine.game import Game
from companion.gameplay.audience import Audience
from companion.storage.characters import GM_ID, Character
from companion.words import joined


class HealthBar(Struct, frozen=True):
    """A creature's health. A squad's bar has a segment for each minion that it began with."""

    now: int
    full: int
    segments: int = 1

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
    states: tuple[str, ...] = ()  # What anyone could see, such as "dying" and conditions.
    remarks: tuple[str, ...] = ()  # The rest of what is worth knowing, such as "2 re-rolls".
    down: bool = False
    words: str = ""  # All of it on one line, for a screen reader. It is empty if their sheet is hidden.


def creatures_in_view(game: Game, audience: Audience) -> list[CreatureView]:
    """Return everyone at the table whom an audience knows of, without the GM."""
    views = []
    for character in audience.table.at_table.values():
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
    )
    fight = game.fight
    if fight:
        view = replace(view, states=_states(fight, stats, character.foe, for_gm=audience.gm))
    if not audience.sees(character.id):
        if view.down:
            return replace(view, beside_name="down")
        if fight and fight.squad_size(stats):
            minions_standing = fight.standing(stats)
            return replace(view, beside_name=f"{minions_standing} left")
        return view

    if fight:
        view = _with_health(view, fight, stats)
    remarks = game.character_rules.sheet_words(stats)
    if remarks and not view.beside_name:
        view = replace(view, beside_name=remarks.pop(0))
    remarks += counter_words(game.counters, stats)
    words = game.state_line(stats, character.foe)
    if character.is_hidden_foe:
        remarks.insert(0, "hidden")
        words = joined(" · ", "hidden", words)
    return replace(view, remarks=tuple(remarks), words=words)


def _states(fight: FightRules, stats: Stats, foe: bool, for_gm: bool) -> tuple[str, ...]:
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
        if for_gm and condition.save:
            states.append(f"{condition.name} · save")
        else:
            states.append(condition.name)
    return tuple(dict.fromkeys(states))


def _with_health(view: CreatureView, fight: FightRules, stats: Stats) -> CreatureView:
    """Add a health bar, and the ``beside_name`` beside the name: such as "24", "down", or "5 of 8" for a squad."""
    health = fight.health_of(stats)
    full = fight.full_health_of(stats)
    if health is None:
        return view
    if not full:  # There is nothing to measure a bar against.
        return replace(view, beside_name=str(health))
    minions = fight.squad_size(stats)  # 0 for a single creature.
    bar = HealthBar(health, full, segments=minions or 1)
    if view.down:
        return replace(view, beside_name="down", bar=bar)
    if minions:
        return replace(view, beside_name=f"{fight.standing(stats)} of {minions}", bar=bar)
    return replace(view, beside_name=str(health), bar=bar)
