#!/usr/bin/env bats
# fragsim deploy. The scripts that it writes run here on a pretend Slurm.
load helpers
load ../support/advice_logs.sh

CENTRE=$ROOT/examples/centre
# A stored advice: `adopt` on 48 nodes of 64 cores.
ADVICE=$ROOT/tests/data/advice-1
SMALL=(--profile profile.csv --nodes 10 --cores-per-node 4)

setup() {
    command -v lua5.1 >/dev/null || missing "no lua5.1"
    cd "$BATS_TEST_TMPDIR" || return
    # On 3 nodes in place of 2, K_s is 2 and E is 0.5.
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds BT,8,4,2,100 BT,8,4,3,50 >profile.csv
}

# deploy ARGUMENT...: into out/, with no controls.
deploy() {
    fragsim deploy "$@" --control 0 --force --out out >said.txt 2>warnings.txt || { cat warnings.txt && false; }
}

# submit NODES CPUS [JOB]...: the jobs, or else those on standard input, to out/job_submit.lua.
submit() {
    if (($# > 2)); then printf '%s\n' "${@:3}"; else cat; fi |
        lua5.1 "$ROOT/tests/lua/submit_each.lua" out/job_submit.lua "$1" "$2"
}

# nodes_of JOB...: what each asks for once submitted with 8 ranks to the small machine; - if it is left as it was.
nodes_of() {
    submit 10 4 "${@/#/num_tasks=8,}" | cut -d' ' -f1 | paste -sd' '
}

# random_profile SEED CORES: three apps of one to four curves, some for other nodes, whose times may also rise.
# Each app has its curves for one thread a rank, and the last has more for three.
random_profile() {
    awk -v seed="$1" -v cores="$2" "$ADVICE_DRAWS"'
        BEGIN {
            seed_draws(seed)
            print "app,threads,ranks,cores_per_node,nodes,seconds"
            for (app = 1; app <= 4; app++)
                for (curves = 1 + int(4 * draw()); curves--;) {
                    p = draw() < 0.7 ? cores : 2 * cores
                    ranks = 4 + int(20 * p * draw() ^ 2)
                    if (seen[app, ranks, p]++) continue
                    threads = app < 4 ? 1 : 3
                    base = nodes = int((ranks - 1) / int(p / threads)) + 1
                    for (points = 2 + int(4 * draw()); points-- && nodes <= ranks; nodes += 1 + int(base * draw()))
                        printf "a%d,%d,%d,%d,%d,%.3f\n", app < 4 ? app : 3, threads, ranks, p, nodes,
                            1000 / (nodes == base ? 1 : nodes / base * (0.5 + draw()))
                }
        }'
}

# agrees_with_replay NODES CORES OPTION...: for every rank count of every app, the script asks for the nodes that a
# replay gives the job, which is alone on the machine, and believes the same speed-up. Adds the widened ones to `widened`.
agrees_with_replay() {
    local options=(--profile profile.csv --nodes "$1" --cores-per-node "$2" "${@:3}")
    awk -v nodes="$1" -v cores="$2" 'BEGIN {
        print "job_id,submit,cores,threads,runtime,estimate,app" >"jobs.csv"
        split("1 2 3 3 3", apps, " "); split("1 1 1 2 3", threads, " ")
        for (i = 1; i <= 5; i++)
            for (ranks = 1; ranks <= nodes * int(cores / threads[i]); ranks++) {
                id++
                printf "%d,%d,%d,%d,10000,10000,a%d\n", id, 10000 * id, ranks * threads[i], threads[i], apps[i] >"jobs.csv"
                printf "num_tasks=%d,cpus_per_task=%d,comment=fragsim:a%d\n", ranks, threads[i], apps[i]
            }
    }' >submissions
    fragsim run jobs.csv "${options[@]}" --jobs replay.csv >/dev/null 2>&1
    awk -F, 'NR > 1 { if ($8 < 10000) printf "%d %.5f\n", $15, 10000 / $8; else print "-" }' replay.csv >expected
    if ! grep -qv '^-$' expected; then
        fails 1 "would widen no job" deploy "${options[@]}" --out none
        return
    fi
    deploy "${options[@]}"
    submit "$1" "$2" <submissions | sed -E 's/^- .*/-/; s/ .*speedup=([0-9.]+).*/ \1/' | paste -d' ' - expected | awk -v count="$(wc -l <submissions)" '
        $0 != "- -" && (NF != 4 || $1 != $3 || ($2 / $4 - 1) ^ 2 > 1e-6) { print "job " NR ", script and replay: " $0; bad = 1; exit }
        END { exit bad || NR != count }' || { echo "with ${options[*]}" && false; }
    grep -v '^-$' expected >>widened
}

@test "the script's widths are a replay's for every rank count, on random profiles" {
    too_slow_to_sanitize
    local picks=(best narrowest widest) least=(0 -0.3 0.1 -1 -0.1) caps=(100% 100% 50% 17) sharing=(nodes cores) seed
    local modes=(always always range)
    # From 130 nodes on, the simulator looks at only a sample of a job's widths.
    local machines=("24 4" "30 16" "200 4" "13 7" "140 3" "40 6" "9 48")
    for ((seed = 1; seed <= $(is_thorough && echo 420 || echo 21); seed++)); do
        read -ra machine <<<"${machines[seed % 7]}"
        random_profile $seed "${machine[1]}" >profile.csv
        agrees_with_replay "${machine[@]}" --fragment "${modes[seed / 3 % 3]}" --width "${picks[seed % 3]}" --min-efficiency "${least[seed % 5]}" \
            --max-width "${caps[seed / 2 % 4]}" --sharing "${sharing[seed % 2]}"
    done
    (($(wc -l <widened) > 5000))
    ! is_thorough || echo "# $(wc -l <widened) widened jobs agree" >&3
}

@test "a large machine's widths are split among Lua functions, and past the limit it is refused" {
    awk 'BEGIN { print "app,ranks,cores_per_node,nodes,seconds"
        for (a = 1; a <= 5; a++) printf "a%d,8,4,2,100\na%d,8,4,3,%d\n", a, a, 50 + a }' >profile.csv
    deploy --profile profile.csv --nodes 6400 --cores-per-node 4
    grep -q '= (function() return {' out/job_submit.lua
    same "$(submit 6400 4 num_tasks=16000,comment=fragsim:a5 | cut -d' ' -f1)" 6000
    fails 1 "50,000 nodes at most; lower --max-width" deploy --profile profile.csv --nodes 50001 --cores-per-node 4 --out large
}

