#!/usr/bin/env bats
# Reading a pair table, and drawing a mix from it.
load helpers

HEADER=app,ranks,partner,partner_ranks,cores_per_node,seconds_compact,seconds_shared

# table ROW...: writes pairs.csv.
table() { printf '%s\n' "$HEADER" "$@" >pairs.csv; }

# speeds [FILE] [FILTER]: case/partner=speed for each pair, with a * if it is transferred.
speeds() {
    fragsim profile --pairs "${1:-pairs.csv}" --json | jq -r "map(select(${2:-true}) |
        \"\(.app)\(.ranks)/\(.partner)\(.partner_ranks)=\(.speed)\(if .transferred then \"*\" else \"\" end)\") | join(\" \")"
}

# refused MESSAGE ROW...
refused() {
    table "${@:2}"
    fails 1 "$1" profile --pairs pairs.csv
}

# same_schedule POOL TABLE OPTION...
same_schedule() {
    local call=(run mix.csv "${@:3}" --fragment coschedule --pairing first)
    fragsim generate mix --pairs "$2" --jobs 300 --limit-factor 1.4 --out mix.csv
    fragsim "${call[@]}" --pairs "$1" --jobs of-pool.csv
    fragsim "${call[@]}" --pairs "$2" --jobs of-table.csv --json | jq -e '.coscheduled > 100'
    cmp of-pool.csv of-table.csv
}

@test "a speed is compact over shared, and repeated rows are averaged" {
    table a,4,b,8,4,100,70 B,8,A,4,4,300,400 a,4,b,8,4,100,90
    same "$(speeds)" "a4/b8=1.25 b8/a4=0.75"
    has "$(fragsim profile --pairs pairs.csv)" "2 measured pairs of 2 cases at 4 cores a node: speeds from 0.75 to 1.25, and 1 below 1."
    has "$(fragsim profile --pairs pairs.csv)" "Transferred from other rank counts: 0. Never sharing: 2."
}

@test "the stored table and a pool file, with its medians, give the same speeds" {
    same "$(speeds "$ROOT/tests/data/pairs-v1/pairs.csv")" "a4/a4=0.8 a4/b8=1.25 b8/a4=1.25"
    same "$(speeds "$ROOT/tests/data/pairs-v1/pool.json")" "a4/a4=0.8 a4/b8=1.25 b8/a4=1.25"
    jq '.loads |= map(fromjson)' "$ROOT/tests/data/pairs-v1/pool.json" | gzip >indented.json.gz
    same "$(speeds indented.json.gz)" "a4/a4=0.8 a4/b8=1.25 b8/a4=1.25"
}

@test "a table as a spreadsheet saves it" {
    same "$(speeds "$ROOT/tests/fuzz/seeds/pairs/sheet.csv" '.ranks == 8 and .partner_ranks == 4' 2>/dev/null)" "a8/a4=1.2"
}

@test "an unmeasured pair takes both speeds from the pair with the nearest rank counts" {
    # For a16 beside b4, a16/b8 is off by a factor of 2, and a4/b4 by 4. For a4 beside b8 it is 4 and 2.
    table a,4,b,4,4,110,100 b,4,a,4,4,120,100 a,16,b,8,4,130,100 b,8,a,16,4,140,100 c,4,c,4,4,90,100
    same "$(speeds pairs.csv .transferred)" "a4/b8=1.1* a16/b4=1.3* b4/a16=1.4* b8/a4=1.2*"
    same "$(speeds pairs.csv '.app == "c" or .app == .partner')" "c4/c4=0.9"
}

@test "a case that was not measured beside itself takes the slower of the nearest pair" {
    table a,4,a,8,4,110,100 a,8,a,4,4,90,100
    same "$(speeds pairs.csv .transferred)" "a4/a4=0.9* a8/a8=0.9*"
}

@test "a pair in one direction only is named" {
    refused "pairs.csv:2: a with 4 ranks is timed beside b with 8 ranks, but not the other way round" a,4,b,8,4,100,80
    refused "pairs.csv:3: a with 4 ranks is timed beside b with 8 ranks, but not the other way round" \
        b,8,b,8,4,100,80 a,4,b,8,4,100,80
}

@test "bad rows are refused with their line" {
    refused "pairs.csv:1: the pair table has no rows"
    refused "pairs.csv:3: cores_per_node is 8, but 4 on line 2" a,4,a,4,4,100,80 b,4,b,4,8,100,80
    refused "pairs.csv:2: cores_per_node is 1" a,4,a,4,1,100,80
    refused "pairs.csv:2: partner is empty" a,4,,4,4,100,80
    refused "pairs.csv:2: seconds_shared" a,4,a,4,4,100,0
    refused "pairs.csv:2: partner_ranks is 'many'" a,4,a,many,4,100,80
    refused "pairs.csv:2: a with 4 ranks has a speed of 0.00125 beside a with 4 ranks" a,4,a,4,4,100,80000
    mapfile -t rows < <(seq -f 'a,%g,,,4,100,' 513)
    refused "pairs.csv:514: a pair table may have at most 512 cases" "${rows[@]}"
    HEADER+=,format_version refused "pairs.csv:2: format_version is 2" a,4,a,4,4,100,80,2
    HEADER+=,class refused "only one of class and partner_class" a,4,a,4,4,100,80,D
}

