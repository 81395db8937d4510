#!/usr/bin/env bats
# Pushing to a real VictoriaMetrics and a real InfluxDB, and reading back from them.
load helpers
load observe
# shellcheck source=tests/support/servers.sh
source "$BATS_TEST_DIRNAME/../support/servers.sh"

VICTORIA=$BATS_FILE_TMPDIR/victoria
INFLUX=$BATS_FILE_TMPDIR/influx

has_servers() {
    command -v victoria-metrics && command -v influxd && command -v curl
} >/dev/null

setup_file() {
    ! has_servers || { start_victoria "$VICTORIA" && start_influx "$INFLUX"; }
}

teardown_file() {
    stop_server "$VICTORIA" KILL
    stop_server "$INFLUX" KILL
}

setup() {
    has_servers || missing "victoria-metrics or influxdb is not installed; 'make deps' does that"
    cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
    stop_server "$BATS_TEST_TMPDIR/own" KILL
}

# influxql DATABASE STATEMENT
influxql() {
    curl -sS "$(server_url "$INFLUX")/query?db=$1" --data-urlencode "q=$2"
}

# database SERVER NAME: its URL.
database() {
    [ "$1" != "$INFLUX" ] || influxql "$2" "CREATE DATABASE $2" >/dev/null
    echo "$(server_url "$1")/write?db=$2"
}

# gives EXPECTED URL STATS-ARGUMENT...: VictoriaMetrics shows new series only after a while.
gives() {
    curl -s -o /dev/null "${2%/write*}/internal/force_flush"
    [ "$(fragsim stats "${@:2}" --json 2>/dev/null)" = "$1" ]
}

# agree REFERENCE URL
agree() {
    local options
    await gives "$(fragsim stats "$1" --by node --json)" "$2" --by node
    for options in "--by app" "--by user --min-occupancy 0.5 --min-runtime 0.2" "${@:3}"; do
        # shellcheck disable=SC2086 # several words
        same "$(fragsim stats "$2" $options --json)" "$(fragsim stats "$1" $options --json)"
    done
}

push_live() {
    start_as $'a b,c="d\n\\' half
    start_as churn churn
    fragsim monitor --interval 0.03 --count 10 --push-interval 0.1 --node 'n "1", é' "$@"
}

@test "the agent's samples give the same figures from each server, the database and the archive" {
    printf '%s\n' 'utilization.gpu [%], power.draw [W]' '37, 300.51' >gpus.csv
    for server in "$VICTORIA" "$INFLUX"; do
        url=$(database "$server" live)
        rm -rf db archive
        NVML_GPUS=gpus.csv LD_LIBRARY_PATH=$RIGS isolated push_live --db db --archive archive --push "$url"
        same "$(figure '.[].gpu_power_w | [.count, .mean]' db --by node)" '[10,300.51]'
        agree db "$url" "--by app,user --min-lifetime 0.3"
        agree archive "$url"
        silent find results -type f
    done
}

@test "a spool of version 1 is sent, and sent twice it counts once" {
    for server in "$VICTORIA" "$INFLUX"; do
        url=$(database "$server" stored)
        head -n 1 "$STORED/archive.csv" >nothing.csv
        for _ in 1 2; do
            cp -r "$STORED/spool" .
            "$RIGS/replay" nothing.csv push "$url" spool
        done
        agree "$STORED/archive.csv" "$url" "--min-gpu 0.5" "--by job --from 1740830401.5 --to 1740830403" --rank
    done
}

@test "more values than are held at once come back from a VictoriaMetrics that takes one query at a time" {
    too_slow_to_sanitize
    awk -v now="$(date +%s)" 'BEGIN {
        printf "format_version,time,kind,node,slot,app,occupancy"
        for (m = 0; m < 26; m++) printf ",m%d", m
        for (i = 0; i < 20000; i++) {
            printf "\n1,%d,process,big,%d,a%d,%g", now - 20 * (1000 - int(i / 20)), i % 20, i % 3, i % 11 / 10
            for (m = 0; m < 26; m++) printf ",%d", (i + m) % 97
        }
    }' >big.csv
    start_victoria "$PWD/own" -search.maxConcurrentRequests 1 -search.maxQueueDuration 1ms
    url=$(database own big)
    "$RIGS/replay" big.csv push "$url" spool
    await gives "$(fragsim stats big.csv --min-occupancy 0.5 --json)" "$url" --min-occupancy 0.5
}

push_until_killed() {
    fragsim monitor --interval 0.02 --push-interval 0.05 --db db --spool spool --push "$1" 2>log &
    await has_samples db 6
    touch running
    await grep -q "samples wait in spool" log
    await has_samples db $(($(sqlite3 db 'SELECT count(*) FROM node_samples') + 6))
    kill -9 $!
}

