#!/usr/bin/env bats
# fragsim audit. The dumps are of 8 ranks on nodes of 4 cores, and x is promised 1.6 on 3 nodes.
load helpers

HEADER='JobID|User|Submit|Start|Elapsed|Timelimit|AdminComment|NNodes|NCPUS|State|JobName'

# [id=7_1] [name=] [state=] [limit=] [given=] [nodes=] [to=] [more=] [app=] jobs_of DID SECONDS...
jobs_of() {
    local seconds width=${nodes:-$([[ $1 == widened || $1 == range ]] && echo 3 || echo 2)}
    [ -e dump ] || echo "$HEADER" >dump
    for seconds in "${@:2}"; do
        last=$((${last:-0} + 1))
        echo "${id:-$last}|ann|1709251200|$((1709251200 + last))|$((seconds / 60)):$((seconds % 60))|${given:-${limit:-1000}}|\
fragsim:v=1,did=$1,app=${app:-x},ranks=8,threads=1,nodes=2,limit=${limit:-1000},to=${to:-3},speedup=1.6${more:-}|\
$width|$((4 * width))|${state:-COMPLETED}|${name:-job}"
    done >>dump
}

# Widened jobs that are 1.5 times as fast.
gainers() {
    jobs_of control 2700 2850 3000 3150 3300
    jobs_of widened 1800 1900 2000 2100 2200
}

# of FILTER [OPTION...]: on the first app.
of() { fragsim audit dump --json "${@:2}" | jq -rc ".apps[0] | $1"; }
verdict() { of '"\(.verdict) \(.reason)"' "$@"; }

profile() {
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds x,8,4,2,160 x,8,4,3,100 x,8,4,4,80 y,8,4,2,90 y,8,4,3,50 >p.csv
}

@test "the interval is the closed form's, and the charges are the sums" {
    gainers
    # With 5 and 5 in one block, z^2 = 6.25 d^2 / (10/36 (S + 2.5 d^2)) at a distance d from the estimate.
    margin=$(awk 'BEGIN {
        for (i = 18; i <= 22; i++) { sum += log(i); squares += log(i) ^ 2 }
        S = 2 * (squares - sum ^ 2 / 5); z = 1.959964 ^ 2; usual = 100 * exp(sum / 5)
        print exp(sqrt(z * S * 10 / 36 / (6.25 - z * 25 / 36) + (0.5 / usual) ^ 2 + (0.5 / 1.5 / usual) ^ 2)) }')
    near "$(of .speedup)" 1.5 0.00001
    near "$(of '.speedup_high / 1.5')" "$margin" 0.00002
    near "$(of '1.5 / .speedup_low')" "$margin" 0.00002
    near "$(of .widened_core_hours)" 33.33333 0.0001
    near "$(of .control_core_hours)" 33.33333 0.0001
    near "$(of .charge_ratio)" 1 0.00001
    same "$(of .profile_speedup) $(verdict)" "1.6 keep gains"
    same "$(verdict --least-gain 50%), $(verdict --least-gain 80%)" "watch unsure, drop no_gain"
}

@test "four controls give no interval, and shadows and an array's tasks make no more" {
    jobs_of widened 1800 1900 2000 2100 2200
    jobs_of control 2700 2850 3000 3150
    jobs_of shadow 3000 3000 3000
    for task in 1 2 3 4 5 6; do
        id=100_$task jobs_of control 3000
        id=101_$task jobs_of widened 2000
    done
    same "$(of '[.control_compared, .control_jobs, .shadow_jobs]')" "[5,10,3]"
    sed -i '/^101_/d' dump
    same "$(of '[.reason, .speedup, .speedup_low, .speedup_high, .charge_ratio]')" '["too_few",null,null,null,null]'
    has "$(fragsim audit dump)" "only 5 widened and 4 control submissions are alike"
}

@test "controls that fell on the long inputs are no gain, nor are those of another period" {
    name=long jobs_of control 9000 9000 9010 9010 9020 9020 9030 9030 9040 9040
    name=long jobs_of widened 9010 9020 9030
    name=short jobs_of control 910 920 930
    name=short jobs_of widened 900 900 910 910 920 920 930 930 940 940
    near "$(of .speedup)" 1 0.0001
    same "$(verdict)" "drop no_gain"
    sed -i -E 's/(speedup=1.6)(.*)long$/\1,control=80\2job/; s/(speedup=1.6)(.*)short$/\1,control=20\2job/' dump
    same "$(verdict)" "drop no_gain"
}

@test "jobs that are cut at a shorter limit, or stop just before it, are no gain" {
    limit=60 jobs_of control 2900 2950 3000 3050 3100 3150
    limit=60 given=30 more=,newlimit=30 jobs_of widened 1750 1750 1750 1750 1750 1750
    same "$(of '[.verdict, .speedup, .speedup_low]')" '["watch",null,null]'
    sed -i '/did=widened/s/|29:10|/|30:05|/; /did=widened/s/COMPLETED/TIMEOUT/' dump
    same "$(verdict) $(of .widened_at_limit)" "drop limits 6"
    has "$(fragsim audit dump)" "hit their limit more often: 6 of 6, against 0 of 6 controls"
}

