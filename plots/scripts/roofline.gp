# The Roofline, in a panel for each width. `rates` has six ceilings a width; 0 is one not measured.
array names[6] = ["vector", "scalar", "memory", "L3", "L2", "L1"]
panels = |labels|
rate(i, c) = rates[6 * (i - 1) + c]
larger(a, b) = a > b ? a : b
stats data using 1:2 nooutput
from = STATS_min_x / 2 < 1.0 / 32 ? STATS_min_x / 2 : 1.0 / 32
until = STATS_max_x * 2 > 32 ? STATS_max_x * 2 : 32
lowest = STATS_min_y < from * rate(1, 3) ? STATS_min_y : from * rate(1, 3)
set logscale xy
set xrange [from:until]
set yrange [lowest / 1.5:2 * larger(rate(1, 1), rate(panels, 1))]
set samples 600
set xlabel "Operations a byte"
fastest(i) = larger(larger(rate(i, 3), rate(i, 4)), larger(rate(i, 5), rate(i, 6)))
roof(i, c, x) = c < 3 ? (x * fastest(i) < rate(i, c) ? NaN : rate(i, c)) : (x * rate(i, c) > rate(i, 1) ? NaN : x * rate(i, c))
digits(x) = sprintf(x < 10 ? "%.2g" : "%.0f", x)
caption(i, c) = sprintf("%s %s %s", names[c], digits(rate(i, c)), c < 3 ? "Gflop/s" : "GB/s")
# The panels stand side by side, or if narrow one above the other.
span = (width - 82.0) / (narrow ? 1 : panels)
drop = narrow ? (height - 40.0) / panels : 0
set multiplot

do for [i = 1:panels] {
    left = narrow ? 92 : 92 + (i - 1) * span
    top = height - 70 - (i - 1) * drop
    set tmargin at screen y_at(top)
    if (narrow) { set bmargin at screen y_at(top - drop + 94) }
    set lmargin at screen x_at(left)
    set rmargin at screen x_at(left + span - 40)
    set label 2 labels[i] at screen x_at(left), screen y_at(top + 16) left
    set ylabel (i == 1 || narrow ? "Gflop/s of one rank" : "")
    if (i > 1) { unset label 1 }
    if (i > 1 && !narrow) { set format y "" }
    set key inside bottom right samplen 1 font ",11" width -2
    plot for [c = 1:6] (rate(i, c) > 0 ? roof(i, c, x) : NaN) with lines linewidth 1.6 \
             linecolor rgb hue(c) title (rate(i, c) > 0 ? caption(i, c) : ""), \
         data every ::(i - 1)::(i - 1) using 1:2 with points pointtype 7 pointsize 0.9 \
             linecolor rgb ink title "the program"
}

unset multiplot
