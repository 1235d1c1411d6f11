"""Rivers: L-systems grown from points on the coast.

Their water lies at sea level, so it can never hang or stand as a wall. Each depends on its own
mouth alone, so any chunk can find the few that reach it.
"""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Floats
from planetcraft.content.terrain.land import River, Rivers
from planetcraft.content.terrain.values import LSystem
from planetcraft.jit import helper, kernel, with_fixed_types
from planetcraft.planet.lattice import Lattice, ground_from_position, is_round, up_at
from planetcraft.planet.noise import HashRandom, hash_point
from planetcraft.planet.terrain.fields import NoiseFactory
from planetcraft.planet.terrain.ground import GroundModel, height_for_rivers, new_scratch
from planetcraft.planet.terrain.turtle import Turtle, walk
from planetcraft.planet.terrain.valleys import NO_REACHES, VALLEY, WIDTH
from planetcraft.planet.vectors import Vector, advanced, cross, length, scaled, subtract, unit

_LONGEST = 300.0
_NARROWEST = 1.1
# Heights: too deep to be a pond, and too deep for a river to run on through.
_OPEN_WATER, _SHALLOWS = -7.0, -2.5
_STEPS_TO_COAST, _STEPS_TO_SEA = 14, 20
_height_for_rivers = with_fixed_types(height_for_rivers)


class _Stroke(NamedTuple):
    start: Vector
    end: Vector
    half_width: float


