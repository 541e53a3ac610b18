"""Refuses what would otherwise be taken for a comment, but means a rule. Where we have that rule, it is offered."""

import re
from collections.abc import Callable, Iterable, Mapping

from companion.dice.notation.text import DICE, NotationError, Text, without_labels
from companion.words import listed

Works = Callable[[str], bool]  # Whether some text can be rolled. Nothing is offered that cannot.

_ALONE = r"(?<![^\W\d_])(?<!['’.])"
_ENDED = r"(?:(?<=[0-9])(?=(?:i?e|ir|[tfx])[0-9])|(?![^\W\d_]|['’.0-9]|-[^\W\d]))"  # By another such, or a word's end.
_FOREIGN = re.compile(rf"\s*{_ALONE}((?a:ie|e|ir|(?<=\s)r|ra|t|f|xo|x))([0-9]*){_ENDED}", re.IGNORECASE)
# Ours for each, once and without end. {} is its condition. Set apart, as in Dice Maiden, a number takes in more faces.
_OURS = {
    "e": ("!o{}", "!{}", ">="),
    "ie": ("!{}", "!{}", ">="),
    "ra": ("!o{}", "!o{}", ">="),
    "xo": ("!o{}", "!o{}", "="),
    "x": ("!{}", "!{}", "="),
    "r": ("ro{}", "rr{}", "<="),
    "ir": ("rr{}", "rr{}", "<="),
    "t": ("cs{}", "cs{}", ">="),
    "f": ("cf{}", "cf{}", "<="),
}
_BEST, _WORST = r"(?:high(?:est|er)|best|better|top)", r"(?:low(?:est|er)|worst|worse|bottom)"
_KEEP, _DROP = r"(?:keep|take|taking|keeping|use|pick|choose)", r"(?:drop|dropping|discard|remove|ignore)"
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
_COULD_COUNT = re.compile(r"\d|\bd(?:%|f\b)|[+*]|[-/<>=]\s*$|\s[-/]|\b(?:plus|minus|times)\b", re.IGNORECASE)

_NEVER_A_COMMENT = re.compile(
    r"\b(?:(?:dis)?adv(?:antage)?|dis|(?:keep|drop)\s+(?:the\s+)?(?:high|low|best|worst)\w*|explod\w*|re-?roll\w*)\b",
    re.IGNORECASE,
)


class RuleInWordsError(NotationError):
    """Stored files may hold these words as a comment. ``as_comment`` is the expression as they mean it."""

    def __init__(self, position: int, problem: str, text: Text) -> None:
        super().__init__(position, problem)
        self.as_comment = f"{text.expression.strip()} # {text.comment}"


def _refusal(position: int, problem: str, text: Text) -> NotationError:
    if _COULD_COUNT.search(text.words) or _NEVER_A_COMMENT.search(text.words):
        return NotationError(position, problem)
    return RuleInWordsError(position, problem, text)


def refuse_hidden_rules(text: Text, works: Works) -> None:
    """Raises NotationError if the roll has another tool's spelling, or words that mean a rule or a sum."""
    _refuse_comment_mark(text, works)
    _refuse_foreign(text, works)
    rules = list(_RULE_IN_WORDS.finditer(without_labels(text.words)))
    if rules:
        if len(rules) == 1:
            cure = _cure(rules[0], text, works)
        else:
            cure = _EXAMPLES
        problem = f"“{rules[0][0]}” would change nothing. {cure}. If it is only a name, put it in [brackets]."
        raise _refusal(len(text.expression) + rules[0].start(), problem, text)
    if found := _COULD_COUNT.search(text.words):
        labelled = re.sub(r"^[^\W\d_]+(?:[ '’]+[^\W\d_]+)*", r"[\g<0>]", text.words)
        cure = _offered({text.typed[: len(text.expression)] + labelled: ""}, works)
        if re.match(r"(?:vs\.?|versus|against|dc|ac)\s*[0-9]", text.words, re.IGNORECASE):
            cure = "To roll against a number, set a target. What follows a # is only a note"
        cure = cure or "Write any dice or sum before the words. What follows a # is a note, and changes nothing"
        problem = f"this could be dice or arithmetic, but it follows plain words. {cure}."
        raise NotationError(len(text.expression) + found.start(), problem)


def _offered(spellings: Mapping[str, str], works: Works) -> str:
    """Those that can be rolled, each with what it is for."""
    offers = [f"{each.strip()} {purpose}".strip() for each, purpose in spellings.items() if works(each)]
    if offers:
        return f"Write {', or '.join(offers)}"
    return ""


def _refuse_comment_mark(text: Text, works: Works) -> None:
    found = re.search(r"\s!\s*$", text.expression)
    if found and text.words:
        dice, words = text.typed[: found.start()].strip(), text.words.strip()
        cure = _offered({f"{dice} # {words}": "for a comment", f"{dice}! # {words}": "to explode"}, works)
        raise _refusal(found.start() + 1, f"tools disagree on a ! before words. {cure or _EXAMPLES}.", text)


