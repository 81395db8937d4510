#!/usr/bin/env bats
# The built-in kernels against NASA's published values, and the ceilings.
load helpers

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
# Spare each launch the search for network hardware, and each failed one a second's grace.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_odls_base_sigkill_timeout=0

setup() {
    [ -x "$BUILD/fragsim-kernels" ] || missing "built without MPI"
    cd "$BATS_TEST_TMPDIR" || return
}

# launch RANKS ARGUMENT...: writes the files out and err.
launch() {
    # Its session folder is its own, since every mpirun that ends tries to remove the shared one.
    TMPDIR=$PWD timeout 300 mpirun --oversubscribe --bind-to none -n "$1" "$BUILD/fragsim-kernels" "${@:2}" \
        >out 2>err </dev/null || { local code=$? && cat out err && return "$code"; }
}

value() {
    sed -n "s/^ $1 *= //p" out
}

# agrees NAME PUBLISHED RELATIVE_TOLERANCE
agrees() {
    near "$(value "$1")" "$2" "$(awk -v v="${2#-}" -v t="$3" 'BEGIN { print v * t }')"
}

# last_checksum_is STEP REAL IMAGINARY
last_checksum_is() {
    near "$(value "Checksum $1" | cut -d' ' -f1)" "$2" 1e-9 && near "$(value "Checksum $1" | cut -d' ' -f2)" "$3" 1e-9
}

matches_published() {
    case $1.$2 in
    ep.S) agrees "Sum X" -3.247834652034740e3 1e-8 && agrees "Sum Y" -6.958407078382297e3 1e-8 ;;
    ep.W) agrees "Sum X" -2.863319731645753e3 1e-8 && agrees "Sum Y" -6.320053679109499e3 1e-8 ;;
    ep.A) agrees "Sum X" -4.295875165629892e3 1e-8 && agrees "Sum Y" -1.580732573678431e4 1e-8 ;;
    mg.S) agrees "Residual norm" 0.5307707005734e-4 1e-8 ;;
    mg.W) agrees "Residual norm" 0.6467329375339e-5 1e-8 ;;
    mg.A) agrees "Residual norm" 0.2433365309069e-5 1e-8 ;;
    cg.S) agrees Zeta 8.5971775078648 1e-10 ;;
    cg.W) agrees Zeta 10.362595087124 1e-10 ;;
    cg.A) agrees Zeta 17.130235054029 1e-10 ;;
    ft.S) last_checksum_is 6 554.2683411902 493.2597244941 ;;
    ft.W) last_checksum_is 6 550.4159734538 523.9212247086 ;;
    ft.A) last_checksum_is 6 509.1487099959 510.7917842803 ;;
    is.S) same "$(value "Last positions")" "10 28 356 64907 65453" ;;
    is.W) same "$(value "Last positions")" "1257 11706 1039977 1043886 1048008" ;;
    is.A) same "$(value "Last positions")" "113 17532 123937 8288923 8388255" ;;
    *) false ;;
    esac
}

# verifies KERNEL CLASS RANKS...
verifies() {
    for ranks in "${@:3}"; do
        echo "$1 $2 on $ranks"
        launch "$ranks" "$1" "$2"
        matches_published "$1" "$2"
        [ "$1" = is ] || [ "$(value Operations)" != 0.000000e+00 ]
        same "$(tail -n 10 out | sed -E 's/= [0-9]+\.[0-9]{6}$/= TIME/; s/= [0-9]\.[0-9]+e\+[0-9]+$/= COUNT/')" \
            " ${1^^} Benchmark Completed.
 Class           = $2
 Time in seconds = TIME
 Total processes = $ranks
 Active processes= $ranks
 Operations      = COUNT
 Bytes moved     = COUNT
 Working set     = COUNT
 Verification    = SUCCESSFUL
 Version         = fragsim built-in"
    done
}

# refuses CODE MESSAGE RANKS ARGUMENT...: ends so, says that once, and prints no result.
refuses() {
    local code=0
    launch "${@:3}" || code=$?
    has "$(cat err)" "$2"
    same "$code" "$1"
    same "$(grep -c '^fragsim-kernels: ' err)" 1
    [ ! -s out ]
}

@test "class S verifies, and EP on any number of ranks" {
    verifies ep S 1 2 3 4
    verifies mg S 1 2 4
    verifies cg S 1 2 4
}

@test "FT and IS verify in class S, and FT on a grid that is no cube" {
    verifies ft S 1 4
    verifies is S 1 4
    verifies ft W 2
}

