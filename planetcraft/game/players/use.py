"""What a right click does to a block that answers to one."""

from planetcraft.content.blocks.shapes import back_of
from planetcraft.content.signs import sign_data
from planetcraft.errors import PlanetcraftError
from planetcraft.game import aim
from planetcraft.game.editing import editor
from planetcraft.game.editing.pairs import other_half
from planetcraft.game.events import BlockAction, BlockEvent, SignOpened
from planetcraft.game.game import Game
from planetcraft.game.players.player import Player
from planetcraft.planet.lattice import Cell, center_of, has_cell, scale_at
from planetcraft.planet.seams import neighbors
from planetcraft.planet.vectors import length, subtract


def use(game: Game, player: Player, cell: Cell) -> bool:
    """Return whether the block has a use. Opening and lighting are not steps of the history."""
    chunks, blocks = player.body.chunks, game.registry.blocks
    state = chunks.block(cell)
    match blocks.shape(state).entry.use:
        case "open":
            _open(game, player, cell, not blocks.values(state)["open"])
        case "lit":
            player.history.check(player.body, [cell])
            toggled = blocks.changed(state, lit=not blocks.values(state)["lit"])
            player.body.updates.set_block(cell, toggled, chunks.block_data(cell))
            report(game, player, "place", cell, state)
        case "press":
            _press(game, player, cell)
        case "write":
            game.events.emit(SignOpened(player.id, cell))
        case "plant":
            return _plant(game, player, cell)
        case _:
            return False
    return True


def write_sign(player: Player, cell: Cell, text: str) -> None:
    body = player.body
    state = body.chunks.block(cell) if has_cell(body.lattice, cell) else None
    if state is None or body.chunks.blocks.shape(state).entry.use != "write":
        raise PlanetcraftError("there is no sign there")
    apart = length(subtract(center_of(body.lattice, cell), player.gaze().eye))
    if apart > 2 * aim.REACH * scale_at(body.lattice, cell.layer):
        raise PlanetcraftError("that sign is out of reach")
    player.check_idle()
    editor.set_block(player.history, body, cell, state, sign_data(text))


def report(game: Game, player: Player, action: BlockAction, cell: Cell, state: int) -> None:
    position = center_of(player.body.lattice, cell)
    game.events.emit(BlockEvent(action, player.id, player.body.name, position, state))


def _open(game: Game, player: Player, cell: Cell, opens: bool) -> None:
    chunks = player.body.chunks
    for half in filter(None, (cell, other_half(chunks, cell))):
        player.body.updates.set_block(half, chunks.blocks.changed(chunks.block(half), open=opens))
    report(game, player, "open" if opens else "shut", cell, chunks.block(cell))


def _press(game: Game, player: Player, cell: Cell) -> None:
    """It works the doors that touch it, or touch the block that it is on."""
    chunks, blocks = player.body.chunks, game.registry.blocks
    values, around = blocks.values(chunks.block(cell)), neighbors(chunks.lattice, cell)
    back = around[back_of(values)]
    near = dict.fromkeys((*around, *neighbors(chunks.lattice, back)))
    states = {it: blocks.values(chunks.block(it)) for it in near}
    doors = [it for it in near if "open" in states[it]]
    for door in doors:
        _open(game, player, door, not states[doors[0]]["open"])
    report(game, player, "place", cell, chunks.block(cell))


def _plant(game: Game, player: Player, cell: Cell) -> bool:
    blocks, state = game.registry.blocks, player.body.chunks.block(cell)
    if potted := blocks.member(blocks.names[player.held], "potted"):
        editor.set_block(
            player.history, player.body, cell, blocks.changed(potted, **blocks.values(state))
        )
        report(game, player, "place", cell, player.held)
    return bool(potted)
