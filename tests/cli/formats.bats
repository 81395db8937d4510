#!/usr/bin/env bats
# PBS logs, Batsim's and sacct's JSON, and Alea's machines.
load helpers

# scheduled FILE COLUMN OPTION...: a column of the schedule, with no job cut short.
scheduled() {
    fragsim run "$1" --overrun extend --jobs - "${@:3}" | cells - "$2"
}

# summary FILE FILTER OPTION...
summary() {
    fragsim run "$1" --json "${@:3}" | jq -r "[$2] | join(\" \")"
}

# totals FILE: its jobs and their core-seconds.
totals() {
    fragsim run "$1" --overrun extend --jobs - | awk -F, '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { sum += $at["cores"] * $at["execution_time"] }
        END { printf "%d %.3f", NR - 1, sum }'
}

# pbs TYPE;ID;ATTRIBUTES...: writes pbs.log.
pbs() {
    printf '03/01/2024 09:30:00;%s\n' "$@" >pbs.log
}

# batsim JOBS PROFILES: writes w.json.
batsim() {
    printf '{"nb_res": 4,\n"jobs": [%s],\n"profiles": {%s}}\n' "$1" "$2" >w.json
}

# job ID PROFILE [MEMBERS]
job() {
    printf '{"id": "%s", "subtime": 0, "res": 1, "profile": "%s"%s}' "$1" "$2" "${3:+, $3}"
}

# bytes COUNT CHARACTER
bytes() {
    head -c "$1" /dev/zero | tr '\0' "$2"
}

NAP='"nap": {"type": "delay", "delay": 2.5}'
RAN='ctime=10 start=20 end=50'

@test "PBS: cores are what was allocated, however it is written" {
    pbs "E;1;$RAN exec_host=a/0+a/1+b/0 Resource_List.ncpus=1" \
        "E;2;$RAN exec_host=a/0-3,8+b/2,4-5" \
        "E;3;$RAN exec_host=a/3*4+b/0*2+c/1" \
        "E;4;$RAN exec_host=a/0*0 exec_vnode=(a[0]:mem=1kb:ncpus=4+a[1]:ncpus=5)" \
        "E;5;$RAN total_execution_slots=6 Resource_List.nodes=1" \
        "E;6;$RAN Resource_List.ncpus=1 Resource_List.nodes=2:ppn=4:fast+n7:ppn=2" \
        "E;7;$RAN Resource_List.select=3:ncpus=4+mem=1gb" \
        "E;8;$RAN Resource_List.ncpus=2"
    same "$(scheduled pbs.log cores --nodes 64)" "3 8 7 9 6 10 13 2"
    same "$(scheduled pbs.log cores --nodes 64 --threads-per-core 2)" "2 4 4 5 3 5 7 1"
}

@test "PBS: times" {
    pbs "E;1;ctime=1 qtime=2 start=5 end=999 exec_host=a/0 resources_used.walltime=100:00:01 Resource_List.walltime=200:00:00" \
        "E;2;qtime=2 start=5 end=999 exec_host=a/0 resources_used.walltime=77 Resource_List.walltime=30:00" \
        "E;3;ctime=3 start=5 end=25 exec_host=a/0" \
        "E;4;ctime=4 start=0 end=25 Resource_List.ncpus=1"
    same "$(scheduled pbs.log submission_time)" "1 2 3"
    same "$(scheduled pbs.log execution_time)" "360001 77 20"
    same "$(scheduled pbs.log requested_time)" "720000 1800 20"
    same "$(summary pbs.log .skipped_no_runtime)" 1
}

@test "PBS: only E records are jobs, and not an array's own" {
    pbs "L;license;floating license hour:0" "Q;1.s;queue=a" "S;1.s;$RAN exec_host=a/0" \
        "R;1.s;$RAN exec_host=a/0" "E;1.s;$RAN queue=a exec_host=a/0" "D;9.s;requestor=root" \
        "E;2[0].s;$RAN queue=b exec_host=a/0" "E;2[1].s;$RAN queue=b jobname=\"x queue=a\" exec_host=a/0" \
        "E;2[].s;$RAN queue=b Resource_List.ncpus=1"
    same "$(scheduled pbs.log job_id)" "1.s 2[0].s 2[1].s"
    same "$(summary pbs.log '.skipped, .partial_runs')" "0 1"
    same "$(scheduled pbs.log job_id --partition a)" 1.s
    grep -Hn ';' pbs.log | sed 's/$/\r/' >found.txt
    same "$(scheduled found.txt job_id)" "1.s 2[0].s 2[1].s"
}

