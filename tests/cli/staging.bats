#!/usr/bin/env bats
# Staging, tables, fetching and faults, through the PBS Pro commands of tests/support/pretend-pbs.sh.
# shellcheck disable=SC2016 # the classes hold shell code
load helpers
load job_helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    needs_job
    pretend_pbs
}

submissions() { wc -l <pbs/count; }

# on_small_root CODE: runs it where the root is a disk of 256 KiB.
on_small_root() {
    unshare --mount true 2>/dev/null || skip "a small disk needs the right to mount one"
    mkdir root
    unshare --mount bash -e -c "mount -t tmpfs -o size=256k none root; $1"
}

@test "inputs and what they include are staged, and only changed ones again" {
    classes "include: '^INCLUDE +(\S+)'" 'command: cat main.dat parts/*.inc data/deep/x'
    mkdir -p in/parts data/deep
    printf 'INCLUDE parts/a.inc\r\n' >in/main.dat
    printf 'INCLUDE b.inc\nINCLUDE main.dat\n' >in/parts/a.inc
    echo one >in/parts/b.inc
    echo unused >in/other
    echo 1 >outside
    ln -s "$PWD/outside" data/deep/x
    has "$(job submit c x --np 1 in/main.dat data/)" "Staged 4 new or changed files"
    same "$(ends x) $(of x .result)" "completed 1"
    same "$(cd "$(folder_of x)" && find . -type f | sort | xargs)" "./data/deep/x ./fragsim.out ./main.dat ./parts/a.inc ./parts/b.inc"
    # The same size and the same second.
    touch -r outside stamp && echo 2 >outside && touch -r stamp outside
    has "$(job submit c x --np 1 in/main.dat data)" "Staged 1 new or changed file"
    same "$(ends x) $(of x .result)" "completed 2"
}

@test "an input that is missing or would leave the folder stops the submission" {
    classes "include: '^INCLUDE +(\S+)'" 'command: "true"'
    touch outside
    mkdir in other
    for line in ../outside "$PWD/outside"; do
        printf '\nINCLUDE %s\n' "$line" >in/main
        fails 1 "in/main:2: it includes" job submit c x --np 1 in/main
    done
    echo 'INCLUDE lost' >in/main
    fails 1 "in/main:1: in/lost: cannot read" job submit c x --np 1 in/main
    touch other/main
    fails 1 "two inputs would both become x/main" job submit c x --np 1 other/main in/main
    ln -s "$PWD/other" "$(folder_of x)"
    fails 1 "is a link or a file" job submit c x --np 1 outside
    [[ ! -e pbs/count && ! -e other/outside ]]
}

@test "every macro has its value, and a hostile name or file stays text" {
    classes 'app: app' 'fragment: always' 'results: ["%j.*"]' "progress: {file: '%j.log', step: 'step (\d+)'}" \
        'command: |' "  printf '%s\n' %j \"%j\" '%j' \"\$(echo %j)\" %dir %u %np %nodes %master 100%% >%j.log # it's %j" \
        '  paste -s %mf >%j.hosts; cat ./*.in >>%j.log'
    echo step 7 >"$HOSTILE.in"
    job submit c "$HOSTILE" --np 4 "$HOSTILE.in" --wait
    same "$(of "$HOSTILE" .step)" 7
    job fetch "$HOSTILE" --out got
    same "$(cat "got/$HOSTILE.log")" "$(printf '%s\n' "$HOSTILE"{,,,} "$(folder_of "$HOSTILE")" "$(id -un)" 4 3 p1 100% 'step 7')"
    same "$(xargs <"got/$HOSTILE.hosts")" "p1 p1 p2 p3"
    same "$(find got -type f | wc -l) $(find . -name pwned)" "3 "
}

@test "a table's rows get their own files, values and sizes, in arrays that the site allows" {
    classes 'command: echo %a_b %a $(cat shared own) %np %j' "result: {value: '^= (.*)'}"
    mkdir one two
    echo S >shared && echo 1 >one/own && echo 2 >two/own
    printf '%s\n' 'name;np;a;a_b;files' 'T-2;1;;=;one/own' ';3;$(touch pwned);=;two/own' ';1;2,5;=;one/own' \
        ';1;x;=;one/own' ';1;y;=;one/own' >t.csv
    job submit c --table t.csv shared --wait --json >out
    same "$(jq -r '.[].result' out | paste -sd'|')" 'S 1 1 T-2|$(touch pwned) S 2 3 t-2|2,5 S 1 1 t-3|x S 1 1 t-4|y S 1 1 t-5'
    same "$(jq -r '.[].job_id' out | xargs)" "1[0] 2 1[1] 1[2] 3"
    same "$(jq -c '.[2].parameters' out)" '{"a":"2,5","a_b":"="}'
    same "$(job fetch t --json | jq .files) $(cat results/t/t-2/own) $(job fetch t --json | jq .files)" "15 2 0"
}

