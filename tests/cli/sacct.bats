#!/usr/bin/env bats
# Slurm's accounting, as sacct prints it.
load helpers

DAY=2024-03-01T
NINE=1709283600 # 09:00 UTC on that day

# dump LINE...: writes dump.txt.
dump() {
    printf '%s\n' "$@" >dump.txt
}

# read_as COLUMN OPTION...: a column of dump.txt as a job table.
read_as() {
    fragsim convert dump.txt - --output-format csv "${@:2}" | cells - "$1"
}

facts() {
    fragsim inspect "$1" --json "${@:3}" | jq -r "[$2] | join(\" \")"
}

@test "steps are not jobs; tasks of arrays and parts of heterogeneous jobs are" {
    dump 'JobID|Submit|Elapsed|NCPUS' "7|$NINE|10:00|4" "7.batch|$NINE|10:00|4" "7.0|$NINE|09:00|4" \
        "8_3|$NINE|00:01|1" "8_3.extern|$NINE|00:01|1" "8_[4-9%2]|$NINE|00:00|1" \
        "9+0|$NINE|00:02|2" "9+1|$NINE|00:02|3" "9+1.0+1|$NINE|00:02|3"
    same "$(read_as job_id)" "7 8_3 9+0 9+1"
    same "$(facts dump.txt '.jobs, .steps, .skipped, .core_seconds')" "4 4 6 2411"
}

@test "a range of an array's tasks is a job for each" {
    dump 'JobID|Submit|Elapsed|NCPUS' "7_[3-4%2]|$NINE|00:00|1" "8_[1-3]|$NINE|01:00|4" "9_[0-4:2,7]|$NINE|00:01|1"
    same "$(read_as job_id)" "8_1 8_2 8_3 9_0 9_2 9_4 9_7"
    same "$(facts dump.txt '.jobs, .skipped')" "7 2"
    echo "10_[1-4000000000]|$NINE|00:00|1" >>dump.txt
    fails 1 "dump.txt:5: the dump's ranges of array tasks pass the limit" inspect dump.txt
}

@test "a step that a spreadsheet took for a number is still a step" {
    dump 'JobID;User;Submit;Elapsed;Timelimit;NCPUS' "7;ann;$NINE;01:00:00;02:00:00;64" "7.batch;;$NINE;01:00:00;;32" \
        "7;;$NINE;00:59:58;;64" "7,1;;$NINE;00:00:01;;64"
    same "$(facts dump.txt '.jobs, .steps, .core_seconds')" "1 3 230400"
}

@test "node counts alone fill the nodes" {
    dump 'JobID|Submit|Elapsed|NNodes' "1|$NINE|00:01:00|2"
    same "$(fragsim run dump.txt --nodes 2 --cores-per-node 32 --jobs - | cells - cores)" 64
}

@test "GPUs and memory come from ReqGRES and ReqMem in old dumps, and licences from TRES" {
    dump 'JobID|Submit|Elapsed|NNodes|NCPUS|ReqMem|ReqGRES' "1|$NINE|01:00|2|8|512Mn|gpu:2" "2|$NINE|01:00|1|8|2Gc|gpu:k80:3,mic:1" \
        "3|$NINE|01:00|2|8|4G|gpu"
    same "$(read_as gpus), $(read_as memory_gib)" "4 3 2, 1 16 4"
    dump 'JobID|Submit|Elapsed|AllocTRES' "1|$NINE|01:00|cpu=1,license/cad=1,license/fem=2"
    same "$(read_as resources)" cad+fem
}

@test "a job that never started is skipped, and one that still runs counts as far as it got" {
    dump 'JobID|Submit|Start|End|Elapsed|NCPUS' "1|${DAY}09:00:00|None|${DAY}09:05:00|00:00:00|4" \
        "2|${DAY}09:00:00|Unknown|Unknown|00:00:00|4" "3|${DAY}09:00:00|${DAY}09:01:00|Unknown|00:02:00|4"
    same "$(read_as job_id) $(read_as runtime) $(read_as wait)" "3 120 60"
    cut -d'|' -f1-4,6 dump.txt >no-elapsed.txt
    fails 1 "3 have no run time" run no-elapsed.txt
}

@test "time spent suspended is no run time" {
    dump 'JobID|Submit|Start|End|Elapsed|Suspended|NCPUS' "1|${DAY}09:00:00|${DAY}09:00:00|${DAY}09:50:00|00:20:00|00:30:00|1"
    same "$(read_as runtime)" 1200
    cut -d'|' -f1-4,6- dump.txt >cut.txt && mv cut.txt dump.txt
    same "$(read_as runtime)" 1200
}

@test "each attempt of a requeued job used the machine; a row that two dumps repeat did so once" {
    dump 'JobID|Submit|Elapsed|NCPUS|State' "5|${DAY}09:00:00|01:00|2|REQUEUED" "5|${DAY}09:01:00|05:00|2|COMPLETED"
    same "$(facts dump.txt '.jobs, .core_seconds')" "2 720"
    cp dump.txt again.txt
    has "$(fragsim run dump.txt again.txt 2>&1)" "if dumps overlap, add --drop-duplicates"
    same "$(facts dump.txt '.jobs, .duplicates' again.txt --drop-duplicates)" "2 2"
    cat dump.txt again.txt >both.txt
    same "$(facts both.txt .jobs --drop-duplicates)" 2
}

