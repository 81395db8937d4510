#!/usr/bin/env bats
# Adaptive pairing, and pair tables that are wrong.
load helpers

HEADER=app,ranks,partner,partner_ranks,cores_per_node,seconds_compact,seconds_shared
EXAMPLE=$ROOT/examples/pairs.csv

# table FILE A B: the shared times of a and b, which take 100 s compact. Each has a better partner, c.
table() {
    printf '%s\n' "$HEADER" "a,2,b,2,2,100,$2" "b,2,a,2,2,100,$3" a,2,c,2,2,100,100 c,2,a,2,2,100,100 \
        b,2,c,2,2,100,100 c,2,b,2,2,100,100 >"$1"
}

# ends OPTION...: of an a and a b that arrive together at 2 nodes.
ends() {
    printf '%s\n' job_id,submit,cores,runtime,estimate,app 1,0,2,100,100,a 2,0,2,100,100,b >jobs.csv
    fragsim run jobs.csv --nodes 2 --pairs pairs.csv --fragment coschedule --jobs - "$@" | cells - finish_time
}

# mix OPTION...: writes mix.csv.
mix() { fragsim generate mix --pairs "$EXAMPLE" --out mix.csv "$@"; }

# holds FILTER OPTION...: of the summary of mix.csv.
holds() {
    fragsim run mix.csv --pairs "$EXAMPLE" --nodes 40 --fragment coschedule --json "${@:2}" >summary.json
    jq -e "$1" summary.json || { echo "not $1 with ${*:2}" && jq -c 'del(.off)' summary.json && false; }
}

@test "a pair forms if it pays and slows neither job beyond --max-slowdown" {
    table pairs.csv 80 80
    same "$(ends)" "80 80"
    # Without the pair, a runs alone on both nodes. With it, b does 8 s of its work beside a, and 92 s alone.
    table pairs.csv 10 125
    same "$(ends --objective turnaround)" "10 110"
    same "$(ends --objective turnaround --max-slowdown 24)" "10 110"
    same "$(ends --objective turnaround --max-slowdown 25%)" "10 102"
    same "$(ends --objective makespan --max-slowdown 25)" "100 100"
}

@test "with a true table no job is slowed too much or killed, under any policy" {
    local seed=0 policy most
    for policy in fcfs first-fit easy conservative slurm; do
        for most in 0 10 20; do
            mix --jobs 400 --mean-gap 1m --seed $((++seed))
            holds ".max_job_slowdown <= $most / 100 + 1e-6 and .killed_by_widening == 0 and .coscheduled > 40" \
                --load 0.9 --policy "$policy" --max-slowdown "$most"
        done
    done
    holds '.max_job_slowdown > 0.1' --load 0.9 --pairing first
}

@test "a batch with exact estimates is never slower than off" {
    too_slow_to_sanitize
    local seed=0 policy jobs gains=0
    for policy in fcfs first-fit easy conservative slurm; do
        for jobs in 3 12 40; do
            mix --jobs "$jobs" --seed $((++seed))
            holds '.mean_turnaround <= .off.mean_turnaround' --policy "$policy" --objective turnaround
            holds '.makespan <= .off.makespan and .max_job_slowdown <= 0.100001' --policy "$policy" --estimates exact
            gains=$((gains + $(jq 'if .makespan < .off.makespan then 1 else 0 end' summary.json)))
        done
    done
    ((gains >= 10))
}

@test "so is a batch that is too long to be searched whole" {
    mix --jobs 1500
    holds '.makespan < .off.makespan' --estimates exact
}

@test "no start depends on later jobs, or on whether the nodes are written" {
    local call=(--pairs "$EXAMPLE" --nodes 40 --fragment coschedule)
    mix --jobs 900 --mean-gap 70 --limit-factor 1.4
    head -n 601 mix.csv >fewer.csv
    fragsim run mix.csv "${call[@]}" --jobs all.csv --json >mapped.json
    fragsim run fewer.csv "${call[@]}" --jobs some.csv
    holds ".coscheduled > 200 and .mean_turnaround == $(jq .mean_turnaround mapped.json)"
    local last
    last=$(cells some.csv submission_time | awk '{ print $NF }')
    same "$(awk -F, -v last="$last" '$7 < last { print $1, $7, $15 }' all.csv)" \
        "$(awk -F, -v last="$last" '$7 < last { print $1, $7, $15 }' some.csv)"
}

