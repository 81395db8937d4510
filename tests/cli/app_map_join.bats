#!/usr/bin/env bats
# `fragsim stats --sacct`, on dumps and samples small enough to work by hand.
load helpers

NOON=1740830400 # 2025-03-01T12:00 UTC

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    [ -x "$BUILD/fragsim-stats" ] || missing "built without SQLite or libcurl"
    echo 'JobID|JobIDRaw|User|Partition|Submit|Start|Elapsed|NNodes|NCPUS|AllocTRES|JobName' >sacct.txt
    echo format_version,time,kind,node,job,app,script,cpu_seconds,xtask,memory_stall_share >samples.csv
}

# logged ID RAW-ID USER NAME [HOUR [NODES [TRES]]]: an hour's job on nodes of 4 cores.
logged() {
    local start=2025-03-01T${5:-12}:00:00 nodes=${6:-1}
    printf '%s\n' "$1|$2|$3|batch|$start|$start|01:00:00|$nodes|$((4 * nodes))|${7:-}|$4" >>sacct.txt
}

# seen RAW-ID MINUTE PROCESSES APP [CPU-SECONDS]: NODE, SCRIPT, THREADS and STALLS may be set.
seen() {
    local i
    for ((i = 0; i < $3; i++)); do
        echo "1,$((NOON + 60 * $2)),process,${NODE:-n1},$1,$4,${SCRIPT:-},${5:-600},${THREADS:-1},${STALLS:-}"
    done >>samples.csv
}

join() { fragsim stats samples.csv --sacct sacct.txt --no-plots --force --out out "$@"; }

# The app that the written map gives each job of the dump.
mapped() {
    fragsim convert sacct.txt mapped.csv --app-map out/app_map.csv >/dev/null
    cells mapped.csv job_id "app=$1"
}

@test "the main program is not the shell, a launcher or a brief copy" {
    logged 1 1 ana a && seen 1 10 4 solver && seen 1 10 1 srun 9000 && seen 1 20 1 gzip 600
    SCRIPT=slurm_script seen 1 10 1 bash 9000
    logged 2 2 ana b && seen 2 10 1 cp 1
    logged 3 3 ana c && seen 3 10 4 mesh 100 && seen 3 20 4 solver 300
    logged 4 4 ana d && SCRIPT=train.py seen 4 10 1 python3
    logged 5 5 ana e && seen 5 10 4 a.out
    logged 6 6 ana f
    logged 7 7 ana g && seen 7 10 4 SOLVER
    run -0 join --min-occupancy 0.5
    has "$output" "main program of 4 of the dump's 7 jobs, and the app map covers 57%"
    same "$(cells out/jobs.csv finding)" "main too_little several main main main"
    same "$(cells out/jobs.csv cpu_share job_id=1) $(cells out/jobs.csv cpu_share job_id=3)" "0.8 0.75"
    same "$(cells out/app_map.csv name) / $(cells out/app_map.csv app)" "a d e g / solver train.py ana-a.out SOLVER-2"
    has "$output" "the name 'c' of ana gets no rule, since it ran both solver and mesh"
}

@test "arrays, steps, heterogeneous jobs, requeued jobs and reused ids find their own samples" {
    logged 8_1 9 ana scan && logged 8_2 8 ana scan && seen 9 10 4 first && seen 8 10 4 second
    logged 8_2.0 8.0 '' second
    logged 20+0 20 bo coupled && logged 20+1 21 bo coupled 12 3
    seen 20 10 1 driver && NODE=n2 seen 21 10 4 ocean && NODE=n3 seen 20 10 4 ocean
    logged 30 30 cy old && logged 30 30 dee new 15 && seen 30 10 4 early && seen 30 190 4 late
    logged 40 40 cy again && logged 40 40 cy again 13 && seen 40 59 4 one && seen 40 61 4 two
    seen 30 120 2 stray && seen 99 10 3 stray && seen sABCDEFGHJKMNP 10 1 stray
    run -0 join
    same "$(cells out/jobs.csv job_id)" "8_2 8_1 20+0 30 30 40 40"
    same "$(cells out/jobs.csv app)" "second first ocean early late one two"
    same "$(cells out/jobs.csv core_hours)" "4 4 16 4 4 4 4"
    has "$output" "left out 4 samples whose job is not in the dump"
    has "$output" "left out 2 samples whose job did not run at that time"
    same "$(cells out/plan.csv app)" "early first late one second two"
    # Without JobIDRaw, task 8_1 or 8_2 may be job 8.
    cut -d'|' -f1,3- sacct.txt >short.txt && mv short.txt sacct.txt
    has "$(join 2>&1)" "2 array tasks cannot be joined; add JobIDRaw"
    same "$(cells out/jobs.csv app)" "ocean early late one two"
}

