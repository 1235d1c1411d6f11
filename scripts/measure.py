"""Times the work that needs no window. Run it with `python -m scripts.measure`."""

import time
from collections.abc import Callable
from functools import partial
from itertools import product
from statistics import median

from planetcraft.api import new_simulation
from planetcraft.content.blocks import AIR
from planetcraft.meshing.chunk import mesh_chunk
from planetcraft.planet.lattice import CHUNK, FLAT, LAYERS, Cell, planet_lattice
from planetcraft.planet.seams import ChunkKey

CELLS = CHUNK * CHUNK * LAYERS


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def chunks(size: int) -> None:
    """Strips of chunks across each face. Rivers and buildings are worked out afresh in each run."""
    middle = size // CHUNK // 2
    keys = [
        ChunkKey(face, middle + i, middle + j)
        for face, i, j in product(range(6), range(-16, 16), range(4))
    ]
    runs = []
    for seed in range(6):
        simulation = new_simulation(planet_lattice(size), seed, "default")
        store, table = simulation.chunks, simulation.chunks.kinds.table
        making = sum(timed(partial(store.terrain.generate, key)) for key in keys) / len(keys)
        padded = [(key, *store.padded(key)) for key in keys[::8]]
        meshing = sum(timed(partial(mesh_chunk, table, *it)) for it in padded) / len(padded)
        runs.append((making, meshing))
    for name, times in zip(("generate", "mesh"), zip(*runs[1:], strict=True), strict=True):
        each = median(times)
        print(f"{name}, size {size}: {each:.2f} ms a chunk, {CELLS / each / 1000:.0f} M cells/s")


def animals() -> None:
    simulation = new_simulation(planet_lattice(512), 0, "level")
    for index in range(100):
        simulation.herd.add(
            simulation.herd.kinds[index % 2], Cell(0, index // 10 * 6, index % 10 * 6, 128)
        )
    ticks = sorted(timed(lambda: simulation.step(1 / 60)) for _ in range(1200))
    print(f"100 animals: {median(ticks):.2f} ms a tick, {ticks[-12]:.2f} at the 99th percentile")


def flood() -> None:
    simulation = new_simulation(FLAT, 0, "level")
    for i, j, layer in product(range(40), range(40), range(100, 128)):
        if layer != 120:
            water = simulation.chunks.kinds.id_of("water")
            simulation.chunks.set_block(Cell(0, i, j, layer), water if layer > 120 else AIR)
    for i, j in product(range(2, 40, 4), repeat=2):
        simulation.set_block(Cell(0, i, j, 120), AIR)
    ticks = sorted(timed(lambda: simulation.step(1 / 60)) for _ in range(1200))
    print(f"a flood: {median(ticks):.2f} ms a tick, {ticks[-12]:.2f} at the 99th percentile")


if __name__ == "__main__":
    chunks(512)
    chunks(2**23)
    animals()
    flood()
