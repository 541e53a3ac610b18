"""The chance to drop a target this round."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from companion.gameplay.odds.follow_ups import matchup_in_fight
from companion.gameplay.odds.round_odds import round_calculation
from companion.gameplay.odds.round_words import round_figure
from tests.gameplay.fight import listed_roll, sheet
from tests.statblocks import write

RANGED = ["ranged", "strike"]


def trio(**wardens_stats):
    return [
        sheet("Korva", listed_roll("Hammer", "5 damage", "8 damage", "11 damage"), might=4),
        sheet("Ilse", listed_roll("Bolt", "4 damage", "7 damage", "9 damage"), might=0),
        sheet("Wren", listed_roll("Cut", "6 damage", "9 damage", "12 damage"), might=3),
        sheet("Warden", foe=True, **{"stamina": 21} | wardens_stats),
    ]


def round_of(laptop, who="Korva", move="Hammer", target="Warden"):
    laptop.pick(who, move)
    laptop.target(target)
    matchup = matchup_in_fight(laptop.now.resolved, laptop.session.table)
    return matchup and round_calculation(laptop.now.resolved, matchup).work()


def moves_counted(laptop, *roll):
    return {each.character.name: each.move.name for each in round_of(laptop, *roll).included_follow_ups}


@pytest.fixture
def seated(empty):
    def seat(*characters):
        empty.seat(*characters)
        empty.start_fight()
        return empty

    return seat


def test_the_worked_example_needs_no_fight_on_the_command_line(cli, tmp_path):
    cli("import", write(tmp_path / "table.json", trio()))
    asked = ["odds", "power-roll", "--edition", "released", "--who", "Korva", "--move", "Hammer", "--at", "Warden"]
    assert cli(*asked, "--round", "--json")["drops_this_round"] == "5151/6250"
    assert "Down this round: 82.42%" in cli(*asked, "--round")
    assert "drops_this_round" not in cli(*asked, "--json")
    assert cli(*asked, "--at", "Ilse", "--round", "--json")["drops_this_round"] is None


def test_only_those_who_have_yet_to_act_and_can_are_counted(seated):
    hit = listed_roll("Hit", "3 damage")
    laptop = seated(
        *trio(),
        sheet("Done", hit),
        sheet("Asleep", hit, conditions=[{"name": "unconscious"}]),
        sheet("Dead", hit, stamina=-15),
        sheet("Dying", hit, stamina=-3),
        sheet("Enemy", hit, foe=True),
        sheet("Healer", listed_roll("Mend", "3 damage", aimed_at="allies")),
    )
    laptop.turn("Done")
    laptop.turn("Done")
    assert list(moves_counted(laptop)) == ["Ilse", "Wren", "Dying"]


def test_each_uses_the_hardest_main_action_that_they_can_pay_for_themselves(seated):
    laptop = seated(
        sheet("Korva", max_stamina=99, immunities={"fire": 20}),
        sheet("Boss", listed_roll("Club", "1 damage"), foe=True),
        sheet(
            "Ogre",
            listed_roll("Flame", "22 fire damage"),
            listed_roll("Jab", "20 damage", action="maneuver"),
            listed_roll("Rage", "20 damage", spends={"Fury": 5}),
            listed_roll("Spite", "20 damage", spends={"Malice": 1}),
            listed_roll("Swarm", "20 damage", cost="1 Malice per minion"),
            listed_roll("First", "9 damage", spends={"Fury": 4}),
            listed_roll("Second", "9 damage"),
            foe=True,
            counters={"Fury": 4},
        ),
    )
    assert moves_counted(laptop, "Boss", "Club", "Korva") == {"Ogre": "First"}


def test_knocking_a_foe_prone_can_beat_a_bigger_hit(seated):
    others = [sheet(name, listed_roll("Cut", "2 damage", "9 damage", "9 damage"), might=0) for name in "ABC"]
    korva = sheet("Korva", listed_roll("Hammer", "5 damage"), listed_roll("Trip", "3 damage; prone"))
    laptop = seated(korva, *others, sheet("Warden", foe=True))
    assert round_of(laptop).chance_down == Fraction(45, 100) ** 3
    assert round_of(laptop, move="Trip").chance_down == Fraction(64, 100) ** 3


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("lots of damage equal to their speed", "Tam’s Odd: Its damage could not be read"),
        ("3 + R damage", "Tam’s Odd: Some figures need Tam’s Reason"),
        ("3 damage; I < 2 prone", "Tam’s Odd: Whether it leaves them prone needs Warden’s Intuition"),
    ],
)
def test_what_cannot_be_worked_out_makes_the_round_unknown(seated, text, reason):
    odds = round_of(seated(sheet("Tam", listed_roll("Plain", "1 damage"), listed_roll("Odd", text)), *trio()))
    assert odds.chance_down is None
    assert odds.why_unknown.startswith(reason)


def test_a_doubt_that_no_later_roll_would_feel_does_not_matter(seated):
    slow, trip = (listed_roll("Odd", f"3 damage; I < 2 {condition}") for condition in ("slowed", "prone"))
    assert round_of(seated(sheet("Tam", slow), *trio(), sheet("Last", trip))).chance_down


def test_a_dozen_who_each_give_conditions_are_within_reach(seated):
    move = listed_roll("Hit", "2 damage", "3 damage; prone", "4 damage; frightened")
    assert round_of(
        seated(*trio(max_stamina=60, stamina=60), *(sheet(f"Ally {n}", move) for n in range(12)))
    ).chance_down


def test_there_are_no_odds_outside_a_fight_or_against_a_squad_a_friend_or_the_fallen(empty):
    empty.seat(*trio(), sheet("Rats", foe=True, minions=4, max_stamina=4), sheet("Gone", foe=True, stamina=0))
    assert round_of(empty) is None
    empty.start_fight()
    assert [round_of(empty, target=name) for name in ("Rats", "Ilse", "Gone")] == [None] * 3


def test_with_no_chance_the_figure_is_what_is_likely_left(seated):
    laptop = seated(*trio(max_stamina=60, stamina=60))
    figure = round_figure(round_of(laptop), matchup_in_fight(laptop.now.resolved, laptop.session.table))
    assert (figure.value, figure.name) == ("33 to 42", "Stamina likely left this round, with Ilse and Wren")


# The brute force below shares no code with the app. A tier is (damage, sides of a damage die, condition, potency).


def random_creature(chance, name):
    def tier(number):
        condition = chance.choice([None, None, "prone", "restrained", "slowed", "fire weakness 3"])
        return chance.randint(1, 4) + 2 * number, chance.choice([0, 0, 0, 3, 4]), condition, chance.randint(0, 3)

    moves = [
        {"tiers": [tier(number) for number in range(3)], "fire": chance.random() < 0.5, "melee": chance.random() < 0.6}
        for _ in range(2)
    ]
    return {"name": name, "might": chance.randint(-1, 3), "minions": chance.choice([0, 0, 2, 5]), "moves": moves}


def as_sheet(creature):
    rolls = []
    for number, move in enumerate(creature["moves"]):
        texts = []
        for damage, sides, condition, potency in move["tiers"]:
            text = f"{f'1d{sides} + ' * bool(sides)}{damage} {'fire ' * move['fire']}damage"
            texts.append(f"{text}; A < {potency} {condition} (save ends)" if condition else text)
        rolls.append(listed_roll(f"Move {number}", *texts, keywords=["melee", "strike"] if move["melee"] else RANGED))
    squad = {"minions": creature["minions"], "max_stamina": 4, "free_strike": 2} if creature["minions"] else {}
    return sheet(creature["name"], *rolls, foe=True, might=creature["might"], **squad)


def every_result(creature, move, target, conditions, attackers):
    """Yields (chance, damage, conditions afterwards) for every pair of d10s and every face of the damage die."""
    edges = ("restrained" in conditions) + ("prone" in conditions and move["melee"])
    tiers = Counter()
    for dice in product(range(1, 11), repeat=2):
        total = sum(dice) + creature["might"] + 2 * (edges == 1)
        tiers[2 if sum(dice) >= 19 else min(2, (total >= 12) + (total >= 17) + (edges == 2))] += 1
    for tier, ways in tiers.items():
        damage, sides, condition, potency = move["tiers"][tier]
        after = conditions | {condition} if condition and target["agility"] < potency else conditions
        for face in range(1, sides + 1) or [0]:
            dealt = damage + face + 2 * (attackers - 1)
            if move["fire"]:
                dealt += 3 * ("fire weakness 3" in conditions) - target["immunities"]["fire"]
            yield Fraction(ways, 100 * (sides or 1)), max(0, dealt), after


def brute_force(first, others, target):
    rolls = [(first, first["moves"][0], 1)]
    for creature in others:
        attackers = min(3, creature["minions"]) or 1
        means = [
            sum(p * damage for p, damage, _ in every_result(creature, move, target, frozenset(), attackers))
            for move in creature["moves"]
        ]
        rolls.append((creature, creature["moves"][means.index(max(means))], attackers))
    states = {(target["stamina"], target["temporary_stamina"], frozenset()): Fraction(1)}
    for creature, move, attackers in rolls:
        before, states = states, Counter()
        for (stamina, temporary, conditions), chance in before.items():
            for p, damage, after in every_result(creature, move, target, conditions, attackers):
                absorbed = min(temporary, damage)
                states[stamina - damage + absorbed, temporary - absorbed, after] += chance * p
    left = Counter()
    for (stamina, _, _), chance in states.items():
        left[max(0, stamina)] += chance
    return left


@pytest.mark.parametrize("seed", range(20))
def test_the_stamina_left_equals_a_brute_force(seated, seed):
    chance = random.Random(seed)
    first, *others = (random_creature(chance, name) for name in "ABCD")
    target = {
        "stamina": chance.randint(12, 30),
        "temporary_stamina": chance.choice([0, 4, 9]),
        "agility": chance.randint(0, 2),
        "immunities": {"fire": chance.choice([1, 2, 6])},
    }
    laptop = seated(sheet("Ilse", **target), *map(as_sheet, [first, *others]))
    left = round_of(laptop, "A", "Move 0", "Ilse").health_left
    ours = {stamina: Fraction(weight, left.total_weight) for stamina, weight in left.weights.items()}
    assert ours == brute_force(first, others, target)
