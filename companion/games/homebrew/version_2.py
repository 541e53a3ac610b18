"""Reads a homebrew of version 2: named pools, and formulas that read them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from companion.engine.controls import Control, Layer
from companion.engine.counters import CounterRule
from companion.engine.game import Game
from companion.engine.rerolls import RerollRules
from companion.errors import InputError
from companion.games.homebrew.characters import HomebrewCharacters
from companion.games.homebrew.controls import (
    KEYS_BY_CONTROL_KIND,
    MOST_CONTROLS,
    MOST_OPTIONS,
    RESERVED_FLAGS,
    RESERVED_STARTS,
    read_control,
)
from companion.games.homebrew.file_formulas import FileFormula
from companion.games.homebrew.formulas import MOST_LENGTH, SECOND_THROW, FormulaNames, count_of_symbol
from companion.games.homebrew.outcomes import MOST_OUTCOMES, read_outcomes
from companion.games.homebrew.reading_formulas import OTHERWISE, RESERVED_NAMES, TOTAL_KEY, read_formula, read_template
from companion.games.homebrew.reading_pools import read_pools
from companion.games.homebrew.reading_second_throw import (
    add_second_throw_name,
    counter_for_second_throw,
    read_second_throw,
)
from companion.games.homebrew.rule import HomebrewRule, NamedDice, PoolPlan, TagOrTally, Template
from companion.games.homebrew.section import MOST_REMINDER, Section, default_label

MOST_VALUES = 30
MOST_TAGS = 4
MOST_TALLIES = 3
_MOST_CREDIT = 200  # Characters.
_LAYER_BY_PART = {"sheet": Layer.SHEET, "move": Layer.MOVE, "scene": Layer.SCENE, "roll": Layer.ROLL}
_TABLES = ("controls", "symbols", "pools", "values", "outcomes", "tags", "tallies", SECOND_THROW)


def read_version_2(game_id: str, file: Section) -> Game:
    """Read a file of version 2 as a game."""
    file.refuse_keys_except("version", "name", "credit", "reminder", "caption", TOTAL_KEY, "shift", *_TABLES)
    controls = dict(_controls(file))
    rule = _rule(file, controls)
    counter = counter_for_second_throw(file)
    counter_rules: tuple[CounterRule, ...] = ()
    if counter:
        counter_rules = (counter,)
    game = Game(
        id=game_id,
        title=file.text("name"),
        controls=tuple(controls.values()),
        rule=rule,
        reminder=file.text("reminder", default="", max_length=MOST_REMINDER),
        character_rules=HomebrewCharacters(tuple(controls.values())),
        credit=file.text("credit", default="", max_length=_MOST_CREDIT),
        counter_rules=counter_rules,
        reroll_rules=RerollRules(counter),
    )
    # Try the defaults now, to find mistakes early. One that shows only with other values is refused when they are set.
    rule(game.defaults)
    return game


def _rule(file: Section, controls: dict[str, Control]) -> HomebrewRule:
    """Read what is thrown and how it is judged. Each part's formulas may use the names of the parts read before it."""
    known = FormulaNames(controls)
    symbols = _symbols(file, known)
    pools = read_pools(file, _names_for_pools(file, known), symbols)

    # Pools and symbols become known only now, so that no pool's size can depend on what is thrown.
    _add_pools_and_symbols(known, pools, symbols)
    add_second_throw_name(file, known)
    _add_values(file, known)
    total, total_name = _total_and_its_name(file, known)
    known.values[TOTAL_KEY] = total.formula

    # Every name is now known, so the formulas that judge a throw can be read.
    outcomes = dict(file.named_sections("outcomes", fewest=2, most=MOST_OUTCOMES, shorthand_key="when"))
    tests, otherwise = _outcome_tests(file, list(outcomes.values()), known)
    caption: Template = ()
    if "caption" in file.values:
        caption = read_template(file, "caption", known)
    shift = None
    if "shift" in file.values:
        shift = read_formula(file, "shift", known)
    tag_entries = file.named_sections("tags", fewest=0, most=MOST_TAGS, shorthand_key="when")
    tally_entries = file.named_sections("tallies", fewest=0, most=MOST_TALLIES, shorthand_key="count")
    return HomebrewRule(
        dice=NamedDice(pools=pools, legend=_legend(symbols), total=total, total_name=total_name, caption=caption),
        outcomes=read_outcomes(outcomes),
        tests=tests,
        otherwise=otherwise,
        shift=shift,
        controls_shown_with_result=_controls_used(controls, [total, shift, *(test for _, test in tests)]),
        tags=_tags_or_tallies(tag_entries, known, formula_key="when"),
        tallies=_tags_or_tallies(tally_entries, known, formula_key="count", other_keys=("opposite",)),
        second_throw=read_second_throw(file, known),
    )


