#!/usr/bin/env bats
# Policies, orders, estimates and modes on cases small enough to work out by hand.
load helpers

# Job 1 holds 3 of 5 nodes for 100 s. Job 2 needs 4 and job 3 all 5; job 4 could take the spare node
# for 500 s, and job 5 two nodes for 200 s.
blocked() {
    job_table 1,0,3,100,100 2,1,4,50,50 3,2,5,50,50 4,3,1,500,500 5,4,2,200,200
}

@test "each policy protects as many jobs as it should" {
    blocked
    same "$(starts --nodes 5 --policy fcfs)" "0 100 150 200 200"
    same "$(starts --nodes 5 --policy easy)" "0 100 503 3 150"
    same "$(starts --nodes 5 --policy easy --reservations 2)" "0 100 150 200 200"
    same "$(starts --nodes 5 --policy conservative)" "0 100 150 200 200"
    job_table 1,0,3,100,100 2,1,4,50,50 3,2,2,200,200
    same "$(starts --nodes 5 --policy first-fit)" "0 202 2"
}

@test "each order takes a different job first" {
    # At 100 s: area 300, 240, 270 and 400; (wait / estimate)^3 x nodes 2.9, 17.4, 101.4 and 0.2.
    job_table 1,0,9,100,100 2,1,5,60,60 3,2,6,40,40 4,3,9,30,30 5,4,5,80,80
    while read -r order expected; do
        same "$(starts --nodes 9 --policy fcfs --order "$order")" "$expected"
    done <<'END'
arrival 0 100 160 200 230
sjf 0 170 130 100 230
ljf 0 180 240 280 100
narrow 0 100 240 280 160
wide 0 170 130 100 230
saf 0 170 100 140 230
wfp 0 170 130 100 230
END
}

@test "--backfill-order sjf changes only who is backfilled" {
    job_table 1,0,3,100,100 2,0,1,10,10 3,1,4,50,50 4,2,1,80,80 5,3,1,20,20
    same "$(starts --nodes 4)" "0 0 100 10 150"
    same "$(starts --nodes 4 --backfill-order sjf)" "0 0 100 150 10"
}

users() {
    printf '%s\n' job_id,submit,cores,runtime,estimate,user "$@" >jobs.csv
}

@test "fair share takes the lighter user first, and forgets by the half-life" {
    # Ann ran for 1000 s, and then Bob for 100 s: with a half-life of 10 s only Bob's use is left.
    users 1,0,1,1000,1000,ann 2,1,1,100,100,bob 3,1050,1,10,10,ann 4,1060,1,10,10,bob
    same "$(starts --nodes 1 --order fairshare)" "0 1000 1110 1100"
    same "$(starts --nodes 1 --order fairshare --half-life 10)" "0 1000 1100 1110"
}

@test "an estimate from history lets a job backfill, and only its limit kills" {
    # Ann's jobs took 10 and 30 s, so job 5 is predicted to take 20 s. It takes 300.
    users 1,0,1,10,900,ann 2,0,1,30,900,ann 3,100,1,50,50,bob 4,101,2,10,10,bob 5,102,1,300,900,ann
    same "$(starts --nodes 2)" "0 0 100 150 160"
    same "$(starts --nodes 2 --estimates history)" "0 0 100 402 102"
    same "$(fragsim run jobs.csv --nodes 2 --estimates history --jobs - | cells - requested_time job_id=5)" 900
    sed -i 's/,300,900/,40,900/' jobs.csv
    same "$(starts --nodes 2 --estimates exact)" "0 0 100 150 102"
}

@test "an outlived prediction grows by the chosen correction" {
    # Job 3 starts at 100 and is predicted to take 20 s. Job 4 waits for it, and job 5 can backfill
    # as soon as job 3 is expected to last 200 s more: with the limit at 120; with increments at
    # 180, when 20 + 60 s become 20 + 300 s; with doubling at 420, when 320 s become 640 s.
    users 1,0,1,10,900,ann 2,0,1,30,900,ann 3,100,1,800,900,ann 4,101,2,10,10,bob 5,102,1,200,200,eve
    same "$(starts --nodes 2 --estimates history)" "0 0 100 900 120"
    same "$(starts --nodes 2 --estimates history --correction increments)" "0 0 100 900 180"
    same "$(starts --nodes 2 --estimates history --correction doubling)" "0 0 100 900 420"
    printf '%s\n' 'workload: {trace: jobs.csv}' 'nodes: 2' 'estimates: [user, history]' 'correction: [limit, increments, doubling]' >study.yaml
    same "$(fragsim sweep study.yaml --out out --no-plots --json | jq -c '[.cells[] | select(.estimates == "history") | .correction, .mean_wait]')" \
        '["limit",163.4,"increments",175.4,"doubling",223.4]'
    # No correction passes the limit: at 420 it leaves job 3 only 180 s.
    sed -i 's/,800,900/,500,500/' jobs.csv
    same "$(starts --nodes 2 --estimates history --correction doubling)" "0 0 100 600 610"
}

