#!/usr/bin/env bats
# What programs may rely on. tests/data/interface/ lists it; lines are added there, and never changed or removed.
load helpers
load job_helpers

# is_pinned FILE: standard input has the file's lines, and no others.
is_pinned() {
    LC_ALL=C sort -u | diff "$ROOT/tests/data/interface/$1" - >changes && return
    sed -n 's/^</Broken:/p; s/^>/New, so add to '"$1"':/p' changes && false
}

# A line for each command, option and choice under a command.
list_words() {
    local words word
    words=$(fragsim "$@" --help=words)
    if [[ $words == --* ]]; then
        awk -v command="$*" '{ print command, $1; for (i = 2; i <= NF; i++) print command, $1, $i }' <<<"$words"
    else
        for word in $words; do list_words "$@" "$word"; done
    fi
}

@test "the commands, options and choices are the pinned ones" {
    list_words | is_pinned options.txt
}

# keys NAME ARGUMENT...: a line for each key of the JSON, and for each table of the folder.
keys() {
    fragsim "${@:2}" --json 2>/dev/null | jq -r --arg name "$1" '
        paths(type != "object" and type != "array" or length == 0) | select(.[0] != "off") |
        "\($name) --json: \(map(strings) | join("."))"'
    [[ ! -d $1 ]] || for table in "$1"/*.csv; do
        head -n 1 "$table" | tr , '\n' | sed "s|^|$table: |"
    done
}

list_keys() {
    keys run run examples/hybrid.csv --cluster examples/cluster.yaml --events examples/events.csv --fragment always \
        --compare-recorded --explain 1 --no-plots --out run
    keys sweep sweep examples/original.yaml --no-plots --out sweep
    keys advise advise examples/centre/sacct.txt --profile examples/centre/profile.csv --app-map examples/centre/apps.csv \
        --no-plots --out advise
    keys deploy deploy advise --out deploy
    keys audit audit examples/audit/sacct.txt --profile examples/audit/profile.csv --no-plots --out audit
    keys halves sweep "$ROOT/tests/data/ways-1/study.yaml" --no-plots --out halves | grep -E '/(coschedule_checks|halves|pairs|slowed)[.]'
    keys fit fit examples/sacct.txt --no-plots --out fit
    keys what-if run fit --no-plots --out what-if | grep what_if
    keys inspect inspect examples/sacct.txt --no-plots --out inspect
    keys indicators indicators --park examples/park.yaml --by month,app --no-plots --out indicators
    keys profile profile mvs10p
    keys pairs profile --pairs examples/pairs.csv
    printf ' %s\n' 'MG Benchmark Completed.' 'Class = D' 'Time in seconds = 35.8' 'Total processes = 512' \
        'Verification = SUCCESSFUL' >mg.out
    keys calibrate calibrate --import 11=mg.out --import 12=mg.out --cores-per-node 48 --no-plots --out calibrate
    keys monitor monitor --count 1 --interval 0.01s --db node.db
    keys stats stats examples/samples.csv --rank --no-plots --out stats
    keys joined stats examples/centre/samples.csv --sacct examples/centre/sacct.txt --rank --no-plots --out joined |
        grep -E '/(app_map|jobs|join|names|plan)[.]'
    pretend_pbs
    classes 'app: app' 'fragment: always' 'command: "true"'
    keys submit job submit c x --np 4 --wait
    keys status job status
    keys fetch job fetch x
    keys history job history --no-plots --out history
    classes 'command: echo %x'
    keys optimize job optimize c o --np 1 --param x=0:1 --design 3 --budget 3 --out optimize
}

@test "the keys of the JSON and the columns of the tables are the pinned ones" {
    ln -s "$ROOT/examples" examples
    list_keys | is_pinned keys.txt
}

@test "the library exports the pinned symbols, and no others" {
    nm -D --defined-only "$BUILD/libfragsim.so" | cut -d' ' -f3 | is_pinned symbols.txt
}

# A line for each macro and declaration. A structure is one line, since its layout is promised too.
list_declarations() {
    cat "$ROOT"/include/fragsim/*.h | sed '/^#ifdef __cplusplus/,/^#endif/d' >headers
    grep -E '^#define \w+ ' headers
    grep -v '^#' headers | cc -E -P -x c - | tr -s ' \n' ' ' |
        awk -v RS=';' '{ line = line $0 ";"; depth += gsub(/[{]/, "") - gsub(/[}]/, "") }
            !depth { sub(/^ /, "", line); if (line != ";") print line; line = "" }'
}

@test "the library's headers declare what is pinned" {
    list_declarations | is_pinned declarations.txt
}

@test "every command ends with 2 on a wrong call, and with 1 on a missing input" {
    while read -ra words; do
        fails 2 "unknown option" "${words[@]}" --no-such-option
        fails 1 "gone" "${words[@]}"
    done <<'END'
advise gone
deploy gone --out out
audit gone
run gone
sweep gone
fit gone
plot gone
inspect gone
convert gone out.csv
generate mix --profile gone
indicators gone
calibrate gone
profile gone.csv
stats gone
monitor --counters gone
job submit a b --np 1 --classes gone
job optimize a b --np 1 --param x=0:1 --budget 10 --classes gone
job status --classes gone
job cancel a --classes gone
job fetch a --classes gone
job history --classes gone
END
}
