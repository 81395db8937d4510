#!/usr/bin/env bats
# Operating indicators, against hand calculations.
load helpers

# 32 cores of 20 Gflop/s; two GPUs of (100 + 10 x 4 x 3) x 2 = 440 Gop/s, or 200 Gflop/s.
# From 10,000 to 110,000 s the calendar has 3.2 million core-seconds. In it jobs a to d have
# 160, 320, 80 and 240 thousand.
write_machine() {
    cat >cluster.yaml <<'END'
nodes:
  - {count: 3, cpu: {sockets: 2, cores: 4, streams: 2, units: 4, ghz: 2.5}}
  - count: 1
    cpu: {sockets: 2, cores: 4, streams: 2, units: 4, ghz: 2.5}
    gpu: {count: 2, cuda_cores: 100, tensor_cores: 10, tensor_order: 2, ghz: 2}
storage: {nfs_servers: 2, parallel_file_systems: 2}
checkpoint: {interval: 100s}
END
    printf '%s\n' job_id,submit,wait,cores,runtime,gpus,mpi_fraction,io_fraction a,0,5000,8,25000,0,0.2,0.05 \
        b,30000,0,16,20000,0,, c,50000,10000,8,10000,2,0.1,0 d,100000,0,24,50000,0,, >log.csv
    printf '%s\n' start,end,nodes,kind 5000,12000,1,life_support 20000,24000,1,repair 80000,84000,4,closed \
        82000,90000,2,maintenance 108000,120000,1,node 9000,11000,0,fabric 13000,13100,0,nfs 14000,14100,0,parallel_fs \
        15000,18600,0,service_host 30000,37200,0,scheduler 40000,40100,0,link 50000,50100,0,fabric >events.csv
    PERIOD=(log.csv --cluster cluster.yaml --events events.csv --from 10000 --to 110000)
}

# keys_are FILE TOLERANCE KEY=VALUE...
keys_are() {
    for pair in "${@:3}"; do
        near "$(jq ".${pair%=*}" "$1")" "${pair#*=}" "$2" || { echo "in $pair" && return 1; }
    done
}

@test "each indicator equals a hand calculation, with jobs and events across the period's edges" {
    write_machine
    fragsim indicators "${PERIOD[@]}" --json >out
    # Closed wins its overlap with maintenance. The failures' k are .5, .25, .5, .5, 1, .5 and 1.
    keys_are out 1e-11 cores=32 life_support=0.005 closed=0.04 maintenance=0.03 repair=0.015 availability=0.91 \
        load=0.25 idle=0.66 overhead_load=0.015 compute_load=0.235 overhead_coverage=0.3 peak_tflops=1.04 \
        tflops_load=0.26 hybrid_load=0.163157894737 mean_job_size=0.5 failures=7 unproductive_loss=0.017 reliability=0.983 \
        'load+.idle+.life_support+.closed+.maintenance+.repair=1'
    same "$(jq -c .size_spectrum out)" "[0,0,0,0,0,0.3,0.4,0.3,0]"
}

@test "what is not known is null, and said so" {
    job_table 1,0,2,100,100
    fragsim indicators jobs.csv --nodes 4 --json >out
    same "$(jq -c '[.load, .downtime_known, .overhead_load, .compute_load, .peak_tflops, .hybrid_load, .lost_work]' out)" \
        "[0.5,false,null,null,null,null,null]"
    has "$(fragsim indicators --verbose jobs.csv --nodes 4)" "no downtime is known"
    has "$(fragsim indicators jobs.csv --to 400 2>&1)" "the log runs only from 0 s to 100 s; the rest of the period counts as idle"
}

@test "among serial jobs a node's failure reaches one node in all, and checkpoints are 1.5 h apart" {
    job_table 1,0,1,54000,54000 2,0,1,54000,54000
    printf '%s\n' start,end,nodes,kind 10,20,1,node >events.csv
    # 5,400 s x 1/4 x 4 cores, over 108,000
    near "$(fragsim indicators jobs.csv --nodes 4 --events events.csv --json | jq .unproductive_loss)" 0.05 1e-12
}

@test "months split a job at midnight in the log's time zone" {
    job_table 1,2024-01-31T00:00:00,1,172800,172800 2,2024-02-02T00:00:00,2,86400,86400
    fragsim indicators jobs.csv --nodes 2 --by month --timezone Asia/Tokyo --json >out
    same "$(jq -c '[.months[] | [.period, .load, .to - .from]]' out)" '[["2024-01",0.5,86400],["2024-02",0.75,172800]]'
}

