from argparse import ArgumentParser, Namespace

from app.commands.options import add_json, add_seed
from app.commands.output import note, print_json, print_table, with_nulls
from app.commands.source import add_source, load_study, scope_with_notes
from engine.analysis.groups.comparison import GroupOptions, attribute_meant, compare, differences


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument(
        "--by", required=True, metavar="ATTRIBUTE", help="of the participants, or “condition”"
    )
    parser.add_argument(
        "--as", dest="read_as", choices=("groups", "number"), default="", help="how to read numbers"
    )
    add_seed(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    piles = scope_with_notes(study := load_study(arguments)).piles
    options = GroupOptions(
        attribute_meant(study, piles, arguments.by), arguments.seed, arguments.read_as
    )
    found = compare(study, piles, options)
    named = differences(found)
    note(*found.design.notes)
    if arguments.json:
        note(found.verdict.text)
        print_json(
            {
                "groups": found.design.names,
                "people": found.design.sizes,
                "numeric": found.design.numbers is not None,
                "paired": found.design.paired,
                "p": found.p,
                "evidence": found.verdict.evidence,
                "overlap": with_nulls([found.overlap])[0],
                "cards": named.cards["card"].to_numpy(),
                "pairs": named.pairs[["card", "other card"]].to_numpy(),
            }
        )
        return
    print(found.verdict.text)
    print_table(found.pile_table(), f"\n{found.pile_verdict().text}")
    if found.differs:
        print_table(named.cards, f"\n{named.sentence}")
        print_table(named.pairs, " ")
