"""Keeps each game's scene in the campaign, so that it survives a crash and other windows follow it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import msgspec

from companion.gameplay.choosing.scene import Scene
from companion.storage.campaign import Campaign
from companion.storage.database import json_text

_SCENE = msgspec.json.Decoder(Scene)
_EMPTY_SCENE = "{}"


class SceneStore:
    """Reads and writes the scenes. It remembers what the campaign held, so that only changes are read and written."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._stored: dict[str, str] = {}  # Each scene's JSON as it was last read or written, by the game's id.

    def read_changed_scenes(self) -> dict[str, Scene]:
        """Read the scenes again, and return those that differ from what was last read or written here, by game id."""
        previous = self._stored
        self._stored = self._campaign.scene_json_by_system
        changed = {system: text for system, text in self._stored.items() if text != previous.get(system)}
        return {system: self._campaign.database.decode(_SCENE, text) for system, text in changed.items()}

    def store(self, scenes: Mapping[str, Scene]) -> None:
        """Write those of the scenes that have changed since they were last read or written here."""
        for system, scene in scenes.items():
            text = json_text(scene)
            if text != self._stored.get(system, _EMPTY_SCENE):
                self._campaign.put_scene(system, text)
                self._stored[system] = text

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Make the block one transaction, in which scenes and any other writes are stored together or not at all."""
        stored = dict(self._stored)
        try:
            with self._campaign.database.writing():
                yield
        except BaseException:
            self._stored = stored  # The campaign has been rolled back, so what is remembered of it must be too.
            raise
