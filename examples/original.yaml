# The original study's design: seven shares, five repeats of 100 jobs. Its mixes, share values and
# machine sizes were not published, so these are our own; 101 nodes is the machine it measured on.
workload:
  mix: {jobs: 100}
profile: mvs10p
cores_per_node: 48
nodes: [16, 22, 32, 101]
policy: easy
# The study takes extra nodes from those that are free at the moment, which is the mode idle.
# It can also be read as always, where a job waits for them.
fragment: [idle, always]
share: [0, 10, 25, 50, 75, 90, 100]
repeats: 5
