#!/usr/bin/env bats
# libfragsim as it is installed, from programs outside the checkout.
load helpers

setup_file() {
    (cd "$ROOT" && packaging/install.sh "$BUILD" "" "$BATS_FILE_TMPDIR/first")
    mv "$BATS_FILE_TMPDIR"/{first,moved}
    export PKG_CONFIG_PATH=$BATS_FILE_TMPDIR/moved/lib/pkgconfig LD_LIBRARY_PATH=$BATS_FILE_TMPDIR/moved/lib
}

# compile FILE: with the library's own compiler and flags, which may name a sanitizer.
compile() {
    command -v pkg-config >/dev/null || missing "needs pkg-config"
    # shellcheck disable=SC2046 # these are lists of words
    $(sed -n 3p "$BUILD/config") -std=c99 -Wall -Wextra -Wpedantic -Werror "$1" -o "$(basename "$1" .c)" \
        $(pkg-config --cflags --libs fragsim)
}

@test "the library gives the command's summary, schedule and warnings" {
    compile "$ROOT/tests/data/library/replay.c"
    ln -s "$ROOT/examples" examples
    fragsim fit examples/sacct.txt --no-plots --out fit
    while read -ra words; do
        ./replay summary "${words[@]}" >ours.json 2>warnings
        fragsim run "${words[@]}" --fairness --json 2>said | cmp - ours.json
        sed 's/^fragsim: warning: //' said | cmp - warnings
        ./replay schedule "${words[@]}" >ours.csv
        fragsim run "${words[@]}" --jobs - | cmp - ours.csv
    done <<'END'
examples/small.swf
examples/small.swf --nodes 4 --cores-per-node 8 --policy conservative --fragment adaptive --head 300
examples/small.swf --cores-per-node 16 --fragment coschedule --pairs examples/pairs.csv
examples/jobs.csv --nodes 32 --cores-per_node 48 --fragment always --speedup-scale 0.5
examples/hybrid.csv --cluster examples/cluster.yaml --events examples/events.csv --mtbf 30d --fragment idle
fit --max-time 1d
END
}

@test "the manual's programs build and work" {
    awk '/^\x60\x60\x60c/ { getline; file = $2 } /^\x60\x60\x60$/ { file = "" } file { print >>file }' "$ROOT/docs/library.md"
    compile waits.c
    compile fcfs.c
    # On 4 nodes the waits are 0, 99 and 148 s, unless job 3 may pass job 2.
    echo '; MaxProcs: 4' >log.swf
    printf '%s %s -1 %s %s -1 -1 -1 -1 -1 1 -1 -1 -1 -1 -1 -1 -1\n' 1 0 100 2 2 1 50 4 3 2 10 1 >>log.swf
    same "$(./waits log.swf | xargs)" "fcfs: 82.3 s easy: 33.0 s"
    same "$(./fcfs log.swf | jq .mean_wait)" "$(fragsim run log.swf --policy fcfs --json | jq .mean_wait)"
}

@test "the library has its soname and version, and can neither print, exit, fork nor handle a signal" {
    has "$(objdump -p "$LD_LIBRARY_PATH/libfragsim.so")" "SONAME libfragsim.so.0"
    same "fragsim $(pkg-config --modversion fragsim)" "$(fragsim --version)"
    never_prints '\<(_?exit|printf|puts|stdout|stderr|perror|signal|sigaction|fork|posix_spawnp?|setlocale)\>' \
        nm -Du "$LD_LIBRARY_PATH/libfragsim.so"
}
