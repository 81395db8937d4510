#!/usr/bin/env bats
# Jobs whose ranks have several threads, worked by hand.
load helpers
load job_helpers

# A node of 10 cores holds 2 ranks of 4 threads, so 5 such ranks need 3 nodes, and 20 plain ones 2.
profile() {
    printf '%s\n' app,ranks,threads,cores_per_node,nodes,seconds H,5,4,10,3,100 H,5,4,10,4,50 H,5,4,10,5,32 \
        H,20,,10,2,100 H,20,,10,3,40 >profile.csv
}

table() { printf '%s\n' job_id,submit,cores,runtime,estimate,app,threads "$@" >jobs.csv; }

replay() { fragsim run "${LOG:-jobs.csv}" --profile profile.csv --cores-per-node 10 --nodes "$@"; }

# column NAME NODES ARGUMENT...
column() { replay "${@:2}" --jobs - 2>/dev/null | cells - "$1"; }

@test "a profile's threads name a curve of their own, whose N has whole ranks" {
    profile
    same "$(fragsim profile profile.csv --json | jq -rc '.[] | [.ranks, .threads, .base_nodes, .nodes, .speedup]' | xargs)" \
        "[20,1,2,3,2.5] [5,4,3,4,2] [5,4,3,5,3.125]"
    has "$(fragsim profile profile.csv)" "ranks threads"
    lacks "$(fragsim profile mvs10p)" threads
    printf '%s\n' app,ranks,threads,cores_per_node,nodes,seconds H,5,4,10,2,9 >bad.csv
    fails 1 "bad.csv:2: nodes is 2; 5 ranks of 4 threads at 10 cores a node take from 3 to 5 nodes" profile bad.csv
    printf '%s\n' app,ranks,threads,cores_per_node,nodes,seconds H,5,11,10,5,9 >bad.csv
    fails 1 "bad.csv:2: threads is 11; a rank's threads must fit on a node's 10 cores" profile bad.csv
}

@test "every mode widens a job by the curve of its own threads, and never past its ranks" {
    profile
    # Job 3 has no curve, and job 4 has one rank. Job 5 has 3 ranks on N = 2, and K_s = 2.5625 at K_f = 1.5.
    table 1,0,20,100,100,H,4 2,0,20,100,100,H, 3,0,20,100,100,H,2 4,0,4,100,100,H,4 5,0,12,82,82,H,4
    same "$(column nodes 64)" "3 2 2 1 2"
    for mode in always idle adaptive $(fragsim run --help=words | grep -ow range); do
        for sharing in nodes cores; do
            same "$mode: $(column extra_nodes 64 --fragment "$mode" --sharing $sharing | cut -d' ' -f1-4)" "$mode: 2 1 0 0"
        done
        same "$(column execution_time 64 --fragment "$mode")" "32 40 100 100 32"
    done
    has "$(replay 64 --fragment always 2>&1)" "no curve of H with 2 threads a rank; a curve serves only its own threads, so 1 job is"
    has "$(replay 64 --fragment always --explain 3 2>&1)" "no curve for its app with 2 threads a rank"
}

@test "a true profile without a job's threads gives it no gain" {
    profile
    table 1,0,20,100,100,H,4
    grep -v ,4,10, profile.csv >true.csv
    same "$(column execution_time 64 --fragment always --true-profile true.csv --limit-rule kept)" 100
    has "$(replay 64 --fragment always --true-profile true.csv 2>&1)" "lacks some thread counts of 'H'"
}

