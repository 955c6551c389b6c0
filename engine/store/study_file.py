"""One study in one SQLite file, with every edit committed at once."""

import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from engine.model.errors import PilewiseError
from engine.model.files import SUFFIX, has_study_header, patiently, replacing
from engine.model.history import Change
from engine.model.losses import Losses, losses
from engine.model.study import Study
from engine.model.wholeness import check_whole
from engine.store import backups, format_1, format_2
from engine.store.database import PAGE_SIZE, connect, may_be_held, outside_cause

FORMATS = {1: format_1, format_2.VERSION: format_2}
SHARED_BACKUP_SECONDS = 3600  # one backup serves the losses that follow it so soon, if it has them
Result = TypeVar("Result")


class SaveFailed(PilewiseError):
    """The edit is not in the file. The file is as it was before."""


class Damaged(PilewiseError):
    """The file cannot be trusted as a whole, but some of it may be salvaged."""


class StudyFile:
    """Connects afresh for each commit: a file that was moved, or pulled out, is noticed at once."""

    def __init__(
        self,
        path: Path,
        study: Study,
        history: Sequence[Change],
        revision: str,
        version: int = format_2.VERSION,
    ) -> None:
        self.path = path.absolute()
        self.study = study  # what the file holds
        self.history = list(history)
        self.version = version
        self._revision = revision
        self._fingerprint = _fingerprint_of(self.path)
        self._backed_up: tuple[float, Study] | None = None

    @classmethod
    def create(cls, path: Path | str, study: Study, history: Sequence[Change] = ()) -> "StudyFile":
        """Write a whole study. A study at `path` is backed up, and then replaced."""
        check_whole(study)
        path = Path(path)
        if path.suffix.lower() != SUFFIX and path.is_file() and not has_study_header(path):
            raise PilewiseError(f"{path} is no study, so it was not replaced. End it in {SUFFIX}.")
        with _in_place_of(path) as draft:
            revision = write_study(draft, study, history, shown_as=path)
        return cls(path, study, history, revision)

    @classmethod
    def open(cls, path: Path | str) -> "StudyFile":
        """Read a whole study, into `.study`. The file is not changed, and not held open."""
        path = Path(path)

        def read() -> "StudyFile":
            with closing(connect(path)) as database:
                database.execute("BEGIN")
                if (version := _version(database)) > format_2.VERSION:
                    raise PilewiseError(
                        f"{path.name} comes from a newer version of Pilewise. Update to open it."
                    )
                if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                    raise ValueError("it fails the integrity check")
                study, history = FORMATS[version].read(database)
                return cls(path, study, history, FORMATS[version].revision(database), version)

        if not has_study_header(path):
            raise Damaged(f"{path.name} is not a Pilewise study, or its start is damaged.")
        try:
            return patiently(read, may_be_held)
        except (sqlite3.Error, ValueError, LookupError, TypeError, AttributeError) as error:
            if cause := outside_cause(error):
                raise PilewiseError(f"Cannot open {path}: {cause}.") from error
            raise Damaged(f"{path.name} is damaged, and was left as it is.") from error

    def copy_to(self, path: Path) -> "StudyFile":
        """In the format that it has, so that the version which wrote it can open the copy."""
        with _in_place_of(path) as draft:
            shutil.copyfile(self.path, draft)
        return StudyFile(path, self.study, self.history, self._revision, self.version)

    @property
    def identity(self) -> str:
        """A new study under an old one's name must not share its backups."""
        return f"{self.study.key} {self.path}"

    def check(self) -> None:
        """Raises SaveFailed if the file no longer holds the study. Quick if it is untouched."""
        if (fingerprint := _fingerprint_of(self.path)) == self._fingerprint and fingerprint:
            return
        name = self.path.name
        if not fingerprint:
            raise SaveFailed(f"Cannot save to {self.path}: the file or its drive is gone.")
        try:
            found = StudyFile.open(self.path)
        except Damaged as error:
            raise SaveFailed(f"{name} was overwritten or damaged while it was open.") from error
        except PilewiseError as error:
            raise SaveFailed(str(error)) from error
        if found._revision != self._revision and not self._leads_to(found):
            raise SaveFailed(f"{name} was overwritten, or changed in another window.")
        self._fingerprint = found._fingerprint

    def commit(self, study: Study, changes: Sequence[Change] = (), merged: bool = False) -> None:
        """Make the file hold `study`, in one transaction that is on the disk on return.

        The file is backed up first if it is upgraded or `merged` into, or if work is taken away.
        """
        lost = losses(self.study, study, " ".join(change.what for change in changes))
        upgrading = self.version < format_2.VERSION
        # Lines about someone leave the file with them, and come back with them.
        comings_and_goings = _sort_keys(self.study) != _sort_keys(study)

        def write(database: sqlite3.Connection) -> str:
            if upgrading:
                for table in format_1.TABLES:
                    database.execute(f"DROP TABLE {table}")
                format_2.make_tables(database)
            revision = format_2.write(database, None if upgrading else self.study, study)
            if whole := upgrading or (comings_and_goings and self._history_changes(study)):
                format_2.clear_history(database)
            format_2.add_history(database, [*self.history, *changes] if whole else changes, study)
            if lost.names:
                format_2.scrub(database)
            return revision

        self.check()
        if before := "the upgrade" if upgrading else self._need_for_backup(study, lost, merged):
            backups.back_up_bytes(self.path, study.title or self.path.stem, self.identity, before)
            self._backed_up = time.time(), self.study
        self._revision = self._transact(write)
        self.study, self.version = study, format_2.VERSION
        self.history += changes

    def commit_settings(self, study: Study) -> None:
        """Settings are no edit: they block no window that enters cards, and upgrade no file."""
        if self.version == format_2.VERSION:
            self.check()
            old, new = self.study.settings, study.settings
            self._transact(lambda database: format_2.write_settings(database, old, new))
            self.study = replace(self.study, settings=new)

    def _transact(self, write: Callable[[sqlite3.Connection], Result]) -> Result:
        def attempt() -> Result:
            with closing(connect(self.path)) as database:
                database.execute("BEGIN IMMEDIATE")
                same_format = _version(database) == self.version
                if not same_format or FORMATS[self.version].revision(database) != self._revision:
                    raise SaveFailed(f"{self.path.name} was changed in another window.")
                result = write(database)
                database.commit()
                return result

        try:
            result = patiently(attempt, may_be_held)
        except sqlite3.Error as error:
            cause = outside_cause(error) or error
            raise SaveFailed(f"Cannot save to {self.path}: {cause}.") from error
        self._fingerprint = _fingerprint_of(self.path)
        return result

    def _need_for_backup(self, study: Study, lost: Losses, merged: bool) -> str:
        if merged or not lost.work:
            return "a merge" if merged else ""
        made, held = self._backed_up or (0, None)
        is_recent = 0 <= time.time() - made < SHARED_BACKUP_SECONDS
        # A card goes from sorts too, which may be newer than that backup.
        if held and is_recent and not lost.cards_go and lost.work <= losses(held, study).work:
            return ""
        return "a removal" if lost.removal else "a change"

    def _history_changes(self, study: Study) -> bool:
        old, new = _sort_keys(self.study), _sort_keys(study)
        return bool(old - new) or any(key in self.study.lineage.traces for key in new - old)

    def _leads_to(self, other: "StudyFile") -> bool:
        """Whether a second window has only gone on from here, so that nothing of ours is lost."""
        if other.study.key != self.study.key or not other.history:
            return False
        ours, theirs = self.study.lineage.seen, other.study.lineage.seen
        is_later = len(other.history) > len(self.history) or theirs != ours
        return is_later and all(theirs.get(hand, 0) >= number for hand, number in ours.items())


