"""Getting a study back: from a backup, or from a damaged file."""

from pathlib import Path

from engine.model.errors import PilewiseError
from engine.model.study import Study
from engine.model.tables import make_table
from engine.model.text import counted, listed
from engine.store.backups import list_backups
from engine.store.salvage import salvage
from engine.store.study_file import StudyFile
from ui.flows.merging import merge_in
from ui.flows.studies import read_study
from ui.state.session import Session
from ui.system.tasks import Runner
from ui.tables.data_table import DataTable
from ui.widgets import dialogs
from ui.widgets.basics import button, label


def restore_backup(session: Session) -> None:
    if not (backups := list_backups()):
        raise PilewiseError("There are no backups yet. They are made as you edit a study.")
    times = [f"{backup.time:%Y-%m-%d %H:%M:%S}" for backup in backups]
    table, contents = DataTable(), label(role="muted")
    table.setAccessibleName("Backups")
    table.setSelectionMode(DataTable.SelectionMode.SingleSelection)
    names, why = ([b.study_name for b in backups], [b.before for b in backups])
    table.set_table(make_table({"made": times, "study": names, "just before": why}))
    explanation = label("The backup becomes a study of its own, in a file that you choose next.")
    dialog = dialogs.Dialog(
        session.window, "Restore a backup", "&Restore…", explanation, table, contents
    )
    runner, merging = Runner(dialog), button("&Merge into the open study…", dialog.accept)
    merging.setToolTip("To bring back someone who was removed, and keep all that was done since.")
    merging.setCheckable(True)
    if session.has_study:
        dialog.buttons.addButton(merging, dialog.buttons.ButtonRole.ActionRole)

    present = session.document.study if session.has_study else None

    def preview(rows: list[int]) -> None:
        dialog.ok.setEnabled(bool(rows))
        if rows:
            runner.run(
                lambda _: _summary(StudyFile.open(backups[rows[0]].path).study, present),
                contents.setText,
                lambda error: contents.setText(str(error)),
            )

    table.rows_selected.connect(preview)
    table.activated.connect(dialog.accept)
    table.selectRow(0)
    dialog.resize(680, 420)
    if not dialog.ask() or not table.selected_rows():
        return
    backup, wants_a_merge = backups[table.selected_rows()[0]], merging.isChecked()
    if not (old := read_study(session, backup.path)):
        return
    if wants_a_merge:
        merge_in(session, "the backup", old.study, old.history)
        return
    name = f"{backup.study_name} as of {backup.time:%Y-%m-%d %H.%M}"
    path = session.ask_study_path("Where should it be kept?", name)
    if path and session.close():
        session.adopt(old.study, old.copy_to(path))


def salvage_study(session: Session, damaged: Path) -> None:
    saved = dialogs.wait_for(session.window, f"Reading {damaged.name}…", lambda _: salvage(damaged))
    advice = label("The damaged file stays as it is. A backup may hold what is lost.", "muted")
    notes = map(label, saved.notes)
    if not dialogs.Dialog(session.window, "Salvage", "&Save as a new study…", *notes, advice).ask():
        return
    path = session.ask_study_path("Where should it be kept?", f"{damaged.stem} salvaged")
    if path and path.exists() and path.samefile(damaged):
        raise PilewiseError(f"{path.name} is the damaged file itself. Choose another name.")
    if path and session.close():
        session.adopt(saved.study, StudyFile.create(path, saved.study, saved.history))


def _summary(study: Study, present: Study | None) -> str:
    finished = len(study.rows) - len(study.unfinished)
    placed = sum(row.sort.placed_count for row in study.unfinished)
    is_a_copy = present and present.key == study.key
    lacking = [
        row.id for row in study.rows if present and is_a_copy and not present.name_of(row.key)
    ]
    more = f" It has {listed(lacking)}, whom the open study lacks." if lacking else ""
    return (
        f"{counted(len(study.cards), 'card')}, {counted(finished, 'finished sort')}, "
        f"and {counted(placed, 'card')} placed in unfinished sorts.{more}"
    )
