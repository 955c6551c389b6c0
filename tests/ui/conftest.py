import pytest

from tests.support.driver import Driver


@pytest.fixture
def app(qtbot, tmp_path, monkeypatch):
    """The real window. File dialogs answer with `app.chosen_path`, or are cancelled."""
    from PySide6.QtWidgets import QApplication, QFileDialog

    driver = Driver()
    for name in ("getSaveFileName", "getOpenFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: (str(driver.chosen_path or ""), ""))
    monkeypatch.setattr(
        QFileDialog, "getExistingDirectory", lambda *_: str(driver.chosen_path or "")
    )
    monkeypatch.setattr(
        QFileDialog,
        "getOpenFileNames",
        lambda *_: ([str(path or "") for path in driver.chosen_paths or [driver.chosen_path]], ""),
    )
    driver.folder, driver.chosen_paths = tmp_path, []
    yield driver
    driver.close()
    QApplication.clipboard().clear()  # offscreen, what Python put there would outlive it and crash
