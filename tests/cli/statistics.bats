#!/usr/bin/env bats
# Windows, seeds, resampled logs and zeros in a sweep.
load helpers

# Four weeks of 8 users. The queue lasts through midnight, and some jobs wait for an earlier one.
busy_log() {
    awk 'BEGIN {
        print "job_id,submit,cores,runtime,estimate,user,after"
        for (i = 1; i <= 900; i++) {
            t += 200 + i * 7919 % 4970
            printf "%d,%d,%d,%d,20000,u%d,%s\n", i, t, 8 * 2 ^ (i * 31 % 7 % 4), 5 + i * 104729 % 15000, i % 8, i % 50 ? "" : i - 40
        } }' >jobs.csv
}

busy_study() {
    busy_log
    study 'workload: {trace: jobs.csv}' 'nodes: 14' 'cores_per_node: 8' 'fragment: always' "$@"
}

# by_day ARGUMENT...: each day's jobs, and sums of wait, turnaround and bounded slowdown, from `run`.
by_day() {
    fragsim run jobs.csv --nodes 14 --cores-per-node 8 --jobs - "$@" | awk -F, '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { submit = $at["submission_time"]; ran = $at["execution_time"]; wait = $at["starting_time"] - submit }
        NR == 2 { first = submit }
        { day = int((submit - first) / 86400); jobs[day]++; waits[day] += wait; totals[day] += wait + ran }
        { slowdown = (wait + ran) / (ran > 10 ? ran : 10); slowdowns[day] += slowdown > 1 ? slowdown : 1 }
        END { for (day = 0; day in jobs; day++) printf "%d %.6f %.6f %.6f\n", jobs[day], waits[day], totals[day], slowdowns[day] }'
}

@test "warm windows hold the whole replay's jobs by their day, and add up to it" {
    busy_study 'window: 1d'
    fragsim sweep study.yaml --no-plots --out out
    by_day >off
    by_day --fragment always >on
    same "$(cells out/runs.csv jobs)" "$(cut -d' ' -f1 on | paste -sd' ')"
    cells out/runs.csv mean_wait | tr ' ' '\n' | paste on - | awk '($2 / $1 - $5) ^ 2 > 1e-6 { exit 1 }'
    column=1
    for metric in wait turnaround bounded_slowdown; do
        column=$((column + 1))
        expected=$(paste -d' ' off on | awk -v c=$column '{ a += $c; b += $(c + 4) } END { print a / b }')
        near "$(cells out/summary.csv ${metric}_speedup)" "$expected" 0.00002
    done
    same "$(cells out/summary.csv sampling) $(cells out/summary.csv windows) $(cells out/summary.csv jobs)" "warm $(wc -l <on) 900"
}

@test "seeds that change nothing add no evidence, to warm or cold windows" {
    busy_log
    for method in warm cold; do
        for seeds in 1 5; do
            study 'workload: {trace: jobs.csv}' 'nodes: 14' 'cores_per_node: 8' 'order: sjf' 'baseline: {order: arrival}' \
                'window: 2d' "window_method: $method" "repeats: $seeds"
            fragsim sweep study.yaml --no-plots --out "$method$seeds"
        done
        same "$(cells ${method}5/summary.csv repeats) $(cells ${method}5/summary.csv seeds)" "70 5"
        near "$(cells ${method}5/summary.csv speedup_low)" "$(cells ${method}1/summary.csv speedup_low)" 0.000001
    done
}

@test "each seed of warm windows is a replay of the whole log" {
    busy_study 'window: 2d' 'repeats: 2'
    same "$(fragsim sweep study.yaml --no-plots --out out --json | jq .runs)" 3
    expected=$(for seed in 1 1000004; do by_day --fragment always --seed $seed; done | awk '{ sum += $2 } END { printf "%.3f", sum / 1800 }')
    near "$(cells out/summary.csv mean_wait)" "$expected" 0.002
    same "$(cells out/runs.csv repeat_seed repeat=14) $(cells out/runs.csv repeat_seed repeat=15)" "1 1000004"
}

