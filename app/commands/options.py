"""Arguments that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Collection, Iterable
from pathlib import Path

from engine.model.errors import PilewiseError
from engine.model.settings import DEFAULT_SEED


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"“{text}” is not a whole number from 1 up")
    return int(text)


def _seed(text: str) -> int:
    return 0 if text == "0" else positive(text)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=_seed, default=DEFAULT_SEED, help="default %(default)s")


def add_axes(parser: ArgumentParser) -> None:
    parser.add_argument("--axes", type=positive, default=2, metavar="K", help="default 2")
    parser.add_argument(
        "--flip",
        type=positive,
        action="append",
        default=[],
        metavar="AXIS",
        help="mirror this axis",
    )


def add_ranking(parser: ArgumentParser) -> None:
    from engine.analysis.vectors.support import POOLS

    parser.add_argument("--pool", choices=POOLS, default=POOLS[0], help="default %(default)s")
    parser.add_argument("--top", type=positive, default=20, metavar="N", help="default 20")


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("--force", action="store_true", help="replace OUT if it exists")


def check_output(
    out: Path, force: bool, suffixes: Collection[str] = (), inputs: Iterable[Path] = ()
) -> None:
    """Not even --force replaces one of the `inputs`."""
    if suffixes and out.suffix.lower() not in suffixes:
        endings = " or ".join(dict.fromkeys(suffixes))
        raise PilewiseError(f"Cannot write {out.name}: its name must end in {endings}.")
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise PilewiseError(f"{out} is the file that is being read. Give OUT another name.")
    if out.exists() and not force:
        raise PilewiseError(f"{out} already exists. Add --force to replace it.")
