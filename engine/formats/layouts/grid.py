"""A card per row and a participant per column, or the other way round."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.formats import cells as text
from engine.formats.arrangement import Arrangement
from engine.formats.choices import ORIENTATIONS, Ambiguous
from engine.formats.guessing.details import DETAIL, DOUBT, judge
from engine.formats.guessing.frame import ENOUGH, Frame, Proposal, are_names
from engine.formats.guessing.score import FAULT, HEADING, HINT
from engine.formats.headings import (
    is_detail,
    is_plural,
    looks_like_people,
    named_by,
    role_of,
    words_of,
)
from engine.formats.plan import Column, Plan
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, Sheet, kinds, repeat_share
from engine.model.piles import Piles
from engine.model.study import MAX_CARDS

TITLE = "A grid"
ROLES = ("card", "participant", "pile", "round", "status", "attribute", "ignore")
MANY = "pile"
OWN_CORNER = "'card'"  # above a clean table that is to be read as it stands, however odd it looks
_IN_BRACKETS = re.compile(r"([^\[]*)\[(.+)\]")
_WITH_CONDITION = re.compile(r"(.+) \(([^()]+)\)", re.DOTALL)


def suits(arrangement: Arrangement, table: Sheet) -> bool:
    """Nearly anything can be read as a grid, but not long rows that end wherever they like."""
    some = table.cells[-SAMPLE:] != 0
    is_ragged = table.width > SAMPLE and some.mean() < HALF and (some[:, 1:] <= some[:, :-1]).all()
    return arrangement == Arrangement() and table.height <= 2 * MAX_CARDS and not is_ragged


def own_plan(table: Sheet) -> Plan | None:
    corner, *names = table.row(0)
    if corner != OWN_CORNER and not (corner == "card" and all(map(text.is_literal, names))):
        return None
    return Plan("grid", "pile", (Column("card"), *sort_columns(names)), 0, rows="cards", clean=True)


def sort_columns(names: Sequence[str]) -> list[Column]:
    """“P1 (upright)” beside “P1 (inverted)” is one person in two conditions."""
    parts = [None if text.is_literal(name) else _WITH_CONDITION.fullmatch(name) for name in names]
    people = [part[1] for part in parts if part]
    if len(set(people)) == len(people):
        parts = [None] * len(names)
    return [
        Column(
            "pile", name, participant=part[1] if part else name, condition=part[2] if part else ""
        )
        for name, part in zip(names, parts, strict=True)
    ]


def _card_columns(names: Sequence[str]) -> list[Column]:
    """A form's grid heads each column with its question, and then the card in brackets."""
    parts = [
        part for name in names if name.endswith("]") and (part := _IN_BRACKETS.fullmatch(name))
    ]
    is_form = len(parts) == len(names) and len({part[1] for part in parts}) == 1
    cards = [part[2] for part in parts] if is_form else names
    return [Column("pile", name, card=card) for name, card in zip(names, cards, strict=True)]


def propose(frame: Frame) -> Iterator[Proposal]:
    headings, asked = _headings(frame), set(frame.asked.values())
    said = frame.options.rows or next((f"{n}s" for n in ("card", "participant") if n in asked), "")
    if not said and headings[0] == "card" and looks_like_people(headings[1:]) > 0:
        said = "cards"
    for rows in [said] if said else ORIENTATIONS:
        for ids in _id_columns(frame, headings, rows):
            if proposal := _proposal(frame, headings, rows, ids):
                yield proposal


def _headings(frame: Frame) -> list[str]:
    """R leaves out the heading above the rows' names."""
    headings, body = frame.headings, frame.body
    is_corner = words_of(headings[0]) == "id" or (
        named_by(headings[0]) and not is_plural(headings[0])
    )
    is_short = len(headings) > 2 and headings[0] and not headings[-1] and not is_corner
    last, fields = body.cells[:, -1], frame.table.fields
    lacks_a_field = (
        fields is not None and fields[frame.table.rows[frame.header or 0]] < fields[body.rows].min()
    )
    are_words = body.share(lambda cell: text.form_of(cell) == "word", last) > HALF
    overhangs = (last != 0).mean() > HALF and (
        lacks_a_field or not (are_words and _is_names(body, body.width - 1))
    )
    return ["", *headings[:-1]] if is_short and overhangs and _is_names(body, 0) else headings


def _is_names(body: Sheet, n: int) -> bool | None:
    cells = body.cells[: SAMPLE * ENOUGH]
    if (cells[:, n] != 0).mean() < MOST:
        return False
    return are_names(body, np.roll(cells, -n, axis=1).T)


