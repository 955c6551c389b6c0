"""Choosing a split: from a list, or by ticking participants."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QListWidget, QListWidgetItem, QWidget

from engine.analysis.rough.choice import (
    Best,
    ByAttribute,
    Choice,
    Group,
    Max,
    Min,
    Nothing,
    Picked,
    Ticked,
    title_of,
)
from engine.analysis.vectors.splits import attribute_splits
from engine.model.split import Split
from engine.model.study import Study
from ui.widgets.basics import button, captioned, fill, label, row
from ui.widgets.dialogs import Dialog

CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class SplitChooser(QComboBox):
    chosen = Signal()

    def __init__(self, name: str, optional: bool = False) -> None:
        super().__init__(minimumContentsLength=24, maxVisibleItems=24)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setAccessibleName(name)
        self.groups = 0  # how many splits the strategies give
        self._first: list[Choice] = [Nothing()] if optional else []
        self._picked: list[Choice] = []
        self._choices: list[Choice] = []
        self.currentIndexChanged.connect(self.chosen)

    @property
    def current(self) -> Choice:
        return self._choices[self.currentIndex()]

    def offer(self, study: Study, current: Choice) -> None:
        if isinstance(current, Picked):  # it stays on offer, so that one can come back to it
            self._picked = [current]
        choices = [
            *self._first,
            Max(),
            Min(),
            Best(),
            *map(Group, range(self.groups)),
            *(ByAttribute(split.name) for split in attribute_splits(study)),
            *(Ticked(split.key) for split in study.splits),
            *self._picked,
            current,
        ]
        self._choices = list(dict.fromkeys(choices))
        items = ((title_of(study, choice), place) for place, choice in enumerate(self._choices))
        fill(self, items, self._choices.index(current))


def tick_by_hand(
    parent: QWidget, people: Sequence[str], ticked: Collection[str], suggested_name: str
) -> Split | None:
    name = QLineEdit(suggested_name)
    names, count = QListWidget(), label(role="muted")
    names.setAccessibleName("Participants in class 1")
    names.setMinimumHeight(320)
    for person in people:
        QListWidgetItem(person, names).setCheckState(CHECKED if person in ticked else UNCHECKED)
    names.setCurrentRow(0)
    how = label("Tick the participants of class 1, by a click or Space. The rest are class 0.")
    clear = button("Untick all", lambda: untick())
    below = row(count, clear, grow=count), captioned("Keep it in the study as", name)
    dialog = Dialog(parent, "A split by hand", "Check this split", how, names, *below)

    def bits() -> list[bool]:
        return [names.item(place).checkState() == CHECKED for place in range(len(people))]

    def recount() -> None:
        ones = sum(bits())
        count.setText(f"{len(people) - ones} in class 0, {ones} in class 1")
        dialog.ok.setEnabled(0 < ones < len(people))

    def untick() -> None:
        with QSignalBlocker(names):
            for place in range(len(people)):
                names.item(place).setCheckState(UNCHECKED)
        recount()

    names.itemChanged.connect(recount)
    recount()
    if not dialog.ask():
        return None
    return Split.from_bits(name.text().strip() or suggested_name, bits(), people)