@test "jobs are matched by each column, the first rule first, and an empty app exempts" {
    printf '%s\n' 'app,name,user,account,partition,script' ',,ben,,,' 'bt,solve*,,,,' 'BT,,Cai,,,' 'BT,,,geo?,all,' 'BT,,,,,*bt.x*' >map.csv
    deploy "${SMALL[@]}" --app-map map.csv
    same "$(nodes_of name=SOLVER name=solver,user_name=ben name=other user_name=Cai user_name=cai account=geo1 account=geo \
        'script=srun ./bt.x' comment=fragsim:BT name=solver,comment=fragsim:off)" "3 - - 3 - 3 - 3 3 -"
}

@test "among few rules or many, a job follows the one that a replay gives it" {
    local rules
    awk 'BEGIN { print "app,ranks,cores_per_node,nodes,seconds"; for (a = 0; a < 50; a++) printf "a%d,8,4,2,100\na%d,8,4,3,50\n", a, a }' >profile.csv
    for rules in 60 1000; do
        awk -v rules=$rules "$ADVICE_DRAWS"'
            function word(size, text) { while (size-- > 0) text = text substr("abcdeF", 1 + int(6 * draw()), 1); return text }
            function pattern(kind) {
                kind = draw()
                return kind < 0.4 ? "*" word(5) "*" : kind < 0.6 ? word(4) "*" : kind < 0.8 ? word(2) "?*" word(3) : word(1) "[a-c]*" word(4) "*" word(1)
            }
            BEGIN {
                seed_draws(rules)
                print "app,name,user" >"map.csv"
                for (i = 0; i < rules; i++) print "a" i % 50 "," pattern() "," (draw() < 0.2 ? word(4) "*" : "") >"map.csv"
                print "job_id,submit,cores,runtime,name,user,unix_names" >"jobs.csv"
                for (i = 1; i <= 1500; i++) print i "," i ",8,1," word(3 + int(12 * draw())) "," word(5) ",1" >"jobs.csv"
            }'
        deploy "${SMALL[@]}" --app-map map.csv
        fragsim run jobs.csv "${SMALL[@]}" --app-map map.csv --fragment always --jobs - 2>/dev/null | awk -F, 'NR > 1 { print $17 }' >expected
        (($(grep -c . expected) > 20))
        awk -F, 'NR > 1 { print "num_tasks=8,name=" $5 ",user_name=" $6 }' jobs.csv | submit 10 4 |
            sed -E 's/.*app=([^,]*).*/\1/; s/^- .*//' | cmp - expected
    done
}

