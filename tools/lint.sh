#!/usr/bin/env bash
# usage: lint.sh 'COMPILER FLAGS' SOURCE... HEADER...
set -euo pipefail
cd "$(dirname "$0")/.."
read -ra flags <<<"$1 -fopenmp -DHAVE_LIBDEFLATE $(mpicc --showme:compile | sed 's/-I/-isystem /g')"
shift

echo "clang-format"
clang-format --dry-run --Werror "$@"
mapfile -t sources < <(printf '%s\n' "$@" | grep '\.c$')

echo "shellcheck"
find .ci/run tools packaging bench jobs tests/support tests/cli -type f \( -path .ci/run -o -name '*.sh' -o -name '*.bash' -o -name '*.bats' \) -print0 |
    xargs -0 -P "$(nproc)" -n 16 shellcheck -x

echo "luacheck"
find deploy bench tests -name '*.lua' -print0 | xargs -0 luacheck --quiet --no-color

echo "tsc"
tsc --allowJs --checkJs --noEmit --strict --skipLibCheck --target es2020 --moduleResolution node tests/support/*.js

tools/lint-python.sh

echo "type check"
printf '%s\n' "${sources[@]}" | xargs -P "$(nproc)" -n 8 "${CC:-cc}" "${flags[@]}" -Werror -fsyntax-only

# The analyzer's own budget for one function is 225000, which would take most of the time that CI has.
flags+=(-Xclang -analyzer-config -Xclang "max-nodes=${ANALYZER_NODES:-5000}")
# This warning finds what bugprone-reserved-identifier does, which spends its time on system headers.
flags+=(-Wreserved-identifier)
echo "clang-tidy"
printf '%s\n' "${sources[@]}" | xargs -P "$(nproc)" -I{} clang-tidy --quiet {} -- "${flags[@]}" 2>&1 |
    { grep -vE '^[0-9]* warnings? generated' || true; }
