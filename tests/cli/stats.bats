#!/usr/bin/env bats
# `fragsim stats` on stored samples. The figures are worked by hand from tests/data/samples-v1.
load helpers
load observe

ARCHIVE=$STORED/archive.csv
ODD=$'=a b,c="`é`" <i>\'s'

@test "a group's distribution, with nothing for what was not measured" {
    # 0.2, 0.4, 0.6, 0.8, 1: the variance is 0.1, and the 95th percentile lies at 3.8 of 4.
    same "$(figure .cg.occupancy "$ARCHIVE" --by app)" \
        '{"count":5,"mean":0.6,"stddev":0.316227766017,"min":0.2,"q1":0.4,"median":0.6,"q3":0.8,"p95":0.96,"max":1}'
    same "$(figure '[.cg.memory_gb_s.count, .CG.occupancy.stddev, .cg.gpu_utilization, .cg.pid]' "$ARCHIVE")" '[2,null,null,null]'
    same "$(fragsim stats "$ARCHIVE" --json | jq -r 'keys | join("|")')" "$ODD|CG|cg|python3"
    has "$(fragsim stats --verbose "$ARCHIVE")" "cg Occupancy (share) 5 0.6 0.316 0.2 0.4 0.6 0.8 0.96 1"
}

@test "by user, job, script and node, where a GPU counts once" {
    local counts='map_values(.occupancy.count)'
    same "$(figure "$counts" "$ARCHIVE" --by user)" '{"anna":5,"boris":2,"root":1}'
    same "$(figure "$counts" "$ARCHIVE" --by job)" '{"(none)":1,"7":5,"8":1,"9":1}'
    same "$(figure "$counts" "$ARCHIVE" --by script)" '{"(none)":7,"train.py":1}'
    same "$(figure 'map_values([.node_idle.mean, .occupancy.count, .gpu_utilization.mean])' "$ARCHIVE" --by node)" \
        '{"n1":[0.25,5,0.5],"n2":[0.75,3,null]}'
}

@test "filters include their bounds, and --to does not" {
    local counts='map_values(.occupancy.count)'
    same "$(figure "$counts" "$ARCHIVE" --min-occupancy 0.6)" '{"CG":1,"cg":3,"python3":1}'
    same "$(figure "$counts" "$ARCHIVE" --min-runtime 10m)" '{"cg":4,"python3":1}'
    same "$(figure "$counts" "$ARCHIVE" --min-gpu 0.5)" '{"python3":1}'
    same "$(figure .n1.gpu_utilization.mean "$ARCHIVE" --by node --min-gpu 0.5)" 0.9
    same "$(figure .cg.occupancy.mean "$ARCHIVE" --from 1740830401.5 --to 2025-03-01T13:00:03+01:00)" 0.5
    same "$(figure '.cg | keys' "$ARCHIVE" --metric runtime,cpi --metric occupancy)" '["occupancy","runtime"]'
    run -0 --separate-stderr fragsim stats "$ARCHIVE" --from -1h --json
    same "$output" "{}"
    has "$(fragsim stats "$ARCHIVE" --min-runtime 1d 2>&1)" "the filters leave none of the 8 samples"
}

@test "applications are ranked by stalls and bandwidth" {
    # cg: (0.5 / 0.5 + 2 / 4) / 2; python3: (0.1 / 0.5 + 4 / 4) / 2; CG has only bandwidth, 1 / 4.
    same "$(figure '[.[] | [.rank, .score, .core_hours, .core_hours_at_stake]]' "$ARCHIVE" --rank --metric runtime)" \
        '[[1,0.75,1.25,0.9375],[2,0.6,1,0.6],[3,0.25,2,0.5],[null,null,1e-05,null]]'
    has "$(fragsim stats --verbose "$ARCHIVE")" "cg 1 0.75 50.00 % 2 1.25"
    cut -d, -f1-17 "$ARCHIVE" | grep -v '<i>' >plain.csv
    has "$(fragsim stats --verbose plain.csv --rank)" "Without memory counters"
    same "$(figure '[.[].group]' plain.csv --rank)" '["CG","cg","python3"]'
}

