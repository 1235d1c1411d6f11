"""Turns the parts that content lists into boxes, and puts those in the world."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.content.entities import Part
from planetcraft.content.tiles import TILE_SIZE
from planetcraft.errors import PlanetcraftError
from planetcraft.jit import helper
from planetcraft.planet.vectors import Vector, add, vector_of
from planetcraft.render.view import GLOWS, Boxes
from planetcraft.scene.models.basis import ORIGIN, UPRIGHT, Basis, along, rotated

# Of a tile. It keeps the texels beyond a window off the edges of a box.
_WINDOW_MARGIN = 0.004
_OCTAGON_SIDE = math.tan(math.pi / 8)


class Box(NamedTuple):
    """One of a model, in layers. Its fields are a row of each of `Boxes`."""

    middle: Iterable[float]
    axes: Floats
    tiles: Iterable[int]
    window: Iterable[float]
    light: tuple[float, float] = (0.0, 0.0)


class Sight(NamedTuple):
    """What is farther than `behind` layers behind the eye is left out."""

    eye: Vector
    direction: Vector
    behind: float


ALL_ROUND = Sight(ORIGIN, ORIGIN, 0.0)


def boxes_of(part: Part, tile_names: Sequence[str], mirror: int, skin: str = "") -> Iterator[Box]:
    """`mirror` is -1 for the other one of a pair, and `skin` takes the place of any {}."""
    skins = [(it or part.skin).replace("{}", skin) for it in (part.flanks, part.face, part.skin)]
    if missing := set(skins) - set(tile_names):
        raise PlanetcraftError(f"a model needs the tile {missing.pop()}.png")
    tiles, window = [tile_names.index(it) for it in skins], np.divide(part.window, TILE_SIZE)
    if part.varies:
        window /= 2
    if window[2] < 1:
        window += _WINDOW_MARGIN, _WINDOW_MARGIN, -2 * _WINDOW_MARGIN
    left, nose, side = np.radians(part.turned).tolist()
    basis = rotated(UPRIGHT, ORIGIN, (mirror * left, nose, mirror * side))
    middle = np.multiply(part.at, (mirror, 1, 1)) / 16
    for turn in range(4 if part.round else 1):
        # Four planks make an octagon. Their ends are kept apart, or they would flicker.
        size = np.multiply(part.size, (1, _OCTAGON_SIDE if part.round else 1, 1))
        axes = np.array(rotated(basis, ORIGIN, (turn * math.pi / 4, 0.0, 0.0))[1:])
        size[2] -= 0.04 * turn
        yield Box(middle, axes * size[:, None] / 16, tiles, window, (0.0, GLOWS * part.glows))


def model_of(boxes: Iterable[Box]) -> Boxes:
    columns = list(zip(*boxes, strict=True))
    shapes = (3,), (3, 3), (3,), (3,), (2,)
    return Boxes._make(
        np.array(columns[index] if columns else (), float).reshape(-1, *shape)
        for index, shape in enumerate(shapes)
    )


def placed(model: Boxes, basis: Basis, light: tuple[float, float]) -> Boxes:
    axes = np.array(basis[1:])
    middles, lights = model.middles @ axes + basis.origin, np.maximum(model.light, light)
    return Boxes(middles, model.axes @ axes, model.tiles, model.windows, lights)


def room_for(count: int) -> Boxes:
    """For a kernel to fill."""
    return Boxes._make(np.empty((count, *it)) for it in ((3,), (3, 3), (3,), (3,), (2,)))


def filled(boxes: Boxes, count: int) -> tuple[Boxes, ...]:
    return (Boxes._make(it[:count] for it in boxes),) if count else ()


@helper
def put_box(into: Boxes, box: int, model: Boxes, row: int, basis: Basis, size: float) -> None:
    """One of a model, grown about its middle. Its light is left to the caller."""
    middle = add(basis.origin, along(basis, vector_of(model.middles[row])))
    for axis in range(3):
        into.middles[box, axis] = middle[axis]
        into.tiles[box, axis] = model.tiles[row, axis]
        into.windows[box, axis] = model.windows[row, axis]
        edge = along(basis, vector_of(model.axes[row, axis]))
        for each in range(3):
            into.axes[box, axis, each] = edge[each] * size
