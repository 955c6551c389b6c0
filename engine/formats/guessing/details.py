"""Which lines of a grid are details, such as age, a tally or a footer, and hold no piles.

A line unlike the others in both its name and its cells is a detail. Unlike in its cells only, it
is a question. Unlike in its name only, it is data.
"""

import re
from collections import Counter
from enum import IntEnum

import numpy as np

from engine.formats.cells import form_of, is_literal, is_missing_code, pile_number
from engine.formats.guessing.frame import ENOUGH
from engine.formats.headings import is_coded_detail, is_detail, is_rating, role_of, stem
from engine.formats.shares import FEW, HALF, MOST
from engine.formats.sheet import SAMPLE, Sheet, evenly, kinds, lines_with, sizes_of_piles
from engine.model.piles import Array

_FORMS = ("", "number", "letter", "code", "word", "answer", "fraction")
_NUMBER, _WORD, _FRACTION = map(_FORMS.index, ("number", "word", "fraction"))
_ABOUT_A_SORT = re.compile(r"[ _.](label|name|note|comment|reason|confidence)s?$", re.IGNORECASE)
DETAIL, DOUBT = "detail", "doubt"


class Cells(IntEnum):
    LIKE = 0
    HIGHEST = 1  # each sort's highest number, as a count of piles and a card of the last pile are
    OWN = 2  # they share nothing with the others, as one odd card or person may not
    UNLIKE = 3
    NO_PILES = 4  # nobody's piles look like this


