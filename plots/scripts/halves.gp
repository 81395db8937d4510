# A box for each job on each run of adjacent half nodes. With many nodes, the second halves are drawn
# above the first, from `second` on.
set xlabel time_label offset (narrow ? -3 : 0), 0.7
set xrange [0:time_end]
if (narrow) { set xtics round_step(time_end) }
set format y "%.0f"
set ytics ()
if (second) {
    step = int(round_step(0.75 * nodes))
    set yrange [0:second + nodes]
    set for [n = 0:nodes - 1:step] ytics add (sprintf("%d", n) n, sprintf("%d", n) second + n)
    set label 2 "First half of node" at screen x_at(20), first nodes / 2.0 center rotate by 90
    set label 3 "Second half of node" at screen x_at(20), first second + nodes / 2.0 center rotate by 90
} else {
    set ylabel "Node, in two halves"
    set yrange [0:nodes]
    set for [n = 0:nodes - 1] ytics add (sprintf("%d", n) n + 0.5)
    set ytics scale 0
    set for [n = 1:nodes] arrow from graph 0, first n to graph 1, first n nohead front \
        linewidth 0.5 dashtype 3 linecolor rgb ink
}
set bmargin at screen y_at(96)
set key at screen 0.52, screen y_at(6) center bottom horizontal maxrows 1 width (narrow ? -1 : 2) samplen 1
if (narrow) { set key font ",12" }
unset grid

plot data using 1:($5 == 0 ? $3 : NaN):1:2:3:4 with boxxyerror linewidth 0.4 fillcolor rgb grey \
         fillstyle solid border linecolor rgb "#666666" title "whole nodes", \
     data using 1:($5 == 1 ? $3 : NaN):1:2:3:4 with boxxyerror linewidth 0.4 fillcolor rgb "#8FC7E8" \
         fillstyle solid border linecolor rgb "#004B75" title "half nodes", \
     data using 1:($5 == 2 ? $3 : NaN):1:2:3:4 with boxxyerror linewidth 0.4 fillcolor rgb orange \
         fillstyle solid border linecolor rgb "#8A5F00" title "half, slowed"