# outage SERVER START
outage() {
    local url agent
    url=$(database "$1" outage)
    isolated push_until_killed "$url" &
    agent=$!
    await test -e running
    stop_server "$1"
    wait $agent
    # The agent may have died between spooling a sample and storing it in the database.
    { sqlite3 db "SELECT printf('%.0f', 1000 * time) FROM node_samples" && sed -n 's/^fragsim_node.* \(.*\)000000$/\1/p' spool/*; } |
        sort -u >expected
    (($(cat spool/* | grep -c ^fragsim_node) >= 5))
    # What it would leave had it died within a write, and between an answer and the file's removal.
    printf 'fragsim_node,node=torn node_memory_mib=1' >>"$(find spool -type f | sort | tail -n 1)"
    cp -r spool again
    "$2" "$1"
    watch --interval 0.01 --count 1 --spool spool --push "$url"
    watch --interval 0.01 --count 1 --spool again --push "$url"
    silent find spool again -type f
    await counts "$url" "[$(($(wc -l <expected) + 2))]"
}

counts() {
    curl -s -o /dev/null "${1%/write*}/internal/force_flush"
    [ "$(figure '[.[].node_memory_mib.count]' "$1" --by node 2>/dev/null)" = "$2" ]
}

@test "through an outage and kill -9, every spooled sample reaches VictoriaMetrics and counts once" {
    outage "$VICTORIA" start_victoria
    curl -sS "$(server_url "$VICTORIA")/api/v1/export?end=9000000000" -d 'match[]=fragsim_node_node_memory_mib{db="outage"}' |
        jq '.timestamps[]' | sort -u >arrived
    same "$(head -n -2 arrived)" "$(cat expected)"
}

@test "and InfluxDB" {
    outage "$INFLUX" start_influx
    influxql 'outage&epoch=ms' 'SELECT node_memory_mib FROM fragsim_node' | jq '.results[0].series[0].values[][0]' >arrived
    same "$(head -n -2 arrived)" "$(cat expected)"
}

@test "a wrong path, database or token keeps the samples in the spool" {
    local once=(--interval 0.01 --count 1 --spool spool --node guarded)
    has "$(watch "${once[@]}" --push "$(server_url "$VICTORIA")/wrong" 2>&1)" "for the next run to send"
    has "$(watch "${once[@]}" --push "$(server_url "$INFLUX")" 2>&1)" "create it with CREATE DATABASE"
    fails 1 "database not found: fragsim" stats "$(server_url "$INFLUX")"
    start_victoria "$PWD/own" -httpAuth.username me -httpAuth.password hunter2
    url=$(server_url own)
    run -0 watch "${once[@]}" --push "$url"
    has "$output" "answered 401; set FRAGSIM_TOKEN"
    FRAGSIM_TOKEN=me:hunter3 fails 1 "answered 401; check FRAGSIM_TOKEN" stats "$url"
    export FRAGSIM_TOKEN=me:hunter2
    run -0 watch "${once[@]}" --push "$url"
    lacks "$output" hunter
    await counts "http://127.0.0.1:${url##*:}/write" "[4]"
    stop_server own KILL
    fails 1 "$url: Couldn't connect" stats "$url"
}

# spool_with_bad_lines: 200 lines, of which 1, 77, 78 and 200 hold "bad" and do not parse. `good` has the rest.
spool_with_bad_lines() {
    mkdir -p spool
    head -n 1 "$STORED/archive.csv" >nothing.csv
    seq 200 | sed -E 's/.*/fragsim_node,node=n& node_memory_mib=& 1740830400000000000/; /=n(1|77|78|200) /s/mib=/mib=bad/' >lines
    { echo '# fragsim spool format_version 1' && cat lines; } >spool/000000000001.lp
    grep -v bad lines | sort >good
}

# push_to_picky STATUS COMPLAINT: leaves what the server took in own/log.
push_to_picky() {
    stop_server own KILL
    rm -rf own
    prepare_server own
    launch_server own "$RIGS/picky" "$(cat own/port)" "$@"
    spool_with_bad_lines
    run "$RIGS/replay" nothing.csv push "$(server_url own)" spool
}

@test "a server that refuses a whole request for one line gets every good line once" {
    # InfluxDB 3's answer, as its source builds it; InfluxDB 2's; and ones in words that we do not know.
    while IFS='|' read -r code complaint; do
        push_to_picky "$code" "$complaint"
        has "$output" "answered $code"
        has "$output" "the lines that it refuses are not sent again"
        same "$(grep -v '^#' own/log | sort)" "$(cat good)"
        silent find spool -type f
    done <<'END'
400|{"code":"invalid","message":"unable to parse 'fragsim_node': invalid boolean"}
400|no
422|{"line_number":3}
400|{"error":"line protocol parsing error","data":{"original_line":"","line_number":@,"error_message":"x"}}
END
    # Besides the ping, the good lines went in one request.
    same "$(grep -c '^# taken' own/log)" 2
}

@test "a refusal that may pass keeps all the lines" {
    for code in 429 503; do
        push_to_picky $code "unable to parse"
        has "$output" "keeps 200 samples for the next run"
    done
}

@test "a real InfluxDB gets the good lines of a file that is too large for it" {
    start_influx "$PWD/own" 'max-body-size = 2000'
    curl -sS "$(server_url own)/query" --data-urlencode 'q=CREATE DATABASE fragsim'
    spool_with_bad_lines
    run -1 "$RIGS/replay" nothing.csv push "$(server_url own)" spool
    has "$output" "the lines that it refuses are not sent again"
    silent find spool -type f
    same "$(figure length "$(server_url own)" --by node)" 196
}

push_from_full_disk() {
    mkdir disk
    mount -t tmpfs -o size=4k tmpfs disk
    head -c 4096 /dev/zero >disk/ballast
    fragsim monitor --interval 0.05 --count 1 --spool disk/spool --push "$1"
}

@test "with no room to spool, samples still go to a server that is there" {
    can_isolate || skip "needs the right to mount"
    url=$(database "$INFLUX" full)
    run -0 isolated push_from_full_disk "$url"
    has "$output" "No space left on device"
    counts "$url" "[1]"
    rmdir disk
    run -1 isolated push_from_full_disk http://127.0.0.1:1
    has "$output" "could not be stored"
}

# Two processes, a GPU and a node, with 0.5 for every metric of this machine's and of others'.
push_every_metric() {
    local names
    names=$(sed -n '/^## Metrics/,/^## /p' "$ROOT/docs/monitoring.md" "$ROOT/docs/counters.md" | cut -s -d'|' -f2 |
        grep -oE '[a-z][a-z0-9_]+`' | tr -d '`' | grep -vxE 'pid|process_group|last_cpu' | sort -u | paste -sd,)
    fragsim stats "$STORED/archive.csv" --metric "$names" >/dev/null
    awk -v names="$names" -v now="$NOW" 'BEGIN {
        print "format_version,time,kind,node,gpu,slot,app,user,job," names
        count = split(names, name, ",")
        split("node,d1,,,,,|gpu,d1,0,,,,|process,d1,,0,solver,anna,7|process,d1,,1,solver,anna,7", subjects, "|")
        for (t = now - 120; t < now; t += 10)
            for (s = 1; s <= 4; s++) {
                printf "1,%d,%s", t, subjects[s]
                for (i = 1; i <= count; i++) {
                    of_node = name[i] ~ /^(node_|network|infiniband|frequency|temperature|power)/
                    printf ",%s", (s == 1 ? of_node : s == 2 ? name[i] ~ /^gpu_/ : !of_node) ? 0.5 : ""
                }
                print ""
            }
    }' >every.csv
    "$RIGS/replay" every.csv push "$1" spool
    await gives "$(fragsim stats every.csv --by node --json)" "$1" --by node
}

