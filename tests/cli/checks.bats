#!/usr/bin/env bats
# The checks behind a recommendation, on logs whose schedules can be worked out by hand.
load helpers

# The machine has 8 nodes of 4 cores. The app halves its time on 3 nodes in place of 2.
# cycles COUNT AWK: writes jobs.csv. In each cycle of two hours, the code calls job(second, cores, run time, limit, app, account),
# and then two jobs take the whole machine for 100 s each, so that the log records a wait.
cycles() {
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds a,8,4,2,100 a,8,4,3,50 >profile.csv
    awk -v count="$1" -v recorded="${RECORDED:-100}" '
        function job(at, cores, time, limit, app, account, wait) {
            printf "%d,%d,%d,%d,%d,%s,%s,%d\n", ++id, 7200 * cycle + at, cores, time, limit, app, account ? account : "main", wait
        }
        function gains(at) { job(at, 8, 1000, 3000, "a") }
        BEGIN {
            print "job_id,submit,cores,runtime,estimate,app,account,wait"
            for (cycle = 0; cycle < count; cycle++) {
                '"$2"'
                job(5000, 32, 100, 200); job(5000, 32, 100, 200, "", "", recorded)
            }
        }' >jobs.csv
}

# decide [LINE]...: sweeps jobs.csv, and prints the verdict, the checks that fail, and after ? those that were not made.
decide() {
    study 'workload: {trace: jobs.csv}' "nodes: ${NODES:-8}" 'cores_per_node: 4' 'profile: profile.csv' 'fragment: always' "$@"
    outcome
}

outcome() {
    fragsim sweep study.yaml --out out --force --no-plots --json "$@" 2>/dev/null >result.json
    jq -r '.decision | [.verdict, (.checks | to_entries[] | select(.value == false) | .key),
        (.checks | to_entries[] | select(.value == null) | "?" + .key)] | join(" ")' result.json
}

detail() { grep "^$1," out/checks.csv; }

@test "a gain that passes every check is adopted, and its tables hold the figures worked out by hand" {
    cycles 120 'gains(0)'
    same "$(decide)" adopt
    # A cycle's turnarounds are 1000, 100 and 200 s, and then 500, 100 and 200 s.
    same "$(jq -c '.decision | [.trust, .options, .speedup, .jobs, .widened]' result.json)" '["good","--fragment always",1.625,360,120]'
    same "$(cells out/checks.csv check)" "model stable whole_log others half_gain timeouts broad measured"
    near "$(cells out/before_after.csv after measure=turnaround)" 266.6667 0.0001
    same "$(cells out/before_after.csv verdict)" "undecided gain undecided untested"
    near "$(cells out/before_after.csv speedup measure=charges)" 1.16129 0.00001 # 3600 node-seconds over 3100
    same "$(cells out/groups.csv group) $(cells out/groups.csv turnaround_after)" "widened others medium huge main 500 150 500 150 266.666666667"
    # Each of 64 periods is 934 s short of two cycles, so it lacks no job, the first of a cycle, or its last two.
    same "$(cells out/periods_compared.csv jobs | tr ' ' '\n' | sort -u | xargs)" "4 5 6"
    same "$(cells out/periods_compared.csv jobs | tr ' ' '\n' | awk '{ jobs += $1 } END { print NR, jobs }')" "64 360"
    has "$(detail half_gain)" "26% shorter" # 1300 s become 667 + 300
}

@test "model alone fails where the recorded waits are 290 times the model's, and is not made without them" {
    RECORDED=29000 cycles 120 'gains(0)'
    same "$(decide)" "unknown model ?half_gain ?timeouts ?broad"
    # The right mean, but for the wrong jobs.
    RECORDED=0 cycles 120 'job(0, 8, 1000, 3000, "a", "", 100)'
    has "$(decide) $(detail model)" "unknown model ?half_gain ?timeouts ?broad model,false,\"The model comes near"
    cut -d, -f1-7 jobs.csv >unrecorded.csv && mv unrecorded.csv jobs.csv
    same "$(decide)" "trial ?model"
    has "$(detail model)" "the log records no waits"
}

@test "stable alone fails where the jobs ask for 111% of the machine, and there is no interval" {
    cycles 0 ''
    # Six nodes run three at a time, and three more arrive 100 s before those end.
    awk 'BEGIN { for (i = 0; i < 900; i++) printf "%d,%d,8,1000,3000,a,main,%d\n", i, 300 * i, 100 * int(i / 3) }' >>jobs.csv
    same "$(NODES=6 decide)" "unknown stable ?half_gain ?timeouts ?broad"
    has "$(detail stable)" "111%"
    same "$(jq -c '.decision | [.speedup_low, .speedup_high]' result.json)" "[null,null]"
}

