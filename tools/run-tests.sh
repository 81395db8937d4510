#!/usr/bin/env bash
# usage: run-tests.sh BUILD [--quick | NAME...]
# Runs the unit tests and the command tests against a build, or only those named (`swf` is
# tests/unit/test_swf.c, `sweep` is tests/cli/sweep.bats, `python_gym` is in tests/python),
# and ends on the count.
set -u
cd "$(dirname "$0")/.." || exit
BUILD=$(cd "$1" && pwd) || exit
export BUILD
shift
# A sanitizer's report must not pass for the exit code of bad input.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 TSAN_OPTIONS=exitcode=99

# A suite that hangs must fail with what it has printed, and not hold up the rest. 0 is no limit.
[ "${FRAGSIM_SLOW_TESTS:-}" = 1 ] && usual_limit=0 || usual_limit=600
export SUITE_SECONDS=${SUITE_SECONDS:-$usual_limit}

run_suite() {
    local limited=(timeout --foreground --verbose --kill-after 10 "$SUITE_SECONDS")
    echo "# $1"
    TIMEFORMAT='# took %1R s, and %1U + %1S s of CPU'
    time case $1 in
    *.c) CMOCKA_MESSAGE_OUTPUT=TAP "${limited[@]}" "$BUILD/${1%.c}" ;;
    *.py) "${limited[@]}" tools/python.sh "$BUILD" tests/python/tap.py "$1" ;;
    *) "${limited[@]}" bats --tap "$1" ;;
    esac || echo "not ok - $1 ended with status $?"
}

# What --quick leaves out: the suites that start servers or MPI, wait, compile, or read much.
slow=(calibrate calibrate_pairs cluster install jobs kernels library limits long_queues manual monitor mpi_timer published quotas real_logs
    optimize optimize_slurm resume servers staging studies submit_slurm)

is_chosen() {
    if [ "${2:-}" = --quick ]; then [[ " ${slow[*]} " != *" $1 "* ]]; else [[ $# == 1 || " ${*:2} " == *" $1 "* ]]; fi
}

suites=()
for suite in tests/unit/test_*.c tests/python/test_*.py tests/cli/*.bats; do
    name=$(basename "${suite%.*}")
    is_chosen "${name#test_}" "$@" && suites+=("$suite")
done

longest_first() {
    awk -v longest=' jobs servers ' '{ name = $0; gsub(/.*\/|\..*/, "", name); print !index(longest, " " name " "), $0 }' |
        sort | cut -d' ' -f2
}

# Suites run side by side, one more than there are cores, since many wait. The longest go first and the
# unit tests last, so that the short ones fill the end. Each log is shown whole, in order.
logs=$(mktemp -d)
trap 'rm -r "$logs"' EXIT
export -f run_suite
# shellcheck disable=SC2016 # for the inner shell
printf '%s\n' "${suites[@]}" | longest_first | xargs -P $(($(nproc) + 1)) -I{} bash -c 'run_suite "$1" >"$2/${1##*/}" 2>&1 </dev/null' - {} "$logs"

for suite in "${suites[@]}"; do cat "$logs/${suite##*/}"; done | awk '
    /^1\.\.|^# (not )?ok - / { next }
    /^# tests\// { failed_here = 0 }
    /^not ok - / && failed_here { next }
    /^(not )?ok .*# (skip|SKIP)/ { skipped++; sub(/^not /, ""); print; next }
    /^ok / { passed++ }
    /^not ok / { failed++; failed_here++ }
    { print }
    END {
        printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
        exit failed || !passed
    }'
