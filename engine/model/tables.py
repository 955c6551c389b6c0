"""Result tables. pandas takes a while to load, so it loads only when a table is wanted."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import pandas

Table: TypeAlias = "pandas.DataFrame"


def make_table(columns: Mapping[str, Any]) -> Table:
    """Everything is in named columns: the index means nothing, and is never shown."""
    import pandas

    return pandas.DataFrame(columns)


def square_table(corner: str, names: tuple[str, ...], values: Any) -> Table:
    """A matrix whose first column names its rows."""
    import pandas

    table = pandas.DataFrame(values, columns=names)
    table.insert(0, corner, names, allow_duplicates=True)
    return table


def cell_text(value: object, decimals: int = 3) -> str:
    """A cell as the window and the report show it."""
    match value.item() if hasattr(value, "item") else value:  # NumPy's scalars, as Python's
        case bool(truth):
            return "yes" if truth else ""
        case int(count):
            return f"{count:,}"
        case float(number) if not math.isnan(number):
            return f"{number:z,.{decimals}f}"
        case str(text):
            return text
    return "–"
