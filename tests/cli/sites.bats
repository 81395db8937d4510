#!/usr/bin/env bats
# Replays with node groups, licences, shared nodes, downtime and checkpoints, worked by hand.
load helpers

# table HEADER ROW...: a job table with more columns after job_id,submit,cores,runtime.
table() {
    printf '%s\n' "job_id,submit,cores,runtime$1" "${@:2}" >jobs.csv
}

events() {
    printf '%s\n' start,end,nodes,kind "$@" >events.csv
}

nodes_of_jobs() {
    fragsim run jobs.csv --jobs - "$@" | cells - allocated_resources
}

@test "GPU nodes are kept for last, and GPUs and memory hold a job back" {
    printf '%s\n' nodes: '- {count: 1, memory_gib: 64, cpu: {cores: 4}, gpu: {count: 2}}' \
        '- {count: 2, memory_gib: 8, cpu: {cores: 4}}' >cluster.yaml
    table ,gpus,memory_gib 1,0,4,100,0,0 2,0,4,50,2,0 3,0,1,10,1,0 4,0,1,10,0,32 5,0,1,10,3,0
    same "$(starts --cluster cluster.yaml)" "0 0 50 60"
    same "$(nodes_of_jobs --cluster cluster.yaml)" "1 0 0 0"
    has "$(fragsim run jobs.csv --cluster cluster.yaml --explain 3 2>&1)" "not with the GPUs or the memory"
}

@test "a licence is reserved for the head, under each policy that reserves" {
    printf '%s\n' 'nodes: {count: 32, cpu: {cores: 1}}' \
        'resources: {name: solver, count: 4, per_job: floor(log2(np)) + 1, when: parallel}' >cluster.yaml
    # They need 2, 4, 2, 2 and 0 of it.
    table ,resources 1,0,2,100,solver 2,1,8,50,solver 3,2,2,200,solver 4,3,3,20,solver 5,4,1,500,solver
    same "$(starts --cluster cluster.yaml --policy fcfs)" "0 100 150 150 150"
    same "$(starts --cluster cluster.yaml --policy easy)" "0 100 150 3 4"
    same "$(starts --cluster cluster.yaml --policy conservative)" "0 100 150 3 4"
    same "$(starts --cluster cluster.yaml --policy first-fit)" "0 202 2 100 4"
    table ,resources 1,0,2,100,solver 2,0,16,100,solver
    fragsim run jobs.csv --cluster cluster.yaml --json >out 2>said
    same "$(jq .rejected out)" 1
    has "$(cat said)" solver
}

@test "each placement picks its shared node" {
    # When job 5 comes, the three nodes of 4 cores have 2, 1 and 4 free under the first two.
    table "" 1,0,2,100 2,0,2,5 3,0,3,100 4,0,1,5 5,10,1,10
    for case in first-fit:0 best-fit:1; do
        same "$(nodes_of_jobs --nodes 3 --cores-per-node 4 --sharing cores --placement "${case%:*}")" "0 0 1 1 ${case#*:}"
    done
    same "$(nodes_of_jobs --nodes 3 --cores-per-node 4 --sharing cores --placement least-utilized)" "0 1 2 0 1"
}

@test "maintenance is reserved around, and a failure comes unannounced" {
    table "" 1,0,2,150 2,0,2,80
    events 100,200,2,maintenance
    same "$(starts --nodes 2 --events events.csv)" "200 0"
    events 100,200,2,life_support
    fragsim run jobs.csv --nodes 2 --events events.csv --no-plots --out out
    same "$(cells out/attempts.csv start) / $(cells out/attempts.csv lost)" "0 200 350 / 100 0 0"
    same "$(cells out/jobs.csv restarts)" "1 0"
}

