"""Jobs with dialogs of their own. Each is a function of the session, loaded when needed."""

from pkgutil import resolve_name
from typing import Any, NamedTuple

from ui.state.session import Session
from ui.system import preloading


class Flow(NamedTuple):
    text: str
    target: str
    shortcut: str = ""
    needs_study: bool = True


FILE_MENU = (
    (
        Flow("&New study…", "studies:new_study", "Ctrl+N", needs_study=False),
        Flow("&Open…", "opening:open_file", "Ctrl+O", needs_study=False),
        Flow("Restore a &backup…", "restoring:restore_backup", needs_study=False),
    ),
    (
        Flow("&Import a table…", "opening:import_file", "Ctrl+I", needs_study=False),
        Flow("Import from the c&lipboard…", "importing:import_clipboard", needs_study=False),
        Flow("&Merge a study or a table…", "opening:merge_study"),
    ),
    (
        Flow("Save &as…", "studies:save_as", "Ctrl+Shift+S"),
        Flow("&Export the study…", "exporting:export_study", "Ctrl+E"),
        Flow("Write a &report…", "report:write_report", "Ctrl+R"),
        Flow("&Print cards, labels and sheets…", "printing:print_sheets", "Ctrl+P"),
    ),
    (Flow("&Close the study", "studies:close_study", "Ctrl+W"),),
)


def start(session: Session, target: str, *arguments: Any) -> None:
    """For what is on show at start-up, before the flows are loaded. All else calls them itself."""
    preloading.finish()
    session.run(resolve_name(f"ui.flows.{target}"), *arguments)
