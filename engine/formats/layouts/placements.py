"""A row for each card that each participant placed, as online sorting tools export it."""

from collections.abc import Iterator

import numpy as np

from engine.formats import cells as text
from engine.formats import choices
from engine.formats.choices import Finding, ImportOptions
from engine.formats.draft import SURE, Draft, identify, report_rare_cards, without_addresses
from engine.formats.headings import looks_like_people, named_by, words_of
from engine.formats.layouts.not_sorts import refuse_pairs, refuse_ratings
from engine.formats.layouts.placement_columns import (
    Roles,
    check_pile,
    complete,
    guess_roles,
    named_roles,
)
from engine.formats.margins import MOST_LISTED, MOST_TITLE_ROWS, check_fields, skipped
from engine.formats.sheet import Sheet, filled_down, follows, kinds, numbered
from engine.model.errors import PilewiseError
from engine.model.piles import Array, Piles
from engine.model.study import check_size
from engine.model.text import counted

TITLE = "A placement per row"
ROLES = tuple(choices.ROLES)
MANY = None
_OTHER_PEOPLE = ("variant", "study")
_BOOKKEEPING = {"time", "date", "timestamp", "order"}


def read(sheet: Sheet, options: ImportOptions, sure: bool) -> Draft | None:
    top, has_header = _top(sheet, options)
    body = sheet.part(slice(top + has_header, None))
    header = sheet.row(top) if has_header else []
    named = complete(named_roles(header, body))
    found = _roles(sheet, body, header, options, sure or named)
    if not found:
        return None
    roles, asked = found
    if not body.height:
        raise PilewiseError("It has headings, and no rows.")
    if not (sure or named or asked):
        refuse_pairs(body)

    findings = skipped(sheet, range(top)) + check_fields(body)
    body, column = _whole_rows(body, roles, header and sheet.cells[top].tolist(), findings)
    ours = header == ["participant", "card", "pile", "pile number"]
    cards, card, card_rows = _cards(body, column, findings)
    check_size(len(cards), 0)
    owners, conditions, person, person_rows = _people(body, column, card, findings)
    if not ours and "participant" not in asked.values():
        distinct = list(dict.fromkeys(owners))
        coded = dict(zip(distinct, without_addresses(distinct, findings), strict=True))
        owners = [coded[name] for name in owners]
    people = [f"{a} ({b})" for a, b in zip(owners, conditions, strict=False)] or owners
    # A tool numbers the respondents of each variant afresh, so those are different people.
    if conditions and header and words_of(header[roles["round"]]).startswith(_OTHER_PEOPLE):
        conditions = []
    pile_column = int(body.columns[roles.get("pile", roles.get("pile number", 0))])
    label = column.get("pile", column.get("pile number", card))
    draft = Draft(
        sheet,
        cards,
        people,
        card,
        person,
        label,
        lambda n: (int(body.rows[n]), pile_column),
        owners=owners if conditions else [],
        conditions=conditions,
        confidence=SURE if named else SURE / 2,
        header_row=int(sheet.rows[top]) if has_header else None,
        roles=dict.fromkeys(body.columns.tolist(), "ignore"),
        findings=findings,
    )
    draft.pile = _piles(draft, body, column, options)
    report_rare_cards(draft)
    if "status" in column:
        draft.add_status(body.text(column["status"][person_rows]))
    for role, n in roles.items():
        draft.roles[int(body.columns[n])] = role
        if role in ("participant", "card", "pile"):
            draft.details.append(f"{role}s in {f'“{header[n]}”' if header else f'column {n + 1}'}")
    for n in range(body.width):
        heading, wanted = header[n] if header else "", asked.get(n) == "attribute"
        routine = not heading or not _BOOKKEEPING.isdisjoint(words_of(heading).split())
        if not wanted and (routine or n in roles.values() or n in asked):
            continue
        # A column with one value for each participant, or for each card, describes them.
        cells = body.cells[:, n]
        of_people = follows(cells, person) or (wanted and not follows(cells, card))
        if cells.any() and (of_people or follows(cells, card)):
            values = body.text(cells[person_rows if of_people else card_rows])
            name = heading or f"column {n + 1}"
            if draft.add_attribute(of_people, name, values, wanted or options.personal):
                draft.roles[int(body.columns[n])] = "attribute"
    return draft


def _roles(
    sheet: Sheet, body: Sheet, header: list[str], options: ImportOptions, sure: bool
) -> tuple[Roles, dict[int, str]] | None:
    """The column of each role, and what the user asked for; None if these are no placements."""
    sure |= {"participant", "card"} <= {role for _, role in options.column}
    roles = named_roles(header, body)
    grid_like = sheet.row(0)[0] == "card" or looks_like_people(header[1:])
    if not sure and grid_like and "participant" not in roles:
        return None
    try:
        asked = options.roles(header, sheet.columns.tolist())
    except PilewiseError:  # the columns may be those of a grid
        if sure:
            raise
        return None
    roles = {role: n for role, n in roles.items() if n not in asked}
    roles |= {role: n for n, role in asked.items() if role not in ("attribute", "ignore")}
    if not complete(roles):
        if not sure and complete(roles | {"pile": 0}):
            refuse_ratings(body, header, set(roles.values()))
        roles = guess_roles(body, roles, set(asked), sure)
    if complete(roles):
        chosen = "pile" in asked.values()
        return (roles if chosen else check_pile(body, header, roles, set(asked))), asked
    if sure or complete(roles | {"pile": 0}):
        lacking = next(role for role in ("participant", "card", "pile") if role not in roles)
        raise PilewiseError(f"No column of it seems to hold the {lacking}s.")
    return None


