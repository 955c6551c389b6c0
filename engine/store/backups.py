"""Copies of each study, away from the study's own drive and readable by their owner alone."""

import re
import shutil
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.model.errors import PilewiseError
from engine.model.files import ABANDONED_SECONDS, SUFFIX, patiently, remove_drafts, replacing
from engine.model.keys import digest
from engine.store.folders import data_folder

KEPT_LATEST = 10
KEPT_DAYS = 10  # the last backup of each of this many days of work
KEPT_BEFORE_A_LOSS = timedelta(days=31)
_STAMP = "%Y-%m-%d %H.%M.%S.%f"
_NAME = re.compile(r"(\d{4}-\d\d-\d\d \d\d\.\d\d\.\d\d\.\d{6})(?: before (.+))?")


class Backup(NamedTuple):
    time: datetime
    study_name: str
    before: str  # what it was made ahead of, such as “a merge”; empty for a routine one
    path: Path


def backup_root() -> Path:
    return data_folder() / "backups"


def back_up(name: str, identity: str, write: Callable[[Path], object], before: str = "") -> Path:
    """`identity` tells apart studies of one name, so that neither rotates the other's copies away.

    Routine backups rotate. One that is made `before` a loss stays for its time, whatever follows.
    """
    root = backup_root()
    folder = root / f"{re.sub(r'[^-_ 0-9A-Za-z¡-￿]', '_', name)[:60]} {digest(identity)[:8]}"
    stamp = datetime.now().strftime(_STAMP)
    path = folder / (f"{stamp} before {before}{SUFFIX}" if before else f"{stamp}{SUFFIX}")
    try:
        for private in (root, folder):
            private.mkdir(parents=True, exist_ok=True)
            private.chmod(0o700)
        with replacing(path) as draft:
            draft.chmod(0o600)
            write(draft)
        _clear_out(path)
    except OSError as error:
        raise PilewiseError(f"Cannot write a backup in {root}: {error.strerror}.") from error
    return path


def back_up_bytes(path: Path, name: str, identity: str, before: str) -> Path:
    """The file as it is, even if it is damaged or from a newer version."""
    return back_up(name, identity, lambda to: patiently(lambda: shutil.copyfile(path, to)), before)


def list_backups() -> list[Backup]:
    """Of all studies, newest first."""
    found = (backup for folder in backup_root().glob("*/") for backup in _backups_in(folder))
    return sorted(found, reverse=True)


def _backups_in(folder: Path) -> list[Backup]:
    names = ((_NAME.fullmatch(path.stem), path) for path in folder.glob(f"*{SUFFIX}"))
    return sorted(
        Backup(datetime.strptime(name[1], _STAMP), folder.name[:-9], name[2] or "", path)
        for name, path in names
        if name
    )


def _clear_out(newest: Path) -> None:
    routine = [backup for backup in _backups_in(newest.parent) if not backup.before]
    daily = list({backup.time.date(): backup for backup in routine}.values())
    spent = set(routine) - {*routine[-KEPT_LATEST:], *daily[-KEPT_DAYS:]}
    too_old = datetime.now() - KEPT_BEFORE_A_LOSS
    spent |= {backup for backup in list_backups() if backup.before and backup.time < too_old}
    for backup in spent:
        if backup.path != newest:  # the clock may have been set back
            patiently(partial(backup.path.unlink, missing_ok=True))
    for folder in backup_root().glob("*/"):
        remove_drafts(folder, ABANDONED_SECONDS)