def judge(
    table: Sheet, lines: Array, names: list[str], are_cards: bool, set_off: int | None = None
) -> dict[int, str]:
    """DETAIL or DOUBT for some lines. From `set_off` on, they stand beyond an empty one."""
    if len(lines) < 2 or not lines.shape[1]:
        return {}
    series, count = Counter(map(stem, names[:set_off][:SAMPLE])).most_common(1)[0]
    is_series = "0" in series and count > max(1, HALF * len(names[:set_off][:SAMPLE]))  # P1, P2
    everyone, has_names = range(len(lines)), any(names)
    ends = {*everyone[: SAMPLE // 3], *everyone[-SAMPLE // 3 :]}
    if are_cards:
        found = _of_cards(table, lines)
    else:  # where the lines near the ends are all sorts, so are those between
        found = np.zeros(len(lines), int)
        found[sorted(ends)] = _of_sorts(table, lines[sorted(ends)], None)
        if set_off is not None or (found > Cells.OWN).any():
            found = _of_sorts(table, lines, set_off)
    verdicts, questions = {}, sum(name.endswith("?") for name in names)
    for n in (ends if has_names else set()) | set(np.flatnonzero(found).tolist()):
        name, cells = names[n], found[n]
        in_series = is_series and stem(name) == series
        if is_literal(name) or (in_series and cells < Cells.NO_PILES):
            continue
        listed = _is_listed(name, are_cards)
        odd = is_series or (has_names and not name)
        apart = not are_cards and ((set_off is not None and n >= set_off) or not lines[n].any())
        # A last card called “Email” may well be alone in everyone's last pile.
        may_be_last = (
            are_cards
            and cells == Cells.OWN
            and not is_coded_detail(name)
            and _are_codes(table, lines[n])
        )
        if cells == Cells.HIGHEST:
            if odd or (listed and is_coded_detail(name)):
                verdicts[n] = DOUBT
        elif (
            cells == Cells.NO_PILES
            or (listed and ((cells and not may_be_last) or not lines[n].any()))
            or (odd and (apart or cells > Cells.OWN))
        ):
            verdicts[n] = DETAIL
        elif are_cards and name.endswith("?") and questions <= max(2, FEW * len(names)):
            verdicts[n] = DOUBT  # a survey's closing question
        elif cells == Cells.UNLIKE or (cells and (odd or are_cards)):
            verdicts[n] = DOUBT
        elif listed and (
            is_coded_detail(name) and _are_codes(table, lines[n]) if are_cards else len(name) > 1
        ):
            verdicts[n] = DOUBT  # “sex”, as 1 and 2, looks just like piles
    # Details stand together, before the piles or after them.
    first = next((n for n in everyone if n not in verdicts), 0)
    last = next((n for n in reversed(everyone) if n not in verdicts), 0)
    for n in [n for n in verdicts if verdicts[n] == DOUBT]:
        if first < n < last and not _is_listed(names[n], are_cards):
            del verdicts[n]
        elif is_detail(names[n]) and DETAIL in (verdicts.get(n - 1), verdicts.get(n + 1)):
            verdicts[n] = DETAIL
    return dict(sorted(verdicts.items()))


def _is_listed(name: str, is_card: bool) -> bool:
    """“Products” and “Users” may be cards. “P1 notes” is no participant."""
    if is_card:
        return is_detail(name) and role_of(name) not in ("card", "participant")
    return is_detail(name) or is_rating(name) or bool(_ABOUT_A_SORT.search(name))


def _are_codes(table: Sheet, line: Array) -> bool:
    return table.share(lambda cell: pile_number(cell) >= 0, line) > HALF


def _forms(table: Sheet, cells: Array) -> tuple[Array, Array]:
    """Each cell's form, and its pile number or -1."""
    forms = table.each(lambda cell: _FORMS.index(form_of(cell)), cells, np.int8)
    forms[
        table.each(lambda cell: cell == "x" or (len(cell) > 1 and is_missing_code(cell)), cells)
    ] = 0
    return forms, np.where(forms, table.each(pile_number, cells, np.int32), -1)


def _usual(forms: Array) -> Array:
    """Each row's commonest form."""
    return np.argmax([(forms == n).sum(axis=1) for n in range(1, len(_FORMS))], axis=0) + 1


def _piles_in(cells: Array) -> Array:
    """How many distinct cells each row has."""
    return (np.diff(np.sort(cells, axis=1), axis=1, prepend=0) != 0).sum(axis=1)


def _of_cards(table: Sheet, lines: Array) -> Array:
    """A card's cell is in the form of the rest of that sort, and keeps within its pile numbers."""
    sorts = np.ascontiguousarray(lines.T[: SAMPLE // 2])
    has_piles = _piles_in(sorts) < (sorts != 0).sum(axis=1) * (MOST if len(lines) > ENOUGH else 1)
    sorts = (sorts[has_piles] if has_piles.any() else sorts)[: SAMPLE // 5]
    forms, numbers = _forms(table, sorts)
    usual, known, piles = _usual(forms)[:, None], forms != 0, _piles_in(sorts)[:, None]
    counts_up = ((numbers >= 0) & (numbers <= piles)).sum(axis=1) > HALF * known.sum(axis=1)
    stray = known & ((forms != usual) | (counts_up[:, None] & (numbers > piles + 1)))
    # Among words, a label such as “I” or “Yes” may differ in form, and be a pile for all that.
    sizes = sizes_of_piles(sorts)
    stray &= (usual != _WORD) | (sizes <= 2) | (forms == _FRACTION)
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
        found[n] = max(found[n], Cells.OWN if is_own else Cells.LIKE)
    for n in (len(lines) - 2, len(lines) - 1):
        found[n] = max(found[n], _as_a_count(np.where(stray, -1, numbers), n))
    return found


def _as_a_count(numbers: Array, n: int) -> Cells:
    """A line of the highest numbers is the more suspect if no card before it has them too."""
    coded = numbers[numbers[:, n] > 0]
    highest = (coded[:, : n + 1] == coded[:, :n].max(axis=1, keepdims=True, initial=0)).all(axis=0)
    if len(coded) <= 2 or not highest[n]:
        return Cells.LIKE
    return Cells.HIGHEST if highest[:n].any() else Cells.OWN


def _of_sorts(table: Sheet, lines: Array, set_off: int | None) -> Array:
    """A sort has several cards to a pile, and labels or numbers them as the others do."""
    sorts = np.ascontiguousarray(evenly(lines.T, SAMPLE).T)
    forms, numbers = _forms(table, sorts)
    usual, filled, piles = _usual(forms), (forms != 0).sum(axis=1), _piles_in(sorts * (forms != 0))
    singles = piles > MOST * filled
    measured = (usual == _FRACTION) & (piles > HALF * filled)
    middle = np.median(np.where(numbers >= 0, numbers, 0), axis=1)
    wild = (usual == _NUMBER) & (middle > 2 * piles + 1)
    rest = ~measured & ~wild & (filled > 0) if (~measured & ~wild).any() else filled > 0

    def rare(trait: Array) -> Array:
        """Those that have it, where most others do not."""
        return trait & ((trait & rest).sum() - 1 <= FEW * (rest.sum() - 1))

    found = np.zeros(len(lines), int)
    owners = lines_with(sorts)
    own = (usual >= _WORD) & ((owners[sorts] == 1).sum(axis=1) >= np.maximum(filled, 1))
    has_zero = (numbers == 0).any(axis=1)
    found[own | (has_zero & (has_zero.mean() < HALF))] = Cells.OWN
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
    if set_off is not None and kinds(np.maximum(numbers[set_off:], 0).sum(axis=0)) == 1:
        found[set_off:] = np.maximum(found[set_off:], Cells.UNLIKE * has_zero[set_off:].any())
    return found
