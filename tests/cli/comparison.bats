#!/usr/bin/env bats
# The ways to use a node, side by side in sweep and advise.
load helpers
load reports

# On 2 nodes of 4 cores, four jobs of 2 ranks and 100 s. Compact they run in two rounds, and on
# shared nodes in one. Spread, each takes both nodes for 40 s, so they end at 40, 80, 120 and 160 s.
four_jobs() {
    printf '%s\n' job_id,submit,cores,runtime,app {1..4},0,2,100,a >jobs.csv
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds a,2,4,1,100 a,2,4,2,40 >profile.csv
    printf '%s\n' 'workload: {trace: jobs.csv}' 'profile: profile.csv' 'nodes: 2' 'cores_per_node: 4' 'fragment: always' "$@" >study.yaml
}

ways() { jq -r "[.ways[] | $1] | join(\" \")" "${2:-out.json}"; }

@test "a sweep sets compact, shared and spread nodes side by side" {
    four_jobs
    fragsim sweep study.yaml --no-plots --out out --json >out.json
    same "$(ways .way)" "compact shared spread"
    same "$(ways .makespan)" "200 100 160"
    same "$(ways .mean_turnaround)" "150 100 100"
    same "$(ways .speedup)" "1 2 1.25"
    same "$(ways '.slowed | tostring')" "null null 0"
    same "$(cells out/ways.csv makespan way=shared)" 100
}

@test "jobs that extra nodes slow are counted" {
    four_jobs 'speedup_scale: -0.1' 'limit_rule: kept'
    fragsim sweep study.yaml --no-plots --out out --json >out.json
    # K_s is 1 - 0.1 x 1.5, so a job takes 1 / 0.85 times as long.
    same "$(ways 'select(.way == "spread") | .slowed, (.max_job_slowdown * 1000 | round)')" "4 176"
}

@test "the opening says when plain sharing does better, and what flatters it" {
    said=$(fragsim sweep "$ROOT/examples/original.yaml" --no-plots --out out)
    is_brief "$said"
    has "$said" "plain sharing of nodes does better"
    has "$said" "no slowdown from neighbours"
    grep -E '^Shared .* unknown ' <<<"$said"
}

@test "on KTH at 4 cores a node sharing beats adaptive by far, as run finds too" {
    needs_shared
    log=$(echo "$SHARED"/data/swf/KTH-SP2*)
    printf '%s\n' "workload: {trace: $log}" 'cores_per_node: 4' 'fragment: adaptive' >study.yaml
    said=$(fragsim sweep study.yaml --no-plots --out out)
    has "$said" "plain sharing of nodes does better"
    has "$said" "for extra nodes under adaptive"
    same "$(printf %.0f "$(cells out/ways.csv mean_turnaround way=shared)")" \
        "$(fragsim run "$log" --cores-per-node 4 --sharing cores --json | jq '.mean_turnaround | round')"
}
