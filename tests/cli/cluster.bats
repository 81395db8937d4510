#!/usr/bin/env bats
# calibrate on several nodes: through a real Slurm, and through mpirun on pretend hosts.
load helpers
load mpich

setup_file() {
    [ "$(id -u)" = 0 ] && command -v slurmctld slurmd munged >/dev/null || return 0
    SLURM=$(mktemp -d)
    export SLURM
    "$ROOT/tests/support/slurm.sh" start "$SLURM"
}

teardown_file() {
    [ -n "${SLURM:-}" ] || return 0
    "$ROOT/tests/support/slurm.sh" stop "$SLURM"
    rm -rf "$SLURM"
}

# The nodes are one machine: they talk over its loopback, and must not spin while they wait.
export OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_mpi_yield_when_idle=1

needs_slurm() {
    needs_mpi
    [ -n "${SLURM:-}" ] || missing "a private Slurm needs root and the packages of 'make deps'"
}

needs_hosts() {
    needs_mpi
    unshare --uts true 2>/dev/null || skip "pretend hosts need the right to set a host name"
    export OMPI_MCA_plm_rsh_agent=$ROOT/tests/support/pretend-ssh.sh
    export OMPI_MCA_plm_rsh_no_tree_spawn=1 OMPI_MCA_if_base_do_not_resolve=1
    export HYDRA_LAUNCHER=ssh HYDRA_LAUNCHER_EXEC=$OMPI_MCA_plm_rsh_agent HYDRA_IFACE=lo
}

slurm() { "$SLURM/enter" "$@"; }
queue_is_empty() { silent slurm squeue -h >/dev/null; }

# hosts_of FOLDER NODES PLACEMENT: each rank's host in the first such run.
hosts_of() {
    timed "$1" "select(.nodes == $2 and .placement == \"$3\" and .repeat == 1) | .bindings[].host"
}

# sampled FOLDER NODES: the hosts that gave a node's own sample in the first such run.
sampled() {
    local file
    file=$(timed "$1" "select(.nodes == $2) | .samples")
    awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        $at["node_memory_mib"] > 0 && $at["resident_mib"] > 0 { print $at["host"] }' "$1/${file%% *}" | sort -u | xargs
}

@test "through Slurm, one allocation holds every width and ranks are distributed evenly" {
    needs_slurm
    # The program sends nothing: under Slurm 22.05 on a busy machine, Open MPI 4.1 now and then crashes
    # in its TCP code while a rank is still in MPI_Init.
    mpicc -o program "$ROOT/tests/data/mpi/world.c"
    slurm fragsim calibrate --launcher slurm --command ./program --app a --time-pattern 'world of (\d+)' \
        --ranks 4 --extra-nodes 0-2 --placement block,cyclic --repeats 1 --no-roofline --out out
    same "$(cells out/profile.csv seconds)" "4 4 4 4 4 4"
    same "$(hosts_of out 2 spread/block)" "n1 n1 n2 n2"
    same "$(hosts_of out 3 spread/block)" "n1 n1 n2 n3"
    same "$(hosts_of out 4 spread/block)" "n1 n2 n3 n4"
    same "$(hosts_of out 2 spread/cyclic)" "n1 n2 n1 n2"
    same "$(hosts_of out 3 spread/cyclic)" "n1 n2 n3 n1"
    same "$(sampled out 4)" "n1 n2 n3 n4"
    same "$(jq -r '.command[]' out/runs.jsonl | grep -e --jobid | sort -u | wc -l)" 1
    same "$(cells out/profile.csv cores_per_node nodes=4)" "2 2"
    same "$(cells out/profile.csv launcher nodes=4)" "slurm slurm"
    has "$(cat out/report.html)" "they are all one machine"
    await queue_is_empty
}

# places_beside_partner FILTER: "ranks:half:hosts" of such runs, once each.
places_beside_partner() {
    jq -r "select(.kind == \"shared\" and $1) | \"\(.ranks):\(.half):\([.bindings[].host] | join(\"+\"))\"" out/runs.jsonl |
        sort -u | xargs
}