@test "a brief copy neither outranks a solver nor sets the scale" {
    printf '%s\n' format_version,time,kind,app,cpu_seconds,memory_stall_share,memory_gb_s 1,1,process,cp,1,0.9,10 \
        1,1,process,solver,3600000,0.3,2 1,1,process,stream,360000,0.6,4 1,1,process,unseen,720000,, >in.csv
    same "$(figure '[.[] | [.group, .score, .core_hours_at_stake]]' in.csv --rank)" \
        '[["solver",0.5,500],["stream",1,100],["cp",1,0.000277777777778],["unseen",null,null]]'
    run -0 fragsim stats in.csv --verbose
    has "$output" "solver has the most core time at stake"
    has "$output" "unseen used 200 core hours, but has no memory counters"
}

@test "stores of version 1 open, in every form, and agree" {
    local expected source
    expected=$(fragsim stats "$ARCHIVE" --by node --json)
    sqlite3 stored.db <"$STORED/database.sql"
    "$RIGS/replay" "$ARCHIVE" db new.db
    "$RIGS/replay" "$ARCHIVE" archive folder
    for source in stored.db new.db folder folder/replayed-2025-03-01.csv.gz -; do
        same "$(fragsim stats $source --by node --json <"$ARCHIVE")" "$expected"
    done
    same "$(figure .cg.occupancy.count stored.db folder)" 10
    sed '2s/,,$/,NA,NaN/; s/$/\r/; 1s/node_idle/Node Idle/' "$ARCHIVE" >edited.csv
    same "$(fragsim stats edited.csv --by node --json)" "$expected"
    cp -r "$ROOT/tests/data/results-v1/stats" .
    has "$(fragsim plot stats)" "cg is the most bound by memory"
}

@test "newer, foreign and damaged stores are refused by name" {
    sqlite3 newer.db <"$STORED/database.sql"
    head -c 5000 newer.db >cut.db
    sqlite3 newer.db 'PRAGMA user_version = 2'
    sqlite3 other.db 'CREATE TABLE t (x)'
    fails 1 "newer.db: schema version 2 is newer" stats newer.db
    fails 1 "other.db: is another program's database" stats other.db
    fails 1 "cut.db: database disk image is malformed" stats cut.db
    sed '4s/^1,/2,/' "$ARCHIVE" >newer.csv
    fails 1 "newer.csv:4: format_version 2 is newer" stats newer.csv --skip-bad-lines
    sed '5s/,0.2,/,high,/' "$ARCHIVE" >bad.csv
    fails 1 "bad.csv:5: occupancy is 'high'" stats bad.csv
    same "$(figure .cg.occupancy.count bad.csv --skip-bad-lines 2>&1)" $'fragsim: warning: skipped 1 line that could not be read\n4'
    { gzip <"$ARCHIVE" && tail -n 1 "$ARCHIVE" | gzip | head -c 20; } >torn.csv.gz
    fails 1 "cut short" stats torn.csv.gz
    same "$(figure .cg.occupancy.count torn.csv.gz --skip-bad-lines 2>/dev/null)" 5
    fails 1 "jobs.csv:1: the header has no column" stats "$ROOT/examples/jobs.csv"
    mkdir empty
    fails 1 "empty: holds no .csv.gz or .csv file" stats empty
    fails 1 "missing.db: cannot open" stats missing.db
}

@test "wrong calls" {
    fails 2 "did you mean 'user'" stats "$ARCHIVE" --by usr
    fails 2 "from 0 to 1" stats "$ARCHIVE" --min-occupancy 50
    fails 2 "--from is 'yesterday'" stats "$ARCHIVE" --from yesterday
    fails 2 "is named twice" stats "$ARCHIVE" "$ARCHIVE"
    fails 1 "did you mean 'occupancy'" stats "$ARCHIVE" --metric ocupancy
}

