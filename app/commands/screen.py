from argparse import ArgumentParser, Namespace

from app.commands.options import add_json
from app.commands.output import note, print_json, print_table, with_nulls
from app.commands.source import add_source, load_study, scope_with_notes
from engine.analysis.people.screening import screen


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    study = load_study(arguments)
    found = screen(study, scope_with_notes(study).piles)
    note(found.verdict.text, *found.notes, found.culture.verdict.text)
    if arguments.json:
        print_json(
            {
                "participants": found.participants,
                "flags": found.flags,
                "competence": with_nulls(found.culture.competence),
                "ratio": with_nulls([found.culture.ratio])[0],
            }
        )
    else:
        print_table(found.table())
