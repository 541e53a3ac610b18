"""The table's own names for the parts of a check: "Might +2" for a modifier, and the opponent's name."""

from dataclasses import replace

from msgspec import Struct

from companion.engine.check import Check, Contest, Crowd, Side


class Names(Struct, frozen=True, omit_defaults=True):
    """The table's words for one roll. They change no number. This is a stored format.

    ``terms`` gives, for a modifier of the rule's, a name and the amount that goes by that name: "Might" and 2 for
    "characteristic". ``reasons`` say where modifiers came from.
    """

    terms: dict[str, tuple[str, int]] = {}
    opponent: str = ""
    reasons: tuple[str, ...] = ()


NO_NAMES = Names()


def named_check(check: Check, names: Names) -> Check:
    """Return the same check, with the actor's modifiers and a single opponent under the table's names."""
    if names == NO_NAMES:
        return check
    if names.reasons:
        check = replace(check, reasons=names.reasons)
    if isinstance(check, Contest):
        return replace(check, actor=_named_side(check.actor, names), opponent_name=names.opponent)
    if not isinstance(check, Crowd):
        return replace(check, actor=_named_side(check.actor, names))
    if not (check.actor or check.squad):
        return check  # Each member throws with modifiers of their own, which the roller's names do not fit.
    members = tuple((name, replace(member, actor=_named_side(member.actor, names))) for name, member in check.members)
    if check.actor:
        check = replace(check, actor=_named_side(check.actor, names))
    return replace(check, members=members)


def _named_side(side: Side, names: Names) -> Side:
    """Rename a side's modifiers. Whatever one has beyond its named amount keeps the rule's name.

    For example, "modifier +5" becomes "Stealth +3, modifier +2" if the term is Stealth and 3.
    """
    modifiers = []
    for key, amount in side.modifiers:
        if key in names.terms:
            name, named_amount = names.terms[key]
            modifiers += [(name, named_amount), (key, amount - named_amount)]
        else:
            modifiers.append((key, amount))
    return replace(side, modifiers=tuple(modifiers))
