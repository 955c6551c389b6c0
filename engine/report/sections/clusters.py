"""The dendrogram, the consensus sort, the proposed structure and the categories."""

from collections.abc import Iterator

from engine.analysis.chance import doubts_about
from engine.analysis.clusters.categories import AGREEMENT, CategoryOptions, categories_of
from engine.analysis.clusters.consensus import STABILITY_RESAMPLES, consensus
from engine.analysis.clusters.consensus_piles import VERDICTS, consensus_piles
from engine.analysis.clusters.pile_labels import has_labels
from engine.analysis.clusters.structure import LEAST_BACKING, proposed_structure
from engine.analysis.clusters.tree import ClusterOptions, dendrogram
from engine.figures.card_tree import named_tree
from engine.figures.categories import category_heatmap
from engine.figures.pile_sheet import consensus_sheet, structure_sheet
from engine.model.text import counted
from engine.report.parts import Figure, Job, Listing, Method, Part, Text, notes
from engine.report.sources import COURCOUX, HUBERT

HOMES = Method(
    "A sort backed a card's place in a pile if, leaving the card aside, most of the sort's pile "
    "lay in that pile, or most of that pile in the sort's. A card had no agreed home if no "
    f"pile had the backing of {LEAST_BACKING:.0%}, or if it was alone in its pile and at least "
    "half of the sorts put it with others."
)
NAMES = Method(
    "A pile or cluster was named by the participants' label whose piles overlapped it most (summed "
    "Jaccard index), with no label used twice."
)


def tree(job: Job) -> Iterator[Part]:
    options = job.options(ClusterOptions)
    found = dendrogram(job.piles, options.linkage, progress=job.progress)
    yield Text(found.sentence(options.clusters))
    yield from notes(found.notes() + doubts_about(job.piles, "tree"))
    linkage = f"{options.linkage.replace('ward', 'Ward')} linkage"
    cut = f"cut into {counted(int(found.cut(options.clusters).max()) + 1, 'cluster')}"
    yield Figure(
        f"The cards by {linkage}, {cut} at the dashed line.",
        lambda: named_tree(job.piles, found, options.clusters, job.study.merged_labels),
    )
    yield Listing("Clusters", found.table(options.clusters))
    how = (
        "as chosen by hand"
        if options.clusters
        else "where its mean adjusted Rand index with the sorts was highest"
    )
    yield Method(
        f"The cards were clustered on their similarity by {linkage}, and the tree {cut}, {how}."
    )
    if found.estimated_pairs:
        yield Method(
            f"For {counted(found.estimated_pairs, 'pair')} that nobody recorded, similarity was "
            "estimated from each card's similarity to the other's neighbours."
        )


def consensus_sort(job: Job) -> Iterator[Part]:
    found = consensus_piles(
        job.piles, job.options(ClusterOptions), True, job.study.merged_labels, progress=job.progress
    )
    yield Text(found.sentence)
    yield Text(found.verdict.text, "" if found.verdict.is_clear else "note")
    yield from notes(found.consensus.notes())
    caption = "The piles. In brackets: how well a pile comes back under resampling, up to 1."
    yield Figure(caption, lambda: consensus_sheet(job.study, found).with_at_most(job.most_cards))
    yield Listing("Consensus piles", found.table())
    yield Listing("Consensus cards", found.card_table())
    yield Method(
        "A consensus sort (Courcoux, Faye and Qannari, 2014) was sought by local search, to "
        "maximise the mean adjusted Rand index (Hubert and Arabie, 1985) with the sorts, each on "
        "the cards that it recorded.",
        (COURCOUX, HUBERT),
    )
    if found.stability:
        (stable, _), (doubtful, _), _ = VERDICTS
        yield Method(
            f"A pile's stability was its mean Jaccard index over {STABILITY_RESAMPLES} bootstrap "
            f"resamples of the participants: stable from {stable:g}, and doubtful from "
            f"{doubtful:g}."
        )
    yield HOMES
    if has_labels(job.piles):
        yield NAMES


def structure(job: Job) -> Iterator[Part]:
    found = proposed_structure(job.study, job.piles)
    best = consensus(job.piles, job.options(ClusterOptions).seed, progress=job.progress)
    yield Text(found.sentence(best.mean_adjusted_rand))
    sheet = structure_sheet(job.study, found).with_at_most(job.most_cards)
    yield Figure("The proposed piles, each with its best backed cards first.", lambda: sheet)
    yield Listing("Proposed structure", found.table())
    yield Method(
        f"A structure of {counted(len(found.names), 'pile')} was proposed by the researcher, who "
        "started from a computed grouping and could rename piles and move cards. It was compared "
        "with the sorts by its mean adjusted Rand index (Hubert and Arabie, 1985). Since it was "
        "made with these sorts in view, that figure is no independent test.",
        (HUBERT,),
    )
    yield HOMES


def categories(job: Job) -> Iterator[Part]:
    found, percentages = (
        categories_of(job.study, job.piles),
        job.options(CategoryOptions).percentages,
    )
    yield Text(found.verdict.text)
    caption = "Where each card went, ordered so that popular placements form blocks."
    yield Figure(caption, lambda: category_heatmap(job.piles, found, percentages))
    table = found.category_table()
    shown = table if job.tables_only else table.drop(columns=["its cards", "its users"])
    yield Listing("Categories", shown, f"The most used categories. {AGREEMENT}")
    if job.tables_only:
        yield Listing("Category counts", found.table())
        yield Listing("Category percentages", found.table(percentages=True))
        yield Listing("Where cards went", found.card_table())
    merged = len({name for _, name in job.study.merged_labels})
    yield Method(
        "Labels were parted at semicolons, and those that only numbered a pile were left out "
        "unless the settings say otherwise. "
        "Labels that differed only in capitals or spacing were counted as one category"
        f"{f', and others were merged into {merged:,} categories by hand' if merged else ''}. A "
        "card's percentages are of the sorts that recorded it. A category's agreement is its "
        "placements over the number that its users would have made if each had put there every "
        "one of its cards that they recorded."
    )
