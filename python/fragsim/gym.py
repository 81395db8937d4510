"""A Gymnasium environment in which an action starts a waiting job at a width."""
from __future__ import annotations

import operator
from typing import Any, Callable

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._episode import HOUR, Episode
from ._handle import Error
from ._result import Result
from ._simulation import Simulation
from ._state import State
from ._workload import Source, Workload

Observation = dict[str, NDArray[np.float32]]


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
        self._episode: Episode | None = None
        self._charged = 0.0  # hours
        self.wait_action = window * widths
        self.action_space = gymnasium.spaces.Discrete(self.wait_action + 1)
        most = float(np.finfo(np.float32).max)
        self.observation_space = gymnasium.spaces.Dict(
            jobs=gymnasium.spaces.Box(0, most, (window, 2 + 2 * widths), np.float32),
            machine=gymnasium.spaces.Box(0, most, (3,), np.float32))

    @property
    def state(self) -> State | None:
        """The instant at which the agent is asked, for observations of one's own."""
        return self._episode.simulation.state if self._episode else None

    def result(self) -> Result:
        """The outcome of an episode that has ended."""
        return self._begun().simulation.result()

    def action_masks(self) -> NDArray[np.int8]:
        """1 for each action that starts a job, and for waiting."""
        mask = bytearray(self.wait_action + 1)
        mask[-1] = 1
        for action in self._begun().allowed:
            mask[action] = 1
        return np.frombuffer(mask, np.int8)

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        """`options` are further options of `fragsim.run`, for this episode."""
        super().reset(seed=seed)
        self._episode = None
        chosen = dict(options or {})
        if "seed" not in self._options:
            chosen.setdefault("seed", int(self.np_random.integers(1, 2 ** 31)))
        if callable(self._workload):
            simulation = Simulation(self._workload(self.np_random), **{**self._options, **chosen})
        else:
            simulation = Simulation(self._workload, **chosen)
        self._episode, self._charged = Episode(simulation, self._window, self._widths), 0.0
        return self._observe(self._episode), {"action_mask": self.action_masks()}

    def step(self, action: int | np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode, choice = self._begun(), operator.index(action)
        if episode.decision is None:
            raise gymnasium.error.ResetNeeded("the episode has ended: call reset")
        if not 0 <= choice <= self.wait_action:
            raise Error(f"the action must be from 0 to {self.wait_action}, not {choice}")
        episode.act(choice)
        info: dict[str, Any] = {"action_mask": self.action_masks()}
        hours, has_ended = episode.spent / HOUR, episode.decision is None
        if has_ended:
            summary = info["summary"] = self.result().summary
            hours = summary["mean_turnaround"] * summary["jobs"] / 3600  # with the last jobs' ends
        reward, self._charged = self._charged - hours, hours
        return self._observe(episode), reward, has_ended, False, info

    def close(self) -> None:
        self._episode = None

    def _begun(self) -> Episode:
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("no episode has begun: call reset")
        return self._episode

    def _observe(self, episode: Episode) -> Observation:
        stride = 2 + 2 * self._widths
        if episode.decision is None:
            return {"jobs": np.zeros((self._window, stride), np.float32),
                    "machine": np.array([1, 0, 0], np.float32)}
        rows = b"".join(episode.rows)
        cells = np.frombuffer(bytearray(rows.ljust(8 * stride * self._window, b"\0")))
        times = cells[:stride * len(episode.rows):stride]
        np.subtract(episode.now / HOUR, times, times)
        machine = episode.free / episode.nodes, episode.waiting, episode.running
        return {"jobs": cells.astype(np.float32).reshape(self._window, stride),
                "machine": np.array(machine, np.float32)}


gymnasium.register("fragsim/Scheduling-v0", entry_point="fragsim.gym:SchedulingEnv")