@test "each ending is told, whether or not the server remembers the job" {
    classes 'stage_in: test %j != bad-in' 'stage_out: test %j != bad-out' 'time: 1h' 'command: . ./%j'
    echo 'echo fine' | tee good bad-in >bad-out
    echo 'echo sorry; exit 3' >bad
    echo 'touch up; sleep 60' | tee cut >late
    for memory in remembers forgets; do
        touch "pbs/$memory"
        for name in good bad-in bad-out bad cut; do job submit c "$name" --np 1 "$name"; done
        job submit c late --np 1 late --time 1
        await test -e "$(folder_of cut)/up" -a -e "$(folder_of late)/up"
        job cancel cut
        sleep 1
        qdel "$(of late .job_id)"
        same "$(job status --watch --json | jq -c '.[] | [.name, .state, .exit_code, .reason, .error]' | xargs)" \
            "[good,completed,0,null,null] [bad-in,failed,1,stage_in failed,null] [bad-out,failed,1,stage_out failed,fine] [bad,failed,3,null,sorry] [cut,cancelled,null,null,null] [late,timeout,null,null,null]"
        rm root/*/*/up
    done
}

@test "a waiting job shows why, holds its name, and can be cancelled" {
    classes 'app: app' 'fragment: idle' 'command: "true"'
    touch pbs/stopped
    job submit c x --np 4
    has "$(job status x)" "pending 4 3 (2+1) - - Not Running: Insufficient amount"
    fails 1 "the job 'x' is pending already, as 1" job submit c x --np 4
    # Three of the four nodes are spoken for, so none is idle for this one.
    same "$(job submit c y --np 4 --json | jq '.[0].nodes')" 2
    has "$(job cancel x)" cancelled
    fails 1 "needs 4 nodes of 2 cores, but a job can have at most 3" job submit c z --np 8
    fails 1 "the partition allows" job submit c z --np 1 --time 101h
}

@test "a submission that was cut short is found by the same command, and not made twice" {
    classes 'command: until [ -e ../../../go ]; do sleep 0.05; done; cat in'
    echo 1 >in
    env --default-signal fragsim job submit c x --np 1 in --wait 2>err 3>&- &
    await is x .state running
    kill -s INT $!
    wait $! && false
    echo 2 >in
    fails 1 "is in the queue already, with other inputs" job submit c x --np 1 in --wait
    echo 1 >in
    touch go
    job submit c x --np 1 in --wait >/dev/full && false
    same "$(job submit c x --np 1 in --wait --json 2>err | jq -r '.[].result') $(submissions)" "1 1"
    has "$(cat err)" "not submitted again"
    job submit c x --np 1 in --wait
    same "$(submissions)" 2
}

@test "a refusal is shown in its words, and the same command submits the rest of a table" {
    classes 'command: echo %j'
    seq 8 | sed 1s/.*/n/ >t.csv
    mkdir bin
    printf '#!/bin/sh\n[ ! -s pbs/count ] || { echo "qsub: would exceed per-user limit" >&2; exit 38; }\nexec pbs/bin/qsub "$@"\n' >bin/qsub
    chmod +x bin/qsub
    PATH=$PWD/bin:$PATH fails 1 "qsub: would exceed per-user limit; 3 of the 7 jobs were submitted" job submit c --table t.csv --np 1
    same "$(job submit c --table t.csv --np 1 --wait --json | jq -r '.[].result' | xargs)" "t-1 t-2 t-3 t-4 t-5 t-6 t-7"
    same "$(submissions) $(job history --json | jq '.jobs | length')" "3 7"
}

