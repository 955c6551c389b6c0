"""A row for each pile: its participant, perhaps its label, and then its cards."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.formats import cells as text
from engine.formats.arrangement import Arrangement
from engine.formats.guessing.frame import ENOUGH, Frame, Proposal
from engine.formats.guessing.score import FAULT, HEADING, HINT
from engine.formats.headings import is_detail, is_plural, named_by, role_of, stem
from engine.formats.layouts.pile_cells import SPACES, find_separator
from engine.formats.plan import Column
from engine.formats.reader import cards_in
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import (
    NOWHERE,
    SAMPLE,
    Sheet,
    filled_down,
    follows,
    kinds,
    numbered,
    repeat_share,
)
from engine.model.piles import Array, Piles
from engine.model.study import MAX_CARDS

TITLE = "A pile per row"
ROLES = ("participant", "pile", "pile number", "card", "round", "attribute", "ignore")
MANY = "card"
_SAMPLE_CELLS = 40_000
_MOST_LABELS = 3  # columns, such as a pile's number, its name and its size


def suits(arrangement: Arrangement, table: Sheet) -> bool:
    """In a grid's row, and in its column, the same pile comes again and again."""
    if table.height > MAX_CARDS and table.width <= ENOUGH and table.filled.min() == table.width:
        return bool(find_separator(table, table.cells[:, -1]) not in ("", SPACES))
    some = table.cells[-ENOUGH:, 2:SAMPLE]
    if table.height > SAMPLE and ((some[:, :-1] == 0) & (some[:, 1:] != 0)).sum(axis=1).mean() > 1:
        return False  # it is full of holes
    is_card = (some != 0) & ~table.each(lambda cell: cell == "0" or text.says_no_number(cell), some)
    return (
        repeat_share(np.nonzero(is_card)[0], some[is_card]) < FEW and table.width <= 2 * MAX_CARDS
    )


