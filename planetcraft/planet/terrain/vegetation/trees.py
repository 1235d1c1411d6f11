"""Plants trees, cacti, coral and rocks. Each chunk works out all that reach it, so none is cut."""

from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Bytes, Ints, Longs, States
from planetcraft.content.blocks.tables import AIR
from planetcraft.jit import inlined, kernel
from planetcraft.planet.lattice import CHUNK, LAYERS, SEA_LEVEL, Lattice, ground_from_grid
from planetcraft.planet.noise import hash_point
from planetcraft.planet.seams import NO_FACE, ChunkKey, unfold
from planetcraft.planet.terrain.ground import Patch, Survey
from planetcraft.planet.terrain.underground.caves import CaveShapes, may_open
from planetcraft.planet.terrain.vegetation.rules import (
    CHANCE,
    NO_RULE,
    WHAT,
    Plot,
    Rules,
    choose_rule,
    in_patch,
    suits,
)
from planetcraft.planet.terrain.vegetation.species import REACH, SPECIMENS, TreeTemplates

GRID = 4
_BY_THE_TRUNK = 3
_SHALLOWEST = 3


class TreeRules(NamedTuple):
    lattice: Lattice
    rules: Rules
    templates: TreeTemplates
    caves: CaveShapes
    seed: int
    water: int
    corner_gap: int  # no tree grows within so many columns of a corner of the cube


class TopView(NamedTuple):
    """The highest block, water aside, of each sample of a patch."""

    height: Ints  # the layer above it
    top: States
    glow: Bytes  # block light
    deck: Ints  # [(bottom, top), i, j]: the layers of anything that is in the air above that


