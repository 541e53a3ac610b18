"""Kung Fu Demigods with characters: Traits are moves, and Power Level and Champion are on the sheet."""

from companion.engine.check import plus
from companion.engine.controls import Layer, Setup, as_opponent
from companion.engine.table_rules import NumberToBeat, Opponents, Stats, Targeting
from companion.games.kung_fu.controls import FIGHTER, MODES, TARGET, TEAM

_OPPONENTS = Targeting(
    role="opponent",
    joined_by="against",
    controls=tuple(each for each in TEAM.fields if each.layer is not Layer.SHEET and not each.defining),
    answer=True,
    chance="is beaten",
)


class KungFuTable(NumberToBeat):
    stats = tuple(each for each in TEAM.fields if each.layer is Layer.SHEET)

    def __init__(self) -> None:
        super().__init__(TARGET, 10, MODES.plain, MODES.help)

    def targeting(self, values: Setup) -> Targeting:
        return _OPPONENTS

    def setup(self, values: Setup, opponents: Opponents) -> Setup:
        setup = super().setup(values, opponents)
        if len(opponents) == 1:
            return {**setup, **as_opponent(opponents[0][1], FIGHTER)}
        return {**setup, "team": TEAM.of(opponents)} if opponents else setup

    def move_line(self, values: Setup) -> str:
        return f"d{values['die']}{plus(values['modifier'])}"

    def sheet_line(self, stats: Stats, foe: bool) -> str:
        level = stats.get("power_level", 1)
        return f"Level {level} · Champion" if stats.get("champion") else f"Power Level {level}"
