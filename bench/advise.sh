#!/usr/bin/env bash
# usage: advise.sh BUILD [LOGS_OF_EACH_KIND]
# How often `advise` says `adopt` where it should not and where it should, and how long it takes on a large log.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=bench/common.sh
source bench/common.sh "$1"
# shellcheck source=tests/support/advice_logs.sh
source tests/support/advice_logs.sh
count=${2:-200}

# percent VERDICT FILE
percent() {
    awk -v wanted="$1" '{ found += $1 == wanted } END { print 100 * found / NR }' "$2"
}

gaining=0
for ((seed = 1; seed <= count || gaining < count; seed++)); do
    made_up_site "$seed" "$work"
    ((seed > count)) || verdict_on "$work" --speedup-scale 0 >>"$work/futile"
    if ((gaining < count)) && truly_gains "$work"; then
        verdict_on "$work" >>"$work/gaining"
        gaining=$((gaining + 1))
    fi
done
verdict "advise, $count logs that gain nothing: % adopt" "$(percent adopt "$work/futile")" at-most 5
figure "advise, the same: % trial" "$(percent trial "$work/futile")"
verdict "advise, $count logs that gain 10% or more: % adopt" "$(percent adopt "$work/gaining")" at-least 80
for other in trial keep unknown; do
    figure "advise, the same: % $other" "$(percent $other "$work/gaining")"
done

TIMEFORMAT='%R %U %S'
if unpack SDSC-BLUE; then
    { time "$fragsim" advise "$work/log.swf" --nodes 144 --cores-per-node 8 --threads 2 --out "$work/advice" >/dev/null 2>&1; } 2>"$work/time"
    verdict "SDSC-BLUE, advise on two threads: seconds" "$(awk '{ print $1 }' "$work/time")" at-most 60
    figure "SDSC-BLUE, advise: CPU seconds" "$(awk '{ print $2 + $3 }' "$work/time")"
fi
