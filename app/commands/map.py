from argparse import ArgumentParser, Namespace

from app.commands.map_output import add_map_arguments, print_map
from app.commands.output import print_table
from app.commands.source import load_scope
from engine.analysis.maps.loadings import pile_loadings
from engine.analysis.maps.mca import SCALES, MapOptions, map_cards


def configure(parser: ArgumentParser) -> None:
    add_map_arguments(parser)
    parser.add_argument(
        "--lambda", dest="lam", type=float, default=0.0, metavar="L", help="0 (MCA) to 1"
    )
    parser.add_argument(
        "--standardized",
        "--standardised",
        action="store_true",
        help="divide each participant's weight by their number of piles",
    )
    scales = "; ".join(f"{name}: {meaning}" for name, meaning in SCALES.items())
    parser.add_argument("--scale", choices=SCALES, default="usual", help=scales)
    parser.add_argument(
        "--slides-scale",
        action="store_const",
        dest="scale",
        const="loadings",
        help="--scale loadings",
    )
    parser.add_argument("--loadings", action="store_true", help="also list each pile's loadings")


def run(arguments: Namespace) -> None:
    options = MapOptions(
        arguments.lam,
        arguments.standardized,
        arguments.axes,
        arguments.scale,
        flipped=tuple(arguments.flip),
    )
    scope = load_scope(arguments)
    result = map_cards(scope.piles, options)
    if not arguments.loadings:
        print_map(scope, result, options, arguments)
        return
    table = pile_loadings(scope.piles, options).table(tuple(range(options.axes)))
    print_map(scope, result, options, arguments, loadings=table.to_dict("records"))
    if not arguments.json:
        print_table(table, "\nLoadings")
