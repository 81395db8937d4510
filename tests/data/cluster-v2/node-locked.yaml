format_version: 2
name: locked
nodes:
  - {name: plain, count: 2, cpu: {cores: 4}}
  - {name: cad, count: 2, cpu: {cores: 4}}
resources:
  - {name: key, count_per_node: {plain: 0, cad: 2}, per_job: 1}
