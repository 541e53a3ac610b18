"""Where faces come from: chance, a seed, or dice that someone has thrown."""

import random
from collections.abc import Iterable

from msgspec import Struct

from companion.dice.die import Die
from companion.errors import InputError, quoted


class Wanted(Struct, frozen=True):
    """A face that a roll needs. ``slot`` names the same die and throw in every version of that roll."""

    slot: str
    die: Die
    description: str


class Draw(Struct, frozen=True, array_like=True):
    """A face that a roll used. ``real`` tells a physical die from one of ours."""

    slot: str
    die: str
    face: int
    real: bool

    @property
    def actors(self) -> bool:
        """A slot starts with its thrower's name, which is empty for the actor."""
        return self.slot.startswith("/")


class FaceNeededError(InputError):
    """Typed faces ran out. A front asks for ``wanted`` and replays the roll."""

    def __init__(self, wanted: Wanted, given: int) -> None:
        super().__init__(f"Too few faces: face {given + 1} is needed, {wanted.description} ({wanted.die.span}).")
        self.wanted = wanted


class FaceSource:
    """Serves one roll, and remembers what it drew."""

    def __init__(self) -> None:
        self.draws: list[Draw] = []

    def draw(self, wanted: Wanted) -> int:
        self.draws.append(self.next(wanted))
        return self.draws[-1].face

    def next(self, wanted: Wanted) -> Draw:
        raise NotImplementedError

    def finish(self) -> None:
        """Called once the roll has all its faces."""


class RandomFaces(FaceSource):
    def __init__(self, seed: int | None = None) -> None:
        super().__init__()
        self._random = random.SystemRandom() if seed is None else random.Random(seed)

    def next(self, wanted: Wanted) -> Draw:
        return Draw(wanted.slot, wanted.die.name, self._random.choice(wanted.die.faces), real=False)


class TypedFaces(FaceSource):
    """When the faces run out it asks for another, unless it has been given a source for the ``rest``."""

    def __init__(self, faces: Iterable[object], rest: FaceSource | None = None) -> None:
        super().__init__()
        self._rest = rest
        self._faces = list(faces)
        self._used = 0

    def next(self, wanted: Wanted) -> Draw:
        if self._used == len(self._faces):
            if self._rest:
                return self._rest.next(wanted)
            raise FaceNeededError(wanted, self._used)
        face, die = self._faces[self._used], wanted.die
        self._used += 1
        if type(face) is int and face == 0 and die.sides in (10, 100):
            face = die.sides
        if type(face) is not int or face not in die.faces:
            raise InputError(f"Face {self._used} is {quoted(face)}, but {wanted.description} shows {die.span}.")
        return Draw(wanted.slot, die.name, face, real=True)

    def finish(self) -> None:
        if self._used < len(self._faces):
            raise InputError(f"Too many faces: this roll uses {self._used}, and {len(self._faces)} were given.")


class KeptFaces(FaceSource):
    """Dice that are already on the table stay as they fell. Only the others come from ``more``."""

    def __init__(self, kept: Iterable[Draw], more: FaceSource) -> None:
        super().__init__()
        self._kept, self._more = {draw.slot: draw for draw in kept}, more

    def next(self, wanted: Wanted) -> Draw:
        return self._kept.get(wanted.slot) or self._more.next(wanted)

    def finish(self) -> None:
        self._more.finish()


def face_source(faces: Iterable[object] | None, seed: int | None) -> FaceSource:
    if faces is None:
        if seed is not None and type(seed) is not int:
            raise InputError(f"seed must be a whole number, not {quoted(seed)}.")
        return RandomFaces(seed)
    if seed is not None:
        raise InputError("Give faces or a seed, not both.")
    if isinstance(faces, str | bytes) or not isinstance(faces, Iterable):
        raise InputError(f"faces must be a list of whole numbers such as [7, 4], not {quoted(faces)}.")
    return TypedFaces(faces)
