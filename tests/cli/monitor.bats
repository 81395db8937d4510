#!/usr/bin/env bats
# `fragsim monitor` on live processes, and with stand-ins for the GPUs' driver and for dcgmi.
load helpers
load observe

NOWHERE=http://127.0.0.1:1 # refuses connections

# watch_load NAME MODE...: leaves in `waited` the share of the time for which others had its CPU.
watch_load() {
    renice -n -20 $$ >/dev/null 2>&1 || true
    [ $$ != 1 ] || echo -20 2>/dev/null >/proc/self/autogroup || true
    start_as "$@"
    sleep 0.3
    fragsim monitor --interval 0.2 --count 3 --db "$1.db" >/dev/null 2>&1
    cat /proc/$!/task/*/schedstat | awk '{ ran += $1; waited += $2 } END { print waited / (ran + waited) }' >waited
}

# measure MOST-WAITED NAME MODE...: whether to skip is the kernel's word, not the agent's.
measure() {
    isolated watch_load "${@:2}"
    awk -v most="$1" '{ exit $1 > most }' waited || skip "the machine is too busy to give the load its CPU time"
}

@test "a busy loop has an occupancy near 1" {
    # A wait at the start weighs double in the first sample, and the hypervisor's share is not seen.
    measure 0.03 busy busy 1
    near "$(figure .busy.occupancy.mean busy.db)" 1 0.12
    near "$(figure .busy.interval_occupancy.mean busy.db)" 1 0.12
    same "$(figure '.busy | [.xtask.max, .interval_xtask.max]' busy.db)" '[1,1]'
}

@test "a half-idle one near 0.5" {
    measure 0.3 half half
    near "$(figure .half.occupancy.mean half.db)" 0.5 0.05
    near "$(figure .half.interval_occupancy.mean half.db)" 0.5 0.08
}

@test "two busy threads have an xtask of 2" {
    (($(nproc) >= 2)) || skip "one core"
    measure 0.3 pair busy 2
    same "$(figure '.pair | [.xtask.median, .interval_xtask.median]' pair.db)" '[2,2]'
}

watch_odd_processes() {
    start_as $'a) "b" (c\nd,\\' wakers 1 5
    SLURM_JOB_ID=4711 start_as a_name_of_more_than_15_bytes wakers 1 5 --password=hunter2
    start_as churn churn
    start_as asleep idle 1
    echo 'while :; do sleep 0.01; done' >loop.sh
    bash ./loop.sh hunter2 &
    bash -c '. ./loop.sh # hunter2' &
    sleep 0.2
    FRAGSIM_TOKEN=hunter2 fragsim monitor --interval 0.01 --count 40 --db s/db --archive s/archive "$@"
}

@test "odd names and short lives are recorded, arguments and the token are not, and the files are private" {
    umask 022
    isolated watch_odd_processes --push $NOWHERE --spool s/spool >log 2>&1
    same "$(fragsim stats s/db --json)" "$(fragsim stats s/archive --json)"
    same "$(figure '[has("a) \"b\" (c?d,?"), has("asleep"), .churn.xtask.max]' s/db)" '[true,false,1]'
    same "$(sqlite3 s/db "SELECT DISTINCT app FROM process_samples WHERE job = '4711'")" a_name_of_more_than_15_bytes
    same "$(sqlite3 s/db "SELECT DISTINCT app FROM process_samples WHERE script = 'loop.sh'" | grep -vx sleep)" bash
    same "$(sqlite3 s/db 'SELECT count(*) FROM process_samples WHERE cpu_seconds <= 0 OR occupancy > 1')" 0
    same "$(zcat -f log s/db s/archive/* s/spool/* | grep -ac hunter2)" 0
    silent find s -perm /077
    same "$(grep -c 'samples wait in s/spool' log)" 1
}

watch_as_nobody() {
    start_as theirs wakers 1 5
    setpriv --reuid 65534 --regid 65534 --clear-groups ./fragsim-monitor --interval 0.02 --count 2 "$@"
}

@test "it runs without privileges, and refuses a folder that it cannot write" {
    [ "$(id -u)" = 0 ] || skip "needs root to become another user"
    local folder
    folder=$(mktemp -d /tmp/fragsim-XXXXXX)
    ln -s "$folder" outside
    cd "$folder"
    chmod 777 .
    mkdir -m 555 closed
    cp "$BUILD/fragsim-monitor" .
    isolated watch_as_nobody
    same "$(figure '.theirs | [.cpu_share.count > 0, .read_mib_s]' results/monitor.db)" '[true,null]'
    isolated watch_as_nobody --min-uid 1000 --db own.db
    same "$(figure 'has("root")' own.db --by user)" false
    for store in "--db closed/db" "--archive closed" "--push $NOWHERE --spool closed"; do
        # shellcheck disable=SC2086 # several words
        run -1 isolated watch_as_nobody $store
        has "$output" "cannot write: Permission denied"
    done
}

teardown() {
    [ ! -L "$BATS_TEST_TMPDIR/outside" ] || rm -r "$(readlink "$BATS_TEST_TMPDIR/outside")"
}

end_by_signal() {
    fragsim monitor --interval 0.01 --db "$1.db" --archive "$1" --json >"$1.json" 2> >(true) &
    await has_samples "$1.db" 3
    kill "-$1" $!
    wait $!
}

@test "a signal ends it with every sample stored, though its log is a closed pipe; kill -9 damages nothing" {
    for signal in INT TERM; do
        isolated end_by_signal $signal
        same "$(figure '.[].node_memory_mib.count' $signal --by node)" "$(jq .intervals $signal.json)"
        same "$(echo $signal.db*)" $signal.db
    done
    run -137 isolated end_by_signal KILL
    same "$(sqlite3 KILL.db 'PRAGMA integrity_check')" ok
    has_samples KILL.db 3
    gzip -t KILL/*
}

carry_off_stores() {
    fragsim monitor --interval 0.01 --db s/db --archive s/archive --json >totals &
    await has_samples s/db 3
    mv s/db s/archive old
    await has_samples s/db 3
    kill $!
    wait $!
}

@test "stores that are moved away are begun anew, and no sample is lost" {
    mkdir old
    isolated carry_off_stores
    for store in db archive; do
        same "$(figure '.[].node_memory_mib.count' old/$store s/$store --by node)" "$(jq .intervals totals)"
    done
    [ -n "$(ls s/archive)" ]
}

start_under_reader() {
    mkfifo orders
    sqlite3 db <orders >rows &
    exec 4>orders
    echo 'BEGIN; SELECT count(*) FROM node_samples;' >&4
    await test -s rows
    fragsim monitor --interval 0.01 --db db --json >totals 2>log 4>&- &
    await grep -q "db: database is locked" log
    exec 4>&-
    await grep -q "db can be written again" log
    kill $!
    wait $!
}

@test "a reader that holds the database at the start only delays it" {
    sqlite3 db <"$STORED/database.sql"
    run -1 isolated start_under_reader
    same "$(sqlite3 db 'SELECT count(*) FROM (SELECT time FROM node_samples UNION ALL SELECT time FROM process_samples)
        WHERE time > 1740900000')" "$(jq '.samples - .lost' totals)"
}

watch_into_closed_pipe() {
    local pipe
    open_closed_pipe
    watch --interval 0.01 --count 2 --db db >&"$pipe"
}

@test "a closed pipe costs only the totals" {
    run -1 watch_into_closed_pipe
    has "$output" "cannot write: Broken pipe"
    same "$(sqlite3 db 'PRAGMA integrity_check; SELECT count(*) FROM node_samples' | xargs)" "ok 2"
}

@test "--keep bounds the database, and --duration the run" {
    watch --interval 0.01 --count 30 --keep 0.1 --db db --node n7
    same "$(sqlite3 db 'SELECT max(time) - min(time) < 0.12, node FROM node_samples')" "1|n7"
    same "$(watch --interval 0.2 --duration 0.2 --json | jq -c '[.intervals, .db]')" '[1,"results/monitor.db"]'
}

# fill_disk SIZE OPTION...: the stores are in disk/, and are copied to kept/.
fill_disk() {
    local code=0
    mkdir disk
    mount -t tmpfs -o "size=$1" tmpfs disk
    [ "$1" != 8k ] || head -c 4096 /dev/zero >disk/ballast
    start_as wakers wakers 40 2
    fragsim monitor --interval 0.004 --json "${@:2}" >totals 2>log || code=$?
    cp -r disk kept
    return $code
}

@test "on a full disk the database drops its oldest samples and says how many" {
    can_isolate || skip "needs the right to mount"
    isolated fill_disk 640k --count 150 --db disk/db
    has "$(cat log)" "disk/db is full: dropped the oldest"
    same "$(sqlite3 kept/db 'PRAGMA integrity_check')" ok
    same "$(sqlite3 kept/db 'SELECT count(*) + (SELECT count(*) FROM node_samples) FROM process_samples')" \
        "$(jq '.samples - .dropped' totals)"
}

@test "so does the spool" {
    can_isolate || skip "needs the right to mount"
    isolated fill_disk 128k --count 40 --push $NOWHERE --spool disk/spool --spool-limit 0.5
    same "$(awk '/is full: dropped the oldest/ { n += $(NF - 1) } END { print n }' log)" "$(jq .dropped totals)"
    same "$(cat kept/spool/* | grep -c '^fragsim_.* [0-9]*000000$')" "$(jq '.samples - .dropped' totals)"
}

@test "the archive keeps what it has, and the run fails" {
    can_isolate || skip "needs the right to mount"
    run -1 isolated fill_disk 8k --count 20 --archive disk/archive
    has "$(cat log)" "No space left on device"
    same "$(zcat kept/archive/* | grep -c '^1,')" "$(jq '.samples - .lost' totals)"
}

@test "a database that has no room from the start does not stop the other stores" {
    can_isolate || skip "needs the right to mount"
    run -1 isolated fill_disk 8k --count 3 --db disk/db --archive archive
    has "$(cat log)" "disk/db: database or disk is full"
    same "$(zcat archive/* | grep -c '^1,')" "$(jq .lost totals)"
    silent find kept -name 'db*' -size +0
}

@test "wrong calls, and stores that are not its own" {
    fails 2 "put it in FRAGSIM_TOKEN" monitor --push http://me:hunter2@127.0.0.1:1
    fails 2 "expected a URL" monitor --push 127.0.0.1:1
    fails 2 "nothing would be sampled" monitor --duration 0.5
    fails 2 "name that with --push" monitor --spool x
    fails 2 "takes only options" monitor x.db
    echo "some notes" >notes.txt
    fails 1 "notes.txt: file is not a database" monitor --db notes.txt
    same "$(cat notes.txt)" "some notes"
    sqlite3 newer.db <"$STORED/database.sql"
    sqlite3 newer.db 'PRAGMA user_version = 2'
    fails 1 "schema version 2 is newer" monitor --db newer.db
    mkdir spool
    sed '1s/1$/2/' "$STORED/spool/000000000001.lp" >spool/000000000001.lp
    fails 1 "000000000001.lp:1: format_version 2 is newer" monitor --push $NOWHERE --spool spool
    printf 'events: {f: page-faults}\nmetrics: {job: {label: x, formula: f}}\n' >group.yaml
    fails 1 "samples have a column 'job'" monitor --counters group.yaml
}

# gpus FILE: the stand-in driver serves that table.
gpus() {
    export NVML_GPUS=$1 LD_LIBRARY_PATH=$RIGS
}

# dcgmi LINE: a stand-in that runs it.
dcgmi() {
    mkdir -p bin
    printf '#!/bin/sh\n%s\n' "$1" >bin/dcgmi
    chmod +x bin/dcgmi
    PATH=$PWD/bin:$PATH
}

hold_gpus() {
    local name pids=()
    for name in alone greedy lazy untold; do
        start_as $name idle 1
        pids+=($!)
    done
    sleep 0.1
    NVML_HOLDERS="0:${pids[0]}:5:10 1:${pids[0]}:5:10 2:${pids[1]}:300:70 2:${pids[2]}:100:0 3:${pids[3]}:7:-1
        $(printf '3:%s:1:-1 ' {4000001..4000200})" fragsim monitor --interval 0.02 --count 2 --db db
}

@test "a process gets the GPUs that it has alone, and its own part of a shared one" {
    printf '%s\n' 'utilization.gpu [%], power.draw [W], memory.used [MiB]' '100, 300.5, 8000' '50, 199.5, 4000' \
        '75, 250, 400' '60, N/A, 207' >gpus.csv
    gpus gpus.csv
    isolated hold_gpus
    same "$(figure '[.alone, .greedy, .lazy, .untold | [.gpus, .gpu_utilization, .gpu_memory_mib, .gpu_power_w | .mean]]' db)" \
        '[[2,0.75,6000,250],[1,0.7,300,null],[1,0,100,null],[1,null,7,null]]'
    gpus missing.csv
    has "$(watch --interval 0.01 --count 1 2>&1)" "NVML cannot start: Driver Not Loaded"
}

@test "a GPU's memory leaves out what the driver reserves, where the driver tells" {
    printf '%s\n' 'driver_version, memory.total [MiB], memory.free [MiB], memory.used [MiB]' \
        '535.1, 16000, 15000, 600' '470.1, 16000, 15000, 600' >gpus.csv
    gpus gpus.csv
    watch --interval 0.01 --count 1 --db db
    same "$(sqlite3 db 'SELECT gpu_memory_mib FROM gpu_samples ORDER BY gpu' | xargs)" "600.0 1000.0"
}

@test "real nvidia-smi tables through NVML" {
    needs_shared
    local columns='gpu_temperature_c, gpu_power_w, gpu_clock_mhz, gpu_memory_clock_mhz, gpu_memory_mib, gpu_utilization'
    for table in 8xH100 1xT4-NA 4xT4; do
        gpus "$SHARED/data/gpu/nvidia-smi-$table.csv"
        watch --interval 0.01 --count 1 --db $table.db
    done
    same "$(sqlite3 8xH100.db "SELECT max(gpu), (SELECT count(*) FROM gpu_samples) FROM gpu_samples")" "7|8"
    same "$(sqlite3 8xH100.db "SELECT $columns FROM gpu_samples WHERE gpu = 1")" "26.0|71.71|345.0|2619.0|0.0|0.0"
    same "$(figure '.[] | [.gpu_power_w, .gpu_memory_clock_mhz.mean]' 1xT4-NA.db --by node)" '[null,405]'
    same "$(sqlite3 4xT4.db 'SELECT gpu_temperature_c, gpu_memory_mib FROM gpu_samples' | xargs)" \
        "48.0|257.0 51.0|14.0 53.0|14.0 53.0|14.0"
}

watch_dcgmi() {
    fragsim monitor --interval 0.05 --db "$1" &
    await test -e printed
    await has_samples "$1" $(($(sqlite3 -readonly "$1" 'SELECT count(*) FROM node_samples' 2>/dev/null) + 2))
    rm printed
    kill $!
    wait $!
}

@test "real dcgmi tables" {
    needs_shared
    dcgmi "cat '$SHARED/data/gpu/dcgmi-dmon-profiling.txt'; touch printed; exec sleep 60"
    isolated watch_dcgmi busy.db
    near "$(figure '.[].gpu_tensor_active.mean' busy.db --by node)" \
        "$(awk '$1 == "GPU" { sum += $4; n++ } END { print sum / n }' "$SHARED/data/gpu/dcgmi-dmon-profiling.txt")" 1e-6
    dcgmi "cat '$SHARED/data/gpu/dcgmi-dmon-na.txt'; touch printed; exec sleep 60"
    isolated watch_dcgmi na.db
    # The rows of N/A do not count: (498948 + 449138 + 548740) / 3 bytes a second.
    near "$(figure '.[].gpu_pcie_tx_mib_s.mean' na.db --by node)" 0.475828 1e-6
}

@test "dcgmi gets no token, and its failure is told once" {
    # shellcheck disable=SC2016 # for the stand-in
    dcgmi 'echo "$* $FRAGSIM_TOKEN." >call; echo "Error setting watches. Result: -33"; touch printed; exit 1'
    FRAGSIM_TOKEN=hunter2 isolated watch_dcgmi db 2>log
    same "$(cat call)" "dmon -e 1001,1002,1003,1004,1005,1006,1007,1008,1009,1010,1011,1012 -d 100 ."
    same "$(grep -c 'dcgmi has ended: Error setting watches' log)" 1
}

@test "systemd takes the unit" {
    command -v systemd-analyze >/dev/null || missing "no systemd"
    sed "s|^ExecStart=/usr/local/bin|ExecStart=$BUILD|" "$ROOT/monitor/deploy/fragsim-monitor.service" >agent.service
    run -0 systemd-analyze verify ./agent.service
    lacks "$output" agent.service
}