# queries SERVER FILTER: as Grafana would fill them in.
queries() {
    jq -r "$2" "$ROOT/monitor/deploy/grafana-$1.json" |
        sed "s/\$node/d1/; s/\$app/solver/; s/\$__interval/30s/g; s/\$timeFilter/time >= $((NOW - 120))s AND time < ${NOW}s/g"
}

# A sum over the two processes is 1, and all else 0.5.
expected_of() {
    [[ $1 =~ ^(SELECT )?sum.*fragsim_process ]] && echo "[1]" || echo "[0.5]"
}

@test "both dashboards show each of the GPU's arithmetic pipes" {
    for board in "$ROOT"/monitor/deploy/grafana-*.json; do
        same "$(jq -r '.panels[].targets[]? | .expr // .query' "$board" | grep -oE 'gpu_(fp..|tensor)_active' | sort | xargs)" \
            "gpu_fp16_active gpu_fp32_active gpu_fp64_active gpu_tensor_active"
    done
}

@test "every query of the VictoriaMetrics dashboard returns the pushed values" {
    NOW=$(date +%s)
    push_every_metric "$(database "$VICTORIA" board)"
    api="$(server_url "$VICTORIA")/api/v1"
    only="extra_label=db=board&start=$((NOW - 120))&end=$NOW"
    queries victoriametrics '.panels[].targets[]?.expr' >list
    (($(wc -l <list) > 30))
    while read -r query; do
        requests+=(--next -sS "$api/query_range?$only&step=30" --data-urlencode "query=$query")
    done <list
    curl "${requests[@]:1}" | jq -c '[.data.result[].values[][1] | tonumber] | unique' | paste list - >answers
    while read -r query; do expected_of "$query"; done <list >expected
    same "$(cat answers)" "$(paste list expected)"
    queries victoriametrics '.templating.list[1:][].query' | tr '(,)' '   ' | while read -r _ series label; do
        curl -sS "$api/label/$label/values?$only" -d "match[]=$series" | jq -r '.data[]'
    done >choices
    same "$(xargs <choices)" "d1 solver"
}

@test "and of the InfluxDB dashboard" {
    NOW=$(date +%s)
    push_every_metric "$(database "$INFLUX" board)"
    queries influxdb '.panels[].targets[]?.query' >list
    (($(wc -l <list) > 30))
    same "$(influxql board "$(paste -sd';' list)" | jq -c '.results[] | [.series[].values[][1] | values] | unique')" \
        "$(while read -r query; do expected_of "$query"; done <list)"
    same "$(influxql board "$(queries influxdb '.templating.list[1:][].query' | paste -sd';')" |
        jq -r '.results[].series[].values[][1]' | xargs)" "d1 solver"
}
