# Who waits less if fair share or the jobs' age counts for more, or for nothing?
workload:
  trace: slurm-site/sacct.txt
cluster: slurm-site/slurm
set:
  priority.fairshare: [0, 3000, 30000]
  priority.age: [0, 20000]
baseline: {set: none}
metric: wait
