"""Writes a flat, level world of format 1 as its release did, with none of today's code."""

import json
import shutil
import sqlite3
import zlib
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import numpy as np

RELEASED = Path(__file__).parent / "released" / "flat.planetcraft"


def format1_world(path, blocks, **changes):
    """Their chunks are otherwise air over bedrock. `changes` are to the world's state."""
    chunks = defaultdict(dict)
    for (face, i, j, layer), name in blocks.items():
        key = (face << 29 | i // 16 + 2**28) << 29 | j // 16 + 2**28
        chunks[key][i % 16, j % 16, layer] = name
    with closing(sqlite3.connect(shutil.copy(RELEASED, path))) as connection, connection:

        def put(table, name, data, *more):
            row = (
                name,
                zlib.crc32(data := zlib.compress(data), zlib.crc32(str(name).encode())),
                *more,
                data,
            )
            connection.execute(f"REPLACE INTO {table} VALUES ({','.join('?' * len(row))})", row)

        (state,) = connection.execute("SELECT data FROM records WHERE name = 'state'").fetchone()
        state = json.loads(zlib.decompress(state)) | {"ceiling": 256, "disturbed": [], "due": []}
        put("records", "state", json.dumps(state | changes).encode())
        connection.execute("DELETE FROM chunks")
        for key, named in chunks.items():
            names, cells = (
                ["air", "bedrock", *dict.fromkeys(named.values())],
                np.zeros((16, 16, 256), "u1"),
            )
            cells[..., 0] = 1
            for at, name in named.items():
                cells[at] = names.index(name)
            put("chunks", key, ",".join(names).encode() + b"\n" + cells.tobytes(), b"")
        put("records", "index", np.array(sorted(chunks), "<i8").tobytes())
    return Path(path)
