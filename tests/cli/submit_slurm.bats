#!/usr/bin/env bats
# job_submit.lua in a real Slurm, the first in PATH, with four nodes of four cores.
# shellcheck disable=SC2016 # the jobs expand their own variables
load helpers

setup_file() {
    [ "$(id -u)" = 0 ] && command -v slurmctld slurmd munged >/dev/null && runs_slow_tests || return 0
    SLURM=$(mktemp -d)
    export SLURM
    chmod 755 "$SLURM"
    install_script
    RIG_CORES=4 RIG_NODE_SETTINGS='RealMemory=4000 Features=fast Gres=widget:2' RIG_SELECT=CR_Core_Memory \
        RIG_SETTINGS='JobSubmitPlugins=lua
GresTypes=widget
DefMemPerCPU=100
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
PartitionName=capped Nodes=ALL MaxNodes=2
PartitionName=halves Nodes=ALL MaxCPUsPerNode=2
PartitionName=forced Nodes=ALL OverSubscribe=FORCE:2
PartitionName=other Nodes=ALL' "$ROOT/tests/support/slurm.sh" start "$SLURM"
}

teardown_file() {
    [ -n "${SLURM:-}" ] || return 0
    "$ROOT/tests/support/slurm.sh" stop "$SLURM"
    rm -rf "$SLURM"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    too_slow_to_sanitize
    [ -n "${SLURM:-}" ] || missing "a private Slurm needs root and the packages of 'make deps'"
    install_script
}

teardown() {
    [ -z "${SLURM:-}" ] || slurm scancel --user=root
    [ -z "${HAS_OWN_SLURM:-}" ] || teardown_file
}

export OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

slurm() { "$SLURM/enter" "$@"; }

# script_with [LUA]: jobs named bt* get 3 nodes for 5 to 8 ranks, and 4 for 9 to 12. LUA amends that.
script_with() {
    sed '/^-- BEGIN SETTINGS/q' "$ROOT/deploy/job_submit.lua"
    cat <<END
local settings = {
    mode = "always", cores_per_node = 4, node_megabytes = 4000, limit_rule = "kept", control_percent = 0,
    rules = { { app = "BT", name = "bt*" }, { app = "BT", script = "*solver.x*" } },
    apps = { BT = { { { 5, 8, 3, 1.25 }, { 9, 12, 4, 1.2 } }, { { 3, 4, 3, 1.25 } } } },
}
${1:-}
END
    sed -n '/^-- END SETTINGS/,$p' "$ROOT/deploy/job_submit.lua"
}

# Slurm reads the script again only if its time is a whole second later.
install_file() {
    local time
    time=$(stat -c %Y "$SLURM/job_submit.lua" 2>/dev/null || date +%s)
    cat >"$SLURM/next.lua"
    touch -d "@$((time + 1))" "$SLURM/next.lua"
    mv "$SLURM/next.lua" "$SLURM/job_submit.lua"
}

install_script() { script_with "${1:-}" | install_file; }

# install_deployed OPTION...: what fragsim writes for an app that is 1.6 times as fast on 3 nodes.
install_deployed() {
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds BT,8,4,2,160 BT,8,4,3,100 >profile.csv
    printf '%s\n' app,name 'BT,bt*' >apps.csv
    fragsim deploy --profile profile.csv --app-map apps.csv --nodes 4 --cores-per-node 4 --control 0 \
        --force --out deployed "$@"
    install_file <deployed/job_submit.lua
}

# Each rank prints its node.
RANK='printenv SLURMD_NODENAME'

# submit OPTION...: prints the id of a job named bt, whose ranks write to ID.out.
submit() { slurm sbatch --parsable -J bt -o %j.out -e %j.err "$@" 2>told || { cat told >&2 && false; }; }
field() { slurm scontrol show job "$1" | sed -nE "s/^(.* )?$2=([^ ]*).*/\2/p" | sort -u; }
record() { slurm scontrol show job "$1" | sed -nE 's/^ *AdminComment=(.*[^ ]) *$/\1/p' | sort -u; }
has_left_queue() { [ -z "$(slurm squeue -h -j "$1")" ]; }
ranks_by_node() { sort "$1" | uniq -c | awk '{ print $1 }' | sort -rn | xargs; }

