#!/usr/bin/env bats
# What a study can compare, and what its report answers.
load helpers

# On each of three days, a long job and one of 10 s arrive while the one node is busy for another 10 s.
three_days() {
    for day in 0 1 3; do
        printf '%s\n' "a,$((86400 * day + 7)),1,11,11" "b,$((86400 * day + 8)),1,$((100 * (day + 1))),500" "c,$((86400 * day + 8)),1,10,10"
    done | (echo job_id,submit,cores,runtime,estimate && cat) >jobs.csv
}

@test "cold windows are the repeats, and a baseline compares orders as shares are" {
    three_days
    study 'workload: {trace: jobs.csv}' 'nodes: 1' 'window: 1d' 'window_method: cold' 'order: [arrival, sjf]' 'baseline: {order: arrival}' 'metric: wait'
    run -0 fragsim sweep study.yaml --out out --verbose
    same "$(cells out/runs.csv window_start order=sjf)" "7 86407 259207"
    # The waits add up to 120, 220 and 420 s in order of arrival, and always to 30 s with sjf.
    same "$(cells out/runs.csv mean_wait order=sjf) $(cells out/runs.csv off_mean_wait order=sjf)" "10 10 10 40 73.333333 140"
    near "$(cells out/summary.csv speedup order=sjf)" 7.43299 0.00001
    same "$(cells out/summary.csv verdict)" "baseline gain"
    has "$output" "cuts the mean wait by 88%" # 760 s become 90
    has "$output" "EASY, sjf: a speed-up of 7.43"
    has "$output" "The repeats are the log's periods of 24 h"
    [ ! -e out/figures/comparison.svg ] # it would have one point
}

@test "a baseline's policy drops the options that only the cell's has" {
    study "workload: {trace: $ROOT/examples/small.swf}" 'reservations: [1, 4]' 'baseline: {policy: fcfs}'
    same "$(fragsim sweep study.yaml --no-plots --json | jq .runs)" 3
    fcfs=$(fragsim run "$ROOT/examples/small.swf" --policy fcfs --json | jq .mean_wait)
    same "$(cells results/study/summary.csv off_mean_wait)" "$fcfs $fcfs"
}

@test "'also' adds cells with options of their own" {
    study "workload: {trace: $ROOT/examples/small.swf}" 'policy: [fcfs, easy]' 'load: 0.7' 'also: [{policy: easy, reservations: [2, 3]}]'
    fragsim sweep study.yaml --no-plots --out out
    same "$(cells out/summary.csv policy) $(cells out/summary.csv reservations)" "fcfs easy easy easy 1 1 2 3"
    near "$(cells out/summary.csv offered_load reservations=3)" 0.7 0.000001
}

@test "the report gives each mode's bounds, and recommends the setting that never loses" {
    study 'workload: {mix: {jobs: 24}}' 'nodes: [12, 16, 22]' 'fragment: [always, adaptive]' 'share: [50, 100]' \
        'speedup_scale: [0, 1]' 'repeats: 20'
    too_slow_to_sanitize
    fragsim sweep study.yaml --out out --json >result
    has "$(jq -r .advice result)" "Recommendation: a trial of --fragment adaptive"
    same "$(jq -c '.decision.checks | [.model, .others]' result)" '[null,true]'
    has "$(cat out/report.html)" "<td>--fragment always</td><td>12, 16</td><td>22</td>"
    has "$(cat out/report.html)" "<h2>Who gains and who pays"
    [ -s out/figures/comparison.svg ]
    [ -s out/figures/speedup-adaptive.svg ]
}

@test "with randomly assigned curves it is a what-if, and with no safe setting it says so" {
    study "workload: {trace: $ROOT/examples/centre/sacct.txt}" 'nodes: 48' 'fragment: always' 'max_width: 25%' 'limit_rule: kept'
    advice=$(fragsim sweep study.yaml --json | jq -r .advice)
    has "$advice" "In this what-if"
    lacks "$advice" "Recommendation"
    study 'workload: {mix: {jobs: 100}}' 'nodes: 22' 'fragment: always' 'repeats: 5'
    has "$(fragsim sweep study.yaml --force --no-plots)" "Recommendation: give no extra nodes"
}

@test "a study with a meaningless cell is refused by line before any run" {
    three_days
    while IFS='|' read -r second third message; do
        study 'workload: {trace: jobs.csv}' "$second" "$third"
        fails 1 "study.yaml:$message" sweep study.yaml --out out
    done <<'END'
policy: [easy, fcfs]|reservations: [1, 2]|3: reservations has a meaning only with policy easy; 'also' can
policy: [conservative, easy]|estimates: history|3: estimates history does not go with
fragment: [off, idle]|width: widest|3: width has a meaning only with fragment always
order: [sjf, saf]|half_life: 1d|3: half_life has a meaning only with order fairshare
nodes: 1|order: [arrival, fairshare]|3: this queue order needs each job's user
nodes: 1|baseline: {policy: [fcfs, easy]}|3: the baseline takes one value
nodes: 1|baseline: fcfs|3: expected options of 'run'
nodes: 1|baseline: {polcy: fcfs}|3: unknown key 'polcy'; did you mean 'policy'
nodes: 1|also: [{nodes: 2}]|3: item 1 of 'also' overlaps
END
    study 'workload: {mix: {jobs: 5}}' 'nodes: 16' 'load: 0.5'
    fails 1 "study.yaml:3: a load scales the gaps" sweep study.yaml --out out
    study 'workload: {mix: {jobs: 5}}' 'nodes: 16' 'window: 1d'
    fails 1 "study.yaml:3: a window cuts a log" sweep study.yaml --out out
    [ ! -e out ]
}

@test "bounded slowdown is a metric" {
    job_table 1,0,1,1,1 2,0,1,100,100 3,0,1,20,20
    study 'workload: {trace: jobs.csv}' 'nodes: 1' 'policy: fcfs' 'order: sjf' 'baseline: {order: arrival}' 'metric: bounded_slowdown'
    fragsim sweep study.yaml --no-plots --out out
    # (1 + 1.01 + 6.05) / 3 in order of arrival, and (1 + 1.21 + 1.05) / 3 with the shortest first
    near "$(cells out/summary.csv speedup)" 2.47239 1e-5
    near "$(cells out/summary.csv off_mean_bounded_slowdown)" 2.686667 1e-6
}
