# Size by share: the colour is the speed-up, and a mark says that it is significant.
rows = |labels|
stats data using (abs(log($3))) nooutput
reach = STATS_max > 0.01 ? STATS_max : 0.01
set rmargin at screen x_at(width - 120)
set bmargin at screen y_at(100)
set xlabel "Machine size (nodes, as tried)"
set ylabel "Share P (%)"
set xrange [-0.5:columns - 0.5]
set yrange [-0.5:rows - 0.5]
set ytics ()
set for [i = rows:1:-((rows + 11) / 12)] ytics add (labels[i] i - 1)
unset grid
set border 15

# Equal ratios up and down get equally strong colours.
set palette defined (-1 "#D55E00", -0.35 "#F2B880", 0 "#FFFFFF", 0.35 "#9CCBE6", 1 "#2B8CC4")
set cbrange [-reach:reach]
set cbtics ()
set for [i = -2:2] cbtics add (sprintf(reach < 0.03 ? "%.3f" : "%.2f", exp(i * reach / 2)) 0.499 * i * reach)
set colorbox user origin x_at(width - 106), y_at(100) size x_at(16), y_at(height - 144)
set cblabel "Speed-up"
set key at screen 0.48, screen y_at(8) center bottom horizontal maxrows 1 samplen 1 width 1
if (narrow) { set key samplen 0.3 width -3 font ",12"; set xtics font ",12" }
cell = (width - 212.0) / columns < (height - 144.0) / rows ? (width - 212.0) / columns : (height - 144.0) / rows
size = cell > 16 ? 1 : cell / 16

plot data using 1:2:(0.5):(0.5):(log($3)) with boxxyerror fillstyle solid noborder linecolor palette notitle, \
     data using 1:($4 > 0 ? $2 + 0.12 : NaN) with points pointtype 9 pointsize size linecolor rgb ink notitle, \
     data using 1:($4 < 0 ? $2 - 0.12 : NaN) with points pointtype 11 pointsize size linecolor rgb ink notitle, \
     data using 1:($5 > 0 ? $2 - 0.3 : NaN) with points pointtype 6 pointsize 0.8 * size linecolor rgb ink notitle, \
     keyentry with points pointtype 9 linecolor rgb ink title "significant gain", \
     keyentry with points pointtype 11 linecolor rgb ink title "significant loss", \
     keyentry with points pointtype 6 linecolor rgb ink title "no queue"