def _id_columns(frame: Frame, headings: list[str], rows: str) -> list[int | None]:
    """Which column names the rows; two answers in doubt."""
    body, noun = frame.body, rows.removesuffix("s")
    if chosen := [n for n, role in frame.asked.items() if role in ("card", "participant")]:
        return [chosen[0]]
    if frame.options.ids is not None:
        return [0 if frame.options.ids else None]
    if headings[0] == "card":
        return [0]
    near = [
        n for n in range(body.width) if (n < ENOUGH or n == body.width - 1) and n not in frame.asked
    ]
    unique = [n for n in near if repeat_share(body.cells[:, n]) < FEW and _is_names(body, n)]
    named = [n for n in near if named_by(headings[n])]
    singular = [n for n in named if not is_plural(headings[n])]
    named = [
        n for n in named if n in unique or (n in singular and not (n and _is_like_its_row(body, n)))
    ]
    if fitting := [n for n in named if named_by(headings[n]) == noun]:
        best = min(fitting, key=lambda n: (role_of(headings[n]) != noun, n not in unique))
        if role_of(headings[best]) == noun or rows == "participants":
            return [best]
    if rows == "cards":  # a card's name beats its number
        likely = [n for n in unique if body.share(text.is_number, body.cells[:, n]) < HALF]
        likely = [
            n for n in likely if body.height > ENOUGH or looks_like_people([headings[n]]) <= 0
        ]
        likely = [
            n for n in likely if not is_detail(headings[n]) or "name" in words_of(headings[n])
        ]
        likely = [n for n in likely if body.share(text.is_fraction, body.cells[:, n]) < HALF]
    else:
        likely = [n for n in near if looks_like_people(body.text(body.cells[:, n])) > 0]
        likely = [n for n in likely if not _is_like_its_row(body, n)]
    if likely or named:
        return [(likely or named)[0]]
    if 0 not in near:
        return [None]
    verdict = True if 0 in unique else _is_names(body, 0)
    if frame.header is not None and words_of(headings[0]) in ("", "id"):
        verdict = True
    return [0, None] if verdict is None else [0 if verdict else None]


def _is_like_its_row(body: Sheet, n: int) -> bool:
    """As the piles of a card are, even if that card is called “Products”."""
    cells = body.cells[:SAMPLE]
    return bool(((cells == cells[:, [n]]).sum(axis=1) > 1).mean() > HALF)


def _proposal(frame: Frame, headings: list[str], rows: str, ids: int | None) -> Proposal | None:
    body, by_card = frame.body, rows == "cards"
    row_names = [""] * body.height if ids is None else body.text(body.cells[:, ids])
    of_rows, of_columns = _details(frame, headings, row_names, ids, by_card)
    if ids is not None and ids < body.width - 1:  # what stands before the IDs is no pile
        of_columns |= dict.fromkeys(range(ids if ids < ENOUGH else 0), DETAIL)
    doubt = _settle(frame, headings, row_names, of_rows, of_columns)
    data = np.delete(np.arange(body.height), list(of_rows))
    held = [n for n in range(body.width) if n != ids and n not in of_columns]
    if not held or not len(data) or (ids is not None and row_names.count("") > HALF * body.height):
        return None

    def role(verdict: str, name: str, cells: list[str], of_people: bool) -> str:
        if verdict not in (DETAIL, DOUBT):
            return verdict
        if of_people:
            return frame.about_people(name, cells)
        return "attribute" if name else "ignore"

    names = [headings[n] for n in held]
    piles = sort_columns(names) if by_card else _card_columns(names)
    columns = dict(zip(held, piles, strict=True))
    for n, verdict in of_columns.items():
        cells = body.text(body.cells[data, n])
        columns[n] = Column(role(verdict, headings[n], cells, not by_card), headings[n])
    if ids is not None:
        columns[ids] = Column(rows.removesuffix("s"), headings[ids])
        if not by_card:
            doubt = _find_rounds(frame, columns, ids) or doubt
    places = np.searchsorted(frame.table.rows, body.rows)
    details = tuple(
        (int(places[n]), role(verdict, row_names[n], body.text(body.cells[n, held]), by_card))
        for n, verdict in sorted(of_rows.items())
    )
    corner = "" if ids is None else headings[ids]
    clean = by_card and ids == 0 and corner == "card"
    ordered = [columns[n] for n in range(body.width)]
    plan = frame.plan("grid", "pile", ordered, details=details, rows=rows, clean=clean)

    agrees = named_by(corner) == rows.removesuffix("s")
    cards_named, people_named = (
        (ids is not None, any(names)) if by_card else (any(names), ids is not None)
    )
    support = HEADING * agrees + HEADING * cards_named + HINT * people_named - HINT
    support -= 2 * FAULT * max(0, names.count("") / len(names) - FEW) if any(names) else 0
    people = names if by_card else row_names
    if (
        named_by(corner)
        and not agrees
        and looks_like_people(people) <= 0
        and not frame.options.rows
    ):
        question = f"Its first cell is “{corner}”, but its rows look like {rows}."
        doubt = Ambiguous(question, "rows", ORIENTATIONS)
    if not by_card and ids is not None and not plan.having("round", "variant"):
        support -= 2 * HEADING * repeat_share(body.cells[data, ids])
    # Nearly any table can be read as a grid without IDs, but then its columns differ in form.
    forms = {text.form_of(cell) for cell in body.text(body.cells[data[0], held])} - {""}
    if (
        by_card
        and ids is None
        and len(forms) > 1
        and len(held) <= ENOUGH
        and not frame.options.reshapes
    ):
        answers = {"placements": "Each row is a placement", "grid": "Each column is a participant"}
        doubt = Ambiguous("No column of it names the cards, one in each row.", "layout", answers)
    choices = {"rows": rows, "ids": "no" if ids is None else "yes"}
    # One or two sorts say little about themselves, so the corner is believed.
    has_a_pile = len(data) <= 3 or repeat_share(body.cells[:, held[-1]]) > 0
    sure = by_card and agrees and min(len(held), len(data)) <= 2 and (clean or has_a_pile)
    return Proposal(plan, support, choices, doubt, sure)