@test "the other commands take a script column, whose rules match no logged job" {
    printf '%s\n' app,name,script 'BT,,*bt.x*' 'BT,b,' >map.csv
    printf '%s\n' job_id,submit,cores,runtime,name 1,0,8,10,a 2,0,8,10,b >jobs.csv
    same "$(fragsim run jobs.csv "${SMALL[@]}" --app-map map.csv --fragment always --jobs - 2>warnings | cells - nodes)" "2 3"
    has "$(cat warnings)" "map.csv:2: this rule decides no job: a log holds no scripts"
    lacks "$(cat warnings)" ignored
}

@test "names and patterns stay text" {
    local name
    # shellcheck disable=SC1003 # a backslash at the end
    for name in '"]] os.exit(7) --' '\"} os.exit(7) --[[' $'a\nos.exit(7)' '-- END SETTINGS' '%s%d' $'\xc3\xa912' 'back\'; do
        printf 'app,ranks,cores_per_node,nodes,seconds\n"%s",8,4,2,100\n"%s",8,4,3,50\n' "${name//\"/\"\"}"{,} >profile.csv
        printf 'app,name,script\n"%s",job,\n"%s","%s","%s"\n' "${name//\"/\"\"}"{,,,} >map.csv
        deploy "${SMALL[@]}" --app-map map.csv --partition "all,$name"
        same "$(nodes_of name=job name=other)" "3 -"
        same "$(lua5.1 -e 'local rule = dofile("out/job_submit.lua").settings.rules[2]
            io.write(rule.app, "|", rule.name, "|", rule.script)')" "$name|$name|$name"
    done
}

@test "limits are kept unless scaled, a shadow changes nothing, and a tenth are controls" {
    local job=num_tasks=8,time_limit=60,comment=fragsim:BT
    deploy "${SMALL[@]}"
    has "$(submit 10 4 $job)" "3 60 fragsim:v=1,did=widened"
    deploy "${SMALL[@]}" --limit-rule scaled
    has "$(submit 10 4 $job) $(cat said.txt)" "3 30 fragsim:v=1,did=widened"
    has "$(cat said.txt)" "may be killed"
    deploy "${SMALL[@]}" --fragment range
    has "$(submit 10 4 $job)" "3 60 fragsim:v=1,did=range"
    deploy "${SMALL[@]}" --shadow
    has "$(submit 10 4 $job)" "- 60 fragsim:v=1,did=shadow"
    fragsim deploy "${SMALL[@]}" --out out --force
    # Six standard deviations of 19.
    near "$(yes $job | head -n 4000 | submit 10 4 | grep -c '^- 60 .*did=control')" 400 114
}

@test "--partition and --threads-per-core say where it acts" {
    deploy "${SMALL[@]}" --partition other
    same "$(nodes_of comment=fragsim:BT)" -
    deploy "${SMALL[@]}" --partition other,all --threads-per-core 2
    same "$(nodes_of comment=fragsim:BT)" -
    has "$(submit 10 8 num_tasks=8,threads_per_core=1,comment=fragsim:BT)" "3 -"
}

# printouts: a site on which the job of `nodes_of`, widened to 3 nodes of 4 CPUs for 60 minutes, just fits or just does not.
printouts() {
    mkdir slurm
    printf '%s\n' 'Name|Priority|UsageFactor|GrpTRES|GrpTRESMins|MaxTRES|MaxTRESPerNode|MaxTRESMins|MaxTRESPU' 'normal|0|1||||||' \
        'three|0|1|||node=3,gres/gpu=1|cpu=4|cpu=720|cpu=12,mem=3G' 'two|0|1|||node=2|||' 'cpus|0|1||||||cpu=11' 'minutes|0|1|||||cpu=719|' \
        'memory|0|1|mem=2.5G|||||' 'part|0|1||||cpu=3||' 'billed|0|1|||billing=1K|||' 'budget|0|1||billing=9||||' >slurm/qos.txt
    printf '%s\n' 'Cluster|Account|User|Share|GrpTRES|MaxTRES' 'c|root||1||' 'c| small||1|node=2|' 'c|  below||1||' 'c|   below|ann|1||' \
        'c| free||1||' 'c|  free|ann|1||' 'c|  free|ben|1||cpu=8' >slurm/associations.txt
    printf 'NodeName=%s CPUTot=4 RealMemory=%s State=IDLE\n' a 2048 b 1024 >slurm/nodes.txt
}