@test "others alone fails on the mean wait, until the tolerance allows it" {
    # A job of 6 nodes fits beside 2 and not beside 3, so it waits 400 s: the mean goes from 100 / 6 to 500 / 6.
    cycles 120 'gains(0); job(100, 24, 100, 200); gains(1100); gains(2200)'
    same "$(decide)" "keep others"
    has "$(detail others)" "The mean wait rises from 16.7 s to 83.3 s"
    has "$(jq -r .decision.next_step result.json)" "a higher --tolerance"
    same "$(decide 'tolerance: 450%')" adopt
    same "$(outcome --tolerance 350)" "keep others"
    fails 2 "--tolerance" sweep study.yaml --tolerance -1
}

@test "others alone fails on a small account that pays again and again, but not on one mishap" {
    cycles 120 'gains(0); if (cycle % 10 == 0) job(100, 24, 100, 200, "", "late"); gains(1100); gains(2200)'
    same "$(decide)" "keep others"
    has "$(detail others)" "For the 12 jobs of account late, the mean turnaround rises from 100 s to 8.33 min"
    same "$(cells out/groups.csv worse kind=account)" "false true"
    cycles 120 'gains(0); if (cycle == 50) job(100, 24, 100, 200, "", "late"); gains(1100); gains(2200)'
    same "$(decide)" adopt
    has "$(detail others)" "but for 1 small group whose loss may be chance"
    grep -qx 'account,late,1,0,400,100,500,' out/groups.csv
}

@test "others alone fails on jobs that widening kills" {
    # The limit falls to 550 s, and the job needs 1000 / 1.6.
    cycles 120 'job(0, 8, 1000, 1100, "a")'
    same "$(decide 'speedup_scale: 0.6')" "keep others"
    has "$(detail others)" "120 jobs would outrun"
    has "$(jq -r .decision.next_step result.json)" "--limit-rule kept"
    same "$(decide 'speedup_scale: 0.6' 'limit_rule: [scaled, kept]') $(cells out/tried.csv verdict)" "adopt keep adopt"
}

@test "half_gain alone fails where three jobs would wait for a slower one" {
    # At half the gain it saves 333 s, and the three wait 167, 162 and 157 s.
    cycles 120 'gains(0); for (i = 0; i < 3; i++) job(500 + 10 * i, 24, 5, 10)'
    same "$(decide)" "trial half_gain"
    has "$(detail half_gain)" "12% longer" # 153 s on 1315
}

@test "half_gain tells of the jobs that would be killed, and the next step warns of them" {
    # The limit falls to 550 s. The job needs 500 s, and 667 s with half the gain.
    cycles 120 'job(0, 8, 1000, 1100, "a")'
    same "$(decide)" adopt
    has "$(detail half_gain)" "26% shorter, and shortened time limits kill 120 jobs"
    has "$(jq -r .decision.next_step result.json)" "--limit-rule kept"
    has "$(decide 'limit_rule: kept') $(jq -r .decision.next_step result.json)" "adopt Apply the setting"
}

@test "timeouts alone fails where the gain is on jobs that ran into their limit" {
    cycles 120 'job(0, 8, 1000, 1000, "a"); job(700, 24, 100, 200)'
    same "$(decide)" "trial timeouts"
    has "$(detail timeouts)" "21% longer" # 300 s on 1400
}

@test "broad alone fails where 20 jobs of 2,400 or a single one make the gain, but not for long jobs among many that gain" {
    cycles 800 'job(0, 8, cycle % 40 ? 10 : 4000, 4500, cycle % 40 ? "" : "a")'
    same "$(decide)" "keep broad"
    cycles 800 'job(0, 8, cycle % 40 ? 10 : 4000, 4500, "a")'
    same "$(decide)" adopt
    cycles 120 'job(0, 8, cycle == 50 ? 4000 : 10, 4500, "a")'
    same "$(decide)" "keep broad ?half_gain ?timeouts"
    has "$(detail broad)" "from 1 of the 360 jobs"
}

@test "measured alone fails on curves that are dealt at random, or timed on emulated nodes" {
    cycles 120 'gains(0)'
    sed -i '1s/$/,emulated/; 2,$s/$/,1/' profile.csv
    same "$(decide)" "trial measured"
    cycles 120 'gains(0)'
    cut -d, -f1-5,7,8 jobs.csv >unnamed.csv && mv unnamed.csv jobs.csv
    same "$(decide)" "trial measured"
    has "$(detail measured)" "at random"
}