# layout ID: once the job has ended, its ranks on each node, most first.
layout() {
    await has_left_queue "$1"
    ranks_by_node "$1.out"
    cat "$1.err" >&2
}

# What a job asks for, without what tells it from its twin.
request() {
    slurm scontrol show job "$1" | tr ' ' '\n' |
        grep -E '^(Num|Min|Req|Exc|CPUs/|Ntasks|TRES|Tres|OverSub|TimeLimit|Partition)'
}

@test "sbatch -n 8 runs 3, 3 and 2 ranks through srun, and says so in one line" {
    install_deployed
    id=$(submit -n 8 -t 10 --wrap "srun $RANK")
    same "$(cat told)" "sbatch: fragsim: this BT job gets 3 nodes, not 2, for its 8 ranks. --comment=fragsim:off prevents that."
    same "$(layout "$id")" "3 3 2"
    same "$(record "$id")" fragsim:v=1,did=widened,app=BT,ranks=8,threads=1,nodes=2,limit=10,to=3,speedup=1.6,control=0
    same "$(field "$id" TimeLimit)" 00:10:00
}

@test "it runs 3, 3 and 2 ranks through mpirun, with and without -np" {
    command -v mpirun >/dev/null || missing "no mpirun"
    install_deployed
    same "$(layout "$(submit -n 8 --wrap "mpirun $RANK")")" "3 3 2"
    same "$(layout "$(submit -N 2 --ntasks-per-node=4 --wrap "mpirun $RANK")")" "3 3 2"
    same "$(layout "$(submit -n 8 --ntasks-per-node=4 --wrap "mpirun -np 8 $RANK")")" "3 3 2"
}

@test "so it does through MPICH's mpirun" {
    command -v mpirun.mpich >/dev/null || missing "no mpirun.mpich"
    # That gives every rank the first node's variables, but tells it how many share its node.
    id=$(HYDRA_IFACE=lo submit -N 2 --ntasks-per-node=4 --wrap "mpirun.mpich printenv MPI_LOCALNRANKS")
    await has_left_queue "$id"
    same "$(sort "$id.out" | xargs)" "2 2 3 3 3 3 3 3"
}

@test "these forms of request are widened evenly, with the same ranks" {
    local ids=() layouts=() forms=() expected options command i
    while IFS='|' read -r expected options command; do
        # shellcheck disable=SC2086 # several options
        ids+=("$(submit $options --wrap "${command:-srun} $RANK")") layouts+=("$expected") forms+=("$options $command")
    done <<'END'
2 2 1|-n 5
3 3 2 2|-n 10
3 3 2|-N 2 -n 8
3 3 2|-N 2 --ntasks-per-node=4
3 3 2|-N 2 --ntasks-per-node=4 --export=PATH,SLURM_CONF
2 2 2|-N 2 --ntasks-per-node=3
3 3 2 2|-n 10 --ntasks-per-node=4
2 1 1|-n 4 -c 2
2 1 1|-n 4 -c 2|mpirun
2 1 1|-N 2 --ntasks-per-node=2 -c 2|srun -c $SLURM_CPUS_PER_TASK
3 3 2|-n 8 --mem=3000
3 3 2|-n 8 --mem=0
3 3 2|-n 8 --mem-per-cpu=1000
3 3 2|-n 8 --exclusive -m block
3 3 2|-n 8 --hint=nomultithread
3 3 2|-n 8 --ntasks-per-core=1
3 3 2|-n 8 -p all,other|srun -n 8
3 3 2|-n 8 -J x --comment=fragsim:BT|srun --ntasks=$SLURM_NTASKS
END
    for i in "${!ids[@]}"; do
        same "${forms[i]}: $(layout "${ids[i]}")" "${forms[i]}: ${layouts[i]}"
    done
}

@test "directives in a script, and each task of an array, are widened too" {
    printf '%s\n' '#!/bin/sh' '#SBATCH --nodes=2' '#SBATCH --ntasks-per-node=4' '#SBATCH --array=1-2' \
        '# runs solver.x' "srun $RANK" >job.sh
    id=$(submit -J x -o %a.out job.sh)
    await has_left_queue "$id"
    same "$(ranks_by_node 1.out), $(ranks_by_node 2.out)" "3 3 2, 3 3 2"
}

