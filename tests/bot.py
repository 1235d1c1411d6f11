"""Plays survival with a player's abilities alone: keys, mouse and the crafting list.

It looks for ore with its eyes. Only in planning a way does it know what is behind a wall.
"""

import heapq
import math
from functools import cache
from itertools import count

import numpy as np
from scenes import BLOCKS, above, point, steps_from
from survivors import hold_button, look_at

from planetcraft import Controls
from planetcraft.planet.seams import neighbors

_IRON_LAYER = 112
_LOGS = [name for name in set(BLOCKS.names) if name == "log" or name.endswith("_log")]


class Bot:
    def __init__(self, world, player):
        self.world, self.player, self.dug = world, player, set()

    @property
    def cell(self):
        return self.world.cell_at(np.add(self.player.position, 0.3 * np.array(self.player.up)))

    def has(self, *items):
        return sum(self.player.inventory.get(it, 0) for it in items)

    def make(self, item, times=1):
        self.player.craft(item, times)
        self.world.step(0.1)
        assert self.has(item), (item, self.player.inventory)

    def get_wood(self, logs):
        while self.has(*_LOGS) < logs:
            self.collect(self.walk_to_block(_LOGS))
        for name in set(_LOGS) & set(self.player.inventory):
            self.make(name.replace("log", "planks"), self.has(name))

    def get_iron_pickaxe(self):
        self.get_wood(9)
        self.make("stick", 4)
        self.make("crafting_table", 2)
        self.put_down("crafting_table")
        self.make("wooden_pickaxe")
        bench = self.cell
        while self.has("cobblestone") < 22:
            self.collect(self.walk_to_block(["stone"]))
        self.walk(bench.__eq__, bench)
        for item in ("stone_sword", "furnace", *["stone_pickaxe"] * 4):
            self.make(item)
        self.walk(lambda cell: cell.layer <= _IRON_LAYER, above(bench, -99))
        while self.has("iron_ore") < 3:
            self.prospect()
        self.put_down("furnace")
        self.make("iron_ingot", 3)
        self.put_down("crafting_table")
        self.make("iron_pickaxe")
        return bench

    def prospect(self):
        """Take any ore in sight, or else drive the tunnel on."""
        near = [above(it, up) for it in steps_from(self.world, self.cell, 3) for up in range(-1, 4)]
        for cell in near:
            is_safe = (
                cell != above(self.cell, -1) and self.name(cell) == "iron_ore" and self.is_dry(cell)
            )
            if is_safe and self.sees(cell):
                return self.collect(cell)
        start, visited = self.cell, {it[:3] for it in self.dug if abs(it.layer - _IRON_LAYER) < 4}

        def is_new(cell):
            around = self.neighbors(cell)[:4]
            beside = sum(it[:3] in visited for it in around)
            return abs(cell.layer - _IRON_LAYER) < 3 and cell[:3] not in visited and beside < 2

        self.walk(lambda cell: cell != start and is_new(cell))
        self.dug.add(self.cell)
        return None

    def sees(self, cell):
        eye, middle = self.player.eye, point(self.world, cell)
        sides = [0.55 * middle + 0.45 * point(self.world, it) for it in self.neighbors(cell)]
        hits = (self.world.raycast(eye, it - eye, 6) for it in sides)
        return any(hit and hit.cell == cell for hit in hits)

    def walk_to_block(self, names):
        def beside(cell):
            around = (above(it, up) for it in self.neighbors(cell)[:4] for up in (0, 1, 2))
            return next((it for it in around if self.name(it) in names and self.is_dry(it)), None)

        return beside(self.walk(beside))

    def collect(self, cell):
        self.clear(cell)
        self.world.step(0.6)
        near = {above(it, up) for it in steps_from(self.world, cell, 1) for up in (-2, -1, 0, 1)}
        self.walk(near.__contains__, cell)
        self.world.step(0.1)

    def clear(self, cell):
        """And whatever is in the way of it."""
        world, player = self.world, self.player
        for _ in range(12):
            if not self.is_solid(cell):
                return
            self.fight()
            look_at(world, player, cell)
            aimed = world.raycast(player.eye, point(world, cell) - player.eye, 6)
            if not aimed:
                return
            name = world.block(aimed.cell)
            is_hard = (
                "stone" in name
                or "ore" in name
                or BLOCKS.entries[BLOCKS.id_of(name)].sound == "stone"
            )
            for tool in ("wooden_pickaxe", "stone_pickaxe") if is_hard else ("stick",):
                player.hold(tool)
            hold_button(world, player, lambda: world.block(aimed.cell) != name, most=8)  # noqa: B023
            self.dug.add(aimed.cell)

    def put_down(self, item):
        before = self.has(item)
        for cell in (above(it, up) for up in (1, 0) for it in self.neighbors(self.cell)[:4]):
            is_nook = self.is_solid(cell) or self.world.light(cell)[0] > 10
            if (
                is_nook
                and self.is_solid(above(cell, -1))
                and self.is_dry(cell)
                and self.name(cell) not in ("furnace", "crafting_table")
            ):
                self.clear(cell)
                self.player.hold(item)
                look_at(self.world, self.player, above(cell, -1), up=0.49)
                self.player.controls = Controls(sneak=cell.layer == self.cell.layer)
                self.player.use()
                self.world.step(0.2)
                self.player.controls = Controls()
            if self.has(item) < before:
                return
        start = self.cell
        self.walk(lambda cell: cell != start and cell not in self.dug)
        self.dug.add(self.cell)
        self.put_down(item)

    def name(self, cell):
        return BLOCKS.names[self.world._chunks.block(cell)]

    def neighbors(self, cell):
        return neighbors(self.world._lattice, cell)

    def is_solid(self, cell):
        return bool(BLOCKS.table.solid[self.world._chunks.block(cell)])

    def is_dry(self, cell):
        around = (cell, *self.neighbors(cell))
        return not any(BLOCKS.table.liquid[self.world._chunks.block(it)] for it in around)

    def moves(self, cell):
        """Each cell that one step leads to, with those that must be clear for it."""
        for other in self.neighbors(cell)[:4]:
            yield other, [above(other), other]
            yield above(other), [above(cell, 2), above(other, 2), above(other)]
            for drop in range(1, 4 if not self.is_solid(above(other, -2)) else 2):
                yield above(other, -drop), [above(other, 1 - it) for it in range(drop + 2)]

    def plan(self, is_goal, toward):
        order, came_from, is_dry = count(), {}, cache(self.is_dry)
        queue = [(0, 0, next(order), self.cell, None)]
        while queue and len(came_from) < 30_000:
            _, cost, _, cell, step = heapq.heappop(queue)
            if cell in came_from:
                continue
            came_from[cell] = step
            if is_goal(cell):
                way = []
                while came_from[cell]:
                    way.append((cell, came_from[cell][1]))
                    cell = came_from[cell][0]
                return way[::-1]
            cleared = step[1] if step else []
            for other, room in self.moves(cell):
                floor = above(other, -1)
                if other in came_from or not self.is_solid(floor) or floor in cleared:
                    continue
                solid = [it for it in room if self.is_solid(it)]
                is_kept = any(
                    self.name(it) in ("crafting_table", "furnace", "gold_ore", "cactus")
                    for it in solid
                )
                if not is_kept and all(map(is_dry, solid)):
                    is_wet = BLOCKS.table.liquid[self.world._chunks.block(above(other))]
                    total = cost + 1 + 2 * len(solid) + 50 * bool(is_wet)
                    heapq.heappush(
                        queue,
                        (
                            total + self.estimate(other, toward),
                            total,
                            next(order),
                            other,
                            (cell, room),
                        ),
                    )
        raise AssertionError(f"there is no way from {self.cell}")

    def estimate(self, cell, toward):
        return 5 * math.dist(self.world.center(cell), self.world.center(toward)) if toward else 0

    def walk(self, is_goal, toward=None):
        for _ in range(20):
            if all(self.step_to(*it) for it in self.plan(is_goal, toward)):
                return self.cell
        raise AssertionError(f"stuck at {self.cell}")

    def step_to(self, cell, room):
        world, player = self.world, self.player
        for it in room:
            self.clear(it)
        for _ in range(40):
            way = point(world, cell) - player.position
            way -= np.dot(way, player.up) * np.array(player.up)
            if self.cell == cell and np.linalg.norm(way) < 0.25:
                break
            player.face(way)
            pace = min(2 * np.linalg.norm(way), 1.0)
            player.controls = Controls(forward=pace, jump=self.cell.layer < cell.layer)
            world.step(0.05)
        player.controls = Controls()
        return not self.fight() and self.cell == cell

    def fight(self):
        """Return whether there was anything to fight."""
        world, player, blows = self.world, self.player, 0
        while blows < 100:
            ways = [
                np.add(it.position, 0.4 * np.array(player.up)) - player.eye for it in world.monsters
            ]
            near = [
                it
                for it in ways
                if (far := np.linalg.norm(it)) < 3.3 and not self.is_hidden(it, far)
            ]
            if not near:
                break
            player.hold("stone_sword")
            player.face(min(near, key=np.linalg.norm))
            player.controls, blows = Controls(attack=True), blows + 1
            world.step(0.1)
        if blows:
            player.controls = Controls()
        return bool(blows)

    def is_hidden(self, way, distance):
        hit = self.world.raycast(self.player.eye, way, distance)
        return hit and self.is_solid(hit.cell)

    def keep_watch(self, until):
        while not until():
            self.fight()
            self.world.step(0.2)
