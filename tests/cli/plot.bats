#!/usr/bin/env bats
load helpers

figures_in() {
    (cd "$1/figures" && LC_ALL=C printf '%s\n' *."$2" | LC_ALL=C sort | xargs)
}

@test "a sweep draws every figure into a report that opens with the answer" {
    always_study
    fragsim sweep study.yaml --out out
    same "$(figures_in out svg)" \
        "boundary.svg comparison.svg core_time.svg curves.svg external.svg gantt.svg groups.svg load.svg map.svg speedup.svg speedup_by_share.svg time_ratio.svg"
    has "$(grep '<h1>' out/report.html)" "Keep things as they are"
    has "$(sed -n '/id="answer"/,/section>/p' out/report.html)" "speed the queue up on 2 of 4 machine sizes and slow it down on 1"
    has "$(cat out/report.html)" "flatters the method"
    run ! grep -E '(src|href)="[^d]|<script|url\(' out/report.html
    sed -n 's/.*alt="Figure 1" src="data:image.svg+xml;base64,\([^"]*\)".*/\1/p' out/report.html | base64 -d | cmp - out/figures/comparison.svg
    has "$(cat out/figures/speedup.svg)" "Machine size (nodes)"
}

@test "plot draws the same again from the tables, and PNG and PDF on request" {
    too_slow_to_sanitize
    always_study
    fragsim sweep study.yaml --out out
    cp -r out copy
    rm -r copy/figures copy/report.html
    fragsim plot copy
    diff -r out copy
    fragsim plot copy --figure-format png,pdf
    same "$(head -c 4 copy/figures/map.png | tail -c 3) $(head -c 4 copy/figures/map.pdf)" "PNG %PDF"
}

@test "each script runs alone beside its data, without a warning" {
    fragsim sweep "$ROOT/examples/log.yaml" --out out
    mkdir alone
    cp out/figures/*.gp out/figures/*.dat alone
    cd alone
    for script in *.gp; do
        # In an ASCII locale gnuplot warns of its own degree sign, whatever the script draws.
        LC_ALL=C.UTF-8 silent gnuplot "$script"
        cmp "${script%.gp}.svg" "../out/figures/${script%.gp}.svg"
    done
}

@test "the picture's tables equal a hand calculation" {
    # CG runs on 11 + 1 nodes for 288.1 s, while the other job waits; then that runs on 1 for 31.9 s.
    printf 'job_id,submit,cores,runtime,app\na,0,512,317.62,CG\nb,0,1,31.9,x\n' >jobs.csv
    fragsim run jobs.csv --nodes 12 --cores-per-node 48 --fragment always --out out --no-plots
    same "$(tail -n +2 out/gantt.csv | xargs)" "a,0,288.1,0,11,0 a,0,288.1,11,1,1 b,288.1,320,0,1,0"
    same "$(cells out/timeline.csv allocated start=5) $(cells out/timeline.csv waiting start=5) $(cells out/timeline.csv off_waiting start=5)" "1 1 0"
    near "$(cells out/timeline.csv extra start=5)" 0.0833333333 1e-9
    near "$(cells out/timeline.csv allocated start=288)" 0.175 1e-9 # 0.1 + 0.9 / 12
    near "$(cells out/timeline.csv waiting start=288)" 0.1 1e-9
}

@test "400,000 jobs give a small report, and the bins hold all the node time" {
    too_slow_to_sanitize
    "$ROOT/tools/synthetic-swf.sh" 400000 1024 0.8 3 >big.swf
    fragsim run big.swf --cores-per-node 8 --fragment always --share 50 --out out --json >summary
    same "$(figures_in out svg)" \
        "core_time.svg curves.svg gantt-detail.svg gantt.svg groups.svg load.svg slowdown_distribution.svg wait_distribution.svg"
    [ "$(wc -c <out/report.html)" -lt 1500000 ]
    near "$(cells out/occupancy.csv allocated | jq -s 'add / length')" "$(jq .utilization summary)" 1e-7
    near "$(cells out/occupancy.csv extra | jq -s 'add / length')" "$(jq .artificial_fragmentation summary)" 1e-7
    has "$(cat out/report.html)" "the speed-ups were assigned at random"
    has "$(cat out/report.html)" "Mean turnaround is"
}

@test "the smallest cases draw too" {
    job_table a,0,1,0.000001,0.000001
    no_warnings fragsim run jobs.csv --out one
    job_table {1..3000},0,1,5,5
    no_warnings fragsim run jobs.csv --nodes 1 --out serial
    study 'workload: {mix: {jobs: 1}}' 'nodes: 16' 'fragment: always'
    no_warnings fragsim sweep study.yaml --out cell
    ls one/figures/gantt.svg serial/figures/gantt.svg cell/report.html
    silent find cell -name 'map.*' -o -name 'speedup.*' # they would have one cell, or one point
}

@test "without gnuplot the tables are written, and a message says how to draw later" {
    run --separate-stderr env PATH="$BUILD" fragsim sweep "$ROOT/examples/original.yaml" --out out
    same "$status" 0
    # shellcheck disable=SC2154 # run sets it
    has "$stderr" "gnuplot is not installed"
    has "$stderr" "fragsim plot out"
    ls out/summary.csv out/runs.csv out/figures/speedup.gp
    has "$(cat out/report.html)" "The figures have not been drawn"
    run -1 env PATH="$BUILD" fragsim plot out
    fragsim plot out
    has "$(cat out/report.html)" "Figure 9."
}

@test "a gnuplot that fails leaves no half-drawn figure" {
    mkdir bin
    printf '#!/bin/sh\necho "<svg"\necho "out of ink" >&2\nexit 1\n' >bin/gnuplot
    chmod +x bin/gnuplot
    PATH=bin:$PATH run fragsim run "$ROOT/examples/small.swf" --out out
    has "$output" "gnuplot ended with status 1: out of ink"
    silent find out -name '*.svg*'
}

@test "names stay text in gnuplot, HTML and CSV" {
    # shellcheck disable=SC2016 # the backticks are the point
    local app='`touch ran`'"'<b>" file='<i>`touch ran`.csv'
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds "$app,8,4,2,10" "$app,8,4,3,5" =x,8,4,2,9 =x,8,4,3,4 >p.csv
    printf '%s\n' job_id,submit,cores,runtime,app "1,0,8,10,$app" >"$file"
    fragsim run "$file" --profile p.csv --nodes 3 --cores-per-node 4 --fragment always --out out
    silent find . -name ran
    has "$(cat out/figures/curves.svg)" "\`touch ran\`’&lt;b>"
    has "$(cat out/report.html)" "&lt;i&gt;"
    never_prints "<i>" cat out/report.html
    has "$(cat out/curves.csv)" "'=x,8"
}

@test "folders of format version 1 open, and a newer or damaged one is refused" {
    cp -r "$ROOT/tests/data/results-v1/." .
    has "$(fragsim plot sweep)" "speed the queue up on 1 of 2 machine sizes and slow it down on 1"
    has "$(fragsim plot run)" "mean turnaround is"
    has "$(fragsim plot calibration)" "On emulated nodes"
    has "$(fragsim plot indicators)" "50.00%"
    has "$(fragsim plot inspect)" "2 usable jobs"
    same "$(figures_in calibration svg)" "counters.svg curves.svg roofline.svg time_split.svg"
    same "$(fragsim profile calibration/profile.csv --json | jq -c '[.[].nodes]')" "[2]"
    same "$(figures_in run svg)" "core_time.svg curves.svg gantt.svg load.svg"
    sed -i '2s/^easy,arrival,kill,48,1,16/easy,arrival,kill,48,1,many/' sweep/summary.csv
    fails 1 "sweep/summary.csv:2: nodes is 'many'" plot sweep
    sed -i 's/"format_version":.1/"format_version": 2/' run/manifest.json
    fails 1 "format_version 2 is newer" plot run
    fails 1 "has no manifest.json" plot .
}

# is_refused_when_cut FOLDER/TABLE
is_refused_when_cut() {
    cp "$1" whole
    head -n -1 whole >"$1"
    fails 1 "$1:" plot "${1%/*}"
    has "$(cat .err)" "the table is cut short"
    head -c -2 whole >"$1"
    fails 1 "$1:$(wc -l <whole): the table is cut short inside this line" plot "${1%/*}"
    cp whole "$1"
}

@test "a table that is cut short is refused" {
    cd "$ROOT/examples"
    local here=$BATS_TEST_TMPDIR
    fragsim run hybrid.csv --cluster cluster.yaml --events events.csv --fragment always --compare-recorded --no-plots --out "$here/run"
    fragsim inspect sacct.txt --no-plots --out "$here/inspect"
    fragsim indicators --fleet fleet.yaml --by month --no-plots --out "$here/indicators"
    cd "$here"
    study 'workload: {mix: {jobs: 20}}' 'nodes: [16, 22]' 'share: [0, 100]' 'repeats: 2'
    fragsim sweep study.yaml --no-plots --out sweep
    for table in */*.csv; do is_refused_when_cut "$table"; done
    rm sweep/runs.csv
    fragsim plot sweep
}

