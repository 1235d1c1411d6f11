"""Slots, chests and graves, and that no item is ever made or lost."""

import random
from collections import Counter

import pytest
from scenes import REGISTRY, above, do, line, steps_from
from survivors import arrive, camp, dig, look_at, lying, put, set_vitals, use, wilderness

from planetcraft import Cell, Controls, PlanetcraftError, World
from planetcraft.api.player import Player
from planetcraft.game import commands as c
from planetcraft.game.constants import OPERATOR, PLANET
from planetcraft.game.items.containers import opened_slots
from planetcraft.game.items.stacks import CURSOR, OWN_SLOTS, WORN
from planetcraft.planet.terrain.locate import locate

ITEMS = REGISTRY.survival.items


def slots(world, player):
    every = [*player._player.slots, *opened_slots(world._game, player._player)]
    return {index: (it.item, it.count) for index, it in enumerate(every) if it}


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ([c.ClickSlot(0), c.ClickSlot(20)], {20: 64, 1: 11}),
        ([c.ClickSlot(1, splits=True)], {0: 64, 1: 5, CURSOR: 6}),
        ([c.ClickSlot(1), c.ClickSlot(9, splits=True)], {0: 64, 9: 1, CURSOR: 10}),
        ([c.ClickSlot(0), c.ClickSlot(1)], {1: 64, CURSOR: 11}),
        ([c.ClickSlot(1), c.SpreadStack((4, 5, 6, 36))], {0: 64, 4: 3, 5: 3, 6: 3, CURSOR: 2}),
        ([c.ClickSlot(1), c.GatherStack()], {0: 11, CURSOR: 64}),
        ([c.QuickMove(1)], {0: 64, 9: 11}),
        ([c.SwapSlots(0, 35), c.SwapSlots(1, 20), c.SortSlots()], {9: 64, 10: 11}),
        ([c.ClickSlot(1), c.ClickSlot(WORN.start), c.CloseInventory()], {0: 64, 1: 11}),
    ],
)
def test_each_gesture_moves_what_players_expect(commands, expected):
    world, player, _ = camp(brick=75)
    do(player, *commands)
    assert slots(world, player) == {slot: ("brick", count) for slot, count in expected.items()}


def test_armour_goes_on_by_a_quick_move_or_a_right_click():
    world, player, _ = camp(iron_boots=1, warm_coat=1)
    do(player, c.QuickMove(0), c.SelectSlot(1), c.Use())
    assert slots(world, player) == {WORN[1]: ("warm_coat", 1), WORN[3]: ("iron_boots", 1)}


def test_a_chest_shuts_when_one_walks_off_and_spills_when_it_is_broken():
    world, player, cell = camp("corner", brick=10, chest=1)
    put(world, player, cell, "chest")
    use(world, player, cell)
    do(player, c.QuickMove(0))
    assert slots(world, player) == {OWN_SLOTS: ("brick", 10)}
    other = arrive(world, line(world, cell, 0, 12)[-1][0])
    with pytest.raises(PlanetcraftError, match="no container in reach"):
        do(other, c.Transfer(cell, "brick", 1, stores=False))
    dig(world, player, cell)
    assert not player._player.opened and player.inventory == {"brick": 10, "chest": 1}


def test_a_furnace_takes_only_fuel():
    world, player, cell = camp(brick=3, coal=3)
    world.set_block(cell, "furnace")
    for item in ("brick", "coal"):
        player.store(cell, item, 2)
    world.step(0.1)
    assert world.contents(cell) == {"coal": 2}


@pytest.mark.parametrize(("size", "site"), [(512, "mine"), (0, "ruin")])
def test_a_site_s_chest_has_loot_once(size, site):
    world = wilderness(size, "default", seed=1)
    land = world._chunks.terrain
    middle = world.cell_at(locate(land, site, world.center(world.surface(0, 0))).ground)
    chest = REGISTRY.blocks.id_of("chest")
    cell = next(
        column._replace(layer=int(layer))
        for column in steps_from(world, middle, 60)
        for layer in (
            REGISTRY.blocks.rules.block[world._chunks.column_states(column)] == chest
        ).nonzero()[0]
    )
    loot = world.contents(cell)
    assert loot["iron_ingot"] and loot == wilderness(size, "default", seed=1).contents(cell)
    player = world.spawn(above(cell))
    for item, count in loot.items():
        player.take(cell, item, count)
    world.step(0.1)
    assert (player.inventory, world.contents(cell)) == (loot, {})


CARRIED = {"brick": 200, "chest": 3, "oak_slab": 20, "oak_door": 3, "torch": 9, "sand": 9}
CARRIED |= {"space_helmet": 1, "warm_coat": 2, "diamond": 70, "log": 9, "rocket": 1}


