#nodes.a.count=22,qos.usual.max_jobs_per_user=none accounts.chem.users.[b.en].shares=7 nodes.c={count: 1, cpu: {cores: 2}} partitions.debug.nodes=[a, c]
format_version: 2
nodes: [{name: a, count: 4, cpu: {cores: 8}}]
partitions: [{name: debug, nodes: [a]}]
qos: [{name: usual, max_jobs_per_user: 2}]
accounts: [{name: chem, users: [{name: b.en}]}]
