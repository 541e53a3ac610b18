"""What the sheet editor shows of a character in one game, and the character that its fields make."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from companion.engine.check import outcomes_of
from companion.engine.controls import Choice, Control, Layer, Setup
from companion.engine.counters import Spending, counter_control, counters_in
from companion.engine.game import Game
from companion.engine.layering import whole_setup
from companion.engine.moves import ALLIES, MAIN_ACTION, SELF, Move
from companion.engine.outcomes import Outcome
from companion.engine.records import Amounts, NameListStat, StructuredStat
from companion.engine.replaying import least_count
from companion.errors import InputError, quoted
from companion.storage.characters import Character
from companion.words import listed, tidy_name

_KEYWORDS = NameListStat(key="keywords", label="Keywords", help="", example='["melee"]')

COSTS_CONTROL = Amounts(
    key="spends",
    label="Costs",
    help="What using it takes from a counter, such as “Fury 3”.",
    example='{"Fury": 3}',
    shape=Spending,
    keeps_case=True,
)

# The label for each pair of a move's ``aimed_at`` and ``most_targets``. "" is anyone, and 0 is no limit.
_AIMS = {
    ("", 0): "Any targets",
    ("", 1): "One target",
    ("", 2): "Two targets",
    (ALLIES, 1): "One ally",
    (ALLIES, 0): "Allies",
    (SELF, 0): "Oneself",
}


class SheetForm:
    """One character's sheet in one game. Whatever has no field, such as another game's moves, is kept as it is."""

    def __init__(self, character: Character, game: Game, house_rules: Setup) -> None:
        self._character = character
        self._game = game
        self._house_rules = house_rules
        self._counters = _counter_controls(game, character)
        rules = game.character_rules
        # A move's fields are those that the game lists; or if it lists none, every control that a move stores.
        usual = rules.move_controls
        if usual is None:
            usual = tuple(control for control in game.controls if control.layer is Layer.MOVE)
        self.optional_move_controls = rules.optional_move_controls
        self.move_controls = (*usual, *self.optional_move_controls)
        # Only with fight rules does the app read a move's texts and count its targets.
        self.has_fight_rules = game.fight is not None
        self.moves = [move for move in character.moves if move.system == game.id]
        self.move_word = game.move_word
        self.blank_move = Move(name="", system=game.id)

    def stat_fields(self) -> list[tuple[Control, Any]]:
        """Return each stat that can be typed, with its value. Numbers come before lists."""
        stats = self._character.stats_in(self._game.id)
        controls = list(self._game.character_rules.stat_controls)
        if fight := self._game.fight:
            controls.append(replace(fight.health_control, label=f"{fight.health_control.label} now"))
            if fight.temporary_health_control:
                controls.append(replace(fight.temporary_health_control, seldom_used=True))
        # A ``StructuredStat`` is a list, such as immunities.
        controls.sort(key=lambda control: isinstance(control, StructuredStat))
        return [(control, stats.get(control.key)) for control in controls]

    def counter_fields(self) -> list[tuple[Control, int | None]]:
        """Return each counter that the game declares or the character has, with its count."""
        counts = counters_in(self._character.stats_in(self._game.id))
        return [(control, counts.get(name)) for name, control in self._counters.items()]

    @property
    def help_for_stats_to_add(self) -> str:
        """The help for the field that names a move's stats. It is empty in a game whose moves use none."""
        names = listed(list(self._game.character_rules.addable_stat_labels.values()), "or")
        if not names:
            return ""
        return f"{names}, by name or first letter. Of several, the roll adds the best."

    def stats_to_add_text(self, move: Move) -> str:
        """Return the names of the stats that a move uses, as in "Might, Agility"."""
        return ", ".join(self._game.character_rules.addable_stat_labels[key] for key in move.stats_to_add)

    @property
    def help_for_keywords(self) -> str:
        """The help for the field of a move's keywords. It is empty in a game where no keyword changes a roll."""
        fight = self._game.fight
        if not (fight and fight.keywords):
            return ""
        return f"With commas between them. The ones that change a roll are {listed(fight.keywords)}."

    def keywords_text(self, move: Move) -> str:
        return ", ".join(move.keywords)

    def aim_choice(self, move: Move) -> Choice:
        """Return the control that chooses whom a move can target, such as "One ally".

        Each option is a pair of values for the move's ``aimed_at`` and ``most_targets``.
        """
        options = dict(_AIMS)
        current_aim = (move.aimed_at, move.most_targets)
        # An imported move may have an aim that is not in the usual list, such as three targets.
        options.setdefault(current_aim, f"Up to {move.most_targets} {move.aimed_at or 'targets'}")
        help_text = "A move for one takes only the last ring that you click. One for allies keeps its own targets."
        return Choice(key="aim", label="For", help=help_text, default=current_aim, options=options)

    def action_choice(self) -> Choice | None:
        """Return the control for the part of a turn that a move takes, or None if the game has no such thing."""
        fight = self._game.fight
        if not (fight and fight.action_labels):
            return None
        help_text = "A triggered action is used once a round, and a villain action once a fight."
        return Choice(key="action", label="Action", help=help_text, default=MAIN_ACTION, options=fight.action_labels)

    def outcomes(self, move: Move) -> list[Outcome]:
        """Return the outcomes that the move can have a text for. A move that cannot be rolled has none."""
        game = self._game
        with suppress(InputError):
            setup = whole_setup(game, self._house_rules, self._character.stats_in(game.id), move)
            return outcomes_of(game.check(setup))
        return []

    def other_values_text(self, move: Move) -> str:
        """Return a line such as "Also: …" for the values that a move stores but the editor has no field for.

        It is empty if there are none.
        """
        words = []
        for key, value in self._game.accepted_values(move.setup).items():
            control = self._game.all_controls[key]
            if self._has_field(key):
                continue
            if control.belongs_to_opponent:
                words.append(f"opponent’s {control.describe(value)}")
            else:
                words.append(control.describe(value))
        if words:
            return f"Also: {', '.join(words)}"
        return ""

    def without_other_values(self, move: Move) -> Move:
        """Return the move without the values that the editor has no field for."""
        return replace(move, setup={key: value for key, value in move.setup.items() if self._has_field(key)})

    def edited_move(
        self, move: Move, name: str, uses: str, keywords: str, changed_values: Setup, effects: Mapping[str, str]
    ) -> Move:
        """Return a move as its fields now have it. Raises InputError for bad text, or changes that cannot be rolled.

        ``uses`` is the typed names of the stats that the move adds, such as "Might, Agility", and ``keywords`` is typed
        text too. In ``changed_values``, None removes a value from the move. ``effects`` gives outcomes' new texts, by
        outcome.
        """
        game = self._game
        setup = {key: value for key, value in move.setup.items() if value is not None}
        for key, value in changed_values.items():
            if value is None or value == game.defaults[key]:  # A move stores no defaults.
                setup.pop(key, None)
            else:
                setup[key] = value
        keyword_list = move.keywords
        if keywords != self.keywords_text(move):  # Untouched keywords are kept exactly as they were imported.
            keyword_list = tuple(_KEYWORDS.validate(_KEYWORDS.parse(keywords)))
        text_by_outcome = move.outcome_texts | dict(effects)
        edited = replace(
            move,
            name=tidy_name(name, "Its name"),
            stats_to_add=self._parse_stats_to_add(uses),
            keywords=keyword_list,
            setup=setup,
            outcome_texts={outcome: text for outcome, text in text_by_outcome.items() if text},
        )
        if changed_values:  # The check raises if the new values cannot be rolled.
            game.check(whole_setup(game, self._house_rules, stats={}, move=edited))
        return edited

    def edited_character(self, stats: Setup, counters: Mapping[str, int | None], moves: Sequence[Move]) -> Character:
        """Return the character with the ``stats`` and ``counters`` that were changed, and these moves.

        ``moves`` replace all of the character's moves in this game. Moves of every game share one list, so the new
        ones fill the places that this game's moves had, and any left over go at the end.
        """
        character = self._character
        game = self._game
        for key, value in stats.items():
            character = character.with_stat(game.id, key, value, tracker=key in game.tracker_controls)
        for name, count in counters.items():
            character = character.with_counter(game.id, name, count)
        waiting = list(moves)
        placed = []
        for move in character.moves:
            if move.system != game.id:
                placed.append(move)
            elif waiting:
                placed.append(waiting.pop(0))
        return replace(character, moves=(*placed, *waiting))

    def _has_field(self, key: str) -> bool:
        """Return whether the editor has a field for this one of a move's values."""
        return any(key == control.key for control in self.move_controls)

    def _parse_stats_to_add(self, text: str) -> tuple[str, ...]:
        """Return the keys of the stats that text such as "Might or A" names. The first letters of a name are enough."""
        label_by_key = self._game.character_rules.addable_stat_labels
        keys = []
        words = re.findall(r"[^\s,;/]+", text.casefold())  # Split at spaces, commas, semicolons and slashes.
        for word in words:
            matching_keys = [key for key, label in label_by_key.items() if label.casefold().startswith(word)]
            if matching_keys:
                keys.append(matching_keys[0])
            elif word != "or":
                raise InputError(f"it cannot use {quoted(word)}. Give {self.help_for_stats_to_add}")
        return tuple(dict.fromkeys(keys))  # Each key only once.


def _counter_controls(game: Game, character: Character) -> dict[str, Control]:
    """Return a field for each counter on a sheet, by name: those that everyone is offered, then the character's own."""
    controls: dict[str, Control] = {}
    for rule in game.counter_rules:
        if rule.always_offered and not rule.side:  # A counter that a whole side shares is on nobody's sheet.
            controls[rule.name] = counter_control(rule.name, rule.help)
    stats = character.stats_in(game.id)
    for name in counters_in(stats):
        least = least_count(game.fight, stats, name)
        own_field = replace(counter_control(name, least=least), seldom_used=True)
        controls.setdefault(name, own_field)
    return controls