@contextmanager
def _in_place_of(path: Path) -> Iterator[Path]:
    def back_up() -> None:
        with suppress(PilewiseError):  # opening undoes the half-made commit of a crash
            StudyFile.open(path)
        backups.back_up_bytes(path, path.stem, str(path.absolute()), "it was replaced")
        _journal(path).unlink(missing_ok=True)

    with replacing(path, back_up) as draft:
        yield draft
        if not path.exists():  # SQLite would replay a predecessor's journal into the new file
            _journal(path).unlink(missing_ok=True)


def write_study(
    path: Path, study: Study, history: Sequence[Change], shown_as: Path | None = None
) -> str:
    """Into an empty draft, which needs no journal. Gives the revision."""
    try:
        with closing(patiently(lambda: connect(path), may_be_held)) as database:
            for pragma in (f"page_size = {PAGE_SIZE}", "journal_mode = OFF", "synchronous = OFF"):
                database.execute(f"PRAGMA {pragma}")
            database.execute("BEGIN")
            format_2.make_tables(database)
            revision = format_2.write(database, None, study)
            format_2.add_history(database, history, study)
            database.commit()
    except sqlite3.Error as error:
        cause = outside_cause(error) or error
        raise SaveFailed(f"Cannot write {shown_as or path.parent}: {cause}.") from error
    return revision


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _journal(path: Path) -> Path:
    return Path(f"{path}-journal")


def _sort_keys(study: Study) -> set[str]:
    return {sitting.key for person in study.participants for sitting in person.sittings}


def _fingerprint_of(path: Path) -> tuple[int, ...]:
    """What changes when anything writes to the file. Empty if it is gone."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
