"""All the content that a world is made of, as one frozen value that is passed to what needs it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.resources.abc import Traversable
from types import MappingProxyType

from planetcraft.content.blocks.states import Blocks, read_blocks
from planetcraft.content.entities import EntityType, read_entities
from planetcraft.content.foreign.mappings import BlockMappings
from planetcraft.content.player_model import PlayerModel, read_player_model
from planetcraft.content.recipe import Recipe, read_recipe
from planetcraft.content.sky import Palettes, read_palettes
from planetcraft.content.survival.catalog import Catalog
from planetcraft.content.tiles import Textures, load_tiles
from planetcraft.errors import PlanetcraftError


@dataclass(frozen=True, eq=False)
class Registry:
    folder: Traversable
    blocks: Blocks
    textures: Textures
    animals: Mapping[str, EntityType]
    entities: Mapping[str, EntityType]
    """The animals first, and then monsters and objects."""
    player: PlayerModel
    sky: Palettes
    airless_sky: Palettes

    @cached_property
    def mappings(self) -> BlockMappings:
        return BlockMappings(self.folder / "foreign", self.textures)

    @cached_property
    def survival(self) -> Catalog:
        return Catalog(self.folder / "survival", self.blocks, self.entities.values())

    def recipe(self, name: str) -> Recipe:
        recipe = read_recipe(self.folder, name)
        if unknown := [it for it in recipe.animals if it not in self.animals]:
            raise PlanetcraftError(f"animals.toml has no animal named {unknown[0]!r}")
        return recipe

    def with_placeholders(self, state_names: Iterable[str]) -> "Registry":
        """For a saved world, which may have blocks that this content lacks."""
        if (blocks := self.blocks.with_placeholders(state_names)) is self.blocks:
            return self
        return replace(self, blocks=blocks, textures=Textures(blocks, self.textures.pixels))


def read_registry(folder: Traversable) -> Registry:
    blocks = read_blocks(folder)
    textures = Textures(blocks, load_tiles(folder / "tiles", blocks.tile_names))
    animals = read_entities(folder)
    entities = animals | read_entities(folder, "monsters") | read_entities(folder, "objects")
    for shot in (it.attack.shoots for it in entities.values() if it.attack and it.attack.shoots):
        if shot not in entities or not entities[shot].attack:
            raise PlanetcraftError(f"objects.toml has no shot named {shot!r}")
    for name in (name for animal in animals.values() for name in animal.appears_on):
        blocks.id_of(name)
    skies = (read_palettes(folder, name) for name in ("sky", "sky_airless"))
    return Registry(
        folder,
        blocks,
        textures,
        MappingProxyType(animals),
        MappingProxyType(entities),
        read_player_model(folder),
        *skies,
    )