class Yard:
    """Two players on a floor of bedrock, so that all that can be had is what they came with."""

    def __init__(self, site, path):
        self.world, first, self.cell = camp(site)
        self.columns, self.path = list(steps_from(self.world, self.cell, 17)), path
        bedrock = REGISTRY.blocks.id_of("bedrock")
        for column, steps in steps_from(self.world, self.cell, 9).items():
            for up in range(-1, 8 if steps > 4 else 0):
                self.world._chunks.set_block(above(column, up), bedrock)
        self.world._simulation.execute(OPERATOR, c.Leave(first._player.id))
        self.world.save(path)
        self.join()
        for player in self.players:
            for item, count in CARRIED.items():
                player.give(item, count)
        self.world.step(0.1)
        self.world.save()
        self.done = set()

    def join(self, at=True):
        simulation, place = self.world._simulation, (PLANET, self.cell) if at else None
        self.players = [Player(simulation, simulation.join(name, place)) for name in "ab"]
        self.events = self.world._game.subscribe()

    def reopen(self, killed):
        """A kill loses what came after the last save, but never a part of it."""
        self.done.update(it.action for it in self.events.take() if hasattr(it, "action"))
        if not killed:
            self.world.save()
        self.world.close()
        self.world = World.open(self.path)
        self.join(at=False)

    def census(self):
        world, blocks = self.world, REGISTRY.blocks
        counts = lying(world) + Counter(rocket=len(world._game.rockets()))
        for player in self.players:
            counts += Counter(player.inventory) + Counter(rocket=bool(player._player.ride))
        for column in self.columns:
            states = world._chunks.column_states(column)[128:].copy()
            for up in states.nonzero()[0].tolist():
                name, values = blocks.names[blocks.item(states[up])], blocks.values(states[up])
                counts += world.contents(above(column, up))
                if name not in ("bedrock", "grave"):
                    counts[name] += {"double": 2, "top": name != "oak_door"}.get(
                        values.get("half"), 1
                    )
        return counts


def any_action(yard, player, pick):
    world, slot = yard.world, lambda: pick.choice([pick.randrange(12), pick.randrange(70)])
    cell = above(pick.choice(yard.columns[:25]), pick.choice([-1, -1, 0, 0, 1]))
    match pick.randrange(24):
        case 0 | 1 | 2 | 3:
            use(world, player, cell, pick.choice(list(CARRIED)), up=pick.choice([0, 0.49]))
        case 4 | 5:
            built = [it for it in yard.columns[:41] if world.block(it) != "air"]
            look_at(world, player, pick.choice(built or [cell]), up=-0.3)
            player.controls = Controls(attack=True)
            world.step(pick.choice([0.1, 0.8, 2.5]))
        case 6:
            player._player.place(player._player.body, yard.pose)
            player.controls = Controls(forward=pick.choice([0, 1]), sneak=pick.random() < 0.5)
        case 7:
            return c.Craft("planks", pick.choice([1, 2, None]))
        case 8 if pick.random() < 0.4:
            set_vitals(player, health=0.0)
            world.step(0.05)
            player._player.place(player._player.body, yard.pose)
        case 9 if pick.random() < 0.15:
            yard.reopen(killed=pick.random() < 0.3)
        case 9:
            world.save()
        case 10:
            return c.DropItem(slot(), whole=pick.random() < 0.5)
        case 11 | 12:
            return c.Transfer(
                cell, pick.choice(list(CARRIED)), pick.randrange(99), pick.random() < 0.5
            )
        case 13 | 14 | 15:
            return c.ClickSlot(slot(), splits=pick.random() < 0.5)
        case 16 | 17:
            return c.QuickMove(slot())
        case 18:
            return c.SpreadStack(tuple(slot() for _ in range(4)), pick.random() < 0.5)
        case 19:
            return c.SwapSlots(slot(), slot())
        case 20:
            return pick.choice([c.GatherStack(), c.SortSlots(), c.SortSlots(container=True)])
        case 21:
            return c.CloseInventory()
        case 23:
            chests = [it for it in yard.columns[:41] if world.block(it) == "chest"]
            use(world, player, pick.choice(chests)) if chests else put(world, player, cell, "chest")
        case 22 if graves := player._player.graves:
            use(world, player, Cell(*graves[0].cell), up=-0.3)
    return None


def worth(counts):
    return +(counts + Counter(planks=4 * counts["log"]) - Counter(log=counts["log"]))


@pytest.mark.parametrize(("site", "seed"), [("flat", 1), ("edge", 2), ("corner", 3)])
def test_no_sequence_of_actions_deaths_and_saves_makes_or_loses_an_item(site, seed, tmp_path):
    yard, pick = Yard(site, tmp_path / "yard"), random.Random(seed)
    yard.pose, expected = yard.players[0]._player.pose, worth(yard.census())
    assert expected["brick"] == 400
    for step in range(500):
        player = pick.choice(yard.players)
        if player._player.ride:
            player.controls = Controls(sneak=True)
        elif command := any_action(yard, player, pick):
            yard.world._simulation.send(player._player.id, command)
        yard.world.step(pick.choice([0, 0, 0.05]))
        if step % 20 == 19:
            yard.world._simulation.finish()
            assert worth(yard.census()) == expected, step
            for stack in filter(None, player._player.slots):
                assert stack.count <= ITEMS[stack.item].stack
    yard.world.close()
    assert yard.done >= {"place", "break", "die", "pick_up", "open", "craft"}
