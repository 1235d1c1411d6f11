"""All that a survivor can carry: the items of `items.toml`, and one for each block."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from importlib.resources.abc import Traversable
from typing import Annotated, Literal, get_args

from msgspec import Meta
from msgspec.structs import replace

from planetcraft.arguments import shown
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.files import Entry, read_toml
from planetcraft.content.survival.block_rules import BlockRules, Tool
from planetcraft.errors import PlanetcraftError

LARGEST_STACK = 64
Wearing = Literal["head", "body", "legs", "feet"]
WORN_ON: tuple[Wearing, ...] = get_args(Wearing)
Hazard = Literal["cold", "heat", "vacuum"]
_Points = Annotated[int, Meta(ge=0, le=20)]
_Count = Annotated[int, Meta(ge=0, le=60_000)]


class Item(Entry, frozen=True):
    """One entry of the file, whose header explains each key."""

    stack: Annotated[int, Meta(ge=1, le=LARGEST_STACK)] = LARGEST_STACK
    about: str = ""
    tool: Tool | None = None
    tier: _Points = 0
    speed: Annotated[float, Meta(ge=1, le=100)] = 1.0
    damage: _Points = 1
    uses: _Count = 0
    worn: Wearing | None = None
    armour: _Points = 0
    protects: Hazard | None = None
    food: _Points = 0
    fuel: _Count = 0
    places: str = ""
    vehicle: str = ""
    leaves: str = ""
    scoops: dict[str, str] = {}  # noqa: RUF012
    glows: bool = False


PLAIN = Item()
"""A bare hand, or an item that a save has and the content lacks."""


class Items:
    """By name, which is how inventories and saves hold them."""

    def __init__(self, folder: Traversable, blocks: Blocks, rules: BlockRules) -> None:
        listed = read_toml(folder / "items.toml", dict[str, Item])
        self.listed: Mapping[str, Item] = {
            name: replace(it, stack=1) if it.tool or it.worn else it for name, it in listed.items()
        }
        placeable = (it for it in blocks.placeable if blocks.entries[it].shape != "liquid")
        self._all = {
            blocks.names[it]: Item(places=blocks.names[it], fuel=rules[it].fuel) for it in placeable
        } | dict(self.listed)
        for item in listed.values():
            for name in filter(None, (item.places, *item.scoops)):
                blocks.id_of(name)
            for name in filter(None, (item.leaves, *item.scoops.values())):
                self.checked(name)

    def __contains__(self, name: str) -> bool:
        return name in self._all

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __getitem__(self, name: str) -> Item:
        return self._all.get(name, PLAIN)

    def checked(self, name: object) -> str:
        if isinstance(name, str) and name in self._all:
            return name
        close = isinstance(name, str) and get_close_matches(name[:80].lower(), self._all, n=1)
        hint = f"; did you mean {close[0]!r}?" if close else ""
        raise PlanetcraftError(f"there is no item named {shown(name)}{hint}")

    def is_block(self, name: str) -> bool:
        """Then it looks like that block. Otherwise its icon is `tile_of`."""
        return name in self._all and name not in self.listed

    def tile_of(self, name: str) -> str:
        return f"item_{name}" if name in self.listed else "unknown"


def title_of(name: str) -> str:
    return name.replace("_", " ").capitalize()
