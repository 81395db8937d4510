#!/usr/bin/env bash
# usage: audit.sh BUILD
# How often audit's interval holds the truth, and its verdicts, over TRIALS made-up trials a row.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C
fragsim=$1/fragsim
seed=0

# row NAME TRUTH SETTING...: an end that is open holds the truth. Where there is a gain, the
# promise is true, and so gives the mean over several widths.
row() {
    seed=$((seed + 104729))
    tools/synthetic-trial.sh seed=$seed apps="${TRIALS:-1000}" speedup="$2" promised="$2" "${@:3}" |
        "$fragsim" audit - --json | jq -r --arg name "$1" --argjson truth "$2" '
        def share(test): (map(select(test)) | length) * 1000 / ([length, 1] | max) | round / 10;
        def truth: if $truth == 1 then 1 else .profile_speedup end;
        .apps | map(select(.speedup_low or .speedup_high)) as $told |
        [$name, $truth, share(.speedup_low or .speedup_high),
         ($told | share((.speedup_low // 0) <= truth and (.speedup_high // infinite) >= truth)),
         ($told | share(.speedup_low > truth)),
         share(.verdict == "keep"), share(.verdict == "drop")] | @tsv' |
        awk -F'\t' '{ printf "%-44s %5.2f %8.1f %6.1f %8.1f %6.1f %6.1f\n", $1, $2, $3, $4, $5, $6, $7 }'
}

printf '%-44s %5s %8s %6s %8s %6s %6s\n' "percent of trials" truth interval holds flatters keep drop
row "200 jobs" 1.4
row "200 jobs, no gain" 1
row "200 jobs, at the threshold" 1.05
row "200 steady jobs, no gain" 1 noise=0.05
row "60 jobs" 1.4 jobs=60
row "times that vary tenfold" 1.4 noise=1.2 slack=100
row "controls that vary more" 1.4 noise=0.1 packed_noise=0.4
row "a fifth of the jobs end at once" 1.4 brief=20
row "tight limits" 1.4 slack=1.1
row "scaled limits, no gain" 1 slack=1.8 scaled=1 promised=1.6
row "arrays" 1.4 arrays=30 jobs=100 control=20
row "failures, cancellations and requeues" 1.4 failures=10 mishaps=15
row "a fifth more of the widened jobs fail" 1.4 failures=2 wide_failures=20 jobs=400
row "a third of the jobs gain 2.0, steady" 1.4 wider=2 noise=0.05
row "ranges" 1.4 range=1
row "ranges, no gain, extra nodes for fast inputs" 1 range=1 quiet=1.3
