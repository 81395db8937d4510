#!/usr/bin/env bats
# `fragsim job history`, and the stored formats of jobs. The figures are worked by hand from tests/data/jobs-v1.
load helpers
load job_helpers

STORED=$ROOT/tests/data/jobs-v1

# history_of USER: gives that user the stored history, whose last job has left its record.
history_of() {
    mkdir -p "root/$1/.fragsim/batch"
    sqlite3 "root/$1/.fragsim/history.db" <"$STORED/history.sql"
    cp "$STORED/record" "root/$1/.fragsim/batch/00000008.0"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    needs_job
    pretend_pbs
    touch pbs/forgets
    cp "$STORED/classes.yaml" .
    history_of "$(id -un)"
}

@test "jobs add up by user, class and month" {
    job history --out out --no-plots
    same "$(cells out/summary.csv name)" "all ana bo fit grid 2024-01 2024-02"
    same "$(cells out/summary.csv jobs)" "8 2 6 4 4 3 5"
    same "$(cells out/summary.csv completed)" "5 2 3 1 4 3 2"
    for state in failed cancelled timeout; do same "$(cells out/summary.csv "$state")" "1 0 1 1 0 0 1"; done
    same "$(cells out/summary.csv fragmented)" "2 0 2 0 2 1 1"
    # 4 (110 + 150); and 4 * 90 + 8 * 100 + 40 + 60 + 30, the last from the record.
    same "$(cells out/summary.csv rank_seconds by=user)" "1040 1290"
    # The widened jobs held 6 and 10 cores, and those of one rank shared their nodes.
    same "$(cells out/summary.csv core_seconds by=user)" "1040 1670"
    same "$(cells out/jobs.csv cores) / $(cells out/workload.csv cores)" "4 4 6 10 1 1 1 / 4 4 4 8 1 1 1"
    same "$(cells out/summary.csv node_seconds by=user)" "520 900"
    # (10 + 30) / 2; and (20 + 60 + 0 + 0 + 45) / 5, since the cancelled job never started.
    same "$(cells out/summary.csv mean_wait by=user)" "20 25"
}

@test "whole nodes are charged whole, and a stored history keeps its rows when it learns of them" {
    local history columns='id, name, user, class, np, nodes, state, submit, runtime'
    history=$(folder_of .fragsim)/history.db
    sqlite3 "$history" "SELECT $columns FROM runs WHERE id < 8" >before
    rm pbs/forgets
    classes 'command: "true"' 'exclusive: true'
    job submit c alone --np 1 --wait
    classes 'command: "true"'
    job submit c sharing --np 1 --wait
    job submit c odd --np 3 --wait
    sqlite3 "$history" "SELECT $columns FROM runs WHERE id < 8" | cmp - before
    sqlite3 "$history" "UPDATE runs SET runtime = 100 WHERE class = 'c'"
    job history --out out --no-plots
    same "$(cells out/jobs.csv cores class=c)" "2 1 4"
    same "$(cells out/summary.csv core_seconds name=c) $(cells out/summary.csv rank_seconds name=c)" "700 500"
}

@test "real times stand beside the predicted ones, and feed the next simulation" {
    job history --out out --no-plots
    same "$(cells out/predictions.csv time_ratio np=4) $(cells out/predictions.csv speedup np=4)" "1.2 1.6 1 1.5"
    # On N nodes: 10 s of staging and 80 s times the real 1.5; 100 s times the profile's 1.25.
    same "$(cells out/workload.csv runtime)" "110 150 130 125 40 60 30"
    same "$(cells out/workload.csv nodes) / $(cells out/jobs.csv nodes)" "2 2 2 4 1 1 1 / 2 2 3 5 1 1 1"
    same "$(cells out/profile.csv seconds app=MG)" "100 140 80"
    # K_s is 1.5 on 1.5 times the nodes, so E is 0.
    replay=(run out/workload.csv --profile out/profile.csv --nodes 5 --fragment always --min-efficiency=-0.1 --jobs -)
    same "$(fragsim "${replay[@]}" | cells - nodes cores=4)" "3 3 3"
    # Only the third job was timed: 6 * 90 of the 2710 core-seconds.
    near "$(fragsim indicators out/jobs.csv --json | jq .overhead_coverage)" 0.199262 1e-6
}

@test "every chart is drawn, also from a stored folder and for no jobs" {
    command -v gnuplot >/dev/null || missing "no gnuplot"
    job history --out out 2>err
    same "$(cat err)$(cd out/figures && echo ./*.svg)" "./by-class.svg ./by-month.svg ./by-user.svg ./endings.svg ./predicted.svg"
    cp -r "$ROOT/tests/data/results-v1/history" .
    fragsim plot history
    # The cube root of 1.2 * 1.2 * 1.6.
    has "$(cat history/report.html)" "(3) took 1.32 times the predicted time"
    rm -r root
    has "$(job history --out none 2>&1)" "The history holds no jobs."
    has "$(cat none/report.html)" "The history holds no jobs."
}

@test "other users' jobs count as they were last seen, and a history that cannot be read is named" {
    history_of other
    mkdir -p root/broken/.fragsim
    echo 'no database' >root/broken/.fragsim/history.db
    same "$(job history --json 2>err | jq -c '.summary[0] | [.jobs, .unfinished]')" "[16,1]"
    has "$(cat err)" "broken/.fragsim/history.db: cannot use the history"
}

@test "the class file, record and request of version 1 open" {
    has "$(job submit grid x --np 512 --dry-run)" "#PBS -l solver=10"
    same "$(of h '[.state, .runtime, .program_time, .checkpoints, .exit_code]')" '["completed",30,20,1,0]'
    same "$(job serve <"$STORED/request.json" | tail -n +2 | jq -c '[.version, .runs[].job_id]')" '[1,"3"]'
}

@test "a stored receipt returns its job to the history, and one that is newer or damaged gets a warning" {
    own=$(folder_of .fragsim)
    mkdir "$own/receipts"
    sed 's/"version":\t1/"version": 2/' "$STORED/receipt" >"$own/receipts/e18e317f"
    run -0 job status
    has "$output" "e18e317f: format version 2 is newer than the 1"
    head -c 500 "$STORED/receipt" >"$own/receipts/e18e317f"
    run -0 job status
    has "$output" "e18e317f: the receipt is damaged"
    cp "$STORED/receipt" "$own/receipts/e18e317f"
    cp "$STORED/record" "$own/batch/e18e317f.0"
    same "$(of x '[.user, .class, .np, .cores_per_node, .folder, .state, .runtime]')" '["ana","c",1,2,"/scratch/ana/x","completed",30]'
}

@test "a newer version of each is refused by name" {
    sed -i 1s/1/2/ root/*/.fragsim/batch/00000008.0
    fails 1 "00000008.0:1: format version 2 is newer than the 1" job status
    sqlite3 root/*/.fragsim/history.db 'PRAGMA user_version = 2'
    fails 1 "history.db: format version 2 is newer than the 1" job history
    has "$(sed 's/: 1/: 2/' "$STORED/request.json" | job serve)" "the request's format version 2 is newer"
    printf '%s\n' '#!/bin/sh' 'cat >/dev/null; echo fragsim-answer; echo "{\"version\": 2}"' >ssh
    chmod +x ssh
    fails 1 "cluster: its format version 2 is newer" job status --host cluster --ssh ./ssh
    sed -i '1s/1/2\nnovelty: 1/' classes.yaml
    fails 1 "classes.yaml:1: format_version 2 is newer than the 1" job status
}
