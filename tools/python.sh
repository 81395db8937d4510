#!/usr/bin/env bash
# usage: python.sh BUILD ARGUMENT...
# Runs Python with a build's package. That is $PYTHON, or else the system's, for which apt installs pandas.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd) build=$(cd "$1" && pwd)
export PYTHONPATH=$build/python:$root/build/gymnasium

# ASan must be loaded first, and would report what the interpreter itself never frees.
asan=$(ldd "$build/libfragsim.so" | awk '/libasan/ { print $3 }')
[ -z "$asan" ] || export LD_PRELOAD=$asan ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0

exec "${PYTHON:-$(PATH=/usr/bin:$PATH && command -v python3)}" "${@:2}"
