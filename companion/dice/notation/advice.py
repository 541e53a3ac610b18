"""Refuses what would otherwise be taken for a comment, but means a rule. Where we have that rule, it is offered."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from companion.dice.notation.text import DICE, NotationError, Text, without_labels
from companion.words import listed

CanRoll = Callable[[str], bool]  # Whether some text can be rolled. Nothing is offered that cannot.
_NO_PURPOSE = ""  # For a spelling that is offered with no words after it, such as "to explode", on what it is for.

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
    "e": _OurSpelling("!o{}", "!{}", ">="),
    "ie": _OurSpelling("!{}", "!{}", ">="),
    "ra": _OurSpelling("!o{}", "!o{}", ">="),
    "xo": _OurSpelling("!o{}", "!o{}", "="),
    "x": _OurSpelling("!{}", "!{}", "="),
    "r": _OurSpelling("ro{}", "rr{}", "<="),
    "ir": _OurSpelling("rr{}", "rr{}", "<="),
    "t": _OurSpelling("cs{}", "cs{}", ">="),
    "f": _OurSpelling("cf{}", "cf{}", "<="),
}
_BEST = r"(?:high(?:est|er)|best|better|top)"
_WORST = r"(?:low(?:est|er)|worst|worse|bottom)"
_KEEP = r"(?:keep|take|taking|keeping|use|pick|choose)"
_DROP = r"(?:drop|dropping|discard|remove|ignore)"
_RULES = {
    "dh": rf"{_DROP}\s+(?:the\s+)?(?:\w+\s+)?(?:{_BEST}|high)",
    "dl": rf"{_DROP}\s+(?:the\s+)?(?:\w+\s+)?(?:{_WORST}|low)",
    "kh": rf"{_KEEP}\s+(?:the\s+)?(?:\w+\s+)?(?:{_BEST}|high)|highest|best(?=\s+(?:\d|one|two|three|of\b)|\s*$)",
    "kl": rf"{_KEEP}\s+(?:the\s+)?(?:\w+\s+)?(?:{_WORST}|low)|lowest|worst(?=\s+(?:\d|one|two|three|of\b)|\s*$)",
    "keep": r"(?:keep|drop)\s+(?:\d+|one|two|three|four)",
    "choose": rf"(?:{_KEEP}|{_DROP})\s+(?:the\s+)?(?:middle|hi|lo)|median|(?:top|bottom)\s+(?:\d|one|two|three|four)"
    r"|(?:higher|lower|middle|quarter(?:ed)?)(?=\s*$)",
    "advantage": r"(?:dis)?adv(?:antaged?)?|dis",
    "tier": r"(?:double|two)[\s-]+(?:edge|bane)s?|edges|banes",
    "edge": r"edge",
    "bane": r"bane",
    "boost": r"boost(?:ed)?|busted",
    "half": r"half|halved?|resist(?:ed|ant|ance)",
    "double": r"doubled?|vulnerab(?:le|ility)",
    "triple": r"tripled?",
    "critical": r"crit(?:s|ical)?",
    "twice": r"twice",
    "explode": r"explod\w*|aces|acing|open[\s-]ended",
    "reroll": r"re-?roll\w*",
    "limit": r"max(?:ed|imum|imi[sz]ed?)?|min(?:imum)?",
    "count": r"successes",
    "round": r"round(?:ed|ing)?\s+up",
}
_RULE_IN_WORDS = re.compile(
    r"(?<![\w'’-])(?:" + "|".join(f"(?P<{kind}>{words})" for kind, words in _RULES.items()) + r")(?![\w'’]|-[^\W\d])",
    re.IGNORECASE,
)
_FILLER = re.compile(rf"{_KEEP}|{_DROP}|{_BEST}|{_WORST}|high|low|with|an?|the|on|dice|die|damage|open|ended|re|rolls?")
_NO_SPELLING = {
    "tier": "Two edges or banes change the tier: use the Power Roll tab",
    "boost": "Use the Kung Fu Demigods tab, or write the dice that it gives, such as 3d8",
    "advantage": "Put adv or dis straight after the dice, as in d20+4 adv stealth, or write 2d20kh1 or 2d20kl1",
    "limit": "Write 4d6min3 for a floor on each die, or max(a, b) or min(a, b) for the higher or lower of two",
    "count": "Write the faces that count, as in 6d10cs>=7",
    "round": "Division rounds down. To round a half up, add 1 first, as in (8d6+1)/2",
}
_EXAMPLES = "Write each rule in notation, such as 2d20kh1, 4d6dl1, 2d6!, 2d6ro1 or (8d6)/2"
_NUMBERS = {"one": "1", "ones": "1", "two": "2", "twos": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
# Something among the plain words that could be dice or arithmetic.
_COULD_COUNT = re.compile(r"\d|\bd(?:%|f\b)|[+*]|[-/<>=]\s*$|\s[-/]|\b(?:plus|minus|times)\b", re.IGNORECASE)

_NEVER_A_COMMENT = re.compile(
    r"\b(?:(?:dis)?adv(?:antage)?|dis|(?:keep|drop)\s+(?:the\s+)?(?:high|low|best|worst)\w*|explod\w*|re-?roll\w*)\b",
    re.IGNORECASE,
)


class RuleInWordsError(NotationError):
    """Words that sound like a rule follow the dice.

    A stored file may hold such words as a comment. ``as_comment`` is the expression with them marked as one.
    """

    def __init__(self, position: int, problem: str, text: Text) -> None:
        super().__init__(position, problem)
        self.as_comment = f"{text.expression.strip()} # {text.comment}"


def _refusal(position: int, problem: str, text: Text) -> NotationError:
    """Return the error for words that mean a rule.

    If the words could be a harmless comment, it is a RuleInWordsError, which lets a stored file be read all the same.
    """
    if _COULD_COUNT.search(text.words) or _NEVER_A_COMMENT.search(text.words):
        return NotationError(position, problem)
    return RuleInWordsError(position, problem, text)


def refuse_hidden_rules(text: Text, can_roll: CanRoll) -> None:
    """Raise NotationError if the roll has another tool's spelling, or words that mean a rule or a sum."""
    _refuse_comment_mark(text, can_roll)
    _refuse_foreign(text, can_roll)
    _refuse_rule_in_words(text, can_roll)
    _refuse_numbers_after_words(text, can_roll)


