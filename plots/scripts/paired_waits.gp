# Two times for each group of jobs, such as its wait as recorded and as simulated.
set lmargin at screen x_at(label_room)
set yrange [|labels| + 0.6:0.4]
set ytics scale 0
set style fill solid noborder
set grid noytics
set xrange [0:*]
stats [*:*][*:*] data using ($2 > $3 ? $2 : $3) nooutput
if (STATS_max > 0) { set xtics round_step(STATS_max) } else { set xrange [0:1] }
set xlabel x_label
set key at screen x_at(width - 30), screen y_at(height - 10) right top maxrows 1

plot data using 2:1:(0):2:($1 - 0.38):1:ytic(labels[int($1)]) with boxxyerror linecolor rgb "#BDBDBD" title first_title, \
     "" using 3:1:(0):3:1:($1 + 0.38) with boxxyerror linecolor rgb blue title second_title
