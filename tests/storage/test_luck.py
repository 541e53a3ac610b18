import random

import pytest

from companion.gameplay.history.luck import Luck, chi_square_tail
from companion.storage.entry import Chance


@pytest.mark.parametrize(("statistic", "freedom"), [(3.841, 1), (11.070, 5), (16.919, 9), (18.307, 10), (123.225, 99)])
def test_chi_square_matches_the_tables(statistic, freedom):
    assert chi_square_tail(statistic, freedom) == pytest.approx(0.05, abs=1e-4)


def test_fair_dice_are_called_unusual_at_most_one_time_in_a_hundred():
    dice = random.Random(1)
    chances = (Chance("1", "", "", 0.55), Chance("2", "", "", 0.35), Chance("3", "", "", 0.1))
    alarms = 0
    for _ in range(1500):
        luck = Luck()
        for _ in range(30):
            faces = dice.choices(range(1, 11), k=2)
            luck.faces["d10"].update(faces)
            luck.count_outcome("", chances, str(1 + (sum(faces) > 11) + (sum(faces) > 16)))
        alarms += luck.verdict.startswith("Really")
    assert 0 < alarms <= 15