@test "these forms ask for just what an unmatched twin does, and record why" {
    local why options command id
    slurm scontrol create reservation ReservationName=mine users=root nodes=ALL starttime=now+1day duration=60
    while IFS='|' read -r why options command; do
        # shellcheck disable=SC2086 # several options
        id=$(submit --hold $options --wrap "${command:-srun} $RANK")
        same "$options $command: $(record "$id" | sed 's/.*did=left,.*why=//')" "$options $command: $why"
        # shellcheck disable=SC2086
        same "$(request "$id")" "$(request "$(submit --hold $options -J twin --comment=none --wrap true)")"
    done <<'END'
off|-n 8 --comment=fragsim:off
app|-n 8 --comment=fragsim:nothing
ranks|-N 2
ranks|-N 2 --exclusive
narrow|-n 4
narrow|-n 16
threads|-n 2 -c 3
layout|-N 3 -n 8
layout|-N 2-4 -n 8
layout|-N 4 --ntasks-per-node=2
layout|-n 8 --ntasks-per-socket=1
layout|-n 8 --overcommit
layout|-n 8 --oversubscribe
layout|-n 8 --exclusive=user
layout|-n 8 -m cyclic
layout|-n 8 -m plane=4
layout|-n 8 -m block,pack
layout|-n 8 --mincpus=4
memory|-n 8 --mem-per-cpu=2000
gpus|-n 8 --gres=widget:1
nodelist|-n 8 -w n1,n2
nodelist|-n 8 -x n1,n2
reservation|-n 8 --reservation=mine
constraint|-n 8 -C fast
constraint|-n 8 --contiguous
partition|-n 8 -p pair
partition|-n 8 -p capped
partition|-n 8 -p halves
partition|-n 8 -p forced
partition|-n 8 -p all,pair
script|-n 8|srun -N 2
script|-n 8|mpirun -np 4
script|-n 8|mpirun --map-by ppr:4:node
script|-n 8|./launch $((SLURM_NNODES * 4))
END
}

@test "salloc, srun and heterogeneous jobs run as they asked" {
    # shellcheck disable=SC2086 # a command
    slurm salloc -J bt -n 8 srun $RANK >salloc.out 2>told
    has "$(cat told)" "unchanged, as it is not a job of sbatch"
    # shellcheck disable=SC2086
    slurm srun -J bt -n 8 $RANK >srun.out
    same "$(ranks_by_node salloc.out), $(ranks_by_node srun.out)" "4 4, 4 4"
    id=$(submit --hold -n 8 : -n 1 --wrap "srun $RANK")
    has "$(record "$id")" why=hetjob
    same "$(request "$id")" "$(request "$(submit --hold -J twin -n 8 : -n 1 --wrap true)")"
}

@test "a requeue, an update and a job that submits itself widen nothing twice" {
    install_script 'settings.limit_rule = "scaled"; settings.apps.BT[1] = { { 8, 8, 3, 2 } }'
    printf '%s\n' '#!/bin/sh' '#SBATCH -J bt -n 8 -t 40 -o %j.out -e %j.err' "srun $RANK" \
        'test -e child || sbatch --parsable job.sh >child' >job.sh
    id=$(submit job.sh)
    same "$(layout "$id")" "3 3 2"
    same "$(layout "$(cat child)") $(field "$(cat child)" TimeLimit)" "3 3 2 00:20:00"
    before=$(record "$id")
    slurm scontrol requeuehold "$id"
    slurm scontrol update job "$id" StartTime=now Comment=fragsim:BT
    same "$(field "$id" NumNodes | cut -d- -f1) $(field "$id" TimeLimit) $(record "$id")" "3 00:20:00 $before"
}

