"""A terrain recipe. `assets/terrain/v2.toml` explains each key."""

from importlib.resources.abc import Traversable
from typing import Annotated

from msgspec import Meta
from msgspec.structs import asdict, replace

from planetcraft import arguments
from planetcraft.content.files import Entry, read_toml
from planetcraft.content.terrain.land import (
    Biome,
    City,
    Climate,
    Cover,
    Craters,
    Dryness,
    Formation,
    Habit,
    HeightMap,
    Relief,
    Rivers,
    Species,
)
from planetcraft.content.terrain.sites import Site
from planetcraft.content.terrain.underground import Caves, CaveStyle, Core, Ore
from planetcraft.content.terrain.values import Share
from planetcraft.errors import PlanetcraftError

DEFAULTS = "v1", "v2"
"""Each recipe that has been the default, from the oldest."""


class Recipe(Entry, frozen=True):
    """A stage that the recipe leaves out is off."""

    cover: Cover
    biomes: Annotated[tuple[Biome, ...], Meta(min_length=1, max_length=255)]
    relief: Relief | None = None
    climate: Climate | None = None
    rivers: Rivers | None = None
    caves: Caves | None = None
    city: City | None = None
    height_map: HeightMap | None = None
    ores: tuple[Ore, ...] = ()
    species: dict[str, Species] = {}  # noqa: RUF012
    animals: tuple[str, ...] = ()
    cloud_cover: Share = 0.0
    formations: Annotated[tuple[Formation, ...], Meta(max_length=64)] = ()
    sites: tuple[Site, ...] = ()
    cave_styles: tuple[CaveStyle, ...] = ()
    core: Core | None = None
    trees_at_corners: bool = False
    craters: Craters | None = None
    air: bool = True
    dryness: Dryness | None = None

    def __post_init__(self) -> None:
        for tree in (tree for biome in self.biomes for tree in biome.trees):
            if tree.name not in self.species:
                raise ValueError(f"there is no species named {tree.name!r}")
        if self.city and all(b.name != self.city.biome or b.level is None for b in self.biomes):
            raise ValueError(f"the city needs a biome named {self.city.biome!r} that has a level")
        wanted = {it.biome for it in self.formations}.union(
            *((site.biome, *site.biomes) for site in self.sites)
        )
        if craters := self.craters:
            wanted.update((craters.floor, craters.rays, craters.shadowed))
        if unknown := sorted(wanted - {"", *(biome.name for biome in self.biomes)}):
            raise ValueError(f"there is no biome named {unknown[0]!r}")

    def biome_number(self, name: str) -> int:
        """-1 for no name."""
        return [biome.name for biome in self.biomes].index(name) if name else -1

    def block_names(self) -> set[str]:
        cover, city = self.cover, self.city
        bands = [*cover.beds, *(band for biome in self.biomes for band in biome.ground)]
        names = {cover.rock, cover.ice, cover.sea, *(ore.name for ore in self.ores)}
        names.update(*((band.top, band.soil) for band in bands))
        names.update(*((it.wood, it.foliage) for it in self.species.values()))
        for biome in self.biomes:
            names.update(
                *(it.on for it in biome.trees),
                *((it.name, *it.on) for it in biome.plants),
                biome.strata,
            )
        if city:
            names.update((city.street, city.pavement, city.floor, city.post, city.lamp))
            names.update((city.window,), city.walls, city.roofs)
        names.update(*(site.build.block_names() for site in self.sites))
        for style in self.cave_styles:
            names.update(
                (style.floor, style.ceiling), *((it.name, it.tip, it.on) for it in style.growths)
            )
        if self.core:
            names.update((self.core.rock, self.core.shore, self.core.sea))
        return names - {""}

    def following_a_map(self) -> "Recipe":
        """What a real planet uses: no invented rivers or peaks, and biomes that keep its shapes."""
        style, biomes = self.height_map, []
        if not style:
            raise PlanetcraftError("this terrain cannot follow a height map; barren can")
        for biome in self.biomes:
            habit = style.biomes.get(biome.name, Habit())
            changes = {key: value for key, value in asdict(habit).items() if value is not None}
            biomes.append(replace(biome, rolling=biome.rolling * style.rolling, **changes))
        sites = tuple(
            replace(site, roughest=site.roughest * style.rolling)
            for site in self.sites
            if not site.profile
        )
        return replace(
            self, biomes=tuple(biomes), rivers=None, formations=(), craters=None, sites=sites
        )


def recipe_names(folder: Traversable) -> list[str]:
    files = (file.name for file in (folder / "terrain").iterdir())
    return ["default", *sorted(name[:-5] for name in files if name.endswith(".toml"))]


def fixed_name(name: str) -> str:
    """The name that will mean the same recipe in every later release."""
    return DEFAULTS[-1] if name == "default" else name


def read_recipe(folder: Traversable, name: str) -> Recipe:
    arguments.one_of("terrain", name, recipe_names(folder))
    return read_toml(folder / "terrain" / f"{fixed_name(name)}.toml", Recipe)
