"""What comes out of a rocket: a flame, its light, and smoke or dust."""

import math

import numpy as np

from planetcraft.content.blocks.states import Blocks
from planetcraft.planet.atmosphere import air_height
from planetcraft.planet.lattice import (
    altitude_from_position,
    cell_from_position,
    is_round,
    layer_from_position,
    up_at,
)
from planetcraft.planet.noise import smoothstep
from planetcraft.planet.vectors import Vector, add, advanced, length, scaled
from planetcraft.render.view import GLOWS, Boxes, Glow, PointLight
from planetcraft.scene.effects.puffs import Puffs, PuffStyle
from planetcraft.scene.models.basis import Basis, along, parked_heading
from planetcraft.scene.models.parts import placed
from planetcraft.world.reader import ChunkReader

# In layers.
_NOZZLE, _FLAME_LENGTH, _BLAST_REACH, _PUFF_SPACING = 0.3, 4.6, 16.0, 0.15
_LARGEST_PUFF = 7.0
_TONGUES, _FIRELIGHT = 16, 1.0
_BILLOWS_A_SECOND, _MOST_PUFFS_A_SECOND = 180, 110
_BILLOW = PuffStyle("smoke", 1.05, 4.2, 0.3, 1.2, 0.55)
_TRAIL = PuffStyle("smoke", 1.2, 4.0, 0.8, 1.4, 0.1)
_DUST = PuffStyle("regolith", 0.42, 1.8, 0.6, 0.0, -3.0)
_SPARK = PuffStyle("glow_amber", 0.14, 0.9, 2.2, 1.0, -5.0)


def flame(blocks: Blocks, rocket: Basis, thrust: float, now: float) -> Boxes:
    """Tongues that stream from the nozzle, and cool from white to red as they go."""
    number = np.arange(_TONGUES)
    share, angle = (number / _TONGUES + 3.1 * now) % 1, 2.4 * number + 5 * now
    width = np.interp(share, (0, 0.25, 1), (0.5, 0.72, 0.08)) * (0.45 + 0.55 * thrust)
    cosine, sine, zero = np.cos(angle), np.sin(angle), np.zeros(_TONGUES)
    depth = _FLAME_LENGTH * thrust * share
    middles = np.column_stack([0.14 * share * cosine, 0.14 * share * sine, _NOZZLE - 0.2 - depth])
    axes = np.array([[cosine, sine, zero], [-sine, cosine, zero], [zero, zero, zero + 1.3]])
    tiles = np.full((_TONGUES, 3), blocks.tile_names.index("exhaust"))
    # The tile runs from hot at its top to cool at its bottom.
    windows = np.column_stack([zero + 0.4, 0.8 * share, zero + 0.18])
    light = np.tile((0.0, GLOWS), (_TONGUES, 1))
    model = Boxes(middles, (axes * width).transpose(2, 0, 1), tiles, windows, light)
    return placed(model, rocket, (0.0, 0.0))


def flame_glows(rocket: Basis, thrust: float, now: float) -> list[Glow]:
    heat, scale = thrust * _flicker(now), length(rocket.up)
    nozzle, core, tip = (
        add(rocket.origin, along(rocket, (0.0, 0.0, _NOZZLE - it * thrust)))
        for it in (0.0, 0.9, 1.9 * _FLAME_LENGTH)
    )
    return [
        Glow(nozzle, tip, 1.1 * scale, scaled((1.6, 0.55, 0.12), heat)),
        Glow(core, core, 3.4 * scale * math.sqrt(thrust), scaled((1.0, 0.42, 0.1), heat), 0.006),
    ]


def flame_light(rocket: Basis, thrust: float, now: float) -> PointLight:
    color = scaled((5.0, 2.3, 0.7), thrust * _flicker(now))
    return PointLight(add(rocket.origin, along(rocket, (0.0, 0.0, _NOZZLE))), color, 24.0)


def _flicker(now: float) -> float:
    return 0.92 + 0.05 * math.sin(31 * now) + 0.03 * math.sin(53 * now)


def height_over_land(chunks: ChunkReader, position: Vector) -> float:
    """In layers, over the sea too. Far above anything, it is endless."""
    layer = layer_from_position(chunks.lattice, position)
    if layer > chunks.ceiling + 2 * _BLAST_REACH:
        return math.inf
    table, cell = chunks.blocks.table, cell_from_position(chunks.lattice, position)
    states = chunks.column_states(cell)[: max(math.floor(layer + 0.5), 0)]
    tops = np.flatnonzero(table.solid[states] | (table.liquid[states] != 0))
    return max(layer - int(tops.max(initial=0)) - 1, 0.0)


def air_at(chunks: ChunkReader, position: Vector) -> float:
    """From 1 near the ground to 0 in space."""
    lattice = chunks.lattice
    if not (chunks.terrain.recipe.air and is_round(lattice)):
        return float(chunks.terrain.recipe.air)
    return smoothstep(
        3.0, 1.5, altitude_from_position(lattice, position) / air_height(lattice.radius)
    )


class Exhaust:
    """One rocket's, on one body."""

    def __init__(self, chunks: ChunkReader, puffs: Puffs) -> None:
        self._chunks, self._puffs = chunks, puffs
        self._last: Vector | None = None

    def emit(self, rocket: Basis, thrust: float, seconds: float) -> None:
        chunks, scale, random = self._chunks, length(rocket.up), self._puffs.random
        up = scaled(up_at(chunks.lattice, rocket.origin), scale)
        air, height = air_at(chunks, rocket.origin), height_over_land(chunks, rocket.origin)
        tip = advanced(rocket.origin, rocket.up, -min(0.8 * _FLAME_LENGTH * thrust, height))
        last, self._last = self._last or tip, tip
        blast = thrust * smoothstep(_BLAST_REACH, 3.0, height)
        if count := random.poisson(_BILLOWS_A_SECOND * blast * seconds):
            ahead = np.array(parked_heading(scaled(up, 1 / scale)))
            angle = random.uniform(0, math.tau, (count, 1))
            outward = np.cos(angle) * ahead * scale + np.sin(angle) * np.cross(ahead, up)
            at = advanced(rocket.origin, up, 0.3 - height) + 0.7 * outward
            speed = random.uniform(0.5, 3.0 + 5.5 * thrust, (count, 1))
            velocity = speed * (outward + np.multiply(up, 0.06 if air else 0.3))
            self._puffs.emit(
                _BILLOW if air else _DUST, at, velocity, up, (1.0, _FIRELIGHT * bool(air))
            )
            self._puffs.emit(_SPARK, at[::3], 1.6 * velocity[::3] + up, up, (1.0, GLOWS))
        flown = math.dist(last, tip) / scale
        wanted = min(flown / _PUFF_SPACING, _MOST_PUFFS_A_SECOND * seconds)
        if height > 1 and (count := random.poisson(wanted * air * thrust)):
            at = last + random.uniform(size=(count, 1)) * np.subtract(tip, last)
            # At speed they are far apart, and grow to close the gaps.
            style = _TRAIL._replace(size=min(_TRAIL.size + 2 * flown / wanted, _LARGEST_PUFF))
            self._puffs.emit(style, at, np.multiply(rocket.up, -2.0), up, (1.0, _FIRELIGHT))
