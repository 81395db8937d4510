#!/usr/bin/env bash
# usage: slurm.sh BUILD
# What the policy slurm costs, with Slurm's default intervals; docs/performance.md has the method.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=bench/common.sh
source bench/common.sh "$1"

# write_site NODES P: every factor has a weight, and each user a cap.
write_site() {
    printf '%s\n' 'format_version: 2' "nodes: {count: $1, cpu: {cores: $2}}" 'qos: [{name: normal, max_jobs_per_user: 8}]' \
        'priority: {age: 2000, fairshare: 3000, size: 1000, partition: 1000, qos: 4000}' >"$work/cluster.yaml"
}

on_site=("$fragsim" run --cluster "$work/cluster.yaml")

# growth NAME: $work/log.swf over its first tenth.
growth() {
    head -n $(($(wc -l <"$work/log.swf") / 10)) "$work/log.swf" >"$work/tenth.swf"
    verdict "slurm, $1: ten times the jobs" \
        "$(ratio 3 "${on_site[@]}" "$work/log.swf" -- "${on_site[@]}" "$work/tenth.swf")" at-most 20
}

if unpack SDSC-BLUE; then
    write_site 144 8
    plain_replay=("$fragsim" run "$work/log.swf")
    verdict "slurm, SDSC-BLUE, priorities and caps: in plain replays" \
        "$(ratio 5 "${on_site[@]}" "$work/log.swf" -- "${plain_replay[@]}")" at-most 30
    verdict "the same with no cluster" "$(ratio 5 "${plain_replay[@]}" --policy slurm -- "${plain_replay[@]}")" at-most 30
    growth SDSC-BLUE
fi
write_site 1024 1
tools/synthetic-swf.sh 200000 1024 0.8 1 >"$work/log.swf"
growth synthetic
tools/synthetic-swf.sh 100000 1024 2 1 >"$work/log.swf"
growth "a growing queue"
