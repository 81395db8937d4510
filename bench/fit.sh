#!/usr/bin/env bash
# usage: fit.sh BUILD
# How long `fit` takes on each archive log, and how near it comes.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=bench/common.sh
source bench/common.sh "$1"

TIMEFORMAT='%U %S'
for name in KTH CTC SDSC-BLUE HPC2N Sandia CEA-Curie RICC; do
    unpack "$name" || continue
    { time "$fragsim" fit "$work/log.swf" --out "$work/fitted" --force --json >"$work/fit.json" 2>/dev/null; } 2>"$work/time"
    verdict "$name, fit: CPU seconds" "$(awk '{ print $1 + $2 }' "$work/time")" at-most 30
    verdict "$name, fit: wait_ratio's distance from 1" "$(jq '.wait_ratio - 1 | fabs' "$work/fit.json")" at-most 0.1
    verdict "$name, fit: period_error" "$(jq .period_error "$work/fit.json")" at-most 0.25
    figure "$name, fit: held_share" "$(jq .held_share "$work/fit.json")"
done
