#!/usr/bin/env bats
# `fragsim job optimize` on a real Slurm, with the manual's example.
load helpers
load job_helpers

fragsim() { "$SLURM/enter" fragsim "$@"; }

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    needs_job
    too_slow_to_sanitize
    { [ "$(id -u)" = 0 ] && hash slurmctld slurmd munged 2>/dev/null; } ||
        missing "a private Slurm needs root and the packages of 'make deps'"
    SLURM=$(mktemp -d)
    RIG_NODES=4 RIG_CORES=10 RIG_SETTINGS="MinJobAge=3600
SchedulerParameters=batch_sched_delay=0,sched_interval=1" \
        "$ROOT/tests/support/slurm.sh" start "$SLURM"
    cp -r "$ROOT/examples/optimize" .
    sed -i "s|^root:.*|root: $PWD/root|" optimize/classes.yaml
    OPTIONS=(optimize/drag.awk --classes optimize/classes.yaml --np 1 --json
        --param angle=-5:15 --param flap=0:40 --param sweep=0:45 --param paint=1:9:int)
}

teardown() {
    [ -n "${SLURM:-}" ] || return 0
    "$ROOT/tests/support/slurm.sh" stop "$SLURM"
    rm -rf "$SLURM"
}

has_reached() { [ -e "$(folder_of "$1")" ] || has_ended "$2"; }

# kill_at NAME RUN: starts it, and kills it as soon as that run's folder is there.
kill_at() {
    local try code=0
    "$SLURM/enter" fragsim job optimize wing "$1" "${OPTIONS[@]}" >/dev/null 3>&- &
    for ((try = 0; try < 10; try++)); do
        if await has_reached "$1-$2" $!; then break; fi
    done
    kill -9 $!
    wait $! || code=$?
    same "$code" 137
}

outcome() { jq 'del(.. | .job_id?, .folder?, .name?)' "$1"; }

@test "it finds the least drag to 1%, ranks the paint last, and gives the same after kill -9" {
    local budget=60 kills=(41) run
    if is_thorough; then budget=150 kills=(1 41 71 72 121); else OPTIONS+=(--design 30); fi
    OPTIONS+=(--budget "$budget")
    # The last run waits, so that the search cannot end before it is killed.
    echo "    stage_in: until [ %j != cut-$budget ] || [ -e $PWD/go ]; do sleep 0.1; done" >>optimize/classes.yaml
    for run in "${kills[@]}"; do kill_at cut "$run"; done
    touch go
    fragsim job optimize wing cut "${OPTIONS[@]}" >cut.json
    near "$(jq .best.value cut.json)" 20 0.2
    same "$(jq -r '.sensitivity | [first, last] | map(.parameter) | join(" ")' cut.json)" "angle paint"
    jq -e 'any(.runs[]; .state == "failed") and
        all(.runs[]; (.state == "failed") == (.parameters | .angle + .flap / 4 > 18))' cut.json
    same "$("$SLURM/enter" squeue -hr -t all | wc -l)" "$budget"
    fragsim job optimize wing whole "${OPTIONS[@]}" >whole.json
    diff <(outcome cut.json) <(outcome whole.json)
}
