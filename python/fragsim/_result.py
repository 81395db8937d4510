"""What a simulation gives."""
from __future__ import annotations

import ctypes
import json
from typing import TYPE_CHECKING, Any

from . import _library as lib
from ._handle import Handle, decode
from ._tables import from_column

if TYPE_CHECKING:
    import pandas


class Result:
    """The outcome of a simulation. `summary` is what `fragsim run --fairness --json` prints."""

    def __init__(self, handle: Handle) -> None:
        text = lib.summary(handle.pointer)
        if text is None:
            raise handle.error()
        handle.warn()
        self._handle = handle
        self.summary: dict[str, Any] = json.loads(decode(text))

    def __repr__(self) -> str:
        figures = (f"{key}={self.summary[key]}" for key in ("jobs", "mean_wait", "mean_turnaround"))
        return f"<fragsim.Result {' '.join(figures)}>"

    def to_dict(self) -> dict[str, list[Any]]:
        """The schedule: the columns of `fragsim run --jobs`, with the jobs in order of arrival."""
        count, rows = ctypes.c_size_t(), ctypes.c_size_t()
        columns = lib.schedule(self._handle.pointer, count, rows)
        if not columns:
            raise self._handle.error()
        return {decode(each.name): from_column(each, rows.value) for each in columns[:count.value]}

    def to_pandas(self) -> pandas.DataFrame:
        """The schedule as a DataFrame, which evalys' JobSet takes.

        That needs `allocated_resources` as ProcSets. Without evalys' package procset it is text.
        """
        import pandas

        frame = pandas.DataFrame(self.to_dict())
        try:
            from procset import ProcSet
        except ImportError:
            return frame
        frame["allocated_resources"] = frame["allocated_resources"].map(ProcSet.from_str)
        return frame
