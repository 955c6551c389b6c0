"""Writing the whole study to a file of another kind."""

from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from engine.exports import EXPORTS, Export
from engine.model.files import SUFFIX
from engine.model.sharing import Shared
from engine.model.study import Study
from ui.base.filter_bar import filter_notice
from ui.flows.sharing import ask_what_to_share
from ui.state.session import Session
from ui.widgets import dialogs
from ui.widgets.basics import column, label

INDENT = 24


def export_study(session: Session) -> None:
    document = session.document
    if not (export := _ask_kind(session.window, document.study)):
        return
    if not (
        shared := ask_what_to_share(session.window, document.study)
        if export.anonymous
        else Shared()
    ):
        return
    suffix = export.suffixes[0]
    title = (
        f"{document.name} (filtered)" if document.study.only and suffix != SUFFIX else document.name
    )
    name, kinds = export.file_name(title), f"{export.title} (*{suffix})"
    if suffix == SUFFIX:
        path = session.ask_study_path("Export the study", name.removesuffix(SUFFIX))
    else:
        path = dialogs.ask_save_path(session.window, "Export the study", name, kinds)
    if not path:
        return
    study, history = document.study, tuple(document.history)
    notes = dialogs.wait_for(
        session.window,
        f"Writing {path.name}…",
        lambda progress: export.write(study, path, history, shared, progress=progress),
    )
    session.tell_saved(path, *notes)


def _ask_kind(parent: QWidget, study: Study) -> Export | None:
    exports, group, parts = list(EXPORTS.values()), QButtonGroup(), []
    for number, export in enumerate(exports):
        option = QRadioButton(f"{export.title} ({export.suffixes[0]})")
        option.setAccessibleDescription(export.purpose)
        group.addButton(option, number)
        purpose = label(export.purpose, "muted", wrap=False)
        purpose.setContentsMargins(INDENT, 0, 0, 6)
        parts += [option, purpose]
    dialog = dialogs.Dialog(
        parent, "Export the study", "Save…", column(*parts), filter_notice(study)
    )
    group.button(0).setChecked(True)
    group.button(0).setFocus()
    return exports[group.checkedId()] if dialog.ask() else None
