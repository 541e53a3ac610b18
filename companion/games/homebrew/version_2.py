"""Reads a homebrew of version 2: named pools, and formulas that read them."""

import re
from collections.abc import Collection, Iterator
from typing import Any

from companion.dice.die import BLANK, number_in
from companion.engine.controls import Control, Layer
from companion.engine.counters import CounterRule
from companion.engine.game import Game
from companion.engine.outcomes import TONES
from companion.engine.rerolls import RerollRules
from companion.errors import InputError, quoted
from companion.games.homebrew.characters import HomebrewCharacters
from companion.games.homebrew.controls import (
    KINDS,
    MOST_CONTROLS,
    MOST_OPTIONS,
    RESERVED,
    RESERVED_STARTS,
    read_control,
)
from companion.games.homebrew.file_formulas import FileFormula
from companion.games.homebrew.formulas import (
    ALL_DICE,
    LARGEST_NUMBER,
    MOST_LENGTH,
    SECOND_THROW,
    WORDS,
    Formula,
    FormulaNames,
)
from companion.games.homebrew.outcomes import MOST_OUTCOMES, read_outcomes
from companion.games.homebrew.rule import Blank, HomebrewRule, NamedDice, PoolPlan, TagOrTally, Template
from companion.games.homebrew.second_throw import SecondThrowPlan
from companion.games.homebrew.section import MOST_LINE, MOST_REMINDER, Section, label_of

MOST_POOLS = 8
MOST_FACES = 100
MOST_VALUES = 30
MOST_TAGS = 4
MOST_TALLIES = 3
_MOST_CREDIT = 200  # Characters.
_MOST_INSTEAD = 10
_MOST_PICKED = 30
_MOST_SYMBOLS_ON_A_FACE = 4
_RUN_OF_NUMBERS = re.compile(r"(?P<first>-?[0-9]{1,3}) ?\.\. ?(?P<last>-?[0-9]{1,3})")
_TOTAL = "total"
_OTHERWISE = "otherwise"
_TAKEN = (*WORDS, _TOTAL, _OTHERWISE)
_LAYER_BY_PART = {"sheet": Layer.SHEET, "move": Layer.MOVE, "scene": Layer.SCENE, "roll": Layer.ROLL}
_TABLES = ("controls", "symbols", "pools", "values", "outcomes", "tags", "tallies", SECOND_THROW)


def read_version_2(game_id: str, file: Section) -> Game:
    """Read a file of version 2 as a game. Each part's formulas may use the names of the parts read before it."""
    file.allow("version", "name", "credit", "reminder", "caption", _TOTAL, "shift", *_TABLES)
    controls = dict(_controls(file))
    known = FormulaNames(controls)
    symbols = _symbols(file, known)
    pools = _pools(file, _with_values_that_read_no_dice(file, known), symbols)
    # Pools and symbols become known only now, so that no pool's size can depend on what is thrown.
    known.pools = [pool.key for pool in pools]
    known.symbols = symbols
    if SECOND_THROW in file.values:
        if SECOND_THROW in known.names:
            raise file.mistake(SECOND_THROW, "a control, a pool or a symbol has this name too. Rename that.")
        known.values[SECOND_THROW] = Formula(SECOND_THROW)
    _add_values(file, known)
    total, total_name = _total_and_its_name(file, known)
    known.values[_TOTAL] = total.formula

    outcomes = dict(file.entries("outcomes", fewest=2, most=MOST_OUTCOMES, shorthand_key="when"))
    tests, otherwise = _tests(file, list(outcomes.values()), known)
    caption: Template = ()
    if "caption" in file.values:
        caption = _template(file, "caption", known)
    shift = None
    if "shift" in file.values:
        shift = _formula(file, "shift", known)
    tag_entries = file.entries("tags", fewest=0, most=MOST_TAGS, shorthand_key="when")
    tally_entries = file.entries("tallies", fewest=0, most=MOST_TALLIES, shorthand_key="count")
    rule = HomebrewRule(
        dice=NamedDice(pools=pools, legend=_legend(symbols), total=total, total_name=total_name, caption=caption),
        outcomes=read_outcomes(outcomes),
        tests=tests,
        otherwise=otherwise,
        shift=shift,
        controls_shown_with_result=_controls_used(controls, [total, shift, *(test for _, test in tests)]),
        tags=_tags_or_tallies(tag_entries, known, formula_key="when"),
        tallies=_tags_or_tallies(tally_entries, known, formula_key="count", other_keys=("opposite",)),
        second_throw=_second_throw(file, known),
    )

    counter = _counter_for_second_throw(file)
    game = Game(
        id=game_id,
        title=file.text("name"),
        controls=tuple(controls.values()),
        rule=rule,
        reminder=file.text("reminder", default="", max_length=MOST_REMINDER),
        character_rules=HomebrewCharacters(tuple(controls.values())),
        credit=file.text("credit", default="", max_length=_MOST_CREDIT),
        counters=tuple(filter(None, [counter])),
        rerolls=RerollRules(counter),
    )
    # Try the defaults now, to find mistakes early. One that shows only with other values is refused when they are set.
    rule(game.defaults)
    return game


