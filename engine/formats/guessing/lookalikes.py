"""Tables that can be read as sorts, and are something else."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import groupby

import numpy as np

from engine.formats.cells import (
    form_of,
    is_fraction,
    is_missing_code,
    is_number,
    is_numbering,
    pile_number,
    spelling,
)
from engine.formats.draft import Draft
from engine.formats.guessing.families import phases
from engine.formats.guessing.frame import ENOUGH, Frame, Proposal
from engine.formats.guessing.like_labels import is_a_letter_away
from engine.formats.guessing.score import Signs
from engine.formats.headings import (
    heads_cards,
    is_coded_detail,
    is_rating,
    looks_like_people,
    named_by,
    named_singly,
    role_of,
    words_of,
)
from engine.formats.plan import Plan
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, Sheet, evenly, kinds, numbered, repeat_share
from engine.model.errors import PilewiseError
from engine.model.piles import Array
from engine.model.text import listed

_QUESTION = re.compile(
    r"(q|question|frage|pregunta)[ _.]?\d+([._]?\w{1,3})?([.:)]? .*)?", re.IGNORECASE
)
_JOINT = re.compile(r": | ?(?:=>?|-?>|→) ?")
_SCALE = re.compile(
    r"\b((dis)?agree|neutral|neither|(dis)?satisfied|(un)?likely|strongly|somewhat|stimme|accord"
    r"|about right|^too)\b"
)


def check_arrangement(frame: Frame) -> None:
    """Sorts in a shape that no layout reads, and that would pass for another."""
    if words := phases(frame.headings):
        raise PilewiseError(
            f"Each card seems to have a column for each of {listed(words)}. Give each sort a row "
            "of its own, with its condition. If they are different cards, choose its layout."
        )
    for row in map(frame.table.row, range(min(2, frame.table.height))):
        heads = [cell for cell, _ in groupby(row) if heads_cards(cell)]
        if len(heads) > 2 * len(set(heads)):
            raise PilewiseError(
                "It seems to hold lists side by side, but not one for each participant. Put them "
                "below each other, or each on a sheet of its own."
            )


def check_cells(draft: Draft) -> None:
    """Labels such as “trees > oak”, or names such as “oak: trees” where “trees” is a label."""
    sheet, some = draft.sheet, draft.label[: SAMPLE**2]
    labels = sheet.text(some) if sheet.share(_JOINT.search, sheet.distinct(some)) > HALF else []
    pairs = [parts for text in labels if len(parts := _JOINT.split(text, 1)) > 1]
    # A card comes as often as the others, and with several piles.
    sides = [Counter(side) for side in zip(*pairs, strict=True) if not is_numbering(side[0])]
    counts = [list(own.values()) for own in sides if ENOUGH < len(own) < MOST * len(set(labels))]
    most = max(len(draft.people), len(draft.cards))  # once in each sort, whichever way it is read
    has_a_deck = any(1 < max(own) <= min(min(own) / MOST + 1, most) for own in counts)
    known = set(sheet.sample(some)) - set(draft.cards)
    if has_a_deck or _share(lambda name: _JOINT.split(name, 1)[-1] in known, draft.cards) > HALF:
        example = max(labels[:ENOUGH], key=len) if has_a_deck else draft.cards[0]
        raise PilewiseError(
            f"A card and its pile seem to share a cell, as in “{example[:40]}”. Give each a cell "
            "of its own. If they do not, choose its layout."
        )


def check_grid(frame: Frame, plan: Plan) -> None:
    """A second grid, beside or below the first, would be read with the first one's names."""
    body, ids, held = frame.body, plan.having("card", "participant")[:1], plan.having("pile")
    if not ids or plan.header is None or body.height < 2:
        return
    names, corner, inner = body.cells[:, ids[0]], frame.headings[ids[0]], range(held[0], held[-1])
    is_named, found = np.isin(body.cells[0], names), []
    for n in inner:
        is_headed = frame.headings[n].removesuffix(".1") == corner != ""  # as pandas has a second
        is_headed |= named_singly(frame.headings[n]) == named_singly(corner) != ""
        if (is_headed or is_named[n]) and _names_anew(body, body.cells[:, n], names, is_headed):
            found.append(f"Column {body.columns[n] + 1}")
    names = frame.table.cells[plan.header, held]
    for n in np.flatnonzero(np.isin(body.cells[:-1, held[0]], names))[:SAMPLE]:
        if _names_anew(body, body.cells[n, held], names, body.row(n)[ids[0]] == corner):
            found.append(f"Row {body.rows[n] + 1}")
    if found:
        raise PilewiseError(
            f"{found[0]} seems to start a second grid, whose names are not in the same order. "
            "Put each grid on a sheet of its own. Pilewise can then read them together."
        )


