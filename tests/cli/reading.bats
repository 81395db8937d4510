#!/usr/bin/env bats
# What holds for every reader: stray lines, extra columns, dates and durations, and errors' causes.
load helpers

SWF='1 0 0 600 2 -1 -1 2 900 -1 1 1 1 1 1 1 -1 -1'
PBS='03/01/2024 09:30:00;E;1.s;user=ann ctime=100 start=110 end=710 exec_host=n/0-1'
# shellcheck disable=SC2016 # prompts
STRAYS=('# January' '; from the archive' '$ sacct -P -o JobID,Submit,Elapsed,NCPUS' '"Big jobs' '2024-03-01 export, 3 jobs'
    '[ann@login ~]$ sacctmgr show event format=NodeName,TimeStart,TimeEnd,State' 'Sorted by name, app'
    'Last login: Fri Mar  1 09:30:00 2024 from 10.0.0.1' 'sacct: warning: the database is slow' Runs)

# bears_strays FILTER LINES COMMAND...: each stray line leaves the result for the file `in` as it is.
bears_strays() {
    local stray expected
    printf '%s\n' "$2" >in
    "${@:3}" >clean
    expected=$(jq -ce "$1" clean)
    for stray in "${STRAYS[@]}" "$(printf '%s\n\n' "${STRAYS[@]}")"; do
        printf '%s\n' "$stray" "$2" >in
        same "$stray: $("${@:3}" | jq -c "$1")" "$stray: $expected"
    done
}

# log_bears_strays LINES OPTION...
log_bears_strays() {
    bears_strays '[.format, .jobs, .skipped, .core_seconds, .processors]' "$1" fragsim inspect in --json "${@:2}"
}

# read_as COLUMN OPTION...: a column of the file `in` as a job table.
read_as() {
    fragsim convert in - --output-format csv "${@:2}" | cells - "$1"
}

@test "a stray line before a log costs that line alone" {
    log_bears_strays $'JobID|Submit|Elapsed|NCPUS\n1|2024-01-01T00:00:00|00:01:00|4'
    log_bears_strays $'1|2024-01-01T00:00:00|00:01:00|4\n2|2024-01-01T00:00:00|00:01:00|4' --columns JobID,Submit,Elapsed,NCPUS
    log_bears_strays $'JobID Submit Elapsed NCPUS\n----- ------ ------- -----\n    1    100   01:00     4'
    log_bears_strays "$PBS"
    log_bears_strays $'; MaxProcs: 8\n'"$SWF"
    log_bears_strays $'job_id,submit,cores,runtime\na,0,2,5'
    log_bears_strays $'{"jobs": [{"id": 1, "subtime": 0, "res": 2, "profile": "p"}],\n"profiles": {"p": {"type": "delay", "delay": 5}}}'
}

@test "a stray line before a profile, an app map or events costs that line alone" {
    bears_strays . $'app,ranks,cores_per_node,nodes,seconds\na,8,4,2,10\na,8,4,3,6' fragsim profile in --json
    printf '%s\n' job_id,submit,cores,runtime,estimate,name,wait 1,1709283600,512,3000,3000,solve,0 >jobs.csv
    bears_strays .fragmented $'app,name\nCG,sol*' fragsim run jobs.csv --app-map in --cores-per-node 48 --nodes 64 --fragment always --json
    local events
    for events in $'start,end,nodes,kind\n2024-03-01T09:10:00,2024-03-01T09:20:00,1,node' \
        $'NodeName|TimeStart|TimeEnd|State\nn1|2024-03-01T09:10:00|2024-03-01T09:20:00|DOWN*'; do
        bears_strays . "$events" fragsim indicators jobs.csv --nodes 600 --events in --json
    done
}

@test "lines keep their numbers, and a damaged first job is no stray line" {
    printf '%s\n' '# note' "${SWF/600/ten}" "$SWF" >in
    fails 1 "in:2: field 4 (run time) is 'ten'" inspect in
    printf '%s\n' '# note' '1|2024-01-01T00' '2|2024-01-01T00:00:00|00:01:00|4' >in
    fails 1 "in:2: the row has fewer than the 4 columns" inspect in --columns JobID,Submit,Elapsed,NCPUS
    printf '%s\n' note '{"jobs": [' '{"id": 1}]}' >in
    fails 1 'in:3: the job has no "subtime"' inspect in
    printf '%s\n' job_id,submit,cores,runtime '# in seconds' '#1,0,2,5' >in
    same "$(read_as job_id)" '#1'
}

