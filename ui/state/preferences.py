"""What is remembered for this user, outside any study."""

import getpass
from pathlib import Path

from PySide6.QtCore import QSettings

from engine.store.folders import data_folder

MOST_RECENT = 8


def settings() -> QSettings:
    return QSettings(str(data_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def recent_studies() -> list[Path]:
    return [Path(line) for line in str(settings().value("recent", "")).splitlines()]


def remember_study(path: Path) -> None:
    paths = list(dict.fromkeys([path, *recent_studies()]))[:MOST_RECENT]
    settings().setValue("recent", "\n".join(map(str, paths)))


def operator() -> str:
    """Whose name goes into the history."""
    return str(settings().value("operator", "")) or getpass.getuser()
