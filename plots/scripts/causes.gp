# The recorded wait by its cause. The last is the fixed holds.
set lmargin at screen x_at(200)
set yrange [|labels| + 0.6:0.4]
set ytics scale 0
set style fill solid noborder
set grid noytics
set tmargin at screen y_at(height - 20)
set rmargin at screen x_at(width - 60)
set xrange [0:100]
set xlabel "Share of the recorded wait (%)"

plot data using 2:1:(0):2:($1 - 0.36):($1 + 0.36):($1 == |labels| ? orange : blue):ytic(labels[int($1)]) \
         with boxxyerror linecolor rgb variable notitle, \
     "" using 2:1:(sprintf("%.0f%%", $2)) with labels left offset 0.5, 0 notitle
