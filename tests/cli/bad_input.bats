#!/usr/bin/env bats
load helpers

LINE='1 0 0 10 4 -1 -1 4 20 -1 1 1 1 1 1 1 -1 -1'
MIX='workload: {mix: {jobs: 10}}'

# refused MESSAGE FILE: the error is the same on both parsers, and nothing is written.
refused() {
    fails 1 "$1" run "$2" --out out --jobs schedule.csv
    FRAGSIM_PORTABLE=1 fails 1 "$1" run "$2"
    [ ! -e out ]
    [ ! -e schedule.csv ]
}

# study_refused MESSAGE LINE...
study_refused() {
    study "${@:2}"
    fails 1 "fragsim: study.yaml:$1" sweep study.yaml
    [ ! -e results ]
}

@test "a word for a number names the file, the line and the field" {
    printf '%s\n' '; MaxProcs: 8' "$LINE" "${LINE/ 10 / ten }" >log.swf
    refused "fragsim: log.swf:3: field 4 (run time) is 'ten'; expected a number" log.swf
    job_table a,0,1,5,5 b,0,four,5,5
    refused "fragsim: jobs.csv:3: cores is 'four'; expected a number" jobs.csv
    job_table a,0,1,nan,5
    refused "jobs.csv:2: runtime is 'nan'" jobs.csv
    job_table a,,1,5,5
    refused "jobs.csv:2: submit is ''" jobs.csv
}

@test "a cut line is an error" {
    printf '%s\n%s' "$LINE" "${LINE:0:26}" >log.swf
    refused "log.swf:2: the line has 11 of SWF's 18 fields" log.swf
    job_table a,0,1,5,5 b,0,1
    refused "jobs.csv:3: the header has 5 columns but this row has 3" jobs.csv
    job_table a,0,1,5,5 '"b,0,1,5,5' c,0,1,5,5
    refused "jobs.csv:3: a quote opens here and is not closed" jobs.csv
}

@test "--skip-bad-lines counts them and goes on" {
    printf '%s\n' "$LINE" "${LINE/ 10 / ten }" "${LINE:0:9}" "$LINE" >log.swf
    same "$(fragsim run log.swf --skip-bad-lines --json | jq -c '[.jobs, .skipped, .skipped_bad_lines]')" '[2,2,2]'
    job_table a,0,1,5,5 b,0,1 c,x,1,5,5
    same "$(fragsim run jobs.csv --skip-bad-lines --json | jq -c '[.jobs, .skipped_bad_lines]')" '[1,2]'
}

@test "a cut or damaged gzip stream is an error, also when bad lines are skipped" {
    gzip -c "$ROOT/examples/small.swf" >whole.gz
    head -c 5000 whole.gz >cut.gz
    local line=$(($(gzip -dc cut.gz 2>/dev/null | wc -l) + 1))
    refused "cut.gz:$line: the gzip stream is cut short" cut.gz
    fails 1 "cut short" run cut.gz --skip-bad-lines
    head -c -3 whole.gz >trailer.gz
    refused "trailer.gz:1004: the gzip stream is cut short" trailer.gz
    { head -c -8 whole.gz && printf XXXX && tail -c 4 whole.gz; } >sum.gz
    refused "the gzip stream is damaged" sum.gz
}

@test "an empty file, or one without jobs, is an error" {
    : >empty
    refused "empty:1: the file is empty" empty
    echo '; MaxProcs: 8' >header.swf
    refused "header.swf:1: the file ends with no job" header.swf
    job_table a,0,1,0,5
    refused "jobs.csv:2: the file ends with no usable job: 1 have no run time" jobs.csv
    refused "missing: cannot open: No such file" missing
}

@test "a file of another kind is named for what it is" {
    echo 'Dear reader' >letter
    refused "letter:1: 'Dear reader' starts no known format" letter
    printf 'PK\3\4rest' >book.xlsx
    refused "book.xlsx:1: the file is a zip archive or a workbook" book.xlsx
}

@test "a misspelt, missing or doubled column is an error" {
    printf 'job_id,submit,cores,runtime,estimte\na,0,1,5,5\n' >jobs.csv
    refused "jobs.csv:1: unknown column 'estimte'; did you mean 'estimate'?" jobs.csv
    printf 'job_id,submit,runtime\na,0,5\n' >jobs.csv
    refused "jobs.csv:1: the header has no column 'cores'" jobs.csv
    printf 'job_id,submit,cores,runtime,Cores\na,0,1,5,5\n' >jobs.csv
    refused "'cores' appears twice" jobs.csv
}