@test "sacct's JSON and overlapping dumps join, and two clusters' jobs of one id do not" {
    seen 9 10 4 solver
    jq -n --argjson t $NOON '{jobs: [{job_id: 9, array: {job_id: 8, task_id: 1}, name: "scan", user: "ana",
        allocation_nodes: 1, required: {CPUs: 4}, time: {submission: $t, start: $t, elapsed: 3600}}]}' >sacct.json
    fragsim stats samples.csv --sacct sacct.json --no-plots --out json
    same "$(cells json/jobs.csv job_id) $(cells json/jobs.csv app)" "8_1 solver"
    logged 9 9 ana scan
    sed s/01:00:00/00:05:00/ sacct.txt >earlier.txt
    join --sacct earlier.txt
    same "$(cells out/join.csv jobs) $(cells out/join.csv core_hours)" "1 4"
    logged 9 9 bo other 12 2
    run -1 join
    has "$output" "dump one cluster at a time"
}

@test "a rule holds for one user's name, as text, and a name of several programs has none" {
    local id=0 name
    # shellcheck disable=SC2016
    for name in 'run*' 'a?c' '[ab]' 'x\y' '=1+1,"q";$(x)' "'é" '#1'; do
        logged $((++id)) $id ana "$name" && seen $id 10 4 solver
    done
    for name in run2 abc a xy; do logged $((++id)) $id ana "$name"; done
    logged 20 20 bo 'run*'
    logged 21 21 ana 'RUN*'
    logged 22 22 cy job.sh && seen 22 10 4 solver
    logged 23 23 dee job.sh && seen 23 10 4 weather
    logged 24 24 eli job.sh && seen 24 10 4 solver
    logged 25 25 eli JOB.sh && seen 25 10 4 weather
    logged 26 26 ana '' && seen 26 10 4 solver
    logged 27 27 ana "$(printf '*%.0s' {1..129})" && seen 27 10 4 solver
    run -0 join
    same "$(mapped solver) / $(mapped weather)" "1 2 3 4 5 6 7 21 22 / 23"
    has "$output" "the name 'job.sh' of eli gets no rule, since it ran both solver and weather"
    has "$output" "no rule for 2 more names"
    same "$(cells out/names.csv core_hours outcome=several) $(cells out/names.csv jobs outcome=unfit_name)" "8 1 1"
    fragsim plot out
    has "$(cat out/report.html)" "has no rule, since it ran solver and weather"
}

