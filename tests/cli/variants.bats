#!/usr/bin/env bats
# Files as Windows, spreadsheets and people save them give what the clean file gives.
# shellcheck disable=SC2094 # alike only reads the file that it is given
load helpers

HEADER=job_id,submit,cores,runtime,estimate
NBSP=$'\xc2\xa0'

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    printf '%s\n' "$HEADER" 'é😀,0,4,10.5,20' b,0.25,2,1500,2000 c,3,4,7, >clean.csv
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds a,8,4,2,100.5 a,8,4,3,60.25 >profile.csv
}

# schedule FILE ARGUMENT...: without the workload's name.
schedule() {
    fragsim run "$@" --nodes 128 --jobs - | cut -d, -f1,3-
}

# alike CLEAN ARGUMENT...: standard input gives the clean file's schedule.
alike() {
    cat >variant
    schedule "$1" >expected
    [ -s expected ] && schedule variant "${@:2}" | cmp - expected
}

# run_times LINE...
run_times() {
    printf '%s\n' "$@" | fragsim run - --jobs - | cells - execution_time
}

# refused MESSAGE LINE...
refused() {
    printf '%s\n' "${@:2}" >jobs.csv
    fails 1 "jobs.csv:$1" run jobs.csv
}

@test "UTF-16 is read with or without a mark, from a file, gzip or a pipe" {
    local file encoding mark
    cat "$ROOT/examples/small.swf"{,,} >long.swf # more than one read
    for file in clean.csv long.swf; do
        for encoding in UTF-16LE UTF-16BE; do
            for mark in '' $'\xef\xbb\xbf'; do
                { printf %s "$mark" && sed 's/$/\r/' $file; } | iconv -f UTF-8 -t $encoding >wide
                alike $file <wide
                gzip -c wide | alike $file
                dd if=wide bs=7 status=none | schedule - | cmp - expected
            done
        done
    done
}

@test "a character in two halves survives the end of a read" {
    local pad
    for pad in '' x; do
        printf '%s\n' "$HEADER" "$pad$(yes 😀 | head -40000 | tr -d '\n'),0,1,5,5" >long.csv
        iconv -f UTF-8 -t UTF-16 long.csv | alike long.csv
    done
}

@test "cut UTF-16 and UTF-32 are named" {
    iconv -f UTF-8 -t UTF-16 clean.csv | head -c -1 >short
    fails 1 "short:4: the UTF-16 text ends inside a character" run short
    iconv -f UTF-8 -t UTF-32 clean.csv >wider
    fails 1 "wider:1: the file is UTF-32 text; save it as UTF-8" run wider
}

@test "a lone CR ends lines, and they are counted" {
    cat "$ROOT/examples/small.swf"{,,} >long.swf
    tr '\n' '\r' <long.swf | alike long.swf
    tr '\n' '\r' <clean.csv | iconv -f UTF-8 -t UTF-16 | alike clean.csv
    sed 's/$/\r\r/' clean.csv | alike clean.csv
    printf '%s\r\ra,0,1,5,5\r\nb,0,x,5,5\r' "$HEADER" >jobs.csv
    fails 1 "jobs.csv:4: cores is 'x'" run jobs.csv
}

@test "a study may be UTF-16 with lone CRs" {
    printf '%s\r' 'workload: {trace: clean.csv}' 'nodes: [4, 8]' | iconv -f UTF-8 -t UTF-16 >study.yaml
    fragsim sweep study.yaml --no-plots --out out
    same "$(cells out/runs.csv nodes)" "4 8"
}

@test "delimiters, decimal commas and quotes" {
    tr , ';' <clean.csv | alike clean.csv
    tr ,. ';,' <clean.csv | alike clean.csv
    tr ,. '\t,' <clean.csv | alike clean.csv
    { echo 'sep=;' && tr ,. ';,' <clean.csv; } | alike clean.csv
    { echo 'sep=|' && tr , '|' <clean.csv; } | alike clean.csv --format csv
    sed 's/[^,]*/"&"/g; s/\./,/g' clean.csv | alike clean.csv
    tr , ';' <clean.csv | sed '1s/$/;"a, b, c, d, e, f, g"/; 2,$s/$/;/' | alike clean.csv
}

@test "headings in any case, with blanks, hyphens or seconds" {
    sed '1s/.*/Job ID, SUBMIT ,Cores,Run-Time (s),Estimate [s]/' clean.csv | alike clean.csv
    sed "1s/_/$NBSP/; s/,/$NBSP,$NBSP/g" clean.csv | alike clean.csv
    refused "1: the column 'estimate (min)' has a unit" "$HEADER (min)" a,0,1,5,5
}

@test "titles, empty rows and empty columns are passed over" {
    { printf '%s\n' 'Jobs of March' '' '"Big" ones; by cores,,' ,,,, && cat clean.csv; } | alike clean.csv
    { echo 'March, 2024, all;;;;' && tr , ';' <clean.csv; } | alike clean.csv
    { echo ,,,,,, && sed 's/.*/,,&,\n,,,,,,/' clean.csv; } | alike clean.csv
    { echo ';;;;;' && sed 's/^/,/' clean.csv | tr , ';'; } | alike clean.csv --format csv
    { echo Title && sleep 0.1 && cat clean.csv; } | schedule - | cmp - expected
    refused "4: cores is 'x'" Title '' "$HEADER" a,0,x,5,5
    refused "2: unknown column 'corse'; did you mean 'cores'?" Title job_id,submit,corse,runtime a,0,1,5
}

