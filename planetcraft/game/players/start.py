"""Chooses where a new player begins: on dry land, facing something worth seeing."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from planetcraft.content.arrays import Floats, Ints
from planetcraft.content.blocks.entries import MAX_LIGHT
from planetcraft.game.constants import EYE_HEIGHT, PLANET
from planetcraft.game.game import Game
from planetcraft.game.pose import Pose
from planetcraft.physics.collider import standing_in
from planetcraft.planet.horizon import horizon_dip
from planetcraft.planet.lattice import (
    SEA_LEVEL,
    Cell,
    ground_from_grid,
    is_round,
    position_from_ground,
)
from planetcraft.planet.seams import NO_FACE, unfold
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.terrain.ground import Patch, Survey
from planetcraft.planet.vectors import Vector, subtract
from planetcraft.world.reader import ChunkReader

_SAMPLES = 48
# On a larger planet, a place picked by its height alone may be days from any coast or range.
_LARGEST_COMPACT, _ZOOM, _STRIDE = 4096, 4, 2
# How much the scores of views favour flowering biomes, and shun wooded ones.
_LUSH, _SHUT_IN = 18, 25
_SIGHT = 9  # samples
_ROOM_RADIUS, _LEAST_ROOM = 12, 150  # in columns
_HEADINGS = [(a, b) for a in (-1, 0, 1) for b in (-1, 0, 1) if a or b]


def world_start(game: Game) -> Pose:
    if not game.start:
        chunks = game.body(PLANET).chunks
        cell, heading = starting_place(chunks)
        ground, layer = standing_in(chunks.lattice, cell, 0.0, 0.0)[:2]
        eye = position_from_ground(chunks.lattice, ground, layer + EYE_HEIGHT)
        # On a small planet the horizon lies well below level.
        pitch = -0.08 - 0.7 * horizon_dip(chunks.lattice, eye)
        game.start = Pose(ground, layer, heading, max(pitch, -math.pi / 2))
    return game.start


def starting_place(chunks: ChunkReader) -> tuple[Cell, Vector]:
    """The cell to stand in, and the direction to face."""
    for cell, heading in _viewpoints(chunks.terrain):
        di, dj = heading
        if _has_an_open_view(chunks, cell, di, dj):
            break
    else:
        cell, di, dj = chunks.surface(0, 0, 0), 1, 0
        cell = cell._replace(layer=max(cell.layer + 1, SEA_LEVEL))
    here, goal = (
        ground_from_grid(chunks.lattice, cell.face, cell.i + 0.5 + n * di, cell.j + 0.5 + n * dj)
        for n in (0, 1)
    )
    return cell, subtract(goal, here)


def _has_an_open_view(chunks: ChunkReader, cell: Cell, di: int, dj: int) -> bool:
    """The survey knows nothing of cave mouths, nor of trees that stand in the way."""
    if chunks.surface(*cell[:3]).layer != cell.layer - 1 or chunks.light(cell)[0] < MAX_LIGHT:
        return False
    fan = [(ahead, 0) for ahead in range(1, 12)] + list(product((1, 2, 3), (-1, 1)))
    for ahead, aside in fan:
        i, j = cell.i + ahead * di + aside * dj, cell.j + ahead * dj - aside * di
        face, i, j = unfold(chunks.lattice.size, cell.face, i, j)
        if face != NO_FACE and chunks.surface(face, i, j).layer >= cell.layer + (ahead > 3):
            return False
    return True


def _viewpoints(terrain: Terrain) -> Iterator[tuple[Cell, tuple[int, int]]]:
    """Cells to stand in and the way to face from each, the best first."""
    found = []
    appeal = np.array(
        [
            _LUSH * sum(plant.chance for plant in biome.plants)
            - _SHUT_IN * sum(tree.chance for tree in biome.trees)
            for biome in terrain.recipe.biomes
        ]
    )
    for patch in _regions(terrain):
        survey = terrain.survey(patch)
        scores = _score_views(survey) + appeal[survey.biome]
        for best in np.argsort(scores, axis=None, kind="stable")[-16:]:
            heading, a, b = (int(index) for index in np.unravel_index(best, scores.shape))
            i, j = (index * patch.step + patch.step // 2 for index in (a, b))
            found.append((scores[heading, a, b], patch.face, patch.i + i, patch.j + j, heading))
    for _, face, i, j, heading in sorted(found, reverse=True):
        around = Patch(face, i - _ROOM_RADIUS, j - _ROOM_RADIUS, 1, 2 * _ROOM_RADIUS + 1)
        heights = terrain.survey(around).height
        height = int(heights[_ROOM_RADIUS, _ROOM_RADIUS])
        # The best views are often from a ledge on a sea cliff.
        if height >= SEA_LEVEL and _walkable_columns(heights) >= _LEAST_ROOM:
            yield Cell(face, i, j, height), _HEADINGS[heading]


def _walkable_columns(heights: Ints) -> int:
    """How many are reached from the middle one, on dry land and by steps of one block."""
    dry = {at: int(height) for at, height in np.ndenumerate(heights) if height >= SEA_LEVEL}
    reached = [((middle := (_ROOM_RADIUS, _ROOM_RADIUS)), dry.pop(middle))]
    for (a, b), height in reached:
        for beside in ((a - 1, b), (a + 1, b), (a, b - 1), (a, b + 1)):
            if beside in dry and abs(dry[beside] - height) <= 1:
                reached.append((beside, dry.pop(beside)))
    return len(reached)


def _regions(terrain: Terrain) -> Iterator[Patch]:
    """Patches near the equator, where the sun climbs high."""
    size = terrain.lattice.size
    step = min(max(size // 64, 1), 8) if size else 8
    span = _SAMPLES * step
    if not is_round(terrain.lattice):
        yield from (Patch(0, i, j, step, _SAMPLES) for i in (-span, 0, span) for j in (-span, 0))
        return
    # Without them, a large planet's coasts are marshes. Such worlds may predate saved starts too.
    has_shores = terrain.recipe.relief and terrain.recipe.relief.shore
    for face in range(4):
        if size > _LARGEST_COMPACT and has_shores:
            yield _best_shore(terrain, face, step)
            continue
        # Seas may be wider than a patch, so look for land that is a little above them.
        coarse = terrain.survey(Patch(face, size // 8, size // 8, size // 16, 12)).height
        spots = np.argsort(np.abs(coarse - SEA_LEVEL - 10), axis=None, kind="stable")
        for spot in spots[: 1 if size <= 512 else 2].tolist():
            middle = (size // 8 + index * (size // 16) + size // 32 for index in divmod(spot, 12))
            i, j = (min(max(at - span // 2, 0), size - span) for at in middle)
            yield Patch(face, i, j, step, _SAMPLES)


def _best_shore(terrain: Terrain, face: int, step: int) -> Patch:
    """Close in on it scale by scale, so that the country round it is varied too."""
    size = terrain.lattice.size
    patch = Patch(face, size // 8, size // 8, size // 64, _SAMPLES)
    while patch.step > step:
        zoom = min(_ZOOM, patch.step // step)
        scores = _score_country(terrain, terrain.spot_checks(patch), _SAMPLES // zoom)
        a, b = (
            _STRIDE * patch.step * int(it) for it in np.unravel_index(scores.argmax(), scores.shape)
        )
        patch = Patch(face, patch.i + a, patch.j + b, patch.step // zoom, _SAMPLES)
    return patch


def _score_country(terrain: Terrain, survey: Survey, side: int) -> Floats:
    """For each square of that side: some water, lowland, woods and heights, and many biomes."""
    heights = sliding_window_view(survey.height - SEA_LEVEL, (side, side))[::_STRIDE, ::_STRIDE]
    biomes = sliding_window_view(survey.biome, (side, side))[::_STRIDE, ::_STRIDE]
    kinds, within = terrain.recipe.biomes, (2, 3)
    shares = (biomes[..., None] == np.arange(len(kinds))).mean(axis=within)
    wet, low = (heights < 0).mean(axis=within), (abs(heights - 7) < 7).mean(axis=within)
    woods = shares @ [bool(it.trees) and not it.sea for it in kinds]
    relief = np.maximum(heights, 0).std(axis=within)
    met = np.minimum([wet / 0.25, low / 0.35, woods / 0.4, relief / 10], 1)
    return np.asarray(np.tensordot((4, 3, 1, 1.5), met, 1) + np.sqrt(shares).sum(axis=2))


def _score_views(survey: Survey) -> Floats:
    """[heading, i, j]: high on a gentle rise that looks over water towards high ground."""
    height = (survey.height - SEA_LEVEL).astype(float)
    padded, scores = np.pad(np.maximum(height, 0), _SIGHT, mode="edge"), []
    wet = np.pad(height < 0, _SIGHT, mode="edge")
    for di, dj in _HEADINGS:
        shifts = [(-n * di, -n * dj) for n in range(1, _SIGHT + 1)]
        inner = (slice(None), slice(_SIGHT, -_SIGHT), slice(_SIGHT, -_SIGHT))
        ahead = np.array([np.roll(padded, shift, (0, 1)) for shift in shifts])[inner]
        water = np.array([np.roll(wet, shift, (0, 1)) for shift in shifts])[inner].mean(axis=0)
        open_view = np.minimum(height - ahead[:3].max(axis=0), 2)
        peaks = np.minimum(ahead[5:].max(axis=0), 30)
        scores.append(4 * open_view + 60 * water * (1 - water) + peaks / 2 - np.abs(height - 8))
    return np.where(height < 0, -1e9, scores)
