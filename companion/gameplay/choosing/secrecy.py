"""When players must not see a game's odds, because they would tell what was set up for a secret roll.

The whole game is hidden, and no open roll ends that: were only some rolls hidden, which ones would tell the secret.
"""

from msgspec.structs import replace

from companion.gameplay.choosing.scene import Scene
from companion.storage.entry import Entry
from companion.storage.history import History


def concealed(scene: Scene, roll_id: int) -> Scene:
    """Return the scene hidden for a secret roll, which has or will have at least this id."""
    first = roll_id
    if scene.secrets:
        first, _ = scene.secrets
    return replace(scene, secrets=(first, roll_id))


def shown(scene: Scene) -> Scene:
    return replace(scene, secrets=None)


def after_revealing(scene: Scene, entry: Entry, history: History) -> Scene:
    """Return the scene after a secret roll has been revealed.

    It is shown again once every secret that it was used for is out, and none is waiting to be rolled.
    """
    if scene.secrets is None:
        return scene
    first, latest = scene.secrets
    # Whatever was set up last has been rolled, so from now on any of the secrets may be the last to come out.
    if entry.id >= latest:
        latest = first
    none_is_waiting = latest == first and entry.id >= first
    if none_is_waiting and not history.has_secret_since(entry.system, first):
        return shown(scene)
    return replace(scene, secrets=(first, latest))
