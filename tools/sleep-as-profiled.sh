#!/bin/sh
# usage: sleep-as-profiled.sh PROFILE APP RANKS [NODES]
# Sleeps for the profile's time on so many nodes, or on those that Slurm gave it, times FACTOR if that is set.
# Between two measured widths the speed is linear.
set -eu
seconds=$(awk -F, -v app="$2" -v ranks="$3" -v nodes="${4:-$SLURM_JOB_NUM_NODES}" -v factor="${FACTOR:-1}" '
    $1 != app || $2 != ranks { next }
    $4 == nodes { print factor * $5; exit }
    $4 > nodes { print factor / (speed + (1 / $5 - speed) * (nodes - width) / ($4 - width)); exit }
    { width = $4; speed = 1 / $5 }' "$1")
exec sleep "$seconds"
