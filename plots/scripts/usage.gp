# For each user, class or month: its core time, and beside that its jobs.
set yrange [|labels| + 0.6:0.4]
set xrange [0:*]
set ytics scale 0
set style fill solid noborder
set grid noytics
middle = label_room + 0.55 * (width - label_room - 70)
set multiplot

set lmargin at screen x_at(label_room)
set rmargin at screen x_at(middle)
set xlabel x_label
stats [*:*][*:*] data using 2:4 nooutput
set xtics round_step(STATS_max_x)
plot data using 2:1:(0):2:($1 - 0.38):($1 + 0.38):ytic(labels[int($1)]) with boxxyerror linecolor rgb blue notitle

set lmargin at screen x_at(middle + 40)
set rmargin at screen x_at(width - 30)
set xlabel "Jobs"
job_step = STATS_max_y < 2 ? 1 : round_step(STATS_max_y)
set xtics job_step
unset ytics
set key at screen x_at(width - 30), screen y_at(height - 10) right top maxrows 1
plot data using 3:1:(0):3:($1 - 0.38):($1 + 0.38) with boxxyerror linecolor rgb green title "completed", \
     "" using 3:1:3:4:($1 - 0.38):($1 + 0.38) with boxxyerror linecolor rgb orange title "other"
unset multiplot
