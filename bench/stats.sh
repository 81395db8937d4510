#!/usr/bin/env bash
# usage: stats.sh BUILD
# CPU time and peak memory of `stats` on up to ten million samples; docs/stats.md has the method.
set -euo pipefail
export LC_ALL=C no_proxy=127.0.0.1
# shellcheck source=tests/support/servers.sh
source "$(dirname "$0")/../tests/support/servers.sh"
build=$1
work=$(mktemp -d)
trap 'stop_server "$work/victoria" KILL; stop_server "$work/influx" KILL; rm -r "$work"' EXIT

# row NAME SOURCE MILLIONS
row() {
    local figures
    figures=$("$build/bench/measure" 1 "$build/fragsim" stats "$2" --json 2>"$work/said")
    awk -v name="$1" -v n=$(($3 * 1000000)) -v bound="$(grep -oE '[0-9.]+%' "$work/said" || echo exact)" '{
        printf "%-9s %10d %8.2f %14.2f %8.0f %10s%s\n", name, n, $1, 1e6 * $1 / n, $2 / 1e6, bound, ($2 >= 200e6 ? "  MISSED" : "")
    }' <<<"$figures"
}

# server_row NAME: the first million samples, pushed and read back.
server_row() {
    local url
    "start_$1" "$work/$1"
    url=$(server_url "$work/$1")
    curl -s -o /dev/null "$url/query" -d 'q=CREATE DATABASE fragsim'
    "$build/tests/rigs/replay" "$work/million.db" push "$url" "$work/spool"
    curl -s -o /dev/null "$url/internal/force_flush"
    row "$1" "$url" 1
    cmp <("$build/fragsim" stats "$url" --json 2>&1) <("$build/fragsim" stats "$work/million.db" --json 2>&1)
    stop_server "$work/$1"
}

# join_row MILLIONS: jobs of 100 samples each, on 2 nodes, and a dump that has them all.
join_row() {
    local figures
    mawk -v jobs=$(($1 * 10000)) -v dump="$work/sacct.txt" 'BEGIN {
        print "JobID|User|Submit|Start|ElapsedRaw|NNodes|NCPUS|JobName" >dump
        print "format_version,time,kind,node,job,app,xtask,cpu_seconds,memory_stall_share"
        for (job = 1; job <= jobs; job++) {
            start = 1740000000 + 60 * job
            printf "%d|user%d|%d|%d|600|2|10|name%d\n", job, job % 7, start, start, job % 1000 >dump
            for (i = 0; i < 100; i++)
                printf "1,%d,process,n%d,%d,app%d,1,59,0.%d\n", start + 60 * int(i / 10), (job + i % 2) % 500, job, job % 40, job % 40
        }
    }' >"$work/jobs.csv"
    figures=$("$build/bench/measure" 1 "$build/fragsim" stats "$work/jobs.csv" --sacct "$work/sacct.txt" --no-plots --force --out "$work/joined")
    awk -v n=$(($1 * 1000000)) '{ printf "%-9s %10d %8.2f %14.2f %8.0f\n", "joined", n, $1, 1e6 * $1 / n, $2 / 1e6 }' <<<"$figures"
    rm "$work/jobs.csv"
}

# A million samples of 48 processes and 40 applications, with 8 metrics of 6 random digits.
mawk 'BEGIN {
    srand(1)
    print "format_version,time,kind,node,slot,app,user,occupancy,xtask,runtime,cpu_seconds,resident_mib,cpi,memory_stall_share,memory_gb_s"
    for (i = 0; i < 1000000; i++) {
        app = int(40 * rand())
        printf "1,%d,process,n1,%d,app%d,user%d,%.6g,%d,%d,%.6g,%.6g,%.6g,%.6g,%.6g\n", 1740000000 + int(i / 48), i % 48, app,
            app % 7, rand(), 1 + app % 4, i / 48, rand(), 100 + 9000 * rand(), 0.3 + 3 * rand(), rand(), 10 * rand()
    }
}' >"$work/million.csv"
gzip -1 <"$work/million.csv" >"$work/million.csv.gz"
"$build/tests/rigs/replay" "$work/million.csv" db "$work/million.db"
cp "$work/million.db" "$work/samples.db"
rm "$work/million.csv"
mkdir "$work/archive"

printf '%-9s %10s %8s %14s %8s %10s\n' source samples "CPU s" "us per sample" "peak MB" quantiles
held=1
for millions in 1 2 5 10; do
    # Each further million is the first again, a day later; in the database its values move too.
    for ((; held < millions; held++)); do
        sqlite3 "$work/samples.db" "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF;
            INSERT INTO process_samples (time, node, slot, app, user, occupancy, xtask, runtime, cpu_seconds, resident_mib, cpi, memory_stall_share, memory_gb_s)
            SELECT time + 86400 * $held, node, slot, app, user, occupancy, xtask, runtime + 86400 * $held, cpu_seconds,
                resident_mib * (1 + $held / 7.0), cpi, memory_stall_share, memory_gb_s * (1 + $held / 7.0)
            FROM process_samples WHERE time < 1740086400" >/dev/null
    done
    for ((day = 0; day < millions; day++)); do ln -f "$work/million.csv.gz" "$work/archive/$day.csv.gz"; done
    row database "$work/samples.db" $millions
    row archive "$work/archive" $millions
done
for millions in 1 2 4; do join_row $millions; done
! command -v victoria-metrics >/dev/null || server_row victoria
! command -v influxd >/dev/null || server_row influx
