"""What a player does to blocks by hand: breaking, placing, using and picking, from a hotbar."""

from planetcraft.content.blocks.states import Blocks
from planetcraft.content.blocks.tables import AIR
from planetcraft.errors import PlanetcraftError
from planetcraft.game import aim
from planetcraft.game import commands as c
from planetcraft.game.editing import editor
from planetcraft.game.events import SignOpened
from planetcraft.game.game import Game
from planetcraft.game.players.placement import placement
from planetcraft.game.players.player import Player
from planetcraft.game.players.use import report, use, write_sign
from planetcraft.physics.ray import Hit


def carry_out(game: Game, player: Player, command: c.HandCommand) -> str:
    blocks = game.registry.blocks
    match command:
        case c.Attack(progress) | c.Use(progress):
            # An edit in the middle of a job would muddle the history.
            if player.job or not (hit := aim.target(player, progress)):
                return ""
            if isinstance(command, c.Attack):
                _break(game, player, hit)
            elif player.controls.sneak or not use(game, player, hit.cell):
                _place(game, player, hit, progress)
            return ""
        case c.WriteSign(cell, text):
            write_sign(player, cell, text)
            return ""
        case c.SetHeld(state):
            check_placeable(blocks, state)
            player.hotbar[player.slot] = blocks.item(state)
            return ""
        case c.HoldItem(item):
            check_placeable(blocks, state := blocks.id_of(item))
            _pick(player, blocks, blocks.item(state))
        case c.Pick(progress):
            if hit := aim.target(player, progress):
                _pick(player, blocks, blocks.item(player.body.chunks.block(hit.cell)))
        case c.SelectSlot(slot):
            player.slot = slot % len(player.hotbar)
        case c.ShiftSlot(steps):
            player.slot = (player.slot + steps) % len(player.hotbar)
    return blocks.title(player.held)


def check_placeable(blocks: Blocks, *states: int) -> None:
    for state in states:
        if not AIR <= state < len(blocks.names):
            raise PlanetcraftError(f"there is no block numbered {state}")
        if blocks.rules.unbreakable[state]:
            raise PlanetcraftError(f"{blocks.names[state]} cannot be placed or taken away")


def _break(game: Game, player: Player, hit: Hit) -> None:
    blocks, state = game.registry.blocks, player.body.chunks.block(hit.cell)
    if not blocks.rules.unbreakable[state]:
        editor.set_block(player.history, player.body, hit.cell, int(blocks.table.liquid[state]))
        report(game, player, "break", hit.cell, state)


def _place(game: Game, player: Player, hit: Hit, progress: float) -> None:
    if not (placed := placement(player, player.held, hit, progress)):
        return
    (cell, states), body = placed, player.body
    if any(game.is_occupied(body, *it) for it in states.items()):
        return
    editor.set_blocks(player.history, body, states)
    report(game, player, "place", cell, states[cell])
    if game.registry.blocks.shape(states[cell]).entry.use == "write":
        game.events.emit(SignOpened(player.id, cell))


def _pick(player: Player, blocks: Blocks, state: int) -> None:
    if state in player.hotbar:
        player.slot = player.hotbar.index(state)
    elif not blocks.rules.unbreakable[state]:
        player.hotbar[player.slot] = state
