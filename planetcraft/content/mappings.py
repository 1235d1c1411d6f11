"""Other tools' names for blocks and tiles, from `assets/foreign.toml`."""

import re
from collections.abc import Mapping
from fnmatch import translate
from functools import lru_cache
from importlib.resources.abc import Traversable
from itertools import chain
from typing import NamedTuple

import numpy as np
from PIL import Image

from planetcraft.content.arrays import Floats, Pixels
from planetcraft.content.blocks import AIR, KEEP
from planetcraft.content.files import Entry, read_toml
from planetcraft.content.tiles import Textures

_STATE = re.compile(r"(?:([^:\[]*):)?([^\[]*)\[?([^\]]*)")
_LONGEST_STATE = 256
_HOME = "minecraft"
# How many units of colour difference one unit of a tile's own pattern counts for.
_PATTERN_COST = 0.5
# No block is more vivid than this. A colour that is would be matched by vividness, not by hue.
_MOST_CHROMA = 60


class _MappingsFile(Entry, frozen=True):
    otherwise: str
    plain: tuple[str, ...]
    colors: dict[str, str]
    fallbacks: tuple[tuple[str, str], ...]
    names: dict[str, str]
    legacy: dict[int, str]
    textures: dict[str, str]
    tinted: tuple[str, ...]


class Match(NamedTuple):
    foreign: str
    name: str
    block: int
    is_exact: bool


class BlockMappings:
    def __init__(self, folder: Traversable, textures: Textures) -> None:
        blocks = textures.blocks
        self._blocks, self._file = blocks, read_toml(folder / "foreign.toml", _MappingsFile)
        self._wools = {theirs: f"{ours}_wool" for ours, theirs in self._file.colors.items()}
        self._states = {ours: f"{theirs}_wool" for theirs, ours in self._wools.items()}
        self._states |= {name: name for name in blocks.names if name not in self._states}
        self._states |= self._file.names
        self._exact = {state.partition("[")[0]: ours for ours, state in self._states.items()}
        self._fallbacks = [
            (re.compile("|".join(map(translate, patterns.split()))), ours)
            for ours, patterns in self._file.fallbacks
        ]
        self._nearest = lru_cache(maxsize=4096)(self._fallback)
        self._plain = [*self._wools.values(), *self._file.plain]
        tiles = _lab(
            textures.pixels[[blocks.table.tiles[blocks.id_of(it), 0] for it in self._plain]]
        )
        self._tones, self._patterns = tiles.mean(axis=(1, 2)), tiles.var(axis=(1, 2)).sum(axis=1)

    def match(self, state: str) -> Match:
        """`state` is like `minecraft:oak_stairs[facing=east]`."""
        found = _STATE.match(state[:_LONGEST_STATE].lower())
        assert found
        domain, name = found[1] or _HOME, found[2]
        if name in ("water", "lava") and re.search(r"\blevel=[1-9]", found[3]):
            name = f"flowing_{name}"
        if name == "structure_void":
            return Match(name, name, KEEP, True)
        ours = self._exact.get(name, "")
        # Nobody could ever take an unbreakable block away again.
        is_exact = bool(ours) and not self._blocks.table.unbreakable[self._blocks.id_of(ours)]
        ours = ours if is_exact else self._nearest(name)
        is_exact = (is_exact and domain == _HOME) or name in ("cave_air", "void_air")
        return Match(f"{domain}:{name}", ours, self._blocks.id_of(ours), is_exact)

    def match_legacy(self, number: int, variant: int) -> Match:
        """By the numbers that blocks had before Minecraft 1.13."""
        names = self._file.legacy.get(number, f"block_{number}").split()
        color = list(self._wools)[variant]
        name = names[variant % len(names)].replace("*", color)
        return self.match(f"{name}[level={variant}]")

    def match_colors(self, colors: Pixels, materials: Mapping[int, str]) -> list[Match]:
        """`materials` names the block for some of them outright."""
        differences = ((self._tones - _lab(colors)[:, None]) ** 2).sum(axis=2)
        nearest = np.argmin(differences + _PATTERN_COST * self._patterns, axis=1)
        names = [materials.get(index) or self._plain[it] for index, it in enumerate(nearest)]
        return [
            Match(f"#{bytes(color).hex()}", name, self._blocks.id_of(name), False)
            for color, name in zip(colors, names, strict=True)
        ]

    def state_of(self, block: int) -> str:
        """A flow becomes air: its source will fill that again."""
        table = self._blocks.table
        flows = table.liquid[block] != AIR and not table.source[block]
        return f"{_HOME}:{self._states[self._blocks.names[AIR if flows else block]]}"

    def textures_of(self, tile: str) -> list[str]:
        """What a tile may be called in a Minecraft resource pack, the newest name first."""
        usual = self._states.get(tile, "").partition("[")[0]
        return self._file.textures.get(tile, usual).split()

    def is_tinted(self, tile: str) -> bool:
        return tile in self._file.tinted

    def _fallback(self, name: str) -> str:
        by_rule = (ours for rule, ours in self._fallbacks if rule.match(name))
        by_color = (ours for color, ours in self._wools.items() if name.startswith(f"{color}_"))
        return next(chain(by_rule, by_color), self._file.otherwise)


def _lab(colors: Pixels) -> Floats:
    """Colours in a space where distance is about what the eye sees."""
    picture = Image.fromarray(np.ascontiguousarray(colors[..., :3]).reshape(1, -1, 3))
    bands = np.stack([np.asarray(band) for band in picture.convert("LAB").split()], axis=-1)
    lab: Floats = bands.reshape(*colors.shape[:-1], 3) * np.array([100 / 255, 1, 1]) - (0, 128, 128)
    chroma = np.linalg.norm(lab[..., 1:], axis=-1, keepdims=True)
    lab[..., 1:] *= _MOST_CHROMA / np.maximum(chroma, _MOST_CHROMA)
    return lab
