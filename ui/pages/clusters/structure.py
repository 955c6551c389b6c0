"""The structure that the researcher proposes: named piles, judged as the cards are moved."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QMenu, QPushButton, QRadioButton

from engine.analysis.clusters.consensus import consensus
from engine.analysis.clusters.groupings import CONSENSUS, CUT, MAP, consensus_of
from engine.analysis.clusters.structure import Structure, proposed_structure
from engine.analysis.clusters.tree import ClusterOptions
from engine.figures.map_layers import grouping_shown
from engine.figures.pile_sheet import NO_PILE, PileSheet, structure_sheet
from engine.model import proposal
from engine.model.errors import PilewiseError
from engine.model.piles import Piles
from engine.model.progress import Progress
from engine.model.text import counted, plain
from ui.base.page import AnalysisPage
from ui.base.tab import Tab
from ui.pages.clusters.draggable_board import DraggableBoard
from ui.state.selection import Selection
from ui.widgets import dialogs
from ui.widgets.basics import STRETCH, WordedSpinBox, button, label, row
from ui.widgets.panel import Panel

INVITATION = (
    "Start from what the participants did, then name the piles and move cards between them."
)
HOW_TO = (
    "Drag cards between piles, and double-click a heading to rename it. Under each card: the "
    "share of people whose own pile fits there, whatever they called it → its runner-up."
)
STARTS = {
    CONSENSUS: "The &consensus, with this many piles:",
    CUT: "The &dendrogram, as it is cut",
    MAP: "The clusters on the &map, as the Map page has them",
}


class StructureTab(Tab[Piles]):
    title = "Proposed structure"
    answered = Signal(str)

    def __init__(self, page: AnalysisPage) -> None:
        self.structure: Structure | None = None
        self.board = DraggableBoard()
        self.move_to = QPushButton("Move to", autoDefault=False)
        self.move_to.setToolTip("Select cards first. Ctrl adds more.")
        self.move_to.setMenu(menu := QMenu(self.move_to))
        menu.aboutToShow.connect(partial(self.board.fill_menu, menu))
        again = button("Start again…", self._ask_to_start)
        panel = Panel(self.title, self.board, self.move_to, again, table=self._table)
        panel.offer("outline", lambda: self.structure and self.structure.outline())
        super().__init__(page, panel)
        self.board.picked.connect(
            lambda cards, name: self.document.select_cards(*cards, title=name)
        )
        self.board.moved.connect(partial(page.session.attempt, self._move))
        self.board.renaming.connect(partial(page.session.attempt, self._rename))

    def fill(self, result: Piles) -> None:
        study, seed = self.document.study, self.document.options(ClusterOptions).seed
        if proposal.proposed_piles(study).keys().isdisjoint(result.ids):
            self.area.stop()
            self.area.say(INVITATION, ("Start a structure…", self._ask_to_start))
            self.answered.emit("")
            return

        def work(progress: Progress) -> tuple[Structure, PileSheet, str]:
            found = proposed_structure(study, result)
            best = consensus(result, seed, progress=progress).mean_adjusted_rand
            return found, structure_sheet(study, found), found.sentence(best)

        self.area.compute(
            work, lambda outcome: self._show(*outcome), question=(result, study.cards)
        )

    def mark(self, selection: Selection) -> None:
        self.board.mark(selection.cards)

    def _show(self, found: Structure, sheet: PileSheet, sentence: str) -> None:
        is_an_edit = self.structure and 2 * len({*found.names} & {*self.structure.names}) > len(
            found.names
        )
        self.structure = found
        self.board.set_picture(sheet, steady=bool(is_an_edit))
        self.say(f"{HOW_TO} {sheet.note}")
        self.answered.emit(sentence)

    def _table(self) -> object:
        return self.structure and self.structure.table()

    def _ask_to_start(self) -> None:
        self.page.session.attempt(self._start)

    def _start(self) -> None:
        study, piles, ways = self.document.study, self.piles, QButtonGroup()
        count = WordedSpinBox("as agrees best", maximum=piles.n)
        count.setAccessibleName("Number of piles")
        for number, text in enumerate(STARTS.values()):
            ways.addButton(QRadioButton(text), number)
        first, *others = ways.buttons()
        first.setChecked(True)
        first.toggled.connect(count.setEnabled)
        parts = [label("Start from:"), row(first, count, STRETCH), *others]
        if proposal.proposed_piles(study):
            parts.append(
                label("This replaces your present structure. Undo brings it back.", "muted")
            )
        if not dialogs.Dialog(self, "Propose a structure", "Start", *parts).ask():
            return
        kind, wanted = list(STARTS)[ways.checkedId()], count.value()

        def work(progress: Progress) -> Structure:
            if kind == CONSENSUS:
                return consensus_of(study, piles, wanted, progress=progress)
            return grouping_shown(study, piles, kind, progress)

        found = dialogs.wait_for(self, "Finding the piles…", work)
        self.structure = None
        self.document.apply("Start a structure", proposal.started(study, found.places(piles)))

    def _move(self, cards: list[str], pile: str) -> None:
        study = self.document.study
        if not (pile := pile or self._ask_name("New pile", "Make it", "")):
            return
        places = proposal.proposed_piles(study)
        spellings = {plain(name): name for name in places.values()}
        pile = "" if pile == NO_PILE else spellings.get(plain(pile), pile)
        moving = [study.card_called[name] for name in cards if name in study.card_called]
        if moving := [card for card in moving if places.get(card.id, "") != pile]:
            what = f"card {moving[0].key}" if len(moving) == 1 else counted(len(moving), "card")
            moved = proposal.with_cards_moved(study, (card.id for card in moving), pile)
            self.document.apply(f"Move {what} to another proposed pile", moved)

    def _rename(self, old: str) -> None:
        if old == NO_PILE:
            raise PilewiseError("Those cards are in no pile. Move them to one.")
        if (new := self._ask_name("Rename the pile", "Rename", old)) and new != old:
            renamed = proposal.with_pile_renamed(self.document.study, old, new)
            self.board.keep_column(old, new)
            self.document.apply("Rename a proposed pile", renamed)

    def _ask_name(self, title: str, verb: str, name: str) -> str:
        return dialogs.ask_text(self, title, "The pile's name:", verb, name) or ""
