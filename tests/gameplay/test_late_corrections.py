"""Random fights with late corrections, each beside a second table at which only the right things were ever done."""

import tempfile
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from msgspec.structs import replace

from companion.errors import InputError
from companion.gameplay.fight import by_hand
from companion.storage.characters import Character
from tests.gameplay.table import POWER, Laptop, move

TEXTS = {
    "tier_1": "4 damage; slowed (save ends)",
    "tier_2": "7 fire damage; taunted",
    "tier_3": "2 damage; frightened and fire weakness 3 (save ends)",
}
KORVA, OGRE, SQUAD = 2, 3, 4
CREATURES = [
    Character(name="Korva", stats={POWER: {"might": 1, "max_stamina": 20}}),
    Character(name="Ogre", foe=True, stats={POWER: {"might": 1, "max_stamina": 20, "immunities": {"fire": 1}}}),
    Character(name="Rats", foe=True, stats={POWER: {"might": 1, "max_stamina": 5, "minions": 4}}),
]
creatures, tiers, places = st.sampled_from([KORVA, KORVA, OGRE, SQUAD]), st.integers(1, 3), st.integers(0, 20)


def open_table(folder):
    laptop = Laptop(folder)
    with laptop.session.campaign.database.writing():
        for creature in CREATURES:
            laptop.edit(lambda editor, new=creature: editor.add(new.with_move(move("Hit", POWER, effects=TEXTS))))
        laptop.set(edition="released")
    return laptop


def name_of(laptop, character_id):
    return laptop.session.table.characters[character_id].name


def hit(laptop, by, at, tier):
    laptop.pick(name_of(laptop, by), "Hit")
    laptop.target(name_of(laptop, at))
    laptop.set(tier=tier)
    return laptop.apply(laptop.roll(5, 5))


def pass_save(laptop, who, against):
    laptop.choose(lambda now: now.with_character(who))
    if any(each.name == f"Save against {against}" for each in laptop.now.moves):
        laptop.pick(name_of(laptop, who), f"Save against {against}")
        laptop.roll(10)


def spend_token(laptop):
    laptop.choose(lambda now: now.with_character(KORVA))
    laptop.pick(name_of(laptop, KORVA), "Might")
    return laptop.reroll(laptop.roll(1, 1), 2, 2)


def by_name(method):
    return lambda laptop, who, *rest: method(laptop, name_of(laptop, who), *rest)


def trackers(laptop):
    laptop.session.refresh()
    return [each.trackers for each in laptop.session.table.characters.values()], laptop.tokens


class Deed(NamedTuple):
    """Something that was done. One that has been taken back no longer ``stands``, but keeps its place."""

    action: object
    arguments: tuple
    entry: object
    event_id: int
    stands: bool = True


