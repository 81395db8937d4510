#!/usr/bin/env bats
# `fragsim job optimize` on the stand-in for PBS, which starts each job at once.
# shellcheck disable=SC2016 # the classes hold shell code
load helpers
load job_helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    needs_job
    pretend_pbs
    parabola
}

# parabola [CODE]: the least is 5, at x = 3. The code runs first. Each job notes itself in `ran`.
parabola() {
    classes "command: echo %j >>$PWD/ran; ${1:-:}; echo \"f = \$(((%x - 3) * (%x - 3) + 5))\"" "result: {value: 'f = (\S+)'}"
}

SMALL=(job optimize c o --np 1 --param x=-20:20:int --design 3 --batch 3)

@test "a wrong call is refused before anything is made" {
    local call=(job optimize c o --np 1 --budget 30)
    fails 2 "--param x=3:3: the range is empty" "${call[@]}" --param x=3:3
    fails 2 "x has a range already" "${call[@]}" --param x=0:1 --param x=0:2
    fails 2 "needs a --param" "${call[@]}"
    fails 2 "the budget of 9 runs is smaller than the design of 10" "${call[@]}" --param x=0:1 --budget 9
    fails 2 "at least 3 runs" "${call[@]}" --param x=0:1 --design 2
    fails 2 "needs --budget" job optimize c o --np 1 --param x=0:1
    fails 2 "needs --np" job optimize c o --budget 30 --param x=0:1
    fails 2 "needs a NAME" job optimize c --np 1 --budget 30 --param x=0:1
    fails 1 "classes.yaml:7: unknown parameter 'y'" "${call[@]}" --param x=0:1 --param y=0:1
    fails 1 "gone" "${call[@]}" --param x=0:1 gone
    fails 1 "would wait for ever" "${call[@]}" --param x=0:1 --np 100
    classes 'command: echo $FRAGSIM_PARAM_xy 100%%x %speed'
    fails 1 "unknown parameter 'x'" "${call[@]}" --param x=0:1 --param speed=0:1 --dry-run
    fails 1 "unknown macro '%speed'" "${call[@]}" --param xy=0:1
    [[ ! -e results/o && ! -e pbs/count ]]
    mkdir -p results/o && echo mine >results/o/runs.csv
    fails 1 "would be replaced" "${call[@]}" --param speed=0:1
}

@test "a dry run shows the design that is then run, and a larger budget goes on from there" {
    fragsim "${SMALL[@]}" --budget 3 --dry-run --json >plan
    has "$(fragsim "${SMALL[@]}" --budget 3 --dry-run)" "The design has 3 runs"
    [[ ! -e results && ! -e root ]]
    fragsim "${SMALL[@]}" --budget 3 --json >design
    same "$(jq -c '[.runs[].parameters]' design)" "$(jq -c '[.runs[].parameters]' plan)"
    fragsim "${SMALL[@]}" --budget 9 >answer
    has "$(head -n 1 answer)" "The lowest result in 9 runs is 5, from the job o-"
    has "$(cat answer)" "x 3 -20 to 20"
    same "$(cells results/o/runs.csv batch)" "1 1 1 2 2 2 3 3 3"
    same "$(cells results/o/runs.csv value param_x=3) $(cells results/o/sensitivity.csv parameter)" "5 x"
    # Once it is spent, the same command only gives the answer again.
    fragsim "${SMALL[@]}" --budget 9 | cmp - answer
    same "$(sort ran | xargs)" "$(echo o-{1..9})"
    fails 1 'began with param "x=-20:20:int"' job optimize c o --np 1 --param x=0:20:int --design 3 --budget 9
    fails 1 "began with other input files" "${SMALL[@]}" --budget 9 answer
}

@test "a run that fails or gives no number counts as such, and is never the best" {
    parabola 'case %x in 1) echo f = 99; echo it broke; exit 7 ;; 2) echo f = nan; exit ;; 3) exit ;; 4) echo f = 1.5D+1; exit ;; esac'
    fragsim job optimize c o --np 1 --param x=0:5:int --budget 20 --maximize >answer
    has "$(cat answer)" "The highest result in 6 runs is 1.5D+1"
    has "$(cat answer)" "3 of the runs gave no result; the table says why. The budget is not spent"
    same "$(tail -n +2 results/o/runs.csv | sort -t, -k8 | cut -d, -f5- | tr -d \")" "completed,14,,0
failed,,exit code 7; it broke,1
completed,,its result 'nan' is not a number,2
completed,,no result was found in its output,3
completed,15,,4
completed,9,,5"
}

@test "a design without any result stops the search" {
    parabola 'echo no licence; exit 1'
    fails 1 "the last 3 runs gave no result, such as o-3 (failed: exit code 1; no licence)" "${SMALL[@]}" --budget 30
    same "$(wc -l <ran)" 3
    parabola
    fragsim "${SMALL[@]}" --budget 4
    same "$(cells results/o/runs.csv state)" "failed failed failed completed"
}

