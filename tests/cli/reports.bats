#!/usr/bin/env bats
# What a reader sees first, in a report and on a terminal. The figures are worked out by hand.
load helpers
load reports

# brief FOLDER ARGUMENT...: fragsim writes the folder, and prints a short answer that is the report's.
brief() {
    local said
    said=$(fragsim "${@:2}" --out "$1")
    is_brief "$said"
    has "$said" "$(sed -n 's|^<h1>\(.*\)</h1>|\1|p' "$1/report.html")"
}

# On 3 nodes of 4 cores, a runs 50 s on three instead of 100 s on two, and so b waits for it.
pair_of_jobs() {
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds x,8,4,2,100 x,8,4,3,50 >p.csv
    printf '%s\n' job_id,submit,cores,runtime,app,account a,0,8,100,x,rich b,0,4,10,y,poor c,1000,4,10,y,rich >jobs.csv
    fragsim run jobs.csv --profile p.csv --nodes 3 --cores-per-node 4 --fragment always "$@"
}

@test "every command's report and terminal answer keep the limits" {
    too_slow_to_sanitize
    local examples=$ROOT/examples
    brief run run "$examples/hybrid.csv" --cluster "$examples/cluster.yaml" --fragment always --compare-recorded
    brief fit fit "$examples/sacct.txt"
    brief audit audit "$examples/audit/sacct.txt" --profile "$examples/audit/profile.csv"
    brief inspect inspect "$examples/sacct.txt"
    brief indicators indicators --fleet "$examples/fleet.yaml" --by month
    cp -r "$ROOT/tests/data/results-v1/"{calibration,pairs} .
    is_brief "$(fragsim plot calibration)"
    is_brief "$(fragsim plot pairs)"
    local folders=(run fit audit inspect indicators calibration pairs)
    if [[ -x $BUILD/fragsim-stats && -x $BUILD/fragsim-job ]]; then
        brief stats stats "$examples/samples.csv"
        cp -r "$ROOT/tests/data/results-v1/history" .
        fragsim plot history
        folders+=(stats history)
    fi
    keeps_limits "${folders[@]}"
}

@test "advice says in plain words what would change, and its lines to paste keep the limits as it did" {
    local centre=$ROOT/examples/centre
    brief advice advise "$centre/sacct.txt" --profile "$centre/profile.csv" --app-map "$centre/apps.csv"
    has "$(cat advice/report.html)" "Its time limit stays as the user gave it."
    has "$(cat advice/report.html)" "limit_rule: kept"
    lacks "$(cat advice/report.html)" "known to gain"
    keeps_limits advice
    has "$(fragsim advise "$centre/sacct.txt" --head 2 --nodes 48 --cores-per-node 64)" "there is too little to judge by"
}

@test "a sweep on the built-in profile admits its bias in the answer, and gives the advice before the theory" {
    study 'workload: {mix: {jobs: 30}}' 'nodes: [14, 16]' 'fragment: always' 'repeats: 8' 'tolerance: 2000%'
    brief out sweep study.yaml
    has "$(sed -n '/id="answer"/,/section>/p' out/report.html)" "only programs known to gain were simulated"
    has "$(sed -n 's|^<h2>\(.*\)</h2>|\1;|p' out/report.html)" \
        "Who gains and who pays; The checks; What would change; What to do next; Where the method applies;"
}

@test "the check of the limits finds each that is broken" {
    needs_browser
    mkdir bad
    local figure
    figure="<figure id=small><img width=300 src=\"data:image/svg+xml;base64,$(
        base64 -w0 <<<'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 500" font-size="14"/>')\"></figure>"
    {
        echo "<!DOCTYPE html><div id=answer><p>A. B. C. D.</p></div> $(seq -s ' ' 117) <div id=lead style='margin-top: 900px'>"
        echo "<table style='width: 500px'><tr><td>1</table>$figure$figure$figure$figure$figure$figure$figure</div>"
    } >bad/report.html
    run faults_of bad
    has "${lines[0]}" "4 sentences; 121 words come first; 7 figures are open; #lead table is not on the first screen"
    has "${lines[1]}" "scrolls sideways; small is illegible"
    lacks "${lines[0]}" "scrolls sideways"
}

