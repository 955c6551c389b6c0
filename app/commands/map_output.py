"""Asking for a map and printing it, whichever method makes it."""

from argparse import ArgumentParser, Namespace

from app.commands.options import add_axes, add_json
from app.commands.output import note, print_json, print_table
from app.commands.source import add_source
from engine.analysis.chance import doubts_about
from engine.analysis.maps.chosen import map_notes
from engine.analysis.maps.mca import CardMap, MapOptions
from engine.analysis.maps.methods import method_of
from engine.analysis.scope import Scope


def add_map_arguments(parser: ArgumentParser) -> None:
    add_source(parser)
    add_axes(parser)
    add_json(parser)


def print_map(
    scope: Scope, result: CardMap, options: MapOptions, arguments: Namespace, **more_json: object
) -> None:
    note(*doubts_about(scope.piles, "map"), *map_notes(result, options, range(options.axes)))
    if arguments.json:
        rows = dict(zip(result.cards, result.coordinates.tolist(), strict=True))
        rows |= dict.fromkeys(scope.unseen, [None] * len(result.eigenvalues))
        cards = [card for card in scope.cards if card in rows]
        print_json(
            {
                "cards": cards,
                "eigenvalues": result.eigenvalues,
                "shares": result.shares,
                "coordinates": [rows[card] for card in cards],
                **more_json,
            }
        )
    else:
        axes = zip(result.eigenvalues, result.shares, strict=True)
        heading = ", ".join(f"{value:.6g} ({share:.1%})" for value, share in axes)
        print_table(
            result.table(), "" if method_of(options).has_stress else f"Eigenvalues: {heading}"
        )
