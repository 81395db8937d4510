"""A Gymnasium environment in which an action starts a waiting job at a width."""
from __future__ import annotations

import operator
import struct
from typing import Any, Callable, NamedTuple

import gymnasium
import numpy as np
from numpy.typing import NDArray

from . import _library as lib
from ._handle import Error
from ._result import Result
from ._simulation import Simulation
from ._state import Job, State
from ._workload import Source, Workload

HOUR = 3600
Observation = dict[str, NDArray[np.float32]]


class _Offer(NamedTuple):
    """A waiting job as the agent is shown it."""

    job: Job
    widths: list[int]
    row: bytes  # of the observation, as doubles, with the submit time in the place of the wait


def _spread(count: int, most: int) -> list[int]:
    """Up to `most` of so many places, evenly from the first to the last."""
    if count <= most or most == 1:
        return list(range(min(count, most)))
    return [place * (count - 1) // (most - 1) for place in range(most)]


class SchedulingEnv(gymnasium.Env[Observation, "int | np.int64"]):
    """An episode is one replay, and its rewards sum to minus the jobs' turnaround in hours.

    The agent sees the `window` oldest waiting jobs, each with up to `widths` of its widths. The
    action `slot * widths + k` starts the job in that slot at its k-th width, and the last action
    waits. `workload` and `options` are those of `fragsim.run`; `workload` may also be a function
    that draws each episode's from a NumPy generator.
    """

    def __init__(self, workload: Source | Callable[[np.random.Generator], Source], *,
                 window: int = 32, widths: int = 4, render_mode: None = None,
                 **options: object) -> None:
        if window < 1 or widths < 1:
            raise Error("window and widths must be at least 1")
        if render_mode is not None:
            raise Error("the environment does not render")
        self._window, self._widths, self._options = window, widths, options
        self._workload: Workload | Callable[[np.random.Generator], Source] = (
            workload if callable(workload) else Workload(workload, **options))
        self._simulation: Simulation | None = None
        self._state: State | None = None
        self._shown: list[_Offer] = []
        self._allowed: list[int] = []
        self._row = struct.Struct(f"{2 + 2 * widths}d")
        self.wait_action = window * widths
        self.action_space = gymnasium.spaces.Discrete(self.wait_action + 1)
        most = float(np.finfo(np.float32).max)
        self.observation_space = gymnasium.spaces.Dict(
            jobs=gymnasium.spaces.Box(0, most, (window, 2 + 2 * widths), np.float32),
            machine=gymnasium.spaces.Box(0, most, (3,), np.float32))

    @property
    def state(self) -> State | None:
        """The instant at which the agent is asked, for observations of one's own."""
        return self._state

    def result(self) -> Result:
        """The outcome of an episode that has ended."""
        return self._episode().result()

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each action that starts a job, and for waiting."""
        mask = bytearray(self.wait_action + 1)
        mask[-1] = 1
        for action in self._allowed:
            mask[action] = 1
        return np.frombuffer(mask, np.int8)

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        """`options` are further options of `fragsim.run`, for this episode."""
        super().reset(seed=seed)
        self._simulation = self._state = None
        chosen = dict(options or {})
        if "seed" not in self._options:
            chosen.setdefault("seed", int(self.np_random.integers(1, 2 ** 31)))
        if callable(self._workload):
            simulation = Simulation(self._workload(self.np_random), **{**self._options, **chosen})
        else:
            simulation = Simulation(self._workload, **chosen)
        self._simulation = simulation
        self._offers: dict[int, _Offer] = {}
        self._spent = self._charged = 0.0
        self._state = simulation.step()
        self._find_choice()
        return self._observe(), {"action_mask": self.action_masks()}

    def step(self, action: int | np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        simulation, state, choice = self._episode(), self._state, operator.index(action)
        if state is None:
            raise gymnasium.error.ResetNeeded("the episode has ended: call reset")
        if not 0 <= choice <= self.wait_action:
            raise Error(f"the action must be from 0 to {self.wait_action}, not {choice}")
        if choice in self._allowed:
            self._start(state, choice)
        else:
            self._wait(state)
        self._find_choice()
        info: dict[str, Any] = {"action_mask": self.action_masks()}
        if self._state is None:
            summary = info["summary"] = simulation.result().summary
            self._spent = summary["mean_turnaround"] * summary["jobs"]  # with the last jobs' ends
        reward, self._charged = (self._charged - self._spent) / HOUR, self._spent
        return self._observe(), reward, self._state is None, False, info

    def close(self) -> None:
        self._simulation = self._state = None

    def _episode(self) -> Simulation:
        if self._simulation is None:
            raise gymnasium.error.ResetNeeded("no episode has begun: call reset")
        return self._simulation

    def _start(self, state: State, action: int) -> None:
        job, widths, _ = self._shown[action // self._widths]
        state.start(job, widths[action % self._widths])
        del self._offers[job.position]

    def _wait(self, state: State) -> None:
        try:
            self._advance(state)
        except Error:
            standing = self._state = self._episode().state
            if standing is None:
                raise
            self._start(standing, self._allowed[0])  # nothing is left to wait for

    def _advance(self, state: State) -> None:
        """Goes to the next state, and counts the time that jobs spent in the system until then."""
        count, positions = state._list(lib.running)
        # While no job waits, ends give no state, so those are looked up afterwards.
        unwatched = [] if self._waiting else positions[:count]
        after = self._state = self._episode().step()
        if after is not None:
            self._spent += (self._waiting + count) * (after.now - state.now)
            if unwatched:
                for position in set(unwatched).difference(after._positions(lib.running)):
                    self._spent -= after.now - (after.job(position).end or after.now)

    def _find_choice(self) -> None:
        """Goes on until a job in the window could start, or the episode ends."""
        while self._state is not None:
            state, offers = self._state, self._offers
            self._waiting, positions = state._list(lib.waiting)
            self._shown = [offers.get(position) or self._offer(state, position)
                           for position in positions[:min(self._waiting, self._window)]]
            self._allowed = self._possible_starts(state)
            if self._allowed:
                return
            self._advance(state)
        self._shown, self._allowed = [], []

    def _possible_starts(self, state: State) -> list[int]:
        decision, free, stride = state._open(), state.free_nodes, self._widths
        return [slot * stride + k
                for slot, (job, widths, _) in enumerate(self._shown) if widths[0] <= free
                for k, nodes in enumerate(widths)
                if nodes <= free and lib.fits(decision, job.position, nodes) == 1]

    def _offer(self, state: State, position: int) -> _Offer:
        job, machine = state.job(position), state.nodes
        places = _spread(len(job.widths), self._widths)
        widths = [job.widths[place] for place in places]
        padding = [0] * (self._widths - len(places))
        row = self._row.pack(job.submit / HOUR, job.estimate / HOUR,
                             *[nodes / machine for nodes in widths], *padding,
                             *[job.speedups[place] for place in places], *padding)
        offer = self._offers[position] = _Offer(job, widths, row)
        return offer

    def _observe(self) -> Observation:
        jobs = np.zeros((self._window, 2 + 2 * self._widths), np.float32)
        state, count = self._state, len(self._shown)
        if state is None:
            return {"jobs": jobs, "machine": np.array([1, 0, 0], np.float32)}
        rows = np.frombuffer(b"".join([offer.row for offer in self._shown])).reshape(count, -1)
        jobs[:count] = rows
        jobs[:count, 0] = state.now / HOUR - rows[:, 0]
        machine = state.free_nodes / state.nodes, self._waiting, state._list(lib.running)[0]
        return {"jobs": jobs, "machine": np.array(machine, np.float32)}


gymnasium.register("fragsim/Scheduling-v0", entry_point="fragsim.gym:SchedulingEnv")
