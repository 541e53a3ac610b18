"""Temporary Stamina, death, captains, conditions and hits that the GM changes."""

import math
from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

import pytest

from companion.dice.faces import TypedFaces
from companion.engine.adjusting import Adjustment
from companion.engine.amounts import thrown_amount
from companion.engine.conditions import Condition, conditions_in
from companion.errors import InputError
from companion.gameplay.audience import Audience
from companion.gameplay.fight import by_hand, captains, tolls
from companion.gameplay.fight.creature_view import creatures_in_view
from tests.gameplay.fight import POWER, listed_roll, sheet
from tests.heroes import hero
from tests.statblocks import write

CASES = Path(__file__).parents[1] / "cases"


def hit(laptop, who, move, target, *faces, **adjustment):
    """Rolls a move at one target and applies it. Returns how the target then stands."""
    laptop.pick(who, move)
    laptop.target(target)
    laptop.apply(laptop.roll(*(faces or (5, 5))), **{target: Adjustment(**adjustment)})
    return laptop.state(target)


def tier_of(natural, bonus, edges):
    total = natural + bonus + 2 * (edges == 1)
    return 2 if natural >= 19 else min(2, (total > 11) + (total > 16) + (edges == 2))


@pytest.mark.parametrize("seed", range(25))
def test_a_captained_squad_against_heroes_equals_brute_force(empty, cli, seed):
    pick = Random(seed).randint
    benefit = {"edges": pick(0, 2), "bonus": pick(0, 2), "damage": pick(0, 3)}
    captain_is_up = pick(0, 2) > 0
    flats = [pick(0, 4), pick(3, 9), pick(6, 14)]
    heroes = {}
    for name in ("A", "B"):
        full = pick(6, 21)
        heroes[name] = {
            "max_stamina": full,
            "stamina": pick(1 - full // 2, 6),
            "temporary_stamina": pick(0, 1) * pick(1, 6),
            "immunities": {"fire": pick(1, 3)},
        }
    sting = listed_roll("Sting", *(f"1d3 + {flat} fire damage" for flat in flats))
    empty.seat(
        sheet("Witch", foe=True, stamina=int(captain_is_up)),
        sheet("Rats", sting, foe=True, minions=4, max_stamina=4, captain="Witch", with_captain=benefit),
        *(sheet(name, **stats) for name, stats in heroes.items()),
    )
    edges, bonus, more = (amount * captain_is_up for amount in benefit.values())
    expected = {"expected_damage": Fraction(), "expected_drops": Fraction(), "expected_kills": Fraction()}
    for one, two, d3, stats in product(range(1, 11), range(1, 11), (1, 2, 3), heroes.values()):
        damage = max(0, d3 + flats[tier_of(one + two, 2 + bonus, edges)] + more - stats["immunities"]["fire"])
        left = stats["stamina"] - max(0, damage - stats["temporary_stamina"])
        expected["expected_damage"] += Fraction(damage, 300)
        expected["expected_drops"] += Fraction(left <= 0 < stats["stamina"], 300)
        expected["expected_kills"] += Fraction(left <= -(stats["max_stamina"] // 2), 300)
    told = cli("odds", POWER, "--who", "Rats", "--move", "Sting", "--at", "A", "--at", "B", "--json")
    assert {key: Fraction(told[key]) for key in expected} == expected


@pytest.mark.parametrize("seed", range(10))
def test_a_strike_on_a_captained_squad_equals_brute_force(empty, cli, seed):
    pick = Random(seed).randint
    each, bonus, flats = pick(2, 6), pick(0, 3), [pick(1, 5), pick(5, 10), pick(8, 20)]
    pool = pick(1, 4 * (each + bonus))
    squad = {"minions": 4, "max_stamina": each, "stamina": pool, "with_captain": {"stamina": bonus}}
    korva = sheet("Korva", listed_roll("Hit", *(f"{flat} damage" for flat in flats)))
    empty.seat(korva, sheet("Witch", foe=True), sheet("Rats", foe=True, captain="Witch", **squad))
    drops = Fraction()
    for one, two in product(range(1, 11), repeat=2):
        left = max(0, pool - flats[tier_of(one + two, 2, 0)])
        drops += Fraction(math.ceil(pool / (each + bonus)) - math.ceil(left / (each + bonus)), 100)
    assert (
        Fraction(cli("odds", POWER, "--who", "Korva", "--move", "Hit", "--at", "Rats", "--json")["expected_drops"])
        == drops
    )


@pytest.fixture
def duel(empty):
    moves = [
        listed_roll("Burn", "8 fire damage; prone"),
        listed_roll("Rally", "The target gains 5 temporary Stamina", aimed_at="allies"),
        listed_roll("Harden", "2 damage; you gain 4 temporary Stamina"),
        listed_roll("Scare", "frightened (save ends)"),
        listed_roll("Hold", "grabbed"),
        listed_roll("Trip", "M < 3 prone"),
    ]
    squad = sheet("Rats", foe=True, minions=4, max_stamina=4, with_captain={"stamina": 2})
    empty.seat(sheet("Korva", *moves, level=2), sheet("Tam", *moves), sheet("Ogre", *moves, foe=True), squad)
    return empty


def pool_of(laptop):
    return laptop.games[POWER].fight.health_of(laptop.character("Rats").stats_in(POWER))


def test_a_captain_moves_the_pool_by_each_standing_minion_and_drops_none(duel):
    duel.edit_wounds(captains.set_captain, "Rats", duel.character("Ogre"))
    assert pool_of(duel) == 24
    duel.hurt("Rats", 11)
    duel.hurt("Ogre", 30)
    assert duel.state("Rats").startswith("3 of 4 minions")
    duel.undo()
    assert pool_of(duel) == 13


def test_a_late_correction_makes_a_captain_fall_or_stand_at_the_time_of_the_hit(duel):
    duel.edit_wounds(captains.set_captain, "Rats", duel.character("Ogre"))
    duel.set_move("Korva", "Burn", outcome_texts={"tier_2": "8 damage", "tier_3": "30 damage"})
    duel.pick("Korva", "Burn")
    duel.target("Ogre")
    entry = duel.roll(5, 5)
    duel.apply(entry)
    duel.hurt("Rats", 9)
    assert pool_of(duel) == 24 - 9
    duel.amend(entry, bonus=5)
    duel.correct(entry)
    assert pool_of(duel) == 16 - 9
    duel.take_back(entry)
    assert pool_of(duel) == 24 - 9
    duel.undo()
    assert pool_of(duel) == 16 - 9


def test_a_squad_that_arrives_before_its_captain_has_the_pool_of_its_file(empty):
    squad = {"minions": 4, "max_stamina": 4, "stamina": 17, "with_captain": {"stamina": 2}}
    empty.seat(sheet("Rats", foe=True, captain="Witch", **squad))
    empty.seat(sheet("Witch", foe=True))
    assert pool_of(empty) == 17


@pytest.mark.parametrize("captain", ["Korva", "Rats", "Mice"])
def test_a_file_cannot_name_a_hero_or_a_minion_as_captain(duel, captain):
    with pytest.raises(InputError, match=f"{captain} cannot lead Mice"):
        duel.seat(sheet("Mice", foe=True, minions=4, captain=captain))


def test_a_squad_is_not_healed_but_its_pool_can_be_set(duel):
    duel.hurt("Rats", 9)
    for change in (by_hand.heal, by_hand.grant_temporary):
        with pytest.raises(InputError, match="A squad cannot"):
            duel.edit_wounds(change, "Rats", 4)
    duel.edit_wounds(by_hand.set_health, "Rats", 12)
    assert duel.state("Rats") == "3 of 4 minions"


@pytest.mark.parametrize(
    ("damage", "state"),
    [
        (14, ((), False)),
        (15, (("winded",), False)),
        (30, (("dying",), False)),
        (44, (("dying",), False)),
        (45, ((), True)),
    ],
)
def test_players_see_who_is_winded_dying_or_dead(duel, damage, state):
    duel.hurt("Korva", damage)
    korva, *_ = creatures_in_view(duel.games[POWER], Audience(duel.session.table))
    assert (korva.status_words, korva.beside_name == "dead") == state


def test_temporary_stamina_goes_first_is_replaced_only_by_more_and_is_never_healed(duel):
    def temporary_and_real():
        stats = duel.character("Korva").stats_in(POWER)
        return stats.get("temporary_stamina", 0), stats.get("stamina", 30)

    hit(duel, "Tam", "Rally", "Korva")
    hit(duel, "Korva", "Harden", "Ogre")
    assert temporary_and_real() == (5, 30)
    duel.hurt("Korva", 7)
    duel.heal("Korva", 9)
    assert temporary_and_real() == (0, 30)
    hit(duel, "Korva", "Harden", "Ogre")
    assert temporary_and_real() == (4, 30)


@pytest.mark.parametrize(
    ("defences", "adjustment", "state"),
    [
        ({"immunities": {"fire": 5}}, {"halved": True}, "30 of 30 · prone"),
        ({"weaknesses": {"fire": 5}}, {"halved": True}, "21 of 30 · prone"),
        ({}, {"halved": True, "damage_change": 3}, "25 of 30 · prone"),
        ({}, {"damage_change": -9, "skipped_condition_names": ("prone",)}, "30 of 30"),
        ({"immunities": {"fire": 5}}, {"damage_type": "cold"}, "22 of 30 · prone"),
        ({"condition_immunities": ["Prone"]}, {"added_conditions": (Condition("dazed"),)}, "22 of 30 · dazed"),
    ],
)
def test_a_hit_can_be_changed_before_it_is_applied(duel, defences, adjustment, state):
    for key, value in defences.items():
        duel.set_stat("Ogre", POWER, key, value)
    assert hit(duel, "Korva", "Burn", "Ogre", **adjustment) == state


def test_a_halved_hit_stays_halved_when_its_roll_is_corrected(duel):
    duel.set_move("Korva", "Burn", outcome_texts={"tier_1": "4", "tier_2": "8 damage", "tier_3": "12 damage"})
    duel.pick("Korva", "Burn")
    duel.target("Ogre")
    entry = duel.roll(5, 5)
    duel.apply(entry, Ogre=Adjustment(halved=True))
    duel.amend(entry, bonus=5)
    duel.correct(entry)
    assert duel.state("Ogre") == "24 of 30"


def test_giving_a_condition_of_ones_own_again_corrects_what_it_gives(duel):
    for gives in duel.games[POWER].fight.custom_condition_effects:
        duel.edit_wounds(by_hand.inflict, "Ogre", Condition("marked", gives=gives))
        assert duel.character("Ogre").stats_in(POWER)["conditions"] == [{"name": "marked", "gives": gives}]


def test_a_characteristic_can_count_as_higher_against_potencies(duel):
    duel.set_stat("Ogre", POWER, "potency_resistance", {"might": 1})
    assert hit(duel, "Korva", "Trip", "Ogre") == "30 of 30"
    assert hit(duel, "Ogre", "Trip", "Korva") == "30 of 30 · prone"


@pytest.mark.parametrize(("might", "offered"), [(2, False), (3, True), (4, False)])
def test_surges_are_offered_for_a_potency_only_if_they_make_it_land(duel, might, offered):
    duel.set_stat("Ogre", POWER, "might", might)
    duel.pick("Korva", "Trip")
    duel.target("Ogre")
    offer = duel.offer(duel.roll(5, 5))
    assert bool(offer and any("potency" in extra.label for extra in offer.extras)) == offered


@pytest.mark.parametrize(("text", "offered"), [("slowed and weakened", False), ("slowed and push 2", True)])
def test_surges_are_not_offered_for_conditions_that_the_target_cannot_gain(empty, text, offered):
    ogre = sheet("Ogre", foe=True, might=3, condition_immunities=["slowed", "weakened"])
    empty.seat(sheet("Korva", listed_roll("Sap", f"2 damage; M < 3 {text}")), ogre)
    empty.pick("Korva", "Sap")
    empty.target("Ogre")
    offer = empty.offer(empty.roll(5, 5))
    assert any("potency" in extra.label for extra in offer.extras) == offered


@pytest.mark.parametrize(("move", "source"), [("Scare", "Tam"), ("Hold", "Korva")])
def test_a_new_fright_replaces_the_old_and_a_second_grab_does_not_take(duel, move, source):
    hit(duel, "Korva", move, "Ogre")
    hit(duel, "Tam", move, "Ogre")
    (condition,) = duel.character("Ogre").stats_in(POWER)["conditions"]
    assert condition["source"] == duel.character(source).id


def test_defending_helps_to_resist_and_gives_nothing_while_someone_is_taunted(duel, cli):
    duel.set_move("Ogre", "Trip", setup={"resisted": True})
    duel.inflict("Korva", "defending", "")

    def chance_of_tier_3(move):
        told = cli("odds", POWER, "--who", "Ogre", "--move", move, "--at", "Korva", "--json")
        return told["outcomes"][2]["probability"]

    assert (chance_of_tier_3("Burn"), chance_of_tier_3("Trip")) == ("3/100", "16/25")
    duel.inflict("Rats", "taunted", "", "Korva")
    assert (chance_of_tier_3("Burn"), chance_of_tier_3("Trip")) == ("21/100", "21/100")


@pytest.mark.parametrize("move", ["Grab", "Knockback", "Escape Grab"])
def test_a_monsters_maneuver_is_never_a_critical_hit(duel, move):
    duel.pick("Ogre", move)
    entry = duel.roll(10, 10)
    assert "ritical" not in str(duel.view(entry))
    duel.pick("Ogre", "Burn")
    assert "ritical" in str(duel.view(duel.roll(10, 10)))


def test_flanking_does_not_help_an_escape(duel):
    duel.pick("Ogre", "Escape Grab")
    with pytest.raises(InputError, match="'flanking' cannot be changed"):
        duel.set(flanking=True)
    duel.import_files(write(duel.folder / "odile.ds-hero", hero()))
    duel.pick("Odile", "Escape Grab")
    with pytest.raises(InputError, match="'flanking' cannot be changed"):
        duel.set(flanking=True)


def test_after_one_save_the_next_condition_is_offered_with_the_heros_own_number(duel):
    duel.set_stat("Korva", POWER, "save_on", 5)
    duel.inflict("Korva", "slowed")
    duel.inflict("Korva", "dazed")
    duel.pick("Korva", "Save against slowed")
    duel.roll(5)
    assert (duel.shown.name, duel.formula) == ("Save against dazed", "1d10 vs 5")
    duel.roll(5)
    assert (duel.state("Korva"), duel.formula) == ("30 of 30", "1d10 vs 5")


def test_bleeding_is_due_once_for_a_roll_and_passes_temporary_stamina(duel):
    def due(entry):
        return tolls.toll_for_roll(duel.stored(entry), duel.session.table, duel.session.campaign)

    duel.pick("Korva", "Burn")
    assert due(duel.roll(5, 5)) is None
    duel.inflict("Korva", "bleeding")
    duel.edit_wounds(by_hand.grant_temporary, "Korva", 9)
    entry = duel.roll(5, 5)
    assert due(entry).label == "Bleeding: 1d6 + 2"
    duel.edit(lambda editor: tolls.take_toll(editor, due(entry), TypedFaces([4])))
    stats = duel.character("Korva").stats_in(POWER)
    assert (stats["stamina"], stats["temporary_stamina"], due(entry)) == (24, 9, None)


@pytest.mark.parametrize(("typed", "faces", "amount"), [("8", [], 8), ("4+2", [], 6), ("1d6+1", [6], 7)])
def test_an_amount_by_hand_can_be_a_sum_or_dice(typed, faces, amount):
    assert thrown_amount(typed, TypedFaces(faces), "the amount") == amount


@pytest.mark.parametrize("typed", ["", "8 fire", "d", "4+", "1 6", "99999999"])
def test_an_amount_that_makes_no_sense_is_refused(typed):
    with pytest.raises(InputError):
        thrown_amount(typed, TypedFaces([]), "the amount")


@pytest.mark.parametrize(
    ("move", "score", "state"),
    [
        ("Stare", 3, "30 of 30 · restrained"),
        ("Stare", 4, "30 of 30 · slowed"),
        ("Howl", 3, "30 of 30 · dazed"),
        ("Howl", 4, "30 of 30 · frightened"),
        ("Flare", 0, "20 of 30"),
        ("Loom", 0, "30 of 30 · frightened"),
    ],
)
def test_a_potency_replaces_its_alternative_and_the_gazers_other_clauses_are_read(empty, move, score, state):
    empty.seat(sheet("Korva", might=score, intuition=score, immunities={"fire": 5}))
    empty.import_files(CASES / "gazer.json")
    empty.bring("Gazer")
    assert hit(empty, "Gazer", move, "Korva") == state


def test_a_clause_that_cannot_be_read_is_marked_and_none_of_it_is_applied(duel):
    duel.set_move("Korva", "Trip", outcome_texts={"tier_2": "3 damage, slowed; or if M < 4 dazed"})
    duel.pick("Korva", "Trip")
    duel.target("Ogre")
    entry = duel.roll(5, 5)
    assert duel.offer(entry).hits[0].has_unread_text
    duel.apply(entry)
    assert duel.state("Ogre") == "27 of 30"


def test_a_new_mark_does_not_end_that_of_someone_who_still_stands(duel):
    duel.inflict("Korva", "marked", source="Ogre")
    duel.inflict("Korva", "marked", source="Rats")
    duel.hurt("Ogre", 99)
    duel.inflict("Korva", "marked", source="Tam")
    sources = [condition.source for condition in conditions_in(duel.character("Korva").stats_in(POWER))]
    assert {duel.character("Rats").id, duel.character("Tam").id} <= set(sources)
