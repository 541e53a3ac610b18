"""One physical die."""

from msgspec import Struct


class Die(Struct, frozen=True):
    sides: int
    lowest: int = 1

    @property
    def faces(self) -> range:
        return range(self.lowest, self.lowest + self.sides)

    @property
    def top(self) -> range:
        """The highest face alone, which is where dice usually explode."""
        return self.faces[-1:]

    @property
    def name(self) -> str:
        return "dF" if self == FUDGE else f"d{self.sides}"

    @property
    def span(self) -> str:
        return f"{self.faces[0]} to {self.faces[-1]}"

    @staticmethod
    def named(name: str) -> "Die":
        return FUDGE if name == "dF" else Die(int(name[1:]))


FUDGE = Die(3, lowest=-1)
