#!/usr/bin/env bats
# The source tree and the set-up scripts.
load helpers

@test "includes point one way" {
    while read -r folder allowed; do
        run -0 grep -rnE '^#include "' "$ROOT/$folder"
        run -1 grep -vE "#include \"(${allowed// /|})/" <<<"$output"
    done <<'END'
base base
profiles base profiles
workloads base profiles workloads
resources base workloads resources
sched base profiles resources sched
sim base workloads resources sched sim
policies base profiles workloads resources sched sim policies include
compat resources sched sim policies
analysis base workloads resources sim analysis
study base profiles workloads resources sched sim policies analysis study
deploy base profiles workloads resources sched policies study deploy
library base policies sim study include library
plots base plots
monitor base monitor
batch base batch
npb_runner base profiles workloads monitor batch npb_runner
jobs base profiles workloads resources study batch npb_runner jobs
END
}

# These print a line "USER USED" for each use of one product file by another, without suffixes.
product_includes() {
    (cd "$ROOT" && grep -rHoE --include='*.[ch]' '^#include "[^"]*' "$@") | sed -E 's/\.[ch]:#include "/ /; s/\.h$//'
}

product_calls() {
    local source
    (cd "$ROOT" && find "$@" -name '*.c') | while read -r source; do
        [ ! -e "$BUILD/${source%.c}.o" ] || echo "${source%.c}.o"
    done | (cd "$BUILD" && xargs nm -gA) | awk -F'[: ]+' '
        { sub(/\.o$/, "", $1) }
        $(NF - 1) == "U" { callers[$NF] = callers[$NF] " " $1; next }
        { home[$NF] = $1 }
        END { for (name in home) for (i = split(callers[name], each, " "); i; i--) print each[i], home[name] }'
}

# A folder's own files may both serve and gather its subfolders, so only folders side by side count.
as_sibling_folders() {
    awk '{
        from = split($1, user, "/"); to = split($2, used, "/"); parent = ""
        for (i = 1; i < from && i < to && user[i] == used[i]; i++) parent = parent user[i] "/"
        if (i < from && i < to) print parent user[i], parent used[i]
    }'
}

@test "no circle of includes or calls joins the product's files, or its folders" {
    mapfile -t folders < <(cd "$ROOT" && find -- * -name '*.[ch]' | cut -d/ -f1 | sort -u | grep -vxE 'tests|bench|build|results')
    product_includes "${folders[@]}" >includes
    product_calls "${folders[@]}" >calls
    grep -qx 'npb_runner/launch/launch base/[a-z_/]*' includes
    grep -qx 'plots/report plots/reports/run/report' calls
    cat includes calls | tsort >files
    cat includes calls | as_sibling_folders | tsort >folders
    grep -qx monitor/store folders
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
