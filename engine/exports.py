"""The ways to write a study. `convert`, the Export menu and the self-test all go by `EXPORTS`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from engine.analysis.summary import filter_sentence, omissions
from engine.formats.importing import read_table
from engine.formats.spreadsheet import write_rows
from engine.formats.workbook import write_workbook
from engine.formats.writing import clean_rows, placement_rows
from engine.model.errors import NotEnoughData
from engine.model.files import SUFFIX, is_study_file
from engine.model.history import Change
from engine.model.piles import Piles
from engine.model.progress import Progress, no_progress, stage
from engine.model.sharing import Shared, contents_sentence, for_sharing, singling_out_sentence
from engine.model.study import MAX_CARDS, Study
from engine.store.study_file import StudyFile

_TEXT = (".csv", ".tsv")


@dataclass(frozen=True)
class Request:
    study: Study
    path: Path
    history: Sequence[Change]
    shared: Shared
    progress: Progress


@dataclass(frozen=True)
class Export:
    title: str
    purpose: str
    suffixes: tuple[str, ...]  # the usual one first
    writer: Callable[[Request], list[str]]
    anonymous: bool = False

    def file_name(self, study_name: str) -> str:
        stem = "Shared study" if self.anonymous else f"{study_name} - {self.title.lower()}"
        return stem + self.suffixes[0]

    def write(
        self,
        study: Study,
        path: Path,
        history: Sequence[Change] = (),
        shared: Shared = Shared(),
        *,
        progress: Progress = no_progress,
    ) -> list[str]:
        """Returns notes on what the file lacks, or, of a copy for sharing, on what it holds."""
        return self.writer(Request(study, path, history, shared, progress))


def read_back(path: Path) -> Study:
    """The study in any file that an export wrote."""
    return StudyFile.open(path).study if is_study_file(path) else read_table(path).study


def _piles_to_write(study: Study) -> Piles:
    piles = Piles.of(replace(study, naming=""))  # data goes by IDs, so that it reads back
    if not piles.n:
        raise NotEnoughData("The study has no cards in use, so there is no table to write.")
    return piles


def _table(layout: str, request: Request) -> list[str]:
    study, path, progress = request.study, request.path, request.progress
    piles = _piles_to_write(study)
    if layout != "grid":  # a deck alone still makes a clean table
        piles.require(cards=1)
    count = piles.n if layout == "grid" else piles.codes.size
    rows = clean_rows(study, piles) if layout == "grid" else placement_rows(study, piles)
    write_rows(rows, path, count=count, progress=progress)
    return omissions(study, MAX_CARDS)


def _workbook(request: Request) -> list[str]:
    from engine.report.tables import result_tables  # loads every analysis

    study, path, progress = request.study, request.path, request.progress
    _piles_to_write(study)
    results = result_tables(study, progress=stage(progress, 0, 0.6))
    notes = omissions(study, MAX_CARDS)
    return notes + write_workbook(study, results, path, notes, progress=stage(progress, 0.6, 1))


def _study(request: Request) -> list[str]:
    request.progress(0)
    StudyFile.create(request.path, request.study, request.history)
    return []


def _sharing(request: Request) -> list[str]:
    study, shared = request.study, request.shared
    _study(replace(request, study=for_sharing(study, shared), history=()))
    notes = [contents_sentence(study, shared), singling_out_sentence(study, shared)]
    notes += [filter_sentence(study)] if study.only else []
    return [note for note in notes if note]


# For each suffix, the first is what `convert` writes unless it is told otherwise.
EXPORTS = {
    "table": Export(
        "Clean table",
        "A row for each card and a column for each participant, for R or a spreadsheet.",
        _TEXT,
        partial(_table, "grid"),
    ),
    "placements": Export(
        "Placement per row",
        "Participant, card and pile in each row, for pivot tables and other sorting tools.",
        _TEXT,
        partial(_table, "placements"),
    ),
    "workbook": Export(
        "Workbook",
        "The sorts, the attributes and every table of results, in one Excel file.",
        (".xlsx",),
        _workbook,
    ),
    "study": Export(
        "Study file",
        "A complete copy, with photos, settings and history.",
        (SUFFIX,),
        _study,
    ),
    "sharing": Export(
        "Copy for sharing",
        "The piles alone, with coded participants. You tick whatever else goes in.",
        (SUFFIX,),
        _sharing,
        anonymous=True,
    ),
}
