# What is best done with a node: one job, any jobs by the core, fewer ranks, or two chosen jobs on
# its halves? The pair table and the profile are made up, so the answer is only an illustration.
workload:
  mix: {pairs: pairs.csv, jobs: 60, limit_factor: 1.4}
profile: pairs-alone.csv
nodes: [24, 32, 48]
fragment: always
repeats: 10
also:
  - fragment: coschedule
    pairing: [first, adaptive]
