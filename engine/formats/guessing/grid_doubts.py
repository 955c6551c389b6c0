"""The question whether some lines of a grid are details."""

from collections.abc import Callable

import numpy as np

from engine.formats.cells import form_of
from engine.formats.choices import Ambiguous, Answer, Finding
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
        return doubt_about(frame, "column", doubted, not by_card)

    names = body.text(body.cells[:, ids[0]]) if ids else []
    cells = body.cells[:, evenly(np.array(held), SAMPLE // 2 if by_card else SAMPLE)]
    sure = set(np.flatnonzero(np.isin(body.rows + 1, [int(n) for n, _ in frame.options.row])))
    if plan.clean:  # it has a row for a card that nobody placed
        sure |= set(np.flatnonzero(~body.each(form_of, cells).any(axis=1)))
    found = Lines(body, cells, names, by_card, set(np.flatnonzero(detail_rows))).doubtful(sure)
    doubted = {int(body.rows[n]): names[n] for n in found}
    return doubt_about(frame, "row", doubted, by_card) if doubted else None


def _under_another_question(frame: Frame, plan: Plan) -> list[int]:
    """SurveyMonkey has a row of questions above the header, each over its first column."""
    held = plan.having("pile")
    if not plan.header or plan.rows == "cards" or not frame.table.cells[plan.header - 1, held[0]]:
        return []
    question = filled_down(frame.table.cells[plan.header - 1])[held]
    is_other = question != np.bincount(question).argmax()
    others = np.array(held)[is_other].tolist() if is_other.mean() < FEW else []
    return [n for n in others if n not in frame.asked]


def doubt_about(frame: Frame, option: str, names: dict[int, str], of_people: bool) -> Ambiguous:
    """These rows or columns of the file, counted from 0, with the outermost first."""
    lines = frame.body if option == "row" else frame.body.transposed()

    def detail(place: int) -> str:
        """To call it a detail is not to ask for what is personal."""
        line = lines.row(int(np.searchsorted(lines.rows, place)))
        cells = [cell for cell in line if cell != names[place]]
        is_withheld = of_people and frame.about_people(names[place], cells) == "ignore"
        return "ignore" if is_withheld else "attribute"

    def answer(words: str, role: Callable[[int], str]) -> Answer:
        return Answer(words, option, tuple((str(n + 1), role(n)) for n in sorted(names)))

    names = dict(list(names.items())[:1]) if frame.options.one_by_one else names
    titles = {n: quoted(names[n], 30) if names[n] else "It" for n in sorted(names)}
    cells = {n: (n, None) if option == "row" else (None, n) for n in titles}
    where = [Finding(f"{titles[n]} may be a detail.", *cells[n]) for n in titles]
    first, *others = names
    if others:
        short = [*titles.values()] if all(names.values()) else [str(n + 1) for n in titles]
        which = f"{option.capitalize()}s {listed(short)} are"
        offered = [
            answer("They hold piles", lambda _: "pile"),
            answer("They are details", detail),
            Answer("Ask about each", "one_by_one", True),
        ]
    else:
        which = f"{option.capitalize()} {first + 1}" + (
            f", {titles[first]}, is" if names[first] else " is"
        )
        offered = [answer("It holds piles", lambda _: "pile"), answer("It is a detail", detail)]
    question = (
        f"{which} unlike the others, as a detail would be, such as age, origin, a total or a key."
    )
    return Ambiguous(question, offered, where)
