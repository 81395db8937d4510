#!/usr/bin/env bats
# calibrate --import, which needs no MPI.
load helpers

# output SECONDS [ACTIVE [VERIFICATION]]: the end of what MG prints on 512 ranks.
output() {
    printf ' %s\n' 'iter 1' 'MG Benchmark Completed.' 'Class           =    D' "Time in seconds =  $1" \
        'Total processes =  512' "Active processes=  ${2:-512}" "Verification    =  ${3:-SUCCESSFUL}"
}

@test "imported outputs give the study's coefficients, and several in a file are repeats" {
    { output 35.80 && output 36.00; } >11.out
    output 31.47 | sed 's/$/\r/' | gzip >12.out.gz
    run -0 fragsim calibrate --verbose --import 11=11.out --import 12=12.out.gz --cores-per-node 48 --out out
    has "$output" "The runs were imported"
    same "$(cells out/profile.csv seconds)" "35.8 36 31.47"
    near "$(fragsim profile out/profile.csv --json | jq '.[0].speedup')" 1.141 0.0005
    near "$(cells out/summary.csv efficiency nodes=12)" 0.050 0.0005
}

@test "an output that proves nothing is refused with its line, and nothing is written" {
    output 1.00 >good.out
    while IFS='|' read -r arguments reason; do
        # shellcheck disable=SC2086 # several words
        output $arguments >bad.out
        fails 1 "bad.out:2: $reason" calibrate --import 11=good.out --import 12=bad.out --cores-per-node 48
    done <<'END'
1.00 256|mg had 256 active of 512 ranks
1.00 512 UNSUCCESSFUL|mg did not verify
0.00|mg class D printed a time of 0.00 s, too short
END
    echo 'Segmentation fault' >bad.out
    fails 1 "bad.out:1: no 'Benchmark Completed' line" calibrate --import 11=bad.out --cores-per-node 48
    fails 1 "add --import 11=FILE" calibrate --import 12=good.out --cores-per-node 48
    fails 1 "from 11 to 512 nodes, not 10" calibrate --import 10=good.out --cores-per-node 48
    fails 2 "expected NODES=FILE" calibrate --import good.out --cores-per-node 48
    fails 2 "needs --cores-per-node" calibrate --import 11=good.out
    [ ! -e results ]
}

@test "a run that does not count costs only itself, and is recorded" {
    run -0 fragsim calibrate --verbose --cores-per-node 4 --import "1=$ROOT/tests/data/mpi/npb-one-zero.out" --out out
    has "$output" "npb-one-zero.out:9: this run does not count: mg class S printed a time of 0.00 s"
    same "$(cells out/profile.csv app) $(cells out/profile.csv seconds)" "cg 0.8"
    same "$(timed out '[.app, .status, .seconds]')" '["cg","ok",0.8] ["mg","too-short",null]'
    has "$(cat out/failures.csv)" too-short

    { output 9.00 512 UNSUCCESSFUL && output 35.80; } >11.out
    run -0 fragsim calibrate --verbose --import 11=11.out --cores-per-node 48 --no-plots --out mixed
    same "$(timed mixed .status), $(cells mixed/profile.csv seconds)" "unverified ok, 35.8"
}

@test "real outputs of NPB 3.3 and 3.4 are imported, or refused for the right reason" {
    needs_shared
    while read -r name expected; do
        if fragsim calibrate --import "1=$SHARED/data/npb/$name.out" --cores-per-node 2048 --no-plots \
            --out "$name" >/dev/null 2>said; then
            same "$(cells "$name/profile.csv" app) $(cells "$name/profile.csv" seconds)" "$expected"
        else
            has "$(cat said)" "$expected"
        fi
    done <<'END'
bt.B.2-3.4-inactive-ranks 1 active of 2 ranks
ep.A.8-3.3.1 ep 2.51
five.W.2-3.4.2 cg ep ft is mg 0.56 1.42 0.51 0.1 0.34
ft.A.1056-3.3.1-unsuccessful did not verify
ft.S.2-3.4.2 ft 0.05
is.C.32-3.3.1 is 12.81
local-ft.S.np3 did not verify
local-mg.S.np3 2 active of 3 ranks
lu.B.1024-3.3.1 lu 4.36
sp.B.1024-3.3.1 sp 2.77
END
}
