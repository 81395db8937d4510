#!/usr/bin/env bash
# usage: install.sh BUILD DESTDIR PREFIX, or install.sh --remove DESTDIR PREFIX
# The programs lie together in libexec/fragsim, where each finds the others, so the tree may be moved.
set -euo pipefail
shopt -s nullglob
umask 022
build=$1 prefix=$3 root=$2$3
list=libexec/fragsim/installed-files

remove() {
    [ -f "$root/$list" ] || return 0
    local file files
    mapfile -t files <"$root/$list"
    for file in "${files[@]}" $list; do rm -f "$root/$file"; done
    for file in "${files[@]}"; do
        # Python would import even an empty folder of that name.
        [[ $file == */fragsim/py.typed && -d $root/${file%/*} ]] || continue
        find "$root/${file%/*}" -depth \( -name '*.pyc' -o -type d -empty \) -delete
    done
    for file in libexec/fragsim include/fragsim share/fragsim share/doc/fragsim; do
        [ ! -d "$root/$file" ] || find "$root/$file" -depth -type d -empty -delete
    done
}

# claim FILE: lists it before it is written, so that a failed install can be removed.
claim() {
    mkdir -p "$(dirname "$root/$1")"
    echo "$1" >>"$root/$list"
}

# put MODE FOLDER FILE...
put() {
    local file
    for file in "${@:3}"; do
        claim "$2/${file##*/}"
        install -m "$1" "$file" "$root/$2/"
    done
}

link() {
    claim "$2"
    ln -sfn "$1" "$root/$2"
}

# put_examples FOLDER: its files at every depth, a script staying executable.
put_examples() {
    local entry
    for entry in "$1"/*; do
        if [ ! -d "$entry" ]; then
            put "$([ -x "$entry" ] && echo 755 || echo 644)" "share/fragsim/$1" "$entry"
        elif [[ $entry != */__pycache__ ]]; then
            put_examples "$entry"
        fi
    done
}

# put_manual [COMMAND]...: its page, and those of the commands under it. One that was not built has none.
put_manual() {
    local page word words
    words=$("$build/fragsim" "$@" --help=words 2>/dev/null) || return 0
    page=share/man/man1/$(IFS=- && set -- fragsim "$@" && echo "$*").1
    claim "$page"
    "$build/fragsim" "$@" --help=man >"$root/$page"
    [[ $words == --* ]] || for word in $words; do put_manual "$@" "$word"; done
}

# Where a Python of this machine looks under the prefix, if any does.
python_folder() {
    local python
    for python in "${PYTHON:-python3}" /usr/bin/python3; do
        "$python" packaging/python_folder.py "$prefix" 2>/dev/null && return
    done
    false
}

put_python() {
    local folder=${PYTHON_FOLDER:-}
    if [ -z "$folder" ] && ! folder=$(python_folder); then
        folder=lib/python3/dist-packages
        echo "For Python, set PYTHONPATH=$prefix/$folder"
    fi
    put 644 "$folder/fragsim" python/fragsim/*.py python/fragsim/py.typed
    link "$(realpath -ms --relative-to="/$folder/fragsim" /lib/libfragsim.so.0)" "$folder/fragsim/libfragsim.so"
}

remove
[ "$build" != --remove ] || exit 0

mkdir -p "$root/libexec/fragsim"
put 755 libexec/fragsim "$build"/fragsim "$build"/fragsim-[a-z]* "$build"/libfragsim-*.so
link ../libexec/fragsim/fragsim bin/fragsim
link ../../share/fragsim/examples libexec/fragsim/examples
put 644 lib "$build/libfragsim.so.0"
link libfragsim.so.0 lib/libfragsim.so
put 644 include/fragsim include/fragsim/*.h
claim lib/pkgconfig/fragsim.pc
sed "s/@VERSION@/$("$build/fragsim" --version | cut -d' ' -f2)/" packaging/fragsim.pc >"$root/lib/pkgconfig/fragsim.pc"
put_examples examples
put 644 share/fragsim monitor/deploy/*.json
put 644 share/doc/fragsim README.md LICENSE CITATION.cff
put 644 share/doc/fragsim/docs docs/*
put_python
put_manual
claim share/bash-completion/completions/fragsim
cat packaging/completion.bash >"$root/share/bash-completion/completions/fragsim"
if [ -x "$build/fragsim-monitor" ]; then
    claim lib/systemd/system/fragsim-monitor.service
    unit=$(<monitor/deploy/fragsim-monitor.service)
    echo "${unit//\/usr\/local/"$prefix"}" >"$root/lib/systemd/system/fragsim-monitor.service"
fi
echo "Installed $root/bin/fragsim"
