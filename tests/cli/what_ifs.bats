#!/usr/bin/env bats
# The cluster file's versions, a site from Slurm's printouts, and the what-ifs on either.
load helpers

DATA=$ROOT/tests/data
V2=$DATA/cluster-v2/cluster.yaml

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    job_table 1,0,1,10,10
}

# written CLUSTER [OPTION]...: the site as run writes it. What it says goes to the file `said`.
written() {
    fragsim run jobs.csv --cluster "$@" --out out --force --no-plots >/dev/null 2>said && cat out/cluster.yaml
}

# printouts [FILE SCRIPT]...: copies the recorded site to slurm/, with sed's changes.
printouts() {
    rm -rf slurm && cp -r "$DATA/slurm-site/base/slurm" slurm
    for (( ; $#; )); do sed -i -E "$2" "slurm/$1.txt" && shift 2; done
}

two_partitions() {
    printf '%s\n' 'nodes: [{name: a, count: 2, cpu: {cores: 1}}, {name: b, count: 1, cpu: {cores: 1}}]' \
        'partitions: [{name: batch, nodes: a}, {name: debug, nodes: b}]' >site.yaml
    printf '%s\n' job_id,submit,cores,runtime,estimate,partition 1,0,1,10,10,debug 2,0,1,20,20,debug 3,0,1,30,30, >jobs.csv
}

@test "each version of the cluster file is read, and is written back as it was" {
    same "$(written "$V2" --set priority.age=2000)" "$(cat "$V2")"
    same "$(written "$DATA/cluster-v1/cluster.yaml" --set storage.nfs_servers=2)" \
        "$(sed 's/version: 1/version: 2/; s/{count: 2, m/{name: 1, count: 2, m/' "$DATA/cluster-v1/cluster.yaml")"
    same "$(fragsim run jobs.csv --cluster "$DATA/cluster-v1/cluster.yaml" --json | jq -c '[.policy, .nodes, .checkpoint_interval]')" '["easy",3,5400]'
}

@test "a fault in the batch system's keys is named with its line" {
    while IFS='|' read -r line message; do
        printf '%s\n' 'nodes: [{name: a, count: 2, cpu: {cores: 1}}]' "$line" >site.yaml
        fails 1 "site.yaml:2: $message" run jobs.csv --cluster site.yaml
    done <<'END'
format_version: 3|format_version 3 is newer than the 2
partitions: [{name: p, nodes: [b]}]|the cluster has no group of nodes 'b'; it has a
partitions: [{nodes: [a]}]|the partition lacks its name
partitions: [p]|expected a partition such as {name: p
partitions: [{name: p}, {name: P}]|the partition 'P' is listed twice
partitions: [{name: p, default: true}, {name: q, default: yes}]|'p' is the default already
partitions: [{name: p, qos: high}]|the cluster has no QOS 'high'
partitions: [{name: p, sharing: sockets}]|unknown sharing 'sockets'
qos: [{name: q, max_jobs_per_usr: 3}]|unknown key 'max_jobs_per_usr'; did you mean 'max_jobs_per_user'
qos: [{name: q, max_jobs_per_user: -1}]|max_jobs_per_user is '-1'
accounts: [{name: x, parent: y}, {name: y}]|the cluster has no earlier account 'y'
accounts: [{name: x, parent: x}]|an account's parent must be listed before it
accounts: [{name: x, users: [u, u]}]|the account 'x' lists 'u' twice
priority: 5|expected weights such as
scheduler: {bf_interval: 0}|bf_interval is '0'
END
    echo 'nodes: [{count: 2, cpu: {cores: 1}, watts: {idle: 5}}]' >site.yaml
    fails 1 "site.yaml:1: watts needs both idle and busy" run jobs.csv --cluster site.yaml
}

@test "an unknown partition is an error with its line, unless its job is left out or moved" {
    two_partitions
    printf '%s\n' 4,0,1,0,0,never '5,50,1,5,5,"batch,debog"' >>jobs.csv
    fails 1 "jobs.csv:6: the cluster has no partition 'debog'; did you mean 'debug'?" run jobs.csv --cluster site.yaml
    same "$(starts --cluster site.yaml --to 50)" "0 10 0"
    same "$(starts --cluster site.yaml --move-partition debog=debug)" "0 10 0 50"
}

@test "Slurm's printouts give the recorded site, with no warning" {
    printouts
    written slurm | tr -d '\n' | tr -s ' ' >site
    silent cat said
    has "$(cat site)" "{name: c01, count: 16, memory_gib: 15.625, cpu: {cores: 8}} - {name: c17, count: 2, memory_gib: 15.625, cpu: {cores: 8}} - {name: m1, count: 2, memory_gib: 62.5, cpu: {cores: 16}}"
    has "$(cat site)" "{name: batch, nodes: [c01, c17], default: true, sharing: nodes, max_time: 10m} - {name: debug, nodes: [c17], sharing: nodes, tier: 2, priority: 4, max_time: 2m} - {name: shared, nodes: [m1], sharing: cores, max_time: 10m}"
    has "$(cat site)" "{name: normal, default: true, priority: 10, max_jobs_per_user: 3} - {name: high, priority: 100, max_nodes_per_user: 8}"
    has "$(cat site)" "{name: geo, shares: 2, users: [ {name: dov, default_qos: normal}, {name: eva, default_qos: normal}]}"
    has "$(cat site)" "priority: {age: 2000, fairshare: 3000, size: 1000, partition: 1000, qos: 4000, max_age: 10m, half_life: 10m, period: 1m}"
    has "$(cat site)" "scheduler: {sched_interval: 5, bf_interval: 3, bf_resolution: 5}"
    has "$(cat site)" "{name: lic, count: 2, per_job: 1}"
    cp "$DATA/slurm-site/base/sacct.txt" jobs.csv
    same "$(starts --cluster out/cluster.yaml)" "$(starts --cluster slurm)"
}

@test "printouts are known by their content, in any layout and among other files" {
    printouts
    expected=$(written slurm)
    mkdir other
    { echo '$ scontrol show node' && sed -E 's/ (CPUAlloc|State|Partitions)=/\n   \1=/g; s/$/\n/' slurm/nodes.txt; } >other/z
    cat slurm/{qos,config,associations,partitions}.txt | sed 's/$/\r/' | gzip >other/a.gz
    cp "$DATA/slurm-site/base/sacct.txt" "$BUILD/fragsim" other
    printf '%s\n' 'NodeName=c[01-18] CPUs=8' 'PartitionName=batch Nodes=ALL' >other/slurm.conf
    same "$(written other/)" "$expected"
    fails 1 "would replace an input" run jobs.csv --cluster other --jobs other/z
}

@test "one warning lists the settings that the model ignores, and another the missing printouts" {
    printouts config 's/^(PreemptMode *=).*/\1 REQUEUE/; s/bf_continue/defer,bf_window=120/; s/batch_sched_delay=0,//' \
        partitions '1s/LLN=NO/LLN=YES/' qos 's/node=8\|\|/node=8,mem=1T||20/'
    rm slurm/associations.txt
    has "$(written slurm)" "batch_sched_delay: 3, bf_interval: 3, bf_window: 2h"
    same "$(grep -c . said)" 2
    has "$(cat said)" "slurm: the model ignores these settings in use: PreemptMode=REQUEUE; defer; QOS MaxSubmitPU; QOS MaxTRESPU=mem; partition LLN=YES"
    has "$(cat said)" "missing output of 'sacctmgr -P show assoc tree'"
}

@test "the configuration says whether limits, memory, shared nodes and weights count" {
    printouts config 's/associations,limits,qos/associations/; s/cons_tres/linear/; s/CR_CORE_MEMORY/NONE/; s/multifactor/basic/; s/sched.backfill/sched\/builtin/'
    never_prints 'per_user|memory|sharing: cores|fairshare' written slurm
    has "$(cat out/cluster.yaml)" "priority: {} scheduler: {backfill: false"
}

@test "nodes are grouped by weight and GPUs, and later versions' exclusive partitions are known" {
    printouts nodes '1,2s/Gres=\(null\)(.*)Weight=1/Gres=gpu:a100:4(S:0,1)\1Weight=9/; 3s/IDLE/FUTURE/; 4s/IDLE/DOWN/; 5s/Partitions=batch//' \
        partitions '1s/ExclusiveUser=NO(.*)=EXCLUSIVE/Exclusive=NODE\1=NO/; 1s/QoS=N.A/QoS=high/; 1s/MaxNodes=UNLIMITED/MaxNodes=6/'
    same "$(written slurm | sed -nE 's/.*name: (.*), count: ([0-9]+), mem.*cores: [0-9]+\}(, gpu.*count: )?([0-9]*).*/\1:\2:\4/p' | xargs)" "c04:12: c17:2: m1:2: c01:2:4"
    has "$(cat out/cluster.yaml)" "{name: batch, nodes: [c04, c17, c01], default: true, sharing: nodes, qos: high, max_time: 10m, max_nodes_per_job: 6}"
}

@test "the tree of accounts comes from indentation or from a column, for this cluster alone" {
    printouts
    printf '%s\n' 'Cluster|Account|User|Share|GrpTRES|MaxJobs|MaxWall' 'other|root||1|||' 'test|root||1||50|' 'test| science||4|cpu=2K||' \
        'test|  chem||2|||1-00:00:00' 'test|   chem|ana|3|gres/gpu=2|5|' 'test| geo||1|||' >slurm/associations.txt
    has "$(written slurm)" "{name: root, max_jobs_per_user: 50} - {name: science, parent: root, shares: 4, max_cores_total: 2048} - {name: chem, parent: science, shares: 2, max_time: 1d, users: [ {name: ana, shares: 3, max_jobs_per_user: 5, max_gpus_total: 2}]} - {name: geo, parent: root}"
    printf '%s\n' 'Account|User|Share|ParentName' 'root||1|' 'science||4|root' 'chem||2|science' >slurm/associations.txt
    has "$(written slurm)" "{name: science, shares: 4} - {name: chem, parent: science, shares: 2}"
}

@test "a damaged printout is named with its line" {
    while IFS='#' read -r file script message; do
        printouts "$file" "$script"
        fails 1 "$message" run jobs.csv --cluster slurm
    done <<'END'
nodes#3s/CPUTot.*//#nodes.txt:3: the node has no State; is it cut short?
nodes#2p#nodes.txt:3: the node 'c02' is listed twice
nodes#d#slurm: no file in the folder lists Slurm's nodes
partitions#2s/MaxTime=[^ ]*/MaxTime=soon/#partitions.txt:2: MaxTime is 'soon'
qos#3s/\|+$//#qos.txt:3: the row has 20 cells and its header 26
qos#1s/\|/   /g#qos.txt:1: sacctmgr cuts the values in this layout
associations#s/^test/other/#associations.txt:2: no association is of the cluster 'test'
config#s/= 3000/= many/#PriorityWeightFairShare is 'many'
END
}

@test "--set changes any value, adds items, and may be repeated" {
    written "$V2" --set nodes.a.count=22,priority.age=0 --set 'qos.usual.max_jobs_per_user=none accounts.chem.users.[b.en].shares=7' \
        --set 'nodes.c={count: 1, cpu: {cores: 2}} partitions.debug.nodes=[a, c]' --set resources.seat.count=9,nodes.2.watts.idle=1 >site
    has "$(cat site)" "{name: a, count: 22, cpu: {cores: 8}, watts: {idle: 100, busy: 300, sleep: 5, sleep_after: 10m}}"
    has "$(cat site)" "watts: {idle: 1, busy: 900}} - {name: c, count: 1, cpu: {cores: 2}} resources: - {name: seat, count: 9, per_job: 1}"
    has "$(cat site)" "{name: debug, nodes: [a, c], sharing: cores, tier: 2"
    has "$(cat site)" "priority: 10, max_cores_per_account: 40}"
    has "$(cat site)" "{name: b.en, shares: 7}]} priority: {fairshare: 3000"
    two_partitions
    same "$(starts --cluster site.yaml --set nodes.b.count=2)" "0 0 0"
}

@test "a --set that means nothing is refused" {
    while IFS='|' read -r change message; do
        fails 1 "$message" run jobs.csv --cluster "$V2" --set "$change"
    done <<'END'
nodes.x.count=1|set nodes.x.count=1: the cluster has no group of nodes 'x'; it has a, b
qos.low.priority=1|the cluster has no QOS 'low'; it has high, usual
accounts.chem.users.eva.shares=1|the account 'chem' has no user 'eva'
priority.agee=1|unknown key 'agee'; did you mean 'age'
nodes.a.count=0|count is '0'
nodes.a.count=16000000|more than the limit of 16 million nodes
nodes.a=3|the path must go on
nodes=3|the path must go on
nodes.a.count.x=3|count has a map here
nodes.a.name=c|a name cannot be changed
priority.age|expected PATH=VALUE
END
    fails 2 "--set has a meaning only with --cluster" run jobs.csv --set priority.age=0
}

@test "jobs move to another partition, also from the default one" {
    two_partitions
    same "$(starts --cluster site.yaml --move-partition debug=batch)" "0 0 10"
    same "$(starts --cluster site.yaml --move-partition batch=debug)" "0 10 30"
    same "$(starts --cluster site.yaml --move-partition batch=debug --move-partition debug=batch)" "0 0 0"
    fails 1 "the cluster has no partition 'bath'" run jobs.csv --cluster site.yaml --move-partition debug=bath
    fails 1 "the cluster has no partition 'debg'" run jobs.csv --cluster site.yaml --move-partition debg=batch
    fails 1 "cannot move to both" run jobs.csv --cluster site.yaml --move-partition debug=batch --move-partition debug=debug
    fails 1 "is not FROM=TO" run jobs.csv --cluster site.yaml --move-partition debug
}

@test "a cap on time limits kills a job that outruns it" {
    job_table 1,0,1,50,50 2,0,1,30,30 3,0,2,70,70 4,0,1,10,500
    same "$(starts --nodes 2)" "0 0 50 120"
    same "$(starts --nodes 2 --max-time 1m)" "0 0 50 110"
    same "$(fragsim run jobs.csv --nodes 2 --max-time 1m --json | jq -c '[.killed, .max_time]')" "[1,60]"
}

@test "the what-ifs are axes of a study" {
    two_partitions
    study 'workload: {trace: jobs.csv}' 'cluster: site.yaml' 'baseline: {set: none, move_partition: none, max_time: none}' \
        'set: [none, {nodes.a.count: {from: 1, to: 2}, nodes.b.count: [1, 2]}]' 'also: [{set: none, move_partition: batch=debug, max_time: [none, 5]}]'
    fragsim sweep study.yaml --out out --no-plots >said
    same "$(cells out/summary.csv set | tr -d 'a-z.=' | xargs)" "1 1 1 2 2 1 2 2"
    same "$(cells out/runs.csv makespan)" "30 30 30 30 30 60 15"
    same "$(cells out/runs.csv mean_wait)" "3.333333 3.333333 0 3.333333 0 13.333333 5"
    has "$(cat said)" "against the site as it is"
    study 'workload: {trace: jobs.csv}' 'cluster: site.yaml' 'set: [nodes.a.count=3, nodes.c.count=3]'
    fails 1 "study.yaml:3: set nodes.c.count=3: the cluster has no group" sweep study.yaml --out other
}

@test "a study's cold windows keep their own jobs' dependencies" {
    printf '%s\n' job_id,submit,cores,runtime,after 1,0,1,10, 2,1,1,10,1 3,100,1,30,2 4,101,1,10,3 >jobs.csv
    study 'workload: {trace: jobs.csv}' 'nodes: 2' 'window: 100' 'window_method: cold'
    fragsim sweep study.yaml --out out --no-plots
    same "$(cells out/runs.csv makespan)" "20 40"
}

@test "the example studies answer their questions" {
    for name in more-nodes other-weights other-limits merged-partitions; do
        no_warnings fragsim sweep "$ROOT/examples/$name.yaml" --no-plots --out "$name"
        same "$(cells "$name/runs.csv" rejected | tr ' ' '\n' | sort -u)" 0
    done
    # The users are at their cap, so lifting that gains more than doubling the nodes.
    awk -v nodes="$(cells more-nodes/summary.csv speedup | cut -d' ' -f3)" \
        -v cap="$(cells other-limits/summary.csv speedup | cut -d' ' -f4)" 'BEGIN { exit !(nodes > 0 && cap > 1.2 * nodes) }'
}
