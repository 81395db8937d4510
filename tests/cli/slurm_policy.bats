#!/usr/bin/env bats
# The policy slurm, worked by hand, and against recordings of a real Slurm.
load helpers

table() {
    printf '%s\n' "job_id,submit,cores,runtime$1" "${@:2}" >jobs.csv
}

# site NODES LINE...: so many nodes of one core, and more of the file.
site() {
    printf '%s\n' 'format_version: 2' "nodes: {count: $1, cpu: {cores: 1}}" "${@:2}" >cluster.yaml
}

on_site() {
    starts --cluster cluster.yaml --policy slurm "$@" 2>/dev/null
}

@test "with no cluster, jobs start by arrival and are backfilled each 30 s" {
    job_table 1,0,3,600,600 2,1,4,100,100 3,2,1,100,100 4,3,1,900,900
    same "$(starts --nodes 4 --policy slurm)" "0 600 30 700"
    has "$(fragsim run jobs.csv --nodes 4 --policy slurm --explain 3)" "only the next backfill run could let it pass (Priority)"
    has "$(fragsim run jobs.csv --nodes 4 --policy slurm --explain 3)" "backfilled past job 2, which was reserved for 600 s"
    has "$(fragsim run jobs.csv --nodes 4 --policy slurm --explain 4)" "not for its whole estimate"
}

@test "each of backfill's parameters has its effect" {
    # Job 2 is reserved for 610, which 60 s round down to 600. From 30, job 3 would end at 605.
    job_table 1,0,3,610,610 2,1,4,100,100 3,2,1,575,575
    while read -r parameters expected; do
        site 4 "scheduler: {${parameters//[:,]/& }}"
        same "$parameters $(on_site)" "$parameters $expected"
    done <<'END'
bf_resolution:60 0 610 710
bf_resolution:10,bf_interval:20 0 610 20
bf_resolution:1 0 610 30
bf_resolution:1,bf_max_job_test:1 0 610 710
bf_resolution:1,bf_max_job_part:1 0 610 710
bf_resolution:1,backfill:false 0 610 710
bf_window:500 0 610 30
END
    table ,user 1,0,2,900,a 2,1,4,100,b 3,2,1,100,b 4,3,1,100,c
    site 4 'scheduler: {bf_max_job_start: 1}'
    same "$(on_site)" "0 900 30 60"
    site 4 'scheduler: {bf_max_job_user: 1}'
    same "$(on_site)" "0 900 1000 30"
}

@test "the main scheduler looks only so deep, but at the whole queue each sched_interval" {
    table '' 1,1,1,500 2,1,1,500 3,1,1,500
    site 4 'scheduler: {backfill: false, default_queue_depth: 2, sched_interval: 45}'
    same "$(on_site)" "1 1 45"
    site 4 'scheduler: {backfill: false, partition_job_depth: 1}'
    same "$(on_site)" "1 60 120"
    table '' 1,10,1,500 2,11,1,500 3,20,1,500
    site 4 'scheduler: {batch_sched_delay: 3}'
    same "$(on_site)" "10 13 20"
}

@test "it is the default where the cluster has a priority, and has no other order" {
    job_table 1,0,1,10,10
    policy() { fragsim run jobs.csv --cluster cluster.yaml --json "$@" | jq -r .policy; }
    site 1
    same "$(policy) $(policy --set priority.age=1)" "easy slurm"
    site 1 'priority: {age: 1}'
    same "$(policy) $(policy --policy easy) $(policy --order sjf)" "slurm easy easy"
    fails 2 "--order has a meaning only with --policy" run jobs.csv --policy slurm --order sjf
    study 'workload: {trace: jobs.csv}' 'cluster: cluster.yaml'
    fragsim sweep study.yaml --no-plots --out out >/dev/null
    same "$(cells out/summary.csv policy)" slurm
}

@test "age counts as of the last period, against size and QOS" {
    site 4 'priority: {age: 1000, size: 1000, max_age: 1000, period: 100}' 'scheduler: {backfill: false}'
    table '' 1,0,4,299 2,0,3,10 3,290,4,10
    # They have 750 + 200 and 1000 at 299, but 750 + 300 and 1000 + 10 at 300.
    same "$(on_site)" "0 309 299"
    table '' 1,0,4,300 2,0,3,10 3,290,4,10
    same "$(on_site)" "0 300 310"
    site 4 'priority: {size: 1000, favor_small: true}' 'scheduler: {backfill: false}'
    table '' 1,0,4,100 2,1,4,10 3,2,3,10
    same "$(on_site)" "0 110 100"
    # 1000 + 0.1 x W against 750 + W: the QOS wins from W = 279 on, in whole points.
    table ,qos 1,0,4,100,normal 2,1,4,10,normal 3,2,3,10,high
    site 4 'qos: [{name: normal, priority: 10}, {name: high, priority: 100}]' 'priority: {size: 1000, qos: 277}'
    same "$(on_site) $(on_site --set priority.qos=279)" "0 100 110 0 110 100"
}