@test "the plan counts ranks, weighs charged hours by the score, and calibrate takes it" {
    local minute
    # 6 ranks on 2 nodes, and a brief start with one: 8 core-hours twice, at a score of 1/2.
    logged 1 1 ana a 12 2 && logged 2 2 ana a 12 2
    for minute in {10..40}; do
        STALLS=0.3 seen 1 "$minute" 3 'so"l: #v' && NODE=n2 STALLS=0.3 seen 1 "$minute" 3 'so"l: #v'
    done
    seen 1 9 1 'so"l: #v' && STALLS=0.3 seen 2 10 3 'so"l: #v'
    sed -i 's/so"l: #v/"so""l: #v"/' samples.csv
    # One of 8 nodes was seen, with 2 ranks of 2 threads: 32 core-hours at a score of 1.
    logged 3 3 bo b 12 8 && THREADS=2 STALLS=0.6 seen 3 10 2 hybrid
    logged 4 4 cy c 12 8 gres/gpu=1 && STALLS=0.9 seen 4 10 4 cuda
    logged 5 5 cy d 12 8 && STALLS=0.9 seen 5 10 1 serial
    logged 6 6 cy e && STALLS=0.06 seen 6 10 4 small
    has "$(join)" "Calibrate hybrid at 16 ranks first."
    same "$(cells out/plan.csv ranks) / $(cells out/plan.csv threads) / $(cells out/plan.csv jobs)" "16 6 4 / 2 1 1 / 1 2 1"
    same "$(cells out/plan.csv core_hours_at_stake) / $(echo out/*.yaml)" "32 8 0.4 / out/plan-1.yaml out/plan-2.yaml"
    has "$(cat out/plan-1.yaml)" 'ranks: 16 threads_per_rank: 2 extra_nodes: [0, 2, 4, 8] partition: "batch"'
    same "$(cells out/app_map.csv app threads=2)" hybrid
    cp -r out ordered
    { head -n 1 samples.csv && tail -n +2 samples.csv | shuf --random-source=samples.csv; } >shuffled.csv
    mv shuffled.csv samples.csv && join
    cmp out/plan.csv ordered/plan.csv
    needs_mpi
    sed -i /^partition/d out/plan-*.yaml
    printf '%s slots=4\n' n{1..16} >hosts
    has "$(fragsim calibrate out/plan-1.yaml --command true --hostfile hosts --dry-run)" "on up to 16 nodes"
    run -0 fragsim calibrate out/plan-2.yaml --command true --hostfile hosts --dry-run
    same "$(grep -o 'ranks=[0-9]* nodes=[0-9]*' <<<"$output" | sort -u | xargs)" "ranks=6 nodes=2 ranks=6 nodes=3 ranks=6 nodes=4"
}

@test "the example's map gives the jobs of the map that was written by hand, and more" {
    local centre=$ROOT/examples/centre app
    fragsim stats "$centre/samples.csv" --sacct "$centre/sacct.txt" --no-plots --out out
    cp "$centre/sacct.txt" .
    fragsim convert sacct.txt expected.csv --app-map "$centre/apps.csv"
    for app in cfd weather; do same "$(mapped $app)" "$(cells expected.csv job_id app=$app)"; done
    same "$(mapped md | wc -w)" "$(grep -c gromacs sacct.txt)"
    fragsim run sacct.txt --profile "$centre/profile.csv" --app-map out/app_map.csv --fragment always
}

@test "a stored join opens, and its map and plan are still taken" {
    cp -r "$ROOT/tests/data/joined-1" out
    has "$(fragsim plot out)" "Calibrate solver at 8 ranks first."
    logged 1 1 ana 'run*' && logged 2 2 ana run2
    same "$(mapped solver)" 1
    needs_mpi
    printf '%s slots=4\n' n1 n2 n3 n4 >hosts
    has "$(fragsim calibrate out/plan-1.yaml --command true --hostfile hosts --dry-run)" "ranks=8 nodes=4"
}

@test "a join that finds nothing says why, and leaves the earlier results" {
    logged 1 1 ana a 13
    fails 1 "no sample names a job" stats samples.csv --sacct sacct.txt --out out
    seen 2 10 4 solver
    fails 1 "none of the samples' job ids" stats samples.csv --sacct sacct.txt --out out
    seen 1 10 4 solver
    fails 1 "give --timezone" stats samples.csv --sacct sacct.txt --out out
    [ ! -e out ]
    join --timezone Europe/Berlin
    cut -d'|' -f1-5,7- sacct.txt >short.txt
    fails 1 "add Start" stats samples.csv --sacct short.txt --out out --force
    same "$(cells out/app_map.csv app)" solver
    cut -d'|' -f1-10 sacct.txt >short.txt
    has "$(fragsim stats samples.csv --sacct short.txt --timezone Europe/Berlin --no-plots --out nameless 2>&1)" "add JobName"
    seen 1 20 4 other
    has "$(join --timezone Europe/Berlin 2>&1)" "there is no app map"
    [ ! -e out/app_map.csv ]
    cp sacct.txt out/jobs.csv
    fails 1 jobs.csv stats samples.csv --sacct out/jobs.csv --timezone Europe/Berlin --out out --force
    cmp sacct.txt out/jobs.csv
    fails 2 "--sacct needs --out" stats samples.csv --sacct sacct.txt
    fails 2 "belong with --sacct" stats samples.csv --timezone UTC
}

@test "a map that covers little does not read as covering nothing" {
    logged 1 1 ana a && seen 1 10 4 solver
    logged 2 2 bo b 12 300
    has "$(join)" "the app map covers <1% of its core time"
}