@test "an interrupted job goes on from its last checkpoint, and both losses are given" {
    table "" 1,0,1,1000
    events 750,800,1,node
    # Two checkpoints are whole at 620 s, so 130 s are lost; 400 s of work and one checkpoint remain.
    fragsim run jobs.csv --nodes 1 --events events.csv --checkpoint-interval 300 --checkpoint-cost 10 --json >out
    same "$(jq -c '[.makespan, .struck, .mean_wait]' out)" "[1210,1,50]"
    near "$(jq '.lost_work * 1160' out)" 130 1e-6
    near "$(jq '.checkpoint_time * 1160' out)" 30 1e-6
    near "$(jq '.indicators.unproductive_loss * 1160' out)" 300 1e-6
    near "$(jq '.indicators.repair * 1210' out)" 50 1e-6
}

@test "adaptive counts a job that checkpoints keep running past its work" {
    # Job 1 has 100 s of work and ends at 190 s. At 150 s the planner has it, job 2 and a forecast of 48.
    printf '%s\n' app,ranks,nodes,cores_per_node,seconds a,4,1,4,100 a,4,2,4,40 >profile.csv
    printf '%s\n' job_id,submit,cores,runtime,app 1,0,4,100, 2,150,4,100,a >jobs.csv
    run -0 fragsim run jobs.csv --nodes 8 --cores-per-node 4 --profile profile.csv --fragment adaptive \
        --checkpoint-interval 10 --checkpoint-cost 10 --explain 2
    has "$output" "of the 50 jobs present or expected"
}

@test "adaptive widens no job that would then have to wait for maintenance to end" {
    # On two nodes the job takes 40 s, but one is away from 20 to 1,000 s; on the other it takes 100 s.
    printf '%s\n' app,ranks,nodes,cores_per_node,seconds a,4,1,4,100 a,4,2,4,40 >profile.csv
    printf '%s\n' job_id,submit,cores,runtime,app 1,0,4,100,a >jobs.csv
    events 20,1000,1,maintenance
    local run=(fragsim run jobs.csv --nodes 2 --cores-per-node 4 --profile profile.csv --fragment adaptive --json)
    same "$("${run[@]}" | jq .makespan)" 40
    same "$("${run[@]}" --events events.csv 2>/dev/null | jq .makespan)" 100
}

@test "adaptive knows that jobs wait for a licence, and so leave nodes to spare" {
    # Side by side on a node each, both end at 100 s. With one licence they take turns, 70 s each on two.
    printf '%s\n' app,ranks,nodes,cores_per_node,seconds a,4,1,4,100 a,4,2,4,70 >profile.csv
    printf '%s\n' job_id,submit,cores,runtime,app,resources {1,2},0,4,100,a,seat >jobs.csv
    for case in 2:100 1:140; do
        printf '%s\n' 'nodes: {count: 2, cpu: {cores: 4}}' "resources: {name: seat, count: ${case%:*}}" >cluster.yaml
        same "$(fragsim run jobs.csv --cluster cluster.yaml --profile profile.csv --fragment adaptive --json 2>/dev/null | jq .makespan)" "${case#*:}"
    done
}

@test "jobs of 100,000 shared nodes take memory for their ranges, not for their nodes" {
    ! is_sanitized || skip "a sanitizer maps terabytes"
    { echo job_id,submit,cores,runtime && seq 2000 | sed 's/.*/&,&,800000,100/'; } >jobs.csv
    for placement in first-fit best-fit least-utilized; do
        (ulimit -v 1048576 && fragsim run jobs.csv --nodes 150000 --cores-per-node 8 --sharing cores --placement $placement --jobs out.csv >/dev/null)
        same "$(tail -n 1 out.csv | cut -d, -f7,13)" 199901,0-99999
    done
}

@test "drawn failures come at the asked rate, and depend on the seed alone" {
    table "" 1,0,10,1000000
    local run=(fragsim run jobs.csv --nodes 10 --mtbf 10000 --repair-time 0 --checkpoint-interval 1 --json)
    "${run[@]}" >out
    near "$(jq .failures out)" 1000 100 # three deviations
    same "$("${run[@]}")" "$(cat out)"
    [ "$("${run[@]}" --seed 2 | jq .makespan)" != "$(jq .makespan out)" ]
}

