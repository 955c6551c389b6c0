"""A row for each card that each participant placed, as online sorting tools export it."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from engine.formats import cells as text
from engine.formats import choices
from engine.formats.arrangement import Arrangement
from engine.formats.choices import Ambiguous
from engine.formats.guessing.frame import ENOUGH, Frame, Proposal
from engine.formats.guessing.score import HEADING, HINT, beyond_chance
from engine.formats.headings import is_detail, role_of, words_of
from engine.formats.plan import Column, Plan
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, Sheet, filled_down, follows, kinds, numbered, repeat_share
from engine.model.piles import Array, Piles
from engine.model.study import MAX_CARDS
from engine.model.values import is_time_taken

TITLE = "A placement per row"
ROLES = tuple(role for role in choices.ROLES if role != "mark")
MANY = "round"
_OWN_HEADER = ["participant", "card", "pile", "pile number"]
_MOST_KEYS = 12  # columns that are tried as the participant's or the card's
_SAMPLE_ROWS = 4_000
_SUBSET = re.compile(r"block|(sub ?)?(set|deck)|tray|flight")  # a round with some of the cards
Roles = dict[str, int]  # a column for each role


def suits(arrangement: Arrangement, table: Sheet) -> bool:
    upright = not arrangement.turned or bool(arrangement.blocks)
    return upright and not arrangement.typed and table.width > 2


def own_plan(table: Sheet) -> Plan | None:
    header = table.row(0)
    if header not in (_OWN_HEADER, [*_OWN_HEADER, "condition"]) or table.height == 1:
        return None
    if not table.cells[:, :2].all() or table.cells[0, 0] in table.cells[1:, 0]:
        return None  # someone has worked on it since
    columns = tuple(Column(role_of(heading), heading) for heading in header)
    return Plan("placements", "pile", columns, 0, clean=True)


def propose(frame: Frame) -> Iterator[Proposal]:
    named = _named_roles(frame)
    if frame.body.width > SAMPLE // 2 and "participant" not in named:
        return
    for who, card, rounds in _keys(frame, named):
        if proposal := _proposal(frame, named, who, card, rounds):
            yield proposal


def _named_roles(frame: Frame) -> Roles:
    """By the user's word, and then by the headings."""
    roles: Roles = {}
    headings = frame.headings[: SAMPLE * ENOUGH]
    # “group” may be the participant's own, so it yields to “category” or “pile”.
    for n in sorted(range(len(headings)), key=lambda n: words_of(headings[n]) == "group"):
        if (role := role_of(headings[n])) and n not in frame.asked and n not in frame.rounds:
            roles.setdefault(role, n)
    roles |= {"participant": 0} if frame.stacked else {}
    roles |= {role: n for n, role in frame.asked.items() if role not in ("attribute", "ignore")}
    if (name := roles.pop("participant name", None)) is not None and "card" in roles:
        roles.setdefault("participant", name)
    if "card number" in roles and "card" not in roles:
        roles["card"] = roles.pop("card number")
    return roles


def _is_named_once(column: Array) -> bool:
    """As a name is that stands only above its first card."""
    return bool(column[0]) and (column == 0).mean() >= HALF


def _key_cells(cells: Array) -> Array:
    return filled_down(cells) if _is_named_once(cells) else np.ascontiguousarray(cells)