@test "no job is widened past a limit of Slurm's accounting" {
    local job=comment=fragsim:BT,time_limit=60,default_account=free
    printouts
    deploy "${SMALL[@]}" --slurm-limits slurm
    same "$(nodes_of $job,qos={normal,three,budget,two,cpus,minutes,memory,part,billed,new})" "3 3 3 - - - - - - -"
    same "$(nodes_of $job,{account=small,account=below,user_name=ben,min_mem_per_node=1024,min_mem_per_node=1025})" "- - - 3 -"
    has "$(cat warnings.txt)" "qos.txt:9: jobs under a limit on billing"
    has "$(cat warnings.txt)" "qos.txt:10: the script cannot see what is left of a budget"
    deploy "${SMALL[@]}" --slurm-limits slurm --node-memory 2000
    same "$(nodes_of $job,min_mem_per_node=1025)" 3
    # Without the tree, any account may be above any other.
    sed -i 's/| */|/g' slurm/associations.txt
    deploy "${SMALL[@]}" --slurm-limits slurm
    same "$(nodes_of $job)" -
    deploy "${SMALL[@]}" --slurm-limits none
    same "$(nodes_of $job,qos=new)" 3
    deploy "${SMALL[@]}"
    same "$(nodes_of $job)" -
    has "$(cat said.txt)" "leaves every job alone until you give --slurm-limits"
    sed -i 's/cpu=11/cpu=many/' slurm/qos.txt
    fails 1 "qos.txt:5: MaxTRESPU has 'many' for cpu" deploy "${SMALL[@]}" --slurm-limits slurm --out new
    rm slurm/qos.txt
    fails 1 "sacctmgr -P show qos" deploy "${SMALL[@]}" --slurm-limits slurm --out new
}

@test "what Slurm cannot run as simulated is refused, with what to use instead" {
    fails 2 "use --fragment range" deploy "${SMALL[@]}" --fragment idle --out out
    fails 2 "use 'fragsim advise'" deploy "${SMALL[@]}" --fragment adaptive --out out
    fails 2 "use always or range" deploy "${SMALL[@]}" --fragment coschedule --out out
    fails 2 "does not go with --fragment range" deploy "${SMALL[@]}" --fragment range --limit-rule scaled --out out
    fails 2 "use --shadow" deploy "${SMALL[@]}" --fragment off --out out
    fails 2 "or else --profile" deploy --nodes 10 --cores-per-node 4 --out out
    fails 2 "--cores-per-node too" deploy --profile profile.csv --nodes 10 --out out
    fails 2 "needs --out" deploy "${SMALL[@]}"
    fails 2 "--control" deploy "${SMALL[@]}" --control 101 --out out
    fails 1 "would widen no job" deploy "${SMALL[@]}" --max-width 2 --out out
    [ ! -e out ]
}

@test "a failure leaves the old script, and another's file or another rule needs --force" {
    fragsim deploy "${SMALL[@]}" --out out
    cp -r out before
    fragsim deploy "${SMALL[@]}" --out out
    fails 1 "differs in 'shadow'" deploy "${SMALL[@]}" --shadow --out out
    echo name,app >map.csv
    fails 1 "map.csv:" deploy "${SMALL[@]}" --app-map map.csv --force --out out
    fails 1 "would replace an input" deploy --profile out/profile.csv --nodes 9 --cores-per-node 4 --force --out out
    run -1 bash -c 'trap "" XFSZ; ulimit -f 8; fragsim deploy "$@" --shadow --force --out out' - "${SMALL[@]}"
    diff -r before out
    mkdir etc && echo "-- the site's" >etc/job_submit.lua
    fails 1 "already holds a file job_submit.lua" deploy "${SMALL[@]}" --out etc
    same "$(cat etc/*)" "-- the site's"
}

# edit FILE FILTER: changes a JSON file of advice/.
edit() {
    jq "$2" "advice/$1" >edited && mv edited "advice/$1"
}

settings_in() {
    sed -n '/^local settings/,/^-- END SETTINGS/p' "$1/job_submit.lua"
}

