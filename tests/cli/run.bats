#!/usr/bin/env bats
# The expected schedules and summaries are worked out by hand.
load helpers

@test "FCFS lets no job pass, and EASY fills the gap before the shadow time" {
    job_table a,0,3,10,10 b,1,4,10,10 c,2,1,8,8 d,3,1,8,8
    same "$(starts --nodes 4 --policy fcfs)" "0 10 20 20"
    same "$(starts --nodes 4)" "0 10 2 20"
}

@test "only a job that outlasts the shadow time uses up spare nodes" {
    job_table a,0,6,10,10 head,1,8,5,5 short,1,1,5,5 long1,1,2,50,50 long2,1,1,50,50
    same "$(starts --nodes 10)" "0 10 1 1 15"
}

@test "spare nodes count every job that ends at the shadow time" {
    job_table a,0,2,10,10 b,0,2,10,10 head,1,3,5,5 long,1,1,50,50
    same "$(starts --nodes 5)" "0 0 10 1"
}

@test "a policy sees estimates, not run times" {
    job_table a,0,3,10,100 head,1,4,5,5 c,2,1,50,60
    same "$(starts --nodes 4)" "0 52 2"
}

@test "at one instant all ends come before the pass" {
    job_table a,0,1,10,99 b,0,1,10,99 head,1,2,5,5 c,10,1,5,5
    same "$(starts --nodes 2)" "0 0 10 15"
}

@test "a job that outruns its estimate is killed, or extended" {
    job_table a,0,1,30,10 b,0,1,5,5
    fragsim run jobs.csv --nodes 1 --jobs out.csv --json >summary
    same "$(cells out.csv success) / $(cells out.csv finish_time) / $(jq .killed summary)" "0 1 / 10 15 / 1"
    fragsim run jobs.csv --nodes 1 --jobs out.csv --json --overrun extend >summary
    same "$(cells out.csv requested_time) / $(cells out.csv finish_time) / $(jq .killed summary)" "30 5 / 30 35 / 0"
}

@test "the summary equals a hand calculation" {
    # 4 nodes of 4 cores. a: 2 nodes from 100 to 120. b: 3 nodes from 120 to 125.
    job_table a,100,6,20,20 b,110,12,5,5 wide,0,17,5,5 none,0,1,0,5 nocores,0,0,5,5 early,-1,1,5,5
    fragsim run jobs.csv --nodes 4 --cores-per-node 4 --json >summary
    same "$(jq -c '[.policy, .nodes, .cores_per_node, .nodes_source, .jobs, .skipped, .rejected, .killed, .fragmented]' summary)" \
        '["easy",4,4,"option",2,3,1,0,0]'
    same "$(jq -c '[.skipped_no_runtime, .skipped_no_cores, .skipped_negative_submit]' summary)" '[1,1,1]'
    same "$(jq -c '[.makespan, .mean_wait, .max_wait, .p50_wait, .p90_wait, .mean_turnaround, .mean_bounded_slowdown]' summary)" \
        '[25,5,10,0,10,17.5,1.25]'
    same "$(jq -c '[.utilization, .used, .natural_fragmentation, .artificial_fragmentation, .external_fragmentation, .external_with_queue]' summary)" \
        '[0.55,0.45,0.1,0,0.45,0.2]'
}

@test "the schedule has Batsim's columns and the lowest free nodes" {
    job_table a,0,2,5,5 b,0,1,50,50 c,0,1,5,5 d,0,1,50,50 '=e,1,4,2.5,4'
    fragsim run jobs.csv --nodes 7 --jobs out.csv
    same "$(head -n 1 out.csv)" job_id,workload_name,submission_time,requested_number_of_resources,requested_time,success,starting_time,execution_time,finish_time,waiting_time,turnaround_time,stretch,allocated_resources,cores,nodes,extra_nodes,app,restarts,partition,account,user
    same "$(tail -n 1 out.csv)" "'=e,jobs,1,4,4,1,5,2.5,7.5,4,6.5,2.6,0-1 3 5,4,4,0,,0,,,"
}

