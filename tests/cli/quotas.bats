#!/usr/bin/env bats
# Widening stays within the limits of Slurm's accounting database. The cases run on recorded output,
# and with FRAGSIM_SLOW_TESTS=1 on a private Slurm with slurmdbd, which also shows that they are right.
load helpers
load job_helpers

RECORDED=$ROOT/tests/data/slurm-22.05-limits.txt

# On 6 nodes of 2 CPUs, a job of 10 minutes needs 3 nodes and gains from all 6.
cases() {
    cat <<'END'
6 --qos=normal
4 --qos=four
4 --qos=nine-cpus
4 --qos=per-user
5 --qos=minutes
4 -A by-default
4 -A lab
5 -A lab -q five
5 -A lab -q factor
5 -A team
5 -A split -p other
4 -p capped
4 -p capped -q five
5 -p capped -q over
END
}

set_limits() {
    add() { "$SLURM/enter" sacctmgr -i add "$@" >/dev/null; }
    add qos four MaxTRESPerJob=node=4
    add qos five MaxTRESPerJob=node=5
    add qos two MaxTRESPerJob=node=2
    add qos nine-cpus MaxTRESPerJob=cpu=9
    add qos per-user MaxTRESPerUser=node=4
    add qos minutes MaxTRESMinsPerJob=cpu=100
    add qos over MaxTRESPerJob=node=5 Flags=OverPartQOS
    add qos factor LimitFactor=1.25
    add account lab MaxTRESPerJob=node=4
    add account department GrpTRES=cpu=10
    add account team parent=department
    add account by-default,split
    add user root account=lab,team,split
    add user root account=split partition=other MaxTRESPerJob=node=5
    add user root account=by-default qos=four DefaultQOS=four
    "$SLURM/enter" sacctmgr -i modify user root where account=root,lab set qos=normal,two,four,five,nine-cpus,per-user,minutes,over,factor
    await "$SLURM/enter" scontrol update PartitionName=capped QoS=four
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    needs_job
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds app,6,2,3,64 app,6,2,4,32 app,6,2,5,16 app,6,2,6,8 >profile.csv
}

teardown() {
    [ -n "${SLURM:-}" ] || return 0
    "$ROOT/tests/support/slurm.sh" stop "$SLURM"
    rm -rf "$SLURM"
}

with_options() { classes 'app: app' 'fragment: always' 'time: 10m' 'command: "true"' "options: ['$1']"; }
width() { job submit c x --np 6 --dry-run "$@" | sed -n 's/^#SBATCH --nodes=//p'; }

play_recording() {
    mkdir bin
    for tool in sinfo scontrol sacctmgr; do ln -s "$ROOT/tests/support/recorded-slurm.sh" "bin/$tool"; done
    export RECORDING=$RECORDED
    PATH=$PWD/bin:$PATH
}

@test "a job is widened up to the limit of its QOS, its partition's QOS or its association" {
    play_recording
    while read -r expected options; do
        with_options "$options"
        same "$options: $(width 2>&1)" "$options: $expected"
    done < <(cases)
}

@test "the limit holds for a range and for what options and variables name, and never narrows a job" {
    play_recording
    with_options --mem=1
    same "$(width --fragment idle --account lab) $(width --partition capped)" "3-4 4"
    same "$(SBATCH_QOS=five width) $(SBATCH_ACCOUNT=lab width) $(SBATCH_PARTITION=capped width)" "5 4 4"
    same "$(SBATCH_ACCOUNT=lab width --account team) $(SBATCH_QOS=two width)" "5 3"
    ln -sf /bin/false bin/sacctmgr
    has "$(width 2>&1)" "may be over a limit of your QOS or account, which cannot be read: sacctmgr ended with status 1 6"
}

# It leaves what Slurm printed in the file that RECORD names, if any.
@test "a real Slurm starts each job at that width, and holds back one that is a node wider" {
    is_thorough || skip "a database is slow to start; set FRAGSIM_SLOW_TESTS=1"
    [[ $(id -u) == 0 ]] && hash slurmctld slurmdbd mariadbd 2>/dev/null || skip "needs root and 'tools/packages.sh cluster validate'"
    SLURM=$(mktemp -d)
    RIG_NODES=6 RIG_ACCOUNTING=1 RIG_SETTINGS='AccountingStorageEnforce=limits,qos
SchedulerParameters=batch_sched_delay=0,sched_interval=1
PartitionName=capped Nodes=ALL
PartitionName=other Nodes=ALL' "$ROOT/tests/support/slurm.sh" start "$SLURM"
    set_limits
    fragsim() { "$SLURM/enter" fragsim "$@"; }
    is_held_back() { [[ $("$SLURM/enter" squeue -h -j "$1" -o %r) =~ ^(QOS|Assoc) ]]; }
    while read -r expected options; do
        with_options "$options"
        job submit c x --np 6 >/dev/null </dev/null
        await is x '[.state, .nodes]' "[\"completed\",$expected]"
        ((expected < 6)) || continue
        # shellcheck disable=SC2086 # a list of arguments
        wider=$("$SLURM/enter" sbatch --parsable $options -N $((expected + 1)) --exclusive -t 10 --wrap true)
        await is_held_back "$wider"
        "$SLURM/enter" scancel "$wider"
    done < <(cases)
    [ -n "${RECORD:-}" ] || return 0
    sed -n 's/^\$ //p' "$RECORDED" | while read -ra call; do
        echo "\$ ${call[*]}"
        "$SLURM/enter" "${call[@]}" | if [ "${call[*]}" = 'scontrol show config' ]; then grep -E '^(AccountingStorageEnforce|ClusterName|MaxArraySize)'; else cat; fi
    done >"$RECORD"
}
