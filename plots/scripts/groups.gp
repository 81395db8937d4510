# The change in turnaround for each group of jobs.
set lmargin at screen x_at(24 + 8.2 * label_letters)
set tmargin at screen y_at(height - 20)
set yrange [|labels| + 0.6:0.4]
set ytics scale 0
set style fill solid noborder
set grid noytics
set xlabel "Change in mean turnaround (%)"
stats [*:*][*:*] data using 2 nooutput
from = STATS_min < 0 ? STATS_min : 0.0
until = STATS_max > 0 ? STATS_max : 0.0
room = (until - from + 0.5) * (narrow ? 0.4 : 0.14)
set xrange [from - (from < 0 ? room : 0.1 * room):until + room]
if (narrow) { set xtics rotate by 45 right }
set arrow from first 0, graph 0 to first 0, graph 1 nohead linecolor rgb ink front
change(x) = abs(x) < 0.05 ? "0%" : sprintf(abs(x) < 0.95 ? "%+.1f%%" : "%+.0f%%", x)

plot data using 2:1:(0):2:($1 - 0.34):($1 + 0.34):($2 > 0 ? vermilion : blue):ytic(labels[int($1)]) \
         with boxxyerror linecolor rgb variable notitle, \
     "" using ($2 >= 0 ? $2 : NaN):1:(change($2)) with labels left offset 0.5, 0 notitle, \
     "" using ($2 < 0 ? $2 : NaN):1:(change($2)) with labels right offset -0.5, 0 notitle
