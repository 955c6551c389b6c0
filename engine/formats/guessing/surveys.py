"""Qualtrics' exports: a row for each response, and one question among many that is the sort."""

import re
from collections.abc import Iterator
from os.path import commonprefix

import numpy as np

from engine.formats.cells import is_number
from engine.formats.choices import Ambiguous, ImportOptions, answers
from engine.formats.guessing.frame import ENOUGH, MOST_TITLE_ROWS, Frame
from engine.formats.guessing.lookalikes import is_scale
from engine.formats.headings import role_of, words_of
from engine.formats.lists import lists_a_deck
from engine.formats.plan import Column, Plan
from engine.formats.shares import FEW, HALF
from engine.formats.sheet import Sheet, repeat_share
from engine.model.errors import PilewiseError
from engine.model.values import is_time_taken

_OWN_COLUMNS = re.compile(
    r"(start|end|recorded) date|response (id|type|set)|status|progress|finished|ip address"
    r"|duration in seconds|distribution channel|user language|external (data )?reference"
    r"|(recipient|location) .*"
)
_PART = re.compile(r"(.+?)_(\d+_GROUP|\d+_\d+_RANK|\d+_\d+|\d+)", re.IGNORECASE)
_SHORTEST_QUESTION = 12  # letters before the card
_SORTING = re.compile(r"\b(sort|group|pile|categor|grupp|kategor|catégor|grup)", re.IGNORECASE)


def find_plan(table: Sheet, options: ImportOptions) -> Plan | None:
    """None if it is no such export."""
    top = next((n for n in range(min(MOST_TITLE_ROWS, table.height)) if table.filled[n] > 2), 0)
    if table.height < top + 3 or options.layout:
        return None
    names, texts = table.row(top), table.row(top + 1)
    own = [bool(_OWN_COLUMNS.fullmatch(words_of(text))) for text in texts[:MOST_TITLE_ROWS]]
    has_import_ids = '"ImportId"' in "".join(table.row(top + 2)[:MOST_TITLE_ROWS])
    if not has_import_ids and not (any(own) and "response id" in map(words_of, names + texts)):
        return None
    rows = np.arange(top + 2 + has_import_ids, table.height)
    previews = table.each(lambda cell: cell in ("Survey Preview", "Spam"), table.cells[rows, :5])
    gone = rows[previews.any(axis=1) | (table.filled[rows] == 1)]
    skipped = frozenset({*range(table.height - len(rows)), *gone.tolist()} - {top + 1})
    frame = Frame(table, top + 1, skipped, options, stacked=False)
    if not frame.body.height:
        raise PilewiseError("It is a survey without responses.")

    names = [re.sub(r"[ ./]", "_", name) for name in names]
    questions: dict[str, list[int]] = {}
    for n, name in enumerate(names):
        if part := _PART.fullmatch(name):
            questions.setdefault(part[1], []).append(n)
    questions |= _pages(questions, texts, frame.body)
    questions |= {names[own[0]]: own for own in _one_for_each_card(names, texts, frame.body)}
    wording = {
        name: f"{name}: {_wording([texts[n] for n in own[:2]]).strip(' -') or texts[own[0]]}"
        for name, own in questions.items()
        if len(own) > 1
    }
    chosen = _chosen(frame, names, questions, wording)
    pages = (_sort_columns(names, texts, questions[page]) for page in chosen.split("/"))
    sort, between = {n: column for page in pages for n, column in page.items()}, ","
    typed = frame.body.sample(frame.body.cells[:, list(sort)])
    if next(iter(sort.values())).role == "pile" and (typed_between := lists_a_deck(typed)):
        sort = {n: Column("card", column.heading, pile=column.card) for n, column in sort.items()}
        between = typed_between
    parts = {n for members in questions.values() if len(members) > 1 for n in members}
    columns = [
        sort.get(n) or Column("ignore" if n in parts else _side_role(frame, n), text)
        for n, text in enumerate(texts)
    ]
    holds = next(iter(sort.values())).role
    for n, role in options.roles(names, table.columns.tolist()).items():
        if role == "participant":
            columns = [Column("ignore", c.heading) if c.role == role else c for c in columns]
        columns[n] = columns[n] if role == columns[n].role else Column(role, texts[n])
    between = between if holds == "card" else ""
    offered = tuple(sorted(wording.items(), key=lambda question: question[0] != chosen))
    return frame.plan(
        "survey", holds, columns, rows="participants", between_cards=between, questions=offered
    )


def _pages(questions: dict[str, list[int]], texts: list[str], body: Sheet) -> dict[str, list[int]]:
    """A long matrix may go on in further questions, with the same answers and other cards."""
    runs: list[list[str]] = []
    seen, usual = set[str](), set[str]()
    for name, own in questions.items():
        start = len(_wording([texts[n] for n in own]))
        cards, given = {texts[n][start:] for n in own}, set(body.sample(body.cells[:, own]))
        given = {answer for answer in given if not is_number(answer)}  # as ratings and ranks are
        if len(own) == 1 or cards & seen or len(given & usual) <= HALF * len(given):
            runs.append([])
            seen, usual = set(), given
        runs[-1].append(name)
        seen |= cards
    return {"/".join(run): [n for q in run for n in questions[q]] for run in runs if run[1:]}


