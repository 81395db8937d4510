#!/usr/bin/env bash
# usage: deploy.sh BUILD
# What a deployed script adds to a submission, with 1,000 rules of which the job matches the last.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=bench/common.sh
source bench/common.sh "$1"

awk 'BEGIN { print "app,ranks,cores_per_node,nodes,seconds"
    for (a = 0; a < 20; a++) printf "app%d,256,64,4,1000\napp%d,256,64,5,%d\napp%d,256,64,8,520\n", a, a, 640 + a, a }' >"$work/profile.csv"

# time_rules NAME COLUMNS PATTERNS: in which %d is the rule's number.
time_rules() {
    local load first each
    { echo "app,$2" && seq 1000 | awk -v row="$3" '{ printf "app%d," row "\n", $1 % 20, $1, $1 }'; } >"$work/map.csv"
    "$fragsim" deploy --profile "$work/profile.csv" --app-map "$work/map.csv" --nodes 1000 --cores-per-node 64 --control 0 \
        --out "$work/deploy" --force >/dev/null 2>&1
    read -r load first each < <(lua5.1 bench/submit.lua "$work/deploy/job_submit.lua" 40)
    verdict "1,000 rules on $1: ms a submission" "$each" at-most 1
    figure "    once, to load it and compile them: ms" "$(awk "BEGIN { print $load + $first }")"
}

time_rules "a name's start" name 'run-case%d-*'
time_rules "a part of the name" name '*case%d-*'
time_rules "name and user" name,user 'run*,user%d'
time_rules "the script" script '*program%d.x*'
time_rules "the executable" executable 'program%d.x'
figure "    with a batch script of 400 lines: ms" "$(lua5.1 bench/submit.lua "$work/deploy/job_submit.lua" 400 | cut -d' ' -f3)"
