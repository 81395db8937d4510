#!/usr/bin/env bats
# calibrate on this machine's emulated nodes.
# shellcheck disable=SC2016 # the ranks' shells expand these
load helpers
load mpich

# scripted SCRIPT ARGUMENT...: calibrates a script that prints its own "time", into out.
scripted() {
    printf '%s\n' '[ "$OMPI_COMM_WORLD_RANK" = 0 ] || exit 0' \
        'nodes=$(tr "\0" "\n" </proc/$PPID/cmdline | sed -n "s/^nodes=//p")' \
        'echo >>count.$nodes; turn=$(wc -l <count.$nodes)' "$1" >script
    fragsim calibrate --command '. ./script' --app solver --time-pattern 'took (\d+[.\d]*)' \
        --no-roofline --no-plots --out out "${@:2}"
}

@test "the first command gives a profile that run and sweep take, and says what was emulated" {
    needs_mpi
    run -0 fragsim calibrate --verbose --kernels mg --class W --ranks 2 --cores-per-node 2 --extra-nodes 0,1 --repeats 3 --out out
    same "$(cells out/profile.csv nodes)" "1 1 1 2 2 2"
    same "$(cut -d, -f1-3,6-10 out/profile.csv | uniq | xargs)" \
        "app,ranks,cores_per_node,class,source,launcher,placement,emulated mg,2,2,W,built-in,local,spread/block,1"
    same "$(jq -r .kind out/runs.jsonl | uniq -c | xargs)" "1 warm-up 6 timed 2 ceilings"
    same "$(timed out 'select(.nodes == 2) | .bindings[0].cpus != .bindings[1].cpus')" "true true true"
    same "$(timed out '.mpi_share > 0 and .compute_share > 0 and .verified')" "true true true true true true"
    for words in "The nodes are emulated" "No network was crossed" "not official NPB results"; do
        has "$(cat out/report.html)" "$words"
    done
    [ "$(cells out/summary.csv shared_cores nodes=1)" = 0 ] || has "$output" "not memory contention"
    same "$(cells out/summary.csv headroom | awk '{ print NF, ($1 > 0 && $2 > 0) }')" "2 1"
    ls out/figures/{curves,counters,time_split,roofline}.svg

    printf '%s\n' job_id,submit,cores,runtime,app 1,0,2,100,mg >jobs.csv
    has "$(fragsim run --verbose jobs.csv --nodes 2 --cores-per-node 2 --profile out/profile.csv --fragment always)" what-if
    study 'workload: {mix: {jobs: 10}}' 'profile: out/profile.csv' 'cores_per_node: 2' 'nodes: [2, 3]' 'share: 100'
    has "$(fragsim sweep study.yaml --verbose --no-plots --out swept)" what-if
}

@test "the report gives each width's ceiling, headroom and remedy, and no small value reads 0" {
    cp -r "$ROOT/tests/data/results-v1/calibration" out
    sed -i '1s/$/,headroom,remedy/; 2s/$/,20,Wait./; 3s/$/,0.5,Wait./; 3s/,0.001022,/,0.000322,/' out/summary.csv
    sed -i 's/scalar,.*/scalar,330000000/' out/ceilings.csv
    fragsim plot out
    text=$(sed 's/<[^>]*>/ /g' out/report.html | tr -s ' \n' ' ')
    has "$text" "mg.S, 2 ranks 1 L3 bandwidth 51 GB/s 2.55 GB/s 20 "
    has "$text" "mg.S, 2 ranks 2 vector peak 87.9 Gflop/s 176 Gflop/s 0.5 "
    has "$text" "A headroom below 1 means"
    has "$text" "Wait. This applies to mg.S, 2 ranks, on 1 to 2 nodes."
    has "$text" " 0.000322 "
    has "$(cat out/figures/roofline.svg)" "scalar 0.33 Gflop/s"
}

@test "the headline warns if the counters prove that other work ran on the machine" {
    cp -r "$ROOT/tests/data/results-v1/calibration" out
    counter() { sed -i -E "s/^(mg,S,[^,]*,2,$1,$2,[^,]*),[^,]*/\1,$3/" out/counters.csv; }
    warning() { fragsim plot out | xargs -d '\n' | { grep -o 'machine was busy.*% or more' || echo none; }; }
    counter . node_user 0.9 && counter . node_system 0.1 && counter . cpu_share 0.4
    same "$(warning)" none # runs of a millisecond prove nothing
    sed -i 's/,0.003169,/,3,/; s/,0.001022,/,1,/' out/summary.csv
    same "$(warning)" "machine was busy, and other work took 60% or more"
    counter 2 cpu_share 0.8
    same "$(warning)" none # on one node the ranks shared a core, which explains their 0.4
}

