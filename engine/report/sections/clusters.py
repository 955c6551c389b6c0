"""The dendrogram and the consensus sort."""

from collections.abc import Iterator

from engine.analysis.chance import doubts_about
from engine.analysis.clusters.consensus import STABILITY_RESAMPLES
from engine.analysis.clusters.consensus_piles import VERDICTS, consensus_piles
from engine.analysis.clusters.tree import ClusterOptions, dendrogram
from engine.figures.card_tree import tree_picture
from engine.model.text import counted
from engine.report.parts import Figure, Job, Listing, Method, Part, Text, notes
from engine.report.sources import COURCOUX, HUBERT


def tree(job: Job) -> Iterator[Part]:
    options = job.options(ClusterOptions)
    found = dendrogram(job.piles, options.linkage, progress=job.progress)
    yield Text(found.sentence(options.clusters))
    yield from notes(found.notes() + doubts_about(job.piles, "tree"))
    linkage = f"{options.linkage.replace('ward', 'Ward')} linkage"
    cut = f"cut into {counted(int(found.cut(options.clusters).max()) + 1, 'cluster')}"
    yield Figure(
        f"The cards by {linkage}, {cut} at the dashed line.",
        lambda: tree_picture(found, options.clusters),
        min(21, 4 + 0.4 * len(found.rows)),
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
    caption = "The piles. Stability is how well a pile comes back under resampling, up to 1."
    yield Listing("Consensus piles", found.table(), caption, rows=100)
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
            f"{doubtful:g}. A card that was alone in its pile, but that at least half of the sorts "
            "put with others, was said to have no agreed home."
        )