class RiverMap:
    """`is_taken` says where a site has the ground, which rivers keep out of."""

    def __init__(
        self,
        ground_model: GroundModel,
        rivers: Rivers,
        noises: NoiseFactory,
        is_taken: Callable[[Vector], bool],
    ) -> None:
        self._ground, self._lattice, self._rivers = ground_model, ground_model.lattice, rivers
        self._is_taken = is_taken
        self._seed, self._scale = noises.seed_for("rivers"), float(min(noises.scale, 1.0))
        self._spacing = rivers.spacing * self._scale
        self._from_mouth = lru_cache(maxsize=8192)(self._grow)
        self._in_region = lru_cache(maxsize=512)(self._gather)

    def near(self, ground: Vector, radius: float) -> Floats:
        """Rows of (start, end, half width, valley) for the reaches that come that close."""
        size = 128.0 if radius <= 64 else 2.0 ** math.frexp(radius)[1]
        x, y, z = (math.floor(at / size) for at in ground)
        return _within(self._in_region(x, y, z, size), ground, radius)

    def _height(self, ground: Vector) -> float:
        return _height_for_rivers(self._ground, new_scratch(self._ground), ground)

    def _gather(self, x: int, y: int, z: int, size: float) -> Floats:
        middle, spacing = ((x + 0.5) * size, (y + 0.5) * size, (z + 0.5) * size), self._spacing
        radius = 0.87 * size + (0.5 * size if size == 128 else size)
        reach = radius + (_LONGEST + 130) * self._scale
        spans = [
            np.arange(math.floor((at - reach) / spacing), (at + reach) // spacing + 1)
            for at in middle
        ]
        cubes = np.stack(np.meshgrid(*spans), axis=-1).reshape(-1, 3)
        middles = (cubes + 0.5) * spacing
        if is_round(self._lattice):
            off = np.linalg.norm(middles, axis=1) - self._lattice.radius
        else:
            off = middles[:, 2] - ground_from_position(self._lattice, middle)[2]
        close = (np.abs(off) < 1.4 * spacing) & (
            np.linalg.norm(middles - middle, axis=1) < reach + spacing
        )
        rivers = [self._from_mouth(*cube) for cube in cubes[close].astype(int).tolist()]
        return _within(np.concatenate([NO_REACHES, *rivers]), middle, radius)

    def _grow(self, x: int, y: int, z: int) -> Floats:
        random, spacing = HashRandom(hash_point(self._seed, x, y, z)), self._spacing
        luck, kind = random.roll(), None
        for candidate in self._rivers.kinds.values():
            kind, luck = (
                kind or (candidate if luck < candidate.chance else None),
                luck - candidate.chance,
            )
        point = (
            (x + random.roll()) * spacing,
            (y + random.roll()) * spacing,
            (z + random.roll()) * spacing,
        )
        ground = ground_from_position(self._lattice, point)
        if kind is None or length(subtract(point, ground)) > 0.5 * spacing:
            return NO_REACHES
        if abs(self._height(ground)) > self._rivers.highest:
            return NO_REACHES
        found, coast, inland = find_coast(
            self._ground, new_scratch(self._ground), ground, self._scale
        )
        strokes = self._course(kind, random, coast, inland) if found else []
        valley = self._rivers.valley * self._scale
        return np.array([(*start, *end, width, valley) for start, end, width in strokes]).reshape(
            -1, 8
        )

    def _moved(self, ground: Vector, direction: Vector, distance: float) -> Vector:
        return _moved(self._lattice, ground, direction, distance * self._scale)

    def _course(
        self, kind: River, random: HashRandom, coast: Vector, inland: Vector
    ) -> list[_Stroke]:
        fork = self._moved(coast, inland, kind.fork)
        if not -1 < self._height(self._moved(coast, inland, kind.fork + 24)) < self._rivers.highest:
            return []
        arms, parents = self._draw(kind.downstream, kind.width, random, fork, scaled(inland, -1.0))
        kept: dict[_Stroke, None] = {}
        for tip in set(range(len(arms))) - set(parents):
            arm = [arms[stroke] for stroke in _lineage(parents, tip)]
            outflow = self._to_the_sea(arms[tip], scaled(inland, -1.0))
            if outflow is not None and all(self._is_low(stroke.end) for stroke in arm + outflow):
                kept |= dict.fromkeys(arm + outflow)
        if not kept:
            return []
        reaches, parents = self._draw(kind.upstream, kind.width, random, fork, inland)
        flows: list[bool] = []
        for stroke, parent in zip(reaches, parents, strict=True):
            near = length(subtract(stroke.end, fork)) < _LONGEST * self._scale - kind.fork
            fits = near and (parent < 0 or flows[parent])
            flows.append(fits and self._height(stroke.end) > _SHALLOWS and self._is_low(stroke.end))
        return [*kept, *(stroke for stroke, flow in zip(reaches, flows, strict=True) if flow)]

    def _is_low(self, ground: Vector) -> bool:
        return self._height(ground) < self._rivers.highest and not self._is_taken(ground)

    def _draw(
        self, system: LSystem, width: float, random: HashRandom, start: Vector, heading: Vector
    ) -> tuple[list[_Stroke], list[int]]:
        """Return strokes on the ground, and for each the number of the one that it grows from."""
        left = cross(up_at(self._lattice, start), heading)
        strokes, parents = [], []
        for symbol, before, after in walk(system, random, Turtle((0.0, 0.0, 0.0), heading, left)):
            if symbol == "F":
                half_width = max(0.5 * width * after.size * self._scale, _NARROWEST)
                strokes.append(
                    _Stroke(
                        self._moved(start, before.at, 1),
                        self._moved(start, after.at, 1),
                        half_width,
                    )
                )
                parents.append(before.stroke)
        return strokes, parents

    def _to_the_sea(self, tip: _Stroke, seaward: Vector) -> list[_Stroke] | None:
        """The strokes that carry an arm on to open water, or None if it never gets there."""
        outflow: list[_Stroke] = []
        while self._height(tip.end) > _OPEN_WATER:
            if len(outflow) == _STEPS_TO_SEA:
                return None
            heading = unit(advanced(unit(subtract(tip.end, tip.start)), seaward, 0.2))
            tip = _Stroke(tip.end, self._moved(tip.end, heading, 6.0), tip.half_width)
            outflow.append(tip)
        return outflow


def _lineage(parents: list[int], stroke: int) -> Iterator[int]:
    while stroke >= 0:
        yield stroke
        stroke = parents[stroke]


def _within(reaches: Floats, point: Vector, radius: float) -> Floats:
    if not len(reaches):
        return NO_REACHES
    # No stroke is longer than this.
    slack = 12.0 + reaches[:, WIDTH] + reaches[:, VALLEY]
    return reaches[np.square(reaches[:, :3] - point).sum(axis=1) < np.square(radius + slack)]


@helper
def _moved(lattice: Lattice, ground: Vector, direction: Vector, distance: float) -> Vector:
    return ground_from_position(lattice, advanced(ground, direction, distance))


@kernel
def find_coast(
    ground_model: GroundModel, scratch: Floats, ground: Vector, scale: float
) -> tuple[bool, Vector, Vector]:
    """Walk up or down hill to the water's edge. Return if it was met, where, and the way inland."""
    lattice, was_dry = ground_model.lattice, height_for_rivers(ground_model, scratch, ground) > 0
    for _ in range(_STEPS_TO_COAST):
        up = up_at(lattice, ground)
        first = unit(cross(up, (0.6, 0.64, 0.48)))
        slope = (0.0, 0.0, 1e-12)
        for axis in (first, cross(up, first)):
            ahead = height_for_rivers(
                ground_model, scratch, _moved(lattice, ground, axis, 30 * scale)
            )
            behind = height_for_rivers(
                ground_model, scratch, _moved(lattice, ground, axis, -30 * scale)
            )
            slope = advanced(slope, axis, ahead - behind)
        if (height_for_rivers(ground_model, scratch, ground) > 0) != was_dry:
            return True, ground, unit(slope)
        ground = _moved(lattice, ground, unit(slope), (-5.0 if was_dry else 5.0) * scale)
    return False, ground, ground
