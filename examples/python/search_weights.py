# %% [markdown]
# # Searching a formula's weights
# The queue is ordered by `log(estimate) + a * log(nodes) - b * wait / 3600`. The weights are chosen
# on the first half of a log, and judged on the second half, which the search has not seen.
#
# usage: `python3 search_weights.py [LOG]`, or cell by cell. It draws `weights.png` with gnuplot.

# %%
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import fragsim

if "__file__" in globals():
    log = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent / "small.swf"
else:  # in a notebook
    log = Path("examples/small.swf")

middle = statistics.median_low(fragsim.run(log).to_dict()["submission_time"])
first_half, second_half = fragsim.Workload(log, to=middle), fragsim.Workload(log, from_=middle)


def formula(a: float, b: float) -> str:
    return f"log(estimate) + {a} * log(nodes) - {b} * wait / 3600"


def slowdown(workload: fragsim.Workload, order: str) -> float:
    return float(fragsim.run(workload, order=order).summary["mean_bounded_slowdown"])


# %% Threads replay side by side, and share the workload.
a_values, b_values = [-1, -0.5, 0, 0.5, 1, 1.5, 2], [0, 0.1, 0.3, 1]
grid = list(product(a_values, b_values))
with ThreadPoolExecutor() as pool:
    scores = dict(zip(grid, pool.map(lambda ab: slowdown(first_half, formula(*ab)), grid)))
best = formula(*min(grid, key=scores.__getitem__))

# %% A low mean can hide jobs that starve, so the longest wait stands beside it.
print("On the second half:\nslowdown  longest wait, h  order")
for order in ("arrival", "saf", best):
    summary = fragsim.run(second_half, order=order).summary
    print(f"{summary['mean_bounded_slowdown']:8.2f}  {summary['max_wait'] / 3600:15.1f}  {order}")

# %%
lines = ", ".join(f"'-' with linespoints linewidth 2 title 'b = {b}'" for b in b_values)
points = "".join("".join(f"{a} {scores[a, b]}\n" for a in a_values) + "e\n" for b in b_values)
subprocess.run(["gnuplot"], check=True, text=True, input=f"""
set terminal pngcairo size 800,500; set output 'weights.png'; set key outside; set yrange [0:*]
set title 'Order: log(estimate) + a log(nodes) - b wait / 3600, on the first half of the log'
set xlabel 'a'; set ylabel 'Mean bounded slowdown'
plot {lines}, {slowdown(first_half, "arrival")} dashtype 2 linecolor 'black' title 'arrival'
{points}""")
print("Drew weights.png")
