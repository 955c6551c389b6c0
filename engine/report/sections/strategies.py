"""Who sorts like whom, and by what."""

from collections.abc import Iterator

from engine.analysis.agreement import MEASURES, AgreementOptions
from engine.analysis.maps.chosen import map_notes
from engine.analysis.maps.mca import MapOptions
from engine.analysis.maps.methods import method_of
from engine.analysis.strategies import evidence
from engine.analysis.strategies.detail import firmness_of, group_map, group_piles, telling_pairs
from engine.analysis.strategies.fit import LEAST_TYPICAL, SMALLEST_GROUP
from engine.analysis.strategies.groups import Strategies, StrategyOptions, find_strategies
from engine.figures.card_map import map_scatter
from engine.figures.map_layers import plain_layers
from engine.figures.pile_sheet import consensus_sheet
from engine.figures.strategies import agreement_heatmap, participant_map
from engine.model.errors import NotEnoughData
from engine.model.progress import Progress, stage
from engine.model.text import counted, listed
from engine.report.parts import Figure, Job, Listing, Method, Part, Text, notes
from engine.report.sources import DEIBEL, HUBERT

CITED = {
    "adjusted Rand": ("the adjusted Rand index (Hubert and Arabie, 1985)", HUBERT),
    "edit distance": ("edit distance (Deibel, Anderson and Anderson, 2005)", DEIBEL),
}


def agreement(job: Job) -> Iterator[Part]:
    piles, measure = job.piles, job.options(AgreementOptions).measure
    piles.require(participants=2)
    if job.tables_only:
        for name, compare in MEASURES.items():
            yield Listing(name[0].upper() + name[1:], compare(piles, progress=job.progress).table())
        return
    found, (words, source) = MEASURES[measure](piles, progress=job.step(0, 0.5)), CITED[measure]
    if len(others := found.between_people):
        yield Text(
            f"Between two people's sorts, {measure} is {others.mean():.3g} on average, and runs "
            f"from {others.min():.3g} to {others.max():.3g}."
        )
    yield Method(f"Two sorts were compared by {words}, on the cards that both recorded.", (source,))
    result = find_strategies(piles, job.options(StrategyOptions), progress=job.step(0.5, 1))
    caption = "Agreement, ordered by group. The brighter a cell, the more alike the two sorts."
    yield Figure(caption, lambda: agreement_heatmap(found, result))


def groups(job: Job) -> Iterator[Part]:
    piles, options = job.piles, job.options(StrategyOptions)
    result = find_strategies(piles, options, progress=job.step(0, 0.2))
    several = result.count > 1
    yield Text(result.verdict.text)
    yield from notes(result.notes)
    caption = f"The {piles.noun}s. They lie close when they sort on the same features."
    yield Figure(caption, lambda: participant_map(result))
    for group in range(result.count if several else 0):
        members = result.names(result.group == group + 1)
        yield Text(f"Group {group + 1}: {listed(members, 40)}.")
    yield from map(Method, _methods(result))


def each_group(job: Job) -> Iterator[Part]:
    piles, options = job.piles, job.options(StrategyOptions)
    result = find_strategies(piles, options, progress=job.step(0, 0.2))
    several = result.count > 1
    firmness = firmness_of(piles, options, progress=job.step(0.2, 0.5)) if several else None
    caption = "The groups, where 0 is none. Typicality is the mean adjusted Rand with one's group."
    if several:
        caption += " Firmness is how often one lands in it again under resampling."
        yield Method("Firmness came from regrouping subsamples of the cards and participants.")
    yield Listing("Strategies", result.table(firmness).iloc[result.order], caption, rows=150)
    if result.suggestion.evidence:
        caption = "The evidence for each number of groups, on its two least distinct groups."
        yield Listing("Number of groups", result.suggestion.table(), caption)
    for group in range(result.count if several else 0):
        start = 0.5 + 0.5 * group / result.count
        yield from _group(job, result, group, job.step(start, start + 0.5 / result.count))


def _methods(result: Strategies) -> Iterator[str]:
    yield (
        "Sorts were grouped by k-means on the directions of their principal-axis loadings, from a "
        "matrix of chance-corrected Cramér's V² on the cards that both sorts recorded, which "
        "discounts differences in the number of piles."
    )
    yield (
        "Two groups counted as distinct on three measures. Separation, the between-groups share of "
        "the variance along the line through their centres, had to reach "
        f"{evidence.LEAST_SEPARATION:g}. Both it and prominence, the same share in the plane of "
        f"most variation, had to exceed what all but {evidence.CHANCE:.0%} of simulated single "
        f"groups of that size give ({evidence.CHANCE_AMONG_SEVERAL:.0%} among three or more "
        "groups). Overlap, their association with each other over that within them, had to be at "
        f"most {evidence.MOST_OVERLAP:g} ({evidence.MOST_OVERLAP_IF_SHARP:g} if separation reached "
        f"{evidence.SHARP_SEPARATION:g}). Failing that, a separation of "
        f"{evidence.LEAST_SEPARATION:g} with an overlap of at most "
        f"{evidence.MOST_OVERLAP_IF_POSSIBLE:g} counted as possibly two groups, if the mean "
        f"association exceeded {evidence.STANDARD_ERRORS} standard errors."
    )
    how = "set by hand" if result.asked else "the largest at which every two groups were distinct"
    yield f"The number of groups ({result.count}) was {how}."
    if odd := int(result.grouping.atypical.sum()):
        fate = "placed in the nearest group" if result.asked else "set aside from the groups"
        yield (
            f"Atypical sorts ({odd:,} of {len(result.participants):,}), whose association with "
            f"their group was under {LEAST_TYPICAL:.0%} of its median, or which would have formed "
            f"one of fewer than {SMALLEST_GROUP} people, were {fate}; "
            "they stayed in every other analysis."
        )


def _group(job: Job, result: Strategies, group: int, progress: Progress) -> Iterator[Part]:
    name, members = f"Group {group + 1}", result.names(result.grouping.members[:, group])
    yield Text(f"{name}: {counted(len(members), result.noun)}", "heading")
    pairs = telling_pairs(job.piles, result, group, progress=stage(progress, 0, 0.5))
    caption = (
        f"The pairs that most tell {name.lower()} from the others, with the share of sorts that "
        "have them together here and elsewhere. Picked as extremes, they overstate the difference."
    )
    yield Listing(f"{name} telling pairs", pairs.table(), caption, rows=8, card_columns=2)
    try:
        own = group_piles(job.piles, result, group, job.study.merged_labels)
        yield from map(Text, filter(None, [own.labels]))
        table = own.consensus.table().drop(columns=["stability", "verdict"])
        yield Listing(f"{name} piles", table)
        sheet = consensus_sheet(job.study, own.consensus).with_at_most(job.most_cards)
        yield Figure(f"The consensus of {name.lower()}.", lambda: sheet)
        options = job.options(MapOptions)
        found = group_map(job.piles, result, group, options, progress=stage(progress, 0.5, 1))
    except NotEnoughData as error:
        yield Text(str(error), "note")
        return
    yield from notes(map_notes(found, options))
    layers = plain_layers(job.study, job.piles)
    caption = f"The cards for {name.lower()} alone, by {method_of(options).words(options)}."
    yield Figure(caption, lambda: map_scatter(found, layers=layers))
    yield Listing(f"{name} map", found.table())
