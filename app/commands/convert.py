from argparse import ArgumentParser, Namespace

from app.commands.options import add_output, check_output
from app.commands.output import note
from app.commands.source import add_source, load_with_history, sources
from engine.exports import EXPORTS
from engine.model.errors import PilewiseError
from engine.model.sharing import shared_by_names


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    add_output(parser)
    kinds = "; ".join(f"{key}: {e.title.lower()} ({e.suffixes[0]})" for key, e in EXPORTS.items())
    parser.add_argument("--to", choices=EXPORTS, help=f"{kinds}. By default, by OUT's extension")
    shared = parser.add_argument_group("for --to sharing", "What goes in, besides the piles.")
    shared.add_argument("--labels", action="store_true", help="the piles' labels")
    shared.add_argument("--photos", action="store_true", help="the cards' photos")
    shared.add_argument(
        "--attribute",
        action="append",
        default=[],
        metavar="NAME",
        help="an attribute of the participants or the cards, or condition",
    )


def run(arguments: Namespace) -> None:
    out = arguments.out
    allowed = [EXPORTS[arguments.to]] if arguments.to else list(EXPORTS.values())
    check_output(
        arguments.out,
        arguments.force,
        [suffix for e in allowed for suffix in e.suffixes],
        sources(arguments),
    )
    export = next(each for each in allowed if out.suffix.lower() in each.suffixes)
    wishes = arguments.labels, arguments.photos, arguments.attribute
    if any(wishes) and not export.anonymous:
        raise PilewiseError("--labels, --photos and --attribute go with --to sharing.")
    if (arguments.only or arguments.deck) and export is EXPORTS["study"]:
        raise PilewiseError("A study file is a complete copy, so --only and --deck do not apply.")
    study, history = load_with_history(arguments)
    notes = export.write(study, out, history, shared_by_names(study, *wishes))
    note(*notes, f"Wrote {out} ({export.title.lower()}).")
