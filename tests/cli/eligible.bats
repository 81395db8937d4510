#!/usr/bin/env bats
# What logs say of when a job may start: eligible times, dependencies and throttles.
load helpers

# table HEADER ROW...: writes jobs.csv, whose header follows job_id,submit,cores,runtime.
table() {
    printf '%s\n' "job_id,submit,cores,runtime,$1" "${@:2}" >jobs.csv
}

# dump ROW...: writes jobs.csv as sacct would, from rows of id|user|submit|eligible|start|elapsed|command.
dump() {
    printf '%s\n' 'NCPUS|JobName|JobID|User|Submit|Eligible|Start|ElapsedRaw|SubmitLine' "${@/#/1|x|}" >jobs.csv
}

# held [OPTION]...: each job's id, eligible time, predecessors and throttle, as a job table has them.
held() {
    fragsim convert jobs.csv - --output-format csv "$@" | awk -F, '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        function cell(name) { return name in at ? $at[name] : "" }
        { printf "%s%s/%s/%s/%s", (NR > 2 ? "," : ""), $1, cell("eligible"), cell("after"), cell("throttle") }'
}

@test "a job table's eligible times and dependencies hold jobs, unless they are ignored" {
    table eligible,after a,0,1,10,, b,0,1,10,25, c,1,1,10,,a d,2,1,10,,'b c' e,3,1,10,50,a
    same "$(starts --nodes 9)" "0 25 10 35 50"
    same "$(starts --nodes 9 --eligible ignore)" "0 0 1 2 3"
}

@test "after takes any separator, a start, a lag, and any one of several" {
    table after 1,0,1,10, 2,0,1,20, 3,0,1,1,1+2 4,0,1,1,1:2 5,0,1,1,'1;2' 6,0,1,1,'"1,2"' 7,0,1,1,'1?2' \
        8,0,1,1,start:3@4 9,0,1,1,1@1m 10,0,1,1,NA
    same "$(starts --nodes 10)" "0 0 20 20 20 20 10 24 70 0"
    fragsim convert jobs.csv again.csv
    same "$(cells again.csv after | xargs)" "1 2 1 2 1 2 1 2 1?2 start:3@4 1@60"
    table after 1,0,1,10, 2,0,1,10,1@soon
    fails 1 "jobs.csv:3: after has '1@soon'" run jobs.csv --nodes 1
}

@test "a predecessor may come later in the file and in time, and an id may hold a sign" {
    table after late,0,1,1,'7+1' 'a b,5,1,10,' 7+1,3,1,4,'a b' 7,0,1,100,
    same "$(fragsim run jobs.csv --nodes 4 --jobs - | cells - starting_time job_id=late)" 19
}

@test "an array's id stands for its tasks, and a throttle counts those that run" {
    table after,throttle 4_1,0,1,10,,2 4_2,0,1,20,,2 4_3,0,1,20,,2 5,0,1,1,4,
    same "$(starts --nodes 9)" "0 0 10 30"
    fragsim convert jobs.csv hidden.csv --anonymize
    mv hidden.csv jobs.csv
    same "$(starts --nodes 9)" "0 0 10 30"
}

@test "a cycle is an error with its line" {
    table after a,0,1,1, b,0,1,1,d c,0,1,1,b d,0,1,1,'a c'
    fails 1 "jobs.csv:4: the dependencies form a cycle: job c comes after job b" run jobs.csv --nodes 1
    table after a,0,1,1, b,0,1,1,b
    fails 1 "jobs.csv:3: the dependencies form a cycle: job b comes after itself" run jobs.csv --nodes 1
}

@test "a long chain needs no deep stack" {
    awk 'BEGIN { print "job_id,submit,cores,runtime,after"; for (i = 1; i < 100000; i++) print i ",0,1,1," i + 1
        print "100000,0,1,1," }' >jobs.csv
    same "$(fragsim run jobs.csv --nodes 2 --json | jq .makespan)" 100000
}

@test "a dependency on a job outside the log is dropped, and counted" {
    table after 1,0,1,10, 2,5,1,0, 3,5,1,10,'1 2 99'
    same "$(fragsim run jobs.csv --nodes 2 --json 2>said | jq -c '[.dropped_dependencies, .makespan]')" "[2,20]"
    has "$(cat said)" "2 dependencies are dropped"
    same "$(fragsim run jobs.csv --nodes 2 --from 5 --json | jq .dropped_dependencies)" 3
}

