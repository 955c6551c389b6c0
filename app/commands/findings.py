from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from app.commands.options import add_json
from app.commands.output import print_json
from app.commands.source import add_source, load_study, scope_with_notes
from engine.analysis.findings import findings, in_words


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    study = load_study(arguments)
    found = findings(study, scope_with_notes(study).piles)
    if arguments.json:
        print_json({"findings": list(map(asdict, found))})
    else:
        print(in_words(found))
