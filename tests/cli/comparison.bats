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
    always_study
    said=$(fragsim sweep study.yaml --no-plots --out out)
    is_brief "$said"
    has "$said" "plain sharing of nodes does better"
    has "$said" "no slowdown from neighbours"
    grep -E '^Shared .* unknown ' <<<"$said"
}

@test "on KTH at 4 cores a node sharing beats adaptive by far, as run finds too" {
    needs_shared
    too_slow_to_sanitize
    log=$(echo "$SHARED"/data/swf/KTH-SP2*)
    printf '%s\n' "workload: {trace: $log}" 'cores_per_node: 4' 'fragment: adaptive' >study.yaml
    said=$(fragsim sweep study.yaml --no-plots --out out)
    has "$said" "plain sharing of nodes does better"
    has "$said" "for extra nodes under adaptive"
    same "$(printf %.0f "$(cells out/ways.csv mean_turnaround way=shared)")" \
        "$(fragsim run "$log" --cores-per-node 4 --sharing cores --json | jq '.mean_turnaround | round')"
    said=$(fragsim advise "$log" --cores-per-node 4)
    is_brief "$said"
    has "$said" "already gains more by letting jobs share nodes: without that,"
    said=$(fragsim advise "$log" --cores-per-node 4 --verbose)
    has "$said" "With extra nodes under adaptive but no sharing"
    has "$said" "assumes that jobs on one node do not slow each other down"
}

@test "a site that shares its nodes is the baseline, and is also spread without sharing" {
    four_jobs 'sharing: cores'
    fragsim sweep study.yaml --no-plots --out out --json >out.json
    same "$(ways .way)" "compact shared spread spread_unshared"
    # Against the 2 cores that a job takes on shared nodes, 8 do not pay, so none is widened there.
    same "$(ways .makespan)" "200 100 100 160"
    same "$(ways 'select(.verdict == "baseline") | .way')" shared
}

@test "advise checks co-scheduling on the jobs that it judges, and does not advise it" {
    fragsim generate mix --pairs "$ROOT/examples/pairs.csv" --jobs 450 --mean-gap 100s --limit-factor 1.4 >log.csv
    fragsim advise log.csv --pairs "$ROOT/examples/pairs.csv" --nodes 24 --no-plots --out out --json >out.json
    same "$(jq -c '[.verdict, .rule, (.ways[-1] | .way, .jobs, .changed > 0, .max_job_slowdown <= 0.1)]' out.json)" \
        '["keep",null,"coscheduled",300,true,true]'
    same "$(cells out/slowed.csv halved | tr ' ' '\n' | jq -s add)" "$(jq '.ways[-1].changed' out.json)"
    same "$(cells out/coschedule_checks.csv check)" "$(cells out/checks.csv check)"
}

# On 2 nodes of 2 cores, A and B start together on halves. A takes 80 s of its 100, and B 330 of its
# 300 while A is there, and then goes on at the speed of that pair, since it has no other.
two_partners() {
    printf '%s\n' job_id,submit,cores,runtime,estimate,app 1,0,2,100,1000,A 2,0,2,300,1000,B >jobs.csv
    printf '%s\n' app,ranks,partner,partner_ranks,cores_per_node,seconds_compact,seconds_shared \
        A,2,B,2,2,100,80 B,2,A,2,2,300,330 >table.csv
}

@test "a co-scheduled replay's folder says who is slowed, and on which halves" {
    two_partners
    said=$(fragsim run jobs.csv --pairs table.csv --nodes 2 --fragment coschedule --pairing first --no-plots --out out)
    has "$said" "Jobs paired on half nodes slow the queue down: the makespan is 10.0% longer"
    has "$said" "2 of 2 jobs ran on half nodes, 2 of them beside another job, and 1 ran slower for it, by up to 10%."
    lacks "$said" "extra nodes"
    same "$(tail -n +2 out/halves.csv | xargs)" "1,0,80,0,2,1,0 2,0,330,0,2,2,1"
    same "$(cells out/slowed.csv app) $(cells out/slowed.csv slowed) $(cells out/slowed.csv speed app=A)" "A B 0 1 1.25"
    same "$(cells out/timeline.csv allocated | tr ' ' '\n' | sed -n '1p;$p' | xargs)" "1 0.5"
    same "$(fragsim profile --pairs out/pairs.csv)" "$(fragsim profile --pairs table.csv)"
}