def _top(sheet: Sheet, options: ImportOptions) -> tuple[int, bool]:
    """The table's first row, and whether that is a header."""
    filled = sheet.filled[:MOST_TITLE_ROWS]
    top = int((filled >= 3).argmax())
    if options.header is False:
        return top, False
    for row in [0] if sheet.row(0)[0] == "card" else np.flatnonzero(filled >= 3).tolist():
        cells = sheet.row(row)[:200]
        if any(map(named_by, cells)) and complete(
            named_roles(cells, sheet.part(slice(row + 1, None)))
        ):
            return row, True
    # A placement shares its participant or its card with the next.
    first, second = (
        [*map(text.spelling, sheet.row(n)[:50])] for n in (top, min(top + 1, sheet.height - 1))
    )
    recurs = any(a == b != "" for a, b in zip(first, second, strict=True))
    recurs |= bool(np.isin(sheet.cells[top, :3], sheet.cells[top + 1 : top + 2000, :3]).all())
    return top, bool(options.header) or not recurs


def _whole_rows(
    body: Sheet, roles: dict[str, int], header: list[int] | list[str], findings: list[Finding]
) -> tuple[Sheet, dict[str, Array]]:
    """The rows that name a participant and a card, and their cells by role."""
    column = {role: body.cells[:, n] for role, n in roles.items()}
    if (column["participant"] == 0).mean() > 0.4:  # named once, above their cards
        column["participant"] = filled_down(column["participant"])
        if "pile" in column and (column["pile"] == 0).mean() > 0.3:
            column["pile"] = filled_down(column["pile"])
    cards = column.get("card", 0) | column.get("card number", 0)
    whole = (column["participant"] != 0) & (cards != 0)
    for n in np.flatnonzero(~whole)[:MOST_LISTED].tolist():
        who = body.texts[column["participant"][n]]
        lack = f"{who} has no card here" if who else "It names no participant"
        findings.append(Finding(f"{lack}, so this row is left out.", int(body.rows[n])))
    if header:  # files that were joined end to end
        again = column["participant"] == header[roles["participant"]]
        again[again] = (body.cells[again] == header).all(axis=1)
        whole &= ~again
    if not whole.any():
        raise PilewiseError("No row of it names both a participant and a card.")
    if whole.all():
        return body, column
    return body.part(whole), {role: cells[whole] for role, cells in column.items()}


def _cards(
    body: Sheet, column: dict[str, Array], findings: list[Finding]
) -> tuple[list[str], Array, Array]:
    """Their IDs, the card of each row, and a row of each card."""
    number = column.get("card number")
    name = column.get("card", number)
    assert name is not None
    if number is not None:
        name = np.where(name, name, number)
    card, first = identify(body, name, column["participant"], findings)
    if number is None or follows(number, card):
        return body.text(name[first]), card, first
    who = numbered(column["participant"], column.get("round", np.zeros_like(card)))[0]
    if kinds(who, card) == kinds(who, card, number):  # each variant numbers its cards afresh
        return body.text(name[first]), card, first
    label = card
    card, first = numbered(card, number)
    shared = np.bincount(label[first])[label[first]] > 1
    names = zip(body.text(name[first]), body.text(number[first]), shared, strict=True)
    return [f"{name} ({n})" if twice else name for name, n, twice in names], card, first


def _people(
    body: Sheet, column: dict[str, Array], card: Array, findings: list[Finding]
) -> tuple[list[str], list[str], Array, Array]:
    """Each sort's ID and perhaps its condition, the sort of each row, and a row of each sort."""
    name, rounds = column["participant"], column.get("round")
    person, first = identify(body, name, card, findings)
    # A column that changes with every row numbers the rows, whatever its heading.
    if rounds is None or follows(rounds, person) or kinds(person, rounds) > 0.7 * len(person):
        return body.text(name[first]), [], person, first
    findings.append(Finding("The same IDs recur in several variants or rounds. Each is a sort."))
    person, first = numbered(person, rounds)
    return body.text(name[first]), body.text(rounds[first]), person, first


def _piles(
    draft: Draft, body: Sheet, column: dict[str, Array], options: ImportOptions
) -> Array | None:
    """What tells piles of one label apart, if anything does."""
    label, number = draft.label, column.get("pile number")
    if number is None or "pile" not in column:
        return _by_position(draft, body, column["position"]) if "position" in column else None
    lacking = body.each(
        lambda cell: text.says_no_number(cell) or cell in options.unrecorded, number
    )
    # A row with a label and no number goes by its label.
    labelled = (label != 0) & ~lacking & ~body.each(text.says_no_number, label)
    return np.where((number != 0) & ~lacking, number, (label + len(body.texts)) * labelled)


def _by_position(draft: Draft, body: Sheet, cells: Array) -> Array | None:
    label, position = draft.label, body.each(text.pile_number, cells, int)
    group = numbered(draft.person, label)[0]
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


def write(piles: Piles) -> Iterator[list[str]]:
    """An unrecorded card has a row too, so that the deck and its order are kept."""
    yield ["participant", "card", "pile", "pile number"]
    cards = [text.escape(card) for card in piles.cards]
    for name, labels, column in zip(piles.participants, piles.labels, piles.codes.T, strict=True):
        who = text.escape(name)
        cells = [(text.escape_label(label), str(n)) for n, label in enumerate(labels, 1)]
        cells.append(("", ""))
        for card, pile in zip(cards, column.tolist(), strict=True):
            yield [who, card, *cells[pile]]
