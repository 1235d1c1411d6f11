"""What lines a cave, what grows in it, and the colour of its air."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Floats, Ints, Longs, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import AIR, KEEP
from planetcraft.content.terrain.underground import CaveStyle
from planetcraft.jit import helper, inlined, kernel, unsigned
from planetcraft.planet.lattice import CHUNK, Lattice, ground_from_grid
from planetcraft.planet.noise import chance, fbm, hash_point, scramble, smoothstep
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.fields import NoiseFactory, noise_in, noise_table
from planetcraft.planet.vectors import Vector, advanced, scaled

_LOWEST, _HIGHEST, _FLOOR, _CEILING = range(4)
_WHAT, _HANGS, _SHORTEST, _TALLEST, _TIP, _SPREAD, _ON = range(7)
# A border is frayed by so much noise, and no style comes within so many layers of the surface.
_FRAYING, _COVER = 0.08, 10
# Deep enough to show on the walls, which are steps of floor and ceiling.
_LINING = 3
_HAZE_FADE = 12.0


class CaveStyles(NamedTuple):
    noises: Floats
    thresholds: Floats  # [style]
    traits: Longs  # [style, (lowest, highest, floor, ceiling)]
    starts: Ints  # [style]: its first growth
    chances: Floats  # [growth]
    growths: Longs  # [growth, (what, hangs, shortest, tallest, tip, spread, on)]
    opaque: Bools  # [state]
    rock: int
    seed: int


class CaveAir(NamedTuple):
    """In linear light."""

    haze: Vector
    glow: Vector  # falls on every surface
    strength: float
    headroom: float  # the layers of it that lie above


def fit_styles(
    styles: Sequence[CaveStyle], rock: int, blocks: Blocks, noises: NoiseFactory
) -> CaveStyles:
    def id_of(name: str) -> int:
        return blocks.id_of(name) if name else KEEP

    growths = [it for style in styles for it in style.growths]
    rows = [
        (
            id_of(it.name),
            it.hangs,
            min(it.tall),
            max(it.tall),
            id_of(it.tip or it.name),
            it.spread,
            id_of(it.on),
        )
        for it in growths
    ]
    return CaveStyles(
        noise_table([noises.unscaled().noise(f"caves {it.name}", it.regions) for it in styles]),
        np.array([it.threshold for it in styles], np.float64),
        np.array(
            [
                (max(min(it.layers), _LINING), max(it.layers), id_of(it.floor), id_of(it.ceiling))
                for it in styles
            ],
            np.int64,
        ).reshape(-1, 4),
        np.cumsum([0, *(len(it.growths) for it in styles)], dtype=np.int32),
        np.array([it.chance for it in growths], np.float64),
        np.array(rows, np.int64).reshape(-1, _ON + 1),
        blocks.table.opaque,
        rock,
        noises.seed_for("cave growths"),
    )


def air_at(
    styles: Sequence[CaveStyle], table: CaveStyles, ground: Vector, layer: float
) -> CaveAir | None:
    """It fades towards a style's borders, so it never changes in a step."""
    haze, glow, left, top = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), 1.0, layer
    for row, style in enumerate(styles):
        low, high = min(style.layers), max(style.layers)
        if any(style.haze) and low - _HAZE_FADE < layer < high + _HAZE_FADE:
            share = (
                left
                * smoothstep(low - _HAZE_FADE, low, layer)
                * smoothstep(high + _HAZE_FADE, high, layer)
            )
            share *= smoothstep(
                -_FRAYING, 2 * _FRAYING, region_at(table.noises, row, ground) - style.threshold
            )
            haze, glow = advanced(haze, style.haze, share), advanced(glow, style.glow, share)
            left, top = left - share, max(top, high + _HAZE_FADE) if share else top
    if (strength := 1 - left) < 0.01:
        return None
    return CaveAir(scaled(haze, 1 / strength), scaled(glow, 1 / strength), strength, top - layer)


@kernel
def region_at(noises: Floats, row: int, ground: Vector) -> float:
    return fbm(noise_in(noises, row), ground, 0.0)


@kernel
def dress_caves(
    lattice: Lattice, styles: CaveStyles, key: ChunkKey, heights: Ints, blocks: States
) -> None:
    """`heights` has a border of one column. In each layer the first style that suits wins."""
    for index in range(CHUNK * CHUNK):
        a, b = divmod(index, CHUNK)
        i, j, column, done = key.i * CHUNK + a, key.j * CHUNK + b, blocks[a, b], 0
        ground, luck = (
            ground_from_grid(lattice, key.face, i + 0.5, j + 0.5),
            hash_point(styles.seed, key.face, i, j),
        )
        for style in range(len(styles.traits)):
            layer = max(styles.traits[style, _LOWEST], done)
            end = min(styles.traits[style, _HIGHEST], heights[a + 1, b + 1] - _COVER)
            while layer < end and column[unsigned(layer)] != AIR:
                layer += 1
            if layer >= end:
                continue
            margin = fbm(noise_in(styles.noises, style), ground, 0.0) - styles.thresholds[style]
            if margin < _FRAYING * chance(luck):
                continue
            done = end
            while layer < end:
                first = layer
                while layer < end and column[layer] == AIR:
                    layer += 1
                if layer > first:
                    _dress(styles, style, (a, b), (first, layer), scramble(luck + first), blocks)
                layer += 1


@inlined
def _dress(
    styles: CaveStyles,
    style: int,
    at: tuple[int, int],
    gap: tuple[int, int],
    luck: int,
    blocks: States,
) -> None:
    """The floor and the ceiling of one stretch of air."""
    column, room = blocks[at], gap[1] - gap[0]
    for hangs in range(2):
        root, step = (gap[1], -1) if hangs else (gap[0] - 1, 1)
        cover = styles.traits[style, _FLOOR + hangs]
        for layer in range(root, root - step * _LINING, -step):
            if column[layer] == styles.rock and cover != KEEP:
                column[layer] = cover
        for row in range(styles.starts[style], styles.starts[style + 1]):
            growth, bits = styles.growths[row], scramble(luck + row)
            if growth[_HANGS] != hangs or chance(bits) >= styles.chances[row]:
                continue
            tall = growth[_SHORTEST] + bits % (growth[_TALLEST] - growth[_SHORTEST] + 1)
            suits = (
                styles.opaque[column[root]] if growth[_ON] == KEEP else column[root] == growth[_ON]
            )
            # Each keeps to half the room, and a cap to its own chunk.
            if (
                suits
                and 2 * tall <= room
                and growth[_SPREAD] <= min(at)
                and max(at) < CHUNK - growth[_SPREAD]
            ):
                for layer in range(root + step, root + step * tall, step):
                    column[layer] = growth[_WHAT]
                _cap(at, root + step * tall, growth[_TIP], growth[_SPREAD], blocks)
                break


@helper
def _cap(at: tuple[int, int], layer: int, block: int, spread: int, blocks: States) -> None:
    """A dome, whose rim hangs one block lower."""
    for di in range(-spread, spread + 1):
        for dj in range(-spread, spread + 1):
            apart = di * di + dj * dj
            cell = at[0] + di, at[1] + dj, layer - (spread > 1 and apart > spread * spread - spread)
            if apart <= spread * spread + spread and blocks[cell] == AIR:
                blocks[cell] = block
