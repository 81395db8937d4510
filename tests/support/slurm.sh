#!/usr/bin/env bash
# usage: slurm.sh start|stop FOLDER, as root
# A private Slurm of four nodes, n1 to n4 with two cores each, that are all this machine.
# "FOLDER/enter COMMAND..." then runs a command against it. Where the kernel allows it, the cluster
# lives in a network namespace that has only a loopback.
# RIG_NODES and RIG_CORES change its size, RIG_SETTINGS adds lines to slurm.conf, and RIG_ACCOUNTING=1
# adds the database that sacct needs. RIG_NODE_SETTINGS describes the nodes further, and RIG_SELECT is
# what jobs consume. The Slurm is the first in PATH, and must be built with --enable-multiple-slurmd.
set -euo pipefail
folder=$2
mapfile -t nodes < <(seq -f 'n%g' "${RIG_NODES:-4}")
# shellcheck source=tests/support/accounting.sh
source "$(dirname "$0")/accounting.sh"

write_config() {
    local host port=$((20000 + $$ % 1000 * 10))
    host=$(hostname -s)
    cat <<END
ClusterName=fragsim
SlurmUser=root
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/%n.pid
SlurmdSpoolDir=$folder/%n
TmpFS=$folder/%n
MailProg=/bin/true
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=${RIG_SELECT:-CR_Core}
KillWait=2
NodeName=n[1-${#nodes[@]}] NodeHostname=$host NodeAddr=127.0.0.1 Port=[$((port + 1))-$((port + ${#nodes[@]}))] CPUs=${RIG_CORES:-2} ${RIG_NODE_SETTINGS:-}
PartitionName=all Nodes=ALL Default=YES MaxTime=60
PartitionName=pair Nodes=n[3-4] MaxTime=60
${RIG_SETTINGS:-}
END
}

# daemon NAME COMMAND...
daemon() {
    "${@:2}" >"$folder/$1.log" 2>&1 </dev/null 3>&- &
    echo $! >>"$folder/daemons"
}

# await COMMAND...: for half a minute at most.
await() {
    local try
    for ((try = 0; try < 300; try++)); do
        "$@" && return
        sleep 0.1
    done
    return 1
}

all_idle() { [ "$(sinfo -h -p all -t idle -o %D 2>/dev/null)" = "${#nodes[@]}" ]; }
queue_is_empty() { [ -z "$("$folder/enter" timeout 2 squeue -h 2>/dev/null)" ]; }
has_ended() { ! ps -o stat= -p "$1" | grep -q '^[^Z]'; }

# start [isolated]
start() {
    local node
    mkdir -p "$folder/state"
    write_config >"$SLURM_CONF"
    (umask 077 && head -c 128 /dev/urandom >"$folder/munge.key")
    daemon munged munged --foreground --force --key-file="$folder/munge.key" \
        --socket="$folder/munge.socket" --pid-file="$folder/munged.pid" --seed-file="$folder/munge.seed"
    printf '#!/bin/sh\nSLURM_CONF=%q exec %s "$@"\n' "$SLURM_CONF" "${1:+nsenter -t $! -n}" >"$folder/enter"
    chmod +x "$folder/enter"
    await test -S "$folder/munge.socket"
    [ -z "${RIG_ACCOUNTING:-}" ] || start_accounting
    daemon slurmctld slurmctld -D
    for node in "${nodes[@]}"; do
        mkdir -p "$folder/$node"
        daemon "$node" slurmd -D -N "$node"
    done
    await all_idle || { tail "$folder"/*.log && false; }
}

stop() {
    local pid
    "$folder/enter" timeout 5 scancel --user=root || true
    await queue_is_empty || true
    tac "$folder/daemons" | while read -r pid; do
        kill "$pid" 2>/dev/null || true
        await has_ended "$pid"
    done
}

export SLURM_CONF=$folder/slurm.conf
case $1 in
start) if unshare -n true 2>/dev/null; then exec unshare -n "$0" isolated "$folder"; else start; fi ;;
isolated)
    # With 127.0.0.1 as the only address, getaddrinfo finds no IPv4 at all.
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo
    start isolated
    ;;
stop) stop ;;
esac
