"""Whether the people are enough, whose sorts stand out, and what they sorted on."""

from collections.abc import Iterator

from engine.analysis.people import following, strays
from engine.analysis.people.culture import USUAL_RATIO, self_agreement
from engine.analysis.people.explanation import LEVEL, explain
from engine.analysis.people.reliability import CAVEAT, EnoughOptions, reliability
from engine.analysis.people.screening import ALONE, COMPETENCE, IN_ONE_PILE, screen
from engine.analysis.strategies.groups import StrategyOptions
from engine.figures.people import RELIABILITY, explanation_heatmap, reliability_chart
from engine.report.parts import Figure, Job, Listing, Method, Part, Text, notes
from engine.report.sources import ROMNEY


def enough(job: Job) -> Iterator[Part]:
    found, level = reliability(job.piles, progress=job.progress), job.options(EnoughOptions).level
    yield Text(f"{found.verdict(level).text} {CAVEAT}")
    yield Figure(RELIABILITY, lambda: reliability_chart(found, level))
    yield Listing("Reliability", found.table(level))
    yield Method(
        "Reliability is the expected correlation between the pair similarities of two independent "
        "studies. It came from the intraclass correlation of joining a pair, net of each sort's "
        "own rate of joining, by the Spearman-Brown formula with allowance for unrecorded cards "
        "and repeated sorts; its interval came from a jackknife over people."
    )


def second_look(job: Job) -> Iterator[Part]:
    found = screen(job.study, job.piles, progress=job.progress)
    yield Text(found.verdict.text)
    yield from notes(found.notes)
    yield Text(found.culture.verdict.text)
    caption = f"Flags and competence. {COMPETENCE}"
    yield Listing("Second look", found.table(), caption, rows=max(10, sum(map(bool, found.flags))))
    tested = (
        f", or if it beat {strays.SHUFFLES} shuffles of its cards (at p ≤ {strays.LEVEL:g}) "
        f"neither in agreeing with the others as a whole nor with the closest {strays.CLOSEST}"
    )
    yield Method(
        f"A sort was flagged if {IN_ONE_PILE:.0%} of its cards lay in one pile or {ALONE:.0%} "
        "alone, if it repeated another sort, followed the deck's order or took under a quarter of "
        f"the median time{'' if found.notes else tested}. Flags excluded nobody."
    )
    if found.culture.verdict.evidence != "unknown":
        yield Method(
            "Cultural consensus (Romney, Weller and Batchelder, 1986) came from iterated principal "
            "axes of the correlations between the sorts' joined pairs, with the first loading as "
            f"competence and a ratio of eigenvalues above {USUAL_RATIO} as one shared pattern.",
            (ROMNEY,),
        )
    if job.piles.people < job.piles.m:
        repeated = self_agreement(job.study, job.piles)
        yield Text(repeated.sentence)
        yield Listing("Repeated sorts", repeated.table, "Each person's mean adjusted Rand.")


def sorted_on(job: Job) -> Iterator[Part]:
    found = explain(job.study, job.piles, job.options(StrategyOptions), progress=job.progress)
    yield from (Text(verdict.text) for verdict in found.verdicts)
    yield from notes(found.following.notes)
    caption = f"How closely each sort follows each attribute of the cards. {following.READING}"
    yield Figure(caption, lambda: explanation_heatmap(found))
    yield Listing("Sorted on", found.table())
    yield Method(
        "For each sort and attribute of the cards, the other attributes were regressed out of "
        "both, and the share of the attribute's remaining variance that the piles explained was "
        f"corrected for chance and tested by up to {following.PERMUTATIONS} permutations. A group "
        f"was said to sort on an attribute if half of its people reached p ≤ {LEVEL:g} divided by "
        "the number of attributes, and possibly to do so if a quarter did, or half reached "
        f"p ≤ {LEVEL:g}. The counts given are of those at p ≤ {LEVEL:g}."
    )
