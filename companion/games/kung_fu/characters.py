"""Kung Fu Demigods with characters: Traits are moves, and Power Level and Champion are on the sheet."""

from msgspec.structs import replace

from companion.engine.character_rules import CharacterRules, Opponents, Targeting
from companion.engine.controls import Controls, Layer, Setup, Stats, as_opponent
from companion.games.kung_fu.controls import A_DIE, A_TEAM, AGAINST, FIGHTER_CONTROLS, TEAM
from companion.games.number_to_beat import A_NUMBER
from companion.words import modifier_suffix

_OPPONENTS = Targeting(
    role="opponent",
    joined_by="against",
    # What can be changed for one roll: all but what comes from the opponent's sheet, and the die of their Trait.
    controls=tuple(control for control in TEAM.fields if control.layer is not Layer.SHEET and not control.defines_move),
    targets_answer=True,  # Each opponent rolls a Trait of their own.
    odds_heading="chance to beat",
)
_SELDOM_SAVED = ("modifier", "boosted", "bonus_dice")
_DIE_OR_NUMBER = replace(AGAINST, options={key: AGAINST.options[key] for key in (A_DIE, A_NUMBER)}, inline=True)


class KungFuCharacters(CharacterRules):
    stat_controls = tuple(control for control in TEAM.fields if control.layer is Layer.SHEET)
    move_controls = tuple(control for control in FIGHTER_CONTROLS if control.key == "die")
    optional_move_controls = tuple(control for control in FIGHTER_CONTROLS if control.key in _SELDOM_SAVED)

    def controls_to_offer(self, controls: Controls, stats: Stats, base: Setup) -> Controls:
        """Leave "A team" out of the choice of what to roll against: with characters, a team is whoever is targeted."""
        offered = list(controls)
        offered[offered.index(AGAINST)] = _DIE_OR_NUMBER  # The same control, without that option.
        return tuple(offered)

    def targeting(self, values: Setup) -> Targeting:
        """Return the part that targets play: in every roll, they are opponents who roll back."""
        return _OPPONENTS

    def setup_with_targets(self, values: Setup, opponents: Opponents) -> Setup:
        """Return the setup with the chosen opponents put in: several make a team, and one makes a contest."""
        if len(opponents) > 1:
            return {**values, "against": A_TEAM, "team": TEAM.value_for(opponents)}
        if opponents:
            _name, opponents_values = opponents[0]
            return {**values, "against": A_DIE, **as_opponent(opponents_values, FIGHTER_CONTROLS)}
        if values["against"] == A_TEAM and values["team"] is None:  # A team of nobody falls back to the GM's die.
            return {**values, "against": A_DIE}
        return values

    def numbers_in_short(self, values: Setup) -> str:
        """Return the text beside a Trait's name: its die and any modifier, such as "d8"."""
        return f"d{values['die']}{modifier_suffix(values['modifier'])}"

    def sheet_words(self, stats: Stats) -> list[str]:
        """Return what the roster shows of a sheet, such as "Level 2" and "Champion"."""
        words = [f"Level {stats.get('power_level', 1)}"]
        if stats.get("champion"):
            words.append("Champion")
        return words

    def hint_without_targets(self, values: Setup) -> str:
        """Return a warning that Power Level counts even with no opponent chosen, or "" if it does not count.

        A chosen target is "ringed" on the screen.
        """
        against_gms_die = values["against"] == A_DIE
        if not against_gms_die:
            return ""
        own = values["power_level"]
        theirs = values["vs_power_level"]
        return f"Nobody is ringed, so Power Level {own} is compared with the {theirs} that is set under Opponent."
