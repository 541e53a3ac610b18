"""Why a stored roll cannot be changed."""

from companion.errors import InputError
from companion.storage.entry import Entry

CHANGED_ELSEWHERE = "It was changed elsewhere while you were looking at it."


def edit_refusal(entry: Entry) -> str:
    """Say why a roll cannot be amended, re-rolled or applied. Empty if it can."""
    if entry.secret:
        return "Reveal it first."
    if entry.voided:
        return "This roll is voided."
    return ""


def refuse(reason: str) -> None:
    """Raise InputError if there is a reason."""
    if reason:
        raise InputError(reason)
