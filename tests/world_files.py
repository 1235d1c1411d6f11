"""Small saved worlds, and ways to harm them."""

import sqlite3
from concurrent.futures import Executor, Future
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from scenes import make

from planetcraft import Cell, PlanetcraftError, World
from planetcraft.storage.file import WorldFile
from planetcraft.storage.records import chunk_number

KEY = chunk_number(0, 0, 0)
SCATTERED = [Cell(face, i, 8 * face, 200) for face in range(6) for i in (0, 30, 63)]


def built(path="w", block="brick"):
    with make(64) as world:
        for cell in SCATTERED:
            world.set_block(cell, block)
        world.save(path)
    return Path(path)


def blocks_in(path):
    with World.open(path, read_only=True) as world:
        return {world.block(cell) for cell in SCATTERED}


def tamper(path, statement, *values):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement, values)


@contextmanager
def full_disk(room=1000):
    resource = pytest.importorskip("resource", reason="only Unix can limit the size of files")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


class AtOnce(Executor):
    def submit(self, job, *arguments):
        future = Future()
        try:
            future.set_result(job(*arguments))
        except PlanetcraftError as error:
            future.set_exception(error)
        return future


def rewrite(path, records=(), chunks=()):
    """Change a file with its checksums kept right."""
    with closing(WorldFile.open(Path(path))) as file:
        file.write(
            {name: file.record(name) for name in file.record_names()} | dict(records), chunks
        )


def evict(world):
    for key in list(world._chunks.store.slots):
        world._chunks.unload(key)
