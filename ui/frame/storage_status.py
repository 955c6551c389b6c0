"""Says whether the study is safely in its file, and offers the way out when it is not."""

from PySide6.QtCore import QObject

from ui.state.session import Session
from ui.system import sound
from ui.widgets.basics import label
from ui.widgets.messages import MessageBar


class StorageStatus(QObject):
    def __init__(self, session: Session, messages: MessageBar) -> None:
        super().__init__(session)
        self.label = label(role="muted", wrap=False)
        self._session, self._messages = session, messages
        session.replaced.connect(self._on_replaced)

    def _on_replaced(self) -> None:
        if self._session.has_study:
            self._session.document.storage_changed.connect(self._update)
        self._update()

    def _update(self) -> None:
        session = self._session
        if not session.has_study:
            self.label.clear()
            self._messages.put("storage", "")
            return
        document = session.document
        save_as = ("Save a copy…" if document.file else "Save as…", self._save_as)
        if not document.unsaved:
            in_file = f"All changes are saved in {document.file.path.name}" if document.file else ""
            self.label.setText(in_file or "Not in a file yet")
            self._messages.put("storage", "")
        elif document.file:
            self.label.setText("NOT SAVED")
            text = (
                f"NOT SAVED. {document.save_error} Your work is still here: save a copy to go on."
            )
            self._messages.put("storage", text, "error", ("Try again", document.store), save_as)
            sound.alarm()
        else:
            self.label.setText("NOT SAVED")
            text = "NOT SAVED. This study has no file yet, so your changes are only in memory."
            self._messages.put("storage", text, "error", save_as)

    def _save_as(self) -> None:
        self._session.attempt(self._session.save_as)
