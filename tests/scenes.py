"""Worlds and places that many tests share."""

import numpy as np
import pytest

from planetcraft import Cell, World
from planetcraft.content.builtin import builtin_registry
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.ground import Patch

REGISTRY = builtin_registry()
BLOCKS = REGISTRY.blocks
EARTH = 2**23
SITES = {
    "flat": (0, Cell(0, -1, 0, 0)),
    "flat, far out": (0, Cell(0, 2**29, -(2**29) - 1, 0)),
    "middle": (64, Cell(1, 31, 32, 0)),
    "edge": (64, Cell(4, 63, 20, 0)),
    "corner": (64, Cell(2, 0, 63, 0)),
    "earth's corner": (EARTH, Cell(5, 0, 0, 0)),
}
everywhere = pytest.mark.parametrize("site", SITES)
both_shapes = pytest.mark.parametrize("size", [512, 0], ids=["planet", "flat"])

# One column on each of the cube's 24 edge crossings, and at each face's 4 corners, for size 64.
EDGE_COLUMNS = [(f, i, j) for f in range(6) for i, j in ((63, 21), (21, 63), (0, 21), (21, 0))]
CORNER_COLUMNS = [(f, i, j) for f in range(6) for i in (0, 63) for j in (0, 63)]


def make(size, terrain="level", seed=0):
    """Size 0 is the flat world."""
    return World.planet(seed, size, terrain) if size else World.flat(seed, terrain)


def plain(site, layer=128):
    size, cell = SITES[site]
    return make(size), cell._replace(layer=layer)


def do(player, *commands):
    """Have a script's player send some commands. Return the last reply, or raise a refusal."""
    return [player._simulation.execute(player._player.id, it) for it in commands][-1]


def above(cell, layers=1):
    return cell._replace(layer=cell.layer + layers)


def steps_from(world, start, limit):
    """How many sideways moves it takes to reach each cell around `start`."""
    steps, queue = {start: 0}, [start]
    for cell in queue:
        for other in world.neighbors(cell)[:4]:
            if other not in steps and steps[cell] < limit:
                steps[other] = steps[cell] + 1
                queue.append(other)
    return steps


def fill(world, floor, radius, height, block):
    cells = [above(cell, up) for cell in steps_from(world, floor, radius) for up in range(height)]
    for cell in cells:
        world.set_block(cell, block)
    return set(cells)


def point(world, cell):
    return np.array(world.center(cell))


def normalized(vector):
    return np.asarray(vector) / np.linalg.norm(vector)


def up_at(world, cell):
    return normalized(point(world, above(cell)) - point(world, cell))


def pixels(world, eye, direction, size=(160, 90), **options):
    return np.asarray(world.photo(eye, direction, size=size, **options), float)


def sky_mask(world, eye, direction, size=(160, 90), **options):
    return ~pixels(world, eye, direction, size, view="normals", **options).any(axis=2)


def terrain(size=512, seed=0, name="default"):
    return make(size, name, seed)._chunks.terrain


def region(land, first_i, first_j, side, face=0):
    """The blocks of a square of chunks, as [i, j, layer]."""
    keys = [[ChunkKey(face, first_i + a, first_j + b) for b in range(side)] for a in range(side)]
    return np.concatenate([np.concatenate([land.generate(key) for key in row], 1) for row in keys])


def heartland(land, biome, side=6):
    """The face and first chunk of the square of chunks that has the most of a biome."""
    wanted = [each.name for each in land.recipe.biomes].index(biome)
    count, faces = (32, range(6)) if land.lattice.size else (160, [0])
    found = np.array([land.survey(Patch(face, 0, 0, 16, count)).biome == wanted for face in faces])
    shares = np.lib.stride_tricks.sliding_window_view(found, (side, side), (1, 2)).mean(axis=(3, 4))
    return tuple(map(int, np.unravel_index(shares.argmax(), shares.shape)))


SHAPED = (
    *("brick_stairs", "brick_stairs", "oak_slab", "oak_fence", "cobblestone_wall", "glass_pane"),
    *("oak_trapdoor", "oak_fence_gate", "chest", "snow_layer", "chain", "anvil", "dirt_path"),
)


def any_state(rng, names=SHAPED):
    """A name, and dry values for it."""
    name = str(rng.choice(names))
    properties = BLOCKS.shape(BLOCKS.id_of(name)).properties
    return name, {
        key: its[rng.integers(len(its))] for key, its in properties.items() if key != "wet"
    }


def line(world, cell, side, count):
    """Cells in a straight line, each with its side that leads on. That changes at a seam."""
    found = []
    for _ in range(count):
        found.append((cell, side))
        cell, last = world.neighbors(cell)[side], cell
        side = (world.neighbors(cell).index(last) + 2) % 4
    return found


def walkable_from(world, start, reach):
    """Every cell that a player could reach by walking, hopping up one block or dropping."""

    def solid(cell, up):
        return BLOCKS.table.solid[world._chunks.block(cell._replace(layer=cell.layer + up))]

    found, queue = {start}, [start]
    for cell in queue:
        for other in world.neighbors(cell)[:4]:
            if solid(other, 0) and not solid(cell, 2):
                other = other._replace(layer=other.layer + 1)
            if solid(other, 0) or solid(other, 1):
                continue
            while not solid(other, -1):
                other = other._replace(layer=other.layer - 1)
            if other not in found and max(abs(other.i - start.i), abs(other.j - start.j)) <= reach:
                found.add(other)
                queue.append(other)
    return found


def long_for(values, *slow):
    """Parameters, of which these run only with `-m long`."""
    assert set(slow) < set(values)
    return [pytest.param(it, marks=[pytest.mark.long] * (it in slow)) for it in values]
