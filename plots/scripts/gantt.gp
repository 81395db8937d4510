# A box for each job on each run of adjacent nodes.
set xlabel time_label offset (narrow ? -3 : 0), 0.7
set ylabel "Node"
set xrange [0:time_end]
if (narrow) { set xtics round_step(time_end) }
set yrange [0:nodes]
if (nodes <= 8) { set ytics 1 }
set format y "%.0f"
set bmargin at screen y_at(fragments ? 96 : 64)
set key at screen 0.53, screen y_at(6) center bottom horizontal maxrows 1 width (narrow ? -2 : 2) samplen 1
if (!fragments) { unset key }
unset grid

plot data using 1:($5 > 0 ? NaN : $3):1:2:3:4 with boxxyerror linewidth 0.4 fillcolor rgb "#8FC7E8" \
         fillstyle solid border linecolor rgb "#004B75" title "nodes needed (N)", \
     data using 1:($5 > 0 ? $3 : NaN):1:2:3:4 with boxxyerror linewidth 0.4 fillcolor rgb orange \
         fillstyle solid border linecolor rgb "#8A5F00" title "extra nodes (L)"
