"""Choosing a sheet's plan: the best one, a question if two are close, or a refusal."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from engine.formats.arrangement import LABEL_END, Arrangement, nested_column
from engine.formats.cells import is_number
from engine.formats.choices import ORIENTATIONS, SWITCHES, Ambiguous, ImportOptions, answers
from engine.formats.draft import Draft
from engine.formats.guessing import lookalikes, surveys
from engine.formats.guessing.blocks import find_blocks
from engine.formats.guessing.frame import ENOUGH, Frame, Proposal, find_frames
from engine.formats.guessing.grid_doubts import doubt_about_ends
from engine.formats.guessing.oddities import doubt_about_reading
from engine.formats.guessing.ratings import doubt_about_piles
from engine.formats.guessing.score import CLEAR, FAULT, HEADING, HINT, Signs, measure
from engine.formats.guessing.strangers import without_strangers
from engine.formats.layouts import LAYOUTS, grid, pile_rows, placements
from engine.formats.plan import Plan
from engine.formats.reader import read
from engine.formats.shares import FEW, HALF
from engine.formats.sheet import SAMPLE, Block, Sheet
from engine.model.errors import PilewiseError
from engine.model.progress import Progress, no_progress

SEVERAL = 3  # a table of attributes can pass for fewer sorts than this
_WANTED = "Pilewise needs each participant's own piles. If it does hold them, choose its layout."
_QUESTIONS = {
    "layout": "It can be read in more than one layout.",
    "blocks": "Its blocks of rows could each be one participant's.",
    "turned": "Its piles could be its rows or its columns.",
    "header": "Its first row could be headings or data.",
    "rows": "Its rows could be the cards or the participants.",
    "ids": "Its first column could hold IDs or piles.",
    "pile_labels": "The first cell of each pile could be its label or a card.",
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
    plan: Plan  # the proposal's, with its arrangement
    draft: Draft
    signs: Signs

    @property
    def score(self) -> float:
        plan, shape = self.plan, self.plan.arrangement
        # A grid has a line for each sort or card. One that has to drop most lines is none.
        dropped = len(plan.having("attribute", "ignore")) / len(plan.columns) if plan.rows else 0
        habit = 2 * HINT * (shape.typed + shape.nested - shape.turned)
        return self.proposal.support + self.signs.score + habit - FAULT * max(0, dropped - 2 / 3)


def guess(sheet: Sheet, options: ImportOptions, progress: Progress = no_progress) -> Guess:
    table = Arrangement().of(sheet)
    if not table.height:
        raise PilewiseError("It is empty.")
    if not options.reshapes and (plan := grid.own_plan(table) or placements.own_plan(table)):
        return Guess(plan, replace(read(sheet, plan), is_own=True))
    if sheet.remarks is not None:
        return _of_notes(sheet, pile_rows.plan_of_notes(table, sheet.remarks), options)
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
    for each in ranked if not insisted else ():
        if lookalikes.lists_people(each.plan):
            plan = replace(each.plan, lists_people=True)
            signs = measure(draft := read(sheet, plan), is_list=True)
            if signs.faults < FEW and signs.unrecorded < FEW:
                return Guess(plan, draft)
    if best and not insisted:
        lookalikes.check_blocks(best.plan, best.proposal, sheet)
        lookalikes.check_lists(best.draft)
        if best.plan.layout == "grid" and not best.plan.clean:
            lookalikes.check_cells(best.draft)
        _refuse(lookalikes.what_reading_is(best.frame, best.plan, best.draft, best.signs))
    is_poor = best and (best.signs.faults > HALF or best.score < -CLEAR)
    is_sure = best and best.proposal.sure and best.signs.no_sort + best.signs.rare <= 1
    is_sure = is_sure or (best and options.blocks and len(best.draft.people) == 1)
    if not best or (is_poor and not (insisted or is_sure)):
        _refuse(lookalikes.what_rest_is(frame))
        raise _no_sort(best.signs if best else None)
    if not insisted and best.plan.layout != "grid":
        lookalikes.check_sorts(best.draft)
    doubts = (doubt for rival in ranked[1:] if (doubt := _question(best, rival)))
    doubt = next(doubts, best.proposal.doubt)
    if best.plan.layout == "grid":
        lookalikes.check_grid(best.frame, best.plan)
        doubt = doubt or doubt_about_ends(best.frame, best.plan)
    if best.plan.holds == "pile" and not (doubt or options.layout):
        doubt = doubt_about_piles(best.plan, best.draft, best.signs)
    if not (doubt or options.layout):
        doubt = doubt_about_reading(best.plan, best.draft, best.signs, options)
    return Guess(best.plan, best.draft, doubt)


def _of_notes(sheet: Sheet, plan: Plan, options: ImportOptions) -> Guess:
    draft = without_strangers(read(sheet, plan), lists_cards=True)
    if options.layout:
        return Guess(plan, draft)
    lookalikes.check_sorts(draft)
    if (signs := measure(draft, is_list=True)).faults > HALF:
        raise _no_sort(signs)
    doubt = doubt_about_piles(plan, draft, signs)
    return Guess(plan, draft, doubt or doubt_about_reading(plan, draft, signs, options))


def _refuse(kind: str) -> None:
    if kind:
        raise PilewiseError(f"It seems to be {kind}, not a sort. {_WANTED}")


def _no_sort(signs: Signs | None) -> PilewiseError:
    return PilewiseError(f"It does not seem to be a sort: {_fault(signs)}. {_WANTED}")


def _fault(signs: Signs | None) -> str:
    if not signs:
        return "no piles were found in it"
    faults = {
        "cards come again and again in one participant's piles": signs.twice,
        "each participant has one pile, or every card alone": signs.no_sort,
        "the participants have few cards in common": signs.rare,
    }
    worst = max(faults, key=faults.__getitem__)
    return f"read in the likeliest way, {worst}" if faults[worst] > FEW else "no layout fits it"


def _arrangements(sheet: Sheet, options: ImportOptions) -> Iterator[Arrangement]:
    table = Arrangement().of(sheet)
    blocks = find_blocks(table) if options.blocks is not False else ()
    blocks = blocks or ((Block("P1", 0, table.height),) if options.blocks else ())
    stacks = [blocks] if blocks else []
    if not (sheet.titles or (blocks and options.blocks)):
        stacks.append(())
    some = table.cells[:SAMPLE, :SAMPLE]
    labelled = table.each(lambda cell: LABEL_END.search(cell) and cell.count(" - ") < 2, some).sum(
        axis=1
    )
    for stack in stacks:
        if not options.turned:
            yield Arrangement(stack)
            if (labelled == 1).mean() > HALF:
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
        names = [n for n in LAYOUTS if chosen in (None, n) and LAYOUTS[n].suits(arrangement, table)]
        if chosen and arrangement == Arrangement():  # however little it seems to suit
            names = [chosen]
        frames = find_frames(table, options, bool(arrangement.blocks)) if names else []
        if arrangement != Arrangement():  # its headings may have become cells
            frames = [frame for frame in frames if frame.has_the_columns]
        for whole, name in product(frames, names):
            frame = whole if name == "grid" else whole.without_totals().without_practice()
            for proposal in LAYOUTS[name].propose(frame) if frame.body.height else ():
                progress(HALF)
                plan = replace(proposal.plan, arrangement=arrangement)
                if plan.having(plan.holds) and len((draft := read(sheet, plan)).card):
                    if not plan.rows or plan.holds == "card":
                        draft = without_strangers(draft, plan.holds == "card")
                    yield Candidate(frame, proposal, plan, draft, measure(draft, name != "grid"))


def _question(best: Candidate, rival: Candidate) -> Ambiguous | None:
    """About the first choice in which they differ, if the score leaves it open."""
    ours, theirs = _choices(best), _choices(rival)
    differences = [name for name in ours if name in theirs and ours[name] != theirs[name]]
    if not differences:
        return None
    name = differences[0]
    values = ours[name], theirs[name]
    if name in ("card", "pile") and best.plan.layout == "piles" and not best.plan.between_cards:
        name, values = "pile_labels", (True, False)  # after each pile's number
        if not all(map(is_number, best.draft.cards)):  # a second number is seldom a label
            differences[0] = name
    if not _is_close(best, rival, differences) or best.draft.piles() == rival.draft.piles():
        return None
    if name in _QUESTIONS and getattr(best.frame.options, name) is not None:
        return None  # it has been answered
    if name not in _QUESTIONS:
        columns = [(n, name, f"{name.capitalize()}s in {best.frame.title(n)}") for n in values]
        return best.frame.column_doubt("Its columns can be read in more than one way.", columns)
    titles = {key: layout.TITLE for key, layout in LAYOUTS.items()}
    words: dict[Any, str] = SWITCHES.get(name) or ORIENTATIONS | titles
    return Ambiguous(_QUESTIONS[name], answers(name, {value: words[value] for value in values}))


def _choices(candidate: Candidate) -> dict[str, Any]:
    """The options that would ask for this plan, and the columns of its main roles."""
    plan, shape = candidate.plan, candidate.plan.arrangement
    choices = {"layout": plan.layout, "blocks": bool(shape.blocks), "turned": shape.turned}
    choices["header"] = plan.header is not None
    if plan.layout == "grid":
        return choices | {"rows": plan.rows, "ids": bool(plan.having("card", "participant"))}
    if plan.layout == "piles":
        choices["pile_labels"] = bool(plan.having("pile"))
    roles = ("participant", "card", "pile")
    return choices | {role: own[0] for role in roles if (own := plan.having(role))}


def _is_close(best: Candidate, rival: Candidate, differences: list[str]) -> bool:
    if differences[0] == "pile_labels":  # without its first cards, a sort is as good a sort
        ours, theirs = (each.signs.faults + each.signs.unrecorded for each in (best, rival))
        return theirs <= ours + FEW / 2
    lead = best.score - rival.score
    # A header and IDs are proposed both ways only in a doubt that scores seldom settle.
    if differences in (["header"], ["ids"]):
        return lead < 2 * HEADING
    # Turned the wrong way round, a few piles still look like sorts.
    is_turned = differences[0] in ("rows", "participant") or differences[:2] == ["turned", "header"]
    is_against_the_names = rival.signs.names > best.signs.names + HALF
    return lead < CLEAR * (1 + is_turned) * (1 + (is_turned and is_against_the_names))
