# The private Slurm of record.sh, as the simulator is told of it.
format_version: 2
nodes: {count: 40, cpu: {cores: 8}}
scheduler: {batch_sched_delay: 0, sched_interval: 1, default_queue_depth: 1000, bf_interval: 1, bf_resolution: 1}
