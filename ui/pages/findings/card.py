"""One question with its answer, the strength of its evidence, and a small picture."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QWidget

from engine.analysis.findings import Finding
from ui.base.work_area import WORKING
from ui.system import theme
from ui.widgets.basics import STRETCH, column, label, row, tooltip
from ui.widgets.photos import photo_side

LEAST_SIDE = 104


class FindingCard(QFrame):
    def __init__(self, question: str, page: str) -> None:
        super().__init__()
        self.setObjectName("finding")
        self.finding: Finding | None = None
        self.text, self.strength, self.small = label(), label(wrap=False), _SmallPicture()
        self.strength.setProperty("evidence", "unknown")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.link = QPushButton(f"{page} ›", autoDefault=False)
        self.link.setProperty("role", "link")
        self.link.setCursor(Qt.CursorShape.PointingHandCursor)
        self.link.setAccessibleName(f"{question} See {page}")
        heading = label(question, "question")
        words = column(heading, row(self.strength, STRETCH, self.link), self.text, STRETCH)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 8, 10, 4)
        layout.setSpacing(12)
        layout.addWidget(self.small, 0, Qt.AlignmentFlag.AlignTop)
        layout.addWidget(words, 1)

    def wait(self) -> None:
        self.finding = None
        self._say("unknown", WORKING, "")
        self.small.show_image(None, "")

    def show_finding(self, found: Finding, image: QImage | None, caption: str) -> None:
        self.finding = found
        self._say(found.evidence, found.strength, found.text)
        self.small.show_image(image, caption)

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = photo_side(self, LEAST_SIDE)
        self.small.setFixedSize(QSize(side + 16, side + 12))

    def _say(self, evidence: str, strength: str, text: str) -> None:
        self.strength.setProperty("evidence", evidence)
        self.strength.style().polish(self.strength)
        self.strength.setText(strength)
        self.text.setText(text)


class _SmallPicture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image: QImage | None = None

    def show_image(self, image: QImage | None, caption: str) -> None:
        self.image = image
        self.setAccessibleName(caption)
        self.setToolTip(caption and tooltip(caption))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.image:
            return
        with QPainter(self) as painter:
            font = self.font()
            font.setPointSizeF(0.8 * font.pointSizeF())
            painter.setFont(font)
            metrics = painter.fontMetrics()
            side = self.height() - metrics.height()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRect((self.width() - side) // 2, 0, side, side), self.image)
            painter.setPen(theme.colour("muted"))
            text = metrics.elidedText(
                self.accessibleName(), Qt.TextElideMode.ElideRight, self.width()
            )
            flags = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
            painter.drawText(self.rect(), flags, text)
