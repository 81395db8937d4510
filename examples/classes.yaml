# Job classes for `fragsim job` (docs/job-classes.md). The programs that they name are made up.
root: /scratch/jobs
system: slurm
cores_per_node: 48
nodes: 101                     # lets --dry-run work without the cluster
profile: mvs10p
resources:
  - {name: solver, count: 20, per_job: floor(log2(np)) + 1, when: parallel}
classes:
  grid:
    app: MG
    fragment: always
    max_width: 25%
    time_mpi: true
    resources: [solver]
    time: 1h
    include: '^INCLUDE +(\S+)'
    stage_in: unzip -o %j.zip
    command: srun ./solver %j.dat
    stage_out: zip %j.out.zip %j.log
    results: ['%j.out.zip']
    progress: {file: '%j.log', step: 'step (\d+) of (\d+)', error: 'FATAL.*'}
    checkpoint: {interval: 20m, command: './save %pid', restart: 'srun ./solver --resume %j'}
  fit:
    multithreaded: true
    time: 10m
    command: ./model --angle %angle --speed %speed
    result: {value: 'drag = (\S+)'}
