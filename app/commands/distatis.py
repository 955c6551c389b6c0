from argparse import ArgumentParser, Namespace

from app.commands.map_output import add_map_arguments, print_map
from app.commands.output import print_table
from app.commands.source import load_scope
from engine.analysis.maps.distatis import distatis
from engine.analysis.maps.mca import MapOptions
from engine.model.tables import make_table


def configure(parser: ArgumentParser) -> None:
    add_map_arguments(parser)


def run(arguments: Namespace) -> None:
    scope = load_scope(arguments)
    options = MapOptions(axes=arguments.axes, method="distatis", flipped=tuple(arguments.flip))
    piles, result = scope.piles, distatis(scope.piles, options.axes).flipped(options.flipped)
    print_map(
        scope, result, options, arguments, participants=piles.participants, weights=result.weights
    )
    if not arguments.json:
        weights = make_table({"participant": piles.participants, "weight": result.weights})
        print_table(weights, "\nWeights")
