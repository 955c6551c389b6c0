"""Writing a file so that a failure, or Cancel, never damages the one that it would replace."""

import os
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from engine.model.errors import PilewiseError
from engine.model.progress import last_chance

SUFFIX = ".pilewise"
APPLICATION_ID = 0x50494C45  # "PILE", in the header of a study's SQLite file
PATIENCE_SECONDS = 2.0
DRAFT_PREFIX = ".pilewise-"
ABANDONED_SECONDS = 600  # a draft that has not grown for so long was left by a crash
_HELD = (5, 32, 33)  # Windows: access denied, sharing violation, lock violation
Result = TypeVar("Result")


@contextmanager
def replacing(path: Path, back_up: Callable[[], object] | None = None) -> Iterator[Path]:
    """Give a draft beside `path`, which takes its place only once it is whole.

    A study is replaced only by a caller who can `back_up` what is there.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f"{DRAFT_PREFIX}{secrets.token_hex(4)}{path.suffix}")
    if not back_up and path.is_file() and is_study_file(path):
        raise PilewiseError(f"{path} is a study, so it was not replaced. Choose another name.")
    try:
        remove_drafts(target.parent, ABANDONED_SECONDS)
        draft.touch()
        try:
            if target.exists():
                with suppress(OSError):  # a stick may know no permissions
                    draft.chmod(target.stat().st_mode | 0o200)
            yield draft
            with patiently(lambda: draft.open("rb+")) as written:
                os.fsync(written.fileno())
            last_chance.get()()
            if back_up and target.exists():
                back_up()
            patiently(lambda: draft.replace(target))
        finally:
            patiently(lambda: draft.unlink(missing_ok=True))
    except OSError as error:
        raise PilewiseError(f"Cannot write {path}: {error.strerror or error}.") from error


def remove_drafts(folder: Path, older_than_seconds: float) -> None:
    for draft in folder.glob(f"{DRAFT_PREFIX}{'[0-9a-f]' * 8}*"):
        with suppress(OSError):  # another program's, or gone already
            if time.time() - draft.stat().st_mtime >= older_than_seconds:
                draft.unlink()


def is_held(error: Exception) -> bool:
    """Python's `open` reports a held file without Windows' own number."""
    denied = sys.platform == "win32" and isinstance(error, PermissionError)
    return denied or getattr(error, "winerror", None) in _HELD


def patiently(action: Callable[[], Result], held: Callable[[Exception], bool] = is_held) -> Result:
    """On Windows, a virus scanner holds a file for a moment after each change."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return action()
        except Exception as error:
            if not held(error) or time.monotonic() > deadline:
                raise
        time.sleep(0.05)


def is_study_file(path: Path) -> bool:
    """By its name or its first bytes, whether or not it is whole."""
    return path.suffix.lower() == SUFFIX or (path.is_file() and has_study_header(path))


def has_study_header(path: Path) -> bool:
    try:
        with patiently(lambda: path.open("rb")) as file:
            header = file.read(72)
    except OSError as error:
        raise PilewiseError(f"Cannot open {path}: {error.strerror}.") from error
    ours = APPLICATION_ID.to_bytes(4, "big")
    return header.startswith(b"SQLite format 3\0") and header[68:] == ours
