"""What each command does."""

import errno
import io
import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from fractions import Fraction

from msgspec.structs import replace

from companion.cli.arguments import parse
from companion.cli.odds_json import fraction_text, odds_json
from companion.dice.faces import FaceSource, face_source_from_text
from companion.dice.throwing import throw
from companion.engine.chances import Odds
from companion.engine.check import Check, Contest, Crowd
from companion.engine.controls import Notation
from companion.engine.game import Game
from companion.engine.moves import SELF
from companion.engine.odds import odds_of
from companion.engine.report import outcome_lines, percent_or_unknown, tally_line
from companion.engine.roll import ACTOR, OPPONENT
from companion.engine.rolling import roll_game
from companion.engine.second_throws import (
    WITH_A_SECOND_THROW,
    odds_with_second_throw,
    second_throw_of,
    success_percent_text,
)
from companion.engine.stakes import NO_FORECAST, Forecast
from companion.engine.standing import check_of_reroll
from companion.errors import InputError, StorageError
from companion.exchange.character_file import listed_characters
from companion.exchange.exports import FORMS_WITH_EVENTS, export
from companion.exchange.report import Report
from companion.gameplay.choosing.costs import Price, price_notes, price_of
from companion.gameplay.choosing.naming import request_by_names
from companion.gameplay.choosing.resolved_roll import ResolvedRoll
from companion.gameplay.choosing.resolving import resolve
from companion.gameplay.editing.editor import Editor
from companion.gameplay.history.exporting import ExportedRoll, exported_batches
from companion.gameplay.history.hit_view import hits_of
from companion.gameplay.history.roll_view import gm_view
from companion.gameplay.odds.follow_ups import matchup_of, why_no_matchup
from companion.gameplay.odds.round_odds import round_calculation
from companion.gameplay.odds.stored_odds import store_owed_odds
from companion.gameplay.rolls.actions import Actions
from companion.gameplay.table import Table, TableReader
from companion.games.registry import GAMES, system_name
from companion.storage.campaign import Campaign, current_campaign
from companion.storage.entry import Entry
from companion.storage.files import data_folder
from companion.storage.settings import Settings

_MOST_DETAILS = 10
# Exit statuses.
_SUCCESS = 0
_FILE_ERROR = 1
_BAD_INPUT = 2


def run(arguments: Sequence[str], share: Callable[[tuple[str, int]], int]) -> int:
    """Run a command, and return its exit status: 2 for bad input, and 1 when a file could not be used.

    For --share, ``share`` is called with a host and a port. It opens the window, and returns the exit status.
    """
    _prepare_output()
    try:
        options = parse(arguments)
        if options.share:
            host = options.host or ""  # With none, the window chooses one of the laptop's addresses.
            return share((host, options.port))
        _COMMANDS[options.command](options)
        sys.stdout.flush()
    except (InputError, StorageError) as error:
        print(f"table-companion: {error}", file=sys.stderr)
        if isinstance(error, InputError):
            return _BAD_INPUT
        return _FILE_ERROR
    except OSError as error:
        _drop_unprinted_output()
        # It is no failure if a reader such as `head` has seen enough. Windows reports that as an invalid argument.
        reader_closed_pipe = error.errno in (errno.EPIPE, errno.EINVAL)
        if not reader_closed_pipe:
            print(f"table-companion: {error}", file=sys.stderr)
            return _FILE_ERROR
    return _SUCCESS


def _prepare_output() -> None:
    """Make standard output and standard error take any text, whatever the system's encoding."""
    # Without a console, sys.stdout and sys.stderr are None.
    sys.stdout = sys.stdout or io.StringIO()
    sys.stderr = sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")


def _drop_unprinted_output() -> None:
    """Point standard output at nothing after it has failed, or Python would try it again as it exits, and complain."""
    with suppress(OSError):
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, sys.stdout.fileno())


@contextmanager
def _campaign() -> Iterator[Campaign]:
    """Open the current campaign for a command. If the command succeeds, back the campaign up where that is quick."""
    with closing(current_campaign(Settings(data_folder()))) as campaign:
        yield campaign
        try:
            campaign.back_up_if_quick()
        except StorageError as error:
            print(f"table-companion: no backup was made. {error}", file=sys.stderr)


def _table_reader(campaign: Campaign, *games: Game) -> TableReader:
    """Return a reader of the campaign's table that knows the built-in games and ``games``, such as a homebrew."""
    installed = GAMES | {game.id: game for game in games}
    return TableReader(campaign, lambda: installed)


def _resolve_move(options: Namespace, tables: TableReader) -> ResolvedRoll:
    """Return the roll for the character's move that the options name, and print any notes about it."""
    table = tables.read()
    request = request_by_names(
        table,
        options.game,
        who=options.who,
        move_name=options.move,
        at=options.at,
        circumstances=options.circumstances,
        flags=options.flags,
    )
    roll = resolve(request, table)
    for note in roll.notes:
        _print_note(note)
    return roll


