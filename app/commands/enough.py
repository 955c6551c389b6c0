from argparse import ArgumentParser, Namespace

from app.commands.options import add_json, positive
from app.commands.output import note, print_json
from app.commands.source import add_source, load_piles
from engine.analysis.people.reliability import CAVEAT, MOST_PEOPLE, EnoughOptions, reliability
from engine.model.errors import PilewiseError


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--at", type=positive, metavar="M", help="also predict for so many people")
    parser.add_argument(
        "--level", type=float, default=EnoughOptions.level, help="the aim; default %(default)s"
    )
    add_json(parser)


def run(arguments: Namespace) -> None:
    if not 0 < arguments.level < 1 or (arguments.at or 0) > MOST_PEOPLE:
        raise PilewiseError(f"--level lies between 0 and 1, and --at goes up to {MOST_PEOPLE:,}.")
    found = reliability(load_piles(arguments))
    verdict, now = found.verdict(arguments.level), found.at(found.people)
    later = found.at(arguments.at or found.people)
    if arguments.json:
        note(verdict.text)
        print_json(
            {
                "people": found.people,
                "reliability": now[0],
                "interval": now[1:],
                "at": later[0] if arguments.at else None,
                "at_interval": later[1:] if arguments.at else None,
                "evidence": verdict.evidence,
            }
        )
        return
    print(verdict.text, CAVEAT)
    if arguments.at:
        print("With {:,} people: {:.3f} ({:.3f} to {:.3f}).".format(arguments.at, *later))
