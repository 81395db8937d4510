# The site as fitted. Edit it, and run the folder again.
format_version: 2
nodes:
  - {name: all, count: 48, cpu: {cores: 64}}
