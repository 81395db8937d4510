#!/usr/bin/env bash
# usage: record.sh BUILD OUT [MODE...], as root
# Submits one stream of plain sbatch jobs to a private Slurm for each mode, side by side: without job_submit.lua (off),
# and with it as always and as range. Leaves OUT/stream.csv and OUT/sacct-MODE.txt for compare.sh. SEED changes the stream.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
rig=$here/../../tests/support/slurm.sh
PATH=$(cd "$1" && pwd):$PATH
jobs=150 nodes=40 cores=8 mean_gap=2.2 control=40
modes=("${@:3}")
((${#modes[@]})) || modes=(off always range)

[ "$(id -u)" = 0 ] || { echo "validate: a private Slurm needs root" >&2 && exit 1; }
mkdir -p "$2"
cd "$2"
rigs=$(mktemp -d)
submitters=()

stop_rigs() {
    local daemons
    kill "${submitters[@]}" 2>/dev/null || true
    for daemons in "$rigs"/*/daemons; do
        [ ! -e "$daemons" ] || "$rig" stop "${daemons%/*}"
    done
    rm -rf "$rigs"
}
trap stop_rigs EXIT

# Poisson arrivals. Each app has a small and a large input, each with its own name and limit, and all come equally often.
# Two runs of an input differ by up to 4%. The generator is written out since each awk has another.
write_stream() {
    awk -F, -v jobs="$jobs" -v gap="$mean_gap" -v state="${SEED:-1}" '
        function draw() { state = state * 48271 % 2147483647; return state / 2147483647 }
        BEGIN { apps = 0 }
        NR > 1 && !($1 in time) { names[apps++] = $1; ranks[$1] = $2; time[$1] = $5 }
        END {
            for (i = 0; i < 10; i++) draw()
            for (i = 0; i < jobs; i++) { j = int(draw() * (i + 1)); deck[i] = deck[j]; deck[j] = i % (2 * apps) }
            print "id,submit,cores,runtime,estimate,app,name,factor"
            for (i = 0; i < jobs; i++) {
                app = names[deck[i] % apps]; large = deck[i] >= apps
                factor = sprintf("%.3f", (large ? 1.2 : 0.8) * (0.98 + 0.04 * draw()))
                printf "%d,%.2f,%d,%.3f,%d,%s,%s,%s\n", i + 1, submit, ranks[app], factor * time[app], large ? 120 : 60,
                    app, app (large ? "-large" : "-small"), factor
                submit -= gap * log(draw())
            }
        }' "$here/true-profile.csv" >stream.csv
}

start_slurm() {
    local settings="SchedulerType=sched/backfill
SchedulerParameters=batch_sched_delay=0,sched_interval=1,default_queue_depth=1000,bf_interval=1,bf_resolution=1
PriorityType=priority/basic"
    mkdir "$rigs/$1"
    if [ "$1" != off ]; then
        fragsim deploy --profile "$here/profile.csv" --app-map "$here/app-map.csv" --cores-per-node "$cores" --nodes "$nodes" \
            --fragment "$1" --slurm-limits none --control "$control" --force --out "deployed-$1" >/dev/null
        cp "deployed-$1/job_submit.lua" "$rigs/$1"
        settings+=$'\nJobSubmitPlugins=lua'
    fi
    RIG_NODES=$nodes RIG_CORES=$cores RIG_ACCOUNTING=1 RIG_SETTINGS=$settings "$rig" start "$rigs/$1"
}

submit_stream() {
    local began=$EPOCHREALTIME submit ranks limit app name factor
    while IFS=, read -r _ submit ranks _ limit app name factor; do
        sleep "$(awk "BEGIN { left = $began + $submit - $EPOCHREALTIME; print (left > 0 ? left : 0) }")"
        "$rigs/$1/enter" sbatch --quiet --job-name "$name" --ntasks "$ranks" --time $((limit / 60)) --output /dev/null \
            --wrap "FACTOR=$factor exec '$here/../sleep-as-profiled.sh' '$here/true-profile.csv' $app $ranks"
    done < <(tail -n +2 stream.csv)
}

wait_and_dump() {
    local enter=$rigs/$1/enter
    while [ -n "$("$enter" squeue --noheader)" ]; do sleep 5; done
    sleep 5 # for slurmdbd
    "$enter" sacct --allocations --parsable2 --starttime 1970-01-02 --endtime now \
        --format=JobID,JobName,User,Partition,Submit,Start,End,Elapsed,Timelimit,NNodes,NCPUS,ReqCPUS,State,AdminComment >"sacct-$1.txt"
    [ "$(grep -c COMPLETED "sacct-$1.txt")" = "$jobs" ] ||
        { echo "validate: not every job completed; see $PWD/sacct-$1.txt" >&2 && exit 1; }
}

write_stream
for mode in "${modes[@]}"; do start_slurm "$mode"; done
echo "Submitting $jobs plain sbatch jobs to each of: ${modes[*]}. They take about 8 minutes."
for mode in "${modes[@]}"; do
    LC_ALL=C submit_stream "$mode" &
    submitters+=($!)
done
for submitter in "${submitters[@]}"; do wait "$submitter"; done
submitters=()
for mode in "${modes[@]}"; do wait_and_dump "$mode"; done
