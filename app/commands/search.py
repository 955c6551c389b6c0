from argparse import ArgumentParser, Namespace
from typing import Any

from app.commands.options import add_json, add_ranking, add_seed, positive
from app.commands.output import note, print_json, print_table
from app.commands.source import add_source, load_piles
from engine.analysis.search.all_splits import NO_EVIDENCE, SearchOptions, SplitList, search_splits
from engine.analysis.vectors.bits import bit_text, vector_id
from engine.analysis.vectors.pile_count import follows_pile_count


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    add_ranking(parser)
    sizes = parser.add_argument_group("the size of the smaller class")
    sizes.add_argument("--smallest-class", type=positive, default=1, metavar="N", help="at least N")
    sizes.add_argument("--at-most", type=positive, metavar="N", help="at most N")
    parser.add_argument("--worst", action="store_true", help="also list the worst splits")
    add_seed(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    piles = load_piles(arguments)
    options = SearchOptions(
        arguments.top, arguments.smallest_class, arguments.at_most, arguments.seed
    )
    search = search_splits(piles, arguments.pool, options)
    note(*search.notes, NO_EVIDENCE)
    if arguments.json:
        survey = search.survey
        result = {"splits": survey.space.count, "exact": survey.exact}
        worst = {"worst": _ranked(search.worst)} if arguments.worst else {}
        print_json({**result, "ranked": _ranked(search.best), **worst})
        return
    print_table(search.best.table(), search.survey.heading)
    print(f"\nRank 1: {follows_pile_count(piles, search.best.bits[0]).verdict.text}")
    if arguments.worst:
        print_table(search.worst.table(), "\nThe worst" + ("" if search.survey.exact else " found"))


def _ranked(splits: SplitList) -> list[dict[str, Any]]:
    return [
        {
            "id": str(vector_id(bits)),
            "bits": bit_text(bits),
            "support": support,
            "vector": vector or None,
            "pile_count_correlation": follows_pile_count(splits.piles, bits).correlation,
        }
        for bits, support, vector in zip(splits.bits, splits.support, splits.vector, strict=True)
    ]
