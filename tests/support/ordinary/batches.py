"""One study's people, dealt out to several sheets or files."""

from dataclasses import replace

from engine.formats.workbook import write_sheets
from tests.support.ordinary import layouts
from tests.support.ordinary.files import Sample, draws, typed
from tests.support.ordinary.sorts import USUAL, make_sorts
from tests.support.tables import as_text

TITLES = (
    "Day 1,Day 2,Day 3", "Students,Staff,Users", "Sheet1,Sheet2,Sheet3", "Sorts,Later,Latest",
    "Words,Pictures,Sounds", "North,Raw data,Consumers", "Experts,Participants,Novices",
)  # fmt: skip
LAYOUTS = (*[layouts.grid] * 3, layouts.placements, layouts.pile_rows, layouts.piles_across)


def write_batches(seed, folder):
    chance, habits, _ = draws(seed)
    sorts = make_sorts(chance, (USUAL[0][3:], [9, 14, 25, 45]))
    layout, count = chance.choice(LAYOUTS), chance.choice([2, 2, 3])
    ends = [0, *sorted(chance.sample(range(3, len(sorts.people) - 2, 3), count - 1)), None]
    restarts, tables = chance.random() < 0.3, []
    for title, start, end in zip(chance.choice(TITLES).split(","), ends, ends[1:], strict=False):
        labels = sorts.labels[start:end]
        people = sorts.people[: len(labels)] if restarts else sorts.people[start:end]
        own, _, habit = draws(seed)  # each part is typed with the same habits
        rows = layout(replace(sorts, people=people, labels=labels), own, habit)
        tables.append((title, [list(map(str, row)) for row in rows]))
    if chance.random() < 0.6:
        path = folder / f"{seed}.xlsx"
        write_sheets([(title, map(typed, rows)) for title, rows in tables], path)
    else:
        (path := folder / str(seed)).mkdir()
        for title, rows in tables:
            (path / f"{title}.csv").write_text(as_text(rows), encoding="utf-8", newline="")
    return Sample(path, sorts, layout.__name__, habits)
