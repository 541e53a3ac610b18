import pytest

from companion.dice.die import Die
from companion.dice.distribution import Distribution
from companion.dice.pool import Pool
from companion.dice.work_budget import Allowance, OutOfReachError, StoppedError, charge_work, remembered, work_budget

D6 = Distribution.counting_from(1, [1] * 6)


def costing(steps):
    """Work that nothing else has asked for, and a list that grows each time that it is really done."""
    key, done = object(), []
    return lambda: remembered(key, lambda: charge_work(steps) or done.append(1) or "result"), done


def test_work_past_its_budget_is_out_of_reach():
    with pytest.raises(OutOfReachError), work_budget(1000):
        D6.repeated(1000)


@pytest.mark.parametrize("allowance", [Allowance(1000), Allowance(abandoned=lambda: True)])
def test_work_past_its_allowance_is_only_stopped(allowance):
    with pytest.raises(StoppedError), allowance.in_force():
        D6.repeated(1000)


def test_dice_that_are_out_of_reach_stay_so_once_they_are_remembered():
    pool = Pool(300, Die(7))
    pool.distribution()
    with pytest.raises(OutOfReachError), work_budget(1000):
        pool.distribution()


def test_a_budget_pays_once_for_a_result_that_it_uses_often():
    work, done = costing(600)
    with work_budget(1000):
        assert [work(), work(), work()] == ["result"] * 3
    assert done == [1]


def test_a_budget_pays_for_each_remembered_result():
    (first, _), (second, _) = costing(600), costing(600)
    first(), second()
    with pytest.raises(OutOfReachError), work_budget(1000):
        first(), second()


def test_a_remembered_result_uses_up_no_allowance():
    work, _ = costing(600)
    work()
    with Allowance(1).in_force():
        assert work() == "result"