@test "a result folder has box plots, and names stay text in it" {
    fragsim stats "$ARCHIVE" --metric occupancy,runtime --out out
    same "$(jq -c .cg.occupancy.count out/summary.json)" 5
    has "$(cat out/figures/occupancy.dat)" "2 0.2 0.4 0.6 0.8 0.96 1 0.6"
    has "$(cat out/figures/runtime.svg)" "python3"
    has "$(cat out/summary.csv)" "\"'=a b"
    has "$(cat out/report.html)" "&lt;i"
    never_prints "<i>" cat out/report.html
    fails 1 "--force" stats "$ARCHIVE" --by user --out out
}

@test "a full disk and a closed pipe end it" {
    run -1 bash -c "fragsim stats '$ARCHIVE' --json >/dev/full"
    has "$output" "No space left on device"
    awk 'BEGIN { print "format_version,time,kind,app,xtask"; for (i = 0; i < 3000; i++) print "1,1,process,a" i ",1" }' >many.csv
    run -1 bash -c "trap '' PIPE; set -o pipefail; fragsim stats many.csv --json | head -c 1"
    has "$output" "Broken pipe"
}

# on_small_disk MOUNT-OPTIONS: it holds a database. The listing afterwards is left in `left`.
on_small_disk() {
    local code=0
    mkdir -p disk
    mount -t tmpfs -o size=24k tmpfs disk
    cp stored.db disk
    mount -o "remount,$1" disk
    fragsim stats disk/stored.db --by node --json >figures
    fragsim stats disk/stored.db --out disk/out || code=$?
    ls -A disk >left
    return $code
}

@test "a full or read-only disk can be read, and is left as it was" {
    can_isolate || skip "needs the right to mount"
    sqlite3 stored.db <"$STORED/database.sql"
    for disk in "rw:No space left on device" "ro:Read-only file system"; do
        run -1 isolated on_small_disk "${disk%:*}"
        has "$output" "${disk#*:}"
        same "$(cat left)" stored.db
        same "$(cat figures)" "$(fragsim stats "$ARCHIVE" --by node --json)"
    done
}

@test "Ctrl-C while it reads leaves the earlier results" {
    local code=0
    fragsim stats "$ARCHIVE" --out out --no-plots
    cp -r out before
    mkfifo samples
    env --default-signal=INT fragsim stats samples --by user --out out --force 3>&- &
    { cat "$ARCHIVE" && kill -INT $!; } >samples
    wait $! || code=$?
    same $code 130
    diff -r before out
}

@test "only monitor and stats link SQLite and libcurl, and only they print" {
    never_prints 'sqlite|curl' ldd "$BUILD/fragsim" "$BUILD"/fragsim-ran[k]
    cp "$BUILD/fragsim" .
    run -1 ./fragsim stats "$ARCHIVE"
    has "$output" "needs libsqlite3-dev and libcurl4-openssl-dev"
    ! is_sanitized || return 0
    never_prints ' O \.t?(bss|data)(\.rel|\.rel\.local)?\s' objdump -t "$BUILD/libmonitor.a"
    never_prints '\<(exit|printf|puts|stdout|stderr|perror)\>' nm -u "$BUILD/libmonitor.a"
}

