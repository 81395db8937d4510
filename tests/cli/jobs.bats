#!/usr/bin/env bats
# `fragsim job` and `sweep --slurm` on a real Slurm, also through sshd and through Slurm's TORQUE commands.
# shellcheck disable=SC2016,SC2030,SC2031 # the classes hold shell code; each test has its own TOP
load helpers
load job_helpers

export OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_mpi_yield_when_idle=1

fragsim() { "$SLURM/enter" fragsim "$@"; }
slurm() { "$SLURM/enter" "$@"; }

# These take long, so they start now, on nodes of their own, and the last tests look at them.
start_slow_jobs() {
    mkdir "$SLURM/late" "$SLURM/mass"
    cd "$SLURM/late" && classes 'partition: mass' 'time: 1m' 'command: sleep 600'
    job submit c late --np 1 >/dev/null
    await is late .state running
    # Slurm's limits are whole minutes, and it looks at them twice a minute.
    slurm scontrol update "JobId=$(of late .job_id)" EndTime=now+1
    cd "$SLURM/mass" && classes 'partition: mass' 'time: 5m' 'command: echo %j >>../ran; echo "f = $((%x * %x))"' \
        "result: {value: 'f = (\d+)'}"
    { echo x && seq 200; } >runs.csv
    { job submit c --table runs.csv --np 1 --wait --json >results; echo $? >code; } >log 2>&1 3>&- &
}

setup_file() {
    [[ $(id -u) == 0 && -x $BUILD/fragsim-job ]] && hash slurmctld slurmd munged rsync 2>/dev/null || return 0
    SLURM=$(mktemp -d)
    export SLURM
    # What Slurm's PBS plugin would set.
    printf '%s\n' '#!/bin/sh' 'case $SLURM_JOB_NAME in pbs*_*)' \
        "echo \"\$SLURM_JOB_NODELIST\" >$SLURM/nodes.\$SLURM_JOB_ID; echo export PBS_NODEFILE=$SLURM/nodes.\$SLURM_JOB_ID ;; esac" >"$SLURM/prolog"
    chmod +x "$SLURM/prolog"
    RIG_NODES=12 RIG_SETTINGS="Licenses=seat:3
MaxArraySize=64
TaskProlog=$SLURM/prolog
SchedulerParameters=batch_sched_delay=0,sched_interval=1
PartitionName=four Nodes=n[1-4] MaxTime=60
PartitionName=narrow Nodes=n[1-4] MaxTime=60 MaxNodes=2
PartitionName=kilo Nodes=n[1-4] MaxNodes=1024
PartitionName=held Nodes=n1 State=DOWN
PartitionName=stopped Nodes=n1 State=DOWN
PartitionName=mass Nodes=n[5-12] MaxTime=60" "$ROOT/tests/support/slurm.sh" start "$SLURM"
    [ ! -x /usr/sbin/sshd ] || slurm "$ROOT/tests/support/sshd.sh" "$SLURM"
    if runs_slow_tests; then start_slow_jobs; fi
}

teardown_file() {
    [ -n "${SLURM:-}" ] || return 0
    "$ROOT/tests/support/slurm.sh" stop "$SLURM"
    [ ! -d "$SLURM/mass" ] || await test -e "$SLURM/mass/code"
    rm -rf "$SLURM"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    [ -n "${SLURM:-}" ] || missing "a private Slurm needs root and the packages of 'make deps'"
    TOP='partition: four'
}

needs_sshd() {
    [ -e "$SLURM/ssh_config" ] || missing "no sshd"
    REMOTE=(--host root@cluster --ssh "ssh -F $SLURM/ssh_config")
}

