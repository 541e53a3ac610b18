"""A list of weights packed into one integer, so that Python's own arithmetic works on whole polynomials."""

from collections.abc import Iterable


def bytes_to_hold(largest: int) -> int:
    """Return a number of bytes that is enough for any whole number from 0 to ``largest``."""
    return largest.bit_length() // 8 + 1


def pack(weights: Iterable[int], bytes_per_weight: int) -> int:
    """Return the weights side by side in one integer, the first in the lowest bytes.

    With one byte for each weight, [1, 2, 3] gives 0x030201.
    """
    data = b"".join([weight.to_bytes(bytes_per_weight, "little") for weight in weights])
    return int.from_bytes(data, "little")


def unpack(packed: int, bytes_per_weight: int) -> list[int]:
    """Return the weights that are packed in an integer. It may end in more or fewer zeros than were packed."""
    data = packed.to_bytes(bytes_to_hold(packed), "little")
    return [
        int.from_bytes(data[start : start + bytes_per_weight], "little")
        for start in range(0, len(data), bytes_per_weight)
    ]
