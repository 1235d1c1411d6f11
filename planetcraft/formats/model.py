"""What every reader of other tools' models returns, and the limits that they share."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from planetcraft.content.arrays import States
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import KEEP
from planetcraft.content.foreign.mappings import Match
from planetcraft.content.sides import BOTTOM, TOP
from planetcraft.limits import MOST_CELLS
from planetcraft.planet.box import describe_extent
from planetcraft.planet.lattice import LAYERS
from planetcraft.world.volume import Volume

LARGEST_FILE, LONGEST_SIDE = 300 * 2**20, 4096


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
    if prod(extent) > MOST_CELLS or max(extent) > LONGEST_SIDE:
        raise FormatError(
            f"it is {describe_extent(extent)} cells, and the limit is {MOST_CELLS:,} cells "
            f"with no side over {LONGEST_SIDE:,}"
        )
    return along_i, along_j, height


def within_build_limit(model: Model, room: int) -> Model:
    """It loses the empty layers at its bottom if its blocks would not fit in `room` otherwise."""
    if model.volume.extent[2] <= min(room, LAYERS):
        return model
    if len(filled := model.volume.filled_layers()) > LAYERS:
        raise FormatError(f"it is {len(filled):,} blocks tall, and the build limit is {LAYERS}")
    low = filled.start if filled.stop > min(room, LAYERS) else 0
    return model._replace(volume=model.volume.layers(low, low + LAYERS))


def complete_upper_halves(blocks: Blocks, states: States, hinge_is_above: bool) -> None:
    """For formats in which the top of a door or a tall plant does not say how it lies."""
    pairs = [blocks.partner(state) for state in range(len(blocks.names))]
    lowers = np.isin(
        states[..., :-1], [state for state, it in enumerate(pairs) if it and it[0] == TOP]
    )
    for i, j, up in np.argwhere(lowers).tolist():
        lower, upper = states[i, j, up : up + 2].tolist()
        if upper != KEEP and (pair := pairs[upper]) and pair[0] == BOTTOM:
            hinge = blocks.values(upper if hinge_is_above else lower).get("hinge", "")
            lower = blocks.changed(lower, hinge=hinge)
            states[i, j, up : up + 2] = lower, blocks.changed(lower, half="top")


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