def _names_anew(table: Sheet, line: Array, names: Array, is_headed: bool) -> bool:
    """Numbers, or a few letters, may be places or piles, unless headed as the names are."""
    line, names = line[line != 0], names[line != 0]
    if len(line) < ENOUGH or repeat_share(line):
        return False
    ours, theirs = (list(map(spelling, table.text(own))) for own in (line, names))
    is_known, form = np.isin(ours, theirs), form_of(ours[0])
    if is_headed and is_number(ours[0]) == is_number(theirs[0]):
        pairs = zip(ours, theirs, is_known, strict=True)
        return any(a != b and (known or not is_a_letter_away(a, b)) for a, b, known in pairs)
    may_be_piles = form == "number" or (form == "letter" and len(line) < 2 * ENOUGH)
    return bool(is_known.mean() > MOST and ours != theirs and not may_be_piles)


def check_blocks(plan: Plan, proposal: Proposal, sheet: Sheet) -> None:
    """Read as one person's list, a block with many columns of piles would lose all but one."""
    is_stack = plan.layout == "placements" and plan.arrangement.blocks and not sheet.titles
    if is_stack and proposal.doubt and len(proposal.doubt.answers) > 2:
        raise PilewiseError(
            "It seems to hold several grids below each other. Join them into one, or put each "
            "on a sheet of its own."
        )


def check_names(draft: Draft) -> None:
    """Text that was cut in the wrong places leaves marks in the names."""
    halves = [n for n in (*draft.cards, *draft.people) if n.count("(") != n.count(")") or '""' in n]
    halves += [name for name in draft.people if re.search(r"\w[;|\t]\w", name)]
    if len(halves := halves + _labels_with_cards(draft)) > 1:
        raise PilewiseError(
            f"Its lists could not be cut into names: it would have “{halves[0]}”. "
            "Choose the separator, or put each pile on a line, with commas between its cards."
        )


def _labels_with_cards(draft: Draft) -> list[str]:
    """Such as “#1 oak” or “-oak”, if many end in a card that their sort lacks."""
    places = numbered(draft.person, draft.label)[1][:SAMPLE]
    deck, found, ending = {name: n for n, name in enumerate(draft.cards)}, [], 0
    digits = max(map(len, deck)) if deck and is_number(draft.cards[0]) else 0
    for label, who in zip(draft.sheet.text(draft.label[places]), draft.person[places], strict=True):
        ends = (label[word.start() :] for word in re.finditer(r"(?<=\W)\w", label[:200]))
        card = next((deck[end] for end in ends if end in deck), None)
        head, _, tail = label.rpartition(" ")
        if card is None:  # in “G1 4”, card 4 may always come first
            is_numbered = head[-1:].isdecimal() and is_numbering(head)
            is_lacking = is_numbered and is_number(tail) and len(tail) <= digits
        else:
            is_lacking = card not in draft.card[draft.person == who]
            ending += 1
        if is_lacking and role_of(head) != "pile":
            found.append(label)
    return found if len(found) > max(2, FEW / 2 * len(places), MOST * ending) else []


def check_sorts(draft: Draft) -> None:
    """Two sorts under one name would cancel each other, card by card."""
    sizes = np.bincount(draft.person)
    for n in np.flatnonzero(sizes > (1 + HALF) * np.quantile(sizes[sizes > 0], FEW)):
        own = draft.person == n
        piles = draft.pile_key[own]
        if kinds(draft.card[own], piles) > (1 + FEW) * kinds(draft.card[own]):
            raise PilewiseError(
                f"{draft.people[n]} has most cards twice, as if two sorts had one name. Give each "
                "its own name, or its own round. To import it as it is, choose its layout."
            )


