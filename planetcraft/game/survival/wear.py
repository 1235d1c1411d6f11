"""Uses things up."""

from planetcraft.game.game import Game
from planetcraft.game.items.stacks import Stack
from planetcraft.game.players.player import Player
from planetcraft.game.survival.drops import give
from planetcraft.game.survival.reports import report


def wear(game: Game, player: Player, slot: int) -> None:
    if (stack := player.slots[slot]) and (uses := game.registry.survival.items[stack.item].uses):
        is_spent = stack.wear + 1 >= uses
        player.slots[slot] = None if is_spent else Stack(stack.item, stack.count, stack.wear + 1)
        if is_spent:
            report(game, player, "wear_out", stack.item)


def spend_held(game: Game, player: Player, leaves: str = "") -> None:
    """One of what is in hand, for one of what it `leaves`."""
    stack = player.slots[player.slot]
    assert stack
    player.slots[player.slot] = stack.of(stack.count - 1)
    if leaves and stack.count == 1:
        player.slots[player.slot] = Stack(leaves)
    elif leaves:
        give(game, player, [Stack(leaves)])
