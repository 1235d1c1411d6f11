"""What a tick costs as players are added, each alone on their own part of a planet."""

import math
import time
from contextlib import closing

from planetcraft import Controls, World
from planetcraft.cli.bench.runner import during, milliseconds
from planetcraft.cli.bench.scenes import SEED
from planetcraft.game.constants import TICK

_SIZE, _CROWDS = 2048, (10, 100)
_GOLDEN_ANGLE = 180 * (3 - math.sqrt(5))
_WARM_UP_SECONDS = 20.0  # of the game, for animals to arrive


def measure_players(seconds: float) -> dict[str, float]:
    """They walk and jump, and all the land that they reach is made on the same thread."""
    report = {}
    for crowd in _CROWDS:
        with closing(_crowded(crowd)) as world:
            world.step(_WARM_UP_SECONDS)
            times = []
            for _ in during(seconds / len(_CROWDS)):
                started = time.perf_counter()
                world.step(TICK)
                times.append(time.perf_counter() - started)
            report[f"mean_ms_for_{crowd}"] = round(1000 * sum(times) / len(times), 2)
            report[f"median_ms_for_{crowd}"] = milliseconds(times)
    few, many = (report[f"mean_ms_for_{crowd}"] for crowd in _CROWDS)
    return report | {"ratio": round(many / few, 1)}


def _crowded(crowd: int) -> World:
    world = World.planet(SEED, _SIZE, "v1")
    for number in range(crowd):
        latitude = math.degrees(math.asin(2 * (number + 0.5) / crowd - 1))
        ground = world.surface(latitude, number * _GOLDEN_ANGLE)
        player = world.spawn(ground._replace(layer=ground.layer + 1))
        player.controls = Controls(forward=1, jump=True)
    return world
