"""Tables on the clipboard, in the forms that spreadsheets and word processors take."""

from PySide6.QtCore import QLocale, QMimeData
from PySide6.QtWidgets import QApplication

from engine.model.tables import Table

DECIMALS = "decimals"  # in a table's `attrs`: how many its view shows


def copied_forms(table: Table) -> tuple[str, str]:
    """Touches no widget, so a worker may call it."""
    from engine.formats.spreadsheet import clipboard_forms

    return clipboard_forms(table, table.attrs.get(DECIMALS, 3), QLocale.system().decimalPoint())


def put_on_clipboard(text: str, html: str) -> None:
    content = QMimeData()
    content.setText(text)
    content.setHtml(html)
    QApplication.clipboard().setMimeData(content)