def _details(
    frame: Frame, headings: list[str], row_names: list[str], ids: int | None, by_card: bool
) -> tuple[dict[int, str], dict[int, str]]:
    """The verdicts on rows and on columns. The cards come first, as each sort is judged by them."""
    body = frame.body
    others = np.array([n for n in range(body.width) if n != ids], int)
    cells, names = body.cells.take(others, axis=1), [headings[n] for n in others]
    gaps = np.flatnonzero(np.diff(body.columns[others]) > 1 + (np.diff(others) > 1))
    if by_card:
        set_off = int(gaps[0]) + 1 if len(gaps) else None
        of_rows = judge(body, cells[:, :set_off], row_names, are_cards=True)
        found = judge(body, np.delete(cells, list(of_rows), axis=0).T, names, False, set_off)
    else:
        found = judge(body, cells.T, names, are_cards=True)
        of_rows = judge(body, np.delete(cells, list(found), axis=1), row_names, are_cards=False)
    return of_rows, {int(others[n]): verdict for n, verdict in found.items()}


def _settle(
    frame: Frame,
    headings: list[str],
    row_names: list[str],
    of_rows: dict[int, str],
    of_columns: dict[int, str],
) -> Ambiguous | None:
    """Put the user's word in place of the verdicts, and ask about the first doubt that is left."""
    body = frame.body
    given = {int(number) - 1: role for number, role in frame.options.row}
    of_rows |= {
        n: given[row] for n, row in enumerate(body.rows.tolist() if given else ()) if row in given
    }
    of_columns |= {
        n: role for n, role in frame.asked.items() if role not in ("card", "participant")
    }
    doubts = []
    for option, verdicts, names, places in (
        ("column", of_columns, headings, body.columns),
        ("row", of_rows, row_names, body.rows),
    ):
        for n, verdict in list(verdicts.items()):
            if verdict == "pile":
                del verdicts[n]
            elif verdict == DOUBT:
                place = places[n] + 1
                name = f"{option.capitalize()} {place}" + (f", “{names[n]}”," if names[n] else "")
                answers = {
                    f"{place}=pile": "It holds piles",
                    f"{place}=attribute": "It is a detail",
                }
                question = (
                    f"{name} is unlike the others. It could be a detail, such as age or a total."
                )
                doubts.append(Ambiguous(question, option, answers))
    return doubts[0] if doubts else None


def _find_rounds(frame: Frame, columns: dict[int, Column], ids: int) -> Ambiguous | None:
    """Where IDs recur, the detail that tells their rows apart is the condition."""
    who = frame.body.cells[:, ids]
    if repeat_share(who) < FEW or any(c.role in ("round", "variant") for c in columns.values()):
        return None
    for n in (n for n in sorted(columns)[:ENOUGH] if n != ids and n not in frame.asked):
        cells = frame.body.cells[:, n]
        if not repeat_share(who, cells) and kinds(cells) == np.bincount(who).max():
            if columns[n].role != "pile":
                columns[n] = replace(columns[n], role="round")
                return None
            answers = [(n, "round", "It is the round"), (n, "pile", "It is a card")]
            return frame.column_doubt(f"IDs recur, and {frame.title(n)} tells them apart.", answers)
    return None


def write(piles: Piles) -> Iterator[list[str]]:
    """The clean table."""
    cells = np.empty(piles.codes.shape, object)
    for column, labels in enumerate(piles.labels):
        cells[:, column] = np.array([*_distinct_labels(labels), ""], object)[piles.codes[:, column]]
    yield ["card", *map(text.escape, piles.participants)]
    for card, row in zip(piles.cards, cells, strict=True):
        yield [text.escape(card), *row.tolist()]


def _distinct_labels(labels: tuple[str, ...]) -> list[str]:
    """No two are alike, and none is a mark for unrecorded."""
    wanted = {text.label_spelling(label) for label in labels}
    used: set[str] = set()
    cells = []
    for number, label in enumerate(labels, 1):
        cell, copy = label, 1 if label else number - 1
        while (
            not cell
            or (key := text.label_spelling(cell)) in used
            or (cell != label and key in wanted)
        ):
            copy += 1
            cell = f"{label} ({copy})" if label else str(copy)
        used.add(key)
        cells.append(cell)
    return [
        text.escape(cell, True)
        if text.is_missing_code(cell) and str(text.pile_number(cell) - 1) not in used
        else text.escape_label(cell)
        for cell in cells
    ]
