"""Litematica's `.litematic`: several regions, each with its own palette."""

from math import prod
from typing import Any

import numpy as np
from nbtlib import Int, LongArray
from numpy.typing import NDArray

from planetcraft.content.foreign.mappings import BlockMappings
from planetcraft.formats.model import (
    FormatError,
    Model,
    checked_extent,
    complete_upper_halves,
    translated,
)
from planetcraft.formats.nbt import field
from planetcraft.formats.schematics.common import (
    FLATTENED,
    SLICE,
    Indices,
    check_palette,
    match_entry,
    upright,
)
from planetcraft.formats.schematics.signs import with_signs
from planetcraft.limits import MOST_CELLS
from planetcraft.world.volume import VolumeBuilder

_FIRST_FLAT_VERSION = 5


def read_litematic(root: dict[str, Any], mappings: BlockMappings) -> Model:
    regions = list(field(root, "Regions", dict).values())
    if not regions:
        raise FormatError("it has no regions")
    sizes, places = (
        np.array([_triple(it, name) for it in regions]) for name in ("Size", "Position")
    )
    # A region may be measured backwards from its position.
    lows, sizes = places + np.minimum(sizes + 1, 0), np.abs(sizes)
    lows -= lows.min(axis=0)
    whole, substituted = VolumeBuilder(checked_extent((lows + sizes).max(axis=0))), dict[str, str]()
    is_old = (
        field(root, "MinecraftDataVersion", int) < FLATTENED
        if "MinecraftDataVersion" in root
        else root.get("Version") in range(_FIRST_FLAT_VERSION)
    )
    if sizes.prod(axis=1).sum() > MOST_CELLS:
        raise FormatError(f"its regions have more than the limit of {MOST_CELLS:,} cells")
    entries = [field(region, "BlockStatePalette", list) for region in regions]
    check_palette([entry for listed in entries for entry in listed])
    for region, listed, (x, z, y), size in zip(regions, entries, lows.tolist(), sizes, strict=True):
        along_i, along_j, height = extent = checked_extent(size)
        bits, longs = (
            max((len(listed) - 1).bit_length(), 2),
            field(region, "BlockStates", LongArray),
        )
        indices = upright(_packed_bits(np.asarray(longs), bits, prod(extent)), extent)
        part = translated(indices, [match_entry(entry, mappings, is_old) for entry in listed])
        part = with_signs(part, region.get("TileEntities"), mappings.blocks)
        j = whole.volume.extent[1] - z - along_j
        whole.put((slice(x, x + along_i), slice(j, j + along_j), slice(y, y + height)), part.volume)
        substituted |= part.substituted
    if is_old:
        complete_upper_halves(mappings.blocks, whole.volume.states, hinge_is_above=True)
    return Model(whole.volume, substituted)


def _triple(region: Any, name: str) -> list[int]:
    return [int(field(field(region, name, dict), axis, Int)) for axis in "xzy"]


def _packed_bits(longs: NDArray[np.int64], bits: int, count: int) -> Indices:
    """The lowest bit first, running on from one long into the next."""
    if 64 * len(longs) < bits * count:
        raise FormatError("it does not hold as many blocks as its size says")
    data, indices = np.pad(longs.astype("<i8").view(np.uint8), (0, 2)), np.empty(count, np.uint16)
    for first in range(0, count, SLICE):
        at, shift = np.divmod(bits * np.arange(first, min(first + SLICE, count)), 8)
        words = sum(data[at + byte].astype(np.int64) << 8 * byte for byte in range(3))
        indices[first : first + SLICE] = words >> shift & (1 << bits) - 1
    return indices
