"""Refuses what would otherwise be taken for a comment, but means a rule. Where we have that rule, it is offered."""

import re

from companion.dice.notation.foreign import find_foreign_rules, our_spellings
from companion.dice.notation.offers import (
    NO_EXPLANATION,
    CanRoll,
    pools_in,
    suggestion_sentence,
    with_repeats_and_advantage,
    with_rule,
)
from companion.dice.notation.text import NotationError, RollText, with_labels_masked
from companion.words import listed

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
_NUMBERS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
_COUNT = rf"(?:[0-9]+|{'|'.join(_NUMBERS)})"
_FACE = r"(?:on )?(?:an? |the )?(?:[0-9]+s?|ones|twos|threes|fours|fives|sixes)"
_NOUN = r"(?: dice| die| rolls?)?"
_END = rf"(?:{_BEST}|{_WORST}|high|low)"
_KEEP_OR_DROP = rf"(?:(?:{_KEEP}|{_DROP}) )?(?:the )?(?:{_COUNT} {_END}|{_END}(?: {_COUNT})?){_NOUN}"
# Notation is offered only if one of these is all that the words say. Anything more could change the meaning, as in
# "reroll 2 dice", "reroll ≤2" or "ignore resistance".
_WHOLE_PHRASES = {
    "dh": _KEEP_OR_DROP,
    "dl": _KEEP_OR_DROP,
    "kh": _KEEP_OR_DROP,
    "kl": _KEEP_OR_DROP,
    "keep": _RULES["keep"] + _NOUN,
    "explode": rf"(?:{_RULES['explode']})(?: {_FACE}|{_NOUN})",
    "reroll": rf"{_RULES['reroll']}(?: {_FACE})?",
    "edge": "edge",
    "bane": "bane",
    "half": rf"(?:take )?(?:{_RULES['half']})(?: damage)?",
    "double": rf"(?:{_RULES['double']})(?: damage)?",
    "triple": rf"{_RULES['triple']}(?: damage)?",
    "critical": rf"{_RULES['critical']}(?: damage)?",
    "twice": "(?:roll )?twice",
}
_NO_SPELLING = {
    "tier": "Two edges or banes change the tier: use the Power Roll tab",
    "boost": "Use the Kung Fu Demigods tab, or write the dice that it gives, such as 3d8",
    "advantage": "Put adv or dis straight after the dice, as in d20+4 adv stealth, or write 2d20kh1 or 2d20kl1",
    "limit": "Write 4d6min3 for a floor on each die, or max(a, b) or min(a, b) for the higher or lower of two",
    "count": "Write the faces that count, as in 6d10cs>=7",
    "round": "Division rounds down. To round a half up, add 1 first, as in (8d6+1)/2",
}
_EXAMPLES = "Write each rule in notation, such as 2d20kh1, 4d6dl1, 2d6!, 2d6ro1 or (8d6)/2"
# Something among the plain words that could be dice or arithmetic.
_COULD_COUNT = re.compile(r"\d|\bd(?:%|f\b)|[+*]|[-/<>=]\s*$|\s[-/]|\b(?:plus|minus|times)\b", re.IGNORECASE)

_NEVER_A_COMMENT = re.compile(
    r"\b(?:(?:dis)?adv(?:antage)?|dis|(?:keep|drop)\s+(?:the\s+)?(?:high|low|best|worst)\w*|explod\w*|re-?roll\w*)\b",
    re.IGNORECASE,
)


class RuleInWordsError(NotationError):
    """Words that sound like a rule follow the dice.

    A stored file may hold such words as a comment. ``roll_with_words_as_comment`` is the expression with them marked as
    one.
    """

    def __init__(self, position: int, problem: str, text: RollText) -> None:
        super().__init__(position, problem)
        self.roll_with_words_as_comment = f"{text.expression.strip()} # {text.comment}"


def _refusal(position: int, problem: str, text: RollText) -> NotationError:
    """Return the error for words that mean a rule.

    If the words could be a harmless comment, it is a RuleInWordsError, which lets a stored file be read all the same.
    """
    could_be_dice_or_arithmetic = _COULD_COUNT.search(text.words)
    if could_be_dice_or_arithmetic or _NEVER_A_COMMENT.search(text.words):
        return NotationError(position, problem)
    return RuleInWordsError(position, problem, text)


def refuse_hidden_rules(text: RollText, can_roll: CanRoll) -> None:
    """Raise NotationError if the roll has another tool's spelling, or words that mean a rule or a sum."""
    _refuse_comment_mark(text, can_roll)
    _refuse_foreign(text, can_roll)
    _refuse_rule_in_words(text, can_roll)
    _refuse_numbers_after_words(text, can_roll)


