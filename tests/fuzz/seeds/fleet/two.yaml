# Two machines, whose shares are weighted by their peaks.
- {log: hybrid.csv, cluster: cluster.yaml, events: events.csv}
- {log: sacct.txt, cluster: small-cluster.yaml}
