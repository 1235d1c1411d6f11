"""What each block is to a survivor: how hard it is, what it drops, and what it is used for."""

import fnmatch
from collections.abc import Callable
from importlib.resources.abc import Traversable
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta

from planetcraft.content.arrays import Bools
from planetcraft.content.blocks.states import Blocks
from planetcraft.content.files import Entry, read_toml
from planetcraft.content.yields import Yield
from planetcraft.errors import PlanetcraftError

Tool = Literal["pickaxe", "axe", "shovel", "sword"]
_INHERITED = "hardness", "tool"
_Count = Annotated[int, Meta(ge=0, le=1000)]
_Seconds = Annotated[float, Meta(gt=0, le=3600)]


class BlockRule(Entry, frozen=True):
    """The file's header explains each key."""

    hardness: _Seconds = 1.0
    tool: Tool | None = None
    tier: _Count = 0
    drops: tuple[Yield, ...] | None = None
    fuel: _Count = 0
    slots: Annotated[int, Meta(ge=0, le=41)] = 0
    use: Literal["container", "station", "furnace", "bed", "grave"] | None = None
    soil: bool = False
    grows_into: str = ""
    tree: str = ""
    grows_in: _Seconds = 1.0
    trunk: bool = False
    decays: bool = False
    warms: bool = False
    hurts: _Count = 0


class _Blocks(msgspec.Struct):
    blocks: tuple[str, ...]


class _File(Entry, frozen=True):
    rule: tuple[dict[str, Any], ...]


class BlockRules:
    """Indexed by a state's id."""

    def __init__(self, folder: Traversable, blocks: Blocks) -> None:
        entries = {it.name: it for it in blocks.entries}
        keys: dict[str, dict[str, Any]] = {name: {} for name in entries}
        try:
            for row in read_toml(folder / "blocks.toml", _File).rule:
                patterns = msgspec.convert({"blocks": row.pop("blocks", None)}, _Blocks).blocks
                for name in (name for it in patterns for name in _matching(blocks, it)):
                    keys[name] = row | keys[name]
            for name, entry in entries.items():
                if entry.material and not entry.item:
                    keys[name] |= {it: keys[entry.material].get(it) for it in _INHERITED}
            self.by_name = {name: msgspec.convert(it, BlockRule) for name, it in keys.items()}
        except msgspec.MsgspecError as error:
            raise PlanetcraftError(f"cannot use survival/blocks.toml: {error}") from error
        for name in filter(None, (it.grows_into for it in self.by_name.values())):
            blocks.id_of(name)
        self._rules = [self.by_name[name] for name in blocks.names]
        self.stations = self._mask(lambda it: it.use in ("station", "furnace"))
        self.warming = self._mask(lambda it: it.warms)

    def __getitem__(self, state: int) -> BlockRule:
        return self._rules[state]

    def _mask(self, test: Callable[[BlockRule], object]) -> Bools:
        return np.array([bool(test(it)) for it in self._rules], np.bool_)


def _matching(blocks: Blocks, pattern: str) -> list[str]:
    listed = blocks.listed.blocks
    if pattern.startswith("@"):
        found = [it.name for it in listed if it.category == pattern[1:]]
    else:
        found = fnmatch.filter([it.name for it in listed], pattern)
    if not found:
        raise PlanetcraftError(f"survival/blocks.toml names {pattern!r}, and no block is that")
    return found