@test "threads, shards and a run that was cut short give the same bytes" {
    for line in 'window: 2d' 'resample: users'; do
        rm -rf whole parts
        busy_study "$line" 'repeats: 3'
        fragsim sweep study.yaml --no-plots --out whole --threads 1
        for shard in 1 2; do fragsim sweep study.yaml --out parts --shard $shard/2 --threads 2; done
        sed -i '$d' parts/work/shard-2-of-2.runs
        fails 1 "finish --shard 2/2" sweep study.yaml --no-plots --out parts --merge
        fragsim sweep study.yaml --out parts --shard 2/2
        fragsim sweep study.yaml --no-plots --out parts --merge --threads 3
        for file in runs.csv summary.csv work/all.runs; do cmp whole/$file parts/$file; done
    done
}

@test "both arms of a repeat replay the same resampled log, and each repeat another" {
    busy_log
    study 'workload: {trace: jobs.csv}' 'nodes: 14' 'cores_per_node: 8' 'order: [arrival, sjf]' 'baseline: {order: arrival}' 'resample: users' 'repeats: 4'
    fragsim sweep study.yaml --no-plots --out out
    same "$(cells out/runs.csv charged_core_hours order=sjf)" "$(cells out/runs.csv off_charged_core_hours order=sjf)"
    same "$(cells out/runs.csv charged_core_hours order=sjf | tr ' ' '\n' | sort -u | wc -l)" 4
    same "$(cells out/summary.csv sampling order=sjf)" resampled
}

@test "a wait that rises from zero in ten windows of ten is a loss" {
    # Two jobs fill the 22 nodes; widened, they run one after the other.
    for day in {0..9}; do printf '%s\n' "a$day,$((86400 * day)),512,$((3000 + 100 * day)),CG" "b$day,$((86400 * day + 1)),512,3000,CG"; done |
        (echo job_id,submit,cores,runtime,app && cat) >jobs.csv
    for method in warm cold; do
        study 'workload: {trace: jobs.csv}' 'nodes: 22' 'cores_per_node: 48' 'window: 1d' "window_method: $method" 'fragment: always' 'metric: wait'
        fragsim sweep study.yaml --out $method --json >said
        same "$(jq -r '.cells[0] | "\(.off_mean_wait) \(.speedup) \(.verdict) \(.turnaround_verdict) \(.bounded_slowdown_verdict)"' said)" "0 0 loss loss loss"
        near "$(cells $method/summary.csv wait_p_holm)" 0.001953 0.000001
    done
}

@test "Atlas in windows is the loss that its whole log is" {
    needs_shared
    log=$SHARED/data/swf/LLNL-Atlas-2006-2.1-cln.swf.gz
    study "workload: {trace: $log}" 'cores_per_node: 8' 'fragment: always' 'window: 7d'
    fragsim sweep study.yaml --no-plots --out out
    whole=$(fragsim run "$log" --cores-per-node 8 --fragment always --json | jq '.off.mean_turnaround / .mean_turnaround')
    near "$(cells out/summary.csv speedup)" "$whole" 0.000001
    near "$(cells out/summary.csv off_mean_turnaround)" 6016 0.5
    same "$(cells out/summary.csv verdict) $(cells out/summary.csv wait_verdict)" "loss loss"
}

@test "keys that do not go together are refused by line" {
    printf '%s\n' job_id,submit,cores,runtime,user 1,0,1,5,a 2,86400,1,5,b >jobs.csv
    while IFS='|' read -r second third fourth message; do
        study 'workload: {trace: jobs.csv}' "$second" "$third" "$fourth"
        fails 1 "study.yaml:$message" sweep study.yaml --out out
    done <<'END'
nodes: 1|window_method: cold||3: 'window_method' has a meaning only with 'window'
window: 1h|window_method: warm|metric: makespan|3: only cold windows have a makespan
window: 1h|resample: users||3: the resampled logs are compared whole
nodes: 1|resample: users||3: resampling moves users by whole weeks
END
    job_table 1,0,1,5,5 2,9000000,1,5,5
    fails 1 "study.yaml:3: resampling needs a log that names at least two users" sweep study.yaml --out out
    study 'workload: {lublin: {}}' 'resample: users'
    fails 1 "study.yaml:2: 'resample' has a meaning only with 'trace:'" sweep study.yaml --out out
}
