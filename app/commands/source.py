"""The FILE argument: a study, or any table that can be imported."""

import shlex
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from app.commands.options import positive
from app.commands.output import note
from engine.analysis.scope import Scope, scope_of
from engine.analysis.summary import omissions
from engine.formats.choices import ORIENTATIONS, ROLES, Ambiguous, Answer, ImportOptions
from engine.formats.delimited import SEPARATORS
from engine.formats.importing import read_table
from engine.formats.layouts import LAYOUTS
from engine.formats.notes.nested import MARKS
from engine.formats.sources import tables_in
from engine.model.errors import PilewiseError
from engine.model.files import is_study_file
from engine.model.filters import named_by, narrowed, with_deck
from engine.model.history import Change
from engine.model.piles import Piles
from engine.model.study import Study
from engine.store.study_file import Damaged, StudyFile

CHOOSE_A_DECK = "Choose another with --deck, such as --deck 2."
_PREFIX = "import_"  # keeps these apart from a command's own options


def add_source(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="a study, a table, or a folder of tables"
    )
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        type=_filter,
        metavar="ATTRIBUTE=VALUE",
        help="use only the sorts, or the cards, with this attribute or condition",
    )
    parser.add_argument(
        "--deck", type=positive, metavar="N", help="one of several separate decks; 1 is the largest"
    )
    parser.add_argument("--names", metavar="ATTRIBUTE", help="call the cards by this attribute")
    add_import_options(parser)


def add_import_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("reading a table", "Each is worked out unless it is given.")
    roles = ", ".join(role.replace(" ", "-") for role in ROLES)
    either, flag, many = ({"action": a} for a in (BooleanOptionalAction, "store_true", "append"))
    options: list[tuple[str, str, dict]] = [
        ("layout", "how the sorts are laid out", {"choices": LAYOUTS}),
        ("sheet", "a sheet's name or number, or several with / between", {"metavar": "SHEET"}),
        ("rows", "what the rows of a grid are", {"choices": ORIENTATIONS}),
        ("header", "whether the first row holds headings", either),
        ("ids", "whether a grid's first column holds IDs", either),
        ("pile-labels", "whether a pile's row has a label before its cards", either),
        (
            "column",
            f"COLUMN is a heading or a number; ROLE is one of {roles}",
            many | {"type": _column, "metavar": "COLUMN=ROLE"},
        ),
        (
            "row",
            "ROW is a number in a grid; ROLE is pile, attribute or ignore",
            many | {"type": _row, "metavar": "ROW=ROLE"},
        ),
        ("turned", "whether each pile is a column, and not a row", either),
        ("blocks", "whether each participant has a block of rows", either),
        ("slips", "whether names that are nearly another are typing mistakes", either),
        ("rare-cards", "whether names that few sorts mention are cards", either),
        ("odd-sorts", "whether sorts called like a key or a test are imported", either),
        ("runs-on", "whether some rows continue the pile above them", either),
        ("commas-in-names", "whether names that always follow each other are one card", either),
        ("same-people", "whether one ID on several sheets is one person", either),
        ("question", "the question of a survey that is the sort", {"metavar": "NAME"}),
        ("encoding", "such as utf-8, cp1252 or gbk", {"metavar": "NAME"}),
        ("separator", "what stands between cells", {"choices": SEPARATORS}),
        ("pile-end", "what ends a pile, in a line for each sort", {"choices": MARKS}),
        ("unrecorded", "a cell that is no pile, such as 0", many | {"metavar": "TEXT"}),
        ("as-pile", "a cell that is a pile after all, such as NA", many | {"metavar": "TEXT"}),
        ("alone", "a label whose cards are each a pile", many | {"metavar": "TEXT"}),
        ("exact-labels", "take Fruit and fruit as two piles", flag),
        ("twice", "where a card in two piles goes", {"choices": ("unrecorded", "first", "last")}),
        ("keep-abandoned", "import abandoned responses too", flag),
        ("personal", "import personal details too, such as e-mail", flag),
        (
            "attributes",
            "a table about cards or participants",
            many | {"type": Path, "metavar": "TABLE"},
        ),
    ]
    for name, purpose, settings in options:
        group.add_argument(
            f"--{name}", dest=_PREFIX + name.replace("-", "_"), help=purpose, **settings
        )


