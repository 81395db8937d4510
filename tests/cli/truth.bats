#!/usr/bin/env bats
# A profile that is wrong: limits, kills, timeouts, and jobs with GPUs.
load helpers

# profile FILE SECONDS...: the app `a`, with 8 ranks at 8 cores a node, takes 100 s on one node and these on 2, 3 and so on.
profile() {
    local nodes=1 seconds
    echo app,ranks,cores_per_node,nodes,seconds >"$1"
    for seconds in 100 "${@:2}"; do echo "a,8,8,$((nodes++)),$seconds"; done >>"$1"
}

jobs_are() { printf '%s\n' job_id,submit,cores,runtime,estimate,app "$@" >jobs.csv; }

# The scheduler believes that two nodes give K_s = 4.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    profile believed.csv 25
    log=jobs.csv
}

# replay KEYS OPTION...: prints those keys of the summary.
replay() {
    fragsim run "$log" --nodes "${nodes:-2}" --cores-per-node 8 --profile believed.csv --fragment "${mode:-always}" \
        --jobs schedule.csv --json "${@:2}" 2>warnings | jq -r "[$1] | join(\" \")"
}

# Each job's limit, success, start and run time.
stays() { tail -n +2 schedule.csv | cut -d, -f5-8 | xargs; }

@test "a job that outruns its scaled limit is shown killed, and keeps its nodes to its true end" {
    profile true.csv 50
    jobs_are 1,0,8,100,120,a 2,0,16,10,10,
    same "$(replay '.killed_by_widening, .killed, .makespan, .mean_turnaround' --true-profile true.csv)" "1 0 60 55"
    same "$(stays)" "30,0,0,30 10,1,50,10"
    has "$(cat warnings)" "widening killed 1 job at the time limit"
    same "$(replay '.killed_by_widening, .makespan' --true-profile true.csv --limit-rule kept)" "0 60"
    same "$(stays)" "120,1,0,50 10,1,50,10"
    has "$(fragsim run jobs.csv --nodes 2 --cores-per-node 8 --profile believed.csv --true-profile true.csv \
        --fragment always --explain 1)" "killed by widening: its limit was 30 s, and it needed 50 s"
}

@test "the kill is the same in every mode, under every policy and with every kind of estimate" {
    profile true.csv 50
    printf '%s\n' job_id,submit,cores,runtime,estimate,app,user 1,0,8,100,120,a,ann >jobs.csv
    local mode options
    for mode in always idle adaptive; do
        for options in --policy={fcfs,first-fit,easy,conservative} --estimates={exact,history} --overrun=extend; do
            same "$mode $options $(replay '.killed_by_widening, .makespan' --true-profile true.csv "$options") $(stays)" \
                "$mode $options 1 50 30,0,0,30"
        done
    done
}

@test "checkpoints lengthen a limit and a run time alike" {
    jobs_are 1,0,8,100,120,a
    # K_s = 2.5 leaves 40 s of work, with 3 checkpoints, for a limit of 30 s, with 2.
    same "$(replay '.killed_by_widening, .makespan' --speedup-scale 0.5 --checkpoint-interval 10s --checkpoint-cost 1s)" "1 43"
    same "$(stays)" "30,0,0,32"
}

@test "a job that is killed at N counts only if widening costs it work" {
    jobs_are 1,0,8,200,120,a
    same "$(replay '.killed, .killed_by_widening, .makespan')" "1 0 30"
    same "$(replay '.killed, .killed_by_widening, .makespan' --speedup-scale 0.5)" "1 1 48"
}

@test "a scale applies to the true profile, and a negative one slows a job down tenfold at most" {
    profile true.csv 50
    jobs_are 1,0,8,100,100,a
    same "$(replay .makespan --true-profile true.csv --speedup-scale 3)" 25
    same "$(replay '.makespan, .killed_by_widening' --true-profile true.csv --speedup-scale -0.5 --limit-rule kept)" "200 1"
    same "$(replay .makespan --speedup-scale -100)" 1000
}