@test "Alea's line of headings leaves its log SWF" {
    printf '%s\n' 'id submit wait runtime cpus cpu mem cpusreq walltime memreq status user group app queue partition prec think dag' \
        "$SWF D1" | tr ' ' '\t' >in
    same "$(fragsim inspect in --json | jq -c '[.format, .jobs, .core_seconds]')" '["swf",1,1200]'
}

@test "every reader takes the same dates and durations" {
    local date duration
    for date in '2024/03/25 07:18:42' '25.03.2024 07:18:42' '3/25/2024 7:18:42 AM' 'Mon Mar 25 07:18:42 2024' 20240325T081842+01; do
        printf '%s\n' job_id,submit,cores,runtime "1,$date,1,5" >in
        same "$(read_as submit)" 1711351122
        printf '%s\n' JobID,Submit,Elapsed,NCPUS "1,$date,05:00,1" >in
        same "$(read_as submit)" 1711351122
        echo "${PBS%ctime*}ctime=\"$date\" resources_used.walltime=5 exec_host=n/0" >in
        same "$(read_as submit)" 1711351122
    done
    for duration in '1 days 01:00:00' '1 day, 1:00:00' P1DT1H '1d 1h' 25h 1-01:00:00 1:01:00:00; do
        printf '%s\n' 'job_id;submit;cores;runtime' "1;0;1;$duration" >in
        same "$(read_as runtime)" 90000
        printf '%s\n' 'JobID|Submit|Elapsed|NCPUS' "1|5|$duration|1" >in
        same "$(read_as runtime)" 90000
        echo "$PBS resources_used.walltime=\"$duration\"" >in
        same "$(read_as runtime)" 90000
        printf '%s\n' 'app;ranks;cores_per_node;nodes;seconds' "a;8;4;2;$duration" 'a;8;4;3;45000' >in
        same "$(fragsim profile in --json | jq '.[-1].speedup')" 2
    done
    echo "${SWF/600/00:10:00}" >in
    same "$(read_as runtime)" 600
    printf '%s\n' JobID,Submit,Elapsed,NCPUS '1,03/04/2024 07:18:42,05:00,1' >in
    fails 1 "in:2: Submit is '03/04/2024 07:18:42', and the order of day and month differs" inspect in
}

@test "an extra column is ignored, but a near miss is an error" {
    printf '%s\n' 'Unnamed: 0,JobID,Submit,Elapsed,NCPUS,Cores,Q1 2024' 0,1,5,30:00,4,x,y 1,1.batch,5,30:00,4,x,y >in
    same "$(read_as runtime)" 1800
    printf '%s\n' 'JobID|Submit|Elapsed|NCPUS|Timelimt' '1|5|30:00|4|60' >in
    fails 1 "in:1: unknown column 'Timelimt'; did you mean 'Timelimit'?" inspect in
    printf '%s\n' job_id,submit,cores,runtime,name,, 1,0,1,5,wrf,,'ask Ann' >in
    printf '%s\n' app,name,why 'MG,wrf,it is alike' >map.csv
    same "$(read_as app --app-map map.csv 2>warnings)" MG
    has "$(cat warnings)" "map.csv:1: the column 'why' is ignored"
    sed -i s/why/acount/ map.csv
    fails 1 "map.csv:1: unknown column 'acount'; did you mean 'account'?" inspect in --app-map map.csv
}

@test "sacctmgr's table may have every cell quoted, and a pasted table its fence" {
    printf '%s\n' job_id,submit,cores,runtime,wait 1,1709283600,1,1000,0 >jobs.csv
    printf '%s\n' '```' '"NodeName"|"TimeStart"|"TimeEnd"|"State"' '"n1"|"2024-03-01T09:00:00"|"2024-03-01T09:08:20"|"DOWN*"' '```' >in
    fragsim indicators jobs.csv --nodes 2 --events in --out out --no-plots
    same "$(cells out/summary.csv availability)" 0.75
}