@test "thousands are read where nothing else can be meant" {
    same "$(run_times 'job_id;submit;cores;runtime' 'a;0;1;1.234,5' 'b;0;1;1.234.567' "c;0;1;1${NBSP}234" 'd;0;1;0:01:30,5')" \
        "1234.5 1234567 1234 90.5"
    same "$(run_times job_id,submit,cores,runtime 'a,0,1,"1,234.5"' b,0,1,1.234)" "1234.5 1.234"
    same "$(run_times 'job_id;submit;cores;runtime' 'a;0;1;1,234')" 1.234
    same "$(run_times 'job_id;submit;cores;runtime' 'a;0;1;1.234' 'b;0;1;2.5')" "1.234 2.5"
    same "$(run_times job_id,submit,cores,runtime 'a,0,1,"1,234"' 'b,0,1,"0,125"')" "1.234 0.125"
}

@test "what is ambiguous is refused with its line, its value and the fix" {
    refused "2: runtime is '1.234', where the point may part thousands or start a fraction, since line 3 has '2,5'; write 1234 or 1.2340" \
        'job_id;submit;cores;runtime' 'a;0;1;1.234' 'b;0;1;2,5'
    fails 1 "may part thousands" run jobs.csv --skip-bad-lines
    refused "2: cores is '1.024', where the point" 'job_id;submit;cores;runtime' 'a;0;1.024;5'
    refused "2: runtime is '1,234', where the comma" "$HEADER" 'a,0,1,"1,234",'
    refused "2: runtime is '1,2,3'; expected" "$HEADER" 'a,0,1,"1,2,3",'
    refused "2: submit is '01/02/2024 09:30', and the order of day and month differs" "$HEADER" 'a,01/02/2024 09:30,1,5,5'
    refused "2: estimate is '30:00', which may be minutes or hours; write 00:30:00 or 30:00:00" "$HEADER" a,0,1,5,30:00
}

@test "a row of totals is no job" {
    refused "4: the row 'Total' sums the rows above it; delete it" "$HEADER" a,0,1,5, b,1,2,6, Total,1,3,11,
    refused "4: submit is ''; expected seconds or a date such as 2024-03-01T09:30:00; if this row sums the rows above it, delete it" "$HEADER" a,0,1,5, b,1,2,6, Total,,3,11,
    same "$(run_times "$HEADER" a,0,1,5, b,1,2,6, total,1,1,7,)" "5 6 7"
}

# ends_in_totals FILE ROW ARGUMENT...: the file, with this row added, is refused as `sums`.
ends_in_totals() {
    { cat "$1" && echo "$2"; } >sums
    fails 1 "sums:$(wc -l <sums): " "${@:3}"
    has "$(cat .err)" "sums the rows above it"
}

@test "a row of totals is named as the cause in the other tables too" {
    local examples=$ROOT/examples row
    for row in Total,,,,160.75 Total,16,8,5,160.75 Sum:,,,,160.75 ',Grand Total,,,160.75' Total,160.75; do
        ends_in_totals profile.csv "$row" profile sums
    done
    for row in 'Total|||||||||6|192|||' '"Total"|||||||||6|192|||' '|Total||||||||6|192|||'; do
        ends_in_totals "$examples/sacct.txt" "$row" inspect sums
    done
    cut -d'|' -f1-11 "$examples/sacct.txt" >short.txt
    ends_in_totals short.txt 'Total|192' inspect sums
    ends_in_totals "$examples/pairs.csv" Total,,,,,600,690 profile --pairs sums
    ends_in_totals "$examples/events.csv" Total,,33, run "$examples/sacct.txt" --events sums
    ends_in_totals "$examples/samples.csv" Total,,,,,,,,,,,,,,,,,,,,,1,,, stats sums
    printf '%s\n' total,8,4,2,70 total,8,4,3,50 >>profile.csv
    has "$(fragsim profile profile.csv)" total
}

@test "a date may have slashes after its year, and an optional number may be NA" {
    job_table 'a,1970/01/02 00:01,1,5,NA'
    same "$(starts)" 86460
}

@test "profiles and app maps are read likewise" {
    local expected
    expected=$(fragsim profile profile.csv)
    { printf '%s\n' 'Timings' 'sep=;' && sed '1s/_/ /g; s/^/,/' profile.csv | tr ,. ';,'; } | iconv -t UTF-16 >saved
    mv saved profile.csv
    same "$(fragsim profile profile.csv)" "$expected"
    printf '%s\n' job_id,submit,cores,runtime,Name,Account 1,0,8,10,solve,x 2,0,8,10,solve,y >jobs.csv
    printf '%s\r' 'Our programs' 'App;Name;Account' 'a;sol*;y' >map.csv
    same "$(fragsim run jobs.csv --profile profile.csv --cores-per-node 4 --app-map map.csv --jobs - | cells - app job_id=2)" a
    printf '%s\n' 'app;ranks;cores_per_node;nodes;seconds' 'a;8;4;2;1.005' 'a;8;4;3;600,5' >profile.csv
    fails 1 "profile.csv:2: seconds is '1.005', where the point" profile profile.csv
}

@test "the optional numbers are checked" {
    local columns=job_id,submit,cores,runtime,gpus,memory_gib,mpi_fraction,io_fraction,nodes
    same "$(run_times $columns a,0,1,5,2,0.5,1,0,1 b,0,1,6,,,,,)" "5 6"
    refused "2: gpus is '1.5'; expected a whole number" $columns a,0,1,5,1.5,,,,
    refused "2: memory_gib is '-2'; expected a number of GiB" $columns a,0,1,5,,-2,,,
    refused "2: mpi_fraction is '25'; expected a fraction from 0 to 1" $columns a,0,1,5,,,25,,
    refused "2: io_fraction is 'some'" $columns a,0,1,5,,,,some,
    refused "2: nodes is '16000001'" $columns a,0,1,5,,,,,16000001
}
