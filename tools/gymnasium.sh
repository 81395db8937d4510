#!/usr/bin/env bash
# Debian has no Gymnasium. This takes conda-forge's, which is plain Python and works with Debian's NumPy, and puts
# it in build/gymnasium for the tests and the type checker. Without it they skip what needs it, and say so.
set -euo pipefail
cd "$(dirname "$0")/.."
[ ! -d build/gymnasium ] || exit 0

mkdir -p build
work=$(mktemp -d build/gymnasium.XXXXXX)
trap 'rm -rf "$work"' EXIT

if command -v micromamba >/dev/null && micromamba create --yes --quiet --prefix "$PWD/$work/conda" --no-deps \
    --override-channels -c conda-forge 'gymnasium=1.3' farama-notifications cloudpickle; then
    mkdir "$work/packages"
    find "$work/conda" -type d \( -name gymnasium -o -name farama_notifications -o -name cloudpickle \) -prune \
        -exec cp -rL -t "$work/packages" {} +
    mv -T "$work/packages" build/gymnasium
else
    echo "Gymnasium could not be installed with micromamba. Going on without it." >&2
fi
