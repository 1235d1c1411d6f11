"""The limits of worlds and pictures, and the choice of how a world is drawn."""

from dataclasses import dataclass

from planetcraft.errors import PlanetcraftError

QUICK_SCENES = "grassland", "forest", "flat", "cave", "orbit", "flight", "edit", "generate", "mesh"
BENCH_SCENES = (*QUICK_SCENES, "laps", "climb", "earth")
QUALITIES = ("low", "medium", "high")
STYLES = ("natural", "ink")
VIEWS = ("lit", "albedo", "normals", "depth", "wireframe")
VIEW_DISTANCES = range(32, 513)

DEFAULT_SIZE = 512
SIZES = tuple(2**power for power in range(6, 24))
SEEDS = range(-(2**63), 2**64)
PICTURE_SIDES = range(1, 8193)
# How far a flat world reaches from its origin, in blocks.
FLAT_REACH = 2**30
# In a model or a selection.
MOST_CELLS = 2**26


@dataclass(frozen=True)
class Look:
    """How the world is drawn."""

    quality: str = "high"
    style: str = "natural"
    view: str = "lit"
    view_distance: int = 128
    fov: float = 70.0
    reduced_motion: bool = False

    def __post_init__(self) -> None:
        for name, allowed in (("quality", QUALITIES), ("style", STYLES), ("view", VIEWS)):
            if (value := getattr(self, name)) not in allowed:
                raise PlanetcraftError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")
