"""One seed's file, saved as people save it, and the verdict on how it was read."""

import csv
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from engine.formats.choices import Ambiguous, ImportOptions
from engine.formats.importing import read_table
from engine.formats.workbook import write_sheets
from engine.model.errors import PilewiseError
from tests.support.ordinary.layouts import LAYOUTS, NO_SORTS
from tests.support.ordinary.notes import notes
from tests.support.ordinary.sorts import LARGE, USUAL, Sorts, make_sorts
from tests.support.tables import as_text, partitions

VERDICTS = ("right", "asks", "dead ends", "refuses", "wrong")
OLD_ENCODINGS = {"English": "cp1252", "German": "cp1252", "Russian": "cp1251", "Chinese": "gbk"}


@dataclass
class Sample:
    path: Path
    sorts: Sorts | None  # None where the file holds none, and should be refused
    layout: str
    habits: list[str]


def write_any(seed, folder):
    sizes = USUAL if seed % 51 else LARGE
    return (write_sample if seed % 10 else write_notes)(seed, folder, sizes)


def draws(seed):
    """Chance, the habits that a file has, and a function that draws one."""
    chance, habits = random.Random(seed), []

    def habit(name, share=0.1):
        if has := chance.random() < share:
            habits.append(name)
        return has

    return chance, habits, habit


def write_notes(seed, folder, sizes=USUAL):
    chance, habits, habit = draws(seed)
    sorts, path = make_sorts(chance, sizes), folder / f"{seed}.txt"
    path.write_text(notes(sorts, chance, habit), encoding="utf-8")
    return Sample(path, sorts, "notes", habits)


def write_sample(seed, folder, sizes=USUAL):
    chance, habits, habit = draws(seed)
    sorts, layout = make_sorts(chance, sizes), chance.choice(LAYOUTS)
    table = layout(sorts, chance, habit)
    tables = table if isinstance(table, dict) else {"Sheet1": table}
    tables = {name: [list(map(str, row)) for row in rows] for name, rows in tables.items()}
    workbook = habit("workbook", 0.15)
    for name, change in _CHANGES.items():
        if habit(name, 0.07):
            tables = {title: change(rows) for title, rows in tables.items()}
    path = folder / f"{seed}.{'xlsx' if workbook else 'csv'}"
    if workbook:
        write_sheets([(name, map(typed, rows)) for name, rows in tables.items()], path)
    else:
        dialect = {
            "delimiter": chance.choice(",,,;;\t"),
            "lineterminator": chance.choice(["\r\n", "\r\n", "\n", "\n", "\r"]),
            "quoting": csv.QUOTE_ALL if habit("all quoted") else csv.QUOTE_MINIMAL,
        }
        old = OLD_ENCODINGS.get(sorts.language, "utf-8") if len(tables) == 1 else "utf-8"
        encoding = chance.choice(["utf-8", "utf-8", "utf-8-sig", "utf-8-sig", "utf-16", old])
        habits.append(encoding)
        if len(tables) > 1:
            (path := folder / str(seed)).mkdir()
        for name, rows in tables.items():
            file = path / f"{name}.csv" if len(tables) > 1 else path
            file.write_bytes(as_text(rows, **dialect).encode(encoding))
    return Sample(path, None if layout in NO_SORTS else sorts, layout.__name__, habits)


def typed(row):
    return [int(cell) if cell.isdecimal() and cell[0] != "0" else cell for cell in row]


def _padded(rows):
    width = max(map(len, rows))
    return [row + [""] * (width - len(row)) for row in rows]


_CHANGES = {
    "stray spaces": lambda rows: [[f"{cell} " for cell in row] for row in rows],
    "title": lambda rows: [["Sorting study, spring"], [], *rows],
    "title without a gap": lambda rows: [["Results of the second week"], *rows],
    "note below": lambda rows: [*rows, [], ["Typed in by the lab"]],
    "offset": lambda rows: [[], *(["", *row] for row in rows)],
    "padded": _padded,
}


def verdict(sample, options=ImportOptions(), questions=4):
    """With the message, if there is one. To refuse a file without sorts is right.

    A question is a dead end unless some answers lead to the right piles.
    """
    try:
        study = read_table(sample.path, options).study
    except Ambiguous as doubt:
        offered = doubt.answers if questions else ()
        ends = (verdict(sample, each.applied(options), questions - 1)[0] for each in offered)
        has_a_way = not sample.sorts or any(end in ("right", "asks") for end in ends)
        return "asks" if has_a_way else "dead ends", str(doubt)
    except PilewiseError as error:
        return "refuses" if sample.sorts else "right", str(error)
    if not (sorts := sample.sorts):
        return "wrong", "It holds no sorts."
    wanted = (map(frozenset, sorts.piles(n).values()) for n in range(len(sorts.people)))
    same_piles = Counter(map(frozenset, partitions(study))) == Counter(map(frozenset, wanted))
    same_deck = set(study.card) == set(sorts.cards)
    return "right" if same_piles and same_deck else "wrong", ""
