"""Finds rules that are written as other dice rollers write them, such as "6d10 t7", and spells them our way."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from companion.dice.notation.comparison import COMPARISON
from companion.dice.notation.offers import NO_EXPLANATION, pools_in, with_rule
from companion.dice.notation.text import DICE, RollText, with_labels_masked

_WORD_START = r"(?<![^\W\d_])(?<!['’.])"
_WORD_END = r"(?:(?<=[0-9])(?=(?:i?e|ir|[tfx])[0-9])|(?![^\W\d_]|['’.0-9]|-[^\W\d]))"  # Or the next rule.
_FOREIGN = re.compile(
    rf"\s*{_WORD_START}(?P<letters>(?a:ie|e|ir|(?<=\s)r|ra|t|f|xo|x))(?P<number>[0-9]*){_WORD_END}", re.IGNORECASE
)


class _OurSpelling(NamedTuple):
    """How we write another roller's rule, to do it once and to repeat it. {} stands for the condition.

    ``compare`` is how the rule's number compares where the rule is written after a space, as in Dice Maiden.
    """

    once: str
    repeatedly: str
    compare: str


_OURS = {  # By the letters that other rollers write.
    "e": _OurSpelling(once="!o{}", repeatedly="!{}", compare=">="),
    "ie": _OurSpelling(once="!{}", repeatedly="!{}", compare=">="),
    "ra": _OurSpelling(once="!o{}", repeatedly="!o{}", compare=">="),
    "xo": _OurSpelling(once="!o{}", repeatedly="!o{}", compare="="),
    "x": _OurSpelling(once="!{}", repeatedly="!{}", compare="="),
    "r": _OurSpelling(once="ro{}", repeatedly="rr{}", compare="<="),
    "ir": _OurSpelling(once="rr{}", repeatedly="rr{}", compare="<="),
    "t": _OurSpelling(once="cs{}", repeatedly="cs{}", compare=">="),
    "f": _OurSpelling(once="cf{}", repeatedly="cf{}", compare="<="),
}


def our_spellings(typed: str, foreign_rules: list[re.Match[str]]) -> dict[str, str]:
    """Return the ways to write in our notation a roll that was typed in another dice roller's.

    There is one for each possible meaning. Each maps to words that tell it from the others, such as "to explode".
    """
    spelt_once = _translated(typed, foreign_rules, repeatedly=False)
    spelt_repeatedly = _translated(typed, foreign_rules, repeatedly=True)
    first_rule = foreign_rules[0]
    number = first_rule["number"]
    is_lone_x = len(foreign_rules) == 1 and first_rule["letters"].lower() == "x"
    if is_lone_x and number:
        # "2d6 x3" could mean three rolls, three times the total, or exploding on a 3.
        before = typed[: first_rule.start()].strip()
        after = typed[first_rule.end() :]
        return {
            f"{number}x {before}{after}": "to repeat it",
            f"({before})*{number}{after}": "to multiply it",
            spelt_once: "to explode",
        }
    if spelt_once == spelt_repeatedly:
        return {spelt_once: NO_EXPLANATION}
    return {spelt_once: "to do it once for each die", spelt_repeatedly: "to keep on"}


def find_foreign_rules(text: RollText) -> list[re.Match[str]]:
    """Find rules that are written in other dice programs' notation, such as the "e6" of "3d6 e6".

    Only the text after the first dice is searched. Each match has the rule's letters, and then its number.
    Letters with no number count only if they mean an explosion and no plain word comes before them. So the "e" of
    "3d6 e" is a rule, but that of "3d6 plan e" is part of a comment.
    """
    masked = with_labels_masked(text.typed)
    first_dice = re.search(DICE, masked, re.IGNORECASE)
    if first_dice is None:
        return []
    rules = []
    for match in _FOREIGN.finditer(masked, first_dice.end()):
        letters, number = match.groups()
        means_explosion = letters.lower() in ("e", "ie", "x", "xo")
        end_of_expression = len(text.expression)  # In "3d6 plan e", the expression is "3d6" and the rest is words.
        follows_plain_word = match.start("letters") > end_of_expression
        if number or (means_explosion and not follows_plain_word):
            rules.append(match)
    return rules


def _translated(typed: str, foreign_rules: Sequence[re.Match[str]], repeatedly: bool) -> str:
    """Return the text with each of another roller's rules taken out, and our spelling put on the dice before it.

    For example, "6d10 t7" becomes "6d10cs>=7". With ``repeatedly``, a die is re-rolled or explodes for as long as it
    meets the condition; without, only once, where the other roller's rule could mean either. The result is "" if there
    is doubt about which dice are meant, as in "(2d6+d8) t4".
    """
    has_threshold = any(rule["letters"].lower() == "t" for rule in foreign_rules)
    translated = ""
    copied_up_to = 0
    for rule in foreign_rules:
        translated += typed[copied_up_to : rule.start()]
        pool = _dice_that_rule_is_for(rule, text_before=translated)
        if pool is None:
            return ""
        ours = _OURS[rule["letters"].lower()]
        spelling = ours.once
        if repeatedly:
            spelling = ours.repeatedly
        condition = _our_condition(rule, pool.group(), has_threshold)
        translated = with_rule(translated, pool, spelling.format(condition))
        if not translated:  # The dice already explode, and cannot take a second rule that explodes them.
            return ""
        copied_up_to = rule.end()
    return translated + typed[copied_up_to:]


def _dice_that_rule_is_for(foreign_rule: re.Match[str], text_before: str) -> re.Match[str] | None:
    """Find the dice, such as "6d10", that another roller's rule applies to. Returns None if we cannot put it on any."""
    pools = pools_in(text_before)
    follows_its_dice = pools and pools[-1].end() == len(text_before)
    is_clear_which_dice = follows_its_dice or len(pools) == 1
    if not is_clear_which_dice:
        return None
    pool = pools[-1]
    is_single_die = re.match("1?d", pool.group(), re.IGNORECASE)
    if foreign_rule["letters"].lower() == "ra" and not is_single_die:
        return None  # Their "ra" adds one die at most, where our "!o" could add one for each.
    return pool


