from argparse import ArgumentParser, Namespace

from app.commands.options import add_json
from app.commands.output import note, print_json, print_table, with_nulls
from app.commands.source import add_source, load_study, scope_with_notes
from engine.analysis.people.explanation import explain
from engine.model import values


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    piles = scope_with_notes(study := load_study(arguments)).piles
    found = explain(study, piles)
    result, names = found.following, list(values.known_of_cards(study, piles))
    note(*(verdict.text for verdict in found.verdicts), *result.notes)
    if not arguments.json:
        print_table(found.table())
        return
    score, p = (
        list(map(with_nulls, result.by_attribute(names, each))) for each in (result.score, result.p)
    )
    print_json({"participants": piles.participants, "attributes": names, "score": score, "p": p})