def _names_for_pools(file: Section, known: FormulaNames) -> FormulaNames:
    """Return the names that a pool may use: the controls, and each formula under [values] that reads no dice."""
    for_pools = FormulaNames(known.controls)
    for name, section in file.named_sections("values", fewest=0, most=MOST_VALUES, shorthand_key="formula"):
        try:
            for_pools.values[name] = read_formula(section, "formula", for_pools).formula
        except InputError as error:
            # Usually the formula reads dice, which are not known yet. The error is kept in case a pool uses this name.
            for_pools.errors_before_throw[name] = str(error)
    return for_pools


def _add_values(file: Section, known: FormulaNames) -> None:
    """Read the named formulas under [values] into ``known``. Each may use those before it."""
    taken = [*RESERVED_NAMES, *known.names]
    for name, section in file.named_sections(
        "values", fewest=0, most=MOST_VALUES, shorthand_key="formula", taken=taken
    ):
        section.refuse_keys_except("formula")
        known.values[name] = read_formula(section, "formula", known).formula


def _total_and_its_name(file: Section, known: FormulaNames) -> tuple[FileFormula, str]:
    """Return the formula for a roll's total, and the name to show it under.

    That is "Total", unless the formula is just one of the [values]: total = "hits" is shown as "Hits".
    """
    total = read_formula(file, TOTAL_KEY, known)
    text = str(file.values[TOTAL_KEY]).strip().lower()
    if text in known.values:
        return total, default_label(text)
    return total, default_label(TOTAL_KEY)


def _legend(letter_by_symbol: dict[str, str]) -> str:
    """Say what the letters on marked dice stand for, as in "s success, f failure"."""
    return ", ".join(
        f"{letter}\N{NO-BREAK SPACE}{default_label(name).lower()}" for name, letter in letter_by_symbol.items()
    )


def _controls_used(controls: dict[str, Control], formulas: list[FileFormula | None]) -> tuple[Control, ...]:
    """Return the controls that any of the formulas read, in the file's order. None is a formula that was left out."""
    used: set[str] = set()
    for file_formula in formulas:
        if file_formula:
            used |= file_formula.formula.controls
    return tuple(control for key, control in controls.items() if key in used)


def _add_pools_and_symbols(known: FormulaNames, pools: Sequence[PoolPlan], letter_by_symbol: dict[str, str]) -> None:
    """Let later formulas name each pool, and each symbol, whose name then stands for how many of it were thrown."""
    known.pools = [pool.key for pool in pools]
    marks_by_pool = {pool.key: pool.marks for pool in pools if pool.marks}
    known.symbols = {name: count_of_symbol(letter, marks_by_pool) for name, letter in letter_by_symbol.items()}


def _controls(file: Section) -> Iterator[tuple[str, Control]]:
    """Read each of the file's controls, and yield it with its key."""
    taken = [*RESERVED_NAMES, *RESERVED_FLAGS]
    for key, section in file.named_sections(
        "controls", fewest=0, most=MOST_CONTROLS, shorthand_key="label", taken=taken
    ):
        if key.startswith(RESERVED_STARTS):
            raise file.mistake(f"controls.{key}", f"it cannot start with {' or '.join(RESERVED_STARTS)}. Rename it.")
        yield key, _control(section, key)