@test "a wrong call exits with 2 and offers the nearest name" {
    fails 2 "unknown command 'rnu'; did you mean 'run'?" rnu
    fails 2 "unknown option '--ndoes'; did you mean '--nodes'?" run x --ndoes 4
    fails 2 "unknown option '--cores'; did you mean '--cores-per-node'?" run x --cores=4
    fails 2 "unknown --policy 'esay'; did you mean 'easy'?" run x --policy esay
    fails 2 "unknown --policy ''; the choices are fcfs, easy" run x --policy ''
    fails 2 "--nodes is '0'; expected a whole number from 1 to 16000000" run x --nodes 0
    fails 2 "--share is '101'; expected a number from 0 to 100" run x --share 101
    fails 2 "--out needs a value" run x --out --json
    fails 2 "run needs WORKLOAD" run
    fails 2 "'b' is one too many" sweep a b
    fails 2 "did you mean 'mix'?" generate mxi
    fails 2 "did you mean 'pdf'?" plot x --figure-format pfd
    fails 2 "Usage: fragsim COMMAND"
}

@test "a misspelt key or value in a study names its line" {
    study_refused "3: unknown key 'repeets'; did you mean 'repeats'?" "$MIX" 'nodes: 16' 'repeets: 3'
    study_refused "3: unknown key 'job'; did you mean 'jobs'?" workload: '  mix:' '    job: 5'
    study_refused "1: unknown workload 'trce'; did you mean 'trace'?" 'workload: {trce: x}'
    study_refused "4: nodes is 'many'" "$MIX" nodes: '  - 16' '  - many'
    study_refused "2: unknown key 'stpe'; did you mean 'step'?" "$MIX" 'nodes: {from: 1, to: 3, stpe: 1}'
    study_refused "3: unknown policy 'fifo'" "$MIX" 'nodes: 16' 'policy: [easy, fifo]'
    study_refused "1: weights: the profile has no app 'MGG'; did you mean 'MG'?" 'workload: {mix: {weights: {MGG: 1}}}' 'nodes: 16'
}

@test "a study that is incomplete or malformed names its line" {
    study_refused "1: the file is empty" '# nothing'
    study_refused "1: the study has no workload" 'nodes: 16'
    study_refused "1: a mix has no machine" "$MIX"
    study_refused "1: there is no file gone.swf" 'workload: {trace: gone.swf}'
    study_refused "3: malformed YAML" "$MIX" 'nodes: [16, 22'
    study_refused "3: the key 'nodes' is also at line 2" "$MIX" 'nodes: 16' 'nodes: 22'
    study_refused "2: the list for nodes is empty" "$MIX" 'nodes: []'
    study_refused "2: expected a rising range" "$MIX" 'nodes: {from: 9, to: 3}'
    study_refused "2: repeats has a list here" "$MIX" 'repeats: [1, 2]'
}

@test "a full disk is an error and leaves the old file whole" {
    echo old >schedule.csv
    (
        ulimit -f 20
        fails 1 "schedule.csv: cannot write" run "$ROOT/examples/small.swf" --jobs schedule.csv
        fails 1 "out/jobs.csv: cannot write" run "$ROOT/examples/small.swf" --out out
    )
    same "$(cat schedule.csv) $(ls)" "old schedule.csv"
    run bash -c 'fragsim profile mvs10p >/dev/full'
    same "$status" 1
    has "$output" "No space left"
}

@test "hostile ids and apps stay text in gnuplot, HTML and CSV" {
    # shellcheck disable=SC2016 # the backticks are the point
    local names=('`touch ran`' "'.system(\"\"touch ran\"\").'" '<script>alert(1)</script>' '=1+1' $'a\n!touch ran\ne') name
    echo job_id,submit,cores,runtime,app >jobs.csv
    echo app,ranks,cores_per_node,nodes,seconds >p.csv
    for name in "${names[@]}"; do
        echo "\"$name\",0,8,10,\"$name\"" >>jobs.csv
        printf '"%s",8,4,%s\n' "$name" 2,10 "$name" 3,5 >>p.csv
    done
    fragsim run jobs.csv --profile p.csv --nodes 3 --cores-per-node 4 --fragment always --out out
    fragsim plot out
    silent find . -name ran
    never_prints "<script" cat out/report.html out/figures/*.svg
    has "$(cat out/figures/curves.svg)" "&lt;script>"
    has "$(cat out/jobs.csv)" "'=1+1,"
    run ! grep -rE '(^|,)"?=1' --include='*.csv' out
}
