#!/usr/bin/env bats
# Replays with held jobs, limits and partitions, worked by hand.
load helpers

# table HEADER ROW...: a job table with more columns after job_id,submit,cores,runtime.
table() {
    printf '%s\n' "job_id,submit,cores,runtime$1" "${@:2}" >jobs.csv
}

# site LINE...: two groups of two nodes of 4 cores, and the rules.
site() {
    printf '%s\n' 'format_version: 2' \
        'nodes: [{name: a, count: 2, cpu: {cores: 4}}, {name: b, count: 2, cpu: {cores: 4}}]' "$@" >site.yaml
}

explained() {
    fragsim run jobs.csv --cluster site.yaml --explain "$@" 2>&1
}

@test "a released job goes back to its place, and its hold is part of its wait" {
    site
    table ,eligible,after 1,0,16,100,0, 2,1,16,10,51, 3,2,16,10,2,4 4,3,16,10,3, 5,4,16,10,4,
    for policy in fcfs easy first-fit; do
        same "$(starts --cluster site.yaml --policy $policy)" "0 100 120 110 130"
    done
    # The holds are 50 and 118 s, and the waits 99, 118, 107 and 126 s.
    same "$(fragsim run jobs.csv --cluster site.yaml --json | jq -c '[.mean_held, .mean_wait]')" "[33.6,90]"
    has "$(explained 2)" "From 1 s it was not to begin before 51 s (BeginTime). - From 51 s it needed 4 nodes"
    has "$(explained 3)" "From 2 s it waited for job 4 (Dependency). - At 120 s"
}

@test "an array runs no more tasks than its throttle" {
    site
    table ,throttle 7_1,0,1,10,2 7_2,0,1,30,2 7_3,0,1,10,2 7_4,0,1,10,2
    same "$(starts --cluster site.yaml)" "0 0 10 20"
    has "$(explained 7_4)" "its array had the 2 tasks that may run at once (JobArrayTaskLimit)"
}

@test "a job at a limit holds no reservation and blocks nobody" {
    site 'qos: [{name: normal, max_jobs_per_user: 1}]'
    table ,user 1,0,4,100,ann 2,1,16,10,ann 3,2,4,500,bob
    for policy in fcfs easy conservative first-fit; do
        same "$(starts --cluster site.yaml --policy $policy)" "0 502 2"
    done
    has "$(explained 2)" "From 1 s it was at a limit: the QOS 'normal' allows 1 running job for each user (QOSMaxJobsPerUserLimit). - From 100 s it needed 4 nodes"
}

@test "a partition's QOS comes before the job's, that before the account, and totals add up the tree" {
    site 'qos: [{name: normal}, {name: one, max_jobs_per_user: 1}, {name: two, max_jobs_per_user: 2}]' \
        'partitions: [{name: p}, {name: q, qos: two}]' \
        'accounts: [{name: top, max_nodes_total: 3}, {name: x, parent: top}, {name: y, parent: top, max_jobs_per_user: 1}]'
    table ,user,account,qos,partition {1,2,3},0,4,10,ann,x,one,q
    same "$(starts --cluster site.yaml)" "0 0 10"
    table ,user,account,qos {1,2,3},0,4,10,ann,y,two
    same "$(starts --cluster site.yaml)" "0 0 10"
    table ,user,account {1,2},0,4,10,ann,y {3,4,5},0,4,20,bob,x
    same "$(starts --cluster site.yaml)" "0 10 0 0 20"
    has "$(explained 2)" "(AssocMaxJobsLimit)"
    has "$(explained 5)" "the account 'top' allows 3 nodes in all (AssocGrpNodeLimit)"
}

@test "a job that nothing can ever admit is rejected with its cause" {
    site 'partitions: [{name: p, nodes: [a], max_time: 100}, {name: q, min_nodes: 2}]' \
        'qos: [{name: normal, max_nodes_per_user: 3}]'
    table ,user,partition 1,0,4,200,ann,p 2,0,12,10,ann,p 3,0,4,10,ann,q 4,0,16,10,ann,q '5,0,8,200,ann,"p,q"'
    run -0 fragsim run --verbose jobs.csv --cluster site.yaml
    has "$output" "job 1 needs 200 s, and the partition 'p' allows 100 s for a job (PartitionTimeLimit)"
    has "$output" "job 2 needs 12 cores, and the partition 'p' has 8"
    has "$output" "job 3 needs 1 node, and the partition 'q' takes no fewer than 2 (PartitionNodeLimit)"
    has "$output" "job 4 needs 4 nodes, and the QOS 'normal' allows 3 nodes for each user (QOSMaxNodePerUserLimit)"
    has "$(explained 5)" "ran on 2, in the partition 'q'."
}

@test "partitions that share no node do not block each other, and each has a reservation" {
    site 'partitions: [{name: p, nodes: [a]}, {name: q, nodes: [b]}]'
    table ,partition 1,0,8,100,p 2,1,8,10,p 3,2,4,20,q 4,3,8,10,q 5,4,4,50,q 6,5,4,5,q
    same "$(starts --cluster site.yaml --policy fcfs)" "0 100 2 22 32 32"
    same "$(starts --cluster site.yaml --policy easy)" "0 100 2 22 32 5"
    same "$(starts --cluster site.yaml --policy conservative)" "0 100 2 22 32 5"
    has "$(explained 2)" "From 1 s too few nodes were free in its partition (Resources)"
    has "$(explained 5)" "it would have delayed a reservation. The first was that of job 4, for 22 s"
}

@test "a higher tier goes first, and cores are shared on nodes that others take whole" {
    site 'partitions: [{name: whole}, {name: parts, nodes: [b], tier: 2, sharing: cores}]'
    table ,partition 1,0,16,10,whole 2,1,13,10,whole 3,2,3,30,parts 4,3,1,40,parts 5,4,1,10,whole
    same "$(starts --cluster site.yaml --policy fcfs)" "0 50 10 10 60"
    same "$(fragsim run jobs.csv --cluster site.yaml --jobs - | cells - allocated_resources)" "0-3 0-3 2 2 0"
}

@test "a long line at a cap runs three at a time" {
    site 'qos: [{name: normal, max_jobs_per_user: 3}]'
    table ,user
    seq -f '%.0f,0,4,10,ann' 60000 >>jobs.csv
    for policy in easy conservative; do
        same "$(fragsim run jobs.csv --cluster site.yaml --policy $policy --json | jq .makespan)" 200000
    done
}

@test "thousands of users under a limit that none of them reaches start as without it" {
    "$ROOT/tools/hard-load.sh" users 5000 >jobs.csv
    printf '%s\n' 'format_version: 2' 'nodes: {count: 1024, cpu: {cores: 8}}' 'qos: [{name: normal, max_jobs_per_user: 2}]' >site.yaml
    for order in arrival sjf fairshare; do
        starts --nodes 1024 --cores-per-node 8 --order $order >expected
        starts --cluster site.yaml --order $order | cmp - expected
    done
}
