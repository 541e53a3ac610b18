"""Separates an expression from the command before it and the words after it. Columns never move."""

import re

from msgspec import Struct

from companion.errors import InputError

MOST_LENGTH = 400
MOST_NESTING = 20

_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe63\uff0d"
_PLAIN = str.maketrans(_DASHES + "\uff0b×÷\u200b\ufeff", "-" * len(_DASHES) + "+*/  ")
_COMMAND = re.compile(r"\s*/r(?:oll)?(?![a-ce-z])", re.IGNORECASE)
_LABEL_COMMENT_OR_WORD = re.compile(r"\[[^\[\]]*\]|#|[^\W\d_]+")
# No text can match this in two ways, or a run of letters would take exponential time to fail.
_NOTATION_LETTERS = re.compile(r"(?:d[fhl]?|k[hl]?|ro?|cs)+", re.IGNORECASE)
_COULD_COUNT = re.compile(r"\d|\bd(?:%|f\b)|[+*]|[-/<>=]\s*$|\s[-/]|\b(?:plus|minus|times)\b", re.IGNORECASE)
_RULE_IN_WORDS = re.compile(
    r"\b(?:(?:dis)?adv(?:antage)?|dis|(?:keep|drop)\s+(?:the\s+)?(?:high|low|best|worst)\w*|explod\w*|re-?roll\w*)\b",
    re.IGNORECASE,
)


class NotationError(InputError):
    def __init__(self, position: int, problem: str) -> None:
        super().__init__(f"Column {position + 1}: {problem}")
        self.position = position


class Text(Struct, frozen=True):
    expression: str
    comment: str


def separate(typed: str) -> Text:
    if len(typed) > MOST_LENGTH:
        raise NotationError(MOST_LENGTH, f"an expression can be at most {MOST_LENGTH} characters long.")
    text = typed.translate(_PLAIN)
    if broken := re.search("[\ud800-\udfff\0]", text):
        raise NotationError(broken.start(), "that is not a character.")
    if command := _COMMAND.match(text):
        text = " " * command.end() + text[command.end() :]
    for found in _LABEL_COMMENT_OR_WORD.finditer(text):
        start, word = found.start(), found[0]
        if word == "#":
            return Text(text[:start], " ".join(text[start + 1 :].split()))
        apart = start and (text[start - 1].isspace() or text[start - 1] == "]") and text[:start].strip()
        if word[0] != "[" and apart and not _NOTATION_LETTERS.fullmatch(word):
            _refuse_arithmetic(text[start:].partition("#")[0], start)
            return Text(text[:start], " ".join(text[start:].split()))
    return Text(text, "")


def _refuse_arithmetic(words: str, start: int) -> None:
    if found := _RULE_IN_WORDS.search(words):
        raise NotationError(
            start + found.start(),
            "words do not change the dice. Write 2d20kh1, 2d20kl1, 4d6dl1, 2d6! or 2d6ro1, or put # before a comment.",
        )
    if found := _COULD_COUNT.search(words):
        raise NotationError(
            start + found.start(),
            "this could be dice or arithmetic, but it follows plain words. Put those in [brackets], or after #.",
        )
