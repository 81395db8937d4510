# shellcheck shell=bash
# What the command tests share. Each test runs in an empty folder of its own.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
BUILD=${BUILD:-$ROOT/build}
SHARED=${SHARED:-$ROOT/../shared}
PATH=$BUILD:$PATH

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

needs_shared() {
    [ -d "$SHARED/data" ] || skip "no real data in ../shared"
}

# missing REASON: a package or a server is not there. CI installs them all, so there it is a fault.
missing() {
    [ "${CI:-}" = true ] || skip "$1"
    echo "$1" && false
}

# silent COMMAND...: it succeeds and prints nothing, on either stream.
silent() {
    local said
    said=$("$@" 2>&1) || { printf 'status %s from %s:\n%s\n' $? "$*" "$said" && return 1; }
    [ -z "$said" ] || { printf 'unwanted output from %s:\n%s\n' "$*" "$said" && false; }
}

without_output() { "$@" >/dev/null; }

# no_warnings COMMAND...: it succeeds and prints nothing on stderr.
no_warnings() { silent without_output "$@"; }

# never_prints PATTERN COMMAND...: it succeeds and prints something, but no line that matches.
never_prints() {
    local said code=0
    said=$("${@:2}") || { echo "status $? from ${*:2}" && return 1; }
    [ -n "$said" ] || { echo "nothing from ${*:2}" && return 1; }
    grep -E -- "$1" <<<"$said" || code=$?
    ((code == 1)) || { echo "unwanted \"$1\" from ${*:2}" && false; }
}

# same ACTUAL EXPECTED. Two commands that fail both print nothing, so nothing is never the same.
same() {
    [ -n "$1$2" ] || { echo "got nothing and expected nothing; use silent for that" && return 1; }
    [ "$1" = "$2" ] || { printf 'got:      %s\nexpected: %s\n' "$1" "$2" && false; }
}

# near ACTUAL EXPECTED TOLERANCE
near() {
    awk -v a="$1" -v b="$2" -v t="$3" 'BEGIN { exit !(a != "" && a - b <= t && b - a <= t) }' ||
        { echo "$1 is not within $3 of $2" && false; }
}

# has TEXT PART, however the text is wrapped
has() {
    [[ $(tr -s ' \n' ' ' <<<"$1") == *"$2"* ]] || { printf 'no "%s" in:\n%s\n' "$2" "$1" && false; }
}

lacks() {
    [[ $1 != *"$2"* ]] || { printf 'unwanted "%s" in:\n%s\n' "$2" "$1" && false; }
}

# fails CODE MESSAGE ARGUMENT...: fragsim ends so, says that, and prints no result.
fails() {
    local code=0
    fragsim "${@:3}" >"$BATS_TEST_TMPDIR/.out" 2>"$BATS_TEST_TMPDIR/.err" || code=$?
    has "$(cat "$BATS_TEST_TMPDIR/.err")" "$2" && same "$code" "$1" && [ ! -s "$BATS_TEST_TMPDIR/.out" ]
}

# cells FILE COLUMN [COLUMN=VALUE]...: a column of a CSV file without quotes, on one line.
cells() {
    awk -F, -v wanted="$2" -v filters="${*:3}" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; if (!(wanted in at)) exit 1; next }
        { for (i = split(filters, each, " "); i; i--) { split(each[i], f, "="); if ($at[f[1]] != f[2]) next } }
        { printf "%s%s", n++ ? " " : "", $at[wanted] }' "$1"
}

# job_table ROW...: writes jobs.csv from rows of id,submit,cores,runtime,estimate.
job_table() {
    printf '%s\n' job_id,submit,cores,runtime,estimate "$@" >jobs.csv
}

# starts ARGUMENT...: each job's start in a replay of jobs.csv.
starts() {
    fragsim run jobs.csv --jobs - "$@" | cells - starting_time
}

# study LINE...: writes study.yaml.
study() {
    printf '%s\n' "$@" >study.yaml
}

# always_study: writes study.yaml, the original design in the mode always alone.
always_study() {
    sed 's/^fragment:.*/fragment: always/' "$ROOT/examples/original.yaml" >study.yaml
}

needs_mpi() {
    [[ -x $BUILD/fragsim-rank && -x $BUILD/fragsim-kernels ]] || missing "built without MPI, hwloc or libpfm4"
    (($(nproc) >= 2)) || skip "one core cannot emulate two nodes"
}

# await COMMAND...: until it succeeds, for half a minute at most.
await() {
    local try
    for ((try = 0; try < 600; try++)); do
        "$@" && return
        sleep 0.05
    done
    echo "never true: $*" && false
}

# timed FOLDER FILTER: jq's filter on each timed run of a calibration, on one line.
timed() {
    jq -rc "select(.kind == \"timed\") | $2" "$1/runs.jsonl" | paste -sd' '
}

# open_closed_pipe: sets $pipe to the descriptor of a pipe that nobody reads.
open_closed_pipe() {
    local fifo reader
    fifo=$(mktemp -u -p "$BATS_TEST_TMPDIR")
    mkfifo "$fifo"
    # shellcheck disable=SC2034,SC2094 # opening to write would wait if there were no reader yet
    exec {reader}<>"$fifo" {pipe}>"$fifo"
    exec {reader}<&-
    rm "$fifo"
}

has_ended() {
    ! ps -o stat= -p "$1" | grep -q '^[^Z]'
}

is_sanitized() {
    grep -q -e -fsanitize= "$BUILD/config"
}

runs_slow_tests() {
    is_thorough || ! is_sanitized
}

# For tests whose code smaller ones reach too.
too_slow_to_sanitize() {
    runs_slow_tests || skip "too slow under a sanitizer"
}

# is_thorough: whether the slowest tests take their full sizes.
is_thorough() {
    [ "${FRAGSIM_SLOW_TESTS:-}" = 1 ]
}
