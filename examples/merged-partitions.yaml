# Is the debug partition worth having? Its jobs go to batch, which has its nodes already. In the
# second cell the shared partition's jobs and nodes join them.
workload:
  trace: slurm-site/sacct.txt
cluster: slurm-site/slurm
move_partition: debug=batch
also:
  - move_partition: debug=batch shared=batch
    set: partitions.batch.nodes=[c01,c17,m1]
baseline: {move_partition: none, set: none}
metric: wait
