#!/usr/bin/env bats
# Jobs on half nodes, worked by hand on 2 nodes of 2 cores.
load helpers

# table FILE A_BESIDE_B: A takes 100 s compact, and B 300, or 300 beside A and 250 beside B.
table() {
    printf '%s\n' app,ranks,partner,partner_ranks,cores_per_node,seconds_compact,seconds_shared \
        "A,2,B,2,2,100,$2" B,2,A,2,2,300,300 B,2,B,2,2,300,250 >"$1"
}

# workload ROW...: A and B at 0, and these.
workload() {
    table pairs.csv 80
    printf '%s\n' job_id,submit,cores,runtime,estimate,app a,0,2,100,100,A b,0,2,300,300,B "$@" >jobs.csv
}

FIRST=(run jobs.csv --pairs pairs.csv --fragment coschedule --pairing first)

# result FILTER OPTION...
result() { fragsim "${FIRST[@]}" --nodes 2 --jobs out.csv --json "${@:2}" | jq -r "$1"; }

@test "two jobs start together, and the one that is left speeds up, under every policy" {
    workload
    for policy in fcfs easy conservative first-fit slurm; do
        same "$(result '"\(.fragmented) \(.coscheduled) \(.slowed) \(.max_job_slowdown)"' --policy "$policy")" "2 2 0 0"
        same "$(cells out.csv starting_time)" "0 0"
        same "$(cells out.csv finish_time)" "80 263.333333"
    done
    same "$(cells out.csv allocated_resources), $(cells out.csv halved), $(cells out.csv partners)" "0-1 0-1, 1 1, b a"
    same "$(cells out.csv speed)" "1.25 1.13924"
}

@test "a job pays for its halves, and draws power for its ranks" {
    workload
    printf '%s\n' 'format_version: 2' nodes: '- {count: 2, cpu: {cores: 2}, watts: {idle: 100, busy: 300}}' >cluster.yaml
    fragsim "${FIRST[@]}" --cluster cluster.yaml --json >out.json
    # 2 cores for 80 s and 2 for 263.33 s are 686.67 core-seconds, each 100 W above 2 idle nodes.
    near "$(jq '.charged_core_hours * 3600' out.json)" 686.6667 0.001
    near "$(jq '.energy_kwh * 3600000' out.json)" 121333.33 0.1
    near "$(jq .utilization out.json)" 0.651899 0.000001
    near "$(jq '.used + .external_fragmentation' out.json)" 1 0.000001
}

@test "a job that its partner slows is counted, and its limit has grown by as much" {
    workload
    table pairs.csv 125
    same "$(result '"\(.slowed) \(.max_job_slowdown) \(.killed_by_widening)"')" "1 0.25 0"
    same "$(cells out.csv requested_time), $(cells out.csv success)" "125 300, 1 1"
}

@test "a job that a wrong table kills still holds its halves to its end" {
    workload
    table true.csv 200
    # B has 100 s of work left at 200 s, which alone takes 83.33 s.
    same "$(result '"\(.killed_by_widening) \(.makespan)"' --true-pairs true.csv)" "1 283.333333"
    same "$(cells out.csv finish_time), $(cells out.csv success)" "100 283.333333, 0 1"
}

@test "alone, a job runs as the profile says, if that has its curve" {
    workload
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds B,2,2,1,300 B,2,2,2,150 >profile.csv
    same "$(result .makespan --profile profile.csv)" 190
}

@test "a reservation counts on the half that a partner's limit frees" {
    workload c,0,2,300,300,B
    run -0 result '.explanation[]' --explain c
    has "$output" "It needs 1 node and ran on one half of each of 2."
    has "$output" "it needed half of each of 2 nodes, and no more than 0 had one for it; its reservation was for 100 s"
    # B has 220 s of work left at 80 s, and both run at 1.2.
    has "$output" "From 80 s to 263.333333 s it shared 2 nodes with job b (B with 2 ranks), beside which its speed is 1.200."
    has "$output" "On halves it took 250 s for what takes 300 s compact"
}

@test "programs that were never measured together do not share, and one that the table lacks runs compact" {
    printf '%s\n' job_id,submit,cores,runtime,estimate,app a,0,2,100,100,A b,0,2,100,100,A c,0,2,10,100,C >jobs.csv
    table pairs.csv 80
    same "$(result '"\(.fragmented) \(.coscheduled)"')" "2 0"
    same "$(cells out.csv finish_time), $(cells out.csv nodes), $(cells out.csv halved)" "80 160 170, 2 2 1, 1 1 0"
}

@test "a failed node strikes both its jobs, which keep the work in their checkpoints" {
    workload
    printf '%s\n' start,end,nodes,kind 50,60,1,node >events.csv
    same "$(result .struck --events events.csv --checkpoint-interval 40 --checkpoint-cost 0)" 2
    # A has saved 50 s of work and B 40. From 60 s A needs 40 more, and then B 220 / 1.2.
    same "$(cells out.csv finish_time)" "100 283.333333"
}

@test "a partner that comes during a checkpoint does not spoil it" {
    workload
    printf '%s\n' job_id,submit,cores,runtime,estimate,app b,0,2,300,300,B a,45,2,100,100,A >jobs.csv
    printf '%s\n' start,end,nodes,kind 60,70,1,node >events.csv
    same "$(result .struck --events events.csv --checkpoint-interval 40 --checkpoint-cost 10)" 2
    # B has saved 48 s of work. From 70 s it runs for 80 s beside A, for 172 / 1.2 alone, and writes 5 checkpoints.
    same "$(cells out.csv finish_time)" "343.333333 160"
}

@test "what does not go with it is refused" {
    workload
    fails 1 "give --pairs FILE" run jobs.csv --nodes 2 --cores-per-node 2 --fragment coschedule
    fails 2 "--sharing cores does not go with --fragment coschedule" "${FIRST[@]}" --sharing cores
    fails 2 "--pairing has a meaning only with --fragment coschedule" run jobs.csv --pairing first
    fails 2 "--limit-rule has a meaning only with --fragment always, idle or adaptive" "${FIRST[@]}" --limit-rule kept
}

@test "estimates from history go by the time that a job took on halves" {
    printf '%s\n' app,ranks,partner,partner_ranks,cores_per_node,seconds_compact,seconds_shared A,2,A,2,2,100,80 >pairs.csv
    # Job e is expected to take 80 s, and not 100, so it fits before d's reservation at 190.
    printf '%s\n' job_id,submit,cores,runtime,estimate,app,user a,0,2,100,100,A,u b,0,2,100,100,A,u \
        c,100,2,90,90,,v d,100,4,10,10,,w e,100,2,50,1000,,u >jobs.csv
    result .jobs --estimates history
    same "$(cells out.csv starting_time)" "0 0 100 190 100"
}

@test "the schedule names the programs that were assigned at random" {
    printf '%s\n' app,ranks,partner,partner_ranks,cores_per_node,seconds_compact,seconds_shared A,2,A,2,2,100,80 >pairs.csv
    printf '%s\n' job_id,submit,cores,runtime a,0,2,100 b,0,2,100 >jobs.csv
    result .jobs
    same "$(cells out.csv app)" "A A"
}