@test "time limits in every spelling" {
    dump 'JobID|Submit|ElapsedRaw|NCPUS|Timelimit'
    for limit in UNLIMITED Partition_Limit INVALID '' 30:00 2-12 2-12:30 1-00:00:01 01:02:03 45; do
        echo "1|$NINE|7|1|$limit" >>dump.txt
    done
    same "$(read_as estimate)" "7 7 7 7 1800 216000 217800 86401 3723 2700"
    dump 'JobID|Submit|ElapsedRaw|NCPUS|TimelimitRaw' "1|$NINE|7|1|90"
    same "$(read_as estimate)" 5400
}

@test "a name may hold the delimiter and newlines, in any column" {
    dump 'JobID|JobName|Submit|Elapsed|NCPUS' "1|a|b||c|${DAY}09:00:00|00:10|2" '2|two' "lines|${DAY}09:00:00|00:20|3" \
        "3|7|${DAY}09:00:00|00:30|4"
    same "$(facts dump.txt '.jobs, .core_seconds')" "3 200"
    has "$(fragsim convert dump.txt - --output-format csv)" 'a|b||c'
    dump 'JobID|Submit|Elapsed|NCPUS|JobName' "1|${DAY}09:00:00|00:10|2|a|b" "2|${DAY}09:00:00|00:20|3|two" lines \
        "3|${DAY}09:00:00|00:30|4|c"
    same "$(facts dump.txt '.jobs, .core_seconds')" "3 200"
}

@test "every layout gives the same jobs" {
    local sample=$ROOT/examples/sacct.txt names expected
    expected=$(fragsim run "$sample" --jobs - | cut -d, -f1,3-)
    names=$(head -n 1 "$sample" | tr '|' ,)
    is_same() { same "$(fragsim run - --jobs - "$@" | cut -d, -f1,3-)" "$expected"; }
    sed 's/$/|/' "$sample" | is_same
    for delimiter in ';' ',' '\t' '::' '☃'; do
        sed "s/|/$delimiter/g" "$sample" | is_same
        sed "1d; s/|/$delimiter/g" "$sample" | is_same --columns "$names" --delimiter "$delimiter"
    done
    sed 1d "$sample" | is_same --columns "$names"
    awk -F'|' '{ for (i = NF; i; i--) printf "%s%s", (NR > 1 ? $i : tolower($i)), (i > 1 ? "|" : "\n") }' "$sample" | is_same
    awk -F'|' '{ for (i = 1; i <= NF; i++) printf "%28s ", $i; print "" }
        NR == 1 { for (i = 1; i <= NF; i++) printf "---------------------------- "; print "" }' "$sample" | is_same
    { printf 'sep=|\nOur jobs|||\n\n' && sed 's/[^|]*/"&"/g' "$sample"; } | is_same
    sed '1s/|/ | /g' "$sample" | is_same
    sed 's/$/\r/' "$sample" | iconv -f UTF-8 -t UTF-16 | is_same
    { printf '\xef\xbb\xbf' && sed 's/[^|]*/"&"/g; s/|/;/g; s/$/\r/' "$sample" && echo ';;;;'; } | is_same
}

@test "a fixed width that cuts an id still tells steps from jobs" {
    dump 'JobID            Submit    Elapsed NCPUS  Timelimit ' '------------ ---------- ---------- ----- ---------- ' \
        "12345678_10+ $NINE   00:01:00     4 Partition+ " "12345678_10+ $NINE   00:01:00     4            "
    same "$(facts dump.txt '.jobs, .steps')" "1 1"
}

@test "cores, nodes, GPUs and memory come from TRES" {
    dump 'JobID|Submit|Elapsed|AllocTRES' "1|$NINE|00:10|billing=9,cpu=64,gres/gpu:a100=4,gres/gpu=4,mem=512M,node=2" \
        "2|$NINE|00:10|cpu=2K,gres/gpu:a=1,gres/gpu:b=2,gres/gpumem=9G,mem=1.5T,node=64"
    same "$(read_as cores), $(read_as nodes), $(read_as gpus), $(read_as memory_gib)" "64 2048, 2 64, 4 3, 0.5 1536"
}

@test "the node's size is inferred, and hardware threads are pointed out" {
    dump 'JobID|Submit|Elapsed|NNodes|NCPUS|NTasks'
    for id in 1 2 3 4 5; do printf '%s\n' "$id|$NINE|00:10|$id|$((id * 64))|" "$id.0|$NINE|00:10|$id|$((id * 64))|$((id * 32))"; done >>dump.txt
    run -0 fragsim run dump.txt
    has "$output" "15 nodes of 64 cores"
    has "$output" "give --threads-per-core 2"
    has "$(fragsim run dump.txt --threads-per-core 2 2>&1)" "15 nodes of 32 cores"
    has "$(fragsim run dump.txt --cores-per-node 48 2>&1)" "5 of 5 jobs need other than their recorded nodes"
}

