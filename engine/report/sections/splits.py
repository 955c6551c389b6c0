"""Which splits of the participants the data supports."""

from collections.abc import Iterator

from engine.analysis.search.all_splits import NO_EVIDENCE, TURNED, SearchOptions, search_splits
from engine.analysis.vectors.importance import MEANING, MOST_UNKNOWN, important_pairs
from engine.analysis.vectors.pile_count import follows_pile_count
from engine.analysis.vectors.ranking import VectorOptions, rank_vectors
from engine.figures.dcoeff_histogram import dcoeff_histogram
from engine.figures.splits import support_distribution
from engine.model.tables import Table
from engine.model.text import counted
from engine.report.parts import Figure, Job, Listing, Method, Part, Text, notes
from engine.report.sources import HEPTING

MOST_VECTORS = 20_000
WIDEST_BITS = 32  # more would not fit a page
POOLS = {
    "observed": "the distinct observed vectors",
    "completed": "the distinct vectors, after completing unknown ratings in every possible way",
    "balanced": "the distinct balanced vectors",
}


def vectors(job: Job) -> Iterator[Part]:
    options = job.options(VectorOptions)
    ranking = rank_vectors(job.piles, options, progress=job.step(0, 0.7))
    found = ranking.vectors
    yield Text(
        f"{found.sentence} A vector has a bit for each {job.piles.noun}, in the study's order: 0 "
        "for together and 1 for apart."
    )
    yield from notes(ranking.notes)
    yield Method(
        "Following Hepting and Almestadi (2013), each pair of cards was coded as a vector of one "
        "bit per sort. A split of the sorts was scored by its support: its mean "
        f"discernibility coefficient (Dcoeff) with {POOLS[options.pool]}. Dcoeff is the share of "
        "pairs of sorts that both vectors tell apart, out of the most that two vectors can.",
        (HEPTING,),
    )
    if found.refusal:
        yield Method(
            "Unknown ratings were too many to complete, so only fully recorded vectors were "
            "candidates, and each Dcoeff was averaged over the possible completions."
        )
    elif not job.piles.recorded.all():
        yield Method("A vector with unknown ratings was a candidate in each of its completions.")
    if not len(ranking):
        return
    most = MOST_VECTORS if job.tables_only else 10
    name = "Vectors" if len(ranking) <= most else f"Vectors, best {most:,}"
    caption = (
        f"The best of {counted(len(ranking), 'candidate')}, whose support runs from "
        f"{ranking.support[0]:.3f} (Max) to {ranking.support[-1]:.3f} (Min)."
        if len(ranking) > 1
        else "The only candidate."
    )
    yield Listing(
        name, _fitted(job, ranking.table_with_pairs(slice(most))), caption, card_columns=2
    )
    if len(ranking) > 1:
        extremes, crossing = ranking.extremes()
        caption = f"Max and Min. Their Dcoeff with each other is {crossing.dcoeff:.3f}."
        yield Listing("Max and Min", _fitted(job, extremes), caption)
        caption = f"How many {job.piles.noun}s are in each class of Max and of Min."
        yield Listing("Max against Min", crossing.table("Max", "Min"), caption)
    yield Figure(
        "The pool's vectors, by their Dcoeff with Max.",
        lambda: dcoeff_histogram(ranking.pool, ranking.bits(0)),
    )


def pairs_by_importance(job: Job) -> Iterator[Part]:
    found = important_pairs(job.piles, job.options(VectorOptions).pool, progress=job.progress)
    yield Text(MEANING)
    yield from notes(found.notes)
    yield Listing("Important pairs", found.table(), "The most important pairs.", 10, 2)
    yield Method(
        f"Pairs that at least {1 - MOST_UNKNOWN:.0%} of the sorts recorded were ranked by the "
        "support of their vectors."
    )


def every_split(job: Job) -> Iterator[Part]:
    piles, options = job.piles, job.options(SearchOptions).fitted(job.piles.m)
    pool = job.options(VectorOptions).pool
    search = search_splits(piles, pool, options, progress=job.step(0, 0.9))
    best, survey = search.best, search.survey
    yield from notes(search.notes)
    caption = f"{survey.heading}. “Follows piles” is the correlation with how finely people sorted."
    yield Listing("Best splits", _fitted(job, best.table()), caption, rows=20)
    link = follows_pile_count(piles, best.bits[0])
    yield Text(
        f"The first has a support of {best.support[0]:.4f}. {NO_EVIDENCE} {link.verdict.text}"
    )
    ranking = rank_vectors(piles, job.options(VectorOptions))
    if len(ranking) and best.place_of(top := ranking.bits(0)) == 0:
        yield Text(f"It is the same split as Max. {TURNED if top[0] else ''}".strip())
    yield Figure(
        "The distribution of support over the splits.",
        lambda: support_distribution(survey, [(best.support[0], "best")]),
    )
    caption = f"The share of the best splits in which each {piles.noun} stays on one side."
    yield Listing("Who keeps their side", best.loyalty_table(), caption)
    yield Listing("Worst splits", search.worst.table())
    yield Listing("Distribution of support", survey.table())
    sizes = ""
    if options.fewest > 1 or options.most:
        sizes = f" with {options.fewest} to {options.most or piles.m // 2} in the smaller class"
    yield Method(
        f"All {survey.space.count:,} splits{sizes} were scored."
        if survey.exact
        else f"The best splits{sizes} were sought by local search, which may miss the optimum."
    )


def _fitted(job: Job, table: Table) -> Table:
    too_wide = job.piles.m > WIDEST_BITS and not job.tables_only
    return table.drop(columns=["ID", "bits"]) if too_wide else table
