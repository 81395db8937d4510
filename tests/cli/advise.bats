#!/usr/bin/env bats
# fragsim advise
# shellcheck disable=SC2154 # made_up_site sets $site
load helpers
load ../support/advice_logs.sh

# shellcheck disable=SC2034 # for the made-up sites
fragsim=fragsim
CENTRE=$ROOT/examples/centre
CURVES=(--profile "$CENTRE/profile.csv" --app-map "$CENTRE/apps.csv")

advise() {
    fragsim advise "$CENTRE/sacct.txt" "${CURVES[@]}" "$@"
}

# judged_speedup FROM OFF ON: from two schedules, the ratio of the turnarounds of the jobs submitted from then on.
judged_speedup() {
    awk -F, -v from="$1" 'FNR > 1 && $3 >= from { sum[NR == FNR] += $11 } END { print sum[1] / sum[0] }' "$2" "$3"
}

# is_reproduced FOLDER: `run` on it, with the options of its answer, gives the speed-up of its answer.
is_reproduced() {
    local options
    read -ra options < <(jq -r .options "$1/advice.json")
    fragsim run "$1" --jobs off.csv >/dev/null
    fragsim run "$1" "${options[@]}" --jobs on.csv >/dev/null
    near "$(judged_speedup "$(jq .judged_from "$1/advice.json")" off.csv on.csv)" "$(jq .speedup "$1/advice.json")" 0.0001
}

@test "the example is adopted, and the folder holds what it takes to apply and to repeat that" {
    advise --out out --no-plots --json >answer.json
    cmp answer.json out/advice.json
    same "$(jq -c '[.version, .verdict, .trust, .nodes, .cores_per_node, .rule.limit_rule, ([.checks[]] | length, all)]' answer.json)" \
        '[1,"adopt","good",48,64,"kept",8,true]'
    jq -e '1 < .speedup_low and .speedup_low < .speedup and .speedup < .speedup_high' answer.json
    cmp "$CENTRE/apps.csv" out/app_map.csv
    same "$(fragsim profile out/profile.csv --json)" "$(fragsim profile "$CENTRE/profile.csv" --json)"
    is_reproduced out
    lacks "$(cat out/tried.csv)" idle
    has "$(cat out/tried.csv)" "--fragment adaptive"
    has "$(cat out/tried.csv)" "--min-efficiency -0.5"
}

@test "the options repeat a result that rests on holds, a seed and a wrong profile" {
    awk -F'|' -v OFS='|' '{ print $0, NR == 1 ? "Eligible" : NR % 9 ? $4 : $5 }' "$CENTRE/sacct.txt" >held.txt
    # A larger gain than believed kills no job; the schedule would show one shorter than it counts.
    fragsim advise held.txt --seed 7 --speedup-scale 1.1 --limit-rule scaled --out out --no-plots >/dev/null
    same "$(jq .checks.measured out/advice.json)" false
    is_reproduced out
}

@test "without --out the terminal gets the same short answer, and nothing is left behind" {
    mkdir scratch
    TMPDIR=$PWD/scratch advise >bare.txt
    advise --out out >full.txt
    (($(wc -l <full.txt) <= 25))
    same "$(head -n 14 bare.txt)" "$(head -n 14 full.txt)"
    has "$(cat bare.txt)" "--fragment always --limit-rule kept"
    has "$(cat full.txt)" out/report.html
    [ -s out/report.html ]
    silent ls -A scratch
    (($(advise --verbose | wc -l) > $(wc -l <bare.txt)))
}

@test "the answer is the same on any number of threads, and from a fitted folder or an earlier advice" {
    advise --threads 1 --out first --no-plots --json >one.json
    same "$(advise --threads 3 --json)" "$(cat one.json)"
    fragsim fit "$CENTRE/sacct.txt" --out fitted --no-plots >/dev/null
    same "$(fragsim advise fitted "${CURVES[@]}" --json)" "$(cat one.json)"
    same "$(fragsim advise first --out second --no-plots --json)" "$(cat one.json)"
    cmp "$CENTRE/apps.csv" second/app_map.csv
    is_reproduced second
    fails 1 "the fitted site has 48 nodes" advise fitted --nodes 50
    echo 'nodes: 50' >>fitted/options.yaml
    fails 1 "options.yaml: sets nodes" advise fitted
    fails 1 "would replace an input" advise first --out first --force
}

@test "the search sees only the first third of the log" {
    advise --nodes 48 --out whole --no-plots >/dev/null
    fragsim run "$CENTRE/sacct.txt" "${CURVES[@]}" --nodes 48 --head 500 --fragment always --limit-rule kept --min-efficiency -0.5 \
        --max-width 10% --json >third.json
    near "$(grep -e '--min-efficiency -0.5 --max-width 10%' whole/tried.csv | grep -v widest | cut -d, -f2)" \
        "$(jq '.off.mean_turnaround / .mean_turnaround' third.json)" 0.0001
}

@test "adaptive is tried but never advised, and the rule on which it ends is tried as a fixed one" {
    advise --out out --no-plots >/dev/null
    grep -qx ".--fragment adaptive --limit-rule kept,[0-9.]*,," out/tried.csv
    # With too short a past to learn from, it widens up to a quarter of the machine: 12 nodes of 48.
    advise --head 450 --nodes 48 --out early --no-plots >/dev/null
    has "$(cat early/tried.csv)" "--fragment always --max-width 12 "
    same "$(jq -c .rule out/advice.json)" '{"fragment":"always","width":"best","min_efficiency":0,"max_width":48,"limit_rule":"kept"}'
}

