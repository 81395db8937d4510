# Real speed-ups with their intervals, beside the profile's. A label stands above its row.
set lmargin at screen x_at(30)
set yrange [|labels| + 0.5:0.2]
unset ytics
set border 1
set xlabel "Speed-up of widened jobs over the controls"
stats [*:*][*:*] data using ($5 > 0 && $5 < $3 ? $5 : $3):($5 > $4 ? $5 : $4) nooutput
from = STATS_min_x < 1 ? STATS_min_x : 1.0
until = STATS_max_y > 1 ? STATS_max_y : 1.0
if (until > 8 * from) { set logscale x }
set xrange [from / (until / from) ** 0.05 / 1.001:until * (until / from) ** 0.05 * 1.001]
set arrow from first 1, graph 0 to first 1, graph 1 nohead dashtype 2 linecolor rgb ink
set style textbox opaque noborder margins 1, 0
do for [i = 1:|labels|] {
    set label labels[i] at graph 0, first i - 0.42 left font ",12" front boxed
}
set key at screen x_at(width - 30), screen y_at(height - 10) right top maxrows 1 samplen 1

plot data using 3:1:($4 - $3):(0) with vectors nohead linewidth 2 linecolor rgb blue notitle, \
     "" using ($5 > 0 ? $5 : NaN):1 with points pointtype 12 pointsize 1.5 linewidth 2 linecolor rgb vermilion title "profile", \
     "" using 2:1 with points pointtype 7 pointsize 0.9 linecolor rgb blue title "real"
