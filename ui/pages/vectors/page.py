"""Which splits of the participants the data supports, and which pairs stand behind one."""

from dataclasses import replace

from engine.analysis.search.all_splits import SearchOptions
from engine.analysis.vectors.importance import MEANING, ImportantPairs, important_pairs
from engine.analysis.vectors.ranking import Ranking, VectorOptions, places_with, rank_vectors
from engine.analysis.vectors.support import POOLS
from engine.model.progress import Progress
from engine.model.settings import Options
from engine.model.tables import Table
from engine.model.text import counted, listed
from ui.base.page import AnalysisPage
from ui.pages.vectors.detail import SplitDetail
from ui.pages.vectors.every_split import EverySplit
from ui.pages.vectors.ranked_list import RankedList
from ui.state.selection import Selection
from ui.state.session import Session
from ui.tables.pair_table import PairTable
from ui.widgets.basics import (
    WordedSpinBox,
    button,
    captioned,
    choice,
    column,
    fill,
    label,
    row,
    splitter,
    tabs,
)
from ui.widgets.messages import MessageBar
from ui.widgets.panel import Panel

POOL_NAMES = {
    "observed": "All pairs, as recorded",
    "completed": "All pairs, gaps filled in",
    "balanced": "Pairs that halve the people",
}
POOL_TIP = (
    "The vectors that support is averaged over.\n"
    "As recorded: each recorded vector once. It stays steady when cards are unrecorded.\n"
    "Gaps filled in: unknowns are filled in both ways, as the paper's text has it.\n"
    "Pairs that halve the people: only this gives supports in the range that Hepting and "
    "Almestadi print."
)


