#!/usr/bin/env bats
# The source tree and the set-up scripts.
load helpers

@test "includes point one way" {
    while read -r folder allowed; do
        run -0 grep -rnE '^#include "' "$ROOT/$folder"
        run -1 grep -vE "#include \"(${allowed// /|})/" <<<"$output"
    done <<'END'
base base
workloads base profiles workloads
profiles base profiles workloads
resources base workloads resources
sched base profiles resources sched
sim base workloads resources sched sim
policies base workloads resources sched sim policies
analysis base workloads resources sim study analysis
study base profiles workloads resources sched sim policies analysis study
plots base plots
monitor base monitor
batch base batch
npb_runner base profiles workloads monitor batch npb_runner
jobs base profiles workloads resources policies study batch npb_runner jobs
END
}

@test "the files of jobs/ and batch/ form no circle" {
    cd "$ROOT"
    run -0 grep -rE '^#include "' jobs batch
    sed -E 's/\.[ch]:#include "/ /; s/\.h"$//' <<<"$output" | tsort >/dev/null
}

@test "the library has no global state, and neither prints nor exits" {
    ! is_sanitized || skip "a sanitizer adds its own state"
    never_prints ' O \.t?(bss|data)(\.rel|\.rel\.local)?\s' objdump -t "$BUILD/libfragsim.a"
    never_prints '\<(exit|printf|puts|stdout|stderr|perror|tzset|setlocale)\>' nm -u "$BUILD/libfragsim.a"
}

# A machine with a compiler and the headers, but neither gnuplot nor the test tools.
pretend_machine() {
    mkdir bin
    printf '#!/bin/sh\necho %s\n' "$1" >bin/id
    printf '#!/bin/sh\nexit 0\n' >bin/cc
    for tool in "${@:2}"; do
        printf '#!/bin/sh\necho "%s $*" >>calls\n' "$tool" >"bin/$tool"
    done
    chmod +x bin/*
    ln -s "$(command -v env)" bin/env
}

packages() {
    env -u CC PATH="$PWD/bin" "$ROOT/tools/packages.sh" "$@"
}

@test "set-up installs only what is lacking, and says which" {
    pretend_machine 0 apt-get sudo
    silent packages build
    [ ! -e calls ]
    same "$(packages build run)" "Installing: gnuplot-nox"
    same "$(tail -n 1 calls)" "apt-get install -y -qq --no-install-recommends gnuplot-nox"
}

@test "set-up goes through sudo when not root" {
    pretend_machine 1000 apt-get sudo
    packages run
    same "$(cut -d' ' -f1 calls | xargs)" "sudo sudo"
}

@test "elsewhere set-up names the packages, and stops only for essential ones" {
    pretend_machine 1000
    run -0 packages build run
    has "$output" "gnuplot-nox"
    run -1 packages test
    has "$output" "bats jq"
}

@test "no circle of calls or includes joins the files of plots/" {
    cd "$ROOT"
    mapfile -t sources < <(find plots -name '*.c')
    (cd "$BUILD" && nm -gA "${sources[@]/%.c/.o}") | awk -F'[: ]+' '
        $(NF - 1) == "U" { callers[$NF] = callers[$NF] " " $1; next }
        { home[$NF] = $1 }
        END { for (name in home) for (i = split(callers[name], each, " "); i; i--) print each[i], home[name] }' >"$BATS_TEST_TMPDIR/calls"
    grep -r '^#include "plots/' plots | sed -E 's/\.[ch]:#include "/.o /; s/\.h"/.o/' >"$BATS_TEST_TMPDIR/includes"
    grep -q '^plots/report.o plots/reports/run/report.o$' "$BATS_TEST_TMPDIR/calls"
    cat "$BATS_TEST_TMPDIR"/{calls,includes} | tsort >/dev/null
}
