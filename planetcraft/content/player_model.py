"""How a player looks: `player.toml`, whose header explains each key."""

from importlib.resources.abc import Traversable
from typing import Annotated, Literal

from msgspec import Meta

from planetcraft.content.entities import Part, Point
from planetcraft.content.files import Entry, read_toml

Limb = Literal["trunk", "head", "arm", "leg"]


class LimbPart(Part, frozen=True):
    limb: Limb = "trunk"


class Outfit(Entry, frozen=True):
    items: dict[str, str]
    parts: tuple[LimbPart, ...]


class Joints(Entry, frozen=True):
    neck: Point
    shoulder: Point
    hip: Point
    hand: Point


class PlayerModel(Entry, frozen=True):
    shirts: Annotated[tuple[str, ...], Meta(min_length=1)]
    joints: Joints
    parts: tuple[LimbPart, ...]
    outfits: dict[str, Outfit]


def read_player_model(folder: Traversable) -> PlayerModel:
    return read_toml(folder / "player.toml", PlayerModel)
