#!/usr/bin/env bats
# fragsim fit, and a fitted folder as a workload.
load helpers

SITE=$ROOT/tests/data/slurm-site

# fit LOG ARGUMENT...: into the folder `model`.
fit() { fragsim fit "$@" --out model --force --no-plots --json >fit.json; }
fitted() { jq -r "$1" fit.json | paste -sd' '; }
holds() { jq -e "$1" fit.json >/dev/null || { echo "not $1 in:" && cat fit.json && false; }; }
mean_wait() { fragsim run "$@" --json | jq .mean_wait; }
# within ACTUAL EXPECTED SHARE
within() { near "$1" "$2" "$(jq -n "$2 * $3")"; }
seeds() { if is_thorough; then seq 8; else echo 1 2; fi; }

# log ROW...: writes log.csv from rows of id,user,submit,wait,cores,runtime,estimate.
log() { printf '%s\n' job_id,user,submit,wait,cores,runtime,estimate "$@" >log.csv; }

# draw SEED CHAINS: writes jobs.csv, in which twelve users load 64 nodes by about three quarters. They submit in bursts,
# and that share of the bursts are chains.
draw() {
    awk -v OFS=, -v state="$1" -v chains="$2" '
        function draw() { return (state = state * 16807 % 2147483647) / 2147483647 }
        BEGIN {
            print "job_id,user,submit,cores,runtime,estimate,after"
            for (state *= 7919; id < 3000; now += int(-2700 * log(draw()))) {
                user = int(12 * draw()); cores = 2 ^ int(5 * draw()); chained = draw() < chains
                for (left = size = 1 + int(12 * draw() ^ 2); left; left--) {
                    runtime = 300 + int(12000 * draw() ^ 1.5); id++
                    print id, "u" user, now + 0, cores, runtime, int(runtime * (1 + 2 * draw())), chained && left < size ? id - 1 : ""
                }
            }
        }' >jobs.csv
}

# record ARGUMENT...: writes log.csv, which has the jobs and their waits in such a replay, and nothing of why.
record() {
    fragsim run jobs.csv --jobs schedule.csv "$@" >/dev/null
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == "waiting_time") at = i }
        NR == FNR { wait[$1] = $at; next }
        { $7 = FNR == 1 ? "wait" : wait[$1]; print }' OFS=, schedule.csv jobs.csv >log.csv
}

@test "a job that waits beside idle nodes follows its user's job, or else is held" {
    # Job 2 starts as job 1 ends. Job 3 waits 5,000 s, and is last passed over ten minutes before it starts.
    log 1,ana,0,0,1,4000,4000 2,ana,0,4000,1,3000,3000 3,ben,100,5000,1,3000,3000
    fit log.csv --nodes 4
    same "$(cells model/workload.csv after)" " 1 "
    same "$(cells model/workload.csv eligible job_id=3)" 4500
    same "$(fitted '.chained_jobs, .held_jobs, .downtimes')" "1 1 0"
    near "$(fitted .held_share)" "$(jq -n '4400 / 9000')" 1e-9
    near "$(fitted .chained_share)" "$(jq -n '4000 / 9000')" 1e-9
    near "$(fitted .queued_share)" "$(jq -n '600 / 9000')" 1e-9
    near "$(fitted .wait_ratio)" "$(jq -n '8400 / 9000')" 1e-9
    near "$(fitted .period_error)" "$(jq -n '600 / 9000')" 1e-9
    same "$(fitted .trust)" fair
    has "$(fitted '.reasons[]')" "only 3 jobs"
}

@test "a chain keeps to its job where ids repeat" {
    log 7,ana,0,0,1,4000,4000 7,ben,0,0,1,10,10 8,ana,0,4000,1,3000,3000
    fit log.csv --nodes 4
    same "$(fragsim run model --jobs - | cells - job_id)" "7 7#2 8"
    same "$(fragsim run model --jobs - | cells - starting_time job_id=8)" 4000
}

@test "a job that waits for nodes is not held" {
    log 1,ana,0,0,4,4000,4000 2,ana,0,4000,1,3000,3000 3,ben,100,3900,3,3000,3000
    fit log.csv --nodes 4
    same "$(fitted '.wait_ratio, .held_share, .chained_share, .queued_share')" "1 0 0 1"
}

@test "an idle machine on which three jobs wait for half an hour is down, at any size" {
    log 1,ana,0,0,4,100,100 2,ana,200,4800,1,900,900 3,ben,200,4800,1,900,900 4,cai,200,4800,1,900,900
    fit log.csv --nodes 4
    same "$(tail -n +2 model/events.csv)" 200,5000,0,paused
    same "$(fitted '.wait_ratio, .downtime_share, .held_share')" "1 1 0"
    same "$(fragsim run model --nodes 40 --jobs - | cells - starting_time)" "0 5000 5000 5000"
    same "$(fragsim run model --events none --jobs - | cells - starting_time)" "0 200 200 200"
    # One user's jobs may be waiting for each other.
    sed -i 's/ben\|cai/ana/' log.csv
    fit log.csv --nodes 4
    same "$(fitted .downtimes)" 0
}

