"""The report's sections, in order. Each is a function from a Job to its parts."""

from collections.abc import Callable, Iterator
from functools import partial

from engine.analysis.maps.methods import METHODS
from engine.report.parts import Job, Part
from engine.report.sections import (
    clusters,
    groups,
    maps,
    pairs,
    people,
    rules,
    splits,
    strategies,
    study,
)

SECTIONS: dict[str, Callable[[Job], Iterator[Part]]] = {
    "The study": study.overview,
    "Reliability": people.enough,
    "A second look": people.second_look,
    "Pairs": pairs.heatmap,
    "Vectors": splits.vectors,
    "Important pairs": splits.pairs_by_importance,
    "Every split": splits.every_split,
    "Rules": rules.checks,
    "A smaller deck": rules.deck,
    "Agreement between participants": strategies.agreement,
    "Strategies": strategies.groups,
    "What they sorted on": people.sorted_on,
    "Groups": groups.comparison,
    **{method.section: partial(maps.by_method, key) for key, method in METHODS.items()},
    "The choice of λ": maps.choice_of_lambda,
    "Dendrogram": clusters.tree,
    "Consensus sort": clusters.consensus_sort,
}
