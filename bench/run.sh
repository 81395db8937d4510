#!/usr/bin/env bash
# usage: run.sh BUILD
# Whole-process CPU time and peak memory of one EASY replay; docs/performance.md has the method.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=bench/common.sh
source bench/common.sh "$1"
rounds=${ROUNDS:-11}

# row NAME SWF TARGET: the target is the least ratio to the baseline that the project promises.
row() {
    local jobs nodes baseline=()
    read -r jobs nodes < <("$fragsim" run "$2" --json | jq -r '"\(.jobs) \(.nodes)"')
    gzip -c "$2" >"$2.gz"
    [ ! -x "$work/plain" ] || baseline=(-- "$work/plain" "$2" easy "$nodes" 1)
    "$measure" "$rounds" "$fragsim" run "$2" -- env FRAGSIM_PORTABLE=1 "$fragsim" run "$2" \
        -- "$fragsim" run "$2.gz" "${baseline[@]}" |
        awk -v name="$1" -v jobs="$jobs" -v target="$3" '{
            printf "%-11s %8d %8.1f %9.1f %8.1f", name, jobs, 1000 * $1, 1000 * $3, 1000 * $5
            if (NF > 6) printf " %8.1f %6.1f %7s", 1000 * $7, $7 / $1, target
            else printf " %8s %6s %7s", "-", "-", "-"
            missed = target != "-" && ((NF > 6 && $7 / $1 < target) || $2 / jobs >= 128)
            printf " %10.0f%s\n", $2 / jobs, missed ? "  MISSED" : ""
        }'
}

echo "CPU milliseconds, the best of $rounds alternating runs; peak memory of the whole process."
printf '%-11s %8s %8s %9s %8s %8s %6s %7s %10s\n' log jobs fragsim portable gzipped plain.c ratio target bytes/job

for case in SDSC-BLUE:7 CEA-Curie:7 HPC2N:7 RICC:15; do
    if unpack "${case%:*}"; then row "${case%:*}" "$work/log.swf" "${case#*:}"; fi
done
tools/synthetic-swf.sh 300000 1024 0.8 1 >"$work/log.swf"
row synthetic "$work/log.swf" -
tools/synthetic-swf.sh 50000 1024 2 1 >"$work/log.swf"
row overloaded "$work/log.swf" -