@test "a job that qsub took without saying so is kept, also if we are killed meanwhile" {
    classes 'command: echo %j'
    mkdir bin
    printf '#!/bin/sh\n[ -z "$KILL" ] || kill -9 $PPID\npbs/bin/qsub "$@" >/dev/null\necho "timed out" >&2; exit 1\n' >bin/qsub
    chmod +x bin/qsub
    touch pbs/stopped
    same "$(PATH=$PWD/bin:$PATH job submit c x --np 1 --json | jq -r '.[].job_id')" 1
    KILL=1 PATH=$PWD/bin:$PATH job submit c y --np 1 && false
    same "$(job submit c y --np 1 --json | jq -r '.[].job_id') $(submissions)" "2 2"
}

@test "a full or read-only root ends in a clear error, with nothing submitted and the history sound" {
    classes 'command: "true"'
    on_small_root '
        fragsim job submit c x --np 1 --wait >/dev/null
        head -c 1M /dev/zero >big
        fragsim job submit c y --np 1 big 2>staging && exit 1
        cat big >root/fill 2>/dev/null || truncate -s -12k root/fill
        fragsim job submit c y --np 1 2>full && exit 1
        mount -o remount,ro root
        fragsim job submit c y --np 1 2>fixed && exit 1
        sqlite3 -readonly root/*/.fragsim/history.db "PRAGMA integrity_check; SELECT name FROM runs" >rows'
    has "$(cat staging)" "No space left on device"
    has "$(cat full)" "disk is full"
    has "$(cat fixed)" "Read-only file system"
    same "$(xargs <rows) $(submissions)" "ok x 1"
}

@test "on a full or read-only root, jobs can still be seen, cancelled and fetched" {
    classes 'command: echo %j'
    on_small_root '
        fragsim job submit c done --np 1 >/dev/null
        timeout 30 sh -c "until [ -e pbs/1.exit ]; do sleep 0.05; done"
        touch pbs/stopped
        fragsim job submit c held --np 1 >/dev/null
        cat /dev/zero >root/fill 2>/dev/null || true
        fragsim job cancel held --json >cancelled 2>full
        mount -o remount,ro root
        fragsim job status --json >seen 2>fixed
        fragsim job fetch done
        mount -o remount,rw root && rm root/fill
        fragsim job history --json >later 2>quiet'
    has "$(cat full)" "disk is full; a later command will bring it up to date"
    has "$(cat fixed)" "readonly database; a later command"
    same "$(jq -r '.[].state' cancelled) $(jq '.[1].end' seen) $(cat results/done/fragsim.out quiet)" "cancelled null done"
    same "$(jq -r '.jobs[].state' later | xargs)" "completed cancelled"
}

@test "Ctrl-C while files travel submits nothing, and a closed pipe loses no job" {
    classes 'command: cat in'
    mkdir bin tmp
    echo 1 >in
    printf '#!/bin/sh\nkill -s INT $PPID; exit 20\n' >bin/rsync
    chmod +x bin/rsync
    TMPDIR=$PWD/tmp PATH=$PWD/bin:$PATH run -1 env --default-signal fragsim job submit c x --np 1 in
    has "$output" "interrupted; nothing was submitted"
    same "$(ls -A tmp) $(job status)" " No jobs."
    for call in 'submit c x --np 1 in' 'status x --watch' 'submit c x --np 1 in' 'fetch x' 'history --out out --no-plots'; do
        # shellcheck disable=SC2086 # a list of arguments
        same "$(into_closed_pipe env --default-signal fragsim job $call | grep -v 'not submitted again')" 141
    done
    same "$(ends x) $(submissions) $(cat results/x/in) $(cells out/summary.csv jobs by=all)" "completed 1 1 1"
}

@test "a job whose record is gone is not waited for for ever" {
    classes 'command: echo 42'
    job submit c x --np 1
    await test -e pbs/1.exit
    rm root/*/.fragsim/batch/*.0
    same "$(of x .state)" running
    sqlite3 root/*/.fragsim/history.db 'UPDATE runs SET [end] = [end] - 120'
    same "$(of x '[.state, .result]')" '["completed","42"]'
}

@test "macros in a here-document are bare text, in an array too" {
    classes 'command: |' '  cat <<END' "  it's %x, \"%j\"" '  END'
    printf '%s\n' x 'a  $b' 2 >t.csv
    same "$(job submit c --table t.csv --np 1 --wait --json | jq -r '.[].result' | paste -sd'|')" "it's a  \$b, \"t-1\"|it's 2, \"t-2\""
    sed -i "s/<<END/<<'END'/" classes.yaml
    fails 1 "classes.yaml:7: %x cannot be replaced in a here-document whose end is quoted" job submit c --table t.csv --np 1
}