def _refuse_rule_in_words(text: RollText, can_roll: CanRoll) -> None:
    """Refuse words after a roll that sound like a rule, as they would be taken for a comment and ignored."""
    rules = list(_RULE_IN_WORDS.finditer(with_labels_masked(text.words)))
    if not rules:
        return
    first_rule = rules[0]
    advice = _EXAMPLES
    if len(rules) == 1:  # With several, a spelling of only the first would leave the others out.
        advice = _advice_for(first_rule, text, can_roll)
    problem = f"“{first_rule.group()}” would change nothing. {advice}. If it is only a name, put it in [brackets]."
    raise _refusal(len(text.expression) + first_rule.start(), problem, text)


def _refuse_numbers_after_words(text: RollText, can_roll: CanRoll) -> None:
    """Refuse dice or a sum that follow plain words, as they would be taken for a comment and ignored."""
    dice_or_sum = _COULD_COUNT.search(text.words)
    if dice_or_sum is None:
        return
    advice = suggestion_sentence(_spellings_with_label(text), can_roll)
    names_a_target = re.match(r"(?:vs\.?|versus|against|dc|ac)\s*[0-9]", text.words, re.IGNORECASE)
    if names_a_target:
        advice = "To roll for a number or more, set a target. What follows a # is only a note"
    elif not advice:  # There is no spelling to offer.
        advice = "Write any dice or sum before the words. What follows a # is a note, and changes nothing"
    problem = f"this could be dice or arithmetic, but it follows plain words. {advice}."
    raise NotationError(len(text.expression) + dice_or_sum.start(), problem)


def _spellings_with_label(text: RollText) -> dict[str, str]:
    """Suggest writing the roll's first plain words as a label: "2d6 [fire] + 3" for "2d6 fire + 3".

    The result maps the suggested spelling to its purpose, which is the form that the function ``suggestion_sentence``
    takes. Nothing is offered if those words could be arithmetic or dice, as in "plus dF", because a label would hide
    them.
    """
    label = re.match(r"[^\W\d_]+(?:[ '’]+[^\W\d_]+)*", text.words)  # Letters, with spaces or apostrophes between.
    if label is None or _COULD_COUNT.search(label[0]):
        return {}
    after_label = text.words[label.end() :]
    expression = f"{text.expression.strip()} [{label[0]}]{after_label}"
    return {with_repeats_and_advantage(expression, text): NO_EXPLANATION}


def _refuse_comment_mark(text: RollText, can_roll: CanRoll) -> None:
    """Refuse a lone ``!`` before words, as in "2d6 ! fire". It could start a comment, or make the dice explode."""
    found = re.search(r"\s!\s*$", text.expression)
    if found and text.words:
        dice = text.expression[: found.start()].strip()
        words = text.words.strip()
        spellings = {f"{with_repeats_and_advantage(dice, text)} # {words}": "for a comment"}
        if not dice.endswith("!"):  # Another would spell "!!", which is another rule.
            exploding = with_repeats_and_advantage(dice + "!", text)
            spellings[f"{exploding} # {words}"] = "to explode"
        advice = suggestion_sentence(spellings, can_roll) or _EXAMPLES
        mark_position = found.start() + 1  # The match starts at the space before the "!".
        raise _refusal(mark_position, f"tools disagree on a ! before words. {advice}.", text)


def _refuse_foreign(text: RollText, can_roll: CanRoll) -> None:
    """Refuse a rule that is spelt as other dice rollers spell it, such as the "t7" in "6d10 t7", and offer ours."""
    foreign_rules = find_foreign_rules(text)
    if not foreign_rules:
        return
    first_rule_start = foreign_rules[0].start("letters")
    words_start = len(text.expression)  # Any plain words begin where the dice expression ends.
    if first_rule_start > words_start:  # A word comes first, as in "6d10 room t7", so "t7" is no rule on the dice.
        return
    spellings = our_spellings(text.typed, foreign_rules)
    advice = suggestion_sentence(spellings, can_roll)
    if not advice:
        advice = "Ours are ! to explode, cs to count successes and cf for failures, each followed by its condition"
    theirs = listed([match[0].strip() for match in foreign_rules])
    raise _refusal(first_rule_start, f"other rollers write {theirs}, and we do not. {advice}.", text)


