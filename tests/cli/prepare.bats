#!/usr/bin/env bats
# inspect, convert, the filters and app maps.
load helpers

site_table() {
    printf '%s\n' job_id,submit,cores,runtime,estimate,wait,user,account,partition,name \
        a,2024-03-01T00:00:00,4,100,200,0,ann,chem,batch,lammps-1 b,2024-03-01T00:00:50,8,50,40,50,bob,phys,gpu,wrf \
        c,2024-03-02T00:00:00,0,10,10,0,bob,phys,batch,x d,2024-03-02T00:00:00,2,0,10,0,bob,phys,batch,x \
        e,2024-03-03T00:00:00,1,200,200,10,ann,phys,batch,post >site.csv
}

kept() {
    fragsim convert site.csv - --output-format csv "$@" | cells - job_id
}

@test "inspect says what a log holds" {
    site_table
    fragsim inspect site.csv --json >facts
    same "$(jq -c '[.format, .jobs, .skipped, .skipped_no_cores, .skipped_no_runtime, .core_seconds, .max_cores,
        .first_submit, .last_submit, .users, .overruns, .processors, .mean_recorded_wait]' facts)" \
        '["csv",3,2,1,1,1000,8,1709251200,1709424000,2,1,8,20]'
    near "$(jq .offered_load facts)" "$(awk 'BEGIN { print 1000 / 8 / 172800 }')" 1e-8
    same "$(fragsim inspect site.csv --nodes 1 --cores-per-node 4 --json | jq .rejected)" 1
    run -0 fragsim inspect --verbose site.csv
    has "$output" "first submit 2024-03-01 00:00:00 UTC"
    has "$output" "Core time by account: phys 60%, chem 40%"
}

@test "inspect draws figures, in which names stay text" {
    site_table
    # shellcheck disable=SC2016 # these must not be expanded
    echo 'f,2024-03-03T00:00:00,8,900,900,0,`touch ran`,<script>x</script>,=1+1,$(touch ran)' >>site.csv
    fragsim inspect site.csv --out out
    for figure in sizes runtimes estimates arrivals; do [ -s "out/figures/$figure.svg" ]; done
    same "$(cells out/histograms.csv jobs histogram=sizes)" "1 0 1 2"
    never_prints "<script>x" cat out/report.html
    has "$(cat out/leaders.csv)" "partition,'=1+1,1,7200"
    silent find . -name ran
    rm -r out/figures && fragsim plot out && [ -s out/figures/sizes.svg ]
}

@test "filters select by submit time, partition and count" {
    site_table
    same "$(kept --from 2024-03-01T00:00:50)" "b e"
    same "$(kept --to 2024-03-03)" "a b"
    same "$(kept --partition batch)" "a e"
    same "$(kept --partition GPU,batch --head 2)" "a b"
    same "$(kept --from 2024-03-01T00:00:01 --partition batch --head 1)" e
    same "$(fragsim run site.csv --partition gpu --json | jq .jobs)" 1
    study 'workload: {trace: site.csv}' 'partition: batch' 'to: 2024-03-02'
    fragsim sweep study.yaml --no-plots --out out
    same "$(cells out/runs.csv jobs)" 1
    fails 1 "leave no usable job" run site.csv --partition none
    fails 2 "--from" run site.csv --from 2024-03-02 --to 2024-03-01
    study 'workload: {mix: {jobs: 5}}' 'nodes: 16' 'head: 3'
    fails 1 "study.yaml:3: 'head' has a meaning only with 'trace:'" sweep study.yaml
}

@test "a folder is one log, and no output replaces its files" {
    mkdir logs
    job_table 2,10,1,5,5 && mv jobs.csv logs/a
    job_table 1,0,1,5,5 && gzip <jobs.csv >logs/b.gz
    : >logs/c
    same "$(fragsim run logs --jobs - | cells - job_id)" "1 2"
    fails 1 "would replace an input" run logs --jobs logs/a
    fails 1 "would replace an input" convert logs logs/a --output-format csv
    fails 2 "names no format" convert logs out.xlsx
}

@test "anonymizing leaves no name, and the same schedule under fair share" {
    for format in csv swf json; do
        fragsim convert "$ROOT/examples/sacct.txt" "shared.$format" --anonymize
        same "$(grep -cE 'lammps|climate|\bfay\b|batch|\b4100\b' "shared.$format")" 0
        same "$(fragsim run "shared.$format" --cores-per-node 32 --order fairshare --jobs - | cells - starting_time)" \
            "$(fragsim run "$ROOT/examples/sacct.txt" --order fairshare --jobs - | cells - starting_time)"
    done
}