def candidates(tree_rules: TreeRules, face: int, i: int, j: int, span: int) -> Longs:
    """The columns, as rows of (face, i, j), from which a tree could reach into a square."""
    side = (span + 2 * REACH) // GRID + 2
    columns = np.empty((side * side, 3), np.int64)
    first = Patch(face, (i - REACH) // GRID, (j - REACH) // GRID, 1, side)
    return columns[
        : _list_candidates(
            tree_rules.lattice.size, tree_rules.seed, tree_rules.corner_gap, first, columns
        )
    ]


def choose_trees(tree_rules: TreeRules, columns: Longs, ground: Survey) -> Longs:
    """Rows of (face, i, j, layer, specimen, how it is turned and mirrored)."""
    trees = np.empty((len(columns), 6), np.int64)
    return trees[: _choose(tree_rules, columns, ground, trees)]


@kernel
def _list_candidates(size: int, seed: int, corner_gap: int, cells: Patch, columns: Longs) -> int:
    count = 0
    for a in range(cells.i, cells.i + cells.count):
        for b in range(cells.j, cells.j + cells.count):
            face, i, j = unfold(size // GRID, cells.face, a, b)
            luck = hash_point(seed + 1, face, i, j)
            i, j = i * GRID + luck % (GRID - 1), j * GRID + (luck >> 8) % (GRID - 1)
            cornered = size > 0 and max(min(i, size - 1 - i), min(j, size - 1 - j)) < corner_gap
            if face != NO_FACE and not cornered:
                columns[count, 0], columns[count, 1], columns[count, 2] = face, i, j
                count += 1
    return count


@kernel
def _choose(tree_rules: TreeRules, columns: Longs, ground: Survey, trees: Longs) -> int:
    lattice, templates, count = tree_rules.lattice, tree_rules.templates, 0
    for index in range(len(columns)):
        face, i, j = columns[index]
        height, luck = ground.height[index] + 0, hash_point(tree_rules.seed, face, i, j)
        plot = Plot(face, i, j, height, ground.top[index] + 0, ground.biome[index] + 0)
        rule = choose_rule(lattice, tree_rules.rules, plot, luck, False)
        if rule == NO_RULE or ground.taken[index]:
            continue
        species = tree_rules.rules.counts[rule, WHAT]
        specimen = species * SPECIMENS + (luck >> 8) % SPECIMENS
        if templates.submerged[species]:
            fits = height <= SEA_LEVEL - _SHALLOWEST
        else:
            middle = ground_from_grid(lattice, face, i + 0.5, j + 0.5)
            fits = height >= SEA_LEVEL and not may_open(lattice, tree_rules.caves, middle, height)
        if fits:
            trees[count, 0], trees[count, 1], trees[count, 2] = face, i, j
            trees[count, 3], trees[count, 4], trees[count, 5] = height, specimen, luck >> 20 & 7
            count += 1
    return count


@inlined
def _limit(templates: TreeTemplates, specimen: int) -> int:
    """The layer that a specimen stays below. Coral keeps a block of water over it."""
    return SEA_LEVEL - 1 if templates.submerged[specimen // SPECIMENS] else LAYERS


@inlined
def _column_of(size: int, tree: Longs, di: int, dj: int) -> tuple[int, int, int]:
    if tree[5] & 4:
        di, dj = dj, di
    return unfold(
        size,
        tree[0],
        tree[1] + (-di if tree[5] & 1 else di),
        tree[2] + (-dj if tree[5] & 2 else dj),
    )


@kernel
def plant_trees(
    tree_rules: TreeRules, trees: Longs, key: ChunkKey, blocks: States, near_tree: Bools
) -> None:
    size, templates = tree_rules.lattice.size, tree_rules.templates
    first_i, first_j = key.i * CHUNK, key.j * CHUNK
    # All wood goes in before any foliage, so that no neighbour's crown cuts a trunk.
    for wood in (1, 0):
        for tree in trees:
            specimen = tree[4]
            room = tree_rules.water if templates.submerged[specimen // SPECIMENS] else AIR
            limit = _limit(templates, specimen)
            for voxel in range(templates.starts[specimen], templates.starts[specimen + 1]):
                if templates.voxels[voxel, 4] != wood:
                    continue
                di, dj, layer = (
                    templates.voxels[voxel, 0],
                    templates.voxels[voxel, 1],
                    tree[3] + templates.voxels[voxel, 2],
                )
                face, i, j = _column_of(size, tree, di + 0, dj + 0)
                i, j = i - first_i, j - first_j
                if face == key.face and 0 <= i < CHUNK and 0 <= j < CHUNK and layer < limit:
                    near_tree[i, j] |= di * di + dj * dj <= _BY_THE_TRUNK * _BY_THE_TRUNK
                    if blocks[i, j, layer] == room:
                        blocks[i, j, layer] = templates.voxels[voxel, 3]


@kernel
def raise_crowns(tree_rules: TreeRules, trees: Longs, patch: Patch, top_view: TopView) -> None:
    size, templates, step = tree_rules.lattice.size, tree_rules.templates, patch.step
    for tree in trees:
        for voxel in range(templates.starts[tree[4]], templates.starts[tree[4] + 1]):
            face, i, j = _column_of(
                size, tree, templates.voxels[voxel, 0] + 0, templates.voxels[voxel, 1] + 0
            )
            a, b, height = (
                (i - patch.i) // step,
                (j - patch.j) // step,
                tree[3] + templates.voxels[voxel, 2] + 1,
            )
            height = min(height, _limit(templates, tree[4]))
            sampled = face == patch.face and i % step == step // 2 and j % step == step // 2
            if (
                sampled
                and 0 <= a < patch.count
                and 0 <= b < patch.count
                and height > top_view.height[a, b]
            ):
                top_view.height[a, b], top_view.top[a, b] = height, templates.voxels[voxel, 3]


@kernel
def guess_crowns(tree_rules: TreeRules, patch: Patch, ground: Survey, top_view: TopView) -> None:
    """For samples too far apart to show single trees: cover each as often as crowns would."""
    rules, templates = tree_rules.rules, tree_rules.templates
    for a in range(patch.count):
        for b in range(patch.count):
            if ground.taken[a, b]:
                continue
            i, j = (
                patch.i + a * patch.step + patch.step // 2,
                patch.j + b * patch.step + patch.step // 2,
            )
            plot = Plot(
                patch.face,
                i,
                j,
                ground.height[a, b] + 0,
                ground.top[a, b] + 0,
                ground.biome[a, b] + 0,
            )
            for rule in range(rules.starts[plot.biome], rules.starts[plot.biome + 1]):
                luck = hash_point(tree_rules.seed + rule, patch.face, i, j)
                species = rules.counts[rule, WHAT]
                _, tall, top, columns = templates.extents[species * SPECIMENS + luck % SPECIMENS]
                crowns = rules.limits[rule, CHANCE] * columns / GRID**2
                if (luck >> 16) / 65536 * (1.0 + 0.7 * crowns) > crowns or not suits(
                    rules, rule, plot.top, plot.height
                ):
                    continue
                fits = (
                    plot.height <= SEA_LEVEL - _SHALLOWEST
                    if templates.submerged[species]
                    else plot.height >= SEA_LEVEL
                )
                if fits and in_patch(tree_rules.lattice, rules, rule, plot):
                    height = min(
                        plot.height + (3 * tall + 3) // 4, _limit(templates, species * SPECIMENS)
                    )
                    top_view.height[a, b], top_view.top[a, b] = height, top
                    break
