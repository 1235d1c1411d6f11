"""Luanti's `.mts`. Its cells are listed by z, then y, then x, with y up and z north."""

import struct
import zlib
from io import BytesIO
from math import prod
from pathlib import Path

import numpy as np

from planetcraft.content.foreign.mappings import BlockMappings, Match
from planetcraft.content.foreign.states import parse_state
from planetcraft.files import read_limited
from planetcraft.formats.model import (
    LARGEST_FILE,
    FormatError,
    Model,
    checked_extent,
    complete_upper_halves,
    translated,
)

_VERSIONS, _MOST_STATES = range(1, 5), 2**16
# Later versions keep a node's chance of being placed in the low seven bits.
_CHANCE_MASKS = {2: 255, 3: 255, 4: 127}
_TURNS = 32


def read_mts(path: Path, mappings: BlockMappings) -> Model:
    """A node that is placed only by chance is always placed, and one with no chance never is."""
    stream = BytesIO(read_limited(path, LARGEST_FILE))
    if stream.read(4) != b"MTSM":
        raise FormatError("it is not a Luanti schematic")
    try:
        version, x, y, z = struct.unpack(">4H", stream.read(8))
        if version not in _VERSIONS:
            raise FormatError(f"it is of version {version}; 1 to 4 can be read")
        count = prod(checked_extent((x, z, y)))
        stream.read(y if version >= 3 else 0)
        names = [
            stream.read(_short(stream)).decode(errors="replace") for _ in range(_short(stream))
        ]
        unpacker = zlib.decompressobj()
        data = unpacker.decompress(stream.read(), 4 * count + 1)
    except struct.error:
        raise FormatError("it is cut short") from None
    except zlib.error as error:
        raise FormatError(f"it is damaged ({error})") from error
    if len(data) != 4 * count or not unpacker.eof:
        raise FormatError("it does not hold as many blocks as its size says")
    nodes, (chances, turns) = (
        np.frombuffer(data, ">u2", count),
        np.frombuffer(data, np.uint8, offset=2 * count).reshape(2, -1),
    )
    if nodes.max() >= len(names):
        raise FormatError(f"it uses block {nodes.max()}, which its palette lacks")
    keys = nodes.astype(np.uint32) * _TURNS + turns % _TURNS + 1
    if version in _CHANCE_MASKS:
        keys[chances & _CHANCE_MASKS[version] == 0] = 0
    is_used = np.zeros(len(names) * _TURNS + 1, np.bool_)
    is_used[keys] = True
    if len(used := np.flatnonzero(is_used)) > _MOST_STATES:
        raise FormatError(f"it has more than the limit of {_MOST_STATES:,} kinds of node")
    indices = (np.cumsum(is_used) - 1).astype(np.uint16)[keys].reshape(z, y, x).transpose(2, 0, 1)
    model = translated(indices, [_match(key, names, mappings) for key in used.tolist()])
    complete_upper_halves(mappings.blocks, model.volume.states, hinge_is_above=False)
    return model


def _short(stream: BytesIO) -> int:
    return struct.unpack(">H", stream.read(2))[0]


def _match(key: int, names: list[str], mappings: BlockMappings) -> Match:
    if not key:
        return mappings.match(parse_state("structure_void"))
    number, param2 = divmod(key - 1, _TURNS)
    return mappings.match(mappings.luanti.state_of(names[number], param2))._replace(
        foreign=names[number][:128]
    )
