"""The researcher's form for the procedure."""

import secrets

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from engine.model.edits import attribute_names
from engine.model.errors import PilewiseError
from engine.model.procedure import WORDS, Procedure
from engine.model.study import MAX_CARDS, Study
from engine.model.text import counted, listed
from ui.flows.sorting.faces import words_on
from ui.widgets.basics import STRETCH, WordedSpinBox, button, choice, label, row
from ui.widgets.dialogs import Dialog
from ui.widgets.messages import MessageBar

WAYS = (
    ("On a table: all cards, regrouped freely", "on a table"),
    ("One at a time: placed cards stay put", "one at a time"),
)
KINDS = (
    ("Open: their own piles", "open"),
    ("Closed: the categories below", "closed"),
    ("Mixed: the categories below, and their own", "mixed"),
)


class ProcedureDialog(Dialog):
    tried = Signal(object)

    def __init__(self, parent: QWidget, study: Study) -> None:
        self._study, self._deck = study, [card for card in study.cards if not card.left_out]
        old = study.procedure or Procedure(seed=secrets.randbelow(10**6))
        self._seed = old.seed
        self.instructions = QPlainTextEdit(old.word("instructions"), tabChangesFocus=True)
        self.categories = QPlainTextEdit("\n".join(old.categories), tabChangesFocus=True)
        self.categories.setPlaceholderText("One on each line")
        captions = [
            ("The photo, or else the ID", ""),
            *((n, n) for n in attribute_names(study.cards)),
        ]
        self.way, self.kind, self.caption = (
            choice(*box) for box in (("Way", WAYS), ("Piles", KINDS), ("On a card", captions))
        )
        for box, value in ((self.way, old.way), (self.kind, old.kind), (self.caption, old.caption)):
            box.setMaximumWidth(600)
            box.setCurrentIndex(max(0, box.findData(value)))
        self.least = _number("Least piles", "any", old.least_piles)
        self.most = _number("Most piles", "any", old.most_piles)
        self.subset = _number("Cards for each person", "all", old.subset)
        self.named = QCheckBox("They &name their own piles at the end")
        self.named.setChecked(old.named)
        self.words = {name: QLineEdit(old.word(name)) for name in WORDS if name != "instructions"}
        tabs = QTabWidget()
        tabs.addTab(self._main_form(), "The sort")
        tabs.addTab(
            _form({n.capitalize(): line for n, line in self.words.items()}), "Other words on screen"
        )
        self.messages = MessageBar()
        super().__init__(parent, "The procedure", "&Set", tabs, self.messages)
        self.trial = button("&Try it", lambda: self.tried.emit(self.procedure), "Nothing is stored")
        self.buttons.addButton(self.trial, self.buttons.ButtonRole.ActionRole)
        self.resize(720, 560)
        for box in (self.kind, self.caption):
            box.currentIndexChanged.connect(self._check)
        for number in (self.least, self.most, self.subset):
            number.valueChanged.connect(self._check)
        self.categories.textChanged.connect(self._check)
        self._check()

    @property
    def procedure(self) -> Procedure:
        kind = self.kind.currentData()
        lines = (" ".join(line.split()) for line in self.categories.toPlainText().splitlines())
        words = {name: line.text().strip() for name, line in self.words.items()}
        words["instructions"] = self.instructions.toPlainText().strip()
        return Procedure(
            self.way.currentData(),
            kind,
            () if kind == "open" else tuple(filter(None, lines)),
            self.least.value(),
            self.most.value(),
            self.named.isChecked() and kind != "closed",
            self.subset.value(),
            self.caption.currentData(),
            self._seed,
            {name: text for name, text in words.items() if text not in ("", WORDS[name])},
        )

    def _main_form(self) -> QWidget:
        limits = row(
            label("at least", wrap=False),
            self.least,
            label("at most", wrap=False),
            self.most,
            STRETCH,
        )
        balanced = label(
            f"of {len(self._deck):,}. Subsets are balanced, and each order is shuffled.", "muted"
        )
        return _form(
            {
                "&Instructions": self.instructions,
                "&Way": self.way,
                "&Piles": self.kind,
                "&Categories": self.categories,
                "Number of piles": limits,
                "": self.named,
                "Cards for each person": row(self.subset, balanced, grow=balanced),
                "&On a card": self.caption,
            }
        )

    def _check(self) -> None:
        procedure, fault = self.procedure, ""
        self.categories.setEnabled(procedure.kind != "open")
        self.named.setEnabled(procedure.kind != "closed")
        try:
            procedure.check(len(self._deck))
        except PilewiseError as error:
            fault = str(error)
        for control in (self.ok, self.trial):
            control.setEnabled(not fault)
        self.messages.put("fault", fault, "warning")
        bare = [card.id for card in self._deck if words_on(card, procedure) == card.id]
        odd = f"{counted(len(bare), 'card')} would show only the ID: {listed(bare, 4)}."
        self.messages.put("IDs", odd if 0 < len(bare) < len(self._deck) else "", "warning")
        sorted_ = sum(row.sitting.begun for row in self._study.rows)
        begun = f"{counted(sorted_, 'sort')} began under the present procedure."
        self.messages.put("sorts", begun if sorted_ and self._study.procedure else "")


def _number(name: str, for_zero: str, value: int) -> QSpinBox:
    box = WordedSpinBox(for_zero, maximum=MAX_CARDS, value=value)
    box.setAccessibleName(name)
    return box


def _form(fields: dict[str, QWidget]) -> QWidget:
    form = QFormLayout(holder := QWidget())
    for caption, field in fields.items():
        form.addRow(caption, field)
    return holder
