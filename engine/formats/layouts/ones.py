"""Tables of 0 and 1, or of crosses, for whether a card is in a pile."""

import re
from collections.abc import Iterator

import numpy as np

from engine.formats.arrangement import Arrangement
from engine.formats.cells import is_mark, is_number, says_yes
from engine.formats.guessing.frame import ENOUGH, Frame, Proposal
from engine.formats.guessing.score import HEADING, HINT
from engine.formats.headings import is_detail, named_by, role_of
from engine.formats.plan import Column
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import (
    SAMPLE,
    Sheet,
    evenly,
    filled_down,
    follows,
    kinds,
    numbered,
    repeat_share,
)
from engine.model.piles import Array

TITLE = "A table of 0 and 1"
ROLES = ("participant", "card", "pile", "mark", "round", "attribute", "ignore")
MANY = "mark"
_JOINTS = (r"(.+?)\s*[_:|/]\s*(.+)", r"(.+?)\s*[-. ]\s*(.+)", r"(.+)[-_:. ](.+)")


def suits(arrangement: Arrangement, table: Sheet) -> bool:
    last_columns = evenly(table.cells[table.height // 2 :], SAMPLE)[:, table.width // 2 :]
    return not arrangement.typed and table.share(is_mark, last_columns) > HALF


def propose(frame: Frame) -> Iterator[Proposal]:
    body = frame.body
    is_marks = (body.each(is_mark, body.cells) | (body.cells == 0)).all(axis=0)
    marks = [
        n for n in range(body.width) if frame.asked.get(n, "mark" if is_marks[n] else "") == "mark"
    ]
    sides = [n for n in range(body.width) if n not in marks]
    if len(marks) < 2:
        return
    ticked = body.each(says_yes, body.cells)
    if not frame.stacked:
        yield from _column_per_pile(frame, marks, sides, ticked)
    asked = [n for n, role in frame.asked.items() if role == "participant"]
    named = [n for n in sides if named_by(frame.headings[n]) == "participant"]
    for who in [0] if frame.stacked else asked or named[:1] or sides[:ENOUGH]:
        sort = filled_down(body.cells[:, who])
        if repeat_share(sort) > FEW and frame.asked.get(who, "participant") == "participant":
            yield _under_a_participant(
                frame, who, marks, ticked, HEADING * bool(named or frame.stacked)
            )


def _under_a_participant(
    frame: Frame, who: int, marks: list[int], ticked: Array, support: float
) -> Proposal:
    """Each row is a pile, with a column for each card; or a card, with a column for each pile."""
    body, headings = frame.body, frame.headings
    roles = {
        n: role_of(name) for n, name in enumerate(headings) if role_of(name) in ("round", "variant")
    }
    roles |= {who: "participant"} | frame.asked
    keys = [n for n, role in roles.items() if role in ("participant", "round", "variant")]
    sort = numbered(*(filled_down(body.cells[:, n]) for n in keys))[0]
    # A card is in one pile of each sort. A detail of 0 and 1 is the same for all of them.
    constant = {n for n in marks if ticked[:, n].any() and follows(ticked[:, n], sort)}
    marks = [n for n in marks if n not in roles.keys() - frame.asked.keys() and n not in constant]
    sides = [n for n in range(body.width) if n not in marks and n not in roles]
    varying = [n for n in sides if not follows(body.cells[:, n], sort)]
    varying.sort(key=lambda n: body.share(is_number, body.cells[:, n]) > HALF)
    by_card = "card" in roles.values() or (ticked[:, marks].sum(axis=1) <= 1).mean() > MOST
    by_card &= bool(varying) or "card" in roles.values()
    noun = "card" if by_card else "pile"
    if varying and noun not in roles.values():
        roles[next((n for n in varying if role_of(headings[n]) == noun), varying[0])] = noun
    for n in (n for n in sides if n not in varying):
        roles[n] = frame.about_people(headings[n], body.text(body.cells[numbered(sort)[1], n]))
    columns = [Column(roles.get(n, "ignore"), name, n in keys) for n, name in enumerate(headings)]
    for n in marks:
        name = headings[n] or str(marks.index(n) + 1)
        columns[n] = Column("mark", name, pile=name) if by_card else Column("mark", name, card=name)
    choice = {"column": f"{body.columns[who] + 1}=participant"}
    return Proposal(frame.plan("ones", "mark", columns), support + HINT, choice)


def _column_per_pile(
    frame: Frame, marks: list[int], sides: list[int], ticked: Array
) -> Iterator[Proposal]:
    """Each row is a card. The headings, or else the marks, tell where each participant ends."""
    body, headings = frame.body, frame.headings
    marks = [n for n in marks if not is_detail(headings[n])]
    names = [n for n in sides if repeat_share(body.cells[:, n]) < FEW]
    names.sort(
        key=lambda n: (
            frame.asked.get(n) != "card",
            role_of(headings[n]) != "card",
            is_number(body.row(0)[n]),
        )
    )
    if len(marks) < 2 or (sides and not names):
        return
    owners = _owners(frame, marks, ticked[:, marks])
    if not owners:
        return
    columns = [Column("attribute" if name else "ignore", name) for name in headings]
    for n, (participant, pile) in zip(marks, owners, strict=True):
        columns[n] = Column("mark", headings[n], participant=participant, pile=pile or str(n))
    for n, role in ({names[0]: "card"} if names else {}).items() | frame.asked.items():
        columns[n] = columns[n] if role == "mark" else Column(role, headings[n])
    said = bool(names) and named_by(headings[names[0]]) == "card"
    yield Proposal(frame.plan("ones", "mark", columns, rows="cards"), HEADING * said)


def _owners(frame: Frame, marks: list[int], ticked: Array) -> list[tuple[str, str]]:
    """Each column's participant and label."""
    labels = [frame.headings[n] for n in marks]
    ways = []
    if frame.header:  # the participants may stand in the row above
        above = frame.table.text(filled_down(frame.table.cells[frame.header - 1, marks]))
        ways.append(list(zip(above, labels, strict=True)))
    for joint in _JOINTS:
        parts = [re.fullmatch(joint, label) for label in labels]
        pairs = [(part[1], part[2]) for part in parts if part]
        ways += [pairs, [pair[::-1] for pair in pairs]] if all(parts) else []
    # Without names, a participant ends where a card would come a second time.
    counted, seen, person = [], np.zeros(len(ticked), bool), 1
    for label, column in zip(labels, ticked.T, strict=True):
        if (seen & column).any():
            seen, person = np.zeros_like(seen), person + 1
        seen |= column
        counted.append((f"P{person}", label))
    card, column = np.nonzero(ticked)
    for way in [*ways, counted]:
        who = np.unique([name for name, _ in way], return_inverse=True)[1]
        whole = len(card) > (MOST if way is counted else FEW) * kinds(who) * len(ticked)
        if whole and repeat_share(who) >= HALF and repeat_share(who[column], card) < FEW / 2:
            return way
    return []