@test "a rank's threads never straddle nodes" {
    profile
    # Whole nodes: 3 and 3 do not fit on 5. Plain jobs of as many cores do.
    table 1,0,20,100,100,H,4 2,0,20,100,100,H,4
    for policy in fcfs easy conservative slurm; do
        same "$(column starting_time 5 --policy $policy | cut -d' ' -f2 | cut -c1-3)" 100
    done
    same "$(replay 2 --json 2>/dev/null | jq -r .rejected)" 2
    table 1,0,24,100,100,H,12
    has "$(replay 5 2>&1)" "1 job has more threads a rank than a node of 10 cores holds"
    # Shared nodes: jobs 1 and 2 leave 4 cores on each of two nodes. Job 3 needs 6 on one; job 4 fits in between.
    table 1,0,6,100,100,H,6 2,0,6,100,100,H,6 3,0,6,100,100,H,6 4,0,8,50,50,H,4
    for policy in easy conservative; do
        same "$(column starting_time 2 --sharing cores --policy $policy)" "0 0 100 0"
    done
    # Unlike nodes: 10 and 6 cores hold three ranks of 4 threads, and not four.
    printf '%s\n' 'format_version: 2' 'nodes:' '  - {name: a, count: 1, cpu: {cores: 10}}' '  - {name: b, count: 1, cpu: {cores: 6}}' >cluster.yaml
    table 1,0,12,10,10,H,4 2,0,16,10,10,H,4 3,0,16,10,10,H,
    same "$(fragsim run jobs.csv --cluster cluster.yaml --jobs - 2>/dev/null | cells - job_id)" "1 3"
}

@test "a mix draws its curves' threads, and a table keeps them" {
    profile
    fragsim generate mix --profile profile.csv --jobs 2 --weights H:20=0 --out jobs.csv
    same "$(cells jobs.csv cores) / $(cells jobs.csv threads) / $(cells jobs.csv ranks)" "20 20 / 4 4 / 5 5"
    same "$(column execution_time 64 --fragment always)" "32 32"
}

@test "a table whose threads mean something else still opens, with a warning" {
    profile
    table 1,0,10,100,100,H,4 2,0,10,100,100,H,many
    has "$(replay 9 2>&1)" "jobs.csv:2: threads is passed over for 2 jobs"
    same "$(column nodes 9)" "1 1"
}

@test "sacct's SubmitLine and PBS's select tell the threads" {
    {
        echo 'JobID|Submit|Start|End|NCPUS|NNodes|Timelimit|SubmitLine'
        row() { echo "$1|2024-01-01T00:00:00|2024-01-01T00:00:00|2024-01-01T00:01:40|$2|$3|00:10:00|sbatch $4"; }
        row 1 30 3 '--exclusive -n 5 -c 4 job.sh'
        row 2 30 3 '-N3 -J a --cpus-per-task=4 job.sh'
        row 3 20 2 '-n20 job.sh -c 4'
        row 4 20 2 '-n 20 --wrap srun -c 4 a.out'
        row 5 2 1 '-c8 job.sh'
        row 6 40 4 '-N 4 --ntasks 4 -c4 job.sh'
        row 7 20 2 job.sh
    } >sacct.txt
    fragsim convert sacct.txt jobs.csv
    same "$(cut -d, -f1 jobs.csv | sed 1d | xargs) / $(grep -o '[^,]*,[^,]*$' jobs.csv | xargs)" \
        "1 2 3 4 5 6 7 / threads,ranks 4,5 4,6 , , , 4,4 ,"
    fragsim convert sacct.txt halved.csv --threads-per-core 2
    same "$(sed -n 2p halved.csv | grep -o '[^,]*,[^,]*$')" 2,5
    # Job 6 already has a node for each rank.
    profile
    printf '%s\n' app,name H,'*' >apps.csv
    same "$(LOG=sacct.txt column extra_nodes 64 --app-map apps.csv --fragment always | cut -d' ' -f1,6)" "2 0"
    # The map's threads hold where the log tells none.
    printf '%s\n' app,name,threads H,'*',2 >apps.csv
    fragsim convert sacct.txt jobs.csv --app-map apps.csv
    same "$(cells jobs.csv threads) / $(cells jobs.csv ranks)" "4 4    4 2 / 5 6    4 10"
    printf '%s\n' app,name,threads H,'*',many >apps.csv
    fails 1 "apps.csv:2: threads is 'many'" convert sacct.txt jobs.csv --app-map apps.csv
    echo '01/01/2024 00:01:40;E;7.s;user=u ctime=1704067200 start=1704067200 end=1704067300 Resource_List.select=2:ncpus=10:mpiprocs=2:ompthreads=4+ncpus=10:ompthreads=4' >pbs.log
    fragsim convert pbs.log jobs.csv
    same "$(cells jobs.csv cores) $(cells jobs.csv threads) $(cells jobs.csv ranks)" "30 4 5"
}