# random_table SEED: with ties, repeated ids, microseconds, overruns and awkward text.
random_table() {
    awk -v seed="$1" 'function time(most) { return sprintf(seed % 2 ? "%.6f" : "%d", 1 + rand() * most) }
        BEGIN {
            srand(seed); OFS = ","; split("MG,CG,", apps, ",")
            print "job_id,submit,cores,runtime,estimate,user,app,fragment"
            for (i = 0; i < 60; i++)
                print (seed % 3 ? int(rand() * 50) : "\"j,\"\"" i "\""), (rand() < 0.3 ? 500 : time(3000)), 1 + int(rand() * 64),
                    time(400), (rand() < 0.2 ? "" : time(600)), "u " int(rand() * 4), apps[1 + int(rand() * 3)], int(rand() * 2)
        }'
}

@test "converting to each format and back keeps the schedule" {
    schedule() { fragsim run "$1" --nodes 12 --cores-per-node 8 --order fairshare --jobs - "${@:2}" 2>/dev/null; }
    for seed in {1..12}; do
        random_table "$seed" >log.csv
        for format in csv json swf; do
            mkdir -p "$format"
            fragsim convert log.csv "there.$format"
            fragsim convert "there.$format" "$format/log.csv"
        done
        for format in csv json; do
            same "$(schedule "$format/log.csv" --fragment always)" "$(schedule log.csv --fragment always)"
        done
        # SWF holds neither text ids nor apps.
        same "$(schedule swf/log.csv | grep -oE ',log,([^,]*,){14}')" "$(schedule log.csv | grep -oE ',log,([^,]*,){14}')"
    done
}

@test "a converted job table still says which jobs hit their time limit" {
    printf '%s\n' job_id,submit,cores,runtime,estimate,state early,0,1,50,60,TIMEOUT free,0,1,50,, late,0,1,60,60,TIMEOUT ok,0,1,50,60, >in.csv
    fragsim convert in.csv out.csv
    same "$(cut -d, -f1,6 out.csv | xargs)" "job_id,state early,TIMEOUT free,UNLIMITED late, ok,"
}

@test "converting to SWF or JSON names what is lost" {
    printf '%s\n' job_id,submit,cores,runtime,estimate,gpus,memory_gib,resources,threads,state 1,0,4,50,60,1,8,seat,2,TIMEOUT >in.csv
    for format in swf json; do
        has "$(fragsim convert in.csv "out.$format" 2>&1)" "leaves out the jobs' GPUs, memory, licences, threads per rank, TIMEOUT states;"
    done
    job_table 1,0,4,60,60
    silent fragsim convert jobs.csv plain.swf
}

@test "a schedule can be read as a workload" {
    job_table 1,0,2,10,20 2,1,2,5,5
    fragsim run jobs.csv --nodes 2 --jobs schedule.csv
    same "$(fragsim inspect schedule.csv --json | jq -c '[.core_seconds, .mean_recorded_wait]')" "[30,4.5]"
}

@test "an app map's first matching rule names a job's curve" {
    site_table
    printf '%s\n' app,name,user,account 'MG,lammps*,,' 'CG,,a?n,phys' 'FT,,ann,' 'SP,never,,' >map.csv
    run -0 fragsim convert site.csv out.csv --app-map map.csv
    has "$output" "map.csv"
    same "$(cells out.csv app)" "MG  CG"
    printf '%s\n' app,executable MG,7 >map.csv
    printf '%s\n' '1 0 0 100 128 -1 -1 128 100 -1 1 1 1 7 1 1 -1 -1' '2 0 0 100 128 -1 -1 128 100 -1 1 1 1 8 1 1 -1 -1' >log.swf
    fragsim run log.swf --app-map map.csv --nodes 32 --cores-per-node 48 --fragment always --jobs out.csv
    same "$(cells out.csv app job_id=1) $(cells out.csv extra_nodes job_id=2)" "MG 0"
    mkdir elsewhere && mv log.swf map.csv elsewhere
    printf '%s\n' 'workload: {trace: log.swf}' 'app_map: map.csv' 'nodes: 32' 'cores_per_node: 48' 'share: 100' >elsewhere/study.yaml
    fragsim sweep elsewhere/study.yaml --no-plots --out out
    same "$(cells out/runs.csv fragmented fragment=always)" 1
    printf '%s\n' app,project MG,x >map.csv
    has "$(fragsim run site.csv --app-map map.csv 2>&1)" "map.csv:1: the column 'project' is ignored"
}

@test "a small share of the core time does not read as none" {
    printf '%s\n' job_id,submit,cores,runtime,user 1,0,1,997,ann 2,0,1,3,bob >jobs.csv
    has "$(fragsim inspect --verbose jobs.csv)" "bob <1%"
}
