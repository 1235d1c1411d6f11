"""Everything that a recipe needs can be found, within the distances that the manual states."""

import math

import numpy as np
import pytest
from scenes import BLOCKS, EARTH, REGISTRY
from survivors import wilderness

from planetcraft import Cell
from planetcraft.game.items.scope import goals_of, is_in_reach, recipes_of
from planetcraft.game.players.start import starting_place
from planetcraft.planet.lattice import column_from_position, ground_from_grid
from planetcraft.planet.seams import chunk_of
from planetcraft.planet.terrain.locate import locate
from planetcraft.planet.vectors import advanced, cross, unit

CATALOG = REGISTRY.survival
WITHIN = 200
"""Of the start, in blocks. The reef and the ice cap may be anywhere on the planet."""
# Other tests show that stars fall by any survivor, that animals come near, and that seeds grow.
ALIVE = {"star_shard", "raw_meat", "raw_fish"}


def dug_from(terrain, ground):
    """What the chunk there can give."""
    key = chunk_of(Cell(*column_from_position(terrain.lattice, ground), 0))
    for state in np.flatnonzero(np.bincount(terrain.generate(key).ravel())).tolist():
        if (drops := CATALOG.rules[state].drops) is not None:
            yield from (it.item for it in drops)
        elif state and not BLOCKS.rules.unbreakable[state]:
            yield BLOCKS.names[BLOCKS.item(state)]


def around(terrain, start, count, reach):
    """Places on a spiral, out to that distance over the ground."""
    lattice = terrain.lattice
    up = unit(start) if lattice.size else (0.0, 0.0, 1.0)
    east = unit(cross((0.1, 0.2, 1.0), up))
    for step in range(count):
        distance, turn = reach * (step / count) ** 1.5, 2.39996 * step
        way = advanced([math.cos(turn) * it for it in east], cross(up, east), math.sin(turn))
        if lattice.size:
            angle = distance / lattice.radius
            yield advanced(
                [math.cos(angle) * it for it in start], way, lattice.radius * math.sin(angle)
            )
        else:
            yield advanced(start, way, distance)


def lacking(recipes, had):
    """Add all that can be made to `had`. Return the needs that are still not met."""
    if "seeds" in had:
        had.add("wheat")
    while made := {
        it.item
        for it in recipes
        if it.item not in had and all(not had.isdisjoint(need.items) for need in it.needs)
    }:
        had |= made
    return {need.name for it in recipes for need in it.needs if had.isdisjoint(need.items)}


WORLDS = [(512, seed) for seed in range(20)] + [
    (size, seed) for size in (64, 2048, EARTH, 0) for seed in (1, 2)
]


@pytest.mark.parametrize(("size", "seed"), WORLDS)
def test_every_recipe_s_ingredients_are_within_reach_of_the_start(size, seed):
    world = wilderness(size, "default", seed)
    game, terrain, had = world._game, world._chunks.terrain, set(ALIVE)
    start = ground_from_grid(terrain.lattice, *starting_place(world._chunks)[0][:3])
    recipes = recipes_of(game)
    for place in {it.place for it in goals_of(game)} - {"core", "mountains"}:
        if is_in_reach(game, place):
            spot = locate(terrain, place, start).ground
            had.update(
                it for near in around(terrain, spot, 8, 32) for it in dug_from(terrain, near)
            )
    if world.moon:
        moon = world.moon._chunks.terrain
        had.update(
            it
            for near in around(moon, (moon.lattice.radius, 0, 0), 4, 32)
            for it in dug_from(moon, near)
        )
    for step, ground in enumerate(around(terrain, start, 200, WITHIN)):
        had.update(dug_from(terrain, ground))
        if step % 20 == 19 and not lacking(recipes, had):
            break
    assert not lacking(recipes, had)
    assert {it for it in CATALOG.items if CATALOG.items.is_block(it)} <= had
