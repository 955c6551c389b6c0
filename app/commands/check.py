from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from app.commands.options import add_json, add_seed, check_output
from app.commands.output import note, print_json, print_table, with_nulls
from app.commands.source import add_source, load_piles
from engine.analysis.rough.check import Check, check_split
from engine.analysis.rough.checked import GIVEN, Checked, check_chosen
from engine.analysis.rough.choice import Max, RulesOptions
from engine.analysis.rough.explanation import explain
from engine.analysis.vectors.bits import bit_text
from engine.analysis.vectors.pile_count import follows_pile_count
from engine.analysis.vectors.ranking import VectorOptions
from engine.analysis.vectors.support import POOLS
from engine.formats.rses import write_tab
from engine.model.errors import NotEnoughData, PilewiseError
from engine.model.piles import Array, Piles
from engine.model.settings import with_options
from engine.model.split import Split
from engine.model.study import Study


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument(
        "--split", metavar="BITS", help="a 0 or 1 for each participant; the top vector by default"
    )
    parser.add_argument(
        "--rses",
        type=Path,
        metavar="FOLDER",
        help="an existing folder, for a .tab file of each bin",
    )
    parser.add_argument("--pool", choices=POOLS, default=POOLS[0], help="that ranks the top vector")
    parser.add_argument("--force", action="store_true", help="replace those files if they exist")
    add_seed(parser)
    add_json(parser)


def run(arguments: Namespace) -> None:
    piles = load_piles(arguments)
    piles.require(participants=4)
    checked = _checked(piles, arguments)
    check, bits, shuffled = checked.check, checked.check.bits, checked.shuffled()
    note(*check.notes)
    if arguments.rses:
        _write_bins(check, arguments.rses, arguments.force)
    link = follows_pile_count(piles, bits)
    if arguments.json:
        note(checked.caution)
        print_json(
            {
                "split": bit_text(bits),
                "baseline": check.baseline,
                "pile_count_correlation": link.correlation,
                "bins": [bin.figures for bin in check.bins],
                "shuffled": shuffled and vars(shuffled) | {"by_bin": with_nulls(shuffled.by_bin)},
            }
        )
        return
    table = check.table(shuffled).map(lambda value: f"{round(value, 3):g}", na_action="ignore")
    print_table(
        table,
        "\n".join([f"Split {bit_text(bits)}", *[check.summary, *checked.sentences(shuffled)], ""]),
    )
    try:
        explanation = explain(check)
    except NotEnoughData:  # the table says as much
        return
    print(f"\nA reduct of the bin {explanation.bin.name}. {explanation.sentence()}")
    for rule, zeros, ones in explanation.table().itertuples(index=False):
        print(f"{rule} ({zeros} in class 0, {ones} in class 1)")


def _checked(piles: Piles, arguments: Namespace) -> Checked:
    if arguments.split is not None:
        bits = _read_bits(arguments.split, piles.m)
        split = Split.from_bits("The split", bits, piles.participants)
        return Checked(split, check_split(piles, bits, arguments.seed), arguments.seed, GIVEN, None)
    settings = with_options(Study(), VectorOptions(arguments.pool))
    checked = check_chosen(with_options(settings, RulesOptions(seed=arguments.seed)), piles, Max())
    if checked.split.name != "Max":
        note("No listed vector divides the participants, so this checks the search's best split.")
    return checked


def _read_bits(text: str, m: int) -> Array:
    if stray := text.strip("01"):
        raise PilewiseError(f"--split takes only 0 and 1, and this has “{stray[0]}”.")
    if len(text) != m:
        raise PilewiseError(
            f"--split needs a 0 or 1 for each of the {m} participants, and this has {len(text)}."
        )
    return np.array(list(text)) == "1"


def _write_bins(check: Check, folder: Path, force: bool) -> None:
    paths = [folder / f"bin-{bin.start:.2f}.tab" for bin in check.filled_bins]
    for path in paths:
        check_output(path, force)
    for bin, path in zip(check.filled_bins, paths, strict=True):
        names = [pair.name for pair in bin.attributes.pairs(check.piles)]
        write_tab(path, names, bin.attributes.values, check.bits)