# The manual's session, in a folder with a solver that waits for a file `go` after its first step.
manual_session() {
    cp "$ROOT/examples/classes.yaml" .
    sed -i "s|^root:.*|root: $PWD/root|; s/^cores_per_node:.*/cores_per_node: 2/; s/^nodes:.*/partition: four/;
        s/mvs10p/profile.csv/; s/app: MG/app: app/; s/25%/75%/; s/name: solver/name: seat/; s/\[solver\]/[seat]/;
        s/unzip -o %j.zip/tar xf %j.tar/; s/zip %j.out.zip/tar cf %j.out.tar/; s/out.zip'/out.tar'/" classes.yaml
    small_profile
    printf '%s\n' '#!/bin/sh' 'echo "$SLURM_PROCID $SLURMD_NODENAME" >>wing.log; [ "$SLURM_PROCID" = 0 ] || exit 0' \
        "echo step 1 of 2 >>wing.log; until [ -e $PWD/go ]; do sleep 0.1; done; cat \"\$1\" mesh.inc >>wing.log" >solver
    chmod +x solver
    echo 'INCLUDE mesh.inc' >wing.dat && echo 'step 2 of 2' >mesh.inc
    tar cf wing.tar solver
    sed -n "/^## $1/,/^## /s/^\\$ fragsim //p" "$ROOT/docs/jobs.md" | sed 's/--np 512/--np 4/; s/wing.zip/wing.tar/' >session
}

check_session() {
    same "$(tar xOf results/wing/wing.out.tar | grep -v -e step -e INCLUDE | sort | xargs)" "0 n1 1 n1 2 n2 3 n3"
    same "$(ls results/wing)" wing.out.tar
    same "$(job history --json | jq -c '.jobs[] | [.name, .state, .base_nodes, .nodes, .time_limit, .predicted, .step, .resources]')" \
        '["wing","completed",2,3,2160,6,2,"seat"]'
}

@test "a class job is staged, runs on the profile's width, shows its progress, is fetched and is in the history" {
    manual_session "A first job"
    read -ra words <session
    fragsim "${words[@]}"
    await is wing '[.state, .nodes, .step, .steps]' '["running",3,1,2]'
    has "$(job status)" "running 4 3 (2+1) - 1 of 2"
    has "$(slurm squeue -h -p four -o '%D %l %W')" "3 36:00 seat:3"
    touch go
    tail -n +2 session | while read -ra words; do fragsim "${words[@]}"; done
    check_session
    same "$(cells results/history/workload.csv nodes) $(cells results/history/jobs.csv nodes)" "2 3"
}

@test "the same passes through sshd, from a class file and profile that the cluster does not have" {
    needs_sshd
    manual_session "From a workstation"
    touch go
    sed -i 's/ --host [^ ]*//' session
    while read -ra words; do fragsim "${words[@]}" "${REMOTE[@]}" </dev/null; done <session
    check_session
    same "$(job fetch wing "${REMOTE[@]}")" "Fetched 0 new or changed files into results/wing."
}

@test "over ssh a hostile name stays text, and a lost connection neither loses a job nor submits it twice" {
    needs_sshd
    too_slow_to_sanitize
    classes 'command: echo ran >>%j.log; cat ./*.in'
    mv classes.yaml "$SLURM/home/site.yaml"
    echo 42 >"$HOSTILE.in"
    # The answers to a submit get lost, for as many times as `drops` has lines.
    printf '%s\n' '#!/bin/bash' "[[ \$* == *rsync* ]] && exec ssh -F $SLURM/ssh_config \"\$@\"; request=\$(cat)" \
        "answer=\$(ssh -F $SLURM/ssh_config \"\$@\" <<<\"\$request\")" \
        '[[ -s drops && $request == *\"submit\"* ]] && sed -i 1d drops && echo Connection reset >&2 && exit 255' \
        'echo "Welcome"; echo "$answer"' >lossy
    chmod +x lossy
    seq 4 >drops
    remote=(--host root@cluster --ssh ./lossy --classes "$SLURM/home/site.yaml")
    fails 1 "Connection reset; the same command is safe to give again" job submit c "$HOSTILE" --np 1 "$HOSTILE.in" "${remote[@]}"
    same "$(job submit c "$HOSTILE" --np 1 "$HOSTILE.in" "${remote[@]}" --wait --json | jq -r '.[].result')" 42
    job fetch "$HOSTILE" "${remote[@]}"
    same "$(cat "results/$HOSTILE/$HOSTILE.log") $(job history "${remote[@]}" --json | jq '.jobs | length')" "ran 1"
    silent find . "$SLURM" -ignore_readdir_race -name pwned
    fails 1 "with --remote-program" job status "${REMOTE[@]}" --remote-program /none/fragsim
}