def _refuse_foreign(text: Text, works: Works) -> None:
    masked = without_labels(text.typed)
    first_dice = re.search(DICE, masked, re.IGNORECASE)
    found = [
        match
        for match in _FOREIGN.finditer(masked, first_dice.end() if first_dice else len(masked))
        if match[2] or (match[1].lower() in ("e", "ie", "x", "xo") and match.start(1) <= len(text.expression))
    ]
    if not found or found[0].start(1) > len(text.expression):
        return
    once, always = (_translated(text.typed, found, form) for form in (0, 1))
    if once == always:
        spellings = {once: ""}
    else:
        spellings = {once: "to do it once for each die", always: "to keep on"}
    if len(found) == 1 and found[0][1].lower() == "x" and (times := found[0][2]):
        rest = (text.typed[: found[0].start()] + text.typed[found[0].end() :]).strip()
        spellings = {f"{times}x {rest}": "to repeat it", f"({rest})*{times}": "to multiply it", once: "to explode"}
    cure = _offered(spellings, works) or "Ours are ! to explode, cs>=7 to count successes, and then cf<=1 for failures"
    theirs = listed([match[0].strip() for match in found])
    raise _refusal(found[0].start(1), f"other rollers write {theirs}, and we do not. {cure}.", text)


def _translated(typed: str, found: Iterable[re.Match[str]], form: int) -> str:
    """Each is taken out, and ours is put on the dice before it."""
    done, start = "", 0
    for match in found:
        *forms, compare = _OURS[match[1].lower()]
        if not match[0][0].isspace() and match[1].lower() in ("e", "ra"):
            compare = "="
        done += typed[start : match.start()]
        dice = list(re.finditer(DICE + r"(?:!o?|c[sf]|r[or]|[<>=]+[0-9]+)*", without_labels(done), re.IGNORECASE))[-1]
        highest = forms[form][0] == "!" and re.search(rf"d\s*{match[2]}(?![0-9])", dice[0], re.IGNORECASE)
        ours = forms[form].format("" if highest or not match[2] else compare + match[2])
        done, start = done[: dice.end()] + ours + done[dice.end() :], match.end()
    return done + typed[start:]


def _cure(rule: re.Match[str], text: Text, works: Works) -> str:
    kind, roll = rule.lastgroup or "", text.typed[: len(text.expression)].strip()
    words = re.findall(r"[0-9]+|[^\W\d_]+", text.words.lower())
    numbers = [_NUMBERS.get(word, word) for word in words if word.isdecimal() or word in _NUMBERS]
    others = [w for w in words if not (w.isdecimal() or w in _NUMBERS or w == rule[0].lower() or _FILLER.fullmatch(w))]
    # Another word, a sum or a second number could change the meaning, and would be lost from what is offered.
    if kind in (*_NO_SPELLING, "choose") or others or len(numbers) > 1 or re.search(r"[+*/<>]|-\s*\d", text.words):
        return _NO_SPELLING.get(kind, _EXAMPLES)
    number = "".join(numbers)
    dice = list(re.finditer(DICE, without_labels(roll), re.IGNORECASE))

    def on_dice(option: str) -> str:
        if len(dice) == 1:
            return roll[: dice[0].end()] + option + roll[dice[0].end() :]
        return ""

    more_dice = re.sub(r"([0-9]*)(d[0-9%f])", lambda match: f"{2 * int(match[1] or 1)}{match[2]}", roll, flags=re.I)
    plain_dice, power_roll = not re.search(r"d[0-9%f]+\s*[^-+\s0-9]", roll, re.I), re.match("2d10(?![0-9])", roll, re.I)
    on_a_number = {
        **{end: {on_dice(f"{end}{number or 1}"): ""} for end in ("kh", "kl", "dh", "dl")},
        "keep": {on_dice(f"{'kh' if rule[0][0] in 'kK' else 'dl'}{number}"): "to keep the highest dice"},
        "explode": {on_dice(f"!={number}" if number else "!"): ""},
        "reroll": {on_dice(f"ro{number or 1}"): "to re-roll it once", on_dice(f"rr{number or 1}"): "to keep on"},
    }
    plain = {
        "edge": {f"{roll}+2": "for the Power Roll’s edge"} if power_roll else {},
        "bane": {f"{roll}-2": "for the Power Roll’s bane"} if power_roll else {},
        "half": {f"({roll})/2": ""},
        "double": {f"({roll})*2": ""},
        "triple": {f"({roll})*3": ""},
        "critical": {more_dice * plain_dice: "for twice the dice", f"({roll})*2": "for twice the total"},
        "twice": {f"2x {roll}": ""},
    }
    return _offered(on_a_number.get(kind) or ({} if number else plain[kind]), works) or _EXAMPLES
