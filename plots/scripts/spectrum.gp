# The share of the load by job size, with a bar in each bin for each series.
n = |labels|
edge(i) = -0.42 + 0.84 * i / n
set xrange [-0.6:8.6]
set yrange [0:*]
set xlabel "A job's share of the machine, up to"
set ylabel "Share of the load (%)"
set style fill solid noborder
set grid noxtics
if (narrow) { set xtics font ",12" }
key_rows = narrow ? (n + 1) / 2 : (n + 3) / 4
set key at screen x_at(width - 30), screen y_at(height - 10) right top maxrows key_rows
set tmargin at screen y_at(height - 20 - 24 * key_rows)

plot for [i = 1:n] data index i - 1 using 1:2:($1 + edge(i - 1)):($1 + edge(i)):(0):2 \
     with boxxyerror linecolor rgb hue(i) title labels[i]
