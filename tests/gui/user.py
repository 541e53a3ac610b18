"""Works the window as a person does: by what things are called, with the mouse and the keyboard."""

from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QMenu, QWidget

from companion.gameplay.history.event_view import EventView
from companion.gameplay.history.roll_view import RollView
from companion.gui.context import Context
from companion.gui.dialogs.progress import ProgressDialog
from companion.gui.views.roll_summary import RollSummary
from companion.gui.widgets.drawing_view import DrawingView
from companion.gui.window import Window
from companion.launch import serve


class User:
    def __init__(self, qtbot, folder):
        self.wait = partial(qtbot.waitUntil, timeout=30_000)
        self.folder = folder
        self.clicks = 0
        self.watches_rolls = False  # Or else each roll skips to its verdict, as it would at the next click.
        self.start()

    def start(self):
        self.window = Window(Context(self.folder, serve))
        self.window.resize(1280, 720)
        self.window.show()
        self.front()

    def quit(self):
        self.window.close()
        self.window.deleteLater()
        _handle_events()

    def restart(self):
        self.quit()
        self.start()

    def settle(self):
        if not self.watches_rolls:
            self.window.context.campaign.animation.finish()
        self.window.setup.refresh_comparisons_if_pending()
        _handle_events()

    def finish_job(self):
        """Waits for an import, an export or the like, which a worker does."""
        self.wait(lambda: self.settle() or not self.window.findChildren(ProgressDialog))

    def front(self):
        """The dialog in front, or else the window, made active as a window manager would."""
        self.settle()
        front = [self.window, *(each for each in self.window.findChildren(QDialog) if each.isVisible())][-1]
        if QApplication.activeWindow() is not front and not QApplication.activePopupWidget():
            front.activateWindow()
            self.wait(lambda: QApplication.activeWindow() is front)
        return front

    def all(self, name):
        front = self.front()
        return [
            each
            for each in front.findChildren(QWidget)
            if each.accessibleName() == name and each.isVisible() and each.window() is front
        ]

    def find(self, name):
        found = self.all(name)
        assert len(found) == 1, f"{len(found)} controls are called {name!r}"
        return found[0]

    def click(self, *names):
        for name in names:
            widget = self.find(name)
            assert widget.isEnabled(), f"{name} is disabled"
            self.clicks += 1
            QTest.mouseClick(widget, Qt.MouseButton.LeftButton)
        self.settle()

    def press(self, *keys):
        for key in keys:
            front = self.front()
            QTest.keySequence(front.focusWidget() or front, QKeySequence(key))
        self.settle()

    def type(self, name, text):
        widget = self.find(name)
        widget.setFocus()
        self.press("Ctrl+A", "Delete")
        for letter in str(text):
            if letter.isascii():
                QTest.keyClicks(widget, letter)
            else:
                QTest.sendKeyEvent(QTest.KeyAction.Click, widget, Qt.Key.Key_A, letter, Qt.KeyboardModifier.NoModifier)
        self.settle()

    def answer(self, name, text):
        self.type(name, text)
        self.press("Return")

    def add_character(self, name, foe=False):
        self.click("Add a foe" if foe else "Add a hero" if self.all("Add a hero") else "Add a character")
        self.type("Name", name)
        self.click("Save")

    def save_roll(self, name):
        self.click("Save this roll")
        self.answer("Name", name)

    def choose(self, name, option):
        box = self.find(name)
        self.click(name)
        index = box.model().index(box.findText(option), 0)
        assert index.isValid(), f"{name} has no {option!r}"
        self.clicks += 1
        box.view().setCurrentIndex(index)
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()

    def menu(self, title, *path):
        bar = self.window.menuBar()
        QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.actionGeometry(_action(bar, title)).center())
        self.pick(*path)

    def pick(self, *path):
        """Chooses from the menu that is open."""
        for text in path:
            self.settle()
            menu = QApplication.activePopupWidget()
            assert isinstance(menu, QMenu)
            menu.setActiveAction(_action(menu, text))
            if QApplication.activePopupWidget() is menu:
                QTest.keyClick(menu, Qt.Key.Key_Return)
        self.settle()

    def right_click(self, name):
        widget = self.find(name)
        QApplication.sendEvent(
            widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(), widget.mapToGlobal(QPoint()))
        )

    def click_row(self, name, text, right=False):
        view = self.find(name)
        model = view.model()
        indexes = (model.index(row, 0) for row in range(model.rowCount()))
        index = next(index for index in indexes if text in index.data())
        view.scrollTo(index)
        centre = view.visualRect(index).center()
        if right:
            event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, centre, view.viewport().mapToGlobal(centre))
            QApplication.sendEvent(view.viewport(), event)
        else:
            QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=centre)
        self.settle()

    def rows(self, name):
        return _row_texts(self.find(name).model())

    def reads(self, within=None):
        """All the text on show. The texts of one drawing share a line, with a bar between them."""
        within = within or self.front()
        labels = [each.text() for each in within.findChildren(QLabel) if each.isVisible()]
        drawings = [each.drawing for each in within.findChildren(DrawingView) if each.isVisible()]
        chips = [each.against for each in within.findChildren(RollSummary) if each.isVisible()]
        return "\n".join([*labels, *chips, *(" | ".join(text.words for text in each.texts) for each in drawings)])

    @property
    def odds(self):
        self.wait(lambda: not isinstance(self.window.context.odds.odds, str))
        return [column.percent for column in self.window.odds.charts.outcomes.columns]

    def worth(self, move):
        """What the list says of a move, once that has been worked out."""
        self.wait(lambda: "…" not in self.find(move).accessibleDescription())
        return self.find(move).accessibleDescription()

    @property
    def homebrew_tabs(self):
        bar = self.window.tabs
        return [bar.tabText(index) for index in range(5, bar.count()) if bar.isTabVisible(index)]

    @property
    def formula(self):
        summary = self.window.setup.summary
        return f"{summary.formula} {summary.against}".strip()

    @property
    def result(self):
        board = self.window.result.view.board
        if board is None:
            return None
        verdict = board.verdict or board.total
        assert verdict in self.reads(self.window.result)
        return verdict

    @property
    def dice(self):
        """The dice of the result, as a screen reader is told them."""
        return self.find("Result").accessibleDescription().rpartition(". ")[2]

    @property
    def figures(self):
        """The tiles under the bars, by name."""
        texts = [text.words for tiles in self.all("Figures") for text in tiles.drawing.texts]
        return dict(zip(texts[1::2], texts[::2], strict=True))

    @property
    def result_rows(self):
        """What the result shows of each person, by their name."""
        shown = self.reads(self.window.result)
        rows = {}
        for row in self.window.result.view.board.rows:
            texts = [row.total, row.against, row.verdict, row.damage, row.health, row.detail]
            assert all(text in shown for text in [row.name, *texts] if text != row.against)
            rows[row.name] = " | ".join(filter(None, texts))
        return rows

    @property
    def log(self):
        return self._history_rows(RollView)

    @property
    def events(self):
        return self._history_rows(EventView)

    def _history_rows(self, kind):
        # Look the list up only once: each lookup handles events, which lets a search add rows.
        model = self.find("History").model()
        rows = zip(_row_texts(model), model.rows, strict=True)
        return [text for text, row in rows if isinstance(row, kind)]


def _handle_events():
    for _ in range(2):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _row_texts(model):
    return [model.index(row, 0).data() for row in range(model.rowCount())]


def _action(menu, text):
    found = [action for action in menu.actions() if action.text().replace("&", "").startswith(text)]
    assert found, f"no {text!r} among {[action.text() for action in menu.actions()]}"
    return found[0]
