"""The cards or the participants as an editable table."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from natsort import index_natsorted, ns
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor

from engine.figures import colours
from engine.model import edits
from engine.model.filters import Filtered
from engine.model.study import NO_REASON, Card, SortRow, Study
from engine.model.tables import Table, make_table
from engine.model.text import plain
from engine.model.values import as_numbers
from ui.pages.study import decisions
from ui.state.session import Session
from ui.tables.data_table import DECORATION, DISPLAY, HORIZONTAL, TOOLTIP, Index
from ui.widgets.photos import thumbnail

USE, ID = 0, 1
CONDITION_HEADING, REASON = "Condition", "Left out because"
PHOTO_SIDE = 28
_CHECK, _EDIT = Qt.ItemDataRole.CheckStateRole.value, Qt.ItemDataRole.EditRole.value
_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_CHECKABLE, _EDITABLE = (
    _PLAIN | Qt.ItemFlag.ItemIsUserCheckable,
    _PLAIN | Qt.ItemFlag.ItemIsEditable,
)
_TICKS = (Qt.CheckState.Unchecked, Qt.CheckState.Checked)


class RosterModel(QAbstractTableModel):
    """The columns are: in use, ID, those that only some studies need, facts, and attributes."""

    def __init__(self, session: Session, roster: Filtered) -> None:
        super().__init__()
        self._session, self._document, self.roster = session, session.document, roster
        self.items: Sequence[Card | SortRow] = ()
        self.attributes: list[str] = []
        self._all: Sequence[Card | SortRow] = ()  # whatever is being sought
        self._arrangement = "", "", False  # what is sought, the heading to sort by, and which way
        self._own: list[str] = []  # CONDITION_HEADING and REASON, where there are any
        self._facts: dict[str, Callable[[Any], object]] = {"Unrecorded for": self._gaps}
        if roster == "sorts":
            self._facts = {
                "State": lambda row: row.sitting.state,
                "Piles": lambda row: row.sort.pile_count,
                "Placed": lambda row: row.sort.placed_count,
                "Unrecorded": self._unrecorded,
            }

    @property
    def headings(self) -> list[str]:
        return ["Use", "ID", *self._own, *self._facts, *self.attributes]

    @property
    def first_attribute(self) -> int:
        return 2 + len(self._own) + len(self._facts)

    @property
    def people_with_several(self) -> list[str]:
        """The IDs that are no row's name."""
        study = self._document.study
        return [p for p in study.participant if self.roster == "sorts" and p not in study.row]

    def is_a_fact(self, column: int) -> bool:
        return 2 + len(self._own) <= column < self.first_attribute

    def described(self, values: edits.Values) -> Study:
        study = self._document.study
        if self.roster == "cards":
            return edits.set_attributes(study, "cards", values)
        return edits.describe_people(study, values)

    def refresh(self) -> bool:
        """True if the rows or columns have changed. Otherwise the cursor stays where it is."""
        study = self._document.study
        items = study.cards if self.roster == "cards" else study.rows
        names = edits.attribute_names(items)
        needed = {
            CONDITION_HEADING: self.roster == "sorts"
            and any(r.sitting.condition for r in study.rows),
            REASON: any(item.left_out for item in items),
        }
        own = [heading for heading, is_needed in needed.items() if is_needed]
        by_key, before, self._all = {item.key: item for item in items}, self._all, items
        is_the_same = list(by_key) == [item.key for item in before]
        if is_the_same and (names, own) == (self.attributes, self._own):
            # An edited row stays where it is, so that typing down a sorted column goes on.
            self.items = [by_key[item.key] for item in self.items]
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(self.items) - 1, self.columnCount() - 1)
            )
            return False
        self.attributes, self._own = names, own
        self.arrange(*self._arrangement)
        return True

    def arrange(self, sought: str, heading: str, descending: bool) -> None:
        """Only the rows that hold the text, in the order of a column. The study's order stays."""
        self.beginResetModel()
        self._arrangement, self.items = (sought, heading, descending), self._all
        rows, columns = list(range(len(self.items))), range(self.columnCount())
        if wanted := plain(sought):
            rows = [r for r in rows if wanted in plain(" ".join(self.text(r, c) for c in columns))]
        if (column := self.sorted_column) in columns and rows:
            texts = [self.text(row, column) if column else self.items[row].left_out for row in rows]
            numbers = as_numbers(texts)
            keys = texts if numbers is None else numbers.tolist()
            order = index_natsorted(keys, reverse=descending, alg=ns.IGNORECASE)
            rows = [rows[place] for place in order]
        self.items = [self._all[row] for row in rows]
        self.endResetModel()

    @property
    def sorted_column(self) -> int:
        heading = self._arrangement[1]
        return self.headings.index(heading) if heading in self.headings else -1

    @property
    def every_id(self) -> list[str]:
        return [item.id for item in self._all]

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return len(self.items)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return self.first_attribute + len(self.attributes)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == HORIZONTAL and role == TOOLTIP and section == USE:
            return "Untick to leave out of the analyses. Nothing is deleted."
        return self.headings[section] if orientation == HORIZONTAL and role == DISPLAY else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.column() == USE:
            return _CHECKABLE
        in_use = (
            self._own_heading(index.column()) == REASON and not self.items[index.row()].left_out
        )
        return _PLAIN if in_use or self.is_a_fact(index.column()) else _EDITABLE

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role in (DISPLAY, _EDIT):
            return self.text(index.row(), index.column())
        if role == _CHECK and index.column() == USE:
            return _TICKS[not self.items[index.row()].left_out]
        if role == DECORATION:
            item = self.items[index.row()]
            if isinstance(item, Card):
                return (
                    thumbnail(item.photo, PHOTO_SIDE)
                    if item.photo and index.column() == ID
                    else None
                )
            return _state_colour(item) if index.column() == 2 + len(self._own) else None
        return None

    def text(self, row: int, column: int) -> str:
        item = self.items[row]
        if column >= self.first_attribute:
            return item.attributes.get(self.attributes[column - self.first_attribute], "")
        if self.is_a_fact(column):
            return str(list(self._facts.values())[column - 2 - len(self._own)](item) or "")
        if self._own_heading(column) == REASON:
            return item.left_out
        if isinstance(item, SortRow) and column != USE:
            return item.person.id if column == ID else item.sitting.condition
        return item.id if column == ID else ""

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        self._session.attempt(self._edit, self.items[index.row()], index, value)
        return True

    def table(self) -> Table:
        rows = range(len(self.items))
        columns = range(ID, self.columnCount())
        table = make_table({str(c): [self.text(row, c) for row in rows] for c in columns})
        table.columns = self.headings[ID:]
        table.insert(1, "Use", [not item.left_out for item in self.items], allow_duplicates=True)
        return table

    def _own_heading(self, column: int) -> str:
        return self._own[column - 2] if 2 <= column < 2 + len(self._own) else ""

    def _edit(self, item: Card | SortRow, index: Index, value: Any) -> None:
        study, column = self._document.study, index.column()
        if column == USE and item.left_out:
            decisions.use(self._document, self.roster, [item.id])
            return
        if column == USE:
            decisions.leave_out(self._session, self.roster, [item.id])
            return
        if (text := str(value).strip()) == self.text(index.row(), column):
            return
        owner = item if isinstance(item, Card) else item.person
        roster: Literal["cards", "participants"] = "cards" if owner is item else "participants"
        if column == ID:
            what, study = (
                f"Rename {roster[:-1]} {owner.key}",
                edits.rename(study, roster, owner.id, text),
            )
        elif self._own_heading(column) == CONDITION_HEADING:
            what, study = (
                f"Set the condition of {item.key}",
                edits.change_sort(study, item.id, condition=text),
            )
        elif self._own_heading(column) == REASON:
            what, reason = f"Give a reason for leaving out {item.key}", text or NO_REASON
            whole = (roster, [owner.id]) if owner.left_out else (self.roster, [item.id])
            study = edits.leave_out(study, whole[0], whole[1], reason)
        else:
            name = self.headings[column]
            was = f" from “{old}”" if (old := self.text(index.row(), column)) else ""
            what = f"Set {name} of {roster[:-1]} {item.key}{was} to “{text}”"
            study = self.described({item.id: {name: text}})
        self._document.apply(what, study)

    def _unrecorded(self, person: SortRow) -> int:
        sort = person.sort
        return (
            len(self._document.study.cards) - sort.placed_count
            if sort.finished
            else len(sort.unrecorded)
        )

    def _gaps(self, card: Card) -> int:
        piles = self._document.piles
        row = piles.row.get(self._document.study.card_names[card.id])
        return 0 if row is None else piles.m - int(piles.recorded[row].sum())


def _state_colour(person: SortRow) -> QColor:
    if person.sort.finished and not person.second:
        return QColor(colours.CATEGORIES[2])
    needs_a_decision = person.sort.problems or (person.second and person.second.finished)
    return QColor(colours.HIGHLIGHT if needs_a_decision else colours.CATEGORIES[4])