def _refuse_rule_in_words(text: Text, can_roll: CanRoll) -> None:
    """Refuse words after a roll that sound like a rule, as they would be taken for a comment and ignored."""
    rules = list(_RULE_IN_WORDS.finditer(without_labels(text.words)))
    if not rules:
        return
    first_rule = rules[0]
    advice = _EXAMPLES
    if len(rules) == 1:  # With several, a spelling of only the first would leave the others out.
        advice = _advice_for(first_rule, text, can_roll)
    problem = f"“{first_rule.group()}” would change nothing. {advice}. If it is only a name, put it in [brackets]."
    raise _refusal(len(text.expression) + first_rule.start(), problem, text)


def _refuse_numbers_after_words(text: Text, can_roll: CanRoll) -> None:
    """Refuse dice or a sum that follow plain words, as they would be taken for a comment and ignored."""
    found = _COULD_COUNT.search(text.words)
    if found is None:
        return
    # Put the leading words in brackets, which makes them a label and lets what follows count.
    words_as_label = re.sub(r"^[^\W\d_]+(?:[ '’]+[^\W\d_]+)*", r"[\g<0>]", text.words)
    before_words = text.typed[: len(text.expression)]
    advice = _offered({before_words + words_as_label: _NO_PURPOSE}, can_roll)
    names_a_target = re.match(r"(?:vs\.?|versus|against|dc|ac)\s*[0-9]", text.words, re.IGNORECASE)
    if names_a_target:
        advice = "To roll against a number, set a target. What follows a # is only a note"
    advice = advice or "Write any dice or sum before the words. What follows a # is a note, and changes nothing"
    problem = f"this could be dice or arithmetic, but it follows plain words. {advice}."
    raise NotationError(len(text.expression) + found.start(), problem)


def _offered(spellings: Mapping[str, str], can_roll: CanRoll) -> str:
    """Return a sentence that offers the spellings that can be rolled, or "" if none can.

    ``spellings`` maps each to its purpose, such as "to explode". An example is "Write 2d6! to explode".
    """
    offers = []
    for spelling, purpose in spellings.items():
        if can_roll(spelling):
            offers.append(f"{spelling.strip()} {purpose}".strip())
    if offers:
        return f"Write {', or '.join(offers)}"
    return ""


def _refuse_comment_mark(text: Text, can_roll: CanRoll) -> None:
    """Refuse a lone ``!`` before words, as in "2d6 ! fire". It could start a comment, or make the dice explode."""
    found = re.search(r"\s!\s*$", text.expression)
    if found and text.words:
        dice = text.typed[: found.start()].strip()
        words = text.words.strip()
        advice = _offered({f"{dice} # {words}": "for a comment", f"{dice}! # {words}": "to explode"}, can_roll)
        raise _refusal(found.start() + 1, f"tools disagree on a ! before words. {advice or _EXAMPLES}.", text)


