"""One character in the roster: their name, how they are, and their ring."""

from fractions import Fraction

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent, QShowEvent

from companion.gameplay.fight.creature_view import CreatureView
from companion.gui.theme import Theme
from companion.gui.views.creatures import CreatureAreas, add_creature, part_of_bar
from companion.gui.widgets.basic import named
from companion.gui.widgets.drawing import Drawing
from companion.gui.widgets.rows import RowButton
from companion.words import joined

# Sizes in pixels, at the usual size of text.
_LEAST_HEIGHT = 30
_RING_SIZE = 30
_PADDING = 4
_LEFT_MARGIN = 8
_LEAST_WIDTH = 60  # For the name and all that is under it.
_NAME_SIZE = 14


class TargetRing(RowButton):
    """The round button that makes a character a target."""

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw a ring, or for a target a filled one with a dot."""
        theme = self.theme
        centre = QRectF(self.rect()).center()
        outline = QPen(theme["muted"], 1)
        if self.hasFocus() or self.underMouse():
            outline = QPen(theme["focus"], 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(outline)
            if self.isChecked():
                painter.setBrush(theme["accent"])
            painter.drawEllipse(centre, theme.px(12), theme.px(12))
            if self.isChecked():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme["on_accent"])
                painter.drawEllipse(centre, theme.px(5), theme.px(5))


class _WoundsButton(RowButton):
    """Lies over a character's bar and chips, so that a click on those edits them."""

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw an outline while the button has the pointer or the keyboard. Otherwise it cannot be seen."""
        if self.underMouse() or self.hasFocus():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(self.theme["focus"], 1))
                # A line is centred on its path, so half a pixel inwards keeps all of it inside the button.
                outline = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
                corner_radius = 4
                painter.drawRoundedRect(outline, corner_radius, corner_radius)


class RosterRow(RowButton):
    """A character's name and state, which chooses them when clicked."""

    def __init__(self, theme: Theme, creature: CreatureView) -> None:
        super().__init__(theme, _LEAST_HEIGHT)
        self.target_ring = TargetRing(theme, _RING_SIZE)
        self.wounds_button = _WoundsButton(theme, _RING_SIZE)
        self.wounds_button.setCheckable(False)
        self.wounds_button.setCursor(Qt.CursorShape.PointingHandCursor)
        for part in (self.wounds_button, self.target_ring):
            part.setParent(self)
        self.creature = creature
        self.drawing = Drawing(theme)
        self.hatched_area = QRect()  # The part of the bar that the selected roll is expected to take.
        self._expected_loss: Fraction | None = None
        self._health_label: str | None = None
        self._drawn_from: object = None  # The creature, width and theme of ``drawing``, to tell when it is out of date.
        self._areas = CreatureAreas(bar=QRectF(), name_bottom=0, bottom=0)
        theme.changed.connect(self._lay_out)

    def show_creature(self, creature: CreatureView, health_label: str) -> None:
        """Show a character. A click on their bar edits their health and conditions.

        ``health_label`` is the game's word for health, such as "Stamina". It is empty if the game tracks none.
        """
        if (creature, health_label) == (self.creature, self._health_label):
            return
        self.creature = creature
        self._health_label = health_label
        name = creature.name
        summary = creature.spoken_text
        named(self, name, joined(". ", name, summary, "Click to roll as them; right-click for more."))
        named(self.target_ring, f"Target {name}", f"Target {name}, or stop targeting them.")
        wounds = f"{health_label} and conditions"
        named(self.wounds_button, f"{wounds} of {name}", joined(". ", summary, f"Click to change {wounds} (W)."))
        self._lay_out()

    def show_expected_loss(self, loss: Fraction | None) -> None:
        """Hatch the health that the selected roll is expected to take. Only the bar is painted again."""
        self._expected_loss = loss
        hatched = QRect()
        if loss and (health := self.creature.bar):
            health_before = max(0, health.now) + health.temporary
            health_after = health_before - float(loss)
            hatched = part_of_bar(self._areas.bar, health, health_after, health_before).toRect()
        if hatched != self.hatched_area:
            self.update(hatched.united(self.hatched_area))
            self.hatched_area = hatched

    def sizeHint(self) -> QSize:
        """Ask for the height of the character's drawing. The width is whatever the roster has."""
        return QSize(0, max(self.theme.px(_LEAST_HEIGHT), round(self.drawing.bottom)))

    def showEvent(self, event: QShowEvent) -> None:
        """Lay the row out, which waits until it is shown and so has its width."""
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the row's background, the character, and any hatching over their bar."""
        theme = self.theme
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.isChecked() or self.underMouse() or self.hasFocus():
                outline = theme.focus_pen(self.hasFocus())
                if self.isChecked() and not self.hasFocus():  # The chosen character has an outline even without focus.
                    outline = QPen(theme["text"], 1.5)
                painter.setPen(outline)
                painter.setBrush(theme["raised"])
                corner_radius = 6
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), corner_radius, corner_radius)
            self.drawing.paint(painter, QRectF(event.rect()))
            if self.hatched_area:
                _paint_hatching(painter, theme, self.hatched_area)

    def _lay_out(self) -> None:
        """Draw the character for the row's present width, and place the target ring and the button to edit health."""
        if not self.isVisible():  # It does not have its width yet.
            return
        px = self.theme.px
        ring_size = px(_RING_SIZE)
        top = px(_PADDING)
        if self.creature.bar is None:  # With no health bar below it, the name stands level with the ring.
            top = (px(_LEAST_HEIGHT) - self.theme.line_height(_NAME_SIZE)) // 2
        left = px(_LEFT_MARGIN)
        width_before_ring = self.width() - left - ring_size - px(_PADDING)
        area = QRectF(left, top, max(px(_LEAST_WIDTH), width_before_ring), 0)
        drawn_from = (self.creature, area.width(), self.theme.name, self.theme.scale)
        if drawn_from != self._drawn_from:
            self._drawn_from = drawn_from
            self.drawing = Drawing(self.theme)
            self._areas = add_creature(self.drawing, self.creature, area, _NAME_SIZE)
            self.drawing.bottom = self._areas.bottom + px(_PADDING + 1)

        self._place_buttons(area)
        self.show_expected_loss(self._expected_loss)
        self.updateGeometry()
        self.update()

    def _place_buttons(self, area: QRectF) -> None:
        """Put the target ring at the right end, and the button for editing health over ``area``, below the name."""
        ring_size = self.theme.px(_RING_SIZE)
        right_margin = 2
        ring_left = self.width() - ring_size - right_margin
        ring_top = (self.height() - ring_size) // 2
        self.target_ring.setGeometry(ring_left, ring_top, ring_size, ring_size)
        below_name = QRectF(QPointF(area.left(), self._areas.name_bottom), QPointF(area.right(), self.height() - 1))
        if self.creature.bar:
            below_name.setLeft(self._areas.bar.left())
        side_overhang = 2
        self.wounds_button.setGeometry(below_name.adjusted(-side_overhang, 0, side_overhang, 0).toRect())
        game_tracks_health = bool(self._health_label)
        has_bar_or_conditions = bool(self.creature.bar or self.creature.status_words)
        self.wounds_button.setVisible(game_tracks_health and has_bar_or_conditions)


def _paint_hatching(painter: QPainter, theme: Theme, area: QRect) -> None:
    """Fill an area with diagonal stripes."""
    painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    painter.fillRect(area, theme["on_accent"])
    stripe_width = area.height() / 2
    stripe_spacing = area.height() + 1
    painter.setPen(QPen(theme["accent"], stripe_width))
    # The stripes run past the area on every side, and the clip trims them.
    foot_y = area.bottom() + 2
    head_y = area.top() - 1
    lean = area.height() + 2
    for foot_x in range(area.left() - area.height(), area.right() + area.height(), stripe_spacing):
        painter.drawLine(foot_x, foot_y, foot_x + lean, head_y)
