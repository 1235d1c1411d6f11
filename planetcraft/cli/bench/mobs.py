"""What a tick costs with a crowd of mobs and drops round a survivor, at night on real land."""

import time
from contextlib import closing
from itertools import cycle, islice

import numpy as np
from msgspec.structs import replace

from planetcraft.cli.bench.runner import during, milliseconds
from planetcraft.cli.bench.scenes import SEED
from planetcraft.content.builtin import builtin_registry
from planetcraft.game.commands import Turn
from planetcraft.game.constants import TICK
from planetcraft.game.controls import Controls
from planetcraft.game.entities.kinds import TUMBLE
from planetcraft.game.game import Game
from planetcraft.game.items.stacks import PACK, Stack
from planetcraft.game.players.player import Player
from planetcraft.game.pose import Pose
from planetcraft.game.survival.drops import scatter
from planetcraft.game.survivor import FULL
from planetcraft.limits import DEFAULT_SIZE
from planetcraft.physics.collider import standing_in
from planetcraft.planet.sun import prime_hour
from planetcraft.storage.records import WorldMetadata
from planetcraft.storage.saves import Save
from planetcraft.storage.world_list import WorldRequest
from planetcraft.world.nearby import columns_near

_MOBS, _DROPS, _RADIUS = 100, 500, 24
_KINDS = "prowler", "skitter", "gloomwing", "cinder", "rumbler", "prowler", "sheep", "cow"
_RENEWED_EVERY = 300  # ticks


def measure_mobs(seconds: float) -> dict[str, float]:
    """The survivor walks in a ring with a full pack, and is healed. The drops keep being thrown."""
    label = WorldMetadata("", DEFAULT_SIZE, SEED, "default", mode="survival")
    with closing(Save.of(WorldRequest(None, label), builtin_registry())) as save:
        game, player, times, counts = save.game, save.simulation.join(), [], []
        game.hour, game.day_seconds = prime_hour(player.body.lattice, player.position, 0), 0
        player.slots[: PACK.stop] = [Stack("brick", 64)] * len(PACK)
        player.controls = Controls(forward=1, jump=True)
        _surround(game, player)
        save.simulation.step(1.0)
        for tick, _ in enumerate(during(seconds)):
            if tick % _RENEWED_EVERY == 0:
                _surround(game, player)
                # It loads the land that they stand on.
                save.simulation.tick()
            player.vitals = replace(player.vitals, health=FULL, safe=0.0)
            save.simulation.send(player.id, Turn(0.5 * TICK, 0.0))
            started = time.perf_counter()
            save.simulation.tick()
            times.append(time.perf_counter() - started)
            drops = game.entities.having("gait", TUMBLE)
            counts.append((len(drops) - drops.sum(), drops.sum()))
    mobs, lying = np.mean(counts, axis=0).round().tolist()
    mean = round(1000 * sum(times) / len(times), 2)
    return {"mean_ms": mean, "p99_ms": milliseconds(times, 99), "mobs": mobs, "drops": lying}


def _surround(game: Game, player: Player) -> None:
    body, random = player.body, game.random()
    columns = [it for _, it in columns_near(body.lattice, player.cell, _RADIUS)]

    def anywhere() -> Pose:
        top = body.chunks.surface(*random.choice(columns)[:3])
        return Pose(*standing_in(body.lattice, top._replace(layer=top.layer + 1), 0.0, 0.0)[:3])

    game.entities.remove(game.entities.rows["id"] > 0)
    for kind in islice(cycle(_KINDS), _MOBS):
        game.entities.add_group(kind, body, [anywhere()])
    # All different, so that none merge.
    for item in islice(game.registry.survival.items, _DROPS):
        scatter(game, body, anywhere(), [Stack(item)])