@test "a job that became eligible as one of its user's ended follows it, and another keeps its delay" {
    dump '1|ana|100|100|150|50|' '2|ana|110|201|201|9|' '3|ben|110|200|200|9|' '4|ana|110|300|300|9|' \
        '5|ana|120|Unknown|130|9|'
    same "$(held)" "1///,2//1@1/,3/200//,4/300//,5///"
    same "$(starts --nodes 9)" "100 151 200 300 120"
    same "$(held --eligible ignore)" "1///,2///,3///,4///,5///"
}

@test "SubmitLine gives each of Slurm's kinds of dependency, however the option is spelt" {
    local n=3 rows=('1|u|1|1|1|5|sbatch job.sh' '2_1|u|1|1|1|5|' '2_2|u|1|1|1|5|')
    for line in '-d afterok:1' -dafterany:1:2_2 '--dependency=afternotok:1,after:2_1+2' '--depend afterok:1?afterok:2_1' \
        '--dependency=afterok:2' --dependency=1 'job.sh -d 1' 'job.sh -d after.txt' '--wrap sbatch -d afterok:1 job.sh' \
        '-d singleton' '-d singleton'; do
        rows+=("$((n++))|u|2|||5|sbatch $line")
    done
    dump "${rows[@]}" '20_2|u|3|||5|sbatch -d aftercorr:2 -a 2 job.sh'
    same "$(held | cut -d, -f4-)" \
        "3//1/,4//1 2_2/,5//1 start:2_1@120/,6//1?2_1/,7//2_2 2_1/,8//1/,9///,10///,11///,12///,13//12/,20_2//2_2/"
}

@test "a dependency or a throttle that explains an eligible time replaces it" {
    dump '1|u|1|1|50|50|' '2|v|2|102|102|5|sbatch -d afterok:1' '3|v|2|900|900|5|sbatch -d afterok:1 --begin=900' \
        '4_1|w|3|4|4|50|sbatch --array=1-2%1' '4_2|w|3|54|54|50|sbatch --array=1-2%1'
    same "$(held)" "1///,2//1/,3/900/1/,4_1/4//1,4_2/4//1"
}

@test "sacct's JSON gives the same" {
    jq -n '{jobs: [
        {job_id: 1, user: "u", qos: "high", nodes: "c[1-2]", time: {submission: 10, eligible: 40, start: 40, elapsed: 5}},
        {job_id: 3, user: "u", array: {job_id: 2, task_id: 1, limits: {max: {running: {tasks: 3}}}},
         submit_line: "sbatch -d afterok:1", time: {submission: 11, eligible: 45, start: 45, elapsed: 5}}
        ] | map(.required.CPUs = 1)}' >jobs.csv
    same "$(held)" "1/40//,2_1//1/3"
    same "$(fragsim convert jobs.csv - --output-format csv | cells - qos job_id=1)" high
    same "$(fragsim convert jobs.csv - --output-format csv | cells - node_list job_id=1)" "c[1-2]"
}

@test "PBS's etime is the eligible time" {
    printf '03/01/2024 09:30:00;E;%s.pbs;user=u ctime=100 etime=%s start=%s end=%s Resource_List.ncpus=1\n' \
        1 100 120 200 2 200 200 210 3 500 500 510 >jobs.csv
    same "$(held)" "1.pbs///,2.pbs//1.pbs/,3.pbs/500//"
}

@test "SWF's queue is the QOS, and its preceding job counts only on request" {
    printf '%s 0 0 10 1 -1 -1 1 10 -1 1 1 1 1 %s -1 %s\n' 1 4 '-1 -1' 2 5 '1 7' 3 5 '2 -1' >jobs.csv
    same "$(starts --nodes 3)" "0 0 0"
    same "$(starts --nodes 3 --eligible all)" "0 17 27"
    same "$(fragsim convert jobs.csv - --output-format csv | cells - qos)" "4 5 5"
    same "$(fragsim convert jobs.csv - --output-format swf | awk '!/^;/ { print $15 }' | xargs)" "4 5 5"
}

@test "a real dump keeps its holds through a job table" {
    cp "$ROOT/tests/data/slurm-site/base/sacct.txt" .
    no_warnings fragsim convert sacct.txt jobs.csv
    same "$(fragsim run sacct.txt --nodes 20 --jobs - 2>/dev/null | cells - starting_time)" "$(starts --nodes 20 2>/dev/null)"
    fragsim convert jobs.csv again.csv
    cmp jobs.csv again.csv
    has "$(fragsim convert jobs.csv jobs.json 2>&1)" "dependencies and throttles are left out"
}
