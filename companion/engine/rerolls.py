"""What a game says of re-rolls, beyond the one that a check itself gives."""

from companion.engine.counters import CounterRule
from companion.engine.roll import Roll


class RerollRules:
    """How a game pays for re-rolls. The defaults suit a game in which nothing counts them.

    Each re-roll spends one from the ``counter``. If a side shares that counter, only those on that side may re-roll.

    The two labels name the figures that give the chance if the roller may re-roll, and if a contest's opponent may.
    Each is "" if the game shows no such figure.
    """

    def __init__(
        self, counter: CounterRule | None = None, chance_label: str = "", opponents_chance_label: str = ""
    ) -> None:
        self.chance_label = chance_label
        self.opponents_chance_label = opponents_chance_label
        self.counter = counter

    def further_offers(self, roll: Roll) -> list[tuple[str, str]]:
        """Return the re-rolls that the game offers on a roll, besides the one named in ``roll.reroll_label``.

        Each offer is a pair: the owner of the dice to throw again, and the label of the button. The owner is ACTOR,
        OPPONENT or a member's name. For example, a group test may offer ``("Jade", "Hero token for Jade")``.
        """
        return []

    def result_without_new_dice(self, roll: Roll) -> Roll | None:
        """Return the changed roll, if spending a re-roll on it changes the result without throwing any dice.

        For example, a hero token simply turns a failed save into a success. None means that dice are thrown again.
        """
        return None
