"""Cards as a participant sees them: a photo or words, and never a file's name."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from engine.model.procedure import Procedure
from engine.model.study import Card, Study
from ui.system import theme
from ui.widgets.photos import thumbnail

PADDING = 6
POINTS, SMALLEST_POINTS = 11, 7
SMALLEST_PHOTO, LARGEST_PHOTO = 76, 190
NARROWEST_TEXT, WIDEST_TEXT = 130, 240
PHOTO_SHARE = 0.42  # of the board's area, so that the deck and the piles both have room
WRAPPED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


def words_on(card: Card, procedure: Procedure) -> str:
    """A photo's ID is its file's name, which may give away what the study is about."""
    return card.attributes.get(procedure.caption, "") or ("" if card.photo else card.id)


class Faces:
    def __init__(self, study: Study, procedure: Procedure, cards: Sequence[str]) -> None:
        self.cards = cards
        self._photos = {card: study.card[card].photo for card in cards}
        self._words = {card: words_on(study.card[card], procedure) for card in cards}
        self.has_photos = any(self._photos.values())
        self._heights: dict[tuple[str, int], int] = {}
        metrics = QFontMetrics(_font(POINTS))
        longest = max(map(metrics.horizontalAdvance, self._words.values()), default=0)
        self._text_width = min(WIDEST_TEXT, max(NARROWEST_TEXT, longest + 4 * PADDING))

    def width_on(self, board: QSize) -> int:
        if not self.has_photos:
            return self._text_width
        side = math.sqrt(PHOTO_SHARE * board.width() * board.height() / max(1, len(self.cards)))
        return round(min(LARGEST_PHOTO, max(SMALLEST_PHOTO, side)))

    def height(self, card: str, width: int) -> int:
        """Enough for all of its words."""
        if (card, width) not in self._heights:
            words = self._words[card]
            room = QRect(0, 0, width - 2 * PADDING, 10_000)
            text = QFontMetrics(_font(POINTS)).boundingRect(room, WRAPPED, words).height()
            below = max(text + PADDING, width // 3) if words else 0
            self._heights[card, width] = (
                width + below if self._photos[card] else max(44, text + 2 * PADDING)
            )
        return self._heights[card, width]

    def prepare(self, card: str, width: int) -> None:
        if photo := self._photos[card]:
            thumbnail(photo, width - PADDING)

    def paint(self, painter: QPainter, box: QRect, card: str, points: int = POINTS) -> None:
        painter.setPen(theme.colour("faint"))
        painter.setBrush(theme.colour("base"))
        painter.drawRoundedRect(box, 5, 5)
        photo, words = self._photos[card], self._words[card]
        room = box.adjusted(PADDING, PADDING // 2, -PADDING, -PADDING // 2)
        if photo:
            side = min(box.width(), box.height() - (box.height() // 4 if words else 0))
            pixmap = thumbnail(photo, max(8, side - PADDING))
            place = QRect(box.topLeft(), pixmap.deviceIndependentSize().toSize())
            place.moveCenter(
                QRect(box.left(), box.top(), box.width(), side if words else box.height()).center()
            )
            painter.drawPixmap(place, pixmap)
            room.setTop(box.top() + side - PADDING // 2)
        if words:
            draw_words(painter, room, words, points)


def draw_words(painter: QPainter, room: QRect, words: str, points: int, bold: bool = False) -> None:
    """As large as fits, up to `points`."""
    for size in range(points, SMALLEST_POINTS - 1, -1):
        painter.setFont(_font(size, bold))
        needed = painter.fontMetrics().boundingRect(room, WRAPPED, words)
        if fits := needed.width() <= room.width() and needed.height() <= room.height():
            break
    painter.setPen(theme.colour("text"))
    anywhere = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWrapAnywhere
    painter.drawText(room, WRAPPED if fits else anywhere, words)


def _font(points: int, bold: bool = False) -> QFont:
    font = QFont()
    font.setPointSize(points)
    font.setBold(bold)
    return font
