"""Stacks of items, and the lists of slots that hold them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from planetcraft.content.survival.items import LARGEST_STACK, WORN_ON, Item, Items
from planetcraft.content.yields import Yield
from planetcraft.game.constants import HOTBAR_SLOTS
from planetcraft.planet.noise import HashRandom

# A player's slots. Those of the container that they have open follow, from `OWN_SLOTS`.
HOTBAR, PACK = range(HOTBAR_SLOTS), range(36)
WORN = range(PACK.stop, PACK.stop + len(WORN_ON))
CURSOR = WORN.stop
"""It holds what is being moved."""
OWN_SLOTS = CURSOR + 1


class Stack(Struct, frozen=True, array_like=True):
    """Saves hold its fields in this order."""

    item: Annotated[str, Meta(max_length=73)]
    count: Annotated[int, Meta(ge=1, le=LARGEST_STACK)] = 1
    wear: Annotated[int, Meta(ge=0, lt=2**16)] = 0

    def of(self, count: int) -> "Stack | None":
        return Stack(self.item, count, self.wear) if count > 0 else None

    def matches(self, other: "Stack") -> bool:
        return (self.item, self.wear) == (other.item, other.wear)


Slots = list[Stack | None]


def counts_in(slots: Iterable[Stack | None]) -> Counter[str]:
    counts = Counter[str]()
    for stack in filter(None, slots):
        counts[stack.item] += stack.count
    return counts


def worn_by(items: Items, slots: Sequence[Stack | None]) -> list[Item]:
    return [items[it.item] for it in slots[WORN.start : WORN.stop] if it]


def insert(items: Items, slots: Slots, where: Sequence[int], stack: Stack) -> Stack | None:
    """Onto its like first, and then into empty slots. Return what there was no room for."""
    left, limit = stack.count, items[stack.item].stack
    for index in sorted(where, key=lambda it: slots[it] is None):
        there = slots[index]
        if left and (there is None or there.matches(stack)):
            count = there.count if there else 0
            moved = min(left, max(limit - count, 0))
            slots[index], left = stack.of(count + moved), left - moved
    return stack.of(left)


def remove(slots: Slots, where: Sequence[int], item: str, count: int) -> int:
    """From the last slot, which spares the hotbar. Return how many there were to take."""
    left = count
    for index in reversed(where):
        if left and (there := slots[index]) and there.item == item:
            slots[index], left = there.of(there.count - left), max(left - there.count, 0)
    return count - left


def stacks_of(items: Items, item: str, count: int) -> list[Stack]:
    limit = items[item].stack
    return [Stack(item, min(left, limit)) for left in range(count, 0, -limit)]


def rolled(items: Items, yields: Iterable[Yield], random: HashRandom) -> list[Stack]:
    return [
        stack
        for it in yields
        if random.roll() < it.chance
        for stack in stacks_of(items, it.item, random.choice(range(it.count[0], it.count[1] + 1)))
    ]
