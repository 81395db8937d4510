#!/usr/bin/env bats
# calibrate --pairs on this machine; cluster.bats has the other launchers.
# shellcheck disable=SC2016 # the ranks' shells expand these
load helpers

COMPANY=$ROOT/tests/support/keep-company.sh

# meet ARGUMENT...: two programs of one rank that make up their times, into out.
meet() {
    fragsim calibrate --pairs --partner "long=exec $COMPANY long" --partner "short=exec $COMPANY short" \
        --time-pattern 'took (\d+)' --ranks 1 --min-overlap 1 --out out "$@"
}

# shared FILTER: of the runs beside a partner.
shared() { jq -rc "select(.kind == \"shared\") | $1" out/runs.jsonl; }

@test "the shorter is restarted until the longer ends, a failed partner spoils one pair, and the same command goes on" {
    needs_mpi
    echo 80 >long-beside-short
    echo 125 >short-beside-long
    echo 50 >long-beside-long
    touch short-fails-beside-long
    run -1 meet --repeats 1 --no-plots
    has "$output" "short with 1 rank on 1 node beside long with 1 rank does not count: it ended with status 3"
    same "$(tail -n +2 out/pairs.csv | xargs)" "long,,1,long,,1,2,100,50,1 short,,1,short,,1,2,100,100,1"
    same "$(cells out/failures.csv partner)" long

    rm short-fails-beside-long short-runs
    run -0 meet --repeats 1
    same "$(cut -d, -f1,4,8,9 out/pairs.csv | xargs)" \
        "app,partner,seconds_compact,seconds_shared long,long,100,50 long,short,100,80 short,long,100,125 short,short,100,100"
    same "$(cells out/summary.csv speed) $(cells out/summary.csv meetings)" "2 1.25 0.8 1 1 1 1 1"
    (($(shared 'select(.app == "short" and .partner == "long" and .exit_status == 0)' | wc -l) >= 2))
    same "$(shared 'select(.status != "ok") | .seconds' | sort -u)" null
    same "$(shared 'select(.status == "ok") | .counters.resident_mib.mean > 0' | sort -u)" true
    same "$(shared '"\(.half) \(.bindings[0].cpus)"' | sort -u | cut -d' ' -f2 | sort -u | wc -l)" 2
    has "$output" "On emulated nodes,"
    has "$output" "At best, long runs 2.00 times as fast beside long; at worst, short runs 0.80"
    [ -s out/figures/pairs.svg ]
    same "$(find out/logs -type f | wc -l)" "$(wc -l <out/runs.jsonl)"
}

@test "runs that their partner never fills give no row" {
    needs_mpi
    # The second half always ends at once, and the first outlasts the start of its next run.
    run -1 fragsim calibrate --pairs --app a --ranks 1 --repeats 1 --min-overlap 99 --no-plots --out out \
        --command 'if grep -qz ^half=1 /proc/$PPID/cmdline; then sleep 0.3; fi'
    has "$output" "use longer runs"
    has "$output" "No pair was measured"
    same "$(wc -l <out/pairs.csv) $(cells out/failures.csv status)" "1 too-short"
    same "$(shared .status | sort -u | xargs)" "too-short unpaired"
}

@test "Ctrl-C ends both programs, and leaves nothing of their meeting" {
    needs_mpi
    env --default-signal fragsim calibrate --pairs --app a --ranks 1 --out out \
        --command 'grep -qz ^half= /proc/$PPID/cmdline || exit 0; echo $$ >>started; exec sleep 100' 2>said 3>&- &
    both_started() { [ "$(grep -sc ^ started)" = 2 ]; }
    await both_started
    kill -s INT $!
    wait $! && false
    has "$(cat said)" "the same command goes on"
    while read -r pid; do await has_ended "$pid"; done <started
    silent shared .number
    silent find out -name '.ranks*'
    same "$(find out/logs -type f | wc -l)" "$(wc -l <out/runs.jsonl)"
}

