"""Writes other tools' files by their specifications, with none of the game's own code."""

import gzip
import struct
from io import BytesIO
from pathlib import Path

import numpy as np
from pynbt import (
    NBTFile,
    TAG_Byte_Array,
    TAG_Compound,
    TAG_Int,
    TAG_List,
    TAG_Long_Array,
    TAG_Short,
    TAG_String,
)


def write_nbt(name, tags):
    NBTFile(name="Schematic", value=tags).save(stream := BytesIO())
    Path(name).write_bytes(gzip.compress(stream.getvalue(), mtime=0))
    return Path(name)


def _bytes(values):
    return TAG_Byte_Array(np.array(values, np.uint8).tolist())


def _sides(cells):
    return dict(zip(("Height", "Length", "Width"), map(TAG_Short, cells.shape), strict=True))


def sponge(name, cells, states, version=2, **changes):
    """`cells` are indices of `states`, as [y, z, x]."""
    data = [
        b for n in cells.ravel().tolist() for b in ([n] if n < 128 else [n & 127 | 128, n >> 7])
    ]
    palette = TAG_Compound({state: TAG_Int(n) for n, state in enumerate(states)})
    tags = {"Version": TAG_Int(version), **_sides(cells), **changes}
    if version == 3:
        blocks = TAG_Compound({"Palette": palette, "Data": _bytes(data)})
        return write_nbt(name, {"Schematic": TAG_Compound({**tags, "Blocks": blocks})})
    return write_nbt(name, {**tags, "Palette": palette, "BlockData": _bytes(data)})


def legacy(name, ids, variants, **more):
    arrays = {"Blocks": _bytes(ids.ravel()), "Data": _bytes(variants.ravel())}
    return write_nbt(name, {**_sides(ids), **arrays, "Materials": TAG_String("Alpha"), **more})


def region(cells, states, position=(0, 0, 0), signs=(1, 1, 1)):
    bits = max((len(states) - 1).bit_length(), 2)
    packed = sum(n << bits * at for at, n in enumerate(cells.ravel().tolist()))
    longs = np.frombuffer(packed.to_bytes(-(-bits * cells.size // 64) * 8, "little"), "<i8")
    size = np.multiply([cells.shape[n] for n in (2, 0, 1)], signs).tolist()
    return TAG_Compound(
        {
            "Position": TAG_Compound(dict(zip("xyz", map(TAG_Int, position), strict=True))),
            "Size": TAG_Compound(dict(zip("xyz", map(TAG_Int, size), strict=True))),
            "BlockStatePalette": TAG_List(
                TAG_Compound, [TAG_Compound({"Name": TAG_String(it)}) for it in states]
            ),
            "BlockStates": TAG_Long_Array(longs.tolist()),
        }
    )


def litematic(name, *regions):
    named = {str(number): it for number, it in enumerate(regions)}
    return write_nbt(name, {"Version": TAG_Int(6), "Regions": TAG_Compound(named)})


def _fields(*values):
    def packed(value):
        if isinstance(value, dict):
            return _fields(len(value), *(it for pair in value.items() for it in pair))
        if isinstance(value, str):
            return _fields(len(value)) + value.encode()
        return value if isinstance(value, bytes) else struct.pack("<i", value)

    return b"".join(map(packed, values))


def chunk(name, *values):
    return name.encode() + _fields(len(_fields(*values)), 0, *values)


def shape(size, voxels):
    return chunk("SIZE", *size) + chunk("XYZI", len(voxels), np.array(voxels, np.uint8).tobytes())


def transform(number, child, *frames, **attributes):
    return chunk("nTRN", number, attributes, child, -1, 0, len(frames), *frames)


def vox(name, *chunks, version=150):
    body = b"".join(chunks)
    Path(name).write_bytes(b"VOX " + _fields(version, b"MAIN", 0, len(body), body))
    return Path(name)
