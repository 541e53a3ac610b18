"""Random evenings of choosing, editing, undoing, rolling and restarting, played at two tables at once.

The tables differ only in their secrets: who rolled, with what, against what, and how the dice fell.
"""

import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from msgspec.structs import replace

from companion.dice.faces import RandomFaces
from companion.engine.controls import Choice, Number
from companion.engine.odds import odds_of
from companion.errors import InputError
from companion.gameplay.audience import Audience
from companion.gameplay.history.roll_view import roll_view, title_of
from companion.gameplay.odds.planned_view import planned_view
from companion.web.forms import form_of
from tests.gameplay.table import KUNG_FU, POWER, RUNEPUNK, Laptop

KORVA, TAM, OGRE, IMP = 2, 3, 4, 5
places, people = st.integers(0, 30), st.sampled_from([1, KORVA, TAM, OGRE, IMP])


def one_of(items, place):
    items = list(items)
    return items[place % len(items)]


def value_for(control, place):
    if isinstance(control, Choice):
        return one_of(control.options, place)
    return (
        one_of(range(max(control.low, -2), min(control.high, 3) + 1), place)
        if isinstance(control, Number)
        else place % 2 == 0
    )


def choose_move(laptop, place):
    laptop.choose(lambda now: now.with_move(one_of([*now.moves, None], place)))


def set_control(laptop, place, value):
    offered = [each for each in laptop.now.controls if each.control.key != "exploding"]
    if offered:
        control = one_of(offered, place).control
        laptop.session.set_value(control.key, value_for(control, value))


def rollable(laptop):
    with suppress(InputError):
        return laptop.shown.check
    return None


