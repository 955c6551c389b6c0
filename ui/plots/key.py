"""The key to a picture's colours, painted in the screen's own pixels."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from engine.figures.labels import fitted, wrapped
from ui.system import theme

SWATCH = 11


def paint_key(
    painter: QPainter, room: QRectF, entries: Sequence[tuple[str, str]], title: str = ""
) -> None:
    """Entries are text and colour, from the top of `room`. An empty colour is a hollow ring."""
    corner, metrics = room.topLeft(), painter.fontMetrics()
    line, measure = metrics.height() + 3, metrics.horizontalAdvance
    painter.setPen(theme.colour("muted"))
    for text in wrapped(title, room.width(), measure, 3) if title else ():
        painter.drawText(corner + QPointF(0, metrics.ascent()), text)
        corner += QPointF(0, line)
    if len(entries) > (most := max(2, int((room.bottom() - corner.y()) / line))):
        entries = [*entries[: most - 1], (f"{len(entries) - most + 1} more", "none")]
    texts = [fitted(text, room.width() - SWATCH - 5, measure) for text, _ in entries]
    width = max(map(metrics.horizontalAdvance, texts), default=0) + SWATCH + 14
    backing = theme.colour("base")
    backing.setAlpha(215)
    painter.fillRect(QRectF(corner.x() - 4, corner.y(), width, line * len(entries)), backing)
    for number, (text, (_, colour)) in enumerate(zip(texts, entries, strict=True)):
        top = corner.y() + number * line
        swatch = QRectF(corner.x(), top + (line - SWATCH) / 2, SWATCH, SWATCH)
        painter.setPen(theme.colour("text"))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if not colour:
            painter.drawEllipse(swatch.adjusted(1, 1, -1, -1))
        elif colour != "none":
            painter.fillRect(swatch, QColor(colour))
        place = QRectF(swatch.right() + 5, top, width, line)
        painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, text)
