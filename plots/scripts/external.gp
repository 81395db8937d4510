# Speed-up against external fragmentation, without and with extra nodes.
n = |labels|
stats data using 1:2 nooutput
widest = STATS_max_x > STATS_max_y ? STATS_max_x : STATS_max_y
set xrange [0:1.05 * widest + 0.5]
set yrange [*<0.99:1.01<*]
set offsets 0, 0, graph 0.02, graph 0.02
set format y "%.2f"
stats [*:*][*:*] data using 3 nooutput
if (STATS_max - STATS_min < 0.08) { set format y "%.3f" }
set arrow from graph 0, first 1 to graph 1, first 1 nohead dashtype 2 linecolor rgb ink front
size = STATS_records > 100 ? 0.45 : 0.8
key_room = narrow ? 96 : 126
middle = (92 + width - key_room) / 2
if (narrow) { set xtics round_step(1.05 * widest + 0.5); set key samplen 0.5 font ",12" }
set label 2 "External fragmentation (% of node time)" at screen x_at(middle), screen y_at(14) center
set bmargin at screen y_at(88)
set multiplot

set rmargin at screen x_at(middle - 15)
set xlabel "Unfragmented run"
set ylabel y_label
unset key
plot for [i = 1:n] data index i - 1 using 1:3 with points pointtype mark(i) pointsize size \
         linecolor rgb shade(i, n)

unset label
set lmargin at screen x_at(middle + 15)
set rmargin at screen x_at(width - key_room)
set xlabel "Fragmented run"
unset ylabel
set format y ""
set key at screen x_at(width - key_room + 4), screen y_at(height - 44) left top title key_title
plot for [i = 1:n] data index i - 1 using 2:3 with points pointtype mark(i) pointsize size \
         linecolor rgb shade(i, n) title labels[i]

unset multiplot
