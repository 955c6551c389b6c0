"""Tables of 0 and 1, or of crosses, for whether a card is in a pile."""

import re
from collections.abc import Iterator

import numpy as np

from engine.formats.arrangement import Arrangement
from engine.formats.cells import is_mark, says_yes
from engine.formats.guessing.frame import ENOUGH, Frame, Proposal
from engine.formats.guessing.score import HEADING, HINT
from engine.formats.headings import is_detail, role_of
from engine.formats.plan import Column, Plan
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import (
    SAMPLE,
    Sheet,
    evenly,
    filled_down,
    follows,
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
    roles = dict.fromkeys(np.flatnonzero(is_marks).tolist(), "mark") | frame.rounds | frame.asked
    marks = [n for n in sorted(roles) if roles[n] == "mark"]
    sides = [n for n in range(body.width) if n not in marks]
    if len(marks) < 2:
        return
    ticked = body.each(says_yes, body.cells)
    if not frame.stacked:
        yield from _column_per_pile(frame, marks, sides, ticked)
    said = [0] if frame.stacked else frame.said_to_be("participant")
    for who in said or sides[:ENOUGH]:
        if repeat_share(filled_down(body.cells[:, who])) > FEW:
            plan = _under_a_participant(frame, who, marks, ticked)
            yield Proposal(plan, HINT + HEADING * bool(said))


def _under_a_participant(frame: Frame, who: int, marks: list[int], ticked: Array) -> Plan:
    """Each row is a pile, with a column for each card; or a card, with a column for each pile."""
    body, headings = frame.body, frame.headings
    keys = frame.rounds | {who: "participant"}
    roles, sort = keys | frame.asked, frame.sorts(keys)
    # A card is in one pile of each sort. A detail of 0 and 1 is the same for all of them.
    marks = [n for n in marks if not (ticked[:, n].any() and follows(ticked[:, n], sort))]
    sides = [n for n in range(body.width) if n not in marks and n not in roles]
    roles |= {n: frame.side_role(n, sort) for n in sides if follows(body.cells[:, n], sort)}
    by_card = "card" in roles.values() or (ticked[:, marks].sum(axis=1) <= 1).mean() > MOST
    noun = "card" if by_card else "pile"
    varying = frame.words_first(n for n in sides if n not in roles)
    varying.sort(key=lambda n: role_of(headings[n]) != noun)
    if varying and noun not in roles.values():
        roles[varying[0]] = noun
    columns = [Column(roles.get(n, "ignore"), name, n in keys) for n, name in enumerate(headings)]
    for number, n in enumerate(marks, 1):
        name = headings[n] or str(number)
        is_pile = "card" in roles.values()
        columns[n] = Column("mark", name, pile=name) if is_pile else Column("mark", name, card=name)
    return frame.plan("ones", "mark", columns)


def _column_per_pile(
    frame: Frame, marks: list[int], sides: list[int], ticked: Array
) -> Iterator[Proposal]:
    """Each row is a card. The headings tell whose each pile is."""
    body, headings, said = frame.body, frame.headings, frame.said_to_be("card")
    names = said or frame.words_first(n for n in sides if repeat_share(body.cells[:, n]) < FEW)
    marks = [n for n in marks if not is_detail(headings[n])]
    if not names or not (owners := _owners(frame, marks, ticked[:, marks])):
        return
    roles = {names[0]: "card"} | frame.asked
    columns = [Column(roles.get(n, "attribute"), name) for n, name in enumerate(headings)]
    for n, (participant, pile) in zip(marks, owners, strict=True):
        columns[n] = Column("mark", headings[n], participant=participant, pile=pile or str(n))
    yield Proposal(frame.plan("ones", "mark", columns, rows="cards"), HEADING * bool(said))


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
    card, column = np.nonzero(ticked)
    for way in ways:
        who = np.unique([name for name, _ in way], return_inverse=True)[1]
        if repeat_share(who) >= HALF and repeat_share(who[column], card) < FEW / 2:
            return way
    return []
