#!/usr/bin/env bash
# usage: python.sh BUILD
# What driving a replay of SDSC-BLUE from Python costs.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=bench/common.sh
source bench/common.sh "$1"

unpack SDSC-BLUE || exit 0
tools/python.sh "$1" -W ignore bench/python_speed.py "$fragsim" "$work/log.swf" "${ROUNDS:-11}" |
    while IFS='|' read -r name value side target; do
        if [ -n "$side" ]; then verdict "$name" "$value" "$side" "$target"; else figure "$name" "$value"; fi
    done
