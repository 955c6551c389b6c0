"""SQLite, set up so that a commit is on the disk, and its failures in plain words."""

import re
import sqlite3
import sys
from pathlib import Path

from engine.model.files import PATIENCE_SECONDS

PAGE_SIZE = 4096
PRAGMAS = (
    "synchronous = EXTRA",
    "fullfsync = ON",
    "secure_delete = ON",
    "cache_spill = OFF",  # spilling before a commit is reported to damage files on macOS's exFAT
    "temp_store = MEMORY",  # so that no part of a study goes into the temporary folder
)
_CAUSES = {
    "SQLITE_FULL": "the disk is full",
    "SQLITE_READONLY": "the file or its folder is read-only",
    "SQLITE_CANTOPEN": "the file or its drive is gone, or its folder is read-only",
    "SQLITE_BUSY": "another program is using it",
    "SQLITE_IOERR": "the drive is full or does not answer",
}


def connect(path: Path) -> sqlite3.Connection:
    # mode=rw never makes a new file. SQLite wants a network share's host as part of the path.
    address = re.sub("^file://(?!/)", "file:////", path.absolute().as_uri())
    database = sqlite3.connect(
        f"{address}?mode=rw", uri=True, timeout=PATIENCE_SECONDS, isolation_level=None
    )
    try:
        for pragma in PRAGMAS:
            database.execute(f"PRAGMA {pragma}")
    except Exception:
        database.close()
        raise
    return database


def outside_cause(error: Exception) -> str:
    """Empty if the fault is in the file's contents."""
    name = getattr(error, "sqlite_errorname", "")
    return next((cause for start, cause in _CAUSES.items() if name.startswith(start)), "")


def may_be_held(error: Exception) -> bool:
    """SQLite does not pass on Windows' own error number."""
    name = getattr(error, "sqlite_errorname", "")
    passing = ("SQLITE_CANTOPEN", "SQLITE_IOERR", "SQLITE_READONLY")
    return sys.platform == "win32" and name.startswith(passing)
