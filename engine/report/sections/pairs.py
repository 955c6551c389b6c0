"""Which cards go together."""

from collections.abc import Iterator

from engine.analysis.closest import closest_pairs
from engine.analysis.pairs import PairOptions, count_pairs
from engine.figures.pair_heatmap import pair_heatmap
from engine.model import values
from engine.report.parts import Figure, Job, Listing, Method, Part, Text


def heatmap(job: Job) -> Iterator[Part]:
    piles, options = job.piles, job.options(PairOptions)
    counts = count_pairs(piles, progress=job.step(0, 0.5))
    person = piles.participants[piles.column_of(options.participant) or 0]
    shown = {
        "counts": f"How many {piles.noun}s have each pair of cards together",
        "three-way": f"Pairs that are unlike (similarity below {options.unlike_below:g}), alike "
        f"(above {options.alike_above:g}) or disputed",
        "participant": f"The pairs that {person} put together",
    }.get(options.view, "The similarity of each pair of cards")
    order = "ordered so that clusters show" if options.clustered else "in the deck's order"
    attributes = values.of_cards(job.study, piles)
    order = f"in blocks by {options.by}" if options.by in attributes else order
    yield Text(closest_pairs(piles).text)
    yield Figure(f"{shown}, {order}.", lambda: pair_heatmap(piles, options, attributes))
    if job.tables_only:
        yield Listing("Pair counts", counts.table(counts=True))
        yield Listing("Similarity", counts.table())
    yield Method(
        "The similarity of two cards was the share of sorts that had them in one pile, among those "
        "in which both were recorded."
    )
