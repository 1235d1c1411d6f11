"""Chips that fly from a block, and drops from a splash. They are only for show."""

import numpy as np

from planetcraft.content.arrays import Floats, Pixels
from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.content.tiles import Textures
from planetcraft.game.constants import GRAVITY
from planetcraft.game.events import BlockEvent
from planetcraft.planet.lattice import cell_from_position, layer_from_position, scale_at, up_at
from planetcraft.planet.places import east_and_north
from planetcraft.render.view import Boxes
from planetcraft.world.reader import ChunkReader

MOST_PARTICLES = 600
_CHIPS, _CHIPS_A_BLOW, _DROPS = 26, 5, 34
_LONGEST_FALL = 12
_PARTICLE = np.dtype(
    [
        ("origin", "f8", 3),
        ("frame", "f8", (3, 3)),  # east, north and up, each a layer long
        *((name, "f8", 3) for name in ("at", "velocity", "window")),
        ("light", "f8", 2),
        *((name, "f8") for name in ("floor", "life", "size", "tile")),
    ]
)


class Particles:
    def __init__(self, chunks: ChunkReader) -> None:
        self._chunks, self._random = chunks, np.random.default_rng(0)
        self._all = np.zeros(0, _PARTICLE)

    def __len__(self) -> int:
        return len(self._all)

    def react(self, event: BlockEvent, textures: Textures) -> None:
        if event.action not in ("break", "dig", "splash"):
            return
        chunks, uniform, origin = self._chunks, self._random.uniform, event.position
        lattice, splash = chunks.lattice, event.action == "splash"
        cell, layer = cell_from_position(lattice, origin), layer_from_position(lattice, origin)
        chips = _CHIPS_A_BLOW if event.action == "dig" else _CHIPS
        new = np.zeros(1 + round(_DROPS * event.strength) if splash else chips, _PARTICLE)
        count, floor = len(new), cell.layer
        while (
            floor > cell.layer - _LONGEST_FALL
            and not chunks.blocks.table.solid[chunks.block(cell._replace(layer=floor - 1))]
        ):
            floor -= 1
        new["origin"], new["floor"] = origin, floor - layer
        new["frame"] = np.multiply(
            (*east_and_north(lattice, origin), up_at(lattice, origin)), scale_at(lattice, layer)
        )
        new["at"] = (
            uniform(-0.4, 0.4, (count, 3)) * (1.6, 1.6, 0.1)
            if splash
            else uniform(-0.4, 0.4, (count, 3))
        )
        new["velocity"] = new["at"] * (3.5 if splash else 2.2)
        new["velocity"][:, 2] += uniform(1.5, 3.0 + 4.0 * event.strength * splash, count)
        new["life"], new["size"] = uniform(0.45, 1.0, count), uniform(0.07, 0.15, count)
        if event.action == "dig":
            new["at"] *= 0.25
            new["size"] *= 0.6
        # Spray is white, but a molten splash is its own colour.
        foams = splash and not chunks.blocks.rules.burns[event.state]
        new["tile"] = (
            chunks.blocks.tile_names.index("pack_ice")
            if foams
            else chunks.blocks.table.tiles[event.state, 0]
        )
        new["window"] = np.c_[
            self._drawn_texels(textures.pixels[int(new["tile"][0])], count), np.full(count, 0.125)
        ]
        new["light"] = np.divide(chunks.light(cell), MAX_LIGHT)
        self._all = np.concatenate([self._all, new])[-MOST_PARTICLES:]

    def _drawn_texels(self, tile: Pixels, count: int) -> Floats:
        """Corners of little windows on a tile, avoiding its clear parts."""
        alpha = tile[:-1, :-1, 3]
        return self._random.choice(np.argwhere(alpha == alpha.max()), count)[:, ::-1] / (
            len(alpha) + 1
        )

    def step(self, seconds: float) -> None:
        if not len(self._all):
            return
        self._all["life"] -= seconds
        live = self._all = self._all[self._all["life"] > 0]
        live["velocity"][:, 2] -= 0.55 * GRAVITY * seconds
        live["at"] += live["velocity"] * seconds
        rest = live["floor"] + live["size"] / 2
        landed = live["at"][:, 2] < rest
        live["at"][landed, 2] = rest[landed]
        live["velocity"][landed] *= (0.5, 0.5, -0.3)

    def boxes(self) -> tuple[Boxes, ...]:
        live = self._all
        if not len(live):
            return ()
        sizes = live["size"] * np.minimum(5 * live["life"], 1)
        middles = live["origin"] + (live["at"][:, None] @ live["frame"])[:, 0]
        tiles = np.repeat(live["tile"][:, None], 3, axis=1)
        axes = live["frame"] * sizes[:, None, None]
        return (Boxes(middles, axes, tiles, live["window"], live["light"]),)
