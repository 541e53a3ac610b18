"""Reads the formulas, and the texts with formulas in them, that a homebrew of version 2 has under its keys."""

import re

from companion.errors import InputError
from companion.games.homebrew.file_formulas import FileFormula
from companion.games.homebrew.formulas import KEYWORDS, MOST_LENGTH, FormulaNames
from companion.games.homebrew.rule import Blank, Template
from companion.games.homebrew.section import MOST_LINE_CHARACTERS, Section

TOTAL_KEY = "total"
OTHERWISE = "otherwise"
RESERVED_NAMES = (*KEYWORDS, TOTAL_KEY, OTHERWISE)


def read_formula(section: Section, key: str, known: FormulaNames) -> FileFormula:
    """Read a key's formula, which may be text or a plain number without quotes."""
    given = section.values.get(key)
    if isinstance(given, int):
        return parse_formula(section, key, str(given), known)
    return parse_formula(section, key, section.text(key, max_length=MOST_LINE_CHARACTERS), known)


def parse_formula(section: Section, key: str, text: str, known: FormulaNames, each_die: bool = False) -> FileFormula:
    """Parse a formula's ``text``, which was found under this key. Any error names the key.

    With ``each_die``, a pool's name in the formula means one of its dice, not their sum.
    """
    try:
        return FileFormula(section.path_of(key), known.parse(text, each_die))
    except InputError as error:
        raise section.mistake(key, str(error)) from None


def read_template(section: Section, key: str, known: FormulaNames) -> Template:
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
            parts.append(Blank(pool_key=inside))
        else:
            parts.append(_formula_blank(section, key, text, known, text_before=pieces[place - 1]))
    return tuple(parts)


def _formula_blank(section: Section, key: str, text: str, known: FormulaNames, text_before: str) -> Blank:
    """Read the formula in one pair of a template's braces. ``text`` is what is between them."""
    file_formula = parse_formula(section, key, text, known)
    if file_formula.formula.needs_throw:
        raise section.mistake(key, f"{{{text}}} is not known until the dice are thrown. Use only controls.")
    signed = text.strip().startswith("+")
    follows_digit = text_before[-1:].isdecimal()
    if key == "dice" and follows_digit and not signed:  # With a bonus of 2, "1d6{bonus}" would become "1d62".
        raise section.mistake(key, f"{{{text}}} would run into the number before it. To add it, put + between.")
    return Blank(file_formula, signed=signed)
