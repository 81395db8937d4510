#!/bin/sh
# Prints a made-up dump of sacct from a site that runs the script of `fragsim deploy`, on nodes of
# 32 cores. Each app is a trial of its own, whose true speed-up is known.
# usage: tools/synthetic-trial.sh [NAME=VALUE]...    with the names that the defaults below have
#
#   apps, jobs      apps, and submissions of each; with apps=1 the app's name gets no number
#   speedup         the truth on 1.5 times the nodes; with wider, the truth on twice the nodes
#   noise           the deviation of the logarithm of the time among jobs that are alike
#   packed_noise    more of that, for the jobs without extra nodes alone
#   slack           the limit over the usual time; scaled=1 divides it by the promised speed-up
#   inputs          kinds of job, whose usual times lie between 10 minutes and 10 hours
#   control, arrays, brief, failures, wide_failures, mishaps    shares, in percent
#   range           1 asks for ranges, half of which get no extra node; those have inputs that take
#                   `quiet` times as long, and the others that much less
assignments=
for assignment; do assignments="$assignments -v $assignment"; done
# shellcheck disable=SC2086 # no value has a blank
exec awk -v seed=1 -v app=app -v apps=1 -v jobs=200 -v first_id=1 -v header=1 -v control=10 \
    -v speedup=1.4 -v wider=0 -v promised=1.6 -v noise=0.3 -v packed_noise=0 -v slack=4 -v scaled=0 \
    -v inputs=6 -v arrays=0 -v range=0 -v quiet=1 -v brief=0 -v failures=0 -v wide_failures=0 \
    -v mishaps=0 $assignments '
# Park and Miller, so that every awk gives the same dump.
function uniform() { state = state * 48271 % 2147483647; return state / 2147483647 }
function normal(    radius) { radius = sqrt(-2 * log(uniform())); return radius * cos(6.283185307 * uniform()) }
function happens(percent) { return 100 * uniform() < percent }
function clock(s) { return sprintf("%d:%02d:%02d", s / 3600, s % 3600 / 60, s % 60) }

function row(id, seconds, ending) {
    printf "%s|user%d|batch|%d|%d|%s|%s|%s|%d|%d|%s|case%d\n", id, input % 3, submit, start,
        clock(seconds), clock(60 * given), mark, nodes, 32 * nodes, ending, input
    start += seconds + 120
}

function run(id,    seconds, gain) {
    start = submit + int(3600 * uniform())
    nodes = is_control ? base : to
    seconds = usual * exp(shared + noise * normal())
    if (range) {
        is_slow = happens(50)
        seconds *= is_slow ? quiet : 1 / quiet
        nodes = is_slow ? base : nodes
    }
    gain = nodes == base ? exp(packed_noise * normal()) : nodes == 2 * base ? wider : speedup
    seconds = happens(brief) ? 3 + int(20 * uniform()) : int(seconds / gain + uniform())
    if (happens(failures + (nodes > base) * wide_failures))
        return row(id, int((seconds < 60 * given ? seconds : 60 * given) * uniform()), "FAILED")
    if (seconds > 60 * given)
        return row(id, 60 * given + int(30 * uniform()), "TIMEOUT")
    if (!happens(mishaps))
        return row(id, seconds, "COMPLETED")
    if (happens(50))
        return row(id, int(seconds * uniform()), "CANCELLED by 1000")
    row(id, int(seconds / 2), "NODE_FAIL")
    row(id, int(seconds / 2), "COMPLETED")
}

function submission(name, id,    limit, shorter, task) {
    input = int(inputs * uniform())
    usual = 600 * 60 ^ (input / inputs)
    base = input % 2 ? 4 : 2
    to = wider && input % 3 == 0 ? 2 * base : 1.5 * base
    limit = int(usual * slack / 60) + 1
    shorter = int(limit / promised) + 1
    is_control = happens(control)
    given = scaled && !is_control ? shorter : limit
    mark = "fragsim:v=1,did=" (is_control ? "control" : range ? "range" : "widened") ",app=" name \
        ",ranks=" 32 * base ",threads=1,nodes=" base ",limit=" limit ",to=" to \
        (scaled ? ",newlimit=" shorter : "") ",speedup=" promised * (to == 2 * base ? wider / speedup : 1) \
        (is_control ? ",mode=" (range ? "range" : "always") : "")
    submit += int(2 * 2592000 / jobs * uniform())
    shared = 0
    if (!happens(arrays))
        return run(id)
    shared = noise * normal()
    for (task = 1; task <= 8; task++)
        run(id "_" task)
}

BEGIN {
    for (state = seed; warm++ < 10;) uniform()
    if (header)
        print "JobID|User|Partition|Submit|Start|Elapsed|Timelimit|AdminComment|NNodes|NCPUS|State|JobName"
    for (a = 1; a <= apps; a++) {
        submit = 1709251200
        for (j = 0; j < jobs; j++)
            submission(apps > 1 ? app a : app, first_id++)
    }
}'
