import re
import shutil
import subprocess

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QRadioButton

from engine.model.piles import Piles
from engine.report.sections import ReportOptions
from tests.support.driver import CTRL
from tests.support.studies import DEGENERATE, beer_study


def test_a_pdf_has_every_figure_on_the_page_of_its_caption(app):
    app.open(beer_study(), "Pairs")
    app.chosen_path = app.folder / "beer.pdf"
    app.on_dialog(lambda dialog: QTest.keyClick(dialog, Qt.Key.Key_Return))
    app.key(Qt.Key.Key_R, CTRL)
    assert app.chosen_path.read_bytes().startswith(b"%PDF")
    if not shutil.which("pdftotext"):
        pytest.skip("Poppler is not at hand")

    def read(*command):
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout

    pages = read("pdftotext", app.chosen_path, "-").split("\f")
    assert len(pages) <= 8
    assert "Which cards go together?" in pages[0] and "Contents" in pages[0]
    layout = read("pdftotext", "-layout", "-l", "1", app.chosen_path, "-")
    for title in ("Map", "Dendrogram", "Methods"):
        number = int(re.search(rf"\b{title} +(\d+)", layout)[1])
        assert f"\n{title}\n" in f"\n{pages[number - 1]}"
    # The figures are vectors: their text can be read, and only a heatmap and its key are images.
    assert "Axis 1 (27" in next(page for page in pages if "The cards, by multiple" in page)
    assert read("pdfimages", "-list", app.chosen_path).count(" rgb ") == 2


def test_a_web_page_can_be_chosen(app):
    def choose(dialog):
        app.click(dialog.findChildren(QRadioButton)[1])
        app.press("Rules", dialog)
        app.press("Pairs", dialog)
        app.press("Save…", dialog)

    app.open(Piles.from_codes(DEGENERATE["no participants"]), "Pairs")
    app.chosen_path = app.folder / "empty"
    app.on_dialog(choose)
    app.key(Qt.Key.Key_R, CTRL)
    html = (app.folder / "empty.html").read_text(encoding="utf-8")
    assert "no finished sort" in html and ">Rules</h2>" in html and ">Pairs</h2>" not in html
    assert app.document.options(ReportOptions) == ReportOptions(("Rules",), ("Pairs",))
