# Shares of a whole, as a bar for each. The marked one is orange.
set lmargin at screen x_at(label_room)
set yrange [|labels| + 0.6:0.4]
set ytics scale 0
set style fill solid noborder
set grid noytics
set tmargin at screen y_at(height - 20)
set rmargin at screen x_at(width - 60)
set xrange [0:100]
set xtics 25
set xlabel x_label

plot data using 2:1:(0):2:($1 - 0.36):($1 + 0.36):($1 == marked ? orange : blue):ytic(labels[int($1)]) \
         with boxxyerror linecolor rgb variable notitle, \
     "" using 2:1:($2 > 0 && $2 <= 0.5 ? "<1%" : sprintf("%.0f%%", $2)) with labels left offset 0.5, 0 notitle
