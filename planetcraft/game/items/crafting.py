"""What a player can make where they stand, and what they lack for the rest."""

from collections import Counter
from collections.abc import Sequence

from planetcraft.content.survival.crafting import CraftingRecipe, Need
from planetcraft.game.items.containers import Contents, contents_at
from planetcraft.game.items.stacks import PACK, Slots, counts_in, insert, remove, stacks_of
from planetcraft.game.state import GameState, PlayerState
from planetcraft.planet.lattice import Cell, cell_from_position
from planetcraft.world.nearby import cells_near

FURNACE, FUEL, ROOM = "furnace", "fuel", "room"
_STATION_REACH = 5
# Burning a whole block of coal unasked would be a surprise.
_RICHEST_TAKEN = 8


class Workshop:
    """Copies of a player's slots and of the furnace in reach, on which recipes can be tried."""

    def __init__(self, game: GameState, player: PlayerState) -> None:
        self._items, rules = game.registry.survival.items, game.registry.survival.rules
        chunks, self.slots = player.body.chunks, list(player.slots)
        here = cell_from_position(chunks.lattice, player.gaze().eye)
        self.stations: dict[str, Cell] = {}
        for cell in (*player.opened, *cells_near(chunks, here, _STATION_REACH, rules.stations)):
            if rules.stations[state := chunks.block(cell)]:
                is_furnace = rules[state].use == FURNACE
                self.stations.setdefault(
                    FURNACE if is_furnace else chunks.blocks.names[state], cell
                )
        furnace = self.stations.get(FURNACE)
        self.furnace = contents_at(game, chunks, furnace) if furnace else Contents([None])
        self.counts = counts_in(self.slots[: PACK.stop])

    def carried(self, need: Need) -> int:
        return carried_of(self.counts, need)

    def lacking(self, recipe: CraftingRecipe) -> list[str]:
        """The names of needs and of the station; or else `FUEL` or `ROOM`; or nothing."""
        names = [need.name for need in recipe.needs if self.carried(need) < need.amount]
        if recipe.station and recipe.station not in self.stations:
            names.append(recipe.station)
        if not names and isinstance(outcome := self._tried(recipe), str):
            names.append(outcome)
        return names

    def make(self, recipe: CraftingRecipe) -> bool:
        """Once, if nothing is lacking."""
        if self.lacking(recipe) or isinstance(outcome := self._tried(recipe), str):
            return False
        self.slots, self.furnace = outcome
        self.counts = counts_in(self.slots[: PACK.stop])
        return True

    def _tried(self, recipe: CraftingRecipe) -> tuple[Slots, Contents] | str:
        slots, furnace = list(self.slots), Contents(list(self.furnace.slots), self.furnace.heat)
        for need in recipe.needs:
            left = need.amount
            for item in filter(self.counts.__contains__, need.items):
                left -= remove(slots, PACK, item, left)
        if recipe.station == FURNACE:
            heat = furnace.heat or self._burn(furnace.slots, [0], most=2**16)
            if not (heat := heat or self._burn(slots, PACK, _RICHEST_TAKEN)):
                return FUEL
            furnace.heat = heat - 1
        for stack in stacks_of(self._items, recipe.item, recipe.amount):
            if insert(self._items, slots, PACK, stack):
                return ROOM
        return slots, furnace

    def _burn(self, slots: Slots, where: Sequence[int], most: int) -> int:
        """Take one piece of fuel, and wood only if there is no coal. Return its heat."""
        items = self._items
        fuels = [it for it in counts_in(slots[n] for n in where) if 0 < items[it].fuel <= most]
        if not fuels:
            return 0
        chosen = min(fuels, key=lambda it: (items.is_block(it), items[it].fuel))
        return remove(slots, where, chosen, 1) * items[chosen].fuel


def carried_of(counts: Counter[str], need: Need) -> int:
    return sum(counts.get(item, 0) for item in need.items)
