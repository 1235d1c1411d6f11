"""A survivor on a bare plain, and what tests have them do."""

from collections import Counter

import numpy as np
from msgspec.structs import replace
from scenes import SITES, above, point, up_at

from planetcraft import Controls, World
from planetcraft.game.entities.kinds import TUMBLE
from planetcraft.game.events import SurvivalEvent
from planetcraft.planet.sun import prime_hour


def wilderness(size, terrain="level", seed=0):
    if size:
        return World.planet(seed, size, terrain, mode="survival")
    return World.flat(seed, terrain, mode="survival")


def camp(site="edge", **items):
    """The world, a player who carries those, and the cell before their feet, over any seam."""
    size, cell = SITES[site]
    world, feet = wilderness(size), cell._replace(layer=128)
    player = arrive(world, feet, **items)
    around = world.neighbors(feet)[:4]
    return world, player, next((it for it in around if it.face != feet.face), around[0])


def arrive(world, cell, **items):
    player = world.spawn(cell)
    for item, count in items.items():
        player.give(item, count)
    set_vitals(player, safe=0.0)
    world.step(0.1)
    return player


def set_vitals(player, **values):
    player._player.vitals = replace(player._player.vitals, **values)


def set_local_hour(world, player, hour):
    world.hour = prime_hour(world._lattice, player.position, hour)


def look_at(world, player, cell, up=0.0):
    player.face(point(world, cell) + up * up_at(world, cell) - player.eye)


def hold_button(world, player, until, most=30.0):
    """Return the seconds that it took."""
    player.controls, seconds = Controls(attack=True), 0.0
    while not until() and seconds < most:
        world.step(0.05)
        seconds += 0.05
    player.controls = Controls()
    return seconds


def dig(world, player, cell, up=0.0, most=30.0):
    name = world.block(cell)
    look_at(world, player, cell, up)
    seconds = hold_button(world, player, lambda: world.block(cell) != name, most)
    world.step(1)
    return seconds


def use(world, player, cell, item=None, up=0.0):
    if item:
        player.hold(item)
    look_at(world, player, cell, up)
    player.use()
    world.step(0.05)


def put(world, player, cell, item):
    use(world, player, above(cell, -1), item, up=0.49)


def lying(world):
    """All the drops, however far off."""
    store, counts = world._game.entities, Counter()
    rows = np.concatenate([store.rows, store.dormant])
    for row in rows[store.traits["gait"][rows["kind"]] == TUMBLE]:
        counts[store.stack_of(row).item] += int(row["count"])
    return counts


def reports(events, *actions):
    return [it for it in events.take() if isinstance(it, SurvivalEvent) and it.action in actions]
