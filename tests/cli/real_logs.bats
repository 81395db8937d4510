#!/usr/bin/env bats
# Against the public logs, an independent simulator's schedule, and plain.c.
load helpers

setup_file() {
    [ ! -d "$SHARED/data" ] || cc -O2 -w -o "$BATS_FILE_TMPDIR/plain" "$SHARED/baseline/plain.c"
}

# equals_plain SWF POLICY NODES CORES_PER_NODE
equals_plain() {
    "$BATS_FILE_TMPDIR/plain" "$@" starts >expected
    fragsim run "$1" --policy "$2" --nodes "$3" --cores-per-node "$4" --jobs - 2>/dev/null | tail -n +2 | cut -d, -f1,7 >actual
    [ -s expected ]
    cmp actual expected
}

@test "the real logs run with no option and give the known mean waits" {
    needs_shared
    while read -r log nodes jobs fcfs easy; do
        fragsim run "$SHARED/data/swf/$log"-*.gz --json >summary
        same "$(jq -r '"\(.nodes) \(.jobs)"' summary)" "$nodes $jobs"
        near "$(jq .mean_wait summary)" "$easy" 0.005
        near "$(fragsim run "$SHARED/data/swf/$log"-*.gz --policy fcfs --json | jq .mean_wait)" "$fcfs" 0.005
    done <<'END'
KTH-SP2 100 28467 353949.93 6837.49
CTC-SP2 338 77205 655548.46 13941.97
SDSC-BLUE 1152 232536 360216.68 7870.27
HPC2N 240 202871 15842.88 10800.79
LLNL-Thunder 4008 113613 8491.08 317.44
CEA-Curie 93312 295540 14545.85 1283.76
RICC 8192 447784 174626.52 22182.85
END
}

