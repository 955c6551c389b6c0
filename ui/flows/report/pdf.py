"""The report on A4 pages. It touches no widget, so it runs on a worker, or with no display."""

import base64
import math
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

import matplotlib
from PySide6.QtCore import QEventLoop, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QFontDatabase,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)
from PySide6.QtSvg import QSvgRenderer

from engine import __version__
from engine.model.errors import PilewiseError
from engine.model.files import replacing
from engine.model.piles import Piles
from engine.model.progress import Progress, no_progress, stage
from engine.model.study import Study
from engine.report.page import report_html

DPI = 600
MARGINS_MM = QMarginsF(22, 18, 22, 12)
FOOTER = DPI * 0.35
GAP = DPI * 0.13
TEXT_POINTS = 9
MAY_BREAK = "<!-- a page may break here -->"  # in the template
# Qt's text layout would turn a figure into pixels, so it is taken out and painted by itself.
_FIGURE = re.compile(
    r'<p class="figure"><img src="[^,]*,([^"]*)" width="(\d+)" height="(\d+)".*?</p>', re.DOTALL
)
_HEADING, _PAGE_OF = re.compile(r'<h2 id="(.*?)"'), re.compile(r"<!-- the page of (.*?) -->")


def write_pdf(
    study: Study,
    path: Path,
    *,
    sections: Collection[str] | None = None,
    photos: bool = False,
    piles: Piles | None = None,
    progress: Progress = no_progress,
) -> None:
    """Needs a Qt application."""
    with replacing(path) as draft:
        html = report_html(
            study,
            sections=sections,
            photos=photos,
            for_print=True,
            piles=piles,
            progress=stage(progress, 0, 0.8),
        )
        _print(html, draft, stage(progress, 0.8, 1))
        # Qt does not tell of a full disk.
        if not draft.read_bytes().rstrip().endswith(b"%%EOF"):
            raise PilewiseError(f"Cannot write {path}: the disk may be full.")


@dataclass(frozen=True)
class _Slice:
    """One page's worth of a piece of the report."""

    piece: QTextDocument
    number: int  # of the piece's own pages
    top: float  # on the paper
    figure: bytes = b""  # an SVG, below the text
    frame: QRectF = field(default_factory=QRectF)  # the figure's


def _print(html: str, path: Path, progress: Progress) -> None:
    QEventLoop()  # gives a worker thread the dispatcher that Qt's text layout expects
    writer = QPdfWriter(str(path))
    writer.setResolution(DPI)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(MARGINS_MM, QPageLayout.Unit.Millimeter)
    writer.setCreator(f"Pilewise {__version__}")
    pages = _paginate(html, writer, stage(progress, 0, 0.3))
    title = QTextDocument.MetaInformation.DocumentTitle
    writer.setTitle(pages[0][0].piece.metaInformation(title))
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for done, page in enumerate(pages):
            if done:
                writer.newPage()
            for part in page:
                progress(0.3 + 0.7 * done / len(pages))
                _paint(painter, part)
            painter.setFont(_font(TEXT_POINTS - 2))
            painter.setPen(Qt.GlobalColor.darkGray)
            foot = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
            painter.drawText(painter.window(), foot, f"{done + 1} of {len(pages)}")


def _paginate(html: str, writer: QPdfWriter, progress: Progress) -> list[list[_Slice]]:
    """Qt cannot keep a caption with its figure, so each piece is laid out by itself."""
    head, *bodies = html.split(MAY_BREAK)
    room = QSizeF(writer.width(), writer.height() - FOOTER)
    pages: list[list[_Slice]] = []
    starts: dict[str, int] = {}  # the page of each section
    top, contents = room.height(), None
    for done, whole in enumerate(bodies):
        progress(done / len(bodies))
        piece = QTextDocument(undoRedoEnabled=False, documentMargin=0)
        piece.documentLayout().setPaintDevice(writer)
        piece.setDefaultFont(_font(TEXT_POINTS))
        piece.setPageSize(room)
        piece.setHtml(head + _FIGURE.sub("", whole))
        words = piece.documentLayout().frameBoundingRect(piece.rootFrame()).height()
        figure, size = b"", QSizeF(0, 0)
        if found := _FIGURE.search(whole):
            figure, size = base64.b64decode(found[1]), QSizeF(int(found[2]), int(found[3]))
            most = QSizeF(size.width() * DPI / 96, max(DPI, room.height() - words - GAP))
            size.scale(most, Qt.AspectRatioMode.KeepAspectRatio)
        height = words + size.height() + GAP / 2 * bool(figure)
        top += GAP * (2 if piece.begin().blockFormat().headingLevel() else 1)
        if top + height > room.height():
            pages.append([])
            top = 0
        starts |= dict.fromkeys(_HEADING.findall(whole), len(pages))
        contents = (piece, whole) if _PAGE_OF.search(whole) else contents
        count = math.ceil(words / room.height())
        frame = QRectF(QPointF(0, top + words + GAP / 2), size)
        pages[-1].append(_Slice(piece, 0, top, figure, frame))
        pages += [[_Slice(piece, number, 0)] for number in range(1, count)]
        top += height - (count - 1) * room.height()
    if contents:  # its lines keep their height
        contents[0].setHtml(head + _PAGE_OF.sub(lambda name: str(starts[name[1]]), contents[1]))
    return pages


def _paint(painter: QPainter, part: _Slice) -> None:
    size = part.piece.pageSize()
    context = QAbstractTextDocumentLayout.PaintContext()
    context.clip = QRectF(0, part.number * size.height(), size.width(), size.height())
    context.palette = QPalette(Qt.GlobalColor.white)  # whatever the window's theme
    painter.save()
    painter.translate(0, part.top - context.clip.top())
    painter.setClipRect(context.clip)
    part.piece.documentLayout().draw(painter, context)
    painter.restore()
    if part.figure:
        painter.save()
        QSvgRenderer(part.figure).render(painter, part.frame)
        painter.restore()


def _font(points: int) -> QFont:
    """The figures' font, which is there even on a computer that has no other."""
    if not QFontDatabase.hasFamily("DejaVu Sans"):
        for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"):
            folder = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
            QFontDatabase.addApplicationFont(str(folder / name))
    return QFont("DejaVu Sans", points)
