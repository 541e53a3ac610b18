"""Reads the [second_throw] of a homebrew of version 2."""

from companion.dice.rethrowing import MOST_PICKED
from companion.engine.counters import CounterRule
from companion.games.homebrew.file_formulas import FileFormula
from companion.games.homebrew.formulas import ALL_DICE, SECOND_THROW, Formula, FormulaNames
from companion.games.homebrew.reading_formulas import parse_formula, read_formula
from companion.games.homebrew.reading_pools import MOST_POOLS
from companion.games.homebrew.second_throw import SecondThrowPlan
from companion.games.homebrew.section import Section


def add_second_throw_name(file: Section, known: FormulaNames) -> None:
    """Let formulas use the name ``second_throw`` to ask whether this throw is the second.

    A file with no [second_throw] table does not get the name.
    """
    if SECOND_THROW not in file.values:
        return
    if SECOND_THROW in known.names:
        raise file.mistake(SECOND_THROW, "a control, a pool or a symbol has this name too. Rename that.")
    known.values[SECOND_THROW] = Formula(SECOND_THROW)


def read_second_throw(file: Section, known: FormulaNames) -> SecondThrowPlan | None:
    """Read the file's [second_throw], if it has one. By default it is always allowed, and takes all the dice."""
    if SECOND_THROW not in file.values:
        return None
    section = file.section(SECOND_THROW)
    section.refuse_keys_except("label", "when", "dice", "pick", "usually", "counter")
    if "when" in section.values:
        when = read_formula(section, "when", known)
    else:
        when = parse_formula(section, "when", "true", known)
    dice = _tests_of_dice(section, "dice", known)  # Those that may be thrown again.
    usually = dice  # Those that are thrown again unless the player picks others.
    most_picked = None
    if "pick" in section.values:
        most_picked = section.number("pick", low=1, high=MOST_PICKED)
        usually = _tests_of_dice(section, "usually", known)
    elif "usually" in section.values:
        raise section.mistake("usually", "it is for dice that the player picks. Add pick = 3, say, or remove it.")
    label = section.label(SECOND_THROW)
    return SecondThrowPlan(
        label=label, allowed_when=when, may_rethrow_tests=dice, usually_rethrown_tests=usually, most_picked=most_picked
    )


def _tests_of_dice(section: Section, key: str, known: FormulaNames) -> tuple[FileFormula, ...]:
    """Read one test of single dice, such as "red < 6", or a list of them. If the key is missing, all dice pass."""
    texts = section.values.get(key, ALL_DICE)
    if not isinstance(texts, list):
        texts = [texts]
    advice = 'write a test of one pool’s dice, as in "dice < 6", or a list with one for each pool.'
    if not 1 <= len(texts) <= MOST_POOLS or not all(isinstance(text, str) for text in texts):
        raise section.mistake(key, advice)
    tests = tuple(parse_formula(section, key, text, known, each_die=True) for text in texts)
    for test in tests:
        reads_whole_pool = test.formula.needs_throw  # As count(dice) does.
        names_one_pool = len(test.formula.pools) == 1
        if reads_whole_pool or not names_one_pool:
            raise section.mistake(key, advice)
    return tests


def counter_for_second_throw(file: Section) -> CounterRule | None:
    """Return the counter that a second throw spends one from, if the file names one."""
    if SECOND_THROW not in file.values:
        return None
    name = file.section(SECOND_THROW).text("counter", default="")
    if not name:
        return None
    return CounterRule(name=name, singular=name.lower(), help="A second throw spends one. Leave it empty not to count.")
