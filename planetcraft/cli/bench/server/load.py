"""What a server costs with a crowd, what it sends to a group, and how long joining takes."""

import math
import statistics
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import product
from pathlib import Path

from planetcraft.api.client import connect
from planetcraft.cli.bench.scenes import SEED
from planetcraft.cli.bench.server.bots import Bot, play
from planetcraft.cli.bench.server.process import serving
from planetcraft.content.builtin import builtin_registry
from planetcraft.game.constants import PLANET
from planetcraft.game.players.start import world_start
from planetcraft.limits import DEFAULT_SIZE
from planetcraft.net.invite import Invite
from planetcraft.planet.lattice import CHUNK, ground_from_grid, planet_lattice
from planetcraft.planet.places import ground_from_place
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.vectors import Vector
from planetcraft.storage.archive import chunk_row
from planetcraft.storage.records import WorldMetadata, chunk_number
from planetcraft.storage.saves import Save
from planetcraft.storage.tables import ChunkRow
from planetcraft.storage.world_list import WorldRequest

_CROWD, _GROUP, _EDITED, _TRULY_EDITED = 64, 8, 10_000, 600
_GOLDEN_ANGLE = 180 * (3 - math.sqrt(5))
_SETTLING_SECONDS, _LONGEST_TIMED, _JOINS = 20.0, 60.0, 7


def measure_crowd(folder: Path, seconds: float) -> dict[str, float]:
    """Then for as long again, one leaves each second and comes back somewhere else."""
    with (
        serving(folder / "crowd", "--seed", str(SEED)) as server,
        _bots(server.invite, _CROWD, True) as bots,
    ):
        server.status()
        play(bots, min(seconds, _LONGEST_TIMED))
        players, before, median, p99, longest = server.status()
        for second in range(round(seconds)):
            bots[number := second % _CROWD].close()
            bots[number] = Bot(server.invite, number, _place(number, second + 1), 0.05)
            play(bots, 1.0)
        after = server.status()[1]
    ticks = {"players": players, "median_ms": median, "p99_ms": p99, "longest_ms": longest}
    return ticks | {"rss_mb": before, "growth_percent": round(100 * (after / before - 1), 1)}


def measure_traffic(folder: Path, seconds: float) -> dict[str, float]:
    """They walk in rings round the start. It counts TLS, and not the headers of TCP and IP."""
    with (
        serving(folder / "group", "--seed", str(SEED)) as server,
        _bots(server.invite, _GROUP, False) as bots,
    ):
        before, seconds = [it.bytes_heard for it in bots], min(seconds, _LONGEST_TIMED)
        play(bots, seconds)
        most = max(it.bytes_heard - start for it, start in zip(bots, before, strict=True))
    return {"group_kb_a_second": round(most / max(seconds, 1e-3) / 1000, 1)}


def measure_joining(folder: Path) -> dict[str, float]:
    worlds = _world_with(folder / "untouched", 0), _world_with(folder / "built", _EDITED)
    times = list[float](), list[float]()
    with serving(worlds[0]) as first, serving(worlds[1]) as second:
        for _, (server, taken) in product(range(_JOINS), zip((first, second), times, strict=True)):
            started = time.perf_counter()
            with connect(str(server.invite), "bot") as client:
                client.world.light(client.world.cell_at(client.player.eye))
                taken.append(time.perf_counter() - started)
    untouched, built = map(statistics.median, times)
    return {"join_ms": round(1000 * untouched), "built_join_ratio": round(built / untouched, 2)}


@contextmanager
def _bots(invite: Invite, count: int, spread: bool) -> Iterator[list[Bot]]:
    bots: list[Bot] = []
    try:
        for number in range(count):
            place, turn = (_place(number, 0), 0.05) if spread else (None, 0.6 + 0.05 * number)
            bots.append(Bot(invite, number, place, turn))
            play(bots, 60, until=lambda: bots[-1].is_in)
        # For animals to arrive.
        play(bots, _SETTLING_SECONDS)
        yield bots
    finally:
        for bot in bots:
            bot.close()


def _place(number: int, turn: int) -> Vector:
    latitude = math.degrees(math.asin(2 * (number + 0.5) / _CROWD - 1))
    return ground_from_place(
        planet_lattice(DEFAULT_SIZE), latitude, (number + turn) * _GOLDEN_ANGLE
    )


def _world_with(path: Path, edited: int) -> Path:
    """A tower in each of the chunks nearest the start. Far ones are copies, to save time."""
    label = WorldMetadata("", 2 * DEFAULT_SIZE, SEED, "default")
    with closing(Save.of(WorldRequest(path, label), builtin_registry())) as save:
        chunks, start, rows = (
            save.game.body(PLANET).chunks,
            world_start(save.game).ground,
            list[ChunkRow](),
        )
        across, brick = range(label.size // CHUNK), chunks.blocks.id_of("brick")

        def distance(key: tuple[int, int, int]) -> float:
            x, y = (key[1] + 0.5) * CHUNK, (key[2] + 0.5) * CHUNK
            return math.dist(ground_from_grid(chunks.lattice, key[0], x, y), start)

        for key in sorted(product(range(6), across, across), key=distance)[:edited]:
            if len(rows) < _TRULY_EDITED:
                contents = chunks.contents(ChunkKey(*key))
                contents.states[:2, :2, 120:150] = brick
                row = chunk_row(PLANET, chunks.terrain, ChunkKey(*key), contents, set())
            rows.append(row._replace(key=chunk_number(*key)))
        assert save.file
        save.file.write({**save.snapshot().records, "palette": b"[]"}, rows)
    return path