# The arguments that pair a made-up program with itself, into out.
KEEP_COMPANY=(--pairs --command "exec $ROOT/tests/support/keep-company.sh a" --app a --time-pattern 'took (\d+)'
    --min-overlap 1 --repeats 1 --timeout 60 --no-plots --out out)

@test "through Slurm, two kernels run on the two halves of a node, and run takes their table" {
    needs_slurm
    # Nodes of four cores keep each program's messages out of Open MPI's TCP code.
    OMPI_MCA_btl=self,vader slurm fragsim calibrate --launcher slurm --pairs --kernels cg,mg --class S --ranks 2 \
        --cores-per-node 4 --min-overlap 1 --repeats 1 --no-plots --out out
    same "$(cut -d, -f1-7 out/pairs.csv | tail -n +2 | xargs)" "cg,S,2,cg,S,2,4 cg,S,2,mg,S,2,4 mg,S,2,cg,S,2,4 mg,S,2,mg,S,2,4"
    same "$(places_beside_partner .verified)" "2:1:n1+n1 2:2:n1+n1"
    # Where the kernel had each rank when it ended: the first half on even cores, the second on odd ones.
    while read -r half cpus; do
        core=$(hwloc-calc --physical-input --intersect core "pu:${cpus%%,*}")
        same "$(hwloc-calc --physical-output --intersect pu "core:$core") $((core % 2 + 1))" "$cpus $half"
    done < <(jq -r 'select(.kind == "shared") | "\(.half) \(.bindings[].cpus | join(","))"' out/runs.jsonl | sort -u)
    same "$(jq -r '.command[]' out/runs.jsonl | grep -e --jobid | sort -u | wc -l)" 1
    await queue_is_empty

    printf '%s\n' job_id,submit,cores,runtime,app 1,0,2,100,cg.S 2,0,2,100,mg.S >jobs.csv
    fragsim run jobs.csv --nodes 1 --cores-per-node 4 --pairs out/pairs.csv --fragment coschedule --pairing first --json >ran
    same "$(jq .coscheduled ran)" 2
}

@test "through Slurm, copies of the narrower program cover the wider one's nodes" {
    needs_slurm
    slurm fragsim calibrate --launcher slurm --ranks 1,2 "${KEEP_COMPANY[@]}"
    same "$(cut -d, -f3,6,10 out/pairs.csv | xargs)" "ranks,partner_ranks,emulated 1,1,1 1,2,1 2,1,1 2,2,1"
    same "$(places_beside_partner '.ranks != .partner_ranks')" "1:1:n1 1:1:n2 2:2:n1+n2"
}

@test "inside an allocation, Slurm is the default and no other is asked for" {
    needs_slurm
    slurm salloc --partition pair --nodes 2 --exclusive \
        fragsim calibrate --command true --app idle --ranks 2 --repeats 1 --no-roofline --no-plots --out out
    same "$(hosts_of out 1 spread/block)" "n3 n3"
    same "$(hosts_of out 2 spread/block)" "n3 n4"
}

# In Slurm 26.05, sbatch -c 2 sets SLURM_TRES_PER_TASK too, and srun reads it. An older srun does not,
# so one in between shows what it was given.
@test "what an enclosing job or the user's profile asked of srun does not shape the launches" {
    needs_slurm
    mkdir bin
    printf '#!/bin/sh\nenv >>%q/given\nexec %q "$@"\n' "$PWD" "$(command -v srun)" >bin/srun
    chmod +x bin/srun
    cat >job <<'END'
#!/bin/sh
export SLURM_TRES_PER_TASK=cpu=2 SRUN_CPUS_PER_TASK=2 SLURM_HINT=compute_bound SLURM_EXCLUSIVE= SLURM_EXACT=1
export SLURM_LABELIO=1 SLURM_STDOUTMODE=elsewhere SLURM_WORKING_DIR=/ SLURM_MEM_PER_CPU=1 SLURM_MEM_PER_NODE=1
PATH=$PWD/bin:$PATH exec fragsim calibrate --command 'cat seconds' --time-pattern '^(\d+)' --app a \
    --repeats 1 --no-roofline --no-plots --out out
END
    echo 7 >seconds
    slurm sbatch --partition pair --nodes 2 --ntasks-per-node 1 -c 2 --distribution cyclic --output said job
    await queue_is_empty
    cat said
    same "$(cells out/profile.csv seconds)" "7 7"
    same "$(hosts_of out 1 spread/block), $(hosts_of out 2 spread/block)" "n3 n3, n3 n4"
    never_prints '^S[A-Z]*_(TRES_PER_TASK|CPUS_PER_TASK|NTASKS)' cat given
}

