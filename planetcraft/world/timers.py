"""The cells that are to be looked at again at some later tick."""

import heapq

from planetcraft.planet.lattice import Cell


class Timers:
    def __init__(self) -> None:
        self.due: dict[Cell, int] = {}
        self._heap: list[tuple[int, Cell]] = []

    def set(self, cell: Cell, tick: int) -> None:
        """It takes the place of any that the cell has."""
        self.due[cell] = tick
        heapq.heappush(self._heap, (tick, cell))

    def next_due(self, now: int) -> Cell | None:
        while self._heap and self._heap[0][0] <= now:
            tick, cell = heapq.heappop(self._heap)
            if self.due.get(cell) == tick:
                del self.due[cell]
                return cell
        return None