@test "a run sets before against after, names who pays, and recommends nothing" {
    run pair_of_jobs
    is_brief "$output"
    has "$output" "as fast as it was"
    has "$output" "Mean wait 0 s 16.7 s"
    has "$output" "Mean turnaround (submit to end) 40 s 40 s none"
    has "$output" "Worst hit: jobs of account poor 10 s 60 s +500.0%"
    has "$output" "Charges, core-hours 0.2444 0.1889 -22.7%" # 880 and 680 core-seconds
    has "$output" "One replay recommends nothing; 'fragsim advise'"
    lacks "$output" "area bound"
    has "$(pair_of_jobs --verbose)" "area bound"
    has "$(pair_of_jobs --explain b)" "- Job b"
}

@test "an offered load of 1 or more is the headline, but not for a batch" {
    job_table a,0,1,50,50 b,100,1,50,50
    has "$(fragsim run jobs.csv --nodes 1 | head -n 2)" "Do not rely on this replay: more work arrives than the machine can do (an offered load of 1.00)"
    job_table a,0,1,50,50 b,101,1,50,50
    never_prints "Do not rely" fragsim run jobs.csv --nodes 1
    job_table a,0,1,50,50 b,0,1,50,50
    never_prints "Do not rely" fragsim run jobs.csv --nodes 1
}

# log_with_wait SECONDS: on one processor the second job waits 600 s, and the log says that it waited so long.
log_with_wait() {
    echo '; MaxProcs: 1'
    printf '%s 600 1 -1 -1 1 600 -1 1 1 1 -1 -1 -1 -1 -1\n' "1 0 0" "2 0 $1" "3 9000 0"
}

@test "a bad mismatch with the recorded waits is the headline, also unasked" {
    local headline="Do not rely on this replay: it gives a mean wait of 3.33 min, where the log recorded 10 min."
    log_with_wait 1800 >far.swf
    log_with_wait 700 >near.swf
    has "$(fragsim run far.swf --compare-recorded | head -n 2)" "$headline"
    has "$(fragsim run far.swf --fragment always | head -n 2)" "$headline"
    fragsim run far.swf --out out
    has "$(grep '<h1>' out/report.html)" "$headline"
    never_prints "Do not rely" fragsim run near.swf --compare-recorded
    never_prints "Do not rely" fragsim run far.swf --fragment always --nodes 2
}

@test "the distributions are the sorted waits and slowdowns of both replays" {
    local jobs
    for jobs in 1 7 333; do
        fragsim run "$ROOT/examples/small.swf" --head $jobs --cores-per-node 8 --fragment always --no-plots --out on$jobs
        fragsim run "$ROOT/examples/small.swf" --head $jobs --cores-per-node 8 --no-plots --out off$jobs
        for side in on:wait off:off_wait; do
            same "$(cells on$jobs/distributions.csv ${side#*:} | jq -sc 'map(. * 1000 | round)')" \
                "$(cells ${side%:*}$jobs/jobs.csv waiting_time |
                    jq -sc 'sort as $w | [range(201) | $w[[(. * ($w | length) / 200 | ceil) - 1, 0] | max] * 1000 | round]')"
        done
    done
    pair_of_jobs --out pair
    same "$(cells pair/distributions.csv slowdown quantile=1) $(cells pair/distributions.csv off_slowdown quantile=1)" "6 1"
    ls pair/figures/{wait,slowdown}_distribution.svg
}

@test "--figure-width gives a PDF of that width, and a wrong one is refused" {
    fragsim inspect "$ROOT/examples/small.swf" --head 20 --out out --figure-format pdf --figure-width 3.5in
    grep -aq 'MediaBox \[ 0 0 252 ' out/figures/sizes.pdf
    has "$(cat out/figures/sizes.svg)" 'viewBox="0 0 504 '
    for width in 3.5 wide 85px nan; do
        fails 2 "expected a length from 50mm to 500mm" plot out --figure-width "$width"
    done
}

@test "no figure has a single bar or point" {
    job_table a,0,1,5,5
    fragsim run jobs.csv --out run
    fragsim inspect jobs.csv --out inspect
    silent find run inspect -name 'groups.*' -o -name '*_distribution.*' -o -name 'sizes.*'
}
