# The load above and the queue below, on one time axis.
set xrange [0:time_end]
if (narrow) { set xtics round_step(time_end) }
set style fill solid noborder
set tmargin at screen y_at(height - 64)
set multiplot

set bmargin at screen y_at(330)
set ylabel "Nodes allocated (%)"
set yrange [0:101]
set ytics 25
set key at screen x_at(width - 20), screen y_at(height - 36) right top maxrows 1 samplen 1
if (fragments) {
    plot data using 1:($2 - $3) with filledcurves y = 0 linecolor rgb "#8FC7E8" title "needed", \
         data using 1:($2 - $3):2 with filledcurves linecolor rgb orange title "extra", \
         data using 1:5 with lines linewidth 0.7 linecolor rgb ink title "before"
}
if (!fragments && after ne "") {
    plot data using 1:2 with filledcurves y = 0 linecolor rgb "#8FC7E8" title after, \
         data using 1:5 with lines linewidth 0.7 linecolor rgb ink title "before"
}
if (after eq "") {
    plot data using 1:2 with filledcurves y = 0 linecolor rgb "#8FC7E8" title "allocated"
}

unset label
set tmargin at screen y_at(262)
set bmargin at screen y_at(64)
set xlabel time_label
set ylabel "Queue length (jobs)"
set yrange [0:1<*]
set ytics autofreq
set key at screen x_at(width - 20), screen y_at(290) right top
if (after ne "") {
    plot data using 1:4 with filledcurves y = 0 linecolor rgb sky title after, \
         data using 1:6 with lines linewidth 0.7 linecolor rgb ink title "before"
} else {
    plot data using 1:4 with filledcurves y = 0 linecolor rgb sky title "waiting"
}

unset multiplot