@test "it reads the agent's usual database, and gives the details of the ten groups that rank first" {
    fails 1 results/monitor.db stats
    echo format_version,time,kind,node,app,cpu_seconds >many.csv
    for n in {1..12}; do echo "1,1740000000,process,n1,app$n.x,$n"; done >>many.csv
    run -0 fragsim stats --verbose many.csv
    has "$output" "These rank first of 12"
    local details=${output#*What this rests on:}
    same "$(grep -o '^app[0-9]*' <<<"$details" | sort -Vu | xargs)" "app3 app4 app5 app6 app7 app8 app9 app10 app11 app12"
}

@test "by several tags, as a list or as a repeated option" {
    printf '%s\n' format_version,time,kind,node,app,user,occupancy,node_idle 1,1,process,n1,cg,anna,0.2, \
        1,2,process,n2,cg,anna,0.4, 1,1,process,n1,cg,boris,0.9, 1,1,process,n1,mg,anna,0.5, 1,1,process,n1,mg,,0.1, \
        1,1,node,n1,,,,0.5 >in.csv
    local means='map_values(.occupancy | [.count, .mean])'
    local expected='{"cg/anna":[2,0.3],"cg/boris":[1,0.9],"mg/(none)":[1,0.1],"mg/anna":[1,0.5]}'
    same "$(figure "$means" in.csv --by app,user)" "$expected"
    same "$(figure "$means" in.csv --by app --by user)" "$expected"
    same "$(figure "$means" in.csv --by 'App, user' --by app)" "$expected"
    same "$(figure "$means" in.csv --by user)" '{"(none)":[1,0.1],"anna":[3,0.366666666667],"boris":[1,0.9]}'
    # A node's own samples have no user.
    same "$(figure 'map_values(keys)' in.csv --by user,node | jq -c '[keys, ([.[]] | unique)]')" \
        '[["(none)/n1","anna/n1","anna/n2","boris/n1"],[["occupancy"]]]'
    has "$(fragsim stats in.csv --by App --by user --no-plots --out out)" "By app,user"
    same "$(jq .options.by out/manifest.json)" '"app,user"'
    fails 2 "unknown --by 'usr'; did you mean 'user'?" stats in.csv --by app,usr
    fails 2 "unknown --by ''" stats in.csv --by app,,user
}

@test "neither a slash nor a long name merges two groups" {
    local long
    long=$(printf 'x%.0s' {1..127})
    printf '%s\n' format_version,time,kind,app,user,occupancy 1,1,process,a/b,c,1 1,1,process,a,b/c,1 1,1,process,a%2Fb,c,1 \
        "1,1,process,$long,anna,1" "1,1,process,$long,boris,1" >in.csv
    same "$(figure keys in.csv --by app,user)" "[\"a%252Fb/c\",\"a%2Fb/c\",\"a/b%2Fc\",\"$long/anna\",\"$long/boris\"]"
}

@test "--min-lifetime keeps a long process whole, and no other with its pid" {
    # Pid 7 of n1 is brief, then long (from 1000 to 1700), then brief again. Pid 7 of n2 is brief.
    printf '%s\n' format_version,time,kind,node,app,pid,runtime 1,1700,process,n1,long,7,700 1,900,process,n1,before,7,50 \
        1,1010,process,n1,long,7,10 1,1800,process,n1,after,7,20 1,1300,process,n2,elsewhere,7,300 \
        1,1300,process,n1,other,8,599 >a.csv
    printf '%s\n' format_version,time,kind,node,app,pid,runtime 1,1000.01,process,n1,long,7, 1,1300,process,n1,long,7,300 >b.csv
    local samples='map([.group, .samples])'
    same "$(figure "$samples" a.csv b.csv --rank --min-lifetime 10m)" '[["long",4]]'
    same "$(figure "$samples" a.csv b.csv --rank --min-runtime 10m)" '[["long",1]]'
    same "$(figure "$samples" b.csv a.csv --rank --min-lifetime 700 --to 1200)" '[["long",2]]'
    same "$(figure "$samples" a.csv b.csv --rank --min-lifetime 701 2>/dev/null)" '[]'
    awk -F, -v OFS=, 'NR > 1 { $2 += 1740000000 } { print $0, NR == 1 ? "slot" : NR }' a.csv >recent.csv
    "$RIGS/replay" recent.csv db a.db
    same "$(figure "$samples" a.db --rank --min-lifetime 10m)" '[["long",2]]'
    cut -d, -f1-5,7 a.csv >no-pids.csv
    has "$(fragsim stats no-pids.csv --min-lifetime 10m 2>&1)" "leaves out 5 early samples with no pid"
    cut -d, -f1-5 a.csv >no-times.csv
    has "$(fragsim stats no-times.csv --min-lifetime 10m 2>&1)" "samples had no runtime"
    fails 2 "reads the samples twice" stats - --min-lifetime 10m <a.csv
    fails 2 "reads the samples twice" stats <(:) --min-lifetime 10m
}

@test "--min-lifetime agrees with the known lives of many processes whose pids are used again" {
    awk 'BEGIN {
        srand(3)
        for (slot = 0; slot < 300; slot++)
            for (start = 1000; start < 3000; start += 10 * life + 5) {
                life = 1 + int(20 * rand())
                for (i = 1; i <= life; i++)
                    printf "%f 1,%d,process,n%d,%s,%d,%d\n", rand(), start + 10 * i, slot % 3, (life >= 10 ? "long" : "brief"), slot / 3, 10 * i
            }
    }' | sort | cut -d' ' -f2 | sed '1i format_version,time,kind,node,app,pid,runtime' >in.csv
    same "$(figure 'map_values(.runtime.count)' in.csv --min-lifetime 100)" "{\"long\":$(grep -c long in.csv)}"
}