@test "a true profile that says the same in other units kills nobody" {
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds a,8,8,1,0.7 a,8,8,2,0.21 >true.csv
    profile believed.csv 30
    seq 300 | awk 'BEGIN { print "job_id,submit,cores,runtime,app" } { printf "%d,0,8,%d.%06d,a\n", $1, $1 ^ 3, $1 * 5 }' >jobs.csv
    same "$(replay '.fragmented, .killed_by_widening' --true-profile true.csv)" "300 0"
}

@test "an app or a width that the true profile lacks gains no more, with a warning" {
    profile believed.csv 40 10
    profile true.csv 50
    printf '%s\n' b,8,8,1,100 b,8,8,2,25 >>believed.csv
    jobs_are 1,0,8,100,1000,a 2,0,8,100,1000,b
    nodes=5 replay .jobs --true-profile true.csv
    same "$(stays)" "100,1,0,50 250,1,0,100"
    has "$(cat warnings)" "true.csv: the true profile has no curve for 'b'"
    has "$(cat warnings)" "true.csv: the true profile lacks the widest widths of 'a'"
}

@test "a true profile is transferred to other rank counts, and --select picks its rows if it can" {
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds,class a,16,8,2,90,C a,16,8,6,30,C a,16,8,2,90,D a,16,8,6,10,D >true.csv
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds,class a,8,8,1,100,C a,8,8,2,25,C >believed.csv
    jobs_are 1,0,8,100,1000,a
    same "$(replay .makespan --true-profile true.csv --select class=C)" 50 # K_s = 2 is half way to 3 at K_f = 3
    profile plain.csv 80
    same "$(replay .makespan --true-profile plain.csv --select class=C)" 80
}

@test "idle chooses by what it believes, and a reservation then waits" {
    # Job 2 is reserved for 60 s. Job 3 is believed to end on two nodes at 15 s, and takes until 120 s.
    profile true.csv 200
    jobs_are 1,0,8,60,60, 2,0,24,10,10, 3,0,8,60,60,a
    for policy in easy conservative; do
        same "$(nodes=3 mode=idle replay '.fragmented, .makespan' --true-profile true.csv --policy $policy)" "1 130"
        same "$(stays)" "60,1,0,60 10,1,120,10 15,0,0,15"
    done
}

@test "a prediction from history knows only what widened jobs were seen to take" {
    # Ann's first two jobs take 50 s where 25 were believed, so her third is predicted at 50 s. It would not end by 235 s.
    profile true.csv 50
    printf '%s\n' job_id,submit,cores,runtime,estimate,app,user 1,0,8,100,400,a,ann 2,100,8,100,400,a,ann \
        3,200,8,35,35,,bob 4,200,24,10,10,,bob 5,200,8,100,400,a,ann >jobs.csv
    nodes=3 replay .jobs --true-profile true.csv --estimates history
    same "$(stays | cut -d' ' -f5)" 100,1,245,50
}

@test "--timeouts same keeps the length and the limit of the jobs that ran into a real limit" {
    printf '%s\n' job_id,submit,cores,runtime,estimate,app,state 1,0,8,100,100,a, 2,0,8,130,100,a, 3,0,8,100,,a, \
        4,0,8,96,100,a,TIMEOUT 5,0,8,96,100,a,FAILED 6,0,8,100,100,a,UNLIMITED >jobs.csv
    same "$(nodes=12 replay '.fragmented, .killed_by_widening' --timeouts same)" "6 0"
    same "$(stays)" "100,1,0,100 100,0,0,100 25,1,0,25 100,1,0,96 25,1,0,24 25,1,0,25"
    same "$(nodes=12 replay .makespan)" 25
    jobs_are 1,0,8,100,,a
    same "$(replay .makespan --timeouts same)" 25
}

@test "limits that only copy the run times are not ones that jobs ran into" {
    jobs_are {1..10},0,8,100,100,a
    same "$(nodes=20 replay .makespan --timeouts same)" 25
    jobs_are {1..10},0,8,120,120,a
    same "$(nodes=20 replay .makespan --timeouts same)" 120
}

