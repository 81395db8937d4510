#!/usr/bin/env bats
# --plugin. The built-in rules, which other tests hold to plain models, give the expected schedules.
load helpers

# build SOURCE NAME [FLAG]...
build() {
    cc -shared -fPIC -std=c11 -Wall -Wextra -Werror -I"$ROOT/include" "${@:3}" "$ROOT/$1" -o "$2.so"
}

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    build examples/easy_plugin.c easy
    build tests/data/plugins/plain.c plain
    build tests/data/plugins/trick.c trick
    build tests/data/plugins/trick.c three -DNAME='"three"' -DFLAGS=FRAGSIM_RESERVES_SEVERAL
}

setup() {
    cd "$BATS_TEST_TMPDIR" && cp "$BATS_FILE_TMPDIR"/*.so .
}

# agree 'WITH PLUG-INS' 'BUILT IN' ARGUMENT...: both give the same schedule.
agree() {
    local ours theirs
    read -ra ours <<<"$1"
    read -ra theirs <<<"$2"
    fragsim run "${@:3}" "${ours[@]}" --plugin={easy,plain,trick,three}.so --jobs - >ours.csv
    fragsim run "${@:3}" "${theirs[@]}" --jobs - >theirs.csv
    (($(wc -l <ours.csv) > 100))
    cmp ours.csv theirs.csv
}

# busy SEED JOBS: writes busy.csv, for 32 nodes of 8 cores, whose queue grows to most of its jobs.
busy() {
    awk -v seed="$1" -v jobs="$2" 'BEGIN {
        srand(seed); print "job_id,submit,cores,runtime,estimate"
        for (i = 1; i <= jobs; i++) {
            run = 1 + int(rand() * 900); at += int(rand() * 3) * 20
            print i "," at "," 8 * 2 ^ int(rand() * 6) "," run "," run * (1 + int(rand() * 3))
        }
    }' >busy.csv
}

BUSY=(busy.csv --nodes 32 --cores-per-node 8)

@test "EASY as a plug-in is the built-in one on the KTH log" {
    needs_shared
    agree '--policy my-easy' '' "$SHARED"/data/swf/KTH-*.swf.gz
}

@test "so it is on seeded queues, short and long, by reservations or by the lists" {
    for jobs in 200 1200; do
        busy $jobs $jobs
        agree '--policy my-easy' '' "${BUSY[@]}"
        agree '--policy plain' '' "${BUSY[@]}"
        agree '--policy three' '--reservations 3' "${BUSY[@]}"
    done
}

@test "a plug-in's policy works with an order, each mode and a site" {
    busy 1 120
    for mode in always idle range adaptive; do
        agree '--policy my-easy' '' "${BUSY[@]}" --fragment $mode
    done
    agree '--policy my-easy' '' "${BUSY[@]}" --order sjf
    agree '--policy my-easy' '' "${BUSY[@]}" --sharing cores
    agree '--policy my-easy' '' "$ROOT/examples/hybrid.csv" --cluster "$ROOT/examples/cluster.yaml" --mtbf 30d
}

@test "a plug-in's order and mode are the built-in ones that they copy" {
    busy 2 300
    agree '--order plain' '--order saf' "${BUSY[@]}"
    agree '--backfill-order plain' '--backfill-order saf' "${BUSY[@]}"
    agree '--order trick' '--order wfp' "${BUSY[@]}"
    agree '--fragment plain' '--fragment always --width widest --min-efficiency -1000' "${BUSY[@]}"
}

@test "a policy may start a job wider, and trying a width changes nothing" {
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds a,8,8,1,100 a,8,8,2,50 a,8,8,4,40 >profile.csv
    printf '%s\n' job_id,submit,cores,runtime,estimate,app {1,2,3}',0,8,100,100,a' >jobs.csv
    TRICK=widen fragsim run jobs.csv --nodes 6 --cores-per-node 8 --profile profile.csv \
        --plugin trick.so --policy trick --fragment trick --jobs wide.csv
    # On 4 nodes, on the other 2, and on the first 4 again.
    same "$(cells wide.csv starting_time)/$(cells wide.csv finish_time)" "0 0 40/40 50 80"
    busy 3 700
    same "$(fragsim run "${BUSY[@]}" --plugin trick.so --policy trick --fragment trick --jobs - | cells - starting_time)" \
        "$(fragsim run "${BUSY[@]}" --jobs - | cells - starting_time)"
}

@test "trying a width changes nothing where partitions and limits go by a job's size" {
    site=(run "$ROOT/examples/slurm-site/sacct.txt" --cluster "$ROOT/examples/slurm-site/slurm" --plugin trick.so --policy trick)
    same "$(fragsim "${site[@]}" --fragment trick --json | jq .mean_wait)" "$(fragsim "${site[@]}" --json | jq -e .mean_wait)"
    (($(TRICK=widen fragsim "${site[@]}" --fragment trick --json | jq .fragmented) > 0))
}

@test "a policy may ask to be woken" {
    job_table 1,0,1,100,100 2,9,1,5,5
    same "$(TRICK=late starts --nodes 2 --plugin trick.so --policy trick)" "7 9"
}

@test "a wrong call ends the replay, names the job and writes nothing" {
    job_table 11,0,16,100,100 12,5,32,50,50 13,5,32,50,50
    while IFS='|' read -r trick option message; do
        TRICK=$trick fails 1 "$message" run jobs.csv --nodes 4 --cores-per-node 8 --plugin trick.so "$option" trick --jobs out.csv
        [ ! -e out.csv ]
    done <<'END'
overfill|--policy|plug-in trick, at 5 s: job 12 does not fit now
twice|--policy|job 11 has already started
future|--policy|no job has arrived at place 1
null|--policy|the place for the answer is NULL
odd-width|--policy|job 11 has no width of 3 nodes
reserved|--policy|job 11 has a reservation
greedy|--policy|job 13 would have a second reservation, which takes FRAGSIM_RESERVES_SEVERAL
past|--policy|must be later than now
give-up|--policy|it gave a negative answer
lazy|--policy|left jobs waiting on an idle machine
nan|--order|job 11:
act|--fragment|only a policy may
too-wide|--fragment|job 11 has no width of 1000 nodes
END
}

@test "a file that is no plug-in of this fragsim is refused by name" {
    job_table 1,0,1,1,1
    refuses() { fails 1 "$1" run jobs.csv --nodes 1 "${@:2}"; }
    refuses 'gone.so: cannot open the plug-in' --plugin gone.so
    refuses 'jobs.csv: this is not a shared library' --plugin jobs.csv
    head -c 5000 easy.so >short.so
    refuses 'short.so: the plug-in is cut short' --plugin short.so
    build tests/data/plugins/trick.c newer -DABI=2 -Dfragsim_wake=fragsim_unknown
    refuses 'newer.so: the plug-in is for ABI 2, and this fragsim has ABI 1' --plugin newer.so
    build examples/easy_plugin.c lacking -Dfragsim_reserve=fragsim_unknown
    refuses 'lacking.so: cannot load the plug-in: undefined symbol: fragsim_unknown' --plugin lacking.so
    build examples/easy_plugin.c other -Dfragsim_plugin=other
    refuses 'other.so: this is no plug-in' --plugin other.so
    build tests/data/plugins/trick.c clash -DNAME='"sjf"'
    refuses 'clash.so: --order sjf is built in' --plugin clash.so
    build tests/data/plugins/trick.c odd -DNAME='"a,b"'
    refuses "odd.so: the plug-in's name must be" --plugin odd.so
    cp easy.so copy.so
    refuses 'copy.so: --policy my-easy is added by easy.so already' --plugin easy.so --plugin copy.so
    fails 2 'the plug-ins add my-easy' run jobs.csv --policy mine --plugin easy.so
    fails 2 'would replace an input' run jobs.csv --plugin easy.so --jobs easy.so
}

@test "a plug-in that no option names is warned of" {
    job_table 1,0,1,100,100
    has "$(fragsim run jobs.csv --nodes 4 --plugin easy.so 2>&1)" "easy.so is loaded but not used; choose it with --policy my-easy"
    no_warnings fragsim run jobs.csv --nodes 4 --plugin easy.so --policy my-easy
    no_warnings fragsim run jobs.csv --nodes 4 --plugin easy.so --plugin plain.so --order plain
}

@test "so is one that a study does not name" {
    local choice sweep=(fragsim sweep study.yaml --plugin easy.so --no-plots --force)
    job_table 1,0,1,100,100
    printf '%s\n' 'workload: {trace: jobs.csv}' 'nodes: 4' >plain.yaml
    cp plain.yaml study.yaml
    has "$("${sweep[@]}" 2>&1)" "easy.so is loaded but not used; choose it with 'policy: my-easy' in the study"
    for choice in 'policy: [fcfs, my-easy]' 'baseline: {policy: my-easy}' 'also: [{policy: my-easy}]'; do
        { cat plain.yaml && echo "$choice"; } >study.yaml
        no_warnings "${sweep[@]}"
    done
}

@test "a sweep runs a plug-in on threads and in shards, and knows it by its digest" {
    study 'workload: {mix: {jobs: 40}}' 'repeats: 4' 'nodes: 16' 'cores_per_node: 48' \
        'policy: [easy, my-easy]' 'fragment: [off, plain]'
    sweep=(sweep study.yaml --no-plots --plugin easy.so --plugin plain.so)
    fragsim "${sweep[@]}" --out whole --threads 4
    same "$(cells whole/runs.csv makespan policy=my-easy)" "$(cells whole/runs.csv makespan policy=easy)"
    for shard in 1/2 2/2; do fragsim "${sweep[@]}" --out parts --shard $shard; done
    fragsim "${sweep[@]}" --out parts --merge
    cmp whole/summary.csv parts/summary.csv
    same "$(jq -r '.inputs[] | select(.role == "plugin") | .name' whole/manifest.json | xargs)" "easy.so plain.so"
    same "$(fragsim "${sweep[@]}" --out whole --json | jq '.kept_runs == .runs')" true
    build examples/easy_plugin.c easy -O1
    fails 1 easy.so "${sweep[@]}" --out whole
}

@test "a study file cannot load a plug-in" {
    study 'workload: {mix: {jobs: 10}}' 'plugin: easy.so'
    fails 1 'study.yaml:2: a study file cannot load code; give --plugin' sweep study.yaml
}

@test "the manual shows the example, which builds and runs against an installation" {
    command -v pkg-config >/dev/null || missing "needs pkg-config"
    sed -n '/^\/\* easy_plugin.c/,/^const FragsimPlugin/p' "$ROOT/docs/extending.md" | cmp - "$ROOT/examples/easy_plugin.c"
    rm ./*.so
    (cd "$ROOT" && packaging/install.sh "$BUILD" "" "$BATS_TEST_TMPDIR/prefix")
    ln -s prefix/share/fragsim/examples examples
    PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig bash -ec "$(grep '^cc -shared' "$ROOT/docs/extending.md")"
    same "$(prefix/bin/fragsim run examples/small.swf --plugin easy.so --policy my-easy --jobs -)" \
        "$(fragsim run examples/small.swf --jobs -)"
}