def _refuse_foreign(text: Text, can_roll: CanRoll) -> None:
    """Refuse a rule that is spelt as other dice rollers spell it, such as the "t7" in "6d10 t7", and offer ours."""
    foreign_rules = _foreign_rules(text)
    if not foreign_rules:
        return
    first_rule = foreign_rules[0]
    is_within_comment = first_rule.start("letters") > len(text.expression)
    if is_within_comment:
        return
    spellings = _spellings_of_foreign(text.typed, foreign_rules)
    advice = (
        _offered(spellings, can_roll) or "Ours are ! to explode, cs>=7 to count successes, and then cf<=1 for failures"
    )
    theirs = listed([match[0].strip() for match in foreign_rules])
    raise _refusal(first_rule.start("letters"), f"other rollers write {theirs}, and we do not. {advice}.", text)


def _spellings_of_foreign(typed: str, foreign_rules: list[re.Match[str]]) -> dict[str, str]:
    """Return our spelling of each thing that a roll with other rollers' rules could mean, with what it is for."""
    spelt_once = _translated(typed, foreign_rules, repeatedly=False)
    spelt_repeatedly = _translated(typed, foreign_rules, repeatedly=True)
    first_rule = foreign_rules[0]
    number = first_rule["number"]
    is_lone_x = len(foreign_rules) == 1 and first_rule["letters"].lower() == "x"
    if is_lone_x and number:
        # "2d6 x3" could mean three rolls, three times the total, or exploding on a 3.
        rest = (typed[: first_rule.start()] + typed[first_rule.end() :]).strip()
        return {
            f"{number}x {rest}": "to repeat it",
            f"({rest})*{number}": "to multiply it",
            spelt_once: "to explode",
        }
    if spelt_once == spelt_repeatedly:
        return {spelt_once: _NO_PURPOSE}
    return {spelt_once: "to do it once for each die", spelt_repeatedly: "to keep on"}


def _foreign_rules(text: Text) -> list[re.Match[str]]:
    """Find other rollers' rules after the first dice. Each match has the rule's letters, and then its number.

    Letters with no number, as in "3d6 e", count only if they mean an explosion and no plain word comes before them.
    """
    masked = without_labels(text.typed)
    first_dice = re.search(DICE, masked, re.IGNORECASE)
    if first_dice is None:
        return []
    rules = []
    for match in _FOREIGN.finditer(masked, first_dice.end()):
        letters, number = match.groups()
        is_bare_explosion = letters.lower() in ("e", "ie", "x", "xo") and match.start("letters") <= len(text.expression)
        if number or is_bare_explosion:
            rules.append(match)
    return rules


def _translated(typed: str, foreign_rules: Iterable[re.Match[str]], repeatedly: bool) -> str:
    """Return the text with each of another roller's rules taken out, and our spelling put on the dice before it.

    For example, "6d10 t7" becomes "6d10cs>=7". With ``repeatedly``, a die is re-rolled or explodes for as long as it
    meets the condition; without, only once, where the other roller's rule could mean either.
    """
    translated = ""
    copied_up_to = 0
    for match in foreign_rules:
        translated += typed[copied_up_to : match.start()]
        dice_with_rules = DICE + r"(?:!o?|c[sf]|r[or]|[<>=]+[0-9]+)*"
        *_, last_dice = re.finditer(dice_with_rules, without_labels(translated), re.IGNORECASE)
        our_rule = _our_rule(match, last_dice.group(), repeatedly)
        translated = translated[: last_dice.end()] + our_rule + translated[last_dice.end() :]
        copied_up_to = match.end()
    return translated + typed[copied_up_to:]


def _our_rule(foreign_rule: re.Match[str], dice: str, repeatedly: bool) -> str:
    """Return our spelling of another roller's rule: "t7" is "cs>=7".

    ``dice`` is what it applies to, such as "6d10". ``repeatedly`` picks the re-roll or explosion that keeps on, where
    the rule could also mean one that happens once.
    """
    letters = foreign_rule["letters"].lower()
    number = foreign_rule["number"]
    ours = _OURS[letters]
    spelling = ours.once
    if repeatedly:
        spelling = ours.repeatedly
    compare = ours.compare
    follows_a_space = foreign_rule.start() < foreign_rule.start("letters")
    if not follows_a_space and letters in ("e", "ra"):
        compare = "="  # Joined to the dice, as in "4d6e5", the number is one face and not a threshold.
    number_is_die_size = re.search(rf"d\s*{number}(?![0-9])", dice, re.IGNORECASE)
    explodes_on_highest = spelling.startswith("!") and number_is_die_size  # A bare "!" already means that.
    condition = ""
    if number and not explodes_on_highest:
        condition = compare + number
    return spelling.format(condition)


