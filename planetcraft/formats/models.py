"""Reads and writes models by the endings of their names."""

from pathlib import Path

from planetcraft.content.foreign.mappings import BlockMappings
from planetcraft.content.tiles import Textures
from planetcraft.errors import PlanetcraftError
from planetcraft.files import check_file, write_whole
from planetcraft.formats.model import LARGEST_FILE, FormatError, Model, within_build_limit
from planetcraft.formats.mts import read_mts
from planetcraft.formats.schematics.read import read_schematic
from planetcraft.formats.schematics.sponge import sponge_bytes
from planetcraft.formats.vox import read_vox
from planetcraft.planet.lattice import LAYERS
from planetcraft.world.volume import Volume

READERS = dict.fromkeys((".schem", ".schematic", ".litematic", ".nbt"), read_schematic) | {
    ".vox": read_vox,
    ".mts": read_mts,
}
WRITTEN = (".schem", ".glb")


def read_model(path: Path, mappings: BlockMappings, room: int = LAYERS) -> Model:
    """`room` is how many layers there are from where it is to stand up to the build limit."""
    if path.suffix.lower() not in READERS:
        raise PlanetcraftError(f"cannot use {path}: a model's name ends in {', '.join(READERS)}")
    check_file(path, LARGEST_FILE)
    try:
        return within_build_limit(READERS[path.suffix.lower()](path, mappings), room)
    except FormatError as error:
        raise PlanetcraftError(f"cannot use {path}: {error}") from error
    except OSError as error:
        raise PlanetcraftError(f"cannot read {path}: {error.strerror}") from error


def check_export_path(path: Path) -> None:
    if path.suffix.lower() not in WRITTEN:
        raise PlanetcraftError(f"cannot write {path}: its name must end in {' or '.join(WRITTEN)}")


def write_model(path: Path, volume: Volume, textures: Textures, mappings: BlockMappings) -> None:
    check_export_path(path)
    try:
        if path.suffix.lower() == ".glb":
            # Imported here because trimesh takes half a second to load.
            from planetcraft.formats.glb import glb_bytes

            write_whole(path, glb_bytes(volume.states, textures))
        else:
            write_whole(path, sponge_bytes(volume, mappings))
    except FormatError as error:
        raise PlanetcraftError(f"cannot write {path}: {error}") from error
