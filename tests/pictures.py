"""Makes the manual's pictures and the README's animation, by working the real window: python -m tests.pictures"""

import os
import random
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPen, QPolygonF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from companion.dice.faces import RandomFaces
from companion.launch import main
from tests.full_table import table_with_counters
from tests.gui.user import User
from tests.statblocks import write

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SCREEN = '{"screens": [{"name": "screen", "width": 1920, "height": 1200}]}'
POINTER = [(0, 0), (0, 20), (5, 16), (9, 24), (12, 22), (9, 15), (15, 15)]
FRAME_MS = 50
loaded_faces = []
chance = random.Random(5)


def next_face(_source, wanted):
    if loaded_faces:
        return wanted.drawn(loaded_faces.pop(0), False)
    return wanted.drawn(chance.choice(wanted.die.faces), False)


class Waiter:
    def waitUntil(self, condition, timeout):
        deadline = time.monotonic() + timeout / 1000
        while not condition():
            assert time.monotonic() < deadline
            QTest.qWait(10)


@contextmanager
def new_user():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["COMPANION_DATA_DIR"] = folder
        user = User(Waiter(), Path(folder))
        yield user
        user.quit()


def roll(user, *faces):
    loaded_faces.extend(faces)
    user.click("Roll")


def as_image(widget, pointer=None):
    """A widget as it looks now, with an arrow drawn at the pointer's place, if that is given."""
    picture = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    if pointer:
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(Qt.GlobalColor.black, 1.5))
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawPolygon(QPolygonF([QPointF(pointer) + QPointF(x, y) for x, y in POINTER]))
    return Image.frombytes(
        "RGB", picture.size().toTuple(), bytes(picture.constBits()), "raw", "RGB", picture.bytesPerLine()
    )


def save(user, name, widget=None):
    """Saves a picture of what is in front, once every figure has been worked out."""
    rows = user.window.setup.moves.findChildren(QAbstractButton)
    user.wait(lambda: user.settle() or not any("…" in row.accessibleDescription() for row in rows if row.isVisible()))
    as_image(widget or user.front()).quantize(255, dither=Image.Dither.NONE).save(IMAGES / f"{name}.png", optimize=True)


def without_characters():
    with new_user() as user:
        user.click("Characteristic: more", "Characteristic: more", "Edge")
        save(user, "first")
        user.click("Enter my dice…", "7")
        save(user, "real-dice")
        user.click("Cancel")
        user.press(*["Ctrl+R"] * 150)
        user.menu("Table", "Are my dice cursed")
        user.finish_job()
        save(user, "luck")
        user.click("Close")
        user.press("Ctrl+5")
        user.click("How many bonus dice equal a Boost?")
        user.wait(lambda: bool(user.all("Lab chart")) and len(user.find("Lab chart").drawing.texts) > 12)
        save(user, "lab")


def with_a_full_table():
    with new_user() as user:
        user.choose("Rules", "Draw Steel")
        main(["import", str(write(user.folder / "table.json", table_with_counters()))])
        user.wait(lambda: bool(user.all("Korva")))
        user.press("Ctrl+P")
        user.window.display.resize(1280, 720)
        user.click("Start a fight")
        for who, target, faces in (("Marsh Witch", "Wren", (7, 5)), ("Warden", "Tam", (9, 7))):
            user.click(who, f"Start {who}’s turn", f"Target {target}")
            roll(user, *faces)
            user.click("Apply", "Clear the targets")
        user.click("Korva", "Start Korva’s turn", "Target Bog Raider 1")
        save(user, "window")
        roll(user, 8, 6)
        save(user, "display", user.window.display)
        user.click("Wren", "Start Wren’s turn", "Quake", "Target Bog Raider 2", "Target Reed Archers")
        user.choose("Reed Archers: Minions hit", "3 minions")
        roll(user, 6, 7)
        save(user, "area")


def with_the_sample():
    with new_user() as user:
        user.click("Try a sample table", "Edit the sheet")
        save(user, "sheet")
        user.click("Cancel")
        user.menu("Table", "Start a montage")
        user.click("Start", "Test")
        roll(user, 8, 7)
        user.click("Issa", "Test", "Agility")
        save(user, "montage")
        user.press("Ctrl+2")
        user.click("Stealth")
        user.choose("Toll Keeper answers with", "Notice +4")
        roll(user, 3, 5, 3, 4, 5, 6, 2, 6)
        save(user, "runepunk")
        user.press("Ctrl+3")
        user.click("Toll Keeper", "Target all heroes")
        roll(user, 1, 9, 8, 2, 1, 8, 5, 11, 6, 2, 3, 4, 3, 8, 6)
        assert not loaded_faces
        save(user, "kung-fu")


class Film:
    """Frames of the window, each with how long it is shown."""

    def __init__(self, user):
        self.user = user
        self.pointer = QPoint(700, 520)
        self.frames = []
        self.durations = []

    def shoot(self, milliseconds):
        self.user.settle()
        self.frames.append(as_image(self.user.window, self.pointer).resize((960, 540), Image.Resampling.LANCZOS))
        self.durations.append(milliseconds)

    def point_at(self, name, milliseconds):
        widget = self.user.find(name)
        start = self.pointer
        end = widget.mapTo(self.user.window, widget.rect().center())
        for step in range(1, 6):
            self.pointer = start + (end - start) * step / 6
            self.shoot(FRAME_MS)
        self.pointer = end
        QTest.mouseMove(self.user.window.windowHandle(), end)
        self.shoot(milliseconds)


def animation():
    with new_user() as user:
        user.click("Try a sample table", "Leg sweep", "Target Bridge Troll")
        film = Film(user)
        film.shoot(900)
        for name in ("Anvil swing", "Edge"):
            film.point_at(name, 1300)
            user.click(name)
            film.shoot(1000)
        film.point_at("Roll", 400)
        user.watches_rolls = True
        loaded_faces.extend([10, 9])
        QTest.mouseClick(user.find("Roll"), Qt.MouseButton.LeftButton)
        clock = user.window.context.campaign.animation.clock
        clock.pause()
        for now in range(0, clock.duration(), FRAME_MS):
            clock.setCurrentTime(now)
            film.shoot(FRAME_MS)
        user.watches_rolls = False
        film.shoot(3000)
    # With one palette for all frames, only what changes from each to the next is stored.
    palette = film.frames[-1].quantize(255)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in film.frames)
    first.save(IMAGES / "roll.gif", save_all=True, append_images=rest, duration=film.durations, loop=0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, patch.object(RandomFaces, "next", next_face):
        (Path(scratch) / "screen.json").write_text(SCREEN)
        os.environ["QT_QPA_PLATFORM"] = f"offscreen:configfile={scratch}/screen.json"
        application = QApplication([])
        for make in (without_characters, with_a_full_table, with_the_sample, animation):
            make()
            application.setStyleSheet("")
