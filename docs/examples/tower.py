"""Raise a tower to the build limit: python tower.py WORLD_FILE LATITUDE LONGITUDE PICTURE"""

import sys

import numpy as np

from planetcraft import World

with World.open(sys.argv[1]) as world:
    foot = world.surface(float(sys.argv[2]), float(sys.argv[3]))
    # Walking from neighbour to neighbour works across the cube's edges; adding to i and j does not.
    inside = {foot, *world.neighbors(foot)[:4]}
    walls = {other for cell in inside for other in world.neighbors(cell)[:4]} - inside
    for layer in range(foot.layer, 256):
        block = "lamp" if layer % 16 == 15 else "glass" if layer % 4 == 2 else "marble"
        for cell in walls:
            world.set_block(cell._replace(layer=layer), block)
    world.save()

    middle = foot._replace(layer=190)
    target = np.array(world.center(middle))
    eye = target + 110 * (world.center(world.neighbors(middle)[0]) - target)
    world.photo(eye, target - eye, size=(540, 960), hour=16).save(sys.argv[4])
