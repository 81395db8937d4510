#!/usr/bin/env bash
# usage: validate.sh BUILD OUT, as root
# Runs one mix on two private Slurms, FCFS and backfilling, each with a partition for every mode, and
# compares their sacct dumps with the simulation (docs/validation.md). Then it does the same for
# a stream of plain sbatch jobs, with and without job_submit.lua (stream/).
# JOBS, NODES and SEED change the mix and the machine; SCALE multiplies the profile's times.
set -euo pipefail
tools=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
PATH=$build:$PATH
jobs=${JOBS:-30} nodes=${NODES:-24} seed=${SEED:-1} scale=${SCALE:-1}
modes=(off always idle adaptive)
tolerance=5
declare -A scheduler=([fcfs]=builtin [backfill]=backfill)
# Slurm's backfilling plans every waiting job afresh in each pass.
declare -A model=([fcfs]="--policy fcfs" [backfill]="--policy easy --reservations $jobs")

[ "$(id -u)" = 0 ] || { echo "validate: a private Slurm needs root" >&2 && exit 1; }
mkdir -p "$2"
cd "$2"
rigs=$(mktemp -d)

stop_rigs() {
    local rig
    for rig in "$rigs"/*/daemons; do
        [ ! -e "$rig" ] || "$tools/../tests/support/slurm.sh" stop "${rig%/*}"
    done
    rm -rf "$rigs"
}
trap stop_rigs EXIT

# A limit is the run time and 5 s, rounded up to Slurm's whole minutes.
write_inputs() {
    awk -F, -v OFS=, -v scale="$scale" 'NR > 1 { $5 *= scale } 1' "$tools/../profiles/mvs10p.csv" >profile.csv
    fragsim generate mix --jobs "$jobs" --seed "$seed" --profile profile.csv |
        awk -F, -v OFS=, 'NR > 1 { $5 = 60 * int(($4 + 5) / 60 + 1) } 1' >mix.csv
}

slurm_settings() {
    local i
    echo "SchedulerType=sched/${scheduler[$1]}"
    echo "SchedulerParameters=batch_sched_delay=0,sched_interval=1,default_queue_depth=1000,bf_interval=1,bf_resolution=1"
    echo "PriorityType=priority/basic"
    for i in "${!modes[@]}"; do
        echo "PartitionName=${modes[i]} Nodes=n[$((i * nodes + 1))-$(((i + 1) * nodes))] MaxTime=INFINITE"
    done
}

write_classes() {
    local app
    printf '%s\n' "root: $rigs/$1/jobs" "cores_per_node: 48" "profile: $PWD/profile.csv" \
        "policy: $([ "$1" = fcfs ] && echo fcfs || echo easy)" classes:
    for app in CG FT MG SP; do
        printf '  %s:\n    app: %s\n    command: >-\n      %q %q %s %%np %%nodes\n' \
            "$app" "$app" "$tools/sleep-as-profiled.sh" "$PWD/profile.csv" "$app"
    done
}

start_and_submit() {
    local mode id cores limit app
    slurm_settings "$1" >"slurm-$1.conf"
    RIG_NODES=$((${#modes[@]} * nodes)) RIG_CORES=48 RIG_ACCOUNTING=1 RIG_SETTINGS=$(slurm_settings "$1") \
        "$tools/../tests/support/slurm.sh" start "$rigs/$1"
    write_classes "$1" >"$rigs/$1/classes.yaml"
    for mode in "${modes[@]}"; do
        tail -n +2 mix.csv | while IFS=, read -r id _ cores _ limit app; do
            "$rigs/$1/enter" fragsim job submit "$app" "$mode-$id" --np "$cores" --time "$limit" \
                --fragment "$mode" --partition "$mode" --classes "$rigs/$1/classes.yaml" \
                >/dev/null 2> >(grep -v "runs idle as a node range" >&2)
        done
    done
}

wait_and_dump() {
    local enter=$rigs/$1/enter
    while [ -n "$("$enter" squeue --noheader)" ]; do sleep 5; done
    sleep 5 # for slurmdbd
    "$enter" sacct --allocations --parsable2 --starttime 1970-01-02 --endtime now \
        --format=JobID,JobName,Partition,Submit,Start,End,Elapsed,Timelimit,NNodes,NCPUS,State >"sacct-$1.txt"
    [ "$(grep -c COMPLETED "sacct-$1.txt")" = $((${#modes[@]} * jobs)) ] ||
        { echo "validate: not every job completed; see $PWD/sacct-$1.txt" >&2 && exit 1; }
}

# columns FILE NAME...: those cells of each row, parted by blanks.
columns() {
    awk -F, -v names="${*:2}" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; n = split(names, name, " "); next }
        { for (i = 1; i <= n; i++) printf "%s%s", $at[name[i]], i < n ? " " : "\n" }' "$1"
}

# The simulation gets from Slurm only the submit times, each a moment after the one before.
compare() {
    local real=real-$1-$2.csv simulated=simulated-$1-$2.csv
    fragsim convert "sacct-$1.txt" "$real" --partition "$2" >/dev/null
    [ "$(wc -l <"$real")" = $((jobs + 1)) ] ||
        { echo "validate: some jobs took less than sacct's one second; raise SCALE" >&2 && exit 1; }
    # shellcheck disable=SC2086 # a list of options
    paste -d, <(echo && columns "$real" submit) mix.csv |
        awk -F, -v OFS=, 'NR > 1 { $3 = sprintf("%.3f", $1 + NR / 1000) } { print $2, $3, $4, $5, $6, $7 }' |
        fragsim run - --nodes "$nodes" --cores-per-node 48 --profile profile.csv ${model[$1]} --fragment "$2" --jobs - >"$simulated"
    paste -d' ' <(columns "$real" submit wait runtime nodes) <(columns "$simulated" starting_time finish_time nodes) |
        awk -v OFS=, -v scheduler="$1" -v mode="$2" '
            NR == 1 { first = $1 }
            { start = $1 + $2; if (start + $3 > real) real = start + $3; if ($6 > simulated) simulated = $6
              apart += start > $5 ? start - $5 : $5 - start; agree += $4 == $7 }
            END { printf "%s,%s,%d,%.1f,%.1f,%d\n", scheduler, mode, real - first, simulated - first, apart / NR, agree }'
}

print_summary() {
    awk -F, -v jobs="$jobs" -v tolerance="$tolerance" '
        NR == 1 { printf "%-9s %-9s %8s %10s %7s %10s %10s %13s %11s\n", "Scheduler", "Mode", "Real", "Simulated", "Error",
                  "Real gain", "Simulated", "Starts apart", "Same width"; next }
        $2 == "off" { real_off = $3; simulated_off = $4 }
        { error = 100 * ($4 - $3) / $3
          printf "%-9s %-9s %6d s %8.1f s %+6.1f%% %10.3f %10.3f %11.1f s %5d of %d\n", $1, $2, $3, $4, error,
              real_off / $3, simulated_off / $4, $5, $6, jobs
          if (($2 == "off" || $2 == "always") && (error > tolerance || -error > tolerance)) missed = 1 }
        END { printf "\nWith off and always, the simulated makespan is %swithin %d%% of the real one.\n", missed ? "NOT " : "", tolerance
              exit missed }' summary.csv
}

write_inputs
for policy in fcfs backfill; do start_and_submit "$policy"; done
echo "Submitted $jobs jobs to each of 8 queues of $nodes nodes. They take about $(
    fragsim run mix.csv --nodes "$nodes" --cores-per-node 48 --policy fcfs --json | jq '.makespan / 50 | ceil') minutes."
for policy in fcfs backfill; do wait_and_dump "$policy"; done
echo scheduler,mode,real_makespan,simulated_makespan,mean_start_difference,same_width >summary.csv
for policy in fcfs backfill; do
    for mode in "${modes[@]}"; do compare "$policy" "$mode" >>summary.csv; done
done
stop_rigs
"$tools/stream/record.sh" "$build" stream
echo "The dumps and schedules are in $PWD."
status=0
print_summary || status=1
echo
"$tools/stream/compare.sh" stream || status=1
exit "$status"
