# A made-up wing. Its least drag is 20, at an angle of 4, a flap of 12 and a sweep of 28.
# The paint changes nothing, and the solver fails where the wing stalls.
BEGIN {
    if (angle + flap / 4 > 18) {
        print "the flow has stalled"
        exit 3
    }
    lift = (angle - 4) / 4 + (flap - 12) / 20
    printf "drag = %.6f\n", 20 * sqrt(1 + lift ^ 2) + ((flap - 12) / 8) ^ 2 + 6 * (1 - exp(-((sweep - 28) / 12) ^ 2))
}
