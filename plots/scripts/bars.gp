# Each bin's share of the jobs, and beside it of the core time.
set xrange [-0.6:bars - 0.4]
set yrange [0:*]
set xlabel x_label
set ylabel "Share (%)"
if (narrow) { set xtics rotate by 45 right offset 0, 0; set bmargin at screen y_at(96) }
set style fill solid noborder
set grid noxtics
set key at screen x_at(width - 30), screen y_at(height - 10) right top maxrows 1

plot data using 1:2:($1 - 0.42):1:(0):2 with boxxyerror linecolor rgb blue title "jobs", \
     "" using 1:3:1:($1 + 0.42):(0):3 with boxxyerror linecolor rgb orange title "core time"
