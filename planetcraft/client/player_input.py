"""Turns what a player presses and holds into commands."""

from planetcraft.client.bindings import Bindings, Intent
from planetcraft.game import commands as c
from planetcraft.game.controls import Controls
from planetcraft.storage.session import Session


class PlayerInput:
    def __init__(self, session: Session, bindings: Bindings) -> None:
        self._session, self._bindings, self._controls = session, bindings, Controls()

    def act(self, action: str) -> bool:
        """Return whether the action was one for the game's rules."""
        holds_model = self._session.player.selection.holds_model
        if holds_model and action in ("break", "place"):
            self._bindings.stop_repeating()
        if command := _command_for(action, self._session.game.progress, holds_model):
            self._session.send(command)
        return command is not None

    def hold(self, intent: Intent, notches: int) -> None:
        send = self._session.send
        self._set_controls(intent.controls)
        if any(intent.turn):
            send(c.Turn(*intent.turn))
        if notches:
            holds_model = self._session.player.selection.holds_model
            send(c.LiftModel(-notches) if holds_model else c.ShiftSlot(notches))

    def release(self) -> None:
        self._set_controls(Controls())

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
        "undo": c.Undo(),
        "redo": c.Redo(),
    }
    if holds_model:
        commands |= {"turn": c.TurnModel(1), "pause": c.PutModelAway()}
    return commands.get(action)