@test "in a pause no job starts, and those that run go on, under every policy" {
    job_table 1,0,3,100,200 2,5,4,10,10 3,20,1,10,10
    printf '%s\n' start,end,nodes,kind 10,300,0,paused >events.csv
    for policy in fcfs easy conservative first-fit; do
        same "$(starts --nodes 4 --events events.csv --policy $policy)" "0 300 310"
    done
    same "$(fragsim run jobs.csv --nodes 4 --events events.csv --json | jq -c '[.lost_work, .failures]')" "[0,0]"
    has "$(fragsim run jobs.csv --nodes 4 --events events.csv --explain 3)" "paused"
}

@test "a log with no recorded starts cannot be fitted, and one with no waits is not trusted" {
    job_table 1,0,1,10,10
    fails 1 "jobs.csv: has no recorded starts, so it cannot be fitted" fit jobs.csv --out model
    [ ! -e model ]
    log 1,ana,0,0,1,10,10
    fragsim fit log.csv --out model --json >fit.json
    same "$(fitted '.trust, .wait_ratio')" "poor null"
    fails 2 "leave out --nodes" fit log.csv --cluster "$ROOT/examples/cluster.yaml" --nodes 4
}

@test "from a real Slurm's log alone it finds the partitions' nodes and the cap of three jobs" {
    fit "$SITE/base/sacct.txt"
    same "$(fitted '.nodes, .cores, .partitions, .sharing')" "20 176 3 mixed"
    has "$(fitted .caps)" "3 jobs a user under the QOS normal"
    has "$(cat model/site.yaml)" "{name: batch, count: 16, cpu: {cores: 8}}"
    has "$(cat model/site.yaml)" "{name: batch, nodes: [batch, debug_batch], sharing: nodes}"
    has "$(cat model/site.yaml)" "{name: debug, nodes: [debug_batch], sharing: nodes}"
    has "$(cat model/site.yaml)" "{name: shared, count: 2, cpu: {cores: 16}}"
    has "$(cat model/site.yaml)" "max_jobs_per_user: 3"
    within "$(fitted .wait_ratio)" 1 0.1
    # The folder replays what was fitted, with the log's ids.
    same "$(mean_wait model)" "$(fitted .fitted_wait)"
    same "$(fragsim run model --jobs - | cells - job_id)" "$(fragsim run "$SITE/base/sacct.txt" --jobs - 2>/dev/null | cells - job_id)"
    fails 1 "several groups of nodes" run model --nodes 30
    # Six more nodes really gave 105 s.
    within "$(mean_wait model --set nodes.batch.count=22)" 105 0.15
}

@test "a site's own description is kept" {
    fit "$SITE/base/sacct.txt" --cluster "$SITE/base/slurm"
    same "$(fitted '.policy, .partitions, .nodes')" "slurm 3 20"
    within "$(fitted .wait_ratio)" 1 0.1
    same "$(mean_wait model)" "$(fitted .fitted_wait)"
}

@test "partitions whose peaks together fill the machine have nodes of their own" {
    printf '%s\n' job_id,partition,submit,wait,cores,runtime 1,a,0,0,3,50 2,b,0,0,2,10 3,a,0,50,1,10 >log.csv
    fit log.csv
    same "$(fitted '.nodes, .partitions, .wait_ratio, .held_share')" "5 2 1 0"
}

@test "nodes that hold two jobs at once are shared" {
    log 1,ana,0,0,2,50,50 2,ben,0,0,2,50,50 3,cai,0,50,1,10,10
    fit log.csv --nodes 1 --cores-per-node 4
    same "$(fitted '.sharing, .wait_ratio')" "cores 1"
    same "$(fragsim run model --jobs - | cells - starting_time)" "0 0 50"
}

@test "logs made with no holds get none, their policy and order are found, and a larger machine is predicted" {
    too_slow_to_sanitize
    for seed in $(seeds); do
        draw "$seed" 0
        for rules in "easy arrival" "fcfs arrival" "easy sjf" "easy fairshare" "conservative arrival"; do
            read -r policy order <<<"$rules"
            record --nodes 64 --policy "$policy" --order "$order"
            fit log.csv --nodes 64
            same "$(fitted '.policy, .order, .trust')" "$rules good"
            holds '.held_share <= 0.03'
            within "$(mean_wait model --nodes 77)" "$(mean_wait jobs.csv --nodes 77 --policy "$policy" --order "$order")" 0.1
        done
    done
}

