#!/usr/bin/env bash
# usage: formulas.sh BUILD
# What an order costs as a formula, over a built-in one.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=bench/common.sh
source bench/common.sh "$1"

# cost ROUNDS FORMULA NAME
cost() {
    ratio "$1" "$fragsim" run "$work/log.swf" --order "$2" -- "$fragsim" run "$work/log.swf" --order "$3"
}

waiting='-(wait / estimate) ^ 3 * nodes'
if unpack SDSC-BLUE; then
    verdict "SDSC-BLUE: 'nodes * estimate' over saf" "$(cost 5 'nodes * estimate' saf)" at-most 3
    verdict "SDSC-BLUE: a formula of logarithms and roots over saf" \
        "$(cost 5 'abs(log10(estimate) - 3) * sqrt(cores) + log(1 + submit)' saf)" at-most 3
    figure "SDSC-BLUE: 'usage' over fairshare" "$(cost 3 usage fairshare)"
    figure "SDSC-BLUE: wfp as a formula over wfp" "$(cost 3 "$waiting" wfp)"
fi
tools/synthetic-swf.sh 100000 1024 3 1 >"$work/log.swf"
figure "a growing queue: 'nodes * estimate' over saf" "$(cost 3 'nodes * estimate' saf)"
