"""Poses the animals, as boxes for the renderer."""

from functools import cache
from typing import NamedTuple, get_args

import numpy as np

from planetcraft.content.animals import Movement, builtin_breeds
from planetcraft.content.arrays import Floats, Longs
from planetcraft.content.blocks import MAX_LIGHT, Blocks
from planetcraft.errors import PlanetcraftError
from planetcraft.game.simulation import Simulation
from planetcraft.planet.lattice import position_from_ground, scale_at, up_at
from planetcraft.render.view import Boxes
from planetcraft.world.light import BLOCK, SKY

_MOVEMENTS = get_args(Movement)
_WING = _MOVEMENTS.index("wing")
_MIRRORED = {"left": "right", "right": "left"}
_RADIANS_A_LAYER = 7.0


class _Parts(NamedTuple):
    """Every part of every breed, in layers."""

    breed: Longs
    movement: Longs
    size: Floats
    at: Floats
    pivot: Floats
    tiles: Floats


@cache
def _parts(blocks: Blocks) -> _Parts:
    rows = []
    for breed, parts in enumerate(breed.parts for breed in builtin_breeds().values()):
        for part in parts:
            skins = part.flanks or part.skin, part.face or part.skin, part.skin
            if missing := set(skins) - set(blocks.tile_names):
                raise PlanetcraftError(f"animals.toml needs the tile {missing.pop()}.png")
            tiles = [blocks.tile_names.index(name) for name in skins]
            for mirror in (1, -1)[: 1 + part.paired]:
                moves = _MIRRORED.get(part.moves, part.moves) if mirror < 0 else part.moves
                at, pivot = (
                    np.multiply(point, (mirror, 1, 1)) / 16 for point in (part.at, part.pivot)
                )
                rows.append(
                    (breed, _MOVEMENTS.index(moves), np.divide(part.size, 16), at, pivot, tiles)
                )
    return _Parts(*map(np.array, zip(*rows, strict=True)))


def animal_boxes(simulation: Simulation) -> tuple[Boxes, ...]:
    lattice, animals, progress = simulation.lattice, simulation.herd.animals, simulation.progress
    if not len(animals):
        return ()
    grounds = animals["last_ground"] + progress * (animals["ground"] - animals["last_ground"])
    layers = animals["last_layer"] + progress * (animals["layer"] - animals["last_layer"])
    stances = np.array(
        [
            (
                *position_from_ground(lattice, ground, layer),
                *up_at(lattice, ground),
                scale_at(lattice, layer),
            )
            for ground, layer in zip(grounds.tolist(), layers.tolist(), strict=True)
        ]
    )
    feet, ups, scales = stances[:, :3], stances[:, 3:6], stances[:, 6:, None]
    frames = np.stack([np.cross(animals["forward"], ups), animals["forward"], ups], axis=1) * scales

    swing = (
        0.55
        * np.sin(_RADIANS_A_LAYER * animals["stride"])
        * np.linalg.norm(animals["velocity"], axis=1)
    )
    beat = simulation.seconds + animals["stride"]
    nod = -animals["bow"] * (1.15 + 0.1 * np.sin(9 * beat)) + 0.1 * swing
    flap = ~animals["on_ground"] * (0.8 + 0.6 * np.sin(28 * beat))
    by_movement = np.stack([0 * swing, swing, -swing, nod, flap], axis=1)

    parts = _parts(simulation.chunks.kinds)
    owner, part = np.nonzero(animals["breed"][:, None] == parts.breed)
    turns = _turns(by_movement[owner, parts.movement[part]], parts, part)
    middles = parts.pivot[part] + ((parts.at - parts.pivot)[part, None] @ turns)[:, 0]
    light = np.stack([animals["light"] >> channel & MAX_LIGHT for channel in (SKY, BLOCK)], axis=1)
    boxes = Boxes(
        middles=feet[owner] + (middles[:, None] @ frames[owner])[:, 0],
        axes=parts.size[part, :, None] * turns @ frames[owner],
        tiles=parts.tiles[part],
        windows=np.tile((0.0, 0.0, 1.0), (len(part), 1)),
        light=light[owner] / MAX_LIGHT,
    )
    return (boxes,)


def _turns(angles: Floats, parts: _Parts, part: Longs) -> Floats:
    """Matrices for row vectors. Wings lift outwards, and all else tips forward and back."""
    wing = parts.movement[part] == _WING
    angles = np.where(wing, angles * np.sign(parts.at[part, 0]), angles)
    turns, rows, moved = (
        np.tile(np.eye(3), (len(part), 1, 1)),
        np.arange(len(part)),
        np.where(wing, 0, 1),
    )
    turns[rows, moved, moved] = turns[rows, 2, 2] = np.cos(angles)
    turns[rows, moved, 2], turns[rows, 2, moved] = np.sin(angles), -np.sin(angles)
    return turns
