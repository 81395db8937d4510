"""A simulation in which Python is the policy."""
from __future__ import annotations

import ctypes
from typing import Iterator

from . import _library as lib
from ._handle import Handle
from ._result import Result
from ._state import KnownQueue, State
from ._workload import Source, prepare


class Simulation:
    """Going through it gives a State at each instant when jobs wait, and the caller starts them.

    It takes the workload and the options of `run`, but for the policy.
    """

    def __init__(self, workload: Source, /, **options: object) -> None:
        self._own(prepare(workload, options))

    def _own(self, handle: Handle) -> None:
        self._handle = handle
        self._decision = ctypes.c_void_p()
        self._known = KnownQueue()
        self._state: State | None = None

    def __iter__(self) -> Iterator[State]:
        """Begins with the instant at which it stands, as after a `break` or in a clone."""
        state = self.state
        if state is None or not state.waiting:
            state = self.step()
        while state is not None:
            yield state
            state = self.step()

    @property
    def state(self) -> State | None:
        """The instant at which it stands; None before the first step and after the last."""
        if self._state is None:
            decision = lib.decision(self._handle.pointer)
            self._state = State(self._handle, decision, self._known) if decision else None
        return self._state

    def step(self) -> State | None:
        """Goes on to the next instant at which jobs wait, or gives None once all have ended."""
        decision = self._step()
        self._state = State(self._handle, decision, self._known) if decision else None
        return self._state

    def _step(self) -> int | None:
        if self._state is not None:
            self._state._close()
            self._state = None
        if lib.step(self._handle.pointer, self._decision) < 0:
            raise self._handle.error()
        return self._decision.value

    def clone(self) -> Simulation:
        """An independent copy, at the same instant. The original's jobs serve for it too."""
        twin = object.__new__(type(self))
        twin._own(Handle(self._handle))
        return twin

    __copy__ = clone

    def __deepcopy__(self, memo: object) -> Simulation:
        return self.clone()

    def result(self) -> Result:
        """The outcome, once all jobs have ended."""
        return Result(self._handle)
