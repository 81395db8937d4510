# The mean wait in each period, as recorded and as simulated.
set xrange [0:time_end]
if (narrow) { set xtics round_step(time_end) }
set yrange [0:*]
set xlabel x_label
set ylabel y_label
set key at screen x_at(width - 30), screen y_at(height - 10) right top maxrows 1

plot data using 1:2 with filledcurves above y = 0 fillstyle solid noborder linecolor rgb "#BDBDBD" title "recorded", \
     data using 1:3 with lines linewidth 1.6 linecolor rgb blue title "simulated"