class Evening(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.laptops = [Laptop(Path(self.folder.name, name)) for name in "ab"]
        for laptop in self.laptops:
            laptop.seat_the_party()

    def teardown(self):
        for laptop in self.laptops:
            laptop.close()
        self.folder.cleanup()

    def both(self, step):
        for laptop in self.laptops:
            with suppress(InputError):
                step(laptop)

    @rule(who=people, system=st.sampled_from([POWER, RUNEPUNK, KUNG_FU]), place=places)
    def choose(self, who, system, place):
        self.both(lambda laptop: laptop.choose(lambda now: now.with_character(who).with_game(system)))
        self.both(lambda laptop: choose_move(laptop, place))

    @rule(kind=st.sampled_from(["ability", "test", "save"]))
    def choose_kind(self, kind):
        self.both(lambda laptop: laptop.choose(lambda now: now.with_kind(kind)))

    @rule(whom=st.lists(people, max_size=3), chosen=st.booleans())
    def ring(self, whom, chosen):
        self.both(lambda laptop: laptop.choose(lambda now: now.with_characters_targeted(dict.fromkeys(whom), chosen)))

    @rule(place=places, value=places)
    def set_a_control(self, place, value):
        # Which controls are on offer follows the scene, which the tables may no longer share.
        offers = [[each.control.key for each in laptop.now.controls] for laptop in self.laptops]
        if offers[0] == offers[1]:
            self.both(lambda laptop: set_control(laptop, place, value))

    @rule(
        who=st.sampled_from(["Korva", "Tam", "Ogre"]),
        stat=st.sampled_from([(POWER, "might"), (POWER, "agility"), (KUNG_FU, "power_level")]),
        value=st.integers(1, 5),
    )
    def edit_a_sheet(self, who, stat, value):
        self.both(lambda laptop: laptop.character(who) and laptop.set_stat(who, *stat, value))

    @rule(who=st.sampled_from([KORVA, OGRE]), place=places)
    def delete_a_move(self, who, place):
        def without(character):
            return replace(character, moves=character.moves[: place % 6] + character.moves[place % 6 + 1 :])

        self.both(lambda laptop: laptop.edit(lambda editor: editor.update_characters("delete", [who], without)))

    @rule(redo=st.booleans())
    def undo(self, redo):
        self.both(lambda laptop: laptop.edit(lambda editor: editor.journal.undo_or_redo(undoing=not redo)))

    @rule(killed=st.booleans())
    def restart(self, killed):
        self.both(lambda laptop: laptop.restart(killed))

    @rule()
    def switch_secret_on_and_off(self):
        self.both(lambda laptop: (laptop.secret(), laptop.secret(False)))

    @rule(seed=places)
    def roll_openly(self, seed):
        """An open roll tells what it used, so it is made only if it is the same at both tables."""
        first, second = self.laptops
        if rollable(first) and first.shown.fingerprint == second.shown.fingerprint:
            for laptop in self.laptops:
                self.check_stored(laptop, RandomFaces(seed))

    @rule()
    def set_a_new_scene_and_show_it(self):
        self.both(lambda laptop: laptop.choose(lambda now: now.with_scene(replace(now.scene, values={}, targets={}))))
        self.both(lambda laptop: laptop.session.show_to_players())

    @rule(secrets=st.tuples(*[st.tuples(people, places, places, places)] * 2), by_phone=st.booleans())
    def roll_in_secret(self, secrets, by_phone):
        if by_phone and KORVA not in self.laptops[0].session.table.characters_open_to_phones:
            return
        for laptop, (who, place, control, value) in zip(self.laptops, secrets, strict=True):
            was = laptop.now
            laptop.secret()
            laptop.choose(lambda now, who=who: now.with_character(KORVA if by_phone else who))
            choose_move(laptop, place)
            scene = [each.control for each in laptop.now.controls if each.layer.value == "scene"]
            if scene:
                laptop.session.set_value(one_of(scene, control).key, value_for(one_of(scene, control), value))
            if not rollable(laptop):
                laptop.choose(lambda now: now.with_scene(replace(now.scene, values={}, targets={})))
            if by_phone:
                laptop.session.call_for_roll([KORVA])
            else:
                self.check_stored(laptop, RandomFaces(value))
            # The GM goes back to whoever was rolling. The scene stays as the secret left it.
            laptop.choose(lambda now, was=was: was.with_scene(now.scene))

    def check_stored(self, laptop, source):
        """The stored roll is the one that was shown."""
        shown = laptop.shown
        odds = odds_of(shown.check)
        entry = laptop.session.roll(shown, source)
        laptop.session.refresh()
        stored = laptop.session.campaign.history.entry(entry.id, secrets=True)
        assert title_of(stored) == f"{shown.character.name} · {shown.heading}"
        assert shown.game.check(shown.game.setup_of(stored.roll)).formula == shown.check.formula
        assert (
            odds_of(shown.game.check(shown.game.setup_of(stored.roll))).chance_by_outcome_id()
            == odds.chance_by_outcome_id()
        )

    @invariant()
    def a_move_agrees_with_its_sheet(self):
        for laptop in self.laptops:
            roll, sheets = laptop.shown, {each.id: each for each in laptop.session.campaign.roster.everyone()}
            rollers = [(roll.character, roll.move, roll.setup)] if roll.setup.get("group") is None else []
            members = roll.setup.get("group") or roll.setup.get("team") or []
            if members:
                rollers += [
                    (t.character, t.move, roll.game.whole_setup_from(m))
                    for t, m in zip(roll.targets, members, strict=True)
                ]
            for character, move, setup in rollers:
                stats = sheets[character.id].stats.get(roll.game.id, {})
                scores = [stats[key] for key in (move.stats_to_add if move else ()) if key in stats]
                if scores and setup["kind"] != "save":
                    assert setup["characteristic"] == max(scores)
                if "power_level" in stats and setup["target"] is None:
                    assert setup["power_level"] == stats["power_level"]

    @invariant()
    def no_players_view_differs(self):
        first, second = map(self.players_views, self.laptops)
        assert first == second

    def players_views(self, laptop):
        table, history = laptop.session.table, laptop.session.campaign.history
        planned = planned_view(laptop.shown, "", Audience(table), laptop.session.concealed)
        entries = [history.entry(number) for number in range(1, history.newest_id() + 1)]
        rolls = [roll_view(entry, Audience(table, player_id=who)) for entry in entries for who in (None, KORVA, TAM)]
        form = None
        if KORVA in table.characters_open_to_phones and laptop.session.campaign.phones.call_json_by_id():
            form = form_of(laptop.phone(table.characters[KORVA].name)) | {"serial": None}
            laptop.session.campaign.phones.clear()
        return planned, [replace(each, at=None) for each in rolls], form


TestEvening = Evening.TestCase
TestEvening.settings = settings(max_examples=25, stateful_step_count=30)
