"""Gives each mesh a row in the arrays that culling and the shaders read."""

from heapq import heappop, heappush
from typing import Generic, TypeVar

import numpy as np

_Key = TypeVar("_Key")
_Arrays = TypeVar("_Arrays", bound=tuple[object, ...])
FIRST_CAPACITY = 512


class Slots(dict[_Key, int], Generic[_Key]):
    """The lowest that is free is given first, which keeps the tables on the GPU short."""

    def __init__(self) -> None:
        self._free: list[int] = []

    def admit(self, key: _Key) -> int:
        slot = self[key] = heappop(self._free) if self._free else len(self)
        return slot

    def release(self, key: _Key) -> int:
        heappush(self._free, slot := self.pop(key))
        return slot


def doubled(arrays: _Arrays) -> _Arrays:
    """A named tuple of arrays, with as many rows of zeros again."""
    return type(arrays)(*(np.concatenate([it, np.zeros_like(it)]) for it in arrays))
