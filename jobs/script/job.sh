# shellcheck shell=bash disable=SC2153,SC2154
# What every job's script holds. jobs/script/script.c leaves out these lines up to the first empty one, and
# adds the variables, job_list_hosts and the class's commands. The prefix keeps a function from
# hiding a program that those commands call.

# job_note EVENT [NUMBER]: `fragsim job` reads these, also when the batch system has forgotten the job.
job_note() {
    local now=${EPOCHREALTIME:-$(date +%s.%6N)}
    echo "$1 ${now/,/.} ${2:-0}" >>"$record" || exit
}

job_finish() {
    job_note ended "$1"
    exit "$1"
}

# A line for each rank, distributed evenly; the first nodes get the odd ones.
job_distribute_ranks() {
    local node slot count
    tasks_per_node=
    for ((node = 0; node < FRAGSIM_NODES; node++)); do
        count=$((ranks / FRAGSIM_NODES + (node < ranks % FRAGSIM_NODES)))
        tasks_per_node+=${tasks_per_node:+,}$count
        [[ $across == cyclic ]] || for ((slot = 0; slot < count; slot++)); do echo "${hosts[node]}"; done
    done
    [[ $across != cyclic ]] || for ((slot = 0; slot < ranks; slot++)); do echo "${hosts[slot % FRAGSIM_NODES]}"; done
}

job_begin() {
    [[ -s $record ]] || echo 'fragsim-run 1' >"$record"
    # The program gets the signal too, and may need time to save its state.
    trap 'job_note stopped; [[ -z $FRAGSIM_PID ]] || wait "$FRAGSIM_PID"; exit 143' TERM
    mapfile -t hosts < <(job_list_hosts)
    export FRAGSIM_NODES=${#hosts[@]} FRAGSIM_MASTER=${hosts[0]} FRAGSIM_MF=$record.hosts FRAGSIM_PID=
    job_note started "$FRAGSIM_NODES"
    ((FRAGSIM_NODES)) || job_finish 1
    job_distribute_ranks >"$FRAGSIM_MF" || job_finish 1
    cd "$FRAGSIM_DIR" || job_finish 1
}

# job_stage NAME
job_stage() {
    "job_$1" && return
    local code=$?
    job_note "$1" "$code"
    return "$code"
}

# job_run_program launch|restart: each starts the program in the background.
job_run_program() {
    job_note launched
    "job_$1"
    FRAGSIM_PID=$!
}

job_await_program() {
    wait "$FRAGSIM_PID"
    code=$?
    job_note exited "$code"
}