@test "of two submissions of one name at once, here or over ssh, the refused one changes no input" {
    needs_sshd
    too_slow_to_sanitize
    classes 'partition: held' 'command: "true"'
    for round in $(seq "$(race_count 1)"); do
        race "here$round"
        race "far$round" "${REMOTE[@]}"
    done
    same "$(slurm squeue -h -r -p held | wc -l)" $((6 * round))
    : >"$(folder_of .fragsim/history.db)"
    fails 1 "the job 'far1' is pending already" job submit c far1 --np 1 a/in "${REMOTE[@]}"
    slurm scancel --partition=held
}

@test "licences hold a second job back; a cancelled job and a failed one are told as such" {
    TOP+=$'\nresources: [{name: seat, per_job: 2}]'
    classes 'resources: [seat]' "progress: {error: 'FATAL.*'}" 'command: test %j = second || sleep 600; echo FATAL no mesh; echo bye; exit 3'
    job submit c first --np 1
    job submit c second --np 1
    await is second '[.state, .reason]' '["pending","Licenses"]'
    await is first .state running
    same "$(job cancel first --json | jq -r '.[].state')" cancelled
    same "$(ends second) $(of second '[.exit_code, .error]')" 'failed [3,"FATAL no mesh"]'
}

@test "a job restarts from its checkpoint, when it is submitted again and when it is requeued" {
    # It saves on a signal, so %pid must be the program's own.
    printf '%s\n' '#!/bin/bash' 'n=$(cat "${1:-/dev/null}"); echo "from ${n:-0}"; [ "$n" = 2 ] && exit' \
        'trap "echo $((n + 1)) >new; mv new saved; touch done.$$" USR1; touch ready.$$; while :; do sleep 0.1; done' >solver
    chmod +x solver
    save='test -e ready.%pid && kill -USR1 %pid && until test -e done.%pid; do sleep 0.05; done'
    classes 'command: ./solver' "checkpoint: {interval: 0.3, command: '$save', restart: ./solver saved}"
    job submit c x --np 1 solver
    await is x '.checkpoints > 0' true
    job cancel x
    has "$(job submit c x --np 1 2>&1)" "will restart from a checkpoint"
    await is x '.checkpoints > 0' true
    id=$(of x .job_id)
    slurm scontrol requeue "$id"
    await is x .state pending
    sleep 1 # slurmd refuses a start in the very second in which it revoked the job's credential
    slurm scontrol update "JobId=$id" StartTime=now
    same "$(ends x) $(of x .restarts)" "completed 2"
    same "$(grep from "$(folder_of x)/fragsim.out" | xargs)" "from 0 from 1 from 2"
}

@test "what can never run is refused at once, in Slurm's words where it refuses" {
    TOP+=$'\nresources: [{name: ghost}]'
    classes 'command: "true"'
    fails 1 "needs 5 nodes of 2 cores, but a job can have at most 4" job submit c x --np 9
    fails 1 "a job can have at most 2" job submit c x --np 6 --partition narrow
    fails 1 "but the partition allows" job submit c x --np 1 --time 2h
    fails 1 "no nodes in a partition 'fuor'" job submit c x --np 1 --partition fuor
    [ ! -e root ]
    classes 'command: "true"' 'resources: [ghost]'
    fails 1 "Invalid license specification" job submit c x --np 1
    same "$(job status)" "No jobs."
}

@test "a partition's limit of 1024 nodes is not read as 1" {
    classes 'command: echo %nodes'
    has "$(slurm sinfo -h -p kilo -o %s)" 1K
    same "$(job submit c x --np 4 --partition kilo --wait --json | jq -r '.[].result')" 2
}

