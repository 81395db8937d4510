#!/usr/bin/env bash
# Stands in for a Slurm command, by the name that it is called by. The file RECORDING has a line
# `$ COMMAND ARGUMENT...` for each call that it knows, and under it what a real Slurm printed.
set -euo pipefail
call="\$ ${0##*/} ${*//user=$(id -un)/user=root}"
awk -v call="$call" '/^\$ / { is_ours = $0 == call; found += is_ours; next } is_ours; END { exit !found }' "$RECORDING" ||
    { echo "not recorded: $call" >&2 && false; }
