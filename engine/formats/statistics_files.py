"""The tables in R's and SPSS's own files."""

import io
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from engine.formats.cells import cell_text
from engine.formats.headings import is_detail
from engine.formats.sheet import Sheet, check_cells
from engine.formats.spreadsheet import table_rows
from engine.model.errors import PilewiseError, TooLarge
from engine.model.tables import Table


def read_r(name: str, data: bytes) -> dict[str, Sheet]:
    """Each data frame and matrix, by its name. `data` is unpacked."""
    import pandas
    import rdata

    def counted_first(expand: Any) -> Any:
        """R writes a sequence such as 1:1e9 in a few bytes."""

        def checked(state: Any) -> Any:
            check_cells(int(state.value[0]), 1)
            return expand(state)

        return checked

    class Converter(rdata.conversion.SimpleConverter):
        def _convert_next(self, data: Any) -> Any:
            data = getattr(data, "object", data)
            kind = data.info.type.name
            if kind in ("CLO", "ENV", "BCODE", "LANG"):  # a workspace holds functions too
                return None
            about = (
                super()._convert_next(data.attributes)
                if data.attributes and kind in ("STR", "INT", "REAL")
                else {}
            )
            if len(about.get("dim", (0, 0))) != 2:  # such as a table() of one column
                return None
            value = super()._convert_next(data)
            if kind != "STR" or "dim" not in about:  # the library flattens a matrix of text
                return value
            return pandas.DataFrame(
                value.reshape(about["dim"], order="F"), *about.get("dimnames", ())
            )

    short_forms = dict(rdata.parser.DEFAULT_ALTREP_MAP)
    for form in (b"compact_intseq", b"compact_realseq"):
        short_forms[form] = counted_first(short_forms[form])
    try:
        with warnings.catch_warnings(action="ignore"):  # about classes, such as a tibble's
            parsed = rdata.parser.parse_data(data, altrep_constructor_dict=short_forms)
            found = Converter(default_encoding="utf-8").convert(parsed)
    except TooLarge:
        raise
    except Exception as error:  # the library has no class of its own for them
        raise PilewiseError(f"{name} is damaged, or holds what only R can read.") from error
    sheets = {title: _sheet(table_rows(table), title) for title, table in _r_tables("", found)}
    if not sheets:
        raise PilewiseError(f"{name} holds no data frame or matrix.")
    return sheets


def _r_tables(name: str, value: Any) -> Iterator[tuple[str, Table]]:
    import pandas

    if isinstance(value, Mapping):
        for key, member in value.items():
            yield from _r_tables(f"{name}${key}" if name else str(key), member)
    elif getattr(value, "ndim", 0) == 2:
        check_cells(*value.shape)
        table = value.to_pandas() if hasattr(value, "to_pandas") else pandas.DataFrame(value)
        if pandas.api.types.is_integer_dtype(table.columns):
            table.columns = [""] * table.shape[1]
        has_row_names = list(table.index) not in (
            list(range(len(table))),
            list(range(1, len(table) + 1)),
        )
        yield name, table.reset_index(names="", allow_duplicates=True) if has_row_names else table


def read_spss(name: str, data: bytes) -> Sheet:
    """With the labels of its values and variables, and without the values declared missing."""
    import pyreadstat

    try:
        _, about = pyreadstat.read_sav(io.BytesIO(data), metadataonly=True)
        check_cells(about.number_rows or 0, about.number_columns or 0)
        table, _ = pyreadstat.read_sav(io.BytesIO(data), apply_value_formats=True)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError) as error:
        raise PilewiseError(f"{name} is damaged, or is not an SPSS file.") from error
    names, *rows = table_rows(table)
    labels = [label or str(name) for name, label in zip(names, about.column_labels, strict=True)]
    if "ResponseId" in names:  # Qualtrics' export, whose other forms have both as rows
        return _sheet(iter([names, [*labels], *rows]), "")
    if len(set(labels)) == len(labels):
        names = [n if is_detail(str(n)) else label for n, label in zip(names, labels, strict=True)]
    return _sheet(iter([names, *rows]), "")


def _sheet(rows: Iterator[list[object]], name: str) -> Sheet:
    return replace(Sheet.of(rows, cell_text), name=name, fields=None)
