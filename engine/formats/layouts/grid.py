"""A card per row and a participant per column, or the other way round."""

import re
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from engine.formats import cells as text
from engine.formats.arrangement import Arrangement
from engine.formats.choices import ORIENTATIONS, Ambiguous, answers
from engine.formats.guessing.details import DETAIL, DOUBT, judge
from engine.formats.guessing.edges import usual_series
from engine.formats.guessing.families import (
    IN_BRACKETS,
    measures_in,
    named_as_piles,
    outside_the_sort,
)
from engine.formats.guessing.frame import ENOUGH, Frame, Proposal
from engine.formats.guessing.grid_doubts import doubt_about
from engine.formats.guessing.grid_names import are_crossed, grid_headings, id_columns, share_alike
from engine.formats.guessing.score import FAULT, HEADING, HINT
from engine.formats.headings import (
    is_detail,
    looks_like_people,
    named_by,
    role_of,
)
from engine.formats.plan import Column, Plan
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, Sheet, filled_down, repeat_share
from engine.model.ids import stem
from engine.model.piles import Array, Piles
from engine.model.study import MAX_CARDS

TITLE = "A grid"
ROLES = ("card", "participant", "pile", "round", "status", "attribute", "ignore")
MANY = "pile"
OWN_CORNER = "'card'"  # above a clean table that is to be read as it stands, however odd it looks
_OF_PILES = re.compile(r"(?<=\w)[_ .](group|pile)$", re.IGNORECASE)
_WITH_CONDITION = re.compile(r"(.+) \(([^()]+)\)", re.DOTALL)


def suits(arrangement: Arrangement, table: Sheet) -> bool:
    return arrangement == Arrangement() and table.height <= 2 * MAX_CARDS


def own_plan(table: Sheet) -> Plan | None:
    corner, *names = table.row(0)
    if corner != OWN_CORNER and not (corner == "card" and all(map(text.is_literal, names))):
        return None
    return Plan("grid", "pile", (Column("card"), *sort_columns(names)), 0, rows="cards", clean=True)


def sort_columns(names: Sequence[str]) -> list[Column]:
    """“P1 (upright)” beside “P1 (inverted)” is one person in two conditions."""
    parts = [_WITH_CONDITION.fullmatch(name) if name.endswith(")") else None for name in names]
    people = [part[1] for part in parts if part]
    if len(set(people)) == len(people):
        parts = [None] * len(names)
    sorts = (part.groups() if part else (name, "") for name, part in zip(names, parts, strict=True))
    return [
        Column("pile", name, participant=who, condition=when)
        for name, (who, when) in zip(names, sorts, strict=True)
    ]


def _in_rounds(frame: Frame, held: list[int], sorts: list[Column]) -> list[Column]:
    """“Rep 1” and “Rep 2” may stand above the header, each over everyone's IDs."""
    if not frame.header or not repeat_share(frame.table.cells[frame.header, held]):
        return sorts
    above = frame.table.text(filled_down(frame.table.cells[frame.header - 1])[held])
    if any(role_of(name.rstrip("0123456789")) != "round" for name in set(above)):
        return sorts
    return [sort._replace(condition=when) for sort, when in zip(sorts, above, strict=True)]


def _card_columns(names: Sequence[str]) -> list[Column]:
    """A form's grid heads each column with its question, and then the card in brackets."""
    parts = [part for part in map(IN_BRACKETS.fullmatch, names) if part]
    is_form = len({part[2] for part in parts}) == len(names)
    is_form &= len({part[1] for part in parts}) <= max(1, len(names) / 3)
    cards = [part[2] for part in parts] if is_form else names
    return [Column("pile", name, card=card) for name, card in zip(names, cards, strict=True)]


def propose(frame: Frame) -> Iterator[Proposal]:
    headings, asked = grid_headings(frame), set(frame.asked.values())
    said = frame.options.rows or next((f"{n}s" for n in ("card", "participant") if n in asked), "")
    if not said and headings[0] == "card" and looks_like_people(headings[1:]) > 0:
        said = "cards"
    for rows in [said] if said else ORIENTATIONS:
        for ids in id_columns(frame, headings, rows):
            if proposal := _proposal(frame, headings, rows, ids):
                yield proposal


