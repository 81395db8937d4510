"""What a policy sees at one instant, and what it may do."""
from __future__ import annotations

import array
import bisect
import ctypes
import operator
import struct
from typing import Any, Callable, NamedTuple

from . import _library as lib
from ._handle import Error, Handle, decode
from ._library import SECOND


class Job(NamedTuple):
    """A job as a scheduler knows it. Times are in seconds."""

    id: int | str
    nodes: int  # that it needs, or that it was given
    cores: int
    estimate: float
    submit: float
    user: str | None
    widths: tuple[int, ...]  # with which it may start, its own first; empty once it has started
    speedups: tuple[float, ...]  # at each of those
    start: float | None
    end: float | None
    position: int  # in the order of arrival, from 0, which is its row in the schedule


class KnownQueue:
    """The queue as it was last seen. Most of it is the same at the next instant."""

    def __init__(self) -> None:
        self._positions = array.array("q")
        self._jobs: list[Job] = []

    def update(self, listed: bytes, describe: Callable[[int], Job]) -> tuple[Job, ...]:
        positions = array.array("q", listed)
        if listed.startswith(self._positions):
            jobs = self._jobs
            jobs += list(map(describe, positions[len(jobs):]))
        else:
            known = dict(zip(self._positions, self._jobs))
            jobs = [known.get(position) or describe(position) for position in positions]
        self._positions, self._jobs = positions, jobs
        return tuple(jobs)

    def remove(self, position: int) -> None:
        at = bisect.bisect_left(self._positions, position)
        if at < len(self._positions) and self._positions[at] == position:
            del self._positions[at], self._jobs[at]


class State:
    """An instant at which jobs wait. It serves until the simulation goes on."""

    __slots__ = ("now", "_handle", "_decision", "_known", "_queue")

    def __init__(self, handle: Handle, decision: int, known: KnownQueue) -> None:
        self.now: float = lib.now(decision) / SECOND
        self._handle = handle  # keeps the decision alive
        self._decision: int | None = decision
        self._known = known
        self._queue: tuple[Job, ...] | None = None

    def __repr__(self) -> str:
        return f"<fragsim.State now={self.now}>"

    @property
    def nodes(self) -> int:
        """Those of the whole machine."""
        return int(lib.nodes(self._open()))

    @property
    def free_nodes(self) -> int:
        return int(lib.free_nodes(self._open()))

    @property
    def waiting(self) -> int:
        """The length of `queue`, without the cost of describing its jobs."""
        return self._list(lib.waiting)[0]

    @property
    def queue(self) -> tuple[Job, ...]:
        """The waiting jobs, in order of arrival. Starting one while going through them is safe."""
        if self._queue is None:
            count, positions = self._list(lib.waiting)
            self._queue = self._known.update(ctypes.string_at(positions, 8 * count), self.job)
        return self._queue

    @property
    def running(self) -> tuple[Job, ...]:
        """The running jobs, in order of arrival."""
        count, positions = self._list(lib.running)
        return tuple(map(self.job, sorted(positions[:count])))

    def job(self, position: int) -> Job:
        """Any job that has arrived, as it is now. One that has ended shows when it did."""
        decision, job, position = self._open(), lib.Job(), _whole(position)
        self._check(lib.job(decision, position, job))
        waits = job.start == lib.NONE
        widths = self._widths(position) if waits else ()
        user = lib.user_name(decision, position)
        return Job(decode(lib.job_id(decision, position)) if job.id == lib.NONE else job.id,
                   job.nodes, job.cores, job.estimate / SECOND, job.submit / SECOND,
                   decode(user) if user else None, widths[0::2], widths[1::2],
                   None if waits else job.start / SECOND,
                   None if job.end == lib.NONE else job.end / SECOND, position)

    def fits(self, job: Job, nodes: int | None = None) -> bool:
        """Whether `start` would succeed. It minds licences, GPUs, limits and reservations too."""
        return bool(self._check(lib.fits(self._open(), job.position, _width(nodes))))

    def start(self, job: Job, nodes: int | None = None) -> None:
        """Starts a waiting job, on the nodes that it needs or on another of its `widths`."""
        self._check(lib.start(self._open(), job.position, _width(nodes)))
        self._known.remove(job.position)
        self._queue = None

    def reserve(self, job: Job) -> float:
        """Gives a job's earliest start. For the rest of this instant no job fits that delays it."""
        return self._check(lib.reserve(self._open(), job.position)) / SECOND

    def wake(self, time: float) -> None:
        """Asks for a state at this later time, unless another comes first."""
        self._check(lib.wake(self._open(), _whole(round(time * SECOND))))

    def _open(self) -> int:
        if self._decision is None:
            raise Error("this state is over: the simulation has gone on")
        return self._decision

    def _close(self) -> None:
        self._decision = self._queue = None

    def _check(self, value: int) -> int:
        if value == lib.ERROR:
            raise Error(decode(lib.decision_error(self._open())))
        return value

    def _list(self, function: Any) -> tuple[int, Any]:
        positions = ctypes.POINTER(ctypes.c_int64)()
        return self._check(function(self._open(), positions)), positions

    def _widths(self, position: int) -> tuple[Any, ...]:
        """Nodes and speed-ups, in turn."""
        address: Any = ctypes.POINTER(ctypes.c_char)()
        count = self._check(lib.widths(self._open(), position, address))
        return struct.unpack("qd" * count, address[:16 * count])


def _whole(number: int) -> int:
    """ctypes would cut a large number short without a word."""
    if not -2 ** 63 <= operator.index(number) < 2 ** 63:
        raise Error(f"{number} is out of range")
    return int(number)


def _width(nodes: int | None) -> int:
    if nodes is not None and nodes < 1:
        raise Error(f"a job cannot start on {nodes} nodes")
    return 0 if nodes is None else _whole(nodes)
