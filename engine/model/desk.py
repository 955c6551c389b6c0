"""Whose sort is being entered."""

from dataclasses import dataclass, replace
from typing import ClassVar

from engine.model.entry import begun
from engine.model.settings import Options, options_of, with_options
from engine.model.study import Sort, SortRow, Study


@dataclass(frozen=True)
class EntryOptions(Options):
    key: ClassVar[str] = "entry"
    sort: str = ""  # the key of the sort that is on the desk


def at_the_desk(study: Study) -> tuple[SortRow, Sort] | None:
    """What is being entered, and the entry in hand: a second one hides the first."""
    row = study.row_by_key.get(options_of(study, EntryOptions).sort)
    row = row or next(iter(study.unfinished or study.rows[-1:]), None)
    categories = study.procedure.categories if study.procedure else ()
    return (row, begun(row.second or row.sort, categories)) if row else None


def next_waiting(study: Study, after: SortRow | None) -> SortRow | None:
    """The next sort that nobody has begun, going round the list."""
    place = [row.key for row in study.rows].index(after.key) if after else -1
    others = (*study.rows[place + 1 :], *study.rows[: max(0, place)])
    return next((r for r in others if not (r.sitting.begun or r.sort.finished or r.left_out)), None)


def with_settings_of(study: Study, present: Study) -> Study:
    """For undo and redo, which leave the settings alone unless the sort on the desk goes."""
    result = replace(study, settings=present.settings, only=present.only)
    if options_of(present, EntryOptions).sort in {"", *study.row_by_key}:
        return result
    return with_options(result, options_of(study, EntryOptions))
