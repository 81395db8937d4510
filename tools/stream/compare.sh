#!/usr/bin/env bash
# usage: compare.sh FOLDER, with fragsim on the PATH
# Holds what record.sh left in the folder against the simulation, and fragsim audit against the true profile.
# Fails if a simulated gain misses the real one by more than 5%, or if the audit is wrong.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cd "$1"
tolerance=5

# real MODE: the mean turnaround and the makespan.
real() {
    fragsim convert "sacct-$1.txt" - --output-format csv --timezone UTC 2>/dev/null | awk -F, '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        NR == 2 { first = $at["submit"] }
        { stay = $at["wait"] + $at["runtime"]; sum += stay; if ($at["submit"] + stay > last) last = $at["submit"] + stay }
        END { print sum / (NR - 1), last - first }'
}

# simulated MODE: the same. All that it takes from Slurm is which jobs the script drew as controls.
simulated() {
    local options=()
    [ "$1" = off ] || options=(--fragment "$1" --limit-rule kept --true-profile "$here/true-profile.csv")
    awk -F, -v OFS=, 'FNR == NR { if (/did=control/) is_control[$0 + 0] = 1; next } $1 in is_control { $6 = "control" } 1' \
        "sacct-$1.txt" stream.csv |
        fragsim run - --cluster "$here/cluster.yaml" --policy slurm --profile "$here/profile.csv" "${options[@]}" --json 2>/dev/null |
        jq -er '"\(.mean_turnaround) \(.makespan)"'
}

compare_gains() {
    local mode real simulated
    for mode in off always range; do
        real=$(real "$mode") && simulated=$(simulated "$mode") && echo "$mode $real $simulated"
    done | awk -v tolerance="$tolerance" '
        BEGIN { name[2] = "turnaround"; name[3] = "makespan"
                printf "%-7s %-10s %8s %10s %10s %10s %7s\n", "Mode", "Measure", "Real", "Simulated", "Real gain", "Simulated", "Error" }
        { for (i = 2; i <= 3; i++) {
              printf "%-7s %-10s %6.1f s %8.1f s", $1, name[i], $i, $(i + 2)
              if ($1 == "off") { real_off[i] = $i; simulated_off[i] = $(i + 2); print ""; continue }
              real = real_off[i] / $i; simulated = simulated_off[i] / $(i + 2); error = 100 * (simulated / real - 1)
              printf " %10.3f %10.3f %+6.1f%%\n", real, simulated, error
              if (error > tolerance || -error > tolerance) missed = 1 } }
        END { missed = missed || NR != 3
              printf "\nThe simulated gains are %swithin %d%% of the real ones.\n\n", missed ? "NOT " : "", tolerance; exit missed }'
}

# audited MODE: each width that the audit could time, beside the truth.
audited() {
    fragsim audit "sacct-$1.txt" --profile "$here/profile.csv" --json |
        jq -r --arg mode "$1" '(.apps | map({(.app): .verdict}) | add) as $verdicts | .widths[] | select(.speedup_low and .speedup_high) |
            [$mode, .app, .base_nodes, .nodes, .speedup, .speedup_low, .speedup_high, $verdicts[.app]] | join(",")'
}

# Only always is judged: under range, chance decides whether enough jobs get each width.
compare_audits() {
    { audited always && audited range; } | awk -F, -v apps="$(($(wc -l <"$here/app-map.csv") - 1))" '
        FNR == NR { seconds[$1, $4] = $5; next }
        FNR == 1 { printf "%-7s %-9s %5s %9s %20s  %s\n", "Mode", "App", "Nodes", "True gain", "Audited (95%)", "Verdict" }
        { truth = seconds[$2, $3] / seconds[$2, $4]
          is_right = $6 <= truth && truth <= $7 && $8 == (truth > 1 ? "keep" : "drop")
          printf "%-7s %-9s %5d %9.2f %5.2f (%.2f to %.2f)  %s%s\n", $1, $2, $4, truth, $5, $6, $7, $8, is_right ? "" : " (missed)"
          right += $1 == "always" && is_right }
        END { printf "\nUnder always, the audit is right for %d of %d apps.\n", right, apps; exit right != apps }' "$here/true-profile.csv" -
}

status=0
compare_gains || status=1
compare_audits || status=1
exit "$status"