@test "Slurm's variables neither outrank the script nor hide a job, and decide what the script leaves open" {
    classes 'partition: held' 'account: ours' 'time: 2h' 'command: "true"' "options: ['--mem 1 --mail-type=END', \"--mail-user='a b' # why\"]"
    export SBATCH_PARTITION=four SBATCH_ACCOUNT=theirs SBATCH_TIMELIMIT=1 SBATCH_JOB_NAME=other SBATCH_MEM_PER_NODE=2 \
        SBATCH_OUTPUT=elsewhere SBATCH_ARRAY_INX=0-3 SBATCH_WAIT=1 SBATCH_CLUSTERS=none SLURM_HOSTFILE=/none SBATCH_NO_REQUEUE=1 \
        SINFO_PARTITION=none SQUEUE_NAMES=none SCANCEL_PARTITION=none SCANCEL_INTERACTIVE=true
    job submit c x --np 1
    shown=$(slurm scontrol show job "$(of x .job_id)")
    for part in 'JobName=x ' 'Account=ours ' 'TimeLimit=02:00:00 ' 'Partition=held ' 'MinMemoryNode=1M ' 'MailUser=a b ' 'Requeue=0 ' \
        "StdOut=$(folder_of .fragsim/batch)"; do has "$shown" "$part"; done
    lacks "$shown" ArrayJobId
    same "$(of x .state) $(job cancel x --json | jq -r '.[].state')" "pending cancelled"

    study 'workload: {mix: {jobs: 20}}' 'nodes: 16' 'repeats: 2'
    unset SBATCH_MEM_PER_NODE
    fragsim sweep study.yaml --no-plots --slurm --partition held --time 5m --shards 2
    unset "${!SQUEUE_@}" "${!SCANCEL_@}"
    same "$(slurm squeue -h -r -p held -t pending -o '%j %l' | sort | xargs)" "study-merge 5:00 study-shard 5:00 study-shard 5:00"
    slurm scancel --partition=held

    TOP='' classes 'command: "true"'
    SBATCH_PARTITION=narrow fails 1 "a job can have at most 2" job submit c y --np 6
}

@test "a job that Slurm fails at once shows the reason, and can be submitted again" {
    classes 'command: "true"' 'options: [--cpus-per-task=3]'
    printf '%s\n' n 1 2 >t.csv
    for _ in 1 2; do
        fails 1 "Requested node configuration is not available (BadConstraints)" job submit c x --np 1
    done
    same "$(of x '[.state, .reason]')" '["failed","BadConstraints"]'
    fails 1 "Requested node configuration is not available" job submit c --table t.csv --np 1
    same "$(job history --json | jq -r '.jobs[].name' | xargs)" "x x"
}

@test "jobs that share a node are not bound to its first core, and one that has the node is" {
    needs_mpi
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds,placement app,1,2,1,1,compact/block >profile.csv
    cpus() { job submit c x --np 1 --wait --json | jq -r '.[].result'; }
    # This Slurm binds nothing, so a task that we leave alone may use all that slurmd may.
    all=$(grep Cpus_allowed_list /proc/self/status | cut -f2)
    for launcher in srun 'mpirun --allow-run-as-root -np 1'; do
        classes 'app: app' "command: $launcher grep Cpus_allowed_list /proc/self/status" "result: {value: 'list:\s(\S+)'}"
        same "$(cpus 2>err)" "$all"
        has "$(cat err)" "shares its node"
    done
    classes 'app: app' 'exclusive: true' 'command: srun grep Cpus_allowed_list /proc/self/status' "result: {value: 'list:\s(\S+)'}"
    first=$(cpus)
    [[ $first == [0-9]* && $first != "$all" ]]
}

@test "a hybrid class's ranks each get their cores and their threads" {
    needs_mpi
    printf '%s\n' app,ranks,threads,cores_per_node,nodes,seconds,placement app,2,2,2,2,1,compact/block >profile.csv
    printf '%s\n' '#!/bin/sh' 'echo "$SLURMD_NODENAME $OMP_NUM_THREADS $(env -u OMP_NUM_THREADS nproc)" >>ranks' >rank
    chmod +x rank
    for launcher in srun 'mpirun --allow-run-as-root -np %np'; do
        classes 'app: app' 'threads_per_rank: 2' "command: $launcher ./rank"
        job submit c x --np 2 rank --wait
        same "$(awk '{ nodes[$1] } $2 == 2 && $3 >= 2 { good++ } END { print length(nodes), good, NR }' "$(folder_of x)/ranks")" "2 2 2"
        rm "$(folder_of x)/ranks"
    done
}