@test "FT and IS verify in classes S to A on 1, 2 and 4 ranks, and on more ranks than FT has planes" {
    is_thorough || skip "set FRAGSIM_SLOW_TESTS=1"
    for class in S W A; do
        verifies ft "$class" 1 2 4
        verifies is "$class" 1 2 4
    done
    verifies ft W 64
    verifies is S 64
}

@test "the counts of FT and IS follow the documented model" {
    launch 2 ft S
    # Drawing, 7 transforms of 3 axes of 64 = 4^3 points, and 6 dampings.
    agrees Operations $((64 ** 3 * (2 + 6 * 3) + 64 ** 3 * 7 * 3 * 3 * 34 / 4)) 1e-6
    agrees "Bytes moved" $((64 ** 3 * (16 + 7 * 3 * 32))) 1e-6
    agrees "Working set" $((64 ** 3 * 3 * 16)) 1e-6
    matches_published ft S
    launch 2 is S
    same "$(value Operations)" 0.000000e+00
    agrees "Bytes moved" $((10 * (16 * 2 ** 16 + 20 * 2 ** 11))) 1e-6
    agrees "Working set" $((4 * (3 * 2 ** 16 + 2 ** 11))) 1e-6
    matches_published is S
}

@test "class W verifies" {
    too_slow_to_sanitize
    for kernel in ep mg cg; do verifies "$kernel" W 2; done
}

@test "8 ranks cut every axis, and 16 outnumber MG's coarsest points and do not divide CG's rows" {
    too_slow_to_sanitize
    verifies ep S 8
    verifies mg S 8 16
    verifies cg S 8 16
}

@test "EP, MG and CG verify in classes W and A on 1, 2 and 4 ranks" {
    is_thorough || skip "set FRAGSIM_SLOW_TESTS=1"
    for class in W A; do
        for kernel in ep mg cg; do verifies "$kernel" "$class" 1 2 4; done
    done
}

@test "the counts cover all ranks, and follow the documented model" {
    launch 4 ep S
    # 13176389 of the 2^24 pairs lie in the circle.
    same "$(($(value "Pairs by ring" | tr ' ' +)))" 13176389
    agrees Operations $((9 * 2 ** 24 + 8 * 13176389)) 1e-6
    launch 4 mg W
    # A level costs two stencils, an interpolation and a restriction; coarse levels add a seventh.
    agrees Operations $((128 ** 3 * (23 + 4 * 19) + 128 ** 3 * 4 * (2 * 19 * 8 + 4 * 8 + 34) / 7)) 0.001
    agrees "Working set" $((128 ** 3 * 8 * (7 + 2 * 8) / 7)) 0.15
    launch 4 cg S
    # The matrix has 78148 elements, and is applied 26 times in each of 15 iterations.
    agrees Operations $((15 * (26 * 2 * 78148 + 25 * 11 * 1400))) 0.01
}

@test "a wrong call gets one message" {
    refuses 2 "usage: fragsim-kernels ep|mg|cg" 2
    refuses 2 "usage:" 1 ceilings S
    refuses 2 "no kernel 'bt'" 2 bt S
    refuses 2 "no class 'SW'" 2 ep SW
    refuses 2 "no class ''" 1 ep ""
}

@test "all but EP refuse a rank count that is no power of two" {
    refuses 2 "mg needs a power of two of ranks, not 3" 3 mg S
    refuses 2 "cg needs a power of two of ranks, not 3" 3 cg S
    refuses 2 "ft needs a power of two of ranks, not 3" 3 ft S
    refuses 2 "is needs a power of two of ranks, not 3" 3 is S
}

@test "memory that runs out on one rank ends them all with one message" {
    if is_sanitized; then skip "a sanitizer needs unlimited address space"; fi
    # shellcheck disable=SC2016 # for the inner shell
    refuses 1 "out of memory" 1 mg C : -n 1 sh -c 'ulimit -v 1000000 && exec "$0" mg C' "$BUILD/fragsim-kernels"
}

@test "ceilings lists the caches that it could measure, then memory and the two peaks" {
    for ranks in 1 3; do
        launch "$ranks" ceilings
        [[ $(cut -d' ' -f2 out | xargs) =~ ^(L1 )?(L2 )?(L3 )?memory\ scalar\ vector$ ]]
        # shellcheck disable=SC2016 # for awk
        silent awk 'NF != 4 || $1 != "ceiling" || !($3 + 0 > 0) || ($2 ~ /^L/) != ($4 > 0)' out
    done
}