@test "programs that gain nothing, by the scale or by a true profile, are kept as they are" {
    awk -F, -v OFS=, 'NR > 1 { $5 = 1000 } 1' "$CENTRE/profile.csv" >flat.csv
    same "$(advise --speedup-scale 0 --json | jq -c '[.verdict, .rule]')" '["keep",null]'
    same "$(advise --true-profile flat.csv --json | jq -c '[.verdict, .rule]')" '["keep",null]'
}

@test "a short log, an overloaded machine and a log without waits get no more than they can bear" {
    for jobs in 1 2 20; do
        advise --head $jobs --nodes 48 --cores-per-node 64 --json >short.json
        same "$(jq -c '[.verdict, .speedup_low, .speedup_high, .rule]' short.json)" '["unknown",null,null,null]'
        has "$(jq -r .reason short.json)" "too short to judge"
    done
    # Two jobs that overload their node are too few, above all.
    printf '%s\n' job_id,submit,cores,runtime,wait 1,0,4,900,0 2,10,4,900,0 >scrap.csv
    fragsim advise scrap.csv --nodes 1 --cores-per-node 4 --json >short.json
    same "$(jq -c '[.verdict, .checks.stable]' short.json)" '["unknown",false]'
    has "$(jq -r .next_step short.json)" "a longer log: some weeks"
    cut -d'|' -f1-4,6- "$CENTRE/sacct.txt" >unstarted.txt
    same "$(fragsim advise unstarted.txt "${CURVES[@]}" --nodes 30 --json | jq -c '[.verdict, .checks.stable]')" '["unknown",false]'
    fragsim advise unstarted.txt "${CURVES[@]}" --nodes 48 --out out --no-plots --json >answer.json
    same "$(jq -c '[.verdict, .trust, .checks.model]' answer.json)" '["trial",null,null]'
    has "$(cat out/checks.csv)" "records no waits"
    has "$(cat out/site.yaml)" 48
    fails 1 "holds no fitted model" run out
}

@test "a log in which no job waited cannot vouch for the model, and does not refute it" {
    awk 'BEGIN { print "job_id,submit,cores,runtime,wait,app"; for (i = 0; i < 300; i++) print i "," 3600 * i ",8,1000,0,a" }' >idle.csv
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds a,8,4,2,100 a,8,4,3,50 >profile.csv
    fragsim advise idle.csv --nodes 8 --cores-per-node 4 --profile profile.csv --out out --no-plots --json >answer.json
    same "$(jq -c '[.verdict, .trust, .checks.model, .speedup]' answer.json)" '["trial",null,null,2]'
    has "$(cat out/checks.csv)" "no job waited"
    same "$(fragsim advise out --json)" "$(cat answer.json)"
}

@test "a job with GPUs is not widened, though the fitted machine counts none" {
    made_up_site 3 .
    awk '{ print $0 "," (NR == 1 ? "gpus" : NR % 2) }' log.csv >gpus.csv
    fragsim advise gpus.csv "${site[@]}" --out out --no-plots >/dev/null
    fragsim run out --fragment always --jobs on.csv >/dev/null
    same "$(awk -F, 'NR > 1 && $16 { print $1 % 2 }' on.csv | sort -u)" 1
}

@test "Slurm's printouts serve as the cluster" {
    fragsim advise "$ROOT/examples/slurm-site/sacct.txt" --cluster "$ROOT/examples/slurm-site/slurm" --out out --no-plots >/dev/null
    same "$(cells out/summary.csv policy)" slurm
    same "$(fragsim run out --json | jq -r .policy)" slurm
}

@test "what no advice can be given on gets a plain message, and no folder" {
    fragsim generate mix >batch.csv
    fails 1 "submitted at once" advise batch.csv --nodes 16 --cores-per-node 48 --out out
    fails 1 "at 1 core a node" advise "$CENTRE/sacct.txt" --cores-per-node 1 --out out
    fails 1 "give --cores-per-node" advise "$ROOT/examples/small.swf" --out out
    fails 1 "no job follows a curve" advise "$CENTRE/sacct.txt" --app-map "$CENTRE/apps.csv" --out out
    fails 2 "leave out --nodes" advise "$CENTRE/sacct.txt" --cluster "$ROOT/examples/cluster.yaml" --nodes 4
    [ ! -e out ]
}

@test "a terminal gets a progress bar" {
    has "$(script -qec "fragsim advise '$CENTRE/sacct.txt' --json" /dev/null)" ETA
}

@test "another study's folder is replaced only by force" {
    advise --out out --no-plots >/dev/null
    fails 1 "differs in 'tolerance'" advise "$CENTRE/sacct.txt" "${CURVES[@]}" --tolerance 5 --out out
    advise --tolerance 5 --out out --no-plots --force
}

@test "a folder of version 1 still opens" {
    cp -r "$ROOT/tests/data/advice-1" old
    fragsim plot old
    is_reproduced old
}

# These are the shortest logs, and too few to show a rate. bench/advise.sh holds 200 of each kind to 5% and 80%.
@test "of made-up sites it adopts none that gains nothing, and most that gain 10% and harm nobody" {
    too_slow_to_sanitize
    for seed in 3 6 9 12 15 18 21 24 27 30; do
        made_up_site "$seed" .
        verdict_on . --speedup-scale 0 >>futile
        if truly_gains .; then verdict_on . >>gaining; fi
    done
    never_prints 'adopt|trial' cat futile
    (($(wc -l <gaining) >= 5 && 2 * $(grep -c adopt gaining) > $(wc -l <gaining)))
}
