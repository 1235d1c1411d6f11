"""Moving stacks about, between a player's slots and those of the container that they have open."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from planetcraft.content.survival.items import WORN_ON
from planetcraft.errors import PlanetcraftError
from planetcraft.game import aim
from planetcraft.game import commands as c
from planetcraft.game.game import Game
from planetcraft.game.items.containers import contents_at
from planetcraft.game.items.stacks import (
    CURSOR,
    HOTBAR,
    OWN_SLOTS,
    PACK,
    WORN,
    Stack,
    insert,
)
from planetcraft.game.players.player import Player
from planetcraft.game.survival import drops
from planetcraft.game.survivor import Place
from planetcraft.planet.lattice import Cell, center_of, has_cell, scale_at


class SlotView:
    """A copy of a player's slots, followed by those of some containers."""

    def __init__(self, game: Game, player: Player, cells: Sequence[Cell]) -> None:
        catalog, chunks = game.registry.survival, player.body.chunks
        self._items = catalog.items
        self.contents = [contents_at(game, chunks, it) for it in cells]
        self.slots = [*player.slots, *(it for held in self.contents for it in held.slots)]
        self.container = range(OWN_SLOTS, len(self.slots))
        self._use = catalog.rules[chunks.block(cells[0])].use if cells else None

    def checked(self, slot: int) -> int:
        if not 0 <= slot < len(self.slots):
            raise PlanetcraftError(f"there is no slot {slot}")
        return slot

    def accepts(self, slot: int, stack: Stack | None) -> bool:
        if stack and slot in WORN:
            return self._items[stack.item].worn == WORN_ON[slot - WORN.start]
        if stack and slot in self.container and self._use != "container":
            return self._use == "furnace" and self._items[stack.item].fuel > 0
        return True

    def move(self, source: int, goals: Sequence[int], most: float = math.inf) -> int:
        """Return how many have moved."""
        if not (stack := self.slots[source]) or not (part := stack.of(int(min(stack.count, most)))):
            return 0
        goals = [it for it in goals if it != source and self.accepts(it, stack)]
        left = insert(self._items, self.slots, goals, part)
        moved = part.count - (left.count if left else 0)
        self.slots[source] = stack.of(stack.count - moved)
        return moved

    def swap(self, first: int, second: int) -> None:
        slots = self.slots
        if self.accepts(first, slots[second]) and self.accepts(second, slots[first]):
            slots[first], slots[second] = slots[second], slots[first]

    def click(self, slot: int, splits: bool) -> None:
        there, held = self.slots[slot], self.slots[CURSOR]
        if there and not held:
            self.move(slot, [CURSOR], math.ceil(there.count / 2) if splits else math.inf)
        elif not self.move(CURSOR, [slot], 1 if splits else math.inf):
            self.swap(slot, CURSOR)

    def quick_move(self, slot: int) -> None:
        if slot not in PACK:
            self.move(slot, PACK)
        elif not (self.move(slot, self.container) or self.container or self.move(slot, WORN)):
            self.move(slot, PACK[HOTBAR.stop :] if slot in HOTBAR else HOTBAR)

    def spread(self, goals: Sequence[int], one_each: bool) -> None:
        if held := self.slots[CURSOR]:
            goals = [it for it in dict.fromkeys(goals) if it != CURSOR and self.accepts(it, held)]
            goals = [it for it in goals if not (there := self.slots[it]) or there.matches(held)]
            for goal in goals:
                self.move(CURSOR, [goal], 1 if one_each else max(held.count // len(goals), 1))

    def gather(self) -> None:
        """From the smallest stacks first."""
        if self.slots[CURSOR]:
            filled = (
                (stack.count, it) for it in (*self.container, *PACK) if (stack := self.slots[it])
            )
            for _, slot in sorted(filled):
                self.move(slot, [CURSOR])

    def sort(self, where: range) -> None:
        stacks = [stack for it in where if (stack := self.slots[it])]
        order = {name: number for number, name in enumerate(self._items)}
        stacks.sort(key=lambda it: (self._items.is_block(it.item), order.get(it.item, 0), it.wear))
        slots: list[Stack | None] = [None] * len(where)
        # A stack from a save may be larger than this content allows, and then need more slots.
        if not any(insert(self._items, slots, range(len(slots)), it) for it in stacks):
            self.slots[where.start : where.stop] = slots


@contextmanager
def rearranging(game: Game, player: Player, cells: Sequence[Cell]) -> Iterator[SlotView]:
    """Both sides are written together, or neither is."""
    yield (view := SlotView(game, player, cells))
    player.slots, start = view.slots[:OWN_SLOTS], OWN_SLOTS
    for cell, contents in zip(cells, view.contents, strict=True):
        contents.slots = view.slots[start : (start := start + len(contents.slots))]
        player.body.chunks.set_data(cell, contents.encoded())


def can_open(game: Game, player: Player, cell: Cell) -> bool:
    body = player.body
    if not has_cell(body.lattice, cell):
        return False
    apart = math.dist(center_of(body.lattice, cell), player.gaze().eye)
    if apart > (aim.REACH + 1.5) * scale_at(body.lattice, cell.layer):
        return False
    rule = game.registry.survival.rules[body.chunks.block(cell)]
    # A grave with no data is an ornament.
    return bool(rule.slots) and (rule.use != "grave" or bool(body.chunks.block_data(cell)))


def check_may_open(player: Player, cell: Cell) -> None:
    """One's own grave is one's own, wherever it is."""
    if Place(player.body.name, cell) not in player.graves:
        player.history.check(player.body, [cell])


def shut_if_gone(game: Game, player: Player) -> None:
    if not all(can_open(game, player, it) for it in player.opened):
        player.opened = ()


def rearrange(game: Game, player: Player, command: c.SlotCommand | c.DropItem) -> None:
    shut_if_gone(game, player)
    with rearranging(game, player, player.opened) as view:
        match command:
            case c.ClickSlot(slot, splits):
                view.click(view.checked(slot), splits)
            case c.QuickMove(slot):
                view.quick_move(view.checked(slot))
            case c.SpreadStack(slots, one_each):
                view.spread([view.checked(it) for it in slots], one_each)
            case c.GatherStack():
                view.gather()
            case c.SwapSlots(first, second):
                view.swap(view.checked(first), view.checked(second))
            case c.SortSlots(container):
                view.sort(view.container if container else PACK[HOTBAR.stop :])
            case c.DropItem(slot, whole):
                slot = player.slot if slot is None else view.checked(slot)
                if player.ride:
                    raise PlanetcraftError("nothing can be thrown from a rocket")
                if stack := view.slots[slot]:
                    count = stack.count if whole else 1
                    drops.throw(game, player, Stack(stack.item, count, stack.wear))
                    view.slots[slot] = stack.of(stack.count - count)


def transfer(game: Game, player: Player, command: c.Transfer) -> None:
    if not can_open(game, player, command.cell):
        raise PlanetcraftError("there is no container in reach there")
    check_may_open(player, command.cell)
    with rearranging(game, player, [command.cell]) as view:
        sources, goals = (PACK, view.container) if command.stores else (view.container, PACK)
        left = command.count
        for slot in reversed(sources):
            if (stack := view.slots[slot]) and stack.item == command.item:
                left -= view.move(slot, goals, left)


def close(game: Game, player: Player) -> None:
    """In flight, a stack that there is no room for stays on the cursor."""
    player.opened = ()
    with rearranging(game, player, ()) as view:
        view.move(CURSOR, PACK)
    if (stack := player.slots[CURSOR]) and not player.ride:
        drops.throw(game, player, stack)
        player.slots[CURSOR] = None


def hold(player: Player, item: str) -> None:
    """From the pack it goes to an empty slot of the hotbar, or else to the one in hand."""
    slots = player.slots
    found = next((it for it in (player.slot, *PACK) if (s := slots[it]) and s.item == item), None)
    if found is None:
        return
    goal = found if found in HOTBAR else next((it for it in HOTBAR if not slots[it]), player.slot)
    slots[goal], slots[found], player.slot = slots[found], slots[goal], goal
