"""All of survival's content, checked against itself and the blocks."""

from collections.abc import Iterable
from importlib.resources.abc import Traversable
from typing import Literal

from planetcraft.content.blocks.states import Blocks
from planetcraft.content.entities import EntityType
from planetcraft.content.files import Entry, Frozen, read_toml
from planetcraft.content.survival.block_rules import BlockRules
from planetcraft.content.survival.crafting import Count, RecipeBook, Worlds
from planetcraft.content.survival.items import Items
from planetcraft.content.yields import Yield
from planetcraft.errors import PlanetcraftError

Deed = Literal["eat", "bed", "moon", "beacon"]


class Goal(Entry, frozen=True):
    """The header of `goals.toml` explains each key."""

    name: str
    title: str
    text: str
    has: dict[str, Count] = {}  # noqa: RUF012
    deed: Deed | None = None
    until: tuple[str, ...] = ()
    place: str = ""
    instead: str = ""
    worlds: Worlds = "all"

    def __post_init__(self) -> None:
        if bool(self.has) == bool(self.deed):
            raise ValueError("a goal needs either `has` or `deed`")


class _Goals(Entry, frozen=True):
    goal: tuple[Goal, ...]


class Catalog(Frozen):
    def __init__(self, folder: Traversable, blocks: Blocks, kinds: Iterable[EntityType]) -> None:
        self.rules = BlockRules(folder, blocks)
        self.items = Items(folder, blocks, self.rules)
        self.book = RecipeBook(folder, blocks, self.items)
        self.loot = read_toml(folder / "loot.toml", dict[str, tuple[Yield, ...]])
        self.goals = read_toml(folder / "goals.toml", _Goals).goal
        self.goal_needs = {goal.name: self.book.needs(goal.has) for goal in self.goals}
        if unknown := {it for goal in self.goals for it in goal.until} - self.goal_needs.keys():
            raise PlanetcraftError(f"goals.toml has no goal named {unknown.pop()!r}")
        tables = [*self.loot.values(), *(it.drops or () for it in self.rules.by_name.values())]
        names = [it.item for table in tables for it in table]
        for name in (*names, *(name for kind in kinds for name in kind.item_names())):
            self.items.checked(name)
        self.freeze()
