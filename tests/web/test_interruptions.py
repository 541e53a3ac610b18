"""Seeded walks through taps, reloads, cut links, restarts and the GM's actions."""

import json
import re
from collections import Counter
from contextlib import ExitStack, closing
from random import Random

import pytest
from msgspec.structs import replace

from companion.gameplay.players.calling import open_calls
from companion.gameplay.players.seats import Lobby, Seat
from companion.games.registry import GAMES
from companion.launch import serve
from companion.web import api
from tests.gameplay.fight import listed_roll, sheet
from tests.gameplay.table import Laptop
from tests.statblocks import write
from tests.web.conftest import SKIP_A_SECOND, cut, tap, text
from tests.web.phone import Phone

MOVES = [
    listed_roll(name, "1 fire damage; M < 2 prone", most_targets=1, spends={"Surges": len(name) - 2})
    for name in ("Cut", "Stab")
]
# Notes what the page shows as Roll is tapped, and returns whether it could be tapped.
TAP_ROLL = """() => {
    const pressed = (selector) => document.querySelector(`${selector}[aria-pressed=true]`);
    const seen = {
        called: Boolean(document.querySelector("#odds h2.called")) && !pressed("#moves [data-key^=move]"),
        heading: document.querySelector("#odds h2").textContent,
        move: pressed("#moves [data-key^=move]")?.getAttribute("aria-label"),
        target: pressed("#targets .item")?.getAttribute("aria-label"),
        edges: Number(Boolean(pressed("#quick [aria-label=Edge]"))),
    };
    const waiting = () => JSON.parse(localStorage.outbox ?? "{}").requests ?? [];
    const before = waiting().length;
    document.querySelector("#roll").click();
    return waiting().length > before && [waiting().at(-1).body.request, seen];
}"""


class Walk:
    """Things that a player, their link and the GM do, none of which waits for the one before to be answered."""

    def __init__(self, page, host, chance):
        self.page = page
        self.host = host
        self.chance = chance
        self.seen_by_ticket = {}

    def step(self):
        weights = {self.tap_choice: 9, self.tap_roll: 6, self.mend_link: 5, self.call: 2}
        weights |= dict.fromkeys([self.cut_link, self.reload, self.restart, self.withdraw], 1)
        [chosen] = self.chance.choices(list(weights), weights.values())
        chosen()

    def tap_choice(self):
        name = self.chance.choice(["Cut", "Stab", "Ogre", "Imp", "Edge", "Edge"])
        self.page.evaluate("(name) => document.querySelector(`[aria-label=${name}]`)?.click()", name)

    def tap_roll(self):
        self.page.evaluate(SKIP_A_SECOND)
        if tapped := self.page.evaluate(TAP_ROLL):
            self.seen_by_ticket.update([tapped])

    def cut_link(self):
        cut(self.page)

    def mend_link(self):
        self.page.unroute_all(behavior="ignoreErrors")
        self.page.evaluate("dispatchEvent(new Event('online'))")
        text(self.page, "link").to_be_hidden()
        text(self.page, "verb").to_have_text("Roll")

    def reload(self):
        self.page.unroute_all(behavior="ignoreErrors")
        self.page.reload()
        text(self.page, "odds h2").to_be_visible()

    def restart(self):
        self.host.restart()
        self.tap_roll()
        self.host.click("Resume sharing")

    def call(self):
        if self.host.find("Secret").isChecked() != (self.chance.random() < 0.5):
            self.host.click("Secret")
        self.host.click(self.chance.choice(["Cut", "Stab"]), "Call for this roll")

    def withdraw(self):
        if self.host.all("Withdraw a call"):
            self.host.click("Withdraw a call")


@pytest.mark.parametrize("seed", [1, 2])
def test_every_stored_roll_is_the_one_that_its_player_last_saw(page, host, cli, tmp_path, seed):
    host.choose("Rules", "Draw Steel")
    foes = [sheet(name, foe=True, max_stamina=999) for name in ("Ogre", "Imp")]
    cli("import", write(tmp_path / "fight.json", [sheet("Wren", *MOVES), *foes]))
    host.wait(lambda: bool(host.all("Wren")))
    host.click("Phones are on", "Wren", "Close", "Wren")
    tap(page, "Table", "Play someone else", "Give up", "Wren")
    text(page, "odds h2").to_have_text("Cut")
    walk = Walk(page, host, Random(seed))
    for _ in range(70):
        walk.step()
    walk.mend_link()

    history = host.window.context.campaign.stored.history
    stored = [history.entry(number, secrets=True) for number in range(1, history.newest_id() + 1)]
    assert len(stored) >= 4
    assert max(Counter(entry.origin.ticket for entry in stored).values()) == 1
    for entry in stored:
        seen = walk.seen_by_ticket[entry.origin.ticket]
        assert entry.roll.flags["edges"] == seen["edges"]
        if not seen["called"]:
            assert (entry.move_name, [*entry.origin.member_ids, None][0], entry.secret) == (
                seen["move"],
                seen.get("target"),
                False,
            )
        elif entry.secret:
            assert seen["heading"] == "The GM calls for a secret roll"
        else:
            assert seen["heading"] == f"The GM calls for {entry.move_name}"


