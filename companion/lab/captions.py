"""The words that say what a study's setups have in common, and what tells them apart."""

from collections.abc import Collection, Sequence

from companion.engine.controls import Choice, Control, Kind, Layer, Members, Notation, Number
from companion.lab.dice_counts import dice_counts
from companion.lab.setups import ALL_TOGETHER, LETTERS, LabSetup
from companion.words import joined

_WHOSE_ODDS = ""  # In a description, the key of the words that name a crowd's member. No control has this key.


def names_of(setups: Sequence[LabSetup], varied: Collection[str]) -> list[str]:
    """Return a name for each setup: its letter, then what sets it apart from the others, as in "B: Boosted on".

    ``varied`` has the keys of the controls that the study varies, which are left out.
    """
    descriptions = [_described(setup, varied) for setup in setups]
    names = []
    for letter, setup, description in zip(LETTERS, setups, descriptions, strict=False):
        if _all_in_same_game(setups):
            words = [text for key, text in description.items() if not _all_say(descriptions, key, text)]
            # ``copied_from`` names the table's roll that a setup began as, if any.
            origins_differ = any(other.copied_from != setup.copied_from for other in setups)
            if origins_differ:
                words.insert(0, setup.copied_from)
        else:
            # Different games have no controls in common to compare.
            words = [setup.copied_from or setup.game.title, *_notable(setup, description)]
        names.append(joined(": ", letter, joined(", ", *words)))
    return names


def _all_say(descriptions: Sequence[dict[str, str]], key: str, text: str) -> bool:
    """Return whether every setup's description has this same text for the control with this key."""
    return all(description.get(key) == text for description in descriptions)


def caption_of(setups: Sequence[LabSetup], varied_keys: Collection[str]) -> str:
    """Return a line with a title and the notable values that all the setups share; or "" if their games differ.

    The controls that the question varies, whose keys are ``varied_keys``, are left out.
    """
    if not _all_in_same_game(setups):
        return ""
    first = setups[0]
    described = [_described(setup, varied_keys) for setup in setups]
    common = {key: text for key, text in described[0].items() if _all_say(described, key, text)}
    title = first.game.title
    # ``copied_from`` names the table's roll that a setup began as, if any.
    if first.copied_from and all(setup.copied_from == first.copied_from for setup in setups):
        title = first.copied_from
    return joined(": ", title, ", ".join(_notable(first, common)))


def _all_in_same_game(setups: Sequence[LabSetup]) -> bool:
    return all(setup.game is setups[0].game for setup in setups)


def _described(setup: LabSetup, varied: Collection[str]) -> dict[str, str]:
    """Return a description of each control that applies and is not varied, by its key.

    If one member of a crowd is studied, the key _WHOSE_ODDS has words such as "odds for Imp".
    """
    words = {}
    for control in setup.game.controls:
        value = setup.values[control.key]
        if value is None or control.key in varied or control.unmet_need(setup.values):
            continue
        if isinstance(control, Members):
            # A field that is varied for every member has a key of two words, such as "team die".
            fixed = [field for field in control.fields if f"{control.key} {field.key}" not in varied]
            words[control.key] = control.describe(value, fixed)
        elif isinstance(control, Notation):
            expression = _with_varied_counts_as_letters(value, control.key, varied)
            words[control.key] = control.describe(expression)
        elif control.belongs_to_opponent:
            words[control.key] = f"opponent’s {control.describe(value)}"
        else:
            words[control.key] = control.describe(value)
    default_member = next(iter(setup.member_options), ALL_TOGETHER)
    member = setup.member_name or default_member
    if member != ALL_TOGETHER:
        words[_WHOSE_ODDS] = f"odds for {member}"
    return words


def _with_varied_counts_as_letters(expression: str, control_key: str, varied_keys: Collection[str]) -> str:
    """Write N for each number of dice that the study varies, as in "Nd6kh3"."""
    # Go from right to left, so that a replacement does not shift the counts that have yet to be replaced.
    for dice_count in reversed(dice_counts(control_key, expression)):
        if dice_count.key in varied_keys:
            expression = dice_count.expression_with_count(expression, "N")
    return expression


def _notable(setup: LabSetup, text_by_key: dict[str, str]) -> list[str]:
    """Return the texts that belong in a caption, out of those that ``_described`` gave for a setup's controls."""
    notable = []
    for key, text in text_by_key.items():
        if key == _WHOSE_ODDS or _worth_telling(setup.game.by_key[key], setup.values[key]):
            notable.append(text)
    return notable


def _worth_telling(control: Control, value: object) -> bool:
    """Return whether a value belongs in a caption. A default that stands for nothing, like no bonus, does not."""
    if value != control.default or isinstance(control, Notation):
        return True
    # The value is the default. It is told only where it defines the roll, as an edition or a die's size does.
    if isinstance(control, Kind):
        return False
    if isinstance(control, Choice):  # A house rule, or a choice that matters enough to have all its options in view.
        return control.inline or control.layer is Layer.HOUSE
    if isinstance(control, Number) and value:  # A default that is not 0, such as how many dice are thrown.
        describes_a_character = control.layer is Layer.SHEET or control.belongs_to_opponent
        return not describes_a_character
    return False
