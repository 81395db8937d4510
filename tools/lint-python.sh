#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")/.."
mapfile -t sources < <(find python packaging bench examples tests -name '*.py' | sort)

echo "flake8"
flake8 "${sources[@]}"

echo "mypy"
if [ ! -d build/gymnasium ]; then
    echo "Without Gymnasium (tools/gymnasium.sh), the files that import it are skipped."
    mapfile -t sources < <(grep -LE '^ *(import|from) (gymnasium|fragsim\.gym)' "${sources[@]}")
fi
PYTHONPATH=build/gymnasium mypy --strict --cache-dir build/mypy "${sources[@]}"