@test "a short log and a single batch get no interval" {
    cycles 5 'gains(0)'
    has "$(decide)" "unknown"
    same "$(jq -c '.decision | [.speedup, .speedup_low, .checks.whole_log, .checks.stable]' result.json)" "[1.625,null,null,true]"
    has "$(jq -r .decision.reason result.json)" "too short to judge: 15 jobs"
    printf '%s\n' job_id,submit,cores,runtime,app 1,0,8,1000,a 2,0,8,900,a >jobs.csv
    has "$(decide 'repeats: 5')" "unknown"
    same "$(jq -c '.decision | [.speedup, .speedup_low]' result.json)" "[2,null]"
}

@test "the next best setting is recommended when the best fails, also from merged shards" {
    cycles 120 'gains(0); job(1, 20, 100, 200); gains(1100); gains(2200)'
    echo a,8,4,4,25 >>profile.csv
    same "$(decide 'width: [widest, narrowest]')" adopt
    same "$(jq -r .decision.options result.json)" "--fragment always --width narrowest"
    same "$(cells out/tried.csv verdict) $(cells out/tried.csv failed verdict=keep)" "keep adopt others"
    for shard in 1 2; do fragsim sweep study.yaml --out parts --shard $shard/2; done
    fragsim sweep study.yaml --out parts --merge --no-plots
    cmp out/decision.csv parts/decision.csv
}

@test "over sizes, a setting is checked on a typical one, and is not recommended if it loses on any" {
    # On 8 nodes two jobs of 6 wait 499 and 490 s for the one that gains 500 s. From 9 nodes on they fit beside it,
    # and on 16 no job waits at all.
    cycles 120 'gains(0); job(1, 24, 100, 200); job(110, 24, 100, 200)'
    cut -d, -f1-7 jobs.csv >unrecorded.csv && mv unrecorded.csv jobs.csv
    same "$(NODES='[9, 10, 16]' decide) $(jq .decision.nodes result.json)" "trial ?model 9"
    same "$(NODES='[8, 9, 10, 16]' decide)" "keep ?model"
    has "$(jq -r .decision.reason result.json)" "without losing in another"
}

@test "a mix is judged by the study's own repeats, and a study that fragments nothing recommends nothing" {
    study 'workload: {mix: {jobs: 100}}' 'nodes: 16' 'cores_per_node: 48' 'fragment: always' 'repeats: 12'
    has "$(outcome)" "?model"
    same "$(jq -c '.decision | [.metric, .speedup, .speedup_low]' result.json)" "$(jq -c '.cells[0] | [.metric, .speedup, .speedup_low]' result.json)"
    study 'workload: {mix: {jobs: 100}}' 'nodes: 16' 'cores_per_node: 48' 'policy: [fcfs, easy]' 'baseline: {policy: fcfs}'
    same "$(fragsim sweep study.yaml --out out --force --no-plots --json | jq .decision)" null
    [ ! -e out/decision.csv ]
}

@test "the real logs that once misled are caught" {
    needs_shared
    too_slow_to_sanitize
    atlas=("workload: {trace: $SHARED/data/swf/LLNL-Atlas-2006-2.1-cln.swf.gz}" 'cores_per_node: 8')
    study "${atlas[@]}" 'fragment: always' 'window: 30d' 'window_method: cold'
    has "$(outcome)" "keep whole_log others"
    study "${atlas[@]}" 'fragment: idle'
    has "$(outcome)" "keep others"
    study "workload: {trace: $SHARED/data/swf/CTC-SP2-1996-3.1-cln.swf.gz}" 'cores_per_node: 4' 'fragment: always'
    has "$(outcome)" "unknown model stable"
    cp "$SHARED/data/sacct/xdmod-phillips.txt" phillips.txt
    columns=$(grep ^sacct/xdmod-phillips "$SHARED/data/INDEX.tsv" | cut -f4)
    study 'workload: {trace: phillips.txt}' 'fragment: always' "columns: $columns"
    has "$(outcome)" "unknown model"
    # With this seed a cancelled job of ten days draws a curve that gains. Its GPUs keep it as it is; without them, broad finds it.
    fragsim run phillips.txt --columns "$columns" --fragment always --seed 2 --jobs on.csv >/dev/null 2>&1
    same "$(cells on.csv extra_nodes job_id=163485)" 0
    sed 's|,gres/gpu=2||g' phillips.txt >no-gpus.txt
    study 'workload: {trace: no-gpus.txt}' 'fragment: always' "columns: $columns" 'seed: 2'
    has "$(outcome) $(detail broad)" "from 1 of the 4,024 jobs"
    cp "$SHARED"/cases/zero-wait.csv . && cp "$SHARED"/cases/zero-wait.yaml study.yaml
    has "$(outcome) $(cells out/before_after.csv verdict measure=wait)" "keep others ?model ?half_gain ?timeouts ?broad loss"
}