def _keys(frame: Frame, named: Roles) -> list[tuple[int, int, list[int]]]:
    """The columns of participant, card and rounds: those whose values meet, and meet only once."""
    # Enough rows for a few participants, however large the deck.
    body = frame.body.part(slice(max(_SAMPLE_ROWS, 3 * min(MAX_CARDS, len(frame.body.texts)))))
    rounds = list(frame.rounds)
    taken = {*named.values(), *frame.asked, *rounds}
    free = [n for n in range(min(body.width, SAMPLE // 2)) if n not in taken]
    cells = {n: _key_cells(body.cells[:, n]) for n in {*free, *taken}}
    free = [n for n in free if repeat_share(cells[n]) > FEW and kinds(cells[n]) > 1]
    free = [n for n in free if not is_time_taken(frame.headings[n])]
    free = [n for n in free if (cells[n] != 0).mean() > MOST][:_MOST_KEYS]
    people, cards = ([named[role]] if role in named else free for role in ("participant", "card"))
    pairs = [(who, card) for who in people for card in cards if who != card]

    def crossed(who: int, card: int, others: list[int]) -> bool:
        sort = numbered(cells[who], *(cells[n] for n in others))[0]
        return repeat_share(sort, cells[card]) < FEW and beyond_chance(sort, cells[card]) > ENOUGH

    found = [(who, card, rounds) for who, card in pairs if crossed(who, card, rounds)]
    if len(rounds) == 1 and "participant" not in named:  # one person a session
        found += [(rounds[0], card, []) for card in cards if crossed(rounds[0], card, [])]
    left = [] if rounds else [pair for pair in pairs if (*pair, []) not in found]
    # Each card may come once in each of a few rounds.
    subsets = [n for n in free if _SUBSET.fullmatch(words_of(frame.headings[n]))]
    few = sorted((kinds(cells[n]), n) for n in free if left and kinds(cells[n]) <= ENOUGH)
    for n in [*subsets, *(n for _, n in few)]:
        whole = [pair for pair in left if n not in pair]
        whole = [pair for pair in whole if n in subsets or _is_crossed_with(cells, n, *pair)]
        if more := [(*pair, [n]) for pair in whole if crossed(*pair, [n])]:
            return found + more
    is_said = frame.options.layout or named.keys() >= {"participant", "card"}
    return found or [(who, card, rounds) for who, card in pairs[:2] if is_said]


def _is_crossed_with(cells: dict[int, Array], n: int, who: int, card: int) -> bool:
    """Whether most of a participant's rounds hold most of the cards."""
    return len(cells[n]) > MOST * kinds(cells[who], cells[n]) * kinds(cells[card])


def _proposal(
    frame: Frame, named: Roles, who: int, card: int, rounds: list[int]
) -> Proposal | None:
    body, headings = frame.body, frame.headings
    person, cards = _key_cells(body.cells[:, who]), _key_cells(body.cells[:, card])
    rounds, doubt = _true_rounds(frame, person, cards, rounds)
    sort = numbered(person, *(body.cells[:, n] for n in rounds))[0] if rounds else person
    roles = {n: role for role, n in named.items()}
    roles |= {n: frame.rounds.get(n, "round") for n in rounds}
    roles |= {who: "participant", card: "card"} | frame.asked
    piles = _pile_columns(frame, roles, sort, cards)
    if not piles or (roles[who], roles[card]) != ("participant", "card"):
        return None
    if len(piles) > 1:
        answers = [(n, "pile", f"Piles in {frame.title(n)}") for n in piles]
        question = (
            "Which column holds the piles? If they all hold ratings or results, it is no sort."
        )
        doubt = frame.column_doubt(question, answers)
    roles = {n: role for n, role in roles.items() if role != "pile"} | {piles[0]: "pile"}
    if len(piles) == 1 and (label := _labels_of(frame, roles, sort, piles[0])):
        roles |= {piles[0]: "pile number", label[0]: "pile"}
        piles = label
    once = {n for n in (who, card, *rounds) if _is_named_once(body.cells[:, n])}
    of_piles = (n for n, role in roles.items() if role in ("pile", "pile number", "standard label"))
    rows = (body.cells[:, card] | body.cells[:, piles[0]]) != 0  # a name may have a row to itself
    once |= {n for n in of_piles if _labels_come_once(sort[rows], body.cells[rows, n])}
    labels = (filled_down if piles[0] in once else np.asarray)(body.cells[:, piles[0]])
    unexplained = 0
    for n in (n for n in range(body.width) if n not in roles):
        cells = body.cells[:, n]
        roles[n] = "ignore"
        if follows(cells, sort):
            role = frame.side_role(n, sort)
            roles[n] = "attribute" if role in ("round", "variant") else role
        elif follows(cells, cards):
            roles[n] = "attribute" if headings[n] else "ignore"
        elif "pile number" not in roles.values() and _tells_piles_apart(frame, n, sort, labels):
            roles[n] = "pile number"
        else:
            unexplained += 1
            if "pile number" not in roles.values() and _parts_one_label(frame, n, labels):
                answers = [(n, "pile number", "They are piles"), (n, "ignore", "They are remarks")]
                question = f"Under one label, the cards differ in {frame.title(n)}."
                doubt = doubt or frame.column_doubt(question, answers)
    columns = [Column(roles[n], heading, n in once) for n, heading in enumerate(headings)]
    headed = len(named.keys() & {"participant", "card"})
    headed += bool(role_of(headings[piles[0]])) or piles[0] in frame.asked
    support = HEADING * headed - HEADING * unexplained / body.width
    if len(piles) > 2:  # they may be columns of cards, beside a list of the deck
        support -= HEADING * np.isin(labels[labels != 0], cards).mean()
    # Lists are mostly kept one participant at a time, and name the participant first.
    people, deck = (np.count_nonzero(np.diff(cells)) for cells in (person, cards))
    support += HINT * (int(people < HALF * deck) - int(deck < HALF * people) + (who < card))
    # A column that counts 1, 2, 3 may only number the trials.
    names = body.text(body.distinct(cards))
    if all(n.isdecimal() and len(n) <= len(str(len(names))) for n in names):
        support -= HINT + HEADING * ("card" not in named and _counts_rows(body, sort, cards))
    plan = frame.plan("placements", "pile", columns)
    return Proposal(plan, support, doubt, sure=headed == 3)


def _counts_rows(body: Sheet, sort: Array, cells: Array) -> bool:
    """A shorter sort lacks the last trials, but not just the last cards."""
    sizes, sums = np.bincount(sort), np.bincount(sort, body.each(text.pile_number, cells, int))
    return kinds(sizes[sizes > 0]) > 1 and bool((sums == sizes * (sizes + 1) / 2).all())


def _labels_of(frame: Frame, roles: dict[int, str], sort: Array, numbers: int) -> list[int]:
    """As “Pile name” has those of the numbers under “Pile”."""
    body = frame.body
    if "pile number" in roles.values() or numbers in frame.asked:
        return []
    headed = (n for n, name in enumerate(frame.headings[:SAMPLE]) if role_of(name) == "pile")
    words = (
        n
        for n in headed
        if n not in roles and body.share(text.is_numbering, body.cells[:, n]) < HALF
        if not follows(body.cells[:, n], sort)  # as a participant's own group does
    )
    return [n for n in words if _numbers(frame, sort, body.cells[:, numbers], body.cells[:, n])]


def _true_rounds(
    frame: Frame, person: Array, cards: Array, rounds: list[int]
) -> tuple[list[int], Ambiguous | None]:
    """A column may be headed “round” and only count the rows, or “condition” and describe cards."""
    kept, doubt = [], None
    for n in rounds:
        cells = frame.body.cells[:, n]
        is_settled = n in frame.asked or follows(cells, person)
        if is_settled or repeat_share(person, cells) > HALF:
            kept.append(n)
            doubt = doubt or frame.site_doubt(n)
            if not is_settled and kinds(person, cards) == kinds(person, cards, cells):
                answers = [(n, "round", "Each is a sort"), (n, "ignore", "They are one sort")]
                question = f"A participant has different cards under each {frame.title(n)}."
                doubt = frame.column_doubt(question, answers)
    varying = [n for n in kept if n in frame.asked or not follows(frame.body.cells[:, n], person)]
    return varying or kept[:1], doubt


def _labels_come_once(sort: Array, labels: Array) -> bool:
    """Whether each pile's label stands only on its first row."""
    starts, filled = np.diff(sort, prepend=-1) != 0, labels != 0
    is_sparse = filled[starts].all() and filled.mean() < MOST
    return is_sparse and repeat_share(sort[filled], labels[filled]) < FEW / 2


def _tells_piles_apart(frame: Frame, n: int, sort: Array, labels: Array) -> bool:
    """Under a heading such as “Group”, it may also number piles that have no label."""
    cells = frame.body.cells[:, n]
    is_headed = role_of(frame.headings[n]) == "pile" and (cells != 0).mean() > MOST
    return (is_headed and _numbers(frame, sort, cells, labels)) or _refines(sort, cells, labels)


def _numbers(frame: Frame, sort: Array, cells: Array, labels: Array) -> bool:
    """Whether these are pile numbers, each with one label at most, slips aside."""
    has = labels != 0
    fits = kinds(sort[has], cells[has]) > MOST * kinds(sort[has], cells[has], labels[has])
    return fits and frame.body.share(text.is_numbering, cells) == 1


def _refines(sort: Array, number: Array, label: Array) -> bool:
    """Whether a column numbers the piles, some of which may share a label."""
    piles = kinds(sort, number)
    return piles == kinds(sort, number, label) and kinds(sort, label) > MOST * piles


def _splits(sort: Array, finer: Array, label: Array) -> bool:
    """Whether a column has piles too, each of them within one of those under `label`."""
    sort, finer, label = (cells[:_SAMPLE_ROWS] for cells in (sort, finer, label))
    is_within = kinds(sort, finer) == kinds(sort, finer, label)
    return bool(is_within and (finer != 0).mean() > MOST and repeat_share(sort, finer) > FEW)


def _parts_one_label(frame: Frame, n: int, labels: Array) -> bool:
    """As a column does in which people name the piles that they call “Other”."""
    names, heading = frame.body.cells[:, n], frame.headings[n]
    given = names != 0
    if not 0 < given.mean() < HALF or is_detail(heading) or kinds(labels[given]) > 1:
        return False
    return given[labels == labels[given][0]].mean() > MOST and repeat_share(names[given]) > FEW


def _pile_columns(frame: Frame, roles: dict[int, str], sort: Array, cards: Array) -> list[int]:
    """Age goes with the participant, and a card's type with the card. Piles go with neither."""
    body, headings = frame.body, frame.headings
    if asked := [n for n, role in frame.asked.items() if role == "pile"]:
        return asked[:1]

    def varies(n: int) -> bool:
        return not (follows(body.cells[:, n], sort) or follows(body.cells[:, n], cards))

    by_role = {role: n for n, role in roles.items()}
    headed = [by_role[r] for r in ("pile", "pile number", "standard label") if r in by_role]
    if headed and (varies(headed[0]) or "pile number" in by_role):
        # “Group” may be the participant's own. Any other such heading has as good a claim.
        rivals = (n for n, name in enumerate(headings[:SAMPLE]) if role_of(name) == "pile")
        rivals = (n for n in rivals if n not in roles and words_of(headings[n]) != "group")
        first = body.cells[:, headed[0]]
        rivals = (n for n in rivals if not _numbers(frame, sort, first, body.cells[:, n]))
        others = [n for n in rivals if varies(n) and not _refines(sort, body.cells[:, n], first)]
        free = [n for n in range(min(body.width, SAMPLE)) if n not in roles and n not in others]
        finer = [n for n in free if _splits(sort, body.cells[:, n], first) and varies(n)]
        if finer and roles[headed[0]] == "standard label":  # the analyst has merged those
            return frame.words_first(finer)[:1]
        return (
            headed[:1] + others + [n for n in finer if not _refines(sort, body.cells[:, n], first)]
        )
    free = [n for n in range(min(body.width, SAMPLE)) if n not in roles]
    free = [n for n in free if repeat_share(sort, body.cells[:, n]) > FEW / 2]
    free = [n for n in free if body.share(text.is_fraction, body.cells[:, n]) < HALF]
    likely = [n for n in free if varies(n)]
    if called := [n for n in likely if role_of(headings[n]) == "pile"]:
        return called[:1]
    if headed:
        return likely + headed[:1]
    likely = frame.words_first(likely or [n for n in free if not follows(body.cells[:, n], sort)])
    likely.sort(key=lambda n: not varies(n) or (body.cells[:, n] != 0).mean() < HALF)
    first = body.cells[:, likely[0]] if likely else sort
    return likely[:1] + [n for n in likely[1:] if not _refines(sort, body.cells[:, n], first)]


def write(piles: Piles, sorts: Sequence[tuple[str, str]] = ()) -> Iterator[list[str]]:
    """`sorts` has each one's participant and condition.

    An unrecorded card has a row too, so that the deck and its order are kept.
    """
    sorts = sorts or [(name, "") for name in piles.participants]
    has_conditions = any(condition for _, condition in sorts)
    yield [*_OWN_HEADER, "condition"] if has_conditions else _OWN_HEADER
    cards = [text.escape(card) for card in piles.cards]
    for (name, condition), labels, column in zip(sorts, piles.labels, piles.codes.T, strict=True):
        who = text.escape(name, name == _OWN_HEADER[0])
        last = [text.escape(condition)] if has_conditions else []
        cells = [(text.escape_label(label), str(n), *last) for n, label in enumerate(labels, 1)]
        cells.append(("", "", *last))
        for card, pile in zip(cards, column.tolist(), strict=True):
            yield [who, card, *cells[pile]]
