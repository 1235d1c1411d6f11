"""How many cells a second one thread generates or meshes. It needs no window."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, product
from random import Random

from planetcraft.cli.bench.scenes import SEED
from planetcraft.content.builtin import builtin_registry
from planetcraft.limits import DEFAULT_SIZE
from planetcraft.meshing.chunk import mesh_chunk
from planetcraft.planet.lattice import CHUNK, LAYERS, planet_lattice
from planetcraft.planet.seams import ChunkKey
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.world.chunks import Chunks
from planetcraft.world.light_flood import light_alone

_MESHED_CHUNKS = 128


def measure_throughput(scene: str, seconds: float) -> dict[str, float]:
    """Over chunks from all round the default planet, in a shuffled order."""
    registry = builtin_registry()
    terrain = Terrain(
        planet_lattice(DEFAULT_SIZE), registry.recipe("default"), registry.blocks, SEED
    )
    across = range(DEFAULT_SIZE // CHUNK)
    keys = list(map(ChunkKey._make, product(range(6), across, across)))
    Random(SEED).shuffle(keys)
    terrain.compile_rare_stages()
    jobs: Iterator[Callable[[], object]]
    if scene == "generate":
        jobs = cycle(partial(_generate_and_light, terrain, key) for key in keys)
    else:
        chunks, meshed = Chunks(terrain), set(keys[:_MESHED_CHUNKS])
        chunks.keep_around("bench", meshed)
        for key in meshed:
            chunks.require_around(key)
        jobs = cycle(partial(_pad_and_mesh, chunks, key) for key in keys[:_MESHED_CHUNKS])
    next(jobs)()
    count, started = 0, time.perf_counter()
    while (taken := time.perf_counter() - started) < seconds or not count:
        next(jobs)()
        count += 1
    return {
        "cells_per_second": round(count * CHUNK * CHUNK * LAYERS / taken),
        "ms_per_chunk": round(1000 * taken / count, 3),
    }


def _generate_and_light(terrain: Terrain, key: ChunkKey) -> None:
    light_alone(terrain.blocks.table, terrain.generate(key))


def _pad_and_mesh(chunks: Chunks, key: ChunkKey) -> None:
    mesh_chunk(chunks.blocks, key, *chunks.padded(key))
