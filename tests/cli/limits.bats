#!/usr/bin/env bats
# Each limit is refused by name, within 1 GiB of memory.
load helpers

LINE='1 0 0 10 4 -1 -1 4 20 -1 1 1 1 1 1 1 -1 -1'
MIX='workload: {mix: {jobs: 10}}'
HEADER=job_id,submit,cores,runtime

# refused MESSAGE ARGUMENT...: with memory capped, and nothing written.
refused() {
    local code=0
    (
        is_sanitized || ulimit -v $((1 << 20)) # a sanitizer maps terabytes
        exec timeout 60 fragsim "${@:2}" --out out
    ) >.out 2>.err || code=$?
    has "$(cat .err)" "$1" && same "$code" 1 && [ ! -s .out ] && [ ! -e out ]
}

# bomb FIRST-LINE: writes bomb.gz, in which 8 MiB of standard input come 1,024 times after the line.
bomb() {
    local members=()
    head -c 8M >piece
    [ "$(wc -l <piece)" = 0 ] || truncate -s "-$(tail -n 1 piece | wc -c)" piece # the last line may be cut
    gzip -f piece
    while ((${#members[@]} < 1024)); do members+=(piece.gz); done
    { printf '%s' "${1:+$1$'\n'}" | gzip && cat "${members[@]}"; } >bomb.gz
}

@test "a line of 1 MiB" {
    { echo "$LINE" && head -c 1100000 /dev/zero | tr '\0' 1; } >long.swf
    refused "long.swf:2: the line is longer than the limit of 1 MiB" run long.swf
    iconv -t UTF-16 long.swf >wide.swf
    refused "wide.swf:2: the line is longer than the limit of 1 MiB" run wide.swf
    { printf '%s\n"' "$HEADER" && yes | head -c 1100000; } >quote.csv
    refused "quote.csv:2: a quote opens here and is not closed within the limit of 1 MiB" run quote.csv
}

@test "the job count" {
    yes "$LINE" | head -1001 >log.swf
    FRAGSIM_JOB_LIMIT=1000 refused "log.swf:1001: the workload has more than the limit of" run log.swf
    FRAGSIM_PORTABLE=1 FRAGSIM_JOB_LIMIT=1000 refused "log.swf:1001: the workload has more than the limit of" run log.swf
    FRAGSIM_JOB_LIMIT=1001 fragsim run log.swf
    job_table {1..3},0,1,5,5
    FRAGSIM_JOB_LIMIT=2 refused "jobs.csv:4: the workload has more than the limit of" run jobs.csv
    fails 2 "from 1 to 200000000" generate mix --jobs 200000001
}

@test "16 million nodes" {
    printf '%s\n' '; MaxProcs: 16000001' "$LINE" >wide.swf
    refused "limit of 16 million" run wide.swf
    job_table a,0,16000001,5,5
    refused "limit of 16 million" run jobs.csv
    fails 2 "from 1 to 16000000" run jobs.csv --nodes 16000001
}

@test "times of 10^11 s, and the replay's clock" {
    job_table a,0,1,1e12,
    refused "jobs.csv:2: runtime is '1e12'; expected a time within the limit of 10^11 s" run jobs.csv
    echo "${LINE/ 0 / 100000000001 }" >late.swf
    refused "late.swf:1: field 2 (submit time) is '100000000001'; expected a time within the limit of 10^11 s" run late.swf
    job_table {1..100},0,1,1e11,
    refused "clock would overflow" run jobs.csv --nodes 1
}

@test "a study's depth, size and runs" {
    study "$(printf '[%.0s' {1..100})"
    refused "study.yaml:1: nested deeper than the limit of 64" sweep study.yaml
    { echo "$MIX" && yes '# padding' | head -c 1100000; } >study.yaml
    refused "the file is larger than the limit of 1 MiB" sweep study.yaml
    study "$MIX" 'repeats: 1000' 'nodes: {from: 1, to: 16000000}'
    refused "study.yaml:3: the sweep has more than the limit of 100 million runs" sweep study.yaml
}

@test "a YAML alias bomb" {
    local lines=('a0: &a0 [x, x, x, x, x, x, x, x, x, x]') i
    for i in {1..9}; do
        lines+=("a$i: &a$i [$(printf "*a$((i - 1)), %.0s" {1..10})]")
    done
    study "${lines[@]}"
    refused "study.yaml:6: with aliases expanded the file passes the limit of 1 MiB" sweep study.yaml
}

@test "a gzip bomb of zeros, or of one line" {
    bomb '' </dev/zero
    refused "bomb.gz:1: the line is longer than the limit of 1 MiB" run bomb.gz
    tr '\0' 1 </dev/zero | bomb "$LINE"
    refused "bomb.gz:2: the line is longer than the limit of 1 MiB" run bomb.gz
}

@test "a gzip bomb of newlines" {
    too_slow_to_sanitize
    local first
    for first in '' "$LINE" "$HEADER"; do
        yes '' | bomb "$first"
        refused "the blank lines and comments in a row pass the limit of 32 MiB" run bomb.gz
    done
}

@test "a gzip bomb of comments, or of empty rows" {
    yes '; a comment' | bomb "$LINE"
    refused "the blank lines and comments in a row pass the limit of 32 MiB" run bomb.gz
    yes ,,,,,,, | bomb "$HEADER"
    refused "the blank lines and comments in a row pass the limit of 32 MiB" run bomb.gz
}

@test "a gzip bomb of SWF jobs" {
    ! is_sanitized || skip "memory cannot be capped under a sanitizer"
    yes "$LINE" | bomb ''
    refused "out of memory" run bomb.gz
}

@test "a gzip bomb of a table's rows" {
    ! is_sanitized || skip "memory cannot be capped under a sanitizer"
    yes a,0,1,5 | bomb "$HEADER"
    refused "out of memory" run bomb.gz
}

@test "running out of memory" {
    ! is_sanitized || skip "memory cannot be capped under a sanitizer"
    refused "out of memory" generate mix --jobs 200000000
}

@test "a sweep is refused for its size before its values are made" {
    local wide='{from: 11, to: 16000000}'
    # Making 16 million values would pass this limit on CPU time many times over.
    refused_unmade() {
        study 'workload: {mix: {jobs: 10}}' "${@:2}"
        run -1 prlimit --cpu=2 fragsim sweep study.yaml
        has "$output" "$1"
    }
    refused_unmade "study.yaml:3: the sweep has more than the limit" "nodes: $wide" 'repeats: 100000'
    refused_unmade "study.yaml:3: the sweep has more than the limit" "nodes: [8, $wide]" 'share: {from: 0, to: 100}'
    refused_unmade "study.yaml:3: the sweep has more than the limit" "nodes: $wide" 'also: {policy: fcfs, seed: {from: 1, to: 9}}'
    refused_unmade "study.yaml:2: the baseline takes one value" "baseline: {nodes: $wide}"
    refused_unmade "study.yaml:2: nodes is '99000000'" 'nodes: {from: 11, to: 99000000}'
}
