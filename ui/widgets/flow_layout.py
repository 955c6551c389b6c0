"""A row of controls that wraps when the window is narrow."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QLayout, QLayoutItem, QWidget

ACROSS, DOWN = 14, 6


class FlowLayout(QLayout):
    def __init__(self, parent: QWidget) -> None:
        self._heights: dict[int, int] = {}  # by width; Qt asks thousands of times for one page
        super().__init__(parent)
        self.setContentsMargins(0, 0, 0, 0)
        self._items: list[QLayoutItem] = []

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)
        self.invalidate()

    def invalidate(self) -> None:
        self._heights.clear()
        super().invalidate()

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            bottoms = (place.bottom() + 1 for _, place in self._arrange(width))
            self._heights[width] = max(bottoms, default=0)
        return self._heights[width]

    def sizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(self.geometry().width() or 10_000))

    def minimumSize(self) -> QSize:
        return QSize(0, 0)

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, place in self._arrange(area.width()):
            item.setGeometry(place.translated(area.topLeft()))

    def _arrange(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        shown = [(item, item.sizeHint()) for item in self._items if not item.isEmpty()]
        height = max((size.height() for _, size in shown), default=0)
        places, corner = [], QPoint()
        for item, size in shown:
            if corner.x() and corner.x() + size.width() > width:
                corner = QPoint(0, corner.y() + height + DOWN)
            places.append((item, QRect(corner, QSize(size.width(), height))))
            corner += QPoint(size.width() + ACROSS, 0)
        return places


def flow(*controls: QWidget) -> QWidget:
    layout = FlowLayout(holder := QWidget())
    for control in controls:
        layout.addWidget(control)
    return holder
