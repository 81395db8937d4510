# Program by partner: the colour and the number are the program's speed beside that partner.
count = |labels|
stats data using (abs(log($3))) nooutput
reach = STATS_max > 0.05 ? STATS_max : 0.05
left = label_room + 24
room = width - left - 96
cell = room / count < 130 ? room / count : 130
right = left + cell * count
slanted = 7.6 * letters + 8 > cell
bottom = slanted ? 52 + 6 * letters : 64
set lmargin at screen x_at(left)
set rmargin at screen x_at(right)
set bmargin at screen y_at(bottom)
set tmargin at screen y_at(height - 20)
set label 2 "Partner" at screen x_at((left + right) / 2), screen y_at(16) center
set label 3 "Program" at screen x_at(16), screen y_at((bottom + height) / 2) center rotate by 90
set xrange [0.5:count + 0.5]
set yrange [count + 0.5:0.5]
set xtics ()
set ytics ()
set for [i = 1:count] xtics add (labels[i] i)
set for [i = 1:count] ytics add (labels[i] i)
set format xy ""
if (slanted) { set xtics rotate by (cell < 24 ? 90 : 45) right offset 0, 0 }
if (cell < 18) { set xtics font ",10" }
unset grid
unset key
set border 15
set object 1 rectangle from graph 0, 0 to graph 1, 1 behind fillcolor rgb grey fillstyle solid noborder

# Equal ratios up and down get equally strong colours.
set palette defined (-1 "#E8803A", -0.35 "#F6CBA2", 0 "#FFFFFF", 0.35 "#B4D8EC", 1 "#4A9FD0")
set cbrange [-reach:reach]
set cbtics ()
set for [i = -2:2] cbtics add (sprintf("%.2f", exp(i * reach / 2)) 0.499 * i * reach)
set colorbox user origin x_at(right + 10), y_at(bottom) size x_at(12), y_at(height - 20 - bottom)
set label 4 "Speed" at screen x_at(right + 82), screen y_at((bottom + height) / 2) center rotate by 90

plot data using 1:2:(0.5):(0.5):(log($3)) with boxxyerror fillstyle solid noborder linecolor palette, \
     data using 1:2:(cell < 28 ? "" : sprintf("%.2f", $3)) with labels font (cell < 42 ? ",11" : ",14") textcolor rgb ink