class LateCorrections(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.laptop = open_table(Path(self.folder.name, "played"))
        self.first_step = self.last_step()
        self.deeds_by_step = {self.first_step: ()}
        self.corrected = False

    def teardown(self):
        self.laptop.close()
        self.folder.cleanup()

    def last_step(self):
        return self.laptop.session.campaign.edits.next_to_undo_or_redo(undoing=True).id

    @property
    def deeds(self):
        """What was rightly done, as of the undo history's latest step."""
        return self.deeds_by_step[self.last_step()]

    def do(self, action, *arguments):
        deeds, step = self.deeds, self.last_step()
        with suppress(InputError):
            entry = action(self.laptop, *arguments)
            event_id = self.laptop.session.campaign.database.value("SELECT max(id) FROM events")
            if self.last_step() != step:
                self.deeds_by_step[self.last_step()] = (*deeds, Deed(action, arguments, entry, event_id))

    def correct(self, old, correction, **changes):
        """Makes a correction of one step, unless it is refused, and notes what the deed should have been."""
        deeds = self.deeds
        with suppress(InputError):
            correction()
            self.deeds_by_step[self.last_step()] = tuple(old._replace(**changes) if d is old else d for d in deeds)
            self.corrected = True

    def one_of(self, place, *actions, standing=True):
        found = [deed for deed in self.deeds if deed.action in actions and (deed.stands or not standing)]
        return found[place % len(found)] if found else None

    def seated(self, *characters):
        return all(each in self.laptop.session.table.characters_at_table for each in characters)

    @initialize(tokens=st.integers(0, 2))
    def begin(self, tokens):
        self.do(Laptop.set_tokens, tokens)
        self.do(hit, OGRE, KORVA, 3)
        self.do(hit, KORVA, SQUAD, 1)

    @rule(by=creatures, at=creatures, tier=tiers)
    def hit(self, by, at, tier):
        if by != at and self.seated(by, at):
            self.do(hit, by, at, tier)

    @rule(who=creatures, amount=st.integers(1, 9), kind=st.sampled_from(["heal", "", "fire"]))
    def by_hand(self, who, amount, kind):
        if kind == "heal":
            self.do(HEAL, who, amount)
        else:
            self.do(HURT, who, amount, kind)

    @rule(who=creatures, name=st.sampled_from(["slowed", "prone"]), ends=st.sampled_from(["", "save"]))
    def inflict(self, who, name, ends):
        self.do(INFLICT, who, name, ends)

    @rule(who=creatures, against=st.sampled_from(["slowed", "frightened and fire weakness 3"]))
    def save(self, who, against):
        if self.seated(who):
            self.do(pass_save, who, against)

    @rule(count=st.integers(0, 2), spending=st.booleans())
    def tokens(self, count, spending):
        if spending:
            self.do(spend_token)
        else:
            self.do(Laptop.set_tokens, count)

    @rule(who=creatures)
    def rename(self, who):
        self.do(RENAME, who, name_of(self.laptop, who) + "a")

    @rule()
    def send_away_or_bring(self):
        self.do(move_the_ogre)

    @rule(place=places, tier=tiers)
    def amend(self, place, tier):
        if deed := self.one_of(place, hit):
            with suppress(InputError):
                self.laptop.amend(deed.entry, tier=tier)
                arguments = (*deed.arguments[:2], tier)
                self.correct(deed, lambda: self.laptop.correct(deed.entry), arguments=arguments)

    @rule(place=places, voiding=st.booleans())
    def take_back(self, place, voiding):
        if deed := self.one_of(place, hit):
            if voiding:
                self.correct(deed, lambda: self.laptop.void(deed.entry))
                deed = next(each for each in self.deeds if each.event_id == deed.event_id)
                self.correct(deed, lambda: self.laptop.correct(deed.entry), stands=False)
            else:
                self.correct(deed, lambda: self.laptop.take_back(deed.entry), stands=False)

    @rule(place=places)
    def void_a_reroll_or_bring_it_back(self, place):
        if deed := self.one_of(place, spend_token, standing=False):
            self.correct(deed, lambda: self.laptop.void(deed.entry, deed.stands), stands=not deed.stands)

    @rule(place=places)
    def strike_by_hand_or_bring_it_back(self, place):
        if deed := self.one_of(place, HURT, HEAL, INFLICT, Laptop.set_tokens, standing=False):

            def toggle(editor):
                by_hand.set_struck(editor, deed.event_id, deed.stands)

            self.correct(deed, lambda: self.laptop.edit(toggle), stands=not deed.stands)

    @precondition(lambda self: self.last_step() != self.first_step)
    @rule()
    def undo(self):
        self.laptop.undo()
        self.corrected = True

    @rule()
    def redo(self):
        self.corrected = bool(self.laptop.redo())

    @rule()
    def restart(self):
        self.laptop.restart(killed=True)
        self.corrected = True

    @invariant()
    def the_table_is_as_if_the_right_thing_had_been_done(self):
        if not self.corrected:
            return
        self.corrected = False
        with tempfile.TemporaryDirectory() as folder, closing(open_table(Path(folder))) as right:
            with right.session.campaign.database.writing():
                for deed in self.deeds:
                    if deed.stands:
                        deed.action(right, *deed.arguments)
            assert trackers(self.laptop) == trackers(right)


def move_the_ogre(laptop):
    laptop.edit(
        lambda editor: editor.update_characters("move", [OGRE], lambda ogre: replace(ogre, at_table=not ogre.at_table))
    )


HURT, HEAL, INFLICT, RENAME = map(by_name, (Laptop.hurt, Laptop.heal, Laptop.inflict, Laptop.rename))
TestLateCorrections = LateCorrections.TestCase
TestLateCorrections.settings = settings(max_examples=25, stateful_step_count=30)