def _second_throw(file: Section, known: FormulaNames) -> SecondThrowPlan | None:
    """Read the file's [second_throw], if it has one. By default it is always allowed, and takes all the dice."""
    if SECOND_THROW not in file.values:
        return None
    section = file.section(SECOND_THROW)
    section.allow("label", "when", "dice", "pick", "usually", "counter")
    if "when" in section.values:
        when = _formula(section, "when", known)
    else:
        when = _parse_formula(section, "when", "true", known)
    dice = usually = _tests_of_dice(section, "dice", known)
    most_picked = None
    if "pick" in section.values:
        most_picked = section.number("pick", low=1, high=_MOST_PICKED)
        usually = _tests_of_dice(section, "usually", known)
    elif "usually" in section.values:
        raise section.mistake("usually", "it is for dice that the player picks. Add pick = 3, say, or remove it.")
    label = section.label(SECOND_THROW)
    return SecondThrowPlan(label=label, when=when, dice=dice, usually=usually, most_picked=most_picked)


def _tests_of_dice(section: Section, key: str, known: FormulaNames) -> tuple[FileFormula, ...]:
    """Read one test of single dice, such as "red < 6", or a list of them. If the key is missing, all dice pass."""
    texts = section.values.get(key, ALL_DICE)
    if not isinstance(texts, list):
        texts = [texts]
    advice = 'write a test of one pool’s dice, as in "dice < 6", or a list with one for each pool.'
    if not 1 <= len(texts) <= MOST_POOLS or not all(isinstance(text, str) for text in texts):
        raise section.mistake(key, advice)
    tests = tuple(_parse_formula(section, key, text, known, each_die=True) for text in texts)
    if any(test.formula.needs_throw or len(test.formula.pools) != 1 for test in tests):
        raise section.mistake(key, advice)
    return tests


def _counter_for_second_throw(file: Section) -> CounterRule | None:
    """Return the counter that a second throw spends one from, if the file names one."""
    if SECOND_THROW not in file.values:
        return None
    name = file.section(SECOND_THROW).text("counter", default="")
    if not name:
        return None
    return CounterRule(name=name, singular=name.lower(), help="A second throw spends one. Leave it empty not to count.")


def _with_values_that_read_no_dice(file: Section, known: FormulaNames) -> FormulaNames:
    """Return the names that a pool may use: the controls, and those [values] that need nothing more."""
    for_pools = FormulaNames(known.controls)
    for name, section in file.entries("values", fewest=0, most=MOST_VALUES, shorthand_key="formula"):
        try:
            for_pools.values[name] = _formula(section, "formula", for_pools).formula
        except InputError as error:  # Usually it just reads dice. That matters only if a pool uses it.
            for_pools.unusable[name] = str(error)
    return for_pools


def _add_values(file: Section, known: FormulaNames) -> None:
    """Read the named formulas under [values] into ``known``. Each may use those before it."""
    taken = [*_TAKEN, *known.names]
    for name, section in file.entries("values", fewest=0, most=MOST_VALUES, shorthand_key="formula", taken=taken):
        section.allow("formula")
        known.values[name] = _formula(section, "formula", known).formula


def _total_and_its_name(file: Section, known: FormulaNames) -> tuple[FileFormula, str]:
    """Return the formula for a roll's total, and the name to show it under.

    That is "Total", unless the formula is just one of the [values]: total = "hits" is shown as "Hits".
    """
    total = _formula(file, _TOTAL, known)
    text = str(file.values[_TOTAL]).strip().lower()
    if text in known.values:
        return total, label_of(text)
    return total, label_of(_TOTAL)


def _legend(letter_by_symbol: dict[str, str]) -> str:
    """Say what the letters on marked dice stand for, as in "s success, f failure"."""
    return ", ".join(f"{letter}\N{NO-BREAK SPACE}{label_of(name).lower()}" for name, letter in letter_by_symbol.items())


def _controls_used(controls: dict[str, Control], formulas: list[FileFormula | None]) -> tuple[Control, ...]:
    """Return the controls that any of the formulas read, in the file's order. None is a formula that was left out."""
    used: set[str] = set()
    for file_formula in formulas:
        if file_formula:
            used |= file_formula.formula.controls
    return tuple(control for key, control in controls.items() if key in used)


