# What would more nodes buy? The site is a recording of a real Slurm. c01 is the group of its
# sixteen plain nodes, named after the first of them.
workload:
  trace: slurm-site/sacct.txt
cluster: slurm-site/slurm
set:
  nodes.c01.count: [18, 22, 32]
baseline: {set: none}
metric: wait
