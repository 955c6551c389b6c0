"""Taking those who have withdrawn out of every backup."""

from collections.abc import Collection
from pathlib import Path

from engine.model import edits
from engine.model.errors import PilewiseError
from engine.model.files import patiently, remove_drafts, replacing
from engine.model.joining import erased_after_joins
from engine.model.keys import KEY, PERSON, token
from engine.model.progress import Progress, no_progress
from engine.model.stamping import marks_of, origin_mark, stamped
from engine.model.study import Study
from engine.store import backups
from engine.store.salvage import salvage
from engine.store.study_file import write_study


def erased_keys(study: Study) -> set[str]:
    traces = study.lineage.traces.items()
    return {key for key, trace in traces if trace.erased and key[1] == PERSON}


def erase_from_backups(
    study: Study, keys: Collection[str], *, progress: Progress = no_progress
) -> int:
    """Of all studies, since this one may have had other names. Gives how many held them.

    Each stays a backup of everyone else. One that cannot be read is deleted if it has their key.
    """
    known_by = set(keys).union(*(study.lineage.trace(key).marks for key in keys))
    found, cleared = backups.list_backups(), 0
    try:
        for folder in backups.backup_root().glob("*/"):
            remove_drafts(folder, 0)
        for done, backup in enumerate(found):
            progress(done / len(found))
            cleared += _clear(backup.path, study, known_by)
    except OSError as error:
        raise PilewiseError(f"Cannot clear the backups: {error}.") from error
    return cleared


def _clear(path: Path, study: Study, known_by: set[str]) -> bool:
    try:
        copy = salvage(path)
    except PilewiseError:
        data = path.read_bytes()
        if holds_them := any(key.encode() in data for key in known_by if KEY.fullmatch(key)):
            patiently(path.unlink)
        return holds_them
    old = copy.study
    names = {
        person.id
        for person in old.participants
        # The keys of format 1 come from IDs, which unrelated studies share.
        if (old.key == study.key and person.key in known_by)
        or origin_mark(old, person.key) in known_by
        or any(known_by & marks_of(old, person, s, old.card_keys) for s in person.sittings)
    }
    # Their sorts may be someone else's there, by a join that was undone.
    keys = {row.key for row in erased_after_joins(study, old)} if old.key == study.key else set()
    if sorts := [row.id for row in old.rows if row.person.id in names or row.key in keys]:
        rest = stamped(old, edits.remove(old, "sorts", sorts), token(), erasing=True)
        with replacing(path, back_up=lambda: None) as draft:
            write_study(draft, rest, copy.history)
    return bool(sorts)
