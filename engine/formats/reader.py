"""Reading a sheet by a plan. Nothing here guesses.

In every layout a placement is a cell. Its participant, its card and its pile are each in the cell
itself, in another column of its row, or in its column's heading.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from engine.formats import cells as text
from engine.formats.choices import Finding
from engine.formats.draft import Draft, codes, identify
from engine.formats.headings import says_abandoned
from engine.formats.lists import cards_in
from engine.formats.plan import Column, Plan
from engine.formats.shares import HALF
from engine.formats.sheet import NOWHERE, SAMPLE, Sheet, filled_down, follows, kinds, numbered
from engine.model.errors import PilewiseError
from engine.model.piles import Array
from engine.model.text import counted, listed

MOST_LISTED = 5_000  # rows with one kind of fault
UNNAMED = "pile in row"
TIME_TAKEN = "time taken (s)"
ByRole = dict[str, Array]  # a cell for each row


@dataclass(frozen=True)
class Roster:
    """The cards or the sorts of a table."""

    names: list[str]
    index: Array  # which of them each row is about, or each column
    first: Array  # a row, or a column, of each
    by_column: bool = False

    def of(self, row: Array, column: Array) -> Array:
        """Which of them each of these cells is about."""
        line = column if self.by_column else row
        return line if len(self.first) == len(self.index) else self.index.take(line)


def read(sheet: Sheet, plan: Plan) -> Draft:
    table = plan.arrangement.of(sheet)
    findings: list[Finding] = []
    body, given = _body(table, plan, findings)
    if not (held := plan.having(plan.holds)):
        raise PilewiseError("No column of it is left to hold the piles.")
    columns = [plan.columns[n] for n in held]
    body, cell, row, column = _placements(body, plan, held, given)
    sorts, conditions = _sorts(body, plan, columns, given, findings)
    person = sorts.of(row, column)
    if plan.holds == "card":
        cards = _listed_cards(body, cell, person, findings)
        card = cards.index
    else:
        cards = _cards(body, plan, columns, given, findings)
        card = cards.of(row, column)

    pile: Array | None = None
    if plan.holds == "pile":
        label = cell
    elif plan.layout == "cells" and len(names := plan.having("pile")) == len(held):
        label, pile = body.cells[:, names][row, column], column + 1
    elif any(each.pile for each in columns):
        body, labels = body.with_texts([each.pile for each in columns])
        label = labels[column]
        pile = column + 1 if plan.holds == "card" or sorts.by_column else label
    else:
        label, pile = given.get("pile", np.zeros(body.height, np.int32))[row], row + 1

    def place(n: int) -> tuple[int | None, int | None]:
        return body.place(row[n], held[column[n]])

    draft = Draft(
        body, cards.names, sorts.names, conditions, card, person, label, pile, place, findings
    )
    draft.clean, draft.variants = plan.clean, "variant" in given
    draft.remarks = "\n".join(
        " ".join(table.row(n)).strip() for n in sorted(plan.skipped)[-SAMPLE:]
    )
    if plan.layout == "placements":
        draft.pile = _told_apart(draft, given)
        own = body.columns[[plan.having("card")[0], plan.having("participant")[0]]].tolist()
        named = zip(("card", "person"), own, strict=True)
        draft.columns = {part: n for part, n in named if n != NOWHERE and not body.turned}
    if "pile number" in given:
        draft.pile_numbers = given["pile number"][row]
    _add_side_columns(draft, plan, given, sorts, cards)
    _add_detail_rows(draft, table, plan, sorts if sorts.by_column else cards)
    return draft.swapped() if plan.lists_people else draft


def _body(table: Sheet, plan: Plan, findings: list[Finding]) -> tuple[Sheet, ByRole]:
    """The rows of data, and their cells by role."""
    body = table.without(plan.other_rows)
    given: ByRole = {}
    for n, column in enumerate(plan.columns):
        if column.role not in given:
            cells = np.ascontiguousarray(body.cells[:, n])
            if column.named_once and column.role == "pile":
                body, cells = _with_unnamed_piles(body, cells, table)
            given[column.role] = filled_down(cells) if column.named_once else cells
    names = plan.having("card") if plan.rows == "cards" else []
    for role, parts in (("round", plan.having("round", "variant")), ("card", names)):
        if len(parts) > 1:
            joined = [", ".join(filter(None, body.text(cells))) for cells in body.cells[:, parts]]
            body, given[role] = body.with_texts(joined)
    if plan.rows or "participant" not in given:
        return body, given
    whole = given["participant"] != 0
    if plan.holds != "card" and "card" in given:
        whole &= (given["card"] | given.get("card number", 0)) != 0
    titles = [n for n, column in enumerate(plan.columns) if column.named_once]
    lost = np.flatnonzero(~whole)
    for n in lost[np.delete(body.cells[lost], titles, axis=1).any(axis=1)][:MOST_LISTED].tolist():
        message = "It lacks a participant or a card, so this row is left out."
        findings.append(Finding(message, *body.place(n)))
    if whole.all():
        return body, given
    return body.part(whole), {role: cells[whole] for role, cells in given.items()}


def _with_unnamed_piles(body: Sheet, labels: Array, table: Sheet) -> tuple[Sheet, Array]:
    """Where empty rows part the piles, a label does not reach across one."""
    starts = np.flatnonzero(~np.isin(body.rows - 1, table.rows))
    if len(starts) < HALF * np.count_nonzero(labels) or len(starts) > HALF * body.height:
        return body, labels
    bare = starts[labels[starts] == 0]
    body, names = body.with_texts([f"{UNNAMED} {row + 1}" for row in body.rows[bare]])
    labels = labels.copy()
    labels[bare] = names
    return body, labels


def _placements(
    body: Sheet, plan: Plan, held: list[int], given: ByRole
) -> tuple[Sheet, Array, Array, Array]:
    """Each one's cell, its row, and its column among those that are `held`."""
    side_by_side = held[-1] - held[0] < len(held)
    cells = body.cells[:, held[0] : held[-1] + 1] if side_by_side else body.cells.take(held, axis=1)
    if len(held) == 1:
        cells = given[plan.holds][:, None]
    if plan.holds == "pile":
        places = np.indices(cells.shape, np.int32).reshape(2, -1)
        return body, cells.ravel(), places[0], places[1]
    if plan.holds == "mark":
        row, column = np.nonzero(body.each(text.says_yes, cells))
    else:
        row, column = np.nonzero((cells != 0) & (cells != body.texts.index(plan.padding)))
    if not plan.between_cards:
        return body, cells[row, column], row, column
    body, parts, source = body.split(
        cells[row, column], lambda cell: cards_in(cell, plan.between_cards)
    )
    return body, parts, row[source], column[source]


