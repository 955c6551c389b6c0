"""The dendrogram and the consensus sort."""

from collections.abc import Iterator

from engine.analysis.clusters.consensus import STABILITY_RESAMPLES, TOO_FEW_TO_RESAMPLE
from engine.analysis.clusters.consensus_piles import consensus_piles
from engine.analysis.clusters.tree import ClusterOptions, dendrogram
from engine.figures.card_tree import tree_picture
from engine.model.text import counted
from engine.report.parts import Figure, Job, Listing, Method, Part, Text, notes
from engine.report.sources import COURCOUX, HUBERT


def tree(job: Job) -> Iterator[Part]:
    options = job.options(ClusterOptions)
    found = dendrogram(job.piles, options.linkage, progress=job.progress)
    yield from notes(found.notes())
    linkage = f"{options.linkage.replace('ward', 'Ward')} linkage"
    cut = f"cut into {counted(int(found.cut(options.clusters).max()) + 1, 'cluster')}"
    yield Figure(
        f"The cards by {linkage}, {cut} at the dashed line.",
        lambda: tree_picture(found, options.clusters),
        min(21, 4 + 0.4 * len(found.rows)),
    )
    yield Listing("Clusters", found.table(options.clusters))
    yield Method(f"The cards were clustered on their similarity by {linkage}, and the tree {cut}.")


def consensus_sort(job: Job) -> Iterator[Part]:
    found = consensus_piles(
        job.piles, job.options(ClusterOptions), True, job.study.merged_labels, progress=job.progress
    )
    best = found.consensus
    yield Text(
        f"The sort that agrees best with everyone has {counted(best.count, 'pile')}, and a mean "
        f"adjusted Rand index of {best.mean_adjusted_rand:.3f}."
    )
    yield from notes(found.notes() + [TOO_FEW_TO_RESAMPLE] * (not found.stability))
    caption = "The piles. Stability is how well a pile comes back under resampling, up to 1."
    yield Listing("Consensus piles", found.table(), caption, rows=100)
    yield Listing("Consensus cards", found.card_table())
    resampling = (
        f" A pile's stability was its mean Jaccard index over {STABILITY_RESAMPLES} bootstrap "
        "resamples of the participants."
    )
    yield Method(
        "A consensus sort (Courcoux, Faye and Qannari, 2014) was sought by local search, to "
        "maximise the mean adjusted Rand index (Hubert and Arabie, 1985) with the participants' "
        f"sorts.{resampling * bool(found.stability)}",
        (COURCOUX, HUBERT),
    )
