# shellcheck shell=bash
# What the tests of `fragsim job` share.

needs_job() {
    [ -x "$BUILD/fragsim-job" ] || missing "built without SQLite"
    hash rsync sqlite3 2>/dev/null || missing "rsync or sqlite3 is missing"
}

# On nodes of 2 cores, 4 ranks of `app` take 10 s on 2 nodes, 6 s on 3 (E = 1/6) and 5.5 s on 4 (E < 0).
small_profile() {
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds app,4,2,2,10 app,4,2,3,6 app,4,2,4,5.5 >profile.csv
}

# classes LINE...: writes classes.yaml with one class, `c`, of these keys. TOP has more lines for the top.
classes() {
    [ -e profile.csv ] || small_profile
    {
        printf '%s\n' "root: $PWD/root" 'cores_per_node: 2' "profile: $PWD/profile.csv" "${TOP:-}" classes: '  c:'
        printf '    %s\n' "$@"
    } >classes.yaml
}

job() { fragsim job "$@"; }

# of NAME FILTER: jq's filter on each of a job's or a table's runs, on one line.
of() { job status "$1" --json | jq -rc ".[] | $2" | paste -sd' '; }

# is NAME FILTER VALUE, for `await`
is() { [ "$(of "$1" "$2")" = "$3" ] || { sleep 0.2 && false; }; }

# ends NAME: waits for it, and prints its state.
ends() { job status "$1" --watch --json | jq -r '.[].state' | sort -u | xargs; }

folder_of() { echo "$PWD/root/$(id -un)/$1"; }

# into_closed_pipe COMMAND...: prints its exit code, and any message.
into_closed_pipe() {
    local pipe code=0
    open_closed_pipe
    "$@" 2>&1 >&"$pipe" || code=$?
    echo "$code"
}

pretend_pbs() {
    local tool
    mkdir -p pbs/bin
    for tool in qsub qstat qdel pbsnodes; do ln -s "$ROOT/tests/support/pretend-pbs.sh" "pbs/bin/$tool"; done
    export PRETEND_PBS=$PWD/pbs
    PATH=$PWD/pbs/bin:$PATH
    TOP='system: pbs'
}

# A name that would do harm in any shell, glob, directive or CSV file that took it for more than text.
# shellcheck disable=SC2016,SC2034
HOSTILE='=a b;touch pwned$(touch pwned)`touch pwned`'\''"*[x]%j\#é'

# race NAME OPTION...: submits two sets of inputs at once, as a job and as a table. Of each pair, one
# must be accepted and find its own inputs in place. The jobs must stay in the queue.
race() {
    local name=$1 side kind
    local -A pids
    for side in a b; do
        mkdir -p "$side"
        echo "$side $name" | tee "$side/in" >"$side/own"
        printf '%s\n' files own own >"$side/t.csv"
    done
    for side in a b; do
        job submit c "$name" --np 1 "$side/in" "${@:2}" >"$side/job.log" 2>&1 3>&- &
        pids[job$side]=$!
        job submit c --table "$side/t.csv" --name "t$name" --np 1 "$side/in" "${@:2}" >"$side/table.log" 2>&1 3>&- &
        pids[table$side]=$!
    done
    local -A accepted=([job]='' [table]='')
    for kind in job table; do
        for side in a b; do
            if wait "${pids[$kind$side]}"; then accepted[$kind]+=$side; else has "$(cat "$side/$kind.log")" already; fi
        done
    done
    same "$(cat "$(folder_of "$name")/in")" "${accepted[job]} $name"
    same "$(sort -u "$(folder_of "t$name")"-[12]/own "$(folder_of ".fragsim/tables/t$name")/in")" "${accepted[table]} $name"
}

# The full forty with FRAGSIM_SLOW_TESTS=1.
race_count() { if is_thorough; then echo 40; else echo "$1"; fi; }
