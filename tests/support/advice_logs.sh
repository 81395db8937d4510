# shellcheck shell=bash
# Made-up sites for `advise`, each known by its seed, and what `run` alone says of them.
# The caller sets $fragsim.

# Awk's own rand() differs between its versions. This is Park and Miller's.
ADVICE_DRAWS='
    function draw() { state = state * 48271 % 2147483647; return state / 2147483647 }
    function seed_draws(seed, i) { state = seed * 7919 + 1; for (i = 0; i < 10; i++) draw() }'

# poisson_jobs SEED JOBS NODES CORES LOAD: jobs of ten minutes to eight hours on up to a quarter of the machine.
poisson_jobs() {
    awk -v seed="$1" -v jobs="$2" -v nodes="$3" -v cores="$4" -v offered="$5" "$ADVICE_DRAWS"'
        BEGIN {
            seed_draws(seed)
            for (i = 1; i <= jobs; i++) {
                width[i] = int((nodes / 4 + 1) ^ draw())
                time[i] = int(600 * 48 ^ draw())
                area += width[i] * time[i]
            }
            print "job_id,submit,cores,runtime,estimate"
            for (i = 1; i <= jobs; i++) {
                now -= log(draw()) * area / jobs / nodes / offered
                printf "%d,%d,%d,%d,%d\n", i, now, width[i] * cores, time[i], 1800 * (int(time[i] * (1 + 3 * draw()) / 1800) + 1)
            }
        }'
}

# made_up_profile SEED CORES: three apps, whose first quarter more nodes gains from 15 to 75%, and the next less and less.
made_up_profile() {
    awk -v seed="$1" -v cores="$2" "$ADVICE_DRAWS"'
        BEGIN {
            seed_draws(seed + 1000000)
            print "app,ranks,cores_per_node,nodes,seconds"
            split("4 5 6 8", nodes, " "); split("0 1 1.6 2", gains, " ")
            for (app = 1; app <= 3; app++) {
                gain = 0.15 + 0.6 * draw()
                for (i = 1; i <= 4; i++) printf "app%d,%d,%d,%d,%.2f\n", app, 4 * cores, cores, nodes[i], 1000 / (1 + gain * gains[i])
            }
        }'
}

# made_up_site SEED FOLDER: writes log.csv, with the waits of an EASY replay, and profile.csv, and sets $site to the options
# that describe them. The moduli share no factor, so that all combinations of model, size, load and length occur.
made_up_site() {
    local seed=$1 folder=$2 sizes=(32 48 64 128 256) loads=(0.5 0.6 0.65 0.7 0.75 0.8 0.85) lengths=(1500 3000 6000)
    local nodes=${sizes[seed % 5]} load=${loads[seed % 7]} jobs=${lengths[seed % 3]} cores=$((8 << seed / 4 % 3))
    site=(--nodes "$nodes" --cores-per-node "$cores" --profile "$folder/profile.csv")
    made_up_profile "$seed" "$cores" >"$folder/profile.csv"
    if ((seed % 2)); then
        poisson_jobs "$seed" "$jobs" "$nodes" "$cores" "$load"
    else
        "${fragsim:?}" generate lublin --seed "$seed" --jobs "$jobs" --nodes "$nodes" --cores-per-node "$cores" --load "$load"
    fi | awk -F, -v OFS=, -v seed="$seed" -v exact=$((seed / 2 % 2)) "$ADVICE_DRAWS"'
        NR == 1 { seed_draws(seed + 2000000); print $0, "app,user,account"; next }
        { if (exact) $5 = $4; user = int(20 * draw()); app = int(4 * draw()); print $0, app ? "app" app : "", "u" user, "a" user % 4 }
    ' >"$folder/unrun.csv"
    "$fragsim" run "$folder/unrun.csv" "${site[@]}" --jobs "$folder/off.csv" >/dev/null
    awk -F, 'NR == FNR { wait[$1] = $10; next } { print $0 "," (FNR == 1 ? "wait" : wait[$1]) }' \
        "$folder/off.csv" "$folder/unrun.csv" >"$folder/log.csv"
}

# truly_gains FOLDER: on the last site made, plain `always` shortens the mean turnaround by 10% or more, and lengthens neither the
# mean wait nor the mean turnaround of any account, of any of the five groups by width, or of the jobs that it widens or leaves.
truly_gains() {
    "$fragsim" run "$1/unrun.csv" "${site[@]}" --fragment always --limit-rule kept --jobs "$1/on.csv" >/dev/null 2>&1
    awk -F, -v nodes="${site[1]}" '
        function add(group) { wait[group] += $10 - old_wait[$1]; turnaround[group] += $11 - old_turnaround[$1] }
        FNR == 1 { next }
        NR == FNR { old_wait[$1] = $10; old_turnaround[$1] = $11; width[$1] = $15; before += $11; next }
        {
            n = width[$1]
            after += $11
            add($20); add($16 ? "widened" : "left")
            add((n > 1) + (n > nodes / 16) + (n > nodes / 4) + (n > nodes / 2))
        }
        END {
            for (group in wait) harms += wait[group] > 0 || turnaround[group] > 0
            exit harms || after > 0.9 * before
        }' "$1/off.csv" "$1/on.csv"
}

# verdict_on FOLDER [OPTION]...: what `advise` says of the last site made.
verdict_on() {
    "$fragsim" advise "$1/log.csv" "${site[@]}" --json "${@:2}" 2>/dev/null | jq -er .verdict
}
