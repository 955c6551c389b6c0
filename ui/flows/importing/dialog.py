"""The import preview: the table, how it is read, and what is doubtful in it."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtWidgets import QButtonGroup, QListView, QRadioButton, QTabBar, QWidget

from engine.formats.choices import ROLES, Ambiguous, Answer, Finding
from engine.formats.guessing.sheets import AND
from engine.formats.layouts import LAYOUTS
from engine.formats.preview import Preview, Source
from engine.model.text import counted, listed
from ui.flows.importing.settings import ImportSettings
from ui.flows.importing.views import FindingsModel, SheetView
from ui.state.document import Document
from ui.system.tasks import Runner
from ui.widgets import basics, dialogs
from ui.widgets.basics import STRETCH, captioned, choice, fill, label, without_mnemonic
from ui.widgets.busy import BusyIndicator
from ui.widgets.messages import Message

NEW, ADD, ATTRIBUTES = range(3)
_TWICE = (
    ("Unrecorded", "unrecorded"),
    ("In the first pile", "first"),
    ("In the last pile", "last"),
)
_ROW_ROLES = (
    ("Automatic", ""),
    ("Piles", "pile"),
    (ROLES["attribute"], "attribute"),
    (ROLES["ignore"], "ignore"),
)
_MOST_ANSWERS = 4  # as buttons; more are left to the box at the side


def _roles_of(layout: str | None) -> tuple[str, ...]:
    if layout == "survey":  # its question says which columns are the sort
        return ("participant", "round", "attribute", "ignore")
    return LAYOUTS[layout].ROLES if layout else ()


class ImportDialog(dialogs.Dialog):
    def __init__(
        self, parent: QWidget, source: Source, first: Preview, document: Document | None
    ) -> None:
        self.message, self.settings, self.table = Message(), ImportSettings(), SheetView()
        self.role = choice("Role of the selected column")
        self._role_row = captioned("Selected &column", self.role)
        self.row_role = choice("Role of the selected row", _ROW_ROLES)
        self._row_role_row = captioned("Selected row", self.row_role)
        self.findings, self._found = QListView(uniformItemSizes=True), FindingsModel()
        self.findings.setModel(self._found)
        self.findings.setAccessibleName("Problems and notes")
        self._heading = label(role="heading", wrap=False)
        self._heading.setBuddy(self.findings)
        self.twice, self.pile = choice("Cards in two piles", _TWICE), choice("This card")
        self._twice_row = basics.row(
            captioned("Cards in tw&o piles", self.twice), captioned("T&his one", self.pile), STRETCH
        )
        self.purposes, busy = QButtonGroup(), BusyIndicator()
        name = without_mnemonic(document.name[:40]) if document else ""
        texts = ("Open as a &new study", f"Add the sorts to “{name}”", "Add only attr&ibutes to it")
        for purpose, text in enumerate(texts):
            self.purposes.addButton(QRadioButton(text), purpose)
        self.purposes.button(NEW).setChecked(True)
        self.tabs = QTabBar(expanding=False, drawBase=False)
        self._titles: list[str] = []
        self.tabs.setAccessibleName("The sheet that is shown")
        self.leave_out = basics.button("Leave this one out", self._leave_out)
        self.tab_counts = label(role="muted", wrap=False)
        self._tab_row = basics.row(self.tabs, self.tab_counts, self.leave_out, grow=self.tabs)
        above = basics.column(
            self._tab_row,
            self.table,
            basics.row(self._role_row, self._row_role_row, STRETCH),
            grow=self.table,
        )
        below = basics.column(self._heading, self.findings, self._twice_row, grow=self.findings)
        self._below = below
        views = basics.splitter((above, 5), (below, 2), vertical=True)
        middle = basics.row(basics.column(self.settings, STRETCH, busy), views, grow=views)
        purposes = basics.row(*self.purposes.buttons(), STRETCH)
        whole = basics.column(self.message, middle, purposes, grow=middle)
        super().__init__(parent, f"Import {source.name}", "Import", whole)
        for part, spacing in ((middle, 12), (whole, 12), (purposes, 24)):
            if layout := part.layout():
                layout.setSpacing(spacing)
        purposes.setVisible(document is not None)
        self.resize(self.screen().availableSize().boundedTo(QSize(1120, 640)))

        self._source, self._study = source, document.study if document else None
        self._runner = busy.watch(Runner(self))
        busy.cancelled.connect(self.reject)
        self.finished.connect(self._runner.cancel)
        self.settings.changed.connect(self._read)
        self.purposes.idToggled.connect(lambda: self._read())
        self.role.currentIndexChanged.connect(self._give_role)
        self.row_role.currentIndexChanged.connect(self._give_row_role)
        self.twice.currentIndexChanged.connect(
            lambda: self.settings.change(twice=self.twice.currentData(), settled=())
        )
        self.pile.currentIndexChanged.connect(self._settle)
        self.table.selectionModel().currentChanged.connect(self._show_role)
        self.findings.selectionModel().currentChanged.connect(self._show_finding)
        self.tabs.currentChanged.connect(self._show_sheet)
        self._show(first)
        if document and first.study and not document.study.participants:  # it waits for sorts
            self.purposes.button(ADD).setChecked(True)
        self.table.setFocus()

    @property
    def purpose(self) -> int:
        return self.purposes.checkedId()

    def _read(self) -> None:
        self.ok.setEnabled(False)  # what is shown is no longer what was asked for
        described = self._study if self.purpose == ATTRIBUTES else None
        read = partial(self._source.preview, self.settings.options, described)
        self._runner.run(
            lambda progress: read(progress=progress),
            self._show,
            lambda error: self._show(Preview(error=error)),
        )

    def _show(self, preview: Preview) -> None:
        self.preview, reading, error = preview, preview.reading, preview.error
        back = [("Take back my answer", self.settings.take_back)] if self.settings.answered else []
        if isinstance(error, Ambiguous):
            answers = [
                (without_mnemonic(answer.words), partial(self.settings.answer, answer))
                for answer in error.answers[:_MOST_ANSWERS]
            ]
            ending = " Which is it?" if len(answers) > 1 and "?" not in error.question else ""
            self.message.say(error.question + ending, "warning", *answers, *back)
        elif error:
            self.message.say(str(error), "warning", *back)
        elif reading:
            lines = [reading.counts, f"Read as {reading.description}", reading.examples]
            said = listed([f"“{answer.words}”" for answer, _ in self.settings.answered], most=3)
            lines += [f"You answered {said}"] if said else []
            self.message.say(".\n".join(lines) + ".", "good", *back)
        else:
            self.message.say("The sorts stay as they are, and attributes are added.", "good")
        self.ok.setEnabled(preview.study is not None)
        self.settings.show_preview(preview)
        selected = self.findings.currentIndex().row()
        self._fill_tabs([*reading.parts] if reading else [])
        self._found.set_findings(preview.findings)
        self._heading.setText(f"{counted(len(preview.findings), 'thing')} to check")
        self._below.setVisible(bool(preview.findings))
        with QSignalBlocker(self.twice):  # an answer may have set it
            self.twice.setCurrentIndex(self.twice.findData(self.settings.options.twice))
        self._twice_row.setVisible(any(finding.twice for finding in preview.findings))
        if self._finding_at(selected).twice:  # so that one after another can be settled
            self.findings.setCurrentIndex(self._found.index(selected))
        self._show_finding()

    def _fill_tabs(self, titles: list[str]) -> None:
        """One for each sheet that is read, if there are several."""
        with QSignalBlocker(self.tabs):
            if titles != self._titles:
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for title in titles:
                    self.tabs.addTab(without_mnemonic(title))
        self._titles = titles
        self._tab_row.setVisible(bool(titles))
        self._show_sheet()

    def _show_sheet(self) -> None:
        if self._titles:
            self.preview = self.preview.showing(self._titles[self.tabs.currentIndex()])
        self.tab_counts.setText(self.preview.part.counts if self.preview.part else "")
        self.table.set_preview(self.preview)
        self._show_role()

    def _leave_out(self) -> None:
        title = self.preview.title
        rest = AND.join(other for other in self._titles if other != title)
        self.settings.answer(Answer(f"Leave out {title}", "sheet", rest))

    def _layout(self) -> str | None:
        reading = self.preview.part
        if reading and not reading.roles:  # its columns are read as rows, and have no roles
            return None
        return reading.layout if reading else self.settings.options.layout

    def _show_role(self) -> None:
        layout, column = self._layout(), self.table.column
        given = dict(self.settings.options.column).get(self.preview.place(column))
        found = self.table.source.roles.get(column)
        roles = [(ROLES[role], role) for role in _roles_of(layout)]
        automatic = f"{ROLES[found]} (found)" if found and not given else "Automatic"
        fill(self.role, [(automatic, ""), *roles], given or "")
        self._role_row.setEnabled(bool(layout) and self.table.currentIndex().isValid())
        row = self.preview.place(self.table.currentIndex().row())
        fill(self.row_role, _ROW_ROLES, dict(self.settings.options.row).get(row, ""))
        self._row_role_row.setVisible(layout == "grid")

    def _give_row_role(self) -> None:
        row = self.preview.place(self.table.currentIndex().row())
        roles = dict(self.settings.options.row) | {row: self.row_role.currentData()}
        self.settings.change(row=tuple((number, role) for number, role in roles.items() if role))

    def _give_role(self) -> None:
        name, role = self.preview.place(self.table.column), self.role.currentData()
        layout = self._layout() if self._layout() in LAYOUTS else None
        several = ("attribute", "ignore", LAYOUTS[layout or "grid"].MANY)
        kept = [
            (other, theirs)
            for other, theirs in self.settings.options.column
            if other != name and (theirs != role or role in several)
        ]
        sheet = self.preview.reading.sheet if self.preview.reading else self.settings.options.sheet
        column = (*kept, (name, role)) if role else tuple(kept)
        layout = self.settings.options.layout if self._titles else layout  # each has its own
        self.settings.change(column=column, layout=layout, sheet=sheet or None)

    def _finding_at(self, row: int) -> Finding:
        return self.preview.findings[row] if 0 <= row < len(self.preview.findings) else Finding("")

    def _show_finding(self) -> None:
        finding = self._finding_at(self.findings.currentIndex().row())
        if finding.sheet in self._titles:
            self.tabs.setCurrentIndex(self._titles.index(finding.sheet))
        self.table.go_to(finding)
        settled = {(person, card): n for person, card, n in self.settings.options.settled}
        piles = [(f"In {name}", n) for n, name in enumerate(finding.piles)]
        usual = "As the others" if finding.twice else "Click its line above"
        fill(self.pile, [(usual, None), ("Unrecorded", -1), *piles])
        with QSignalBlocker(self.pile):
            self.pile.setCurrentIndex(settled[finding.twice] + 2 if finding.twice in settled else 0)
        self.pile.setEnabled(bool(finding.twice))

    def _settle(self) -> None:
        doubt = self._finding_at(self.findings.currentIndex().row()).twice
        settled = [entry for entry in self.settings.options.settled if entry[:2] != doubt]
        if doubt and self.pile.currentData() is not None:
            settled.append((*doubt, self.pile.currentData()))
        self.settings.change(settled=tuple(settled))