@test "after the last increment comes the limit" {
    # Job 3 outlives 20 s + 100 h at 360,120. Only then does job 5 fit before its expected end.
    users 1,0,1,10,900,ann 2,0,1,30,900,ann 3,100,1,400000,900000,ann 4,101,2,10,10,bob 5,102,1,10,200000,eve
    same "$(starts --nodes 2 --estimates history --correction increments)" "0 0 100 400100 360120"
}

@test "fairness is Jain's index of the users' mean bounded slowdowns" {
    # In turn on one node, Ann's slowdowns are 1 and 3, Bob's is 6 by the bound of 10 s, and Eve's 4.
    # Job 5 has no user, and Dan's is rejected. So the index is 12^2 / (3 x 56) = 6/7.
    users 1,0,1,55,55,ann 2,0,1,5,5,bob 3,0,1,30,30,Ann 4,0,1,30,30,eve 5,0,1,1,1, 6,0,2,1,1,dan
    local both='"\(.user_fairness) \(.max_user_bounded_slowdown)"'
    same "$(fragsim run jobs.csv --nodes 1 --fairness --json | jq -r "$both")" "0.857142857143 6"
    has "$(fragsim run jobs.csv --nodes 1 --fairness)" "Fairness among users is 0.857"
    # Shortest first, job 5 and then 2, 3, 4 and 1: Bob has 1, Ann (1.2 + 2.2) / 2, and Eve 2.2.
    printf '%s\n' 'workload: {trace: jobs.csv}' 'nodes: 1' 'order: [arrival, sjf]' 'baseline: {order: arrival}' >study.yaml
    fragsim sweep study.yaml --out out --no-plots >/dev/null
    near "$(cells out/summary.csv user_fairness order=sjf)" 0.916762 0.000001
    near "$(cells out/summary.csv off_user_fairness order=sjf)" 0.857143 0.000001
    same "$(cells out/runs.csv max_user_bounded_slowdown order=sjf)" 2.2
    job_table 1,0,1,5,5
    same "$(fragsim run jobs.csv --nodes 1 --fairness --json | jq -r "$both")" "null null"
    has "$(fragsim run jobs.csv --nodes 1 --fairness)" "Fairness is unknown"
}

@test "users are read from SWF alike by both readers" {
    for options in '--order fairshare' '--estimates history'; do
        # shellcheck disable=SC2086 # two words
        same "$(FRAGSIM_PORTABLE=1 fragsim run "$ROOT/examples/small.swf" $options --json)" "$(fragsim run "$ROOT/examples/small.swf" $options --json)"
    done
    [ "$(fragsim run "$ROOT/examples/small.swf" --order fairshare --json | jq .mean_wait)" != "$(fragsim run "$ROOT/examples/small.swf" --json | jq .mean_wait)" ]
}

# apps ROW...: rows of id,submit,cores,runtime,app.
apps() {
    printf '%s\n' job_id,submit,cores,runtime,app "$@" >jobs.csv
}

widths() {
    fragsim run jobs.csv --cores-per-node 48 --jobs - "$@" 2>/dev/null | cells - nodes
}

@test "the width options pick among MG's widths" {
    # E on 12 to 16 nodes is 0.050, 0.053, 0.113, 0.075 and 0.110.
    apps 1,0,512,35.9,mg
    while IFS='|' read -r options expected; do
        # shellcheck disable=SC2086 # several words
        same "$(widths --nodes 20 $options)" "$expected"
    done <<'END'
--fragment always|14
--fragment always --width narrowest|12
--fragment always --width widest|16
--fragment always --width narrowest --min-efficiency 0.06|14
--fragment always --min-efficiency 0.2|11
--fragment always --max-width 13|13
--fragment always --max-width 64%|12
--fragment idle|16
--fragment idle --min-efficiency 0.111|14
--fragment adaptive|16
--fragment adaptive --max-width 15|15
END
}

