#!/bin/sh
# usage: packages.sh GROUP...
# Installs the Debian packages of these groups that are lacking, and says which. Where it cannot
# install, it names them, and fails only if the work cannot go on without them.
set -eu
debian_python=/usr/lib/python3/dist-packages

# Each need is PACKAGE:COMMAND, PACKAGE:HEADER.h or PACKAGE:/FILE. What counts is that it is
# there, so one from a module or a conda environment serves as well.
needs_of() {
    case $1 in
    build) echo "gcc:${CC:-cc} libc6-dev:stdio.h libgsl-dev:gsl/gsl_rng.h libyaml-dev:yaml.h" \
        libcjson-dev:cjson/cJSON.h libyajl-dev:yajl/yajl_parse.h zlib1g-dev:zlib.h ;;
    fast) echo libdeflate-dev:libdeflate.h ;;
    run) echo gnuplot-nox:gnuplot ;;
    calibrate) echo openmpi-bin:mpirun libopenmpi-dev:mpi.h libhwloc-dev:hwloc.h \
        libpfm4-dev:perfmon/pfmlib.h ;;
    monitor) echo libsqlite3-dev:sqlite3.h libcurl4-openssl-dev:curl/curl.h \
        libpfm4-dev:perfmon/pfmlib.h sqlite3:sqlite3 ;;
    servers) echo victoria-metrics:victoria-metrics influxdb:influxd curl:curl ;;
    test) echo libcmocka-dev:cmocka.h bats:bats jq:jq bsdutils:script procps:pgrep gnuplot-nox:gnuplot \
        libxml2-utils:xmllint groff-base:groff tzdata:/usr/share/zoneinfo/Europe/Berlin \
        lua5.1:lua5.1 lua5.4:lua5.4 pkgconf:pkg-config ;;
    python) echo python3:/usr/bin/python3 python3-pandas:$debian_python/pandas python3-numpy:$debian_python/numpy \
        python3-typing-extensions:$debian_python/typing_extensions.py ;;
    cluster) echo slurmctld:slurmctld slurmd:slurmd slurm-client:salloc munge:munged iproute2:ip \
        gfortran:gfortran hwloc-nox:hwloc-calc ;;
    # Open MPI's commands keep the plain names, since Debian ranks them higher.
    mpich) echo mpich:mpirun.mpich "libmpich-dev:/usr/lib/$(uname -m)-linux-gnu/libmpich.so" gfortran:gfortran ;;
    jobs) echo libsqlite3-dev:sqlite3.h sqlite3:sqlite3 rsync:rsync ;;
    remote) echo openssh-server:/usr/sbin/sshd openssh-client:ssh slurm-wlm-torque:qsub ;;
    validate) echo slurmdbd:slurmdbd mariadb-server:mariadbd jq:jq ;;
    browser) echo chromium:chromium ;;
    deb) echo dpkg-dev:dpkg-shlibdeps ;;
    bench) echo jq:jq mawk:mawk lua5.1:lua5.1 ;;
    fuzz) echo clang:clang libclang-rt-dev:fuzzer ;;
    lint) echo clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck \
        libomp-dev:openmp node-typescript:tsc lua-check:luacheck flake8:flake8 mypy:mypy ;;
    *) echo "packages.sh: unknown group '$1'" >&2 && exit 2 ;;
    esac
}

is_there() {
    case $1 in
    mpi.h) echo '#include <mpi.h>' | ${MPICC:-mpicc} -E -x c - >/dev/null 2>&1 ;;
    *.h)
        # shellcheck disable=SC2086 # these hold several words
        printf '#include <%s>\n' "$1" | ${CC:-cc} ${CPPFLAGS:-} -E -x c - >/dev/null 2>&1
        ;;
    openmp) echo '#include <omp.h>' | clang -E -x c - >/dev/null 2>&1 ;;
    fuzzer) [ -e "$(clang -print-file-name="libclang_rt.fuzzer-$(uname -m).a" 2>/dev/null)" ] ;;
    /*) [ -e "$1" ] ;;
    *) command -v "$1" >/dev/null 2>&1 ;;
    esac
}

lacking=
essential=
for group in "$@"; do
    for need in $(needs_of "$group"); do
        case $need in *:*) ;; *) continue ;; esac # a further word of $CC
        is_there "${need#*:}" && continue
        case "$lacking " in *" ${need%%:*} "*) ;; *) lacking="$lacking ${need%%:*}" ;; esac
        # Without libdeflate gzip is slower, and without gnuplot the figures wait.
        case $group in fast | run) ;; *) essential=yes ;; esac
    done
done
[ -n "$lacking" ] || exit 0

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install() {
    is_there apt-get && { [ "$(id -u)" = 0 ] || is_there sudo; } || return 1
    echo "Installing:$lacking"
    as_root apt-get update -qq || echo "Some package lists could not be updated; going on." >&2
    # shellcheck disable=SC2086 # a list of words
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        $lacking >/dev/null
}

install && exit 0
echo "These packages are lacking and could not be installed (Debian's names):$lacking" >&2
[ -z "$essential" ] || exit 1
echo "Going on without them." >&2
