"""Which cells of a grid name its rows and its columns."""

import numpy as np

from engine.formats import cells as text
from engine.formats.guessing.frame import ENOUGH, Frame, are_names
from engine.formats.headings import (
    is_detail,
    is_plural,
    looks_like_people,
    named_by,
    role_of,
    words_of,
)
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, Sheet, kinds, repeat_share


def grid_headings(frame: Frame) -> list[str]:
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


def id_columns(frame: Frame, headings: list[str], rows: str) -> list[int | None]:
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
        likely = [n for n in unique if _may_name_cards(body, n, headings[n])]
    else:
        likely = [n for n in near if looks_like_people(body.text(body.cells[:, n])) > 0]
        likely = [n for n in likely if not _is_like_its_row(body, n)]
    if likely or named:
        return [(likely or named)[0]]
    if 0 not in near:
        return [None]
    verdict = True if 0 in unique or _counts_rounds(body) else _is_names(body, 0)
    if frame.header is not None and words_of(headings[0]) in ("", "id"):
        verdict = True
    return [0, None] if verdict is None else [0 if verdict else None]


def _counts_rounds(body: Sheet) -> bool:
    """Whether the first column's values come again, each time beside another word in the second."""
    who, when = body.cells[:, :2].T if body.width > 2 else np.zeros((2, 0), int)
    is_crossed = (
        1 < kinds(who) < kinds(who, when) == len(who) and kinds(when) == np.bincount(who).max()
    )
    return is_crossed and text.form_of(body.row(0)[1]) != text.form_of(body.row(0)[2])


def _may_name_cards(body: Sheet, n: int, heading: str) -> bool:
    # Among a few cards, a participant may well leave each alone.
    is_a_sort = body.height <= ENOUGH and looks_like_people([heading]) > 0
    describes = is_detail(heading) and "name" not in words_of(heading)
    numeric = body.share(
        lambda cell: text.is_number(cell) or text.is_fraction(cell), body.cells[:, n]
    )
    return numeric < HALF and not (is_a_sort or describes)


def _is_like_its_row(body: Sheet, n: int) -> bool:
    """As the piles of a card are, even if that card is called “Products”."""
    cells = body.cells[:SAMPLE]
    if text.is_number(body.row(0)[n]) and not repeat_share(cells[:, n]):
        return False  # 1, 2, 3 meet pile numbers by chance
    return bool(((cells == cells[:, [n]]).sum(axis=1) > 1).mean() > HALF)
