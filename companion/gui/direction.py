"""Keeps a name in Hebrew or Arabic from turning around the line that it is in."""

import re

_MARK = "\u200e"  # Unicode's left-to-right mark. It shows nothing, and counts as a left-to-right letter.
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
# Right-to-left words, with only spaces, joiners, hyphens or apostrophes between them. A comma starts another name.
_RUN = re.compile(f"{_LETTER}+(?:[ \u200c\u200d'’\"-]+{_LETTER}+)*")
# These make all that follows them change direction, even Latin letters and digits.
_OVERRIDES = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def left_to_right(text: str) -> str:
    """Return a text as it must be drawn, so that only its right-to-left words run that way.

    Without this, the digits and arrows that follow such a word join it, and "30 → 20" is drawn as "20 → 30".
    """
    if text.isascii():
        return text
    without_overrides = _OVERRIDES.sub("", text)
    # A left-to-right mark on each side of a run of right-to-left words keeps its neighbours from joining it.
    return _RUN.sub(lambda run: f"{_MARK}{run[0]}{_MARK}", without_overrides)
