"""What a tick costs as players are added, each alone on their own part of a planet."""

import math
import time
from contextlib import ExitStack

from planetcraft import Controls, World
from planetcraft.cli.bench.runner import during, milliseconds
from planetcraft.cli.bench.scenes import SEED
from planetcraft.game.constants import TICK

_SIZE, _EVERYONE, _CROWDS = 2048, 100, (10, 100)
_GOLDEN_ANGLE = 180 * (3 - math.sqrt(5))
_WARM_UP_SECONDS = 20.0  # of the game, for animals to arrive
_TICKS_A_TURN = 30


def measure_players(seconds: float) -> dict[str, float]:
    """The same hundred, in ten worlds and in one, so that the land that they cross is the same.

    They walk and jump, and all the land that they reach is made on the same thread.
    """
    times: dict[int, list[float]] = {crowd: [] for crowd in _CROWDS}
    with ExitStack() as stack:
        worlds = [
            (crowd, stack.enter_context(_world_of(range(first, _EVERYONE, _EVERYONE // crowd))))
            for crowd in _CROWDS
            for first in range(_EVERYONE // crowd)
        ]
        for _, world in worlds:
            world.step(_WARM_UP_SECONDS)
        # In turns, so that both play the same stretch of the game on the same machine.
        for _ in during(seconds):
            for crowd, world in worlds:
                times[crowd] += [_timed_tick(world) for _ in range(_TICKS_A_TURN)]
    report = {}
    for crowd, taken in times.items():
        report[f"mean_ms_for_{crowd}"] = round(1000 * sum(taken) / len(taken), 2)
        report[f"median_ms_for_{crowd}"] = milliseconds(taken)
    few, many = (report[f"mean_ms_for_{crowd}"] for crowd in _CROWDS)
    return report | {"ratio": round(many / few, 1)}


def _timed_tick(world: World) -> float:
    started = time.perf_counter()
    world.step(TICK)
    return time.perf_counter() - started


def _world_of(players: range) -> World:
    world = World.planet(SEED, _SIZE, "v1")
    for number in players:
        latitude = math.degrees(math.asin(2 * (number + 0.5) / _EVERYONE - 1))
        ground = world.surface(latitude, number * _GOLDEN_ANGLE)
        player = world.spawn(ground._replace(layer=ground.layer + 1))
        player.controls = Controls(forward=1, jump=True)
    return world