@test "a ranking that the design cannot check says so" {
    local call=(job optimize c o --np 1 --param x=0:9:int --param y=0:9:int --design 4 --batch 4 --budget 8)
    parabola 'exit 1; true %y'
    fails 1 "gave no result" "${call[@]}"
    parabola 'true %y'
    has "$(fragsim "${call[@]}")" "the design has too few different results to check its model"
}

@test "a class whose command has changed is refused, before a batch and within a submission" {
    local changed="the commands or the result of the class 'c' have changed"
    killing_qsub 1 before
    PATH=$PWD/trap:$PATH run -137 fragsim "${SMALL[@]}" --budget 3
    parabola true
    fails 1 "$changed" "${SMALL[@]}" --budget 3
    parabola
    echo '    time: 1h' >>classes.yaml
    fragsim "${SMALL[@]}" --budget 3
    parabola true
    fails 1 "$changed" "${SMALL[@]}" --budget 4
    same "$(wc -l <ran)" 3
    sed -i '/"commands"/d' results/o/optimization.json
    fragsim "${SMALL[@]}" --budget 4
    same "$(wc -l <ran)" 4
}

@test "an input that changes between batches stops the search" {
    echo 1 >input
    parabola "echo 2 >$PWD/input"
    fails 1 "an input file has changed" "${SMALL[@]}" --budget 6 input
    same "$(wc -l <ran)" 3
}

# The nth qsub kills the command that called it: before it takes the jobs, or after.
killing_qsub() {
    mkdir -p trap
    printf '%s\n' '#!/bin/bash' "echo >>$PWD/calls; [ \$(wc -l <$PWD/calls) = $1 ] || exec $PWD/pbs/bin/qsub \"\$@\"" \
        "[ $2 = before ] || $PWD/pbs/bin/qsub \"\$@\"" 'kill -9 $PPID' >trap/qsub
    chmod +x trap/qsub
    rm -f calls
}

all_ended() { [ "$(find pbs -name '*.exit' | wc -l)" = "$(find pbs -name '*.pid' | wc -l)" ]; }

@test "killed within a submission, it submits no run twice, loses none and gives the same result" {
    local call=(job optimize c o --np 1 --param x=-20:20:int --design 5 --batch 2 --budget 7 --json) moment
    fragsim "${call[@]}" --out whole | jq 'del(.. | .job_id?, .folder?)' >expected
    rm ran
    # The design is two arrays. The jobs of the optimisation above have the same names and values.
    for moment in "1 before" "1 after" "1 after" "1 after"; do
        # shellcheck disable=SC2086
        killing_qsub $moment
        PATH=$PWD/trap:$PATH run -137 fragsim "${call[@]}"
        await all_ended
    done
    # With another limit, the cluster would not know the submission again.
    fragsim "${call[@]}" --time 5m | jq 'del(.. | .job_id?, .folder?)' | diff - expected
    same "$(sort ran | xargs)" "$(echo o-{1..7})"
}

@test "a second command is kept out of the folder, and cancelled runs count against the budget" {
    touch pbs/stopped
    timeout 300 fragsim "${SMALL[@]}" --budget 3 >first 2>&1 3>&- &
    await grep -qs '"submission":\s*"' results/o/optimization.json
    run -1 fragsim "${SMALL[@]}" --budget 3
    job cancel o
    wait $! || echo "exit $?" >>first
    has "$output" "another command is at work"
    has "$(cat first)" "exit 1"
    rm pbs/stopped
    fragsim "${SMALL[@]}" --budget 4
    same "$(cells results/o/runs.csv state)" "cancelled cancelled cancelled completed"
}

@test "the state of version 1 is resumed, and a newer or a damaged one is refused" {
    local state=results/o/optimization.json sample=$ROOT/tests/data/optimization-1/optimization.json
    mkdir -p results/o
    jq '.version = 2' "$sample" >$state
    fails 1 "version 2 is newer" "${SMALL[@]}" --budget 6
    jq '.runs[1].values = [21]' "$sample" >$state
    fails 1 "optimization.json: is damaged at 'values'" "${SMALL[@]}" --budget 6
    jq '.runs |= .[:3] | .submission = "f0"' "$sample" >$state
    fails 1 "is damaged at 'submission'" "${SMALL[@]}" --budget 6
    head -c 300 "$sample" >$state
    fails 1 "optimization.json: is damaged" "${SMALL[@]}" --budget 6
    jq '.submission = "f0"' "$sample" >$state
    fails 1 "the history has none of the last batch's jobs" "${SMALL[@]}" --budget 6
    cp "$sample" $state
    fragsim "${SMALL[@]}" --budget 6 --json >found
    same "$(jq -c '[.runs[].parameters.x]' found)" "$(jq -c '[.runs[].values[0]]' "$sample")"
    jq -e 'all(.runs[]; .value == pow(.parameters.x - 3; 2) + 5)' found
    same "$(sort ran | xargs)" "o-4 o-5 o-6"
}

@test "the target may be the program's time" {
    classes 'command: ": %x"'
    fragsim "${SMALL[@]}" --budget 3 --target program_time --json >found
    same "$(jq .best.value found)" "$(job status o --json | jq 'map(.program_time) | min')"
}
