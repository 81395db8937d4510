# The shares of the ranks' time, as a bar for each width.
set lmargin at screen x_at(label_room)
set xrange [0:100]
set yrange [|labels| + 0.6:0.4]
set ytics scale 0
if (7.6 * letters > label_room) { set ytics font ",11" }
set xtics 25
set xlabel "Share of the ranks' time (%)"
set style fill solid noborder
unset grid
set key at screen x_at(width - 30), screen y_at(height - 10) right top maxrows 1 width (narrow ? -3 : 0)

plot data using 2:1:(0):2:($1 - 0.38):($1 + 0.38):ytic(labels[int($1)]) with boxxyerror linecolor rgb blue title "computation", \
     "" using 2:1:2:($2 + $3):($1 - 0.38):($1 + 0.38) with boxxyerror linecolor rgb orange title "MPI", \
     "" using 2:1:($2 + $3):($2 + $3 + $4):($1 - 0.38):($1 + 0.38) with boxxyerror linecolor rgb green title "I/O"
