#!/usr/bin/env bats
# Lublin and Feitelson's model, on the command line and in studies.
load helpers

# offered_load FILE CORES
offered_load() {
    awk -F, -v cores="$2" 'NR == 2 { first = $2 } NR > 1 { work += $3 * $4; last = $2 }
        END { print work / cores / (last - first) }' "$1"
}

# sweep LINE...: runs that study into out/.
sweep() {
    study "$@"
    fragsim sweep study.yaml --no-plots --force --out out
}

# values COLUMN [COLUMN=VALUE]...: the distinct values in out/runs.csv.
values() {
    cells out/runs.csv "$@" | tr ' ' '\n' | sort -nu | xargs
}

model_machine() {
    jq -r '.options.lublin | "\(.nodes) \(.cores_per_node)"' out/manifest.json
}

@test "generate lublin writes jobs that fit the machine and offer the load" {
    fragsim generate lublin --jobs 3000 --nodes 50 --cores-per-node 16 --load 0.8 --out jobs.csv
    same "$(head -n 1 jobs.csv)" job_id,submit,cores,runtime,estimate
    near "$(offered_load jobs.csv 800)" 0.8 0.001
    # shellcheck disable=SC2016 # for awk
    silent awk -F, 'NR > 1 && ($3 % 16 || $5 < $4)' jobs.csv
    same "$(fragsim run jobs.csv --nodes 50 --cores-per-node 16 --json |
        jq -c '[.jobs, .skipped, .rejected, .killed]')" "[3000,0,0,0]"
}

@test "the seed alone decides the jobs; load, cycle and estimates leave their sizes and times" {
    fragsim generate lublin --out one.csv
    same "$(wc -l <one.csv)" 101
    fragsim generate lublin --seed 1 | cmp - one.csv
    run ! cmp -s <(fragsim generate lublin --seed 2) one.csv
    fragsim generate lublin --load 2 --cycle none --estimates exact --out other.csv
    cmp <(cut -d, -f3,4 one.csv) <(cut -d, -f3,4 other.csv)
    same "$(cells other.csv estimate)" "$(cells other.csv runtime)"
}

@test "the largest estimate cuts run times, and a share marks jobs" {
    fragsim generate lublin --jobs 1000 --streams batch --max-estimate 2h --share 30 --out jobs.csv
    same "$(cut -d, -f4,5 jobs.csv | tr , '\n' | sort -n | tail -n 1)" 7200
    same "$(grep -c ',1$' jobs.csv)" 300
}

@test "one job is a workload too" {
    same "$(fragsim generate lublin --jobs 1 --load 0.8 --streams both | wc -l)" 2
    sweep 'workload: {lublin: {jobs: 1}}'
    same "$(values jobs)" 1
}

@test "wrong calls of generate say what is wrong" {
    fails 2 "--load is an option of the model 'lublin', not of 'mix'" generate mix --load 0.8
    fails 2 "--streams is an option of the model 'lublin'" generate --streams whole mix
    fails 2 "--mean-gap is an option of the model 'mix', not of 'lublin'" generate lublin --mean-gap 0
    fails 2 "--profile is an option of the model 'mix'" generate lublin --profile mvs10p
    fails 2 "did you mean 'lublin'?" generate lubin
    fails 2 "did you mean 'batch'?" generate lublin --streams bach
    fails 2 "--load is '0'" generate lublin --load 0
    fails 2 "from 3600" generate lublin --max-estimate 59m
    fails 2 "limit of 2147483647 cores" generate lublin --nodes 1000000 --cores-per-node 10000
    fails 1 "limit of 10^11 s" generate lublin --jobs 100000 --nodes 1 --load 0.001
}

@test "a study without a machine takes the model's, with the profile's nodes" {
    sweep 'workload: {lublin: {jobs: 300, load: 0.8}}' 'fragment: always'
    same "$(values nodes) $(values cores_per_node) $(model_machine)" "128 48 128 48"
    same "$(cells out/summary.csv metric)" turnaround
    (($(values fragmented) > 0))
    sweep 'workload: {lublin: {nodes: 20, cores_per_node: 8}}'
    same "$(values nodes) $(values cores_per_node)" "20 8"
}

@test "the model takes a study's smallest machine, so that no job is rejected" {
    sweep 'workload: {lublin: {jobs: 500}}' 'nodes: [64, 24]' 'cores_per_node: [32, 16]'
    same "$(model_machine) $(values rejected)" "24 16 0"
    sweep 'workload: {lublin: {jobs: 500}}' 'also: {policy: fcfs, nodes: 12}'
    same "$(values nodes) $(model_machine) $(values rejected)" "12 128 12 48 0"
}

@test "each repeat has its own jobs, which every cell replays and generate reproduces" {
    sweep 'workload: {lublin: {jobs: 400, load: 0.9}}' 'policy: [fcfs, easy]' 'fragment: [off, always]' \
        'share: 40' 'repeats: 3'
    same "$(values makespan policy=easy fragment=off | wc -w)" 3
    seed=$(values repeat_seed repeat=3)
    fragsim generate lublin --jobs 400 --load 0.9 --cores-per-node 48 --seed "$seed" --out jobs.csv
    for policy in fcfs easy; do
        fragsim run jobs.csv --nodes 128 --cores-per-node 48 --policy $policy --fragment always \
            --share 40 --seed "$seed" --json >summary
        near "$(jq .mean_wait summary)" "$(values mean_wait policy=$policy fragment=always repeat=3)" 1e-6
        near "$(jq .off.mean_wait summary)" "$(values mean_wait policy=$policy fragment=off repeat=3)" 1e-6
    done
}

@test "the example has the same bytes on any thread count, and its report names the model" {
    sed 's/jobs: 10000/jobs: 300/' "$ROOT/examples/lublin.yaml" >study.yaml
    fragsim sweep study.yaml --threads 1 --no-plots --out one
    fragsim sweep study.yaml --threads 4 --out four
    cmp one/runs.csv four/runs.csv
    has "$(cat four/report.html)" "drawn from Lublin and Feitelson"
    has "$(cat four/report.html)" "curves are randomly assigned"
}

@test "a study refuses what the model cannot do, with the line" {
    study 'workload: {lublin: {}}' 'window: 1d'
    fails 1 "study.yaml:2: a window cuts a log" sweep study.yaml
    study 'workload:' '  lublin: {lod: 0.8}'
    fails 1 "study.yaml:2: unknown key 'lod'; did you mean 'load'?" sweep study.yaml
    study 'workload: {lublin: {weights: {MG: 2}}}'
    fails 1 "unknown key 'weights'" sweep study.yaml
    study 'workload: {lublin: 5}'
    fails 1 "such as lublin: {jobs: 100}" sweep study.yaml
    study 'workload: {lublin: {nodes: 16000000, cores_per_node: 1000}}'
    fails 1 "study.yaml:1: a job on 16000000 nodes" sweep study.yaml
}
