"""The report's sections, in order. Each is a function from a Job to its parts."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, NamedTuple

from engine.analysis.clusters.pile_labels import has_labels
from engine.analysis.maps.mca import MapOptions
from engine.analysis.maps.methods import METHODS, method_of
from engine.model import values
from engine.model.piles import Piles
from engine.model.proposal import proposed_piles
from engine.model.settings import Options, options_of
from engine.model.study import Study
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

MOST_CARDS_IN_A_TREE = 150  # for the short report: beyond this, its names take pages


@dataclass(frozen=True)
class ReportOptions(Options):
    """How the sections differ from the usual ones, which follow the study."""

    key: ClassVar[str] = "report"
    added: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()


class Section(NamedTuple):
    parts: Callable[[Job], Iterator[Part]]
    is_usual: Callable[[Study, Piles], object] = lambda study, piles: False


def _always(study: Study, piles: Piles) -> bool:
    return True


def _is_on_the_page(key: str, study: Study, piles: Piles) -> bool:
    return method_of(options_of(study, MapOptions)) is METHODS[key]


SECTIONS = {
    "Findings": Section(study.all_findings, _always),
    "The study": Section(study.overview, _always),
    "Pairs": Section(pairs.heatmap, _always),
    **{
        method.section: Section(partial(maps.by_method, key), partial(_is_on_the_page, key))
        for key, method in METHODS.items()
    },
    "Details of the maps": Section(maps.details),
    "The choice of λ": Section(maps.choice_of_lambda),
    "Consensus sort": Section(clusters.consensus_sort, _always),
    "Dendrogram": Section(clusters.tree, lambda _, piles: piles.n <= MOST_CARDS_IN_A_TREE),
    "Proposed structure": Section(clusters.structure, lambda study, _: proposed_piles(study)),
    "Categories": Section(clusters.categories, lambda _, piles: has_labels(piles)),
    "Strategies": Section(strategies.groups, _always),
    "Each strategy": Section(strategies.each_group),
    "What they sorted on": Section(people.sorted_on, values.known_of_cards),
    "Agreement between participants": Section(strategies.agreement),
    "Groups": Section(groups.comparison, values.of_sorts),
    "Reliability": Section(people.enough, _always),
    "A second look": Section(people.second_look),
    "Vectors": Section(splits.vectors),
    "Important pairs": Section(splits.pairs_by_importance),
    "Every split": Section(splits.every_split),
    "Rules": Section(rules.checks),
    "A smaller deck": Section(rules.deck),
}


def usual_sections(study: Study, piles: Piles) -> list[str]:
    """A report that is short enough to send."""
    return [title for title, section in SECTIONS.items() if section.is_usual(study, piles)]


def chosen_sections(study: Study, piles: Piles) -> list[str]:
    options, usual = options_of(study, ReportOptions), usual_sections(study, piles)
    return [t for t in SECTIONS if t in (*usual, *options.added) and t not in options.dropped]


def choosing(study: Study, piles: Piles, wanted: Collection[str]) -> ReportOptions:
    usual = usual_sections(study, piles)
    added = tuple(title for title in wanted if title not in usual)
    return ReportOptions(added, tuple(title for title in usual if title not in wanted))
