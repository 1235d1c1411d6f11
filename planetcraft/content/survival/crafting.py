"""Reads `recipes.toml`, and writes out its templates and shapes in full."""

import fnmatch
from collections.abc import Iterator, Mapping
from importlib.resources.abc import Traversable
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from planetcraft.content.blocks.states import Blocks
from planetcraft.content.files import Entry, read_toml
from planetcraft.content.survival.items import LARGEST_STACK, Items
from planetcraft.errors import PlanetcraftError

Worlds = Literal["all", "round", "flat"]
Count = Annotated[int, Meta(ge=1, le=LARGEST_STACK)]
_BENCH = "crafting_table"


class Need(NamedTuple):
    name: str  # of an item or a group
    items: tuple[str, ...]  # any mixture of these; the first stands for them all
    amount: int


class CraftingRecipe(NamedTuple):
    item: str
    amount: int
    needs: tuple[Need, ...]
    station: str | None
    worlds: Worlds = "all"
    without: str = ""


class _Entry(Entry, frozen=True):
    item: str
    needs: Annotated[dict[str, Count], Meta(min_length=1)]
    count: Count = 1
    station: str | None = None
    worlds: Worlds = "all"
    without: str = ""


class _File(Entry, frozen=True):
    groups: dict[str, Annotated[tuple[str, ...], Meta(min_length=1)]]
    shapes: dict[str, tuple[Count, Count]]
    recipe: tuple[_Entry, ...]


class RecipeBook:
    def __init__(self, folder: Traversable, blocks: Blocks, items: Items) -> None:
        file, self._items = read_toml(folder / "recipes.toml", _File), items
        self._groups = {
            name: (
                items.checked(first),
                *(it for more in rest for it in fnmatch.filter(items, more) if it != first),
            )
            for name, (first, *rest) in file.groups.items()
        }
        recipes: list[CraftingRecipe] = []
        taken = {it.name for it in blocks.listed.blocks if it.material}
        for entry in file.recipe:
            recipes += (written := list(self._expanded(entry, taken)))
            taken.update(it.item for it in written if not it.without)
        for station in filter(None, {it.station for it in recipes}):
            blocks.id_of(station)
        made = {it.item for it in recipes}
        for block in blocks.listed.blocks:
            if block.material and block.name not in made and block.shape in file.shapes:
                count, cost = file.shapes[block.shape]
                needs = self.needs({block.material: cost})
                recipes.append(CraftingRecipe(block.name, count, needs, _BENCH))
        self.recipes = tuple(recipes)

    def needs(self, counts: Mapping[str, int]) -> tuple[Need, ...]:
        return tuple(
            Need(name, self._groups.get(name) or (self._items.checked(name),), count)
            for name, count in counts.items()
        )

    def _expanded(self, entry: _Entry, taken: set[str]) -> Iterator[CraftingRecipe]:
        if "{}" not in entry.item:
            found = {self._items.checked(entry.item): entry.needs}
        elif not (found := {it: needs for it, needs in self._fillings(entry) if it not in taken}):
            raise PlanetcraftError(f"in recipes.toml, no word fits {entry.item!r} and its needs")
        for item, needs in found.items():
            # Or making all that one can would use up what it has just made.
            others = tuple(
                need._replace(items=tuple(it for it in need.items if it != item))
                for need in self.needs(needs)
            )
            yield CraftingRecipe(
                item, entry.count, others, entry.station, entry.worlds, entry.without
            )

    def _fillings(self, entry: _Entry) -> Iterator[tuple[str, dict[str, int]]]:
        start, _, end = entry.item.partition("{}")
        for item in fnmatch.filter(self._items, f"{start}*{end}"):
            word = item.removeprefix(start).removesuffix(end)
            needs = {name.replace("{}", word): count for name, count in entry.needs.items()}
            if all(name in self._items or name in self._groups for name in needs):
                yield item, needs
