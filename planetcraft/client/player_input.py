"""Turns what a player presses and holds into commands."""

from dataclasses import replace

from planetcraft.client.bindings import Bindings, Intent
from planetcraft.client.rider_view import RiderView
from planetcraft.client.session import GameSession
from planetcraft.game import aim
from planetcraft.game import commands as c
from planetcraft.game.controls import Controls
from planetcraft.game.space import is_in_space


class PlayerInput:
    def __init__(self, session: GameSession, bindings: Bindings) -> None:
        self._session, self._bindings, self._controls = session, bindings, Controls()
        self._placing = ""  # the item that a survivor's held button goes on putting down
        self._rider_view = RiderView(session.game, session.player)

    def act(self, action: str) -> bool:
        """Return whether the action was one for the game's rules."""
        player = self._session.player
        holds_model, is_survivor = player.selection.holds_model, player.mode == "survival"
        if holds_model and action in ("break", "place"):
            self._bindings.stop_repeating()
        if action == "place" and is_survivor:
            self._placing = self._item_to_place()
        if not (command := _command_for(action, self._session.game.progress, holds_model)):
            return False
        if isinstance(command, c.CreativeCommand):
            applies = not (is_survivor or player.ride)
        elif isinstance(command, c.Attack):
            applies = not is_survivor  # whose blows come of the controls
        else:
            applies = is_survivor or not isinstance(command, c.DropItem)
        if applies:
            self._session.send(command)
        return True

    def may_repeat(self, action: str) -> bool:
        """A survivor's held button lays a row of one block. It never eats, pours or opens."""
        if action != "place" or self._session.player.mode != "survival":
            return True
        return bool(self._placing) and self._placing == self._item_to_place()

    def hold(self, intent: Intent, notches: int) -> None:
        send = self._session.send
        controls = self._with_cruise(intent.controls)
        if intent.attacks and self._session.player.mode == "survival":
            controls = replace(controls, attack=True)
        self._set_controls(controls)
        if any(intent.turn):
            send(c.Turn(*intent.turn))
        if notches:
            holds_model = self._session.player.selection.holds_model
            send(c.LiftModel(-notches) if holds_model else c.ShiftSlot(notches))

    def guide_view(self, seconds: float, is_looking: bool) -> None:
        if any(turn := self._rider_view.turn(seconds, is_looking)):
            self._session.send(c.Turn(*turn))

    def release(self) -> None:
        self._set_controls(self._with_cruise(Controls()))

    def _item_to_place(self) -> str:
        game, player = self._session.game, self._session.player
        if not (stack := player.held_stack):
            return ""
        catalog, blocks = game.registry.survival, game.registry.blocks
        if not player.controls.sneak and (hit := aim.target(player, game.progress)):
            state = player.body.chunks.block(hit.cell)
            if catalog.rules[state].use or blocks.shape(state).entry.use != "none":
                return ""
        item = catalog.items[stack.item]
        return stack.item if item.places and not (item.food or item.leaves) else ""

    def _with_cruise(self, controls: Controls) -> Controls:
        """It begins above the air. Coming down, it lasts for as long as the key is held."""
        player = self._session.player
        goes_on = self._controls.cruise and controls.forward and not player.collider.on_ground
        if player.flying and not player.ride and (goes_on or is_in_space(player)):
            return replace(controls, cruise=True)
        return controls

    def _set_controls(self, controls: Controls) -> None:
        if controls != self._controls:
            self._controls = controls
            self._session.send(c.SetControls(controls))


def _command_for(action: str, progress: float, holds_model: bool) -> c.Command | None:
    if action.startswith("slot_"):
        return c.SelectSlot(int(action.removeprefix("slot_")) - 1)
    commands: dict[str, c.Command] = {
        "break": c.Attack(progress),
        "place": c.Use(progress),
        "pick": c.Pick(progress),
        "select": c.MarkCorner(progress),
        "fly": c.SetFlying(),
        "next_slot": c.ShiftSlot(1),
        "previous_slot": c.ShiftSlot(-1),
        "drop": c.DropItem(),
        "drop_stack": c.DropItem(whole=True),
        "undo": c.Undo(),
        "redo": c.Redo(),
    }
    if holds_model:
        commands |= {"turn": c.TurnModel(1), "pause": c.PutModelAway()}
    return commands.get(action)
