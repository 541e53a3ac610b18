import asyncio
import gc
import itertools
import json
import re
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import aiohttp
import pytest
from msgspec.structs import replace

from companion.dice.faces import TypedFaces
from companion.errors import InputError
from companion.gameplay.choosing.request import RollRequest, Target
from companion.gameplay.choosing.resolving import resolve
from companion.gameplay.players.seats import Lobby
from companion.gameplay.rolls.actions import Actions
from companion.gameplay.table import TableReader
from companion.games.registry import GAMES
from companion.launch import serve
from companion.storage.campaign import current_campaign
from companion.storage.characters import Character
from companion.storage.database import json_text
from companion.storage.settings import Settings
from companion.web import api
from tests.web.phone import Phone

KORVA, OTHER, VILLAIN, IMP = 2, 3, 4, 5


@pytest.fixture
def campaign(sheets, folder):
    with closing(current_campaign(Settings(folder))) as opened:
        # The GM and the monster are marked too, as a damaged file might have them.
        opened.roster.put(replace(each, open_to_phones=each.id != VILLAIN) for each in opened.roster.not_deleted())
        yield opened


@pytest.fixture
def lobby(campaign):
    return Lobby(campaign.path, GAMES)


@pytest.fixture
def port(lobby):
    server = serve(lobby, "127.0.0.1", 0)
    yield server.port
    server.stop()


@pytest.fixture
def phone(port, lobby):
    return Phone(port, lobby.code, KORVA)


def call(campaign, request):
    campaign.phones.put_call(request.character_id, json_text(request))


def record(campaign, character=1, secret=False):
    tables = TableReader(campaign, lambda: GAMES)
    move = next((each.id for each in tables.read().characters[character].moves), None)
    request = RollRequest(system="power-roll", character_id=character, move_id=move, secret=secret)
    return Actions(tables).roll(resolve(request, tables.read()), TypedFaces([9, 8]))


def test_without_the_code_there_is_no_data(port, lobby):
    stranger = Phone(port)
    for token in ("", lobby.code):
        stranger.token = token
        for path, body in (
            ("news", None),
            ("sit", {}),
            ("form", None),
            ("change", {}),
            ("roll", {}),
            ("join", {"code": "gü€ss"}),
        ):
            status, answer = stranger.ask(path, body)
            assert (status, list(answer)) == (401, ["error"])


def test_a_removed_phone_cannot_come_back_and_the_others_stay(port, lobby, phone):
    other, old_code = Phone(port, lobby.code, OTHER), lobby.code
    lobby.remove(lobby.seat(phone.token))
    assert phone.ask("news")[0] == phone.ask("join", {"code": old_code})[0] == 401
    assert other.roll()[0] == 200