def check_lists(draft: Draft) -> None:
    """A name that lists other names is none."""
    for noun, names in (("participants", set(draft.people)), ("cards", set(draft.cards))):
        parted = ((name, re.split(r"[,;] ?", name)) for name in names if "," in name or ";" in name)
        lists = [name for name, parts in parted if len(names.intersection(parts)) > 1]
        if len(lists) > max(1, FEW / 2 * len(names)):
            raise PilewiseError(
                f"It lists several {noun} in one cell, as in “{min(lists)[:40]}”, in a layout "
                "that Pilewise does not know. Give each placement a row of its own."
            )


def what_table_is(frame: Frame) -> str:
    """By its shape alone; "" if it may hold sorts."""
    body = frame.body
    sample, last = evenly(evenly(body.cells, SAMPLE).T, SAMPLE).T[:, 1:], frame.headings[-1]
    numeric = body.share(lambda cell: is_number(cell) or is_fraction(cell), sample) > MOST
    if _lists_pairs(body):
        return "a list of pairs of cards"
    if _is_matrix(frame, numeric):
        return "a similarity or distance matrix"
    if body.share(lambda cell: cell.endswith("%"), sample) > HALF:
        return "a table of percentages"
    if words_of(last) in ("count", "frequency", "freq") and body.width <= 3:
        return "a list of counts"
    if words_of(last) in ("odd", "odd one", "odd one out") and repeat_share(body.cells[:, 0]):
        return "a test with triads"
    if words_of(last) in ("class", "decision") and len(body.distinct(sample)) <= 2:
        return "a decision table"
    return ""


def lists_people(plan: Plan) -> bool:
    """Whether each row is a card, and its cells say who put it in each pile."""
    keys = [named_by(plan.columns[n].heading) for n in plan.having("participant")]
    return keys == ["card"] and bool(plan.between_cards)


def what_reading_is(frame: Frame, plan: Plan, draft: Draft, signs: Signs) -> str:
    """By what the best plan makes of it; "" if that looks like sorts."""
    body, held = frame.body, plan.having(plan.holds)
    labels = evenly(draft.label, SAMPLE * ENOUGH)
    if plan.holds != "pile":
        is_swapped = looks_like_people(draft.cards) == 1 and looks_like_people(draft.people) <= 0
        is_swapped &= bool(plan.between_cards) and signs.faults < HALF
        return "a summary of who put each card in each category" if is_swapped else ""
    is_ragged = plan.header is None and plan.rows == "cards" and signs.unrecorded > FEW / 2
    if is_ragged and _share(lambda name: ": " in name, draft.cards) > MOST:
        return "a free list for each participant"
    if plan.layout == "placements":
        heading = plan.columns[held[0]].heading
        rates = is_rating(heading) or (not role_of(heading) and is_scale(body, labels))
        return "a table of ratings or results" if rates else ""
    numbers = body.share(is_number, labels) > MOST
    by_card = body.cells[:, held] if plan.rows == "cards" else body.cells[:, held].T
    if numbers and not any(map(repeat_share, evenly(by_card.T, ENOUGH))) and len(by_card) > 3:
        return "a table of ranks, or of orders"
    if numbers and looks_like_people(draft.people) <= 0 and _is_tally(frame, by_card, signs):
        return "a count of how often each card went in each category"
    if len(held) <= 2 and any(is_coded_detail(column.heading) for column in plan.columns[1:]):
        says_sorts = named_by(frame.headings[0]) == "card" or looks_like_people(draft.people) > 0
        return "" if says_sorts else "a table of attributes"
    if body.share(lambda cell: cell.casefold() in ("present", "absent"), labels) > HALF:
        return "a register of attendance"
    asks = max(_share(_QUESTION.fullmatch, names) for names in (draft.cards, draft.people)) > HALF
    if (
        asks
        or is_scale(body, labels)
        or _share(lambda name: name.endswith("?"), draft.people) > FEW
    ):
        return "a questionnaire"
    little = (
        FEW
        if signs.skipping > MOST and body.each(pile_number, labels, int).max() > ENOUGH
        else FEW / 4
    )
    is_unsaid = numbers and not plan.clean  # a clean table says what it is
    if is_unsaid and signs.agreement < little and _is_one_scale(body, by_card, signs):
        return "a questionnaire, or a table of ratings"
    return ""


