"""One replay as the agent of fragsim.gym meets it: the starts that it may choose, and their cost.

It asks the library directly. States and Jobs would take as long as all the rest of a step.
"""
from __future__ import annotations

import ctypes
import math
import struct
from typing import Any

from . import _library as lib
from ._handle import Error, decode
from ._simulation import Simulation

HOUR = 3600 * lib.SECOND
_TIMES = struct.Struct("2d")


def _spread(count: int, most: int) -> list[int]:
    """Up to `most` of so many places, evenly from the first to the last."""
    if count <= most or most == 1:
        return list(range(min(count, most)))
    return [place * (count - 1) // (most - 1) for place in range(most)]


class Episode:
    """It stands where some job in the window could start, or else at the end."""

    def __init__(self, simulation: Simulation, window: int, widths: int) -> None:
        self.simulation, self._window, self._widths = simulation, window, widths
        # For each job in the window: its position, the nodes that it needs, the widths that are
        # offered, and its row of the observation as doubles, with its submit time for its wait.
        self._positions: list[int] = []
        self._needs: list[int] = []
        self._offered: list[list[int]] = []
        self.rows: list[bytes] = []
        self.allowed: list[int] = []
        self._curves: dict[bytes, tuple[list[int], bytes]] = {}
        self._job, self._address = lib.Job(), ctypes.POINTER(ctypes.c_char)()
        self._waiting_jobs = ctypes.POINTER(ctypes.c_int64)()
        self._running_jobs = ctypes.POINTER(ctypes.c_int64)()
        self.spent = self.waiting = self.running = self.free = 0  # spent: microseconds of jobs
        self.decision = simulation._step()
        self.now: int = lib.now(self.decision)
        self.nodes: int = lib.nodes(self.decision)
        self._find_choice()

    def act(self, action: int) -> None:
        if action in self.allowed:
            self._start(action)
        else:
            try:
                self._advance()
            except Error:
                if self.simulation.state is None:
                    raise
                self._start(self.allowed[0])  # nothing is left to wait for
        self._find_choice()

    def _check(self, value: int) -> int:
        if value < 0:
            raise Error(decode(lib.decision_error(self.decision)))
        return value

    def _start(self, action: int) -> None:
        slot, k = divmod(action, self._widths)
        self._check(lib.start(self.decision, self._positions[slot], self._offered[slot][k]))
        self.running += 1
        del self._positions[slot], self._needs[slot], self._offered[slot], self.rows[slot]

    def _advance(self) -> None:
        """Goes to the next instant, and counts the time that jobs waited or ran until then."""
        unwatched: Any = None
        if not self.waiting:  # ends then give no instant, so they are looked up afterwards
            count = lib.running(self.decision, self._running_jobs)
            unwatched = set(self._running_jobs[:count])
        decision = self.decision = self.simulation._step()
        if decision is None:
            return
        before, self.now = self.now, lib.now(decision)
        self.spent += (self.waiting + self.running) * (self.now - before)
        self.running = self._check(lib.running(decision, self._running_jobs))
        if unwatched:
            for position in unwatched.difference(self._running_jobs[:self.running]):
                lib.job(decision, position, self._job)
                if self._job.end != lib.NONE:
                    self.spent -= self.now - self._job.end

    def _find_choice(self) -> None:
        stride, fits = self._widths, lib.fits
        while (decision := self.decision) is not None:
            self._fill_window()
            self.free = lib.free_nodes(decision)
            # On a site, a job may fit on fewer and larger nodes than it asks for.
            most = math.inf if self.simulation._handle.may_be_a_site else self.free
            if self.waiting and min(self._needs) <= most:
                positions, offered = self._positions, self._offered
                self.allowed = [slot * stride + k
                                for slot, need in enumerate(self._needs) if need <= most
                                for k, nodes in enumerate(offered[slot])
                                if nodes <= most and fits(decision, positions[slot], nodes) == 1]
                if self.allowed:
                    return
            self._advance()
        self.allowed = []

    def _fill_window(self) -> None:
        self.waiting = self._check(lib.waiting(self.decision, self._waiting_jobs))
        positions, kept = self._waiting_jobs[:min(self.waiting, self._window)], len(self.rows)
        if positions[:kept] != self._positions:  # a job came back, or met a limit
            self._needs, self._offered, self.rows, kept = [], [], [], 0
        self._positions = positions
        for position in positions[kept:]:
            self._offer(position)

    def _offer(self, position: int) -> None:
        job = self._job
        self._check(lib.job(self.decision, position, job))
        count = self._check(lib.widths(self.decision, position, self._address))
        curve: Any = self._address[:16 * count]
        widths, cells = self._curves.get(curve) or self._sample(curve)
        self._needs.append(widths[0])
        self._offered.append(widths)
        self.rows.append(_TIMES.pack(job.submit / HOUR, job.estimate / HOUR) + cells)

    def _sample(self, curve: bytes) -> tuple[list[int], bytes]:
        points = list(struct.iter_unpack("qd", curve))
        widths, speedups = zip(*(points[place] for place in _spread(len(points), self._widths)))
        padding = [0] * (self._widths - len(widths))
        cells = [*(nodes / self.nodes for nodes in widths), *padding, *speedups, *padding]
        sample = self._curves[curve] = list(widths), struct.pack(f"{len(cells)}d", *cells)
        return sample