@test "controls at their limit give a lower bound, and if all are there, nothing" {
    limit=60 state=TIMEOUT jobs_of control 3610 3610 3610 3610 3610 3610
    cp dump controls
    limit=60 jobs_of widened 1700 1705 1710 1710 1715 1720
    same "$(of '[.verdict, .speedup, .speedup_high]')" '["keep",null,null]'
    near "$(of .speedup_low)" 2 0.01
    has "$(fragsim audit dump)" "at least $(printf %.2f "$(of .speedup_low)")"
    cp controls dump
    limit=60 state=TIMEOUT jobs_of widened 3610 3610 3610 3610 3610 3610
    same "$(verdict) $(of '[.speedup_low, .speedup_high]')" "watch cut [null,null]"
}

@test "jobs that did not run their course are counted and charged, but not timed" {
    gainers
    before=$(of '[.speedup, .speedup_low, .speedup_high]')
    state=FAILED jobs_of widened 300
    state=OUT_OF_MEMORY jobs_of control 300
    state='CANCELLED by 7' jobs_of widened 300
    state=RUNNING jobs_of widened 300
    id=50 state=REQUEUED jobs_of widened 300
    id=50 jobs_of widened 300
    more=,updated=1 jobs_of widened 300
    given=5 jobs_of widened 300
    same "$(of '[.speedup, .speedup_low, .speedup_high]')" "$before"
    same "$(of '[.widened_jobs, .widened_failed, .control_failed, .widened_cancelled, .widened_unfinished,
        .widened_interrupted, .changed_jobs]')" "[11,1,1,1,1,1,2]"
    near "$(of .widened_core_hours)" 40.33333 0.0001
    sed 's/COMPLETED/RUNNING/' dump >earlier
    same "$(fragsim audit earlier dump dump --json)" "$(fragsim audit dump --json)"
}

@test "an app that gains but fails more is watched, and then dropped" {
    gainers
    gainers
    state=FAILED jobs_of widened 9 9 9 9 9 9 9 9 9 9
    state=FAILED jobs_of control 9
    same "$(verdict)" "watch failures"
    gainers
    state=FAILED jobs_of widened 9 9 9 9 9 9 9 9 9 9
    same "$(verdict)" "drop failures"
}

@test "a range is timed at each width that it got, and must gain as a whole" {
    local to=4
    more=,mode=range jobs_of control 2900 2950 3000 3000 3050 3100
    jobs_of range 1960 1980 2000 2020 2040
    nodes=4 jobs_of range 1470 1485 1500 1515 1530
    profile
    same "$(fragsim audit dump --profile p.csv --json |
        jq -c '[.widths[] | [.nodes, (.speedup * 100 | round), .profile_speedup]]')" "[[3,150,1.6],[4,200,2]]"
    near "$(of .speedup)" 1.732 0.001
    near "$(of .profile_speedup --profile p.csv)" 1.78885 0.00001
    same "$(verdict)" "keep gains"
    nodes=2 jobs_of range 5000 5000 5000 5000 5000 5000 5000 5000 5000 5000
    same "$(verdict) $(of .range_narrow_jobs)" "watch load 10"
}

@test "the corrected profile has the real gain, its share on an untried width, and none for an app to drop" {
    profile
    gainers
    fragsim audit dump --profile p.csv --no-plots --out out
    same "$(fragsim profile out/profile.csv --json | jq -c '[.[].speedup * 1000 | round]')" "[1500,1833,1800]"
    app=y jobs_of control 2000 2001 2002 2003 2004
    app=y jobs_of widened 1960 1961 1962 1963 1964
    fragsim audit dump --profile p.csv --no-plots --out out --force
    same "$(fragsim profile out/profile.csv --json | jq -c '[.[].speedup * 1000 | round]')" "[1500,1833,1000]"
    printf '%s\n' job_id,submit,cores,runtime,app a,0,8,300,x b,0,8,300,y >jobs.csv
    fragsim run jobs.csv --profile out/profile.csv --nodes 9 --cores-per-node 4 --fragment always --min-efficiency -1 --jobs ran.csv
    same "$(cells ran.csv nodes)" "3 2"
    fails 1 "profile.csv" audit dump --profile out/profile.csv --out out --force
}

@test "a hybrid program's curve is found by its threads, and keeps them" {
    printf '%s\n' app,ranks,threads,cores_per_node,nodes,seconds x,4,2,4,2,160 x,4,2,4,3,125 >p.csv
    gainers
    sed -i 's/ranks=8,threads=1/ranks=4,threads=2/' dump
    no_warnings fragsim audit dump --profile p.csv --no-plots --out out
    same "$(cells out/widths.csv profile_speedup threads=2)" 1.28
    near "$(cells out/profile.csv seconds threads=2 nodes=3)" 106.667 0.001
    sed -i 's/^x,4,2,/x,8,1,/' p.csv
    has "$(fragsim audit dump --profile p.csv 2>&1)" "the profile has no curve that takes 'x' with 4 ranks from 2 to 3 nodes"
}

