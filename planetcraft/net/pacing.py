"""How fast things may come, and how long they wait to be evened out."""

import math
import time

from planetcraft.game import commands as c
from planetcraft.net.protocol import HoldClipboard, Input, Model

POINTS_A_SECOND, MOST_POINTS = 600, 4000
_CELLS_A_POINT = 5000
_WINDOW = 120  # ticks


def cost_of(sent: Input, clipboard_cells: int) -> int:
    """In points, by the work that it can make, or the nuisance."""
    if isinstance(sent, Model):
        return 100 + math.prod(sent.extent) // _CELLS_A_POINT
    if isinstance(sent, c.TurnModel | c.Mirror | HoldClipboard):
        return 20 + clipboard_cells // _CELLS_A_POINT
    if isinstance(sent, c.Teleport | c.Travel | c.Who | c.Rollback):
        return 200
    if isinstance(sent, c.SocialCommand | c.OwnerCommand | c.ToolCommand):
        return 100
    if isinstance(sent, c.Craft):
        return 10 if sent.times == 1 else 100
    return 1 if isinstance(sent, c.MotionCommand | None) else 5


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
