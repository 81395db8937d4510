# Calendar time, as one stacked bar for each machine or month.
array names[7] = [has_overhead ? "computing" : "load", has_overhead ? "MPI and I/O" : "", "idle", \
                  "repair", "maintenance", "closed", "life support"]
array fills[7] = [blue, sky, grey, vermilion, orange, purple, ink]
before(i) = sum [j = 2:i] column(j)
set lmargin at screen x_at(label_room)
set tmargin at screen y_at(height - (narrow ? 84 : 70))
set xrange [0:100]
set yrange [|labels| + 0.6:0.4]
set ytics scale 0
set xlabel "Calendar time of the cores (%)"
set style fill solid noborder
unset grid
set key at screen x_at(narrow ? 4 : label_room), screen y_at(height - 8) left top maxrows (narrow ? 3 : 2)

plot for [i = 1:7] data using (0):1:(before(i)):(before(i + 1)):($1 - 0.38):($1 + 0.38):ytic(labels[int($1)]) \
     with boxxyerror linecolor rgb fills[i] title names[i]
