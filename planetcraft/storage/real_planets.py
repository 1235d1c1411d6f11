"""Makes a world from a height map, and keeps the heights in its save."""

import math
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from planetcraft.content.recipe import builtin_recipe
from planetcraft.errors import PlanetcraftError
from planetcraft.files import digest_of
from planetcraft.planet.terrain.draping import drape, likely_ocean, widest_useful
from planetcraft.planet.terrain.elevations import MOST_CELLS_ACROSS, Elevations
from planetcraft.storage.file import WorldFile
from planetcraft.storage.records import Source
from planetcraft.storage.world_list import WorldRequest

_RECORDS = [f"elevations {face}" for face in range(6)]


def with_heightmap(request: WorldRequest, image: Path, ocean: float | None) -> WorldRequest:
    # Imported here because the decoders are slow to load.
    from planetcraft.formats.heightmap import read_heights

    assert request.metadata
    if not (style := builtin_recipe(request.metadata.terrain).height_map):
        raise PlanetcraftError(
            f"the terrain {request.metadata.terrain!r} cannot follow a height map"
        )
    heights = read_heights(image, widest_useful(request.metadata.size))
    share = likely_ocean(heights) if ocean is None else ocean
    source = Source(image.name.encode(errors="replace").decode(), digest_of(image), share)
    return WorldRequest(
        request.path, replace(request.metadata, heightmap=source), drape(heights, share, style)
    )


def elevation_records(elevations: Elevations) -> dict[str, bytes]:
    return {
        name: it.astype("<i2").tobytes() for name, it in zip(_RECORDS, elevations, strict=False)
    }


def read_elevations(file: WorldFile) -> Elevations:
    faces = [file.record(name) for name in _RECORDS]
    side = math.isqrt(len(faces[0]) // 2)
    if not 0 < side - 3 <= MOST_CELLS_ACROSS or any(len(face) != 2 * side**2 for face in faces):
        raise file.damaged("its elevations are not six equal squares")
    return np.array([np.frombuffer(face, "<i2") for face in faces], np.int16).reshape(6, side, side)
