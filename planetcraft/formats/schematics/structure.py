"""The `.nbt` that a structure block saves: a list of blocks, each with its place."""

from typing import Any

import numpy as np

from planetcraft.content.foreign.mappings import BlockMappings
from planetcraft.content.foreign.states import parse_state
from planetcraft.formats.model import (
    FormatError,
    Model,
    checked_extent,
    complete_upper_halves,
    translated,
)
from planetcraft.formats.nbt import field
from planetcraft.formats.schematics.common import FLATTENED, check_palette, match_entry
from planetcraft.formats.schematics.signs import with_signs


def read_structure(root: dict[str, Any], mappings: BlockMappings) -> Model:
    """A cell that it does not list is left as it is. Of several palettes, the first is used."""
    x, y, z = _triple(root, "size")
    palettes = (
        field(root, "palettes", list) if "palettes" in root else [field(root, "palette", list)]
    )
    if not (palettes and isinstance(entries := palettes[0], list)):
        raise FormatError("it has no palette")
    check_palette([None, *entries])
    indices, listed = np.zeros(checked_extent((x, z, y)), np.uint16), field(root, "blocks", list)
    for block in listed:
        (a, b, c), state = _triple(block, "pos"), int(field(block, "state", int))
        if not (0 <= a < x and 0 <= b < y and 0 <= c < z):
            raise FormatError("it has a block outside its size")
        if not 0 <= state < len(entries):
            raise FormatError(f"it uses block {state}, which its palette lacks")
        indices[a, z - 1 - c, b] = state + 1
    is_old = "DataVersion" in root and field(root, "DataVersion", int) < FLATTENED
    matches = [match_entry(entry, mappings, is_old) for entry in entries]
    model = translated(indices, [mappings.match(parse_state("structure_void")), *matches])
    if is_old:
        complete_upper_halves(mappings.blocks, model.volume.states, hinge_is_above=True)
    return with_signs(model, [it for it in listed if "nbt" in it], mappings.blocks)


def _triple(compound: Any, name: str) -> list[int]:
    numbers = field(compound, name, list)
    if len(numbers) != 3 or not all(isinstance(it, int) for it in numbers):
        raise FormatError(f"its {name} is not three whole numbers")
    return list(map(int, numbers))
