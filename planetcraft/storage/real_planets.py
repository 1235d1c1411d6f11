"""Makes a world from a height map, and keeps the heights in its save."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from planetcraft.content.registry import Registry
from planetcraft.errors import PlanetcraftError
from planetcraft.files import digest_of
from planetcraft.planet.terrain.draping import drape, likely_ocean, widest_useful
from planetcraft.planet.terrain.elevations import MOST_CELLS_ACROSS, Elevations
from planetcraft.storage.records import HasRecords, HeightMapSource
from planetcraft.storage.world_list import WorldRequest


def with_heightmap(
    request: WorldRequest,
    image: Path,
    ocean: float | None,
    registry: Registry,
    left_longitude: float | None = None,
) -> WorldRequest:
    # Imported here because the decoders are slow to load.
    from planetcraft.formats.heightmap import read_heights

    assert request.metadata
    if not (style := registry.recipe(request.metadata.terrain).height_map):
        raise PlanetcraftError(
            f"the terrain {request.metadata.terrain!r} cannot follow a height map"
        )
    heights = read_heights(image, widest_useful(request.metadata.size), left_longitude)
    share = likely_ocean(heights) if ocean is None else ocean
    source = HeightMapSource(
        image.name.encode(errors="replace").decode(), digest_of(image), share, left_longitude
    )
    return WorldRequest(
        request.path, replace(request.metadata, heightmap=source), drape(heights, share, style)
    )


def elevation_records(body: str, elevations: Elevations) -> dict[str, Callable[[], bytes]]:
    faces = enumerate(elevations.astype("<i2", copy=False) if elevations.size else ())
    return {f"{body}/elevations/{face}": heights.tobytes for face, heights in faces}


def read_elevations(file: HasRecords, body: str) -> Elevations:
    faces = [file.record(f"{body}/elevations/{face}") for face in range(6)]
    side = math.isqrt(len(faces[0]) // 2)
    if not 0 < side - 3 <= MOST_CELLS_ACROSS or any(len(face) != 2 * side**2 for face in faces):
        raise file.database.damaged("its elevations are not six equal squares")
    return np.array([np.frombuffer(face, "<i2") for face in faces], np.int16).reshape(6, side, side)
