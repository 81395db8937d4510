"""Tables on their way into the library and out of it."""
from __future__ import annotations

import array
import ctypes
import datetime
import math
import numbers
from typing import Any, Iterable, Protocol

from . import _library as lib
from ._handle import Error, decode, encode

# From here on a double cannot hold every whole number.
EXACT = 2 ** 53


class Table(Protocol):
    """A DataFrame, or a dictionary of columns."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


def _is_missing(cell: object) -> bool:
    return (cell is None or type(cell).__name__ in ("NAType", "NaTType")
            or isinstance(cell, float) and math.isnan(cell))


def _text(cell: object) -> bytes:
    if isinstance(cell, (str, bytes)):
        return encode(cell if isinstance(cell, str) else decode(cell))
    if _is_missing(cell):
        return b""
    if isinstance(cell, datetime.timedelta):
        return b"%.6f" % cell.total_seconds()
    if isinstance(cell, bool) or isinstance(cell, float) and cell.is_integer():
        return b"%d" % cell
    return encode(str(cell))


def _cells(name: str, values: Any) -> list[Any]:
    if isinstance(values, (str, bytes)) or not hasattr(values, "__iter__"):
        raise TypeError(f"the column {name} must be a sequence, with a cell for each job")
    if hasattr(values, "astype") and not hasattr(values, "iloc") and values.dtype.kind in "mM":
        # NumPy would give nanoseconds as bare numbers.
        values = values.astype(values.dtype.kind + "8[us]")
    return list(values.tolist() if hasattr(values, "tolist") else values)


def _numbers(cells: list[Any]) -> array.array[float] | None:
    """The cells as doubles, if they are all numbers that lose nothing by that."""
    if not all(issubclass(kind, (float, numbers.Integral)) for kind in set(map(type, cells))):
        return None
    is_exact = not any(cell >= EXACT or cell <= -EXACT for cell in cells)
    return array.array("d", cells) if is_exact else None


def to_columns(table: Table) -> tuple[ctypes.Array[lib.Column], int]:
    """The columns, which keep their cells alive, and the number of rows."""
    named = [(str(name), _cells(name, values)) for name, values in table.items()]
    index = getattr(table, "index", None)
    if index is not None and index.name == "job_id" and "job_id" not in dict(named):
        named.append(("job_id", _cells("job_id", index.to_series())))
    rows = len(named[0][1]) if named else 0
    columns = (lib.Column * len(named))()
    for column, (name, cells) in zip(columns, named):
        if len(cells) != rows:
            raise Error(f"the column {name} has {len(cells)} cells, but {named[0][0]} has {rows}")
        column.name = encode(name)
        doubles = _numbers(cells)
        if doubles is None:
            column.texts = (ctypes.c_char_p * rows)(*map(_text, cells))
        else:
            column.numbers = (ctypes.c_double * rows).from_buffer(doubles)
    return columns, rows


# These columns of a schedule count things. The others are floats, even where all are whole.
COUNTS = frozenset(("job_id", "requested_number_of_resources", "success", "cores", "nodes",
                    "extra_nodes", "restarts", "halved"))


def from_column(column: lib.Column, rows: int) -> list[Any]:
    if column.texts:
        return list(map(decode, column.texts[:rows]))
    cells: list[float] = column.numbers[:rows]
    is_whole = decode(column.name) in COUNTS and all(map(float.is_integer, cells))
    return list(map(int, cells)) if is_whole else cells
