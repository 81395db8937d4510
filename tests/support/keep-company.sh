#!/bin/sh
# usage: keep-company.sh NAME, as each rank of `calibrate --pairs`
# A program that makes up its time: 100 s alone, and else the number in the file NAME-beside-PARTNER,
# or 100. It waits for the partner, so that they meet however busy the machine is. One
# called "long" waits for three runs of one called "short".
half=$(tr '\0' '\n' <"/proc/$PPID/cmdline" | sed -n 's/^half=//p')
[ -n "$half" ] || exec echo took 100
node=$(hostname)${SLURMD_NODENAME:-}
echo "$1 $PPID" >"on-$node-$half"
until read -r partner rank <"on-$node-$((3 - half))" && [ -d "/proc/$rank/fd" ]; do sleep 0.02; done 2>/dev/null
[ "$1 $partner" != "short long" ] || echo >>short-runs
[ "$1 $partner" != "long short" ] || until [ "$(grep -sc ^ short-runs || echo 0)" -ge 3 ]; do sleep 0.02; done
sleep 0.15
[ ! -e "$1-fails-beside-$partner" ] || exit 3
echo "took $(cat "$1-beside-$partner" 2>/dev/null || echo 100)"