@test "PBS: bad lines are named, or counted" {
    pbs "E;1;$RAN exec_host=a/0" "E;2;$RAN exec_host=a/3-1"
    fails 1 "pbs.log:2: exec_host is 'a/3-1'" run pbs.log
    pbs "E;1;$RAN exec_host=a/0-99999999999999999999"
    fails 1 "limit of 2,147,483,647" run pbs.log
    pbs "E;1;$RAN resources_used.walltime=99999999:00:00"
    fails 1 "limit of 10^11 s" run pbs.log
    pbs "E;1;$RAN exec_host=a/0" "E;2;user=a" "E;3;ctime=soon"
    fails 1 "pbs.log:2: the E record has neither ctime nor qtime" run pbs.log
    sed -i '1i time=00:01:00' pbs.log
    fails 1 "pbs.log:1: the line is 'time=00:01:00'" run pbs.log
    same "$(summary pbs.log '.jobs, .skipped_bad_lines' --skip-bad-lines)" "1 3"
}

@test "Batsim: a delay profile is written as version 5 names it, or as 4 does" {
    job_table a,0,1,5,5
    fragsim convert jobs.csv five.json
    fragsim convert jobs.csv four.json --batsim-version 4
    same "$(jq -r '.profiles[].type' five.json four.json | xargs)" "DelayProfile delay"
    same "$(totals five.json), $(totals four.json)" "1 5.000, 1 5.000"
}

@test "Batsim: delays and sequences, in any order and layout" {
    batsim "$(job a nap '"walltime": 9'), $(job b NAP '"walltime": -1'), $(job c new), $(job d old),
        {\"id\": 5, \"subtime\": 99999999999.000001, \"res\": 3, \"profile\": \"nap\"}" \
        "\"old\": {\"type\": \"composed\", \"nb\": 3, \"seq\": [\"new\", \"nap\"]}, $NAP,
        \"NAP\": {\"type\": \"DelayProfile\", \"delay\": 1e1},
        \"new\": {\"type\": \"SequentialCompositionProfile\", \"repeat\": 2, \"seq\": [\"nap\", \"NAP\"]}"
    same "$(scheduled w.json job_id)" "a b c d 5"
    same "$(scheduled w.json execution_time)" "2.5 10 25 82.5 2.5"
    same "$(scheduled w.json requested_time)" "9 10 25 82.5 2.5"
    same "$(scheduled w.json submission_time)" "0 0 0 0 99999999999.000001"
    same "$(summary w.json .nodes)" 4
    { printf '\xef\xbb\xbf\r\n' && jq -c '{profiles, jobs, nb_res}' w.json; } | gzip >turned
    same "$(scheduled turned execution_time)" "2.5 10 25 82.5 2.5"
}

@test "Batsim: a line may be longer than 1 MiB" {
    jq -nc '{jobs: [range(30000) | {id: ., subtime: ., res: 2, profile: "p\(. % 2)"}],
        profiles: {p0: {type: "delay", delay: 1}, p1: {type: "delay", delay: 3}}, nb_res: 8}' >w.json
    same "$(totals w.json)" "30000 120000.000"
}

@test "Batsim: parallel tasks have no run time unless one is noted" {
    local work='"work": {"type": "parallel_homogeneous", "cpu": 1e9, "com": 0}'
    batsim "$(job a work)" "$work"
    fails 1 "the file holds no run times" run w.json
    batsim "$(job a work), $(job b both), $(job c noted)" "$work, $NAP,
        \"both\": {\"type\": \"sequence\", \"seq\": [\"nap\", \"work\"]},
        \"noted\": {\"type\": \"ptask\", \"cpu\": [1], \"expected_execution_time\": 7}"
    same "$(scheduled w.json execution_time)" 7
    same "$(summary w.json .skipped_no_runtime)" 2
}

@test "Batsim: sequences that never end are refused" {
    batsim "$(job a x)" '"x": {"type": "composed", "seq": ["Y"]}, "Y": {"type": "composed", "seq": ["x"]}'
    fails 1 "w.json:3: the profile 'Y' is a part of itself" run w.json
    chain() {
        jq -n --argjson n "$1" --argjson delay "$2" '{jobs: [{id: 1, subtime: 0, res: 1, profile: "p0"}],
            profiles: ([range($n) | {"p\(.)": {type: "composed", seq: ["p\(. + 1)", "p\(. + 1)"]}}]
                + [{"p\($n)": {type: "delay", delay: $delay}}] | add)}' >w.json
    }
    chain 30 1
    same "$(scheduled w.json execution_time)" 1073741824
    chain 60 1
    fails 1 "limit of 10^11 s" run w.json
    chain 70 0
    fails 1 "limit of 64 levels" run w.json
}

