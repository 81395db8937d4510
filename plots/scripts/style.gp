# The style that all figures share. Sizes are in pixels of the SVG.
if (!exists("height")) { height = 500 }
# In print 144 pixels make an inch, so text is 7 points at any width down to the narrowest layout.
narrowest = 480
if (!exists("millimetres")) { millimetres = 900 / 144.0 * 25.4 }
inches = millimetres / 25.4
width = exists("phone") || 144 * inches < narrowest ? narrowest : int(144 * inches + 0.5)
narrow = width < 700
if (narrow && exists("narrow_height")) { height = narrow_height }
zoom = 144 * inches / width
if (format eq "svg") {
    set terminal svg size width, height dynamic font "sans-serif,14" background "white" noenhanced
}
if (format eq "png") {
    set terminal pngcairo size 2 * width, 2 * height font "sans,14" fontscale 1.5 linewidth 2 \
        pointscale 3 noenhanced
}
if (format eq "pdf") {
    set terminal pdfcairo size inches in, inches * height / width in font "sans,14" \
        fontscale 0.375 * zoom linewidth 0.5 * zoom pointscale 0.75 * zoom noenhanced
}
if (!exists("piped")) { set output name . "." . format }
data = name . ".dat"

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
blue = 0x0072B2; orange = 0xE69F00; green = 0x009E73; vermilion = 0xD55E00
sky = 0x56B4E9; purple = 0xCC79A7; ink = 0x222222; grey = 0xD9D9D9
array hues[7] = [blue, vermilion, green, orange, purple, sky, ink]
array marks[7] = [7, 5, 9, 13, 11, 15, 2]
hue(i) = hues[(i - 1) % 7 + 1]
mark(i) = marks[(i - 1) % 7 + 1]

# For series that have an order: viridis from light to dark, so that the last is the strongest.
array ramp[8] = [0xC2DF23, 0x7AD151, 0x35B779, 0x1F988B, 0x2A788E, 0x39568C, 0x472F7D, 0x440154]
shade(i, n) = n == 1 ? blue : ramp[int(1.5 + 7.0 * (i - 1) / (n - 1))]

# The room for the longest of an array of names beside the plot, which keeps at least 45% of the width.
if (exists("labels")) {
    letters = 0
    do for [i = 1:|labels|] { if (strlen(labels[i]) > letters) { letters = strlen(labels[i]) } }
    label_room = 30 + 7.6 * letters < 0.55 * width ? 30 + 7.6 * letters : 0.55 * width
}

# A step that gives two to five round marks up to a value.
decade(most) = 10.0 ** floor(log10(most / 2.0))
round_step(most) = decade(most) * (most / decade(most) > 10 ? 5 : most / decade(most) > 4 ? 2 : 1)

# Fixed margins keep text clear of the plot whichever font the viewer has.
x_at(pixels) = 1.0 * pixels / width
y_at(pixels) = 1.0 * pixels / height
set lmargin at screen x_at(92)
set rmargin at screen x_at(width - 30)
set bmargin at screen y_at(64)
set tmargin at screen y_at(height - 44)
set border 3 linecolor rgb ink
set tics out nomirror scale 0.6
set xtics offset 0, 0.35
set xlabel offset 0, 0.7
set grid back linetype 1 linewidth 0.6 linecolor rgb "#E6E6E6"
set key Left reverse samplen 2 spacing 1.15
if (exists("heading")) { set label 1 heading at screen x_at(narrow ? 12 : 92), screen y_at(height - 20) left }
