"""One physical die."""

import re

from msgspec import Struct

BLANK = "-"


class Die(Struct, frozen=True):
    """One die. If it has ``marks``, its faces show those instead of numbers.

    A mark is a number, the letters of some symbols, or blank.
    """

    sides: int
    lowest: int = 1
    marks: tuple[str, ...] = ()

    @property
    def faces(self) -> range:
        return range(self.lowest, self.lowest + self.sides)

    @property
    def highest_face_range(self) -> range:
        """The highest face alone, which is where dice usually explode."""
        return self.faces[-1:]

    @property
    def name(self) -> str:
        if self == FUDGE:
            return "dF"
        return f"d{self.sides}"

    @property
    def faces_in_words(self) -> str:
        """What the die can show, in words, as in "1 to 6"."""
        if self.marks:
            distinct_marks = dict.fromkeys(self.marks)
            return f"one of {' '.join(distinct_marks)}"
        return f"{self.faces[0]} to {self.faces[-1]}"

    def mark(self, face: int) -> str:
        """Return what is printed on a face of a marked die. An ordinary die's mark is empty."""
        if self.marks:
            return self.marks[face - self.lowest]
        return ""

    def face_showing(self, typed: object) -> int | None:
        """Return the face that someone reads as ``typed``, or None if there is none. Symbols may come in any order."""
        if type(typed) not in (int, str):  # isinstance would let True pass for a 1.
            return None
        if self.marks:
            for face in self.faces:
                if _comparable(self.mark(face)) == _comparable(str(typed)):
                    return face
            return None
        if typed == 0 and self.sides in (10, 100):  # These dice print their highest face as 0 or 00.
            return self.sides
        if isinstance(typed, int) and typed in self.faces:
            return typed
        return None

    @staticmethod
    def named(name: str) -> "Die":
        """Return the die with a name such as "d6" or "dF"."""
        if name == "dF":
            return FUDGE
        return Die(sides=int(name[1:]))


FUDGE = Die(3, lowest=-1)


def number_in(mark: str) -> int | None:
    """Return the number that a mark stands for, or None if the mark is symbols, blank or over 18 digits long."""
    if re.fullmatch(r"[-+]?[0-9]{1,18}", mark):
        return int(mark)
    return None


def _comparable(mark: str) -> int | list[str]:
    """Return a form of a mark for comparing it with what was typed: "+2" equals "2", and "SA" equals "AS"."""
    number = number_in(mark)
    if number is None:
        return sorted(mark)
    return number