@test "samples may have a stray line and a column of notes, and a run table a stray line" {
    local samples=$ROOT/examples/samples.csv stray
    fragsim stats "$samples" --json >expected
    { echo '$ cat samples.csv' && sed '1s/$/,note,Who (really)/; 2,$s/$/,odd,ann/' "$samples"; } >in.csv
    fragsim stats in.csv --json | cmp - expected
    sed '1s/resident_mib/& (GB)/' "$samples" >in.csv
    fails 1 "in.csv:1: 'resident_mib_(gb)' is no metric" stats in.csv
    export HOME=$PWD
    cp "$ROOT/examples/runs.csv" t.csv
    submit() { fragsim job submit fit --table t.csv --classes "$ROOT/examples/classes.yaml" --dry-run; }
    submit >expected
    for stray in "${STRAYS[@]}"; do
        { echo "$stray" && cat "$ROOT/examples/runs.csv"; } >t.csv
        submit | cmp - expected
    done
}

@test "users whose names differ in case differ in sacct and PBS logs" {
    printf '%s\n' 'JobID|User|Submit|Elapsed|NCPUS' '1|ann|5|01:00|1' '2|Ann|6|01:00|1' >in
    printf '%s\n' app,user CG,ann MG,Ann >map.csv
    same "$(fragsim inspect in --json | jq .users) $(read_as user) $(read_as app --app-map map.csv)" "2 ann Ann CG MG"
    printf '%s\n' "$PBS" "${PBS/ann/ANN}" >in
    same "$(fragsim inspect in --json | jq .users)" 2
    printf '%s\n' job_id,submit,cores,runtime,user 1,0,1,5,ann 2,0,1,5,Ann >in
    same "$(fragsim inspect in --json | jq .users)" 1
}

@test "such users stay apart in a job table that was converted from the log" {
    printf '%s\n' 'JobID|User|Account|Submit|Elapsed|NCPUS' '1|ann|lab|5|01:00|1' '2|Ann|lab|6|01:00|1' >log
    printf '%s\n' app,user CG,ann MG,Ann >map.csv
    fragsim convert log out.csv && mv out.csv in
    same "$(fragsim inspect in --json | jq .users) $(read_as user) $(read_as app --app-map map.csv)" "2 ann Ann CG MG"
    sed -i 's/Ann|lab/bob|Lab/' log
    fragsim convert log out.csv && mv out.csv in
    same "$(read_as account)" "lab Lab"
    sed -i s/Lab/lab/ log
    fragsim convert log out.csv && mv out.csv in
    same "$(head -n 1 in)" job_id,submit,cores,runtime,estimate,user,account,state
    printf '%s\n' job_id,submit,cores,runtime,user,unix_names 1,0,1,5,ann,maybe >in
    fails 1 "in:2: unix_names is 'maybe'; expected 0 or 1" inspect in
}

@test "a start at the epoch is no start" {
    printf '%s\n' 'JobID|Submit|Start|End|NCPUS' '1|2024-01-01T00:00:00|1970-01-01T00:00:00|2024-01-01T00:01:00|4' \
        '2|2024-01-01T00:00:00|1969-12-31T19:00:00|2024-01-01T00:01:00|4' '3|2024-01-01T00:00:00|2024-01-01T00:00:00|2024-01-01T00:01:00|4' >in
    same "$(fragsim run in --json | jq -c '[.jobs, .skipped, .makespan]')" '[1,2,60]'
    printf '%s\n' "${PBS%user*}ctime=1704067200 start=0 end=1704067260 exec_host=n/0 resources_used.walltime=473352:01:00" "$PBS" >in
    same "$(read_as runtime)" 600
}

@test "an error names the real cause" {
    printf 'PAR1\x15\x04\x15\x00\x00\x00\n\x00\x00' >in
    fails 1 "in:1: the file is Parquet; save it as CSV" inspect in
    printf '[\n {"job_id": 1, "submit": 0}\n]\n' >in
    fails 1 "in:1: the file is a JSON list" inspect in
    echo '[{"job_id":1,"submit":0,"cores":1,"runtime":5}]' >in
    fails 1 "in:1: the file is a JSON list" inspect in
    printf '%s\n' '# January' '1|2024-01-01T00:00:00|00:01:00|4' >in
    fails 1 "in:2: this looks like sacct's output without a header; name its columns as its --format did, as in --columns" inspect in
    echo 1,2024-01-01T00:00:00,00:01:00,4 >in
    fails 1 "in:1: the table has no header" inspect in
    fails 1 "give --columns" inspect in
    printf '%s\n' job_id,submit,elapsed,ncpus 7,5,60,4 7.batch,5,60,4 >in
    fails 1 "in:3: '7.batch' is a step of a Slurm job; give --format sacct" inspect in
    same "$(read_as job_id --format sacct)" 7
}
