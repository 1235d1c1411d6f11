"""Film a day from orbit: python time_lapse.py WORLD_FILE FILM.webp [FRAMES]"""

import sys

import numpy as np

from planetcraft import World

count = int(sys.argv[3]) if sys.argv[3:] else 48

# Read-only, so it works while the world is being played.
with World.open(sys.argv[1], read_only=True) as world:
    eye = 2.3 * np.array(world.center(world.surface(20, 0)._replace(layer=128)))
    hours = (12 + np.arange(count) * 24 / count) % 24
    first, *rest = (world.photo(eye, -eye, size=(480, 480), hour=hour) for hour in hours)
    first.save(sys.argv[2], save_all=True, append_images=rest, duration=100, loop=0)
