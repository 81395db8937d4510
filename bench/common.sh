# shellcheck shell=bash disable=SC2034 # the scripts that source this use them
# What the benchmarks of replays share. LOGS is a folder of gzipped archive logs, and PLAIN the
# source of the baseline.
export LC_ALL=C
fragsim=$1/fragsim
measure=$1/bench/measure
logs=${LOGS:-../shared/data/swf}
plain=${PLAIN:-../shared/baseline/plain.c}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

if [ -f "$plain" ]; then
    gcc -O2 -w -o "$work/plain" "$plain"
else
    echo "No baseline at $plain: what needs it is skipped."
fi

# unpack NAME: into $work/log.swf.
unpack() {
    gzip -dc "$logs/$1"-*.swf.gz >"$work/log.swf" 2>/dev/null || { echo "$1: skipped, not in $logs" && false; }
}

# verdict NAME VALUE at-least|at-most TARGET: with two decimals, or $decimals.
verdict() {
    awk -v name="$1" -v value="$2" -v side="$3" -v target="$4" -v decimals="${decimals:-2}" 'BEGIN {
        if (value !~ /^-?[0-9.]/) { print name ": NOT MEASURED"; exit 1 }
        missed = side == "at-least" ? value < target : value > target
        printf "%-58s %8." decimals "f  (%s %s)%s\n", name, value, side, target, missed ? "  MISSED" : ""
    }'
}

# figure NAME VALUE: one that has no target.
figure() {
    printf '%-58s %8.2f\n' "$1" "$2"
}

# ratio ROUNDS COMMAND... -- COMMAND...: the first's CPU time over the second's.
ratio() {
    "$measure" "$@" | awk '{ print $1 / $3 }'
}
