"""Every export and layout, written and read back."""

from functools import partial
from pathlib import Path

from app.self_test import Checks, expect
from engine.examples.studies import beer
from engine.exports import EXPORTS, read_back
from engine.formats.importing import read_table
from engine.formats.layouts import LAYOUTS
from engine.formats.spreadsheet import write_rows
from engine.model.piles import Piles
from engine.model.study import Study
from engine.model.tables import Table, make_table

# Not UTF-8 and not commas, so that the importer has to load its detectors.
FRENCH_CARDS = ["thé à la menthe, très sucré", "café crème, à emporter", "bière légère"]


def checks(folder: Path) -> Checks:
    for key, export in EXPORTS.items():
        for suffix in export.suffixes:
            yield f"export {key} as {suffix}", partial(_export, key, folder / f"{key}{suffix}")
    for key in ("grid", "placements", "piles"):
        yield f"layout {key}", partial(_layout, key, folder / f"{key} layout.csv")
    yield "import from Windows-1252", partial(_french_excel, folder / "français.csv")
    yield "import from R", partial(_r_file, folder / "beer.rda")
    yield "import from SPSS", partial(_spss_file, folder / "beer.sav")


def _export(key: str, path: Path) -> None:
    EXPORTS[key].write(beer(), path)
    expect(_sorts(read_back(path)), _sorts(beer()))


def _layout(key: str, path: Path) -> None:
    write_rows(LAYOUTS[key].write(Piles.of(beer())), path)
    reading = read_table(path)
    expect((reading.layout, _sorts(reading.study)), (key, _sorts(beer())))


def _french_excel(path: Path) -> None:
    rows = [f"{card};été;{pile}\n" for card, pile in zip(FRENCH_CARDS, "122", strict=True)]
    path.write_text("".join(["carte;Hélène;François\n", *rows]), encoding="cp1252")
    expect([card.id for card in read_table(path).study.cards], FRENCH_CARDS)


def _data_frame() -> Table:
    header, *rows = LAYOUTS["grid"].write(Piles.of(beer()))
    return make_table(dict(zip(header, zip(*rows, strict=True), strict=True))).astype(object)


def _r_file(path: Path) -> None:
    import rdata

    rdata.write_rda(path, {"beer": _data_frame()}, compression="xz")
    expect(_sorts(read_table(path).study), _sorts(beer()))


def _spss_file(path: Path) -> None:
    import pyreadstat

    pyreadstat.write_sav(_data_frame(), path)
    expect(_sorts(read_table(path).study), _sorts(beer()))


def _sorts(study: Study) -> list[list[list[str]]]:
    """Without the order and the names of participants, which a copy for sharing changes."""
    return sorted(sorted(sorted(p.cards) for p in one.sort.piles) for one in study.rows)