def _proposal(frame: Frame, headings: list[str], rows: str, ids: int | None) -> Proposal | None:
    body, by_card = frame.body, rows == "cards"
    row_names = [""] * body.height if ids is None else body.text(body.cells[:, ids])
    of_rows, of_columns = _details(frame, headings, row_names, ids, by_card)
    if ids and ids < body.width - 1:  # what stands before the IDs is no pile
        of_columns |= dict.fromkeys(range(ids if ids < ENOUGH else 0), DETAIL)
    if ids is not None and headings[ids]:  # a wide grid may have its names again
        again = (n for n, heading in enumerate(headings) if heading == headings[ids] and n != ids)
        of_columns |= {n: "ignore" for n in again if share_alike(body, ids, n) > HALF}
    second = headings[1 % body.width]
    is_a_sort = role_of(second) or stem(second) == usual_series(headings[:SAMPLE])
    if by_card and ids == 0 and not is_a_sort and are_crossed(body):
        of_columns[1] = "card"  # as a brand and a flavour name a product
    round_doubt = None if by_card or ids is None else _find_round(frame, ids, of_columns)
    doubt = _settle(frame, headings, row_names, ids, of_rows, of_columns, by_card) or round_doubt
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
    if by_card and headings[0] != "card" and all(map(_OF_PILES.search, names)):
        names = [_OF_PILES.sub("", name) for name in names]
    piles = _in_rounds(frame, held, sort_columns(names)) if by_card else _card_columns(names)
    columns = dict(zip(held, piles, strict=True))
    for n, verdict in of_columns.items():
        cells = body.text(body.cells[data, n])
        columns[n] = Column(role(verdict, headings[n], cells, not by_card), headings[n])
    if ids is not None:
        columns[ids] = Column(rows.removesuffix("s"), headings[ids])
    places = np.searchsorted(frame.table.rows, body.rows)
    details = tuple(
        (int(places[n]), role(verdict, row_names[n], body.text(body.cells[n, held]), by_card))
        for n, verdict in sorted(of_rows.items())
    )
    clean = by_card and ids == 0 and headings[0] == "card"
    ordered = [columns[n] for n in range(body.width)]
    plan = frame.plan("grid", "pile", ordered, details=details, rows=rows, clean=clean)
    return _weighed(frame, plan, ids, row_names, doubt)


def _weighed(
    frame: Frame, plan: Plan, ids: int | None, row_names: list[str], doubt: Ambiguous | None
) -> Proposal:
    """What the corner and the names say for this plan."""
    body, held, by_card = frame.body, plan.having("pile"), plan.rows == "cards"
    names = [plan.columns[n].heading for n in held]
    cards, people = (row_names, names) if by_card else (names, row_names)
    corner = "" if ids is None else plan.columns[ids].heading
    agrees = f"{named_by(corner)}s" == plan.rows
    # Cards need names more than people do.
    support = HEADING * agrees + HEADING * any(cards) + HINT * any(people) - HINT
    support += HEADING * (not by_card and plan.columns[held[0]].card != names[0])  # a form's grid
    if not any(cards + people):  # any ragged text would pass for one
        support -= 2 * FAULT * max(0, MOST - body.filled.mean() / body.width)
    if any(names):
        support -= 2 * FAULT * max(0, names.count("") / len(names) - FEW)

    contradicted = named_by(corner) and not agrees and not frame.options.rows
    if contradicted and looks_like_people(people) <= 0:
        question = f"Its first cell is “{corner}”, but its rows look like {plan.rows}."
        doubt = Ambiguous(question, answers("rows", ORIENTATIONS))

    # One or two sorts say little about themselves, so the corner is believed.
    has_a_pile = plan.clean or repeat_share(body.cells[:, held[-1]]) > 0
    sure = by_card and agrees and min(len(held), body.height) <= 2 and has_a_pile
    sure |= plan.clean and looks_like_people(people) > 0 and not doubt
    return Proposal(plan, support, doubt, sure)


