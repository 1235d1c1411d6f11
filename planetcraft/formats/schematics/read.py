"""People rename schematics freely, so the tags decide which kind a file is."""

from pathlib import Path

from planetcraft.content.foreign.mappings import BlockMappings
from planetcraft.formats.model import FormatError, Model
from planetcraft.formats.nbt import field, read_nbt
from planetcraft.formats.schematics.legacy import read_legacy
from planetcraft.formats.schematics.litematic import read_litematic
from planetcraft.formats.schematics.sponge import read_sponge
from planetcraft.formats.schematics.structure import read_structure


def read_schematic(path: Path, mappings: BlockMappings) -> Model:
    root = read_nbt(path)
    root = field(root, "Schematic", dict) if "Schematic" in root else root
    if "Regions" in root:
        return read_litematic(root, mappings)
    if "Version" in root:
        return read_sponge(root, mappings)
    if "Blocks" in root:
        return read_legacy(root, mappings)
    if "blocks" in root:
        return read_structure(root, mappings)
    raise FormatError("it is NBT, but not a schematic")