@test "an ordinary user's job is widened, and its user can still update it" {
    as_user() { slurm setpriv --reuid=nobody --regid=nogroup --clear-groups "$@"; }
    id=$(cd / && as_user sbatch --parsable --hold -J bt -n 8 -t 10 --wrap "srun $RANK")
    has "$(record "$id")" did=widened
    (cd / && as_user scontrol update job "$id" TimeLimit=5)
    same "$(field "$id" NumNodes) $(field "$id" TimeLimit)" "3-3 00:05:00"
    slurm scancel "$id"
}

@test "a range takes the nodes that are free, and lies evenly on them" {
    install_script 'settings.mode = "range"; settings.apps.BT[1] = { { 8, 8, 4, 1.5 } }'
    same "$(layout "$(submit -n 8 --wrap "srun $RANK")")" "2 2 2 2"
    for expected in "3 3 2" "4 4"; do
        blocker=$(submit -J blocker -N 1 --exclusive --wrap 'touch $SLURM_JOB_ID.runs; sleep 100')
        await test -e "$blocker.runs"
        same "$(layout "$(submit -N 2 --ntasks-per-node=4 --wrap "srun $RANK")")" "$expected"
    done
}

@test "shadows and controls are recorded and not changed" {
    twin=$(request "$(submit --hold -n 8 -J twin --wrap true)")
    for kind in 'shadow|settings.shadow = true' 'control|settings.control_percent = 100'; do
        install_script "${kind#*|}"
        id=$(submit --hold -n 8 --wrap true)
        same "$(request "$id")" "$twin"
        has "$(record "$id")" "did=${kind%|*},app=BT,ranks=8,threads=1,nodes=2,to=3"
    done
}

@test "a site's own script can call it, and an error inside leaves the job as it was" {
    for amendment in '' 'settings.apps.BT[1][1][4] = "fast"'; do
        script_with "$amendment" >fragsim.lua
        install_file <<END
local fragsim = dofile("$PWD/fragsim.lua")
function slurm_job_submit(job, partitions)
    job.admin_comment = "the site's"
    return fragsim.submit(job, partitions)
end
END
        id=$(submit -n 8 --wrap "srun $RANK")
        echo "$(layout "$id") $(record "$id" | cut -d, -f1,2)" >>results
    done
    same "$(cat results)" "3 3 2 the site's fragsim:v=1,did=widened
4 4 the site's"
    grep -q 'fragsim left a job as it was' "$SLURM/slurmctld.log"
}

@test "with accounting, a job that a limit would hold back for ever runs as it asked" {
    is_thorough || skip "a database is slow to start; set FRAGSIM_SLOW_TESTS=1"
    hash slurmdbd mariadbd 2>/dev/null || skip "needs 'tools/packages.sh validate'"
    SLURM=$(mktemp -d) HAS_OWN_SLURM=1
    install_script
    RIG_CORES=4 RIG_ACCOUNTING=1 RIG_SETTINGS='JobSubmitPlugins=lua
AccountingStorageEnforce=limits,qos
SchedulerParameters=batch_sched_delay=0,sched_interval=1' "$ROOT/tests/support/slurm.sh" start "$SLURM"
    slurm sacctmgr -i add qos small MaxTRES=node=2
    slurm sacctmgr -i add qos brief MaxTRESMins=cpu=100
    slurm sacctmgr -i add account poor GrpTRES=cpu=8
    slurm sacctmgr -i add account confined
    slurm sacctmgr -i add user root account=poor
    slurm sacctmgr -i add user root account=confined qos=small
    slurm sacctmgr -i modify user root where account=root set qos=normal,small,brief
    await slurm sbatch --test-only -q brief -t 1 --wrap true
    mkdir limits
    slurm sacctmgr -P show qos >limits/qos.txt
    slurm sacctmgr -P show assoc tree >limits/associations.txt
    same "$(layout "$(submit -n 8 --wrap "srun $RANK")")" "4 4"
    install_deployed --slurm-limits limits
    while IFS='|' read -r expected options; do
        # shellcheck disable=SC2086 # several options
        same "$options: $(layout "$(submit -n 8 $options --wrap "srun $RANK")")" "$options: $expected"
    done <<'END'
3 3 2|-t 10
4 4|-q small
3 3 2|-q brief -t 8
4 4|-q brief -t 9
4 4|-A poor
4 4|-A confined
END
}
