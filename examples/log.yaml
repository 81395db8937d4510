# The same question for a log in the Standard Workload Format. Point `trace` at your own (gzip is
# fine) and give your machine's cores and sizes; without `nodes`, the size is the log's.
# An SWF log names no programs, so each job is randomly assigned a curve, and the answer is a what-if.
workload:
  trace: small.swf
profile: mvs10p
cores_per_node: 8
nodes: [64, 72, 80, 96]
policy: easy
fragment: always
share: [0, 25, 50, 75, 100]
repeats: 10
