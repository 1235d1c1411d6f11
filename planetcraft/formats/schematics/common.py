"""What the kinds of schematic share."""

from typing import Any

import numpy as np
from nbtlib import ByteArray, Short
from numpy.typing import NDArray

from planetcraft.content.arrays import Bytes
from planetcraft.content.foreign.mappings import BlockMappings, Match
from planetcraft.content.foreign.states import parse_state
from planetcraft.formats.model import FormatError, checked_extent
from planetcraft.formats.nbt import field

Indices = NDArray[np.uint16]
LONGEST_PALETTE = 2**16
SLICE = 2**20  # cells decoded at a time, which bounds the working memory
# The first data version in which every colour and wood is a block of its own.
FLATTENED = 1451


def match_entry(entry: Any, mappings: BlockMappings, is_old: bool) -> Match:
    """Of a palette that lists each state as a name and properties."""
    name = field(entry, "Name", str)
    properties = field(entry, "Properties", dict) if "Properties" in entry else {}
    state = parse_state(
        f"{name}[{','.join(f'{key}={field(properties, key, str)}' for key in properties)}]"
    )
    return mappings.match(mappings.legacy.by_properties(state) if is_old else state)


def extent_of(root: dict[str, Any]) -> tuple[int, int, int]:
    # The shorts are unsigned.
    sides = (field(root, side, int) for side in ("Width", "Length", "Height"))
    return checked_extent(side & 0xFFFF if isinstance(side, Short) else side for side in sides)


def check_palette(entries: Any) -> None:
    if len(entries) > LONGEST_PALETTE:
        raise FormatError(f"its palette has more than the limit of {LONGEST_PALETTE:,} entries")


def bytes_of(compound: Any, name: str) -> Bytes:
    return np.asarray(field(compound, name, ByteArray)).view(np.uint8)


def upright(indices: Indices, extent: tuple[int, int, int]) -> Indices:
    return indices.reshape(extent[::-1]).T[:, ::-1]
