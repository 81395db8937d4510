# The samples do not hold a program's arguments, so give them with a short, real input:
#   fragsim calibrate plan-1.yaml --command 'PROGRAM ARGUMENTS'
app: "solver"
ranks: 8
extra_nodes: [0, 1, 2]
out: results/calibration-1
