"""Choosing a sheet's plan: the best one, a question if two are close, or a refusal."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from engine.formats.arrangement import LABEL_END, Arrangement, nested_column
from engine.formats.choices import ORIENTATIONS, SWITCHES, Ambiguous, ImportOptions
from engine.formats.draft import Draft
from engine.formats.guessing import lookalikes, surveys
from engine.formats.guessing.blocks import find_blocks
from engine.formats.guessing.frame import ENOUGH, Frame, Proposal, find_frames
from engine.formats.guessing.score import CLEAR, FAULT, HEADING, HINT, Signs, measure
from engine.formats.guessing.strangers import without_strangers
from engine.formats.layouts import LAYOUTS, grid, placements
from engine.formats.plan import Plan
from engine.formats.reader import read
from engine.formats.shares import FEW, HALF
from engine.formats.sheet import SAMPLE, Sheet, numbered
from engine.model.errors import PilewiseError
from engine.model.progress import Progress, no_progress

_WANTED = "Pilewise needs each participant's own piles. If it does hold them, choose its layout."
_QUESTIONS = {
    "layout": "It can be read in more than one layout.",
    "blocks": "Its blocks of rows could each be one participant's.",
    "turned": "Its piles could be its rows or its columns.",
    "header": "Its first row could be headings or data.",
    "rows": "Its rows could be the cards or the participants.",
    "ids": "Its first column could hold IDs or piles.",
    "pile_labels": "The first cell of each pile could be its label or a card.",
    "column": "Its columns can be read in more than one way.",
}


@dataclass(frozen=True)
class Guess:
    plan: Plan
    draft: Draft
    doubt: Ambiguous | None = None


@dataclass(frozen=True)
class Candidate:
    frame: Frame
    proposal: Proposal
    draft: Draft
    signs: Signs

    @property
    def score(self) -> float:
        plan = self.proposal.plan
        # A grid has a line for each sort or card. One that has to drop most lines is none.
        dropped = len(plan.having("attribute", "ignore")) / len(plan.columns) if plan.rows else 0
        return self.proposal.support + self.signs.score - FAULT * max(0, dropped - 2 / 3)


def guess(sheet: Sheet, options: ImportOptions, progress: Progress = no_progress) -> Guess:
    table = Arrangement().of(sheet)
    if not table.height:
        raise PilewiseError("It is empty.")
    if not options.reshapes and (plan := grid.own_plan(table) or placements.own_plan(table)):
        return Guess(plan, read(sheet, plan))
    if not sheet.titles and (plan := surveys.find_plan(table, options)):
        return Guess(plan, read(sheet, plan))

    frame = find_frames(table, options, stacked=False)[0]
    if not frame.body.height:
        raise PilewiseError("It has headings, and no rows, so there are no piles.")
    insisted = bool(options.layout or options.rows)
    if not insisted and not sheet.titles:
        lookalikes.check_arrangement(frame)
        _refuse(lookalikes.what_table_is(frame))
    ranked = sorted(_candidates(sheet, options, progress), key=lambda each: -each.score)
    best = ranked[0] if ranked else None
    if best and not insisted:
        _refuse(lookalikes.what_reading_is(best.frame, best.proposal.plan, best.draft, best.signs))
    is_poor = best and (best.signs.faults > HALF or best.score < -CLEAR)
    if not best or (is_poor and not (insisted or best.proposal.sure)):
        _refuse(lookalikes.what_rest_is(frame))
        raise PilewiseError(f"It does not seem to be a sort: {_fault(best)}. {_WANTED}")
    close = (each for each in ranked[1:] if _is_close(best, each))
    doubts = (_question(best, rival) for rival in close if _piles(rival) != _piles(best))
    return Guess(best.proposal.plan, best.draft, next(filter(None, doubts), best.proposal.doubt))


def _is_close(best: Candidate, rival: Candidate) -> bool:
    """A header, IDs or labels are proposed both ways only in a doubt that scores seldom settle."""
    differences = {
        name for name, _ in best.proposal.choices.items() ^ rival.proposal.choices.items()
    }
    if differences == {"pile_labels"}:
        return (
            rival.signs.faults + rival.signs.unrecorded
            <= best.signs.faults + best.signs.unrecorded + FEW / 4
        )
    lead = best.score - rival.score
    if differences == {"rows"}:  # turned the wrong way, a grid of few piles still looks like sorts
        return lead < 1.5 * CLEAR
    return lead < (2 * HEADING if differences in ({"header"}, {"ids"}) else CLEAR)


def _refuse(kind: str) -> None:
    if kind:
        raise PilewiseError(f"It seems to be {kind}, not a sort. {_WANTED}")


def _fault(best: Candidate | None) -> str:
    if not best:
        return "no piles were found in it"
    faults = {
        "cards come again and again in one participant's piles": best.signs.twice,
        "each participant has one pile, or every card alone": best.signs.no_sort,
        "the participants have few cards in common": best.signs.rare,
    }
    worst = max(faults, key=faults.__getitem__)
    return f"read in the likeliest way, {worst}" if faults[worst] > FEW else "no layout fits it"


def _arrangements(sheet: Sheet, options: ImportOptions) -> Iterator[Arrangement]:
    table = Arrangement().of(sheet)
    blocks = find_blocks(table) if options.blocks is not False else ()
    stacks = [blocks] if blocks else []
    if not sheet.titles and not (blocks and options.blocks):
        stacks.append(())
    labelled = table.each(
        lambda cell: bool(LABEL_END.search(cell)), table.cells[:SAMPLE, :SAMPLE]
    ).sum(axis=1)
    for stack in stacks:
        if not options.turned:
            yield Arrangement(stack)
            if (labelled == 1).mean() > HALF and (labelled > 1).mean() < FEW:
                yield Arrangement(stack, typed=True)
            if not stack and nested_column(table) is not None:
                yield Arrangement(nested=True)
        may_turn = options.turned is None and not options.column
        if options.turned or (may_turn and (stack or table.height <= SAMPLE * ENOUGH)):
            yield Arrangement(stack, turned=True)


def _candidates(sheet: Sheet, options: ImportOptions, progress: Progress) -> Iterator[Candidate]:
    chosen = options.layout or ("grid" if options.rows else None)
    for arrangement in _arrangements(sheet, options):
        table = arrangement.of(sheet)
        # A layout that the user chose gets its try, however little it seems to suit.
        forced = chosen if arrangement == Arrangement() else None
        names = [name for name in LAYOUTS if chosen in (None, name)]
        names = [n for n in names if n == forced or LAYOUTS[n].suits(arrangement, table)]
        frames = find_frames(table, options, bool(arrangement.blocks)) if names else []
        for whole, name in product(frames, names):
            frame = whole if name == "grid" else whole.without_total().without_practice()
            for proposal in LAYOUTS[name].propose(frame) if frame.body.height else ():
                progress(HALF)
                placed = _in_arrangement(proposal, arrangement)
                has_piles = placed.plan.having(placed.plan.holds)
                if has_piles and len((draft := read(sheet, placed.plan)).card):
                    if not placed.plan.rows:
                        draft = without_strangers(draft, placed.plan.holds == "card")
                    yield Candidate(frame, placed, draft, measure(draft, is_list=name != "grid"))


def _in_arrangement(proposal: Proposal, arrangement: Arrangement) -> Proposal:
    plan = replace(proposal.plan, arrangement=arrangement)
    switches = {
        "blocks": arrangement.blocks,
        "turned": arrangement.turned,
        "header": plan.header is not None,
    }
    choices = {option: "yes" if on else "no" for option, on in switches.items()}
    return replace(
        proposal,
        plan=plan,
        support=proposal.support
        + 2 * HINT * (arrangement.typed + arrangement.nested - arrangement.turned),
        choices={"layout": plan.layout, **choices, **proposal.choices},
    )


def _piles(candidate: Candidate) -> list[list[str]]:
    draft = candidate.draft
    pile = draft.label if draft.pile is None else draft.pile
    index, first = numbered(draft.person[pile != 0], pile[pile != 0])
    piles: list[list[str]] = [[] for _ in first]
    for number, card in zip(
        index.tolist(), np.array(draft.cards, object)[draft.card[pile != 0]], strict=True
    ):
        piles[number].append(card)
    return sorted(map(sorted, piles))


def _question(best: Candidate, rival: Candidate) -> Ambiguous | None:
    """About the first choice in which they differ."""
    ours, theirs = best.proposal.choices, rival.proposal.choices
    for option, question in _QUESTIONS.items():
        answers = [ours.get(option, ""), theirs.get(option, "")]
        if all(answers) and answers[0] != answers[1]:
            words = SWITCHES.get(option, {}) | ORIENTATIONS
            words |= {name: layout.TITLE for name, layout in LAYOUTS.items()}
            return Ambiguous(
                question, option, {a: words.get(a) or _about_column(a) for a in answers}
            )
    for role in ("card", "pile"):
        columns = [each.proposal.plan.having(role)[:1] for each in (best, rival)]
        if all(columns) and columns[0] != columns[1]:
            roles = [f"{best.frame.table.columns[n] + 1}={role}" for (n,) in columns]
            return Ambiguous(_QUESTIONS["column"], "column", {a: _about_column(a) for a in roles})
    return None


def _about_column(answer: str) -> str:
    column, role = answer.split("=")
    return f"{role.capitalize()}s in column {column}"
