# The load over time, under the share of the machine that was up.
set xrange [0:time_end]
if (narrow) { set xtics round_step(time_end) }
set yrange [0:101<*]
set ytics 25
set xlabel time_label
set ylabel "Cores (%)"
set style fill solid noborder
set key at screen x_at(width - 30), screen y_at(height - 10) right top maxrows 1

plot data using 1:3:(100) with filledcurves linecolor rgb orange title "down", \
     data using 1:2 with filledcurves y = 0 linecolor rgb "#8FC7E8" title "load"
