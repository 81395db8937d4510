#!/usr/bin/env bats
load helpers

small_study() {
    study 'workload: {mix: {jobs: 100}}' 'nodes: [16, 22]' 'fragment: always' "$@"
}

@test "in the demo always gains about 1.14 on 16 nodes and loses to about 0.69 on 22, where idle gains" {
    too_slow_to_sanitize
    run fragsim sweep "$ROOT/examples/demo.yaml" --no-plots --verbose
    local file=results/demo/summary.csv
    near "$(cells $file speedup policy=easy fragment=always nodes=16 share=100)" 1.137 0.01
    near "$(cells $file speedup policy=easy fragment=always nodes=22 share=100)" 0.686 0.02
    same "$(cells $file verdict policy=easy fragment=always nodes=16 share=100) $(cells $file verdict policy=easy fragment=always nodes=22 share=100)" "gain loss"
    same "$(cells $file note policy=easy fragment=always nodes=1024 share=100)" "no queue"
    same "$(cells $file verdict policy=easy fragment=idle nodes=22 share=100)" gain
    has "$output" "Done without regard to the queue, it slows the queue down"
    has "$output" "EASY, adaptive is significantly faster on 20 of 22 sizes"
    lacks "$output" "adaptive is significantly slower"
    has "$output" "Recommendation: a trial of --fragment adaptive"
    cells $file speedup fragment=adaptive | tr ' ' '\n' | jq -se 'length == 22 and (map(log) | add / 22 | exp) >= 1.1'
    has "$output" "a speed-up of 1.14 on 16 nodes"
    [[ $(tr -s ' \n' ' ' <<<"$output") =~ "significantly slower on "[0-9]+" of 127 sizes: 22 nodes (speed-up 0."(68|69|70)")" ]]
}

@test "the original design runs 3,500 jobs on each size in both readings, and only always loses" {
    said=$(fragsim sweep "$ROOT/examples/original.yaml" --no-plots --out out)
    for mode in idle always; do
        same "$(cells out/runs.csv jobs nodes=101 fragment=$mode | tr ' ' '\n' | jq -s add)" 3500
        same "$(cells out/summary.csv speedup share=0 fragment=$mode) / $(cells out/summary.csv p_value share=0 fragment=$mode)" "1 1 1 1 / 1 1 1 1"
    done
    same "$(cells out/runs.csv fragmented nodes=101 repeat=3 fragment=always)" "0 10 25 50 75 90 100"
    near "$(cells out/summary.csv speedup nodes=22 share=100 fragment=idle)" 1.03 0.01
    near "$(cells out/summary.csv speedup nodes=22 share=100 fragment=always)" 0.70 0.02
    same "$(cells out/summary.csv fragment verdict=loss | tr ' ' '\n' | sort -u)" always
    # The loss is told although the mode that loses is listed second.
    has "$said" "a trial of --fragment idle"
    has "$said" "Done without regard to the queue, it slows the queue down on 1 of 4 machine sizes"
}

@test "the statistics follow from runs.csv, against a baseline that is not listed" {
    small_study 'share: 50' 'repeats: 3'
    fragsim sweep study.yaml --no-plots --out out
    # With 2 degrees of freedom, p = 1 - t / sqrt(2 + t^2), and the 95% point is 4.30265273.
    read -r ratio speedup low p < <(awk -v with="$(cells out/runs.csv makespan nodes=22)" \
        -v without="$(cells out/runs.csv off_makespan nodes=22)" 'BEGIN {
            split(with, a); split(without, b)
            for (i = 1; i <= 3; i++) { l[i] = log(b[i] / a[i]); m += l[i] / 3; sa += a[i]; sb += b[i] }
            for (i = 1; i <= 3; i++) v += (l[i] - m) ^ 2 / 2
            e = sqrt(v / 3)
            printf "%.12f %.12f %.12f %.12f\n", sa / sb, exp(m), exp(m - 4.30265273 * e), 1 - sqrt(m * m / (2 * e * e + m * m)) }')
    near "$(cells out/summary.csv time_ratio nodes=22)" "$ratio" 1e-9
    near "$(cells out/summary.csv speedup nodes=22)" "$speedup" 1e-9
    near "$(cells out/summary.csv speedup_low nodes=22)" "$low" 1e-8
    near "$(cells out/summary.csv p_value nodes=22)" "$p" 1e-9
    same "$(cells out/summary.csv metric)" "makespan makespan"
}

