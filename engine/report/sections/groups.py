"""Whether known groups, or conditions, differ."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from engine.analysis.chance import CLEAR, WEAK
from engine.analysis.groups.comparison import (
    PERMUTATIONS,
    Comparison,
    GroupOptions,
    differences,
)
from engine.analysis.groups.every_attribute import compare_as_chosen, compare_by_each
from engine.analysis.groups.places import shared_map, similarity_difference
from engine.analysis.strategies.groups import StrategyOptions, find_strategies
from engine.figures.groups import SHARED_MAP, difference_heatmap, shared_scatter
from engine.figures.pictures import Heatmap
from engine.model.errors import NotEnoughData
from engine.model.settings import options_of
from engine.report.parts import Figure, Job, Listing, Method, Part, Text, notes


def comparison(job: Job) -> Iterator[Part]:
    found, caution = compare_as_chosen(job.study, job.piles, progress=job.step(0, 0.2))
    every = None
    with suppress(NotEnoughData):
        every = compare_by_each(job.study, job.piles, progress=job.step(0.2, 0.3))
    job.settings[GroupOptions.key] = replace(options_of(job.study, GroupOptions), by=found.by)
    yield Text(f"{found.verdict.text} {caution}".strip())
    yield from notes(found.design.notes)
    if every and len(every.tested) > 1:
        caption = "Each attribute's p, alone and allowing for all that were tested (Holm)."
        yield Listing("Every attribute", every.table(), caption)
    if found.p is not None:
        yield Method(_method(found))
    yield Text(found.pile_verdict().text)
    yield Listing("Piles by group", found.pile_table(), f"The number of piles, by {found.by}.")
    strategies = find_strategies(job.piles, job.options(StrategyOptions))
    if strategies.count > 1:
        yield Text(found.strategy_verdict(strategies).text)
        caption = f"The sorts of each strategy group, by {found.by}."
        yield Listing("Strategies by group", found.strategy_table(strategies), caption)
    if not found.differs:
        yield Text("No picture of the differences is given, since it might be only noise.", "note")
        return
    named = differences(found, progress=job.step(0.3, 0.9))
    yield Text(named.sentence)
    yield Method(
        "A card was named if its pile-mates differed, and a pair if its similarity did (among "
        "people with like numbers of piles), by more than the largest difference among all cards "
        "or pairs in 95% of permutations."
    )
    if len(named.cards):
        yield Listing("Cards that differ", named.cards, "Cards whose pile-mates differ.", 12, 1)
    if len(named.pairs):
        caption = "Pairs that differ, with the share of each group that has them together."
        yield Listing("Pairs that differ", named.pairs, caption, 12, 2)
    for group, title in enumerate(found.titles[: 1 if len(found.titles) == 2 else None]):
        caption = f"Differences in similarity. Blue pairs are more often together for {title}."
        yield Figure(caption, partial(_heatmap, found, group))
    shared = shared_map(found, progress=job.step(0.9, 1))
    yield Figure(SHARED_MAP, lambda: shared_scatter(found, shared))
    yield Listing("Places by group", shared.table())


def _heatmap(found: Comparison, group: int) -> Heatmap:
    return difference_heatmap(found, similarity_difference(found, group), group)


def _method(found: Comparison) -> str:
    values = "ranks" if found.design.numbers is not None else "values"
    among = "within each person" if found.design.paired else "among people"
    return (
        f"Sorts were compared by {found.by}, permuting its {values} {among} {PERMUTATIONS} times. "
        "The p given is the larger from two kernels between different people: their double-centred "
        "chance-corrected Cramér's V², which discounts the number of piles, and the products of "
        "their standardised joined pairs, which discounts unrecorded cards. A difference counted "
        f"as clear at p ≤ {CLEAR:g} and as probable at p ≤ {WEAK:g}, without correction for any "
        "other attribute tried. The ranks of the numbers of piles, and membership of the strategy "
        "groups, were tested by the same permutations."
    )
