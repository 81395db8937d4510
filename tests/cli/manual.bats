#!/usr/bin/env bats
# The manual and the help, against the product.
load helpers

COMMANDS=(advise deploy audit run sweep fit plot inspect convert generate indicators profile calibrate monitor stats)

@test "every command has help, and its examples work" {
    too_slow_to_sanitize
    ln -s "$ROOT/examples" examples
    has "$(fragsim --version)" "fragsim 0."
    for command in "" "${COMMANDS[@]}"; do
        fragsim ${command:+"$command"} --help | sed -n 's/^  \(fragsim .*\)/\1/p' >examples.sh
        [ -s examples.sh ]
        bash -e -o pipefail examples.sh
    done
}

# Those that need a job to be there are run by jobs.bats.
@test "the commands of job have help, whose examples work, and the manual names their options and keys" {
    [ -x "$BUILD/fragsim-job" ] || missing "built without SQLite"
    ln -s "$ROOT/examples" examples
    for command in "" submit optimize status history serve; do
        fragsim job ${command:+"$command"} --help | sed -n 's/^  \(fragsim .*\)/\1/p' >examples.sh
        [ -s examples.sh ]
        bash -e -o pipefail examples.sh
    done
    {
        for command in submit optimize status cancel fetch history; do fragsim job "$command" --help | grep -oE '^  --[a-z-]+'; done
        head -qn 1 results/history/{summary,predictions}.csv | tr , '\n'
    } | while read -r name; do
        grep -qE -- "\`${name}[\` ]" "$ROOT"/docs/{job*,optimize,commands}.md || echo "$name"
    done >missing
    silent cat missing
}

@test "the manual's commands work" {
    too_slow_to_sanitize
    needs_mpi
    ln -s "$ROOT/examples" examples
    ln -s "$BUILD" build
    for page in "$ROOT/README.md" "$ROOT"/docs/*.md; do
        sed -n '/^\x60\{3\}sh/,/^\x60\{3\}/p' "$page" | grep -E '^(build/)?fragsim |^mpirun |^printf ' >>commands.sh || true
    done
    [ "$(wc -l <commands.sh)" -ge 30 ]
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 bash -e -o pipefail <(awk '!seen[$0]++' commands.sh)
}

@test "the manual names every option and every output key" {
    too_slow_to_sanitize
    fragsim sweep "$ROOT/examples/original.yaml" --no-plots --out out
    fragsim run "$ROOT/examples/small.swf" --no-plots --out one
    fragsim inspect "$ROOT/examples/sacct.txt" --no-plots --out facts
    {
        for command in "${COMMANDS[@]}"; do fragsim "$command" --help | grep -oE '^  --[a-z-]+'; done
        head -qn 1 out/*.csv one/*.csv facts/*.csv | tr , '\n' | sed -E 's/^(off|makespan|turnaround|wait|bounded_slowdown)_//; s/_[1-9]$//' |
            sed -E 's/^(fragmented|other|single|small|medium|large|huge)_(jobs|mean_.*)/\2/' | grep -vx time
    } | sort -u >names
    while read -r name; do
        grep -qE -- "\`${name}[\` ]" "$ROOT"/docs/*.md || echo "$name"
    done <names >missing
    silent cat missing
}

# --help ends a command once the options before it have been read.
@test "those that need a cluster or a server are taken as they are written" {
    sed -nE '/^\x60{3}sh/,/^\x60{3}/d; /^\x60{3}/,/^\x60{3}/s/^(\$ )?(fragsim [^#]*).*/\2 --help/p' "$ROOT"/docs/*.md >commands.sh
    [ "$(wc -l <commands.sh)" -ge 10 ]
    bash -e commands.sh >/dev/null
}

@test "the README leads to every page of the manual" {
    for page in "$ROOT"/docs/*.md; do has "$(cat "$ROOT/README.md")" "(docs/${page##*/})"; done
}

