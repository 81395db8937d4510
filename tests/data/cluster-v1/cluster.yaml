format_version: 1
name: old
nodes:
  - {count: 2, memory_gib: 16, cpu: {sockets: 2, cores: 2, streams: 2, units: 4, ghz: 2.5}}
  - {name: gpu, count: 1, cpu: {cores: 4, ghz: 2}, gpu: {count: 2, cuda_cores: 100, ghz: 1.5}}
resources:
  - {name: seat, count: 3, per_job: 'min(np, 2)', when: parallel}
storage: {nfs_servers: 2, parallel_file_systems: 1}
checkpoint: {interval: 90m, cost: 2m}
