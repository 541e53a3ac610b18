"""A question as a small JSON file. It is data only, and carries the text of any homebrew that it needs."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from companion.engine.game import Game
from companion.errors import InputError, quoted
from companion.games.homebrew.reading import MOST_KB as MOST_HOMEBREW_KB
from companion.games.registry import game_from
from companion.lab.counting import Counting
from companion.lab.question import LARGEST_MEASURE_PARAMETER, Question, Varied
from companion.lab.setups import MOST_SETUPS, LabSetup
from companion.textfiles import parse_json
from companion.words import tidy

SUFFIX = ".question"
MOST_KB = 1000
MOST_TEXT = 500
CARRIED_HOMEBREW_PREFIX = (
    "carried "  # The start of the id of a friend's homebrew, so that it never passes for an installed one.
)
_FORMAT = "table-companion-question"
_VERSION = 1
_DIGITS_IN_AN_ID = 16
_Text = Annotated[str, Meta(max_length=MOST_TEXT)]


class _StoredSetup(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """One setup. ``setup`` has the values that differ from the game's defaults. This is a stored format."""

    system: _Text
    setup: dict[str, Any] = {}
    member: _Text = ""
    copied_from: _Text = ""
    damage: _Text = ""
    name: _Text = ""


class _StoredQuestion(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The whole file. ``homebrews`` has each one's text, by its id. This is a stored format."""

    format: str
    version: int
    name: _Text = ""
    setups: Annotated[list[_StoredSetup], Meta(min_length=1, max_length=MOST_SETUPS)]
    varied: Annotated[tuple[Varied, ...], Meta(max_length=2)] = ()
    measure: _Text = ""  # With none, the first that suits the setups.
    counting: Counting = Counting.EXACTLY
    numbers: dict[_Text, Annotated[int, Meta(ge=1, le=LARGEST_MEASURE_PARAMETER)]] = {}
    solve_for: _Text = ""
    new_dice: _Text = "2d8"
    renamed: dict[str, _Text] = {}
    homebrews: dict[_Text, Annotated[str, Meta(min_length=1, max_length=MOST_HOMEBREW_KB * 1000)]] = {}


def question_text(question: Question) -> str:
    """Return the text of a question's file."""
    homebrews = {}
    for setup in question.setups:
        if setup.game.homebrew_text:
            homebrews[setup.game.id] = setup.game.homebrew_text
    stored = _StoredQuestion(
        format=_FORMAT,
        version=_VERSION,
        name=question.name,
        setups=[_stored_setup(setup) for setup in question.setups],
        varied=tuple(question.varied_in_force),
        measure=question.measure_key,
        counting=question.counting,
        numbers=dict(question.parameter_by_measure),
        solve_for=question.solve_for,
        new_dice=question.new_dice,
        renamed=dict(question.renamed),
        homebrews=homebrews,
    )
    indented_json = msgspec.json.format(msgspec.json.encode(stored), indent=1)
    return indented_json.decode() + "\n"


def _stored_setup(setup: LabSetup) -> _StoredSetup:
    """Return a setup as a question's file holds it, with only the values that are not the game's defaults."""
    changed = {key: value for key, value in setup.draft.items() if value != setup.game.defaults[key]}
    return _StoredSetup(
        system=setup.game.id,
        setup=changed,
        member=setup.member_name,
        copied_from=setup.copied_from,
        damage=setup.damage_by_outcome_text,
        name=setup.name,
    )


def read_question(
    text: str, games: Mapping[str, Game], is_users_own: bool, warn: Callable[[str], object] = lambda _: None
) -> Question:
    """Return the question in a file's text. Raises InputError, naming the cause, if there is none.

    ``games`` are the games that the Lab has. The file's copy of a homebrew may differ from the installed one.
    If the question ``is_users_own``, the installed homebrew is used, and ``warn`` is told of any value that the
    homebrew no longer takes. For a question from a friend, the file's copy is used.
    """
    stored = _stored_question(parse_json(text))
    game_by_id = {setup.system: _game(setup.system, stored, games, is_users_own) for setup in stored.setups}
    setups = [_read_setup(setup, game_by_id[setup.system], is_users_own, warn) for setup in stored.setups]
    question = Question(
        tuple(setups),
        varied=stored.varied,
        wanted_measure=stored.measure,
        solve_for=_one_line(stored.solve_for),
        new_dice=_one_line(stored.new_dice),
        counting=stored.counting,
        parameter_by_measure=stored.numbers,
        name=_one_line(stored.name),
        renamed={old: _one_line(new) for old, new in stored.renamed.items()},
    )
    if not is_users_own:  # No edit to a homebrew can explain a choice that does not fit, so it is a mistake.
        _refuse_what_would_be_ignored(question)
    return question


def _read_setup(stored: _StoredSetup, game: Game, is_users_own: bool, warn: Callable[[str], object]) -> LabSetup:
    """Return one of a file's setups, with the game's defaults filled in.

    A value that the game does not take is refused. But in the user's own question, an edit to a homebrew may
    be the cause, so the value is only left out, and ``warn`` is told.
    """
    for misfit in game.misfits(stored.setup):  # Each is a clause that says what is wrong with one value.
        if not is_users_own:
            raise InputError(f"In a setup of {game.title}, {misfit}.")
        warn(f"In a setup of {game.title}, {misfit}, and is left out.")
    whole_setup = game.whole_setup_from(stored.setup)
    # The game also accepts controls that only a roll with characters has. Keep just the controls of its rule.
    values = {key: value for key, value in whole_setup.items() if key in game.defaults}
    copied_from, damage, name = map(_one_line, (stored.copied_from, stored.damage, stored.name))
    return LabSetup(
        game, draft=values, member_name=stored.member, copied_from=copied_from, damage_by_outcome_text=damage, name=name
    )


def _refuse_what_would_be_ignored(question: Question) -> None:
    """Raise InputError if a file asks to vary or to measure something that its setups lack."""
    for varied in question.varied:
        if varied not in question.varied_in_force:
            keys = ", ".join(variable.key for variable in question.variables) or "nothing"
            raise InputError(f"It varies {quoted(varied.key)}, but these setups can vary: {keys}.")
    if question.wanted_measure and question.wanted_measure not in question.measure_labels:
        offered = ", ".join(question.measure_labels)
        raise InputError(f"It measures {quoted(question.wanted_measure)}, but these setups have: {offered}.")


def is_same_question(text: str, question: Question) -> bool:
    """Return whether a file's text holds just this question, though its homebrews may have been edited since."""
    stored = _stored_question(parse_json(text))
    other = _stored_question(parse_json(question_text(question)))
    return replace(stored, homebrews={}) == replace(other, homebrews={})


def name_in(text: str) -> str:
    """Return the name in a question file's text, without making its games. Raises InputError if it is no question."""
    return _one_line(_stored_question(parse_json(text)).name)


def _stored_question(document: Any) -> _StoredQuestion:
    """Convert a JSON document to a question. Raises InputError if it is not one, or is of another version."""
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise InputError("It is not a question for the Lab.")
    if document.get("version") != _VERSION:
        version = quoted(document.get("version"))
        raise InputError(f"Its version is {version}, and this app reads the number {_VERSION}. It may need an update.")
    try:
        return msgspec.convert(document, _StoredQuestion)
    except msgspec.ValidationError as error:
        raise InputError(f"{error}.") from None


def _game(system: str, stored: _StoredQuestion, games: Mapping[str, Game], is_users_own: bool) -> Game:
    """Return the game that a setup names: an installed one, or else the homebrew whose text the file carries.

    The user's own question takes an installed homebrew even if its text has changed. A friend's question takes the
    installed one only if the text is the same.
    """
    # For a built-in game, this and its ``homebrew_text`` are both empty.
    carried_text = stored.homebrews.get(system, "")
    if system in games and (is_users_own or games[system].homebrew_text == carried_text):
        return games[system]
    if not carried_text:
        raise InputError(f"It needs a game called {quoted(system)}, which it does not carry.")
    if is_users_own:
        game_id = system  # With its id unchanged, the question uses the installed homebrew again once the file is back.
    else:
        digest = hashlib.sha256(carried_text.encode(errors="replace")).hexdigest()
        game_id = CARRIED_HOMEBREW_PREFIX + digest[:_DIGITS_IN_AN_ID]
    try:
        return game_from(game_id, carried_text)
    except InputError as error:
        raise InputError(f"Its homebrew {quoted(system)} has a mistake. {error}") from None


def _one_line(text: str) -> str:
    """Return a text from the file, tidied so that it is fit to show on one line."""
    return tidy(text, what="A text in it", most=MOST_TEXT)  # ``what`` starts the error for a text that is too long.
