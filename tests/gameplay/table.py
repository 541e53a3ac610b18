"""Works a session as the window does, by name, with no Qt."""

from msgspec.structs import replace

from companion.dice.faces import RandomFaces, TypedFaces
from companion.engine.conditions import Condition
from companion.engine.counters import FOES_SIDE, HEROES_SIDE
from companion.engine.moves import Move
from companion.engine.odds import odds_of
from companion.exchange.report import Report
from companion.gameplay.audience import Audience
from companion.gameplay.fight import by_hand, counting, monsters
from companion.gameplay.fight.turns import change_starting_round, next_turn_change
from companion.gameplay.history.roll_view import gm_view, roll_view
from companion.gameplay.odds.planned_view import planned_view
from companion.gameplay.players.calling import open_calls
from companion.gameplay.players.player import Choices, PlayerSession
from companion.gameplay.session import Session
from companion.games.registry import GAMES
from companion.storage.campaign import current_campaign
from companion.storage.characters import Character
from companion.storage.settings import Settings
from tests.statblocks import write

POWER, RUNEPUNK, KUNG_FU = "power-roll", "runepunk", "kung-fu"


def move(name, system, uses=(), effects=None, **flags):
    return Move(
        name=name,
        system=system,
        stats_to_add=uses,
        outcome_texts=effects or {},
        setup=GAMES[system].flag_set.setup_from_saved_move_flags(flags),
    )


PARTY = [
    Character(
        name="Korva",
        open_to_phones=True,
        stats={POWER: {"might": 2, "agility": 1, "skills": ["Climb"]}, KUNG_FU: {"power_level": 2}},
        trackers={RUNEPUNK: {"counters": {"Re-rolls": 1}}},
        moves=(
            move("Hammer", POWER, ("might", "agility"), {"tier_1": "3 damage", "tier_2": "6 damage", "tier_3": "9"}),
            move("Axe", POWER, ("agility",), bonus=1),
            move("Sneak", RUNEPUNK, modifier=4),
            move("Pistols", RUNEPUNK, modifier=1),
            move("Fist", KUNG_FU, die=10),
            move("Whip", KUNG_FU, die=6),
        ),
    ),
    Character(
        name="Tam",
        open_to_phones=True,
        stats={POWER: {"might": -1, "agility": 3}},
        moves=(move("Knives", POWER, ("agility",)), move("Crane", KUNG_FU, die=12)),
    ),
    Character(
        name="Ogre",
        foe=True,
        stats={POWER: {"might": 4}, KUNG_FU: {"power_level": 2, "champion": True}},
        trackers={RUNEPUNK: {"counters": {"Re-rolls": 2}}},
        moves=(
            move("Club", POWER, ("might",), {"tier_3": "12 damage"}),
            move("Notice", RUNEPUNK, modifier=2),
            move("Smash", KUNG_FU, die=10),
            move("Bellow", KUNG_FU, die=4),
        ),
    ),
    Character(name="Imp", foe=True, moves=(move("Bite", KUNG_FU, die=6),)),
]


