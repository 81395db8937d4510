# Real against predicted run time, and the line on which they agree.
stats data using 1:2 nooutput
from = (STATS_min_x < STATS_min_y ? STATS_min_x : STATS_min_y) / 1.5
until = (STATS_max_x > STATS_max_y ? STATS_max_x : STATS_max_y) * 1.5
if (until > 30 * from) { set logscale xy } else { from = 0; until = until / 1.35 }
set xrange [from:until]
set yrange [from:until]
set xlabel "Predicted run time (s)"
set ylabel "Real run time (s)"
set key at screen x_at(width - 30), screen y_at(height - 10) right top maxrows 1 samplen 1 width (narrow ? -2 : 0)

plot data using 1:($3 > 0 ? NaN : $2) with points pointtype 7 linecolor rgb blue title "as asked", \
     "" using 1:($3 > 0 ? $2 : NaN) with points pointtype 5 linecolor rgb vermilion title "extra nodes", \
     x with lines dashtype 2 linecolor rgb ink title "as predicted"
