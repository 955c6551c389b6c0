"""The controls for how a table is read."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from engine.formats.choices import ORIENTATIONS, Ambiguous, Answer, ImportOptions
from engine.formats.delimited import SEPARATORS
from engine.formats.layouts import LAYOUTS
from engine.formats.preview import Preview
from engine.formats.sources import ENCODINGS, SUFFIXES
from engine.model.text import listed
from ui.widgets import dialogs
from ui.widgets.basics import button, choice, fill, tooltip, without_mnemonic

TABLE_FILES = f"Tables ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"
_LAYOUTS = {name: layout.TITLE for name, layout in LAYOUTS.items()}
# By field of ImportOptions: a caption, and what each value is called.
_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "sheet": ("&Sheet", {}),
    "layout": ("&Layout", _LAYOUTS),
    "question": ("&Question", {}),
    "rows": ("&Rows", ORIENTATIONS),
    "header": ("First ro&w", {True: "Headings", False: "Data"}),
    "ids": ("&First column", {True: "IDs", False: "Piles"}),
    "pile_labels": ("Pile la&bels", {True: "Before the cards", False: "None"}),
    "turned": ("Each pile", {True: "A column", False: "A row"}),
    "blocks": ("Each block", {True: "A participant", False: "Part of one table"}),
    "encoding": ("&Encoding", ENCODINGS),
    "separator": ("Se&parator", {name: name.capitalize() for name in SEPARATORS}),
}
_LISTS = {
    "unrecorded": ("&Unrecorded", "such as 0; 99", "Cells that are no pile, besides the usual."),
    "as_pile": ("Alwa&ys a pile", "such as NA", "Cells that would otherwise count as unrecorded."),
}
_SWITCHES = {
    "exact_labels": "“Fruit” and “fruit” are &two piles",
    "keep_abandoned": "&Keep abandoned responses",
    "personal": "Import personal &details, such as e-mail",
}


class ImportSettings(QWidget):
    changed = Signal(object)  # the new ImportOptions

    def __init__(self) -> None:
        super().__init__()
        self.options = ImportOptions()
        self.answered: list[tuple[Answer, Any]] = []  # with its option as it was before
        self._questions: dict[str, str] = {}  # of a survey
        self._sheets: dict[str, str] = {}  # as answers have them, several together too
        self._form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        self.boxes = {name: choice(text.replace("&", "")) for name, (text, _) in _CHOICES.items()}
        for name, box in self.boxes.items():
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.currentIndexChanged.connect(lambda _, name=name: self._choose(name))
            form.addRow(_CHOICES[name][0], box)
        self.lines = {
            name: QLineEdit(placeholderText=hint) for name, (_, hint, _) in _LISTS.items()
        }
        for name, line in self.lines.items():
            line.setAccessibleName(_LISTS[name][0].replace("&", ""))
            line.setToolTip(tooltip(f"{_LISTS[name][2]} Put a semicolon between them."))
            line.textEdited.connect(partial(self._list, name))
            form.addRow(_LISTS[name][0], line)
        self.switches = {name: QCheckBox(text) for name, text in _SWITCHES.items()}
        for name, switch in self.switches.items():
            switch.toggled.connect(lambda on, name=name: self.change(**{name: on}))
            form.addRow(switch)
        tip = "A second table, with a row for each card or for each participant."
        self.attributes = button("", self._attach, tip)
        form.addRow(self.attributes)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("n") * 46)

    def change(self, **fields: Any) -> None:
        self.options = replace(self.options, **fields)
        self.changed.emit(self.options)

    def answer(self, answer: Answer) -> None:
        self.answered.append((answer, getattr(self.options, answer.option)))
        self.change(**vars(answer.applied(self.options)))

    def take_back(self) -> None:
        """The last answer."""
        answer, before = self.answered.pop()
        self.change(**{answer.option: before})

    def show_preview(self, preview: Preview) -> None:
        """Each box that is left to Pilewise says what it chose."""
        book, reading = preview.book, preview.reading
        found: dict[str, Any] = {}
        if book:
            encoding = "utf-8" if book.encoding in ("ascii", "utf-8-sig") else book.encoding
            found |= {"encoding": encoding, "separator": book.separator}
        if reading:
            found |= {"sheet": reading.sheet, "layout": reading.layout, "rows": reading.rows}
            roles = set(reading.roles.values())
            found |= {"header": reading.header_row is not None}
            found["ids"] = bool(roles & {"card", "participant"})
            found |= {} if reading.layout in LAYOUTS else {"layout": "A survey"}
            if reading.plan.questions:
                self._questions = dict(reading.plan.questions)
                found["question"] = reading.plan.questions[0][0]
            arrangement = reading.plan.arrangement
            found |= {"turned": arrangement.turned, "blocks": bool(arrangement.blocks)}
            found |= {"pile_labels": bool(reading.plan.having("pile"))}
        offered = preview.error.answers if isinstance(preview.error, Ambiguous) else ()
        self._questions |= {each.value: each.words for each in offered if each.option == "question"}
        seen = [*offered, *(answer for answer, _ in self.answered)]
        self._sheets |= {each.value: each.value for each in seen if each.option == "sheet"}
        names = [*self._sheets, *(book.choices if book else ())]
        sheets = {sheet: sheet for sheet in names}
        layout = self.options.layout or found.get("layout")
        relevant = {
            "sheet": bool(book and len(book.names) > 1),
            "rows": layout in ("grid", None),
            "ids": layout in ("grid", None),
            "pile_labels": layout == "piles",
            "question": bool(self._questions),
            "turned": layout == "piles" or self.options.turned is not None,
            "blocks": bool(found.get("blocks")) or self.options.blocks is not None,
            "encoding": not book or bool(book.encoding),
            "separator": not book or bool(book.separator),
        }
        for name, box in self.boxes.items():
            values = _CHOICES[name][1] or (sheets if name == "sheet" else self._questions)
            given = getattr(self.options, name)
            value: Any = found.get(name) if given is None else None
            chosen = values.get(value, value)
            _fill(box, f"{chosen} (found)" if chosen else "Automatic", values.items(), given)
            self._form.setRowVisible(box, relevant.get(name, True))
        for name, line in self.lines.items():
            if _cells(line.text()) != getattr(self.options, name):  # an answer has added one
                line.setText("; ".join(getattr(self.options, name)))
        names = [without_mnemonic(path.name) for path in self.options.attributes]
        self.attributes.setText(
            f"Drop {listed(names, 1)}" if names else "Add a table of &attributes…"
        )

    def _choose(self, name: str) -> None:
        # Roles were given to the columns of one table, read in one way.
        is_another_table = name in ("sheet", "layout", "separator", "turned")
        anew: dict[str, Any] = {"column": (), "row": (), "settled": ()} if is_another_table else {}
        anew |= {name: self.boxes[name].currentData()}
        void = [
            (answer, before)
            for answer, before in self.answered
            if answer.option in anew or (name == "sheet" and answer.option != "encoding")
        ]
        self.answered = [each for each in self.answered if each not in void]
        self.change(**{answer.option: before for answer, before in void[::-1]} | anew)

    def _list(self, name: str, text: str) -> None:
        self.change(**{name: _cells(text)})

    def _attach(self) -> None:
        if self.options.attributes:
            self.change(attributes=())
        elif path := dialogs.ask_open_path(self, "A table of attributes", TABLE_FILES):
            self.change(attributes=(path,))


def _cells(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(";"))))


def _fill(box: QComboBox, automatic: str, values: Iterable[tuple[Any, str]], given: Any) -> None:
    fill(box, [(automatic, None), *((text, value) for value, text in values)])
    with QSignalBlocker(box):
        box.setCurrentIndex(0 if given is None else box.findData(given))
