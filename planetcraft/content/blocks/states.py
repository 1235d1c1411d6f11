"""Every state of every block.

A cell holds the id of a state. Ids change with the content, so a file holds names: the block's, and
then any property that differs from its default, as in `oak_stairs[facing=2,half=top]`.
"""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from importlib.resources.abc import Traversable
from types import MappingProxyType

import numpy as np

from planetcraft.arguments import shown
from planetcraft.content.blocks.entries import SKINS, Block, BlockList, read_block_list
from planetcraft.content.blocks.shapes import Shape, Value, Values, facing_of, read_shapes
from planetcraft.content.blocks.tables import MOST_STATES, ShapeRows, tabulate
from planetcraft.content.files import Frozen
from planetcraft.content.sides import OPPOSITE, WALLS
from planetcraft.errors import PlanetcraftError
from planetcraft.limits import MOST_TILES

_PLACEHOLDER_TILE = "unknown"
_NO_VALUES: Values = MappingProxyType({})


class Blocks(Frozen):
    """Each sequence here is indexed by a state's id."""

    def __init__(
        self,
        listed: BlockList,
        shapes: Mapping[str, Shape],
        tile_names: Sequence[str],
        unknown: Sequence[str] = (),
    ) -> None:
        self.listed, self._shapes = listed, shapes
        drying = {tile for it in listed.blocks if it.dries for tile in it.skins()}
        self.tile_names = tuple(sorted(tile_names, key=lambda it: it not in drying))
        self.drying_tiles = len(drying)
        """They come first, since a vertex has no bit to spare for them."""
        self.placeholders = tuple(unknown)
        blocks = [Block("air", "none", replaceable=True), *listed.blocks]
        if missing := [it.shape for it in blocks if it.shape not in shapes]:
            raise PlanetcraftError(f"shapes.toml has no shape named {missing[0]!r}")
        names = [_state_names(block, shapes[block.shape]) for block in blocks]
        blocks += [Block(name.partition("[")[0], tile=_PLACEHOLDER_TILE) for name in unknown]
        names += [[name] for name in unknown]
        self.state_names = tuple(name for its in names for name in its)
        _check_limits(self.state_names, tile_names)
        self.entries = tuple(block for block, its in zip(blocks, names, strict=True) for _ in its)
        self.names = tuple(block.name for block in self.entries)
        self.dries = np.array([block.dries for block in self.entries])
        self._ids = {name: state for state, name in enumerate(self.state_names)}
        if repeated := [it for state, it in enumerate(self.state_names) if self._ids[it] != state]:
            raise PlanetcraftError(f"blocks.toml lists the block {repeated[0]!r} twice")
        for block in listed.blocks:
            named = block.item, block.on_wall, block.stands_in, block.hardens, block.freezes
            for name in filter(None, named):
                self.id_of(name)
        for name in listed.aliases.values():
            self.id_of(name)
        self.placeable = tuple(
            self._ids[it.name] for it in listed.blocks if not (it.unbreakable or it.item)
        )
        """The default state of each block that a player can choose."""
        self._members = {(it.material, it.shape): self._ids[it.name] for it in listed.blocks[::-1]}
        tile_ids = {name: number for number, name in enumerate(self.tile_names)}
        self.table, self.rules, self.joins, self.form_table, self.forms, self.mirrored = tabulate(
            blocks, list(map(len, names)), ShapeRows(shapes, tile_ids), self._ids, tile_ids
        )
        self.freeze()

    def __contains__(self, name: str) -> bool:
        return name in self._ids

    def with_placeholders(self, names: Iterable[str]) -> "Blocks":
        """Each name that is not known gets a state of its own, and is saved back as it was."""
        if unknown := sorted(set(names) - self._ids.keys()):
            return Blocks(
                self.listed, self._shapes, self.tile_names, [*self.placeholders, *unknown]
            )
        return self

    def id_of(self, name: str) -> int:
        """By a state's name, which for a block's default state is the block's."""
        if isinstance(name, str) and name in self._ids:
            return self._ids[name]
        close = isinstance(name, str) and (
            self.listed.aliases.get(name)
            or "".join(get_close_matches(name[:80].lower(), set(self.names), n=1))
        )
        hint = f"; did you mean {close!r}?" if close else ""
        raise PlanetcraftError(f"there is no block named {shown(name)}{hint}")

    def checked_state(self, name: str, values: Mapping[str, object]) -> int:
        """From a caller's values. Those left out take their defaults."""
        if (state := self.id_of(name)) != self.rules.block[state]:
            raise PlanetcraftError(f"there is no block named {name!r}; give its state by keyword")
        properties, chosen = self.shape(state).properties, {}
        for key, value in values.items():
            if key not in properties:
                has = f"it has {', '.join(properties)}" if properties else "it has none"
                raise PlanetcraftError(f"{name} has no property {shown(key)}; {has}")
            given = value.item() if isinstance(value, np.generic) else value
            if type(given) is not type(properties[key][0]) or given not in properties[key]:
                allowed = ", ".join(map(repr, properties[key]))
                raise PlanetcraftError(f"{key} must be one of {allowed}, not {shown(value)}")
            chosen[key] = properties[key][properties[key].index(given)]
        return self.changed(state, **chosen)

    def shape(self, state: int) -> Shape:
        return self._shapes[self.entries[state].shape]

    def values(self, state: int) -> Values:
        shape = self.shape(state)
        return (
            shape.variants[state - int(self.rules.block[state])].values
            if shape.properties
            else _NO_VALUES
        )

    def changed(self, state: int, **values: Value) -> int:
        """The same block, with those of the values that it can take."""
        if not (shape := self.shape(state)).properties:
            return state
        values = {key: it for key, it in values.items() if it in shape.properties.get(key, ())}
        return int(self.rules.block[state]) + shape.number_of({**self.values(state), **values})

    def partner(self, state: int) -> tuple[int, int] | None:
        """For a block of two cells: the side that its other half is on, and that half."""
        shape, values = self.shape(state), self.values(state)
        if not shape.entry.pair:
            return None
        (key, side), facing = shape.entry.pair, facing_of(values)
        (first, second), side = (
            shape.properties[key],
            (side + facing) % WALLS if side < WALLS else side,
        )
        if values[key] == first:
            return side, self.changed(state, **{key: second})
        return OPPOSITE[side], self.changed(state, **{key: first})

    def member(self, material: str, shape: str) -> int | None:
        """The block of that shape in a material's family."""
        return self._members.get((material, shape))

    def item(self, state: int) -> int:
        """What a player holds to place it."""
        item = self.entries[state].item
        return self._ids[item] if item else int(self.rules.block[state])

    def title(self, state: int) -> str:
        return self.names[state].replace("_", " ").capitalize()

    def flowing(self, liquid: int, level: int) -> int:
        """The state of a liquid that is not a source. At its source's own level it is falling."""
        return liquid + level

    def falling(self, liquid: int) -> int:
        return self.flowing(liquid, int(self.rules.level[liquid]))


def read_blocks(folder: Traversable) -> Blocks:
    listed, shapes = read_block_list(folder), read_shapes(folder)
    tiles = {it.name[:-4] for it in (folder / "tiles").iterdir() if it.name.endswith(".png")}
    tiles.update(*(block.skins(is_lit) for block in listed.blocks for is_lit in (False, True)))
    parts = (part for shape in shapes.values() for part in shape.entry.parts)
    tiles.update(it for part in parts for it in (part.tile, part.top) if it and it not in SKINS)
    return Blocks(listed, shapes, sorted(tiles))


def _state_names(block: Block, shape: Shape) -> list[str]:
    flows = range(1, block.spread + 2) if block.shape == "liquid" else ()
    return [block.name + it.suffix for it in shape.variants] + [
        f"{block.name}[flow={it}]" for it in flows
    ]


def _check_limits(states: Sequence[str], tiles: Sequence[str]) -> None:
    for what, count, most in (
        ("block states", len(states), MOST_STATES),
        ("tiles", len(tiles), MOST_TILES),
    ):
        if count > most:
            raise PlanetcraftError(f"there are {count:,} {what}, and the limit is {most:,}")