@test "Batsim: bad jobs are named, or counted" {
    batsim "$(job a nap), $(job b gone)" "$NAP"
    fails 1 "w.json:2: the profile 'gone' is not among" run w.json
    batsim "$(job a nap),
        {\"id\": 2, \"res\": 1}, {\"id\": 3 4}, $(job d nap '"walltime": "long"'), $(job e gone)" "$NAP"
    fails 1 'w.json:3: the job has no "subtime"' run w.json
    same "$(summary w.json '.jobs, .skipped_bad_lines' --skip-bad-lines)" "1 4"
}

@test "JSON: broken files and limits" {
    batsim "$(job a nap) $(job b nap)" "$NAP"
    fails 1 "w.json:2: the JSON has '{'; expected a comma or ]" run w.json
    printf '{"jobs": [\n{"id": "a' >w.json
    fails 1 "w.json:2: the file ends inside this JSON value" run w.json
    echo '{"nodes": []}' >w.json
    fails 1 'the JSON has no "jobs"' run w.json
    batsim "$(job a nap "\"x\": $(bytes 61 '[')$(bytes 61 ']')")" "$NAP"
    same "$(summary w.json .jobs)" 1
    batsim "$(job a nap "\"x\": $(bytes 62 '[')$(bytes 62 ']')")" "$NAP"
    fails 1 "w.json:2: the JSON is nested deeper than the limit of 64 levels" run w.json
    local start
    for start in '{"jobs": [{"id": "' '{"jobs": [{"id": ' '{"jobs": [{"steps": ["' '{"'; do
        { printf %s "$start" && bytes 3000000 1; } >w.json
        fails 1 "w.json:1: the JSON record is longer than the limit of 1 MiB" run w.json
    done
    { printf '{' && bytes 3000000 ' '; } >w.json
    fails 1 "limit of 1 MiB" run w.json
}

@test "sacct's JSON: both layouts, ids and limits" {
    jq -n 'def n(x): {set: true, infinite: false, number: x};
        def unset: {set: false, infinite: false, number: 0};
        def job(id; time): {job_id: id, time: ({submission: id, start: 50, end: 90} + time),
            tres: {allocated: [{type: "node", count: 1}, {type: "cpu", count: 4}]}, required: {CPUs: 1}};
        {meta: {}, jobs: [
            job(1; {elapsed: 30, limit: 2}) + {array: {job_id: 0, task_id: null}, state: {current: "COMPLETED"}},
            job(2; {limit: null}) + {array: {job_id: 5, task_id: 0}},
            job(3; {elapsed: 7, limit: n(3)}) + {array: {job_id: 5, task_id: n(1)}, state: {current: ["FAILED"]}},
            job(4; {elapsed: 8, limit: {set: false, infinite: true, number: 0}})
                + {array: {job_id: 0, task_id: unset}, het: {job_id: 12, job_offset: n(1)}},
            job(6; {elapsed: 9, limit: 4294967295}) + {tres: {}},
            job(7; {start: 0, limit: unset})]}' >s.json
    same "$(scheduled s.json job_id)" "1 5_0 5_1 12+1 6"
    same "$(scheduled s.json execution_time)" "30 40 7 8 9"
    same "$(scheduled s.json requested_time)" "120 40 180 8 9"
    same "$(scheduled s.json cores)" "4 4 4 4 1"
    same "$(scheduled s.json cores --format sacct --threads-per-core 2)" "2 2 2 2 1"
    cat s.json s.json >twice.json
    same "$(summary twice.json '.jobs, .skipped')" "10 2"
}

@test "sacct's JSON: steps do not count towards a record's limit" {
    jq -n '{jobs: [{job_id: 1, steps: [range(20000) | {name: ("]}\\\"" * 20)}],
        time: {submission: 1, elapsed: 5}, required: {CPUs: 2}}]}' >s.json
    same "$(totals s.json)" "1 10.000"
    echo '{"jobs": [{"job_id": 1, "submit_time": 4}]}' >queue.json
    fails 1 "expected the output of sacct --json" run queue.json
}

@test "Alea: the machines file sizes a log with no header" {
    echo '1 0 0 10 2 -1 -1 2 20 -1 1 1 1 1 1 1 -1 -1 {3,3} q 1:ppn=2' >a.swf
    printf '; id name nodes cores\n0\tbig\t3\t8\t1\t512\r\n\n1 small 2 4\n' >a.swf.machines
    same "$(summary a.swf .nodes)" 32
    gzip -k a.swf
    same "$(summary a.swf.gz .nodes)" 32
    echo '2 odd many 4' >>a.swf.machines
    fails 1 "a.swf.machines:5: field 3 (nodes) is 'many'" run a.swf
    sed -i '1i ; MaxProcs: 6' a.swf
    same "$(summary a.swf .nodes)" 6
}