@test "box plots have Tukey's whiskers, and show the outliers" {
    # Of a's 13 values the quartiles are the 4th and the 10th, 10 and 14, so the fences are 4 and 20.
    # b's are 0 and 25, so 100 is an outlier and the whisker stays at the box. c has none.
    {
        echo format_version,time,kind,app,resident_mib
        printf '1,1,process,a,%s\n' 3 4 9 10 11 12 12 13 13 14 19 50 50
        printf '1,1,process,b,%s\n' 0 0 0 100
        printf '1,1,process,c,%s\n' 1 2 3
    } >in.csv
    fragsim stats in.csv --out out
    same "$(tail -n +2 out/outliers.csv)" $'a,resident_mib,4,19,1,2,3 50\nb,resident_mib,0,25,0,1,100'
    same "$(awk 'NF == 10 && !/#/ { print $9, $10 } NF == 2' out/figures/resident_mib.dat | xargs)" "4 19 0 25 1 3 1 3 1 50 2 100"
    has "$(cat out/report.html)" "Circles mark the outliers beyond them (4; close ones share a circle)"
}

@test "of a crowd of outliers few are listed, but a lone one always is" {
    { echo format_version,time,kind,app,resident_mib && { yes 1 | head -4000 && seq 2 1000 && echo 3000 && echo 4001; } |
        sed 's/^/1,1,process,a,/'; } >in.csv
    fragsim stats in.csv --no-plots --out out
    # From 4001 down to the whisker at 1, a step is 100 long.
    same "$(tail -n +2 out/outliers.csv)" "a,resident_mib,1,1,0,1001,$(seq -s' ' 101 100 901) 1000 3000 4001"
}

@test "an option that cannot add up says that it drops its earlier value" {
    has "$(fragsim stats "$ARCHIVE" --columns A --columns B 2>&1 || true)" \
        "--columns is given more than once, and only the last counts; put all the items in one list"
    local replay=(run "$ROOT/examples/sacct.txt" --json)
    fragsim "${replay[@]}" --app-map gone --app-map "$ROOT/examples/apps.csv" >out 2>said
    has "$(cat said)" "--app-map is given more than once, and only the last counts"
    same "$(cat out)" "$(fragsim "${replay[@]}" --app-map "$ROOT/examples/apps.csv")"
    no_warnings fragsim stats "$ARCHIVE" --min-runtime 1d --min-runtime 1 --from 5 --from 6
}

@test "a folder from before --min-lifetime is the same study, unless that is given" {
    fragsim stats "$ARCHIVE" --no-plots --out out
    jq 'del(.options.min_lifetime, .at_default)' out/manifest.json >older && mv older out/manifest.json
    fails 1 "it differs in 'min_lifetime'" stats "$ARCHIVE" --min-lifetime 10m --no-plots --out out
    fragsim stats "$ARCHIVE" --no-plots --out out
}

@test "a small share does not read as none" {
    printf '%s\n' format_version,time,kind,app,cpu_seconds,memory_stall_share 1,1,process,a,3600,0.003 1,1,process,b,3600,0 >in.csv
    has "$(fragsim stats in.csv)" "a 1 1 <1% - 1 b 0 0 0% - 1"
}

@test "without core time no group is said to have the most, and an empty metric is named" {
    printf '%s\n' format_version,time,kind,node,app,node_idle,resident_mib 1,1,node,n1,,0.5, 1,1,process,n1,a,,7 >in.csv
    has "$(fragsim stats in.csv --by node)" "No group can be ranked"
    has "$(fragsim stats in.csv --by node,app --metric node_idle 2>&1)" "none of the samples that count has node_idle; those of nodes"
    no_warnings fragsim stats in.csv --by node --metric node_idle
}