@pytest.mark.parametrize("header", [{"Host": "other.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}])
def test_a_foreign_host_or_origin_is_refused(phone, header):
    assert phone.ask("news", **header)[0] == 403


def test_responses_carry_a_content_security_policy_and_only_json_is_taken(phone):
    assert phone.ask("sit", {"character": None}, **{"Content-Type": "text/plain"})[0] == 415
    assert "default-src 'self'" in phone.response.getheader("Content-Security-Policy")


def test_a_player_rolls_only_for_their_own_open_character(port, lobby, phone, campaign):
    other = Phone(port, lobby.code)
    assert [other.ask("sit", {"character": each})[0] for each in (1, VILLAIN, IMP, KORVA)] == [403, 403, 403, 200]
    assert other.roll()[0] == 403
    assert phone.roll(character=OTHER)[0] == phone.roll(secret=True)[0] == 400
    assert phone.roll(reroll=record(campaign).id)[0] == 403
    assert phone.ask("amend", {})[0] == phone.ask("void", {})[0] == 404


def test_a_character_who_is_closed_to_players_can_no_longer_be_rolled(phone, campaign):
    news, deadline = phone.ask("news")[1], time.monotonic() + 10
    campaign.roster.put(replace(each, open_to_phones=False) for each in campaign.roster.not_deleted())
    while news.get("table", {"me": True})["me"]:
        assert time.monotonic() < deadline
        news = phone.ask(f"news?after={news['after']}&version={news['version']}")[1]
    assert phone.roll()[0] == 403
    assert campaign.history.newest_id() == 0


def test_a_player_is_told_why_they_cannot_reroll_their_own_secret_roll(phone, campaign):
    status, answer = phone.roll(reroll=record(campaign, KORVA, secret=True).id)
    assert (status, answer["error"]) == (403, "That roll is secret, so only the GM can re-roll it.")


def test_no_secret_note_or_monsters_sheet_reaches_a_phone(phone, campaign):
    secret = record(campaign, IMP, secret=True)
    news = json.dumps(phone.ask("news")[1])
    assert "rolled in secret" in news
    assert not any(word in news for word in ("Tier", "Villain", "Imp", "Splat"))
    actions = Actions(TableReader(campaign, lambda: GAMES))
    actions.reveal(secret.id)
    bite = record(campaign, IMP)
    actions.annotate(bite, "a traitor")
    news = json.dumps(phone.ask("news?after=0")[1])
    assert "total 19" in news
    assert not any(word in news for word in ("characteristic", "9 + 8", "10 damage", "traitor"))


def test_the_gms_part_of_a_call_is_hidden_and_fixed(phone, campaign, cli):
    call(campaign, RollRequest(system="kung-fu", character_id=KORVA, scene_values={"vs_die": 12, "vs_champion": True}))
    form = json.dumps(phone.ask("form")[1])
    assert "2d8 vs an opponent" in form
    assert not any(word in form for word in ("vs_", "d12 ", "Champion"))
    for change in (["against", "number"], ["vs_die", 4], ["exploding", True]):
        assert phone.change({"change": change})[0] == 400
    phone.change({"change": ["boosted", True]})
    phone.roll()
    setup = cli("history", "--json")[0]["setup"]
    assert (setup["vs_die"], setup["boosted"]) == (12, True)
    assert phone.change({"call": True})[0] == 400


def test_a_secret_call_sends_the_same_whatever_its_difficulty(phone, campaign):
    sent = []
    for number, difficulty in enumerate(("easy", "mythical")):
        call(
            campaign,
            RollRequest(system="runepunk", character_id=KORVA, scene_values={"difficulty": difficulty}, secret=True),
        )
        form, entry = phone.ask("form")[1], phone.roll(str(number))[1]["entry"]
        sent.append(
            (form | {"serial": 0, "result": 0, "call": form["call"] | {"id": 0}}, entry | {"id": 0, "time": ""})
        )
    assert sent[0] == sent[1]
    assert sent[0][1]["label"] == "Secret"


def test_a_group_test_sends_no_other_members_arithmetic(phone, lobby, campaign):
    campaign.put_options(campaign.options.with_rule("power-roll", "edition", "released"))
    members = (Target(character_id=VILLAIN), Target(character_id=KORVA))
    phone.form_when(lambda form: form["kinds"])
    call(
        campaign,
        RollRequest(
            system="power-roll",
            character_id=KORVA,
            custom_values={"kind": "test"},
            scene_values={"test_by": "group"},
            targets=members,
        ),
    )
    assert "Villain: " not in json.dumps(phone.ask("form")[1])
    answer = json.dumps(phone.roll(faces="7 8")[1])
    assert re.findall(r"\d+ \+ \d+", answer) == ["7 + 8"]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("x" * 20_000, 413),
        ("[" * 10_000, 400),
        ("{", 400),
        ('{"change": 1}', 400),
        ('{"request": "1", "system": "/x.toml"}', 400),
    ],
    ids=["large", "deep", "broken", "misshapen", "a path"],
)
def test_bad_requests(phone, body, status):
    assert phone.ask("change", body)[0] == status


def test_costly_expressions_are_refused(phone):
    def problem(expression):
        phone.change({"system": "dice", "change": ["expression", expression]})
        return phone.ask("form")[1]["problem"]

    assert "out of reach" in problem("200d100")
    assert "200 dice" in problem("201d6")
    assert "200 dice" in phone.roll()[1]["error"]


def test_a_phone_that_is_too_fast_is_slowed_and_the_others_are_not(port, lobby, monkeypatch):
    monkeypatch.setattr(api, "PER_SECOND", 0.01)
    hasty, other = Phone(port, lobby.code), Phone(port, lobby.code, KORVA)
    assert [hasty.ask("sit", {"character": None})[0] for _ in range(62)] == [200] * 60 + [429] * 2
    assert other.roll()[0] == 200


def test_a_phone_is_charged_for_the_time_that_it_takes(phone, monkeypatch):
    monkeypatch.setattr(api, "seconds_worked", itertools.count().__next__)
    assert [phone.change({"system": "dice"})[0] for _ in range(2)] == [200, 429]


def test_a_phones_costly_roll_is_owed_its_odds(phone, campaign):
    for change in (["expression", "187d19"], ["against", "number"]):
        assert phone.change({"system": "dice", "change": change})[0] == 200
    assert phone.roll()[0] == 200
    assert campaign.late_odds.newest_owed().roll_id == 1


def test_guessing_is_slowed_and_seats_are_limited(port, lobby, monkeypatch):
    monkeypatch.setattr("companion.gameplay.players.seats.MOST_SEATS", 1)
    stranger = Phone(port, lobby.code, KORVA)
    assert "full" in stranger.ask("join", {"code": lobby.code})[1]["error"]
    assert 429 in [stranger.ask("join", {"code": "guess"})[0] for _ in range(120)]


def test_a_busy_port_is_explained(port, lobby):
    with pytest.raises(InputError, match=f"Port {port} is in use"):
        serve(lobby, "127.0.0.1", port)


def test_stopping_does_not_wait_for_listening_phones(lobby):
    server = serve(lobby, "127.0.0.1", 0)
    phone = Phone(server.port, lobby.code)
    news = phone.ask("news")[1]
    with socket.create_connection(("127.0.0.1", server.port)) as waiting:
        head = f"Host: 127.0.0.1:{server.port}\r\nAuthorization: Bearer {phone.token}\r\n\r\n"
        waiting.sendall(f"GET /api/news?after={news['after']}&version={news['version']} HTTP/1.1\r\n{head}".encode())
        phone.ask("news")
        assert lobby.seats[0].open_poll_count == 1
        server.stop()
    assert "phones" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.slow
def test_fifty_phones_making_two_thousand_rolls_lose_and_repeat_none(campaign, lobby, cli):
    campaign.roster.put([Character(name=f"P{number}", open_to_phones=True) for number in range(50)])
    players = [each.id for each in campaign.roster.not_deleted()][-50:]
    server = serve(lobby, "127.0.0.1", 0)

    async def play(session, character):
        headers = {}

        async def ask(path, body=None):
            for _ in range(200):
                url = f"http://127.0.0.1:{server.port}/api/{path}"
                async with session.request("POST" if body else "GET", url, json=body, headers=headers) as response:
                    answer = await response.json()
                if response.status != 429:
                    assert response.status == 200, answer
                    return answer
                await asyncio.sleep(answer["wait"])
            raise AssertionError("never let through")

        async def listen():
            heard, news = [], {"after": 0, "version": ""}
            while len(heard) < 2000:
                news = await ask(f"news?after={news['after']}&version={news['version']}")
                heard += [entry["id"] for entry in news["entries"]]
            return heard

        headers["Authorization"] = f"Bearer {(await ask('join', {'code': lobby.code}))['token']}"
        await ask("sit", {"character": character})
        listening, made = asyncio.create_task(listen()), []
        for number in range(40):
            # Every fourth roll is sent twice at once, as by a phone that gave up waiting.
            copies = [ask("roll", {"request": str(number)}) for _ in range(1 + (number % 4 == 0))]
            made += {answer["entry"]["id"] for answer in await asyncio.gather(*copies)}
        return made, await listening

    async def everyone():
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session, asyncio.timeout(180):
            return await asyncio.gather(*(play(session, character) for character in players))

    try:
        gc.disable()  # As in the app, where a timer collects garbage.
        with ThreadPoolExecutor() as threads:  # Playwright may have an event loop running on this thread.
            results = threads.submit(asyncio.run, everyone()).result()
    finally:
        gc.enable()
        server.stop()
    all_ids = list(range(1, 2001))
    assert sorted(each for made, _ in results for each in made) == all_ids
    assert all(heard == all_ids for _, heard in results)
    assert [roll["id"] for roll in cli("history", "--json")] == all_ids


def test_the_laptop_throws_an_opponents_dice_and_keeps_their_modifiers(phone, campaign, load_dice):
    load_dice(1, 1, 1, 3)
    call(campaign, RollRequest(system="runepunk", character_id=KORVA, scene_values={"opposed": True, "vs_modifier": 4}))
    answer = json.dumps(phone.roll(faces="1 1 1 2")[1])
    assert "5 against 10" in answer
    assert "modifier" not in answer


def test_a_phone_follows_the_gms_move_and_house_rules(phone, campaign):
    phone.change({"change": ["edges", 1]})
    korva = campaign.roster.not_deleted()[1]
    campaign.roster.put([korva.with_move(replace(korva.moves[0], name="Maul", setup={"characteristic": 4}))])
    form = phone.form_when(lambda form: form["formula"] == "2d10 + 6")
    assert [each["name"] for each in form["moves"] if each["chosen"]] == ["Maul"]
    campaign.put_options(campaign.options.with_rule("power-roll", "edition", "2d6"))
    phone.form_when(lambda form: form["formula"] == "2d6 + 5")


def test_a_roll_that_is_not_the_one_on_the_page_is_refused(phone, lobby, campaign):
    serial = phone.ask("form")[1]["serial"]
    call(campaign, RollRequest(system="runepunk", character_id=KORVA))
    assert "no longer the one that you saw" in phone.roll(serial=serial)[1]["error"]
    assert campaign.history.newest_id() == 0


def test_a_change_does_not_land_on_a_roll_that_was_not_seen(phone, campaign):
    serial = phone.ask("form")[1]["serial"]
    call(campaign, RollRequest(system="power-roll", character_id=KORVA))
    assert phone.change({"serial": serial, "change": ["edges", 1]})[0] == 400
    assert phone.ask("form")[1]["formula"] == "2d10"


def test_a_deleted_move_is_told_of_and_ends_the_call_for_it(phone, lobby, campaign):
    korva = campaign.roster.not_deleted()[1]
    phone.ask("form")
    campaign.roster.put([replace(korva, moves=())])
    phone.form_when(lambda form: form["notice"] == "Hammer is gone. Choose another move.")
    call(campaign, RollRequest(system="power-roll", character_id=KORVA, move_id=korva.moves[0].id))
    assert (phone.ask("form")[1]["call"], campaign.phones.call_json_by_id()) == (None, {})


def test_a_change_that_is_sent_twice_still_leads_to_its_roll(phone):
    asked = {"request": "a", "serial": phone.ask("form")[1]["serial"], "change": ["edges", 1]}
    serial = [phone.ask("change", asked)[1]["serial"] for _ in range(2)][-1]
    assert phone.roll(serial=serial)[0] == 200


def test_a_late_roll_is_only_looked_up(phone, campaign):
    made = phone.roll("early")[1]
    assert (phone.roll("early", late=True)[1], phone.roll("other", late=True)[0]) == (made, 400)
    assert campaign.history.newest_id() == 1


def test_only_the_gm_gives_a_taken_character_and_its_choices_go_with_it(port, lobby, phone):
    phone.change({"change": ["edges", 1]})
    fresh = Phone(port, lobby.code, KORVA)
    assert fresh.roll()[0] == 403
    lobby.settle_character_request(lobby.seat(fresh.token), KORVA, agreed=False)
    assert "left that character" in fresh.ask("news")[1]["table"]["reason"]
    fresh.ask("sit", {"character": KORVA})
    lobby.settle_character_request(lobby.seat(fresh.token), KORVA, agreed=True)
    assert (fresh.ask("form")[1]["formula"], phone.roll()[0]) == ("2d10 + 4", 403)


def test_nothing_that_is_sent_rests_on_a_foes_numbers_until_the_campaign_shows_them(phone, campaign):
    texts = {"tier_1": "3 fire damage", "tier_2": "6 fire damage; M < 1 prone", "tier_3": "9 damage"}
    korva, villain = campaign.roster.not_deleted()[1], campaign.roster.not_deleted()[3]
    campaign.roster.put([korva.with_move(replace(korva.moves[0], keywords=("area",), outcome_texts=texts))])
    campaign.put_options(campaign.options.with_rule("power-roll", "edition", "released"))

    def sent(name, **stats):
        campaign.roster.put([replace(villain, name=name, foe=True, stats={"power-roll": stats})])
        phone.form_when(lambda form: form["targets"][0]["name"] == name)
        phone.change({"target": [VILLAIN, True], "target_change": [VILLAIN, "minions_hit", 3]})
        form = phone.ask("form")[1] | {"serial": 0, "result": 0}
        entry = phone.roll(name, faces="6 6")[1]["entry"] | {"id": 0, "time": 0}
        return json.dumps([form, entry]).replace(name, "")

    weak, strong = (
        {"minions": 7, "max_stamina": 2, "might": -1},
        {"minions": 7, "max_stamina": 9, "immunities": {"fire": 4}},
    )
    assert sent("Rats", **weak) == sent("Bats", **strong)
    campaign.put_options(replace(campaign.options, show_foe_numbers=True))
    assert "7 of 7" in sent("Cats", **strong)
