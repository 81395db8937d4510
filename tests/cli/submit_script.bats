#!/usr/bin/env bats
# job_submit.lua under each plain Lua that is installed.
load helpers

luas() {
    command -v lua5.1 lua5.4 >/dev/null || missing "no lua5.1 or lua5.4"
    mapfile -t LUAS < <(command -v lua5.1 lua5.2 lua5.3 lua5.4)
}

@test "the script's unit tests pass" {
    luas
    for lua in "${LUAS[@]}"; do
        run -0 "$lua" "$ROOT/tests/lua/test_job_submit.lua"
        has "$output" "checks, 0 failed"
    done
}

@test "its patterns match what the shell's do" {
    luas
    for lua in "${LUAS[@]}"; do
        "$lua" "$ROOT/tests/lua/random_globs.lua" >cases
        (($(grep -c '1$' cases) > 400))
        # shellcheck disable=SC2016 # for the inner shell, which is quicker without bats's traps
        LC_ALL=C silent bash -c 'while read -r glob name verdict; do
            case $name in $glob) ;; *) false ;; esac
            (($? != verdict)) || echo "$glob $name $verdict"; done <cases'
    done
}

@test "the limits of a user's only QOS become the account's, since Slurm 22.05 does not name that QOS" {
    luas
    mkdir limits
    printf '%s\n' 'Name|Priority|UsageFactor|MaxTRES' 'normal|0|1|' 'small|0|1|node=2' >limits/qos.txt
    printf '%s\n' 'Cluster|Account|User|Share|QOS|Def QOS' 'c|root||1|normal|' 'c| confined||1|normal|' \
        'c|  confined|ann|1|small|' 'c| free||1|normal|' 'c|  free|ann|1|normal,small|' >limits/associations.txt
    fragsim deploy --profile "$ROOT/examples/centre/profile.csv" --nodes 48 --cores-per-node 64 --slurm-limits limits --out out
    same "$("${LUAS[0]}" -e 'local accounts = dofile("out/job_submit.lua").settings.limits.accounts
        print(accounts.confined.nodes .. " " .. tostring((accounts.free or {}).nodes))')" "2 nil"
}