@test "through Slurm, MPICH's ranks find each other" {
    needs_slurm
    as_if_built_with_mpich
    slurm fragsim calibrate --launcher slurm --kernels ep --class S --repeats 1 --no-roofline --no-plots --out out
    same "$(timed out .verified)" "true true"
    same "$(hosts_of out 2 spread/block)" "n1 n2"
}

@test "srun's notices are not taken for the cause of a failure" {
    needs_slurm
    # shellcheck disable=SC2016 # the ranks' shells expand it
    run -1 slurm fragsim calibrate --launcher slurm --command '[ $SLURM_PROCID = 0 ] && exec sleep 100; exit 3' \
        --app a --extra-nodes 0 --repeats 1 --no-roofline --no-plots --out out
    has "$(cat out/logs/*)" "srun: error"
    [[ $(timed out .reason) =~ ^it\ ended\ with\ status\ [0-9]+$ ]] || { timed out .reason && false; }
}

@test "a partition that is too small or unknown is refused before any allocation" {
    needs_slurm
    run -1 slurm fragsim calibrate --partition pair --kernels ep --ranks 4 --out out
    has "$output" "the widest launch needs 3 nodes, but the partition has 2"
    run -1 slurm fragsim calibrate --partition piar --kernels ep --out out
    has "$output" "piar"
    [ ! -e out ]
}

@test "neither Ctrl-C nor kill -9 leaves an allocation, a rank or salloc" {
    needs_slurm
    for signal in INT KILL; do
        rm -f started
        env --default-signal "$SLURM/enter" fragsim calibrate --launcher slurm --app wait \
            --command 'echo $$ >>started; exec sleep 100' --out out 3>&- &
        await test -s started
        salloc=$(pgrep -P $! -x salloc)
        kill -s "$signal" $!
        wait $! && false
        await queue_is_empty
        await has_ended "$(head -n 1 started)"
        await has_ended "$salloc"
    done
}

@test "through mpirun, each rank runs on its host and every host is sampled" {
    needs_hosts
    printf 'alpha slots=2\r\n# spare\nbeta slots=2\ngamma:2\n' >hosts
    fragsim calibrate --hostfile hosts --kernels cg --class S --ranks 4 --placement block,cyclic \
        --repeats 1 --no-roofline --no-plots --out out
    same "$(hosts_of out 2 spread/block)" "alpha alpha beta beta"
    same "$(hosts_of out 3 spread/block)" "alpha alpha beta gamma"
    same "$(hosts_of out 3 spread/cyclic)" "alpha beta gamma alpha"
    same "$(sampled out 3)" "alpha beta gamma"
    same "$(timed out .verified)" "true true true true"
}

