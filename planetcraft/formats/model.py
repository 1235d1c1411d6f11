"""What every reader of other tools' models returns, and the limit that they share."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from planetcraft.content.mappings import Match
from planetcraft.limits import MOST_CELLS
from planetcraft.planet.box import describe_extent
from planetcraft.planet.lattice import LAYERS
from planetcraft.world.volume import Volume

LONGEST_SIDE = 4096


class FormatError(Exception):
    """What is wrong with a file, worded to follow its name and a colon."""


class Model(NamedTuple):
    volume: Volume
    substituted: dict[str, str]  # foreign name to ours


def checked_extent(sides: Iterable[int]) -> tuple[int, int, int]:
    """Along i, along j and up. Call it before allocating."""
    along_i, along_j, height = extent = tuple(map(int, sides))
    if min(extent) < 1:
        raise FormatError(f"its size, {describe_extent(extent)}, leaves no room for a block")
    if height > LAYERS:
        raise FormatError(f"it is {height:,} blocks tall, and the build limit is {LAYERS}")
    if prod(extent) > MOST_CELLS or max(extent) > LONGEST_SIDE:
        raise FormatError(
            f"it is {describe_extent(extent)} cells, and the limit is {MOST_CELLS:,} cells "
            f"with no side over {LONGEST_SIDE:,}"
        )
    return along_i, along_j, height


def translated(indices: NDArray[np.integer], palette: Sequence[Match | None]) -> Model:
    """Only what is used is reported as substituted."""
    used = np.zeros(max(int(indices.max()) + 1, len(palette)), np.bool_)
    used[indices] = True
    blocks, substituted = np.zeros(len(used), np.uint16), {}
    for index in np.flatnonzero(used).tolist():
        if index >= len(palette) or not (match := palette[index]):
            raise FormatError(f"it uses block {index}, which its palette lacks")
        blocks[index] = match.block
        if not match.is_exact:
            substituted[match.foreign] = match.name
    return Model(Volume(blocks[indices]), dict(sorted(substituted.items())))
