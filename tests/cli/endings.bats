#!/usr/bin/env bats
# A full disk, a read-only folder, a closed pipe and Ctrl-C, in each of the simulator's commands that writes.
# Those of calibrate's runs, job, monitor and stats are tested with them.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    ln -s "$ROOT/examples" examples
    study 'workload: {mix: {jobs: 20}}' 'nodes: [16, 22]' 'share: [0, 50, 100]' 'repeats: 3'
    printf ' %s\n' 'MG Benchmark Completed.' 'Class = D' 'Time in seconds = 35.8' 'Total processes = 512' \
        'Verification = SUCCESSFUL' >mg.out
}

# Each writes to the path that follows it.
WRITERS=(
    'run examples/small.swf --no-plots --out'
    'run examples/small.swf --jobs'
    'sweep study.yaml --no-plots --out'
    'fit examples/sacct.txt --no-plots --out'
    'inspect examples/sacct.txt --no-plots --out'
    'indicators examples/sacct.txt --no-plots --out'
    'convert examples/sacct.txt --output-format swf'
    'generate lublin --out'
    'calibrate --import 11=mg.out --import 12=mg.out --cores-per-node 48 --no-plots --out'
)

# on_own_disk FUNCTION [ARGUMENT]...: with `disk` a small file system that only it sees.
on_own_disk() {
    unshare --mount true 2>/dev/null || skip "needs root, to mount a small disk"
    mkdir -p disk
    unshare --mount bash -ec "$(declare -f "$1" fails has same silent); mount -t tmpfs -o size=8m none disk; \"\$@\"" - "$@"
}

# refused_and_mended FAULT MESSAGE WRITER...: it leaves no new file, harms no old one, and works once there is room.
refused_and_mended() {
    for writer in "${@:3}"; do
        read -ra words <<<"$writer"
        fragsim "${words[@]}" disk/old >/dev/null 2>&1
        rm -rf before && cp -r disk before
        if [ "$1" = full ]; then cat /dev/zero >disk/ballast 2>/dev/null || true; else mount -o remount,ro disk; fi
        fails 1 "$2" "${words[@]}" disk/new
        fails 1 "$2" "${words[@]}" disk/old
        same "$writer: $(diff -r -x ballast before disk)" "$writer: "
        mount -o remount,rw disk
        rm -f disk/ballast
        fragsim "${words[@]}" disk/new >/dev/null 2>&1
        rm -r disk/*
    done
}

@test "a full disk ends each with an error, and changes nothing" {
    on_own_disk refused_and_mended full "No space left on device" "${WRITERS[@]}"
}

@test "so does a read-only folder" {
    on_own_disk refused_and_mended read-only "Read-only file system" "${WRITERS[@]}"
}

redraw_without_room() {
    fragsim run examples/small.swf --out disk/out >/dev/null
    cp -r disk/out before
    cat /dev/zero >disk/ballast 2>/dev/null || true
    fails 1 "disk/out/" plot disk/out
    silent diff -r before disk/out
    mount -o remount,ro disk
    fails 1 "Read-only file system" plot disk/out
}

@test "plot leaves the old figures and report whole" {
    on_own_disk redraw_without_room
}

# The disk has room for the sources of the figures, and then for ever more of the pictures.
draw_into_little_room() {
    local pages file
    fragsim run examples/small.swf --figure-format png,pdf --out whole >/dev/null
    for pages in 2 12 30; do
        rm -rf disk/*
        cp -r whole disk/out
        rm disk/out/report.html disk/out/figures/*.{svg,png,pdf}
        head -c $((pages * 4096 + 32768)) /dev/zero >disk/room
        cat /dev/zero >disk/ballast 2>/dev/null || true
        rm disk/room
        fails 1 "No space left on device" plot disk/out --figure-format png,pdf
        for file in $(cd disk/out && find . -type f); do
            case $file in
            *.pdf) same "$(tail -n 1 "disk/out/$file")" %%EOF ;; # it holds the time
            *) cmp "disk/out/$file" "whole/$file" ;;
            esac
        done
    done
}

@test "a disk that fills while the figures are drawn leaves none cut" {
    on_own_disk draw_into_little_room
}

@test "nor does a limit on the size of files" {
    fragsim run examples/jobs.csv --nodes 24 --cores-per-node 48 --no-plots --out out
    run -1 env --ignore-signal=XFSZ prlimit --fsize=24576 fragsim plot out --figure-format png
    has "$output" "gnuplot"
    silent find out -name '*.png' -o -name '*.svg'
}

@test "a closed pipe ends each as it ends any filter, with its files whole" {
    local code pipe
    for writer in "${WRITERS[@]}" 'run examples/small.swf --jobs - --no-plots --out'; do
        read -ra words <<<"$writer"
        rm -rf whole piped && mkdir whole piped
        fragsim "${words[@]}" whole/out >printed 2>/dev/null
        open_closed_pipe
        code=0
        env --default-signal=PIPE fragsim "${words[@]}" piped/out 1>&"$pipe" 2>/dev/null || code=$?
        same "$code" "$([ -s printed ] && echo 141 || echo 0)"
        silent diff -r -x work whole piped
    done
}

@test "Ctrl-C while each reads says so, and leaves the old results" {
    local code
    mkfifo slow
    for writer in "${WRITERS[@]}"; do
        [[ $writer =~ examples/[a-z.]+|study.yaml|mg.out ]] || continue
        read -ra words <<<"$writer"
        fragsim "${words[@]}" out >/dev/null 2>&1
        cp -r out before
        read -ra words <<<"${writer/"${BASH_REMATCH[0]}"/slow}"
        env --default-signal=INT fragsim "${words[@]}" out 2>said 3>&- &
        { kill -INT $!; } >slow
        code=0
        wait $! || code=$?
        same "$code $(xargs <said)" "130 fragsim: interrupted"
        diff -r before out
        rm -r before out
    done
}