# Hydra looks its hosts up, so these have addresses for names.
@test "through MPICH's mpirun too, and its MPI knows which ranks share a node" {
    needs_hosts
    needs_mpich
    printf '127.0.0.%d:2\n' 2 3 4 >hosts
    mpicc.mpich -o program "$ROOT/tests/data/mpi/neighbours.c"
    fragsim calibrate --mpirun mpirun.mpich --hostfile hosts --command ./program --app a --ranks 4 \
        --placement block,cyclic --repeats 1 --no-roofline --no-plots --out out --timeout 30
    same "$(hosts_of out 2 spread/block | sed s/127.0.0.//g)" "2 2 3 3"
    same "$(hosts_of out 3 spread/block | sed s/127.0.0.//g)" "2 2 3 4"
    same "$(hosts_of out 2 spread/cyclic | sed s/127.0.0.//g)" "2 3 2 3"
    same "$(hosts_of out 3 spread/cyclic | sed s/127.0.0.//g)" "2 3 4 2"
    same "$(sampled out 3)" "127.0.0.2 127.0.0.3 127.0.0.4"
    log=$(timed out 'select(.nodes == 3 and .placement == "spread/cyclic") | .log')
    same "$(grep '^rank' "out/$log" | sort | cut -d' ' -f7 | xargs)" "2 1 1 2"
}

@test "through either mpirun, two programs meet on the same hosts" {
    needs_hosts
    needs_mpich
    printf 'n%d:2\n' 2 3 >mpirun.hosts
    printf '127.0.0.%d:2\n' 2 3 >mpirun.mpich.hosts
    for mpirun in mpirun mpirun.mpich; do
        fragsim calibrate --mpirun $mpirun --hostfile $mpirun.hosts --force "${KEEP_COMPANY[@]}"
        same "$(places_beside_partner '.status == "ok"' | sed s/127.0.0./n/g)" "2:1:n2+n3 2:2:n2+n3"
        same "$(tail -n +2 out/pairs.csv)" a,,2,a,,2,2,100,100,1
    done
}

@test "no two daemons of Open MPI have one session folder, where hosts share a TMPDIR" {
    needs_hosts
    printf 'n%d:2\n' 2 3 >hosts
    fragsim calibrate --hostfile hosts "${KEEP_COMPANY[@]}" \
        --command "echo \$(hostname) \$OMPI_MCA_orte_top_session_dir >>folders; exec $ROOT/tests/support/keep-company.sh a"
    # Each host has a folder for each half.
    same "$(grep -F /fragsim-mpi. folders | sort -u | cut -d' ' -f1 | xargs)" "n2 n2 n3 n3"
    same "$(grep -F /fragsim-mpi. folders | cut -d' ' -f2 | sort -u | wc -l)" 4
}

@test "under each launcher, a hybrid program's threads run on their rank's cores" {
    needs_slurm
    needs_hosts
    mpicc -fopenmp -D_GNU_SOURCE -o program "$ROOT/tests/data/mpi/threads.c"
    printf '%s\n' alpha beta >hosts
    call=(calibrate --command ./program --app a --ranks 2 --threads-per-rank 2 --cores-per-node 3 --placement compact
        --extra-nodes 0 --repeats 1 --no-plots)
    export OMP_NUM_THREADS=7
    slurm fragsim "${call[@]}" --launcher slurm --out slurm
    # Left alone, the ranks would inherit this one processor.
    taskset -c "$(grep -oP 'Cpus_allowed_list:\s\K\d+' /proc/self/status)" fragsim "${call[@]}" --hostfile hosts --out mpirun
    for out in slurm mpirun; do
        same "$(cells $out/profile.csv nodes) $(cells $out/profile.csv threads)" "2 2"
        cpus=$(timed $out '.bindings[0].cpus[]')
        (($(wc -w <<<"$cpus") >= 2))
        same "$(grep '^rank' "$out/$(timed $out .log)" | sort | xargs)" "$(echo rank\ {0,1}\ thread\ {0,1}" of 2 on $cpus")"
    done
}

@test "two names for one host make a run misplaced, and it enters no profile" {
    needs_hosts
    printf '%s\n' alpha alias-of-alpha >hosts
    run -1 fragsim calibrate --hostfile hosts --cores-per-node 2 --command true --app idle \
        --repeats 1 --no-roofline --no-plots --out out
    has "$output" "do two hosts name one machine?"
    same "$(timed out 'select(.nodes == 2) | .status')" misplaced
    same "$(cells out/profile.csv nodes)" 1
}