def _advice_for(rule_in_words: re.Match[str], text: RollText, can_roll: CanRoll) -> str:
    """Return a sentence that says how to write a rule that was given in words, as in "4d6 keep 3".

    If no exact spelling can be offered, the advice is general.
    """
    kind = rule_in_words.lastgroup or ""  # The key in ``_RULES`` whose pattern matched, such as "kh" or "half".
    phrase = " ".join(text.words.lower().split()).removesuffix(".")
    whole_phrase = _WHOLE_PHRASES.get(kind)
    says_only_the_rule = whole_phrase and re.fullmatch(f"(?:with )?(?:an? )?(?:{whole_phrase})", phrase)
    if not says_only_the_rule:  # Any further words could change its meaning, as in "reroll 2 dice".
        return _NO_SPELLING.get(kind, _EXAMPLES)
    roll = text.expression.strip()
    # A rule goes either on the dice, as "kh3" does, or on the total, as halving does. Each way to spell it comes with
    # its purpose: words for the advice, such as "to keep the highest dice".
    purpose_by_rule = _rules_on_dice(kind, phrase)
    if purpose_by_rule:
        purpose_by_expression = _spellings_on_dice(purpose_by_rule, roll)
    else:
        purpose_by_expression = _spellings_on_total(kind, roll)
    spellings = {
        with_repeats_and_advantage(expression, text): purpose for expression, purpose in purpose_by_expression.items()
    }
    return suggestion_sentence(spellings, can_roll) or _EXAMPLES


def _number_in(phrase: str) -> str:
    """Return the number in a phrase as digits, or "" if it has none: "1" for "reroll the ones"."""
    found = re.search(rf"\b{_COUNT}", phrase)
    if found is None:
        return ""
    return _NUMBERS.get(found[0], found[0])


def _rules_on_dice(kind: str, phrase: str) -> dict[str, str]:
    """Return our spellings of a rule that keeps, drops, explodes or re-rolls dice, each with what it is for.

    For "4d6 keep 3", ``kind`` is "keep" (a key of ``_RULES``), ``phrase`` is "keep 3", and the result is
    {"kh3": "to keep the highest dice"}. For any other kind of rule, the result is empty.
    """
    number = _number_in(phrase)
    if kind in ("kh", "kl", "dh", "dl"):
        return {f"{kind}{number or 1}": NO_EXPLANATION}
    if kind == "keep":  # This kind matches both "keep 3" and "drop 1".
        if "keep" in phrase:
            return {f"kh{number}": "to keep the highest dice"}
        return {f"dl{number}": "to drop the lowest dice"}
    if kind == "explode" and number:
        return {f"!={number}": NO_EXPLANATION}
    if kind == "explode":
        return {"!": NO_EXPLANATION}
    if kind == "reroll":
        face = number or 1
        return {f"ro{face}": f"to re-roll each {face} once", f"rr{face}": "to keep on"}
    return {}


def _spellings_on_dice(purpose_by_rule: dict[str, str], roll: str) -> dict[str, str]:
    """Return the roll spelt with each of the rules, and what each spelling is for.

    For "4d6 + 2", {"kh3": purpose} gives {"4d6kh3 + 2": purpose}. The result is empty unless the roll has exactly one
    pool, because it would be unclear which dice are meant.
    """
    pools = pools_in(roll)
    if len(pools) != 1:
        return {}
    return {with_rule(roll, pools[0], rule): purpose for rule, purpose in purpose_by_rule.items()}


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
        # This finds a die that is followed by anything but + or -, such as the "kh3" of "4d6kh3".
        has_rule_after_dice = re.search(r"d\s*[0-9%f]+\s*[^-+\s0-9]", roll, re.IGNORECASE)
        if not has_rule_after_dice:  # Twice the dice would change what such a rule means.
            spellings[_with_twice_the_dice(roll)] = "for twice the dice"
        return spellings | {f"({roll})*2": "for twice the total"}
    patterns = {"half": "({})/2", "double": "({})*2", "triple": "({})*3", "twice": "2x {}"}
    return {patterns[kind].format(roll): NO_EXPLANATION}


def _with_twice_the_dice(roll: str) -> str:
    """Return a roll with each count of dice doubled: "d8+2d6+3" becomes "2d8+4d6+3"."""

    def doubled(dice: re.Match[str]) -> str:
        count = int(dice["count"] or 1)
        return f"{2 * count}{dice['die']}"

    return re.sub(r"(?:(?P<count>[0-9]+)\s*)?(?P<die>d\s*[0-9%f])", doubled, roll, flags=re.IGNORECASE)
