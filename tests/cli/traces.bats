#!/usr/bin/env bats
# Public traces with headings of their own, --column-map, and the warnings of what goes unused.
load helpers

# trace LINE...: writes trace.csv.
trace() {
    printf '%s\n' "$@" >trace.csv
}

# reads_as 'COLUMN...' EXPECTED OPTION...: those columns of trace.csv as a job table.
reads_as() {
    local column got=()
    fragsim convert trace.csv table.csv "${@:3}" 2>warnings
    for column in $1; do got+=("$(cells table.csv "$column")"); done
    same "${got[*]}" "$2"
}

ALL='job_id submit cores runtime estimate wait nodes user'
NINE='2024-03-01 09:00:00' # 1709283600

@test "the headings of Eagle, Helios, Acme, PM100, F-DATA and Supercloud" {
    trace job_id,user,account,partition,qos,wallclock_req,nodes_req,processors_req,gpus_req,mem_req,submit_time,start_time,end_time,run_time,state \
        "7,ann,a,p,normal,7200.0,2,72,0,0.0,$NINE,2024-03-01 09:00:10,2024-03-01 10:00:10,3600.0,COMPLETED"
    reads_as "$ALL" "7 1709283600 72 3600 7200 10 2 ann"
    trace job_id,user,vc,gpu_num,cpu_num,node_num,state,submit_time,start_time,end_time,duration,queue \
        "7,ann,vcA,16,64,2,FAILED,$NINE,2024-03-01 09:00:10,2024-03-01 10:00:10,3600,10"
    reads_as "$ALL gpus partition" "7 1709283600 64 3600 3600 10 2 ann 16 vcA"
    trace job_id,user,node_num,gpu_num,cpu_num,type,state,submit_time,start_time,end_time,duration,queue,gpu_time \
        "dl7,ann,1,8,128,Other,COMPLETED,2024-03-01 17:00:00+08:00,2024-03-01 17:00:10+08:00,2024-03-01 18:00:10+08:00,3600,10,28800.0"
    reads_as "$ALL" "dl7 1709283600 128 3600 3600 10 1 ann"
    trace ,end_time,job_id,job_state,nodes,num_cores_req,num_cores_alloc,num_nodes_req,num_nodes_alloc,num_gpus_alloc,partition,priority,run_time,start_time,submit_time,time_limit,user_id \
        "0,2024-03-01 10:00:10+00:00,7,COMPLETED,[900 901],4,256,1,2,8,1,5,3600,2024-03-01 09:00:10+00:00,$NINE+00:00,120,42"
    reads_as "$ALL gpus" "7 1709283600 256 3600 7200 10 2 42 8" --column-map estimate=time_limit:min
    trace jid,usr,jnam,cnumr,cnumat,nnumr,adt,elpl,sdt,edt,nnuma,duration \
        'j7,ann,n,48,96,1,2024-03-01 18:00:00+09,7200.0,2024-03-01 18:00:10+09,2024-03-01 19:00:10+09,2,3600.0'
    reads_as "$ALL" "j7 1709283600 96 3600 7200 10 2 ann"
    trace id_job,id_user,nodes_alloc,nodelist,cpus_req,constraints,flags,partition,priority,state,timelimit,time_submit,time_start,time_end \
        "7,42,2,\"['a', 'b']\",40,xeon,2,normal,1,3,120,1709283600,1709283610,1709287210" \
        "8,42,1,['a'],1,xeon,2,normal,1,3,4294967295,1709283600,1709283600,1709283605" \
        "9,42,0,[],1,xeon,2,normal,1,4,120,1709283600,0,1709283605"
    reads_as "job_id cores runtime estimate wait" "7 8 40 1 3600 5 7200 5 10 0" --column-map estimate=timelimit:min
}

@test "Eagle's sample has the core-seconds that awk sums" {
    needs_shared
    run -0 --separate-stderr fragsim inspect "$SHARED/data/traces/eagle-2019-sample.csv" --json
    same "$(jq -c '[.jobs, .core_seconds, .estimated_jobs]' <<<"$output")" '[1000,408806428,999]'
}

@test "time_limit holds the estimates, without which the third job would backfill" {
    trace job_id,submit,cores,runtime,time_limit 1,0,3,100,100 2,1,4,100,100 3,2,1,50,3600
    same "$(fragsim run trace.csv --nodes 4 --json | jq .mean_wait)" 99
    sed -i 1s/limit/limt/ trace.csv
    fails 1 "trace.csv:1: unknown column 'time_limt'; did you mean 'time_limit'?" run trace.csv
}

@test "end minus start is the run time, and a start at the epoch is none" {
    trace job_id,submit,start,end,cores 1,1000,1010,4610,20 2,1000,0,4610,20 3,1000,,,20
    reads_as "job_id runtime wait" "1 3600 10"
    trace job_id,submit,start,duration,cores "1,$NINE,1970-01-01 01:00:00,1709283660,4" "2,$NINE,$NINE,60,4"
    reads_as job_id 2
    trace job_id,submit,end,cores 1,0,5,1
    fails 1 "trace.csv:1: the header has 'end', but no column 'start' or 'runtime'" run trace.csv
    trace job_id,submit,cores,runtime,start,'end (local)' 1,0,1,5,early,late
    reads_as runtime 5
    has "$(cat warnings)" "trace.csv:2: start is no time"
}