@test "--speedup-scale changes the gain but not the width" {
    apps 1,0,512,35.9,mg
    fragsim run jobs.csv --nodes 20 --cores-per-node 48 --fragment always --speedup-scale 0.5 --limit-rule kept --jobs schedule.csv
    same "$(cells schedule.csv nodes)" 14
    near "$(cells schedule.csv execution_time)" 30.097686 0.000001 # 35.9 / (1 + (35.9 / 25.91 - 1) / 2)
}

@test "idle gives a free node where it saves most, and delays no reservation" {
    # A node saves CG 29.5 s and MG 4.4 s.
    apps 1,0,512,35.9,mg 2,0,512,317.62,cg
    same "$(widths --nodes 23 --fragment idle)" "11 12"
    # Job 3 is reserved for 35.9 s on all 12 nodes that CG leaves. MG may have the free one till then.
    apps 1,0,512,35.9,mg 2,0,512,317.62,cg 3,0,576,10,other
    for policy in fcfs easy conservative; do
        same "$(widths --nodes 23 --fragment idle --policy $policy)" "12 11 12"
    done
    same "$(widths --nodes 23 --fragment idle --policy first-fit)" "11 12 12"
}

@test "adaptive keeps two jobs side by side where always does not" {
    apps 1,0,512,317.62,cg 2,0,512,317.62,cg
    same "$(widths --nodes 22 --fragment always)" "12 12"
    same "$(widths --nodes 22 --fragment adaptive)" "11 11"
    same "$(widths --nodes 24 --fragment adaptive)" "12 12"
    same "$(fragsim run jobs.csv --nodes 24 --cores-per-node 48 --fragment adaptive --json | jq -r .objective)" makespan
}

@test "on no mix is adaptive slower than off or always, under any policy" {
    study 'workload: {mix: {jobs: 30}}' 'nodes: [11, 22, 36, 101]' 'policy: [fcfs, easy, conservative, first-fit]' \
        'fragment: [always, adaptive]' 'share: 80' 'repeats: 2'
    fragsim sweep study.yaml --no-plots --out out
    for column in 'makespan fragment=adaptive' 'makespan fragment=always' 'off_makespan fragment=always'; do
        # shellcheck disable=SC2086 # a column and a filter
        cells out/runs.csv $column | tr ' ' , | sed 's/.*/[&]\n/'
    done | jq -se 'transpose | length == 32 and all(.[0] <= .[1] and .[0] <= .[2])'
}

@test "--load scales the gaps, and the summary gives the load, the area bound and who pays" {
    # 600 node-seconds arrive within 200 s on 2 nodes: a load of 1.5.
    job_table 1,1000,2,100,100 2,1050,1,200,200 3,1200,2,100,100
    same "$(fragsim run jobs.csv --nodes 2 --json | jq -c '[.offered_load, .area_bound, .makespan, .single_mean_wait, .huge_jobs, .huge_mean_wait]')" \
        "[1.5,300,400,50,2,50]"
    same "$(fragsim run jobs.csv --nodes 2 --load 0.5 --jobs - | cells - submission_time)" "1000 1150 1600"
    # MG is cheapest on 14 nodes, where it keeps job 2 from its 6.
    apps 1,0,512,35.9,mg 2,0,288,100,other
    fragsim run jobs.csv --nodes 17 --cores-per-node 48 --fragment always --out out --json >summary
    same "$(jq -c '[.fragmented_mean_turnaround, .other_mean_wait, .off.fragmented_mean_turnaround, .off.other_mean_wait]' summary)" "[25.91,25.91,35.9,0]"
    near "$(jq .area_bound summary)" 56.631765 0.000001 # (14 x 25.91 + 6 x 100) / 17
    has "$(cat out/report.html)" "27.8% shorter for the fragmented jobs and 25.9% longer for the others"
}

explained() {
    fragsim run jobs.csv --json --explain "$@" | jq -r '.explanation[]'
}