@test "Alea: a machines file that lists no cores is warned of" {
    echo '1 0 0 10 2 -1 -1 2 20 -1 1 1 1 1 1 1 -1 -1' >a.swf
    for content in '' '\n' '; id name nodes cores\n' '0 gone 0 8\n'; do
        printf %b "$content" >a.swf.machines
        for command in run inspect; do
            has "$(fragsim "$command" a.swf 2>&1)" "a.swf.machines: the file lists no cores"
        done
    done
}

@test "the fuzzer's seeds are sound" {
    local seed
    for seed in "$ROOT"/tests/fuzz/seeds/{pbs,json}/*; do
        same "$(summary "$seed" .skipped)" 0
    done
}

@test "real PBS logs agree with awk" {
    needs_shared
    local log
    for log in "$SHARED"/data/pbs/*; do
        same "$(totals "$log")" "$(awk -F';' '$2 == "E" {
            delete v
            for (i = split($4, words, " "); i; i--) { at = index(words[i], "="); v[substr(words[i], 1, at - 1)] = substr(words[i], at + 1) }
            time = v["end"] - v["start"]
            if ("resources_used.walltime" in v) {
                time = 0; n = split(v["resources_used.walltime"], t, ":")
                for (i = 1; i <= n; i++) time = time * 60 + t[i]
            }
            cores = 0
            if ("exec_vnode" in v) cores = v["Resource_List.ncpus"]
            else if ("exec_host" in v)
                for (i = split(v["exec_host"], hosts, "+"); i; i--) {
                    sub(/.*\//, "", hosts[i]); cores += split(hosts[i], r, "-") == 2 ? r[2] - r[1] + 1 : 1
                }
            else { split(v["Resource_List.nodes"], r, /[:=]/); cores = r[1] * r[3] }
            if (time > 0) { jobs++; sum += time * cores }
        } END { printf "%d %.3f", jobs, sum }' "$log")"
    done
}

# as_totals: the same from a line of core-seconds for each job.
as_totals() {
    awk '$1 > 0 { jobs++; sum += $1 } END { printf "%d %.3f", jobs, sum }'
}

@test "real Batsim workloads agree with jq" {
    needs_shared
    local file
    same "$(totals "$SHARED/data/batsim/medium_late.json")" "801 256450.464"
    for file in "$SHARED"/data/batsim/*.json; do
        same "$(totals "$file")" "$(jq '.profiles as $all
            | def time: $all[.] | if .seq then (.seq | map(time) | add) * (.repeat // 1) else .delay // -1e15 end;
            .jobs[] | .res * (.profile | time)' "$file" | as_totals)"
    done
}

@test "real output of sacct --json agrees with jq" {
    needs_shared
    local file=$SHARED/data/sacct/local-json.txt
    same "$(totals "$file")" \
        "$(jq '.jobs[] | .time.elapsed * (.tres.allocated[] | select(.type == "cpu").count)' "$file" | as_totals)"
    has "$(scheduled "$file" job_id)" "5_3 6 5_0"
}

@test "a real Alea log gives its counts and its machine" {
    needs_shared
    same "$(totals "$SHARED/data/alea/wagap-2013.swf")" "2000 1722435070.000"
    same "$(summary "$SHARED/data/alea/wagap-2013.swf" .nodes)" $((20 * 80 + 48 * 12))
}

@test "JSON: a record with a fault costs itself at most, wherever the file's blocks end" {
    # Of each four jobs, one has a raw tab and a leading zero, which leave no doubt, and two are not JSON.
    awk 'BEGIN { print "{\"note\": NaN, \"jobs\": ["
        for (i = 0; i < 5000; i++) {
            head = "{\"job_id\": " i ", \"steps\": [{}, oops], \"time\": {\"submission\": 1, \"elapsed\": 5}, \"required\": {\"CPUs\": "
            print head "2}},\n" head "03}, \"name\": \"a\t]\\\"\"},\n" head "nan}},\nnothing,"
        }
        print head "\"many\"}}]}" }' >s.json
    same "$(summary s.json '.jobs, .skipped_bad_lines' --skip-bad-lines)" "10000 10001"
    same "$(fragsim inspect s.json --skip-bad-lines --json | jq .core_seconds)" 125000
    fails 1 "s.json:4: the value that starts here is not JSON, near 'nan}}'" run s.json
    sed -i '/nan}}\|^nothing/d' s.json
    fails 1 "s.json:10002: the count of CPUs is 'many'" run s.json
    printf '{"jobs": []}\n12' >w.json
    fails 1 "w.json:2: the text here is no JSON object" run w.json
}
