#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031 # each test sets its own PATH
# Installing, packing, manual pages and completion.
load helpers

install_into() {
    (cd "$ROOT" && packaging/install.sh "$BUILD" "$@")
}

@test "an installed tree works where it is moved to, and uninstalling leaves only what was there" {
    too_slow_to_sanitize
    mkdir -p "stage dir/opt/bin" && echo mine >"stage dir/opt/bin/other"
    install_into "$PWD/stage dir" /opt
    grep -qx 'ExecStart=/opt/bin/fragsim monitor .*' "stage dir/opt/lib/systemd/system/fragsim-monitor.service"
    cp -a "stage dir/opt" moved
    diff -r -x __pycache__ "$ROOT/examples" moved/share/fragsim/examples
    make -s -C "$ROOT" uninstall DESTDIR="$PWD/stage dir" PREFIX=/opt
    same "$(find "stage dir" ! -type d -o -name '*fragsim*')" "stage dir/opt/bin/other"
    PATH=$PWD/moved/bin:${PATH#*:}
    eval "$(fragsim run --help | sed -n 's/^For their files: //p')"
    fragsim sweep examples/log.yaml --out out
    [ -s out/figures/gantt.svg ]
    fragsim stats examples/samples.csv
    needs_mpi
    fragsim calibrate --kernels ep --class S --repeats 2 --no-roofline --no-plots --out measured
    [ -s measured/profile.csv ]
}

@test "every command has a manual page that formats without a warning, and names each option" {
    too_slow_to_sanitize
    command -v groff >/dev/null || missing "needs groff"
    install_into "$PWD" /usr
    for command in "" run calibrate job "job submit" monitor; do
        page=usr/share/man/man1/fragsim${command:+-}${command// /-}.1
        # shellcheck disable=SC2086 # a command may be two words
        for word in $(fragsim $command --help=words); do grep -qF -- "${word//-/\\-}" "$page"; done
    done
    for page in usr/share/man/man1/*; do silent groff -man -Tascii -ww -z "$page"; done
}

completed() {
    # shellcheck source=packaging/completion.bash
    source "$ROOT/packaging/completion.bash"
    COMP_WORDS=(fragsim "$@") COMP_CWORD=$# COMPREPLY=()
    _fragsim fragsim
    echo "${COMPREPLY[*]}"
}

@test "bash completes commands, options and choices, and leaves files to the shell" {
    same "$(completed in)" "inspect indicators"
    same "$(completed job s)" "submit status serve"
    same "$(completed run log.swf --pol)" --policy
    same "$(completed run log.swf --policy f)" "fcfs first-fit"
    same "$(completed run --sharing = c)" cores
    same "$(completed job submit --dry)" --dry-run
    silent completed run --out ''
    silent completed nonsense ''
}

@test "the Debian package holds the programs, and needs their libraries" {
    too_slow_to_sanitize
    command -v dpkg-shlibdeps >/dev/null || missing "needs dpkg-dev"
    mkdir copy && cp "$BUILD"/fragsim "$BUILD"/fragsim-job "$BUILD"/lib*.so* copy
    (cd "$ROOT" && DPKG_DEB_COMPRESSOR_TYPE=none packaging/deb.sh "$BATS_TEST_TMPDIR/copy" 9.9)
    for needed in libcjson1 libyajl2 libsqlite3-0 gnuplot-nox; do has "$(dpkg-deb -f copy/fragsim_9.9_*.deb Depends)" $needed; done
    dpkg-deb -x copy/fragsim_9.9_*.deb unpacked
    has "$(unpacked/usr/bin/fragsim job --help)" submit
    ls -L unpacked/usr/{lib/libfragsim.so,lib/pkgconfig/fragsim.pc,include/fragsim/fragsim.h}
}

# A conda whose environments are folders here, and a make that only notes how it was called.
pretend_conda() {
    mkdir -p bin module/{include/cjson,lib64}
    echo header >module/include/cjson/cJSON.h
    echo library >module/lib64/libcjson.so.1 && ln -s libcjson.so.1 module/lib64/libcjson.so
    cat >bin/micromamba <<'END'
#!/bin/bash
if [ "$1" != run ]; then echo "$*" >>"$HERE/calls" && mkdir -p "$HERE/$3/lib"; exit; fi
[ -d "$HERE/$3" ] && CONDA_PREFIX=$HERE/$3 "${@:4}"
END
    printf '#!/bin/sh\necho "make $*" >>"%s/calls"\n' "$PWD" >bin/make
    chmod +x bin/*
    export HERE=$PWD
    PATH=$PWD/bin:$PATH
}

@test "one command makes the conda environment, gives it cJSON and installs, and later updates it" {
    pretend_conda
    has "$(CJSON_PREFIX=module "$ROOT/packaging/conda.sh" mine)" "micromamba activate mine"
    same "$(cat mine/include/cjson/cJSON.h mine/lib/libcjson.so | xargs)" "header library"
    CJSON_PREFIX=module "$ROOT/packaging/conda.sh" mine
    same "$(cut -d' ' -f1 calls | xargs)" "create make install make"
    has "$(head -n 1 calls)" "--override-channels --channel conda-forge c-compiler binutils make gsl"
    has "$(tail -n 1 calls)" "install BUILD=build/conda PREFIX=$PWD/mine"
}

@test "the conda route builds nothing with a CJSON_PREFIX that lacks the library" {
    pretend_conda
    rm module/lib64/libcjson.so
    run -1 env CJSON_PREFIX=module "$ROOT/packaging/conda.sh"
    has "$output" "lacks include/cjson/cJSON.h or libcjson.so"
    never_prints ^make cat calls
}

@test "without the other programs the simulator works, and each command names its packages" {
    mkdir alone && cp "$BUILD/fragsim" alone
    PATH=$PWD/alone:$PATH
    same "$(fragsim run "$ROOT/examples/small.swf" --json | jq .jobs)" 1000
    fails 1 libsqlite3-dev job status
    fails 1 libpfm4-dev monitor
    fails 1 libcurl4-openssl-dev stats
    fails 1 libopenmpi-dev calibrate --kernels ep
    never_prints 'mpi|hwloc|pfm|sqlite|curl' ldd alone/fragsim
}

@test "the citation has the program's version" {
    same "fragsim $(sed -n 's/^version: //p' "$ROOT/CITATION.cff")" "$(fragsim --version)"
}
