#!/usr/bin/env bats
# Class files, widths and scripts, with no batch system.
# shellcheck disable=SC2016 # the classes hold shell code
load helpers
load job_helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    needs_job
    # No test here may reach a batch system that the machine happens to have.
    mkdir bin
    for tool in sinfo squeue qstat pbsnodes; do
        printf '#!/bin/sh\necho "%s: not here" >&2; exit 1\n' "$tool" >"bin/$tool"
    done
    chmod +x bin/*
    PATH=$PWD/bin:$PATH
}

script() { job submit c x --dry-run "$@"; }
asks() { script "${@:2}" | sed -n "s/^#SBATCH --$1=//p"; }

@test "the example asks for MG's best width, a shorter limit and its licences" {
    # E is 0.113 on 14 nodes and 0.110 on 16; 60 min / 1.386 is 43.3; log2(512) + 1 is 10.
    run -0 job submit grid wing --np 512 --classes "$ROOT/examples/classes.yaml" --dry-run
    has "$output" "--nodes=14 #SBATCH --ntasks=512 #SBATCH --exclusive #SBATCH --time=44 #SBATCH --licenses=solver:10"
    has "$output" "unzip -o wing.zip"
    bash -n <<<"$output"
    never_prints licenses job submit grid one --np 1 --classes "$ROOT/examples/classes.yaml" --dry-run
}

@test "always takes the width that run takes, under every limit" {
    cp "$ROOT/profiles/mvs10p.csv" profile.csv
    while read -r np nodes expected key value; do
        TOP="nodes: $nodes" classes 'app: mg' 'cores_per_node: 48' 'fragment: always' 'command: ./a' "${key:+$key: $value}"
        same "$(asks nodes --np "$np")" "$expected"
        printf 'job_id,submit,cores,runtime,app\n1,0,%s,10,MG\n' "$np" >jobs.csv
        same "$(fragsim run jobs.csv --nodes "$nodes" --cores-per-node 48 --fragment always \
            ${key:+"--${key//_/-}" "$value"} --jobs - 2>/dev/null | cells - nodes)" "$expected"
    done <<'END'
512 101 14
512 13 13
512 101 12 width narrowest
512 101 16 width widest
512 101 11 min_efficiency 0.2
512 48 12 max_width 25%
512 101 11 share 0
128 101 4
1024 101 28
END
}

@test "range and idle ask for a range and keep the whole limit; an app that the profile lacks is not widened" {
    classes 'app: app' 'fragment: range' 'time: 10m' 'command: ./a'
    same "$(asks nodes --np 4) $(asks time --np 4)" "2-3 10"
    same "$(asks nodes --np 4 --fragment idle 2>err) $(asks time --np 4 --fragment idle)" "2-3 10"
    has "$(cat err)" "Slurm runs idle as a node range"
    same "$(asks nodes --np 4 --fragment always) $(asks time --np 4 --fragment always)" "3 6"
    classes 'app: app' 'fragment: always' 'limit_rule: kept' 'time: 10m' 'command: ./a'
    same "$(asks nodes --np 4) $(asks time --np 4)" "3 10"
    classes 'app: other' 'fragment: always' 'command: ./a'
    same "$(asks nodes --np 4 2>err)" 2
    has "$(cat err)" "the profile has no app 'other'"
}

@test "a dry run needs the scheduler only if the width does, and writes nothing" {
    classes 'app: app' 'fragment: always' 'max_width: 50%' 'command: ./a'
    fails 1 "sinfo: not here; the width depends on the machine's size" job submit c x --np 4 --dry-run
    TOP='nodes: 6' classes 'app: app' 'fragment: always' 'max_width: 50%' 'command: ./a'
    same "$(asks nodes --np 4)" 3
    fails 1 "not here" job submit c x --np 4 --dry-run --fragment adaptive
    [ ! -e root ]
}

@test "select picks the curve, and its placement is applied" {
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds,placement a,4,2,2,10,spread/cyclic a,4,2,4,4,spread/cyclic \
        a,4,2,2,10,compact/block a,4,2,3,6,compact/block >profile.csv
    classes 'app: a' 'fragment: always' 'command: srun ./a'
    fails 1 "placement=spread/cyclic" job submit c x --np 4 --dry-run
    classes 'app: a' 'fragment: always' 'select: placement=spread' 'command: srun ./a'
    same "$(asks nodes --np 4)" 4
    has "$(script --np 4)" "across=cyclic"
}

@test "a multithreaded job has one node, and only a small job that is never widened shares one" {
    classes 'multithreaded: true' 'cores_per_node: 8' 'command: ./a'
    has "$(script --np 6)" "--nodes=1 #SBATCH --ntasks=1 #SBATCH --cpus-per-task=6 #SBATCH --output"
    has "$(script --np 6)" OMP_NUM_THREADS=6
    has "$(script --np 8)" "--cpus-per-task=8 #SBATCH --exclusive"
    fails 1 "one node of 8 cores, so np cannot be 9" job submit c x --np 9 --dry-run
    classes 'exclusive: true' 'options: [--mem=4G]' 'command: ./a'
    has "$(script --np 1)" --exclusive
    same "$(asks mem --np 1)" 4G
}

@test "PBS Pro and TORQUE get their own directives" {
    resources='resources: [{name: seat, per_job: np / 2}, {name: key}]'
    keys=('app: app' 'fragment: always' 'time: 50h' 'resources: [seat, key]' 'partition: q' 'account: lab' 'command: ./a')
    printf '%s\n' np 4 4 >t.csv
    TOP=$'system: pbspro\n'$resources classes "${keys[@]}"
    same "$(job submit c --table t.csv --dry-run | sed -n 's/^#PBS //p' | grep -v '^-o' | paste -sd'|')" \
        "-N t_00000000|-l select=1:ncpus=2:mpiprocs=2:ompthreads=1+2:ncpus=2:mpiprocs=1:ompthreads=1|-l place=scatter:excl|-l seat=2|-l key=1|-J 0-1|-r y|-l walltime=30:00:00|-q q|-A lab|-S /bin/bash|-V|-j oe"
    TOP=$'system: torque\n'$resources classes "${keys[@]}"
    same "$(job submit c --table t.csv --name '1 long name' --dry-run | sed -n 's/^#PBS //p' | head -n 5 | paste -sd'|')" \
        "-N j1long_00000000|-l nodes=3:ppn=2|-W x=GRES:seat+2%key+1|-t 0-1|-l walltime=30:00:00"
}

@test "a share of a licence takes a whole one, unless it is only rounding" {
    TOP='resources: [{name: Seat, per_job: np * 0.1 * 3}, {name: seat, per_job: np / 4}]' \
        classes 'resources: [Seat, seat]' 'command: ./a'
    same "$(asks licenses --np 1) $(asks licenses --np 30)" "Seat:1,seat:1 Seat:9,seat:8"
    TOP='resources: [{name: seat, per_job: np * 0.07}]' classes 'resources: [seat]' 'command: ./a'
    same "$(asks licenses --np 100)" seat:7
}

@test "a bad class file is refused by line" {
    while IFS='|' read -r line message; do
        TOP='resources: [{name: seat, count: 3, per_job: np}]' classes 'command: ./a' "$line"
        fails 1 "classes.yaml:$message" job submit c x --np 4 --dry-run
    done <<'END'
comand: x|8: unknown key 'comand'; did you mean 'command'?
fragment: alway|8: unknown fragment 'alway'; did you mean 'always'?
fragment: always|8: fragment needs an app
time: soon|8: time is 'soon'
resources: [sead]|8: unknown resource 'sead'; did you mean 'seat'?
resources: [seat]|4: a job with np 4 takes 4 licences of seat, but there are only 3
progress: {step: 'step (\d+'}|8: step is not a regular expression
progress: {step: 'step \d+'}|8: step needs brackets
progress: {file: ../other/log}|8: the file '../other/log' is outside the job's folder
progress: step|8: expected progress: {file:
checkpoint: {interval: 1h}|8: checkpoint needs an interval, a command and a restart
stage_in: cp %node x|8: unknown macro '%node'; did you mean '%nodes'?
partition: 'a b'|8: partition is 'a b'
options: ["-a\nrm x"]|8: an option has more than one line
results: [../other]|8: the result '../other' is outside the job's folder
mtbf: 30d|8: mtbf shapes only a simulation, not a real job; leave it in the study file
checkpoint_interval: 1h|8: checkpoint_interval shapes only a simulation, not a real job; a class has 'checkpoint'
END
    TOP='resources: [{name: seat, per_job: sin(np)}]' classes 'command: ./a'
    fails 1 "classes.yaml:4:" job status
    TOP='cluster: site.yaml' classes 'command: ./a'
    fails 1 "classes.yaml:4: cluster shapes only a simulation" job status
    classes 'command: ./a'
    fails 1 "has no class 'cc'; did you mean 'c'?" job submit cc x --np 1
    fails 1 "name the class file with --classes" job status --classes none.yaml
}

@test "a bad name, table or call is refused" {
    classes 'command: ./a %x'
    for name in a/b .. .fragsim $'a\nb' ''; do fails 1 "the job's name is" job submit c "$name" --np 1; done
    fails 1 "must not start with . or -" job submit c --np 1 -- -rf
    fails 1 "the job's name is '../x'" job fetch ../x
    while IFS='|' read -r rows message; do
        tr ' ' '\n' <<<"$rows" >t.csv
        fails 1 "t.csv:$message" job submit c --table t.csv --dry-run
    done <<'END'
x 1|1: the header has no column np
np,x|1: the table has no rows
np,x 1,2 1.5,3|3: np is '1.5'
np,name 1,a 1,a|3: an earlier row has the name 'a' too
np,name 1,../a|2: the name is '../a'
np,name 1,a 1,b 2,Total|4: the last row is called 'Total'
np,dir 1,2|1: there is a macro %dir already
np,a-b 1,2|1: the column 'a-b' cannot be a macro
END
    fails 2 "needs --np" job submit c x
    fails 2 "needs a NAME" job submit c --np 1
    fails 2 "did you mean 'idle'?" job submit c x --np 1 --fragment idel
    fails 2 "only with --host" job status --ssh ssh
    fails 2 "takes only options" job history x
    fails 1 "--host is '-oProxyCommand=x'" job status --host=-oProxyCommand=x
    fails 1 "has no job or table 'x'" job cancel x
    [ ! -e root ]
}

@test "a value that a spreadsheet may have spoilt gets one warning" {
    classes 'command: ./a %x'
    while IFS='|' read -r value warning; do
        printf '%s\n' 'np;x' '1;1' "1;$value" "1;$value" >t.csv
        if [ -z "$warning" ]; then
            no_warnings job submit c --table t.csv --dry-run
        else
            same "$(job submit c --table t.csv --dry-run 2>&1 >/dev/null)" \
                "fragsim: warning: t.csv:3: x is '$value', and reaches the program just so; is that $warning?"
        fi
    done <<'END'
-2,5|a decimal comma
#DIV/0!|a spreadsheet's error
1,2,3|
2.5|
END
}

@test "an odd name is refused where a second interpreter would read it" {
    for command in "sh -c 'echo %j'" 'ssh %master cat %dir/x' 'echo $((%j))'; do
        classes "command: $command"
        script --np 1 >/dev/null
        fails 1 "hands its text to another interpreter" job submit c "$HOSTILE" --np 1 --dry-run
    done
}

@test "a sweep's recommendation is lines that a class takes" {
    study 'workload: {mix: {jobs: 30}}' 'nodes: 16' 'fragment: always' 'width: widest' 'max_width: 14' 'repeats: 8'
    # The medium jobs wait 14 times as long, so this is recommended only to a site that accepts it.
    same "$(fragsim sweep study.yaml --no-plots --json | jq -c '[.decision.checks.others, .class_lines]')" '[false,null]'
    echo 'tolerance: 2000%' >>study.yaml
    mapfile -t lines < <(fragsim sweep study.yaml --no-plots --force --json | jq -j .class_lines | cut -c5-)
    same "${lines[*]:1}" "fragment: always width: widest max_width: 14"
    cp "$ROOT/profiles/mvs10p.csv" profile.csv
    classes 'app: MG' 'cores_per_node: 48' 'command: ./a' "${lines[@]}"
    same "$(asks nodes --np 128)" 5
    study 'workload: {mix: {jobs: 30}}' 'nodes: 16' 'fragment: idle' 'repeats: 8'
    has "$(fragsim sweep study.yaml --no-plots --force)" "Slurm cannot run idle as it is simulated, so no class is given"
    study 'workload: {mix: {jobs: 30}}' 'nodes: 16' 'policy: fcfs' 'fragment: adaptive' 'repeats: 8'
    has "$(fragsim sweep study.yaml --no-plots --force)" "fragment: adaptive policy: fcfs #"
}