def _sorts(
    body: Sheet, plan: Plan, columns: list[Column], given: ByRole, findings: list[Finding]
) -> tuple[Roster, list[str]]:
    """And the condition of each."""
    if plan.rows == "cards":
        keys = [(each.participant, each.condition) for each in columns]
        index = np.arange(len(keys))
        if plan.holds != "pile":
            index = np.array([keys.index(key) for key in keys], int)
        index, first = numbered(index)
        names, conditions = ([keys[n][part] for n in first.tolist()] for part in (0, 1))
        return Roster(_completed(names, "P"), index, first, by_column=True), conditions
    nothing = np.zeros(body.height, np.int32)
    who, rounds = given.get("participant", nothing), given.get("round", given.get("variant"))
    if plan.rows == "participants":
        index = first = np.arange(body.height)
        names = body.text(who)
    else:
        index, first = identify(body, who, given.get("card", np.arange(body.height)), findings)
        names = body.text(who[first])
        if rounds is not None:
            person, (index, first) = index, numbered(index, rounds)
            names = [names[n] for n in person[first].tolist()]
    conditions = body.text((nothing if rounds is None else rounds)[first])
    return Roster(_completed(names, "P"), index, first), conditions


def _completed(names: list[str], prefix: str) -> list[str]:
    if all(names):
        return names
    if not any(names):
        return codes(prefix, len(names))
    stand_ins = codes(f"unnamed {prefix}", len(names))
    return [name or code for name, code in zip(names, stand_ins, strict=True)]


def _cards(
    body: Sheet, plan: Plan, columns: list[Column], given: ByRole, findings: list[Finding]
) -> Roster:
    by_column = plan.rows != "cards" and "card" not in given
    if by_column or plan.rows == "cards":
        names = [each.card for each in columns]
        if not by_column:
            names = body.text(given["card"]) if "card" in given else [""] * body.height
        names = _completed(names, "")
        deck = {name: n for n, name in enumerate(dict.fromkeys(names))}
        index = np.fromiter(map(deck.__getitem__, names), int, len(names))
        if len(deck) < len(names) and plan.holds == "pile":
            again = [name for name, count in Counter(names).items() if count > 1]
            findings.append(
                Finding(f"Listed more than once, and read as one card: {listed(again)}.")
            )
        return Roster(list(deck), index, numbered(index)[1], by_column)
    name, number = given["card"], given.get("card number")
    if number is not None:
        name = np.where(name, name, number)
    if "participant" not in given:
        raise PilewiseError("No column of it is left to name the participants.")
    index, first = identify(body, name, given["participant"], findings)
    if number is not None and not follows(number, index):
        sort = numbered(given["participant"], given.get("round", given.get("variant", name * 0)))[0]
        if kinds(sort, index) < kinds(sort, index, number):  # two cards have one name
            named, (index, first) = index, numbered(index, number)
            shared = np.bincount(named[first])[named[first]] > 1
            parts = zip(body.text(name[first]), body.text(number[first]), shared, strict=True)
            return Roster([f"{a} ({b})" if both else a for a, b, both in parts], index, first)
    return Roster(body.text(name[first]), index, first)


