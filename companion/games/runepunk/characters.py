"""Runepunk with characters: a move is a modifier, and a target reacts with one of their own."""

from companion.engine.character_rules import CharacterRules, Description, Opponents, Targeting
from companion.engine.controls import Setup, Stats, as_opponent, for_foes
from companion.engine.counters import CounterRule
from companion.engine.moves import Move
from companion.games.runepunk.controls import MINIONS, MODIFIER
from companion.words import counted

REROLLS = CounterRule(
    name="Re-rolls",
    singular="re-roll",
    help="How many are left. Leave it empty if you count them yourself.",
    file_key="rerolls",
)
# There is one opponent at most, who answers by rolling a move of their own.
_REACTION = Targeting(
    role="opponent",
    joined_by="against",
    controls=(MODIFIER,),
    targets_answer=True,
    most_targets=1,
    odds_heading="chance to beat",
)


class RunepunkCharacters(CharacterRules):
    stat_controls = (for_foes(MINIONS),)

    def targeting(self, values: Setup) -> Targeting:
        """Return the part that a target plays: in every roll, they are the one opponent, who rolls a reaction."""
        return _REACTION

    def setup_with_targets(self, values: Setup, opponents: Opponents) -> Setup:
        """Return the roller's values, made into a contest against the opponent's modifier if one has been chosen."""
        if not opponents:
            return values
        _, opponents_values = opponents[0]
        return {**values, "opposed": True, **as_opponent(opponents_values, [MODIFIER])}

    def describe(self, stats: Stats, move: Move | None, base: Setup, values: Setup) -> Description:
        """Return the words for a roll: the skill that gives its modifier, and a difficulty that is not standard.

        A move is a skill here. ``base`` is ``values`` before this roll's changes, so it has the skill's own modifier.
        A squad in a contest also gets a note that it rolls only once.
        """
        modifier_names = {}
        if move:
            modifier_names["modifier"] = (move.name, base["modifier"])  # Shown as in "Stealth +4".
        words_after_name = ""
        if values["difficulty"] != "standard":
            words_after_name = values["difficulty"].replace("-", " ")
        notes: tuple[str, ...] = ()
        if values["opposed"] and stats.get("minions", 1) > 1:
            notes = ("In a contest the minions roll once, as one",)
        return Description(words_after_name=words_after_name, modifier_names=modifier_names, notes=notes)

    def numbers_in_short(self, values: Setup) -> str:
        """Return the text beside a skill's name: its modifier, such as "+4"."""
        return f"{values['modifier']:+}"

    def sheet_words(self, stats: Stats) -> list[str]:
        """Return what the roster shows of a sheet, which is only a squad's size, such as "4 minions"."""
        if "minions" in stats:
            return [counted(stats["minions"], "minion")]
        return []
