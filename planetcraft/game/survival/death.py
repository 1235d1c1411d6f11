"""A death leaves everything in a grave, and the player wakes at once."""

import math

from planetcraft.content.blocks.tables import AIR
from planetcraft.game.body import Body
from planetcraft.game.constants import PLANET
from planetcraft.game.game import Game
from planetcraft.game.items.containers import Contents, contents_at
from planetcraft.game.items.stacks import CURSOR, OWN_SLOTS, PACK
from planetcraft.game.players.player import Player
from planetcraft.game.players.start import world_start
from planetcraft.game.survival.harvest import forget, spill
from planetcraft.game.survival.reports import report, tell
from planetcraft.game.survival.shelter import safe_cell, stand_in
from planetcraft.game.survival.slots import rearranging
from planetcraft.game.survivor import Place, Vitals
from planetcraft.planet.lattice import Cell, column_from_position

SAFE_SECONDS = 10.0


def die(game: Game, player: Player) -> None:
    body, rocket = player.body, _rocket_in_vacuum(game, player)
    report(game, player, "die", player.hurt_by)
    if any(player.slots):
        cell = (
            safe_cell(game, body, rocket, beyond=2)
            if rocket
            else safe_cell(game, body, player.cell)
        )
        grave = game.registry.blocks.id_of("grave")
        spill(game, body, body.updates.set_block(cell, grave, Contents(player.slots).encoded()))
        player.graves.append(Place(body.name, cell))
    player.slots, player.vitals = [None] * OWN_SLOTS, Vitals(safe=SAFE_SECONDS)
    player.opened, player.digging, player.asleep = (), None, 0.0
    if rocket:
        stand_in(player, body, safe_cell(game, body, rocket, beyond=1))
    else:
        stand_in(player, *waking_place(game, player))


def waking_place(game: Game, player: Player) -> tuple[Body, Cell]:
    if player.bed:
        body, cell = game.body(player.bed.body), Cell(*player.bed.cell)
        if game.registry.survival.rules[body.chunks.block(cell)].use == "bed":
            return body, safe_cell(game, body, cell)
        player.bed = None
    body, start = game.body(PLANET), world_start(game)
    cell = Cell(*column_from_position(body.lattice, start.ground), math.floor(start.layer))
    return body, safe_cell(game, body, cell)


def empty_grave(game: Game, player: Player, cell: Cell) -> None:
    """Each thing goes back to its own slot if that is free."""
    with rearranging(game, player, [cell]) as view:
        for own, slot in enumerate(view.container):
            if own != CURSOR and not view.slots[own]:
                view.swap(own, slot)
        for slot in view.container:
            view.move(slot, PACK)
    report(game, player, "equip")
    if not clear_if_empty(game, player, cell):
        tell(game, player, "You have no room for the rest")


def clear_if_empty(game: Game, player: Player, cell: Cell) -> bool:
    is_empty = not any(contents_at(game, player.body.chunks, cell).slots)
    if is_empty:
        spill(game, player.body, player.body.updates.set_block(cell, AIR)[1:])
        forget(game, Place(player.body.name, cell))
    return is_empty


def _rocket_in_vacuum(game: Game, player: Player) -> Cell | None:
    """Its air is the only safety there, and at home they could never get back to their things."""
    body, ground = player.body, player.collider.ground
    rockets = [it for it in game.rockets() if it.body == body.name]
    if body.name == PLANET or not rockets:
        return None
    nearest = min(rockets, key=lambda it: math.dist(it.ground, ground))
    return Cell(*column_from_position(body.lattice, nearest.ground), math.floor(nearest.layer))
