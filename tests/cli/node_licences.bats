#!/usr/bin/env bats
# Node-locked licences, worked by hand on 4 nodes of 4 cores, of which nodes 2 and 3 have two each.
load helpers
load job_helpers

SITE=(--cluster "$BATS_TEST_DIRNAME/../data/cluster-v2/node-locked.yaml")

table() { printf '%s\n' "job_id,submit,cores,runtime,resources$1" "${@:2}" >jobs.csv; }
column() { fragsim run jobs.csv "${SITE[@]}" --jobs - "${@:2}" | cells - "$1"; }
said() { fragsim run jobs.csv "${SITE[@]}" "$@" 2>&1; }

@test "a job waits for a node that has its licence, and others pass it" {
    table "" 1,0,8,100,key 2,1,4,50,key 3,2,4,10,
    for policy in easy conservative first-fit; do
        same "$(starts "${SITE[@]}" --policy "$policy")" "0 100 2"
    done
    same "$(starts "${SITE[@]}" --policy fcfs)" "0 100 100"
    # Slurm's main scheduler stops at a job that lacks a GRES, so job 3 waits for a backfill cycle.
    same "$(starts "${SITE[@]}" --policy slurm)" "0 100 30"
    same "$(column allocated_resources)" "2-3 2 0"
    has "$(said --explain 2)" "too few with a node-locked licence that it needs"
}

@test "a shared node holds as many jobs as it has licences" {
    table "" 1,0,1,100,key 2,0,1,200,key 3,0,1,200,key 4,0,1,200,key 5,0,1,10,key 6,0,12,10,
    same "$(starts "${SITE[@]}" --sharing cores)" "0 0 0 0 100 0"
    same "$(column allocated_resources --sharing cores)" "2 2 3 3 2 0-3"
    same "$(starts "${SITE[@]}" --sharing cores --set resources.key.per_job=2 --policy fcfs)" "0 0 100 200 300 300"
    same "$(starts "${SITE[@]}" --sharing cores --set resources.key.count_per_node.plain=1 --policy fcfs)" "0 0 0 0 0 10"
    has "$(said --sharing cores --explain 5)" "node-locked licence"
}

