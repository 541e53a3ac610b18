"""When players must not see a game's odds, because they would tell what was set up for a secret roll.

The whole game is hidden, and no open roll ends that: were only some rolls hidden, which ones would tell the secret.
"""

from msgspec.structs import replace

from companion.gameplay.choosing.scene import Scene
from companion.storage.entry import Entry
from companion.storage.history import History


def concealed(scene: Scene, roll_id: int) -> Scene:
    """Return the scene, hidden from players because of a secret roll that has or will have this id.

    ``Scene.secrets`` holds the ids of the first and the latest such roll, so any earlier first is kept.
    """
    first = roll_id
    if scene.secrets:
        first, _ = scene.secrets
    return replace(scene, secrets=(first, roll_id))


def shown(scene: Scene) -> Scene:
    return replace(scene, secrets=None)


def after_revealing(scene: Scene, entry: Entry, history: History) -> Scene:
    """Return the scene after a secret roll has been revealed.

    It is shown again once every secret that it was used for is out, and none is waiting to be rolled.
    ``Scene.secrets`` holds the lowest id that the first of those rolls can have, and the same for the latest.
    """
    if scene.secrets is None:
        return scene
    first_id, latest_id = scene.secrets
    if entry.id < latest_id:
        return scene  # This is an older secret. The latest is still hidden, or has yet to be rolled.
    if history.has_secret_since(entry.system, first_id):
        # The latest is out, but an older one is not. Whichever of those is revealed next may be the last.
        return replace(scene, secrets=(first_id, first_id))
    return shown(scene)
