# The four shares of core time, stacked, in one panel for each data set.
panels = |headings|
stats data index 0 using 1 nooutput
# Many bars overlap a little, or seams would show between them.
half = STATS_records > 40 ? 0.56 : 0.38
set xrange [STATS_min - 0.6:STATS_max + 0.6]
set yrange [0:100]
set ytics 25
set ylabel "Core time (%)"
set rmargin at screen x_at(width - (narrow ? 110 : 160))
set style fill solid noborder
unset grid
step = (height - 108.0 + 72) / panels
set multiplot

do for [i = 1:panels] {
    top = height - 44 - (i - 1) * step
    set tmargin at screen y_at(top)
    set bmargin at screen y_at(top - step + 72)
    set label 1 headings[i] at screen x_at(92), screen y_at(top + 18) left
    set xlabel (i == panels ? x_label : "")
    if (i == 1) { set key at screen x_at(width - (narrow ? 112 : 150)), screen y_at(top) left top invert samplen (narrow ? 0.5 : 2) } else { unset key }
    plot data index i - 1 using 1:2:($1 - half):($1 + half):(0):2 with boxxyerror linecolor rgb blue title "used", \
         "" index i - 1 using 1:2:($1 - half):($1 + half):2:($2 + $3) with boxxyerror linecolor rgb sky title "natural", \
         "" index i - 1 using 1:2:($1 - half):($1 + half):($2 + $3):($2 + $3 + $4) with boxxyerror linecolor rgb orange title "artificial", \
         "" index i - 1 using 1:2:($1 - half):($1 + half):($2 + $3 + $4):($2 + $3 + $4 + $5) with boxxyerror linecolor rgb grey title "external"
}

unset multiplot
