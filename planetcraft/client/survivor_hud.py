"""Follows what happens to a survivor, and decides what the HUD says of it just now."""

import math

from planetcraft.client.landmarks import Landmarks
from planetcraft.content.tiles import Textures
from planetcraft.game.constants import TICK
from planetcraft.game.events import SurvivalEvent
from planetcraft.game.items.scope import current_goal
from planetcraft.game.items.stacks import HOTBAR, worn_by
from planetcraft.game.state import GameState, PlayerState
from planetcraft.game.survivor import COUNTDOWN, SLEEP_SECONDS
from planetcraft.ui.style import NIGHT, Color
from planetcraft.ui.survival.goals import GoalText, Named, describe_goal
from planetcraft.ui.survival.items import ItemArt
from planetcraft.ui.survival.meters import meters_of
from planetcraft.ui.survival.status import Banner, GoalCard, Status

# In seconds of the game's own time, so that nothing is missed behind a menu.
_FLASH, _PICKUP, _GOAL_MET, _GOAL_TEXT, _WAKING, _DEATH = 0.5, 3.5, 6.0, 90.0, 1.5, 8.0
_TICKS_A_STATUS, _TICKS_A_CARD = 2, 12
_MOST_PICKUPS = 5
_BLOOD, _FLAME = (214, 28, 40), (255, 122, 30)
_CAUSES = {
    "fall": "You fell too far",
    "fire": "You burned",
    "lava": "You fell into lava",
    "drowning": "You drowned",
    "vacuum": "You ran out of air",
    "cold": "You froze",
    "heat": "The core's heat overcame you",
    "hunger": "You starved",
}


class SurvivorHud:
    def __init__(self, game: GameState, player: PlayerState, named: Named) -> None:
        self._game, self._player, self._named = game, player, named
        self.landmarks = Landmarks(game, player)
        self._last = dict.fromkeys(("hurt", "die", "sleep"), -math.inf)
        self._pickups: dict[str, tuple[int, float]] = {}  # how many, and when the last was
        self._met, self._met_at, self._death = "", game.seconds, ("", False)
        self._graves = len(player.graves)
        self._card, self._card_due = GoalCard(), 0
        self._status: Status | None = None
        self._status_due = 0

    def react(self, event: SurvivalEvent) -> None:
        """To one of this player's."""
        now, self._card_due = self._game.seconds, 0
        self._last[event.action] = now
        match event.action:
            case "pick_up":
                count, when = self._pickups.pop(event.subject, (0, now))
                total = round(event.amount) + count * (now - when < _PICKUP)
                self._pickups = dict(list(self._pickups.items())[1 - _MOST_PICKUPS :])
                self._pickups[event.subject] = total, now
            case "goal":
                goals = self._game.registry.survival.goals
                self._met = next(it.title for it in goals if it.name == event.subject)
                self._met_at = now
            case "die":
                self._death = (
                    _describe_death(event.subject),
                    len(self._player.graves) > self._graves,
                )

    def status(self, textures: Textures) -> Status | None:
        game, player = self._game, self._player
        if player.mode != "survival":
            return None
        if self._status and game.ticks < self._status_due:
            return self._status
        self._graves, self._status_due = len(player.graves), game.ticks + _TICKS_A_STATUS
        if game.ticks >= self._card_due:
            self._card, self._card_due = self._goal_card(), game.ticks + _TICKS_A_CARD
        items, now = game.registry.survival.items, game.seconds
        self._status = Status(
            ItemArt(items, textures),
            tuple(player.slots[: HOTBAR.stop]),
            meters_of(player.vitals, sum(it.armour for it in worn_by(items, player.slots))),
            self._card,
            tuple((item, n) for item, (n, when) in self._pickups.items() if now - when < _PICKUP),
            self._edges(),
            self._veil(),
        )
        return self._status

    def banner(self) -> Banner | None:
        player = self._player
        if player.ride and player.ride.waits:
            pilot = self._game.players.get(player.ride.pilot)
            how = f"{pilot.name} can" if pilot else f"Press {self._named('jump')} to"
            text = f"They use the rocket to climb in. {how} leave now."
            return Banner("Waiting for friends", text, height=0.21)
        if player.ride and player.ride.seconds < COUNTDOWN:
            return Banner(str(math.ceil(COUNTDOWN - player.ride.seconds)), points=56, height=0.21)
        if not self._left("die", _DEATH):
            return None
        cause, has_grave = self._death
        if not (has_grave and player.graves):
            return Banner(cause, "You have lost nothing.")
        way = self.landmarks.way_to(player.graves[-1])
        return Banner(
            cause,
            f"All that you carried is safe in a grave: {way}.\nUse it to take everything back.",
        )

    def _left(self, what: str, seconds: float) -> float:
        """The share of that time that is left since it last happened."""
        return max(1 - (self._game.seconds - self._last[what]) / seconds, 0.0)

    def _edges(self) -> Color:
        flash = math.ceil(8 * self._left("hurt", _FLASH)) * 22
        if self._player.vitals.burning:
            return *_FLAME, 140 + flash // 2
        return *_BLOOD, flash

    def _veil(self) -> Color:
        if asleep := self._player.asleep:
            self._last["sleep"] = self._game.seconds + _TICKS_A_STATUS * TICK
            share = 1.2 * asleep / SLEEP_SECONDS
        else:
            share = max(self._left("sleep", _WAKING), 1.3 * self._left("die", _WAKING))
        return *NIGHT[:3], round(255 * min(share, 1))

    def _goal_card(self) -> GoalCard:
        game, player, age = self._game, self._player, self._game.seconds - self._met_at
        if player.ride:
            return GoalCard()
        text: GoalText | None = None
        if goal := current_goal(game, player):
            text = describe_goal(game, player, goal, self._named)
            # It has been read by now, and the journal and the inventory still have it.
            text = text._replace(text="") if age > _GOAL_TEXT and player.goals_met else text
        return GoalCard(text, self._met * (age < _GOAL_MET), self.landmarks.ways())


def _describe_death(cause: str) -> str:
    name = cause.replace("_", " ")
    killer = f"{'An' if name[:1] in 'aeiou' else 'A'} {name} killed you" if name else "You died"
    return _CAUSES.get(cause, killer)