@test "Holm's correction leaves out the cells with share 0" {
    small_study 'share: [0, 50]' 'repeats: 4'
    fragsim sweep study.yaml --no-plots --json >result
    jq -e '[.cells[] | select(.share > 0)] | min_by(.p_value) | .p_holm / .p_value - 2 | fabs < 1e-9' result
    jq -e '[.cells[] | select(.share == 0)] | length == 2 and all(.p_holm == null and .verdict == "baseline")' result
}

@test "generate and run reproduce a run of a sweep" {
    small_study 'share: 30' 'repeats: 3' 'seed: 7'
    fragsim sweep study.yaml --no-plots --out out
    local seed
    seed=$(cells out/runs.csv repeat_seed nodes=22 repeat=3)
    fragsim generate mix --seed "$seed" |
        fragsim run - --nodes 22 --cores-per-node 48 --fragment always --share 30 --seed "$seed" --json >summary
    near "$(jq .makespan summary)" "$(cells out/runs.csv makespan nodes=22 repeat=3)" 1e-7
    near "$(jq .off.makespan summary)" "$(cells out/runs.csv off_makespan nodes=22 repeat=3)" 1e-7
}

@test "every file has the same bytes on one thread and on five" {
    study 'workload: {mix: {jobs: 60, mean_gap: 1m}}' 'nodes: {from: 11, to: 40}' 'share: [0, 50, 100]' 'repeats: 80'
    fragsim sweep study.yaml --threads 1 --out one
    fragsim sweep study.yaml --threads 5 --out five
    diff -r one five
    same "$(wc -l <one/runs.csv) $(cells one/summary.csv metric nodes=11 share=50)" "7201 turnaround"
}

@test "a log is found beside the study, sized by its header, and called a what-if" {
    mkdir sub
    gzip -c "$ROOT/examples/small.swf" >sub/log.gz
    printf '%s\n' 'workload: {trace: log.gz}' 'cores_per_node: [4, 8]' 'fragment: [off, always]' 'repeats: 3' >sub/s.yaml
    run fragsim sweep sub/s.yaml --threads 3
    same "$(cells results/s/summary.csv nodes)" "128 128 64 64"
    near "$(cells results/s/runs.csv mean_turnaround nodes=64 fragment=always repeat=1)" \
        "$(fragsim run sub/log.gz --cores-per-node 8 --fragment always --json | jq .mean_turnaround)" 1e-7
    has "$output" "In this what-if"
    has "$(cat results/s/report.html)" "nothing is claimed about other periods"
}

@test "axes take values, lists, ranges and aliases, each value once" {
    study 'workload: {mix: {jobs: 5, weights: {CG: 0, "MG:128": 2}}}' 'nodes: [&n 30, {from: 20, to: 30, step: 5}, *n]' \
        'share: {from: 0.1, to: 0.3, step: 0.1}' 'metric: wait'
    fragsim sweep study.yaml --no-plots --out out
    same "$(cells out/summary.csv nodes share=0.3) / $(cells out/summary.csv share nodes=20)" "30 20 25 / 0.1 0.2 0.3"
    same "$(cells out/summary.csv cores_per_node nodes=20) / $(cells out/summary.csv metric nodes=20)" "48 48 48 / wait wait wait"
}

@test "the same study runs again; a different one needs --force and leaves nothing of the old" {
    small_study 'policy: [easy, fcfs]'
    fragsim sweep study.yaml --out out
    echo '# a comment' >>study.yaml
    fragsim sweep study.yaml --out out --threads 1
    echo mine >out/figures/notes.txt
    cp -r out before
    small_study 'policy: easy'
    fails 1 "out: holds the results of a different study (it differs in 'policy')" sweep study.yaml --out out
    fails 1 "it differs in 'command'" run "$ROOT/examples/small.swf" --out out
    diff -r out before
    fragsim sweep study.yaml --out out --force
    [ -e before/figures/map-fcfs.svg ]
    [ ! -e out/figures/map-fcfs.svg ]
    same "$(cat out/figures/notes.txt)" mine
}

@test "a changed log is a different study, and a stranger's file is never replaced" {
    cp "$ROOT/examples/small.swf" log.swf
    fragsim run log.swf --out out --no-plots
    same "$(jq -r '.format_version, .inputs[0].digest' out/manifest.json | xargs)" \
        "1 crc32:$(gzip -c log.swf | tail -c 8 | od -An -N4 -tx4 | xargs):$(wc -c <log.swf)"
    sed -i '$d' log.swf
    fails 1 "it differs in 'log.swf'" run log.swf --out out
    job_table a,0,1,5,5
    fails 1 "already holds a file jobs.csv" run jobs.csv --out .
    fails 1 "would replace an input" run jobs.csv --out . --force
    cp "$ROOT/profiles/mvs10p.csv" summary.csv
    fails 1 "would replace an input" run "$ROOT/examples/small.swf" --profile summary.csv --out . --force
    cmp "$ROOT/profiles/mvs10p.csv" summary.csv
    same "$(wc -l <jobs.csv)" 2
}

