#!/usr/bin/env bash
# usage: record-limit.sh none|user|account FOLDER, as root
# Records four minutes of sleeping jobs, always the same for a SEED, on a private Slurm of 16 nodes:
# with no limit, with two running jobs for each user, or with six nodes for the account chem.
# FOLDER gets the sacct dump and Slurm's printouts. The users are accounts that every Debian has.
set -euo pipefail
limit=$1
out=$2
rig=$(dirname "$0")/../tests/support/slurm.sh
cluster=$(mktemp -d)
chmod 755 "$cluster"
trap '"$rig" stop "$cluster"; rm -rf "$cluster"' EXIT

slurm() { "$cluster/enter" "$@"; }
manage() { slurm sacctmgr -i "$@" >/dev/null; }

# A line for each job: the second of its arrival, its user, nodes, and seconds of sleep.
stream() {
    awk -v state="${SEED:-1}" '
        function draw(count) { state = state * 48271 % 2147483647; return state % count }
        BEGIN {
            split("games games games games man man lp mail news news", users)
            split("1 1 1 1 2 2 2 3 4 4", widths)
            for (at = 0; at < 240; at += draw(6)) print at, users[1 + draw(10)], widths[1 + draw(10)], 10 + draw(31)
        }'
}

RIG_NODES=16 RIG_ACCOUNTING=1 RIG_SETTINGS='AccountingStorageEnforce=associations,limits,qos
SchedulerParameters=batch_sched_delay=0,sched_interval=5,bf_interval=3,bf_resolution=5,bf_continue
PriorityType=priority/multifactor
PriorityWeightAge=2000
PriorityWeightFairShare=3000
PriorityWeightJobSize=1000
PriorityCalcPeriod=1
PriorityMaxAge=10
PriorityDecayHalfLife=10' "$rig" start "$cluster"
manage add account chem,geo
manage add user games,man account=chem
manage add user lp,mail,news account=geo
case $limit in
user) manage modify qos normal set MaxJobsPerUser=2 ;;
account) manage modify account chem set GrpTRES=node=6 ;;
esac
# The controller hears of the accounts a moment later.
sleep 10

SECONDS=0
while read -r at user nodes seconds; do
    while ((SECONDS < at)); do sleep 0.2; done
    slurm sbatch --quiet --uid "$user" --export=NONE -D / -o /dev/null --exclusive -N "$nodes" \
        -t $((1 + seconds / 30)) --wrap "/bin/sleep $seconds"
done < <(stream)
while [ -n "$(slurm squeue -h)" ]; do sleep 5; done
sleep 10

mkdir -p "$out/slurm"
slurm sacct -a -X -P -S now-1hour \
    -o JobID,JobIDRaw,User,Account,Partition,QOS,Submit,Eligible,Start,End,Elapsed,Timelimit,NNodes,NCPUS,ReqTRES,AllocTRES,Reason,State \
    >"$out/sacct.txt"
slurm scontrol show config | sed "s|$cluster|/slurm|g" >"$out/slurm/config.txt"
slurm scontrol -a -o show partition >"$out/slurm/partitions.txt"
slurm scontrol -a -o show node >"$out/slurm/nodes.txt"
slurm sacctmgr -P show qos >"$out/slurm/qos.txt"
slurm sacctmgr -P show assoc tree >"$out/slurm/associations.txt"
