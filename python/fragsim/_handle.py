"""One simulation of the library: its lifetime, its options and its errors."""
from __future__ import annotations

import contextvars
import datetime
import os
import sys
import threading
import warnings
import weakref
from typing import Any, Callable, Mapping

from . import _library as lib


class Error(Exception):
    """What fragsim refused or could not do, in the words of the command."""

    __module__ = "fragsim"


class InputWarning(UserWarning):
    """What the command would have warned of, such as jobs that were left out."""

    __module__ = "fragsim"


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def encode(text: str) -> bytes:
    if "\0" in text:
        raise Error(f"{text!r} holds a null character")
    return text.encode(errors="surrogateescape")


def spell(value: object) -> str:
    """An option's value as the command line has it."""
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, datetime.timedelta):
        return spell(value.total_seconds())
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower() if type(value).__name__ in ("bool", "bool_") else str(value)


# The command takes these several times, and the items of any other list with commas between.
REPEATED_OPTIONS = ("profile", "select", "set", "move_partition")


class Handle:
    """Owns a FragsimSimulation, which is freed with the last reference to this."""

    def __init__(self, original: Handle | None = None) -> None:
        self.pointer: int = lib.clone(original.pointer) if original else lib.create()
        if not self.pointer:
            raise original.error() if original else MemoryError()
        # Not at exit, when a thread that Ctrl-C left behind may still be inside it.
        weakref.finalize(self, lib.destroy, self.pointer).atexit = False
        self.warned: set[bytes] = set(original.warned) if original else set()
        self.may_be_a_site: bool = original.may_be_a_site if original else False

    def __reduce__(self) -> str:
        raise TypeError("a simulation cannot be pickled: give the other process its path")

    def error(self) -> Error:
        return Error(decode(lib.last_error(self.pointer)))

    def check(self, status: int) -> None:
        if status < 0:
            raise self.error()

    def set_options(self, options: Mapping[str, object]) -> None:
        for name, value in options.items():
            if value is None:
                continue
            if callable(value):
                raise TypeError(f"{name} cannot be a function; an order may be a formula, and a "
                                "policy in Python is a loop over fragsim.Simulation")
            self.may_be_a_site |= name == "cluster"
            items = list(map(spell, value)) if isinstance(value, (list, tuple)) else [spell(value)]
            for item in items if name in REPEATED_OPTIONS else [",".join(items)]:
                # `from` is a word of Python's, so it is written `from_`.
                self.check(lib.set_option(self.pointer, encode(name.rstrip("_")), encode(item)))

    def warn(self) -> None:
        """Issues the warnings that are new, from the user's line."""
        for line in lib.warnings(self.pointer).splitlines():
            if line not in self.warned:
                self.warned.add(line)
                warnings.warn(decode(line), InputWarning, _depth_of_user())

    def call(self, function: Callable[..., int], *arguments: Any) -> int:
        """Makes a long call. Python sees a signal only between the main thread's own statements,
        so that thread waits while another works."""
        if threading.current_thread() is not threading.main_thread():
            return function(self.pointer, *arguments)
        statuses: list[int] = []
        is_done = threading.Event()

        def work() -> None:
            try:
                statuses.append(function(self.pointer, *arguments))
            finally:
                is_done.set()

        worker = threading.Thread(target=contextvars.copy_context().run, args=[work], daemon=True)
        try:
            worker.start()
            while not is_done.wait(0.1):  # a signal that another thread takes wakes nobody
                pass
        except BaseException:
            lib.interrupt(self.pointer)
            is_done.wait(0.5)  # reading a file goes on to its end, and then frees the simulation
            raise
        worker.join()
        return statuses[0]


def _depth_of_user() -> int:
    frame, depth = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, depth = frame.f_back, depth + 1
    return depth
