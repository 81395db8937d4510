"""A simulator of batch queues whose jobs get extra nodes.

    result = fragsim.run("log.swf", cores_per_node=8, fragment="adaptive")
    result.summary["mean_wait"]

    sim = fragsim.Simulation("log.swf", nodes=128)
    for state in sim:
        for job in state.queue:
            if state.fits(job):
                state.start(job)
    sim.result().to_pandas()

fragsim.gym has an environment for reinforcement learning.
"""
from . import _library
from ._handle import Error, InputWarning
from ._result import Result
from ._run import run
from ._simulation import Simulation
from ._state import Job, State
from ._workload import Workload

__all__ = ["Error", "InputWarning", "Job", "Result", "Simulation", "State", "Workload", "run"]
__version__: str = _library.version().decode()