@test "Fair Tree puts a whole account behind one that has used less for its shares" {
    # By 300 s, ana of chem has used 200 s and dov of geo 100 s. Ben has used nothing.
    table ,user,account 1,0,1,200,ana,chem 2,200,1,150,dov,geo 3,210,1,10,ana,chem 4,211,1,10,ben,chem 5,212,1,10,dov,geo
    site 1 'accounts: [{name: chem, shares: 1}, {name: geo, shares: 1}]' 'priority: {fairshare: 1000}'
    same "$(on_site)" "0 200 370 360 350"
    same "$(on_site --set accounts.chem.shares=3)" "0 200 360 350 370"
    # With a half-life of 50 s, ana's count for (2^4 - 1) / (2^6 - 2^4) of dov's.
    same "$(on_site --set priority.half_life=50)" "0 200 360 350 370"
}

two_partitions() {
    printf '%s\n' 'format_version: 2' 'nodes: [{name: a, count: 2, cpu: {cores: 1}}, {name: b, count: 2, cpu: {cores: 1}}]' \
        'partitions: [{name: batch, nodes: [a, b]}, {name: debug, nodes: [b], tier: 2}]' "$@" >cluster.yaml
}

@test "a higher tier goes first, and keeps only its own nodes from the others" {
    two_partitions 'scheduler: {backfill: false}'
    table ,partition 1,0,1,100,debug 2,1,2,100,debug 3,2,2,500,batch 4,3,1,10,batch
    same "$(on_site)" "0 100 2 200"
    table ,partition 1,0,4,100,batch 2,1,4,10,batch 3,2,1,10,debug '4,3,2,10,"batch,debug"'
    same "$(on_site)" "0 120 100 110"
}

@test "a job at a limit or short of a licence holds up nobody" {
    site 3 'qos: [{name: normal, max_jobs_per_user: 1}]' 'resources: {name: seat, count: 1}' 'priority: {age: 1}'
    table ,user,resources 1,0,1,100,a,seat 2,1,3,10,a, 3,2,1,10,b,seat 4,3,1,500,c,
    same "$(on_site)" "0 503 120 3"
    has "$(fragsim run jobs.csv --cluster cluster.yaml --explain 2 2>&1)" QOSMaxJobsPerUserLimit
}

@test "a one-node job is not split over the nodes of a shared partition" {
    printf '%s\n' 'format_version: 2' 'nodes: [{name: a, count: 2, cpu: {cores: 4}}, {name: b, count: 1, cpu: {cores: 4}}]' \
        'partitions: [{name: shared, nodes: [a], sharing: cores}, {name: other, nodes: [b]}]' >cluster.yaml
    table ,nodes 1,0,3,100,1 2,0,3,200,1 3,0,2,10,1
    same "$(on_site)" "0 0 100"
}

@test "every mode runs under it, with failures, and --explain changes nothing" {
    site=(--cluster cluster.yaml --mtbf 30d --checkpoint-interval 1h)
    printf '%s\n' 'format_version: 2' 'nodes: {count: 64, cpu: {cores: 8}}' 'qos: [{name: normal, max_jobs_per_user: 4}]' \
        'priority: {age: 1000, fairshare: 1000, size: 500}' >cluster.yaml
    for mode in off always idle adaptive; do
        fragsim run "$ROOT/examples/small.swf" "${site[@]}" --fragment $mode --jobs plain.csv --json >out
        same "$(jq -c '[.policy, .jobs, .struck > 0, .fragmented > 0]' out)" \
            "[\"slurm\",1000,true,$([ $mode = off ] && echo false || echo true)]"
        fragsim run "$ROOT/examples/small.swf" "${site[@]}" --fragment $mode --jobs explained.csv --explain 700 >out
        cmp plain.csv explained.csv
    done
}

# against JOBS SITE: a replay's mean wait over that of the site's recording, and the sum of the
# single waits' errors over the sum of the waits that the jobs' own recording has.
against() {
    local data=$ROOT/tests/data/${RECORDINGS:-slurm-site}
    fragsim run "$data/$1/sacct.txt" --cluster "$data/$2/slurm" --jobs replay.csv >/dev/null
    awk -F'[|,]' '
        function seconds(date) { split(substr(date, 12), t, ":"); return 3600 * t[1] + 60 * t[2] + t[3] }
        FNR == 1 { file++; next }
        file < 3 { wait = seconds($9) - seconds($7); sum[file] += wait; if (file == 1) own[$1] = wait; next }
        { simulated += $10; error += $10 > own[$1] ? $10 - own[$1] : own[$1] - $10 }
        END { print simulated / sum[2], error / sum[1] }' "$data/$1/sacct.txt" "$data/$2/sacct.txt" replay.csv
}

@test "it reproduces a recorded Slurm, and predicts the same jobs on more nodes" {
    read -r ratio error < <(against base base)
    near "$ratio" 1 0.1
    near "$error" 0 0.3
    read -r ratio error < <(against bigger bigger)
    near "$ratio" 1 0.1
    near "$error" 0 0.3
    read -r ratio error < <(against base bigger)
    near "$ratio" 1 0.12
}

@test "it predicts a recorded Slurm's waits once a limit is removed, or brought in" {
    local RECORDINGS=slurm-limits
    while read -r limit key; do
        read -r ratio error < <(against "$limit" none)
        near "$ratio" 1 0.15
        recorded=$ROOT/tests/data/$RECORDINGS/$limit
        fragsim run "$recorded/sacct.txt" --cluster "$recorded/slurm" --set "$key=none" --jobs - </dev/null | cmp - replay.csv
        read -r ratio error < <(against none "$limit")
        near "$ratio" 1 0.15
    done <<'END'
user qos.normal.max_jobs_per_user
account accounts.chem.max_nodes_total
END
}
