"""Named points with labels that never cover each other, quick enough to animate."""

import time
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QPainter,
    QPen,
    QPixmap,
    QStaticText,
)

from engine.figures import colours
from engine.figures.labels import shortened
from engine.figures.map_extras import arrow_head
from engine.figures.pictures import HOLLOW, Scatter, tags_or_numbers
from engine.model.piles import Array
from ui.plots.key import paint_key
from ui.plots.plot import PlotView, name_axes, pen
from ui.plots.thumbnail import polygon
from ui.system import theme
from ui.widgets.basics import tooltip
from ui.widgets.photos import photo_side, thumbnail

RADIUS = 4
PICKING_REACH = 12
DECODING_SECONDS = 0.025  # for new photos, in one paint
WIDEST_KEY = 170
LONGEST_EXTRA = 40
SYMBOLS = {"pile": "+", "word": "x", "dot": "o"}
KEY_INSET = QPointF(10, 2)


class ScatterView(PlotView):
    picture: Scatter | None
    picked = Signal(list)  # names; Ctrl or Shift adds to those that are marked

    def __init__(self) -> None:
        super().__init__()
        self.plot = self.add_plot()
        self.plot.setAspectLocked()
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # hulls and ellipses are background
        self._rings: list[pg.PlotCurveItem] = []
        self._spokes = pg.PlotCurveItem()
        self._key_room = 0
        self._radius: float = RADIUS  # as last painted
        self._pictured: list[int] = []
        self._tiles: dict[int, QPixmap] = {}
        self._tiles_of: tuple[Any, ...] = ()
        self._more_photos = QTimer(self, singleShot=True, interval=0)
        self._more_photos.timeout.connect(self.scene().update)
        self._overlay = pg.ScatterPlotItem(size=8, pen=None)
        self._dots = pg.ScatterPlotItem(size=2 * RADIUS)
        self._origin = [pg.InfiniteLine(0, angle) for angle in (0, 90)]
        for item in (*self._origin, self._spokes, self._overlay, self._dots):
            self.plot.addItem(item, ignoreBounds=True)
        self._marked: tuple[str, ...] = ()
        self._following = True  # until the user zooms or pans
        self._style: tuple[Any, ...] = ()
        self._names: tuple[str, ...] = ()  # whole, the extras' last
        self._tags: Sequence[str] = ()
        self._texts: list[QStaticText] = []
        self._fonts = {"hull": QFont(self.font()), "word": QFont(self.font())}
        self._fonts["hull"].setBold(True)
        self._fonts["word"].setItalic(True)
        self._widths: Array = np.zeros(0)
        self.label_boxes: dict[int, QRectF] = {}  # as last painted
        self.plot.vb.sigRangeChangedManually.connect(self._stop_following)
        self.scene().sigMouseClicked.connect(self._on_click)
        self.scene().sigMouseMoved.connect(self._on_move)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)

    def redraw(self) -> None:
        picture = self.picture
        assert picture is not None
        name_axes(self.plot, picture.x_label, picture.y_label)
        self._prepare_texts(picture)
        self._draw_dots(picture)
        self._draw_rings(picture)
        for item in (self._overlay, self._spokes):
            item.setVisible(bool(picture.extras))
        if picture.extras:
            self._draw_extras(picture)
        self._make_room_for_key(picture)
        for line in self._origin:
            if line.pen.color() != (colour := theme.colour("line")):
                line.setPen(colour)
        if self._following:
            self.fit()
        self.scene().update()

    def fit(self) -> None:
        self._following = True
        if self.picture:
            low, high = self.picture.bounds()
            self.plot.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0)
            self.plot.vb.updateMatrix()  # left until painting, this would ask for a second paint

    def mark(self, names: Collection[str]) -> None:
        self._marked = tuple(names)
        self.viewport().update()

    def pixels(self) -> Array:
        """Where each point is on the screen, the extras' last."""
        assert self.picture
        return self._on_screen(self.picture.all_points)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows walk through the points, along the axis that they point in."""
        arrows = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Up)
        if not self.picture or event.key() not in arrows:
            super().keyPressEvent(event)
            return
        axis, forward = divmod(arrows.index(Qt.Key(event.key())), 2)
        walk = [self.picture.names[i] for i in np.argsort(self.picture.points[:, axis])]
        walk = walk if forward else walk[::-1]
        here = walk.index(self._marked[0]) if self._marked and self._marked[0] in walk else -1
        self.picked.emit([walk[min(here + 1, len(walk) - 1)]])

    def drawForeground(self, painter: QPainter, area: QRectF) -> None:
        if not (picture := self.picture):
            return
        frame, pixels = self.plot.vb.sceneBoundingRect(), self.pixels()
        wanted = set(self._marked)
        marked = [index for index, name in enumerate(picture.names) if name in wanted]
        self._pictured = []
        painter.save()
        painter.setClipRect(frame)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        radius = (
            self._paint_photos(painter, frame, pixels, marked) if picture.has_photos else RADIUS
        )
        self._radius = radius
        painter.setPen(QPen(QColor(colours.HIGHLIGHT), 2.5))
        for x, y in pixels[marked].tolist():
            painter.drawEllipse(QPointF(x, y), radius + 4, radius + 4)
        if picture.outlines is not None:  # in a large deck this is how one ellipse is read
            for ring in self._on_screen(picture.outlines[marked[:10]]):
                painter.drawPolyline(polygon(ring))
        self._paint_arrows(painter, pixels[picture.marked_as("arrow")])
        self._paint_labels(painter, frame, pixels, radius, marked)
        hollow = picture.hollow is not None and bool(picture.hollow.any())
        entries = [*([(HOLLOW, "")] if hollow else []), *picture.legend]
        painter.setClipping(False)
        corner = (frame.topRight() if picture.legend else frame.topLeft()) + KEY_INSET
        room = QRectF(corner, QSizeF(self._key_room or WIDEST_KEY, frame.height()))
        paint_key(painter, room, entries, picture.legend_title if picture.legend else "")
        painter.restore()

    def drawBackground(self, painter: QPainter, area: QRectF) -> None:
        super().drawBackground(painter, area)
        if not (picture := self.picture):
            return
        rings = [(extra.ring, extra.colour) for extra in picture.extras if extra.ring is not None]
        if picture.outlines is not None and not picture.crowded:
            rings += zip(picture.outlines, picture.point_colours, strict=True)
        painter.save()
        painter.setClipRect(self.plot.vb.sceneBoundingRect())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for ring, tint in rings:
            painter.setPen(QColor(tint))
            painter.setBrush(QColor(f"#22{tint[1:]}"))
            painter.drawPolygon(polygon(self._on_screen(ring)))
        painter.restore()

    def _paint_arrows(self, painter: QPainter, tips: Array) -> None:
        origin = self._on_screen(np.zeros(2))
        painter.setPen(QPen(theme.colour("muted"), 1.5))
        painter.setBrush(theme.colour("muted"))
        for tip in tips:
            painter.drawLine(QPointF(*origin), QPointF(*tip))
            painter.drawPolygon(polygon(arrow_head(origin, tip, 9)))

    def _on_screen(self, points: Array) -> Array:
        to_screen = self.plot.vb.childGroup.sceneTransform()
        return points * (to_screen.m11(), to_screen.m22()) + (to_screen.dx(), to_screen.dy())

    def _make_room_for_key(self, picture: Scatter) -> None:
        """A key to colours is long, so it stands beside the points and not on them."""
        texts = [text for text, _ in picture.legend[:40]]
        texts += picture.legend_title.split() if texts else []
        texts += [HOLLOW] if texts and picture.hollow is not None and picture.hollow.any() else []
        widest = max(map(self.fontMetrics().horizontalAdvance, texts), default=0)
        if (room := widest and min(WIDEST_KEY, widest + 24)) != self._key_room:
            self._key_room = room
            self.ci.setContentsMargins(4, 6, 8 + room, 2)

    def _paint_photos(
        self, painter: QPainter, frame: QRectF, pixels: Array, marked: list[int]
    ) -> float:
        assert self.picture
        within, area = pixels - (frame.left(), frame.top()), (frame.width(), frame.height())
        inside = ((within >= 0) & (within <= area)).all(axis=1).sum()
        room = 0.6 * np.sqrt(frame.width() * frame.height() / max(1, inside))
        side = int(np.clip(room // 8 * 8, photo_side(self, 40), photo_side(self, 88)))
        photos = self.picture.photos
        if self._tiles_of != (style := (photos, self.picture.point_colours, side)):
            self._tiles_of, self._tiles = style, {}
        deadline = time.monotonic() + DECODING_SECONDS
        corners = (pixels - side / 2 - 2).round().astype(int).tolist()
        self._pictured = self.picture.pictured(within, side + 4, area)
        for index in [*self._pictured, *marked]:  # the marked lie on top
            if photo := photos[index]:
                if index not in self._tiles:
                    if time.monotonic() > deadline:  # the rest follow, so that nothing stalls
                        self._more_photos.start()
                        continue
                    self._tiles[index] = _framed(photo, side, style[1][index])
                painter.drawPixmap(corners[index][0], corners[index][1], self._tiles[index])
        return side / 2 + 2

    def _paint_labels(
        self, painter: QPainter, frame: QRectF, pixels: Array, radius: float, marked: list[int]
    ) -> None:
        assert self.picture
        within, area = pixels - (frame.left(), frame.top()), (frame.width(), frame.height())
        widths, height = self._widths, self.fontMetrics().height() - 2
        ink, extras, count = theme.colour("text"), self.picture.extras, len(self.picture.names)
        inks = {"word": theme.colour("word"), "arrow": theme.colour("muted")}
        backings = {"pile": theme.colour("warning"), "hull": theme.colour("base")}
        backings["hull"].setAlpha(170)
        self.label_boxes, left, top, sizes = {}, frame.left(), frame.top(), widths.tolist()
        painter.setPen(ink)
        for label in self.picture.labels(
            within, widths, height, area, radius + 1, marked[:50], self._pictured
        ):
            box = QRectF(left + label.left, top + label.top, sizes[label.point], height)
            if label.leader:
                painter.setPen(theme.colour("faint"))
                end = frame.topLeft() + QPointF(*label.leader)
                painter.drawLine(QPointF(*pixels[label.point]), end)
            mark = extras[label.point - count].mark if label.point >= count else ""
            if mark in backings:
                painter.fillRect(box.adjusted(-1, 1, 1, 1), backings[mark])
            if extras:
                painter.setFont(self._fonts.get(mark, self.font()))
            if extras or label.leader:
                painter.setPen(inks.get(mark, ink))
            painter.drawStaticText(box.topLeft(), self._texts[label.point])
            self.label_boxes[label.point] = box
        painter.setFont(self.font())

    def _prepare_texts(self, picture: Scatter) -> None:
        names = picture.names + tuple(extra.name for extra in picture.extras)
        if (names, picture.tags) == (self._names, self._tags):
            return
        self._tags = picture.tags
        count, plain = len(picture.names), self.fontMetrics()
        cards = tags_or_numbers(picture.tags, count) if picture.has_long_names else picture.names
        short = [*map(shortened, cards), *(shortened(n, LONGEST_EXTRA) for n in names[count:])]
        self._names, self._texts = names, [QStaticText(text) for text in short]
        for text in self._texts:
            text.setTextFormat(Qt.TextFormat.PlainText)
        self._widths = np.array(list(map(plain.horizontalAdvance, short)))
        for place in picture.marked_as("hull"):
            self._widths[place] = QFontMetrics(self._fonts["hull"]).horizontalAdvance(short[place])

    def _draw_extras(self, picture: Scatter) -> None:
        places = picture.marked_as("pile", "word", "dot")
        own = [picture.extras[place - len(picture.names)] for place in places]
        inks = {"pile": theme.colour("text").name(), "word": theme.colour("word").name()}
        tints = [extra.colour or inks[extra.mark] for extra in own]
        brushes = {tint: pg.mkBrush(tint) for tint in set(tints)}
        self._overlay.setData(
            pos=picture.all_points[places],
            brush=[brushes[tint] for tint in tints],
            symbol=[SYMBOLS[extra.mark] for extra in own],
        )
        x, y = picture.spokes.reshape(-1, 2).T
        smooth = not picture.crowded
        self._spokes.setData(x, y, connect="pairs", pen=theme.colour("faint"), antialias=smooth)

    def _draw_dots(self, picture: Scatter) -> None:
        tints = picture.point_colours
        hollow = [False] * len(tints) if picture.hollow is None else picture.hollow.tolist()
        if self._style == (tints, hollow):  # a step of a drag: only the places have changed
            self._dots.data["x"], self._dots.data["y"] = picture.points.T
            self._dots.prepareGeometryChange()
            self._dots.bounds = [None, None]
            return
        self._style = (tints, hollow)
        pens = {tint: pen(tint, 1.5) for tint in set(tints)}
        brushes = {tint: pg.mkBrush(tint) for tint in {*tints, None}}
        self._dots.setData(
            pos=picture.points,
            pen=[pens[tint] for tint in tints],
            brush=[brushes[None if h else tint] for tint, h in zip(tints, hollow, strict=True)],
        )

    def _draw_rings(self, picture: Scatter) -> None:
        while self._rings:
            self.plot.removeItem(self._rings.pop())
        if picture.outlines is None or not picture.crowded:  # a few are filled, in the background
            return
        tints = np.array(picture.point_colours)
        for tint in set(picture.point_colours):  # one curve for each colour, broken between rings
            rings = picture.outlines[tints == tint]
            gaps = np.full((len(rings), 1, 2), np.nan)
            x, y = np.concatenate([rings, rings[:, :1], gaps], axis=1).reshape(-1, 2).T
            style = {"pen": tint + "30", "antialias": False}
            self._rings.append(pg.PlotCurveItem(x, y, connect="finite", **style))
            self._rings[-1].setZValue(-1)
            self.plot.addItem(self._rings[-1], ignoreBounds=True)

    def _stop_following(self) -> None:
        self._following = False

    def _nearest(self, position: QPointF, count: int) -> int | None:
        gaps = np.hypot(*(self.pixels()[:count] - (position.x(), position.y())).T)
        return int(gaps.argmin()) if gaps.min() <= max(PICKING_REACH, self._radius) else None

    def _on_move(self, position: QPointF) -> None:
        index = self._nearest(position, len(self._names)) if self.picture else None
        self.setToolTip("" if index is None else tooltip(self._names[index]))

    def _on_click(self, click: Any) -> None:
        if not self.picture:
            return
        index = self._nearest(click.scenePos(), len(self.picture.names))
        names = [] if index is None else [self.picture.names[index]]
        if click.modifiers() != Qt.KeyboardModifier.NoModifier:
            toggled = set(self._marked) ^ set(names)
            names = [name for name in (*self._marked, *names) if name in toggled]
        self.picked.emit(names)


def _framed(photo: bytes, side: int, tint: str) -> QPixmap:
    """Centred in a square, 2 pixels larger all round."""
    pixmap = thumbnail(photo, side)
    tile = QPixmap(QSize(side + 4, side + 4) * pixmap.devicePixelRatio())
    tile.setDevicePixelRatio(pixmap.devicePixelRatio())
    tile.fill(Qt.GlobalColor.transparent)
    place = QRectF(QPointF(), pixmap.deviceIndependentSize())
    place.moveCenter(QPointF(side / 2 + 2, side / 2 + 2))
    with QPainter(tile) as painter:
        painter.fillRect(place.adjusted(-2, -2, 2, 2), QColor(tint))
        painter.drawPixmap(place.topLeft(), pixmap)
    return tile
