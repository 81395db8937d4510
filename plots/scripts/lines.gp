# A ratio against size or share. Joined points get a line and a band, and one that is alone a bar.
n = |labels|
if (exists("categories") || narrow) {
    letters = exists("categories") ? label_letters : 4
    across = int((width - 100) / (56 + 11 * letters))
    rows = across < 1 ? n : (n + across - 1) / across
    top = exists("heading") ? 34 : 12
    set tmargin at screen y_at(height - top - 16 - 22 * rows)
    set key at screen x_at(narrow ? 20 : 92), screen y_at(height - top) left top maxrows rows
} else {
    set rmargin at screen x_at(width - 140)
    set key at screen x_at(width - 124), screen y_at(height - 44) left top title key_title
}
if (exists("categories")) { shade(i, n) = hue(i) }
set xlabel x_label
set ylabel y_label
stats [*:*][*:*] data using 3:4 nooutput
from = STATS_min_x < 1 ? STATS_min_x : 1.0
until = STATS_max_y > 1 ? STATS_max_y : 1.0
if (logarithmic) { set logscale x 2; unset mxtics }
if (narrow && logarithmic) { set xtics rotate by 60 right offset 0.5, 0.2; set xlabel offset 0, 1 }
set xrange [x_from:x_to]
# The line at 1 keeps clear of the frame.
set yrange [from - 0.05 * (until - from) - 0.002:until + 0.05 * (until - from) + 0.002]
set format y (until - from < 0.08 ? "%.3f" : "%.2f")
set arrow from graph 0, first 1 to graph 1, first 1 nohead dashtype 2 linecolor rgb ink front
joined = logarithmic ? 0.2 : 0.6

plot for [i = 1:n] data index i - 1 using 1:3:4 with filledcurves \
         fillstyle transparent solid 0.2 noborder linecolor rgb shade(i, n) notitle, \
     for [i = 1:n] data index i - 1 using 1:($5 > 0 ? $3 : NaN):(0):($4 - $3) with vectors nohead \
         linewidth 1.4 linecolor rgb shade(i, n) notitle, \
     for [i = 1:n] data index i - 1 using 1:2:($5 > 0 ? 0.75 : joined) with linespoints linewidth 1.6 \
         pointtype mark(i) pointsize variable linecolor rgb shade(i, n) notitle, \
     for [i = 1:n] keyentry with points pointtype mark(i) pointsize 0.8 linecolor rgb shade(i, n) title labels[i]
