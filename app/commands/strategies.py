from argparse import ArgumentParser, Namespace

from app.commands.options import add_json, add_seed, positive
from app.commands.output import note, print_json, print_table
from app.commands.source import add_source, load_piles
from engine.analysis.strategies.detail import firmness_of
from engine.analysis.strategies.groups import StrategyOptions, find_strategies


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument(
        "--groups",
        type=positive,
        metavar="K",
        help="place everyone in one of K; by default the number is suggested, and 0 is atypical",
    )
    parser.add_argument("--no-firmness", action="store_true", help="skip the resampling")
    add_seed(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    piles, options = load_piles(arguments), StrategyOptions(arguments.groups, arguments.seed)
    result = find_strategies(piles, options)
    firmness = None if arguments.no_firmness or result.count == 1 else firmness_of(piles, options)
    note(result.verdict.text, *result.notes)
    if arguments.json:
        print_json(
            {
                "participants": result.participants,
                "group": result.group,
                "groups": result.count,
                "suggested": result.suggestion.count,
                "atypical": result.names(result.grouping.atypical),
                "firmness": firmness,
                "typicality": result.typicality,
                "evidence": result.verdict.evidence,
            }
        )
    else:
        print_table(result.table(firmness))
