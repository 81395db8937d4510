# A speed-up and its interval for each set of options. A label stands above its point, so that a
# long one fits a narrow figure.
set lmargin at screen x_at(30)
set tmargin at screen y_at(height - 12)
set yrange [|labels| + 0.5:0.2]
unset ytics
set border 1
set xlabel y_label
stats [*:*][*:*] data using 3:4 nooutput
from = STATS_min_x < 1 ? STATS_min_x : 1.0
until = STATS_max_y > 1 ? STATS_max_y : 1.0
if (until > 8 * from) { set logscale x }
set xrange [from / (until / from) ** 0.05 / 1.001:until * (until / from) ** 0.05 * 1.001]
do for [i = 1:|labels|] {
    # The line at 1 comes in pieces, so that it strikes no label through.
    set arrow from first 1, first i - 0.18 to first 1, first i + 0.3 nohead linecolor rgb ink
    set arrow from graph 0, first i to graph 1, first i nohead linewidth 0.6 linecolor rgb grey back
    set label labels[i] at graph 0, first i - 0.42 left font ",12" front
}

plot data using 3:1:($4 - $3):(0) with vectors nohead linewidth 2 linecolor rgb blue notitle, \
     "" using 2:1 with points pointtype 7 pointsize 0.9 linecolor rgb blue notitle, \
     "" using ($5 > 0 ? $2 : NaN):1 with points pointtype 7 pointsize 0.55 linecolor rgb "white" notitle
