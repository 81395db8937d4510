#!/bin/sh
# usage: hard-load.sh users|big JOBS >table.csv
# Overloads a machine whose nodes have 8 cores, with ten jobs a second, to show how a replay's cost grows.
#   users   for 1,024 nodes, with a user for every two jobs
#   big     for 150,000 nodes, with 500 users and a rare job of 50,000 nodes
set -eu
exec awk -v kind="$1" -v jobs="$2" '
    # A generator of its own, so that every awk gives the same table.
    function draw(least, most) { return least + (state = state * 48271 % 2147483647) % (most - least + 1) }
    BEGIN {
        state = 1
        many_users = kind == "users"
        widths = split(many_users ? "1 1 2 4 16 64" : "1 1 1 1 2 4 8 32", width)
        longest = many_users ? 3000 : 6000
        print "job_id,submit,cores,runtime,estimate,user"
        for (job = 0; job < jobs; job++) {
            nodes = !many_users && job % 5000 == 4999 ? 50000 : width[draw(1, widths)]
            runtime = draw(60, longest)
            printf "%d,%d,%d,%d,%d,u%d\n", job, job / 10, 8 * nodes, runtime, draw(longest, 3 * longest), many_users ? job / 2 : job % 500
        }
    }'
