"""A width rule in Python: widen a job only while the machine has room for it.

usage: python3 width_rule.py [LOG [CORES_PER_NODE]]
"""
from __future__ import annotations

import sys
from pathlib import Path

import fragsim


def widen_if_room(state: fragsim.State, job: fragsim.Job) -> int:
    """The fastest width that the free nodes hold, unless another job waits for them."""
    room = state.free_nodes if state.waiting == 1 else 0
    choices = [(speedup, nodes) for nodes, speedup in zip(job.widths, job.speedups)
               if nodes <= room and speedup > nodes / job.nodes]  # it must save node time, too
    return max(choices)[1] if choices else job.nodes


log = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent / "small.swf"
workload = fragsim.Workload(log, cores_per_node=sys.argv[2] if len(sys.argv) > 2 else 8)

print("rule     widened  mean turnaround, s")
for name, result in [("off", fragsim.run(workload)),
                     ("always", fragsim.run(workload, fragment="always")),
                     ("if room", fragsim.run(workload, width_rule=widen_if_room))]:
    print(f"{name:8} {result.summary['fragmented']:7}  {result.summary['mean_turnaround']:18.0f}")
