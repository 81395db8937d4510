# Queue orders that are formulas, beside published ones, against EASY in arrival order; and two rules for widths.
# They are compared over the log's days. Between [ ] or { }, a formula with a comma needs quotes.
workload:
  trace: small.swf
window: 1d
profile: mvs10p
cores_per_node: 8
order:
  - arrival
  - f1
  - unicef
  - nodes * estimate
  - log(estimate) - wait / 3600
baseline: {order: arrival, fragment: off}
also:
  - order: arrival
    fragment: always
    width_rule: [efficiency, 'speedup - max(0, width - free)']
