from argparse import ArgumentParser, Namespace
from pathlib import Path

from app.commands.options import add_output, check_output
from app.commands.output import note
from engine.model.files import SUFFIX
from engine.store.salvage import salvage
from engine.store.study_file import StudyFile


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a damaged study")
    add_output(parser)


def run(arguments: Namespace) -> None:
    out = arguments.out
    check_output(arguments.out, arguments.force, [SUFFIX], [arguments.file])
    saved = salvage(arguments.file)
    StudyFile.create(out, saved.study, saved.history)
    note(*saved.notes, f"Wrote {out}.")