@test "a sweep finds the best checkpoint interval at Young's" {
    # sqrt(2 x 300 s x 86,400 s) = 7,200 s
    has "$(fragsim sweep "$ROOT/examples/checkpoints.yaml" --no-plots --out out)" "a checkpoint every 120 min does best"
}

@test "the example shows fragmentation's gain shrink as failures grow frequent" {
    too_slow_to_sanitize
    sed 's/^mtbf: .*/mtbf: [365d, 12h]/' "$ROOT/examples/failures.yaml" >ends.yaml
    fragsim sweep ends.yaml --verbose --out out >said
    has "$(cat said)" "as a node's mean time between failures falls from 365 d to 12 h"
    for mode in always adaptive; do
        awk -v rare="$(cells out/summary.csv speedup_low mtbf=31536000 fragment=$mode)" \
            -v often="$(cells out/summary.csv speedup_high mtbf=43200 fragment=$mode)" 'BEGIN { exit !(often && often < rare) }'
    done
    awk -v low="$(cells out/summary.csv speedup_low mtbf=43200 fragment=adaptive)" 'BEGIN { exit !(low > 1) }'
    [ -s out/figures/mtbf-speedup.svg ]
    [ ! -e out/figures/map.svg ]
}

@test "cluster files, events and sharing are axes of a sweep" {
    table "" 1,0,1,100 2,0,1,100
    events 50,60,2,maintenance
    echo 'nodes: {count: 1, cpu: {cores: 2}}' >one.yaml
    echo 'nodes: {count: 2, cpu: {cores: 2}}' >two.yaml
    study 'workload: {trace: jobs.csv}' 'cluster: [one.yaml, two.yaml]' 'sharing: [nodes, cores]' 'events: [none, events.csv]'
    fragsim sweep study.yaml --no-plots --out out >printed
    has "$(cat printed)" two.yaml
    fragsim sweep study.yaml --no-plots --out out --json >printed
    same "$(jq -r '.cells[-1] | .cluster, .events' printed | xargs)" "two.yaml events.csv"
    same "$(cells out/summary.csv mean_makespan)" "200 260 100 160 100 160 100 160"
}

@test "simulated waits are set against the recorded ones" {
    table ,wait 1,0,1,600,0 2,0,1,600,1200 3,0,1,600,1800 4,0,1,600,600
    fragsim run jobs.csv --nodes 2 --compare-recorded --json >out
    # Simulated: 0, 0, 600, 600. The distributions are furthest apart at 600 s: 1 against 1/2.
    same "$(jq -c '.recorded[0] | [.group, .jobs, .recorded_mean, .simulated_mean, .distance]' out)" '["all",4,900,300,0.5]'
    table "" 1,0,1,600
    fails 1 "wait" run jobs.csv --compare-recorded
}

@test "a bad cluster file or licence is refused with file and line" {
    table ,resources 1,0,4,10,a
    while IFS='|' read -r line message; do
        printf '%s\n' 'nodes: {count: 4, cpu: {cores: 1}}' "$line" >cluster.yaml
        fails 1 "$message" run jobs.csv --cluster cluster.yaml
    done <<'END'
resources: {name: a, count: 1, per_job: floor(np}|cluster.yaml:2:
resources: {name: a, count: 1, per_job: 1 - np}|cluster.yaml:2:
resources: {name: a, count: 1, per_job: 1 / (np - 4)}|cluster.yaml:2:
resources: {name: b, count: 1}|jobs.csv:2: the cluster file has no licence 'a'
storage: {nfs: 1}|cluster.yaml:2:
format_version: 3|newer
END
    fails 2 "--nodes" run jobs.csv --cluster cluster.yaml --nodes 3
}