@test "mpirun with the machine file keeps a cyclic placement" {
    needs_mpi
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds,placement app,4,2,2,1,compact/cyclic >profile.csv
    printf '%s\n' '#!/bin/sh' 'echo "$OMPI_COMM_WORLD_RANK $SLURMD_NODENAME" >>ranks' >rank
    chmod +x rank
    classes 'app: app' 'command: mpirun --allow-run-as-root -np %np -machinefile %mf ./rank'
    job submit c x --np 4 rank --wait
    read -ra nodes < <(sort "$(folder_of x)/ranks" | cut -d' ' -f2 | xargs)
    same "${nodes[*]}" "${nodes[*]:0:2} ${nodes[*]:0:2}"
    [ "${nodes[0]}" != "${nodes[1]}" ]
    # Open MPI 5 reads only this name.
    has "$(job submit c x --np 4 --dry-run)" 'PRTE_MCA_rmaps_default_mapping_policy-node}'
}

@test "idle and adaptive widen a job on an empty machine, and not beside another" {
    too_slow_to_sanitize
    classes 'app: app' 'time: 10m' 'command: test %j != other || sleep 600'
    widths() {
        for mode in idle adaptive; do job submit c "$mode" --np 4 --fragment "$mode" --wait --json; done | jq '.[].nodes' | xargs
    }
    # The planner may take a width with E < 0.
    same "$(widths)" "3 4"
    job submit c other --np 4
    same "$(widths)" "2 2"
    job cancel other
}

@test "an MPI program is placed as it was measured, and its shares reach the history" {
    needs_mpi
    too_slow_to_sanitize
    mpicc -o late "$ROOT/tests/data/mpi/late.c"
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds,placement app,2,2,1,1,1+0/block >profile.csv
    printf '%s\n' '#!/bin/sh' 'echo "$SLURM_PROCID $(taskset -cp $$ | cut -d: -f2)"; exec ./late' >rank
    chmod +x rank
    classes 'app: app' 'time_mpi: true' 'command: srun --mpi=pmix ./rank'
    job submit c x --np 2 late rank --wait --json | jq -e '.[0] | .mpi_fraction > 0.05 and .io_fraction > 0.05 and .mpi_fraction + .io_fraction < 1'
    sort "$(folder_of x)/fragsim.out" | awk '{ core[$1] = $2 + 0 } END { exit !(NR == 2 && core[0] > core[1]) }'
}

@test "TORQUE's script and commands pass through Slurm's own qsub, qstat and qdel" {
    command -v qsub >/dev/null || missing "no slurm-wlm-torque"
    too_slow_to_sanitize
    TOP+=$'\nsystem: pbs'
    classes 'time: 5m' 'command: echo %nodes %np; test %j = pbs1 || sleep 600'
    job submit c pbs2 --np 1
    same "$(job submit c pbs1 --np 2 --wait --json | jq -c '.[] | [.state, .result]')" '["completed","1 2"]'
    has "$(cat root/root/.fragsim/batch/*.sh)" "#PBS -l nodes=1:ppn=2"
    same "$(of pbs2 .state) $(job cancel pbs2 --json | jq -r '.[].state')" "running cancelled"
}

