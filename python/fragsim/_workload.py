"""Reading a workload."""
from __future__ import annotations

import ctypes
import os
from typing import Mapping, Sequence, Union

from . import _library as lib
from ._handle import Handle, encode
from ._tables import Table, to_columns

Path = Union[str, "os.PathLike[str]"]
Source = Union[Path, Sequence[Path], Table, "Workload"]


class Workload:
    """A workload that is read once, for any number of simulations on any threads.

    `source` is a file or folder, a list of them, or a job table as a DataFrame or a dictionary of
    columns. The options hold for each of its simulations. Those that name a file or say how to
    read one must be given here.
    """

    def __init__(self, source: Source, /, **options: object) -> None:
        self._handle = prepare(source, options)

    def __deepcopy__(self, memo: object) -> Workload:
        return self  # it never changes


def prepare(source: Source, options: Mapping[str, object]) -> Handle:
    """A simulation of its own that has not begun."""
    handle = Handle(source._handle) if isinstance(source, Workload) else Handle()
    handle.set_options(options)
    if isinstance(source, (str, os.PathLike)):
        _load_files(handle, [source])
    elif isinstance(source, (list, tuple)):
        _load_files(handle, source)
    elif hasattr(source, "items"):
        columns, rows = to_columns(source)
        handle.check(handle.call(lib.load_columns, columns, len(columns), rows))
    elif not isinstance(source, Workload):
        raise TypeError("a workload is a path, a list of paths, a DataFrame or a dictionary of "
                        f"columns, not {type(source).__name__}")
    handle.warn()
    return handle


def _load_files(handle: Handle, paths: Sequence[Path]) -> None:
    handle.may_be_a_site |= any(map(os.path.isdir, paths))  # the folder of a fit brings its own
    names = (ctypes.c_char_p * len(paths))(*(encode(os.fsdecode(path)) for path in paths))
    handle.check(handle.call(lib.load, names, len(names)))