@test "a counter that is not there is empty with a reason, never zero" {
    needs_mpi
    scripted 'sleep 0.2; echo took 1' --repeats 1
    same "$(timed out '[.counters[] | select(.absent and .mean != null)] | length')" "0 0"
    same "$(timed out '.counters.resident_mib.mean > 0')" "true true"
    same "$(timed out '.mpi_share')" "null null"
}

@test "K_s, E, their intervals and the verdict equal a hand calculation" {
    needs_mpi
    # After the warm-up, N takes 29, 30 and 31 s, and N + 1 takes 10 s three times. The logarithm
    # of K_s = 3 has the error 1 / (30 sqrt 3) = 0.019245; t for 2 degrees of freedom is 4.302653.
    scripted 'echo took 5; echo took $((nodes == 1 ? 27 + turn : 10))' --repeats 3
    same "$(cells out/profile.csv seconds)" "29 30 31 10 10 10"
    same "$(cells out/summary.csv speedup nodes=2) $(cells out/summary.csv efficiency nodes=2)" "3 1"
    near "$(cells out/summary.csv speedup_low nodes=2)" 2.76159 0.0001
    near "$(cells out/summary.csv efficiency_high nodes=2)" 1.25899 0.0001
    same "$(cells out/summary.csv verdict nodes=2)" gain
    rm -r out count.*
    same "$(scripted 'echo took $((nodes == 1 ? 27 + turn : 20))' --repeats 3 --json | jq -r '.widths[1].verdict')" loss
}

@test "--precision repeats until the interval is that narrow, or says that it gave up" {
    needs_mpi
    # N alternates between 99 and 101 s. K_s is known to 12.7% after 2 runs, 2.9% after 3, 1.8% after 4.
    script='echo took $((nodes == 1 ? 99 + turn % 2 * 2 : 40))'
    run -0 scripted "$script" --repeats 2 --precision 2% --max-repeats 3
    has "$output" "The precision of 2% was not reached"
    scripted "$script" --repeats 2 --precision 2.5%
    same "$(cells out/summary.csv runs)" "4 4"
}

@test "failed, silent and timed-out runs enter no profile, and are tried again" {
    needs_mpi
    for fault in 'echo took 1; exit 3=failed' 'echo nothing=failed' 'echo took 0=too-short' 'exec sleep 60=timed-out'; do
        timeout=60
        [ "${fault#*=}" != timed-out ] || timeout=5
        run -1 scripted "[ \$nodes = 1 ] && echo took 4 || { ${fault%=*}; }" --repeats 1 --timeout $timeout
        has "$output" "solver with 2 ranks on 2 nodes does not count"
        same "$(tail -n 1 out/failures.csv | cut -d, -f7)" "${fault#*=}"
        same "$(cells out/profile.csv nodes)" 1
    done
    scripted 'echo took 1' --repeats 1
    same "$(cells out/profile.csv seconds)" "4 1"
}

# pretend_npb VERIFICATION: a folder whose MG prints this, and exits with 0.
pretend_npb() {
    mkdir -p npb
    printf '%s\n' '#!/bin/sh' '[ "$OMPI_COMM_WORLD_RANK" = 0 ] || exit 0' 'cat <<END' ' MG Benchmark Completed.' \
        ' Class           =   W' ' Time in seconds =   0.25' ' Total processes =   2' ' Compiled procs  =   2' \
        " Verification    =   $1" END >npb/mg.W.2
    chmod +x npb/mg.W.2
}

@test "an official kernel counts by its verification, not by its exit status" {
    needs_mpi
    pretend_npb UNSUCCESSFUL
    run -1 fragsim calibrate --verbose --npb npb --kernels mg --repeats 1 --no-roofline --out out
    same "$(timed out .status)" "unverified unverified"
    has "$(cat out/report.html)" "the profile is empty"
    pretend_npb SUCCESSFUL
    fails 1 "--force" calibrate --npb npb --kernels mg --repeats 1 --no-roofline --out out
    run -0 fragsim calibrate --verbose --npb npb --kernels mg --repeats 1 --no-roofline --no-plots --out out --force
    has "$output" "NPB prints times with two decimals"
    same "$(timed out .source) $(cells out/profile.csv seconds)" "npb npb 0.25 0.25"
}

@test "a launcher holds none of the caller's files open" {
    needs_mpi
    printf '%s\n' '#!/bin/sh' 'ls -l /proc/self/fd/ >open' 'exec mpirun "$@"' >launcher
    chmod +x launcher
    PATH=$PWD:$PATH fragsim calibrate --mpirun launcher --command true --app idle --extra-nodes 0 --repeats 1 --no-roofline --no-plots \
        --out out 9>callers-lock
    never_prints callers-lock cat open
}