def propose(frame: Frame) -> Iterator[Proposal]:
    body = frame.body.part(slice(max(SAMPLE, _SAMPLE_CELLS // max(SAMPLE, frame.table.width))))
    # pandas writes 2 in a full column, and 2.0 in one with gaps.
    alike: dict[str, int] = {"": 0}
    cells = body.each(
        lambda cell: alike.setdefault(text.spelling(cell), len(alike)), body.cells, np.int32
    )
    body = replace(body, cells=cells, texts=list(alike))
    for who in _participant_columns(frame, body):
        roles = {who: "participant"} if who is not None else {}
        sort = np.zeros(body.height, int) if who is None else filled_down(body.cells[:, who])
        for n, heading in enumerate(frame.headings[:ENOUGH]):
            if frame.asked.get(n, role_of(heading)) in ("round", "variant"):
                roles[n] = frame.asked.get(n, role_of(heading))
                sort = numbered(sort, filled_down(body.cells[:, n]))[0]
        if who is not None and repeat_share(sort) < FEW and not frame.options.layout:
            continue
        yield from _proposals(frame, body, roles | frame.asked, sort)


def _participant_columns(frame: Frame, body: Sheet) -> list[int | None]:
    if frame.stacked:
        return [0]
    asked = [n for n, role in frame.asked.items() if role == "participant"]
    named = [n for n, name in enumerate(frame.headings[:SAMPLE]) if named_by(name) == "participant"]
    if asked or named:
        return [(asked or named)[0]]
    # A participant's rows stand together, so theirs is a column that seldom changes.
    found: list[int | None] = []
    for n in range(min(2, body.width - 1)):
        cells = filled_down(body.cells[:, n])
        changes = np.count_nonzero(np.diff(cells))
        if cells[0] and (n == 0 or changes < HALF * body.height) and n not in frame.asked:
            found.append(n)
    return [*found, None] if frame.options.layout else found


def _proposals(frame: Frame, body: Sheet, roles: dict[int, str], sort: Array) -> Iterator[Proposal]:
    """The columns before the first of cards are labels, or details."""
    after = _after_the_cards(frame.headings)
    free = [n for n in range(body.width) if roles.get(n, "card") == "card" and n not in after]
    labels: list[int] = []
    in_doubt = False
    while len(free) > 1 and free[0] not in roles and len(labels) < _MOST_LABELS:
        n, heading = free[0], frame.headings[free[0]]
        cells = body.cells[:, n]
        if kinds(sort) > 1 and cells.any() and follows(cells, sort):
            about = frame.about_people(
                heading, frame.body.text(frame.body.cells[numbered(sort)[1], n])
            )
            roles[n] = about
        else:
            verdict = _holds_labels(frame, body, free, sort, is_first=not labels)
            if verdict is False:
                break
            in_doubt = verdict is None
            labels.append(n)
        free.pop(0)
        if in_doubt:
            break
    if free:
        yield _proposal(frame, body, roles, labels, free, sort)
    if in_doubt:
        yield _proposal(frame, body, roles, labels[:-1], [labels[-1], *free], sort)


def _after_the_cards(headings: list[str]) -> set[int]:
    """Such as “notes”, after “cards”, or after “card 1” and “card 2”."""
    if not any(headings):
        return set()
    stems = list(map(stem, headings))
    counts = Counter(stems)
    cards = [
        n
        for n, name in enumerate(stems)
        if ("0" in name and counts[name] > 1) or role_of(name) == "card"
    ]
    return {n for n in range(cards[-1] + 1, len(headings)) if headings[n]} if cards else set()


def _holds_labels(
    frame: Frame, body: Sheet, free: list[int], sort: Array, is_first: bool
) -> bool | None:
    """Whether the first free column holds labels, and not each pile's first card; None in doubt.

    A card that stands first for some stands later for others, but never later for the same person.
    """
    heading, said = frame.headings[free[0]], frame.options.pile_labels
    if said is False or (said and is_first):
        return said
    if named_by(heading.rstrip("0123456789")) == "card":
        return False
    if is_detail(heading):
        return True
    first, rest = body.cells[:, free[0]], body.cells[:, free[1:]]
    row, later = np.nonzero(rest)[0], rest[rest != 0]
    if len(free) == 2 and (between := find_separator(body, later)):
        body, later, source = body.split(later, lambda cell: cards_in(cell, between))
        row = row[source]
    known, size = first != 0, np.int64(len(body.texts))
    if not len(later):
        return False
    if not known.any() or known.mean() < MOST * (rest[:, 0] != 0).mean():
        return True
    clashes = np.isin(sort * size + first, sort[row] * size + later)[known]
    like_a_card = (np.isin(first, later)[known] & ~clashes) | ~rest[known].any(axis=1)
    same_form = text.form_of(body.texts[first[known][0]]) == text.form_of(body.texts[later[0]])
    # Where a few people agree, the same cards come first for them all, just as labels would.
    shared_by_all = kinds(sort) < ENOUGH and kinds(first) * kinds(sort) == len(first)
    if same_form and not (clashes.any() or like_a_card.any()) and (shared_by_all or not is_first):
        return None
    if like_a_card.sum() <= clashes.sum():
        return True
    return None if clashes.any() or np.isin(first, later).mean() <= FEW / 2 else False


def _proposal(
    frame: Frame,
    body: Sheet,
    roles: dict[int, str],
    labels: list[int],
    cards: list[int],
    sort: Array,
) -> Proposal:
    roles = roles | dict.fromkeys(cards, "card")
    if labels and "pile" not in roles.values():
        worded = [n for n in labels if body.share(text.is_number, body.cells[:, n]) < HALF]
        headed = [n for n in labels if role_of(frame.headings[n]) == "pile"]
        roles[(headed or worded or labels)[0]] = "pile"
    columns = [
        Column(role := roles.get(n, "ignore"), heading, role in ("participant", "round", "variant"))
        for n, heading in enumerate(frame.headings)
    ]
    cells = body.cells[:, cards]
    between = ""
    # Where whole cells make up each person's deck, they are cards with commas in their names.
    heading = frame.headings[cards[0]]
    heads_lists = is_plural(heading) or heading.endswith("1")
    if len(cards) == 1 and (heads_lists or body.height < MOST * kinds(sort) * kinds(cells[:, 0])):
        between = find_separator(frame.body, frame.body.cells[:, cards[0]])
    # R fills short rows with NA, more often than a card of that name could come.
    commonest = int(np.bincount(cells[cells != 0], minlength=1).argmax())
    row, column = np.argwhere(cells == commonest)[0] if cells.any() else (0, 0)
    filler = frame.body.row(row)[cards[column]]
    is_padding = (filler == "0" or text.says_no_number(filler)) and (
        cells == commonest
    ).sum() > kinds(sort)
    plan = frame.plan(
        "piles", "card", columns, between_cards=between, padding=filler if is_padding else ""
    )
    who = plan.having("participant")
    support = HEADING * bool(who and (frame.stacked or named_by(frame.headings[who[0]])))
    support += HINT * (who == [0])
    if between:  # spaces part the words of one card's name too
        support += -HINT if between == SPACES else HEADING
    # A pile's cards stand side by side. Read the wrong way round, short piles leave holes.
    holes = ((cells[:, :-1] == 0) & (cells[:, 1:] != 0)).any(axis=1)
    support -= FAULT * holes.mean() + HEADING * holes.any()
    # In a list of placements each column has values of its own. A card may stand in any.
    if len(cards) > 1 and not np.isin(cells[:, 0], body.distinct(cells[:, 1:])).any():
        support -= 2 * HEADING if len(cards) == 2 else HINT
    # If every block starts with cards that no other row has, those are more likely labels.
    starts = np.diff(sort, prepend=-1) != 0
    if frame.stacked and not np.isin(body.distinct(cells[starts]), cells[~starts]).any():
        support -= 0 if labels else 2 * HEADING
    forms = Counter(map(text.form_of, body.text(body.distinct(cells))[:SAMPLE]))
    if not between and forms:  # labels that were taken for cards are often in another form
        support -= FAULT * (1 - max(forms.values()) / forms.total())
    if frame.table.turned or frame.table.columns[-1] == NOWHERE:  # columns nearly always have heads
        support -= 0 if labels else HEADING
    if labels:  # “Fruit: apple” is no label if apple is a card elsewhere
        deck = set(body.text(body.distinct(cells)))
        heads = body.cells[:, labels[0]]
        support -= FAULT * body.share(
            lambda cell: ": " in cell and text.spelling(cell.partition(": ")[2]) in deck, heads
        )
    choices = {"pile_labels": "yes" if labels else "no"}
    if who:
        choices["column"] = f"{body.columns[who[0]] + 1}=participant"
    return Proposal(plan, support, choices)


def write(piles: Piles) -> Iterator[list[str]]:
    """A card that nobody recorded has no place in this layout."""
    yield ["participant", "pile", "card 1"]
    for person in piles.to_study().rows:
        for pile in person.sort.piles:
            cards = (text.escape(card, text.says_no_number(card)) for card in pile.cards)
            yield [text.escape(person.id), text.escape_label(pile.label), *cards]
