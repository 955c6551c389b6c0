"""Cards' photos on the screen."""

from PySide6.QtCore import QBuffer, QRect, QSize, Qt
from PySide6.QtGui import QImageReader, QMouseEvent, QPainter, QPaintEvent, QPixmap, QPixmapCache
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from engine.model.study import Card
from ui.system import theme

SMALL_WINDOW = 720


def thumbnail(photo: bytes, side: int) -> QPixmap:
    """Decoded straight to a size that fits a square, and cached."""
    ratio = max((screen.devicePixelRatio() for screen in QApplication.screens()), default=1)
    key, pixmap = f"photo {hash(photo)} {side} {ratio}", QPixmap()
    if not QPixmapCache.find(key, pixmap):
        source = QBuffer()
        source.setData(photo)
        reader, pixels = QImageReader(source), round(side * ratio)
        reader.setScaledSize(
            reader.size().scaled(pixels, pixels, Qt.AspectRatioMode.KeepAspectRatio)
        )
        pixmap = QPixmap.fromImage(reader.read())
        pixmap.setDevicePixelRatio(ratio)
        QPixmapCache.insert(key, pixmap)
    return pixmap


def photo_side(widget: QWidget, least: int) -> int:
    """`least` suits a small laptop, and a taller window gets more."""
    growth = min(3, max(1, widget.window().height() / SMALL_WINDOW) ** 1.3)
    return 4 * round(least * growth / 4)


class CardView(QWidget):
    """One card as large as there is room for: its photo above its name, or its name alone."""

    def __init__(self, height: int = 130, enlarges: bool = False) -> None:
        super().__init__()
        self.card: Card | None = None
        self.name, self.enlarges, self._height = "", enlarges, height
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def set_card(self, card: Card | None, name: str = "") -> None:
        """Without a name it goes by its ID."""
        self.card, self.name = card, name or (card.id if card else "")
        self.setAccessibleName(f"Card {self.name}" if card else "No card")
        if self.enlarges and card and card.photo:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.setToolTip("Click to enlarge")
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, self._height if self.card and self.card.photo else self._height // 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(
            60, self.sizeHint().height() if self.enlarges else min(130, self.sizeHint().height())
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("line"))
            painter.setBrush(theme.colour("base"))
            painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 6, 6)
            if not self.card:
                return
            room, font = self.rect().adjusted(6, 6, -6, -4), self.font()
            font.setBold(True)
            if self.height() > 200 and not self.enlarges:
                font.setPointSize(18 if self.card.photo or len(self.name) > 12 else 36)
            painter.setFont(font)
            painter.setPen(theme.colour("text"))
            text, metrics = self.name, painter.fontMetrics()
            if self.card.photo:
                above = room.adjusted(0, 0, 0, -metrics.height() - 2)
                pixmap = thumbnail(self.card.photo, max(8, min(above.width(), above.height())))
                place = QRect(above.topLeft(), pixmap.deviceIndependentSize().toSize())
                place.moveCenter(above.center())
                painter.drawPixmap(place, pixmap)
                room.setTop(above.bottom() + 2)
                text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room.width())
            fits = all(metrics.horizontalAdvance(word) <= room.width() for word in text.split())
            wrap = Qt.TextFlag.TextWordWrap if fits else Qt.TextFlag.TextWrapAnywhere
            painter.drawText(room, Qt.AlignmentFlag.AlignCenter | wrap, text)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.card and self.enlarges:
            enlarge(self, self.card.photo, self.name)


def enlarge(parent: QWidget, photo: bytes | None, name: str) -> None:
    """Over the window, until the next click or Esc."""
    if not photo:
        return
    view, room = _Enlarged(parent), parent.window().geometry()
    view.set_card(Card(name, photo=photo))
    view.resize(QSize(room.height(), room.height()) * 0.85)
    view.move(room.center() - view.rect().center())
    view.show()


class _Enlarged(CardView):
    def __init__(self, parent: QWidget) -> None:
        super().__init__()
        self.setParent(parent.window(), Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.close()