@test "a widened job needs the licence on its extra nodes" {
    printf '%s\n' app,ranks,nodes,cores_per_node,seconds a,4,1,4,100 a,4,2,4,40 a,4,4,4,10 >profile.csv
    for case in key:2-3 :0-3; do
        table ,app "1,0,4,100,${case%:*},a"
        for way in {always,idle,adaptive,range}:{nodes,cores}; do
            same "$(column allocated_resources --profile profile.csv --fragment "${way%:*}" --sharing "${way#*:}")" "${case#*:}"
        done
    done
    # Job 1 has one of the two nodes, so idle finds no other for job 2.
    table ,app 1,0,4,100,key, 2,1,4,100,key,a
    same "$(column allocated_resources --profile profile.csv --fragment idle)" "2 3"
}

@test "two jobs share a node only if half of its licences are enough for each" {
    printf '%s\n' app,ranks,partner,partner_ranks,cores_per_node,seconds_compact,seconds_shared a,4,a,4,4,100,80 >pairs.csv
    table ,app 1,0,4,100,key,a 2,0,4,100,key,a
    halves=(--pairs pairs.csv --fragment coschedule --pairing first)
    same "$(column allocated_resources "${halves[@]}")" "2-3 2-3"
    same "$(column allocated_resources "${halves[@]}" --set resources.key.per_job=2)" "2 3"
}

@test "a job that could never have its licences is rejected with the cause" {
    table "" 1,0,1,10, 2,0,9,10,key
    has "$(said)" "needs 9 cores on nodes with 1 of the licence 'key', and such nodes have 8"
    has "$(said --set resources.key.count_per_node=1 --set resources.key.per_job=2)" \
        "on nodes with 2 of the licence 'key', and there is no such node"
    table ,partition 1,0,1,10,,p 2,0,1,10,key,p
    has "$(said --set 'partitions.p={nodes: [plain]}')" "there is no such node in the partition 'p'"
}

@test "sacct's jobs need the GRES that they asked for, and not those that a whole node brought" {
    printf '%s\n' 'JobID|Submit|Start|End|ReqTRES|AllocTRES' \
        {'1|DAY|DAY|END|cpu=4,gres/key=1','2|DAY|DAY|END|cpu=4,gres/other=1'}'|cpu=4,gres/key=2,node=1' |
        sed 's/DAY/2024-01-01T00:00:00/g; s/END/2024-01-01T00:10:00/' >sacct.txt
    same "$(fragsim run sacct.txt "${SITE[@]}" --jobs - | cells - allocated_resources)" "2 0"
}

@test "the cluster file of a what-if keeps the counts, and a bad one is refused with file and line" {
    table "" 1,0,4,10,key
    fragsim run jobs.csv "${SITE[@]}" --set nodes.cad.count=2 --no-plots --out out
    cmp out/cluster.yaml "${SITE[1]}"
    while IFS='|' read -r counts message; do
        printf '%s\n' 'nodes: {name: a, count: 4, cpu: {cores: 4}}' resources: "- {name: key$counts}" >cluster.yaml
        fails 1 "cluster.yaml:3: $message" run jobs.csv --cluster cluster.yaml
    done <<'END'
|the licence lacks its count, or its count_per_node
, count: 1, count_per_node: 1|a licence has either a count
, count_per_node: {b: 1}|the cluster has no group of nodes 'b'; it has a
, count_per_node: [a]|count_per_node is a number, or one for each group
, count_per_node: {a: -1}|
, count_per_node: 1.5|count_per_node
, count_per_nodes: 1|unknown key 'count_per_nodes'; did you mean 'count_per_node'?
END
}

directives() { job submit c x --dry-run "$@" | sed -nE 's/^#(SBATCH|PBS) //p' | grep -E 'gres|licen|select|seat|nodes=' | paste -sd'|'; }

# It has 4 nodes, and 3 of them have the licence.
pretend_sinfo() {
    mkdir bin
    printf '%s\n' '#!/bin/sh' 'case $* in *%G*) printf "%s\n" "all*|2|gpu:a:2(S:0,1),key:1K" "all*|1|key:old:1,key:new" "all*|1|(null)" "other|9|key:9" ;;' \
        '*) echo "all*|4|2|infinite|1-infinite" ;; esac' >bin/sinfo
    printf '#!/bin/sh\nexit 1\n' | tee bin/{scontrol,sacctmgr} >bin/squeue
    chmod +x bin/*
    PATH=$PWD/bin:$PATH
}

LICENCES='resources: [{name: seat}, {name: key, count_per_node: 2, per_job: np / 2}]'

@test "a class asks Slurm for a GRES, beside any in its options, and widens only onto nodes that have it" {
    needs_job
    pretend_sinfo
    TOP=$LICENCES classes 'resources: [seat, key]' 'command: ./a'
    same "$(directives --np 4)" "--nodes=2|--licenses=seat:1|--gres=key:2"
    fails 1 "classes.yaml:4: a job with np 6 takes 3 licences of key on each node, but a node has only 2" \
        job submit c x --np 6 --dry-run
    TOP=$LICENCES classes 'resources: [seat, key]' 'command: ./a' "options: ['--gres gpu:1', -Lother]"
    same "$(directives --np 1)" "--nodes=1|--gres gpu:1|--licenses=seat:1,other|--gres=key:1,gpu:1"
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds app,4,2,2,10 app,4,2,3,6 app,4,2,4,3 >profile.csv
    for case in seat:4 key:3; do
        TOP=$LICENCES classes "resources: [${case%:*}]" 'app: app' 'fragment: always' 'command: ./a'
        has "$(directives --np 4)" "--nodes=${case#*:}|"
    done
}

@test "PBS Pro gets a chunk resource, and a job that no nodes can serve is refused" {
    needs_job
    pretend_pbs
    TOP=$'system: pbspro\n'$LICENCES classes 'resources: [seat, key]' 'command: ./a'
    same "$(directives --np 3)" "-l select=1:ncpus=2:mpiprocs=2:ompthreads=1:key=2+1:ncpus=2:mpiprocs=1:ompthreads=1:key=2|-l seat=1"
    fails 1 "the job needs 2 nodes with 2 of the licence key, but the partition has 1" job submit c x --np 3
    TOP=$'system: torque\n'$LICENCES classes 'resources: [key]' 'command: ./a'
    fails 1 "classes.yaml:8: key is node-locked, and a job on TORQUE cannot" job submit c x --np 1 --dry-run
}