@test "with hidden caps, chains and downtime, a larger machine is predicted within a fifth" {
    printf '%s\n' start,end,nodes,kind 300000,330000,all,maintenance 900000,915000,all,maintenance >events.csv
    for seed in $(seeds); do
        for nodes in 64 77; do
            printf '%s\n' 'format_version: 2' "nodes: [{count: $nodes, cpu: {cores: 1}}]" \
                "qos: [{name: normal, max_jobs_per_user: $((3 + seed % 3))}]" >$nodes.yaml
        done
        draw "$seed" 0.2
        record --cluster 64.yaml --events events.csv
        fit log.csv --nodes 64
        has "$(fitted .caps)" "$((3 + seed % 3)) jobs a user"
        within "$(mean_wait model --nodes 77)" "$(mean_wait jobs.csv --cluster 77.yaml --events events.csv)" 0.2
    done
}

@test "run and sweep give a what-if under both models" {
    # Job 2 follows job 1, and the others wait for nodes.
    log 1,ana,0,0,1,2000,2000 2,ana,0,2000,1,1000,1000 3,ben,2000,1000,2,1000,1000 4,cai,2000,2000,2,1000,1000
    fit log.csv --nodes 2
    # As fitted the waits sum to 5,000 s, and with no chain to 1,000 s. On four nodes: 3,000 s, and none.
    fragsim run model --nodes 4 --json --out larger >larger.json
    same "$(jq -c '[.nodes, .what_if[]]' larger.json)" '[4,750,0,-0.4,-1,"fair"]'
    said="40.0% shorter (12.5 min) under the fitted model"
    has "$(fragsim run model --nodes 4)" "$said"
    has "$(fragsim run --verbose model --nodes 4)" "graded on the same jobs that it was built from"
    has "$(cat larger/report.html)" "$said"
    study 'workload: {trace: model}' 'nodes: [2, 4]'
    has "$(fragsim sweep study.yaml --out sweep)" "With nodes 4, the mean wait is $said"
    same "$(cells sweep/what_if.csv fitted_change)/$(cells sweep/what_if.csv plain_change)" "0 -0.4/0 -1"
    # Other jobs have nothing to be compared with.
    same "$(fragsim run model --head 2 --json | jq -c '[.what_if.fitted_wait, .what_if.fitted_change]')" "[1000,null]"
    sed -i 's/count: 2/count: 4/' model/site.yaml
    same "$(fragsim run model --json | jq .what_if.fitted_change)" -0.4
    fails 1 "may have been edited" fit log.csv --nodes 2 --out model
    fails 1 "fit the log again with --cores-per-node" run model --cores-per-node 2
}

@test "the report is drawn again from the folder, and shows users' text as text" {
    sed 's/|debug|/|<b>"x|/' "$SITE/base/sacct.txt" >sacct.txt
    has "$(fragsim fit sacct.txt --out model)" "The fit is graded"
    rm -r model/figures model/report.html
    fragsim plot model
    for figure in periods causes partitions widths waits; do [ -s model/figures/$figure.svg ]; done
    has "$(cat model/report.html)" "graded on the same jobs that it was built from"
    lacks "$(cat model/report.html)" '<b>"x'
    same "$(mean_wait model)" "$(jq .fitted_wait model/summary.json)"
}

@test "a stored folder still serves as a workload" {
    same "$(fragsim run "$ROOT/tests/data/fitted-1" --nodes 4 --json | jq -c '[.mean_wait, .what_if.fitted_change]')" "[750,-0.4]"
}

@test "recent real logs are fitted within a tenth" {
    too_slow_to_sanitize
    needs_shared
    columns=$(awk -F'\t' '$1 == "sacct/xdmod-phillips.txt" { print $4 }' "$SHARED/data/INDEX.tsv")
    for log in "sacct/xdmod-phillips.txt --columns $columns" sacct/ub-micro-500jobs.txt traces/cirrus-2024q1.csv; do
        read -ra words <<<"$log"
        fit "$SHARED/data/${words[0]}" "${words[@]:1}"
        within "$(fitted .wait_ratio)" 1 0.1
        same "$(mean_wait model)" "$(fitted .fitted_wait)"
    done
}

# Each bound is a tenth above what the three rules alone hold.
@test "archive logs are fitted, or called poor" {
    needs_shared
    too_slow_to_sanitize
    logs=(KTH:0.74 Sandia:0.83)
    ! is_thorough || logs+=(CTC:0.41 SDSC-BLUE:0.59 HPC2N:0.61 CEA-Curie:0.62)
    for log in "${logs[@]}"; do
        fit "$SHARED/data/swf/${log%:*}"-*.swf.gz
        holds "(.wait_ratio - 1 | fabs) <= 0.1 and .period_error <= 0.25 and .held_share <= ${log#*:}"
        same "$(mean_wait model)" "$(fitted .fitted_wait)"
    done
    is_thorough || return 0
    fit "$SHARED"/data/swf/RICC-*.swf.gz
    holds '.trust == "poor" or ((.wait_ratio - 1 | fabs) <= 0.1 and .period_error <= 0.25)'
}
