#!/usr/bin/env bats
# Node ranges: cases worked out by hand, and a recording of a real Slurm.
load helpers

# table ROW...: app A needs 2 nodes, and runs 2.5 times as fast on 4. On 3, which were not measured, that makes 1.75.
table() {
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds A,4,2,2,100 A,4,2,4,40 >profile.csv
    printf '%s\n' job_id,submit,cores,runtime,estimate,app "$@" >jobs.csv
}

ranged() { fragsim run jobs.csv --cores-per-node 2 --profile profile.csv --fragment range "$@"; }

# Each job as START:NODES:END.
stays() {
    ranged --jobs - "$@" 2>/dev/null | awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { print $at["starting_time"] + 0 ":" $at["nodes"] ":" $at["finish_time"] + 0 }' | xargs
}

@test "a job takes all of its range that is free, though the next must then wait" {
    table 1,0,4,70,100,A 2,0,4,70,100,A
    for policy in fcfs easy first-fit slurm; do
        same "$(stays --nodes 5 --policy "$policy")" "0:4:28 28:4:56"
        same "$(stays --nodes 7 --policy "$policy")" "0:4:28 0:3:40"
    done
    same "$(stays --nodes 5 --policy conservative)" "0:3:40 0:2:70"
    same "$(stays --nodes 7 --max-width 3)" "0:2:70 0:2:70"
}

@test "a backfilled job leaves the reserved nodes, and a reservation is for the whole range" {
    table 1,0,8,50,50,none 2,1,12,10,10,none 3,2,4,70,100,A
    same "$(stays --nodes 9)" "0:4:50 50:6:60 2:3:42"
    table 1,0,6,100,100,none 2,1,4,100,100,A 3,2,2,500,500,none
    same "$(stays --nodes 4)" "0:3:100 100:4:140 140:1:640"
    same "$(stays --nodes 5)" "0:3:100 1:2:101 100:1:600"
}

@test "the limit is kept, and the truth decides only how long a job runs" {
    table 1,0,4,70,100,A
    same "$(ranged --nodes 4 --speedup-scale 0 --json | jq -c '[.limit_rule, .makespan, .fragmented, .killed_by_widening]')" '["kept",70,1,0]'
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds A,4,2,2,100 A,4,2,4,200 >true.csv
    same "$(ranged --nodes 4 --true-profile true.csv --limit-rule kept --json 2>/dev/null | jq -c '[.makespan, .killed_by_widening]')" '[140,1]'
}

@test "on shared nodes a range waits for whole ones" {
    # At 10 s four cores are free, but only one whole node.
    table 1,0,1,50,50,none 2,0,1,5,5,none 3,0,1,50,50,none 4,10,4,70,100,A
    sed -i 's/,4,40/,3,50/' profile.csv
    same "$(stays --nodes 3 --sharing cores | cut -d' ' -f4)" "50:3:85"
}

@test "on a recorded Slurm the gains are the simulated ones, and the audit drops the app that has none" {
    run -0 "$ROOT/tools/stream/compare.sh" "$ROOT/tests/data/stream"
    has "$output" "always turnaround 60.7 s"
    has "$output" "range turnaround 60.0 s"
    has "$output" "right for 4 of 4 apps"
}

@test "that comparison fails for a script that changed nothing, and for a wrong audit" {
    cp "$ROOT"/tests/data/stream/* .
    cp sacct-off.txt sacct-range.txt
    run -1 "$ROOT/tools/stream/compare.sh" .
    has "$output" "NOT within 5%"
    cp "$ROOT"/tests/data/stream/* .
    sed -i 's/app=dense/app=was/; s/app=stencil/app=dense/; s/app=was/app=stencil/' sacct-always.txt
    run -1 "$ROOT/tools/stream/compare.sh" .
    has "$output" "right for 2 of 4 apps"
}

@test "a sweep says that a range keeps its limit" {
    table 1,0,4,70,100,A 2,0,4,70,100,A
    study 'workload: {trace: jobs.csv}' 'profile: profile.csv' 'cores_per_node: 2' 'nodes: 7' 'fragment: [always, range]'
    same "$(fragsim sweep study.yaml --no-plots --json | jq -c '[.cells[] | [.fragment, .limit_rule]]')" '[["always","scaled"],["range","kept"]]'
}

@test "an explanation gives the range and what was free" {
    table 1,0,4,70,100,A 2,0,4,70,100,A
    has "$(ranged --nodes 7 --explain 1)" "It asked for 2 to 4 nodes and kept its limit. It got all of them."
    has "$(ranged --nodes 7 --explain 2)" "It got as many as were free"
}
