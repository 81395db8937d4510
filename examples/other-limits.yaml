# What does the cap of three running jobs for each user cost?
workload:
  trace: slurm-site/sacct.txt
cluster: slurm-site/slurm
set:
  qos.normal.max_jobs_per_user: [2, 4, 6, none]
baseline: {set: none}
metric: wait
