from argparse import ArgumentParser, Namespace

from app.commands.options import add_json
from app.commands.output import note, print_json
from app.commands.source import add_source, load_study
from engine.analysis.scope import described, scope_of
from engine.analysis.summary import count_study, omissions
from engine.model.piles import Piles


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    study = load_study(arguments)
    piles = Piles.of(study)
    counts, scope = count_study(piles), scope_of(piles)
    note(*omissions(study))
    if len(scope.decks) > 1:
        decks = (f"--deck {k}: {described(deck)}" for k, deck in enumerate(scope.decks, 1))
        note(scope.separation, *decks)
    if scope.unseen:
        note(scope.unseen_note)
    if arguments.json:
        print_json(counts)
    else:
        for name, count in counts.items():
            print(f"{name:<13}{count:>11,}")
