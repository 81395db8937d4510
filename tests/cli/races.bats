#!/usr/bin/env bats
# Two commands that write to one place at the same time.
load helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    ln -s "$ROOT/examples" examples
    for nodes in 16 22; do
        printf '%s\n' 'workload: {mix: {jobs: 20}}' "nodes: $nodes" 'share: [0, 100]' 'repeats: 3' >"$nodes.yaml"
        printf ' %s\n' 'MG Benchmark Completed.' 'Class = D' "Time in seconds = $nodes" 'Total processes = 512' \
            'Verification = SUCCESSFUL' >"$nodes.out"
    done
}

# N is 16 for one of the two, and 22 for the other. Each writes to the path that follows it.
FOLDERS=(
    'run examples/small.swf --nodes N --out'
    'sweep N.yaml --out'
    'inspect examples/sacct.txt --nodes N --out'
    'indicators examples/sacct.txt --nodes N --out'
    'calibrate --import 11=N.out --cores-per-node 48 --out'
)
[ ! -x "$BUILD/fragsim-stats" ] || FOLDERS+=('stats examples/samples.csv --min-runtime N --out')
FILES=(
    'run examples/small.swf --nodes N --jobs'
    'convert examples/sacct.txt --head N --output-format swf'
    'generate mix --seed N --out'
)

rounds() {
    if is_thorough; then seq 40; elif is_sanitized; then seq 2; else seq "$1"; fi
}

# as N WRITER ARGUMENT...
as() {
    read -ra words <<<"${2//N/$1}"
    fragsim "${words[@]}" "${@:3}" >"printed.$1" 2>"said.$1"
}

# alone WRITER ARGUMENT...: what each writes undisturbed, in 16/out and 22/out.
alone() {
    rm -rf 16 22 && mkdir 16 22
    as 16 "$1" 16/out "${@:2}"
    as 22 "$1" 22/out "${@:2}"
}

# race WRITER ARGUMENT...: out is wholly that of one who succeeded. Sets `winners`.
race() {
    local first n
    winners=()
    rm -rf out
    as 16 "$1" out "${@:2}" 3>&- &
    first=$!
    if as 22 "$1" out "${@:2}"; then winners+=(22); else has "$(cat said.22)" "choose another"; fi
    if wait $first; then winners+=(16); else has "$(cat said.16)" "choose another"; fi
    for n in "${winners[@]}"; do diff -r out "$n/out" && return; done
    echo "$1: out is not the result of any of: ${winners[*]}" && false
}

@test "of two different studies with one --out, one is refused" {
    for writer in "${FOLDERS[@]}"; do
        alone "$writer" --no-plots
        for _ in $(rounds 10); do
            race "$writer" --no-plots
            same "$writer: ${#winners[@]}" "$writer: 1"
        done
    done
}

@test "with --force the folder is wholly that of one, figures and report too" {
    for writer in "${FOLDERS[@]}"; do
        alone "$writer" --no-plots
        for _ in $(rounds 5); do race "$writer" --no-plots --force; done
    done
    alone "${FOLDERS[0]}"
    for _ in $(rounds 3); do race "${FOLDERS[0]}" --force; done
}

@test "a file is wholly that of one" {
    for writer in "${FILES[@]}"; do
        alone "$writer"
        for _ in $(rounds 5); do race "$writer"; done
    done
}

# overtaken ARGUMENT...: a run on 16 nodes has looked at out, and waits for a reader of its
# schedule while one with these arguments writes there. Sets `code`.
overtaken() {
    rm -rf out pipe && mkfifo pipe
    fragsim run examples/small.swf --nodes 16 --no-plots --force --out out --jobs pipe >/dev/null 2>said 3>&- &
    await test -d out
    fragsim run examples/small.swf --no-plots --out out "$@"
    cat pipe >/dev/null
    code=0
    wait $! || code=$?
}

@test "--force does not replace what was made after it began, and the same study may overlap" {
    overtaken --nodes 22
    same "$code $(cells out/summary.csv nodes)" "1 22"
    has "$(cat said)" "another fragsim wrote a different study here meanwhile"
    overtaken --nodes 16
    same "$code $(cells out/summary.csv nodes)" "0 16"
}

@test "--force does not take a folder from a sweep that is at work" {
    study 'workload: {mix: {jobs: 1000}}' 'nodes: 16' 'repeats: 1000000'
    fragsim sweep study.yaml --out out --threads 1 3>&- &
    await test -s out/work/all.runs
    kill -s STOP $!
    run fragsim run examples/small.swf --out out --force
    kill -s KILL $!
    same "$status" 1
    has "$output" "another fragsim is writing here"
    [ -s out/work/all.runs ]
}
