# Each machine size's speed-up against the nodes that stand free without extra ones.
set xlabel "Nodes standing free before (%)"
set ylabel "Speed-up (1 = no change)"
stats [*:*][*:*] data using 1:2 nooutput
from = STATS_min_y < 1 ? STATS_min_y : 1.0
until = STATS_max_y > 1 ? STATS_max_y : 1.0
set xrange [0:1.05 * STATS_max_x + 0.5]
set yrange [from - 0.06 * (until - from) - 0.005:until + 0.06 * (until - from) + 0.005]
set arrow from graph 0, first 1 to graph 1, first 1 nohead dashtype 2 linecolor rgb ink front
if (exists("boundary")) {
    set arrow from first boundary, graph 0 to first boundary, graph 1 nohead dashtype 3 linewidth 2 linecolor rgb ink
}
set key at screen x_at(width - 30), screen y_at(height - 10) right top maxrows 1 samplen 0.5
size = STATS_records > 40 ? 0.6 : 0.9

plot data using 1:($3 > 0 ? $2 : NaN) with points pointtype 9 pointsize size linecolor rgb blue title "gain", \
     "" using 1:($3 < 0 ? $2 : NaN) with points pointtype 11 pointsize size linecolor rgb vermilion title "loss", \
     "" using 1:($3 == 0 ? $2 : NaN) with points pointtype 6 pointsize size linecolor rgb ink title "unclear"