@test "an advice leads to deploy, whose script widens the log's jobs as the advised replay did" {
    fragsim advise "$CENTRE/sacct.txt" --profile "$CENTRE/profile.csv" --app-map "$CENTRE/apps.csv" --limit-rule scaled \
        --out "my advice" >answer.txt
    same "$(tail -n 1 answer.txt)" "To let Slurm apply it: fragsim deploy 'my advice' --out DIR"
    grep -q 'fragsim deploy . --out deploy' "my advice/report.html"
    (cd "my advice" && fragsim deploy . --out deploy --control 1 --json) >deployed.json
    same "$(jq -c '[.limit_rule, .nodes, .cores_per_node, .rules]' deployed.json)" '["scaled",48,64,3]'
    sed 's/control_percent = 1,/control_percent = 0,/' "my advice/deploy/job_submit.lua" | install -D /dev/stdin out/job_submit.lua
    read -ra options < <(jq -r .options "my advice/advice.json")
    fragsim run "my advice" "${options[@]}" --jobs on.csv
    awk -F, 'NR > 1 { print $16 ? $15 : "-" }' on.csv >expected
    (($(grep -cv - expected) > 100))
    awk -F, 'NR > 1 { print "num_tasks=" $14 ",comment=fragsim:" $17 }' on.csv | submit 48 64 | cut -d' ' -f1 | cmp - expected
}

@test "a stored advice gives the script of its rule, which no option may change" {
    cp -r "$ADVICE" advice
    edit advice.json '.rule += {width: "widest", min_efficiency: -0.25, max_width: 12}'
    sed -i '2s/,nodes,first-fit,/,cores,first-fit,/' advice/decision.csv
    fragsim deploy advice --out advised
    fragsim deploy --profile advice/profile.csv --app-map advice/app_map.csv --nodes "$(jq .nodes advice/advice.json)" \
        --cores-per-node "$(jq .cores_per_node advice/advice.json)" --width widest --min-efficiency -0.25 --max-width 12 --sharing cores --out given
    same "$(settings_in advised)" "$(settings_in given)"
    has "$(cat advised/steps.md)" "--width widest --min-efficiency -0.25 --max-width 12 --limit-rule kept"
    for option in --limit-rule=scaled --nodes=9 --fragment=always --profile=profile.csv; do
        fails 2 "leave out ${option%=*}" deploy advice $option --out out
    done
    fails 1 "would replace an input" deploy advice --out advice --force
    echo app,name cfd,x | tr ' ' '\n' >map.csv
    deploy advice --app-map map.csv
    has "$(cat warnings.txt)" "found with another app map"
}

@test "an advice keeps to its partitions, which must all share nodes or all not" {
    cp -r "$ADVICE" advice
    edit manifest.json '.options.partition = ["a,b"]'
    same "$(fragsim deploy advice --out out --json | jq -c .partitions)" '["a","b"]'
    fails 1 "did not cover the partition 'c'" deploy advice --partition c --out other
    printf '%s\n' 'nodes: [{name: n, count: 48, cpu: {cores: 64}}]' \
        'partitions: [{name: a, nodes: [n]}, {name: b, nodes: [n], sharing: cores}]' >advice/site.yaml
    fails 1 "name those of one kind with --partition" deploy advice --out other
    same "$(fragsim deploy advice --partition b --out b --json | jq -c '[.partitions, .sharing]')" '[["b"],"cores"]'
}

@test "the verdict is heeded, and a damaged advice is refused" {
    cp -r "$ADVICE" advice
    edit advice.json '.verdict = "trial"'
    has "$(fragsim deploy advice --out trial)" "only a trial"
    fails 1 "needs controls" deploy advice --control 0 --out out
    edit advice.json '.checks.measured = false'
    fails 1 "is a what-if" deploy advice --out out
    has "$(fragsim deploy advice --shadow --out shadow)" "changes no job"
    edit advice.json '.rule.max_width = 0'
    fails 1 "advice.json: has no valid max_width" deploy advice --shadow --out out
    edit advice.json '.rule += {max_width: 9, fragment: "range", limit_rule: "scaled"}'
    same "$(fragsim deploy advice --shadow --out range --json | jq -c '[.fragment, .limit_rule]')" '["range","kept"]'
    edit advice.json '.rule.fragment = "idle"'
    fails 1 "cannot run --fragment idle" deploy advice --shadow --out out
    for verdict in keep unknown; do
        edit advice.json ".verdict = \"$verdict\" | .reason = \"Nothing gains.\""
        fails 1 "the advice is '$verdict', so there is nothing to deploy. Nothing gains." deploy advice --shadow --out out
    done
    edit advice.json '.version = 2'
    fails 1 "newer fragsim" deploy advice --out out
    truncate -s 100 advice/advice.json
    fails 1 "is damaged" deploy advice --out out
    fails 1 "is not a folder that 'fragsim advise' wrote" deploy trial --out out
    [ ! -e out ]
}
