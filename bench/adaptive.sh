#!/usr/bin/env bash
# usage: adaptive.sh BUILD
# What `adaptive` gains on real logs, as the mean turnaround with off over its own. VASP names a profile of ARCHER2's VASP runs.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=bench/common.sh
source bench/common.sh "$1"
vasp=${VASP:-$logs/../profiles/archer2-vasp.csv}
# shellcheck disable=SC2034 # for verdict
decimals=3

# speedup CORES_PER_NODE OPTION...
speedup() {
    "$fragsim" run "$work/log.swf" --cores-per-node "$1" --fragment adaptive "${@:2}" --json 2>"$work/warnings" |
        jq '.off.mean_turnaround / .mean_turnaround' || { cat "$work/warnings" >&2 && false; }
}

geometric_mean() {
    awk '{ sum += log($1) } END { print exp(sum / NR) }' "$1"
}

wrong_profile() {
    local case value
    for case in 0:0.93 0.5:0.96 1:1.15; do
        value=$(speedup 8 --limit-rule kept --speedup-scale "${case%:*}")
        verdict "adaptive, SDSC-BLUE, ${case%:*} of the believed gain" "$value" at-least "${case#*:}"
    done
}

# six_seeds NAME CORES_PER_NODE TARGET
six_seeds() {
    local seed
    for seed in {1..6}; do speedup "$2" --seed "$seed"; done >"$work/seeds"
    verdict "adaptive, $1, mvs10p: mean of six seeds" "$(geometric_mean "$work/seeds")" at-least "$3"
}

production_curves() {
    local case value
    for case in SDSC-BLUE:8 LLNL-Thunder:4 CEA-Curie:16 LLNL-Atlas:8 KTH-SP2:4; do
        unpack "${case%:*}" || return 0
        value=$(speedup "${case#*:}" --profile "$vasp" | tee -a "$work/logs")
        verdict "adaptive, ${case%:*}, VASP" "$value" at-least 1
    done
    verdict "adaptive, VASP: mean of the five logs" "$(geometric_mean "$work/logs")" at-least 1.14
}

if unpack SDSC-BLUE; then
    wrong_profile
    six_seeds SDSC-BLUE 8 1.22
fi
if unpack LLNL-Thunder; then six_seeds LLNL-Thunder 4 1.075; fi
if [ -f "$vasp" ]; then production_curves; else echo "No profile at $vasp: what needs it is skipped."; fi
