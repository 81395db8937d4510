#!/usr/bin/env bats
load helpers

HEADER=app,ranks,cores_per_node,nodes,seconds

@test "mvs10p gives the 13 published rows" {
    fragsim profile mvs10p --json >rows
    same "$(jq -r 'map("\(.app)/\(.ranks):\(.base_nodes)-\(.nodes)=\(.seconds)") | join(" ")' rows)" \
        "CG/512:11-12=288.1 FT/512:11-12=174.14 FT/512:11-14=155.41 MG/128:3-4=11.59 MG/128:3-5=9.54 MG/256:6-7=6.9 MG/256:6-8=6.03 MG/512:11-12=31.47 MG/512:11-13=29.07 MG/512:11-14=25.91 MG/512:11-15=24.96 MG/512:11-16=22.94 SP/256:6-7=93.48"
    # The study printed K_s from times with more digits than it published.
    jq -e '[map(.speedup), [1.102, 1.142, 1.280, 1.426, 1.732, 1.191, 1.363, 1.141, 1.235, 1.386, 1.438, 1.565, 1.192]]
        | transpose | all(.[0] - .[1] | fabs < 0.002)' rows
    jq -e 'all(.efficiency > 0 and .cores_per_node == 48 and .speedup_low == null)' rows
    same "$(fragsim profile mvs10p | grep -cE '^(CG|FT|MG|SP) ')" 13
}

@test "the coefficients follow their formulas, and repeats are averaged in any letter case" {
    printf '%s\n' $HEADER Sol,60,16,5,49 sol,60,16,4,98 SOL,60,16,4,102 sol,60,16,5,51 >p.csv
    fragsim profile p.csv --json >rows
    same "$(jq -c '.[] | [.app, .runs, .seconds, .node_ratio, .speedup, .efficiency, .natural_fragmentation, .artificial_fragmentation]' rows)" \
        '["Sol",2,50,1.25,2,0.75,0.0625,0.2]'
    # Both means have a relative error of 2%, so Welch's test has 2 degrees of freedom: t = 4.302653.
    near "$(jq '.[0].speedup_high' rows)" "$(jq -n '2 * (4.302653 * (0.0008 | sqrt) | exp)')" 0.000001
    near "$(jq '.[0] | .speedup_low - .efficiency_low' rows)" 1.25 0.000000001
}

@test "a profile with no row at N names the line" {
    printf '%s\n' $HEADER a,8,4,2,10 b,8,4,3,7 >p.csv
    fails 1 "fragsim: p.csv:3: b with 8 ranks at 4 cores a node has no row at N = 2 nodes" profile p.csv
    fails 1 "p.csv:3:" run "$ROOT/examples/small.swf" --profile p.csv --out out
    [ ! -e out ]
}

@test "impossible rows are errors" {
    for case in "a,8,4,1,10/nodes is 1; 8 ranks at 4 cores a node take from 2 to 8" "a,8,4,9,10/nodes is 9" \
        "a,8,4,2,0/seconds is '0'" "a,8,4,2,fast/seconds is 'fast'" "a,8.5,4,3,1/ranks is '8.5'" ",8,4,2,1/app is empty"; do
        printf '%s\n' $HEADER "${case%%/*}" >p.csv
        fails 1 "p.csv:2: ${case#*/}" profile p.csv
    done
    echo $HEADER >p.csv
    fails 1 "p.csv:1: the profile has no rows" profile p.csv
    fails 1 "did you mean the built-in profile 'mvs10p'?" profile mvs10
}

@test "classes are never averaged, and --select picks one" {
    local file=$ROOT/examples/profile.csv
    fails 1 "pick with --select among class=C, class=D" profile "$file"
    fails 1 "no row has class=E; the choices are class=C, class=D" profile "$file" --select class=E
    same "$(fragsim profile "$file" --select class=d --json | jq -c 'map(.seconds)')" '[1010]'
    same "$(fragsim profile mvs10p "$file" --select class=C --json | jq length)" 15
}

@test "a profile timed on emulated nodes makes the answer a what-if" {
    printf '%s\n' $HEADER,launcher a,8,4,2,10,local a,8,4,3,5,local >p.csv
    printf 'job_id,submit,cores,runtime,app\n1,0,8,10,A\n' >jobs.csv
    run fragsim run --verbose jobs.csv --profile p.csv --nodes 3 --cores-per-node 4 --fragment always
    has "$output" "In this what-if, extra nodes speed the queue up: the makespan is 50.0% shorter (speed-up 2.00)"
    has "$output" "emulated nodes"
    lacks "$output" flatters
}

@test "a mix draws the profile's curves with equal chance" {
    fragsim generate mix --jobs 6000 >mix.csv
    same "$(head -n 1 mix.csv)" job_id,submit,cores,runtime,estimate,app
    tail -n +2 mix.csv | cut -d, -f2- | LC_ALL=C sort | uniq -c >counts
    same "$(awk '{ printf "%s ", $2 }' counts)" \
        "0,128,16.52,16.52,MG 0,256,111.39,111.39,SP 0,256,8.21,8.21,MG 0,512,198.9,198.9,FT 0,512,317.62,317.62,CG 0,512,35.9,35.9,MG "
    while read -r count _; do near "$count" 1000 120; done <counts
}

@test "a mix takes a seed, weights, arrivals and a share" {
    fragsim generate mix --out one.csv
    fragsim generate mix --seed 1 | cmp - one.csv
    run ! cmp -s <(fragsim generate mix --seed 2) one.csv
    same "$(wc -l <one.csv)" 101
    fragsim generate mix --jobs 4000 --weights MG=0,mg:128=3 --weights FT=0,CG=0 --mean-gap 2m --share 30 --out mix.csv
    near "$(cells mix.csv app cores=128 | wc -w)" 3000 110
    near "$(cells mix.csv app app=SP | wc -w)" 1000 110
    near "$(cells mix.csv submit job_id=4000)" 480000 30000
    same "$(cells mix.csv app fragment=1 | wc -w)" 1200
}
