"""A sort that may not belong: an answer key, a trial run, a copy, or one marked for exclusion."""

import re
from collections.abc import Iterator

import numpy as np

from engine.formats.choices import Ambiguous, Finding, answers
from engine.formats.draft import Draft
from engine.formats.guessing.edges import usual_series
from engine.formats.headings import is_a_reference, is_rating, words_of
from engine.formats.shares import FEW
from engine.formats.sheet import numbered
from engine.model.ids import stem
from engine.model.text import listed, quoted

_ANSWERS = {True: "Yes, keep all", False: "No, leave those out"}
_ANNOTATED = re.compile(
    r"(?i).+(\(.+\)|\[.+\]|\*|[ _-](copy|kopie|copie|old|v\d))( \d)?|copy of .+"
)
_SUFFIX = re.compile(r"((?<=\d) |[_-])[^\W\d]{3}.*")  # as in “P3_corrected”, beside “P3”
_VERDICT = re.compile(
    r"(include|included|valid|usable|keep|(exclude|excluded|drop))( \w+ analysis)?"
)
_OUTCOMES = {None: "", True: " That sort is kept.", False: " That sort is left out."}


def without_odd_people(draft: Draft, are_sorts: bool | None, is_list: bool) -> Draft:
    """A grid's own lines have been asked about."""
    odd = dict(_reasons(draft, is_list))
    if not 0 < len(odd) < len(draft.people):
        return draft
    sorts = numbered(draft.person)[1]
    starts = dict(zip(draft.person[sorts].tolist(), sorts.tolist(), strict=True))
    signs = {n: f"{quoted(draft.people[n])} has {odd[n]}" for n in sorted(odd) if n in starts}
    findings = [
        Finding(f"{sign}.{_OUTCOMES[are_sorts]}", *draft.place_of("person", starts[n]))
        for n, sign in signs.items()
    ]
    if signs and are_sorts is None:
        question = f"Does every sort belong in the analysis? {listed([*signs.values()], 2)}."
        raise Ambiguous(question, answers("odd_sorts", _ANSWERS), findings)
    draft.findings += findings
    is_kept = ~np.isin(draft.person, list(signs))
    return draft if are_sorts or not signs else draft.only(np.flatnonzero(is_kept))


def _reasons(draft: Draft, is_list: bool) -> Iterator[tuple[int, str]]:
    """Each odd sort, and what it has."""
    names = draft.people
    for n, condition in enumerate(draft.conditions):
        if is_rating(condition):
            yield n, f"{quoted(condition)}, which may be ratings"
    if is_list:
        series = usual_series(names)
        apart = [n for n, name in enumerate(names) if series and "0" not in stem(name)]
        is_a_title = apart == [0] and names[1] == "P2"  # above sorts that have no names
        if len(apart) <= max(1, FEW * len(names)) and not is_a_title:
            yield from ((n, "a name unlike the others") for n in apart)
        keys = (n for n, name in enumerate(names) if is_a_reference(name))
        yield from ((n, "the name of a key or a test") for n in keys)
    yield from ((n, "the name of a copy, or a remark") for n in _annotated(names))
    yield from _voted_out(draft)


def _annotated(names: list[str]) -> list[int]:
    """The few that have a remark, as “P4 (withdrew)” and a second download's “Ada (1)” have."""
    heads = (_SUFFIX.sub("", name[:200]) for name in names)
    known = set(names)
    found = [
        n
        for n, (name, head) in enumerate(zip(names, heads, strict=True))
        if _ANNOTATED.fullmatch(name[:200]) or (head != name and head in known)
    ]
    return found if len(found) <= max(1, FEW * len(names)) else []


def _voted_out(draft: Draft) -> Iterator[tuple[int, str]]:
    """Those with a no under “Include?”, or a yes under “Exclude?”."""
    for heading, cells in draft.person_attributes.items():
        verdict = _VERDICT.fullmatch(words_of(heading))
        for n, cell in enumerate(cells if verdict else ()):
            says_no = cell.casefold()[:1] in ("", "n", "0", "f", "-")
            if verdict and says_no != bool(verdict[2]):
                yield n, f"{quoted(cell) if cell else 'nothing'} under {quoted(heading)}"
