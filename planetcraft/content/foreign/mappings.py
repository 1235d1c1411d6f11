"""Between Minecraft's states and ours, in both directions."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase, translate
from functools import cached_property, lru_cache
from importlib.resources.abc import Traversable
from typing import NamedTuple

import numpy as np

from planetcraft.content.arrays import Pixels
from planetcraft.content.blocks.shapes import NO_POST, STAIR_CORNERS, TALL, facing_of
from planetcraft.content.blocks.tables import AIR, CUBE, KEEP
from planetcraft.content.files import Entry, read_toml
from planetcraft.content.foreign.colors import chroma, nearest_tiles
from planetcraft.content.foreign.legacy import LegacyBlocks
from planetcraft.content.foreign.luanti import LuantiNodes
from planetcraft.content.foreign.states import (
    HOME,
    ForeignState,
    parse_properties,
    parse_state,
    respelt,
)
from planetcraft.content.sides import OPPOSITE
from planetcraft.content.tiles import Textures

_Rules = tuple[tuple[str, str], ...]
_COMPASS = "east", "north", "west", "south"
_LEAST_TINT = 0.06


class _MinecraftFile(Entry, frozen=True):
    colors: tuple[str, ...]
    spellings: _Rules
    rewrites: _Rules
    endings: _Rules
    otherwise: str
    fallbacks: _Rules
    unlit: tuple[str, str]
    dry: str
    plain: tuple[str, ...]
    tinted: tuple[str, ...]
    backed: tuple[str, ...]
    texture_spellings: _Rules
    renamed: dict[str, str]
    names: dict[str, str]
    stand_ins: dict[str, str]
    extras: dict[str, str]
    properties: dict[str, dict[str, dict[str, str]]]
    textures: dict[str, str]


class Match(NamedTuple):
    foreign: str
    name: str
    block: int
    is_exact: bool


class BlockMappings:
    def __init__(self, folder: Traversable, textures: Textures) -> None:
        self.blocks, self._textures, self._folder = textures.blocks, textures, folder
        file = self._file = read_toml(folder / "minecraft.toml", _MinecraftFile)
        # Nobody could ever take an unbreakable block away again.
        names = ["air", *(it.name for it in self.blocks.listed.blocks if not it.unbreakable)]
        self._exact = {
            self._their_name(it): self.blocks.id_of(it) for it in names if it not in file.stand_ins
        }
        self._fallbacks = [
            (re.compile("|".join(map(translate, patterns.split()))), self.blocks.id_of(ours))
            for ours, patterns in file.fallbacks
        ]
        self._nearest = lru_cache(maxsize=4096)(self._find_nearest)
        self._properties = lru_cache(maxsize=None)(self._their_properties)

    @cached_property
    def legacy(self) -> LegacyBlocks:
        return LegacyBlocks(self._folder, self._file.colors)

    @cached_property
    def luanti(self) -> LuantiNodes:
        return LuantiNodes(self._folder)

    def match(self, foreign: ForeignState) -> Match:
        name, given = self._file.renamed.get(foreign.name, foreign.name), dict(foreign.properties)
        if name in ("water", "lava") and given.get("level", "0") != "0":
            name = f"flowing_{name}"
        if name == "structure_void":
            return Match(name, name, KEEP, True)
        if given.get("rotation", "").isdecimal():
            quarters = (int(given["rotation"]) + 2) // 4 % 4
            given |= {"rotation": str(4 * quarters), "facing": _COMPASS[3 - quarters]}
        block = self._exact.get(name, self._nearest(name))
        state = self._lying(self._by_properties(name, given) if block is None else block, given)
        if (
            given.get("lit", given.get("powered")) == "false"
            and name not in self._exact
            and self.blocks.table.light[state]
        ):
            unlit = self._file.unlit[int(self.blocks.table.shape[state] != CUBE)]
            state = self._lying(self.blocks.id_of(unlit), given)
        if given.get("waterlogged") == "false" and self.blocks.table.liquid[state]:
            state = self.blocks.id_of(self._file.dry)
        if state == AIR and given.get("waterlogged") == "true":
            state = self.blocks.id_of("water")
        is_exact = (
            foreign.domain == HOME and self._exact.get(name) == self.blocks.rules.block[state]
        )
        described = f"{foreign.domain}:{name if name.startswith('flowing_') else foreign.name}"
        return Match(described, self.blocks.names[state], state, bool(is_exact))

    def match_colors(self, colors: Pixels, materials: Mapping[int, str]) -> list[Match]:
        """`materials` names the block for some of them outright. Glass takes its colour."""
        plain = self._like(colors, self._named(*self._file.plain))
        stained = self._like(colors, self._named("*_stained_glass"))
        matches = []
        for index, (color, tint) in enumerate(zip(colors, chroma(colors), strict=True)):
            material = materials.get(index)
            block = self.blocks.id_of(material) if material else plain[index]
            block = stained[index] if material == "glass" and tint > _LEAST_TINT else block
            matches.append(Match(f"#{bytes(color).hex()}", self.blocks.names[block], block, False))
        return matches

    def state_of(self, state: int, form: int = 0) -> ForeignState:
        """A flow becomes air: its source will fill that again."""
        blocks, joins = self.blocks, self.blocks.shape(state).entry.joins
        if blocks.table.liquid[state] != AIR and not blocks.rules.source[state]:
            state = AIR
        if joins == "lean" and form and (on_wall := blocks.entries[state].on_wall):
            state = blocks.changed(blocks.id_of(on_wall), facing=form - 1)
        found = parse_state(self._their_name(blocks.names[state]))
        for pattern, extra in self._file.extras.items():
            extras = parse_properties(extra * fnmatchcase(found.name, pattern))
            found = found.with_more({**extras, **found.properties})
        return found.with_more({**self._properties(state), **_joined(joins, form)})

    def textures_of(self, tile: str) -> list[str]:
        """What a tile may be called in a Minecraft resource pack, the newest name first."""
        usual = respelt(self._their_name(tile), self._file.texture_spellings)
        return self._file.textures.get(tile, usual).split()

    def is_tinted(self, tile: str) -> bool:
        return tile in self._file.tinted

    def _their_name(self, ours: str) -> str:
        file = self._file
        return file.names.get(ours) or file.stand_ins.get(ours) or respelt(ours, file.spellings)

    def _their_properties(self, state: int) -> Mapping[str, str]:
        entry, tables, values = (
            self.blocks.entries[state],
            self._file.properties,
            dict(self.blocks.values(state)),
        )
        own = tables.get(entry.shape, {}) | tables.get(entry.name, {})
        if (
            entry.shape in self._file.backed
            and "facing" not in own
            and values.get("tilt", "level") == "level"
        ):
            values["facing"] = OPPOSITE[facing_of(values)]
        words, found = tables["any"] | own, dict[str, str]()
        for key, value in values.items():
            text = str(value).lower()
            found |= parse_properties(words.get(key, {}).get(text, f"{key}={text}"))
        return found

    def _lying(self, block: int, given: Mapping[str, str]) -> int:
        """The state of a block whose export would agree best with those properties."""

        def agreement(state: int) -> int:
            ours = self._properties(state)
            return sum(1 if given[key] == ours[key] else -1 for key in ours.keys() & given.keys())

        return max(range(block, block + len(self.blocks.shape(block).variants)), key=agreement)

    def _find_nearest(self, name: str) -> int | None:
        if name in self._exact:
            return self._exact[name]
        for rule in self._file.rewrites:
            if (rewritten := respelt(name, [rule])) != name:
                return self._nearest(rewritten)
        if name.startswith("potted_"):
            plant = self.blocks.names[self._nearest(name.removeprefix("potted_")) or AIR]
            return self.blocks.member(plant, "potted") or self.blocks.member("fern", "potted")
        for ending, shape in self._file.endings:
            if name.endswith(f"_{ending}"):
                return self._in_shape(name.removesuffix(f"_{ending}"), shape)
        by_rule = (ours for rule, ours in self._fallbacks if rule.match(name))
        color = next((it for it in self._file.colors if name.startswith(f"{it}_")), "")
        return next(by_rule, self._exact.get(f"{color}_concrete"))

    def _in_shape(self, stem: str, shape: str) -> int:
        names = (f"{stem}{ending}" for ending in ("", "s", "_planks", "_block", "_wool"))
        material = next(filter(None, map(self._exact.get, names)), None) or self._nearest(stem)
        material = material or self.blocks.id_of(self._file.otherwise)
        if member := self.blocks.member(self.blocks.names[material], shape):
            return member
        shaped = [
            self.blocks.id_of(it.name) for it in self.blocks.listed.blocks if it.shape == shape
        ]
        return self._like(self._textures.colors[material, :1], shaped)[0]

    def _by_properties(self, name: str, given: Mapping[str, str]) -> int:
        """A mod's block shows its shape by what it can differ in."""
        if given.get("shape") in STAIR_CORNERS and "half" in given:
            return self._in_shape(name, "stairs")
        return AIR if "waterlogged" in given else self.blocks.id_of(self._file.otherwise)

    def _named(self, *patterns: str) -> list[int]:
        names = self.blocks.names
        return [
            it
            for it in self.blocks.placeable
            if any(fnmatchcase(names[it], each) for each in patterns)
        ]

    def _like(self, colors: Pixels, states: list[int]) -> list[int]:
        tiles = self._textures.pixels[self.blocks.table.tiles[states, 0]]
        return np.take(states, nearest_tiles(tiles, colors)).tolist()


def _joined(joins: str, form: int) -> dict[str, str]:
    """What Minecraft stores of a block's neighbours."""
    if joins == "stairs":
        return {"shape": STAIR_CORNERS[form]}
    words = ("none", "tall" if form & TALL else "low") if joins == "wall" else ("false", "true")
    arms = {way: words[form >> wall & 1] for wall, way in enumerate(_COMPASS)}
    post = {"up": str(not form & NO_POST).lower()} if joins == "wall" else {}
    return arms | post if joins in ("fence", "pane", "wall") else {}
