"""Opens a survivor's screens: the inventory, the journal and the ending."""

import math
from collections.abc import Callable

from planetcraft.client.display import Display
from planetcraft.client.frontend import Frontend
from planetcraft.client.session import GameSession
from planetcraft.content.survival.items import title_of
from planetcraft.game.commands import CloseInventory
from planetcraft.game.events import SurvivalEvent
from planetcraft.game.items.stacks import CURSOR
from planetcraft.storage.world_list import WorldRequest
from planetcraft.ui.menus.dialogs import Question
from planetcraft.ui.menus.inventory import InventoryMenu
from planetcraft.ui.menus.journal import JournalMenu
from planetcraft.ui.menus.worlds import NewWorld
from planetcraft.ui.survival.items import ItemArt

_SECONDS_TO_ADMIRE = 5.0  # the beacon, before a card covers it
_INVITATION = (
    "Begin with empty hands. Gather, craft and last the nights, then build a rocket and light a"
    " beacon on the moon. A journal teaches one step at a time. It has a world of its own, and"
    " this one stays as it is."
)


class SurvivalScreens:
    def __init__(
        self,
        frontend: Frontend,
        session: GameSession,
        display: Display,
        play: Callable[[WorldRequest], object],
    ) -> None:
        self._frontend, self._session, self._display, self._play = frontend, session, display, play
        self._game, self._player, self._ending_at = session.game, session.player, math.inf
        # The game may have been quit with a stack in mid-air.
        if self._player.slots[CURSOR]:
            session.send(CloseInventory())

    def inventory(self, block: str = "") -> None:
        game, frontend = self._game, self._frontend
        art = ItemArt(game.registry.survival.items, self._display.textures)
        send = self._session.send
        frontend.open(InventoryMenu(game, self._player, art, send, frontend.keys_of, block))

    def journal(self) -> None:
        """For one who has never survived here, it is the way into survival."""
        frontend, player = self._frontend, self._player

        def begin() -> None:
            question.close()
            frontend.open(NewWorld(self._game.registry, self._play, mode="survival"))

        if player.mode == "survival" or player.goals_met:
            frontend.open(JournalMenu(self._game, player, frontend.keys_of))
        else:
            question = Question("Survival", _INVITATION, "Not now", [("New world", begin)])
            question.toggle = "journal"
            frontend.open(question)

    def react(self, event: SurvivalEvent) -> None:
        """To one of this player's."""
        frontend = self._frontend
        self._display.survivor.react(event)
        match event.action:
            case "open" if frontend.menus:
                self._session.send(CloseInventory())
            case "open":
                self.inventory(event.subject)
            case "die":
                frontend.menus[:] = [
                    it for it in frontend.menus if not isinstance(it, InventoryMenu)
                ]
            case "wear_out":
                frontend.tell(f"Your {title_of(event.subject).lower()} has worn out")
            case "ending":
                self._ending_at = self._game.seconds + _SECONDS_TO_ADMIRE

    def show_ending_when_due(self) -> None:
        game = self._game
        if game.seconds < self._ending_at or self._frontend.menus:
            return
        self._ending_at, (hours, minutes) = math.inf, divmod(round(game.seconds / 60), 60)
        where = "on the moon, for all at home to see" if game.orbit else "over all the land"
        text = (
            f"From empty hands to a light {where}, in {f'{hours} h ' * bool(hours)}{minutes} min."
            " That is the last page of the journal. The world is still yours, to build in and to"
            " wander. Thank you for playing."
        )
        self._frontend.open(Question("The beacon is lit", text, "Play on"))
