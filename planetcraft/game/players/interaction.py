"""What a player does to blocks by hand: breaking, placing and picking, from a hotbar."""

from planetcraft.content.blocks import AIR, Blocks
from planetcraft.errors import PlanetcraftError
from planetcraft.game import aim
from planetcraft.game import commands as c
from planetcraft.game.editing import editor
from planetcraft.game.events import BlockAction, BlockEvent
from planetcraft.game.game import Game
from planetcraft.game.players.player import Player
from planetcraft.physics.ray import Hit
from planetcraft.planet.lattice import LAYERS, Cell, center_of
from planetcraft.world.support import is_supported


def carry_out(game: Game, player: Player, command: c.HandCommand) -> str:
    blocks = game.registry.blocks
    match command:
        case c.Attack(progress) | c.Use(progress):
            # An edit in the middle of a job would muddle the history.
            if not player.job and (hit := aim.target(player, progress)):
                (_break if isinstance(command, c.Attack) else _place)(game, player, hit)
            return ""
        case c.SetHeld(state):
            check_placeable(blocks, state)
            player.hotbar[player.slot] = state
            return ""
        case c.Pick(progress):
            if hit := aim.target(player, progress):
                _pick(player, blocks, player.body.chunks.block(hit.cell))
        case c.SelectSlot(slot):
            player.slot = slot % len(player.hotbar)
        case c.ShiftSlot(steps):
            player.slot = (player.slot + steps) % len(player.hotbar)
    return blocks.title(player.held)


def check_placeable(blocks: Blocks, *states: int) -> None:
    for state in states:
        if not AIR <= state < len(blocks.names):
            raise PlanetcraftError(f"there is no block numbered {state}")
        if blocks.table.unbreakable[state]:
            raise PlanetcraftError(f"{blocks.names[state]} cannot be placed or taken away")


def _break(game: Game, player: Player, hit: Hit) -> None:
    table, state = game.registry.blocks.table, player.body.chunks.block(hit.cell)
    if not table.unbreakable[state]:
        editor.set_block(player.history, player.body, hit.cell, int(table.liquid[state]))
        _report(game, player, "break", hit.cell, state)


def _place(game: Game, player: Player, hit: Hit) -> None:
    chunks, blocks, held = player.body.chunks, game.registry.blocks, player.held
    # Grass and flowers give way, rather than being built on.
    aimed = chunks.block(hit.cell)
    cell = hit.cell if blocks.entries[aimed].replaceable and aimed != held else hit.before
    there, table = chunks.block(cell), blocks.table
    if not 0 <= cell.layer < LAYERS or there == held or not blocks.entries[there].replaceable:
        return
    if table.solid[held] and game.is_occupied(player.body, cell):
        return
    # What is held up by another block would be washed away, or dry out, in the wrong liquid.
    if table.support[held] and table.liquid[held] != table.liquid[there]:
        return
    if is_supported(chunks, cell, held):
        editor.set_block(player.history, player.body, cell, held)
        _report(game, player, "place", cell, held)


def _pick(player: Player, blocks: Blocks, state: int) -> None:
    if state in player.hotbar:
        player.slot = player.hotbar.index(state)
    elif not blocks.table.unbreakable[state]:
        player.hotbar[player.slot] = state


def _report(game: Game, player: Player, action: BlockAction, cell: Cell, state: int) -> None:
    position = center_of(player.body.lattice, cell)
    game.events.emit(BlockEvent(action, player.id, player.body.name, position, state))