class VectorsPage(AnalysisPage):
    title = "Vectors"
    hint = (
        "A pair divides people into those who put it together (yellow) and apart (purple). "
        "Support is high if other pairs do likewise."
    )
    follows = (VectorOptions, SearchOptions)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._answers: dict[object, str] = {}  # the latest, which the other tabs show too
        pools = choice("Support from", ((POOL_NAMES[name], name) for name in POOLS), POOL_TIP)
        self.pool = self.bind(pools, VectorOptions, "pool")
        self.balance = WordedSpinBox("most balanced", prefix="at least ", maximum=9999)
        self.balance.setToolTip("The fewest participants that the smaller class may have.")
        self.bind(self.balance, VectorOptions, "smallest_class")
        self.card = choice("Card")
        self.card.currentIndexChanged.connect(self._rank)
        self._filters = row(
            captioned("Smaller class", self.balance), captioned("With card", self.card)
        )
        self.every = EverySplit(self)
        self.add_controls(captioned("Support from", self.pool), self._filters, self.every.controls)
        self.list = RankedList()
        self.list.places_selected.connect(self._select)
        self.max = button("Best (Max)", lambda: self._select([0]), "The best supported vector")
        self.min = button(
            "Worst (Min)", lambda: self._select([self._last]), "The least supported vector"
        )
        self.both = button("Both", lambda: self._select([0, self._last]), "Compare Max with Min")
        self.panel = Panel("Ranked vectors", self.list, self.max, self.min, self.both)
        self.detail = SplitDetail(self)
        self.notes, self.counts = MessageBar(), label(role="muted")
        listing = column(self.panel, self.counts, grow=self.panel)
        body = splitter((listing, 7), (self.detail.area, 3))
        self.ranked = self.new_area(column(body, self.notes, grow=body))
        self.ranked.answered.connect(self.show_selection)
        self.pairs, self.pairs_caption = PairTable(), label(role="muted")
        self.pairs.source.decimals = 4
        self.pairs.picked.connect(lambda cards: self.document.select_cards(*cards))
        pairs = Panel("The most important pairs", self.pairs)
        self.important = self.new_area(column(pairs, self.pairs_caption, grow=pairs))
        for area in (self.ranked, self.important):
            area.setContentsMargins(0, 6, 0, 0)
        self.tabs = tabs(
            "Which splits",
            (self.ranked, "Vectors of pairs"),
            (self.every, "Every split"),
            (self.important, "Important pairs"),
        )
        self.tabs.currentChanged.connect(self._show_tab)
        self.set_content(self.tabs)
        self.document.options_changed.connect(self._drop_ranks)

    def analyse(self) -> None:
        piles, pool = self.piles, self.document.options(VectorOptions).pool
        fill(self.card, [("any", ""), *((card, card) for card in piles.cards)])
        self.answer.setText(self._answers.get((piles, self.document.options(VectorOptions)), ""))
        self._rank()
        self.every.analyse()
        self.important.clear()
        self.important.compute(
            lambda progress: important_pairs(piles, pool, progress=progress), self._show_pairs
        )
        self.show_content()
        self._show_tab()

    def show_selection(self) -> None:
        if self.tabs.currentWidget() is self.every:
            self.every.show_selection()
        elif self.tabs.currentWidget() is self.ranked and self.ranked.is_current:
            self._mark_vectors()

    def _show_tab(self) -> None:
        self._filters.setVisible(self.tabs.currentWidget() is self.ranked)
        self.every.controls.setVisible(self.tabs.currentWidget() is self.every)
        selection = self.document.selection
        by_default = [(split.name, split.picked) for split in selection.splits] == [("Max", False)]
        if by_default and self.tabs.currentWidget() is self.every:  # which starts from its own best
            self.document.select(replace(selection, splits=()))
        self.show_selection()

    def _drop_ranks(self, kind: type[Options]) -> None:
        """A selected split is named by its rank, which these options change."""
        if kind is VectorOptions:
            self.document.select(replace(self.document.selection, splits=()))

    def _rank(self) -> None:
        piles, options = self.piles, self.document.options(VectorOptions)
        card = self.card.currentData()

        def work(progress: Progress) -> tuple[Ranking, Table, str, str]:
            ranking = rank_vectors(piles, options, progress=progress)
            places = places_with(piles, ranking, card) if card else slice(None)
            table = ranking.table_with_pairs(places, text=False)
            return ranking, table, ranking.vectors.sentence, ranking.sentence(piles)

        self.ranked.compute(work, lambda found: self._present(*found))

    def _mark_vectors(self) -> None:
        ranking, selection, piles = self.list.ranking, self.document.selection, self.piles
        assert ranking is not None
        splits = [split for split in selection.splits if split.covers(piles.participants)]
        places = [ranking.place_of(split.bits(piles.participants)) for split in splits]
        lit, note, instead = [place for place in places if place is not None], "", None
        if len(pair := selection.cards) == 2 and all(card in piles.row for card in pair):
            own = places_with(piles, ranking, *pair).tolist()
            if not own:
                note = f"The vector of the selected pair ({listed(pair)}) is not among these."
            elif not set(own) & set(lit):
                instead = own[0]
        if instead is not None or (len(ranking) and not splits):
            split = ranking.split(instead or 0, piles.participants)
            self.document.select(replace(selection, splits=(split,)))
            return
        widen = [("List every balance", lambda: self.balance.setValue(1))]
        self.notes.put("pair", note, "note", *(widen if self.balance.value() != 1 else []))
        self.detail.show_splits(piles, ranking.pool, splits)
        self.list.select_places(lit)

    @property
    def _last(self) -> int:
        return len(self.list.ranking or ()) - 1

    def _present(self, ranking: Ranking, table: Table, counts: str, answer: str) -> None:
        self.answer.setText(answer)
        self._answers = {(self.piles, self.document.options(VectorOptions)): answer}
        self.balance.setMaximum(max(self.balance.value(), self.piles.m // 2))
        self.list.set_ranking(ranking, table, self.document.study, self.piles.participants)
        self.counts.setText(counts)
        self.panel.title.setText(
            f"{len(table):,} of {counted(len(ranking.vectors.words), 'vector')}"
        )
        search = [("Search all splits", lambda: self.tabs.setCurrentWidget(self.every))]
        self.notes.put(
            "ranking", " ".join(ranking.notes), "warning", *([] if len(ranking) else search)
        )
        for each in (self.max, self.min, self.both):
            each.setEnabled(len(ranking) > 0)

    def _show_pairs(self, found: ImportantPairs) -> None:
        self.pairs.set_pairs(found.table(), self.document.study)
        self.pairs_caption.setText(" ".join([MEANING, *found.notes]))

    def _select(self, places: list[int]) -> None:
        assert self.list.ranking is not None
        chosen = list(dict.fromkeys(places))[-2:]
        splits = (self.list.ranking.split(place, self.piles.participants) for place in chosen)
        self.document.select(Selection(splits=tuple(replace(s, picked=True) for s in splits)))
