# Counters over time in two columns of panels, or in one if narrow. Each panel has a data set for each of two widths.
panels = |headings|
across = narrow ? 1 : 2
stats data using 1 nooutput
set xrange [0:1.02 * STATS_max]
set multiplot

do for [i = 1:panels] {
    left = 80 + (i - 1) % across * (width - 20) / across
    top = height - (narrow ? 96 : 76) - (i - 1) / across * 200
    set lmargin at screen x_at(left)
    set rmargin at screen x_at(left + (width - 20) / across - 90)
    set tmargin at screen y_at(top)
    set bmargin at screen y_at(top - 132)
    set label 1 (i == 1 ? heading : "") at screen x_at(30), screen y_at(height - 20)
    set label 2 headings[i] at screen x_at(left - 50), screen y_at(top + 20) left
    set xlabel (i + across > panels ? "Time (s)" : "")
    stats [*:*][*:*] data index (2 * i - 2):(2 * i - 1) using 2 nooutput
    highest = STATS_max > 0 ? 1.08 * STATS_max : 1.0
    step = 10.0 ** floor(log10(highest / 2))
    set yrange [0:highest]
    set ytics step * (highest / step > 10 ? 5 : highest / step > 5 ? 2 : 1)
    # Tics that pass from k to M in small steps need a decimal, or 1.5M would read 2M.
    set format y (highest <= 3000 ? "%g" : floor(log10(highest) / 3) > floor(log10(1.5 * step) / 3) ? "%.1s%c" : "%.0s%c")
    if (i == 1) { set key at screen x_at(width - 30), screen y_at(height - (narrow ? 26 : 8)) right top maxrows 1 } else { unset key }
    plot for [w = 1:2] data index 2 * i + w - 3 using 1:2 with linespoints linewidth 1.6 \
             pointtype mark(w) pointsize 0.3 linecolor rgb hue(w) title labels[w]
}

unset multiplot