def _odds(options: Namespace) -> None:
    """Print the odds of a saved move, or of the setup that the flags describe."""
    game: Game = options.game
    roll = None
    down_this_round = None
    if options.move:
        with _campaign() as campaign:
            tables = _table_reader(campaign, game)
            roll = _resolve_move(options, tables)
        check = roll.check
        setup = roll.setup
        if options.round:
            down_this_round = _chance_down_this_round(roll, tables.last_read)
    else:
        setup = game.flag_set.validated_setup(options.flags)
        check = game.check(setup)
    if options.after is not None:
        check = _second_throw_after(check, options.after)
    odds = odds_of(check)
    forecast = NO_FORECAST
    if roll:
        forecast = roll.stakes.forecast(odds)
    if options.json:
        described = {"system": system_name(game.id, setup)} | odds_json(check, odds, roll, forecast)
        if options.round:
            described["drops_this_round"] = fraction_text(down_this_round)
        print(json.dumps(described))
        return
    _print_odds(check, odds, forecast)
    if options.round:
        print(f"Down this round: {percent_or_unknown(down_this_round, places=2)}")


def _print_odds(check: Check, odds: Odds, forecast: Forecast) -> None:
    """Print a roll's formula, the chance of each outcome, and any further figures, as lines of text."""
    headline = check.formula
    if check.modifier_words:  # The reasons for its modifiers, such as an edge.
        headline += f" ({check.modifier_words})"
    lines = [headline, *outcome_lines(odds, forecast)]
    lines += [tally_line(tally) for tally in odds.tallies]
    print("\n".join(lines))
    if second_throw_of(check):
        chance = success_percent_text(odds_with_second_throw(check), places=2)
        print(f"{WITH_A_SECOND_THROW}: {chance}")


def _second_throw_after(check: Check, typed_faces: str) -> Check:
    """Return the check of the roller's second throw, for `odds --after`, given the faces of the first.

    Where the player could pick which dice to throw again, the rule's usual ones are taken.
    """
    if check.reroll is None or isinstance(check, Crowd):
        raise InputError("This roll has no second throw.")
    source = face_source_from_text(typed_faces)
    thrown = throw(check.actor_throw.dice, source)
    if isinstance(check, Contest):  # The opponent's faces come next. Throwing them puts them in ``source.draws``.
        actors_total = thrown.value + check.actor_throw.bonus
        throw(check.opponent_for(actors_total).dice, source, thrower=OPPONENT)
    source.finish()
    if refusal := check.reroll.refusal_for_dice(thrown.dice):
        raise InputError(refusal)
    second_check = check_of_reroll(check, source.draws, ACTOR)
    # The game's further figures are left out: those such as the chance with a re-roll would count on a third throw.
    return replace(second_check, figures_from_odds=lambda _: ())


def _chance_down_this_round(roll: ResolvedRoll, table: Table) -> Fraction | None:
    """Return the chance that a roll and its follow-ups drop the target, or None if there is no such chance to give.

    Prints a note for each ally who follows up, and one with the reason for a None.
    """
    if reason := why_no_matchup(roll):
        _print_note(reason)
        return None
    matchup = matchup_of(roll, table)
    target_stats = matchup.target.stats_in(roll.game.id)
    if not matchup.fight_rules.count_standing(target_stats):
        return Fraction(0)  # As with "expected_drops", whoever has already fallen cannot be dropped.
    odds = round_calculation(roll, matchup).work()
    for follow_up in odds.included_follow_ups:
        assert follow_up.move
        _print_note(f"{follow_up.character.name} follows up with {follow_up.move.name}")
    if odds.why_unknown:
        _print_note(odds.why_unknown.removesuffix("."))
    return odds.chance_down


def _print_note(note: str) -> None:
    """Print a remark on standard error, where it cannot spoil output that a program reads."""
    print(f"table-companion: {note}.", file=sys.stderr)


def _roll(options: Namespace) -> None:
    """Make a roll, store it in the campaign's history, and print it."""
    source = face_source_from_text(options.faces, options.seed)
    game: Game = options.game
    # A roll that needs no character is thrown before the campaign is opened, so that bad input never creates one.
    if options.move:
        thrown = None
    else:
        thrown = roll_game(game, game.flag_set.validated_setup(options.flags), source)
    with _campaign() as campaign:
        tables = _table_reader(campaign, game)
        if thrown:
            entry = Actions(tables).record(game, thrown, options.who)
        else:
            entry = _roll_move(options, tables, source)
        _print_roll(entry, tables, options.json)
        _print_cautions(game, entry)
        # Odds that were too slow to store with the roll are worked out now that it has been printed.
        owed = campaign.late_odds.newest_owed()
        if owed and owed.roll_id == entry.id:
            sys.stdout.flush()
            # If this fails they stay owed, and the roll has been made all the same.
            with suppress(StorageError):
                store_owed_odds(campaign, owed)


