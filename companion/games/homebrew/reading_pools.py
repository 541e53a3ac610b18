"""Reads the [pools] of a homebrew of version 2."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from companion.dice.die import BLANK, number_in
from companion.engine.outcomes import TONES
from companion.errors import quoted
from companion.games.homebrew.file_formulas import FileFormula
from companion.games.homebrew.formulas import LARGEST_NUMBER, FormulaNames
from companion.games.homebrew.reading_formulas import RESERVED_NAMES, read_formula, read_template
from companion.games.homebrew.rule import PoolPlan, Template
from companion.games.homebrew.section import MOST_LINE_CHARACTERS, Section

MOST_POOLS = 8
MOST_FACES = 100
_MOST_INSTEAD = 10
_MOST_SYMBOLS_ON_A_FACE = 4
_RUN_OF_NUMBERS = re.compile(r"(?P<first>-?[0-9]{1,3}) ?\.\. ?(?P<last>-?[0-9]{1,3})")


def read_pools(file: Section, known: FormulaNames, symbols: dict[str, str]) -> tuple[PoolPlan, ...]:
    """Read the file's pools of dice. A lone pool has a label and a colour only if the file gives them."""
    taken = [*RESERVED_NAMES, *known.names, *symbols]
    sections = dict(file.named_sections("pools", fewest=1, most=MOST_POOLS, shorthand_key="dice", taken=taken))
    has_several_pools = len(sections) > 1
    pools: list[PoolPlan] = []
    for key, section in sections.items():
        label = ""
        tone = ""
        if has_several_pools or "label" in section.values:
            short_name = re.sub("(?<=.)_(die|dice)$", "", key)  # The default label of "stress_dice" is "Stress".
            label = section.label(short_name, taken=[pool.label for pool in pools])
        if has_several_pools or "tone" in section.values:
            tone = section.one_of("tone", (*TONES, "muted"), default="muted")
        if "faces" in section.values:
            pools.append(_listed_faces_pool(section, PoolPlan(key, label, tone), known, symbols.values()))
        else:
            pools.append(_notation_pool(section, PoolPlan(key, label, tone), known))
    return tuple(pools)


def _listed_faces_pool(section: Section, pool: PoolPlan, known: FormulaNames, letters: Collection[str]) -> PoolPlan:
    """Return ``pool`` with the dice that its ``section`` of the file describes by a count and a list of faces.

    ``letters`` are those that stand for the game's symbols on a face. What each face shows is kept in ``marks``.
    """
    section.refuse_keys_except("count", "faces", "label", "tone")
    return replace(pool, count_formula=read_formula(section, "count", known), marks=_marks(section, letters))


def _notation_pool(section: Section, pool: PoolPlan, known: FormulaNames) -> PoolPlan:
    """Return ``pool`` with the dice that its ``section`` of the file describes in notation, such as "{skill}d6"."""
    # This pool has no "faces". The key is listed so that the advice for a misspelt key can offer it.
    section.refuse_keys_except("dice", "instead", "reroll_first", "label", "tone", "faces")
    reroll_first: Template = ()
    if "reroll_first" in section.values:
        reroll_first = read_template(section, "reroll_first", known)
    return replace(pool, dice_alternatives=_dice_choices(section, known), reroll_first=reroll_first)


def _dice_choices(pool: Section, known: FormulaNames) -> tuple[tuple[FileFormula | None, Template], ...]:
    """Return each of a pool's "instead" dice with its test, and last its usual dice, which have no test."""
    choices: list[tuple[FileFormula | None, Template]] = []
    for instead in pool.sections("instead", fewest=0, most=_MOST_INSTEAD):
        instead.refuse_keys_except("when", "dice")
        choices.append((read_formula(instead, "when", known), read_template(instead, "dice", known)))
    choices.append((None, read_template(pool, "dice", known)))
    return tuple(choices)


def _marks(pool: Section, letters: Collection[str]) -> tuple[str, ...]:
    """Return what is on each face of a pool's die: a number, a blank, or some of the symbols' ``letters``."""
    text = pool.text("faces", max_length=MOST_LINE_CHARACTERS)
    text = re.sub("[−–—]", BLANK, text)  # Pasted text may have any kind of dash for a blank.
    marks = tuple(text.replace(",", " ").split())
    if run := _RUN_OF_NUMBERS.fullmatch(text):
        marks = _numbered_faces(run["first"], run["last"])
    if not 2 <= len(marks) <= MOST_FACES:
        raise pool.mistake("faces", f"list from 2 to {MOST_FACES} faces, with spaces between them.")
    for mark in marks:
        if not _is_face(mark, letters):
            advice = f"Write a number of up to 6 digits, {BLANK} for a blank, or up to 4 letters from [symbols]"
            raise pool.mistake("faces", f"{quoted(mark)} is not a face. {advice}.")
    return marks


def _is_face(mark: str, letters: Collection[str]) -> bool:
    """Return whether a face can show this mark: a number, a blank, or a few of the symbols' ``letters``."""
    most_digits = len(str(LARGEST_NUMBER))
    is_number = number_in(mark) is not None and len(mark) <= most_digits
    is_symbols = len(mark) <= _MOST_SYMBOLS_ON_A_FACE and all(letter in letters for letter in mark)
    return is_number or is_symbols or mark == BLANK


def _numbered_faces(first: str, last: str) -> tuple[str, ...]:
    """Return the faces of a run such as "1..6". A leading zero is kept, so "00..99" gives 00, 01 and so on."""
    digits = 1
    if first.startswith("0"):
        digits = len(first)
    return tuple(str(number).zfill(digits) for number in range(int(first), int(last) + 1))
