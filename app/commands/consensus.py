from argparse import ArgumentParser, Namespace
from typing import Any

import numpy as np

from app.commands.options import add_json, add_seed, positive
from app.commands.output import note, print_json, with_nulls
from app.commands.source import add_source, load_study
from engine.analysis.clusters.consensus_piles import ConsensusPiles, consensus_piles
from engine.analysis.clusters.pile_labels import labels_text
from engine.analysis.clusters.tree import LINKAGES, ClusterOptions, dendrogram
from engine.analysis.scope import Scope, described, scope_of
from engine.analysis.summary import omissions
from engine.model.piles import Array, Piles


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument(
        "--stability", action="store_true", help="resample the participants to rate each pile"
    )
    parser.add_argument(
        "--linkage",
        choices=LINKAGES,
        default=LINKAGES[0],
        help="of the dendrogram; default %(default)s",
    )
    parser.add_argument(
        "--clusters",
        type=positive,
        default=0,
        metavar="K",
        help="cut it into K; by default, at its best",
    )
    add_seed(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    study = load_study(arguments)
    scope = scope_of(Piles.of(study))
    note(*omissions(study))
    if len(scope.decks) > 1:
        note(scope.separation)
    if scope.unseen:
        note(scope.unseen_note)
    options = ClusterOptions(arguments.linkage, arguments.clusters, arguments.seed)
    results = []
    for number, deck in enumerate(scope.decks, 1):
        result = consensus_piles(deck, options, arguments.stability, study.merged_labels)
        name = f"Deck {number}: " if len(scope.decks) > 1 else ""
        note(name + result.verdict.text, *result.consensus.notes())
        results.append(result)
    if arguments.json:
        print_json(_json(scope, results, options))
        return
    for number, (deck, result) in enumerate(zip(scope.decks, results, strict=True), 1):
        if len(results) > 1:
            print(f"\nDeck {number}: {described(deck)}")
        _print(result)


def _print(result: ConsensusPiles) -> None:
    print(f"Mean adjusted Rand with the participants: {result.consensus.mean_adjusted_rand:.6f}")
    for pile in range(result.consensus.count):
        print(f"\n{result.heading(pile)}")
        if result.labels[pile]:
            print(f"  Labels: {labels_text(result.labels[pile])}")
        print(f"  {', '.join(result.members(pile))}")


def _json(scope: Scope, results: list[ConsensusPiles], options: ClusterOptions) -> dict[str, Any]:
    """Piles and clusters are numbered on from one deck to the next."""
    cuts = [dendrogram(deck, options.linkage).cut(options.clusters) for deck in scope.decks]
    scores = [result.consensus.mean_adjusted_rand for result in results]
    sorts = [np.count_nonzero(deck.recorded.sum(axis=0) > 1) for deck in scope.decks]
    stability = np.concatenate([result.pile_stability for result in results])
    return {
        "cards": scope.cards,
        "pile": _by_card(scope, [result.consensus.pile for result in results]),
        "cluster": _by_card(scope, cuts),
        "deck": _by_card(scope, [np.zeros(deck.n, int) for deck in scope.decks]),
        "mean_adjusted_rand": np.average(scores, weights=sorts),
        "labels": [dict(labels) for result in results for labels in result.labels],
        "stability": with_nulls(stability) if any(r.stability for r in results) else None,
        "verdicts": [r.word(pile) or None for r in results for pile in range(r.consensus.count)],
    }


def _by_card(scope: Scope, groups_by_deck: list[Array]) -> list[int | None]:
    numbers: dict[str, int] = {}
    for deck, groups in zip(scope.decks, groups_by_deck, strict=True):
        first = max(numbers.values(), default=0) + 1
        placed = zip(deck.cards, groups.tolist(), strict=True)
        numbers |= {card: first + group for card, group in placed if group >= 0}
    return [numbers.get(card) for card in scope.cards]
