#!/usr/bin/env bats
# Orders and width rules that are formulas. tests/unit/test_orders.c holds random ones to the plain model.
load helpers

# App A needs 2 nodes. It runs 1.25 times as fast on 3, where E < 0, and 2.5 times on 4.
table() {
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds A,4,2,2,100 A,4,2,3,80 A,4,2,4,40 >profile.csv
    printf '%s\n' job_id,submit,cores,runtime,estimate,app,user "$@" >jobs.csv
}

# widths MODE RULE ARGUMENT...: each job's nodes.
widths() {
    fragsim run jobs.csv --cores-per-node 2 --profile profile.csv --fragment "$1" --width-rule "$2" --jobs - "${@:3}" 2>/dev/null |
        cells - nodes
}

# equals NAME FORMULA ARGUMENT...
equals() {
    fragsim run "${@:3}" --order "$1" --jobs named.csv >/dev/null 2>&1
    fragsim run "${@:3}" --order "$2" --jobs formula.csv >/dev/null 2>&1
    cmp named.csv formula.csv
}

@test "a formula gives the schedule of the built-in order, on a count of nodes and on sites" {
    local log=("$ROOT/examples/small.swf" --cores-per-node 8)
    for policy in fcfs easy conservative first-fit; do
        equals saf 'nodes * estimate' "${log[@]}" --policy "$policy"
    done
    equals arrival -wait "${log[@]}"
    equals fairshare usage "${log[@]}" --half-life 1h
    equals saf 'nodes * estimate' "${log[@]}" --sharing cores
    equals wide -nodes "${log[@]}" --mtbf 20d --fragment idle
    equals narrow 'nodes + 0 * wait' "${log[@]}" --fragment range --estimates history
    for cluster in cluster.yaml slurm-site/slurm; do
        local site=("$ROOT/examples/slurm-site/sacct.txt" --cluster "$ROOT/examples/$cluster" --policy easy)
        equals ljf -estimate "${site[@]}"
        equals sjf 'estimate + 0 * wait' "${site[@]}"
        equals fairshare usage "${site[@]}"
    done
}

@test "the lowest value goes first, monotone or not, and ties go by arrival" {
    job_table 1,0,1,10,10 2,1,1,10,90 3,2,1,10,20 4,3,1,10,55 5,4,1,10,45
    same "$(starts --nodes 1 --order 'abs(estimate - 50)')" "0 40 30 10 20"
    # Those that have waited for about 7 s: job 4 at 10 s, and then always the newest.
    same "$(starts --nodes 1 --order '(wait - 7) ^ 2')" "0 40 30 10 20"
    job_table 1,0,2,100,100 2,0,1,5,5 3,1,3,10,10 4,2,1,10,90 5,3,1,10,20 6,4,1,10,55
    same "$(starts --nodes 3 --backfill-order 'abs(estimate - 50)')" "0 0 100 110 15 5"
}

@test "the published orders weigh size against age" {
    job_table 1,0,4,100,100 2,1,4,10,1000000 3,10,4,10,100
    same "$(starts --nodes 4 --order f1)" "0 100 110" # 24 against 8 + 870
    same "$(starts --nodes 4 --order f2)" "0 100 110" # 4,000 against 40 + 25,600
    same "$(starts --nodes 4 --order f3)" "0 100 110" # 4,000,000 against 400 + 6,860,000
    same "$(starts --nodes 4 --order f4)" "0 110 100" # 2,000,000 against 200 + 530,000
    job_table 1,0,4,100,100 2,1,4,10,100 3,2,2,10,150 4,3,1,10,9000
    same "$(starts --nodes 4 --policy fcfs --order unicef)" "0 110 100 100"
}

@test "a formula that cannot be read says where, and one without a value names the job" {
    job_table a,0,1,10,10 b,1,1,10,20 c,1,1,10,30
    local run=(run jobs.csv --nodes 1)
    fails 2 "--order 'nodes * (wait', at character 14: the formula ends where ')' is expected" "${run[@]}" --order 'nodes * (wait'
    fails 2 "at character 5: unknown variable 'estimat'; did you mean 'estimate'?" "${run[@]}" --backfill-order '2 * estimat'
    fails 2 "at character 1: unknown variable 'width'" "${run[@]}" --order 'width * 2'
    fails 2 "did you mean 'sjf'?" "${run[@]}" --order sjff
    fails 2 "at character 9: expected one of" "${run[@]}" --fragment always --width-rule 'speedup width'
    for policy in fcfs easy conservative first-fit; do
        fails 1 "job b: the order's value is not a number" "${run[@]}" --policy "$policy" --order '1 / (estimate - 20)'
        fails 1 "job a: the order's value is not a number; look for log(0)" "${run[@]}" --policy "$policy" --order 'log(wait)'
    done
    fails 1 "this queue order needs each job's user" "${run[@]}" --backfill-order 'usage + 1'
}

