"""A survivor's right click: on an animal or a rocket, on a block, or with what they hold."""

from planetcraft.content.blocks.tables import AIR
from planetcraft.content.survival.items import Item
from planetcraft.errors import PlanetcraftError
from planetcraft.game import aim
from planetcraft.game.editing.pairs import other_half
from planetcraft.game.entities.picking import entity_ahead
from planetcraft.game.events import SignOpened
from planetcraft.game.game import Game
from planetcraft.game.items.containers import Contents
from planetcraft.game.items.stacks import WORN
from planetcraft.game.players import crew, use
from planetcraft.game.players.placement import placement
from planetcraft.game.players.player import Player
from planetcraft.game.survival import (
    death,
    growth,
    husbandry,
    journal,
    rocket,
    sleep,
    slots,
    vitals,
)
from planetcraft.game.survival.harvest import change_blocks
from planetcraft.game.survival.reports import report, tell
from planetcraft.game.survival.wear import spend_held
from planetcraft.game.survivor import FULL
from planetcraft.physics.collider import overlaps
from planetcraft.physics.ray import Hit
from planetcraft.planet.lattice import Cell
from planetcraft.world.joins import form_at

# Below this, a carrot that is aimed at grass is meant to be eaten rather than planted.
_HUNGRY = 14.0
_FARMLAND = "farmland"


def right_click(game: Game, player: Player, progress: float) -> None:
    hit, stack = aim.target(player, progress), player.held_stack
    if use_entity(game, player):
        return
    if hit and not player.controls.sneak and _use_block(game, player, hit.cell):
        return
    if not stack:
        return
    item = game.registry.survival.items[stack.item]
    is_sowing = hit and item.places and _is_for_sowing(game, player, hit)
    if item.food and not is_sowing:
        if player.vitals.food <= FULL - 1:
            spend_held(game, player, item.leaves)
            vitals.eat(game, player, stack.item)
            journal.review(game, player, "eat")
        else:
            # One who never gets hungry must still be able to meet the goal.
            journal.review(game, player, "eat")
            raise PlanetcraftError("you are not hungry")
    elif item.worn:
        with slots.rearranging(game, player, ()) as view:
            view.swap(player.slot, next(it for it in WORN if view.accepts(it, stack)))
        report(game, player, "equip", stack.item)
    elif item.scoops:
        _scoop(game, player, item, progress)
    elif hit and item.vehicle:
        gives_way = not game.registry.blocks.table.solid[player.body.chunks.block(hit.cell)]
        player.history.check(player.body, [hit.cell])
        rocket.stand(game, player.body, item.vehicle, hit.cell if gives_way else hit.before)
        spend_held(game, player)
    elif hit and item.places:
        _place(game, player, item, hit, progress)


def use_entity(game: Game, player: Player) -> bool:
    if pilot := crew.pilot_ahead(game, player):
        rocket.join_crew(game, player, pilot)
        return True
    if (row := entity_ahead(game.entities, player)) is None:
        return False
    if game.entities.type_of(row).gait == "stand":
        rocket.board(game, player, row)
        return True
    return player.mode == "survival" and husbandry.tend(game, player, row)


def _use_block(game: Game, player: Player, cell: Cell) -> bool:
    chunks, state = player.body.chunks, player.body.chunks.block(cell)
    match game.registry.survival.rules[state].use:
        case "container" | "furnace":
            player.history.check(player.body, [cell])
            halves = (
                it
                for it in (cell, other_half(chunks, cell))
                if it and slots.can_open(game, player, it)
            )
            # Writing it is what makes its loot its own.
            with slots.rearranging(game, player, opened := tuple(sorted(halves))):
                player.opened = opened
            report(game, player, "open", chunks.blocks.names[state])
        case "station":
            report(game, player, "open", chunks.blocks.names[state])
        case "bed":
            sleep.lie_down(game, player, cell)
        case "grave" if chunks.block_data(cell):
            slots.check_may_open(player, cell)
            death.empty_grave(game, player, cell)
        case _:
            if not use.use(game, player, cell):
                return False
            if chunks.blocks.shape(state).entry.use == "plant":
                _repot(game, player, state)
    return True


def _repot(game: Game, player: Player, pot: int) -> None:
    """The plant in hand has gone into the pot, in exchange for any that was there."""
    spend_held(game, player, game.registry.blocks.entries[pot].material or "")


def _is_for_sowing(game: Game, player: Player, hit: Hit) -> bool:
    state = player.body.chunks.block(hit.cell)
    is_field = game.registry.blocks.names[state] == _FARMLAND
    return is_field or (game.registry.survival.rules[state].soil and player.vitals.food > _HUNGRY)


def _scoop(game: Game, player: Player, item: Item, progress: float) -> None:
    blocks = game.registry.blocks
    if not (hit := aim.target(player, progress, wades=False)):
        return
    state = player.body.chunks.block(hit.cell)
    if blocks.rules.source[state] and (filled := item.scoops.get(blocks.names[state])):
        change_blocks(game, player, {hit.cell: AIR})
        use.report(game, player, "splash", hit.cell, state)
        spend_held(game, player, filled)


def _place(game: Game, player: Player, item: Item, hit: Hit, progress: float) -> None:
    body, blocks, rules = player.body, game.registry.blocks, game.registry.survival.rules
    if not (placed := placement(player, blocks.id_of(item.places), hit, progress)):
        return
    cell, states = placed
    rule, under = rules[states[cell]], cell._replace(layer=cell.layer - 1)
    if any(game.is_occupied(body, *it) for it in states.items()):
        if overlaps(
            body.lattice, player.collider, cell, form_at(body.chunks, cell, states[cell]).solid
        ):
            tell(game, player, "You are standing in the way")
        return
    if (rule.grows_into or rule.tree) and not rules[body.chunks.block(under)].soil:
        raise PlanetcraftError("that needs soil to grow in")
    player.history.check(body, states)
    if rule.grows_into:
        body.updates.set_block(under, blocks.id_of(_FARMLAND))
    # An empty chest that had no data would be taken for an untouched one.
    is_marked = rule.slots and rule.use != "grave"
    data = Contents([]).encoded() if is_marked else growth.PLACED if rule.decays else b""
    change_blocks(game, player, states, {cell: data})
    spend_held(game, player, item.leaves)
    use.report(game, player, "place", cell, states[cell])
    if rule.grows_into or rule.tree:
        growth.start_timer(game, body, cell, rule.grows_in)
    if blocks.shape(states[cell]).entry.use == "write":
        game.events.emit(SignOpened(player.id, cell))
    if item.places == journal.BEACON:
        journal.light_beacon(game, player, cell)