class Laptop:
    def __init__(self, folder, games=GAMES):
        self.folder = folder
        self.games = games
        self.start()

    def start(self):
        self.settings = Settings(self.folder)
        self.session = Session(current_campaign(self.settings), lambda: self.games, lambda: False)
        self.session.refresh()
        self.session.resume(self.settings.preferences, same_campaign=True)

    def close(self):
        self.session.campaign.close()

    def restart(self, killed=False):
        if not killed:
            self.settings.update(**self.session.preferences_to_save())
        self.close()
        self.start()

    def seat_the_party(self):
        for character in PARTY:
            self.edit(lambda editor, character=character: editor.add(character))
        self.set(edition="released")

    @property
    def now(self):
        return self.session.selection

    @property
    def shown(self):
        return self.now.resolved

    @property
    def formula(self):
        return self.shown.check.formula

    def character(self, name):
        return self.session.table.character_named(name)

    def choose(self, choice):
        self.session.select(choice(self.now))

    def pick(self, who, move_name):
        """Chooses a saved move in any game, or a standard one in the game in hand."""
        self.choose(lambda now: now.with_character(self.character(who).id))
        moves = (*self.character(who).moves, *self.now.moves)
        self.choose(lambda now: now.with_move(next(each for each in moves if each.name == move_name)))

    def target(self, *names):
        self.choose(
            lambda now: now.with_targets(()).with_characters_targeted([self.character(n).id for n in names], True)
        )

    def set(self, **values):
        for key, value in values.items():
            self.session.set_value(key, value)

    def secret(self, on=True):
        self.choose(lambda now: now.with_secret(on))

    def roll(self, *faces):
        entry = self.session.roll(self.shown, TypedFaces(faces) if faces else RandomFaces(1))
        self.session.refresh()
        return entry

    def edit(self, change):
        try:
            return change(self.session.editor)
        finally:
            self.session.refresh()

    def set_stat(self, who, system, key, value):
        opened = self.character(who)
        self.edit(lambda editor: editor.edit_character("change a stat", opened, opened.with_stat(system, key, value)))

    def set_move(self, who, name, /, **changes):
        opened = self.character(who)
        edited = opened.with_move(replace(opened.move_named(name), **changes))
        self.edit(lambda editor: editor.edit_character("change a move", opened, edited))

    def act(self, action):
        try:
            return action(self.session.actions)
        finally:
            self.session.refresh()

    def stored(self, entry):
        return self.session.campaign.history.entry(entry.id)

    def amend(self, entry, /, *faces, **changes):
        entry = self.stored(entry)
        setup = self.session.table.game(entry.system).setup_of(entry.roll) | changes
        return self.act(lambda actions: actions.amend(entry, setup, TypedFaces(faces)))

    def apply(self, entry, *extras, **adjustments):
        """Each keyword is a target's name, with the adjustment to their hit."""
        return self.act(lambda _: self.session.actions.applier.apply(entry, extras, adjustments))

    def offer(self, entry, *extras):
        return self.session.actions.applier.preview(self.stored(entry), self.session.table, extras)

    def take_back(self, entry):
        return self.act(lambda actions: actions.applier.take_back(entry.id))

    def correct(self, entry):
        return self.act(lambda actions: actions.applier.correct(entry.id))

    def void(self, entry, voided=True):
        return self.act(lambda actions: actions.void(entry.id, voided))

    def reroll(self, entry, *faces, side=""):
        return self.act(lambda _: self.session.reroll(entry.id, side, TypedFaces(faces)))

    def undo(self):
        return self.edit(lambda editor: editor.journal.undo_or_redo(undoing=True))

    def redo(self):
        return self.edit(lambda editor: editor.journal.undo_or_redo(undoing=False))

    def edit_wounds(self, change, who, *arguments):
        """Changes a creature's Stamina or conditions with one of the functions of ``by_hand``."""
        return self.edit(lambda editor: change(editor, self.character(who), self.games[POWER], *arguments))

    def hurt(self, who, amount, damage_type=""):
        return self.edit_wounds(by_hand.hurt, who, amount, damage_type)

    def heal(self, who, amount):
        return self.edit_wounds(by_hand.heal, who, amount)

    def inflict(self, who, condition, ends="save", source=None):
        source_id = source and self.character(source).id
        return self.edit_wounds(by_hand.inflict, who, Condition(condition, source=source_id, ends=ends))

    def rename(self, who, name):
        opened = self.character(who)
        self.edit(lambda editor: editor.edit_character("rename", opened, replace(opened, name=name)))

    def clear_foes(self):
        self.edit(lambda editor: editor.update_from_table("clear the foes", monsters.foes_sent_away))

    def bring(self, name):
        self.edit(
            lambda editor: editor.update_from_table(
                "bring", lambda table: monsters.characters_to_bring(table, table.character_named(name).id, 1)
            )
        )

    def seat(self, *characters):
        """Imports characters that are laid out as in a character file."""
        file = write(self.folder / "seated.json", [{"rolls": []} | each for each in characters])
        self.import_files(file)

    def import_files(self, *paths):
        report = Report()
        self.edit(lambda editor: list(editor.import_paths(paths, report)))
        assert not report.error_messages
        return report

    def start_fight(self, system=POWER):
        self.act(lambda _: self.session.turns.start_fight(self.games[system]))

    def end_fight(self, with_award=False):
        self.act(lambda _: self.session.turns.end_fight(self.games[POWER], with_award))

    def turn(self, who, *faces, system=POWER):
        """Presses the turn button while someone is chosen, and returns what it said."""
        change = next_turn_change(self.session.table, self.games[system], self.character(who))
        self.act(lambda _: self.session.turns.advance(change, TypedFaces(faces)))
        return change.words

    def next_round(self):
        change = change_starting_round(self.session.table, self.games[POWER])
        self.act(lambda _: self.session.turns.advance(change, TypedFaces(())))

    def count(self, who, counter):
        self.session.refresh()
        holder = FOES_SIDE if who == "foes" else self.character(who).id
        return self.session.table.counter_value(holder, POWER, counter)

    def set_tokens(self, count):
        self.edit(lambda editor: counting.set_counter(editor, HEROES_SIDE, self.games[POWER], "Hero tokens", count))

    @property
    def tokens(self):
        self.session.refresh()
        return self.session.table.counter_value(HEROES_SIDE, POWER, "Hero tokens")

    def state(self, who="Ogre", system=POWER):
        """What the roster says under a name."""
        self.session.refresh()
        character = self.character(who)
        return self.games[system].state_line(character.stats_in(system), character.foe)

    def phone(self, who):
        """A new session for a player, showing any roll that the GM is calling for."""
        player_id = self.character(who).id
        call = open_calls(self.session.campaign).get(player_id)
        player = PlayerSession(self.session.table, player_id, Choices(), call)
        player.catch_up(self.session.table, call, answers={})
        return player

    def view(self, entry):
        """A stored roll as the GM now sees it."""
        return gm_view(self.stored(entry), self.session.table)

    def display(self):
        """What the player display shows of the roll in hand."""
        audience = Audience(self.session.table)
        return planned_view(self.shown, odds_of(self.shown.check), audience, self.session.concealed)

    def seen_by(self, who, entry):
        """A stored roll as a player sees it; or, with no name, as the player display does."""
        entry = self.session.campaign.history.entry(entry.id)
        return roll_view(entry, Audience(self.session.table, player_id=self.character(who).id if who else None))
