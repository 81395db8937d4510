# The share of the jobs up to each wait or slowdown, alone or against another line.
set logscale x
unset mxtics
set xrange [1:longest]
set yrange [0:100]
set ytics 25
set xlabel x_label
set ylabel "Jobs at or below it (%)"
set key at screen x_at(width - 30), screen y_at(height - 10) right top maxrows 1

if (compares) {
    plot data using 2:1 with lines linewidth 2 dashtype 2 linecolor rgb ink title first_title, \
         data using 3:1 with lines linewidth 2 linecolor rgb blue title second_title
} else {
    plot data using 3:1 with lines linewidth 2 linecolor rgb blue notitle
}
