workload: {trace: jobs.csv}
pairs: table.csv
nodes: 2
fragment: coschedule
pairing: first
