"""Keeps the laptop and its screens awake while others depend on them."""

from contextlib import ExitStack


class StayingAwake:
    """One request that the operating system stay awake. It lasts from the first ``hold`` to the last ``release``.

    It is the request that a slide show makes. Windows drops the milder one, merely to keep running, when on battery.
    """

    def __init__(self) -> None:
        self._holders: set[object] = set()
        self._request = ExitStack()  # Keeps wakepy's context manager open. Closing it ends the request.
        self.is_granted = False  # Whether the system agreed to the latest request.

    def hold(self, holder: object) -> None:
        """Keep the laptop awake until ``holder``, such as the player display, calls ``release``."""
        from wakepy import keep  # Imported late, for a quicker start.

        if not self._holders:
            mode = self._request.enter_context(keep.presenting(on_fail="pass"))  # A refusal is not an error.
            self.is_granted = bool(mode.active)
        self._holders.add(holder)

    def release(self, holder: object) -> None:
        """Let the laptop sleep again, unless another holder still needs it awake."""
        self._holders.discard(holder)
        if not self._holders:
            self._request.close()
