"""Which lines of a grid are details, such as age, a tally or a footer, and hold no piles.

A line unlike the others in both its name and its cells is a detail. Unlike in its cells only, it
is a question. Unlike in its name only, it is data. Standing beside a detail is a way to be unlike.
"""

from enum import IntEnum

import numpy as np

from engine.formats.cells import code_in, form_of, is_literal, is_missing_code, pile_number
from engine.formats.guessing.edges import usual_series
from engine.formats.guessing.frame import ENOUGH
from engine.formats.headings import is_coded_detail, is_detail, role_of
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, Sheet, evenly, lines_with, sizes_of_piles
from engine.model.ids import stem
from engine.model.piles import Array

_FORMS = ("", "number", "letter", "code", "word", "answer", "fraction")
_NUMBER, _LETTER, _WORD, _FRACTION = map(_FORMS.index, ("number", "letter", "word", "fraction"))
DETAIL, DOUBT = "detail", "doubt"


class Cells(IntEnum):
    LIKE = 0
    HIGHEST = 1  # as a count of the piles is, but also the cards of everyone's last pile
    ODD = 2  # it is an unlikely one of those, or it has a label of its own
    UNLIKE = 3
    NO_PILES = 4  # nobody's piles look like this


def judge(
    table: Sheet, lines: Array, names: list[str], are_cards: bool, set_off: int | None = None
) -> dict[int, str]:
    """DETAIL or DOUBT for some lines. From `set_off` on, they stand beyond an empty one."""
    if len(lines) < 2 or not lines.shape[1]:
        return {}
    series = usual_series(names[:set_off][:SAMPLE])
    everyone, has_names, verdicts, suspects = range(len(lines)), any(names), {}, set()
    ends = sorted({*everyone[: SAMPLE // 3], *everyone[-SAMPLE // 3 :]})
    if are_cards:
        found = _of_cards(table, lines)
    else:  # where the lines near the ends are all sorts, so are those between
        found = np.zeros(len(lines), int)
        found[ends] = _of_sorts(table, lines[ends])
        found = _of_sorts(table, lines) if found.max() > Cells.ODD else found
    apart = ~lines.any(axis=1) | (np.arange(len(lines)) >= (set_off or len(lines)))
    has_zeros = table.each("0".__eq__, lines).sum(axis=1) if apart.any() else apart
    for n in {*ends, *np.flatnonzero(found | apart).tolist()}:
        name, cells = names[n], int(found[n])
        if is_literal(name) or (stem(name) == series and cells < Cells.NO_PILES):
            continue
        listed, odd = _is_listed(name, are_cards), bool(series) or (has_names and not name)
        # A card called “Email” may be alone in everyone's last pile. “Sex” may be 1 and 2.
        is_coded = are_cards and listed and _are_codes(table, lines[n])
        if is_coded_detail(name) or name.casefold() == "max" if is_coded else listed:
            suspects.add(n)
        if are_cards and cells and _names_other_cards(table, lines[n], names, name):
            suspects.add(n)
        is_odd_card = cells > Cells.HIGHEST or apart[n]
        is_unlike = cells == Cells.UNLIKE or (
            apart[n] and (cells or listed or not lines[n].any() or has_zeros[n])
        )
        by_cells = (
            cells == Cells.UNLIKE
            or (cells and odd)
            or (are_cards and is_odd_card)
            or (apart[n] and odd)
        )
        by_name = n in suspects and (is_coded if are_cards else len(name) > 1)
        if cells == Cells.NO_PILES or (is_unlike and (listed or odd)) or (cells and n in suspects):
            verdicts[n] = DETAIL
        elif (by_cells or by_name) and (are_cards or lines[n].any()):
            verdicts[n] = DOUBT
    # “Group 9 description” is what “Group 1 description” is, however few people needed it.
    stems = {stem(names[n]) for n in verdicts if verdicts[n] == DETAIL}
    stems -= {series or ""}
    verdicts |= {n: DETAIL for n in ends if "0" in stem(names[n]) and stem(names[n]) in stems}
    # Details stand together, before the piles or after them. A section's title stands anywhere.
    data = [n for n in everyone if n not in verdicts] or [0]
    for n in [n for n in sorted(verdicts) if verdicts[n] == DOUBT and not apart[n]]:
        # A detail beyond it may look like piles.
        margin = 2 if has_names and found[n] == Cells.UNLIKE else 0
        if n not in suspects and data[0] + margin < n < data[-1] - margin:
            del verdicts[n]
        elif n in suspects and DETAIL in (verdicts.get(n - 1), verdicts.get(n + 1)):
            verdicts[n] = DETAIL
    if not are_cards and names.count("") <= HALF * len(names):  # it may describe the one before
        verdicts = {n: DOUBT for n in everyone if not names[n]} | verdicts
    return dict(sorted(verdicts.items()))


def _is_listed(name: str, is_card: bool) -> bool:
    """“Products” and “Users” may be cards, and “Max” a participant."""
    if name.casefold() == "max":
        return is_card
    if name.casefold() in ("example", "key", "answer key", "model answer"):
        return not is_card
    return is_detail(name) and not (is_card and role_of(name) in ("card", "participant"))


def _names_other_cards(table: Sheet, line: Array, names: list[str], own: str) -> bool:
    """As the answers to “Which card was hardest?” do."""
    others = {text for text in table.sample(line) if form_of(text) == "word" and text != own}
    return len(others) > 2 and others.issubset(names)


def _are_codes(table: Sheet, line: Array) -> bool:
    return table.share(lambda cell: pile_number(code_in(cell)) >= 0, line) > FEW


def _forms(table: Sheet, cells: Array) -> tuple[Array, Array]:
    """Each cell's form, and its pile number or -1."""
    forms = table.each(_form, cells, np.int8)
    return forms, np.where(forms, table.each(pile_number, cells, np.int32), -1)


def _form(cell: str) -> int:
    is_a_gap = cell == "x" or (len(cell) > 1 and is_missing_code(cell))
    return 0 if is_a_gap else _FORMS.index(form_of(cell))


def _usual(forms: Array) -> Array:
    """Each row's commonest form."""
    return np.argmax([(forms == n).sum(axis=1) for n in range(1, len(_FORMS))], axis=0) + 1


def _piles_in(cells: Array) -> Array:
    """How many distinct cells each row has."""
    ordered = np.sort(cells, axis=1)
    return (ordered[:, 1:] != ordered[:, :-1]).sum(axis=1) + (ordered[:, 0] != 0)


def _of_cards(table: Sheet, lines: Array) -> Array:
    """A card's cell is in the form of the rest of that sort, and keeps within its pile numbers."""
    sorts = np.ascontiguousarray(lines.T[: SAMPLE // 2])
    has_piles = _piles_in(sorts) < (sorts != 0).sum(axis=1) * (MOST if len(lines) > ENOUGH else 1)
    sorts = (sorts[has_piles] if has_piles.any() else sorts)[: SAMPLE // 5]
    forms, numbers = _forms(table, sorts)
    usual, known, piles = _usual(forms)[:, None], forms != 0, _piles_in(sorts)[:, None]
    counts_up = ((numbers >= 0) & (numbers <= piles)).sum(axis=1) > HALF * known.sum(axis=1)
    stray = known & ((forms != usual) | (counts_up[:, None] & (numbers > piles + 1)))
    # Among words or initials, a label such as “Yes” or “Z” may stand out, and be a pile.
    sizes = sizes_of_piles(sorts)
    stray &= ~np.isin(usual, (_WORD, _LETTER)) | (sizes <= 2) | (forms == _FRACTION)
    filled = np.maximum(known.sum(axis=0), 1)
    share = stray.sum(axis=0) / filled
    found = np.where((share >= HALF) & (stray.sum(axis=0) > 1), Cells.UNLIKE, Cells.LIKE)
    alone = (stray & (sizes == 1)).sum(axis=0) > HALF * filled
    found[(share > MOST) & (filled > 2) & alone] = Cells.NO_PILES
    if len(lines) < ENOUGH:
        return np.minimum(found, Cells.UNLIKE)
    uses = np.bincount(sorts.ravel())
    for n in {*range(ENOUGH), *range(len(lines) - ENOUGH, len(lines))}:
        line = sorts[known[:, n], n]
        is_own = len(line) > 1 and uses[list(set(line.tolist()))].sum() == len(line)
        found[n] = max(found[n], Cells.ODD * (is_own and not _are_codes(table, line)))
    last = max(np.flatnonzero(found < Cells.UNLIKE), default=0)
    coded = np.where(stray, -1, numbers)[numbers[:, last] >= 0, : last + 1]
    # The first lines may be details with higher numbers.
    starts = 0, min(ENOUGH, last // 4)
    most, least = (coded[:, n:last].max(axis=1, initial=1, keepdims=True) for n in starts)
    highest = ((least <= coded) & (coded <= most)).all(axis=0)
    if len(coded) > 2 and highest[last]:
        is_likely = highest[starts[1] : last].any() and np.ptp(coded[:, last]) < 2
        found[last] = max(found[last], Cells.HIGHEST if is_likely else Cells.ODD)
    return found


def _of_sorts(table: Sheet, lines: Array) -> Array:
    """A sort has several cards to a pile, and labels or numbers them as the others do."""
    sorts = np.ascontiguousarray(evenly(lines.T, SAMPLE).T)
    forms, numbers = _forms(table, sorts)
    usual, filled, piles = _usual(forms), (forms != 0).sum(axis=1), _piles_in(sorts * (forms != 0))
    singles = piles > MOST * filled
    measured = (usual == _FRACTION) & (piles > HALF * filled)
    measured &= measured.sum() > MOST * (usual == _FRACTION).sum()  # or “2.1” is a pile of P2's
    middle = np.median(np.where(numbers >= 0, numbers, 0), axis=1)
    wild = (usual == _NUMBER) & (middle > 2 * piles + 1)
    rest = ~measured & ~wild & (filled > 0)

    def rare(trait: Array) -> Array:
        """Those that have it, where most others do not."""
        return trait & ((trait & rest).sum() - 1 <= FEW * (rest.sum() - 1))

    found = np.zeros(len(lines), int)
    owners = lines_with(sorts)
    own = (usual >= _WORD) & ((owners[sorts] == 1).sum(axis=1) >= np.maximum(filled, 1))
    found[own] = Cells.ODD
    other_form = np.any([rare(usual == n) for n in range(1, len(_FORMS))], axis=0)
    is_closed = (
        len(lines) >= ENOUGH
        and (owners[sorts[~own]] > HALF * len(lines)).sum() > MOST * filled[~own].sum()
    )
    other_form |= own & is_closed
    all_differ = rare(singles) & (piles == filled) & (filled > ENOUGH)
    found[(other_form & (rest.sum() > 2)) | (wild & ~wild.all()) | all_differ] = Cells.UNLIKE
    found[measured] = Cells.NO_PILES
    # Each participant may have a column of pile numbers, and beside it one of labels.
    joint = _piles_in(sorts[1:] * np.int64(len(table.texts)) + sorts[:-1])
    twins = (joint == piles[1:]) & (joint == piles[:-1]) & (usual[1:] != usual[:-1])
    if len(lines) > 2 and twins[::2].mean() > MOST:
        found[1::2] = Cells.NO_PILES
    return found
