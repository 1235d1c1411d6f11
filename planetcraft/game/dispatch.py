"""Checks who may send each command, and hands it to its rule."""

from planetcraft import arguments
from planetcraft.errors import PlanetcraftError
from planetcraft.game import commands as c
from planetcraft.game.community import social
from planetcraft.game.constants import DIFFICULTIES
from planetcraft.game.controls import Controls
from planetcraft.game.editing import editor, models, selections, tools
from planetcraft.game.editing.builder import Builder, Job
from planetcraft.game.events import ChatLine
from planetcraft.game.game import Game
from planetcraft.game.players import interaction, motion, presence, travel
from planetcraft.game.players.player import Player
from planetcraft.game.rights import check_rights
from planetcraft.game.survival import actions, hands
from planetcraft.game.survival.system import move


def carry_out(game: Game, sender: Builder, command: c.Command) -> str | Job:
    """Return what to tell the sender, or the job that the command starts. A refusal is raised."""
    if isinstance(command, c.OperatorCommand):
        if sender is not game.operator:
            raise PlanetcraftError("only a script or the host can do that")
        return _for_operator(game, command)
    if isinstance(sender, Player):
        check_rights(sender, command)
    match command:
        case c.Undo():
            return editor.undo(sender.history)
        case c.Redo():
            return editor.redo(sender.history)
        case c.SetHour(hour):
            game.hour = arguments.real("the hour", hour, 0, 24)
            return ""
        case c.SetDifficulty(difficulty):
            arguments.one_of("the difficulty", difficulty, DIFFICULTIES)
            game.difficulty = difficulty
            return f"Difficulty: {difficulty}"
        case c.SetMode(mode):
            return actions.set_mode(game, mode)
    if isinstance(command, c.SocialCommand):
        return social.carry_out(game, sender, command)
    if not isinstance(sender, Player):
        raise PlanetcraftError("only a player can do that")
    return _for_player(game, sender, command)


def _for_player(game: Game, player: Player, command: c.PlayerCommand) -> str | Job:
    if player.selection.holds_model and isinstance(command, c.Attack | c.Use):
        return models.click(player, command)
    if isinstance(command, c.MotionCommand):
        return motion.carry_out(player, command)
    if isinstance(command, c.TravelCommand):
        return travel.carry_out(game, player, command)
    if isinstance(command, c.InventoryCommand):
        return actions.in_inventory(game, player, command)
    if isinstance(command, c.HandCommand):
        if player.mode == "survival" or player.ride:
            return actions.by_hand(game, player, command)
        if isinstance(command, c.Use) and _has_rockets(game) and hands.use_entity(game, player):
            return ""
        return interaction.carry_out(game, player, command)
    if isinstance(command, c.SelectionCommand):
        return selections.carry_out(player, command)
    if player.selection.holds_model and isinstance(command, c.Mirror):
        return models.mirror(player, command.way)
    if isinstance(command, c.ToolCommand):
        return tools.carry_out(player, command)
    return models.carry_out(player, command)


def _has_rockets(game: Game) -> bool:
    return bool(game.rockets()) or any(it.ride for it in game.players.values())


def _for_operator(game: Game, command: c.OperatorCommand) -> str | Job:
    history = game.operator.history
    match command:
        case c.Advance() if mover := game.players.get(command.player):
            held, mover.lag = mover.controls, command.lag
            if command.is_idle:
                mover.controls = Controls(sneak=held.sneak and not mover.flying)
            move(game, mover)
            mover.controls = held
        case c.Share(world_id, alias):
            social.share(game, world_id, alias)
        case c.StopSharing():
            game.edit_log.is_on = False
        case c.Announce(text):
            game.events.emit(ChatLine("", text))
        case c.SetDayLength(seconds):
            game.day_seconds = seconds
        case c.Join(name, at, key):
            presence.join(game, name, at, key)
        case c.Leave(player):
            presence.leave(game, player)
        case c.SetBlock(body, cell, state, data):
            editor.set_block(history, game.body(body), cell, state, data)
        case c.Paste(body, corner, volume, name):
            return editor.paste(history, game.body(body), corner, volume, name)
        case c.Spawn(body, cell, kind):
            game.entities.spawn(kind, game.body(body), cell)
        case c.Give():
            actions.give(game, command)
    return ""