@test "a job takes the width with the highest score, and the narrowest of equals" {
    table 1,0,4,70,100,A,ann
    for mode in always idle range; do
        same "$(widths "$mode" speedup --nodes 8)" 4
        same "$(widths "$mode" -efficiency --nodes 8)" 3
        same "$(widths "$mode" 'min(width, 3)' --nodes 8)" 3
        same "$(widths "$mode" 1 --nodes 8)" 2
        same "$(widths "$mode" '-abs(width - machine / 2)' --nodes 6)" 3
        same "$(widths "$mode" '-abs(width - nodes - estimate / 25 / cores)' --nodes 8)" 3
        same "$(widths "$mode" speedup --nodes 8 --max-width 3)" 3
    done
}

@test "a width rule sees the machine, the queue and the user" {
    table 1,0,4,70,100,A,ann 2,1,4,70,100,A,ann
    for policy in fcfs easy conservative first-fit slurm; do
        same "$(widths always '-abs(width - free)' --nodes 7 --policy "$policy")" "4 3"
        same "$(widths idle '-abs(width - free)' --nodes 7 --policy "$policy")" "4 3"
    done
    same "$(widths always '-abs(width - free)' --nodes 7 --sharing cores)" "4 3"
    same "$(widths always 'width * (0.5 - ceil(usage))' --nodes 8)" "4 2"
    table 1,0,4,70,100,A,ann 2,0,4,70,100,A,ann 3,500,4,70,100,A,ann
    same "$(widths always '-abs(width - 2 - waiting)' --nodes 8)" "3 3 2"
    table 1,0,8,10,10,none,ann 2,9,4,70,100,A,ann
    same "$(widths idle '-abs(width - 2 - wait)' --nodes 4)" "4 3"
    same "$(widths always '-abs(width - 2 - wait)' --nodes 4)" "4 2"
    # Job 3 would hold a third node past the reservation of job 2.
    table 1,0,4,10,10,none,ann 2,1,8,10,10,none,ann 3,2,4,70,100,A,ann
    same "$(widths idle width --nodes 6)" "2 4 2"
}

@test "a width rule is explained, and refused where it has no meaning or no value" {
    table 1,0,4,70,100,A,ann
    local run=(run jobs.csv --nodes 8 --cores-per-node 2 --profile profile.csv)
    has "$(fragsim "${run[@]}" --fragment always --width-rule speedup --explain 1)" "highest score, 2.5, to a width of 4"
    fails 1 "job 1: the width rule's value is not a number at its own width" "${run[@]}" --fragment always --width-rule '1 / efficiency'
    fails 2 "only with --fragment always, idle or range" "${run[@]}" --fragment adaptive --width-rule speedup
    fails 2 "--width has no meaning beside a width rule" "${run[@]}" --fragment always --width-rule speedup --width widest
}

@test "formulas are axes of a sweep, and their commas survive its tables" {
    table 1,0,4,70,100,A,ann 2,1,4,70,90,A,ann 3,2,4,30,40,A,ann
    study 'workload: {trace: jobs.csv}' 'profile: profile.csv' 'cores_per_node: 2' 'nodes: 4' 'fragment: always' \
        "order: ['-max(wait, 0)', sjf, '-max(wait, 0)']" "width_rule: ['min(width, 3)', speedup]" \
        "baseline: {order: '-max(wait, 0)', fragment: off}"
    fragsim sweep study.yaml --out out --json >sweep.json
    same "$(jq -r '[.cells[] | "\(.order):\(.width_rule):\(.mean_turnaround * 3 | round)"] | join(" ")' sweep.json)" \
        "-max(wait, 0):min(width, 3):301 -max(wait, 0):speedup:149 sjf:min(width, 3):269 sjf:speedup:133"
    has "$(cat out/summary.csv)" "\"'-max(wait, 0)\""
    has "$(cat out/summary.csv)" '"min(width, 3)"'
    lacks "$(cat out/report.html)" "#39;-max"
    cp out/runs.csv before.csv
    fragsim sweep study.yaml --out out >/dev/null
    cmp before.csv out/runs.csv
    study 'workload: {trace: jobs.csv}' 'order: [max(nodes, 2), sjf]'
    fails 1 "put a formula with commas in quotes" sweep study.yaml --out other
}

@test "a study's answer names an order that beats every width rule" {
    said=$(fragsim sweep "$ROOT/examples/formulas.yaml" --out out)
    best=$(fragsim sweep "$ROOT/examples/formulas.yaml" --out out --json | jq -r '.cells | min_by(.mean_turnaround).order')
    has "$said" "Without extra nodes, the best case (order $best) cuts"
    has "$said" "which was not checked and may be chance."
}
