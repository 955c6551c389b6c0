"""The search of all splits: the best or worst, their distribution, and who wavers among them."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox, QVBoxLayout, QWidget

from engine.analysis.search.all_splits import (
    NO_EVIDENCE,
    TURNED,
    Search,
    SearchOptions,
    SplitList,
    Standing,
    search_splits,
)
from engine.analysis.vectors.pile_count import follows_pile_count
from engine.analysis.vectors.ranking import VectorOptions
from engine.analysis.vectors.splits import piles_of
from engine.figures.splits import support_distribution
from engine.model.progress import Progress
from engine.model.split import Split
from engine.model.tables import Table
from engine.model.text import counted
from engine.model.text import listed as listed_names
from ui.base.page import AnalysisPage
from ui.pages.vectors.split_tables import LoyaltyTable, SplitTable
from ui.plots.chart import ChartView
from ui.state.selection import Selection
from ui.widgets.basics import (
    STRETCH,
    button,
    captioned,
    choice,
    column,
    label,
    row,
    splitter,
    tooltip,
)
from ui.widgets.messages import MessageBar
from ui.widgets.panel import Panel

MOST_LISTED = 1000


class EverySplit(QWidget):
    def __init__(self, page: AnalysisPage) -> None:
        super().__init__()
        self._page, self._document = page, page.document
        self._within: list[tuple[str, frozenset[str]]] = []  # classes gone into: a name, and keys
        self._search: Search | None = None
        self._chosen: Split | None = None
        self._facing: bool | None = None  # the first person's class, as the loyalty table has it

        self.end = choice("Best or worst", (("Best", "best"), ("Worst", "worst")))
        self.end.currentIndexChanged.connect(self._list)
        self.top, self.fewest, self.most = (QSpinBox(minimum=1) for _ in range(3))
        self.top.setMaximum(MOST_LISTED)
        self.top.setAccessibleName("How many splits to list")
        self.most.setAccessibleName("The most in the smaller class")
        for box, field in ((self.top, "top"), (self.fewest, "fewest"), (self.most, "most")):
            box.setKeyboardTracking(False)
            box.valueChanged.connect(partial(self._set_option, field))
        self.controls = row(
            captioned("List the", self.end, self.top),
            captioned("Smaller class from", self.fewest),
            captioned("to", self.most),
        )

        self.splits, self.loyalty, self.chart = SplitTable(), LoyaltyTable(), ChartView()
        self.splits.rows_selected.connect(self._select)
        self.loyalty.people_selected.connect(lambda ids: self._document.select_participants(*ids))
        self.standing = label()
        self.subdivide = [
            button(f"Subdivide class {side}", partial(self._subdivide, side)) for side in (0, 1)
        ]
        self.to_rules = button("Check on Rules", self._go_to_rules)
        self._panel = Panel("Splits", self.splits)
        self._loyalty = Panel("Who keeps their side", self.loyalty)
        actions = row(*self.subdivide, self.to_rules, STRETCH)
        left = column(self._panel, self.standing, actions, grow=self._panel)
        spread = Panel("Distribution of support", self.chart, table=self._distribution)
        right = splitter((spread, 1), (self._loyalty, 1), vertical=True)

        self.notes = MessageBar()
        self.area = page.new_area(splitter((left, 5), (right, 3)))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.addWidget(self.area, 1)
        layout.addWidget(self.notes)

    @property
    def listed(self) -> SplitList:
        assert self._search is not None
        return getattr(self._search, self.end.currentData())

    def analyse(self) -> None:
        name, piles = "", self._page.piles
        names = dict(zip(piles.keys, piles.participants, strict=True))
        self._within = [(title, keys) for title, keys in self._within if keys <= names.keys()]
        if self._within:
            name, keys = self._within[-1]
            piles = piles_of(piles, frozenset(map(names.__getitem__, keys)))
        pool = self._document.options(VectorOptions).pool
        options = self._document.options(SearchOptions).fitted(piles.m)
        half = max(1, piles.m // 2)
        with QSignalBlocker(self.top), QSignalBlocker(self.fewest), QSignalBlocker(self.most):
            self.top.setValue(options.top)
            self.fewest.setRange(1, half)
            self.fewest.setValue(options.fewest)
            self.most.setRange(options.fewest, half)
            self.most.setValue(options.most or half)
        where = name and f"Within {name}: {counted(piles.m, piles.noun)}."
        self.notes.put("within", where, "note", ("Back", self._go_back))
        self.notes.put("search", "")
        self._search = None
        self.area.clear()

        def work(progress: Progress) -> tuple[Search, dict[str, Table]]:
            search = search_splits(piles, pool, options, progress=progress)
            return search, {"best": search.best.table(), "worst": search.worst.table()}

        self.area.compute(work, self._present)

    def show_selection(self) -> None:
        """Place the selected splits, or else the first of the list, in the distribution."""
        if self._search is None or not self.area.showing_content:
            return
        survey, listed, people = self._search.survey, self.listed, self.listed.piles.participants
        in_use = self._page.piles.column.keys()
        splits = [
            split
            for split in self._document.selection.splits
            if in_use & {*split.zeros, *split.ones} == set(people)
            and len(set(split.bits(people))) == 2
        ]
        places = (listed.place_of(split.bits(people)) for split in splits)
        self.splits.select_rows([place for place in places if place is not None])
        splits = splits or [self._split(0)]
        self._chosen = chosen = splits[0]
        bits = chosen.bits(people)
        for action, names in zip(self.subdivide, (chosen.zeros, chosen.ones), strict=True):
            action.setEnabled(len(names) > 1)
            action.setToolTip(tooltip(f"Search again among {listed_names(names)} alone."))
        if (facing := listed.facing(bits)).bits[0, 0] != self._facing:
            self._facing = facing.bits[0, 0]
            self.loyalty.set_splits(facing)
        turned = f" {TURNED}" if bits[0] and listed.place_of(bits) is not None else ""
        marks = [(survey.support(split.bits(people)), split.name) for split in splits]
        self.chart.set_picture(support_distribution(survey, marks))
        link = follows_pile_count(listed.piles, bits).verdict.text

        def place(progress: Progress) -> Standing:
            return survey.standing(bits, progress=progress)

        def say(standing: str) -> None:
            self.standing.setText(f"{chosen.name}. {standing} {NO_EVIDENCE} {link}{turned}")

        say(f"Support {marks[0][0]:.4f}.")
        self.area.refine(place, lambda found: say(found.sentence))

    def _present(self, result: tuple[Search, dict[str, Table]]) -> None:
        self._search, self._tables = result
        self.notes.put("search", " ".join(self._search.notes), "note")
        self._list()

    def _list(self) -> None:
        if self._search is None:
            return
        end = self.end.currentData()
        self._panel.title.setText(self._search.survey.heading_for(end))
        self.splits.set_splits(self._tables[end], self.listed.piles.participants)
        self._facing = None
        self._loyalty.title.setText(f"Who keeps their side in these {len(self.listed):,}")
        self.show_selection()

    def _split(self, place: int) -> Split:
        split = self.listed.split(place)
        return replace(split, name=f"{split.name} within a class") if self._within else split

    def _select(self, places: list[int]) -> None:
        splits = (replace(self._split(place), picked=True) for place in places[:2])
        self._document.select(Selection(splits=tuple(splits)))

    def _set_option(self, field: str, value: int) -> None:
        # The top of the range stays open, so that it grows as participants are added.
        is_open = field == "most" and value == self.most.maximum()
        self._document.change_options(SearchOptions, **{field: None if is_open else value})

    def _subdivide(self, side: int) -> None:
        assert self._chosen is not None
        people = self._chosen.ones if side else self._chosen.zeros
        keys = frozenset(self._document.study.row[name].key for name in people)
        self._within.append((f"class {side} of “{self._chosen.name}”", keys))
        self.analyse()

    def _go_back(self) -> None:
        self._within.pop()
        self.analyse()

    def _go_to_rules(self) -> None:
        assert self._chosen is not None
        self._document.select(Selection(splits=(replace(self._chosen, picked=True),)))
        self._page.session.go_to("Rules")

    def _distribution(self) -> "Table | None":
        return self._search.survey.table() if self._search else None
