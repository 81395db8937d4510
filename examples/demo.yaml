# On which machine sizes do extra nodes speed the queue up? `make demo` runs this sweep.
workload:
  mix: {jobs: 100}
profile: mvs10p
cores_per_node: 48
# Eleven nodes is the least that holds the profile's widest job.
nodes: [{from: 11, to: 128}, 144, 160, 192, 256, 320, 384, 512, 768, 1024]
policy: [easy, fcfs]
# idle takes extra nodes from those that are free, as the original study does. always waits for them.
fragment: [idle, always]
share: [0, 10, 25, 50, 75, 90, 100]
repeats: 30
# A plan takes thousands of trial replays, so adaptive gets fewer cells.
also:
  - fragment: adaptive
    share: 100
    policy: easy
    nodes: [11, 12, 14, 16, 20, 22, 24, 28, 32, 36, 44, 48, 64, 80, 101, 128, 192, 256, 384, 512, 1024, 2048]
