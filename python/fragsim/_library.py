"""libfragsim's declarations, as include/fragsim/ has them."""
from __future__ import annotations

import ctypes
import os
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p
from typing import Any

SECOND = 1_000_000
ERROR, NONE = -1, -2


class Column(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("numbers", POINTER(c_double)), ("texts", POINTER(c_char_p))]


class Job(ctypes.Structure):
    _fields_ = [(name, c_int64) for name in
                ("id", "user", "nodes", "cores", "submit", "estimate", "start", "end")]


WidthRule = ctypes.CFUNCTYPE(c_int64, c_void_p, c_void_p, c_int64)

_PATH = os.path.join(os.path.dirname(os.path.abspath(__file__)), "libfragsim.so")
try:
    # Calls through _brief keep the interpreter's lock. That is faster, and it keeps two threads
    # from being inside one simulation. Calls through _long let the other threads run.
    _brief, _long = ctypes.PyDLL(_PATH), ctypes.CDLL(_PATH)
except OSError as error:
    raise ImportError(f"fragsim cannot load its library: {error}. Install the package, or run "
                      "`make` and import it from build/python.") from None


def _declare(name: str, result: Any, *arguments: Any, library: ctypes.CDLL = _brief) -> Any:
    function = library["fragsim_" + name]
    function.restype, function.argtypes = result, arguments
    return function


version = _declare("version", c_char_p)
create = _declare("create", c_void_p)
destroy = _declare("destroy", None, c_void_p)
clone = _declare("clone", c_void_p, c_void_p)
last_error = _declare("error", c_char_p, c_void_p)
warnings = _declare("warnings", c_char_p, c_void_p)
set_option = _declare("set", c_int, c_void_p, c_char_p, c_char_p)
load = _declare("load", c_int, c_void_p, POINTER(c_char_p), c_size_t, library=_long)
load_columns = _declare("load_columns", c_int, c_void_p, POINTER(Column), c_size_t, c_size_t,
                        library=_long)
set_width_rule = _declare("set_width_rule", c_int, c_void_p, WidthRule, c_void_p)
run = _declare("run", c_int, c_void_p, library=_long)
interrupt = _declare("interrupt", None, c_void_p)
step = _declare("step", c_int, c_void_p, POINTER(c_void_p))
decision = _declare("decision", c_void_p, c_void_p)
summary = _declare("summary", c_char_p, c_void_p)
schedule = _declare("schedule", POINTER(Column), c_void_p, POINTER(c_size_t), POINTER(c_size_t))

now = _declare("now", c_int64, c_void_p)
nodes = _declare("nodes", c_int64, c_void_p)
free_nodes = _declare("free_nodes", c_int64, c_void_p)
waiting = _declare("waiting", c_int64, c_void_p, POINTER(POINTER(c_int64)))
running = _declare("running", c_int64, c_void_p, POINTER(POINTER(c_int64)))
widths = _declare("widths", c_int64, c_void_p, c_int64, POINTER(POINTER(ctypes.c_char)))
job = _declare("job", c_int, c_void_p, c_int64, POINTER(Job))
job_id = _declare("job_id", c_char_p, c_void_p, c_int64)
user_name = _declare("user_name", c_char_p, c_void_p, c_int64)
fits = _declare("fits", c_int, c_void_p, c_int64, c_int64)
start = _declare("start", c_int, c_void_p, c_int64, c_int64)
reserve = _declare("reserve", c_int64, c_void_p, c_int64)
wake = _declare("wake", c_int, c_void_p, c_int64)
decision_error = _declare("decision_error", c_char_p, c_void_p)
