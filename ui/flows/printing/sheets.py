"""What is printed for real cards: the cards, their labels, commands, subsets and a record sheet."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from PySide6.QtCore import QRectF, QSizeF

from engine.model import scanning
from engine.model.procedure import Procedure
from engine.model.study import Study
from ui.flows.printing.printer import LEFT, Printer
from ui.flows.sorting.faces import words_on

MARGIN_MM = 15
CARD_MM = QSizeF(63, 85)  # nine fit on A4 and on US Letter
COMMANDS = (
    (scanning.NEXT_PILE_CODE, "Next pile"),
    (scanning.UNDO_CODE, "Undo"),
    (scanning.UNREADABLE_CODE, "A card that cannot be read"),
    (scanning.TEST_CODE, "Test code"),
)
Item = TypeVar("Item")


def _cells(
    printer: Printer, items: Sequence[Item], size: QSizeF, columns: int, rows: int, gap: float = 0
) -> Iterator[tuple[Item, QRectF]]:
    """Each item with its box, in a grid that is centred on as many pages as it takes."""
    left = (printer.width - columns * size.width() - (columns - 1) * gap) / 2
    top = (printer.height - rows * size.height()) / 2
    for number, item in enumerate(items):
        row, column = divmod(number % (columns * rows), columns)
        if not (row or column):
            printer.start_page()
        corner = left + column * (size.width() + gap), top + row * size.height()
        yield item, QRectF(*corner, size.width(), size.height())
        printer.progress(number / len(items))


def _labels(printer: Printer, study: Study) -> None:
    paper = printer.paper
    size = QSizeF(paper.width, paper.height)
    for card, box in _cells(printer, study.cards, size, 3, paper.rows, paper.gap):
        printer.barcode(
            QRectF(box.left(), box.top() + 2.5, box.width(), 0.3 * box.height()),
            scanning.card_code(card.id),
        )
        below = box.adjusted(3, 0.3 * box.height() + 3.5, -3, -2)
        if card.photo:  # so that the label goes on the right card
            printer.photo(
                QRectF(below.left(), below.top(), below.height(), below.height()), card.photo
            )
            below.setLeft(below.left() + below.height() + 1.5)
        printer.text(below, card.id, 14)


def _cards(printer: Printer, study: Study) -> None:
    procedure = study.procedure or Procedure()
    for card, box in _cells(printer, [c for c in study.cards if not c.left_out], CARD_MM, 3, 3):
        printer.frame(box)
        face, words = box.adjusted(3, 3, -3, -16), words_on(card, procedure)
        if card.photo:
            printer.photo(face.adjusted(0, 0, 0, -12 * bool(words)), card.photo)
            face.setTop(face.bottom() - 11)
        printer.text(face, words, 11 if card.photo else 20)
        code = scanning.card_code(card.id)
        printer.barcode(QRectF(box.left(), box.bottom() - 14, box.width(), 8), code)
        if code == card.id and words != card.id:  # short enough to type, if the scanner fails
            printer.text(QRectF(box.left(), box.bottom() - 5.5, box.width(), 4), card.id, 7)


def _commands(printer: Printer, study: Study) -> None:
    """Far apart, so that the scanner cannot catch the wrong one."""
    given = study.procedure.categories if study.procedure else ()
    categories = [(scanning.category_code(name), f"Category: {name}") for name in given]
    for items, columns, rows in ((COMMANDS, 1, 4), (categories, 2, 6)):
        size = QSizeF((printer.width - 10) / columns, (printer.height - 2 * MARGIN_MM) / rows)
        for (code, meaning), box in _cells(printer, items, size, columns, rows):
            bars = QRectF(box.left(), box.top() + 4, box.width(), 0.35 * box.height())
            printer.barcode(bars, code)
            printer.text(
                QRectF(box.left() + 6, bars.bottom() + 1, box.width() - 12, 12), meaning, 18
            )


def _subsets(printer: Printer, study: Study) -> None:
    """In the deck's order, for picking the cards out. The number is the card's turn."""
    longest = max(len(card.id) for card in study.cards)
    columns, line = (5 if longest < 12 else 2 if longest < 45 else 1), 7.0
    size = QSizeF((printer.width - 2 * MARGIN_MM) / columns, line)
    rows = int((printer.height - 4 * MARGIN_MM) // line)
    for sort in (row for row in study.rows if row.sort.dealt and not row.sort.finished):
        turn = {card: place for place, card in enumerate(sort.sort.dealt, 1)}
        cards = [card.id for card in study.cards if card.id in turn]
        for number, (card, box) in enumerate(_cells(printer, cards, size, columns, rows)):
            if number % (columns * rows) == 0:
                heading = f"{sort.id}: {len(cards):,} cards, each with its turn in brackets"
                printer.text(
                    QRectF(MARGIN_MM, MARGIN_MM, size.width() * columns, 10), heading, 14, LEFT
                )
            printer.frame(QRectF(box.left(), box.top() + 2, 3, 3))
            printer.text(box.adjusted(4.5, 0, -1, 0), f"{card} ({turn[card]})", 10, LEFT)


def _record(printer: Printer, study: Study) -> None:
    printer.start_page()
    width, line = printer.width - 2 * MARGIN_MM, 12
    printer.text(QRectF(MARGIN_MM, MARGIN_MM, width, 10), f"{study.title}: record sheet", 16, LEFT)
    rows: list[Sequence[tuple[str, float]]] = [
        (("Participant", 0.35), ("Date", 0.2), ("Recorded by", 0.3), ("Sheet", 0.15)),
        (("Pile", 0.08), ("Label", 0.22), ("Cards", 0.6), ("Count", 0.1)),
    ]
    blank = tuple(("", share) for _, share in rows[1])
    rows += [blank] * (int((printer.height - 2 * MARGIN_MM - 22) // line) - 3)
    rows.append(((f"Total (the deck has {len(study.cards):,} cards)", 0.9), ("", 0.1)))
    for number, cells in enumerate(rows):
        left, top = float(MARGIN_MM), MARGIN_MM + 14 + line * number + 4 * (number > 0)
        for text, share in cells:
            printer.frame(QRectF(left, top, width * share, line))
            printer.text(QRectF(left + 1.5, top, width * share - 2, 6), text, 9, LEFT)
            left += width * share


SUBSETS = "Each waiting person's subset"
SHEETS: dict[str, Callable[[Printer, Study], None]] = {
    "Barcode labels for the cards": _labels,
    "The cards themselves": _cards,
    "Command barcodes, with the test code": _commands,
    "Record sheet": _record,
    SUBSETS: _subsets,
}
