# A class for `fragsim job optimize` (docs/optimize.md). Its program needs only awk.
root: ~/fragsim-jobs           # the nodes must see this folder
cores_per_node: 2              # set this to your nodes' number
classes:
  wing:
    time: 2m
    command: awk -f drag.awk -v angle=%angle -v flap=%flap -v sweep=%sweep -v paint=%paint
    result: {value: 'drag = (\S+)'}
