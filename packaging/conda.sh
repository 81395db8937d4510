#!/usr/bin/env bash
# usage: conda.sh [NAME]
# Builds fragsim and installs it into the conda environment NAME (fragsim), without root.
# The environment is made from environment.yml, or given what it lacks if it exists.
set -euo pipefail
script=$(realpath "$0")
[ -z "${CJSON_PREFIX:-}" ] || CJSON_PREFIX=$(realpath -m "$CJSON_PREFIX")
cd "$(dirname "$script")/.."

fail() {
    echo "conda.sh: $*" >&2
    exit 1
}

# copy_cjson PREFIX: into the environment. False if that prefix has no cJSON.
copy_cjson() {
    local folder
    for folder in "$1"/{lib64,lib,"lib/$(uname -m)-linux-gnu"}; do
        [[ -e $1/include/cjson/cJSON.h && -e $folder/libcjson.so ]] || continue
        cp -P --remove-destination "$folder"/libcjson.so* "$CONDA_PREFIX/lib" || exit
        install -D -m 644 -t "$CONDA_PREFIX/include/cjson" "$1/include/cjson/cJSON.h" || exit
        return
    done
    false
}

# Unpacks the distribution's own packages into the current folder. Neither client needs root for that.
download_cjson() {
    local package
    if command -v apt-get >/dev/null; then
        # The system's lists may be stale or absent, and only root may update them.
        local apt=(apt-get -qq -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache" -o Acquire::Languages=none)
        mkdir -p lists/partial cache
        "${apt[@]}" update # Another repository may fail, so only the download decides.
        "${apt[@]}" download libcjson1 libcjson-dev || return
        for package in ./*.deb; do dpkg-deb -x "$package" . || return; done
    else
        dnf -q download --arch "$(uname -m)" cjson cjson-devel || return
        for package in ./*.rpm; do rpm2cpio "$package" | cpio -idu --quiet || return; done
    fi
}

# conda-forge has no cJSON, so the environment gets a copy of the system's.
provide_cjson() {
    if [ -n "${CJSON_PREFIX:-}" ]; then
        copy_cjson "$CJSON_PREFIX" || fail "CJSON_PREFIX is $CJSON_PREFIX, which lacks include/cjson/cJSON.h or libcjson.so"
        return
    fi
    copy_cjson /usr/local || copy_cjson /usr || {
        echo "Taking cJSON from this system's package repository"
        work=$(mktemp -d)
        trap 'rm -rf "$work"' EXIT
        (cd "$work" && download_cjson) && copy_cjson "$work/usr"
    } || [ -e "$CONDA_PREFIX/include/cjson/cJSON.h" ] ||
        fail "cJSON is not installed, and apt or dnf could not download it. Set CJSON_PREFIX to the folder that holds its include/ and lib/."
}

# The second half runs inside the environment, whose compiler looks there for headers and libraries.
if [ "${1:-}" = --inside ]; then
    provide_cjson
    make -s -j"$(nproc)" install BUILD=build/conda PREFIX="$CONDA_PREFIX"
    exit
fi

name=${1:-fragsim}
[[ $# -le 1 && $name != -* ]] || fail "usage: packaging/conda.sh [NAME]"
# A shell that has been set up for one of them may know it only as a function, and by its variable.
conda=$(type -P micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}" | sed -n 1p) || true
[ -n "$conda" ] || fail "needs micromamba, mamba or conda"

# The three programs agree on these commands, but each reads an environment file in its own way.
mapfile -t packages < <(sed -n '/^dependencies:/,$s/^  - \([^ ]*\).*/\1/p' environment.yml)
if "$conda" run --name "$name" true &>/dev/null; then verb=install; else verb=create; fi
"$conda" $verb --name "$name" --yes --quiet --override-channels --channel conda-forge "${packages[@]}"
# conda would otherwise show nothing until the build has ended.
[[ $conda == */conda ]] && live=--no-capture-output || live=
"$conda" run ${live:+"$live"} --name "$name" "$script" --inside
echo "Now run: ${conda##*/} activate $name"
