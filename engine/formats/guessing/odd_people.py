"""A sort that may not belong: an answer key, a trial run, a copy, or one marked for exclusion."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from engine.formats.choices import Ambiguous, answers
from engine.formats.draft import Draft
from engine.formats.guessing.edges import usual_series
from engine.formats.headings import is_a_reference, is_rating, words_of
from engine.formats.shares import FEW
from engine.formats.sheet import numbered
from engine.model.ids import stem
from engine.model.text import listed, quoted

_ANSWERS = {True: "Keep as sorts", False: "Leave out"}
_ANNOTATED = re.compile(
    r"(?i).+(\(.+\)|\[.+\]|\*|[ _-](copy|kopie|copie|old|v\d))( \d)?|copy of .+"
)
_VERDICT = re.compile(r"(in|ex)clu(ded?|sion)( .+)?|valid|usable|use|keep|drop(ped)?")
_OUTCOMES = {None: "", True: ", which are kept", False: ", which are left out"}


def without_odd_people(draft: Draft, are_sorts: bool | None, is_list: bool) -> Draft:
    """A grid's own lines have been asked about."""
    odd = {n: name for n, name in enumerate(draft.conditions) if is_rating(name)}
    if is_list:
        series = usual_series(draft.people)
        apart = [n for n, name in enumerate(draft.people) if series and "0" not in stem(name)]
        is_a_title = apart == [0] and draft.people[1] == "P2"  # above sorts that have no names
        apart = apart if len(apart) <= max(1, FEW * len(draft.people)) and not is_a_title else []
        apart += [n for n, name in enumerate(draft.people) if is_a_reference(name)]
        odd |= {n: draft.people[n] for n in apart}
    odd |= {n: draft.people[n] for n in (*_annotated(draft.people), *_voted_out(draft))}
    if not 0 < len(odd) < len(draft.people):
        return draft
    is_odd, starts = np.isin(draft.person, list(odd)), np.zeros(len(draft.person), bool)
    starts[numbered(draft.person)[1]] = True
    findings = draft.findings_at(is_odd & starts, f"these piles{_OUTCOMES[are_sorts]}", "person")
    if are_sorts is None:
        names = listed([quoted(name) for name in dict.fromkeys(odd.values())])
        question = (
            f"{names} may be no sort to analyse, but a key, a test, a copy or one to exclude."
        )
        raise Ambiguous(question, answers("odd_sorts", _ANSWERS), findings)
    draft.findings += findings
    return draft if are_sorts else draft.only(np.flatnonzero(~is_odd))


def _annotated(names: list[str]) -> list[int]:
    """The few that have a remark, as “P4 (withdrew)” and a second download's “Ada (1)” have."""
    found = [n for n, name in enumerate(names) if _ANNOTATED.fullmatch(name[:200])]
    return found if len(found) <= max(1, FEW * len(names)) else []


def _voted_out(draft: Draft) -> Iterator[int]:
    """Those that differ from the rest under a heading such as “Include?”."""
    for heading, cells in draft.person_attributes.items():
        if _VERDICT.fullmatch(words_of(heading)):
            votes = [cell.casefold()[:1] for cell in cells]
            usual = Counter(votes).most_common(1)[0][0]
            yield from (n for n, vote in enumerate(votes) if vote != usual)
