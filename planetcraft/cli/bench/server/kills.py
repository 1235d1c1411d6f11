"""Kills a server again and again while two players trade through a chest, build and dig."""

import random
from contextlib import ExitStack, closing, suppress
from itertools import product
from pathlib import Path

import numpy as np

from planetcraft.api.client import Client, connect
from planetcraft.api.world import World
from planetcraft.cli.bench.server.process import serving
from planetcraft.content.builtin import builtin_registry
from planetcraft.errors import PlanetcraftError
from planetcraft.game import aim
from planetcraft.game.constants import PLANET, TICK
from planetcraft.game.controls import Controls
from planetcraft.game.items.containers import contents_at
from planetcraft.game.items.stacks import counts_in
from planetcraft.game.players.start import world_start
from planetcraft.planet.lattice import Cell
from planetcraft.storage.saves import Save

_ITEM, _COUNT = "white_wool", 600
_PLAYED_SECONDS = 0.3, 2.7


def measure_kills(folder: Path, count: int) -> dict[str, float]:
    pick, path, gone = random.Random(1), folder / "killed", [0.0]
    with World.flat(terrain="level", mode="survival") as world:
        start = world.cell_at(world_start(world._game).ground)._replace(layer=128)
        world.set_block(chest := start._replace(i=start.i + 2), "chest")
        keeper = world.spawn(start)
        keeper.give(_ITEM, _COUNT)
        keeper.store(chest, _ITEM, _COUNT)
        world.step(TICK)
        world.save(path)
    kills = damaged = miscounted = placed = 0
    while kills < count and not damaged:
        kills += 1
        with ExitStack() as stack:
            with serving(path) as server:
                clients = [stack.enter_context(connect(str(server.invite), it)) for it in "ab"]
                for _ in range(round(pick.uniform(*_PLAYED_SECONDS) / 0.05)):
                    _act(pick.choice(clients), chest, pick)
                    for client in clients:
                        client.wait(0.025)
            seen = max(it.world._game.ticks for it in clients)
            for client in clients:
                with suppress(PlanetcraftError):
                    client.wait(0.02)
        try:
            with closing(Save.open(path, builtin_registry())) as save:
                carried, built = _census(save, chest)
                miscounted, placed = miscounted + (carried + built != _COUNT), max(placed, built)
                gone.append((seen - save.game.ticks) * TICK)
        except PlanetcraftError:
            damaged += 1
    report = {"kills": kills, "damaged": damaged, "miscounted": miscounted, "most_placed": placed}
    return report | {"most_seconds_gone": round(max(gone), 1)}


def _act(client: Client, chest: Cell, pick: random.Random) -> None:
    player, choice = client.player, pick.randrange(8)
    if choice < 4:
        (player.take if choice % 2 else player.store)(chest, _ITEM, pick.randrange(1, 99))
    elif choice < 6 and not player.controls.attack:
        goal = client.world.center(chest._replace(i=chest.i - 5, j=chest.j + pick.randrange(-2, 3)))
        player.face(np.subtract(goal, player.eye) - (0, 0, 0.5))
        player.hold(_ITEM)
        player.use()
    elif choice == 6:
        hit = aim.target(player._player)
        player.controls = Controls(attack=bool(hit and client.world.block(hit.cell) == _ITEM))


def _census(save: Save, chest: Cell) -> tuple[int, int]:
    """What is carried, stored or lying about, and what is built."""
    game, store = save.game, save.game.entities
    chunks = game.body(PLANET).chunks
    slots = [it for player in game.absent.values() for it in player.slots]
    slots += contents_at(game, chunks, chest).slots
    slots += [store.stack_of(it) for it in (*store.rows, *store.dormant) if it["count"]]
    columns = (
        chest._replace(i=chest.i + di, j=chest.j + dj)
        for di, dj in product(range(-12, 12), repeat=2)
    )
    built = sum(
        np.count_nonzero(chunks.column_states(it) == chunks.blocks.id_of(_ITEM)) for it in columns
    )
    return counts_in(slots)[_ITEM], int(built)
