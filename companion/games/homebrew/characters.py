"""How a homebrew of version 2 is played with characters."""

from companion.engine.character_rules import CharacterRules, Description
from companion.engine.controls import Control, Controls, Layer, Setup, Stats, Toggle
from companion.engine.moves import Move


class HomebrewCharacters(CharacterRules):
    """The controls that a file marks as part of the sheet are its stats."""

    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self.stat_controls = self._controls_in(Layer.SHEET)

    def describe(self, stats: Stats, move: Move | None, base: Setup, values: Setup) -> Description:
        """Describe a roll's difficulty, which is whatever is set among the scene's controls."""
        return Description(words_after_name=_values_in_words(self._controls_in(Layer.SCENE), values))

    def numbers_in_short(self, values: Setup) -> str:
        """Describe a move by its first control that is set, or else by its first. Toggles are passed over."""
        controls = [control for control in self._controls_in(Layer.MOVE) if not isinstance(control, Toggle)]
        if not controls:
            return ""
        controls_set = (control for control in controls if values[control.key])
        shown = next(controls_set, controls[0])
        return shown.describe(values[shown.key])

    def sheet_words(self, stats: Stats) -> list[str]:
        """Describe each stat that is set, such as "skill 3", to stand beside the character's name."""
        return [control.describe(stats[control.key]) for control in self.stat_controls if stats.get(control.key)]

    def _controls_in(self, layer: Layer) -> tuple[Control, ...]:
        return tuple(control for control in self._controls if control.layer is layer)


def _values_in_words(controls: Controls, values: Setup) -> str:
    """List the controls that are set, with their values. Those that are 0, off or missing are left out."""
    return ", ".join(control.describe(values[control.key]) for control in controls if values.get(control.key))