@test "Ctrl-C ends every rank, and running again keeps the finished runs" {
    needs_mpi
    printf '%s\n' 'echo >>turns' '[ -e go ] || [ "$(wc -l <turns)" -le 6 ] || { sleep 100 & echo $! >>stuck; wait; }' >script
    call=(fragsim calibrate --command '. ./script' --app solver --repeats 2 --no-roofline --no-plots --out out)
    env --default-signal "${call[@]}" 2>said 3>&- &
    await test -s stuck
    fails 1 "another" "${call[@]:1}"
    kill -s INT $!
    wait $! && false
    has "$(cat said)" "interrupted; the finished runs are kept"
    while read -r pid; do await has_ended "$pid"; done <stuck
    cp out/runs.jsonl before
    same "$(timed out .repeat)" "1 1"

    touch go
    printf '{"number":4,"kind":"ti' >>out/runs.jsonl
    "${call[@]}"
    same "$(head -n 3 out/runs.jsonl)" "$(cat before)"
    same "$(timed out .repeat)" "1 1 2 2"
    silent find out -name '.ranks*'
}

@test "placements are compared at each width, and --select picks one" {
    needs_mpi
    run -0 scripted 'grep -q compact /proc/$PPID/cmdline && echo took 2$turn || echo took 9.$turn' \
        --placement compact,spread --repeats 2
    has "$output" "on 2 nodes: the fastest placement is spread/block."
    same "$(cells out/summary.csv standing)" "slower slower best best"
    fails 1 "compact/block" profile out/profile.csv
    near "$(fragsim profile out/profile.csv --select placement=spread --json | jq '.[0].seconds')" 9.25 0.25
}

@test "--dry-run shows each launch in shuffled order and the node-hours, and writes nothing" {
    needs_mpi
    # The warm-up and 8 runs on 1 node, 8 on 2 nodes: 17 launches of at most an hour, 2 nodes held.
    printf '%s\n' 'kernels: [ep]' 'repeats: 3' 'timeout: 1h' 'no_roofline: true' >plan.yaml
    fragsim calibrate plan.yaml --repeats 8 --dry-run --out out >shown
    same "$(grep -c 'fragsim-kernels ep W' shown)" 17
    has "$(cat shown)" "at most 34.00 node-hours"
    order=$(grep -o ' nodes=.' shown | tail -n 16 | cut -d= -f2 | paste -d '' - - | sort -u | xargs)
    same "$order" "12 21"
    [ ! -e out ]
}

@test "a rank count that a benchmark cannot use is refused with the nearest, or left out of all" {
    fails 2 "the nearest are 4 and 8" calibrate --kernels mg --ranks 6
    fails 2 "the nearest are 4 and 9" calibrate --npb . --kernels bt --ranks 8
    needs_mpi
    run -0 fragsim calibrate --kernels all --ranks 3 --dry-run
    has "$output" "left out: cg"
    has "$output" "fragsim-kernels ep"
}

@test "all is the five built-in kernels, the default is three of them, and --npb takes the official FT" {
    fails 2 "the built-in ft cannot use 1024 ranks in class W; the most is 512" calibrate --kernels ft --ranks 1024
    fails 2 "the built-in is cannot use 2048 ranks in class D" calibrate --kernels is --class D --ranks 2048
    needs_mpi
    planned() { fragsim calibrate --dry-run --no-roofline "$@" | sed -n 's|.* -- .*/||p' | uniq | xargs; }
    same "$(planned | sed 's/fragsim-kernels //g')" "ep W cg W mg W"
    same "$(planned --kernels all | sed 's/fragsim-kernels //g')" "is W ep W cg W mg W ft W"
    mkdir npb && install /dev/null npb/ft.W.x
    same "$(planned --kernels ft --npb npb)" ft.W.x
}

@test "wrong calls and bad files are refused before any launch" {
    fails 2 "did you mean 'mg'" calibrate --kernels mgg
    fails 2 "bt is not built in" calibrate --kernels bt
    fails 2 "--command needs --app" calibrate --command true
    fails 2 "first group" calibrate --command true --app a --time-pattern 'took \d+'
    fails 2 "--hostfile" calibrate --launcher mpirun
    fails 2 "--extra-nodes" calibrate --extra-nodes 3-1
    printf 'ranks: 2\nrepeets: 3\n' >plan.yaml
    fails 1 "plan.yaml:2: unknown key 'repeets'; did you mean 'repeats'" calibrate plan.yaml
    needs_mpi
    printf 'alpha\nbeta slots=many\n' >hosts
    fails 1 "hosts:2: expected a host" calibrate --hostfile hosts
    fails 1 "has neither mg.W.x nor mg.W.2" calibrate --npb . --kernels mg
    fails 1 "too few to emulate 4096 nodes" calibrate --kernels ep --ranks 4096 --cores-per-node 1 --extra-nodes 0
    fails 1 "absent.yaml" calibrate --counters absent.yaml
    [ ! -e results ]
}

