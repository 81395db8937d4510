# What fragmentation costs as nodes fail more often. A fragmented job holds more nodes, so more
# failures interrupt it, and it waits longer for enough of them to be up.
workload:
  mix: {jobs: 100}
nodes: 16
fragment: [always, adaptive]
mtbf: [365d, 30d, 7d, 2d, 1d, 12h]
repair_time: 1h
repeats: 100
