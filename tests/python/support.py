"""What the Python tests share."""
from __future__ import annotations

import csv
import importlib.util
import io
import os
import subprocess
import unittest
from pathlib import Path

import fragsim

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BUILD", ROOT / "build"))
SHARED = Path(os.environ.get("SHARED", ROOT.parent / "shared"))
EXAMPLES = ROOT / "examples"
SMALL = EXAMPLES / "small.swf"

IS_SANITIZED = "libasan" in os.environ.get("LD_PRELOAD", "")
too_slow_to_sanitize = unittest.skipIf(
    IS_SANITIZED and os.environ.get("FRAGSIM_SLOW_TESTS") != "1", "too slow under a sanitizer")


def is_installed(module: str) -> bool:
    return importlib.util.find_spec(module) is not None


def command(*arguments: object) -> str:
    """What `fragsim run` prints."""
    return subprocess.run([BUILD / "fragsim", "run", *map(str, arguments)], check=True, text=True,
                          capture_output=True).stdout


def command_column(name: str, *arguments: object) -> list[float]:
    rows = csv.DictReader(io.StringIO(command(*arguments, "--jobs", "-")))
    return [float(row[name]) for row in rows]


def starts(result: fragsim.Result) -> list[float]:
    return result.to_dict()["starting_time"]


def four_jobs() -> dict[str, list[object]]:
    """On 4 nodes EASY starts them at 0, 100, 2 and 150, and FCFS at 0, 100, 150 and 150."""
    return {"job_id": ["a", "b", "c", "d"], "submit": [0, 1, 2, 3], "cores": [2, 4, 1, 1],
            "runtime": [100, 50, 20, 500], "estimate": [100, 60, 30, 500],
            "user": ["ann", "bob", "ann", None]}


def fcfs(state: fragsim.State) -> None:
    for job in state.queue:
        if job.nodes > state.free_nodes:
            break
        state.start(job)


def easy(state: fragsim.State) -> None:
    """From the rules in docs/scheduling.md, with no help from `fits` or `reserve`."""
    fcfs(state)
    if not any(job.nodes <= state.free_nodes for job in state.queue):
        return
    head, *others = state.queue
    shadow, spare = state.now, state.free_nodes - head.nodes
    for end, nodes in sorted(((job.start or 0) + job.estimate, job.nodes) for job in state.running):
        if spare >= 0 and end > shadow:
            break
        shadow, spare = end, spare + nodes
    for job in others:
        ends_in_time = state.now + job.estimate <= shadow
        if job.nodes <= state.free_nodes and (ends_in_time or job.nodes <= spare):
            state.start(job)
            spare -= 0 if ends_in_time else job.nodes