def _controls(file: Section) -> Iterator[tuple[str, Control]]:
    """Read each of the file's controls, and yield it with its key."""
    for key, section in file.entries(
        "controls", fewest=0, most=MOST_CONTROLS, shorthand_key="label", taken=[*_TAKEN, *RESERVED]
    ):
        if key.startswith(RESERVED_STARTS):
            raise file.mistake(f"controls.{key}", f"it cannot start with {' or '.join(RESERVED_STARTS)}. Rename it.")
        likely_kind = "number"
        if "options" in section.values:
            likely_kind = "choice"
        kind = section.one_of("kind", KINDS, default=likely_kind)
        keys_of_kind = KINDS[kind]
        if kind == "number":
            keys_of_kind += ("signed",)
        section.allow("kind", "label", "help", "default", "part_of", *keys_of_kind)
        layer = _LAYER_BY_PART[section.one_of("part_of", _LAYER_BY_PART, default="move")]
        if kind == "choice":
            options = _options(section)
        else:
            options = {}
        signed = section.switch("signed")
        set_by_gm = layer is Layer.SCENE
        yield key, read_control(section, key, kind, layer, set_by_gm=set_by_gm, signed=signed, options=options)


def _options(control: Section) -> dict[Any, str]:
    """Return a choice's labels by id. The first id decides whether all of them are numbers or names."""
    options: dict[Any, str] = {}
    sections = list(control.sections("options", fewest=2, most=MOST_OPTIONS))
    numbered = not isinstance(sections[0].values.get("id"), str)
    for option in sections:
        option.allow("id", "label")
        name: int | str
        if numbered:
            name = option.number("id")
        else:
            name = option.identifier("id", taken=())
        if name in options:
            raise option.mistake("id", f"{name} is taken. Choose another.")
        options[name] = option.label(str(name))
    return options


def _symbols(file: Section, known: FormulaNames) -> dict[str, str]:
    """Read the symbols, and return each one's letter by its name."""
    symbols: dict[str, str] = {}
    if "symbols" in file.values:
        section = file.section("symbols")
    else:
        section = Section({})
    for letter in section.values:
        if not re.fullmatch("[A-Za-z]", letter):
            raise section.mistake(letter, 'a symbol is one letter, as in s = "success".')
        name = section.identifier(letter, taken=[*_TAKEN, *known.names, *symbols])
        symbols[name] = letter
    return symbols


def _pools(file: Section, known: FormulaNames, symbols: dict[str, str]) -> tuple[PoolPlan, ...]:
    """Read the file's pools of dice. A lone pool has a label and a colour only if the file gives them."""
    sections = dict(
        file.entries("pools", fewest=1, most=MOST_POOLS, shorthand_key="dice", taken=[*_TAKEN, *known.names, *symbols])
    )
    pools: list[PoolPlan] = []
    for key, section in sections.items():
        label = ""
        tone = ""
        if len(sections) > 1 or "label" in section.values:
            short_name = re.sub("(?<=.)_(die|dice)$", "", key)  # The default label of "stress_dice" is "Stress".
            label = section.label(short_name, taken=[pool.label for pool in pools])
        if len(sections) > 1 or "tone" in section.values:
            tone = section.one_of("tone", (*TONES, "muted"), default="muted")
        if "faces" in section.values:
            section.allow("count", "faces", "label", "tone")
            count = _formula(section, "count", known)
            marks = _marks(section, symbols.values())
            pools.append(PoolPlan(key, label, tone, count=count, marks=marks))
            continue
        # This pool has no "faces". The key is listed so that the advice for a misspelt key can offer it.
        section.allow("dice", "instead", "reroll_first", "label", "tone", "faces")
        reroll_first: Template = ()
        if "reroll_first" in section.values:
            reroll_first = _template(section, "reroll_first", known)
        pools.append(PoolPlan(key, label, tone, dice=_dice_choices(section, known), reroll_first=reroll_first))
    return tuple(pools)


def _dice_choices(pool: Section, known: FormulaNames) -> tuple[tuple[FileFormula | None, Template], ...]:
    """Return each of a pool's "instead" dice with its test, and last its usual dice, which have no test."""
    choices: list[tuple[FileFormula | None, Template]] = []
    for instead in pool.sections("instead", fewest=0, most=_MOST_INSTEAD):
        instead.allow("when", "dice")
        choices.append((_formula(instead, "when", known), _template(instead, "dice", known)))
    choices.append((None, _template(pool, "dice", known)))
    return tuple(choices)


