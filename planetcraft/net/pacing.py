"""How fast things may come, and how long they wait to be evened out."""

import math
import time
from typing import get_args

from planetcraft.game import commands as c
from planetcraft.net.protocol import HoldClipboard, Input, Model

POINTS_A_SECOND, MOST_POINTS = 600, 4000
_CELLS_A_POINT = 5000
_WINDOW = 120  # ticks


_POINTS: dict[type, int] = {
    kind: points
    for points, kinds in (
        (1, c.MotionCommand | None),
        (20, c.TurnModel | c.Mirror | HoldClipboard),
        (100, c.SocialCommand | c.OwnerCommand | c.ToolCommand | c.Craft | Model),
        (200, c.Teleport | c.Travel | c.Who | c.Rollback),
    )
    for kind in get_args(kinds)
}


def cost_of(sent: Input, clipboard_cells: int) -> int:
    """In points, by the work that it can make, or the nuisance."""
    if (points := _POINTS.get(type(sent), 5)) < 20:
        return points
    if isinstance(sent, c.Craft) and sent.times == 1:
        return 10
    if isinstance(sent, Model):
        return points + math.prod(sent.extent) // _CELLS_A_POINT
    is_of_clipboard = isinstance(sent, c.TurnModel | c.Mirror | HoldClipboard)
    return points + is_of_clipboard * clipboard_cells // _CELLS_A_POINT


class Allowance:
    """A token bucket."""

    def __init__(self, most: float, a_second: float) -> None:
        self._most, self._rate, self._left, self._at = most, a_second, most, time.monotonic()

    def spend(self, points: float) -> bool:
        """Return whether there were so many. If not, none are spent."""
        now = time.monotonic()
        self._left, self._at = min(self._left + (now - self._at) * self._rate, self._most), now
        is_allowed = points <= self._left
        self._left -= points * is_allowed
        return is_allowed


class JitterBuffer:
    """Keeps a queue of ticks as long as its recent delays have needed, and no longer."""

    def __init__(self) -> None:
        self._least, self._seen, self._spare = math.inf, 0, 0.0

    def should_hurry(self, waiting: int) -> bool:
        """Call it once a tick, with how many ticks are ready."""
        self._least, self._seen = min(self._least, waiting), self._seen + 1
        if self._seen == _WINDOW:
            self._spare, self._least, self._seen = self._least - 2, math.inf, 0
        # Now and then, so that catching up is not seen.
        hurries = self._spare > 0 and waiting > 2 and (self._seen % 8 == 0 or self._spare > 15)
        self._spare -= hurries
        return hurries
