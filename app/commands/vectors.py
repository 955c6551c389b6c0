from argparse import ArgumentParser, Namespace

from app.commands.options import add_json, add_ranking, positive
from app.commands.output import note, print_json, print_table
from app.commands.source import add_source, load_piles
from engine.analysis.vectors.bits import bit_text, vector_id
from engine.analysis.vectors.importance import important_pairs
from engine.analysis.vectors.ranking import VectorOptions, rank_vectors


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    add_ranking(parser)
    parser.add_argument(
        "--smallest-class",
        type=positive,
        default=0,
        metavar="N",
        help="also rank less balanced vectors",
    )
    parser.add_argument("--pairs", action="store_true", help="also rank the pairs by importance")
    add_json(parser)


def run(arguments: Namespace) -> None:
    options = VectorOptions(arguments.pool, arguments.smallest_class)
    piles = load_piles(arguments)
    ranking = rank_vectors(piles, options)
    vectors = ranking.vectors
    note(*ranking.notes)
    pairs = None
    if arguments.pairs:
        found = important_pairs(piles, options.pool)
        note(*found.notes)
        pairs = found.table().head(arguments.top)
    if not arguments.json:
        print_table(ranking.table(slice(arguments.top)), vectors.sentence)
        if pairs is not None:
            print_table(pairs, "\nThe most important pairs")
        return
    ranked = [
        {
            "id": str(vector_id(ranking.bits(place))),
            "bits": bit_text(ranking.bits(place)),
            "support": ranking.support[place],
            "pairs": vectors.pair_counts[row],
            "completed_only": not vectors.recorded[row],
        }
        for place, row in enumerate(ranking.rows[: arguments.top])
    ]
    print_json(
        {
            "vectors": len(vectors.words),
            "balanced": vectors.balanced_count,
            "with_inverse": vectors.with_inverse,
            "ranked": ranked,
            **({} if pairs is None else {"important_pairs": pairs.to_dict("records")}),
        }
    )