@test "the jobs of every real log start when plain.c starts them" {
    needs_shared
    too_slow_to_sanitize
    for file in "$SHARED"/data/swf/*.gz; do
        gzip -dc "$file" | if is_thorough; then cat; else head -n 50000; fi >log.swf
        for policy in fcfs easy; do
            equals_plain log.swf $policy "$(sed -n 's/^; MaxProcs: //p' log.swf)" 1
        done
    done
}

# every_job_runs SWF CORES_PER_NODE POLICY ORDER MODE
every_job_runs() {
    fragsim run "$1" --cores-per-node "$2" --policy "$3" --order "$4" --fragment "$5" --json 2>/dev/null |
        jq -e '.jobs > 0 and .rejected == 0 and .mean_wait >= 0 and .utilization <= 1' >/dev/null ||
        { echo "failed: $*" && false; }
}

@test "every policy, order and mode runs on every real log" {
    needs_shared
    too_slow_to_sanitize
    local turn=0 file policy order mode cores
    for file in "$SHARED"/data/swf/*.gz; do
        gzip -dc "$file" >whole.swf
        head -n 3000 whole.swf >prefix.swf
        fragsim run whole.swf --cores-per-node 8 --fragment idle >/dev/null
        for policy in fcfs easy conservative first-fit; do
            for order in arrival sjf ljf narrow wide saf wfp fairshare; do
                for mode in off always idle adaptive; do
                    for cores in 1 8; do
                        # For time, a 37th of the cases run, on prefixes, unless the tests are thorough.
                        is_thorough || ((++turn % 37 == 0)) || continue
                        file=prefix.swf
                        if is_thorough && [ $policy != conservative ]; then file=whole.swf; fi
                        every_job_runs $file $cores $policy $order $mode
                    done
                done
            done
        done
    done
}

@test "jobs start when plain.c starts them on seeded random logs, from idle to overloaded" {
    needs_shared
    for seed in {1..12}; do
        "$ROOT/tools/synthetic-swf.sh" 6000 $((64 << seed % 6)) "$((seed % 4)).7" "$seed" >log.swf
        for policy in fcfs easy; do
            equals_plain log.swf $policy $(((60 << seed % 6) / (seed % 5 + 1))) $((seed % 5 + 1))
        done
    done
}

@test "conservative does too, on real logs and on random ones" {
    needs_shared
    too_slow_to_sanitize
    for log in KTH-SP2 CTC-SP2 LLNL-Thunder LLNL-Atlas NASA-iPSC Sandia-Ross HPC2N RICC; do
        gzip -dc "$SHARED/data/swf/$log"-*.gz | head -n "$([ $log = RICC ] && echo 12000 || echo 80000)" >log.swf
        equals_plain log.swf conservative "$(sed -n 's/^; MaxProcs: //p' log.swf)" 1
    done
    for seed in {1..8}; do
        "$ROOT/tools/synthetic-swf.sh" 700 $((64 << seed % 6)) "$((seed % 3)).8" "$seed" >log.swf
        equals_plain log.swf conservative $(((60 << seed % 6) / (seed % 5 + 1))) $((seed % 5 + 1))
    done
}

@test "conservative gives the known mean waits on the largest logs" {
    needs_shared
    too_slow_to_sanitize
    while read -r log wait; do
        near "$(fragsim run "$SHARED/data/swf/$log"-*.gz --policy conservative --json | jq .mean_wait)" "$wait" 0.005
    done <<<$'SDSC-BLUE 7624.76\nHPC2N 10852.98\nCEA-Curie 1832.67'
}

# adaptive_takes_at_most RATIO LOG CORES_PER_NODE: its mean turnaround over that of off.
adaptive_takes_at_most() {
    study "workload: {trace: $2}" "cores_per_node: $3" 'fragment: adaptive' 'repeats: 6'
    fragsim sweep study.yaml --no-plots --force --json | jq '1 / .cells[0].speedup' | tee ratio
    jq -e ". <= $1" ratio
}

@test "adaptive gains where always does, and loses on no real log" {
    needs_shared
    too_slow_to_sanitize
    adaptive_takes_at_most 0.82 "$SHARED"/data/swf/SDSC-BLUE-*.gz 8
    adaptive_takes_at_most 0.93 "$SHARED"/data/swf/LLNL-Thunder-*.gz 4
    for file in "$SHARED"/data/swf/*.gz; do
        is_thorough || [[ $file == *KTH* || $file == *NASA* ]] || continue
        for cores in 4 8; do adaptive_takes_at_most 1.02 "$file" $cores; done
    done
}

@test "adaptive loses little on SDSC-BLUE where the profile is wrong, and gains where it is right" {
    needs_shared
    too_slow_to_sanitize
    gzip -dc "$SHARED"/data/swf/SDSC-BLUE-*.gz >log.swf
    while read -r scale least; do
        fragsim run log.swf --nodes 144 --cores-per-node 8 --fragment adaptive --limit-rule kept --speedup-scale "$scale" --json |
            jq '.off.mean_turnaround / .mean_turnaround' | tee speedup
        jq -e ". >= $least" speedup
    done <<<$'0 0.93\n0.5 0.96\n1 1.15'
}

@test "the schedules equal those of an independent simulator" {
    needs_shared
    local golden=$SHARED/data/golden/kth-untied.csv.gz
    for policy in fcfs easy conservative; do
        gzip -dc "$golden" | cells - start_$policy | tr ' ' '\n' | sed -E 's/(\.[0-9]*[1-9])0+$/\1/; s/\.0+$//' >expected
        fragsim run "$golden" --nodes 100 --policy $policy --jobs - | cells - starting_time | tr ' ' '\n' | cmp - expected
    done
}

@test "randomly assigned curves help SDSC-BLUE and harm LLNL-Thunder, as a prototype found" {
    needs_shared
    too_slow_to_sanitize
    while read -r log cores ratio; do
        study "workload: {trace: $(echo "$SHARED/data/swf/$log"-*.gz)}" "cores_per_node: $cores" 'fragment: always' 'repeats: 6'
        near "$(fragsim sweep study.yaml --no-plots --force --json | jq '.cells[0].time_ratio')" "$ratio" 0.03
    done <<<$'SDSC-BLUE 8 0.90\nLLNL-Thunder 4 1.20'
}

@test "SDSC-BLUE at share 50 gives a report that compares turnaround and says that its curves were not measured" {
    needs_shared
    fragsim run "$SHARED"/data/swf/SDSC-BLUE-*.gz --nodes 144 --cores-per-node 8 --fragment always --share 50 --out out
    grep -E 'Mean turnaround is .* shorter: .* against .* before' out/report.html
    has "$(cat out/report.html)" "the speed-ups were assigned at random"
    same "$(grep -c '<img' out/report.html)" 8
}
