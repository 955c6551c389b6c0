"""What an import tells the user about its plan: how the table was read, and what was not."""

from itertools import filterfalse, islice

import numpy as np

from engine.formats.choices import ORIENTATIONS, Finding
from engine.formats.guessing.choice import Guess
from engine.formats.joining import ONE_EACH
from engine.formats.layouts import LAYOUTS
from engine.formats.plan import Plan
from engine.formats.reader import MOST_LISTED
from engine.formats.shares import HALF
from engine.formats.sheet import Sheet
from engine.formats.sources import Book
from engine.model.errors import PilewiseError
from engine.model.text import listed


def description(found: Guess, book: Book, sheet: str) -> str:
    plan, details = found.plan, []
    title = LAYOUTS[plan.layout].TITLE.lower() if plan.layout in LAYOUTS else "a survey"
    if plan.layout == "piles" and plan.arrangement.turned:
        title = "a pile per column"
    if plan.lists_people:
        title = "lists of who put each card in each pile"
    elif plan.questions:
        details.append(f"question {plan.questions[0][0]}")
    elif plan.rows and not plan.arrangement.turned:
        details.append(ORIENTATIONS[plan.rows].lower())
    if plan.layout == "placements":
        for role in ("participant", "card", "pile"):
            heading = plan.columns[n := plan.having(role)[0]].heading
            column = found.draft.sheet.columns[n] + 1
            if column:
                details.append(f"{role}s in " + (f"“{heading}”" if heading else f"column {column}"))
    if plan.layout == "piles":
        details.append("with labels" if plan.having("pile") else "without labels")
    if plan.layout == "grid" and not plan.having("card", "participant"):
        details.append("no column of IDs")
    part = "file" if len(book.files) > len(book.names) else "block"
    facts = {
        "no header": plan.header is None,
        "with columns as rows": plan.arrangement.turned and plan.layout != "piles",
        f"a {part} for each participant": plan.arrangement.blocks and sheet != ONE_EACH,
        "a sheet for each participant" if sheet == ONE_EACH else f"{book.noun} {sheet}": sheet,
        f"{book.separator}-separated": book.separator,
        book.encoding: book.encoding not in ("", "ascii"),
    }
    return f"{title} ({', '.join([*details, *(text for text, holds in facts.items() if holds)])})"


def check_fields(table: Sheet, plan: Plan) -> list[Finding]:
    """In a text file, a separator too many or too few moves the rest of its row along."""
    if table.fields is None or plan.holds == "card" or plan.layout == "survey":
        return []
    body = table.without(plan.other_rows)
    fields = table.fields[body.rows]
    usual = int(np.bincount(fields, minlength=1).argmax())
    if (fields == usual).all() or (fields == usual).mean() <= HALF:  # some leave empty ends off
        return []
    if plan.header is not None and table.fields[table.rows[plan.header]] < usual:
        usual = int(fields.min())  # the longer rows are the faulty ones
    headed = np.array([bool(column.heading) for column in plan.columns])
    if (beyond := body.cells[:, (body.columns >= usual) & ~headed].any(axis=1)).any():
        row = beyond.argmax()
        raise PilewiseError(
            f"Row {body.rows[row] + 1} has {fields[row]} cells, and the others have {usual}. "
            "If one of its cells holds the separator, put that cell in quotation marks."
        )
    text = f"This row has fewer than the usual {usual} cells. The last are taken as empty."
    return [Finding(text, row) for row in body.rows[fields < usual][:MOST_LISTED].tolist()]


def set_aside(table: Sheet, plan: Plan) -> list[Finding]:
    """Whatever is not read as piles is named."""
    findings = []
    for row in sorted(plan.skipped | dict(plan.details).keys())[:MOST_LISTED]:
        is_repeat = plan.header is not None and table.row(row)[1:] == table.row(plan.header)[1:]
        words = " ".join(filter(None, table.row(row)))[:60]
        text = f"Skipped, as no part of the sorts: “{words}”."
        if dict(plan.details).get(row, "ignore") != "ignore":
            text = f"“{table.row(row)[0]}” is read as a detail, not as piles."
        if not is_repeat and not (plan.layout == "survey" and row <= (plan.header or 0) + 1):
            findings.append(Finding(text, *table.place(row)))
    names = [
        column.heading or (f"column {n + 1}" if n >= 0 else "a row of each block")
        for column, n in zip(plan.columns, table.columns, strict=True)
    ]
    sorts = {names[n] for n in plan.having("pile")}
    for n in plan.having("attribute") if plan.layout == "grid" else ():
        which = "A second column of " if names[n] in sorts else ""
        text = f"{which}“{names[n]}” is read as a detail, not as piles."
        findings.append(Finding(text, *table.place(None, n)))
    if unused := [names[n] for n in plan.having("ignore")]:
        findings.append(Finding(f"Columns not imported: {listed(unused, most=20)}."))
    return findings


def encoding_doubt(sheet: Sheet, encoding: str) -> list[Finding]:
    """An old file does not say its encoding, and a few accents fit several."""
    examples = [f"“{text[:30]}”" for text in islice(filterfalse(str.isascii, sheet.texts), 5)]
    text = (
        f"The encoding seems to be {encoding}. If {listed(examples)} looks wrong, choose another."
    )
    return [Finding(text)] if examples else []
