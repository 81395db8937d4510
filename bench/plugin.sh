#!/usr/bin/env bash
# usage: plugin.sh BUILD
# What EASY costs as the example plug-in, over the built-in one.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=bench/common.sh
source bench/common.sh "$1"

cc -shared -fPIC -O2 -Iinclude examples/easy_plugin.c -o "$work/easy.so"
for name in SDSC-BLUE CEA-Curie; do
    unpack "$name" || continue
    built_in=("$fragsim" run "$work/log.swf")
    plugin=("${built_in[@]}" --plugin "$work/easy.so" --policy my-easy)
    cmp <("${plugin[@]}" --jobs - 2>/dev/null) <("${built_in[@]}" --jobs - 2>/dev/null)
    verdict "$name, EASY as a plug-in over the built-in one" "$(ratio 15 "${plugin[@]}" -- "${built_in[@]}")" at-most 3
done