def what_rest_is(frame: Frame) -> str:
    """Of a table that no plan reads well."""
    if frame.body.share(is_fraction, frame.body.cells[:SAMPLE]) > FEW:
        return "a table of measurements"
    return ""


def is_scale(table: Sheet, cells: Array) -> bool:
    return table.share(lambda cell: _SCALE.search(cell.casefold()), cells) > HALF


def _share(test: Callable[[str], object], names: list[str]) -> float:
    return sum(bool(test(name)) for name in names[:SAMPLE]) / len(names[:SAMPLE])


def _is_matrix(frame: Frame, numeric: bool) -> bool:
    body = frame.body
    if body.height > ENOUGH and (np.diff(body.filled) == 1).all():  # a triangle
        return True
    side = min(body.height, body.width - 1)
    if not numeric or side < 3 or abs(body.height - body.width) > 2:
        return False
    names = {name for name in frame.headings if not is_number(name)}
    is_called_alike = len(names.intersection(body.text(body.cells[:, 0]))) >= side - 1
    square = body.cells[:side, -side:] if body.width > body.height else body.cells[:side, :side]
    is_half = not (np.triu(square, 1).any() and np.tril(square, -1).any())
    mirrored = is_half or (square == square.T).all()
    return is_called_alike or (mirrored and side >= ENOUGH)


def _lists_pairs(body: Sheet) -> bool:
    """Two columns of the same names, whose pairs end in a number."""
    if not 2 < body.width <= ENOUGH or form_of(body.row(0)[-1]) not in ("number", "fraction"):
        return False
    first, second = evenly(body.cells, SAMPLE**2)[:, -3:-1].T
    names = body.distinct(first)
    if len(names) < ENOUGH or body.share(lambda cell: form_of(cell) == "number", first) > HALF:
        return False
    is_paired = np.isin(names, second).mean() >= MOST and (first == second).mean() < FEW
    return bool(is_paired and repeat_share(body.cells[:, 0]))


def _is_tally(frame: Frame, by_card: Array, signs: Signs) -> bool:
    """Each card's counts add up to about the number of participants, and some are 0."""
    for lines in (evenly(by_card, SAMPLE // 2), evenly(by_card.T, SAMPLE // 2)):
        if len(lines) < ENOUGH:
            continue
        numbers = frame.body.each(pile_number, lines, int)
        zeros, counts = ((numbers == 0) & (lines != 0)).mean(), np.maximum(numbers, 0)
        totals, by_chance = counts.sum(axis=1), counts.var(axis=0).sum()
        spread = totals.var() / by_chance if by_chance else 1
        if signs.tiny and not named_by(frame.headings[0]) and (zeros or spread < HALF):
            return True
        # Those who agree, and number their piles differently, may have like totals too.
        is_even = (totals == totals.max()).mean() > (HALF if zeros else MOST)
        is_unlike_sorts = signs.skipping > FEW or signs.agreement < FEW or spread < FEW
        skips = signs.skipping >= HALF or spread < FEW < signs.skipping
        if spread < HALF and (is_even or zeros > HALF or skips or (zeros and is_unlike_sorts)):
            return True
    return False


def _is_one_scale(body: Sheet, by_card: Array, signs: Signs) -> bool:
    """Sorters make different numbers of piles, and skip no number. Raters share one scale."""
    if min(by_card.shape) <= ENOUGH or signs.in_order > FEW:
        return False
    sorts = evenly(by_card.T, SAMPLE // 2)
    highest = (body.each(pile_number, sorts, int) * ~body.each(is_missing_code, sorts)).max(axis=1)
    one_top = highest.max() > 3 and (highest == highest.max()).mean() > MOST
    return bool(one_top or signs.skipping > HALF)
