"""What a block, an animal or a chest gives, by chance."""

from typing import Annotated

from msgspec import Meta

from planetcraft.content.files import Entry

_Count = Annotated[int, Meta(ge=1, le=64)]


class Yield(Entry, frozen=True):
    item: str
    count: tuple[_Count, _Count] = (1, 1)
    chance: Annotated[float, Meta(gt=0, le=1)] = 1.0
    without: str = ""

    def __post_init__(self) -> None:
        if self.count[0] > self.count[1]:
            raise ValueError("`count` must run from least to most")
