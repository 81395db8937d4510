/* Every policy, queue order and fragmentation mode. To add one, write its file and add its line;
 * docs/extending.md shows how. Whoever includes this defines the three macros. */
POLICY(fcfs)
POLICY(easy)
POLICY(conservative)
POLICY(first_fit)
POLICY(slurm)

ORDER(arrival)
ORDER(sjf)
ORDER(ljf)
ORDER(narrow)
ORDER(wide)
ORDER(saf)
ORDER(wfp)
ORDER(fairshare)
ORDER(f1)
ORDER(f2)
ORDER(f3)
ORDER(f4)
ORDER(unicef)

MODE(off)
MODE(always)
MODE(idle)
MODE(adaptive)
MODE(range)
MODE(coschedule)

#undef POLICY
#undef ORDER
#undef MODE