@test "a sweep that is killed leaves no result behind" {
    study 'workload: {mix: {jobs: 1000}}' 'nodes: {from: 11, to: 9999}' 'share: 100' 'repeats: 1000'
    fragsim sweep study.yaml --out out 3>&- &
    until [ -d out ]; do kill -0 $! && sleep 0.05; done
    sleep 0.3
    kill -KILL $!
    wait $! || true
    silent find out -name '*.csv' -o -name '*.html'
}

@test "progress shows only on a terminal" {
    small_study
    has "$(script -qec 'fragsim sweep study.yaml --no-plots --threads 1' /dev/null)" "% ETA "
    no_warnings fragsim sweep study.yaml --no-plots
}

@test "rejected jobs and studies that fragment nothing are told" {
    study 'workload: {mix: {}}' 'nodes: [2, 8]' 'share: 100' 'repeats: 2'
    run fragsim sweep study.yaml --out out --verbose
    has "$output" "Jobs wider than the machine are left out"
    lacks "$output" warning
    silent cells out/summary.csv speedup nodes=2
    study 'workload: {mix: {}}' 'nodes: 16' 'policy: [fcfs, easy]'
    run fragsim sweep study.yaml --out plain
    has "$output" "This study fragments no job"
    lacks "$output" warning
    study 'workload: {mix: {}}' 'nodes: 600' 'share: 100' 'cores_per_node: 1'
    run fragsim sweep study.yaml --out serial
    has "$output" "warning: no job was fragmented: at 1 core a node"
    lacks "$output" "not drawn"
}

@test "a tab or a non-breaking space in YAML is named, with its line" {
    local blank=$'\xc2\xa0'
    study workload: $'\tmix: {jobs: 10}'
    fails 1 "study.yaml:2: the line is indented with a tab" sweep study.yaml
    study workload: '  mix:' '    jobs: 10' $'\tmean_gap: 1'
    fails 1 "study.yaml:4: the line is indented with a tab" sweep study.yaml
    printf '%s\n' cores_per_node:\ 4 groups: $'-\tname: a' >cluster.yaml
    fails 1 "cluster.yaml:3: the line is indented with a tab" run "$ROOT/examples/jobs.csv" --cluster cluster.yaml
    for line in "${blank}nodes: 16" "nodes:${blank}16" "nodes$blank: 16" "nodes: 16$blank" "nodes: [16,${blank}22]" "$blank"; do
        study 'workload: {mix: {jobs: 10}}' "$line" 'share: 0'
        fails 1 "a non-breaking space (U+00A0)" sweep study.yaml
        has "$(cat .err)" study.yaml:2:
    done
    study '```yaml' 'workload: {mix: {jobs: 10}}' '```'
    fails 1 "study.yaml:1: the line is Markdown's code fence" sweep study.yaml
    cp "$ROOT/examples/small.swf" "my${blank}log.swf"
    study "workload: {trace: my${blank}log.swf} # a${blank}comment" $'nodes:\t16'
    fragsim sweep study.yaml --no-plots
}

@test "a zone that is no zone is named as such" {
    mkdir zones && echo "not a zone" >zones/notes
    for zone in Berlin Europe notes; do
        TZDIR=$([ $zone = notes ] && echo zones || echo /usr/share/zoneinfo) \
            fails 2 "there is no time zone '$zone'" inspect "$ROOT/examples/sacct.txt" --timezone $zone
    done
    study "workload: {trace: $ROOT/examples/sacct.txt}" 'timezone: Mars/Olympus'
    fails 1 "study.yaml:2: there is no time zone 'Mars/Olympus'" sweep study.yaml
}

@test "where the checks' one replay differs from the mean of the repeats, the terminal says so" {
    said=$(fragsim sweep "$ROOT/examples/log.yaml" --no-plots --out out)
    [ "$(wc -l <<<"$said")" -le 25 ]
    swept=$(cells out/summary.csv time_ratio nodes=64 share=100 | jq '100 * (1 - .) | round')
    checked=$(cells out/decision.csv speedup | jq '100 * (1 - 1 / .) | round')
    has "$said" "At best it is $swept% shorter (on 64 nodes)"
    has "$said" "The table is from one replay (-$checked%); the sweep's 10 repeats give -$swept%."
    study "workload: {trace: $ROOT/examples/small.swf}" 'cores_per_node: 8' 'nodes: 64' 'fragment: always'
    lacks "$(fragsim sweep study.yaml --no-plots --out once)" "The table is from"
}
