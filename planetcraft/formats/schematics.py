"""Sponge's `.schem`, MCEdit's `.schematic` and Litematica's `.litematic`.

All list their cells by y, then z, then x, with y up and z south. People rename them freely, so
the tags decide which one a file is.
"""

import gzip
from io import BytesIO
from math import prod
from pathlib import Path
from typing import Any

import nbtlib
import numpy as np
from nbtlib import ByteArray, Compound, Int, LongArray, Short
from numpy.typing import NDArray

from planetcraft.content.arrays import Bytes, States
from planetcraft.content.blocks import KEEP
from planetcraft.content.mappings import BlockMappings, Match
from planetcraft.formats.model import LONGEST_SIDE, FormatError, Model, checked_extent, translated
from planetcraft.formats.nbt import field, read_nbt
from planetcraft.limits import MOST_CELLS
from planetcraft.world.volume import Volume

Indices = NDArray[np.uint16]
_LONGEST_PALETTE = 2**16
_SLICE = 2**20  # cells decoded at a time, which bounds the working memory
_DATA_VERSION = 3700  # Minecraft 1.20.4, whose names `assets/mappings.toml` exports


def read_schematic(path: Path, mappings: BlockMappings) -> Model:
    root = read_nbt(path)
    root = field(root, "Schematic", dict) if "Schematic" in root else root
    if "Regions" in root:
        return _litematic(root, mappings)
    if "Version" in root:
        return _sponge(root, mappings)
    if "Blocks" in root:
        return _legacy(root, mappings)
    raise FormatError("it is NBT, but not a schematic")


def sponge_bytes(blocks: States, mappings: BlockMappings) -> bytes:
    """Version 2, which more tools read than 3."""
    along_i, along_j, height = blocks.shape
    if max(along_i, along_j) > LONGEST_SIDE:
        raise FormatError(f"no side of a schematic may be over {LONGEST_SIDE:,} blocks")
    palette: dict[str, int] = {}
    places = np.zeros(int(blocks.max()) + 1, np.uint16)
    for block in np.unique(blocks).tolist():
        places[block] = palette.setdefault(mappings.state_of(block), len(palette))
    indices = _as_varints(places[blocks[:, ::-1].T].ravel())
    tags = {
        "Version": Int(2),
        "DataVersion": Int(_DATA_VERSION),
        "Width": Short(along_i),
        "Height": Short(height),
        "Length": Short(along_j),
        "PaletteMax": Int(len(palette)),
        "Palette": Compound({state: Int(index) for state, index in palette.items()}),
        "BlockData": ByteArray(indices.view(np.int8)),
    }
    nbtlib.File(tags, root_name="Schematic").write(stream := BytesIO())
    return gzip.compress(stream.getvalue(), 6, mtime=0)


def _sponge(root: dict[str, Any], mappings: BlockMappings) -> Model:
    if (version := int(field(root, "Version", int))) not in (1, 2, 3):
        raise FormatError(f"it is a Sponge schematic of version {version}; 1 to 3 can be read")
    extent, holder = _extent(root), field(root, "Blocks", dict) if version == 3 else root
    states = field(holder, "Palette", dict)
    _check_palette(states)
    matches = {int(field(states, state, int)): mappings.match(state) for state in states}
    data = _bytes(holder, "Data" if version == 3 else "BlockData")
    palette = [matches.get(index) for index in range(_LONGEST_PALETTE)]
    return translated(_upright(_varints(data, prod(extent)), extent), palette)


def _legacy(root: dict[str, Any], mappings: BlockMappings) -> Model:
    extent, ids, variants = _extent(root), _bytes(root, "Blocks"), _bytes(root, "Data")
    if not len(ids) == len(variants) == prod(extent):
        raise FormatError("it does not hold as many blocks as its size says")
    indices = np.asarray(ids.astype(np.uint16) << 4 | variants & 15, np.uint16)
    if "AddBlocks" in root:
        # The high bits of mods' ids, two cells to a byte.
        added = _bytes(root, "AddBlocks")[: len(ids)]
        high = np.stack([added & 15, added >> 4], axis=1).ravel()[: len(ids)]
        indices[: len(high)] |= high.astype(np.uint16) << 12
    palette: list[Match | None] = [None] * _LONGEST_PALETTE
    for index in np.unique(indices).tolist():
        palette[index] = mappings.match_legacy(*divmod(index, 16))
    return translated(_upright(indices, extent), palette)


