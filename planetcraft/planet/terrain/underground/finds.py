"""Tells each kind of cave by the blocks of a chunk, and picks a cell in it to stand in."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Bools, Ints, Longs, States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import AIR
from planetcraft.content.recipe import Recipe
from planetcraft.content.terrain.underground import CaveStyle
from planetcraft.planet.lattice import CHUNK, LAYERS

_ROOMY, _VAST, _RAVINE = 10, 22, 28
_LAYERS = np.arange(LAYERS)


class CellTest(NamedTuple):
    suits: Callable[[States, Ints], Bools]
    """By what lies under each cell, and by the height of the ground, as [i, j, 1]."""
    headroom: int
    columns: int  # with such a cell, in a chunk that is good enough to end a search
    needs_land: bool = False
    prefers_halls: bool = False

    def cells(self, blocks: States, heights: Ints) -> Longs:
        """Rows of (i, j, layer) for those that suit."""
        under, is_air = np.roll(blocks, 1, axis=2), blocks == AIR
        air_so_far = np.cumsum(is_air, axis=2)
        is_roomy = np.roll(air_so_far, 1 - self.headroom, axis=2) - air_so_far == self.headroom - 1
        return np.argwhere(
            is_air & (under != AIR) & is_roomy & self.suits(under, heights[..., None])
        )

    def worth(self, blocks: States, cells: Longs) -> float:
        """In columns. A ledge in a shaft has as much headroom as the floor of a hall."""
        if not self.prefers_halls:
            return len(cells)
        open_share = (blocks == AIR).mean(axis=(0, 1))
        return float((open_share.take(cells[:, 2] + self.headroom // 2, mode="clip") ** 2).sum())


def middle_one(cells: Longs) -> list[int]:
    return list(map(int, cells[np.abs(cells - np.median(cells, axis=0)).sum(axis=1).argmin()]))


def cave_tests(recipe: Recipe, blocks: Blocks) -> dict[str, CellTest]:
    tests, solid, half = {}, blocks.table.solid, CHUNK * CHUNK // 2
    if caves := recipe.caves:
        lowest = max(knot[1] for knot in recipe.core.ceiling) if recipe.core else 0
        tests["cavern"] = CellTest(
            lambda under, height: solid[under] & (lowest < _LAYERS) & (height - _VAST > _LAYERS),
            _VAST,
            half // 2,
        )
        if lakes := caves.lakes:
            water = blocks.id_of("water")
            tests["cave_lake"] = CellTest(
                lambda under, _: (under == water) & (lakes.level == _LAYERS), _ROOMY, half
            )
        if caves.ravines:
            tests["ravine"] = CellTest(_is_open_to_the_sky, _RAVINE, CHUNK, needs_land=True)
    for style in recipe.cave_styles:
        tests[style.name] = _style_test(style, blocks)
    return tests


def _is_open_to_the_sky(under: States, height: Ints) -> Bools:
    highest = LAYERS - 1 - (under[..., ::-1] != AIR).argmax(axis=2)[..., None]
    return np.asarray((highest == _LAYERS) & (height - _RAVINE > _LAYERS))


def _style_test(style: CaveStyle, blocks: Blocks) -> CellTest:
    """It is known by its floor, or else by what its first growth stands on."""
    floor = blocks.id_of(style.floor or next((it.on for it in style.growths if it.on), "stone"))
    within = (min(style.layers) <= _LAYERS) & (max(style.layers) >= _LAYERS)
    return CellTest(
        lambda under, _: (under == floor) & within, _ROOMY, CHUNK * CHUNK // 2, prefers_halls=True
    )
