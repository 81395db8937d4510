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

@test "useful time and the peak with tensor cores equal a hand calculation" {
    write_machine
    fragsim indicators "${PERIOD[@]}" --no-plots --out out --json >json
    # The failures cost 100 s x 4.25 x 32 cores = 13,600 of the 800,000 core-seconds. The peak is 640 + 2 x 440.
    keys_are json 1e-5 'core_hours*3600=800000' 'useful_core_hours*3600=786400' tensor_peak_tflops=1.52 peak_tflops=1.04
    has "$(head -1 out/summary.csv)" "size_spectrum_9,downtime_known,tensor_peak_tflops,core_hours,useful_core_hours"
    has "$(fragsim indicators "${PERIOD[@]}" --verbose)" "Of the jobs' 222 core hours, 218 count as useful. The peak is 1.04"
    # Without events no loss is known, and without a cluster file no peak.
    same "$(fragsim indicators log.csv --nodes 32 --json | jq -c '[.useful_core_hours, .tensor_peak_tflops]')" '[null,null]'
    # The estimated loss, 3,200 core-seconds, passes the 800 of job b's last 50 s.
    same "$(fragsim indicators "${PERIOD[@]}" --from 49950 --to 50050 --json | jq -c '[.reliability, .useful_core_hours]')" '[-3,0]'
    printf -- '- {name: %s, log: log.csv, cluster: cluster.yaml, events: events.csv}\n' a b >fleet.yaml
    fragsim indicators --fleet fleet.yaml --from 10000 --to 110000 --json >json
    keys_are json 1e-5 'core_hours*3600=1600000' 'useful_core_hours*3600=1572800' tensor_peak_tflops=3.04
}

# Job 1 has 24 of its 40 core-hours in January. Job 4 states only its MPI time, and job 5 no application.
write_apps() {
    printf '%s\n' job_id,submit,wait,cores,runtime,app,mpi_fraction,io_fraction 1,2024-01-31T18:00:00,0,4,36000,cfd,0.25,0.1 \
        2,2024-02-01T00:00:00,3600,2,18000,cfd,0.5,0 3,2024-02-02T00:00:00,0,10,3600,cfd,, \
        4,2024-02-03T00:00:00,0,3,36000,md,0.2, 5,2024-02-04T00:00:00,0,1,36000,,, >log.csv
    ROWS='map([.app, .jobs, .core_hours, .share, .compute_core_hours, .mpi_core_hours, .io_core_hours, .unsplit_core_hours])'
}

@test "each application's core time and its split equal a hand calculation" {
    write_apps
    fragsim indicators log.csv --nodes 10 --by app --out out --json >json
    same "$(jq -c ".apps | $ROWS" json)" \
        '[["cfd",3,60,0.6,31,15,4,10],["md",1,30,0.3,null,6,null,24],["(none)",1,10,0.1,null,null,null,10]]'
    same "$(jq -r '.apps[].unsplit_reason' json | paste -sd';')" \
        "some jobs lack mpi_fraction or io_fraction;no job has io_fraction;no job has mpi_fraction or io_fraction"
    # The machine's own split needs no cluster file either: 25 of the 100 core-hours.
    keys_are json 1e-9 core_hours=100 overhead_load/.load=0.25
    same "$(cells out/apps.csv io_core_hours)" "4  "
    same "$(grep -v '#' out/figures/apps.dat | xargs)" "1 31 15 4 10 2 0 6 0 24 3 0 0 0 10"
    run -0 fragsim indicators log.csv --nodes 10 --by app
    has "$output" "44.00% of the core time cannot be split"
    has "$output" "cfd 60 60.00% 52% 25% 7% 17% md 30 30.00% - 20% - 80%"
    fragsim convert log.csv copy.csv
    same "$(fragsim indicators copy.csv --nodes 10 --by app --json | jq -c .apps)" "$(jq -c .apps json)"
}

@test "by application and month, as a list or as a repeated option" {
    write_apps
    fragsim indicators log.csv --nodes 10 --by app,month --json >json
    same "$(jq -c ".months[0].apps | $ROWS" json)" '[["cfd",1,24,1,15.6,6,2.4,0]]'
    same "$(jq -c '.months[1].apps | map([.app, .core_hours])' json)" '[["cfd",36],["md",30],["(none)",10]]'
    same "$(fragsim indicators log.csv --nodes 10 --by month --by app --json)" "$(cat json)"
    same "$(fragsim indicators log.csv --nodes 10 --by month --by none --json | jq -c '[.months, .apps]')" '[null,null]'
    same "$(fragsim indicators log.csv --nodes 10 --by app --to 2024-01-31T19:00 --json | jq -c '.apps | map(.core_hours)')" '[4]'
    same "$(fragsim indicators log.csv --nodes 10 --by app --from 2024-02-02T12:00 --to 2024-02-02T13:00 --json | jq -c .apps)" '[]'
    fails 2 "did you mean 'app'?" indicators log.csv --by month,ap
}

@test "without applications, executables or job names stand for them, and that is said" {
    local named='.apps | map([.named_by, .app, .core_hours])'
    printf '%s\n' '; MaxProcs: 4' '1 0 0 3600 2 -1 -1 2 3600 -1 1 1 1 17 1 -1 -1 -1' \
        '2 0 0 3600 1 -1 -1 1 3600 -1 1 1 1 -1 1 -1 -1 -1' >log.swf
    same "$(fragsim indicators log.swf --by app --json | jq -c "$named")" '[["executable","17",2],["executable","(none)",1]]'
    printf '%s\n' job_id,submit,wait,cores,runtime,name 1,0,0,2,3600,wrf_a 2,0,0,1,3600,wrf_b >log.csv
    same "$(fragsim indicators log.csv --nodes 4 --by app --json | jq -c "$named")" '[["name","wrf_a",2],["name","wrf_b",1]]'
    run -0 fragsim indicators log.csv --nodes 4 --by app
    has "$output" "The log's job names stand for applications"
    has "$output" "The time in MPI and I/O is unknown, because no job has mpi_fraction or io_fraction."
    printf '%s\n' app,name 'wrf,wrf_*' >map.csv
    same "$(fragsim indicators log.csv --nodes 4 --by app --app-map map.csv --json | jq -c "$named")" '[["app","wrf",3]]'
}
