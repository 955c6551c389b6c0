from argparse import ArgumentParser, Namespace
from dataclasses import replace

from app.commands.options import add_json, add_seed
from app.commands.output import note, print_json
from app.commands.source import add_source, load_study
from engine.analysis.clusters.consensus import TOO_FEW_TO_RESAMPLE
from engine.analysis.clusters.consensus_piles import consensus_piles
from engine.analysis.clusters.pile_labels import labels_text
from engine.analysis.clusters.tree import ClusterOptions
from engine.analysis.summary import omissions
from engine.model.piles import Piles
from engine.model.settings import options_of


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument(
        "--stability", action="store_true", help="resample the participants to rate each pile"
    )
    add_seed(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    study = load_study(arguments)
    note(*omissions(study))
    options = replace(options_of(study, ClusterOptions), seed=arguments.seed)
    result = consensus_piles(Piles.of(study), options, arguments.stability, study.merged_labels)
    found = result.consensus
    note(*result.notes())
    if arguments.stability and not result.stability:
        note(TOO_FEW_TO_RESAMPLE)
    if arguments.json:
        print_json(
            {
                "cards": found.cards,
                "pile": found.numbers(),
                "mean_adjusted_rand": found.mean_adjusted_rand,
                "labels": [dict(labels) for labels in result.labels],
                "stability": result.stability and result.stability.piles,
            }
        )
        return
    print(f"Mean adjusted Rand with the participants: {found.mean_adjusted_rand:.6f}")
    for pile in range(found.count):
        print(f"\n{result.heading(pile)}")
        if result.labels[pile]:
            print(f"  Labels: {labels_text(result.labels[pile])}")
        print(f"  {', '.join(result.members(pile))}")
