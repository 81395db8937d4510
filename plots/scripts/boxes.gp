# A box from quartile to quartile for each group, with whiskers and the outliers beyond them.
set lmargin at screen x_at(label_room)
set yrange [|labels| + 0.6:0.4]
set ytics scale 0
set grid noytics
set xlabel x_label offset (narrow ? -label_room / 20 : 0), 0.7
if (is_logarithmic) {
    set logscale x
    set xrange [least / 1.3:most * 1.3]
} else {
    set xrange [least - 0.02 * (most - least):most + 0.02 * (most - least)]
    if (narrow && most > least) { set xtics round_step(most - least) }
}
set key at screen x_at(width - 30), screen y_at(height - 10) right top maxrows 1 samplen 1
if (narrow) { set key at screen x_at(width - 4), screen y_at(height - 10) width -2.4 }

plot data index 0 using 9:1:($10 - $9):(0):ytic(labels[int($1)]) with vectors nohead linecolor rgb ink notitle, \
     "" index 0 using 4:1:3:5:($1 - 0.3):($1 + 0.3) with boxxyerror fillstyle solid border rgb blue \
         linecolor rgb sky title "quartiles", \
     "" index 0 using 4:($1 - 0.3):(0):(0.6) with vectors nohead linewidth 2.5 linecolor rgb ink title "median", \
     "" index 0 using 6:1 with points pointtype 2 pointsize 0.7 linewidth 1.5 linecolor rgb ink title "95%", \
     for [i = 1:has_outliers] "" index 1 using 2:1 with points pointtype 6 pointsize 0.55 \
         linecolor rgb blue title "outliers", \
     "" index 0 using 8:1 with points pointtype 7 pointsize 0.55 linecolor rgb vermilion title "mean"
