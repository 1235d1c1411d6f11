"""Those who have joined over the network. A name belongs to the key that first used it."""

from typing import Annotated

from msgspec import Meta, Struct

from planetcraft.errors import PlanetcraftError
from planetcraft.game.constants import Role
from planetcraft.names import folded


class Member(Struct):
    """Saves hold its fields under these names."""

    name: str
    key: Annotated[str, Meta(max_length=64)]
    """Public, in hexadecimal."""
    role: Role = "builder"
    is_banned: bool = False


class Members:
    def __init__(self) -> None:
        self.by_name: dict[str, Member] = {}
        """By the folded name."""
        self.invites = 0
        """How many have been cancelled. The secret is worked out from it, and is not saved."""
        self.world_id = ""
        """Or two worlds of one host would have the same invite."""

    def find(self, name: str) -> Member | None:
        return self.by_name.get(folded(name))

    def named(self, name: str) -> Member:
        if not (member := self.find(name)):
            raise PlanetcraftError(f"nobody named {name!r} has joined this world")
        return member

    def enrol(self, name: str, key: str) -> Member:
        """A further name of one key has the least role of its others."""
        is_visitor = any(it.role == "visitor" for it in self.of_key(key))
        new = Member(name, key, "visitor" if is_visitor else "builder")
        return self.by_name.setdefault(folded(name), new)

    def of_key(self, key: str) -> list[Member]:
        return [it for it in self.by_name.values() if it.key == key]