@test "so is one of the first release, where the folder's other files tell" {
    cp -r "$ROOT/tests/data/results-v1/." .
    for table in run/{summary,jobs,timeline}.csv sweep/{summary,runs,example,timeline}.csv inspect/{histograms,leaders}.csv \
        indicators/summary.csv stats/{summary,ranking,metrics}.csv history/{summary,jobs,workload}.csv \
        calibration/{summary,profile}.csv; do
        is_refused_when_cut "$table"
    done
    sed -i '3,$d' history/predictions.csv
    fails 1 "predictions.csv:2: the table is cut short" plot history
}

@test "names that mean something in XML stay text in every figure" {
    command -v xmllint >/dev/null || missing "no xmllint"
    local names=('a]]>b' '&#x0;' '&#x41;&amp;' '<!--' $'\xef\xbf\xbf') name
    echo job_id,submit,cores,runtime,estimate,app,user >jobs.csv
    echo app,ranks,cores_per_node,nodes,seconds >p.csv
    for name in "${names[@]}"; do
        echo "$name,0,8,10,10,$name,$name" >>jobs.csv
        printf '%s,8,4,%s\n' "$name" 2,10 "$name" 3,5 >>p.csv
    done
    no_warnings fragsim run jobs.csv --profile p.csv --nodes 3 --cores-per-node 4 --fragment always --out out
    cp jobs.csv ']]>&#x.csv'
    fragsim indicators ']]>&#x.csv' --nodes 8 --out named
    silent xmllint --noout {out,named}/figures/*.svg
    for name in "${names[@]:0:4}"; do has "$(xmllint --xpath 'string(/)' out/figures/curves.svg)" "$name"; done
    (cd out/figures && gnuplot curves.gp && xmllint --noout curves.svg)
}

@test "the report's lines to paste are those that were printed" {
    study 'workload: {mix: {jobs: 40}}' 'nodes: 128' 'fragment: [always]' 'max_width: [10%]' 'repeats: 20' 'also: {fragment: idle}'
    fragsim sweep study.yaml --out out --json | jq -j .class_lines >expected
    (($(wc -l <expected) > 1))
    sed -n '/^<pre>/,/^<\/pre>/ { s/<pre>//; /<\/pre>/d; p }' out/report.html | cmp - expected
}
