#!/usr/bin/env bash
# usage: published.sh BUILD
# Prints our figures of docs/published.md.
set -euo pipefail
# shellcheck source=bench/common.sh
. "$(dirname "$0")/common.sh"
gcc -O2 -o "$work/published" "$(dirname "$0")/published.c" -lm

# slowdown WORD...: by the plain scheduler.
slowdown() {
    "$work/published" "$cores" "$@" <"$work/log.swf" | cut -d' ' -f2
}

for machine in KTH-SP2:100 CTC-SP2:338 SDSC-BLUE:1152 CEA-Curie:80640; do
    unpack "${machine%:*}" || continue
    cores=${machine#*:}
    printf '%-24s %10s %10s %12s\n' "${machine%:*}" fragsim plain "their rules"
    while IFS='|' read -r name words options; do
        # shellcheck disable=SC2086 # several words
        printf '  %-22s %10.4f %10.4f %12.4f\n' "$name" \
            "$("$fragsim" run "$work/log.swf" --nodes "$cores" $options --json 2>/dev/null | jq .mean_bounded_slowdown)" \
            "$(slowdown $words)" "$(slowdown $words events quiet seconds filter)"
    done <<'END'
EASY||
Exact estimates|exact|--estimates exact
Shortest first|sjf|--backfill-order sjf
EASY++|sjf history|--backfill-order sjf --estimates history
EASY++, increments|sjf history increments|--backfill-order sjf --estimates history --correction increments
EASY++, doubling|sjf history doubling|--backfill-order sjf --estimates history --correction doubling
END
    [ "${machine%:*}" = CEA-Curie ] || continue
    figure "EASY with: events" "$(slowdown events)"
    figure "Shortest first with: events" "$(slowdown sjf events)"
    for rules in events quiet seconds 'events quiet' 'events seconds' 'quiet seconds'; do
        # shellcheck disable=SC2086 # several words
        figure "EASY++ with: $rules" "$(slowdown sjf history $rules)"
    done
done
