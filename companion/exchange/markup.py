"""Reads the prose in other tools' files, which is Markdown."""

import re
from collections.abc import Iterable

from companion.engine.moves import ALLIES, SELF, Action, Aim
from companion.storage.characters import MOST_TEXT

_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_MARKS = re.compile(r"\*\*|`|^\s*(?:#+|>) ", re.MULTILINE)
_ONLY_SELF = re.compile(r"self(;.*)?", re.I)  # As in "Self; see below".
_ALLIES = re.compile(r"\ball(y|ies)\b", re.I)
_HARM = re.compile(r"\b(damage|enem(y|ies)|save ends)\b|<", re.I)  # The sign is that of a potency.
_ANYONE_ELSE = re.compile(r"\b(enem(y|ies)|creatures?|objects?)\b", re.I)
_NUMBERS = ("one", "two", "three", "four", "five")
_NUMBERED = re.compile(rf"(?:up to )?({'|'.join(_NUMBERS)}) (?!.*\b(?:per|each|and|plus)\b).*", re.I | re.ASCII)


def without_markdown(text: str) -> str:
    """Return Markdown as plain text on one line."""
    without_links = _LINK.sub(r"\1", text)  # A link's own words stay.
    without_marks = _MARKS.sub("", without_links)
    return " ".join(without_marks.split())


def most_targets(target: str) -> int:
    """Return the number of targets in words such as "Two creatures or objects".

    Returns 0 if there is no number, or if it is not the whole count, as in "One creature per minion".
    """
    found = _NUMBERED.fullmatch(without_markdown(target))
    if found:
        number_word = found[1].casefold()
        return _NUMBERS.index(number_word) + 1  # The list starts at "one".
    return 0


def aimed_at(target: str, tier_texts: Iterable[str]) -> Aim:
    """Return whom an ability is meant for, going by the words of its ``target``.

    That is SELF for "Self", ALLIES for "Self or one ally", and "" if it can affect an enemy. Harm in any tier's text
    also gives "": a charge may have the target "Self", and yet damage each enemy on the way.
    """
    if any(map(_HARM.search, tier_texts)):
        return ""
    words = without_markdown(target)
    if _ONLY_SELF.fullmatch(words):
        return SELF
    if _ALLIES.search(words) and not _ANYONE_ELSE.search(words):
        return ALLIES
    return ""


def action_of(usage: str) -> Action:
    """Return the part of a turn that an ability takes, given words such as "Main action" or "Maneuver".

    An empty ``usage`` means a main action. Any words not listed here, such as "Free maneuver", give "none".
    """
    words = without_markdown(usage).casefold()
    if words in ("", "action", "main action"):
        return "main"
    if words == "maneuver":
        return "maneuver"
    if words == "triggered action":
        return "triggered"
    if words.startswith("villain action"):
        return "villain"
    return "none"


def as_plain_sentences(parts: Iterable[str | None]) -> str:
    """Join pieces of Markdown into plain sentences, cut short at the limit of a move's text.

    A piece that is empty, or only a dash, is left out.
    """
    kept = []
    for part in parts:
        words = without_markdown(part or "")
        if words in ("", "-"):
            continue
        if words[-1] not in ".!?:":
            words += "."
        kept.append(words)
    text = " ".join(kept)
    if len(text) <= MOST_TEXT:
        return text
    return f"{text[: MOST_TEXT - 1]}…"
