"""Text, photos and barcodes on the pages of a PDF."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from barcode.charsets import code128
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import QFont, QImage, QPageSize, QPainter, QPdfWriter, QPen

from engine.model.progress import Progress, no_progress

DOTS_PER_INCH = 1200
WIDEST_BAR_MM = 0.5  # what hand scanners take in at a glance
QUIET_BARS = 10  # the blank that Code 128 needs on each side
PHOTO_DOTS_PER_MM = 12
SMALLEST_POINTS = 5
_CENTRED = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Paper:
    """A sheet of three columns of labels, centred on the page. Sizes are in millimetres."""

    size: QPageSize.PageSizeId
    rows: int
    width: float
    height: float
    gap: float


PAPERS = {
    "A4, 21 labels of 63.5 × 38.1 mm": Paper(QPageSize.PageSizeId.A4, 7, 63.5, 38.1, 2.54),
    "US Letter, 30 labels of 2⅝ × 1 inch": Paper(
        QPageSize.PageSizeId.Letter, 10, 66.675, 25.4, 3.175
    ),
}


class Printer:
    """Draws in millimetres."""

    def __init__(
        self, writer: QPdfWriter, painter: QPainter, paper: Paper, progress: Progress
    ) -> None:
        self._writer, self._painter, self.paper, self.progress = writer, painter, paper, progress
        size = QPageSize(paper.size).size(QPageSize.Unit.Millimeter)
        self.width, self.height = size.width(), size.height()
        self._pages = 0

    def start_page(self) -> None:
        if self._pages:
            self._writer.newPage()
        self._pages += 1

    def text(self, box: QRectF, text: str, points: int, align: Qt.AlignmentFlag = _CENTRED) -> None:
        """As large as fits, up to `points`."""
        font, dots, flags = QFont(), _dots(box), align | Qt.TextFlag.TextWordWrap
        for size in range(points, SMALLEST_POINTS - 1, -1):
            font.setPointSize(size)
            self._painter.setFont(font)
            if dots.contains(self._painter.boundingRect(dots, flags, text)):
                break
        else:
            flags = align | Qt.TextFlag.TextWrapAnywhere
        self._painter.drawText(dots, flags, text)

    def photo(self, box: QRectF, photo: bytes) -> None:
        image, dots = QImage.fromData(photo), _dots(box)
        most = round(max(box.width(), box.height()) * PHOTO_DOTS_PER_MM)
        if max(image.width(), image.height()) > most:
            keep, smooth = (
                Qt.AspectRatioMode.KeepAspectRatio,
                Qt.TransformationMode.SmoothTransformation,
            )
            image = image.scaled(most, most, keep, smooth)
        size = image.size().toSizeF().scaled(dots.size(), Qt.AspectRatioMode.KeepAspectRatio)
        place = QRectF(dots.topLeft(), size)
        place.moveCenter(dots.center())
        self._painter.drawImage(place, image)

    def frame(self, box: QRectF) -> None:
        self._painter.drawRect(_dots(box))

    def barcode(self, box: QRectF, text: str) -> None:
        bars = code_128(text)
        step = min(WIDEST_BAR_MM, box.width() / (len(bars) + 2 * QUIET_BARS))
        left = box.center().x() - step * len(bars) / 2
        for bar in re.finditer("1+", bars):
            place = QRectF(left + step * bar.start(), box.top(), step * len(bar[0]), box.height())
            self._painter.fillRect(_dots(place), Qt.GlobalColor.black)


def print_pdf(
    draw: Callable[[Printer], None], paper: Paper, progress: Progress = no_progress
) -> bytes:
    out = QBuffer()
    out.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(out)
    writer.setResolution(DOTS_PER_INCH)
    writer.setPageSize(QPageSize(paper.size))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.setPen(QPen(Qt.GlobalColor.black, 8))
        draw(Printer(writer, painter, paper, progress))
    return bytes(out.data().data())


def code_128(text: str) -> str:
    """Always in set B: python-barcode's own choice of sets drops a leading 99 from an ID."""
    values = [code128.START_CODES["B"], *(code128.B[letter] for letter in text)]
    check = sum(value * max(1, place) for place, value in enumerate(values)) % 103
    return "".join(code128.CODES[value] for value in (*values, check)) + code128.STOP + "11"


def _dots(box: QRectF) -> QRectF:
    scale = DOTS_PER_INCH / 25.4
    return QRectF(box.topLeft() * scale, box.size() * scale)