@test "jobs run at the true table's speeds, scaled, whatever is believed" {
    table pairs.csv 80 80
    table true.csv 105 105
    same "$(ends --true-pairs true.csv)" "105 105"
    same "$(ends --true-pairs true.csv --pairing first --speedup-scale 0)" "100 100"
    # A speed of 1.25 becomes 2.
    same "$(ends --speedup-scale 4)" "50 50"
    printf '%s\n' "$HEADER" a,2,c,2,2,100,50 c,2,a,2,2,100,50 >true.csv
    same "$(ends --true-pairs true.csv 2>warnings)" "100 100"
    has "$(cat warnings)" "true.csv: the true table lacks b.2 beside a.2 and 1 more, so such pairs run as fast as compact"
}

@test "a job that a wrong table drives past its limit counts as killed, and for its whole time" {
    table pairs.csv 80 80
    table true.csv 200 200
    ends >/dev/null
    fragsim run jobs.csv --nodes 2 --pairs pairs.csv --fragment coschedule --true-pairs true.csv --json |
        jq -e '.killed_by_widening == 2 and .makespan == 200 and .max_job_slowdown == 1'
}

@test "it backs off from a table that promises too much, and keeps to one that does not" {
    mix --jobs 4000 --mean-gap 1m --limit-factor 3
    local ratio='.off.mean_turnaround / .mean_turnaround'
    holds "$ratio > 1.1 and .fragmented > 2000" --load 0.9
    holds "$ratio < 0.5" --load 0.9 --speedup-scale -1 --pairing first
    # These limits are so wide that it cannot learn from kills alone.
    holds "$ratio > 0.9 and .fragmented < 1500" --load 0.9 --speedup-scale -1
    mix --jobs 4000 --mean-gap 1m
    holds "$ratio > 0.95 and .killed_by_widening > 0 and .killed_by_widening < 40" --load 0.9 --speedup-scale -1
    has "$(fragsim run mix.csv --pairs "$EXAMPLE" --nodes 40 --fragment coschedule --load 0.9 --speedup-scale -1 --explain 3999)" \
        "the strategy for its program was to run compact"
}

@test "it backs off within a batch" {
    mix --jobs 400
    holds '.killed_by_widening > 0 and .killed_by_widening < 40' --estimates exact --speedup-scale -1
    holds '.killed_by_widening > 100' --estimates exact --speedup-scale -1 --pairing first
}

@test "a study varies the bound and the true table" {
    table pairs.csv 10 125
    table true.csv 100 100
    ends >/dev/null
    study 'workload: {trace: jobs.csv}' 'pairs: pairs.csv' 'nodes: 2' 'fragment: coschedule' 'objective: turnaround' \
        'max_slowdown: [10, 25]' 'true_pairs: [none, true.csv]'
    fragsim sweep study.yaml --no-plots --out out
    same "$(cells out/runs.csv mean_turnaround fragment=coschedule)" "60 150 56 100"
}

@test "options that mean nothing to a pairing are refused" {
    mix --jobs 3
    local call=(run mix.csv --nodes 40 --pairs "$EXAMPLE")
    fails 2 "--max-slowdown has a meaning only with --fragment coschedule" "${call[@]}" --max-slowdown 5
    fails 2 "--true-pairs has a meaning only with --fragment coschedule" "${call[@]}" --true-pairs "$EXAMPLE"
    fails 2 "--max-slowdown has a meaning only with --pairing adaptive" "${call[@]}" --fragment coschedule --pairing first --max-slowdown 5
    table true.csv 80 80
    fails 1 "true.csv" "${call[@]}" --fragment coschedule --true-pairs true.csv
}

# gain METRIC TABLE NODES SEED: T(off) / T on the workload of bench/coschedule.sh.
gain() {
    local pairs=$SHARED/data/pairs/$2-npb.csv gap=0 load=()
    [ "$1" = makespan ] || { gap=1m && load=(--load 0.9); }
    fragsim generate mix --pairs "$pairs" --jobs 500 --max-ranks 1024 --limit-factor 1.4 --mean-gap "$gap" --seed "$4" |
        fragsim run - --pairs "$pairs" --nodes "$3" "${load[@]}" --fragment coschedule --json | jq ".off.$1 / .$1"
}

# reaches FLOOR: the geometric mean of standard input does.
reaches() { jq -es "map(log) | add / length | exp | ., . >= $1"; }

@test "on the public tables it reaches its floors in turnaround" {
    needs_shared
    local seed
    for seed in 1 2 3 4; do gain mean_turnaround aris 200 "$seed" && gain mean_turnaround aris 420 "$seed"; done | reaches 1.17
    for seed in 1 2 3 4; do gain mean_turnaround grvingt 64 "$seed"; done | reaches 0.99
}

@test "and in makespan" {
    needs_shared
    too_slow_to_sanitize
    { gain makespan aris 200 1 && gain makespan aris 420 1; } | reaches 1.05
    gain makespan grvingt 64 1 | reaches 0.99
}