@test "a duration that includes the wait is pointed out" {
    trace job_id,submit_time,start_time,end_time,duration,cpu_num 1,100,110,118,18,4
    reads_as runtime 18
    has "$(cat warnings)" "duration counts from the submit time"
    reads_as runtime 8 --column-map end=end_time
}

@test "node counts alone fill the nodes" {
    trace job_id,submit,runtime,node_num 1,0,60,2
    same "$(fragsim run trace.csv --nodes 2 --cores-per-node 32 --jobs - | cells - cores)" 64
    same "$(fragsim inspect trace.csv --cores-per-node 32 --json | jq .core_seconds)" 3840
    has "$(fragsim run trace.csv 2>&1)" "the log has node counts and no cores"
    study 'workload: {trace: trace.csv}' 'nodes: 2' 'cores_per_node: [8, 32]'
    fails 1 "study.yaml:3: the log has node counts and no cores" sweep study.yaml
}

@test "--column-map serves every command that reads a log, and studies" {
    local map='job_id=nr,submit=in:h,cores=width,runtime=Took (min):min,estimate=max:h,start=go:h'
    trace 'Exported today' 'nr,in,go,width,Took (min),max' a,1,1.5,48,60,00:10:00 b,2,2,1,0.5,2
    reads_as "job_id submit cores runtime estimate wait" "a b 3600 7200 48 1 3600 30 600 7200 1800 0" --column-map "$map"
    same "$(fragsim inspect trace.csv --column-map "$map" --json | jq .core_seconds)" 172830
    same "$(fragsim run trace.csv --column-map "${map%%,*}" --column-map "${map#*,}" --json | jq .jobs)" 2
    fragsim indicators trace.csv --column-map "$map"
    study 'workload: {trace: trace.csv}' "column_map: $map" 'nodes: 49'
    fragsim sweep study.yaml --no-plots --out out
    same "$(cells out/runs.csv jobs)" 2
    trace job_id,submit,cores,runtime,walltime 1,0,1,5,long
    reads_as estimate 5 --column-map estimate=
}

@test "a wrong --column-map is named" {
    trace job_id,submit,cores,runtime 1,0,1,5
    fails 2 "did you mean 'cores'?" run trace.csv --column-map corse=x
    fails 2 "expected NAME=HEADING" run trace.csv --column-map cores
    fails 2 "names cores twice" run trace.csv --column-map cores=a,cores=b
    fails 2 "gives cores a unit" run trace.csv --column-map cores=a:min
    fails 2 "only for a CSV table" run trace.csv --column-map cores=a --format swf
    fails 1 "trace.csv:1: the header has no column 'lim' to serve as estimate; it has job_id, submit" run trace.csv --column-map estimate=lim
    trace nr,in,width,took 1,0,1,5
    fails 1 "--column-map NAME=HEADING" run trace.csv
}

@test "limits that look like minutes get a warning" {
    trace job_id,submit,cores,runtime,time_limit 1,0,1,3000,60 2,0,1,5,1440 3,0,1,7210,120
    has "$(fragsim inspect trace.csv 2>&1)" "time_limit is read as seconds, but looks like minutes, since 2 of 3 jobs"
    run -0 fragsim inspect trace.csv --column-map estimate=time_limit:min
    lacks "$output" minutes
    trace job_id,submit,cores,runtime,time_limit 1,0,1,3000,3600 2,0,1,3630,3600
    run -0 fragsim inspect trace.csv
    lacks "$output" minutes
}

@test "a log with no estimate says so" {
    job_table 1,0,1,5, 2,0,1,6,
    has "$(fragsim run jobs.csv 2>&1)" "no job has an estimate"
    job_table 1,0,1,5, 2,0,1,6,6
    run -0 fragsim run jobs.csv
    lacks "$output" "no job has an estimate"
}

@test "apps with no curve are named" {
    printf '%s\n' app,name 'GM,wrf*' 'MG,openfoam*' >map.csv
    run -0 fragsim run "$ROOT/examples/sacct.txt" --fragment always --app-map map.csv
    has "$output" "the profile has no app GM ("
    lacks "$output" "no app MG"
    study "workload: {trace: $ROOT/examples/sacct.txt}" 'app_map: map.csv' 'fragment: always'
    has "$(fragsim sweep study.yaml --no-plots 2>&1)" "the profile has no app GM ("
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds solver.,64,32,2,80 solver,64,32,2,120 solver,64,32,3,70 >p.csv
    has "$(fragsim profile p.csv 2>&1)" "p.csv:2: 'solver.' with 64 ranks at 32 cores a node has only a row at N"
}

@test "GPUs, memory and licences are said to go unused without a cluster file" {
    trace job_id,submit,cores,runtime,gpus,memory_gib,resources 1,0,1,5,1,2,cad
    has "$(fragsim run trace.csv 2>&1)" "requests for GPUs, memory and licences go unused for want of a cluster file"
    trace 'JobID|Submit|Elapsed|NNodes|NCPUS|AllocTRES' '1|5|10:00|1|1|cpu=1,mem=1G' '2|5|10:00|1|1|cpu=1,gres/gpu=1,mem=1G'
    has "$(fragsim run trace.csv 2>&1)" "requests for GPUs and memory go unused"
    run -0 fragsim run "$ROOT/examples/hybrid.csv" --cluster "$ROOT/examples/cluster.yaml"
    lacks "$output" unused
}
