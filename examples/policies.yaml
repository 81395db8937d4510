# Policies and queue orders against EASY in arrival order. They are compared over the log's days.
workload:
  trace: small.swf
window: 1d
policy: [easy, conservative, first-fit]
order: [arrival, sjf, saf, wfp]
baseline: {policy: easy, order: arrival}
