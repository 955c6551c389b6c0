"""Which cells of a grid name its rows and its columns."""

import re

import numpy as np

from engine.formats import cells as text
from engine.formats.draft import codes
from engine.formats.guessing.frame import ENOUGH, Frame, are_names, usual_form
from engine.formats.headings import (
    is_detail,
    looks_like_people,
    named_by,
    named_singly,
    role_of,
    words_of,
)
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, Sheet, kinds, repeat_share


def grid_headings(frame: Frame) -> list[str]:
    """R leaves out the heading above the rows' names."""
    headings, body = frame.headings, frame.body
    is_corner = words_of(headings[0]) == "id" or named_singly(headings[0])
    if headings[-1] or not all(headings[:-1]):
        return headings
    if is_corner and not (body.width > 2 and _is_names(body, 0) and _is_names(body, 1)):
        return headings  # unless row numbers stand before the IDs
    last = body.cells[:SAMPLE, -1]
    has_piles = (last != 0).mean() > FEW and np.isin(
        last[last != 0], body.cells[:SAMPLE, 1:-1]
    ).all()
    is_numbered = body.text(body.cells[:SAMPLE, 0]) == codes("", len(last))
    overhangs = (has_piles or (last != 0).mean() > HALF) and (is_numbered or _is_names(body, 0))
    return ["", *headings[:-1]] if overhangs else headings


def _is_names(body: Sheet, n: int) -> bool | None:
    cells = body.cells[: SAMPLE * ENOUGH]
    if (cells[:, n] != 0).mean() < MOST or repeat_share(cells[:, n]) > FEW:
        return False
    return are_names(body, np.roll(cells, -n, axis=1).T)


def id_columns(frame: Frame, headings: list[str], rows: str) -> list[int | None]:
    """Which column names the rows; two answers in doubt."""
    body, noun = frame.body, rows.removesuffix("s")
    if chosen := [n for n, role in frame.asked.items() if role in ("card", "participant")]:
        return [chosen[0]]
    if frame.options.ids is not None:
        return [0 if frame.options.ids else None]
    if headings[0] == "card":
        return [0]
    gaps = np.flatnonzero(np.diff(body.columns[1:]) > 1) + 2
    if len(gaps) and gaps[0] > 2 and not repeat_share(body.cells[:, 0]):
        body = body.part(columns=slice(gaps[0]))  # what stands beyond an empty column may be a key
    near = [n for n in range(body.width) if n < ENOUGH or n == body.width - 1]
    unique = [n for n in near if _is_names(body, n)]
    others = [n for n in near if n == 0 or not _is_like_its_row(body, n)]
    named = [n for n in unique if named_by(headings[n])]
    named += [n for n in others if named_singly(headings[n])]
    if rows == "cards":  # a card's name beats its number
        likely = [n for n in unique if _may_name_cards(body, n, headings[n])]
    else:
        likely = [n for n in others if looks_like_people(body.text(body.cells[:, n])) > 0]
    fitting = [n for n in named if role_of(headings[n]) == noun]
    if found := [n for n in fitting + likely + named if n not in frame.asked]:
        return [found[0]]
    is_blank = frame.header is not None and words_of(headings[0]) in ("", "id")
    verdict = 0 not in frame.asked and (is_blank or are_crossed(body) or _is_names(body, 0))
    return [0, None] if verdict is None else [0 if verdict else None]


def share_alike(body: Sheet, one: int, other: int) -> float:
    """Of the rows, those that have one name in both columns."""
    ours, theirs = (map(text.spelling, body.text(body.cells[:, n])) for n in (one, other))
    return sum(map(str.__eq__, ours, theirs)) / body.height


def are_crossed(body: Sheet) -> bool:
    """Whether the first column's values come again, each time beside another word in the second."""
    who, when = body.cells[:, :2].T if body.width > 2 else np.zeros((2, 0), int)
    is_crossed = 1 < kinds(who) < kinds(who, when) == len(who)
    if not is_crossed or (_is_like_its_row(body, 0) and text.form_of(body.row(0)[0]) != "number"):
        return False
    return usual_form(body, body.cells[:, 1]) != usual_form(body, body.cells[:, 2])


def _may_name_cards(body: Sheet, n: int, heading: str) -> bool:
    words = body.share(lambda cell: not re.fullmatch(r"[-\d.,]+", cell), body.cells[:, n])
    describes = is_detail(heading) and "name" not in words_of(heading)
    return words > HALF and not describes and looks_like_people([heading]) <= 0


def _is_like_its_row(body: Sheet, n: int) -> bool:
    """As the piles of a card are, even if that card is called “Products”."""
    cells = body.cells[:SAMPLE]
    if text.is_number(body.row(0)[n]) and not repeat_share(cells[:, n]):
        return False  # 1, 2, 3 meet pile numbers by chance
    return bool(((cells == cells[:, [n]]).sum(axis=1) > 1).mean() > HALF)