@test "always gives measured and transferred widths, and divides both times" {
    fragsim run "$ROOT/examples/jobs.csv" --nodes 64 --cores-per-node 48 --fragment always --jobs out.csv --json >summary
    same "$(cells out.csv nodes)" "12 4 12 10 1 7"
    same "$(cells out.csv extra_nodes)" "1 1 1 2 0 1"
    same "$(cells out.csv execution_time job_id=cg-1)" 288.1
    near "$(cells out.csv requested_time job_id=cg-1)" 326.541150 0.000001 # 360 x 288.10 / 317.62
    # 384 ranks follow MG's 512: K_f = 1.25 lies 3/4 of the way from 13/11 to 14/11.
    near "$(cells out.csv execution_time job_id=mg-2)" "$(jq -n '40 / (0.25 * 35.90 / 29.07 + 0.75 * 35.90 / 25.91)')" 0.000001
    same "$(jq -c '[.fragmented, .measured_jobs, .transferred_jobs, .dealt_jobs, .off.fragmented]' summary)" '[5,4,1,0,0]'
}

@test "the table names the machine and shows off beside the result" {
    run fragsim run --verbose "$ROOT/examples/small.swf" --cores-per-node 8 --fragment always --share 50
    has "$output" "machine: 64 nodes of 8 cores, from the log's header"
    has "$output" "always, 50% off jobs simulated 1,000 1,000"
    has "$output" "the speed-ups were assigned at random"
    has "$output" "flatters the method"
}

@test "apps are randomly assigned evenly, and only when the workload names none" {
    fragsim run "$ROOT/examples/small.swf" --cores-per-node 8 --fragment always --jobs out.csv
    for app in CG FT MG SP; do
        near "$(cells out.csv app app=$app | wc -w)" 250 55
    done
    printf 'job_id,submit,cores,runtime,app\na,0,512,9,\nb,0,512,9,other\n' >named.csv
    run fragsim run named.csv --nodes 64 --cores-per-node 48 --fragment always
    has "$output" "no job was fragmented: the profile has none of the apps"
}

@test "the fragment column overrides the share" {
    printf 'job_id,submit,cores,runtime,app,fragment\na,0,512,9,cg,0\nb,0,512,9,cg,1\n' >jobs.csv
    run fragsim run jobs.csv --nodes 64 --cores-per-node 48 --fragment always --share 0 --jobs out.csv
    same "$(cells out.csv extra_nodes)" "0 1"
    has "$output" "--share has no effect"
}

@test "a warning says why nothing could be fragmented" {
    run fragsim run "$ROOT/examples/small.swf" --fragment always
    has "$output" "warning: no job was fragmented: at 1 core a node"
    run fragsim run "$ROOT/examples/small.swf" --fragment always --cores-per-node 512
    has "$output" "no job saves node time"
}

@test "with no job simulated the times are null, not 0" {
    job_table a,0,9,5,5
    same "$(fragsim run jobs.csv --nodes 2 --json --out out | jq -c '[.jobs, .rejected, .makespan, .mean_wait, .used]')" '[0,1,null,null,null]'
    has "$(cat out/report.html)" "No job fits on 2 nodes"
}

@test "gzip, standard input, CRLF and several files give the same result" {
    local log=$ROOT/examples/small.swf
    fragsim run "$log" --json >expected
    gzip -c "$log" >one.gz
    head -n 500 "$log" >first.swf
    tail -n +501 "$log" >second.swf
    gzip -c first.swf second.swf >two-members
    sed 's/$/\r/' "$log" | head -c -2 >crlf
    for file in one.gz two-members crlf; do
        fragsim run $file --json | cmp - expected
        fragsim run - --json <$file | cmp - expected
    done
    fragsim run second.swf first.swf --json | cmp - expected
    FRAGSIM_PORTABLE=1 LC_ALL=de_DE.UTF-8 TZ=Asia/Tokyo fragsim run "$log" --json | cmp - expected
}

@test "the largest times stay exact, and the largest machine works" {
    job_table a,99999999999.999999,16000000,99999999999.000001,
    fragsim run jobs.csv --nodes 16000000 --jobs out.csv --json >summary
    has "$(tr '\t' ' ' <summary)" '"makespan": 99999999999.000001'
    same "$(cells out.csv finish_time) $(cells out.csv allocated_resources)" "199999999999 0-15999999"
}

@test "--jobs writes through a link, keeps its mode, and never replaces the input" {
    job_table a,0,1,5,5
    touch real.csv && chmod 600 real.csv && ln -s real.csv link.csv
    fragsim run jobs.csv --jobs link.csv
    [ -L link.csv ]
    same "$(stat -c %a real.csv) $(cells real.csv job_id)" "600 a"
    fails 2 "would replace an input" run jobs.csv --jobs ./jobs.csv
}
