"""What has been said, and how much of it still shows."""

import math
import time
from collections import deque
from collections.abc import Callable

from planetcraft.game.events import ChatLine
from planetcraft.game.state import GameState, PlayerState
from planetcraft.names import plain_text
from planetcraft.scene.models.avatar import shirt_color
from planetcraft.ui.chat import ChatEntry
from planetcraft.ui.style import ACCENT, FADE_STEPS, legible

_MOST_KEPT, _MOST_SHOWN = 200, 8
_SHOWN_SECONDS, _FADE_SECONDS = 12.0, 1.5


class ChatLog:
    def __init__(
        self, game: GameState, player: PlayerState, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._game, self._player, self._clock = game, player, clock
        self.entries = deque[ChatEntry](maxlen=_MOST_KEPT)
        self._recent = deque[tuple[ChatEntry, float]](maxlen=_MOST_SHOWN)

    def hear(self, line: ChatLine, own_name: str = "") -> None:
        """`own_name` is what others call this player, who on a host's machine has another."""
        players = {it.name: it for it in self._game.players.values()} | {own_name: self._player}
        speaker = players.get(line.name)
        color = legible(shirt_color(self._game.registry, speaker.id)) if speaker else ACCENT
        self._add(ChatEntry(line.text, line.name, color))

    def note(self, text: str) -> None:
        """For this player alone."""
        for line in text.splitlines():
            self._add(ChatEntry(plain_text(line)))

    def fading(self) -> tuple[ChatEntry, ...]:
        recent, shown = self._recent, []
        for entry, since in list(recent) if recent else ():
            left = min((since + _SHOWN_SECONDS - self._clock()) / _FADE_SECONDS, 1.0)
            if left > 0:
                shown.append(entry._replace(opacity=math.ceil(FADE_STEPS * left)))
            else:
                recent.popleft()
        return tuple(shown)

    def _add(self, entry: ChatEntry) -> None:
        self.entries.append(entry)
        self._recent.append((entry, self._clock()))
