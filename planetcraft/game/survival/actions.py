"""The commands of survival: a survivor's hands, anyone's inventory, and the choice of mode."""

from msgspec.structs import replace

from planetcraft import arguments
from planetcraft.content.survival.crafting import CraftingRecipe
from planetcraft.content.survival.items import title_of
from planetcraft.errors import PlanetcraftError
from planetcraft.game import aim
from planetcraft.game import commands as c
from planetcraft.game.constants import MODES, Mode
from planetcraft.game.entities.picking import entity_ahead
from planetcraft.game.game import Game
from planetcraft.game.items.crafting import FURNACE, Workshop
from planetcraft.game.items.scope import recipes_of
from planetcraft.game.items.stacks import stacks_of
from planetcraft.game.players import interaction
from planetcraft.game.players.player import Player
from planetcraft.game.state import Selection
from planetcraft.game.survival import combat, death, drops, growth, hands, journal, mining, slots
from planetcraft.game.survival.reports import report
from planetcraft.game.survival.shelter import stand_in
from planetcraft.planet.lattice import LAYERS

_SECONDS_LIT = 40.0


def by_hand(game: Game, player: Player, command: c.HandCommand) -> str:
    match command:
        case c.Attack() | c.Use() | c.Pick() if player.ride or player.asleep:
            return ""
        case c.Attack():
            attack(game, player)
            return ""
        case c.Use(progress):
            hands.right_click(game, player, progress)
            return ""
        case c.HoldItem(item):
            slots.hold(player, item)
        case c.Pick(progress):
            if hit := aim.target(player, progress):
                blocks = game.registry.blocks
                slots.hold(player, blocks.names[blocks.item(player.body.chunks.block(hit.cell))])
        case _:
            interaction.carry_out(game, player, command)
    return title_of(player.held_stack.item) if player.held_stack else ""


def attack(game: Game, player: Player) -> None:
    """One tick of the left button."""
    if (row := entity_ahead(game.entities, player)) is not None:
        if player.moves >= player.strikes_at:
            combat.strike(game, player, row)
    elif player.mode == "creative":
        if player.moves >= player.strikes_at:
            player.strikes_at = player.moves + combat.TICKS_A_SWING
            interaction.carry_out(game, player, c.Attack())
    # However many commands come in one tick, digging goes no faster.
    elif player.dug_at < player.moves:
        player.dug_at = player.moves
        mining.dig(game, player)


def in_inventory(game: Game, player: Player, command: c.InventoryCommand) -> str:
    match command:
        case c.CloseInventory():
            slots.close(game, player)
        case c.Transfer(cell):
            slots.transfer(game, player, command)
            if game.registry.survival.rules[player.body.chunks.block(cell)].use == "grave":
                death.clear_if_empty(game, player, cell)
        case c.Craft():
            _craft(game, player, command)
        case _:
            slots.rearrange(game, player, command)
    return ""


def give(game: Game, command: c.Give) -> None:
    items = game.registry.survival.items
    if player := game.players.get(command.player):
        drops.give(game, player, stacks_of(items, items.checked(command.item), command.count))


def set_mode(game: Game, mode: Mode) -> str:
    arguments.one_of("the mode", mode, MODES)
    for player in game.players.values():
        player.check_idle()
    for player in (*game.players.values(), *game.absent.values()):
        if player.mode != mode:
            _change_mode(game, player, mode)
    game.mode = mode
    return f"Mode: {mode}"


def _change_mode(game: Game, player: Player, mode: Mode) -> None:
    slots.close(game, player)
    if mode == "survival":
        if player.collider.layer > LAYERS and not player.ride:
            stand_in(player, *death.waking_place(game, player))
        player.vitals = replace(player.vitals, safe=death.SAFE_SECONDS)
        player.flying, player.selection = bool(player.ride), Selection()
        # What was built or taken since would be made again out of nothing.
        player.history.done.clear()
        player.history.undone.clear()
    player.mode, player.digging, player.asleep = mode, None, 0.0


def _craft(game: Game, player: Player, command: c.Craft) -> None:
    """So many times, or not at all."""
    slots.shut_if_gone(game, player)
    recipes = [it for it in recipes_of(game) if it.item == command.item]
    if command.choice is not None:
        recipes = recipes[command.choice : command.choice + 1]
    if not recipes:
        raise PlanetcraftError(f"there is no recipe for {arguments.shown(command.item)}")
    shop, made, wanted = Workshop(game, player), list[CraftingRecipe](), command.times
    while len(made) != wanted and (recipe := next(filter(shop.make, recipes), None)):
        made.append(recipe)
    if not made or (wanted and len(made) < wanted):
        lacking = ", ".join(shop.lacking(recipes[0])).replace("_", " ")
        raise PlanetcraftError(f"to make that you need: {lacking}")
    if is_smelting := any(it.station == FURNACE for it in made):
        player.history.check(player.body, [shop.stations[FURNACE]])
    player.slots = shop.slots
    if is_smelting:
        body, cell = player.body, shop.stations[FURNACE]
        lit = body.chunks.blocks.changed(body.chunks.block(cell), lit=True)
        body.updates.set_block(cell, lit, shop.furnace.encoded())
        growth.start_timer(game, body, cell, _SECONDS_LIT)
    report(game, player, "craft", command.item, sum(it.amount for it in made))
    journal.review(game, player)
