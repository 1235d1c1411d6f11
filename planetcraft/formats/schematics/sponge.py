"""Sponge's `.schem`, which is read and written."""

import gzip
from io import BytesIO
from math import prod
from typing import Any

import nbtlib
import numpy as np
from nbtlib import ByteArray, Compound, Int, IntArray, List, Short

from planetcraft.content.arrays import Bytes, States
from planetcraft.content.blocks.tables import AIR
from planetcraft.content.foreign.mappings import BlockMappings
from planetcraft.content.foreign.states import parse_state
from planetcraft.formats.model import (
    LONGEST_SIDE,
    FormatError,
    Model,
    translated,
)
from planetcraft.formats.nbt import field
from planetcraft.formats.schematics.common import (
    LONGEST_PALETTE,
    SLICE,
    Indices,
    bytes_of,
    check_palette,
    extent_of,
    upright,
)
from planetcraft.formats.schematics.signs import sign_entities, with_signs
from planetcraft.world.joins import form_numbers
from planetcraft.world.volume import Volume

_DATA_VERSION = 3700  # Minecraft 1.20.4, whose names are exported
_OURS = "Planetcraft"
_FORM_BITS = 8


def read_sponge(root: dict[str, Any], mappings: BlockMappings) -> Model:
    if (version := int(field(root, "Version", int))) not in (1, 2, 3):
        raise FormatError(f"it is a Sponge schematic of version {version}; 1 to 3 can be read")
    extent, holder = extent_of(root), field(root, "Blocks", dict) if version == 3 else root
    states = field(holder, "Palette", dict)
    check_palette(states)
    matches = {
        int(field(states, state, int)): mappings.match(parse_state(state)) for state in states
    }
    data = bytes_of(holder, "Data" if version == 3 else "BlockData")
    palette = [matches.get(index) for index in range(LONGEST_PALETTE)]
    model = translated(upright(_varints(data, prod(extent)), extent), palette)
    metadata = root.get("Metadata")
    if isinstance(metadata, dict) and _OURS in metadata:
        _restore_ours(model.volume.states, field(metadata, _OURS, dict), mappings)
    return with_signs(
        model, holder.get("BlockEntities") or holder.get("TileEntities"), mappings.blocks
    )


def sponge_bytes(volume: Volume, mappings: BlockMappings) -> bytes:
    """Version 2, which more tools read than 3."""
    (along_i, along_j, height), blocks = volume.extent, mappings.blocks
    if max(along_i, along_j) > LONGEST_SIDE:
        raise FormatError(f"no side of a schematic may be over {LONGEST_SIDE:,} blocks")
    states, forms = (
        it[:, ::-1].T.ravel() for it in (volume.states, form_numbers(blocks.joins, volume.states))
    )
    keys = states.astype(np.uint32) << _FORM_BITS | forms
    is_used = np.zeros(len(blocks.names) << _FORM_BITS, np.bool_)
    is_used[keys] = True
    palette: dict[str, int] = {}
    places, ours = np.zeros(len(is_used), np.uint16), set()
    for key in np.flatnonzero(is_used).tolist():
        state, form = divmod(key, 1 << _FORM_BITS)
        places[key] = palette.setdefault(str(mappings.state_of(state, form)), len(palette))
        ours |= {state} if _stand_in_for(state, mappings) else set()
    noted = {blocks.state_names[it]: IntArray(np.flatnonzero(states == it)) for it in sorted(ours)}
    metadata = {f"WEOffset{axis}": Int(0) for axis in "XYZ"} | (
        {_OURS: Compound(noted)} if noted else {}
    )
    tags = {
        "Version": Int(2),
        "DataVersion": Int(_DATA_VERSION),
        "Metadata": Compound(metadata),
        "Offset": IntArray([0, 0, 0]),
        "Width": Short(along_i),
        "Height": Short(height),
        "Length": Short(along_j),
        "PaletteMax": Int(len(palette)),
        "Palette": Compound({state: Int(index) for state, index in palette.items()}),
        "BlockData": ByteArray(_as_varints(places[keys]).view(np.int8)),
        "BlockEntities": List[Compound](list(sign_entities(volume, blocks))),
    }
    nbtlib.File(tags, root_name="Schematic").write(stream := BytesIO())
    return gzip.compress(stream.getvalue(), 6, mtime=0)


def _stand_in_for(state: int, mappings: BlockMappings) -> int:
    """What a state would come back as, if that is another block. Otherwise air."""
    back, rules = mappings.match(mappings.state_of(state)).block, mappings.blocks.rules
    return AIR if rules.unbreakable[state] or rules.block[back] == rules.block[state] else back


def _restore_ours(states: States, noted: dict[str, Any], mappings: BlockMappings) -> None:
    """Only where the stand-in still is, since another tool may have edited the file."""
    listed = states[:, ::-1].T
    for name in filter(mappings.blocks.__contains__, noted):
        state, cells = mappings.blocks.id_of(name), np.asarray(field(noted, name, IntArray))
        if stand_in := _stand_in_for(state, mappings):
            at = np.unravel_index(cells[(cells >= 0) & (cells < listed.size)], listed.shape)
            listed[at] = np.where(listed[at] == stand_in, state, listed[at])


def _varints(data: Bytes, count: int) -> Indices:
    """Each is seven bits to a byte, the lowest first, with the top bit set on all but the last."""
    if np.count_nonzero(data < 128) != count:
        raise FormatError("it does not hold as many blocks as its size says")
    indices, done, data = np.empty(count, np.uint16), 0, np.pad(data, (3, 0))
    for first in range(3, len(data), SLICE):
        ends = first + np.flatnonzero(data[first : first + SLICE] < 128)
        values, goes_on = data[ends].astype(np.int64), np.ones(len(ends), np.bool_)
        for back in (1, 2, 3):
            goes_on = goes_on & (data[ends - back] >= 128)
            values = np.where(goes_on, values << 7 | data[ends - back] & 127, values)
        if values.max(initial=0) >= LONGEST_PALETTE:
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