@test "sweep --slurm gives a local sweep's bytes, also after a shard is cancelled" {
    study 'workload: {mix: {jobs: 20}}' 'nodes: [16, 22]' 'fragment: [always, idle]' 'repeats: 3' 'policy: my-easy'
    cc -shared -fPIC -I"$ROOT/include" "$ROOT/examples/easy_plugin.c" -o 'my easy.so'
    fragsim sweep study.yaml --plugin 'my easy.so' --no-plots --out local >/dev/null
    read -ra words < <(sed -n 's/^\$ fragsim sweep [^ ]* \(--slurm .*\)/\1/p' "$ROOT/docs/jobs.md" | sed 's/--shards [0-9]*/--shards 4/; s/--partition [a-z]*/--partition four/')
    sweep() { fragsim sweep study.yaml --plugin 'my easy.so' --no-plots --out 'far 100%' "${words[@]}" --json "$@"; }
    slurm scontrol update PartitionName=four State=DOWN
    array=$(sweep | jq 'select(.submitted_shards == 4) | .array_job')
    same "$(sweep | jq .submitted_shards)" 0
    # The shard is cancelled at the second look at the queue, which is the first of the wait.
    mkdir bin
    printf '%s\n' '#!/bin/sh' "[ ! -e asked ] || { scancel ${array}_1; scontrol update PartitionName=four State=UP; }" \
        "touch asked; exec $(command -v squeue) \"\$@\"" >bin/squeue
    chmod +x bin/squeue
    PATH=$PWD/bin:$PATH run -1 sweep --wait
    has "$output" "5 of 18 runs are missing, since shards failed, were cancelled"
    grep -q 'finish --shard 2/4' 'far 100%/work/merge.log'
    same "$(sweep | jq -c '[.submitted_shards, .runs - .kept_runs]')" "[1,5]"
    await test -e 'far 100%/runs.csv'
    same "$(sweep --wait | jq -c '[.runs, .kept_runs]')" "[18,18]"
    diff -r -x 'shard*' -x 'merge.*' local 'far 100%'
    fails 2 "only with --slurm" sweep study.yaml --shards 2
    fails 1 "more than the 64 tasks" sweep study.yaml --plugin 'my easy.so' --slurm --shards 65
}

@test "sweep --slurm shares out the seeds of warm windows, and gives a local sweep's bytes" {
    study "workload: {trace: $ROOT/examples/small.swf}" 'cores_per_node: 4' 'fragment: always' 'window: 1d' 'repeats: 3'
    fragsim sweep study.yaml --no-plots --out local >/dev/null
    same "$(fragsim sweep study.yaml --no-plots --out far --slurm --partition four --shards 2 --wait --json | jq -c '[.runs, .kept_runs]')" "[4,4]"
    diff -r -x 'shard*' -x 'merge.*' local far
}

@test "sweep --slurm ends clearly on Ctrl-C, a closed pipe and a full or read-only folder" {
    study 'workload: {mix: {jobs: 20}}' 'nodes: 16' 'repeats: 2'
    sweep=(fragsim sweep study.yaml --no-plots --slurm --partition stopped --shards 2)
    mkdir bin small
    printf '%s\n' '#!/bin/sh' "kill -s INT \$PPID; exec $(command -v sbatch) \"\$@\"" >bin/sbatch
    chmod +x bin/sbatch
    PATH=$PWD/bin:$PATH run -1 slurm env --default-signal "${sweep[@]}" --wait
    has "$output" "interrupted; the jobs go on"
    same "$(into_closed_pipe slurm env --default-signal "${sweep[@]}")" 141
    if unshare --mount true 2>/dev/null; then
        for fault in 'ro|Read-only file system' 'size=4k|No space left on device'; do
            run -1 slurm unshare --mount sh -c 'mount -t tmpfs -o "$0" none small && "$@"' "${fault%|*}" "${sweep[@]}" --out small/out
            has "$output" "${fault#*|}"
        done
    fi
    same "$(slurm squeue -h -r -p stopped -o %j | sort | xargs)" "study-merge study-shard study-shard"
}

@test "a job that timed out is told as such" {
    too_slow_to_sanitize
    cd "$SLURM/late"
    same "$(ends late) $(of late .exit_code)" "timeout null"
}

@test "a table of 200 runs returns every result once, in arrays of 64" {
    too_slow_to_sanitize
    cd "$SLURM/mass"
    await test -e code || await test -e code || await test -e code
    same "$(cat code log)" 0
    same "$(jq -r '.[].result' results | xargs)" "$(seq 200 | awk '{ print $1 * $1 }' | xargs)"
    same "$(sort -u root/root/ran | wc -l) $(wc -l <root/root/ran)" "200 200"
    same "$(jq -r '.[].job_id' results | cut -d_ -f1 | uniq -c | awk '{ print $1 }' | xargs)" "64 64 64 8"
}
