"""Holding, turning and placing what is on a player's clipboard."""

from planetcraft.errors import PlanetcraftError
from planetcraft.game import aim
from planetcraft.game import commands as c
from planetcraft.game.editing import editor
from planetcraft.game.editing.builder import Job
from planetcraft.game.editing.selections import side_of
from planetcraft.game.editing.tools import level_side
from planetcraft.game.players.player import Player
from planetcraft.game.state import Clipboard, Selection


def carry_out(player: Player, command: c.ModelCommand) -> str:
    match command:
        case c.HoldModel(model):
            model = model or _clipboard(player)
            player.clipboard = model._replace(
                filled=model.filled or model.volume.filled_layers().stop
            )
            player.selection = Selection(holds_model=True)
        case c.PutModelAway():
            player.selection = player.selection._replace(holds_model=False)
        case c.TurnModel(turns):
            model = _clipboard(player)
            player.clipboard = model._replace(
                volume=model.volume.turned(player.body.chunks.blocks, turns)
            )
        case c.LiftModel(layers):
            player.selection = player.selection._replace(lift=player.selection.lift + layers)
    return ""


def click(player: Player, command: c.Attack | c.Use) -> str | Job:
    """With a model in hand, using places it and attacking puts it away."""
    model, box, job = _clipboard(player), aim.model_box(player, command.progress), None
    if isinstance(command, c.Use) and box:
        player.check_idle()
        job = editor.paste(player.history, player.body, box.corner, model.volume, model.name)
    carry_out(player, c.PutModelAway())
    return job or ""


def mirror(player: Player, way: c.Way) -> str:
    model, box = _clipboard(player), aim.model_box(player)
    assert box
    side = level_side(side_of(player, box.corner, way))
    player.clipboard = model._replace(
        volume=model.volume.mirrored(player.body.chunks.blocks, side % 2)
    )
    return f"Mirrored {model.name}"


def _clipboard(player: Player) -> Clipboard:
    if player.clipboard is None:
        raise PlanetcraftError("nothing has been copied; use copy, or drop a model on the window")
    return player.clipboard
