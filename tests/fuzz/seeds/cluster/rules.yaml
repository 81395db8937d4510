format_version: 2
name: 'Ana''s site'
nodes:
  - {name: a, count: 4, cpu: {cores: 8}, watts: {idle: 100, busy: 300, sleep: 5, sleep_after: 10m}}
  - {name: b, count: 2, memory_gib: 15.625, cpu: {cores: 8}, gpu: {count: 4}, watts: {idle: 200, busy: 900}}
resources:
  - {name: seat, count: 2, per_job: 1}
partitions:
  - {name: debug, nodes: [b], sharing: cores, tier: 2, priority: 4, qos: high, max_time: 30m}
  - {name: batch, nodes: [a, b], default: true, min_nodes: 1, max_time: 2d, max_nodes_per_job: 5}
qos:
  - {name: high, priority: 100, usage_factor: 2.5, max_nodes_per_user: 3, max_gpus_total: 6}
  - {name: usual, default: true, priority: 10, max_jobs_per_user: 2, max_cores_per_account: 40}
accounts:
  - {name: science, shares: 3, max_jobs_total: 9}
  - {name: chem, parent: science, shares: 2, max_jobs_per_user: 4, users: [
      {name: ana, shares: 5, default_qos: high, max_cores_total: 32},
      {name: b.en}]}
priority: {age: 2000, fairshare: 3000, size: 1000, partition: 1000, qos: 4000, max_age: 2d, half_life: 0, period: 1m, favor_small: true}
scheduler: {sched_interval: 5, batch_sched_delay: 2, bf_interval: 3, bf_window: 2d, bf_resolution: 5, bf_max_job_test: 50}
