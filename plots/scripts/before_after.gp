# A mean in each period of a log, without and with a change.
set xrange [0.4:periods + 0.6]
set yrange [0:1e-3<*]
set xtics 1, (periods - 1) / (narrow ? 8 : 16) + 1
set xlabel "Period of the log"
set ylabel y_label
set style fill solid noborder
set grid noxtics
set key at screen x_at(width - 30), screen y_at(height - 10) right top maxrows 1

plot data using 1:2:($1 - 0.4):1:(0):2 with boxxyerror linecolor rgb "#BDBDBD" title "before", \
     "" using 1:3:1:($1 + 0.4):(0):3 with boxxyerror linecolor rgb blue title after