def sources(arguments: Namespace) -> list[Path]:
    """Every file that is read."""
    within = tables_in(arguments.file) if arguments.file.is_dir() else []
    return [arguments.file, *within, *_import_options(arguments).attributes]


def load_study(arguments: Namespace) -> Study:
    return load_with_history(arguments)[0]


def load_with_history(arguments: Namespace) -> tuple[Study, list[Change]]:
    study, history = read_file(arguments.file, arguments)
    if arguments.names:
        study = named_by(study, arguments.names)
    for attribute, value in arguments.only:
        study = narrowed(study, attribute, value)
    return with_deck(study, arguments.deck) if arguments.deck else study, history


def read_file(path: Path, arguments: Namespace) -> tuple[Study, list[Change]]:
    options = _import_options(arguments)
    if is_study_file(path):
        if options != ImportOptions():
            raise PilewiseError(f"{path} is a study, and those options are for tables.")
        try:
            file = StudyFile.open(path)
        except Damaged as error:
            raise PilewiseError(f"{error} Try pilewise salvage, or restore a backup.") from error
        return file.study, file.history
    try:
        reading = read_table(path, options)
    except Ambiguous as doubt:
        note(*map(str, doubt.findings))
        offered = (answer for answer in doubt.answers if answer.option != "one_by_one")
        flags = [_with_meaning(_flags(answer), answer.words) for answer in offered]
        raise PilewiseError(f"{doubt} Add {' or '.join(flags)}.") from doubt
    note(reading.notes[0], f"{reading.examples}.", *reading.notes[1:])
    if options.twice == "unrecorded" and any(finding.twice for finding in reading.findings):
        note("To place the cards that are in two piles, add --twice first or --twice last.")
    return reading.study, []


def load_scope(arguments: Namespace) -> Scope:
    return scope_with_notes(load_study(arguments))


def scope_with_notes(study: Study) -> Scope:
    scope = scope_of(Piles.of(study))
    note(*omissions(study), *scope.notes(CHOOSE_A_DECK))
    return scope


def _with_meaning(flags: str, words: str) -> str:
    return flags if words in flags else f"{flags} ({words[0].lower()}{words[1:]})"


def _flags(answer: Answer) -> str:
    name, value = answer.option.replace("_", "-"), answer.value
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    values = value if isinstance(value, tuple) else [value]
    texts = ("=".join(each) if isinstance(each, tuple) else each for each in values)
    return " ".join(f"--{name} {shlex.quote(text)}" for text in texts)


def load_piles(arguments: Namespace) -> Piles:
    return load_scope(arguments).piles


def _import_options(arguments: Namespace) -> ImportOptions:
    given = {f.name: getattr(arguments, _PREFIX + f.name, None) for f in fields(ImportOptions)}
    chosen: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    chosen |= {name: tuple(value) for name, value in chosen.items() if isinstance(value, list)}
    return ImportOptions(**chosen)


def _filter(text: str) -> tuple[str, str]:
    attribute, sign, value = text.partition("=")
    if not (attribute and sign):
        raise ArgumentTypeError(f"“{text}” is not an attribute and its value, such as site=north")
    return attribute.strip(), value.strip()


def _row(text: str) -> tuple[str, str]:
    number, _, role = text.rpartition("=")
    if not number.rpartition("!")[2].isdecimal() or role not in ("pile", "attribute", "ignore"):
        raise ArgumentTypeError(f"“{text}” is not a row and its role, such as 14=ignore")
    return number, role


def _column(text: str) -> tuple[str, str]:
    name, _, role = text.rpartition("=")
    if not name or role.replace("-", " ") not in ROLES:
        raise ArgumentTypeError(f"“{text}” is not a column and its role, such as 2=card")
    return name, role.replace("-", " ")
