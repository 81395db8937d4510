# Core time, as one stacked bar for each application.
array names[4] = ["computing", "MPI", "I/O", "unknown"]
array fills[4] = [blue, orange, green, has_split ? grey : sky]
before(i) = sum [j = 2:i] column(j)
set lmargin at screen x_at(label_room)
set xrange [0:1.02 * most]
set yrange [|labels| + 0.6:0.4]
set ytics scale 0
if (narrow) { set xtics round_step(most) }
set xlabel x_label
set style fill solid noborder
set grid noytics
set key at screen x_at(width - (narrow ? 10 : 30)), screen y_at(height - 10) right top maxrows 1 \
    samplen 1 width (narrow ? -1.5 : 0)
if (!has_split) { unset key }

plot for [i = 1:4] data using (0):1:(before(i)):(before(i + 1)):($1 - 0.38):($1 + 0.38):ytic(labels[int($1)]) \
     with boxxyerror linecolor rgb fills[i] title names[i]