@test "an SWF job without a limit did not run into one" {
    printf '%s\n' '; MaxProcs: 32' '1 0 0 100 8 -1 -1 8 100 -1 1 1 1 1 1 1 -1 -1' '2 0 0 100 8 -1 -1 8 -1 -1 1 1 1 1 1 1 -1 -1' >jobs.swf
    log=jobs.swf nodes=4 replay .jobs --timeouts same
    same "$(stays)" "100,1,0,100 25,1,0,25"
}

dump() {
    printf '%s\n' 'JobID|User|Submit|Start|Elapsed|Timelimit|NNodes|NCPUS|AllocTRES|State' \
        '1|ann|2024-01-01T00:00:00|2024-01-01T00:00:00|00:01:36|00:02:00|1|8|cpu=8,node=1|TIMEOUT' \
        '2|ann|2024-01-01T00:00:00|2024-01-01T00:00:00|00:01:36|UNLIMITED|1|8|cpu=8,node=1|COMPLETED' \
        '3|ann|2024-01-01T00:00:00|2024-01-01T00:00:00|00:01:20|00:02:00|1|8|cpu=8,gres/gpu=1,node=1|COMPLETED' \
        '4|ann|2024-01-01T00:00:00|2024-01-01T00:00:00|00:01:20|00:02:00|1|8|cpu=8,gres/gpu=2,node=1|COMPLETED' >dump.txt
}

@test "sacct's TIMEOUT and its GPUs are read without a cluster file" {
    dump
    same "$(log=dump.txt nodes=8 replay .fragmented --timeouts same)" 2
    same "$(tail -n +2 schedule.csv | cut -d, -f5,6,8 | xargs)" "120,1,96 24,1,24 120,1,80 120,1,80"
}

@test "a fitted folder remembers which jobs ran into a limit" {
    dump
    fragsim fit dump.txt --cores-per-node 8 --no-plots --out fitted
    same "$(awk -F, '{ print "<" $NF ">" }' fitted/workload.csv | xargs)" "<state> <TIMEOUT> <UNLIMITED> <> <>"
}

@test "a job with GPUs is never widened, even if it is marked" {
    printf '%s\n' job_id,submit,cores,runtime,app,gpus,fragment 1,0,8,100,a,1,1 >jobs.csv
    for mode in always idle adaptive; do
        same "$(replay '.fragmented, .makespan')" "0 100"
    done
    has "$(cat warnings)" "jobs with GPUs are never widened"
    has "$(fragsim run jobs.csv --nodes 2 --cores-per-node 8 --profile believed.csv --fragment always --explain 1)" \
        "It has GPUs, so it is never widened."
}

@test "a true profile is an axis of a study, and a part of its identity" {
    profile true.csv 50
    jobs_are 1,0,8,100,120,a
    printf '%s\n' 'workload: {trace: jobs.csv}' 'nodes: 2' 'cores_per_node: 8' 'profile: believed.csv' 'fragment: always' \
        'true_profile: [none, true.csv]' >study.yaml
    same "$(fragsim sweep study.yaml --no-plots --out out --json 2>warnings |
        jq -c '[.cells[] | [.true_profile, .mean_turnaround, .killed_by_widening]]')" '[[null,25,0],["true.csv",50,1]]'
    has "$(cat warnings)" "widening killed jobs at their time limits in 1 of 2 cells"
    profile true.csv 40
    run -1 fragsim sweep study.yaml --no-plots --out out
    has "$output" "different"
}

@test "a bad true profile is refused with its line, and is never overwritten" {
    jobs_are 1,0,8,100,120,a
    profile true.csv soon
    run -1 fragsim run jobs.csv --nodes 2 --fragment always --true-profile true.csv
    has "$output" "true.csv:3:"
    profile true.csv 50
    run ! fragsim run jobs.csv --nodes 2 --fragment always --true-profile true.csv --jobs true.csv
    has "$output" "would replace an input"
    run -2 fragsim run jobs.csv --nodes 2 --true-profile true.csv
    has "$output" "only with --fragment"
}