def _our_condition(foreign_rule: re.Match[str], dice: str, has_threshold: bool) -> str:
    """Return our spelling of the faces that another roller's rule is for: ">=7" for "t7". It is "" if none is needed.

    ``dice`` is what the rule applies to, such as "6d10". ``has_threshold`` is whether the roll has a rule such as "t7".
    """
    letters = foreign_rule["letters"].lower()
    number = foreign_rule["number"]
    if not number:
        return ""
    ours = _OURS[letters]
    is_explosion = ours.once.startswith("!")  # We write an explosion as "!" or "!o".
    if is_explosion and _bare_explosion_will_do(foreign_rule, dice):
        return ""
    follows_a_space = foreign_rule.start() < foreign_rule.start("letters")
    is_explode_or_reroll_and_add = letters in ("e", "ra")
    if is_explode_or_reroll_and_add and not follows_a_space:
        return f"={number}"  # Joined to the dice, as in "4d6e5", the number is one face and not a threshold.
    counts_failures = letters == "f"
    if counts_failures and not has_threshold:
        # Beside a threshold, as in "6d10 t7 f2", "f2" means 2 or less. With none, as in "6d10cs<4f10", it is one face.
        return f"={number}"
    return ours.compare + number


def _bare_explosion_will_do(foreign_rule: re.Match[str], dice: str) -> bool:
    """Return whether a rule such as the "e6" of "3d6 e6" can become a bare "!", which explodes on the highest face.

    It cannot if a comparison follows, because that would then be read as the explosion's condition.
    """
    number = foreign_rule["number"]
    number_is_die_size = re.match(rf"[0-9]*d\s*{number}(?![0-9])", dice, re.IGNORECASE)
    text_after_rule = foreign_rule.string[foreign_rule.end() :]
    comparison_follows = re.match(rf"\s*{COMPARISON}", text_after_rule)
    return bool(number_is_die_size) and not comparison_follows
