"""Splits what was typed into rolls, and each into its expression and the words around it. Columns never move."""

import re

from msgspec import Struct

from companion.errors import InputError

MOST_LENGTH = 400
MOST_NESTING = 20
LARGEST_VALUE = 10**15
LABEL = r"\[[^\[\]]*\]"
# Dice such as 2d6, d% or 4dF, unless they follow a letter. In these patterns, [^\W\d_] is any letter.
DICE = r"(?<![^\W\d_])[0-9]*d(?:\s*[0-9]+|%|f\b)"

_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe63\uff0d"
# Turns typographic signs into plain ones, and invisible characters into spaces.
_PLAIN = str.maketrans(_DASHES + "\uff0b×÷\u200b\ufeff", "-" * len(_DASHES) + "+*/  ")
# A chat command such as "/roll", and repeats such as "3x". The only letter that may follow either is a die's "d".
_COMMAND = re.compile(r"\s*/r(?:oll)?(?![a-ce-z])", re.IGNORECASE)
_REPEATS = re.compile(r"\s*([0-9]+)\s*x(?![a-ce-z])", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
# No text can match these in two ways, or a run of letters would take exponential time to fail.
_NOTATION_LETTERS = re.compile(r"(?:d[fhl]?|k[hl]?|ro?|cs)+", re.IGNORECASE)
# These also spell words, such as "mind", so they are notation only where their number follows.
_LETTERS_WITH_NUMBER = re.compile(r"(?:d[fhl]?|k[hl]?)*(?:(?:cf|min?)\s*[0-9<>=≤≥]|(?:max|min)\s*\()", re.IGNORECASE)
_ADVANTAGE = re.compile(
    r"(?:(?:with|at)\s+)?((?a:dis(?:adv(?:antage)?)?|adv(?:antage)?))(?![\w'’]|-[^\W\d])", re.IGNORECASE
)
_ADVANTAGE_AT_END = re.compile(r"(?<=\s)(?a:(?:with|at)\s+(dis)?adv(?:antage)?)\s*$", re.IGNORECASE)


class NotationError(InputError):
    """A mistake in dice notation. ``position`` is its index in the typed line, which the message counts from 1."""

    def __init__(self, position: int, problem: str) -> None:
        super().__init__(f"Column {position + 1}: {problem}")
        self.position = position
        self.problem = problem


class Advantage(Struct, frozen=True):
    """An ``adv`` or a ``dis`` in a roll's text."""

    position: int
    is_advantage: bool


class RollText(Struct, frozen=True):
    """The text of one roll, in parts.

    In "3x d20+4 stealth # at night", ``typed`` is everything before the ``#``, ``times`` is 3, ``expression`` is
    "d20+4", ``words`` is "stealth", and ``comment`` is "stealth at night". ``typed`` and ``expression`` are padded with
    spaces, so that an index in either is a column of the whole line.
    """

    typed: str
    expression: str
    words: str
    comment: str
    times: int
    advantages: tuple[Advantage, ...]


def split_into_rolls(typed: str) -> list[RollText]:
    """Split a line into its rolls.

    A ``;`` starts another roll if dice follow it. A ``#`` makes a comment of the rest of the line.
    """
    if len(typed) > MOST_LENGTH:
        raise NotationError(MOST_LENGTH, f"an expression can be at most {MOST_LENGTH} characters long.")
    text = _cleaned(typed)
    before_comment = with_labels_masked(without_comment(text))
    rolls = []
    for start, end in _spans_of_rolls(before_comment):
        rolls.append(" " * start + text[start:end])  # Padded, so that its columns are those of the whole line.
    *earlier_rolls, last_roll = rolls
    texts = [_split_roll(roll, comment="") for roll in earlier_rolls]
    texts.append(_split_roll(last_roll, comment=text[len(before_comment) + 1 :]))
    return texts


def without_comment(text: str) -> str:
    """Return the text before a line's "#". One inside a label, as in "1d6[arrow #2]", starts no comment."""
    masked_part, _, _ = with_labels_masked(text).partition("#")
    return text[: len(masked_part)]


def _spans_of_rolls(line: str) -> list[tuple[int, int]]:
    """Return where each roll starts and ends, in a line that has no comment."""
    semicolon_before_dice = f";(?=[^;]*{DICE})"
    spans = []
    start = 0
    for separator in re.finditer(semicolon_before_dice, line, re.IGNORECASE):
        spans.append((start, separator.start()))
        start = separator.end()
    last_end = len(line.rstrip().removesuffix(";"))  # A stray ";" at the end is ignored.
    spans.append((start, last_end))
    return spans


def _cleaned(typed: str) -> str:
    """Return a line with plain signs for typographic ones, and with a chat command such as "/roll" blanked out."""
    text = typed.translate(_PLAIN)
    # Refuse half of a surrogate pair, or a null.
    if broken := re.search("[\ud800-\udfff\0]", text):
        raise NotationError(broken.start(), "that is not a character.")
    if command := _COMMAND.match(text):
        return _blanked(text, command)
    return text


def with_labels_masked(text: str) -> str:
    """Return the text with the inside of each label masked, so that no search finds it: "[fire]" becomes "[____]"."""

    def masked(label: re.Match[str]) -> str:
        inside = label.group()[1:-1]
        return "[" + "_" * len(inside) + "]"

    return re.sub(LABEL, masked, text)


def _split_roll(typed: str, comment: str) -> RollText:
    """Split one roll, such as "3x d20+4 adv stealth", into its repeats, expression, advantage and plain words.

    ``comment`` is what followed the ``#``. Repeats and advantage are blanked out of the text as they are found.
    """
    text = typed
    times = 1
    if repeats := _REPEATS.match(text):
        text = _blanked(text, repeats)
        times = int(repeats[1])
    text, advantages, words_start = _read_up_to_plain_words(text)
    # Advantage can also follow the plain words, as in "d20 stealth with advantage".
    if final_advantage := _ADVANTAGE_AT_END.search(text, words_start):
        is_disadvantage = bool(final_advantage[1])  # The group is the "dis".
        advantages.append(Advantage(final_advantage.start(), is_advantage=not is_disadvantage))
        text = _blanked(text, final_advantage)
    words = text[words_start:]
    return RollText(
        typed=typed,
        expression=text[:words_start],
        words=words,
        comment=" ".join(f"{words} {comment}".split()),
        times=times,
        advantages=tuple(advantages),
    )


def _read_up_to_plain_words(text: str) -> tuple[str, list[Advantage], int]:
    """Find where a roll's plain words start, as "stealth" does in "d20+4 adv stealth", and any advantage before them.

    Returns the text with each advantage blanked out; those advantages; and where the words start, or else the end.
    """
    advantages: list[Advantage] = []
    word_starts = [word.start() for word in _WORD.finditer(with_labels_masked(text)) if not _is_notation(word)]
    for start in word_starts:
        already_taken = text[start].isspace()  # Blanked by an earlier match, as "advantage" is in "with advantage".
        if already_taken or not _stands_apart(text, start):
            continue
        advantage = _ADVANTAGE.match(text, start)
        if advantage is None:
            return text, advantages, start
        is_disadvantage = advantage[1].lower().startswith("dis")
        advantages.append(Advantage(start, is_advantage=not is_disadvantage))
        text = _blanked(text, advantage)
    return text, advantages, len(text)


def _is_notation(word: re.Match[str]) -> bool:
    """Return whether a word is dice notation, and not ordinary text.

    Some letters, such as "kh", always are. Others, such as "min", are only where a number follows, as in "min 2".
    """
    return bool(_NOTATION_LETTERS.fullmatch(word[0]) or _LETTERS_WITH_NUMBER.match(word.string, word.start()))


def _stands_apart(text: str, start: int) -> bool:
    """Return whether the word at ``start`` is set off from earlier text by a space or by a label in square brackets.

    For example, "fire" is set off in "2d6 fire" and "2d6[sword]fire", but not in "2d6fire" or at the start of the text.
    """
    before = text[:start]
    if not before.strip():
        return False
    return before[-1].isspace() or before[-1] == "]"


def _blanked(text: str, found: re.Match[str]) -> str:
    """Return the text with spaces in the place of a match, so that every column stays where it was."""
    return text[: found.start()] + " " * len(found[0]) + text[found.end() :]
