#!/usr/bin/env bash
# usage: site.sh BUILD [FUNCTION]
# What a site's features cost, and how that grows; docs/performance.md has the method.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=bench/common.sh
source bench/common.sh "$1"
log=$work/log.swf

# over NAME TARGET ROUNDS ARGUMENT... -- ARGUMENT...: one run over another.
over() {
    local calls=("$fragsim" run) word
    for word in "${@:4}"; do
        if [ "$word" = -- ]; then calls+=(-- "$fragsim" run); else calls+=("$word"); fi
    done
    verdict "$1" "$(ratio "$3" "${calls[@]}" 2> >(grep -v 'warning: ' >&2))" at-most "$2"
}

# two_groups NODES P: the same cores, a quarter of them in nodes twice as large.
two_groups() {
    local large=$(($1 / 8))
    printf '%s\n' nodes: "- {count: $(($1 - 2 * large)), cpu: {cores: $2}}" \
        "- {count: $large, cpu: {cores: $((2 * $2))}}" >"$work/cluster.yaml"
}

blue() {
    local plain=("$log" --cores-per-node 8)
    unpack SDSC-BLUE || return 0
    two_groups 144 8
    over "SDSC-BLUE: two node groups, with failures" 5 15 "$log" --cluster "$work/cluster.yaml" --mtbf 1000d -- "${plain[@]}"
    over "SDSC-BLUE: failures alone" 5 15 "${plain[@]}" --mtbf 1000d -- "${plain[@]}"
    over "SDSC-BLUE: checkpoints alone" 2 15 "${plain[@]}" --checkpoint-interval 1h --checkpoint-cost 1m -- "${plain[@]}"
    over "SDSC-BLUE: writing the schedule" 3 15 "${plain[@]}" --jobs "$work/jobs.csv" -- "${plain[@]}"
    # --explain watches the replay, and so keeps it from the short cut.
    figure "SDSC-BLUE: the general loop over the short cut" \
        "$(ratio 15 "$fragsim" run "${plain[@]}" --explain "$(mawk '!/^;/ && $4 > 0 { print $1; exit }' "$log")" -- "$fragsim" run "${plain[@]}")"
}

# conservative_on NAME NODES P
conservative_on() {
    local plain=("$log" --policy conservative --nodes "$2" --cores-per-node "$3")
    two_groups "$2" "$3"
    over "$1: conservative with failures, over none" 5 3 "${plain[@]}" --mtbf 1000d -- "${plain[@]}"
    over "$1: conservative on two node groups, over one" 5 3 "$log" --policy conservative --cluster "$work/cluster.yaml" -- "${plain[@]}"
}

conservative() {
    if unpack HPC2N; then conservative_on HPC2N 120 2; fi
    unpack RICC || return 0
    mawk '/^;/ || ++jobs <= 5000' "$log" >"$work/first.swf"
    log=$work/first.swf conservative_on "RICC, 5,000 jobs" 1024 8
}

curie() {
    local plain=("$log" --nodes 5832 --cores-per-node 16) placement mode
    unpack CEA-Curie || return 0
    for placement in first-fit best-fit least-utilized; do
        over "CEA-Curie: shared cores, $placement" 20 5 "${plain[@]}" --sharing cores --placement $placement -- "${plain[@]}"
        figure "  and the schedule, which names the nodes" "$(ratio 3 "$fragsim" run "${plain[@]}" --sharing cores \
            --placement $placement --jobs "$work/jobs.csv" -- "$fragsim" run "${plain[@]}")"
    done
    for mode in always idle adaptive; do
        figure "CEA-Curie, 10,000 jobs: $mode on shared cores, over whole nodes" \
            "$(ratio 3 "$fragsim" run "${plain[@]}" --head 10000 --fragment $mode --sharing cores \
                -- "$fragsim" run "${plain[@]}" --head 10000 --fragment $mode)"
    done
    over "CEA-Curie: 100 reservations" 30 5 "$log" --reservations 100 -- "$log"
}

# grows NAME LOAD NODES ARGUMENT...: 200,000 jobs over 20,000, which count as 0.1 s at least.
grows() {
    local options=(--nodes "$3" --cores-per-node 8 "${@:4}")
    tools/hard-load.sh "$2" 200000 >"$work/many.csv"
    head -n 20001 "$work/many.csv" >"$work/few.csv"
    verdict "$2, $1: ten times the jobs" "$("$measure" 3 "$fragsim" run "$work/many.csv" "${options[@]}" \
        -- "$fragsim" run "$work/few.csv" "${options[@]}" 2>/dev/null | awk '{ print $1 / ($3 < 0.1 ? 0.1 : $3) }')" at-most 20
}

# under_limits USERS: writes 100,000 jobs of so many users, who may each run two.
under_limits() {
    printf '%s\n' 'format_version: 2' 'nodes: {count: 1024, cpu: {cores: 8}}' 'qos: [{name: normal, max_jobs_per_user: 2}]' >"$work/cluster.yaml"
    tools/hard-load.sh users 100000 | mawk -F, -v OFS=, -v users="$1" 'NR > 1 { $6 = "u" $1 % users } 1' >"$work/users-$1.csv"
}

growth() {
    local placement users
    under_limits 30
    for users in 300 3000 30000; do
        under_limits $users
        figure "$users users under a limit, over 30" "$(ratio 1 "$fragsim" run "$work/users-$users.csv" --cluster "$work/cluster.yaml" \
            -- "$fragsim" run "$work/users-30.csv" --cluster "$work/cluster.yaml")"
    done
    grows "fair share" users 1024 --order fairshare
    grows "fair share" big 150000 --order fairshare
    grows failures big 150000 --mtbf 365d
    for placement in first-fit best-fit least-utilized; do
        grows $placement big 150000 --sharing cores --placement $placement --jobs "$work/jobs.csv"
    done
}

if (($# > 1)); then
    "$2"
    exit
fi
blue
conservative
curie
growth
