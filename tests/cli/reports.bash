# shellcheck shell=bash
# The limits that every report and every answer on a terminal keep.

# is_brief TEXT: it fits a terminal of 25 lines.
is_brief() {
    [[ -n $1 && $(wc -l <<<"$1") -le 25 ]] || { printf 'not 1 to 25 lines:\n%s\n' "$1" && false; }
}

# faults_of FOLDER...: what a browser finds, as a line for each report and width. The folders are
# under the current one. One call for them all costs little more than one for each.
faults_of() {
    local reports=("${@/%//report.html}") flags=(--headless --disable-gpu --disable-quic --no-first-run
        --disable-background-networking --disable-component-update --disable-sync --hide-scrollbars)
    [ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
    printf '<!DOCTYPE html><body data-reports="%s"><script src="%s"></script>\n' "${reports[*]}" \
        "file://$ROOT/tests/support/report_limits.js" >limits.html
    chromium "${flags[@]}" --user-data-dir="$BATS_TEST_TMPDIR/browser" --allow-file-access-from-files \
        --dump-dom "file://$PWD/limits.html" 2>browser.log | grep -E ' at [0-9]+: ' || { cat browser.log && false; }
}

needs_browser() {
    command -v chromium >/dev/null || missing "no chromium"
}

# keeps_limits FOLDER...: at most three sentences, 120 words before a table and six open figures; the answer, a table
# and a figure on a desk's first screen; and there and on a phone, legible figures and no sideways scrolling.
keeps_limits() {
    local lines
    needs_browser
    lines=$(faults_of "$@")
    [ "$(grep -c ': ok$' <<<"$lines")" = $((2 * $#)) ] || { echo "$lines" && false; }
}
