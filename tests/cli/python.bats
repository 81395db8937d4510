#!/usr/bin/env bats
# The Python package's examples, its manual and the ways to install it. tests/python has the rest.
load helpers

python_here() {
    "$ROOT/tools/python.sh" "$BUILD" "$@"
}

# check_examples PYTHON FOLDER: each figure that has a command is that command's.
check_examples() {
    local log=$2/small.swf
    "$1" "$2/python/width_rule.py" >widths
    same "$(awk '$1 == "always" { print $2, $3 }' widths)" \
        "$(fragsim run "$log" --cores-per-node 8 --fragment always --json | jq -r '"\(.fragmented) \(.mean_turnaround | round)"')"
    grep -qE '^by load +[1-9]' widths
    "$1" "$2/python/search_weights.py" >weights
    read -r slowdown _ order < <(grep 'log(estimate)' weights)
    middle=$(awk '!/^;/ && ++jobs == 500 { print $2 }' "$log")
    near "$slowdown" "$(fragsim run "$log" --from "$middle" --order "$order" --json | jq .mean_bounded_slowdown)" 0.005
    same "$(head -c 4 weights.png | tail -c 3)" PNG
}

# check_plugin PREFIX
check_plugin() {
    local examples=$1/share/fragsim/examples
    cc -shared -fPIC -I"$1/include" -o easy.so "$examples/easy_plugin.c"
    "$1/bin/fragsim" run "$examples/small.swf" --plugin ./easy.so --policy my-easy --jobs - |
        cmp - <(fragsim run "$examples/small.swf" --jobs -)
}

@test "the examples run from an installed tree that was moved, and uninstalling removes their bytecode" {
    too_slow_to_sanitize
    (cd "$ROOT" && packaging/install.sh "$BUILD" "$BATS_TEST_TMPDIR/stage" /opt/tools) >said
    has "$(cat said)" PYTHONPATH=/opt/tools/lib/python3/dist-packages
    mv stage/opt/tools moved
    [ -f moved/lib/python3/dist-packages/fragsim/py.typed ]
    PYTHONDONTWRITEBYTECODE='' PYTHONPATH=$PWD/moved/lib/python3/dist-packages check_examples python3 moved/share/fragsim/examples
    [ -d moved/lib/python3/dist-packages/fragsim/__pycache__ ]
    "$ROOT/packaging/install.sh" --remove "$PWD" /moved
    silent find moved ! -type d -o -name 'fragsim*'
}

@test "the manual's Python runs" {
    too_slow_to_sanitize
    ln -s "$ROOT/examples" examples
    sed -n '/^\x60\{3\}python/,/^\x60\{3\}$/{/^\x60/!p}' "$ROOT/docs/python.md" >manual.py
    [ -d "$ROOT/build/gymnasium" ] || sed -i '/^from fragsim.gym/,$d' manual.py
    python_here -W error::UserWarning manual.py >said
    near "$(head -n 1 said)" "$(fragsim run examples/small.swf --cores-per-node 8 --fragment adaptive --json | jq .mean_wait)" 0
}

@test "the three examples run from the Debian package" {
    is_thorough || skip "packs every program; set FRAGSIM_SLOW_TESTS=1"
    ! is_sanitized || skip "a sanitized build is not packed"
    mkdir copy && cp -a "$BUILD"/{fragsim,fragsim-job,lib*.so*} copy
    (cd "$ROOT" && packaging/deb.sh "$BATS_TEST_TMPDIR/copy" 9.9)
    dpkg-deb -x copy/fragsim_9.9_*.deb unpacked
    PYTHONPATH=$PWD/unpacked/usr/lib/python3/dist-packages check_examples /usr/bin/python3 unpacked/usr/share/fragsim/examples
    check_plugin unpacked/usr
}

@test "pip installs the last commit with no index, and the three examples run" {
    is_thorough || skip "compiles the whole tree; set FRAGSIM_SLOW_TESTS=1"
    ! is_sanitized || skip "pip makes its own build"
    python3 -m venv env || skip "needs python3-venv"
    env -u MAKEFLAGS -u BUILD env/bin/pip install --no-index --no-cache-dir "git+file://$ROOT"
    check_examples env/bin/python env/share/fragsim/examples
    check_plugin env
    env/bin/pip uninstall --yes fragsim
    silent find env ! -type d -path '*fragsim*' ! -path "env/bin/*"
}