@test "a broken pool file is refused with the cause" {
    pool=$ROOT/tests/data/pairs-v1/pool.json
    head -c 100 "$pool" >pool.json
    fails 1 "pool.json:1: the JSON is broken or cut short" profile --pairs pool.json
    jq 'del(.loads[1])' "$pool" >pool.json
    fails 1 "pool.json: the load 'a.X.4' beside 'b.8' is timed in one direction only" profile --pairs pool.json
    jq '.loads[1] = .loads[0]' "$pool" >pool.json
    fails 1 "the load 'a.X.4' is there twice" profile --pairs pool.json
    sed 's/290/-1/' "$pool" >pool.json
    fails 1 "the load 'b.8' has a time that is not from" profile --pairs pool.json
    echo '{"jobs": []}' >pool.json
    fails 1 "pool.json: has no loads" profile --pairs pool.json
}

@test "a mix is drawn evenly from the table's cases, up to a size, with longer limits" {
    table a,4,b,8,4,100,80 b,8,a,4,4,300,300 c,64,c,64,4,50,50
    fragsim generate mix --pairs pairs.csv --jobs 2000 --max-ranks 8 --limit-factor 1.4 --out mix.csv
    same "$(tail -n +2 mix.csv | cut -d, -f2- | sort -u | xargs)" "0,4,100,140,a 0,8,300,420,b"
    near "$(grep -c ',a$' mix.csv)" 1000 90 # four standard deviations
    same "$(fragsim generate mix --pairs pairs.csv --weights a=0,b:8=0 | tail -n +2 | cut -d, -f6 | sort -u)" c
    fails 1 "no case has at most 2 ranks; the smallest has 4" generate mix --pairs pairs.csv --max-ranks 2
    fails 1 "the pair table has no app 'bb'; did you mean 'b'?" generate mix --pairs pairs.csv --weights bb=2
    fails 2 "would replace the pair table" generate mix --pairs pairs.csv --out pairs.csv
    fails 2 "give only one of them" generate mix --pairs pairs.csv --profile mvs10p
    fails 2 "--pairs is an option of the model 'mix'" generate lublin --pairs pairs.csv
}

@test "a study's mix is the one that generate draws, and its manifest has the table" {
    mkdir elsewhere
    table a,4,b,8,4,100,80 b,8,a,4,4,300,300
    study 'workload: {mix: {jobs: 30, pairs: ../pairs.csv, limit_factor: 2}}' 'nodes: 3' 'repeats: 2'
    mv study.yaml elsewhere
    fragsim sweep elsewhere/study.yaml --no-plots --out result
    read -r seed _ <<<"$(cells result/runs.csv repeat_seed)"
    read -r makespan _ <<<"$(cells result/runs.csv makespan)"
    same "$(fragsim generate mix --pairs pairs.csv --jobs 30 --limit-factor 2 --seed "$seed" |
        fragsim run - --pairs pairs.csv --nodes 3 --json | jq .makespan)" "$makespan"
    same "$(jq -r '.inputs[] | select(.role == "pairs") | .name' result/manifest.json)" pairs.csv
    study 'workload: {mix: {pairs: pairs.csv}}' 'pairs: pairs.csv' 'nodes: 3'
    fails 1 "study.yaml:2: a study has one pair table" sweep study.yaml
}

@test "the public tables have the pairs that their source counts" {
    needs_shared
    has "$(fragsim profile --pairs "$SHARED/data/pairs/aris-npb.csv")" \
        "809 measured pairs of 33 cases at 20 cores a node: speeds from 0.66 to 1.76, and 184 below 1."
    same "$(fragsim profile --pairs "$SHARED/data/pairs/lm-aris.compute-NAS.json" --json)" \
        "$(fragsim profile --pairs "$SHARED/data/pairs/aris-npb.csv" --json)"
}

@test "a pool file gives the same schedule as the table made from it" {
    local folder=$ROOT/tests/data/pairs-v1
    same_schedule "$folder/pool.json" "$folder/pairs.csv" --cores-per-node 4 --nodes 9
}

@test "so does the public pool file" {
    needs_shared
    same_schedule "$SHARED/data/pairs/lm-aris.compute-NAS.json" "$SHARED/data/pairs/aris-npb.csv" --cores-per-node 20 --nodes 420
}

@test "a replay names a table for other nodes, and the programs that have no partner" {
    table a,4,a,4,4,100,80 lone,4,,,4,100,
    printf '%s\n' job_id,submit,cores,runtime,estimate,app 1,0,4,100,100,a 2,0,4,100,100,a 3,0,4,50,50,lone 4,0,4,50,50,aa >jobs.csv
    local call=(run jobs.csv --pairs pairs.csv --nodes 4 --fragment coschedule --pairing first)
    fails 1 "pairs.csv: the pairs were measured at 4 cores a node, but this machine has 8" "${call[@]}" --cores-per-node 8
    fails 1 "pool.json: a pool file does not say how many cores a node has" "${call[@]}" --pairs "$ROOT/tests/data/pairs-v1/pool.json"
    fails 2 "would replace an input" "${call[@]}" --jobs pairs.csv
    fragsim "${call[@]}" --jobs schedule.csv 2>warnings
    has "$(<warnings)" "pairs.csv: lone with 4 ranks has no partner"
    has "$(<warnings)" "the pair table has no partner for aa (1 job; did you mean a?); such jobs run compact"
    same "$(cells schedule.csv execution_time)" "80 80 50 50"
    study 'workload: {trace: jobs.csv}' 'pairs: pairs.csv' 'nodes: 4' 'fragment: coschedule' 'pairing: first'
    fragsim sweep study.yaml --no-plots --out result 2>warnings
    has "$(<warnings)" "the pair table has no partner for aa"
    lacks "$(<warnings)" "the profile has no app"
    job_table 1,0,4,100,100
    has "$(fragsim "${call[@]}" 2>&1)" "each job is assigned one of the pair table's at random"
}
