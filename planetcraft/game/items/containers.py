"""What a chest, furnace or grave holds, which is its block data."""

from functools import lru_cache
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from planetcraft.errors import PlanetcraftError
from planetcraft.game.items.scope import applies
from planetcraft.game.items.stacks import OWN_SLOTS, Slots, Stack, rolled
from planetcraft.game.state import GameState, PlayerState
from planetcraft.planet.lattice import CHUNK, Cell
from planetcraft.planet.noise import HashRandom, hash_point
from planetcraft.planet.seams import chunk_of
from planetcraft.planet.terrain.generator import Terrain
from planetcraft.planet.terrain.ground import Patch
from planetcraft.world.reader import ChunkReader
from planetcraft.world.volume import CHUNK_SHAPE, BlockData, Replaced


class Contents(Struct, array_like=True):
    slots: Annotated[list[Stack | None], Meta(max_length=OWN_SLOTS)]
    heat: Annotated[int, Meta(ge=0, lt=2**16)] = 0
    """How many more things a furnace can smelt before it burns another piece of fuel."""

    def encoded(self) -> BlockData:
        return msgspec.msgpack.encode(self)


def contents_at(game: GameState, chunks: ChunkReader, cell: Cell) -> Contents:
    """A copy. It has no slots if the block is not a container."""
    return contents_of(game, chunks, Replaced(cell, chunks.block(cell), chunks.block_data(cell)))


def contents_of(game: GameState, chunks: ChunkReader, block: Replaced) -> Contents:
    rule = game.registry.survival.rules[block.state]
    contents = Contents([])
    if rule.slots and block.data:
        try:
            contents = msgspec.msgpack.decode(block.data, type=Contents)
        except (msgspec.MsgspecError, UnicodeError) as error:
            name = chunks.blocks.names[block.state]
            raise PlanetcraftError(f"what this {name} holds cannot be read: {error}") from error
    elif rule.use == "container":
        contents = Contents(_loot(game, chunks.terrain, block, rule.slots))
    contents.slots += [None] * (rule.slots - len(contents.slots))
    return contents


def opened_slots(game: GameState, player: PlayerState) -> Slots:
    """Of the container that a player has open, and of its other half."""
    chunks = player.body.chunks
    return [it for cell in player.opened for it in contents_at(game, chunks, cell).slots]


def _loot(game: GameState, terrain: Terrain, block: Replaced, size: int) -> Slots:
    """One that a survivor places, or opens, has data from then on, and so never fills again."""
    catalog, (face, i, j, layer) = game.registry.survival, block.cell
    site = _site_with(terrain, block.cell, int(terrain.blocks.rules.block[block.state]))
    table = [it for it in catalog.loot.get(site, ()) if applies(game, without=it.without)]
    random = HashRandom(hash_point(terrain.animal_seed + face, i, j, layer))
    slots: Slots = [*rolled(catalog.items, table, random), *[None] * size][:size]
    return sorted(slots, key=lambda _: random.roll())


@lru_cache(maxsize=16)
def _site_with(terrain: Terrain, cell: Cell, block: int) -> str:
    """The name of the one that has that block there."""
    for site in terrain.sites.near(Patch(*cell[:3], 1, 1))[0]:
        built = np.zeros(CHUNK_SHAPE, np.uint16)
        terrain.builder.build([site], chunk_of(cell), np.zeros((CHUNK, CHUNK), np.int32), built)
        if terrain.blocks.rules.block[built[cell.i % CHUNK, cell.j % CHUNK, cell.layer]] == block:
            return terrain.sites.kinds[site.kind].name
    return ""
