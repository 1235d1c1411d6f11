"""Changes blocks for a survivor, so that whatever goes is dropped."""

from collections.abc import Iterable, Mapping

from planetcraft.content.blocks.tables import AIR
from planetcraft.game.body import Body
from planetcraft.game.editing import editor
from planetcraft.game.editing.builder import History
from planetcraft.game.game import Game
from planetcraft.game.items.containers import contents_of
from planetcraft.game.items.stacks import Stack, rolled
from planetcraft.game.players.player import Player
from planetcraft.game.pose import Pose
from planetcraft.game.survival.drops import scatter
from planetcraft.game.survivor import Place
from planetcraft.physics.collider import standing_in
from planetcraft.planet.lattice import Cell
from planetcraft.world.volume import BlockData, Replaced


def change_blocks(
    game: Game,
    player: Player,
    states: Mapping[Cell, int],
    data: Mapping[Cell, BlockData] | None = None,
) -> None:
    body = player.body
    editor.set_blocks(history := History(player.history.guard), body, states, data)
    owner, replaced = body.chunks.blocks.rules.block, history.done[0].cells if history.done else []
    spill(
        game, body, (it for it in replaced if owner[it.state] != owner[body.chunks.block(it.cell)])
    )


def spill(game: Game, body: Body, gone: Iterable[Replaced]) -> None:
    for block in gone:
        ground, layer, forward = standing_in(body.lattice, block.cell, 0.0, 0.0)[:3]
        scatter(game, body, Pose(ground, layer + 0.3, forward), drops_of(game, body, block))
        forget(game, Place(body.name, block.cell))


def forget(game: Game, place: Place) -> None:
    """Any grave or beacon that was there."""
    game.beacons = [it for it in game.beacons if it != place]
    for player in (*game.players.values(), *game.absent.values()):
        player.graves = [it for it in player.graves if it != place]


def drops_of(game: Game, body: Body, block: Replaced) -> list[Stack]:
    catalog, blocks, state = game.registry.survival, body.chunks.blocks, block.state
    entry, rule, values = blocks.entries[state], catalog.rules[state], blocks.values(state)
    shape = blocks.shape(state)
    is_second_half = (pair := shape.entry.pair) and values[pair[0]] != shape.properties[pair[0]][0]
    if state == AIR or entry.shape == "liquid" or is_second_half:
        return []
    stacks = list(filter(None, contents_of(game, body.chunks, block).slots))
    if rule.drops is not None:
        return stacks + rolled(catalog.items, rule.drops, game.random(*block.cell))
    # One that death made is not an item.
    if rule.use == "grave" and block.data:
        return stacks
    if entry.shape == "potted" and entry.material:
        stacks.append(Stack(entry.material))
    count = 2 if values.get("half") == "double" else int(values.get("layers", 1))
    return [*stacks, Stack(blocks.names[blocks.item(state)], count)]
