# Each curve of the profile, and the line on which extra nodes just pay for themselves.
n = |labels|
dashes(i) = i > 7 ? 4 : 1
stats data using 1:2 nooutput
set tmargin at screen y_at(height - 24)
# The key is as wide as its longest label, whose letters shrink where it would crowd the plot out.
text_width = 8.0 * (letters > 18 ? letters : 18)
key_room = narrow ? width - 24 : 0.48 * width
shrink = 76 + text_width > key_room ? (key_room - 76) / text_width : 1.0
key_width = 76 + shrink * text_width
key_font = sprintf(",%.1f", 14 * shrink)
set key font key_font
if (narrow) {
    set bmargin at screen y_at(height - 336)
    set key at screen x_at(30), screen y_at(height - 400) left top maxrows n + 1
} else {
    set rmargin at screen x_at(width - key_width)
    set key at screen x_at(width - key_width + 10), screen y_at(height - 24) left top
}
set xlabel "Times the nodes (K_f)"
set ylabel "Times as fast (K_s)"
set yrange [*<0.95:1.05<*]
if (STATS_max_x > 1) { set xtics round_step(STATS_max_x - 1) }
set xrange [1:1 + 1.04 * (STATS_max_x - 1)]

plot for [i = 1:n] data index i - 1 using 1:2 with linespoints linewidth 1.6 dashtype dashes(i) \
         pointtype mark(i) pointsize 0.7 linecolor rgb hue(i) title labels[i], \
     for [i = 1:n] data index i - 1 using 1:3:(0):($4 - $3) with vectors nohead linecolor rgb hue(i) notitle, \
     x with lines dashtype 2 linecolor rgb ink title "break-even (E = 0)", \
     1 with lines linecolor rgb "#999999" notitle