@test "advise and deploy take the corrected profile" {
    fragsim audit "$ROOT/examples/audit/sacct.txt" --profile "$ROOT/examples/audit/profile.csv" --no-plots --out out
    printf '%s\n' app,name solver,case0 mesher,case1 >apps.csv
    local site=(--profile out/profile.csv --app-map apps.csv --cores-per-node 32 --nodes 12)
    fragsim advise "$ROOT/examples/audit/sacct.txt" "${site[@]}" --no-plots --out advice
    fragsim deploy "${site[@]}" --fragment always --min-efficiency -0.4 --slurm-limits none --out deployed
    cmp out/profile.csv deployed/profile.csv
}

@test "the mark is found beside a site's own comment, in JSON too, and names stay text" {
    app='%3D%3Cb%3E%2C1' name='a|b' gainers
    sed -i 's/|fragsim:/|paid | ticket 7 fragsim:/; s/speedup=1.6/&,later=1; seen/' dump
    same "$(of '"\(.app) \(.verdict)"')" "=<b>,1 keep"
    fragsim audit dump --out out
    has "$(cat out/summary.csv)" "\"'=<b>,1\""
    lacks "$(cat out/report.html)" "<b>,1"
    jq -n '{jobs: [range(10) | {job_id: (. + 1), time: {submission: 100, start: 100, elapsed: (if . < 5 then 3000 else 2000 end)},
        allocation_nodes: (if . < 5 then 2 else 3 end), required: {CPUs: 8}, state: {current: ["COMPLETED"]},
        comment: {administrator: "fragsim:v=1,did=\(if . < 5 then "control" else "widened" end),app=x,ranks=8,nodes=2,to=3"}}]}' >dump
    near "$(of .speedup)" 1.5 0.00001
}

@test "shadow records give no verdict but to watch" {
    jobs_of shadow 100 200
    more=,why=gpus jobs_of left 100
    has "$(fragsim audit dump)" "No job was widened, so there is no gain to measure. Without --shadow, 2 jobs would have been widened or kept as controls."
    same "$(fragsim audit dump --json | jq -c .left_alone)" '[{"why":"gpus","jobs":1}]'
}

@test "a dump that cannot be audited is refused, with its line" {
    gainers
    while IFS=';' read -r edit message; do
        sed "$edit" dump >bad
        fails 1 "$message" audit bad --out out
    done <<'END'
3s/v=1/v=2/;bad:3: the AdminComment is of version 2
3s/ranks=8/ranks=many/;bad:3: AdminComment's ranks is 'many'
3s/,to=3,speedup=1.6/+/;if sacct cut it, use --parsable2
3s/did=control/did=that/;bad:3: AdminComment's did is 'that'
3s/COMPLETED/HAPPY/;bad:3: State is 'HAPPY'
1s/State/Reason/;bad:2: the job has no State
1s/NNodes/Priority/;bad:2: the job has no NNodes
1s/AdminComment/Comment/;no job has fragsim's word in its AdminComment
END
    [ ! -e out ]
    sed -i '3s/v=1/v=2/' dump
    same "$(of .control_jobs --skip-bad-lines 2>said) $(of .widened_jobs --skip-bad-lines 2>said)" "4 5"
    has "$(cat said)" "skipped 1 line"
}

# 95% of 200 is 190, with a deviation of 3.
@test "on made-up trials the intervals hold the truth, and an app without gain is seldom kept" {
    local trial=("$ROOT/tools/synthetic-trial.sh" apps=200 jobs=60 control=25 slack=1.8 scaled=1 arrays=5 brief=5 failures=3)
    "${trial[@]}" speedup=1.5 seed=1 | fragsim audit - --json >gain.json
    "${trial[@]}" speedup=1 seed=2 | fragsim audit - --json >none.json
    near "$(jq '[.apps[] | select((.speedup_low // 0) <= 1.5 and (.speedup_high // 99) >= 1.5)] | length' gain.json)" 191 8
    jq -e '[.apps[].verdict] | (map(select(. == "keep")) | length) > 100 and (map(select(. == "drop")) | length) <= 3' gain.json
    jq -e '[.apps[] | select(.verdict == "keep")] | length <= 5' none.json
}

@test "a stored audit opens, and its dump gives the same verdicts" {
    cp -r "$ROOT/tests/data/audit-1/." .
    has "$(fragsim plot results)" "Keep widening x. Drop y."
    fragsim audit sacct.txt --no-plots --out again
    same "$(cells again/summary.csv verdict)" "$(cells results/summary.csv verdict)"
}