def _advice_for(rule: re.Match[str], text: Text, can_roll: CanRoll) -> str:
    """Return a sentence that says how to write a rule that was given in words, as in "4d6 keep 3".

    ``rule`` matched those words in ``text``. If no exact spelling can be offered, the advice is general.
    """
    kind = rule.lastgroup or ""  # The key in ``_RULES`` whose pattern matched, such as "kh" or "half".
    rule_words = rule[0].lower()
    numbers, other_words = _numbers_and_other_words(text.words, rule_words)
    has_arithmetic = re.search(r"[+*/<>]|-\s*\d", text.words)
    has_no_exact_spelling = kind in _NO_SPELLING or kind == "choose"  # "choose" is vague, as in "keep the middle".
    # Another word, a sum or a second number could change the meaning, and would be lost from what is offered.
    says_more_than_the_rule = other_words or len(numbers) > 1 or has_arithmetic
    if has_no_exact_spelling or says_more_than_the_rule:
        return _NO_SPELLING.get(kind, _EXAMPLES)
    roll = text.typed[: len(text.expression)].strip()
    number = "".join(numbers)  # The only number, or "" if there is none.
    spellings = _spellings_on_dice(kind, rule_words, roll, number)
    if not spellings and not number:
        spellings = _spellings_on_total(kind, roll)
    return _offered(spellings, can_roll) or _EXAMPLES


def _numbers_and_other_words(words: str, rule_words: str) -> tuple[list[str], list[str]]:
    """Return the numbers among the words after a roll, as digits; and the words that are neither the rule nor filler.

    For "reroll the ones stealth", whose ``rule_words`` are "reroll", those are ["1"] and ["stealth"].
    """
    numbers = []
    other_words = []
    for word in re.findall(r"[0-9]+|[^\W\d_]+", words.lower()):
        if word.isdecimal() or word in _NUMBERS:
            numbers.append(_NUMBERS.get(word, word))
        elif word != rule_words and not _FILLER.fullmatch(word):
            other_words.append(word)
    return numbers, other_words


def _spellings_on_dice(kind: str, rule_words: str, roll: str, number: str) -> dict[str, str]:
    """Return the spellings of a rule that goes on the dice, each with what it is for. Other rules have none.

    For "4d6 keep 3", ``kind`` is "keep" (a key of ``_RULES``), ``rule_words`` is "keep 3", ``roll`` is "4d6", and
    ``number`` is "3". ``number`` is "" if the words have none.
    """
    if kind in ("kh", "kl", "dh", "dl"):
        return {_with_option(roll, f"{kind}{number or 1}"): _NO_PURPOSE}
    if kind == "keep":
        option = "dl"
        if rule_words.startswith("keep"):
            option = "kh"
        return {_with_option(roll, option + number): "to keep the highest dice"}
    if kind == "explode" and number:
        return {_with_option(roll, f"!={number}"): _NO_PURPOSE}
    if kind == "explode":
        return {_with_option(roll, "!"): _NO_PURPOSE}
    if kind == "reroll":
        face = number or 1
        return {_with_option(roll, f"ro{face}"): "to re-roll it once", _with_option(roll, f"rr{face}"): "to keep on"}
    return {}


def _with_option(roll: str, option: str) -> str:
    """Return a roll with an option put on its dice, or "" if there is doubt about which dice are meant."""
    dice = list(re.finditer(DICE, without_labels(roll), re.IGNORECASE))
    if len(dice) != 1:
        return ""
    return roll[: dice[0].end()] + option + roll[dice[0].end() :]


def _spellings_on_total(kind: str, roll: str) -> dict[str, str]:
    """Return the spellings of a rule that changes the whole roll, each with what it is for.

    ``kind`` is a key of ``_RULES``. For example, "half" on the roll "8d6" is spelt "(8d6)/2".
    """
    if kind in ("edge", "bane"):
        is_power_roll = re.match("2d10(?![0-9])", roll, re.IGNORECASE)
        if not is_power_roll:
            return {}
        modifier = "-2"
        if kind == "edge":
            modifier = "+2"
        return {roll + modifier: f"for the Power Roll’s {kind}"}
    if kind == "critical":
        spellings = {}
        has_options = re.search(r"d[0-9%f]+\s*[^-+\s0-9]", roll, re.IGNORECASE)
        if not has_options:  # Twice the dice would change what a rule such as kh3 means.
            spellings[_with_twice_the_dice(roll)] = "for twice the dice"
        return spellings | {f"({roll})*2": "for twice the total"}
    patterns = {"half": "({})/2", "double": "({})*2", "triple": "({})*3", "twice": "2x {}"}
    return {patterns[kind].format(roll): _NO_PURPOSE}


def _with_twice_the_dice(roll: str) -> str:
    """Return a roll with each count of dice doubled: "d8+2d6+3" becomes "2d8+4d6+3"."""

    def doubled(dice: re.Match[str]) -> str:
        count = int(dice["count"] or 1)
        return f"{2 * count}{dice['die']}"

    return re.sub(r"(?P<count>[0-9]*)(?P<die>d[0-9%f])", doubled, roll, flags=re.IGNORECASE)
