from argparse import ArgumentParser, Namespace

from app.commands.map_output import add_map_arguments, print_map
from app.commands.source import load_scope
from engine.analysis.maps.mca import MapOptions
from engine.analysis.maps.mds import mds


def configure(parser: ArgumentParser) -> None:
    add_map_arguments(parser)


def run(arguments: Namespace) -> None:
    scope = load_scope(arguments)
    options = MapOptions(axes=arguments.axes, method="mds", flipped=tuple(arguments.flip))
    result = mds(scope.piles, options.axes).flipped(options.flipped)
    print_map(scope, result, options, arguments, stress=result.stress)
