"""The question whether some lines of a grid are details."""

from collections.abc import Iterable

import numpy as np

from engine.formats.cells import form_of
from engine.formats.choices import Ambiguous, Answer, Finding, ImportOptions
from engine.formats.guessing.edges import Lines
from engine.formats.guessing.families import named_as_piles
from engine.formats.guessing.frame import Frame
from engine.formats.plan import Plan
from engine.formats.shares import FEW
from engine.formats.sheet import SAMPLE, evenly, filled_down
from engine.model.text import listed, quoted


def doubt_about_ends(frame: Frame, plan: Plan) -> Ambiguous | None:
    """Asked of the best plan alone, as it takes time and tells nothing about the others."""
    body, by_card = frame.body, plan.rows == "cards"
    ids, held = plan.having("card", "participant")[:1], plan.having("pile")
    detail_rows = np.isin(body.rows, frame.table.rows[list(dict(plan.details))])

    columns = [n for n in range(body.width) if n not in ids]
    names = [plan.columns[n].heading for n in columns]
    cells = body.cells[evenly(np.flatnonzero(~detail_rows), SAMPLE if by_card else SAMPLE // 2)]
    details = {k for k, n in enumerate(columns) if plan.columns[n].role != "pile"}
    sure = {k for k, n in enumerate(columns) if n in frame.asked}
    sure |= set() if by_card else named_as_piles(names)
    found = Lines(body, cells.T[columns], names, not by_card, details).doubtful(sure)
    found = found or [columns.index(n) for n in _under_another_question(frame, plan)]
    if doubted := {int(body.columns[columns[k]]): names[k] for k in found}:
        return doubt_about("column", doubted, frame.options)

    names = body.text(body.cells[:, ids[0]]) if ids else []
    cells = body.cells[:, evenly(np.array(held), SAMPLE // 2 if by_card else SAMPLE)]
    sure = set(np.flatnonzero(np.isin(body.rows + 1, [int(n) for n, _ in frame.options.row])))
    if plan.clean:  # it has a row for a card that nobody placed
        sure |= set(np.flatnonzero(~body.each(form_of, cells).any(axis=1)))
    found = Lines(body, cells, names, by_card, set(np.flatnonzero(detail_rows))).doubtful(sure)
    doubted = {int(body.rows[n]): names[n] for n in found}
    return doubt_about("row", doubted, frame.options) if doubted else None


def _under_another_question(frame: Frame, plan: Plan) -> list[int]:
    """SurveyMonkey has a row of questions above the header, each over its first column."""
    held = plan.having("pile")
    if not plan.header or plan.rows == "cards" or not frame.table.cells[plan.header - 1, held[0]]:
        return []
    question = filled_down(frame.table.cells[plan.header - 1])[held]
    is_other = question != np.bincount(question).argmax()
    others = np.array(held)[is_other].tolist() if is_other.mean() < FEW else []
    return [n for n in others if n not in frame.asked]


def doubt_about(option: str, names: dict[int, str], options: ImportOptions) -> Ambiguous:
    """These rows or columns of the file, counted from 0, with the outermost first."""

    def answer(words: str, role: str, places: Iterable[int]) -> Answer:
        return Answer(words, option, tuple((str(place + 1), role) for place in sorted(places)))

    names = dict(list(names.items())[:1]) if options.one_by_one else names
    titles = {n: quoted(names[n], 30) if names[n] else "It" for n in sorted(names)}
    cells = {n: (n, None) if option == "row" else (None, n) for n in titles}
    where = [Finding(f"{titles[n]} may be a detail.", *cells[n]) for n in titles]
    first, *others = names
    if others:
        short = [*titles.values()] if all(names.values()) else [str(n + 1) for n in titles]
        lines = f"{option.capitalize()}s {listed(short)} are"
        offered = [
            answer("They hold piles", "pile", names),
            answer("They are details", "attribute", names),
            Answer("Ask about each", "one_by_one", True),
        ]
    else:
        lines = f"{option.capitalize()} {first + 1}" + (
            f", {titles[first]}, is" if names[first] else " is"
        )
        offered = [answer("It holds piles", "pile", names)]
        offered.append(answer("It is a detail", "attribute", names))
    question = (
        f"{lines} unlike the others, as a detail would be, such as age, origin, a total or a key."
    )
    return Ambiguous(question, offered, where)
