"""A study's sorts as rows that read back the same."""

from collections.abc import Iterator

from engine.formats.cells import escape, unescape
from engine.formats.choices import ImportOptions
from engine.formats.guessing.choice import guess
from engine.formats.guessing.slips import without_slips
from engine.formats.labels import NO_PILE, find_piles
from engine.formats.layouts import grid, placements
from engine.formats.sheet import Sheet
from engine.model.errors import PilewiseError
from engine.model.piles import Piles
from engine.model.study import Study


def placement_rows(study: Study, piles: Piles) -> Iterator[list[str]]:
    sorts = [(row.person.id, row.sitting.condition) for row in study.analysed]
    return placements.write(piles, sorts)


def clean_rows(study: Study, piles: Piles) -> list[list[str]]:
    """With the mark in its corner, if a table that looks like this would raise a doubt."""
    rows = list(grid.write(piles))
    rows[0][1:] = _sort_names(study)
    if not _reads_plainly(rows, sum(map(len, piles.labels))):
        rows[0][0] = grid.OWN_CORNER
    return rows


def _sort_names(study: Study) -> list[str]:
    """“P1 (upright)” if that reads back as P1 in a condition, and else the sort's name as it is."""
    sorts = study.analysed
    wanted = [(row.person.id, row.sitting.condition) for row in sorts]
    names = [escape(f"{name} ({condition})" if condition else name) for name, condition in wanted]
    if [(unescape(c.participant), c.condition) for c in grid.sort_columns(names)] == wanted:
        return names
    plain = [escape(row.id) for row in sorts]
    parted = (bool(column.condition) for column in grid.sort_columns(plain))
    return [escape(row.id, reserved) for row, reserved in zip(sorts, parted, strict=True)]


def _reads_plainly(rows: list[list[str]], pile_count: int) -> bool:
    sheet = Sheet.of(rows)
    try:
        found = guess(sheet, ImportOptions())
        read = find_piles(without_slips(found.draft, None, is_list=False), ImportOptions())
    except PilewiseError:
        return False
    plan = found.plan
    whole = len(plan.having("pile")) == sheet.width - 1 and not (plan.skipped or plan.details)
    whole &= len(set(read.pile.tolist()) - {NO_PILE}) == pile_count
    return plan.layout == "grid" and plan.clean and whole and not found.doubt
