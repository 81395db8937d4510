"""usage: python_speed.py FRAGSIM LOG ROUNDS. Prints NAME|VALUE[|SIDE|TARGET] for python.sh."""
from __future__ import annotations

import importlib.util
import resource
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Callable

import fragsim

program, log, rounds = sys.argv[1], sys.argv[2], int(sys.argv[3])
JOBS = 50_000  # of the log, where Python decides


def children_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    begin = clock()
    work()
    return clock() - begin


def against_the_command() -> None:
    def process(*words: str) -> float:
        return timed(lambda: subprocess.run(words, check=True, capture_output=True), children_time)

    script = "import fragsim, sys; fragsim.run(sys.argv[1])"
    command = call = whole = float("inf")
    for _ in range(rounds):
        command = min(command, process(program, "run", log, "--json"))
        call = min(call, timed(lambda: fragsim.run(log)))
        whole = min(whole, process(sys.executable, "-c", script, log))
    print(f"fragsim.run over the command|{call / command}|at-most|1.2")
    print(f"    with starting Python and importing fragsim|{whole / command}")


def threads() -> None:
    workload = fragsim.Workload(log, order="sjf")

    def on(count: int) -> float:
        with ThreadPoolExecutor(count) as pool:
            return timed(lambda: list(pool.map(fragsim.run, [workload] * 8)), time.perf_counter)

    print(f"Eight runs: two threads over one|{min(on(1), on(1)) / min(on(2), on(2))}")


def stepping() -> None:
    def fcfs() -> None:
        for state in simulation:
            for job in state.queue:
                if job.nodes > state.free_nodes:
                    break
                state.start(job)

    simulation = fragsim.Simulation(log, cores_per_node=8, head=JOBS)
    seconds = timed(fcfs)
    print(f"FCFS in Python: jobs a second|{simulation.result().summary['jobs'] / seconds}")


def environment(name: str, choose: Callable[[Any], Any]) -> None:
    from fragsim.gym import SchedulingEnv

    env = SchedulingEnv(log, cores_per_node=8, head=JOBS)
    info, steps, has_ended = env.reset(seed=1)[1], 0, False
    begin = time.process_time()
    while not has_ended:
        _, _, has_ended, _, info = env.step(choose(info["action_mask"]))
        steps += 1
    speed = steps / (time.process_time() - begin)
    print(f"Environment, {name}: steps a second|{speed}|at-least|20000")


against_the_command()
threads()
stepping()
if importlib.util.find_spec("gymnasium"):
    import random

    random.seed(1)
    environment("first allowed action", lambda mask: mask.argmax())
    environment("random allowed action", lambda mask: random.choice(mask.nonzero()[0]))
else:
    print("The environment is skipped: it needs Gymnasium.", file=sys.stderr)
