#!/usr/bin/env bash
# Stands in for PBS Pro's qsub, qstat, qdel and pbsnodes, by the name that it is called by, and prints
# in the forms that their manuals give. It has four nodes of two CPUs and arrays of three, and starts
# every job at once on this machine, unless PRETEND_PBS, its folder, holds a file `stopped`.
# With a file `forgets` there, it keeps no finished jobs, as a server without job history.
set -euo pipefail
state=$PRETEND_PBS

directive() { sed -n "s/^${PBS_DPREFIX:-#PBS} $1//p" "$2"; }

# start ID SCRIPT [INDEX]
start() {
    local job=$state/$1 nodes
    nodes=$(($(directive '-l select=' "$2" | sed -E 's/:[^+]*//g')))
    printf '    Job_Name = %s\n    queue = workq\n    Resource_List.nodect = %s\n    Resource_List.walltime = %s\n' \
        "$(directive '-N ' "$2")" "$nodes" "$(directive '-l walltime=' "$2")" >"$job.job"
    [ ! -e "$state/stopped" ] || return 0
    seq -f 'p%g' "$nodes" | sed p >"$job.nodes"
    # shellcheck disable=SC2016 # for the inner shell
    PBS_NODEFILE=$job.nodes PBS_ARRAY_INDEX=${3:-} setsid bash -c \
        'trap : TERM; bash "$1" >>"$2" 2>&1; echo $? >"$0.code"; mv "$0.code" "$0.exit"' \
        "$job" "$2" "$(directive '-o ' "$2" | tr -d '"')" </dev/null >/dev/null 2>&1 3>&- &
    echo $! >"$job.pid"
}

qsub() {
    local number range index
    echo >>"$state/count"
    number=$(wc -l <"$state/count")
    range=$(directive '-J ' "$1")
    [ -n "$range" ] || { start "$number" "$1" && echo "$number.server" && return; }
    ((${range#*-} < 3)) || { echo "qsub: Array job exceeds server or queue size limit" >&2 && exit 1; }
    for ((index = 0; index <= ${range#*-}; index++)); do start "${number}[$index]" "$1" "$index"; done
    echo "${number}[].server"
}

show() {
    printf 'Job Id: %s.server\n%s\n' "${1##*/}" "$(<"$1.job")"
    if [ -e "$1.exit" ]; then
        printf '    job_state = F\n    Exit_status = %s\n\n' "$(<"$1.exit")"
    elif [ -e "$1.pid" ]; then
        printf '    job_state = R\n    resources_used.walltime = 00:00:01\n\n'
    else
        printf '    job_state = Q\n    comment = Not Running: Insufficient amount of resource: ncpus (R: 4 A: 0 T: \n\t8)\n\n'
    fi
}

qstat() {
    local job
    case $* in
    --version) echo 'pbs_version = 23.06.06' ;;
    '-f -B') printf 'Server: server\n    default_queue = workq\n    max_array_size = 3\n    resources_max.ncpus = %s\n' "${PRETEND_NCPUS:-8}" ;;
    '-f -Q workq') printf 'Queue: workq\n    resources_max.nodect = 3\n    resources_max.walltime = 100:00:00\n' ;;
    '-f -x '*)
        [ ! -e "$state/forgets" ] || { echo 'qstat: PBS is not configured to maintain job history' >&2 && exit 1; }
        for job in "${@:3}"; do show "$state/$job"; done
        ;;
    -f | '-f -t')
        for job in "$state"/*.job; do
            [[ ! -e $job || -e ${job%.job}.exit || ($job == *].job && $# == 1) ]] || show "${job%.job}"
        done
        ;;
    *) exit 2 ;;
    esac
}

qdel() {
    local job
    for job; do
        if [ -e "$state/$job.pid" ]; then kill -- "-$(<"$state/$job.pid")"; else echo 271 >"$state/$job.exit"; fi
    done
}

pbsnodes() {
    printf '%s\n     state = free\n     resources_available.ncpus = 2\n     resources_available.key = %s\n\n' p1 0 p2 0 p3 1 p4 2
}

"${0##*/}" "$@"
