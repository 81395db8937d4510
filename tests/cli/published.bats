#!/usr/bin/env bats
# The KTH column of docs/published.md.
load helpers

@test "the manual's figures for KTH are fragsim's, a plain scheduler's, and near the published ones" {
    needs_shared
    cc -O2 -o published "$ROOT/bench/published.c" -lm
    gzip -dc "$SHARED"/data/swf/KTH-SP2-*.gz >log.swf
    while IFS='|' read -r row published words options; do
        # shellcheck disable=SC2086 # several words
        ours=$(fragsim run log.swf $options --json | jq .mean_bounded_slowdown)
        # shellcheck disable=SC2086
        near "$ours" "$(./published 100 $words <log.swf | cut -d' ' -f2)" 0.000001
        [ -z "$published" ] || near "$ours" "$published" 0.2
        grep -F "| $row | " "$ROOT/docs/published.md" | cut -d'|' -f3 | grep -F "$(LC_ALL=C printf '; %.2f ' "$ours")"
    done <<'END'
EASY|92.58||
Exact estimates|71.72|exact|--estimates exact
Shortest backfilled first|69.41|sjf|--backfill-order sjf
EASY++|62.86|sjf history|--backfill-order sjf --estimates history
EASY++ with increments||sjf history increments|--backfill-order sjf --estimates history --correction increments
EASY++ with doubling||sjf history doubling|--backfill-order sjf --estimates history --correction doubling
END
}