def _one_for_each_card(names: list[str], texts: list[str], body: Sheet) -> Iterator[list[int]]:
    """Questions that differ only in a card, as “Where would you put oak?” and the next do."""
    alike: dict[str, list[int]] = {}
    for n, (name, text) in enumerate(zip(names, texts, strict=True)):
        if not _PART.fullmatch(name):
            alike.setdefault(text[:_SHORTEST_QUESTION], []).append(n)
    for run in (own for own in alike.values() if len(own) > ENOUGH):
        start = commonprefix(sorted(texts[n] for n in run)[1:-1])  # noqa: RUF071, less a stray
        own = [n for n in run if texts[n].startswith(start[: start.rfind(" ") + 1])]
        cards = {tuple(card.split()[:2]) for card in _cards_in_questions([texts[n] for n in own])}
        has_piles = np.mean([repeat_share(row[row != 0]) for row in body.cells[:, own]]) > FEW
        if has_piles and len(cards) > HALF * len(own):  # or each card is asked about twice
            yield own


def _chosen(
    frame: Frame, names: list[str], questions: dict[str, list[int]], wording: dict[str, str]
) -> str:
    """The question that is the sort."""
    body, wanted = frame.body, frame.options.question
    if wanted and wanted not in wording:
        raise PilewiseError(f"The survey has no question {wanted} with a column for each card.")
    dragged = [q for q in wording if names[questions[q][0]].upper().endswith(("GROUP", "RANK"))]
    matrices = [q for q in wording if not is_scale(body, body.cells[:, questions[q]])]
    # Questions of one card each are only offered, as any run of questions may look so.
    singles = [q for q in matrices if q == names[questions[q][0]]]
    likely = dragged or [q for q in matrices if _SORTING.search(wording[q]) or q in singles]
    if wanted or (len(likely) == 1 and likely != singles):
        return wanted or likely[0]
    if not likely and not matrices:
        raise PilewiseError("It is a questionnaire, and none of its questions seems to be a sort.")
    likely = matrices if likely == singles else likely
    offered = answers("question", {q: wording[q][:40] for q in likely})
    raise Ambiguous("It is a survey, and does not say which question is the sort.", offered)


def _wording(texts: list[str]) -> str:
    """What a question's columns have in common, up to the dash before each card."""
    shared = commonprefix(texts)  # noqa: RUF071, as these are no paths
    return shared[: shared.rfind(" - ") + 3] if " - " in shared else shared[: shared.rfind("-") + 1]


def _cards_in_questions(texts: list[str]) -> list[str]:
    """Less the words that all have before the card, and after it."""
    start, end = (commonprefix(own) for own in (texts, [text[::-1] for text in texts]))  # noqa: RUF071
    start, end = start[: start.rfind(" ") + 1], re.sub(r"^[\w)]+", "", end[::-1])
    return [text.removeprefix(start).removesuffix(end).strip('"“”') for text in texts]


def _sort_columns(names: list[str], texts: list[str], members: list[int]) -> dict[int, Column]:
    # The columns of ranks name each card in full. The lists of a group part them by commas.
    ranks = [n for n in members if names[n].upper().endswith("RANK")]
    members = ranks or members
    start = len(_wording([texts[n] for n in members]))
    rest = {
        n: texts[n][start:].removesuffix(" - Rank" if ranks else "").strip() or names[n]
        for n in members
    }
    if not _PART.fullmatch(names[members[0]]):
        rest = dict(zip(members, _cards_in_questions([texts[n] for n in members]), strict=True))
    if names[members[0]].upper().endswith("GROUP"):
        return {n: Column("card", texts[n], pile=rest[n]) for n in members}
    if not re.search(r"_\d+_\d+(_RANK)?$", names[members[0]], re.IGNORECASE):
        return {n: Column("pile", texts[n], card=rest[n]) for n in members}
    # Each column is one card in one group. Either name may hold a dash of its own.
    firsts: dict[str, list[int]] = {}
    for n in members:
        firsts.setdefault(names[n].upper().removesuffix("_RANK").rpartition("_")[0], []).append(n)
    columns = {}
    for own in firsts.values():
        first = _wording([rest[n] for n in own])
        for n in own:
            outer, inner = first.strip(" -"), rest[n][len(first) :]
            card, pile = (inner, outer) if ranks else (outer, inner)
            columns[n] = Column("mark", texts[n], card=card or names[n], pile=pile or "1")
    return columns


def _side_role(frame: Frame, n: int) -> str:
    heading, words = frame.headings[n], words_of(frame.headings[n])
    if words in ("response id", "finished"):
        return role_of(heading)
    if _OWN_COLUMNS.fullmatch(words) and not is_time_taken(heading):
        timed = any(map(is_time_taken, frame.headings))
        return role_of(heading) if role_of(heading) in ("start", "end") and not timed else "ignore"
    return frame.about_people(heading, frame.body.text(frame.body.cells[:, n]))