class World:
    """A laptop and Wren's phone. Two worlds differ only in what the GM keeps secret, which ``secrets`` decides."""

    def __init__(self, folder, secrets):
        self.secrets = secrets
        self.laptop = Laptop(folder)
        self.laptop.set(edition="released")
        pick = secrets.randint
        ogre = sheet(
            "Ogre", *MOVES, foe=True, might=pick(-1, 4), max_stamina=pick(900, 999), immunities={"fire": pick(1, 3)}
        )
        lurker = sheet("Lurker", *MOVES, foe=True, might=pick(-1, 4)) | {"hidden": True}
        self.laptop.seat(sheet("Wren", *MOVES, counters={"Surges": 3}), ogre, lurker)
        self.laptop.edit(
            lambda editor: editor.update_characters(
                "open", [self.wren], lambda hero: replace(hero, open_to_phones=True)
            )
        )
        self.phone = Phone(port=0)
        self.phone.token = "seated"
        self.start()

    @property
    def wren(self):
        return self.laptop.character("Wren").id

    def start(self):
        lobby = Lobby(self.laptop.session.campaign.path, GAMES, seats=[Seat("seated", "", self.wren)])
        self.server = serve(lobby, "127.0.0.1", 0)
        self.phone.port = self.server.port

    def close(self):
        self.server.stop()
        self.laptop.close()

    def set_up_a_secret(self, who):
        self.laptop.secret()
        self.laptop.pick(who, self.secrets.choice(["Cut", "Stab", "Might", "Agility"]))
        self.laptop.set(banes=self.secrets.randint(0, 2))
        if self.laptop.now.kind == "test":
            self.laptop.set(difficulty=self.secrets.choice(["easy", "hard"]))

    def step(self, name, number):
        """Returns whatever the phone is answered."""
        laptop, phone = self.laptop, self.phone
        form = phone.ask("form")[1]
        asked = {"request": f"step {number}", "serial": form["serial"]}
        if name == "secret call":
            if open_call := open_calls(laptop.session.campaign).get(self.wren):
                laptop.session.campaign.phones.end_call(open_call.id)
            self.set_up_a_secret("Wren")
            laptop.session.call_for_roll([self.wren])
        elif name == "secret roll":
            self.set_up_a_secret(self.secrets.choice(["Ogre", "Lurker"]))
            laptop.roll()
        elif name == "wound":
            laptop.hurt("Ogre", self.secrets.randint(0, 9))
        elif name == "restart":
            self.server.stop()
            self.start()
            assert phone.ask("form")[1]["serial"] == form["serial"]
        elif name == "roll twice":
            faces = {"faces": "6 6"} if form["real_dice"] else {}
            return [phone.ask("roll", asked | faces) for _ in "ab"]
        elif name == "edge":
            return phone.ask("change", asked | {"change": ["edges", number % 3]})
        else:
            return phone.ask("change", asked | {"move": form["moves"][number % 2]["id"], "only_target": self.wren + 1})
        return None

    def heard(self, name, number):
        answers = [self.step(name, number), self.phone.ask("form"), self.phone.ask("news")]
        return re.sub(r'"(serial|version|visibility|time)": "[^"]*"', "", json.dumps(answers))


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.slow
def test_no_phones_data_differs_between_two_secrets(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(api, "BURST", 10_000)
    chance = Random(seed)
    with ExitStack() as stack:
        one, other = (stack.enter_context(closing(World(tmp_path / name, Random(f"{name} {seed}")))) for name in "ab")
        for number in range(40):
            name = chance.choice(["secret call", "secret roll", "wound", "restart", "roll twice", "edge", "move"])
            assert one.heard(name, number) == other.heard(name, number), name
        assert one.laptop.session.campaign.history.newest_id() >= 4