@test "--explain says why a job waited, what let it start, and why at that width" {
    blocked
    has "$(explained 2 --nodes 5)" "From 1 s it needed 4 nodes, and no more than 2 stood free; its reservation was for 100 s. At 100 s 1 job ended and 4 nodes were free, and it started."
    has "$(explained 4 --nodes 5)" "backfilled past job 2, which was reserved for 100 s: it took only nodes that were spare then"
    has "$(explained 4 --nodes 5 --policy fcfs)" "From 3 s enough nodes were free, but it could not pass job 2."
    has "$(explained 4 --nodes 5 --reservations 2)" "it would have delayed a reservation. The first was that of job 2, for 100 s."
    has "$(explained 4 --nodes 5 --policy conservative)" "not for its whole estimate; its reservation was for 200 s."
    apps a,0,512,317.62,cg b,0,512,317.62,cg c,0,48,1,other
    has "$(explained a --nodes 23 --cores-per-node 48 --fragment always)" "It could have 12 nodes (K_s = 1.10, E = +0.01). It asked for its most efficient width"
    has "$(explained a --nodes 23 --cores-per-node 48 --fragment adaptive)" "the planner chose this width"
    has "$(explained a --nodes 23 --cores-per-node 48 --fragment idle)" "left 0 nodes free"
    has "$(fragsim run jobs.csv --nodes 23 --cores-per-node 48 --fragment idle --explain c 2>&1)" "The profile has no curve for its app."
    fails 1 "no job has the id 'd'" run jobs.csv --explain d
    fails 1 "job a never starts: it needs 11 nodes" run jobs.csv --nodes 2 --cores-per-node 48 --explain a
}

@test "--explain changes no result" {
    for policy in fcfs easy conservative first-fit 'easy --reservations 3'; do
        for mode in off idle adaptive; do
            # shellcheck disable=SC2206 # several words
            call=(fragsim run "$ROOT/examples/small.swf" --cores-per-node 8 --policy $policy --fragment "$mode" --json)
            same "$("${call[@]}" --explain 500 | jq -c 'del(.explanation)')" "$("${call[@]}" | jq -c .)"
        done
    done
}

@test "options that have no meaning together are refused" {
    blocked
    while IFS='|' read -r options message; do
        # shellcheck disable=SC2086 # several words
        fails 2 "$message" run jobs.csv --out out $options
    done <<'END'
--policy fcfs --reservations 2|--reservations has a meaning only with --policy easy
--policy first-fit --backfill-order sjf|--backfill-order has a meaning only with --policy easy
--policy conservative --estimates history|would break the reservations
--correction doubling|--correction has a meaning only with --estimates history
--half-life 1d|only with --order fairshare
--order fairshare --half-life 0|--half-life is '0'
--fragment always --objective makespan|only with --fragment adaptive
--fragment idle --width widest|only with --fragment always
--fragment adaptive --min-efficiency 0.1|only with --fragment always, idle or range
--max-width 4|only with --fragment always, idle, adaptive, range or coschedule
--speedup-scale 0.5|only with --fragment always, idle, adaptive, range or coschedule
--fragment always --max-width 120%|or a percentage such as 25%
--load 0|--load is '0'
END
    fails 1 "jobs.csv: this queue order needs each job's user" run jobs.csv --order fairshare --out out
    job_table 1,5,1,1,1 2,5,1,1,1
    fails 1 "submitted at once" run jobs.csv --load 0.8 --out out
    [ ! -e out ]
}

@test "reservations beyond the clock are an error under every policy" {
    for job in {1..100}; do echo "$job,0,1,100000000000,100000000000"; done | (echo job_id,submit,cores,runtime,estimate && cat) >jobs.csv
    for policy in fcfs easy conservative first-fit 'easy --reservations 200' 'easy --order sjf'; do
        # shellcheck disable=SC2086 # several words
        fails 1 "clock would overflow" run jobs.csv --nodes 1 --policy $policy
    done
}

@test "a long replay shows a progress bar on a terminal, and a short one none" {
    run -0 script -qec "fragsim run $ROOT/examples/jobs.csv --nodes 4" /dev/null
    lacks "$output" ETA
    # Conservative would take hours over this queue.
    "$ROOT/tools/hard-load.sh" users 100000 >jobs.csv
    script -qfec 'echo $$ >pid; exec fragsim run jobs.csv --nodes 1024 --cores-per-node 8 --policy conservative' terminal >/dev/null 3>&- &
    local shown=0
    await grep -qs ETA terminal || shown=$?
    kill "$(cat pid)"
    same $shown 0
}