def _listed_cards(body: Sheet, cells: Array, person: Array, findings: list[Finding]) -> Roster:
    """Lists of cards give the deck no order, but numbers do."""
    index, first = identify(body, cells, person, findings)
    names = body.text(cells[first])
    if not all(map(text.is_number, names)):
        return Roster(names, index, first)
    names = list(map(text.spelling, names))
    order = np.argsort(list(map(float, names)), kind="stable")
    return Roster([names[n] for n in order], np.argsort(order)[index], first[order])


def _told_apart(draft: Draft, given: ByRole) -> Array | None:
    """What tells piles of one label apart, if anything does."""
    body, label, number = draft.sheet, draft.label, given.get("pile number")
    if number is None:
        return _by_position(draft, given["position"]) if "position" in given else None
    lacking = body.each(text.says_no_number, number)
    # A row with a label and no number goes by its label.
    labelled = (label != 0) & ~lacking & ~body.each(text.says_no_number, label)
    return np.where((number != 0) & ~lacking, number, (label + len(body.texts)) * labelled)


def _by_position(draft: Draft, cells: Array) -> Array | None:
    body, label = draft.sheet, draft.label
    position, group = body.each(text.pile_number, cells, int), numbered(draft.person, label)[0]
    # Positions count 1, 2, 3 within a pile, so a second 1 starts a second pile.
    starts = np.bincount(group, position == 1)
    doubled = (starts[group] > 1) & ~body.each(text.says_unsorted, label)
    if not doubled.any():
        return None
    run = np.cumsum((position == 1) | (np.diff(group, prepend=-1) != 0))
    counts_up = position == np.arange(len(run)) - np.searchsorted(run, run) + 1
    clear = np.bincount(group, ~counts_up) == 0
    # Lone cards without a label are more likely left over than each a pile.
    split = doubled & clear[group] & ((label != 0) | (np.bincount(group) > starts)[group])
    for n in np.flatnonzero(doubled & (label != 0))[numbered(group[doubled & (label != 0)])[1]]:
        piles = f"{counted(int(starts[group[n]]), 'pile')} “{body.texts[label[n]]}”"
        outcome = "They are kept apart" if split[n] else "The rows' order does not tell them apart"
        message = f"Going by the positions, {draft.people[draft.person[n]]} has {piles}. {outcome}."
        draft.findings.append(Finding(message, *draft.place(n)))
    return np.where(split, len(body.texts) + run, label)


def _add_side_columns(
    draft: Draft, plan: Plan, given: ByRole, sorts: Roster, cards: Roster
) -> None:
    body = draft.sheet
    cards_by_row = plan.holds != "card" and not cards.by_column
    for n in plan.having("attribute", "variant"):
        cells, heading = body.cells[:, n], plan.columns[n].heading or f"column {n + 1}"
        of_cards = sorts.by_column or (
            cards_by_row and not follows(cells, sorts.index) and follows(cells, cards.index)
        )
        attributes = draft.card_attributes if of_cards else draft.person_attributes
        attributes[heading] = body.text(cells[(cards if of_cards else sorts).first])
    if sorts.by_column:
        return
    of_sorts = {role: body.text(cells[sorts.first]) for role, cells in given.items()}
    draft.abandoned = {
        n for n, cell in enumerate(of_sorts.get("status", ())) if says_abandoned(cell)
    }
    if "start" in given and "end" in given:
        taken = map(_seconds_between, of_sorts["start"], of_sorts["end"])
        draft.person_attributes[TIME_TAKEN] = list(taken)
    if "standard label" in given and "pile" in given:
        _add_standard_labels(draft, given["pile"], given["standard label"])


def _seconds_between(start: str, end: str) -> str:
    try:
        return (
            f"{(datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds():.0f}"
        )
    except (ValueError, TypeError):  # in other forms, a day cannot be told from a month
        return ""


def _add_standard_labels(draft: Draft, labels: Array, standards: Array) -> None:
    first = numbered(labels, standards)[1]
    found: dict[str, set[str]] = {}
    for label, standard in zip(
        *map(draft.sheet.text, (labels[first], standards[first])), strict=True
    ):
        if label and text.form_of(standard):
            found.setdefault(text.unescape(label), set()).add(text.unescape(standard))
    draft.merged_labels = {label: min(names) for label, names in found.items() if len(names) == 1}
    if mixed := [label for label, names in found.items() if len(names) > 1]:
        message = f"Standardised in more than one way, and so not merged: {listed(mixed)}."
        draft.findings.append(Finding(message))


def _add_detail_rows(draft: Draft, table: Sheet, plan: Plan, roster: Roster) -> None:
    held, ids = np.array(plan.having(plan.holds), int), plan.having("card", "participant")
    for row, role in plan.details:
        heading = (ids and table.row(row)[ids[0]]) or f"row {table.rows[row] + 1}"
        cells = table.text(table.cells[row, held[roster.first]])
        if role == "status":
            draft.abandoned = {n for n, cell in enumerate(cells) if says_abandoned(cell)}
        elif role == "round":
            draft.conditions = cells
        elif role != "ignore":
            attributes = draft.person_attributes if plan.rows == "cards" else draft.card_attributes
            attributes[heading] = cells
