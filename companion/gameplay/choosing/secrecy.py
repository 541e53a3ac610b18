"""When players must not see a game's odds, because they would tell what was set up for a secret roll.

The odds of every roll in that game are hidden, and making an open roll does not show them again. If only some rolls'
odds were hidden, players could tell from which ones what the secret roll was.
"""

from msgspec.structs import replace

from companion.gameplay.choosing.scene import Scene
from companion.storage.entry import Entry
from companion.storage.history import History


def concealed_scene(scene: Scene, roll_id: int) -> Scene:
    """Return the scene, hidden from players because of a secret roll that has or will have this id.

    ``Scene.secret_roll_ids`` holds the ids of the scene's first secret roll and its latest. This roll becomes the
    latest.
    """
    first_id = roll_id
    if scene.secret_roll_ids:  # The scene is already hidden, so its first secret roll stays the same.
        first_id, _ = scene.secret_roll_ids
    return replace(scene, secret_roll_ids=(first_id, roll_id))


def unconcealed_scene(scene: Scene) -> Scene:
    """Return the scene, no longer hidden from players."""
    return replace(scene, secret_roll_ids=None)


def after_revealing(scene: Scene, entry: Entry, history: History) -> Scene:
    """Return the scene after the secret roll ``entry`` has been revealed.

    Players see the scene again once all the secret rolls made in it have been revealed, and none is waiting to be
    rolled. ``Scene.secret_roll_ids`` holds the ids of the first and the latest of those rolls.

    Either id may be too low. A scene can be hidden before its secret roll is made, and then it notes the next free id,
    which someone else's roll may take first. So the ids are compared by order, and not for equality.
    """
    if scene.secret_roll_ids is None:
        return scene
    first_id, latest_id = scene.secret_roll_ids
    if entry.id < latest_id:
        return scene  # This is an older secret. The latest is still hidden, or has yet to be rolled.
    if history.has_secret_since(entry.system, first_id):
        # Another roll is still secret. Forget which was the latest, so that revealing an older one can show the scene.
        return replace(scene, secret_roll_ids=(first_id, first_id))
    return unconcealed_scene(scene)