def _control(section: Section, key: str) -> Control:
    """Read one control. Unless it gives its kind, it is a choice if it has options, and otherwise a number."""
    likely_kind = "number"
    if "options" in section.values:
        likely_kind = "choice"
    kind = section.one_of("kind", KEYS_BY_CONTROL_KIND, default=likely_kind)
    keys_of_kind = KEYS_BY_CONTROL_KIND[kind]
    if kind == "number":  # KEYS_BY_CONTROL_KIND is shared with version 1, which has no "signed".
        keys_of_kind += ("signed",)
    section.refuse_keys_except("kind", "label", "help", "default", "part_of", *keys_of_kind)
    layer = _LAYER_BY_PART[section.one_of("part_of", _LAYER_BY_PART, default="move")]
    options = {}
    if kind == "choice":
        options = _options(section)
    signed = section.switch("signed")
    return read_control(section, key, kind, layer, set_by_gm=layer is Layer.SCENE, signed=signed, options=options)


def _options(control: Section) -> dict[Any, str]:
    """Return a choice's labels by id. The first id decides whether all of them are numbers or names."""
    options: dict[Any, str] = {}
    sections = list(control.sections("options", fewest=2, most=MOST_OPTIONS))
    numbered = not isinstance(sections[0].values.get("id"), str)
    for option in sections:
        option.refuse_keys_except("id", "label")
        option_id: int | str
        if numbered:
            option_id = option.number("id")
        else:
            option_id = option.identifier("id", taken=())
        if option_id in options:
            raise option.mistake("id", f"{option_id} is taken. Choose another.")
        options[option_id] = option.label(str(option_id))
    return options


def _symbols(file: Section, known: FormulaNames) -> dict[str, str]:
    """Read the [symbols] that marked dice can show, and return each one's letter by its name: {"success": "s"}."""
    symbols: dict[str, str] = {}
    if "symbols" in file.values:
        section = file.section("symbols")
    else:
        section = Section({})
    for letter in section.values:
        if not re.fullmatch("[A-Za-z]", letter):
            raise section.mistake(letter, 'a symbol is one letter, as in s = "success".')
        name = section.identifier(letter, taken=[*RESERVED_NAMES, *known.names, *symbols])
        symbols[name] = letter
    return symbols


def _outcome_tests(
    file: Section, outcomes: list[Section], known: FormulaNames
) -> tuple[tuple[tuple[int, FileFormula], ...], int]:
    """Return each outcome's place and test, in the order in which they are tried; and the place of "otherwise".

    A place is an index in ``outcomes``, which run from worst to best. The outcomes below "otherwise" are tried first,
    from the worst. Then the rest are tried, from the best. So on each side the most extreme is tried first.
    """
    for section in outcomes:
        section.refuse_keys_except("when", "label", "tone", "success")
    texts = [outcome.text("when", max_length=MOST_LENGTH).lower() for outcome in outcomes]
    if texts.count(OTHERWISE) != 1:
        raise file.mistake("outcomes", f'give exactly one of them "{OTHERWISE}" in the place of a formula.')
    otherwise = texts.index(OTHERWISE)
    worse_places = range(otherwise)
    better_places = range(otherwise + 1, len(outcomes))
    tests = []
    for place in [*worse_places, *reversed(better_places)]:
        tests.append((place, read_formula(outcomes[place], "when", known)))
    return tuple(tests), otherwise


def _tags_or_tallies(
    entries: Iterator[tuple[str, Section]], known: FormulaNames, formula_key: str, other_keys: tuple[str, ...] = ()
) -> tuple[TagOrTally, ...]:
    """Read the file's tags or its tallies. Each may have a label, its ``formula_key``, and the ``other_keys``."""
    read: list[TagOrTally] = []
    for name, section in entries:
        section.refuse_keys_except(formula_key, "label", *other_keys)
        label = section.label(name, taken=[earlier.label for earlier in read])
        formula = read_formula(section, formula_key, known)
        read.append(
            TagOrTally(id=name, label=label, file_formula=formula, opposite=section.text("opposite", default=""))
        )
    return tuple(read)