@test "a log that spans both changes of summer time" {
    dump 'JobID|Submit|Start|End|NCPUS' '1|2024-03-31T01:30:00|2024-03-31T01:45:00|2024-03-31T03:15:00|1' \
        '2|2024-10-27T02:40:00|2024-10-27T02:50:00|2024-10-27T02:10:00|1' \
        '3|2024-10-27T02:05:00|2024-10-27T02:06:00|2024-10-27T03:06:00|1'
    same "$(read_as runtime --timezone Europe/Berlin)" "1800 1200 3600"
    same "$(TZ=Asia/Tokyo read_as submit --timezone Europe/Berlin)" \
        "$(for utc in '2024-03-31 00:30' '2024-10-27 00:40' '2024-10-27 01:05'; do date -ud "$utc" +%s; done | xargs)"
    dump 'JobID|Submit|Start|End|Elapsed|NCPUS' '1|2024-03-31T01:30:00|2024-03-31T01:45:00|2024-03-31T03:15:00|30:00|1'
    has "$(fragsim run dump.txt 2>&1)" "give --timezone"
    fails 2 "Europe/Berlinn" run dump.txt --timezone Europe/Berlinn
}

@test "what cannot be read is refused with its line and the way out" {
    dump 'JobID|JobName|Partition|AllocCPUS|State' '1|a|p|4|COMPLETED'
    fails 1 "dump.txt:1: this sacct dump holds no run times" run dump.txt
    fails 1 "make it again with: sacct --allusers" run dump.txt
    dump 'JobID|Submit|Elapsed|NCPUS' '1|45352.375|10:00|4'
    fails 1 "dump.txt:2: Submit is '45352.375'; expected a date, not a spreadsheet's day number" run dump.txt
    dump "1|a|$NINE|10:00|4|COMPLETED"
    fails 1 "dump.txt:1: this looks like sacct's output without a header" run dump.txt
    dump 'JobID|Submit|Elapsed|NCPUS' "1|$NINE|10:00|4" "2|$NINE|soon|4" "3|09:00:00|10:00|4" "4|$NINE|10:"
    fails 1 "dump.txt:3: Elapsed is 'soon'" run dump.txt
    same "$(facts dump.txt '.jobs, .skipped_bad_lines' --skip-bad-lines)" "1 3"
}

@test "the manual gives the command that a refusal gives" {
    dump 'JobID|JobName|State'
    run -1 fragsim run dump.txt
    has "$(tr -d '\134' <"$ROOT/docs/slurm-logs.md")" "${output#*with: }"
}

# by_awk FILE COLUMNS DELIMITER: jobs and core-seconds of a dump whose names hold no delimiter.
by_awk() {
    { [ -z "$2" ] || echo "${2//,/$3}"; cat "$1"; } | awk -F"$3" '
        NR == 1 { for (i = NF; i; i--) at[tolower($i)] = i; next }
        $at["jobid"] !~ /^[0-9_+]+$/ { next }
        {
            n = split($at["elapsed" in at ? "elapsed" : "elapsedraw"], t, /[-:]/)
            seconds = t[n] + 60 * t[n - 1] + 3600 * t[n - 2] + 86400 * t[n - 3]
            if ("ncpus" in at) cores = $at["ncpus"]
            else cores = match($at["alloctres"], /cpu=/) ? substr($at["alloctres"], RSTART + 4) + 0 : 0
            if (seconds && cores) { jobs++; sum += seconds * cores }
        }
        END { printf "%d %.0f", jobs, sum }'
}

@test "real dumps give the published counts, or awk's" {
    needs_shared
    cd "$SHARED/data"
    columns_of() { awk -F'\t' -v file="sacct/$1.txt" '$1 == file && $3 ~ /no header/ { print $4 }' INDEX.tsv; }
    counts() {
        local columns
        columns=$(columns_of "$1")
        facts "sacct/$1.txt" '.jobs, .core_seconds' ${columns:+--columns "$columns"}
    }
    same "$(counts xdmod-phillips)" "4024 42364758"
    same "$(counts ub-micro-500jobs)" "444 4477033"
    same "$(counts ub-pipe-in-name)" "4 3191992"
    same "$(counts slurm2sql-steps)" "2 25627"
    fails 1 "holds no run times" inspect sacct/hyak-fixed-default.txt
    # By hand: five rows of 2 cores for 56 s, and one of 576 for 9,600 s.
    same "$(counts ub-multiline-submitline)" "6 5530160"
    for name in xdmod-odd-rows sonar-gpu-steps; do
        same "$name $(counts "$name")" "$name $(by_awk "sacct/$name.txt" "$(columns_of "$name")" '|')"
    done
    name=rug-p-snowman-delimiter
    same "$(counts "$name")" "$(by_awk "sacct/$name.txt" "$(columns_of "$name")" ☃)"
    same "$(counts local-parsable2-steps)" "$(counts local-json)"
}
