import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace

from app.commands.options import add_output, add_seed, check_output
from app.commands.output import note
from app.commands.source import CHOOSE_A_DECK, add_source, load_study
from engine.analysis.scope import scope_of
from engine.model.errors import PilewiseError
from engine.model.filters import meant
from engine.model.piles import Piles
from engine.report.contents import reseeded
from engine.report.page import write_html
from engine.report.sections import SECTIONS


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    add_output(parser)
    parser.add_argument("--photos", action="store_true", help="include the cards' photos")
    parser.add_argument("--all", action="store_true", help="include every section")
    parser.add_argument(
        "--section", action="append", metavar="TITLE", help="only this one; may be repeated"
    )
    add_seed(parser)
    parser.set_defaults(seed=None)
    parser.epilog = "Settings and seeds are those kept in the study; --seed replaces its seeds."


def run(arguments: Namespace) -> None:
    out, suffix = arguments.out, arguments.out.suffix.lower()
    check_output(arguments.out, arguments.force, (".html", ".htm", ".pdf"), [arguments.file])
    study = load_study(arguments)
    study = replace(study, title=study.title or arguments.file.stem)
    if arguments.seed is not None:
        study = reseeded(study, arguments.seed)
    write = _pdf_writer() if suffix == ".pdf" else write_html
    piles = Piles.of(study)
    note(*scope_of(piles).notes(CHOOSE_A_DECK))
    named = arguments.section and [(meant(t, [*SECTIONS]) or [t])[0] for t in arguments.section]
    sections = list(SECTIONS) if arguments.all else named
    write(study, out, sections=sections, photos=arguments.photos, piles=piles)
    note(f"Wrote {out}.")


def _pdf_writer() -> Callable[..., None]:
    try:
        from PySide6.QtGui import QGuiApplication

        from ui.flows.report.pdf import write_pdf
    except ImportError as error:
        raise PilewiseError(f"A PDF needs Qt, which did not load: {error}. Try .html.") from error
    if not QGuiApplication.instance():
        # Only on Linux can Qt lack a display; elsewhere the usual platform knows more fonts.
        platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
        QGuiApplication(["pilewise", *platform])
    return write_pdf
