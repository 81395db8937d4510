#!/usr/bin/env bats
# Energy and charges, worked by hand. A kWh is 3,600,000 watt-seconds.
load helpers

table() {
    printf '%s\n' "job_id,submit,cores,runtime$1" "${@:2}" >jobs.csv
}

nodes() {
    printf '%s\n' 'format_version: 2' nodes: "${@/#/- }" >cluster.yaml
}

# result FILTER ARGUMENT...
result() {
    fragsim run jobs.csv --cluster cluster.yaml --json "${@:2}" | jq -r "$1"
}

@test "a node draws idle, and the rest by the share of its cores that run ranks" {
    nodes '{count: 3, cpu: {cores: 8}, watts: {idle: 100, busy: 300}}'
    table '' 1,3600,12,3600 2,3600,2,7200
    # 3 nodes idle for 2 h: 600 Wh. Ranks: 200 W x (12/8 x 1 h + 2/8 x 2 h) = 400 Wh.
    same "$(result '"\(.energy_kwh) \(.charged_core_hours)"')" "1 32"
    same "$(result '"\(.energy_kwh) \(.charged_core_hours)"' --sharing cores)" "1 16"
}

@test "without watts on every node the energy is null, and the charges are still there" {
    table '' 1,0,12,3600
    same "$(fragsim run jobs.csv --nodes 2 --cores-per-node 8 --json | jq -c '[.energy_kwh, .charged_core_hours]')" '[null,16]'
    nodes '{count: 1, cpu: {cores: 8}, watts: {idle: 100, busy: 300}}' '{count: 1, cpu: {cores: 8}}'
    same "$(result .energy_kwh)" null
}

@test "each group has its own watts" {
    nodes '{count: 1, cpu: {cores: 4}, watts: {idle: 100, busy: 200}}' '{count: 2, cpu: {cores: 4}, watts: {idle: 10, busy: 1010}}'
    table '' 1,0,8,3600
    same "$(result .energy_kwh)" 1.22 # 200 + 1010 + 10 Wh
    nodes '{count: 1, cpu: {cores: 4}, watts: {idle: 100, busy: 200}}' '{count: 1, cpu: {cores: 12}, watts: {idle: 200, busy: 600}}'
    table '' 1,0,16,3600
    same "$(result '"\(.energy_kwh) \(.charged_core_hours)"')" "0.8 16"
}

@test "an idle node sleeps after a while, and one that is down draws nothing" {
    nodes '{count: 2, cpu: {cores: 1}, watts: {idle: 100, busy: 300, sleep: 10, sleep_after: 1h}}'
    table '' 1,0,1,3600 2,14400,1,3600
    # Node 0: 2 h busy, 1 h idle, 2 h asleep. Node 1: 1 h idle, 4 h asleep.
    same "$(result .energy_kwh)" 0.86
    # Both are down for the third hour, and then idle for an hour again: 600 + 200 and 200 + 20 Wh.
    printf '%s\n' start,end,nodes,kind 7200,10800,2,maintenance >events.csv
    same "$(result .energy_kwh --events events.csv)" 1.02
}

@test "work that a failure loses is charged and draws power" {
    nodes '{count: 1, cpu: {cores: 2}, watts: {idle: 100, busy: 300}}'
    table ,user 1,0,2,7200,ana
    printf '%s\n' start,end,nodes,kind 3600,7200,1,node >events.csv
    same "$(result '., .by_user[0] | "\(.energy_kwh) \(.charged_core_hours)"' --events events.csv | xargs)" "0.9 6 0.9 6"
}

spreading() {
    nodes '{count: 2, cpu: {cores: 8}, watts: {idle: 100, busy: 300}}'
    printf '%s\n' app,ranks,cores_per_node,nodes,seconds a,8,8,1,100 a,8,8,2,40 >profile.csv
    table ,app 1,0,8,9000,a
}

@test "extra nodes are charged, and off stands beside them in the summary and the report" {
    spreading
    # Spread: 1 h of 200 + 200 W on 16 cores. Off: 2.5 h of the same on 8.
    same "$(result '., .off | "\(.energy_kwh) \(.charged_core_hours)"' --profile profile.csv --fragment always \
        --no-plots --out out | xargs)" "0.4 16 1 20"
    same "$(cells out/summary.csv energy_kwh)" "0.4 1"
    has "$(fragsim run --verbose jobs.csv --cluster cluster.yaml --profile profile.csv --fragment always)" "energy in kWh 0.400 1.000"
    fragsim plot out >/dev/null
    has "$(cat out/report.html)" "16 core-hours against 20 (-20.0%), and the machine draws 0.4 kWh against 1 (-60.0%)"
}

@test "a sweep has them for each run and cell" {
    spreading
    study 'workload: {trace: jobs.csv}' 'cluster: cluster.yaml' 'profile: profile.csv' 'fragment: always' 'share: 100' 'repeats: 2'
    has "$(fragsim sweep study.yaml --verbose --out out)" "core-hours kWh"
    same "$(cells out/runs.csv charged_core_hours) $(cells out/runs.csv off_energy_kwh)" "16 16 1 1"
    same "$(for key in {,off_}{energy_kwh,charged_core_hours}; do cells out/summary.csv "$key" && echo; done | xargs)" "0.4 16 1 20"
    has "$(cat out/report.html)" "<td>Energy, kWh</td><td>1</td><td>0.4</td>"
}

@test "results come by partition, account and user, and the schedule names them" {
    nodes '{count: 2, cpu: {cores: 4}, watts: {idle: 100, busy: 300}}'
    table ,partition,account,user 1,0,8,3600,big,chem,ana 2,0,2,3600,small,chem,ben 3,0,4,7200,small,geo,ana
    rows() { result "[.by_$1[] | [.name, .jobs, .mean_wait, .charged_core_hours, .energy_kwh] | join(\" \")] | join(\", \")"; }
    same "$(rows partition)" "big 1 0 8 0.6, small 2 3600 12 0.8"
    same "$(rows account)" "chem 2 1800 12 0.8, geo 1 3600 8 0.6"
    same "$(rows user)" "ana 2 1800 16 1.2, ben 1 3600 4 0.2"
    fragsim run jobs.csv --nodes 2 --cores-per-node 4 --out out >/dev/null
    same "$(cells out/jobs.csv partition), $(cells out/jobs.csv account), $(cells out/jobs.csv user)" \
        "big small small, chem chem geo, ana ben ana"
    same "$(cells out/breakdown.csv charged_core_hours by=user)" "16 4"
    has "$(cat out/report.html)" "By account"
}
