# A long schedule in bins of time and nodes.
panels = fragments ? 2 : 1
set ylabel "Node"
set xrange [0:time_end]
if (narrow) { set xtics round_step(time_end) }
set yrange [0:nodes]
if (nodes <= 8) { set ytics 1 }
set format y "%.0f"
set rmargin at screen x_at(width - 112)
set border 15
unset grid
unset key
step = (height - 108.0 + 44) / panels
set multiplot

do for [i = 1:panels] {
    top = height - 44 - (i - 1) * step
    set tmargin at screen y_at(top)
    set bmargin at screen y_at(top - step + 44)
    set colorbox user origin x_at(width - 98), y_at(top - step + 44) size x_at(16), y_at(step - 44)
    set xlabel (i == panels ? time_label : "")
    if (i == 1) {
        set palette defined (0 "#FFFFFF", 0.6 "#8FC7E8", 1 "#005A8E")
        set cbrange [0:100]
        set cblabel "Allocated (% of time)"
    } else {
        unset label
        set palette defined (0 "#FFFFFF", 0.4 "#F0B53C", 1 "#7A3E00")
        set cbrange [0:1<*]
        set cblabel "Extra (% of time)"
    }
    plot data using 1:2:(column(2 + i)) with image
}

unset multiplot