def _marks(pool: Section, letters: Collection[str]) -> tuple[str, ...]:
    """Return what is on each face of a pool's die: a number, a blank, or some of the symbols' ``letters``."""
    text = pool.text("faces", max_length=MOST_LINE)
    text = re.sub("[−–—]", BLANK, text)  # Pasted text may have any kind of dash for a blank.
    marks = tuple(text.replace(",", " ").split())
    if run := _RUN_OF_NUMBERS.fullmatch(text):
        digits = 1
        if run["first"].startswith("0"):  # As in "00..99", which gives 00, 01 and so on.
            digits = len(run["first"])
        marks = tuple(str(number).zfill(digits) for number in range(int(run["first"]), int(run["last"]) + 1))
    if not 2 <= len(marks) <= MOST_FACES:
        raise pool.mistake("faces", f"list from 2 to {MOST_FACES} faces, with spaces between them.")
    for mark in marks:
        is_number = number_in(mark) is not None and len(mark) <= len(str(LARGEST_NUMBER))
        is_symbols = len(mark) <= _MOST_SYMBOLS_ON_A_FACE and all(letter in letters for letter in mark)
        if not (is_number or is_symbols or mark == BLANK):
            advice = f"Write a number of up to 6 digits, {BLANK} for a blank, or up to 4 letters from [symbols]"
            raise pool.mistake("faces", f"{quoted(mark)} is not a face. {advice}.")
    return marks


def _tests(
    file: Section, outcomes: list[Section], known: FormulaNames
) -> tuple[tuple[tuple[int, FileFormula], ...], int]:
    """Return each outcome's place and test, in the order in which they are tried; and the place of "otherwise".

    A place is an index in ``outcomes``, which run from worst to best. The outcomes below "otherwise" are tried first,
    from the worst. Then the rest are tried, from the best. So on each side the most extreme is tried first.
    """
    for section in outcomes:
        section.allow("when", "label", "tone", "success")
    texts = [outcome.text("when", max_length=MOST_LENGTH).lower() for outcome in outcomes]
    if texts.count(_OTHERWISE) != 1:
        raise file.mistake("outcomes", f'give exactly one of them "{_OTHERWISE}" in the place of a formula.')
    otherwise = texts.index(_OTHERWISE)
    order = [*range(otherwise), *reversed(range(otherwise + 1, len(outcomes)))]
    return tuple((place, _formula(outcomes[place], "when", known)) for place in order), otherwise


def _tags_or_tallies(
    entries: Iterator[tuple[str, Section]], known: FormulaNames, formula_key: str, other_keys: tuple[str, ...] = ()
) -> tuple[TagOrTally, ...]:
    """Read the file's tags or its tallies. Each may have a label, its ``formula_key``, and the ``other_keys``."""
    read: list[TagOrTally] = []
    for name, section in entries:
        section.allow(formula_key, "label", *other_keys)
        label = section.label(name, taken=[earlier.label for earlier in read])
        formula = _formula(section, formula_key, known)
        read.append(TagOrTally(name, label, formula, opposite=section.text("opposite", default="")))
    return tuple(read)


def _formula(section: Section, key: str, known: FormulaNames) -> FileFormula:
    """Read a key's formula, which may be text or a plain number without quotes."""
    given = section.values.get(key)
    if isinstance(given, int):
        return _parse_formula(section, key, str(given), known)
    return _parse_formula(section, key, section.text(key, max_length=MOST_LINE), known)


def _parse_formula(section: Section, key: str, text: str, known: FormulaNames, each_die: bool = False) -> FileFormula:
    """Parse a formula's ``text``, which was found under this key. Any error names the key."""
    try:
        return FileFormula(section.where(key), known.parse(text, each_die))
    except InputError as error:
        raise section.mistake(key, str(error)) from None


def _template(section: Section, key: str, known: FormulaNames) -> Template:
    """Read a text in which each {…} holds a formula or the name of a pool, such as "{skill}d6 {+bonus}".

    A formula that starts with + is written with its sign, or not at all if it is 0.
    """
    parts: list[str | Blank] = []
    # The pieces take turns: text outside braces, which may be empty, and then what is inside a pair.
    pieces = re.split(r"\{([^{}]*)\}", section.text(key, max_length=MOST_LENGTH))
    for place, text in enumerate(pieces):
        inside = text.strip().lower()
        is_outside_braces = place % 2 == 0
        if is_outside_braces:
            parts.append(text)
        elif inside in known.pools:
            parts.append(Blank(pool=inside))
        else:
            number = _parse_formula(section, key, text, known)
            if number.formula.needs_throw:
                raise section.mistake(key, f"{{{text}}} is not known until the dice are thrown. Use only controls.")
            signed = inside.startswith("+")
            text_before = str(parts[-1])
            follows_digit = text_before[-1:].isdecimal()
            if key == "dice" and follows_digit and not signed:
                raise section.mistake(key, f"{{{text}}} would run into the number before it. To add it, put + between.")
            parts.append(Blank(number, signed=signed))
    return tuple(parts)
