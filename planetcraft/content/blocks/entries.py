"""Reads `assets/blocks.toml`, and writes out its templates and families in full."""

from collections.abc import Iterator, Mapping
from importlib.resources.abc import Traversable
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, field

from planetcraft.content.files import Entry, read_toml
from planetcraft.errors import PlanetcraftError

MAX_LIGHT = 15
Surface = Literal["opaque", "cutout", "translucent"]
SKINS = "tile", "front", "bottom", "top"
_INHERITED = "top", "bottom", "sound", "category", "twin", "words"
_Row = dict[str, Any]


class Block(Entry, frozen=True):
    """One entry of the file, whose header explains each key."""

    name: Annotated[str, Meta(pattern=r"^(\w{1,24}:)?\w{1,48}\Z")]
    shape: str = "cube"
    surface: Surface = "opaque"
    tile: str | None = None
    top: str | None = None
    bottom: str | None = None
    front: str | None = None
    lit: str | None = None
    light: Annotated[int, Meta(ge=0, le=MAX_LIGHT)] = 0
    shades: bool = False
    tints: bool = False
    shuffled: bool = False
    sways: bool = False
    foliage: bool = False
    turf: bool = False
    falls: bool = False
    support: Literal["none", "floor", "floor_or_wall", "back"] = "none"
    stacks: bool = False
    replaceable: bool = False
    burns: bool = False
    stands_in: str | None = None
    spread: Annotated[int, Meta(ge=0, le=15)] = 0
    pace: Annotated[float, Meta(ge=0.05, le=60)] = 0.25
    swim_speed: Annotated[float, Meta(gt=0, le=4)] = 1.0
    renews: bool = False
    hardens: str | None = None
    freezes: str | None = None
    sound: str = "stone"
    unbreakable: bool = False
    category: str = ""
    words: str = ""
    item: str | None = None
    on_wall: str | None = None
    material: str | None = None

    @property
    def dries(self) -> bool:
        """Whether the green in its tiles follows the land's dryness."""
        return self.foliage or self.turf

    def skins(self, is_lit: bool = False) -> tuple[str, ...]:
        """Its tiles, in the order of `SKINS`."""
        wall, lit = self.tile or self.name.replace(":", "."), is_lit and self.lit
        if lit and not self.front:
            return (lit,) * len(SKINS)
        return wall, lit or self.front or wall, self.bottom or self.top or wall, self.top or wall


class _BlockFile(Entry, frozen=True):
    block: tuple[_Row, ...]
    lists: dict[str, tuple[str, ...]] = field(default_factory=dict)
    families: dict[str, tuple[str, ...]] = field(default_factory=dict)
    members: dict[str, _Row] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    synonyms: dict[str, str] = field(default_factory=dict)


class BlockList(NamedTuple):
    blocks: tuple[Block, ...]
    aliases: Mapping[str, str]
    synonyms: Mapping[str, str]


def read_block_list(folder: Traversable) -> BlockList:
    file = read_toml(folder / "blocks.toml", _BlockFile)
    return BlockList(tuple(map(_checked, _rows(file))), file.aliases, file.synonyms)


def _rows(file: _BlockFile) -> Iterator[_Row]:
    heading: _Row = {}
    for listed in file.block:
        if listed.keys() == {"category"}:
            heading = listed
            continue
        each = listed.pop("each", None)
        for word in _named(file.lists, each, "list") if each else [""]:
            for row in _with_family(file, heading | _filled(listed, word)):
                twin = row.pop("twin", None)
                yield row
                if twin:
                    name = _checked(row).name
                    yield {"tile": name, "item": name, **row, "name": f"{twin}{name}"}


def _with_family(file: _BlockFile, row: _Row) -> list[_Row]:
    family, name = row.pop("family", None), row.get("name")
    stem, shared = row.pop("stem", name), {key: row[key] for key in _INHERITED if key in row}
    shared |= {"tile": row.get("tile", name), "material": name}
    return [row] + [
        {"name": f"{stem}_{it}", "shape": it}
        | shared
        | _filled(_named(file.members, it, "member"), stem)
        for it in (_named(file.families, family, "family") if family else ())
    ]


def _filled(row: _Row, word: object) -> _Row:
    return {
        key: it.replace("{}", str(word)) if isinstance(it, str) else it for key, it in row.items()
    }


def _named(table: Mapping[str, Any], name: object, kind: str) -> Any:
    if not (isinstance(name, str) and name in table):
        raise PlanetcraftError(f"blocks.toml has no {kind} named {name!r}")
    return table[name]


def _checked(row: _Row) -> Block:
    try:
        return msgspec.convert(row, Block)
    except msgspec.MsgspecError as error:
        raise PlanetcraftError(f"cannot use {row.get('name')!r} in blocks.toml: {error}") from error