# published NAME GHZ LOAD OVERHEAD LOSS POWER CLOSED MAINTENANCE REPAIR, in hundredths of a percent
published() {
    awk -v name="$1" -v ghz="$2" -v held="$3" -v overhead="$4" -v loss="$5" -v down="${*:6}" 'BEGIN {
        printf "{name: %s, nodes: {count: 1, cpu: {cores: 1, ghz: %s}}, checkpoint: {interval: %f}}\n", name, ghz, loss * held / 1e4 >name ".yaml"
        printf "job_id,submit,cores,runtime,mpi_fraction\n1,0,1,%d,%.9f\n", held, overhead / held >name ".csv"
        print "start,end,nodes,kind\n1,2,0,fabric" >name ".events"
        split(down, seconds); split("life_support closed maintenance repair", kinds)
        for (i = 1; i <= 4; i++) print 8000 + 400 * i "," 8000 + 400 * i + seconds[i] ",1," kinds[i] >name ".events"
    }'
    echo "- {log: $1.csv, cluster: $1.yaml, events: $1.events}" >>fleet.yaml
}

@test "the fleet's weighting gives the published row" {
    published one 7.58 7997 2509 70 1 8 36 89
    published two 2.42 7757 2737 140 0 17 249 132
    fragsim indicators --fleet fleet.yaml --from 0 --to 10000 --json >out
    fragsim indicators --park fleet.yaml --from 0 --to 10000 --json | cmp - out
    keys_are out 1e-9 'machines[0].weight=0.758' 'machines[0].availability=0.9866' 'machines[1].idle=0.1845' \
        tflops_load=0.00793892
    keys_are out 6e-5 availability=0.9802 load=0.7939 compute_load=0.5375 overhead_load=0.2564 closed=0.001 \
        maintenance=0.0088 repair=0.00995 idle=0.1863 unproductive_loss=0.0087
}

@test "the recorded load of real logs is the known one" {
    needs_shared
    near "$(fragsim indicators "$SHARED"/data/swf/SDSC-BLUE-*.gz --json | jq .load)" 0.77 0.005
    near "$(fragsim indicators "$SHARED"/data/swf/CEA-Curie-*.gz --json | jq .load)" 0.61 0.005
}

@test "downtime never exceeds the machine, and a log that does gets a warning with the time" {
    job_table 1,0,2,100,100 2,40,2,20,20
    printf '%s\n' start,end,nodes,kind 0,100,3,repair 0,100,99,maintenance >events.csv
    fragsim indicators jobs.csv --nodes 3 --events events.csv --json >out 2>said
    keys_are out 0 availability=0 maintenance=1 repair=0
    has "$(cat said)" "more cores in use than the machine's 3 for 20 s in all: first at 40 s, and most, 4, at 40 s"
}

@test "sacctmgr's events are read with bars, in columns, or as a spreadsheet saved them" {
    job_table 1,2024-03-01T00:00:00,1,360000,360000
    cat >bars <<'END'
Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User
hpc||2024-03-01T00:00:00|Unknown||Cluster Registered TRES|
hpc|n1|2024-03-01T10:00:00|2024-03-01T14:00:00|DOWN*|Not responding|slurm(64030)
hpc|n2|2024-03-02T00:00:00|2024-03-02T08:00:00|DRAIN|bad disk|root(0)
hpc|n3|2024-03-04T08:00:00|Unknown|MAINT|firmware|root(0)
END
    awk -F'|' -v rule=------------------------ '{ for (i = 1; i <= NF; i++) printf "%24s ", $i; print "" }
        NR == 1 { for (i = 1; i <= NF; i++) printf "%s ", rule; print "" }' bars >columns
    { echo Events && tr '|' ';' <bars && echo ';;;;;;'; } >saved
    sed 's/2024-03-02T00:00:00/45353/' saved >days
    fails 1 "days:5: the start is '45353'" indicators jobs.csv --events days
    for file in bars columns saved; do
        fragsim indicators jobs.csv --nodes 4 --events $file --json >out
        keys_are out 1e-12 repair=0.03 maintenance=0.05 failures=1 # 12 and 20 of 400 node-hours
    done
}

@test "bad events and fleets are refused with file and line" {
    job_table 1,0,1,100,100
    while IFS='|' read -r row message; do
        printf '%s\n' start,end,nodes,kind 1,2,1,node "$row" >events.csv
        fails 1 "events.csv:3: $message" indicators jobs.csv --events events.csv
    done <<'END'
9,5,1,node|the event ends at 5, before it starts at 9
1,5,-1,node|nodes
1,5,1,flood|unknown kind
soon,5,1,node|start
END
    printf '%s\n' '- {log: jobs.csv}' '- {log: gone.csv}' >fleet.yaml
    fails 1 "fleet.yaml:2: there is no file" indicators --fleet fleet.yaml
    fails 2 "leave them out" indicators jobs.csv --fleet fleet.yaml
    fails 1 "leave nothing of the log" indicators jobs.csv --from 500
}

@test "the folder has the tables, the figures and a report" {
    fragsim indicators --fleet "$ROOT/examples/fleet.yaml" --by month --out out
    same "$(cells out/summary.csv period name=park)" "all 2024-03 2024-04"
    for figure in calendar calendar-months spectrum load; do [ -s out/figures/$figure.svg ]; done
    grep -q '<figure id="calendar">' out/report.html
}