@test "calibrate plans widths of whole ranks, and its profile has the threads" {
    needs_mpi
    printf 'n%d\n' 1 2 3 4 5 6 >hosts
    call=(calibrate --command true --app H --ranks 5 --cores-per-node 10 --hostfile hosts --dry-run)
    same "$(fragsim "${call[@]}" --threads-per-rank 4 --extra-nodes 0-3 2>err | grep -o 'threads=4 nodes=.' | sort -u | cut -d= -f3 | xargs)" "3 4 5"
    has "$(cat err)" "3 extra nodes and more for 5 ranks"
    fails 1 "a rank's threads must fit on a node's 10 cores" "${call[@]}" --threads-per-rank 11
    fails 1 "lists 7 cores, but a node gets up to 2 ranks of 4 threads" "${call[@]}" --threads-per-rank 4 --placement 0-6
    fails 2 "belongs with --command" calibrate --threads-per-rank 2
    fails 2 "does not go with --pairs" calibrate --threads-per-rank 2 --pairs
    # shellcheck disable=SC2016 # the rank's shell expands it
    call=(calibrate --command 'echo took $OMP_NUM_THREADS' --app H --time-pattern 'took (\d+)' --repeats 1 --no-plots --out out)
    fragsim "${call[@]}" --threads-per-rank 3
    same "$(fragsim profile out/profile.csv --json | jq -c '.[] | [.ranks, .threads, .cores_per_node, .seconds]')" "[2,3,6,3]"
    (($(nproc) >= 6)) || same "$(cells out/summary.csv shared_cores)" "1 1"
    fails 1 "--force" "${call[@]}" --threads-per-rank 2
    fails 1 "--force" "${call[@]}"
}

@test "a class's threads shape its Slurm and PBS scripts" {
    needs_job
    profile
    keys=('app: H' 'cores_per_node: 10' 'nodes: 64' 'fragment: always' 'max_width: 4' 'command: mpirun -np %np ./a')
    script() { job submit c x --np 5 --dry-run; }
    classes "${keys[@]}" 'threads_per_rank: 4'
    has "$(script)" "--nodes=4 #SBATCH --ntasks=5 #SBATCH --cpus-per-task=4 #SBATCH --exclusive"
    has "$(script)" "OMP_NUM_THREADS=4 SRUN_CPUS_PER_TASK=4"
    has "$(script)" "mpirun -np 5 ./a"
    TOP='system: pbspro' classes "${keys[@]}" 'threads_per_rank: 4'
    has "$(script)" "select=1:ncpus=10:mpiprocs=2:ompthreads=4+3:ncpus=10:mpiprocs=1:ompthreads=4"
    TOP='system: torque' classes "${keys[@]}" 'threads_per_rank: 4'
    has "$(script)" "nodes=4:ppn=10"
    classes "${keys[@]}" 'threads_per_rank: 3'
    has "$(script 2>err)" "--nodes=2 #SBATCH --ntasks=5 #SBATCH --cpus-per-task=3"
    has "$(cat err)" "no curve of 'H' with 3 threads a rank"
    classes "${keys[@]}" 'threads_per_rank: 11'
    fails 1 "classes.yaml:13: threads_per_rank is over cores_per_node" job submit c x --np 5 --dry-run
}

@test "the history gives a hybrid job back with its threads" {
    needs_job
    pretend_pbs
    classes 'app: app' 'threads_per_rank: 2' 'command: "true"'
    job submit c x --np 3 --wait 2>/dev/null
    has "$(job status x)" "3x2"
    job history --no-plots --out out
    same "$(for name in cores ranks threads nodes; do cells out/workload.csv $name && echo; done | xargs)" "6 3 2 3"
    same "$(cells out/profile.csv ranks) $(cells out/profile.csv threads) $(cells out/profile.csv nodes)" "3 2 3"
}

@test "hybrid jobs are not halved" {
    printf '%s\n' app,ranks,partner,partner_ranks,cores_per_node,seconds_compact,seconds_shared H,20,H,20,10,100,50 >pairs.csv
    table 1,0,20,100,100,H, 2,0,20,100,100,H, 3,0,20,100,100,H,4 4,0,20,100,100,H,4
    profile
    same "$(column nodes 64 --fragment coschedule --pairing first --pairs pairs.csv)" "4 4 3 3"
}