def _details(
    frame: Frame, headings: list[str], row_names: list[str], ids: int | None, by_card: bool
) -> tuple[dict[int, str], dict[int, str]]:
    """The verdicts on rows and on columns. The cards come first, as each sort is judged by them."""
    body = frame.body
    others = np.array([n for n in range(body.width) if n != ids], int)
    cells, names = (
        _less(body.cells.T, [] if ids is None else [ids]).T,
        [headings[n] for n in others],
    )
    if by_card:
        gaps = np.flatnonzero(np.diff(body.columns[others]) > 1 + (np.diff(others) > 1))
        set_off = int(gaps[0]) + 1 if len(gaps) else None
        of_rows = judge(body, cells[:, :set_off], row_names, are_cards=True)
        if headings[0] == "card":  # a clean table has a row for a card that nobody placed
            of_rows = {n: verdict for n, verdict in of_rows.items() if cells[n].any()}
            last = (
                len(cells) - 1
            )  # and where all made a few piles, its last card may be in the last
            numbers = body.each(text.pile_number, cells[last], int)[cells[last] > 0].tolist()
            is_few = numbers and 0 < min(numbers) <= max(numbers) < min(ENOUGH, min(numbers) + 2)
            if of_rows.get(last) == DOUBT and is_few and not is_detail(row_names[last]):
                del of_rows[last]
        found = judge(body, _less(cells, of_rows).T, names, False, set_off)
        found |= dict.fromkeys(measures_in(names), DETAIL if named_as_piles(names) else DOUBT)
        found |= dict.fromkeys(range(len(names) - 1, 0, -2) if frame.paired else (), DETAIL)
    else:
        found = dict.fromkeys(outside_the_sort(names), DETAIL)
        rest = [n for n in range(len(names)) if n not in found]
        verdicts = judge(body, _less(cells.T, found), [names[n] for n in rest], are_cards=True)
        found |= {rest[n]: verdict for n, verdict in verdicts.items()}
        of_rows = judge(body, _less(cells.T, found).T, row_names, are_cards=False)
    return of_rows, {int(others[n]): verdict for n, verdict in found.items()}


def _less(lines: Array, gone: Collection[int]) -> Array:
    return np.delete(lines, list(gone), axis=0) if gone else lines


def _settle(
    frame: Frame,
    headings: list[str],
    row_names: list[str],
    ids: int | None,
    of_rows: dict[int, str],
    of_columns: dict[int, str],
    by_card: bool,
) -> Ambiguous | None:
    """Put the user's word in place of the verdicts, and ask about the first doubt that is left."""
    body = frame.body
    for number, role in frame.options.row:
        of_rows |= dict.fromkeys(np.flatnonzero(body.rows == int(number) - 1).tolist(), role)
    of_columns |= {n: role for n, role in frame.asked.items() if n != ids}
    doubts = []
    for option, verdicts, names, places in (
        ("column", of_columns, headings, body.columns),
        ("row", of_rows, row_names, body.rows),
    ):
        for n in [n for n in verdicts if verdicts[n] == "pile"]:
            del verdicts[n]
        # From the outside in, since details stand at the ends.
        lines = sorted(
            (n for n in verdicts if verdicts[n] == DOUBT), key=lambda n: min(n, len(names) - n)
        )
        if doubted := {int(places[n]): names[n] for n in lines}:
            doubts.append(doubt_about(frame, option, doubted, by_card == (option == "row")))
    return doubts[0] if doubts else None


def _find_round(frame: Frame, ids: int, of_columns: dict[int, str]) -> Ambiguous | None:
    """Where IDs recur, the detail that tells their rows apart is the condition."""
    body = frame.body
    who = body.cells[:, ids]
    if frame.rounds or repeat_share(who) <= FEW:
        of_columns |= frame.rounds if repeat_share(who) else {}
        return None
    for n in range(min(ENOUGH, body.width)):
        if repeat_share(who, body.cells[:, n]) or n in frame.asked:
            continue
        if n not in of_columns:
            answers = [(n, "round", "It is the round"), (n, "pile", "It is a card")]
            return frame.column_doubt(f"IDs recur, and {frame.title(n)} tells them apart.", answers)
        of_columns[n] = "round"
        return frame.site_doubt(n)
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
