"""A width rule in Python: speed on an idle machine, and thrift on a busy one.

usage: python3 width_rule.py [LOG [CORES_PER_NODE]]
"""
from __future__ import annotations

import sys
from pathlib import Path

import fragsim


def by_load(state: fragsim.State, job: fragsim.Job) -> int:
    """The fastest width that is free if the job waits alone, and else the least node time."""
    speedup = dict(zip(job.widths, job.speedups))
    if state.waiting == 1 and job.nodes <= state.free_nodes:
        return max((nodes for nodes in job.widths if nodes <= state.free_nodes),
                   key=lambda nodes: speedup[nodes])
    return min(job.widths, key=lambda nodes: nodes / speedup[nodes])


log = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent / "small.swf"
workload = fragsim.Workload(log, cores_per_node=sys.argv[2] if len(sys.argv) > 2 else 8)

print("rule     widened  mean turnaround, s")
for name, result in [("off", fragsim.run(workload)),
                     ("always", fragsim.run(workload, fragment="always")),
                     ("by load", fragsim.run(workload, width_rule=by_load))]:
    print(f"{name:8} {result.summary['fragmented']:7}  {result.summary['mean_turnaround']:18.0f}")