@test "a launcher that misses the signal to end starts no program" {
    needs_mpi
    mkdir bin
    cat >bin/deaf <<'END'
#!/bin/bash
[[ $* == *half=1* ]] || exec mpirun "$@"
trap 'touch signalled' TERM
touch waiting
until [ -e signalled ]; do sleep 0.02; done
mpirun "$@" || touch refused
END
    chmod +x bin/deaf
    PATH=$PWD/bin:$PATH env --default-signal fragsim calibrate --pairs --mpirun deaf --app a --ranks 1 --out out \
        --command '! grep -qz ^half=1 /proc/$PPID/cmdline || touch started' 3>&- &
    await test -e waiting
    kill -s INT $!
    wait $! && false
    [ -e refused ]
    [ ! -e started ]
}

@test "--dry-run shows the copies that cover the wider program, and bounds the node-hours" {
    needs_mpi
    # At 5 cores a node a half holds 2 ranks, so 4 ranks take 2 nodes and 6 take 3: two copies, on 4.
    printf 'n%d slots=5\n' 1 2 3 4 >hosts
    fragsim calibrate --pairs --command true --app a --ranks 4,6 --hostfile hosts --repeats 1 --timeout 1h \
        --dry-run --json >plan
    same "$(jq -r '.launches[]' plan | grep half= | sed -E 's/.* ranks=(.) nodes=(.) .* half=(.) .*/\1:\2:\3/' | sort | xargs)" \
        "4:2:1 4:2:1 4:2:1 4:2:2 6:3:1 6:3:2 6:3:2"
    # Two warm-ups, two compact runs, and three meetings of up to four rounds.
    same "$(jq -c '[.meetings, .nodes, .node_hours]' plan)" "[3,4,64]"
    sed -i 4d hosts
    fails 1 "the widest pair needs 4 nodes" calibrate --pairs --command true --app a --ranks 4,6 --hostfile hosts
    [ ! -e results ]
}

@test "what makes no sense for pairs is refused" {
    fails 2 "--extra-nodes is for speed-up curves" calibrate --pairs --extra-nodes 1
    fails 2 "--partner belongs with --pairs" calibrate --partner a=true
    fails 2 "expected NAME=COMMAND" calibrate --pairs --partner ./solver
    fails 2 "two programs are called 'mg'" calibrate --pairs --kernels mg --partner mg=true
    needs_mpi
    fails 1 "a node of 1 core has no halves" calibrate --pairs --cores-per-node 1
}

@test "a folder of format version 1 is drawn, and gives the same tables again" {
    cp -r "$ROOT/tests/data/results-v1/pairs" out
    has "$(fragsim plot out)" "On emulated nodes, a program that shares its nodes is clearly faster than alone in 2 of 4 pairs, and clearly slower in 1."
    needs_mpi
    HWLOC_SYNTHETIC='pack:1 core:2 pu:1' fragsim calibrate --pairs --partner 'a=exec ./keep-company.sh a' \
        --partner 'b=exec ./keep-company.sh b' --time-pattern 'took (\d+)' --ranks 1 --repeats 2 --json --out out >said
    for table in pairs summary counters failures; do
        cmp "out/$table.csv" "$ROOT/tests/data/results-v1/pairs/$table.csv"
    done
    same "$(jq -r '.pairs[0] | keys_unsorted | join(",")' said)" "$(head -n 1 out/summary.csv)"
}

@test "a replay on pairs from emulated nodes is called a what-if" {
    printf '%s\n' job_id,submit,cores,runtime,app 1,0,1,100,a 2,0,1,100,b >jobs.csv
    has "$(fragsim run jobs.csv --nodes 1 --cores-per-node 2 --pairs "$ROOT/tests/data/results-v1/pairs/pairs.csv" \
        --fragment coschedule --pairing first)" "In this what-if"
}
