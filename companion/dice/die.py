"""One physical die."""

import re

from msgspec import Struct

BLANK = "-"


class Die(Struct, frozen=True):
    """A die with ``marks`` shows those in the place of its faces' numbers: each a number, symbols' letters or blank."""

    sides: int
    lowest: int = 1
    marks: tuple[str, ...] = ()

    @property
    def faces(self) -> range:
        return range(self.lowest, self.lowest + self.sides)

    @property
    def top(self) -> range:
        """The highest face alone, which is where dice usually explode."""
        return self.faces[-1:]

    @property
    def name(self) -> str:
        if self == FUDGE:
            return "dF"
        return f"d{self.sides}"

    @property
    def span(self) -> str:
        if self.marks:
            return f"one of {' '.join(dict.fromkeys(self.marks))}"
        return f"{self.faces[0]} to {self.faces[-1]}"

    def mark(self, face: int) -> str:
        """Empty for an ordinary die."""
        if self.marks:
            return self.marks[face - self.lowest]
        return ""

    def face_showing(self, typed: object) -> int | None:
        """Return the face that someone reads as ``typed``, if there is one. Symbols may come in any order."""
        if type(typed) not in (int, str):
            return None
        if self.marks:
            return next((face for face in self.faces if _reading(self.mark(face)) == _reading(str(typed))), None)
        if typed == 0 and self.sides in (10, 100):
            return self.sides
        if isinstance(typed, int) and typed in self.faces:
            return typed
        return None

    @staticmethod
    def named(name: str) -> "Die":
        if name == "dF":
            return FUDGE
        return Die(int(name[1:]))


FUDGE = Die(3, lowest=-1)


def number_in(mark: str) -> int | None:
    """None for a mark that is symbols or blank."""
    if re.fullmatch(r"[-+]?[0-9]{1,18}", mark):
        return int(mark)
    return None


def _reading(mark: str) -> int | list[str]:
    number = number_in(mark)
    if number is None:
        return sorted(mark)
    return number
