"""Where faces come from: chance, a seed, or dice that someone has thrown."""

import random
import re
from collections.abc import Iterable

from msgspec import Struct

from companion.dice.die import Die, number_in
from companion.errors import InputError, quoted


class WantedFace(Struct, frozen=True):
    """A face that a roll needs. ``slot`` names the same die and throw in every version of that roll."""

    slot: str
    die: Die
    description: str

    def drawn(self, face: int, real: bool) -> "Draw":
        """Return the record that this die showed ``face``. ``real`` is whether a physical die gave it."""
        return Draw(self.slot, die=self.die.name, face=face, real=real, mark=self.die.mark(face))


class Draw(Struct, frozen=True, array_like=True, omit_defaults=True):
    """A face that a roll used. ``real`` is whether a physical die gave it. ``mark`` is what a marked die showed."""

    slot: str
    die: str
    face: int
    real: bool
    mark: str = ""

    @property
    def thrown_by_actor(self) -> bool:
        """Whether the actor, whose roll it is, threw it. A slot starts with the thrower's name; the actor's is ""."""
        return self.slot.startswith("/")

    @property
    def thrower(self) -> str:
        """The name of whoever threw the die, or "" for the actor."""
        return thrower_of(self.slot)


def thrower_of(slot: str) -> str:
    """Return the name of whoever throws a slot's die: "Tam" for "Tam/d6/0/1", or "" for the actor's "/d6/0/1"."""
    if slot.startswith("/"):
        return ""
    thrower, *_ = slot.rsplit("/", maxsplit=3)  # From the right, as the name may have slashes of its own.
    return thrower


def die_id_in_slot(slot: str) -> str:
    """Return the part of a slot that names its die, whichever of that die's throws it is: "/d6/0" for "/d6/0/1"."""
    die, _, _throw = slot.rpartition("/")
    return die


class FaceNeededError(InputError):
    """The typed faces ran out. The caller can ask the user for ``wanted``, and then make the roll again."""

    def __init__(self, wanted: WantedFace, given: int) -> None:
        super().__init__(
            f"Too few faces: face {given + 1} is needed, {wanted.description} ({wanted.die.faces_in_words})."
        )
        self.wanted = wanted


class FaceSource:
    """Gives the faces for one roll, and remembers what it gave."""

    def __init__(self) -> None:
        self.draws: list[Draw] = []

    def draw(self, wanted: WantedFace) -> int:
        """Return a face for the wanted die, and record it in ``draws``."""
        self.draws.append(self.next(wanted))
        return self.draws[-1].face

    def next(self, wanted: WantedFace) -> Draw:
        """Find a face for the wanted die, without recording it. Each kind of source has its own way."""
        raise NotImplementedError

    def finish(self) -> None:
        """Check that no face is left over once the roll is made. Only a source that can have spares overrides this."""


class RandomFaces(FaceSource):
    """Faces from the operating system's randomness; or with a ``seed``, the same faces every time."""

    def __init__(self, seed: int | None = None) -> None:
        super().__init__()
        self._random: random.Random = random.SystemRandom()
        if seed is not None:
            self._random = random.Random(seed)

    def next(self, wanted: WantedFace) -> Draw:
        return wanted.drawn(self._random.choice(wanted.die.faces), real=False)


class TypedFaces(FaceSource):
    """The faces that someone typed. When they run out, it turns to ``rest``, or raises FaceNeededError."""

    def __init__(self, faces: Iterable[object], rest: FaceSource | None = None) -> None:
        super().__init__()
        self._rest = rest
        self._faces = list(faces)
        self._used = 0

    def next(self, wanted: WantedFace) -> Draw:
        """Return the next typed face. When they run out, turn to the other source, or ask for one more."""
        if self._used == len(self._faces):
            if self._rest:
                return self._rest.next(wanted)
            raise FaceNeededError(wanted, self._used)
        typed = self._faces[self._used]
        die = wanted.die
        self._used += 1  # This is now also the face's number, counting from 1 as the message does.
        if (face := die.face_showing(typed)) is None:
            raise InputError(
                f"Face {self._used} is {quoted(typed)}, but {wanted.description} shows {die.faces_in_words}."
            )
        return wanted.drawn(face, real=True)

    def finish(self) -> None:
        """Refuse any typed faces that the roll did not use."""
        if self._used < len(self._faces):
            raise InputError(f"Too many faces: this roll uses {self._used}, and {len(self._faces)} were given.")


class KeptFaces(FaceSource):
    """Keeps the dice that are already on the table as they fell. Only new dice come from ``more``."""

    def __init__(self, kept: Iterable[Draw], more: FaceSource) -> None:
        super().__init__()
        self._kept = {draw.slot: draw for draw in kept}
        self._more = more

    def next(self, wanted: WantedFace) -> Draw:
        """Return the face that this die already shows, or a new one if it has not been thrown."""
        return self._kept.get(wanted.slot) or self._more.next(wanted)

    def finish(self) -> None:
        """Check that no new face is left over. Kept dice may go unused."""
        self._more.finish()


class FacesForPurpose(FaceSource):
    """The faces for one of several rolls that share a source. Each die is asked for as being for this ``purpose``."""

    def __init__(self, whole: FaceSource, purpose: str) -> None:
        super().__init__()
        self._whole = whole
        self._purpose = purpose

    def next(self, wanted: WantedFace) -> Draw:
        """Ask the shared source for a face, naming its purpose, as in "a d3 for Fury"."""
        description = f"a {wanted.die.name} for {self._purpose}"
        return self._whole.next(WantedFace(wanted.slot, wanted.die, description))


def typed_faces(text: str) -> list[int | str]:
    """Split typed faces, such as "7 4", "7, 4" or "7;4", into a list.

    A word that is not a number stays as text, as it may be a marked die's symbols. Nothing is checked here.
    """
    with_plain_minus = re.sub("[−–—]", "-", text)
    faces: list[int | str] = []
    for word in re.findall(r"[^\s,;]+", with_plain_minus):
        number = number_in(word)
        if number is None:
            faces.append(word)
        else:
            faces.append(number)
    return faces


def face_source(faces: Iterable[object] | None, seed: int | None) -> FaceSource:
    """Return the source that a program asks for: the given faces, seeded dice, or random dice."""
    if faces is None:
        if seed is not None and type(seed) is not int:  # isinstance would let True pass for a 1.
            raise InputError(f"seed must be a whole number, not {quoted(seed)}.")
        return RandomFaces(seed)
    if seed is not None:
        raise InputError("Give faces or a seed, not both.")
    if isinstance(faces, str | bytes) or not isinstance(faces, Iterable):
        raise InputError(f"faces must be a list of whole numbers such as [7, 4], not {quoted(faces)}.")
    return TypedFaces(faces)


def face_source_from_text(text: str | None, seed: int | None = None) -> FaceSource:
    """Return the source for faces that someone has typed. If ``text`` is None, the app throws the dice."""
    if text is None:
        return face_source(faces=None, seed=seed)
    return face_source(typed_faces(text), seed)