def _print_roll(entry: Entry, tables: TableReader, as_json: bool) -> None:
    """Print a roll as the GM sees it, in lines of text or as JSON."""
    view = gm_view(entry, tables.last_read)
    if as_json:
        print(json.dumps(ExportedRoll(entry, view).as_json()))
        return
    headline = view.outcome_label
    if view.detail:
        headline += f" ({view.detail})"
    lines = [headline, *view.arithmetic_lines]
    if view.damage:
        lines.append(view.damage)
    print(*lines, *view.results, *view.changes, sep="\n")


def _print_cautions(game: Game, entry: Entry) -> None:
    """Print a note wherever another tool would read a roll's notation differently."""
    assert entry.roll
    flags = entry.roll.flags
    notes: list[str] = []
    for control in game.controls:
        if isinstance(control, Notation) and control.key in flags:
            from companion.dice.notation.grammar import parse_rolls  # Imported late, as most games need no parser.

            for roll in parse_rolls(flags[control.key]):
                notes += roll.notes
    distinct_notes = dict.fromkeys(notes)
    for note in distinct_notes:
        _print_note(note)


def _roll_move(options: Namespace, tables: TableReader, source: FaceSource) -> Entry:
    """Roll a character's move. With --apply, the roll and what it does are stored together, or neither is."""
    actions = Actions(tables)
    roll = _resolve_move(options, tables)
    roll.refuse_if_unrollable()
    if not options.apply:
        return actions.roll(roll, source, pays=False)  # Without --apply, the move's cost is not paid.
    changes_the_roller = roll.move and (roll.move.spends or roll.move.aimed_at == SELF)
    targets_a_character = any(target.character for target in roll.targets)
    if not (changes_the_roller or targets_a_character):
        raise InputError("--apply needs a target. Name one with --at.")
    with tables.campaign.database.writing():
        # Rolling pays for the move, so the price is noted first, while the roller still has what they will spend.
        price = price_of(tables.read(), roll.game, roll.character, roll.move)
        entry = actions.roll(roll, source)
        has_something_to_apply = actions.applier.preview(entry, tables.read()) is not None
        if has_something_to_apply:
            entry = actions.applier.apply(entry)
    _warn_about_price(price, roll)
    _warn_about_partly_applied_hits(entry, tables)
    return entry


def _warn_about_price(price: Price, roll: ResolvedRoll) -> None:
    """Print any notes on what a move cost, and say which of its costs went unpaid."""
    notes = list(price_notes(price, roll.name))
    for counter in price.uncounted_counter_names:
        notes.append(f"{roll.character.name} has no {counter}, so none was paid")
    if price.shortage_words:
        notes.append("nothing was paid")
    for note in notes:
        _print_note(note)


def _warn_about_partly_applied_hits(entry: Entry, tables: TableReader) -> None:
    """Print a warning for each target whose damage is unknown, or whose effect the app could not wholly read."""
    for hit in hits_of(entry, tables.read()):
        if hit.has_unread_text and hit.character_id:
            print(f"table-companion: part of what it does to {hit.name} must be done by hand.", file=sys.stderr)
        if hit.damage_unknown:
            print(f"table-companion: the damage to {hit.name} is unknown, so none was taken off.", file=sys.stderr)


def _history(options: Namespace) -> None:
    """Print the campaign's history in the form that was asked for."""
    if options.form == "csv" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="")  # CSV has line endings of its own, which Windows would double.
    with _campaign() as campaign:
        form = options.form or "text"
        with_events = options.events or form in FORMS_WITH_EVENTS  # Events are changes such as damage taken.
        table = _table_reader(campaign).read()
        batches = exported_batches(campaign.history, table, options.secrets, with_events)
        for _progress, text in export(batches, form):
            sys.stdout.write(text)


def _characters(options: Namespace) -> None:
    """Print each character's name and moves, or their whole sheets as JSON."""
    with _campaign() as campaign:
        sheets = listed_characters(campaign.roster.everyone(), campaign.options.house_rules)
    if options.json:
        print(json.dumps(sheets))
        return
    for sheet in sheets:
        print(sheet["name"])
        moves = [*sheet["rolls"], *sheet.get("abilities", ())]  # A character file lists moves under both keys.
        for move in moves:
            print(f"  {move['name']} ({move['system']})")


def _import(options: Namespace) -> None:
    """Import files into the campaign and print a report. Raise at the end if any could not be read."""
    report = Report()
    paths = []
    for matches in options.paths:  # Each argument may be a pattern, so it was parsed into a list of paths.
        paths += matches
    with _campaign() as campaign:
        editor = Editor(_table_reader(campaign))
        for progress in editor.import_paths(paths, report):
            if sys.stderr.isatty():
                print(f"{progress:.0%}", end="\r", file=sys.stderr)
    details = report.details
    left_out = len(details) - _MOST_DETAILS
    if left_out > 0 and not options.details:
        details = [*details[:_MOST_DETAILS], f"… and {left_out} more: --details lists them all."]
    print(*details, report.summary, sep="\n")
    if report.error_messages:
        raise InputError("\n".join(["Not read:", *report.error_messages]))


_COMMANDS = {"odds": _odds, "roll": _roll, "history": _history, "characters": _characters, "import": _import}
