from argparse import ArgumentParser, Namespace

from app.commands.options import add_json
from app.commands.output import note, print_json, print_table, with_nulls
from app.commands.source import add_source, load_study, scope_with_notes
from engine.analysis.clusters.categories import ONLY_NUMBERS, CategoryOptions, categories_of
from engine.model.errors import NotEnoughData
from engine.model.settings import with_options


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument(
        "--numbered", action="store_true", help="labels such as 2 mean the same for everyone"
    )
    add_json(parser)


def run(arguments: Namespace) -> None:
    study = load_study(arguments)
    if arguments.numbered:
        study = with_options(study, CategoryOptions(numbered=True))
    try:
        found = categories_of(study, scope_with_notes(study).piles)
    except NotEnoughData as error:
        if str(error) == ONLY_NUMBERS:
            raise NotEnoughData(f"{error} To say so, add --numbered.") from error
        raise
    note(found.verdict.text)
    if not arguments.json:
        print_table(found.category_table().drop(columns="its users"))
        return
    print_json(
        {
            "cards": found.cards,
            "categories": found.names,
            "counts": found.counts,
            "agreement": with_nulls(found.agreement),
            "users": found.users,
        }
    )