@test "a sweep that only co-schedules compares all the ways, and decides nothing" {
    two_partners
    study 'workload: {trace: jobs.csv}' 'pairs: table.csv' 'nodes: 2' 'fragment: coschedule' 'pairing: first'
    fragsim sweep study.yaml --no-plots --out out --json >out.json
    same "$(ways .way): $(ways .makespan)" "compact shared spread coscheduled: 300 300 300 330"
    same "$(ways 'select(.way == "coscheduled") | .changed, .slowed, (.max_job_slowdown * 100 | round)')" "2 1 10"
    same "$(jq -c '[.decision, .advice, (.cells[0] | .coscheduled, .slowed, (.max_job_slowdown * 100 | round))]' out.json)" "[null,null,2,1,10]"
    same "$(cells out/coschedule_checks.csv passed check=measured)" true
}

@test "co-scheduling that gains is a finding, and its pages keep the limits" {
    too_slow_to_sanitize
    said=$(fragsim sweep "$ROOT/examples/coschedule.yaml" --out study)
    is_brief "$said"
    has "$said" "co-scheduling cuts the time to finish all jobs"
    has "$said" "only a finding, since Slurm cannot run it as simulated"
    lacks "$(cat study/decision.csv study/tried.csv)" coschedule
    fragsim generate mix --pairs "$ROOT/examples/pairs.csv" --jobs 30 >mix.csv
    fragsim run mix.csv --pairs "$ROOT/examples/pairs.csv" --nodes 20 --fragment coschedule --pairing first --out replay
    [[ -s study/figures/pairs.svg && -s replay/figures/pairs.svg && -s replay/figures/halves.svg ]]
    keeps_limits study replay
}

@test "a pair table for other nodes is refused by advise, and noted by a sweep" {
    fails 1 "16 cores" advise "$ROOT/examples/small.swf" --cores-per-node 8 --pairs "$ROOT/examples/pairs.csv"
    four_jobs "pairs: $ROOT/examples/pairs.csv"
    has "$(fragsim sweep study.yaml --no-plots --verbose --out out)" "Co-scheduled: not replayed. The pair table is for nodes of another size."
}

@test "a shared partition is the baseline, and leaves no room for co-scheduling" {
    two_partners
    printf '%s\n' 'nodes: [{name: a, count: 2, cpu: {cores: 2}}]' 'partitions: [{name: p, nodes: [a], sharing: cores}]' >site.yaml
    study 'workload: {trace: jobs.csv}' 'pairs: table.csv' 'cluster: site.yaml' 'fragment: always'
    fragsim sweep study.yaml --no-plots --out out --json >out.json
    same "$(ways .way): $(ways '.makespan | tostring')" "shared spread coscheduled: 300 300 null"
    has "$(ways '.note // empty')" "A partition shares its nodes by the core"
}

@test "a stored comparison keeps opening" {
    cp -r "$ROOT/tests/data/ways-1/results" .
    has "$(fragsim plot results)" "co-scheduling raises the time to finish all jobs by 10%"
    has "$(cat results/report.html)" "<td>Co-scheduled</td><td>5.5 min</td><td>+10%</td><td>50%</td>"
    has "$(cat results/report.html)" "<td>B</td><td>1 of 1</td><td>+10%</td><td>1</td><td>+10%</td>"
    [[ -s results/figures/halves.svg && -s results/figures/pairs.svg ]]
}
