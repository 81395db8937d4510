# A result against a time that a sweep varies, with a line for each set of the other options.
n = |labels|
key_rows = narrow ? n : (n + 1) / 2
set tmargin at screen y_at(height - 30 - 24 * key_rows)
set key at screen x_at(narrow ? 12 : 92), screen y_at(height - 12) left top maxrows key_rows
set logscale x
unset mxtics
set xrange [x_from:x_to]
set xlabel x_label
set ylabel y_label
if (exists("level")) {
    set yrange [*<0.99 * level:1.01 * level<*]
    set arrow from graph 0, first level to graph 1, first level nohead dashtype 2 linecolor rgb ink front
} else {
    set yrange [0:1e-3<*]
}

plot for [i = 1:n] data index i - 1 using 1:3:4 with filledcurves \
         fillstyle transparent solid 0.2 noborder linecolor rgb hue(i) notitle, \
     for [i = 1:n] data index i - 1 using 1:2 with linespoints linewidth 1.6 \
         pointtype mark(i) pointsize 0.6 linecolor rgb hue(i) title labels[i]
