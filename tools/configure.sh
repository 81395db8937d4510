#!/bin/sh
# usage: configure.sh FILE COMPILER [FLAG]...
# Checks for the libraries, and writes the optional ones' flags to FILE: a line for the compiler
# and a line for the linker. FILE is touched only if something changed.
set -eu
file=$1
shift

has() {
    header=$1
    shift
    printf '#include <%s>\n' "$header" | "$@" -E -x c - >/dev/null 2>&1
}

missing=
for need in stdio.h:'a C compiler' gsl/gsl_rng.h:GSL yaml.h:libyaml cjson/cJSON.h:cJSON \
    yajl/yajl_parse.h:yajl zlib.h:zlib; do
    has "${need%%:*}" "$@" || missing="$missing, ${need#*:}"
done
if [ -n "$missing" ]; then
    echo "fragsim needs ${missing#, }. On Debian and Ubuntu, 'make deps' installs them; without root, run packaging/conda.sh. See docs/install.md." >&2
    exit 1
fi

# Loading GSL's shared library takes half a millisecond, a fiftieth of a large replay.
# GSL_LIBS=-lgsl asks for it all the same.
links() {
    printf 'double gsl_log1p(double);\nint main(void) { return gsl_log1p(0) > 0; }\n' |
        "$@" -x c - -x none -l:libgsl.a -lm -o "$file.probe" >/dev/null 2>&1 && rm "$file.probe"
}
gsl=${GSL_LIBS:-$(links "$@" && echo -l:libgsl.a || echo -lgsl)}

# The header of GNU libiconv, as in a conda environment, hides the C library's and renames its functions.
iconv=
if printf '#include <iconv.h>\niconv_open\n' | "$@" -E -x c - 2>/dev/null | grep -qx ' *libiconv_open'; then
    iconv=' -liconv'
fi

if has libdeflate.h "$@"; then
    config=$(printf '%s\n' -DHAVE_LIBDEFLATE "-ldeflate $gsl$iconv" "$*")
else
    config=$(printf '%s\n' '' "$gsl$iconv" "$*")
fi
[ "$config" = "$(cat "$file" 2>/dev/null)" ] || printf '%s\n' "$config" >"$file"
