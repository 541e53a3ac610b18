"""Runepunk with characters: a move is a modifier, and a target reacts with one of their own."""

from companion.engine.controls import Number, Setup, as_opponent
from companion.engine.moves import Move
from companion.engine.table_rules import Opponents, Stats, TableRules, Targeting, Terms
from companion.games.runepunk.controls import MINIONS, MODIFIER
from companion.words import counted

_REROLLS = Number(
    key="rerolls",
    label="Re-rolls",
    help="How many are left. Leave it empty to keep count at the table.",
    default=None,
    low=0,
    high=99,
)
_REACTION = Targeting(
    role="opponent", joined_by="against", controls=(MODIFIER,), answer=True, most=1, chance="is beaten"
)


class RunepunkTable(TableRules):
    stats, trackers, reroll_tracker = (MINIONS,), (_REROLLS,), _REROLLS.key

    def targeting(self, values: Setup) -> Targeting:
        return _REACTION

    def setup(self, values: Setup, opponents: Opponents) -> Setup:
        if not opponents:
            return values
        return {**values, "opposed": True, **as_opponent(opponents[0][1], [MODIFIER])}

    def terms(self, stats: Stats, move: Move | None, base: Setup, values: Setup) -> Terms:
        return {"modifier": (move.name, base["modifier"])} if move else {}

    def title(self, values: Setup) -> tuple[str, str]:
        return "", "" if values["difficulty"] == "standard" else values["difficulty"].replace("-", " ")

    def notes(self, stats: Stats, values: Setup) -> list[str]:
        return (
            ["In a contest the minions roll once, as one"] if values["opposed"] and stats.get("minions", 1) > 1 else []
        )

    def move_line(self, values: Setup) -> str:
        return f"{values['modifier']:+}"

    def sheet_line(self, stats: Stats, foe: bool) -> str:
        words = [counted(stats["minions"], "minion")] if "minions" in stats else []
        if "rerolls" in stats:
            words.append(counted(stats["rerolls"], "re-roll") if stats["rerolls"] else "no re-rolls")
        return " · ".join(words)