@test "the manual's links lead somewhere" {
    too_slow_to_sanitize
    cd "$ROOT"
    grep -oE '\]\([^)]+\)' README.md docs/*.md ./*/README.md | sed -E 's/:\]\(/ /; s/\)$//' | while read -r page link; do
        [[ $link != https://* ]] || continue
        [[ $link != '#'* ]] || link=${page##*/}$link
        file=$(dirname "$page")/${link%#*}
        [[ -e $file && ($link != *'#'* ||
            $(sed -n 's/^#\+ //p' "$file" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' | grep -cx -- "${link#*#}") != 0) ]] || echo "$page: $link"
    done >"$BATS_TEST_TMPDIR/broken"
    silent cat "$BATS_TEST_TMPDIR/broken"
}

# check_on_a_site POLICY: job 3 may pass job 2, but must wait for job 1's licence, and job 5 passes both.
check_on_a_site() {
    mkdir -p site
    printf '%s\n' 'nodes: [{count: 2, cpu: {cores: 1}}, {count: 1, cpu: {cores: 2}}]' 'resources: {name: a, count: 1}' >site/cluster.yaml
    printf '%s\n' job_id,submit,cores,runtime,resources 1,0,1,100,a 2,1,4,50, 3,2,1,500,a 5,3,1,10, >site/jobs.csv
    same "$(cd site && starts --cluster cluster.yaml --policy "$1")" "0 100 150 3"
}

# What was written with the released names gives the schedules of the built-in rules that it copies.
check_released_extensions() {
    local log=("$ROOT/examples/small.swf" --cores-per-node 8 --jobs -) mode
    check_on_a_site released-small-first
    for mode in off idle adaptive; do
        fragsim run "${log[@]}" --fragment $mode --policy easy >expected
        fragsim run "${log[@]}" --fragment $mode --policy released-easy | cmp - expected
        fragsim run "${log[@]}" --fragment $mode --policy small-first --order laf >expected
        fragsim run "${log[@]}" --fragment $mode --policy released-small-first --order released-laf | cmp - expected
    done
    # With exact estimates nothing ends early, so conservative never moves a reservation either.
    fragsim run "${log[@]}" --estimates exact --policy conservative | cut -d, -f1,7 >expected
    fragsim run "${log[@]}" --estimates exact --policy released-planner | cut -d, -f1,7 | cmp - expected
}

# The objects that are there serve again, whatever their flags, so only what the change touches is compiled.
rebuild() {
    mkdir build && cp -a "$BUILD/config" build
    [ ! "$BUILD" -ef "$ROOT/build" ] || (cd "$ROOT" && find build -name '*.[od]' ! -path 'build/*san/*' ! -path 'build/tests/*' \
        -exec cp -a --parents -t "$BATS_TEST_TMPDIR" {} +)
    echo '#!/bin/sh' >tools/configure.sh # it would note the other flags, and so have everything built again
    env -u MAKEFLAGS -u BUILD make -s -j2 build/fragsim BUILD=build CFLAGS='-O0 -Werror'
}

@test "the manual's new policy and order build and work" {
    too_slow_to_sanitize
    cp -a "$ROOT"/{Makefile,analysis,base,batch,cli,compat,deploy,include,jobs,library,monitor,npb_runner,plots,policies,profiles,python,resources,sched,sim,study,tools,workloads} .
    awk '/^\x60\x60\x60c/ { getline; file = $2 } /^\x60\x60\x60$/ { file = "" } file { print >>file }' "$ROOT/docs/extending.md"
    grep -oE '(POLICY|ORDER)\([a-z_]+\)' "$ROOT/docs/extending.md" >lines
    cp "$ROOT"/tests/data/extensions-v1/*.c policies
    printf '%s\n' 'POLICY(released_'{small_first,easy,planner}')' 'ORDER(released_laf)' >>lines
    sed -i '/^MODE(off)/{r lines
}' policies/list.h
    rebuild
    # Job 3 is small enough to pass job 2, and job 4 is not.
    job_table 1,0,1,100,100 2,1,4,50,50 3,2,1,500,500 4,3,2,10,10
    PATH=$PWD/build:$PATH
    same "$(starts --nodes 4 --policy small-first)" "0 502 2 552"
    same "$(starts --nodes 4 --policy fcfs --order laf)" "0 502 2 552"
    check_on_a_site small-first
    check_released_extensions
    # Changed code must not be given the runs that the old code made.
    study 'workload: {trace: jobs.csv}' 'nodes: 4'
    "$BUILD/fragsim" sweep study.yaml --no-plots --out out
    same "$(fragsim sweep study.yaml --no-plots --out out --json | jq .kept_runs)" 0
}