def _litematic(root: dict[str, Any], mappings: BlockMappings) -> Model:
    regions = list(field(root, "Regions", dict).values())
    if not regions:
        raise FormatError("it has no regions")
    sizes, places = (
        np.array([_triple(it, name) for it in regions]) for name in ("Size", "Position")
    )
    # A region may be measured backwards from its position.
    lows, sizes = places + np.minimum(sizes + 1, 0), np.abs(sizes)
    lows -= lows.min(axis=0)
    blocks, substituted = (
        np.full(checked_extent((lows + sizes).max(axis=0)), KEEP, np.uint16),
        dict[str, str](),
    )
    if sizes.prod(axis=1).sum() > MOST_CELLS:
        raise FormatError(f"its regions have more than the limit of {MOST_CELLS:,} cells")
    entries = [field(region, "BlockStatePalette", list) for region in regions]
    _check_palette([entry for listed in entries for entry in listed])
    for region, listed, (x, z, y), size in zip(regions, entries, lows, sizes, strict=True):
        along_i, along_j, height = extent = checked_extent(size)
        bits, longs = (
            max((len(listed) - 1).bit_length(), 2),
            field(region, "BlockStates", LongArray),
        )
        indices = _upright(_packed_bits(np.asarray(longs), bits, prod(extent)), extent)
        part = translated(indices, [mappings.match(_state(entry)) for entry in listed])
        blocks[:, ::-1][x : x + along_i, z : z + along_j, y : y + height] = part.volume.states[
            :, ::-1
        ]
        substituted |= part.substituted
    return Model(Volume(blocks), substituted)


def _state(entry: Any) -> str:
    name = field(entry, "Name", str)
    properties = field(entry, "Properties", dict) if "Properties" in entry else {}
    return f"{name}[{','.join(f'{key}={field(properties, key, str)}' for key in properties)}]"


def _triple(region: Any, name: str) -> list[int]:
    return [int(field(field(region, name, dict), axis, Int)) for axis in "xzy"]


def _extent(root: dict[str, Any]) -> tuple[int, int, int]:
    # The shorts are unsigned.
    sides = (field(root, side, int) for side in ("Width", "Length", "Height"))
    return checked_extent(side & 0xFFFF if isinstance(side, Short) else side for side in sides)


def _check_palette(entries: Any) -> None:
    if len(entries) > _LONGEST_PALETTE:
        raise FormatError(f"its palette has more than the limit of {_LONGEST_PALETTE:,} entries")


def _bytes(compound: Any, name: str) -> Bytes:
    return np.asarray(field(compound, name, ByteArray)).view(np.uint8)


def _upright(indices: Indices, extent: tuple[int, int, int]) -> Indices:
    return indices.reshape(extent[::-1]).T[:, ::-1]


def _varints(data: Bytes, count: int) -> Indices:
    """Each is seven bits to a byte, the lowest first, with the top bit set on all but the last."""
    if np.count_nonzero(data < 128) != count:
        raise FormatError("it does not hold as many blocks as its size says")
    indices, done, data = np.empty(count, np.uint16), 0, np.pad(data, (3, 0))
    for first in range(3, len(data), _SLICE):
        ends = first + np.flatnonzero(data[first : first + _SLICE] < 128)
        values, goes_on = data[ends].astype(np.int64), np.ones(len(ends), np.bool_)
        for back in (1, 2, 3):
            goes_on = goes_on & (data[ends - back] >= 128)
            values = np.where(goes_on, values << 7 | data[ends - back] & 127, values)
        if values.max(initial=0) >= _LONGEST_PALETTE:
            raise FormatError(f"it uses block {values.max()}, which its palette lacks")
        indices[done : done + len(ends)] = values
        done += len(ends)
    return indices


def _as_varints(indices: Indices) -> Bytes:
    if indices.max() < 128:
        return indices.astype(np.uint8)
    shifted = indices[:, None] >> np.array([0, 7, 14], np.uint16)
    is_used = (shifted > 0) | (True, False, False)
    return (shifted & 127 | (shifted > 127) * np.uint8(128))[is_used].astype(np.uint8)


def _packed_bits(longs: NDArray[np.int64], bits: int, count: int) -> Indices:
    """The lowest bit first, running on from one long into the next."""
    if 64 * len(longs) < bits * count:
        raise FormatError("it does not hold as many blocks as its size says")
    data, indices = np.pad(longs.astype("<i8").view(np.uint8), (0, 2)), np.empty(count, np.uint16)
    for first in range(0, count, _SLICE):
        at, shift = np.divmod(bits * np.arange(first, min(first + _SLICE, count)), 8)
        words = sum(data[at + byte].astype(np.int64) << 8 * byte for byte in range(3))
        indices[first : first + _SLICE] = words >> shift & (1 << bits) - 1
    return indices