@test "of two submissions of one name at once, the refused one changes no input" {
    classes 'command: "true"'
    touch pbs/stopped
    for round in $(seq "$(race_count 2)"); do
        race "r$round"
        # Nor does a name come free when the history is lost.
        accepted=$(cat "$(folder_of "r$round")/in")
        : >"$(folder_of .fragsim/history.db)"
        echo late >in
        fails 1 "is pending already" job submit c "r$round" --np 1 in
        same "$(cat "$(folder_of "r$round")/in")" "$accepted"
        job cancel "r$round" && job cancel "tr$round"
    done
    same "$(ls -A root/*/.fragsim/incoming; submissions)" $((2 * round))
}

@test "a submission that another overtakes while its files travel is refused, even if that one has ended" {
    classes 'command: cat in'
    mkdir bin a b
    echo first >a/in && echo second >b/in
    printf '%s\n' '#!/bin/sh' "PATH='$PATH'" 'fragsim job submit c x --np 1 a/in $WAIT >/dev/null </dev/null' 'exec rsync "$@"' >bin/rsync
    chmod +x bin/rsync
    WAIT=--wait PATH=$PWD/bin:$PATH fails 1 "another command submitted 'x' while" job submit c x --np 1 b/in
    same "$(cat "$(folder_of x)"/{in,fragsim.out} | xargs)" "first first"
    touch pbs/stopped
    PATH=$PWD/bin:$PATH fails 1 "the job 'x' is pending already" job submit c x --np 1 b/in
    same "$(cat "$(folder_of x)/in") $(submissions)" "first 2"
}

@test "jobs in the queue keep their names and inputs when the history is emptied or removed" {
    classes 'command: cat in'
    job submit c ended --np 1 --wait && false
    touch pbs/stopped
    echo 1 >in
    printf '%s\n' n 1 2 >t.csv
    job submit c x --np 1 in
    job submit c --table t.csv --np 1 in
    echo 2 >in
    history=$(folder_of .fragsim/history.db)
    for loss in 'truncate -s 0' rm 'sqlite3 -cmd DELETE/**/FROM/**/runs'; do
        $loss "$history" </dev/null
        fails 1 "the job 'x' is pending already, as 2" job submit c x --np 1 in
        $loss "$history" </dev/null
        fails 1 "the job 't-1' is pending already, as 3[0]" job submit c --table t.csv --np 1 in
    done
    same "$(cat "$(folder_of x)/in" "$(folder_of .fragsim/tables/t/in)" | xargs) $(submissions)" "1 1 3"
    rm "$history"
    same "$(job status --json | jq -r '.[].name' | sort | xargs)" "t-1 t-2 x"
    job cancel x && job cancel t
    same "$(find root/*/.fragsim/receipts -type f | wc -l)" 0
    job submit c x --np 1 in
}

@test "an input replaces a link that an earlier job left, and what a killed submission left goes after a week" {
    classes 'command: cat data/in'
    mkdir -p data elsewhere "$(folder_of x)" "$(folder_of .fragsim/incoming)"/{0a,0b}/x
    ln -s "$PWD/elsewhere" "$(folder_of x)/data"
    touch -d '8 days ago' "$(folder_of .fragsim/incoming/0a)"
    echo 1 >data/in
    same "$(job submit c x --np 1 data --wait --json | jq -r '.[].result')" 1
    same "$(ls -A elsewhere; ls "$(folder_of .fragsim/incoming)")" 0b
    has "$(fragsim job serve <<<"{\"version\": 1, \"verb\": \"discard\", \"classes\": \"classes.yaml\", \"incoming\": \"$(folder_of .fragsim/incoming/..)\"}")" \
        "names no folder of staged inputs"
}

@test "on PBS, widening stays within the server's CPUs for a job, and another directive prefix is ignored" {
    classes 'app: app' 'fragment: always' 'command: echo %nodes'
    export PBS_DPREFIX='#OTHER'
    for cpus in 6 5; do PRETEND_NCPUS=$cpus job submit c x --np 4 --wait --json; done >out
    same "$(jq -r '.[].result' out | xargs)" "3 2"
}
