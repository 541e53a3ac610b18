"""What each command does."""

import io
import json
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing

from companion.cli.arguments import parse
from companion.dice.faces import face_source, parse_faces
from companion.errors import InputError, StorageError
from companion.systems.odds import odds_of
from companion.systems.report import outcome_lines
from companion.table.campaign import Campaign, first_campaign
from companion.table.files import data_folder


def run(arguments: Sequence[str]) -> int:
    """Returns 2 for bad input, and 1 when a file could not be used."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        options = parse(arguments)
        {"odds": _odds, "roll": _roll, "history": _history}[options.command](options)
        sys.stdout.flush()
    except (InputError, StorageError) as error:
        print(f"table-companion: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough; keep Python from complaining again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _campaign() -> closing[Campaign]:
    return closing(Campaign(first_campaign(data_folder())))


def _odds(options: Namespace) -> None:
    check = options.game.check(options.setup)
    odds = odds_of(check)
    if options.json:
        outcomes = [
            {"id": outcome.id, "label": outcome.label, "probability": str(chance)}
            for outcome, chance in odds.chances().items()
        ]
        print(json.dumps({"system": options.system, "outcomes": outcomes}))
    else:
        print(check.formula + (f" ({check.why})" if check.why else ""), *outcome_lines(odds), sep="\n")


def _roll(options: Namespace) -> None:
    source = face_source(None if options.faces is None else parse_faces(options.faces), options.seed)
    with _campaign() as campaign:
        entry = campaign.history.roll(options.game, options.setup, source, options.who)
    print(json.dumps(entry.as_json()) if options.json else "\n".join([entry.roll.label, *entry.roll.steps]))


def _history(options: Namespace) -> None:
    with _campaign() as campaign:
        entries = campaign.history.everything()
    if options.json:
        print(json.dumps([entry.as_json() for entry in entries]))
    for entry in [] if options.json else entries:
        print(f"{entry.at:%Y-%m-%d %H:%M}  {entry.title}: {entry.roll.label} ({entry.roll.summary})")
