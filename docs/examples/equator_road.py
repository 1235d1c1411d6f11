"""Lay a lamp-lit road round the equator: python equator_road.py WORLD_FILE"""

import sys

from planetcraft import World

DECK = 132

with World.open(sys.argv[1]) as world:
    # The equator runs along +i through the middle of faces 0 to 3.
    start = cell = world.surface(0, 0)._replace(layer=DECK)
    steps = 0
    while cell != start or not steps:
        for lane in (-1, 0, 1):
            floor = cell._replace(j=cell.j + lane)
            world.set_block(floor, "lamp" if lane == 0 and steps % 8 == 0 else "stone_brick")
            for up in (1, 2, 3):
                world.set_block(floor._replace(layer=DECK + up), "air")
        cell, steps = world.neighbors(cell)[0], steps + 1
    world.save()
    print(f"The road is {steps} blocks long")
