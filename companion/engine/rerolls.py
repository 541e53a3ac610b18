"""What a game says of re-rolls, beyond the one that a check itself gives."""

from companion.engine.counters import CounterRule
from companion.engine.roll import Roll


class RerollRules:
    """How a game pays for re-rolls. The defaults suit a game in which nothing counts them.

    Each re-roll spends one from the ``counter``. If a side shares that counter, only those on that side may re-roll.
    """

    def __init__(self, counter: CounterRule | None = None) -> None:
        self.counter = counter

    def further_offers(self, roll: Roll) -> list[tuple[str, str]]:
        """Return any re-rolls to offer besides the roller's usual one, each as whose dice it takes and a label."""
        return []

    def without_rethrow(self, roll: Roll) -> Roll | None:
        """Return what a roll becomes if spending a re-roll on it throws no dice, or else None."""
        return None
