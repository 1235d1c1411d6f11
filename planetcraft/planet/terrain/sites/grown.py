"""Giant trees and arches: L-systems whose strokes are thick."""

import math

import numpy as np

from planetcraft.content.arrays import Bools, Floats
from planetcraft.content.terrain.sites import Grown
from planetcraft.errors import PlanetcraftError
from planetcraft.planet.terrain.sites.drafts import Setting, Stamp, blank
from planetcraft.planet.terrain.turtle import Turtle, walk
from planetcraft.planet.vectors import Vector

_REACH, TALLEST = 24, 56
# Any thinner, and a slanting stroke would fall to pieces.
_THINNEST = 0.75


def design_grown(design: Grown, setting: Setting) -> list[Stamp]:
    shape, random = (2 * _REACH + 1, 2 * _REACH + 1, TALLEST), setting.random
    wood, foliage = np.zeros(shape, np.bool_), np.zeros(shape, np.bool_)
    fray = 0.75 + 0.5 * setting.rolls((2 * _REACH + 1,) * 2 + (8,))[..., np.arange(TALLEST) % 8]
    turtle = Turtle((_REACH, _REACH, 0.0), (0.0, 0.0, 1.0), (1.0, 0.0, 0.0))
    for symbol, before, after in walk(design.shape, random, turtle):
        if symbol == "F":
            _draw(wood, before.at, after.at, max(design.girth * after.size, _THINNEST), 1.0, None)
        else:
            radius = design.crown * random.around_one(design.shape.wobble)
            _draw(foliage, after.at, after.at, radius, design.flatness, fray)
    if not wood[..., 0].any():
        raise PlanetcraftError(f"the L-system {design.shape.axiom!r} draws no wood to stand on")
    box = blank(*shape)
    if design.foliage:
        box[foliage] = setting.state(design.foliage)
    bands = np.resize([setting.state(name) for name in design.wood], TALLEST).astype(np.uint16)
    np.copyto(box, bands, where=wood)
    i, j, up = np.nonzero(wood | foliage)
    # It stands with the middle of its footing on the middle of the site.
    foot_i, foot_j = (int(it.sum()) // len(it) for it in np.nonzero(wood[..., 0]))
    box = box[i.min() : i.max() + 1, j.min() : j.max() + 1, : up.max() + 1].copy()
    return [Stamp(int(i.min()) - foot_i, int(j.min()) - foot_j, -design.sunk, box, is_soft=True)]


def _draw(
    cells: Bools, start: Vector, end: Vector, radius: float, flatness: float, fray: Floats | None
) -> None:
    """Set the cells that lie within `radius` of a line."""
    near = tuple(
        slice(
            *(
                min(max(it, 0), side)
                for it in (math.floor(min(a, b) - radius), math.ceil(max(a, b) + radius) + 1)
            )
        )
        for a, b, side in zip(start, end, cells.shape, strict=True)
    )
    x, y, z = (axis - at for axis, at in zip(np.ogrid[near], start, strict=True))
    dx, dy, dz = (b - a for a, b in zip(start, end, strict=True))
    along = ((x * dx + y * dy + z * dz) / (dx * dx + dy * dy + dz * dz + 1e-9)).clip(0, 1)
    x, y, z = x - along * dx, y - along * dy, (z - along * dz) * flatness
    cells[near] |= x * x + y * y + z * z < radius * radius * (1.0 if fray is None else fray[near])
