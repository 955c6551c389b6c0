"""Results go to standard output, and notes to standard error."""

import json
import math
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from engine.model.tables import Table


def note(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def print_json(result: Mapping[str, Any]) -> None:
    """NumPy values are welcome; NaN is not, so give None."""
    print(json.dumps(result, allow_nan=False, default=lambda value: value.tolist()))


def with_nulls(values: Iterable[float]) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values]


def print_table(table: Table, heading: str = "") -> None:
    if heading:
        print(heading)
    if len(table):
        print(table.to_string(index=False, na_rep="-", float_format="{:z.6f}".format))
