#!/usr/bin/env bash
# usage: coschedule.sh BUILD [gains|costs]
# What co-scheduling gains on the public pair tables, and what it costs; docs/coscheduling.md has the method.
# PAIRS is a folder with ELiSE's pool files, or with the tables made from them.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "$0")/.."
# shellcheck source=bench/common.sh
source bench/common.sh "$1"
pairs=${PAIRS:-$logs/../pairs}
seeds=${SEEDS:-8}

# first_of NAME...: the first that is in the folder; nothing if none is.
first_of() {
    local name
    for name; do [ ! -f "$pairs/$name" ] || { echo "$pairs/$name" && break; }; done
}

aris=$(first_of aris-npb.csv lm-aris.compute-NAS.json)
grvingt=$(first_of grvingt-npb.csv lm-remake-g5k.nancy.grvingt-NAS.json)

# draw TABLE makespan|mean_turnaround OPTION...: a batch for the first, and Poisson arrivals for the second.
draw() {
    local gap=0
    [ "$2" = makespan ] || gap=1m
    "$fragsim" generate mix --pairs "$1" --max-ranks 1024 --limit-factor 1.4 --mean-gap "$gap" "${@:3}"
}

# load_for METRIC
load_for() { [ "$1" = makespan ] || echo --load=0.9; }

# speedups TABLE CORES_PER_NODE NODES METRIC PAIRING: T(off) / T for each seed.
speedups() {
    local seed load
    mapfile -t load < <(load_for "$4")
    for ((seed = 1; seed <= seeds; seed++)); do
        draw "$1" "$4" --jobs 500 --seed "$seed" |
            "$fragsim" run - --pairs "$1" --cores-per-node "$2" --nodes "$3" "${load[@]}" --fragment coschedule \
                --pairing "$5" --json 2>"$work/warnings" | jq ".off.$4 / .$4" || { cat "$work/warnings" >&2 && false; }
    done
}

geometric_mean() {
    awk '{ sum += log($1) } END { print exp(sum / NR) }' "$@"
}

# machine NAME TABLE CORES_PER_NODE NODES METRIC: a figure for each pairing. It leaves adaptive's seeds in $work/NODES.
machine() {
    local pairing
    for pairing in first adaptive; do
        speedups "${@:2}" "$pairing" >"$work/$4"
        figure "$pairing pairing, $1, $4 nodes: $5" "$(geometric_mean "$work/$4")"
    done
}

gains() {
    local case decimals=3
    for case in makespan:1.05 mean_turnaround:1.17; do
        machine ARIS "$aris" 20 200 "${case%:*}"
        machine ARIS "$aris" 20 420 "${case%:*}"
        verdict "adaptive pairing, ARIS, both sizes: ${case%:*}" "$(geometric_mean "$work/200" "$work/420")" at-least "${case#*:}"
        [ -n "$grvingt" ] || continue
        machine Grvingt "$grvingt" 32 64 "${case%:*}"
        verdict "adaptive pairing, Grvingt: ${case%:*}" "$(geometric_mean "$work/64")" at-least 0.99
    done
}

# costs_of NAME METRIC. The time includes the replay with off that `run` makes beside it.
costs_of() {
    local case load
    mapfile -t load < <(load_for "$2")
    draw "$aris" "$2" --jobs 200000 --out "$work/200k.csv"
    draw "$aris" "$2" --jobs 20000 --out "$work/20k.csv"
    local plainly=("$fragsim" run --cores-per-node 20 --nodes 420 "${load[@]}")
    for case in first:30 adaptive:300; do
        local paired=("${plainly[@]}" --pairs "$aris" --fragment coschedule --pairing "${case%:*}")
        "$measure" 3 "${paired[@]}" "$work/200k.csv" -- "${plainly[@]}" "$work/200k.csv" -- "${paired[@]}" "$work/20k.csv" \
            2>/dev/null >"$work/times"
        verdict "${case%:*} pairing, 200,000 $1: in plain replays" "$(awk '{ print $1 / $3 }' "$work/times")" at-most "${case#*:}"
        verdict "the same over 20,000 jobs" "$(awk '{ print $1 / $5 }' "$work/times")" at-most 20
    done
}

costs() {
    costs_of "arriving jobs" mean_turnaround
    costs_of "jobs at once" makespan
}

[ -n "$grvingt" ] || echo "No pair table of Grvingt in $pairs: what needs it is skipped."
if [ -z "$aris" ]; then
    echo "No pair table of ARIS in $pairs: co-scheduling is skipped."
    exit
fi
[ "${2:-}" = costs ] || gains
[ "${2:-}" = gains ] || costs