@test "without its companions, calibrate says which packages it needs" {
    cp "$BUILD/fragsim" .
    run -1 ./fragsim calibrate
    has "$output" "libopenmpi-dev"
    run -1 ./fragsim calibrate --command true --app a
    has "$output" "libhwloc-dev"
}

@test "a terminal gets a progress bar" {
    needs_mpi
    has "$(script -qec 'fragsim calibrate --command "sleep 0.3" --app a --repeats 1 --no-roofline --no-plots' /dev/null)" ETA
}

@test "a calibration of format version 1 goes on from its runs" {
    needs_mpi
    cp -r "$ROOT/tests/data/results-v1/calibration" out
    # The sample's nodes were cores, so hwloc is shown a machine that has nothing larger to offer.
    taskset -c 0 true && taskset -c 1 true || skip "needs the first two processors"
    HWLOC_SYNTHETIC='core:2 pu:1' HWLOC_THISSYSTEM=1 fragsim calibrate --kernels mg --class S --repeats 3 --no-plots --out out
    same "$(timed out .repeat)" "1 1 2 2 3 3"
    same "$(cells out/summary.csv runs)" "3 3"
}

@test "--kernels all goes on in a folder of the three kernels that it once meant" {
    needs_mpi
    call=(fragsim calibrate --class S --repeats 1 --extra-nodes 0 --no-roofline --no-plots --out out)
    "${call[@]}" --kernels ep,cg,mg
    cp out/runs.jsonl before
    run -0 "${call[@]}" --kernels all
    has "$output" "out was begun without ft and is"
    cmp before out/runs.jsonl
    same "$("${call[@]}" --kernels all --force --dry-run | grep -oE 'fragsim-kernels [a-z]+' | sort -u | cut -d' ' -f2 | xargs)" "cg ep ft is mg"
}

@test "a failed launch is put down to its cause, and not to a warning before it" {
    needs_mpi
    run -1 scripted '[ $nodes = 1 ] && echo took 1 && exit
        echo "Warning: no locale"; echo "cannot open in.dat" >&2; exit 3' --repeats 1
    same "$(timed out '.reason | values')" "it ended with status 3: cannot open in.dat"
}

@test "with MPICH, the kernels verify, and each rank is bound and timed" {
    as_if_built_with_mpich
    HYDRA_BINDING=user:0,0 fragsim calibrate --kernels ep --class S --repeats 1 --no-roofline --no-plots --out out
    same "$(cells out/profile.csv nodes)" "1 2"
    same "$(timed out '.verified and .mpi_share > 0 and .compute_share > 0')" "true true"
    same "$(timed out 'select(.nodes == 2) | .bindings[0].cpus != .bindings[1].cpus')" true
    PATH=${PATH#*:} fails 1 "--force" calibrate --kernels ep --class S --repeats 1 --no-roofline --out out
}

@test "--mpirun names the program's launcher, and under another MPI's no run counts" {
    needs_mpich
    mpicc.mpich -o program "$ROOT/tests/data/mpi/neighbours.c"
    call=(calibrate --command ./program --app a --extra-nodes 0 --repeats 1 --no-roofline --no-plots)
    fragsim "${call[@]}" --mpirun mpirun.mpich --out right
    same "$(timed right .status)" ok
    run -1 fragsim "${call[@]}" --out wrong
    has "$output" "each rank ran as a program of its own; was it built with another MPI"
    same "$(timed wrong .status)" failed
    fails 1 "--mpirun is 'mpirun.absent'" "${call[@]}" --mpirun mpirun.absent
}

@test "under MPICH's mpirun, a failure names its cause, and neither a timeout nor kill -9 leaves a rank" {
    needs_mpich
    call=(fragsim calibrate --mpirun mpirun.mpich --app a --extra-nodes 0 --repeats 1 --no-roofline --no-plots)
    run -1 "${call[@]}" --command 'echo "no deck"; exit 3' --out failed
    has "$(timed failed .reason)" "after printing: no deck"
    run -1 "${call[@]}" --command 'echo $$ >>late; exec sleep 100' --timeout 1 --out timed-out
    same "$(timed timed-out .status)" timed-out
    "${call[@]}" --command 'echo $$ >>started; exec sleep 100' --out killed 3>&- &
    await test -s started
    kill -9 $!
    touch late
    while read -r pid; do await has_ended "$pid"; done < <(cat late started)
}
