"""MCEdit's `.schematic`, in which a block is a number and four bits of data."""

from math import prod
from typing import Any

import numpy as np

from planetcraft.content.foreign.mappings import BlockMappings, Match
from planetcraft.content.foreign.states import parse_state
from planetcraft.formats.model import FormatError, Model, complete_upper_halves, translated
from planetcraft.formats.nbt import field
from planetcraft.formats.schematics.common import LONGEST_PALETTE, bytes_of, extent_of, upright
from planetcraft.formats.schematics.signs import with_signs


def read_legacy(root: dict[str, Any], mappings: BlockMappings) -> Model:
    extent, ids, variants = extent_of(root), bytes_of(root, "Blocks"), bytes_of(root, "Data")
    if not len(ids) == len(variants) == prod(extent):
        raise FormatError("it does not hold as many blocks as its size says")
    indices = np.asarray(ids.astype(np.uint16) << 4 | variants & 15, np.uint16)
    if "AddBlocks" in root:
        # The high bits of mods' ids, two cells to a byte. Schematica has them the other way round.
        added = bytes_of(root, "AddBlocks")[: len(ids)]
        halves = [added & 15, added >> 4][:: -1 if "SchematicaMapping" in root else 1]
        high = np.stack(halves, axis=1).ravel()[: len(ids)]
        indices[: len(high)] |= high.astype(np.uint16) << 12
    listed = field(root, "SchematicaMapping", dict) if "SchematicaMapping" in root else {}
    names = {int(field(listed, name, int)): parse_state(name) for name in listed}
    palette: list[Match | None] = [None] * LONGEST_PALETTE
    for index in np.unique(indices).tolist():
        (number, data), legacy = divmod(index, 16), mappings.legacy
        state = (
            legacy.by_name_and_data(names[number], data)
            if number in names
            else legacy.by_number(number, data)
        )
        palette[index] = mappings.match(state)
    model = translated(upright(indices, extent), palette)
    complete_upper_halves(mappings.blocks, model.volume.states, hinge_is_above=True)
    return with_signs(model, root.get("TileEntities"), mappings.blocks)
