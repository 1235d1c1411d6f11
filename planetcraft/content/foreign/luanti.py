"""Turns Luanti's nodes into Minecraft's states."""

from importlib.resources.abc import Traversable

from planetcraft.content.files import Entry, read_toml
from planetcraft.content.foreign.states import ForeignState, parse_state, respelt

# By the low two bits of a facedir: the way that whoever placed it was looking.
_LOOKING = "north", "east", "south", "west"
_AXES = "y", "z", "z", "x", "x", "y"
_UPSIDE_DOWN = 5
# By a wallmounted value: the way that it faces, away from its wall.
_MOUNTED = {2: "west", 3: "east", 4: "south", 5: "north"}
_ON_WALLS = "ladder", "wall_torch", "wall_sign"
_FACING_THE_PLACER = "chest", "furnace", "trapdoor"


class _LuantiFile(Entry, frozen=True):
    rewrites: tuple[tuple[str, str], ...]
    names: dict[str, str]


class LuantiNodes:
    def __init__(self, folder: Traversable) -> None:
        self._file = read_toml(folder / "luanti.toml", _LuantiFile)

    def state_of(self, node: str, param2: int) -> ForeignState:
        state = parse_state(self._file.names.get(node) or respelt(node[:128], self._file.rewrites))
        if state.name.endswith(_ON_WALLS):
            return state.with_more({"facing": _MOUNTED.get(param2 & 7, "north")})
        up, turns = divmod(param2 % 32 % 24, 4)
        turns = (-turns if up == _UPSIDE_DOWN else turns) + 2 * state.name.endswith(
            _FACING_THE_PLACER
        )
        half = "top" if up == _UPSIDE_DOWN else "bottom"
        lying = {"facing": _LOOKING[turns % 4], "axis": _AXES[up], "half": half, "type": half}
        return state._replace(properties=lying | dict(state.properties))
